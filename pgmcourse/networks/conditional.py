"""Turn a conditional table, as a person writes it, into a factor over (parents..., variable)."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._validation import Floats, as_numbers
from .errors import require_room
from .factor import Factor, States, Variable, merged_states, position_of

# Lets 0.333, 0.333, 0.333 pass for thirds. A row within it is rescaled to sum to 1.
ROW_TOLERANCE = 1.5e-3


def conditional_factor(variable: Variable, parents: Sequence[Variable], table: Any, states: States) -> Factor:
    scope = {name: states[name] for name in (*parents, variable)}
    shape, name = tuple(map(len, scope.values())), f"the table of {variable!r}"
    require_room(math.prod(shape), name, advice="Give it fewer parents")
    if isinstance(table, pd.DataFrame):
        table = _rows_of_frame(table, parents)
    if isinstance(table, Factor):
        if merged_states([table], scope).keys() != set(table.variables) or len(table.variables) != len(scope):
            raise ValueError(f"{name} must be over {list(scope)}, but is over {list(table.variables)}")
        values = table._spread_over(scope)
    elif not parents:
        values = _row(table, variable, states, name)
    elif isinstance(table, Mapping):
        values = _labelled_rows(table, variable, parents, states).reshape(shape)
    elif (values := as_numbers(table, name)).shape != shape:
        raise ValueError(f"{name} has shape {values.shape}, but {list(scope)} need shape {shape}")
    return Factor._of(tuple(scope), _normalized(values, variable, parents, states), states)


def _rows_of_frame(frame: pd.DataFrame, parents: Sequence[Variable]) -> Any:
    if not parents and len(frame) == 1:
        return frame.iloc[0]
    if len(parents) > 1 and set(frame.index.names) == set(parents):
        frame = frame.reorder_levels([frame.index.names.index(parent) for parent in parents])
    if frame.index.has_duplicates:
        raise ValueError(f"the table has two rows for {frame.index[frame.index.duplicated()][0]!r}")
    return dict(frame.iterrows())


def _labelled_rows(
    rows: Mapping[Any, Any], variable: Variable, parents: Sequence[Variable], states: States
) -> Floats:
    found = {}
    for key, row in rows.items():
        setting = (
            (key,) if len(parents) == 1 and (key in states[parents[0]] or not isinstance(key, tuple)) else key
        )
        if not isinstance(setting, tuple) or len(setting) != len(parents):
            raise ValueError(
                f"the table of {variable!r} has a row {key!r}, but its parents are {list(parents)}"
            )
        for parent, state in zip(parents, setting, strict=True):
            position_of(state, parent, states)
        found[setting] = _row(row, variable, states, row_name(variable, parents, setting))
    settings = itertools.product(*(states[parent] for parent in parents))
    try:
        return np.array([found[setting] for setting in settings])
    except KeyError as missing:
        raise ValueError(f"{row_name(variable, parents, missing.args[0])} is missing") from None


def _row(row: Any, variable: Variable, states: States, name: str) -> Floats:
    """Probabilities in the order of the states, or by state with any left out being 0."""
    if isinstance(row, Mapping | pd.Series):
        by_position = {position_of(state, variable, states): value for state, value in row.items()}
        row = [by_position.get(position, 0) for position in range(len(states[variable]))]
    values = as_numbers(row, name, ndim=1)
    if len(values) != len(states[variable]):
        raise ValueError(f"{name} has {len(values)} numbers, but the states are {list(states[variable])}")
    return values


def _normalized(values: Floats, variable: Variable, parents: Sequence[Variable], states: States) -> Floats:
    totals = values.sum(axis=-1, keepdims=True)
    faulty = (np.abs(totals[..., 0] - 1) > ROW_TOLERANCE) | (values < 0).any(axis=-1)
    if faulty.any():
        at = np.unravel_index(faulty.argmax(), faulty.shape)
        name = row_name(variable, parents, [states[parent][k] for parent, k in zip(parents, at, strict=True)])
        if values[at].min() < 0:
            raise ValueError(f"{name} must lie in [0, 1], but got {values[at].min():.7g}")
        raise ValueError(f"{name} must sum to 1, but sums to {values[at].sum():.7g}")
    # A row that is off only by rounding keeps its digits, so that writing and reading it changes nothing.
    return values / np.where(np.abs(totals - 1) > 1e-12, totals, 1)


def row_name(variable: Variable, parents: Sequence[Variable], setting: Sequence[Any]) -> str:
    given = ", ".join(f"{parent}={state!r}" for parent, state in zip(parents, setting, strict=True))
    return f"the row of {variable!r} for {given}" if parents else f"the table of {variable!r}"
