"""Categorical naive Bayes (lecture 10): features whose values are labels, with a table for each.

p(X_i = k | c) = (N_cik + α) / (N_c + K α)
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from .._validation import (
    Floats,
    are_measurements,
    as_counts,
    labels_in,
    positions_in,
    require_same_types,
    unknown,
)
from .naive_bayes import NaiveBayes


class CategoricalNaiveBayes(NaiveBayes):
    """Each feature is in one of K_i states. `tables_[i]` holds (N_cik + α) / (N_ci + K_i α), class by state.

    The states are the labels that occur in each column, unless `states` lists them, once for all columns.
    A state that `fit` did not know is treated as one with count 0. A missing value is no evidence, and is
    left out of the counts.

    >>> rows = [["sun", "calm"], ["sun", "wind"], ["rain", "wind"]]
    >>> model = CategoricalNaiveBayes().fit(rows, ["walk", "walk", "stay"])
    >>> model.tables_[0].loc["walk"].to_dict(), model.predict([["rain", None]]).tolist()
    ({'rain': 0.25, 'sun': 0.75}, ['stay'])
    """

    _INPUT = {"dtype": object, "ensure_all_finite": False}  # noqa: RUF012

    def __init__(self, alpha: float = 1.0, *, states: Sequence[Any] | None = None) -> None:
        self.alpha, self.states = alpha, states

    @property
    def n_parameters_(self) -> int:
        """The free parameters, those of the class prior included."""
        return len(self.classes_) - 1 + sum(table.size - len(table) for table in self.tables_)

    def _estimate(self, X: Any, Y: Floats) -> None:
        alpha = float(as_counts(self.alpha, "alpha", ndim=0))
        self.tables_, self._unseen = [], []
        for name, column in zip(getattr(self, "feature_names_in_", range(X.shape[1])), X.T, strict=True):
            states = pd.Index(labels_in(column) if self.states is None else self.states)
            codes, present = positions_in(column, states), ~pd.isna(column)
            if self.states is None and are_measurements(states.tolist(), present.sum()):
                raise ValueError(
                    f"feature {name!r} has {len(states):,} different numbers, and each would be a state. "
                    "Cut it into levels, use GaussianNaiveBayes, or list the states in states="
                )
            if (strange := column[present & (codes < 0)]).size:
                raise unknown(f"state of feature {name!r}", strange[0], states)
            counts = np.array([np.bincount(codes[present], y, len(states)) for y in Y[present].T]) + alpha
            totals = counts.sum(axis=1, keepdims=True)
            if not totals.all():
                raise ValueError(f"feature {name!r} is missing in a whole class. Drop it, or use alpha > 0")
            self.tables_.append(pd.DataFrame(counts / totals, self.classes_, states))
            self._unseen.append(alpha / totals)

    def _log_likelihoods(self, i: int, column: np.ndarray) -> Floats:
        """log p(x_i | c), of shape (C, N)."""
        table = np.hstack([self.tables_[i], self._unseen[i]])  # an unknown state has code −1, the last
        states, missing = self.tables_[i].columns, pd.isna(column)
        codes = positions_in(column, states)
        require_same_types(column[(codes < 0) & ~missing], states)
        with np.errstate(divide="ignore"):
            return np.where(missing, 0, np.log(table)[:, codes])

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        return np.hstack([self._log_likelihoods(i, x[i : i + 1]) for i in range(len(x))])

    def _evidence(self, X: Any) -> Floats:
        return np.transpose(sum(self._log_likelihoods(i, column) for i, column in enumerate(X.T)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags
