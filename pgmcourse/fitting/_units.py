"""Keep a column's unit and offset from stalling a fit. Neither changes the objective."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from .._validation import Floats

_ORDINARY = 100  # L-BFGS copes with values that are this many times larger or smaller than 1


def near_zero(X: Any) -> tuple[Any, Floats]:
    """X with each column shifted until it reaches 0, and the shifts. A sparse X stays sparse."""
    if issparse(X):
        X = X.tocsr(copy=True)
        X.sum_duplicates()
    if not (shifts := np.clip(0, *_extremes(X))).any():
        return X, shifts
    if issparse(X):
        X.data -= shifts[X.indices]
        return X, shifts
    return X - shifts, shifts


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


def _is_odd(values: Floats) -> np.ndarray:
    sizes = np.abs(values)
    return (sizes > _ORDINARY) | ((sizes > 0) & (sizes < 1 / _ORDINARY))


def _extremes(X: Any) -> list[Floats]:
    extremes = X.min(axis=0), X.max(axis=0)
    return [each.toarray().ravel() if issparse(each) else each for each in extremes]
