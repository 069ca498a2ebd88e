"""Every possible link of a parallel corpus, indexed once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from .._validation import Floats, Integers, require_same_order, unmasked

Sentence = Sequence[str]

MAX_OFFSET = 20  # links further than this from the diagonal share one weight
N_OFFSETS = 2 * MAX_OFFSET + 2  # the last is for the null word
_MAX_LINKS = 50_000_000  # Model 2 takes about 70 bytes for each at its peak


class Corpus:
    """Each target token has a run of links: one to the null word, then one to each word of its source.

    The pairs of words that meet are numbered in order, and `pair_source` and `pair_target` spell them out.
    `links` is sparse, with a 1 for each link, in the row of its target token and the column of its pair.
    Source word 0 is the null word.
    """

    def __init__(self, sources: Iterable[Sentence], targets: Iterable[Sentence]) -> None:
        require_same_order(sources, targets, "sources and targets")
        sources, targets = as_sentences(sources, "sources"), as_sentences(targets, "targets")
        if len(sources) != len(targets):
            raise ValueError(f"there are {len(sources):,} sources, but {len(targets):,} targets")
        self._l, self._m = (np.array([len(each) for each in side], np.int64) for side in (sources, targets))
        if not self._m.any():
            raise ValueError("targets has no words")
        if (n_links := int((self._l + 1) @ self._m)) > _MAX_LINKS:
            raise ValueError(
                f"these pairs have {n_links:,} possible links, and the limit is {_MAX_LINKS:,}. "
                "Use fewer pairs, or split long ones into sentences"
            )
        source_codes, self.source_words = _coded(sources)
        target_codes, self.target_words = _coded(targets)
        self.target_shares = np.bincount(target_codes) / len(target_codes)
        with_null = np.insert(source_codes + 1, self._l.cumsum() - self._l, 0)
        self._run_lengths = (self._l + 1).repeat(self._m)
        self._run_starts = self._run_lengths.cumsum() - self._run_lengths
        own_source = ((self._l + 1).cumsum() - (self._l + 1)).repeat(self._m)
        source = with_null[np.arange(n_links) + self.to_links(own_source - self._run_starts)]
        self._index_pairs(source, target_codes)

    def _index_pairs(self, source: Integers, target_codes: Integers) -> None:
        """Sort the links by pair of words. Transposing a sparse matrix does that in linear time."""
        numbers, bounds = np.arange(len(source), dtype=np.int32), np.append(self._run_starts, len(source))
        by_token = csr_array((numbers, source.astype(np.int32), bounds.astype(np.int32)))
        in_word_order = np.argsort(target_codes, kind="stable").astype(np.int32)
        by_source = by_token[in_word_order].tocsc()
        tokens, self._sorted_links = in_word_order.take(by_source.indices), by_source.data
        target = target_codes.astype(np.int32).take(tokens)
        opens_pair = np.append(np.diff(target, prepend=np.int32(-1)) != 0, True)
        opens_pair[by_source.indptr] = True
        starts = np.flatnonzero(opens_pair).astype(np.int32)
        self.links = csc_array((np.ones(len(tokens)), tokens, starts), (len(target_codes), len(starts) - 1))
        self.pair_source = np.arange(by_source.shape[1]).repeat(
            np.diff(starts.searchsorted(by_source.indptr))
        )
        self.pair_target = target.take(starts[:-1])

    @cached_property
    def pair(self) -> Integers:
        """Each link's pair of words."""
        pair = np.empty(len(self._sorted_links), np.intp)
        pair[self._sorted_links] = np.arange(len(self.pair_source)).repeat(np.diff(self.links.indptr))
        return pair

    def by_token(self, values: Floats) -> Floats:
        """The sum over each target token's links."""
        return np.add.reduceat(values, self._run_starts)

    def to_links(self, values: np.ndarray) -> np.ndarray:
        """Each target token's value, repeated for each of its links."""
        return values.repeat(self._run_lengths)

    @cached_property
    def log_choices(self) -> float:
        """Σ log (l + 1) over the target tokens."""
        return float(np.log(self._run_lengths).sum())

    @cached_property
    def offset(self) -> Integers:
        """Each link's place among the offsets from the diagonal."""
        return np.concatenate(
            [offsets(*sizes).ravel(order="F") for sizes in zip(self._l, self._m, strict=True)]
        )


def offsets(source_length: int, target_length: int) -> Integers:
    """Of shape (l + 1, m), with the null word first. The diagonal at j is source position ⌊(j + ½) l / m⌋."""
    diagonal = (2 * np.arange(target_length) + 1) * source_length // max(2 * target_length, 1)
    places = np.clip(np.arange(-1, source_length)[:, None] - diagonal, -MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET
    places[0] = N_OFFSETS - 1
    return places


def as_sentences(sentences: Iterable[Sentence], name: str) -> list[list[str]]:
    listed = list(sentences)
    for number, sentence in enumerate(listed):
        if isinstance(sentence, str | Mapping | pd.DataFrame) or not isinstance(sentence, Iterable):
            raise TypeError(
                f"{name} must be lists of tokens, but number {number} is {sentence!r:.60}: tokenize it"
            )
    return [list(unmasked(sentence)) for sentence in listed]


def _coded(sentences: list[list[str]]) -> tuple[Integers, pd.Index]:
    codes, words = pd.factorize(np.fromiter(chain.from_iterable(sentences), object), sort=True)
    if (codes < 0).any():
        raise ValueError("a token is a missing value")
    return codes, pd.Index(words, dtype=object)
