"""Pairwise ranking (lecture 22): logistic regression on the pairs (i, j) in which i has the better grade.

m_ij = w · (x_i − x_j),    p_ij = σ(m_ij)
ℓ = Σ log p_ij − (λ / 2) ‖w‖²,    ∇ℓ = Σ (1 − p_ij) (x_i − x_j) − λ w
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, Integers, as_counts, as_features, require_same_order
from ..fitting import maximize
from ..fitting.units import basis_of, near_zero_in_groups
from .measures import rows_by_query

_MAX_PAIRS = 20_000_000  # about 1 GB while fitting


def log_p_and_gradient(w: Floats, X: Any, i: Integers, j: Integers) -> tuple[float, Floats]:
    """Σ log p_ij and its gradient. Each row's 1 − p_ij are added up first, so no x_i − x_j is ever stored."""
    f = X @ w
    m = f[i] - f[j]
    residuals = expit(-m)  # 1 − p_ij
    by_row = np.bincount(i, residuals, len(f)) - np.bincount(j, residuals, len(f))
    return log_expit(m).sum(), X.T @ by_row


class PairwiseRanker(BaseEstimator):
    """Maximises Σ log σ(w · x_i − w · x_j) − (l2 / 2) ‖w‖², over each query's pairs with grade_i > grade_j.

    This is logistic regression on differences, and RankNet with no hidden layer. More than 20 million pairs
    are refused.

    >>> ranker = PairwiseRanker().fit([[1], [2], [8], [9]], [3, 2, 1, 0], queries=["a", "a", "b", "b"])
    >>> ranker.coef_.round(2).tolist(), ranker.n_pairs_
    ([-0.67], 2)
    """

    def __init__(self, l2: float = 1.0, *, max_iter: int = 1000, tol: float = 1e-7) -> None:
        self.l2, self.max_iter, self.tol = l2, max_iter, tol

    def fit(self, X: Any, y: Any, queries: ArrayLike | None = None) -> Self:
        """Climb from zero weights. Without `queries`, all the rows belong to one."""
        require_same_order(X, queries, "X and queries")
        require_same_order(y, queries, "y and queries")
        X, y = as_features(self, X, y, accept_sparse="csr", dtype=float, y_numeric=True, ensure_min_samples=2)
        l2 = float(as_counts(self.l2, "l2", ndim=0))
        _, groups = rows_by_query(np.zeros(len(y)) if queries is None else queries, len(y))
        better, worse = _pairs(y, groups)
        X = near_zero_in_groups(X, groups)  # what a query's rows share cancels in every difference
        T = basis_of(X, l2)  # the climb is in v, with w = T v, so that no column's unit can stall it
        XT = X @ T

        def objective(v: Floats) -> tuple[float, Floats]:
            w, (log_p, gradient) = T @ v, log_p_and_gradient(v, XT, better, worse)
            return log_p - l2 / 2 * w @ w, gradient - l2 * w @ T

        start, tol = np.zeros(X.shape[1]), self.tol * len(better)
        found = maximize(
            objective,
            start,
            max_iter=self.max_iter,
            tol=tol,
            name="pairwise ranking",
            may_be_separable=not l2,
        )
        self.coef_, self.history_, self.converged_ = T @ found.state, found.history_, found.converged_
        self.n_pairs_, self.n_iter_ = len(better), len(found.history_)
        return self

    def predict(self, X: Any) -> Floats:
        """w · x for each row. Only differences within a query mean anything."""
        check_is_fitted(self)
        return as_features(self, X, accept_sparse="csr", reset=False) @ self.coef_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def _pairs(grades: Floats, groups: list[Integers]) -> tuple[Integers, Integers]:
    ranked = [rows[np.argsort(grades[rows], kind="stable")] for rows in groups]
    beaten = np.concatenate([np.searchsorted(grades[rows], grades[rows]) for rows in ranked])
    if not 0 < (total := beaten.sum()) <= _MAX_PAIRS:
        raise ValueError(
            f"the grades make {total:,} pairs, and the limit is {_MAX_PAIRS:,}. Pass queries=, or keep fewer "
            "candidates for each query"
            if total
            else "no query has two documents with different grades, so there is no pair to learn from"
        )
    # Each row beats the first few rows of its own query, in this order.
    sizes, order = np.array([len(rows) for rows in ranked]), np.concatenate(ranked)
    offsets = (sizes.cumsum() - sizes).repeat(sizes) - (beaten.cumsum() - beaten)
    return order.repeat(beaten), order[np.arange(total) + offsets.repeat(beaten)]
