"""Ancestral sampling (lectures 05 and 09): draw each variable after its parents. States are positions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._validation import Floats
from ..factor import Factor, States, Variable

Codes = dict[Variable, NDArray[np.integer]]


def sample_forward(
    tables: Sequence[Factor], size: int, observed: Mapping[Variable, int], rng: np.random.Generator
) -> tuple[Codes, Floats]:
    """Draw each variable from the row that its parents choose. `tables` puts parents before children.

    An observed variable is set and not drawn. Its log-probability goes into the sample's log-weight.
    """
    codes: Codes = {}
    log_weights = np.zeros(size)
    for table in tables:
        *parents, variable = table.variables
        rows = table.values.reshape(-1, table.values.shape[-1])
        row = np.zeros(size, dtype=np.intp)
        for parent, n_states in zip(parents, table.values.shape, strict=False):
            row *= n_states
            row += codes[parent]
        if variable in observed:
            codes[variable] = np.full(size, observed[variable], dtype=code_type(rows.shape[1]))
            with np.errstate(divide="ignore"):
                log_weights += np.log(rows[:, observed[variable]])[row]
        else:
            codes[variable] = draw(rows, row, rng)
    return codes, log_weights


def draw(rows: Floats, row: NDArray[np.intp], rng: np.random.Generator) -> NDArray[np.integer]:
    """One state from each chosen row: the number of its running totals that a uniform draw reaches."""
    totals = rows.cumsum(axis=1)
    totals /= totals[:, -1:]  # exactly 1 from the last possible state on, so an impossible one is never drawn
    uniform, state = rng.random(len(row)), np.zeros(len(row), dtype=code_type(rows.shape[1]))
    for column in totals.T[:-1]:
        state += column.take(row) <= uniform
    return state


def code_type(n_states: int) -> np.dtype:
    return np.min_scalar_type(-n_states)


def as_table(codes: Codes, states: States) -> pd.DataFrame:
    """One categorical column for each variable, with the states as its categories."""
    categories = {variable: pd.Index(labels, tupleize_cols=False) for variable, labels in states.items()}
    columns = [pd.Categorical.from_codes(codes[variable], categories[variable]) for variable in states]
    table = pd.DataFrame(dict(enumerate(columns)), copy=False)
    return table.set_axis(pd.Index(list(states), tupleize_cols=False), axis="columns")
