"""A fit sees coins as 0 and 1, and other columns standardised, so that no unit or offset can disturb it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._validation import Floats
from ..fitting.units import require_spread


class Columns(NamedTuple):
    """Which columns are coins, and how x = origin + unit · (what the networks see)."""

    binary: NDArray[np.bool_]
    origin: Floats
    unit: Floats

    def reduce(self, X: Floats) -> Floats:
        return (X - self.origin) / self.unit

    def restore(self, X: Floats) -> Floats:
        return self.origin + self.unit * X

    def log_unit(self) -> float:
        """What a log-density loses in the data's own units. A coin's probability has no unit."""
        return float(np.log(self.unit[~self.binary]).sum())


def columns_of(X: Floats, names: list[Any], find_coins: bool) -> tuple[Columns, Floats]:
    """The columns, and each coin's two values. A Gaussian on two values would shrink its noise to 0."""
    low, high = X.min(axis=0), X.max(axis=0)
    if find_coins:
        # A pixel that is always blank has the same two values as the others.
        pair = (low.min(), high.max()) if np.isin(X, [low.min(), high.max()]).all() else (0, 1)
        stuck = (low == high) & np.isin(low, pair)
        low, high = np.where(stuck, pair[0], low), np.where(stuck, pair[1], high)
    require_spread(reach := high - low, names)
    binary = find_coins & ((low == X) | (high == X)).all(axis=0)
    above = X - low  # takes off a large offset exactly
    origin, unit = np.where(binary, low, low + above.mean(axis=0)), np.where(binary, reach, above.std(axis=0))
    return Columns(binary, origin, unit), np.array([low, high])


def require_known_values(X: Floats, binary: NDArray[np.bool_], ends: Floats, names: list[Any]) -> None:
    for n, j in np.argwhere(binary & (ends[0] != X) & (ends[1] != X))[:1]:
        raise ValueError(
            f"column {names[j]!r} was fitted as a choice between {ends[0, j]:g} and {ends[1, j]:g}, so "
            f'{X[n, j]:g} has no probability. Drop the column, or fit with likelihood="gaussian" '
            "after dropping every column that is constant in the training rows"
        )
