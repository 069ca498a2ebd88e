"""What the topic browser shows: the topics, one topic's documents, and one document word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from ..._validation import Floats
from ...mixtures import UnigramMixture
from ...plots import format_percent
from ...text.tokens import tokenize, word_spans
from ...topics import LSI

MAX_CHARACTERS = 5000
COLOURS, LISTED, _TOP_WORDS = 4, 5, 7
_BETWEEN = ", "
_NOTHING = 1e-12  # rounding error in a weight that should be 0
_SHORT = 10  # a document of this many known words ranks as if it had half its share


class Row(NamedTuple):
    """A line of a list: a topic and its words, or a document's rank and its opening."""

    number: int
    amount: str
    text: str


class Piece(NamedTuple):
    """A stretch of a document, its topic if it is a word that has one, and whether a search found it."""

    text: str
    topic: int | None = None
    found: bool = False


@dataclass(frozen=True)
class Page:
    """One state of the browser. `legend` holds the coloured topics, in the order of their colours."""

    topics: list[Row]
    topic: int
    heading: str
    documents: Sequence[Row] = ()
    rank: int = 0
    title: str = ""
    legend: Sequence[Row] = ()
    pieces: Sequence[Piece] = ()
    note: str = ""


class Corpus(NamedTuple):
    """The counts as they were `given` and as sparse rows, the word of each column, and any texts."""

    given: Any
    counts: csr_array
    words: list[str]
    texts: list[str] | None


