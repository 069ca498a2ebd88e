"""Measurements as states. A bin is a `pd.Interval`, so whatever keeps a network's states keeps its bins."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import Floats, as_integer, one_or_many, require, with_holes
from .factor import Variable, as_written, is_number
from .records import FEWEST_MEASURED, distinct_columns


def cut_bins(
    table: pd.DataFrame, n_bins: int = 3, edges: Mapping[Variable, ArrayLike] | None = None, keep: Any = ()
) -> pd.DataFrame:
    """A copy of the table with each measurement cut into intervals. Holes stay holes.

    A column of 8 or more different numbers gets up to `n_bins` bins, as equal in rows as its ties allow,
    unless it is in `keep`. `edges` gives the points at which to cut some columns instead. A value on an edge
    belongs to the bin below. The outer bins have no end, so a network that is learned from the result takes
    any number, as evidence or in a table.

    >>> rows = pd.DataFrame({"age": [21, 25, 30, 38, 44, 52, 60, 71], "dose": [0, 0, 0, 0, 1, 2, 5, 9]})
    >>> cut_bins(rows, 2, edges={"dose": [0, 2]}).iloc[5].astype(str).to_dict()
    {'age': '(38.0, inf]', 'dose': '(0.0, 2.0]'}
    """
    columns, n_bins = distinct_columns(table), as_integer(n_bins, "n_bins", minimum=2)
    if not isinstance(edges := {} if edges is None else edges, Mapping):
        raise TypeError(f"edges must be a dict from columns to the points to cut them at, but got {edges!r}")
    one_or_many(list(edges), columns, "column in edges")
    kept, result = one_or_many(keep, columns, "column in keep"), table.copy()
    if both := [name for name in kept if name in edges]:
        raise ValueError(f"column {both[0]!r} is in both edges and keep")
    for name, column in table.items():
        if name in edges or (name not in kept and _is_measurement(column)):
            values = as_written(with_holes(column, f"column {name!r}"))
            require(~np.isinf(values), values, f"column {name!r}", "be finite")
            inner = _checked(edges[name], name) if name in edges else _quantiles(values, n_bins)
            bins = pd.IntervalIndex.from_breaks([-np.inf, *inner, np.inf])
            result[name] = pd.cut(values, bins)
    return result


def _is_measurement(column: pd.Series) -> bool:
    different = column.dropna().unique().tolist()  # by value, since `read_table` makes numbers categorical
    return len(different) >= FEWEST_MEASURED and all(map(is_number, different))


def _quantiles(values: Floats, n_bins: int) -> Floats:
    """The gaps between values that are nearest to the quantiles. A plain quantile can leave a bin empty."""
    different, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    rows_below, n_bins = counts.cumsum()[:-1], min(n_bins, counts.sum())
    wanted = counts.sum() * np.arange(1, n_bins) / n_bins
    return different[np.unique(np.searchsorted((rows_below[:-1] + rows_below[1:]) / 2, wanted))]


def _checked(edges: ArrayLike, column: Variable) -> Floats:
    points = as_written(np.atleast_1d(with_holes(edges, f"the edges of {column!r}")))
    if np.ndim(edges) != 1 or not np.isfinite(points).any() or not (points[1:] > points[:-1]).all():
        raise ValueError(f"the edges of {column!r} must be a list of rising numbers, but got {edges!r}")
    return points[np.isfinite(points)]
