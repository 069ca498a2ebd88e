"""Keep a column's unit and offset from stalling a fit. Neither changes the objective."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, issparse

from .._validation import Floats, Integers

_ORDINARY = 100  # L-BFGS copes with values that are this many times larger or smaller than 1
_MOST_COMPARED = 200  # large columns; comparing them takes quadratic time
_ROUNDING = 1e-11  # columns that differ by less than this share are the same
_WIDEST = 1e140  # beyond this, a variance or its reciprocal overflows


def near_zero(X: Any) -> tuple[Any, Floats]:
    """X with each column shifted until it reaches 0, and the shifts. A sparse X stays sparse.

    Where a few stray values, such as 0 for an unknown time, hide a large offset, the shift is the median.
    """
    if issparse(X):
        X = X.tocsr(copy=True)
        X.sum_duplicates()
    low, high = _extremes(X)
    shifts, large = np.clip(0, low, high), high - low > _ORDINARY
    if issparse(X):
        large &= 2 * np.bincount(X.indices, minlength=X.shape[1]) > X.shape[0]
    if large.any():
        first, median, third = np.quantile(_dense(X[:, large]), [0.25, 0.5, 0.75], axis=0)
        shifts[large] = np.where(
            abs(median - shifts[large]) > _ORDINARY * (third - first), median, shifts[large]
        )
    if not shifts.any():
        return X, shifts
    return X - (
        csr_array(np.ones((X.shape[0], 1))) @ csr_array(shifts[None]) if issparse(X) else shifts
    ), shifts


def near_zero_in_groups(X: Any, groups: list[Integers]) -> Any:
    """`near_zero`, and then each large column less its median within each group of rows."""
    X, _ = near_zero(X)
    if not len(large := np.flatnonzero(units_of(X, 0) > _ORDINARY)):
        return X
    medians = _dense(X[:, large])
    for rows in groups:
        medians[rows] = np.median(medians[rows], axis=0)
    return X - (csr_array(medians) if issparse(X) else medians) @ eye_array(X.shape[1], format="csr")[large]


def units_of(X: Any, l2: float) -> Floats:
    """For each column, the typical size of its values if that is far from 1, and otherwise 1."""
    units = np.ones(X.shape[1])
    if issparse(X) and not _is_odd(X.data).any():  # as with indicators; finding the extremes is slow
        return units
    odd = np.flatnonzero(_is_odd(np.abs(_extremes(X)).max(axis=0)))
    columns = X[:, odd].tocsc() if issparse(X) else None
    for n, column in enumerate(odd):
        values = X[:, column] if columns is None else columns.data[slice(*columns.indptr[n : n + 2])]
        # A tiny column's weight is held by the penalty, which a tiny unit would make steep.
        units[column] = max(np.median(np.abs(values[values != 0])), min(1, np.sqrt(l2 / X.shape[0])))
    return units


def centre_of(X: Any) -> Floats:
    """Each column's mean, or 0 where stray values have dragged that far from the rest."""
    mean = np.asarray(X.mean(axis=0)).ravel()
    return np.where(abs(mean) > _ORDINARY * units_of(X, 0), 0, mean)


def basis_of(X: Any, l2: float) -> Any:
    """T, such that a fit does not stall if it climbs in v, with weights w = T v.

    It divides each column by its unit. Two large columns that nearly agree, such as a start time and an end
    time, also get their difference stretched.
    """
    units = units_of(X, l2)
    large = np.flatnonzero(units > _ORDINARY)
    if not 1 < len(large) <= _MOST_COMPARED:
        return diags_array(1 / units)
    columns = _dense(X[:, large]) / units[large]
    penalty = np.diag(np.sqrt(l2) / units[large])
    _, s, Vt = np.linalg.svd(np.vstack([columns - columns.mean(axis=0), penalty]), full_matrices=False)
    spreads = s / np.sqrt(len(columns))
    T = diags_array(1 / units).tolil()
    T[np.ix_(large, large)] = (
        Vt.T / np.where(spreads > _ROUNDING, spreads.clip(max=1), 1) / units[large, None]
    )
    return T.tocsr()


def spreads_of(X: Floats) -> Floats:
    """Each column's standard deviation, or 1 if it is constant."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


def standardised(X: Floats, names: Any, *, shared_unit: bool = False) -> tuple[Floats, Floats, Floats]:
    """X with means 0 and variances 1, its means, and its units. A `shared_unit` gives a mean variance 1."""
    Z = X - (low := np.fmin.reduce(X))  # takes off a large offset exactly, and leaves a constant column at 0
    reach, mean = np.fmax.reduce(Z), np.nanmean if np.isnan(Z).any() else np.mean
    require_spread(np.full_like(reach, reach.max()) if shared_unit else reach, names)
    Z -= (shift := mean(Z, axis=0))
    variances = mean(Z**2, axis=0)
    Z /= (units := np.sqrt(np.full_like(variances, variances.mean()) if shared_unit else variances))
    return Z, low + shift, units


def require_spread(reach: Floats, names: Any) -> None:
    """Refuse a column that no Gaussian can describe. `reach` is how far each varies: NaN if it is empty."""
    for j in np.flatnonzero(~((reach >= 1 / _WIDEST) & (reach <= _WIDEST)))[:1].tolist():
        name = j if names is None else list(names)[j]
        if not reach[j] > 0:
            fault = "constant" if reach[j] == 0 else "empty"
            raise ValueError(f"column {name!r} is {fault}, so it has no density. Drop it")
        raise ValueError(f"column {name!r} varies by {reach[j]:.3g}, too extreme to square. Change its unit")


def _dense(X: Any) -> Floats:
    return X.toarray() if issparse(X) else X


def _is_odd(values: Floats) -> np.ndarray:
    sizes = np.abs(values)
    return (sizes > _ORDINARY) | ((sizes > 0) & (sizes < 1 / _ORDINARY))


def _extremes(X: Any) -> list[Floats]:
    extremes = X.min(axis=0), X.max(axis=0)
    return [_dense(each).ravel() for each in extremes]
