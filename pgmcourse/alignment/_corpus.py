"""Every possible link of a parallel corpus, indexed once."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from .._validation import Floats, Integers, require_same_order, unmasked

Sentence = Sequence[str]

MAX_OFFSET = 20  # links further than this from the diagonal share one weight
N_OFFSETS = 2 * MAX_OFFSET + 2  # the last is for the null word
_MAX_LINKS = 50_000_000  # Model 2 takes about 70 bytes for each at its peak


class Corpus:
    """Each target token has a run of links: one to the null word, then one to each word of its source.

    `pair` numbers each link's pair of words (e, f), and `pair_source` and `pair_target` spell the pairs out.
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
        self.choices = (self._l + 1).repeat(self._m)  # l + 1, for each target token
        self._run_starts = self.choices.cumsum() - self.choices
        own_source = ((self._l + 1).cumsum() - (self._l + 1)).repeat(self._m)
        e = with_null[np.arange(n_links) + (own_source - self._run_starts).repeat(self.choices)]
        self.pair, pairs = pd.factorize(e * len(self.target_words) + target_codes.repeat(self.choices))
        self.pair_source, self.pair_target = np.divmod(pairs, len(self.target_words))

    def normalize_over_i(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each link's weight over the total for its target token j, in place, and those totals."""
        totals = np.add.reduceat(weights, self._run_starts)
        weights /= totals.repeat(self.choices)
        return weights, totals

    def offsets(self) -> Integers:
        """Each link's place among the offsets from the diagonal."""
        sizes = zip(self._l, self._m, strict=True)
        return np.concatenate([offsets(*each).ravel(order="F") for each in sizes])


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
