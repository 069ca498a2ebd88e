"""Elimination orders (lecture 08): removing a node joins its neighbours, so the order decides the cost."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import Any

import networkx as nx

from .._validation import one_or_many, unknown
from .structure import Node, require_undirected

Neighbours = dict[Node, set[Node]]
Step = tuple[Node, set[Node]]  # a node, and its neighbours at the moment when it goes

_HEURISTICS = ("min-fill", "min-degree")


def elimination_steps(graph: nx.Graph, order: Iterable[Node]) -> list[Step]:
    """Each node of `order` with the neighbours that it has when its turn comes.

    >>> elimination_steps(nx.cycle_graph(4), [0, 1])
    [(0, {1, 3}), (1, {2, 3})]
    """
    return list(steps_in_order(_neighbours(graph), one_or_many(list(order), graph, "node in order")))


def elimination_width(graph: nx.Graph, order: Iterable[Node]) -> int:
    """The most neighbours that a node has when it goes. The least width of any full order is the tree-width.

    >>> star = nx.star_graph(5)
    >>> elimination_width(star, [0, 1, 2, 3, 4, 5]), elimination_width(star, [5, 4, 3, 2, 1, 0])
    (5, 1)
    """
    return max((len(around) for _, around in elimination_steps(graph, order)), default=0)


def elimination_order(graph: nx.Graph, heuristic: str = "min-fill", keep: Any = ()) -> list[Node]:
    """A greedy order for all nodes but those in `keep`. Finding the best order is NP-hard.

    "min-fill" takes the node whose going adds the fewest edges, and "min-degree" the one with the fewest
    neighbours. A tie goes to the other measure, and then to the node that comes first in the graph.

    >>> elimination_order(nx.star_graph(3), keep=3)
    [1, 2, 0]
    """
    if heuristic not in _HEURISTICS:
        raise unknown("heuristic", heuristic, _HEURISTICS)
    neighbours, kept = _neighbours(graph), set(one_or_many(keep, graph, "node in keep"))
    return [node for node, _ in greedy_steps(neighbours, kept, by_fill=heuristic == "min-fill")]


def steps_in_order(neighbours: Neighbours, order: Iterable[Node]) -> Iterator[Step]:
    """Eliminate nodes from `neighbours`, in place."""
    for node in order:
        if node not in neighbours:
            raise ValueError(f"order holds {node!r} twice")
        around = neighbours.pop(node)
        yield node, around
        for other in around:
            joined = neighbours[other]
            joined |= around
            joined.remove(other)
            joined.remove(node)


def greedy_steps(neighbours: Neighbours, keep: Collection[Node] = (), by_fill: bool = True) -> Iterator[Step]:
    """Eliminate the cheapest node from `neighbours`, in place, until only `keep` is left."""
    if len(neighbours) == len(keep):
        return
    rank = {node: position for position, node in enumerate(neighbours)}
    fill = {node: _missing_edges(neighbours, around) for node, around in neighbours.items()}

    def cost(node: Node) -> tuple[int, int, int, Node]:
        degree = len(neighbours[node])
        return (fill[node], degree, rank[node], node) if by_fill else (degree, fill[node], rank[node], node)

    costs = {node: cost(node) for node in neighbours if node not in keep}
    heap = sorted(costs.values())
    while costs:
        cheapest = heapq.heappop(heap)
        if costs.get(node := cheapest[-1]) is not cheapest:  # its cost has changed since
            continue
        del costs[node]
        yield node, neighbours[node]
        for changed in _eliminate(neighbours, fill, node):
            if changed in costs:
                costs[changed] = cost(changed)
                heapq.heappush(heap, costs[changed])


def _missing_edges(neighbours: Neighbours, around: set[Node]) -> int:
    return (len(around) * (len(around) - 1) - sum([len(around & neighbours[node]) for node in around])) // 2


def _eliminate(neighbours: Neighbours, fill: dict[Node, int], node: Node) -> set[Node]:
    """Remove `node`, and return the nodes whose cost changed. `fill` is adjusted, to save recounting."""
    around = neighbours[node]
    changed = set(around)
    for a, b in combinations(around, 2) if fill[node] else ():
        if b not in neighbours[a]:
            common = neighbours[a] & neighbours[b]
            for witness in common:
                fill[witness] -= 1
            changed |= common
            for end, other_end in ((a, b), (b, a)):
                fill[end] += len(neighbours[end]) - len(common)
                neighbours[end].add(other_end)
    for other in around:
        fill[other] -= len(neighbours[other]) - len(around)
        neighbours[other].remove(node)
    del neighbours[node]
    return changed


def _neighbours(graph: nx.Graph) -> Neighbours:
    require_undirected(graph)
    return {node: set(graph[node]) - {node} for node in graph}
