"""The interface that both IBM models have (lecture 19): p(f | e) = Π_j Σ_i a(i | j) t(f_j | e_i)."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_integer
from ..fitting import fit
from ._corpus import Corpus, Sentence, as_sentences, offsets

NULL = "(null)"


class AlignmentState(NamedTuple):
    t: Floats  # for each pair of words that meet
    offset_weights: Floats  # s
    objective: float


class IBMModel(BaseEstimator):
    """A subclass says how to run EM."""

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

    def _keep(self, corpus: Corpus, state: AlignmentState, history: list[float], converged: bool) -> Self:
        self.source_words_, self.target_words_ = corpus.source_words, corpus.target_words
        self.history_, self.converged_, self._offset_weights = history, converged, state.offset_weights
        self._row_of = {word: 1 + number for number, word in enumerate(corpus.source_words)}
        self._column_of = {word: number for number, word in enumerate(corpus.target_words)}
        shape = len(self._row_of) + 2, len(self._column_of) + 1  # the last of each is for unknown words
        self._table = csr_array((state.t, (corpus.pair_source, corpus.pair_target)), shape)
        self._target_shares = corpus.target_shares
        return self

    def _em(self, corpus: Corpus) -> Iterator[AlignmentState]:
        raise NotImplementedError
