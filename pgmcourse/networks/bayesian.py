"""Bayesian networks (lecture 05): a joint distribution as one conditional table for each node of a DAG."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._validation import as_integer, one_or_many
from ..graphs.structure import require_dag, with_ancestors
from ..probability import free_parameters
from .conditional import conditional_factor
from .factor import Evidence, Factor, Variable, checked_states, distinct, position_of_value
from .inference.ancestral import as_table, sample_forward
from .markov import MarkovNetwork
from .network import Network, Positions


class BayesianNetwork(Network):
    """p(x) = Π p(x_i | x_pa(i)). It never changes: `with_table` gives an edited copy.

    `states` lists each variable's states, and `parents` the parents of those that have any. In `tables`, a
    variable without parents has one row of probabilities. One with parents has a dict of rows, keyed by the
    parents' states. A row is a list in the order of the states, or a dict by state. A `Factor`, a DataFrame
    as `table` gives it, or an array with axes (parents..., variable) will also do.

    >>> net = BayesianNetwork(
    ...     states={"rain": ["yes", "no"], "grass": ["wet", "dry"]},
    ...     parents={"grass": ["rain"]},
    ...     tables={"rain": [0.2, 0.8], "grass": {"yes": [0.9, 0.1], "no": [0.15, 0.85]}},
    ... )
    >>> net.posterior("rain", {"grass": "wet"}).round(3).to_dict()
    {'yes': 0.6, 'no': 0.4}
    """

    def __init__(
        self,
        states: Mapping[Variable, Iterable[Any]],
        parents: Mapping[Variable, Iterable[Variable]],
        tables: Mapping[Variable, Any],
    ) -> None:
        known = checked_states(states)
        if not known:
            raise ValueError("states is empty")
        one_or_many(list(parents), known, "variable in parents")
        one_or_many(list(tables), known, "variable in tables")
        if missing := [variable for variable in known if variable not in tables]:
            raise ValueError(f"tables has no table for {missing[0]!r}")
        if unordered := [variable for variable, own in parents.items() if isinstance(own, set | frozenset)]:
            raise TypeError(f"the parents of {unordered[0]!r} must be a list, since rows follow their order")
        self._parents = {variable: tuple(distinct(parents.get(variable, []), known)) for variable in known}
        require_dag(graph := self.graph, "the network")
        self._children = {variable: tuple(graph.succ[variable]) for variable in known}
        self._shortened: dict[Variable, tuple[list[Variable], Factor]] = {}
        self._rank = {variable: position for position, variable in enumerate(nx.topological_sort(graph))}
        self._tables = {v: conditional_factor(v, self._parents[v], tables[v], known) for v in known}
        super().__init__(known, self._tables.values())

    @property
    def parents(self) -> Mapping[Variable, tuple[Variable, ...]]:
        """The parents of each variable, in the order of its table's axes."""
        return MappingProxyType(self._parents)

    @property
    def tables(self) -> Mapping[Variable, Factor]:
        """p(x_i | x_pa(i)) for each variable, as a factor with axes (parents..., variable)."""
        return MappingProxyType(self._tables)

    @property
    def graph(self) -> nx.DiGraph:
        """The DAG, as a networkx graph of your own to change."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self._parents)
        graph.add_edges_from((parent, child) for child, own in self._parents.items() for parent in own)
        return graph

    @property
    def n_parameters(self) -> int:
        """The free parameters: in each row of each table, one fewer than its cells."""
        return sum(
            free_parameters(table.values.shape[-1], table.values.shape[:-1]) for table in self._factors
        )

    def table(self, variable: Variable) -> pd.DataFrame:
        """p(variable | parents), with a row for each setting of the parents."""
        [variable] = distinct([variable], self._states)
        return self._tables[variable].to_frame()

    def with_table(self, variable: Variable, table: Any, parents: Any = None) -> "BayesianNetwork":
        """A copy in which `variable` has this table and, if they are given, these parents."""
        rewired = self._parents if parents is None else self._parents | {variable: parents}
        return BayesianNetwork(self._states, rewired, self._tables | {variable: table})

    def do(self, settings: Evidence) -> "BayesianNetwork":
        """The network after an intervention (lecture 29): each variable that is set loses its parents.

        >>> from pgmcourse.datasets import load_network
        >>> asia = load_network("asia")
        >>> round(asia.do({"lung": "yes"}).probability({"smoke": "yes"}), 2)  # seeing it would give 0.91
        0.5
        """
        if not isinstance(settings, Mapping | pd.Series):
            raise TypeError(f"settings must be a dict from variables to their states, but got {settings!r}")
        parents, tables = dict(self._parents), dict[Variable, Any](self._tables)
        for variable, state in settings.items():
            one_or_many([variable], self._states, "variable in settings")
            position = position_of_value(state, variable, self._states)
            parents[variable], tables[variable] = (), {self._states[variable][position]: 1.0}
        return BayesianNetwork(self._states, parents, tables)

    def to_markov(self) -> MarkovNetwork:
        """The same distribution with the tables as potentials. Its graph is the moral graph, and Z = 1."""
        return MarkovNetwork(self._factors, self._states)

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> pd.DataFrame:
        """`size` independent rows, by ancestral sampling: each variable is drawn after its parents."""
        rng = np.random.default_rng(random_state)
        codes, _ = sample_forward(self._tables_in_order(), as_integer(size, "size"), {}, rng)
        return as_table(codes, self._states)

    def _tables_in_order(self) -> list[Factor]:
        return [self._tables[variable] for variable in self._rank]

    def _relevant(self, variables: Iterable[Variable]) -> Sequence[Factor]:
        # Any other table sums to 1 and drops out.
        needed = with_ancestors(self._parents, variables)
        return [self._tables[variable] for variable in sorted(needed, key=self._rank.__getitem__)]

    def _requisite(self, hidden: Sequence[Variable], observed: Positions) -> Sequence[Factor]:
        # Evidence that is cut off from the query only scales the answer, unless it might be impossible.
        waiting = [*hidden, *[v for v, state in observed.items() if self._can_be_impossible[v][state]]]
        named = {*hidden, *observed}
        unreached, tables = with_ancestors(self._parents, named).difference(waiting), []
        for variable in waiting:
            roots, short_table = self._without_own_roots(variable)
            tables.append(table := short_table if named.isdisjoint(roots) else self._tables[variable])
            for parent in table._variables:
                if parent in unreached and parent not in observed:
                    unreached.remove(parent)
                    waiting.append(parent)
            for child in () if variable in observed else self._children[variable]:
                if child in unreached:
                    unreached.remove(child)
                    waiting.append(child)
        return tables

    def _without_own_roots(self, variable: Variable) -> tuple[list[Variable], Factor]:
        """The parents that have no other edge, and the table with them summed out.

        That sum is the same in every query that does not name them, so it is done once.
        """
        if variable not in self._shortened:
            roots = [
                p for p in self._parents[variable] if not self._parents[p] and len(self._children[p]) == 1
            ]
            table = self._tables[variable]
            try:
                with np.errstate(under="raise"):
                    for root in roots:
                        table = (table * self._tables[root]).sum_out([root])
            except FloatingPointError:  # left to the elimination, which can use logarithms
                roots, table = [], self._tables[variable]
            self._shortened[variable] = roots, table
        return self._shortened[variable]

    @cached_property
    def _can_be_impossible(self) -> dict[Variable, list[bool]]:
        """For each state, whether some setting of the parents rules it out."""
        return {
            v: (t.values == 0).reshape(-1, self._sizes[v]).any(0).tolist() for v, t in self._tables.items()
        }

    def __repr__(self) -> str:
        edges = sum(map(len, self._parents.values()))
        return (
            f"BayesianNetwork({len(self._states)} variables, {edges} edges, {self.n_parameters:,} parameters)"
        )

    def _title(self, factor: Factor) -> str:
        *parents, variable = map(str, factor.variables)
        return f"p({variable} | {', '.join(parents)})" if parents else f"p({variable})"
