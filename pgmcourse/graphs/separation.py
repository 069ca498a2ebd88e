"""D-separation (lectures 06 and 07): read independence from a directed or an undirected graph."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import networkx as nx

from .._validation import one_or_many
from .structure import Node, adjacent, require_dag, require_undirected, with_ancestors

Visit = tuple[Node, str]  # a node, and whether we came to it going "up" against an arrow or "down" along one


def d_separated(graph: nx.DiGraph, xs: Any, ys: Any, given: Any = ()) -> bool:
    """Whether `given` blocks every path between `xs` and `ys`. The time is linear in the graph's size.

    If so, X ⊥ Y | given in every distribution that factorises along the graph.

    >>> graph = nx.DiGraph([("a", "c"), ("b", "c"), ("c", "d")])
    >>> d_separated(graph, {"a"}, {"b"}), d_separated(graph, {"a"}, {"b"}, given={"d"})
    (True, False)
    """
    return active_path(graph, xs, ys, given) is None


def active_path(graph: nx.DiGraph, xs: Any, ys: Any, given: Any = ()) -> list[Node] | None:
    """A shortest path from `xs` to `ys` that `given` does not block, or None if there is none.

    >>> active_path(nx.DiGraph([("a", "c"), ("b", "c"), ("c", "d")]), "a", "b", given="d")
    ['a', 'c', 'b']
    """
    require_dag(graph)
    starts, ends, observed = _disjoint(graph, xs, ys, given)
    opened = with_ancestors(graph.pred, observed)  # the colliders that let a path through
    paths: dict[Visit, Visit | None] = {(x, "up"): None for x in starts}
    queue = deque(paths)
    while queue:
        visit = queue.popleft()
        if visit[0] in ends:
            return _trace_back(visit, paths)
        for onward in _onward(graph, visit, observed, opened):
            if onward not in paths:
                paths[onward] = visit
                queue.append(onward)
    return None


def _onward(graph: nx.DiGraph, visit: Visit, observed: set[Node], opened: set[Node]) -> Iterator[Visit]:
    """Where an active path can go next."""
    node, direction = visit
    if node not in observed:  # a chain or a fork
        yield from ((child, "down") for child in graph.succ[node])
    if (direction == "up" and node not in observed) or (direction == "down" and node in opened):
        yield from ((parent, "up") for parent in graph.pred[node])  # a chain, or a collider


def _trace_back(last: Visit, came_from: dict[Visit, Visit | None]) -> list[Node]:
    visits = [last]
    while (previous := came_from[visits[-1]]) is not None:
        visits.append(previous)
    return [node for node, _ in reversed(visits)]


def blockers(graph: nx.DiGraph, path: Sequence[Node], given: Any = ()) -> list[Node]:
    """The inner nodes that block `path`. The path is active if there are none.

    A collider blocks unless it or one of its descendants is given. Any other node blocks if it is given.

    >>> blockers(nx.DiGraph([("a", "b"), ("b", "c"), ("d", "c")]), ["a", "b", "c", "d"], given="b")
    ['b', 'c']
    """
    require_dag(graph)
    nodes, observed = one_or_many(path, graph, "node in path"), one_or_many(given, graph, "node in given")
    for a, b in pairwise(nodes):
        if not adjacent(graph, a, b):
            raise ValueError(f"path steps from {a!r} to {b!r}, but no edge joins them")
    opened = with_ancestors(graph.pred, observed)
    return [
        node
        for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False)
        if (node not in opened if {before, after} <= graph.pred[node].keys() else node in observed)
    ]


def separated(graph: nx.Graph, xs: Any, ys: Any, given: Any = ()) -> bool:
    """Whether every path between `xs` and `ys` in an undirected graph passes through `given`.

    >>> separated(nx.cycle_graph(4), 0, 2, given={1}), separated(nx.cycle_graph(4), 0, 2, given={1, 3})
    (False, True)
    """
    require_undirected(graph)
    starts, ends, observed = _disjoint(graph, xs, ys, given)
    unobserved = nx.restricted_view(graph, observed, [])
    return all(ends.isdisjoint(layer) for layer in nx.bfs_layers(unobserved, starts))


def markov_blanket(graph: nx.Graph, node: Node) -> set[Node]:
    """The smallest set that separates `node` from all the rest.

    In a DAG: its parents, its children and their other parents. In an undirected graph: its neighbours.

    >>> sorted(markov_blanket(nx.DiGraph([("a", "c"), ("b", "c"), ("c", "d")]), "a"))
    ['b', 'c']
    """
    [node] = one_or_many([node], graph, "node")
    if not graph.is_directed():
        return set(graph[node]) - {node}
    children = graph.succ[node]
    return set().union(graph.pred[node], children, *(graph.pred[child] for child in children)) - {node}


def moralize(graph: nx.DiGraph) -> nx.Graph:
    """Join the parents of each node to each other, and drop the arrowheads.

    >>> sorted(map(sorted, moralize(nx.DiGraph([("a", "c"), ("b", "c")])).edges))
    [['a', 'b'], ['a', 'c'], ['b', 'c']]
    """
    require_dag(graph)
    moral = graph.to_undirected()
    for node in graph:
        moral.add_edges_from(combinations(graph.pred[node], 2))
    return moral


def _disjoint(graph: nx.Graph, xs: Any, ys: Any, given: Any) -> tuple[list[Node], set[Node], set[Node]]:
    named = {"xs": xs, "ys": ys, "given": () if given is None else given}
    sets = {name: one_or_many(nodes, graph, f"node in {name}") for name, nodes in named.items()}
    for first, second in combinations(sets, 2):
        if shared := set(sets[first]) & set(sets[second]):
            raise ValueError(
                f"{first} and {second} must not overlap, but both hold {min(shared, key=repr)!r}"
            )
    return sets["xs"], set(sets["ys"]), set(sets["given"])
