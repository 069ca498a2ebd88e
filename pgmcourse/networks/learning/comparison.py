"""How far a learned graph is from another, counting only what data could tell apart."""

from itertools import combinations
from typing import NamedTuple

import networkx as nx

from ...graphs import cpdag
from ..bayesian import BayesianNetwork
from ..factor import Variable
from .parameters import Dag

Pair = tuple[Variable, Variable]


class Differences(NamedTuple):
    """Pairs of nodes that only the truth joins, only the learned graph joins, or both join differently.

    >>> import networkx as nx
    >>> found = cpdag_differences(nx.DiGraph(["ab", "bc"]), nx.DiGraph(["ab", "cb"]))
    >>> [len(pairs) for pairs in found]
    [0, 0, 2]
    """

    missing: list[Pair]
    extra: list[Pair]
    misdirected: list[Pair]


def cpdag_differences(learned: Dag, truth: Dag) -> Differences:
    """Where the CPDAGs of two DAGs differ. A missing pair points as in `truth`, the others as in `learned`.

    A graph that has an edge in both directions, as `pc` may give, is taken to be a CPDAG already.

    >>> import networkx as nx
    >>> cpdag_differences(nx.DiGraph(["ab", "bc"]), nx.DiGraph(["ab", "cb"]))
    Differences(missing=[], extra=[], misdirected=[('a', 'b'), ('b', 'c')])
    """
    ours, theirs = (each.graph if isinstance(each, BayesianNetwork) else each for each in (learned, truth))
    if unshared := set(ours) ^ set(theirs):
        raise ValueError(f"both graphs need the same nodes, but only one has {min(unshared, key=repr)!r}")
    patterns, found = (_pattern(ours), _pattern(theirs)), Differences([], [], [])
    for a, b in combinations(ours, 2):
        our_mark, their_mark = ((each.has_edge(a, b), each.has_edge(b, a)) for each in patterns)
        if our_mark != their_mark:
            kind = (
                found.missing if not any(our_mark) else found.misdirected if any(their_mark) else found.extra
            )
            kind.append((a, b) if (ours if any(our_mark) else theirs).has_edge(a, b) else (b, a))
    return found


def cpdag_distance(learned: Dag, truth: Dag) -> int:
    """The structural Hamming distance: the pairs of nodes at which the two CPDAGs differ. 0 means equivalent.

    >>> import networkx as nx
    >>> cpdag_distance(nx.DiGraph(["ab", "bc"]), nx.DiGraph(["cb", "ba"]))
    0
    """
    return sum(map(len, cpdag_differences(learned, truth)))


def _pattern(graph: nx.DiGraph) -> nx.DiGraph:
    has_undirected_edge = graph.is_directed() and any(a != b and graph.has_edge(b, a) for a, b in graph.edges)
    return graph if has_undirected_edge else cpdag(graph)
