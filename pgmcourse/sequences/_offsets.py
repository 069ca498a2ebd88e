"""Keep a feature with a large offset and a small spread, such as a timestamp, from stalling a fit.

Such a column is almost a multiple of a constant one, so the objective has a narrow ridge. Centring it would
change the model, which has no free intercept. Instead the fit climbs in other coordinates V, with W = T V.
The features become X T, and the penalty stays that of W.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr, norm

from .._validation import Floats, Integers
from ..fitting.units import units_of

_NARROW = 0.1  # a spread below this share of the mean slows a fit
_STALLING = 1e-3  # and one below this can stop it at a point that looks like the top
_COMMON = 0.1  # the share of positions that must have the feature
_ROUNDING = 1e-14


class Coordinates:
    """The features `X` to climb with, each weight's `units`, and whether the climb still `may_stall`."""

    def __init__(self, X: sparse.csr_array, previous: sparse.csr_array, free: np.ndarray, l2: float) -> None:
        """`previous` holds the features of U's rows, and `free` marks the entries of W that may move."""
        (F, K), (counts, means, spreads) = free.shape, _moments(X)
        free = np.vstack([free, np.ones((previous.shape[1], K), bool)])
        whole = free.sum(axis=1) == K  # T mixes rows of weights, so it must leave out those with a fixed 0
        narrow = (spreads > 0) & (spreads < _NARROW * abs(means))
        mended = narrow & whole[:F] & (counts >= _COMMON * X.shape[0])
        # Beside the penalty, a small feature's ridge is harmless.
        steep = (spreads < _STALLING * abs(means)) & (abs(means) > np.sqrt(l2) / _NARROW**2)
        self.X, self.may_stall, self._l2 = X, bool((narrow & steep & ~mended).any()), l2
        self._T, units = None, np.append(units_of(X, l2), np.ones(previous.shape[1]))
        if len(offset := np.flatnonzero(mended)):
            others, cells = np.setdiff1d(np.flatnonzero(whole), offset), np.flatnonzero(free)
            XT, T = _straightened(sparse.hstack([X, previous], format="csr"), offset, others, l2)
            self.X, units[offset] = XT[:, :F], 1
            self._T = sparse.kron(T, sparse.eye_array(K), format="csr")[cells][:, cells]
        self.units = units.repeat(free.sum(axis=1))

    def weights(self, theta: Floats) -> Floats:
        return theta if self._T is None else self._T @ theta

    def penalty(self, theta: Floats) -> tuple[float, Floats]:
        """−(l2 / 2) ‖weights‖², and its gradient for θ."""
        w = self.weights(theta)
        return -self._l2 / 2 * float(w @ w), -self._l2 * (w if self._T is None else self._T.T @ w)


def _moments(X: sparse.csr_array) -> tuple[Integers, Floats, Floats]:
    """The count, mean and standard deviation of each column's non-zero values."""
    counts, one_value = np.bincount(X.indices, minlength=X.shape[1]), np.zeros(X.shape[1])
    one_value[X.indices] = X.data  # measured from this, a constant has a spread of exactly 0
    gaps = X.data - one_value[X.indices]
    mean, square = (np.bincount(X.indices, g, len(counts)) / np.maximum(counts, 1) for g in (gaps, gaps**2))
    return counts, one_value + mean, np.sqrt(np.maximum(square - mean**2, 0))


def _straightened(
    X: sparse.csr_array, offset: Integers, others: Integers, l2: float
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """X T and T, which makes the `offset` columns of size 1, and orthogonal to each other and `others`."""
    N, F = X.shape
    # Below X stands the penalty, so that AᵀA = XᵀX + l2 · I has the shape of the objective's curvature.
    A = sparse.vstack([X, np.sqrt(l2) * sparse.eye_array(F)], format="csc")
    lengths = np.where((lengths := norm(A, axis=0)) > 0, lengths, 1)
    rest, left = A[:, others] / lengths[others], A[:, offset].toarray()
    shares = np.zeros((F, len(offset)))
    shares[offset] = np.eye(len(offset))
    for _ in range(3 if len(others) else 0):  # each round gains about six digits
        explained = np.column_stack([lsqr(rest, column)[0] for column in left.T])
        left -= rest @ explained
        shares[others] -= explained / lengths[others, None]
    _, s, Vt = np.linalg.svd(left / lengths[offset], full_matrices=False)
    turn = Vt.T / lengths[offset, None] * np.sqrt(N) / np.where(s > _ROUNDING, s, np.inf)
    return _replaced(X, offset, left[:N] @ turn), _replaced(sparse.eye_array(F), offset, shares @ turn)


def _replaced(X: sparse.csr_array, columns: Integers, values: Floats) -> sparse.csr_array:
    order = np.arange(X.shape[1])
    order[columns] = X.shape[1] + np.arange(len(columns))
    return sparse.hstack([X, sparse.csr_array(values)], format="csr")[:, order]
