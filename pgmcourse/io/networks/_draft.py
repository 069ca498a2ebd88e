"""A network in the course of being read, with the checks and limits that all three formats share."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..._validation import Floats
from ...networks import BayesianNetwork
from ...networks.conditional import ROW_TOLERANCE
from .._numbers import Numbers
from ..files import FormatError, brief

# A few bytes can declare a table of any size, so sizes are checked before anything is allocated.
MAX_ENTRIES = 20_000_000
MAX_STATES = 1_000_000
MAX_SCOPE = 32


class Draft:
    """Variables first, then tables. Each comes with its line, for the error if it does not fit."""

    def __init__(self) -> None:
        self.states: dict[Any, Sequence[Any]] = {}
        self._parents: dict[Any, Sequence[Any]] = {}
        self._tables: dict[Any, Floats] = {}
        self._lines: dict[Any, int | None] = {}  # of each variable's table, or else its declaration
        self._n_entries = self._n_states = 0
        self.faulty_row: FormatError | None = None  # the first that does not sum to 1

    def declare(self, variable: Any, states: Sequence[Any], line: int | None) -> None:
        if variable in self.states:
            raise FormatError(line, f"the variable {brief(variable)} is declared twice")
        if not states:
            raise FormatError(line, f"the variable {brief(variable)} has no states")
        self._n_states += len(states)
        if self._n_states > MAX_STATES:
            raise FormatError(line, f"the variables have more than the limit of {MAX_STATES:,} states in all")
        if twice := repeated(states):
            raise FormatError(line, f"the variable {brief(variable)} has the state {brief(twice[0])} twice")
        self.states[variable], self._lines[variable] = states, line

    def reserve(self, scope: Sequence[Any], line: int | None) -> tuple[int, ...]:
        """The shape of a table over `scope`, once it is known to be within the limits."""
        require_small_scope(len(scope), line)
        if unknown := [variable for variable in scope if variable not in self.states]:
            raise FormatError(line, f"the variable {brief(unknown[0])} is not declared")
        if twice := repeated(scope):
            raise FormatError(line, f"one table names the variable {brief(twice[0])} twice")
        shape = tuple(len(self.states[variable]) for variable in scope)
        self._n_entries += math.prod(shape)
        if self._n_entries > MAX_ENTRIES:
            raise FormatError(
                line,
                f"the table over {brief(list(scope))} has {math.prod(shape):,} entries, "
                f"and the limit for all tables together is {MAX_ENTRIES:,}",
            )
        return shape

    def define(
        self, scope: Sequence[Any], values: Floats, line: int, line_of_row: Callable[[int], int]
    ) -> None:
        """Give the last variable of `scope` its table, whose axes are (parents..., variable)."""
        *parents, variable = scope
        if variable in self._tables:
            raise FormatError(line, f"the variable {brief(variable)} has a second table")
        with np.errstate(over="ignore"):
            totals = values.sum(axis=-1).ravel()
        if self.faulty_row is None and (faulty := np.abs(totals - 1) > ROW_TOLERANCE).any():
            row = int(faulty.argmax())
            cause = f"{self.row_name(scope, row)} must sum to 1, but sums to {totals[row]:.7g}"
            self.faulty_row = FormatError(line_of_row(row), cause)
        self._parents[variable], self._tables[variable], self._lines[variable] = parents, values, line

    def define_flat(
        self, scope: Sequence[Any], numbers: Numbers, line: int, child_slowest: bool = False
    ) -> Floats:
        """`define`, from one list of all the numbers. Returns the table."""
        shape = [len(self.states[variable]) for variable in scope]
        n_rows, width = math.prod(shape[:-1]), shape[-1]

        def what(at: int | None) -> str:
            if at is None:
                return self.table_name(scope)
            return self.row_name(scope, at % n_rows if child_slowest else at // width)

        flat = numbers.values(n_rows * width, what)
        values = (flat.reshape(width, n_rows).T if child_slowest else flat).reshape(shape)
        self.define(scope, values, line, lambda row: numbers.line_of(row if child_slowest else row * width))
        return values

    def row_name(self, scope: Sequence[Any], row: int) -> str:
        *parents, variable = scope
        given = []
        for parent in reversed(parents):
            row, position = divmod(row, len(self.states[parent]))
            given.append(f"{parent}={brief(self.states[parent][position])}")
        name = brief(variable)
        return f"the row of {name} for {', '.join(reversed(given))}" if given else f"the table of {name}"

    def table_name(self, scope: Sequence[Any]) -> str:
        return self.row_name(scope[-1:], 0)

    def finish(self) -> BayesianNetwork:
        self.require_dag()
        if self.faulty_row:
            raise self.faulty_row
        return BayesianNetwork(self.states, self._parents, self._tables)

    def require_dag(self) -> None:
        if not self.states:
            raise FormatError(1, "the file declares no variable")
        for variable in self.states:
            if variable not in self._tables:
                raise FormatError(self._lines[variable], f"the variable {brief(variable)} has no table")
        if cycle := self._cycle():
            path = " → ".join(map(str, [*cycle[:20], *["..."] * (len(cycle) > 20), cycle[0]]))
            raise FormatError(self._lines[cycle[0]], f"the network has a cycle: {path}")

    def _cycle(self) -> list[Any]:
        graph = nx.DiGraph((parent, child) for child, own in self._parents.items() for parent in own)
        # Searching the whole graph for a cycle can take quadratic time. Within one component it cannot.
        knot = next((each for each in nx.strongly_connected_components(graph) if len(each) > 1), ())
        if not knot:
            return []
        start = next(variable for variable in self.states if variable in knot)
        last = next(parent for parent in self._parents[start] if parent in knot)
        return list(nx.shortest_path(graph, start, last))


def require_small_scope(size: int, line: int | None) -> None:
    if size > MAX_SCOPE:
        raise FormatError(line, f"a table has {size:,} variables, and the limit is {MAX_SCOPE}")


def repeated(labels: Iterable[Any]) -> list[Any]:
    """The first label that comes a second time, in a list, or an empty list."""
    seen = set()
    for label in labels:
        if label in seen:
            return [label]
        seen.add(label)
    return []
