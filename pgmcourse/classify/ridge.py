"""Ridge regression (lecture 11): least squares with a Gaussian prior on the weights.

w = (XᵀX + λ I)⁻¹ Xᵀy for centred X and y, and then b = ȳ − w · x̄
"""

from typing import Any, Self

import numpy as np
from numpy.linalg import norm
from scipy.sparse import diags_array, issparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, lsqr
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_counts, as_features, as_targets
from ..fitting.units import near_zero

_BLOCK = 1000  # few enough rows to stay in the cache
_WIDEST_RATIO = 1e6  # between the lengths of two centred columns


def solve(X: Floats, y: Floats, l2: float, N: int, centre: Floats) -> Floats:
    """With X = U diag(s) Wᵀ, w = W diag(s / (s² + λ)) Uᵀy. Forming XᵀX would lose half the digits.

    X and y are centred. `N` and `centre` are the data's size and mean, which say how much is rounding error.
    """
    units = _units(norm(X, axis=0), np.sqrt(N) * centre, l2)
    U, s, Wt = np.linalg.svd(X / units, full_matrices=False)
    # Rounding in the decomposition, and in the entries before they were centred, can turn a zero into this.
    noise = np.finfo(float).eps * (s[0] * max(N, X.shape[1]) + np.sqrt(N) * abs(Wt) @ abs(centre / units))
    real = s > noise
    return Wt[real].T @ (s[real] / (s[real] ** 2 + l2) * (y @ U[:, real])) / units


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
        X, y = as_features(self, X, y, accept_sparse="csr", dtype=float, y_numeric=True)
        l2 = float(as_counts(self.l2, "l2", ndim=0))
        if issparse(X) and 2 * X.nnz < X.shape[0] * X.shape[1]:  # a fuller X is no larger when dense
            centre = np.asarray(X.mean(axis=0)).ravel()
            self.coef_ = _solve_sparse(X, y - y.mean(), l2)
        else:
            X = X.toarray() if issparse(X) else X
            centre = _mean_row(X)
            self.coef_ = solve(*_shortened(X, centre, y - y.mean()), l2, len(X), centre)
        self.intercept_ = float(y.mean() - centre @ self.coef_)
        return self

    def predict(self, X: Any) -> Floats:
        """w · x + b for each row."""
        check_is_fitted(self)
        return as_features(self, X, accept_sparse="csr", reset=False) @ self.coef_ + self.intercept_

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance of y that `predict` explains."""
        return super().score(X, as_targets(y, X), sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _units(lengths: Floats, offsets: Floats, l2: float) -> Floats:
    """Divisors that keep a huge column from drowning the others. Its penalty stays too small to matter."""
    shortest = lengths.min(where=lengths > 1e-14 * abs(offsets), initial=np.inf)
    return np.maximum(1, lengths / (_WIDEST_RATIO * max(shortest, l2**0.5)))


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
    X, shifts = near_zero(X)  # so that centring cancels few digits
    (N, D), centre, root = X.shape, np.asarray(X.mean(axis=0)).ravel(), l2**0.5
    A = LinearOperator(  # the centred X, and below it the penalty as D more rows
        (N + D, D),
        lambda w: np.append(X @ w - centre @ w, root * w),
        lambda r: X.T @ r[:N] - centre * r[:N].sum() + root * r[N:],
    )
    lengths = np.sqrt(np.maximum(np.bincount(X.indices, X.data**2, D) - N * centre**2, 0) + l2)
    # An offset has cost its column some digits. Iterating past the rest would fit rounding error.
    rounding = np.finfo(float).eps * np.sqrt(N) * abs(shifts)
    live, w = lengths > rounding, np.zeros(D)
    # The first pass finds the shortest w. The second finds what columns of very different sizes hid from it.
    for scale in (live * 1.0, live / np.where(live, lengths, 1)):
        scaled, left = A @ aslinearoperator(diags_array(scale)), np.append(y, np.zeros(D)) - A @ w
        size = norm(lengths * scale)
        noise = max(1e-12 * size, norm(rounding * scale))
        if norm(scaled.rmatvec(left)) > noise * norm(left):
            w += scale * lsqr(scaled, left, atol=noise / size, btol=1e-12, iter_lim=100 * D)[0]
    return w
