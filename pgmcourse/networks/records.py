"""A table of observations as integer codes, ready to be counted."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._validation import Floats, Integers, are_measurements, labels_in, one_or_many
from .errors import require_room
from .factor import Variable, bins_holding, checked_states, distinct

MISSING = -1

# A column is taken for an id or a measurement if most of its rows differ, or it has very many values.
FEWEST_MEASURED, _SUSPECT_SHARE, _MOST_STATES = 8, 0.6, 256

DeclaredStates = Mapping[Variable, Iterable[Any]] | None


class Records:
    """Some columns of a table. `codes[variable][n]` is the position of row n's state, or `MISSING`.

    A variable's states are those declared for it, or else the categories of a categorical column, or else
    its values in sorted order. With `holes`, values may be missing, even a declared variable's column.
    A number counts as the state that is an interval around it.
    """

    copies = 1  # how many of the rows stand for one observation

    def __init__(
        self,
        table: pd.DataFrame,
        variables: Iterable[Variable] | None = None,
        states: DeclaredStates = None,
        holes: bool = False,
    ) -> None:
        distinct_columns(table)
        declared, self.n_rows = checked_states(states or {}), len(table)
        wanted = list(table.columns if variables is None else variables)
        if not wanted:
            raise ValueError("there are no variables to learn about")
        one_or_many([v for v in wanted if not (holes and v in declared)], table.columns, "column")
        _refuse_identifiers({v: table[v] for v in wanted if v not in declared})
        self.states = {v: declared[v] if v in declared else _states_of(table[v]) for v in wanted}
        self.sizes = {v: len(labels) for v, labels in self.states.items()}
        self.codes = {
            v: _codes(table[v], labels) if v in table.columns else np.full(len(table), MISSING)
            for v, labels in self.states.items()
        }
        for variable, codes in () if holes else self.codes.items():
            if n_missing := np.count_nonzero(codes == MISSING):
                raise ValueError(
                    f"column {variable!r} is missing in {n_missing:,} of {len(table):,} rows. hill_climb "
                    "and fit_em learn from rows with holes. Here, keep the complete rows with table.dropna()"
                )

    def take(self, rows: Integers, copies: int = 1, variables: Iterable[Variable] | None = None) -> "Records":
        """Some of the rows, which may repeat, with the same states. `variables` reorders the columns."""
        taken, order = copy.copy(self), list(self.codes if variables is None else variables)
        taken.codes, taken.sizes = {v: self.codes[v][rows] for v in order}, {v: self.sizes[v] for v in order}
        taken.n_rows, taken.copies = len(rows), copies
        return taken

    def has_holes(self) -> bool:
        return any((codes == MISSING).any() for codes in self.codes.values())

    def cells(self, variables: Sequence[Variable]) -> Integers:
        """Each row's place in a flat table over some variables, the last changing fastest."""
        place = np.zeros(self.n_rows, np.intp)
        for variable in variables:
            place = place * self.sizes[variable] + self.codes[variable]
        return place

    def counts(self, variables: Sequence[Variable]) -> Floats:
        """How many rows have each joint state, among those in which none of the variables is missing."""
        shape = [self.sizes[variable] for variable in variables]
        require_room(math.prod(shape), f"a table over {list(variables)}", advice="Use fewer parents")
        complete = np.ones(self.n_rows, bool)
        for variable in variables:
            complete &= self.codes[variable] != MISSING
        flat = np.bincount(self.cells(variables)[complete], minlength=math.prod(shape))
        return flat.reshape(shape).astype(float)

    def groups(self, variables: Sequence[Variable]) -> tuple[Integers, int]:
        """A number for each row that says which joint state it is in, and a bound on those numbers.

        The bound is at most the number of rows, however many joint states there are.
        """
        group, bound = np.zeros(self.n_rows, np.intp), 1
        for variable in variables:
            group, bound = group * self.sizes[variable] + self.codes[variable], bound * self.sizes[variable]
            if bound > self.n_rows:
                seen, group = np.unique(group, return_inverse=True)
                bound = len(seen)
        return group, bound

    def require_rows(self) -> "Records":
        if not self.n_rows:
            raise ValueError("table has no rows")
        return self


def columns_of(table: pd.DataFrame, name: str = "table") -> pd.Index:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"{name} must be a pandas DataFrame, but got {type(table).__name__}")
    return table.columns


def distinct_columns(table: pd.DataFrame) -> pd.Index:
    if (columns := columns_of(table)).has_duplicates:
        raise ValueError(f"table has two columns called {columns[columns.duplicated()][0]!r}")
    return columns


def columns_named(table: pd.DataFrame, names: Any) -> list[Variable]:
    """One column's name or several, as a list. Each must be in the table, and named once."""
    return distinct(names, dict.fromkeys(columns_of(table), ()))


def require_complete(
    table: pd.DataFrame, columns: Iterable[Variable], states: DeclaredStates, harm: str = "bias an effect"
) -> None:
    """Refuse holes. Blank text is a hole too, as in a file, unless it is declared as a state."""
    distinct_columns(table)
    for name in columns:
        column, declared = table[name], (states or {}).get(name, ())
        texts = () if pd.api.types.is_numeric_dtype(column) else column.unique()
        blanks = [
            text for text in texts if isinstance(text, str) and not text.strip() and text not in declared
        ]
        if n_holes := column.isna().sum() + (column.isin(blanks).sum() if blanks else 0):
            raise ValueError(
                f"column {name!r} is missing or blank in {n_holes:,} of {len(table):,} rows. Dropping those "
                f"rows can {harm}, unless they are missing by pure chance, and so can making 'missing' a "
                "state. Fill the holes in, or drop the rows if you accept that"
            )


def _states_of(column: pd.Series) -> tuple[Any, ...]:
    labels = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else labels_in(column)
    if not len(labels):
        raise ValueError(f"column {column.name!r} has no values. Drop it, or list its states in states=")
    return tuple(labels)


def _codes(column: pd.Series, labels: tuple[Any, ...]) -> Integers:
    own, values = pd.factorize(column)
    position = {label: k for k, label in enumerate(labels)}
    if strange := [value for value in values if value not in position]:
        position.update(zip(strange, bins_holding(strange, column.name, labels).tolist(), strict=True))
    return np.array([*(position[value] for value in values), MISSING], np.intp)[own]


def _refuse_identifiers(columns: Mapping[Variable, pd.Series]) -> None:
    suspects = [
        f"{name!r} ({column.nunique():,} different values in {column.count():,} rows)"
        for name, column in columns.items()
        if _is_identifier(column)
    ]
    if suspects:
        raise ValueError(
            f"there are no states to count in an id or a measurement: {', '.join(suspects)}. Drop an id "
            "with table.drop(columns=...), and cut measurements into bins with cut_bins(table). "
            "If the values really are states, list them in states="
        )


def _is_identifier(column: pd.Series) -> bool:
    if (n_values := column.nunique()) < FEWEST_MEASURED:
        return False
    if n_values > min(_SUSPECT_SHARE * column.count(), _MOST_STATES):
        return True
    return are_measurements(labels_in(column), column.count())
