"""BM25 (lectures 16 and 22): each query word adds its idf, times a count that levels off as it grows."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._validation import (
    Floats,
    as_count_rows,
    as_counts,
    as_probabilities,
    labels_of,
    same_words,
)


class BM25(BaseEstimator):
    """Adds up, over a query's words, idf_w · N_dw (k1 + 1) / (N_dw + k1 (1 − b + b N_d / mean length)).

    If M_w of the N documents hold the word, idf_w = log(1 + (N − M_w + ½) / (M_w + ½)), which is never
    negative. `k1` says how soon repeats stop counting, and `b` how far length is allowed for.

    >>> BM25().fit([[1, 1], [0, 2]]).scores([1, 0]).round(3).tolist()
    [0.693, 0.0]
    """

    def __init__(self, k1: float = 1.2, b: float = 0.75) -> None:
        self.k1, self.b = k1, b

    def fit(self, X: Any, y: Any = None) -> Self:
        """Index the documents' counts. `weights_` holds each word's term in each document."""
        counts = as_count_rows(X, "X")
        k1, b = as_counts(self.k1, "k1", ndim=0), as_probabilities(self.b, "b", ndim=0)
        if not counts.nnz:
            raise ValueError("the documents are all empty")
        (N, V), lengths = counts.shape, counts.sum(axis=1)
        M_w = np.bincount(counts.indices, minlength=V)
        self.idf_ = np.log1p((N - M_w + 0.5) / (M_w + 0.5))
        half_way = (k1 * (1 - b + b * lengths / lengths.mean())).repeat(np.diff(counts.indptr))
        # In place, since fresh memory costs a large collection more than the arithmetic does.
        counts.data /= np.add(counts.data, half_way, out=half_way)
        counts.data *= (self.idf_ * (k1 + 1))[counts.indices]
        self.weights_, self._words = counts, labels_of(X)
        return self

    def scores(self, queries: Any) -> Floats:
        """Of shape (queries, documents), or (documents,) for one vector. A repeated word counts each time."""
        check_is_fitted(self)
        asked = same_words(queries, self.weights_, self._words)
        scores = (self.weights_ @ asked.T).T.toarray()
        return scores[0] if np.ndim(queries) == 1 else scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
