"""What is known of a graph before any row is seen: edges that it must have, and edges that it must not."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ..._validation import Floats, Integers, as_integer, one_or_many
from ...graphs.equivalence import cpdag, is_forced
from ...graphs.structure import adjacent, require_dag
from ..factor import Variable

Edges = NDArray[np.bool_]  # edges[a, b] is true if a → b
Pairs = Iterable[tuple[Variable, Variable]]
Tiers = Iterable[Any]

_REST = "rest"


class Constraints:
    """The `required` and the `allowed` edges among `names`, which are known not to contradict each other."""

    def __init__(
        self,
        names: Sequence[Variable],
        max_parents: int | None,
        required: Pairs,
        forbidden: Pairs,
        tiers: Tiers,
    ) -> None:
        self.names = list(names)
        self.max_parents = len(names) if max_parents is None else as_integer(max_parents, "max_parents")
        self.required, self._forbidden = (
            self._edges(required, "required"),
            self._edges(forbidden, "forbidden"),
        )
        tier = self._tier_of_each(tiers)
        self._backward = tier[:, None] > tier  # never true of NaN, which stands for no tier
        self.allowed = ~self._forbidden & ~self._backward
        self._check(self.required, "required")

    def start(self, graph: nx.DiGraph | None) -> Edges:
        """The edges of a graph to climb from, with the required ones added."""
        if graph is None:
            return self.required
        require_dag(graph, "start")
        one_or_many(list(graph), self.names, "column in start")
        self._check(edges := self._edges(graph.edges, "start"), "start")
        self._check(edges | self.required, "start, with the required edges,")
        return edges | self.required

    def reordered(self, order: Integers) -> "Constraints":
        """The same constraints, with the names at these positions in turn."""
        other, at = copy.copy(self), np.ix_(order, order)
        other.names = [self.names[position] for position in order]
        other.required, other.allowed = self.required[at], self.allowed[at]
        other._forbidden, other._backward = self._forbidden[at], self._backward[at]
        return other

    def pattern(self, graph: nx.DiGraph) -> nx.DiGraph:
        """The CPDAG of a graph that obeys the constraints, among the equivalent graphs that obey them too."""
        pattern, fixed = cpdag(graph), graph_of(self.required | ~self.allowed.T, self.names)
        while settled := [
            (b, a)
            for a, b in graph.edges
            if pattern.has_edge(b, a)
            and (fixed.has_edge(a, b) or is_forced(pattern, a, b) or _meeks_fourth_rule(pattern, a, b))
        ]:
            pattern.remove_edges_from(settled)
        return pattern

    def _edges(self, pairs: Pairs, name: str) -> Edges:
        edges = np.zeros((len(self.names),) * 2, bool)
        given = pairs.edges if isinstance(pairs, nx.DiGraph) else () if pairs is None else pairs
        for pair in checked_pairs(given, name):
            a, b = map(self.names.index, one_or_many(list(pair), self.names, f"column in {name}"))
            edges[a, b] = True
        return edges

    def _tier_of_each(self, tiers: Tiers) -> Floats:
        tier, rest = np.full(len(self.names), np.nan), np.nan
        if isinstance(tiers, set | frozenset):
            raise TypeError("tiers must be a list, since their order matters")
        for number, members in enumerate(() if tiers is None else tiers):
            if isinstance(members, str) and members == _REST:
                if not np.isnan(rest):
                    raise ValueError(f"tiers has {_REST!r} twice")
                rest = number
                continue
            if isinstance(members, str) or not isinstance(members, Iterable):
                raise TypeError(f"each of tiers must be a list of columns or {_REST!r}, but got {members!r}")
            for name in one_or_many(list(members), self.names, "column in tiers"):
                if tier[at := self.names.index(name)] < number:
                    raise ValueError(f"column {name!r} is in two tiers")
                tier[at] = number
        return np.where(np.isnan(tier), rest, tier)

    def _check(self, edges: Edges, name: str) -> None:
        require_dag(graph_of(edges, self.names), name)
        for barred, why in (self._forbidden, "is forbidden"), (self._backward, "leads to an earlier tier"):
            for a, b in np.argwhere(edges & barred):
                raise ValueError(f"{name} has the edge {self.names[a]!r} → {self.names[b]!r}, which {why}")
        if (n_parents := edges.sum(axis=0)).max() > self.max_parents:
            child = self.names[n_parents.argmax()]
            raise ValueError(f"{name} gives {child!r} more than max_parents={self.max_parents} parents")


def checked_pairs(pairs: Pairs, name: str) -> Iterator[tuple[Variable, Variable]]:
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"{name} must be a list of (parent, child) pairs, but holds {pair!r}")
        yield pair


def graph_of(edges: Edges, names: Sequence[Variable]) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from((names[a], names[b]) for a, b in np.argwhere(edges))
    return graph


def _meeks_fourth_rule(pattern: nx.DiGraph, a: Variable, b: Variable) -> bool:
    """c → d → b, with both beside a, and c not beside b. Only prior knowledge can bring that about."""

    def arrow(tail: Variable, head: Variable) -> bool:
        return pattern.has_edge(tail, head) and not pattern.has_edge(head, tail)

    beside_a = set(nx.all_neighbors(pattern, a)) - {b}
    return any(
        arrow(c, d) and arrow(d, b) and not adjacent(pattern, c, b) for c, d in permutations(beside_a, 2)
    )
