"""Least squares with a Gaussian prior on the weights."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from .._validation import Floats, as_counts
from ..fitting._units import near_zero

_BLOCK = 1000  # few enough rows to stay in the cache


class RidgeRegression(RegressorMixin, BaseEstimator):
    """Minimises Σ (y − w · x − b)² + l2 ‖w‖². For centred X and y, w = (XᵀX + l2 · I)⁻¹ Xᵀy.

    `coef_` is w and `intercept_` is b. With `l2=0` this is least squares, and if several w fit equally
    well, the shortest is chosen.

    >>> model = RidgeRegression(l2=2).fit([[0], [1], [2]], [1, 3, 5])
    >>> model.coef_.round(3).tolist(), round(model.intercept_, 3)
    ([1.0], 2.0)
    """

    def __init__(self, l2: float = 1.0) -> None:
        self.l2 = l2

    def fit(self, X: Any, y: Any) -> Self:
        """Solve for the weights."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float, y_numeric=True)
        l2 = float(as_counts(self.l2, "l2", ndim=0))
        if issparse(X):
            centre = np.asarray(X.mean(axis=0)).ravel()
            self.coef_ = _solve_sparse(X, y - y.mean(), l2)
        else:
            centre = _mean_row(X)
            self.coef_ = _solve(*_shortened(X, centre, y - y.mean()), l2, len(X), centre)
        self.intercept_ = float(y.mean() - centre @ self.coef_)
        return self

    def predict(self, X: Any) -> Floats:
        """w · x + b for each row."""
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", reset=False) @ self.coef_ + self.intercept_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _solve(X: Floats, y: Floats, l2: float, N: int, centre: Floats) -> Floats:
    """With X = U diag(s) Wᵀ, w = W diag(s / (s² + l2)) Uᵀy. Forming XᵀX would lose half the digits."""
    U, s, Wt = np.linalg.svd(X, full_matrices=False)
    # Rounding in the decomposition, and in the entries before they were centred, can turn a zero into this.
    noise = np.finfo(float).eps * (s[0] * max(N, X.shape[1]) + np.sqrt(N) * abs(Wt) @ abs(centre))
    real = s > noise
    return Wt[real].T @ (s[real] / (s[real] ** 2 + l2) * (y @ U[:, real]))


def _mean_row(X: Floats) -> Floats:
    """Measured from the first row, so that a constant column is centred to exactly 0."""
    return X[0] + sum((X[rows] - X[0]).sum(axis=0) for rows in gen_batches(len(X), _BLOCK)) / len(X)


def _shortened(X: Floats, centre: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Centre X. If it is tall, rotate it and y down to D + 1 rows, which changes no squared error."""
    block = max(_BLOCK, 4 * X.shape[1])
    if len(X) <= block:
        return X - centre, y
    R: Any = np.empty((0, X.shape[1] + 1))
    for rows in gen_batches(len(X), block):
        R = np.linalg.qr(np.vstack([R, np.column_stack([X[rows] - centre, y[rows]])]), mode="r")
    return R[:, :-1], R[:, -1]


def _solve_sparse(X: Any, y: Floats, l2: float) -> Floats:
    """The same by iteration. Centring X would fill it, so the centre is taken off each product."""
    X, _ = near_zero(X)  # so that centring cancels few digits
    centre = np.asarray(X.mean(axis=0)).ravel()
    centred = LinearOperator(X.shape, lambda w: X @ w - centre @ w, lambda r: X.T @ r - centre * r.sum())
    return lsqr(centred, y, damp=l2**0.5, atol=1e-12, btol=1e-12, iter_lim=100 * X.shape[1])[0]
