"""The interface that every topic model has (lectures 15 to 18)."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative

from .._validation import (
    Floats,
    as_count_rows,
    as_counts,
    as_features,
    as_integer,
    as_numbers,
    is_hole,
    labels_of,
)
from ..fitting import Fit
from .completion import completion_perplexity, split_documents


def top_words(topics: Any, words: Sequence[str], n_words: int = 10) -> pd.DataFrame:
    """The heaviest words of each row of `topics`, with a row for each topic and a column for each rank.

    >>> top_words([[0.2, 0.7, 0.1]], ["sea", "ship", "tax"], 2).to_numpy().tolist()
    [['ship', 'sea']]
    """
    if isinstance(words, str | Mapping) or not all(
        isinstance(word, Hashable) and not is_hole(word) for word in words
    ):
        raise TypeError("words must list the word of each column, like a bag's get_feature_names_out()")
    if (labels := labels_of(topics)) is not None and Counter(labels) == Counter(words):
        words = labels.tolist()
    weights = as_numbers(topics, "topics", ndim=2)
    if len(words) != weights.shape[1]:
        raise ValueError(f"words has {len(words):,} entries, but the topics have {weights.shape[1]:,} words")
    table = pd.DataFrame(np.array(list(words), dtype=object)[heaviest(weights, n_words)])
    return table.rename(columns=lambda rank: rank + 1).rename_axis("topic")


def heaviest(weights: Floats, n_words: int) -> np.ndarray:
    return np.argsort(-weights, axis=1, kind="stable")[:, : as_integer(n_words, "n_words", minimum=1)]


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """`components_` has a row of word weights for each topic."""

    n_components: int
    components_: Floats

    def top_words(self, words: Sequence[str], n_words: int = 10) -> pd.DataFrame:
        """Each topic's heaviest words. `words` names the columns, like a bag's `get_feature_names_out()`."""
        check_is_fitted(self)
        return top_words(self._labelled(self.components_), words, n_words)

    def _labelled(self, topics: Floats) -> pd.DataFrame:
        return pd.DataFrame(topics, columns=getattr(self, "feature_names_in_", None))

    def _counts(self, X: Any, reset: bool = False) -> csr_array:
        if not reset:
            check_is_fitted(self)
        as_integer(self.n_components, "n_components", minimum=1)
        X = as_features(self, X, accept_sparse="csr", dtype=float, reset=reset)
        check_non_negative(X, type(self).__name__)
        counts = as_count_rows(X, "X")
        if reset and not counts.nnz:
            raise ValueError("the documents are all empty")
        return counts

    def _record(self, run: Fit[Any]) -> None:
        self.history_, self.converged_, self.n_iter_ = run.history_, run.converged_, len(run.history_)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class ProbabilisticTopicModel(TopicModel):
    """Each row of `components_` and of `transform(X)` is a distribution."""

    def perplexity(self, X: Any) -> float:
        """Held-out perplexity by document completion: see `split_documents` and `completion_perplexity`."""
        seen, hidden = split_documents(self._counts(X))
        return completion_perplexity(hidden, self._shares(seen), self.components_)

    def transform(self, X: Any) -> Floats:
        """The topic shares of any documents, of shape (N, K). An empty document gets the prior."""
        return self._shares(self._counts(X))

    def score(self, X: Any, y: Any = None) -> float:
        """−log `perplexity`, so that higher is better, as scikit-learn's model selection expects."""
        return float(-np.log(self.perplexity(X)))

    def _shares(self, counts: csr_array) -> Floats:
        raise NotImplementedError


def starting_topics(given: ArrayLike | None, default: Floats) -> Floats:
    start = default if given is None else as_counts(given, "topics_init")
    if start.shape != default.shape:
        raise ValueError(f"topics_init has shape {start.shape}, but needs shape {default.shape}")
    return start
