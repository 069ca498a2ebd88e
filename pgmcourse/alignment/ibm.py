"""IBM Models 1 and 2 (Brown and others, 1993): p(f | e) = Π_j Σ_i a(i | j) t(f_j | e_i)."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_integer, as_probabilities
from ..fitting import fit
from ._corpus import MAX_OFFSET, N_OFFSETS, Corpus, Sentence, as_sentences, offsets

NULL = "(null)"


class _State(NamedTuple):
    t: Floats  # for each pair of words that meet
    offset_weights: Floats
    objective: float


def _translation_step(corpus: Corpus, counts: np.ndarray) -> Floats:
    """The M step: t(f | e) is the expected count of links from e to f, over that of all links from e."""
    return counts / np.maximum(np.bincount(corpus.pair_source, counts), 1e-300)[corpus.pair_source]


def _model_1(corpus: Corpus) -> Iterator[_State]:
    t = np.full(len(corpus.pair_source), 1 / len(corpus.target_words))
    while True:
        totals = corpus.links @ t  # Σ_i t(f_j | e_i) for each target token j
        yield _State(t, np.ones(N_OFFSETS), float(np.log(totals).sum() - corpus.log_choices))
        counts = t * (corpus.links.T @ (1 / totals))  # Σ t(f | e) / totals_j over the links from e to f
        t = _translation_step(corpus, counts)


def _model_2(corpus: Corpus, t: Floats) -> Iterator[_State]:
    s = np.ones(N_OFFSETS)
    while True:
        a = s[corpus.offset]
        a /= corpus.to_links(corpus.by_token(a))
        responsibilities = a * t[corpus.pair]
        totals = corpus.by_token(responsibilities)
        yield _State(t, s, float(np.log(totals).sum()))
        responsibilities /= corpus.to_links(totals)
        t = _translation_step(corpus, np.bincount(corpus.pair, responsibilities))
        # Scaling each weight by found over predicted is no full M step, but it cannot lower the likelihood.
        found, predicted = (np.bincount(corpus.offset, each, N_OFFSETS) for each in (responsibilities, a))
        s = np.maximum(s * np.divide(found, predicted, out=np.zeros(N_OFFSETS), where=predicted > 0), 1e-12)


class _IBMModel(BaseEstimator):
    max_iter: int
    tol: float

    def fit(self, sources: Iterable[Sentence], targets: Iterable[Sentence]) -> Self:
        """Run EM. `history_` holds Σ log p(target | source, the target's length) after each M step."""
        corpus = Corpus(sources, targets)
        run = fit(islice(self._em(corpus), 1, None), max_iter=self.max_iter, tol=self.tol, name="alignment")
        return self._keep(corpus, run.state, run.history_, run.converged_)

    def steps(self, sources: Iterable[Sentence], targets: Iterable[Sentence]) -> Iterator[Self]:
        """A fitted copy of the model at the start and after each M step, without end."""
        corpus, history = Corpus(sources, targets), []
        for state in self._em(corpus):
            history.append(state.objective)
            yield copy.copy(self)._keep(corpus, state, history[1:], converged=False)

    def translations(self, word: str | None) -> pd.Series:
        """t(· | word) for a source word, largest first. None stands for the null word."""
        check_is_fitted(self)
        if word is not None and word not in self.source_words_:
            raise ValueError(f"{word!r} is not among the {len(self.source_words_):,} source words")
        row = self._table[[0 if word is None else 1 + self.source_words_.get_loc(word)]]
        order = np.lexsort([row.indices, -row.data.round(12)])
        return pd.Series(row.data[order], self.target_words_[row.indices[order]], name=word)

    def alignment_prior(self, source_length: int, target_length: int) -> Floats:
        """a(i | j) before the words are seen, of shape (l + 1, m). Row 0 is the null word."""
        check_is_fitted(self)
        lengths = as_integer(source_length, "source_length"), as_integer(target_length, "target_length")
        weights = self._offset_weights[offsets(*lengths)]
        return weights / weights.sum(axis=0)

    def posteriors(self, source: Sentence, target: Sentence) -> pd.DataFrame:
        """Where each target word came from: a column for each, over the null word and the source's words.

        A target word that nothing here can produce, such as an unknown one, goes to the null word.
        """
        source, target = as_sentences([source, target], "source and target")
        weights = self._weights(source, target)
        weights[0, ~weights.any(axis=0)] = 1
        return pd.DataFrame(weights / weights.sum(axis=0), [NULL, *source], list(target))

    def align(self, source: Sentence, target: Sentence) -> set[tuple[int, int]]:
        """Each target word's most probable link, unless that is to the null word. A tie goes to the first."""
        weights = self._weights(source, target)
        best = np.argmax(weights >= weights.max(axis=0) * (1 - 1e-9), axis=0)
        return {(i - 1, j) for j, i in enumerate(best.tolist()) if i}

    def log_probability(self, source: Sentence, target: Sentence) -> float:
        """log p(target | source, the target's length). It is −inf if a target word is unknown."""
        with np.errstate(divide="ignore"):
            return float(np.log(self._weights(source, target).sum(axis=0)).sum())

    def _weights(self, source: Sentence, target: Sentence) -> Floats:
        check_is_fitted(self)
        source, target = as_sentences([source, target], "source and target")
        rows, columns = np.ix_([0, *self._rows(source)], self._columns(target))
        t = self._table[rows, columns].toarray() if target else np.zeros((len(source) + 1, 0))
        return self.alignment_prior(len(source), len(target)) * t

    def _rows(self, words: list[str]) -> list[int]:
        return [self._row_of.get(word, self._table.shape[0] - 1) for word in words]

    def _columns(self, words: list[str]) -> list[int]:
        return [self._column_of.get(word, self._table.shape[1] - 1) for word in words]

    def _keep(self, corpus: Corpus, state: _State, history: list[float], converged: bool) -> Self:
        self.source_words_, self.target_words_ = corpus.source_words, corpus.target_words
        self.history_, self.converged_, self._offset_weights = history, converged, state.offset_weights
        self._row_of = {word: 1 + number for number, word in enumerate(corpus.source_words)}
        self._column_of = {word: number for number, word in enumerate(corpus.target_words)}
        shape = len(self._row_of) + 2, len(self._column_of) + 1  # the last of each is for unknown words
        self._table = csr_array((state.t, (corpus.pair_source, corpus.pair_target)), shape)
        self._target_shares = corpus.target_shares
        return self

    def _em(self, corpus: Corpus) -> Iterator[_State]:
        raise NotImplementedError


class IBMModel1(_IBMModel):
    """Each target word picks any source word, or the null word, with equal chance. EM starts from uniform t.

    >>> english = [["the", "house"], ["the", "book"], ["a", "book"]]
    >>> german = [["das", "haus"], ["das", "buch"], ["ein", "buch"]]
    >>> model = IBMModel1(max_iter=10).fit(english, german)
    >>> model.translations("house").idxmax(), sorted(model.align(["a", "house"], ["haus", "ein"]))
    ('haus', [(0, 1), (1, 0)])
    """

    def __init__(self, *, max_iter: int = 5, tol: float = 1e-6) -> None:
        self.max_iter, self.tol = max_iter, tol

    def search(
        self, sources: Iterable[Sentence], queries: Iterable[Sentence], background: float = 0.1
    ) -> Floats:
        """log p(query | source) for queries in the target language, of shape (queries, sources).

        Each query word is drawn from the target language at large with the chance `background`, so that one
        word cannot rule a source out. An unknown query word counts as the rarest word, drawn in that way.
        """
        check_is_fitted(self)
        share = as_probabilities(background, "background", ndim=0)
        offered = _bags([[0, *self._rows(s)] for s in as_sentences(sources, "sources")], self._table.shape[0])
        asked = _bags([self._columns(q) for q in as_sentences(queries, "queries")], self._table.shape[1])
        used = np.flatnonzero(asked.sum(axis=0)[:-1])
        p = (offered @ self._table[:, used]).toarray() / offered.sum(axis=1)[:, None]
        with np.errstate(divide="ignore"):
            known = asked[:, used] @ np.log((1 - share) * p + share * self._target_shares[used]).T
        return known + xlogy(asked[:, [-1]].toarray(), share * self._target_shares.min())

    def _em(self, corpus: Corpus) -> Iterator[_State]:
        return _model_1(corpus)


class IBMModel2(_IBMModel):
    """Model 1 with a learned prior on positions. It starts from `model1_iter` steps of Model 1.

    Brown's table a(i | j, l, m) has too many cells for a small corpus. Here a(i | j) is proportional to one
    weight for each offset i − ⌊(j + ½) l / m⌋ from the diagonal, and the null word has a weight of its own.

    >>> sources, targets = [["a", "b"], ["b", "c"], ["c", "a"]], [["A", "B"], ["B", "C"], ["C", "A"]]
    >>> sorted(IBMModel2().fit(sources, targets).align(["a", "a"], ["A", "A"]))
    [(0, 0), (1, 1)]
    """

    def __init__(self, *, max_iter: int = 5, model1_iter: int = 5, tol: float = 1e-6) -> None:
        self.max_iter, self.model1_iter, self.tol = max_iter, model1_iter, tol

    @property
    def offset_weights_(self) -> pd.Series:
        """The weights of the offsets and of the null word. −20 and 20 also stand for all beyond them."""
        labels = [*range(-MAX_OFFSET, MAX_OFFSET + 1), NULL]
        return pd.Series(self._offset_weights / self._offset_weights.sum(), labels)

    def _em(self, corpus: Corpus) -> Iterator[_State]:
        start = next(islice(_model_1(corpus), as_integer(self.model1_iter, "model1_iter"), None))
        return _model_2(corpus, start.t)


def _bags(sentences: list[list[int]], n_words: int) -> csr_array:
    starts = np.cumsum([0, *map(len, sentences)])
    words = np.array([word for sentence in sentences for word in sentence], np.intp)
    return csr_array((np.ones(len(words)), words, starts), (len(sentences), n_words))