class Collection:
    """Documents and their topics under a model. `steps` turn the counts into the model's input."""

    def __init__(
        self, model: Any, steps: list[Any], corpus: Corpus, names: list[str], times: list[Any] | None
    ) -> None:
        self.model, self.names, self.times, self._corpus = model, names, times, corpus
        X, self.words, self.weights = corpus.given, corpus.words, np.asarray(model.components_)
        self.columns = {word: column for column, word in enumerate(self.words)}
        # LSI's first direction is the average document, and would colour nearly every word.
        self.hides_topic_0 = isinstance(model, LSI)
        self._legend_words: dict[tuple[Any, ...], str] = {}
        self.lengths = corpus.counts.sum(axis=1)
        if not self.lengths.any():
            raise ValueError("no text holds a word of the model's vocabulary: fit the model to such texts")
        for step in steps:
            X = step.transform(X)
        codes = np.asarray(model.transform(X) if times is None else model.transform(X, times))
        self.are_shares = bool(min(codes.min(), self.weights.min()) >= 0 and np.allclose(codes.sum(1), 1))
        if self.are_shares:
            self.weights = self.weights / self.weights.sum(axis=1, keepdims=True)
        self.codes = codes * (self.lengths > 0)[:, None]  # an empty document has only the prior to show
        sizes = self.lengths @ self.codes if self.are_shares else (self.codes**2).sum(axis=0)
        self.topics = [
            Row(k, format_percent(sizes[k] / (sizes.sum() or 1), 1), self._top_words(self.weights[k]))
            for k in np.argsort(-sizes, kind="stable").tolist()
        ]

    def ranking(self, topic: int, find: str = "") -> list[int]:
        """The documents whose name or text holds `find`, from the most to the least typical of a topic."""
        strength = np.abs(self.codes[:, topic]) * self.lengths / (self.lengths + _SHORT)
        order, wanted = np.argsort(-strength, kind="stable").tolist(), _searchable(find)
        return [d for d in order if wanted in self._searchables[d]] if wanted else order

    def page(self, topic: int, rank: int, find: str) -> Page:
        if not (order := self.ranking(topic, find)):
            return Page(self.topics, topic, "No document has that in its name or its text")
        rank = min(rank, len(order))
        first, d = (rank - 1) // LISTED * LISTED, order[rank - 1]
        documents = [
            Row(place, self.amount(other, topic), f"{self.names[other]} · {self._opening(other)}")
            for place, other in enumerate(order[first : first + LISTED], first + 1)
        ]
        whole, used = self.colouring(d, topic)
        pieces = list(_with_matches(whole, find))
        found = next((piece.topic for piece in pieces if piece.found and piece.topic is not None), None)
        legend = sorted(used, key=lambda row: (row.number != topic, row.number != found))[:COLOURS]
        heading = f"Documents most typical of topic {topic} ({rank:,} of {len(order):,})"
        note = self.note(d, whole)
        return Page(self.topics, topic, heading, documents, rank, self.names[d], legend, pieces, note)

    def colouring(self, d: int, topic: int) -> tuple[list[Piece], list[Row]]:
        """A document's pieces while `topic` is chosen, and the topics that they have, strongest first."""
        time = None if self.times is None else self.times[d]
        weights = self.weights if self.times is None else self.model.topics_at(time)
        code = self.codes[d].copy()
        if self.hides_topic_0 and topic != 0:
            code[0] = 0
        pieces, legend = list(self._pieces(d, code, weights)), []
        used = {piece.topic for piece in pieces if piece.topic is not None}
        for k in sorted(used, key=lambda k: (-abs(code[k]), k)):
            if (key := (time, k, code[k] < 0)) not in self._legend_words:
                self._legend_words[key] = self._top_words(weights[k], code[k])
            legend.append(Row(k, self.amount(d, k), self._legend_words[key]))
        return pieces, legend

    def _pieces(self, d: int, code: Floats, weights: Floats) -> Iterator[Piece]:
        """A word goes to the topic that adds most to it, θ_dk φ_kw. In a mixture, all words go together."""
        if len(text := self._text(d)) > MAX_CHARACTERS:
            text = regex.sub(r"(?r)\s\S{0,40}\Z", "", text[:MAX_CHARACTERS], count=1)
        together, done = isinstance(self.model, UnigramMixture), 0
        for start, end, column in self._known_words(d, text):
            parts = code if together else code * weights[:, column]
            if parts.max() > _NOTHING:
                yield from (Piece(text[done:start]), Piece(text[start:end], int(parts.argmax())))
                done = end
        yield Piece(text[done:])

    def _known_words(self, d: int, text: str) -> Iterator[tuple[int, int, int]]:
        """Where each word of the vocabulary starts and ends in `text`, and its column."""
        if self._corpus.texts is not None:
            for start, end in word_spans(text):
                tokens = [*tokenize(text[start:end]), text[start:end]]  # a vocabulary may keep its capitals
                if known := [self.columns[token] for token in tokens if token in self.columns]:
                    yield start, end, known[0]
            return
        start = 0
        for column, entry in self._entries(d):
            if (end := start + len(self.words[column])) <= len(text):
                yield start, end, column
            start += len(entry) + len(_BETWEEN)

    def _text(self, d: int) -> str:
        if self._corpus.texts is not None:
            return self._corpus.texts[d]
        return _BETWEEN.join(entry for _, entry in self._entries(d))

    def _entries(self, d: int) -> Iterator[tuple[int, str]]:
        """What stands in for a text: each word with its count, commonest first."""
        X = self._corpus.counts
        row = slice(X.indptr[d], X.indptr[d + 1])
        for minus, w in sorted(zip((-X.data[row]).tolist(), X.indices[row].tolist(), strict=True)):
            if minus:
                yield w, self.words[w] + ("" if minus == -1 else f"\xa0×{-minus:g}")

    def note(self, d: int, pieces: Sequence[Piece]) -> str:
        if not (text := self._text(d)).strip():
            return "This document is empty."
        notes = [] if self.lengths[d] else ["None of its words is in the vocabulary."]
        if (shown := sum(len(piece.text) for piece in pieces)) < len(text):
            notes.append(f"Cut after {shown:,} of {len(text):,} characters. Its topics come from all of it.")
        return " ".join(notes)

    def amount(self, d: int, k: int) -> str:
        code = self.codes[d, k]
        return format_percent(code) if self.are_shares else f"{code:z.2f}".replace("-", "−")

    def _top_words(self, weights: Floats, code: float | None = None) -> str:
        """The heaviest words of either sign or, for a document, those with its code's sign."""
        heights = np.abs(weights) if code is None else weights * np.sign(code or 1)
        top = [w for w in np.argsort(-heights, kind="stable")[:_TOP_WORDS] if heights[w] > _NOTHING]
        return ", ".join(("−" if weights[w] < 0 else "") + self.words[w] for w in top)

    def _opening(self, d: int) -> str:
        return " ".join(self._text(d)[:1000].split())[:120]

    @cached_property
    def _searchables(self) -> list[str]:
        return [_searchable(f"{name} {self._text(d)}") for d, name in enumerate(self.names)]


def _with_matches(pieces: list[Piece], find: str) -> Iterator[Piece]:
    """Mark where the text holds `find`. A word that has a topic is marked whole, and other text is cut."""
    text = "".join(piece.text for piece in pieces).replace("’", "'")
    found, start = np.zeros(len(text), bool), 0
    if words := _searchable(find).split():
        for match in regex.finditer("(?fi)" + r"\s+".join(map(regex.escape, words)), text):
            found[match.start() : match.end()] = True
    for piece in pieces:
        marks, start = found[start : start + len(piece.text)], start + len(piece.text)
        if piece.topic is not None or not marks.any():
            yield piece._replace(found=bool(marks.any()))
        else:
            for first, last in pairwise([0, *np.flatnonzero(np.diff(marks)) + 1, len(marks)]):
                yield Piece(piece.text[first:last], found=bool(marks[first]))


def _searchable(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
