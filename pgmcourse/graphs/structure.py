"""Checks and walks that the graph algorithms share."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import networkx as nx

Node: TypeAlias = Any  # anything hashable


def require_dag(graph: nx.DiGraph, name: str = "graph") -> None:
    if not isinstance(graph, nx.DiGraph):
        raise TypeError(f"{name} must be a networkx DiGraph, but got {type(graph).__name__}")
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [parent for parent, *_ in nx.find_cycle(graph)]
        raise ValueError(f"{name} must have no cycle, but has {' → '.join(map(str, [*cycle, cycle[0]]))}")


def require_undirected(graph: nx.Graph) -> None:
    if not isinstance(graph, nx.Graph) or graph.is_directed():
        raise TypeError("graph must be an undirected networkx Graph; moralize(dag) makes one from a DAG")


def adjacent(graph: nx.DiGraph, a: Node, b: Node) -> bool:
    return graph.has_edge(a, b) or graph.has_edge(b, a)


def with_ancestors(parents: Mapping[Node, Iterable[Node]], nodes: Iterable[Hashable]) -> set[Node]:
    """The nodes, their parents, their parents' parents, and so on."""
    found = set(nodes)
    waiting = list(found)
    while waiting:
        for parent in parents[waiting.pop()]:
            if parent not in found:
                found.add(parent)
                waiting.append(parent)
    return found
