"""What the classifiers share: each class gets a score that is a sum over the features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_features, as_targets, unknown
from ..probability.independent import log_normalize


class Classifier(ClassifierMixin, BaseEstimator):
    """p(c | x) is proportional to exp(score of c), and a score is a constant plus a term for each feature."""

    _CONSTANT = "(prior)"
    _INPUT: dict[str, Any] = {"accept_sparse": "csr"}  # noqa: RUF012

    classes_: np.ndarray

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each row."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Floats:
        """p(c | x), with a column for each class in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> Floats:
        """log p(c | x), which stays finite where the probability rounds to 0."""
        return self._log_posterior(self._features(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that `predict` labels rightly."""
        return super().score(X, as_targets(y, X), sample_weight)

    def explain(
        self, row: Any, label: Any = None, against: Any = None, *, names: Sequence[Any] | None = None
    ) -> pd.Series:
        """Each feature's share of log p(label | x) − log p(against | x), in nats, for X of one row.

        The first entry is the share that no feature gave, and all the entries add up to the log odds.
        By default `label` is the most probable class, and `against` the most probable of the others.
        `names` are the features' names, such as the words of a `BagOfWords`.
        """
        x = self._features(_as_one_row(row))
        if x.shape[0] != 1 or len(self.classes_) < 2:
            raise ValueError(f"explain needs one row and two classes or more, but got {x.shape[0]} rows")
        ranked = np.argsort(-self._log_posterior(x)[0], kind="stable").tolist()
        given = [None if name is None else self._position_of(name) for name in (label, against)]
        others = (position for position in ranked if position not in given)
        first, second = (next(others) if position is None else position for position in given)
        terms = np.column_stack(
            [self._base_scores(), self._evidence_by_feature(x.toarray()[0] if issparse(x) else x[0])]
        )
        names = getattr(self, "feature_names_in_", range(x.shape[1])) if names is None else names
        if len(names) != x.shape[1]:
            raise ValueError(f"names has {len(names):,} entries, but there are {x.shape[1]:,} features")
        # A feature that rules out both classes favours neither.
        equal = terms[first] == terms[second]
        shares = np.subtract(terms[first], terms[second], out=np.zeros(len(equal)), where=~equal)
        title = f"{self.classes_[first]} against {self.classes_[second]}"
        return pd.Series(shares, [self._CONSTANT, *names], name=title)

    def _base_scores(self) -> Floats:
        """Each class's score before any feature is seen."""
        raise NotImplementedError

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        """What each feature of one row adds to each class's score, of shape (C, D)."""
        raise NotImplementedError

    def _evidence(self, X: Any) -> Floats:
        """The sums of those terms for many rows, of shape (N, C)."""
        raise NotImplementedError

    def _prepared(self, X: Any) -> Any:
        return X

    def _log_posterior(self, X: Any) -> Floats:
        return log_normalize(
            self._base_scores() + self._evidence(X), "in every class. Smooth with alpha > 0"
        )[0]

    def _training_data(self, X: Any, y: Any) -> tuple[Any, Floats]:
        """The features, and Y[n, c] = 1 if row n has class c. Sets `classes_`."""
        X, y = as_features(self, X, y, **self._INPUT)
        labels, classes = pd.factorize(y, sort=True)
        check_classification_targets(np.repeat(classes, 2))  # it warns if most labels occur only once
        self.classes_ = classes
        return self._prepared(X), (labels[:, None] == np.arange(len(classes))).astype(float)

    def _features(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._prepared(as_features(self, X, reset=False, **self._INPUT))

    def _position_of(self, label: Any) -> int:
        if label not in (classes := self.classes_.tolist()):
            raise unknown("class", label, classes)
        return classes.index(label)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = "accept_sparse" in self._INPUT
        return tags


def _as_one_row(row: Any) -> Any:
    if isinstance(row, pd.Series):
        return row.to_frame().T
    if np.ndim(row) == 1:
        return row.reshape(1, -1) if hasattr(row, "reshape") else [row]
    return row
