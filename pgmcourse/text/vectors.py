"""Bags of words and tf-idf (lectures 10 and 16): documents as rows of a sparse matrix."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative

from .._validation import as_count_rows, as_features, as_integer, as_probabilities
from ._stop_words import stop_words
from .tokens import tokenize


class BagOfWords(TransformerMixin, BaseEstimator):
    """Texts to a sparse matrix whose entry (d, w) is N_dw, the count of word w in document d.

    A word is kept if it is in at least `min_documents` documents, in at most the share `max_share` of them,
    and not among the `stop_words`, which are a list or "english". Of those, `max_words` keeps the commonest.
    With `ngrams=2`, each pair of neighbouring words counts as a word too. Columns are in alphabetical order,
    `vocabulary_` gives each word's column, and `transform` ignores words that have none.

    >>> bag = BagOfWords()
    >>> bag.fit_transform(["To be or not to be", "Be quick"]).toarray().tolist()
    [[2, 1, 1, 0, 2], [1, 0, 0, 1, 0]]
    >>> bag.get_feature_names_out().tolist()
    ['be', 'not', 'or', 'quick', 'to']
    >>> BagOfWords(stop_words="english").fit(["To be or not to be", "Be quick"]).vocabulary_
    {'quick': 0}
    """

    def __init__(
        self,
        *,
        min_documents: int = 1,
        max_share: float = 1.0,
        max_words: int | None = None,
        stop_words: str | Iterable[str] | None = (),
        ngrams: int = 1,
    ) -> None:
        self.min_documents, self.max_share, self.max_words = min_documents, max_share, max_words
        self.stop_words, self.ngrams = stop_words, ngrams

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Choose the vocabulary."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> csr_array:
        """Choose the vocabulary and count, in one pass over the texts."""
        self._stopped = frozenset(token for word in _listed(self.stop_words) for token in tokenize(word))
        seen: dict[str, int] = defaultdict(count().__next__)
        counts = self._count(texts, seen, grow=True)
        words = sorted(seen)
        counts = counts[:, [seen[word] for word in words]]
        kept = self._columns_to_keep(counts)
        self.vocabulary_ = {words[old]: new for new, old in enumerate(kept)}
        return counts[:, kept].sorted_indices()

    def transform(self, texts: Iterable[str]) -> csr_array:
        """The counts of the known words, with one row for each text."""
        check_is_fitted(self)
        return self._count(texts, self.vocabulary_, grow=False)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The word of each column."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def left_out(self, texts: Iterable[str]) -> dict[str, list[str]]:
        """The words of the fitted `texts` with no column, commonest first, by the setting that barred them.

        >>> texts = ["the owl hoots", "the owl sleeps"]
        >>> BagOfWords(stop_words=["the"], min_documents=2).fit(texts).left_out(texts)
        {'stop_words': ['the'], 'min_documents': ['hoots', 'sleeps']}
        """
        check_is_fitted(self)
        everything = BagOfWords()
        counts = everything.fit_transform(texts)
        words, documents = everything.get_feature_names_out(), _documents_with_each_word(counts)
        least, most = self._document_limits(counts)
        barred = defaultdict(list)
        for w in np.argsort(-counts.sum(axis=0), kind="stable"):
            if words[w] in self._stopped:
                barred["stop_words"].append(words[w])
            elif documents[w] < least:
                barred["min_documents"].append(words[w])
            elif documents[w] > most:
                barred["max_share"].append(words[w])
            elif words[w] not in self.vocabulary_:
                barred["max_words"].append(words[w])
        return dict(barred)

    def _count(self, texts: Iterable[str], column_of: Mapping[str, int], grow: bool) -> csr_array:
        if isinstance(texts, str | Mapping | pd.DataFrame):
            raise TypeError("texts must be a list or a column of strings; for a single text, pass [text]")
        columns, row_starts = array("i"), array("i", [0])
        for text in texts:
            columns.extend([column_of[term] for term in self._terms(text) if grow or term in column_of])
            row_starts.append(len(columns))
        shape = len(row_starts) - 1, len(column_of)
        counts = csr_array((np.ones(len(columns), np.int64), np.array(columns), np.array(row_starts)), shape)
        counts.sum_duplicates()
        return counts

    def _terms(self, text: str) -> list[str]:
        words = [word for word in tokenize(text) if word not in self._stopped]
        lengths = range(2, as_integer(self.ngrams, "ngrams", minimum=1) + 1)
        return words + [" ".join(words[i : i + n]) for n in lengths for i in range(len(words) - n + 1)]

    def _document_limits(self, counts: csr_array) -> tuple[int, float]:
        least = as_integer(self.min_documents, "min_documents", minimum=1)
        return least, float(as_probabilities(self.max_share, "max_share", ndim=0)) * counts.shape[0] + 1e-9

    def _columns_to_keep(self, counts: csr_array) -> np.ndarray:
        least, most = self._document_limits(counts)
        documents = _documents_with_each_word(counts)
        kept = np.flatnonzero((documents >= least) & (documents <= most))
        if not len(kept):
            none = "they hold no words" + " but stop words" * bool(self._stopped)
            cause = "min_documents and max_share leave no word" if counts.nnz else none
            raise ValueError(f"there is no vocabulary in these {counts.shape[0]:,} texts: {cause}")
        if self.max_words is None:
            return kept
        commonest_first = kept[np.argsort(-counts.sum(axis=0)[kept], kind="stable")]
        return np.sort(commonest_first[: as_integer(self.max_words, "max_words", minimum=1)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TfIdf(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Counts to sparse rows of length 1, in which word w has a weight proportional to N_dw · idf_w.

    If M_w of the N documents hold the word, idf_w = 1 + log((1 + N) / (1 + M_w)). With `sublinear`, a count
    enters as 1 + log N_dw. The row of an empty document stays zero.

    >>> TfIdf().fit_transform([[1, 1], [3, 0]]).toarray().round(2).tolist()
    [[0.58, 0.81], [1.0, 0.0]]
    """

    def __init__(self, *, sublinear: bool = False) -> None:
        self.sublinear = sublinear

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn `idf_` from a matrix of counts."""
        self._learn(self._checked(X, reset=True))
        return self

    def transform(self, X: Any) -> csr_array:
        """Weigh each count, and scale each row to length 1."""
        check_is_fitted(self)
        return self._weigh(self._checked(X, reset=False))

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> csr_array:
        """Both, on one copy of the counts."""
        counts = self._checked(X, reset=True)
        self._learn(counts)
        return self._weigh(counts)

    def _learn(self, counts: csr_array) -> None:
        self.idf_ = 1 + np.log((1 + counts.shape[0]) / (1 + _documents_with_each_word(counts)))

    def _weigh(self, weights: csr_array) -> csr_array:
        if self.sublinear:
            weights.data = 1 + np.log(weights.data)
        weights.data *= self.idf_[weights.indices]
        return normalize(weights, copy=False)

    def _checked(self, X: Any, reset: bool) -> csr_array:
        X = as_features(self, X, accept_sparse="csr", reset=reset)
        check_non_negative(X, "TfIdf")
        return as_count_rows(X, "X")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _listed(words: str | Iterable[str] | None) -> Iterable[str]:
    if not isinstance(words, str):
        return () if words is None else words
    if words != "english":
        raise ValueError(f'stop_words must be "english" or a list of words, but got {words!r:.60}')
    return stop_words()


def _documents_with_each_word(counts: csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])
