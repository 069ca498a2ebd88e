"""Keep a feature with a large offset and a small spread, such as a timestamp, from stalling a fit.

Such a column is almost a multiple of a constant one, so the objective has a narrow ridge. Centring it would
change the model, which has no free intercept. Instead the fit climbs in other coordinates V, with W = T V.
The features become X T, and the penalty stays that of W.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr, norm

from .._validation import Floats, Integers

_NARROW = 0.1  # a spread below this share of the mean
_COMMON = 0.1  # the share of positions that must have the feature
_ROUNDING = 1e-14


def offset_columns(X: sparse.csr_array) -> Integers:
    """The common features whose values differ, but little for their size."""
    if (X.data == 1).all():
        return np.array([], np.intp)
    common = np.flatnonzero(np.bincount(X.indices) >= _COMMON * X.shape[0])
    columns = X[:, common].tocsc()
    values = np.split(columns.data, columns.indptr[1:-1]) if len(common) else []
    return common[[np.ptp(each) > 0 and each.std() < _NARROW * abs(each.mean()) for each in values]]


def straightened(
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
