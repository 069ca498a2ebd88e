"""What a graph says (lectures 05 to 07)."""

from itertools import combinations, product
from typing import Any

import networkx as nx
import numpy as np

from ....graphs import cpdag, d_separated, equivalent, markov_blanket, moralize, v_structures
from ....networks import Factor, MarkovNetwork
from ....probability import free_parameters
from .._draws import Draws, Facts, apart, require
from ._networks import paths_between


def plant(draw: Draws) -> Facts:
    dag = draw.dag("ABCDEF", 6)
    require(v_structures(dag))
    parents = {v: sorted(dag.pred[v]) for v in dag}
    ternary = sorted(draw.some(dag, 2))
    states = {v: 3 if v in ternary else 2 for v in dag}
    sizes = [free_parameters(states[v], [states[u] for u in parents[v]]) for v in dag]

    unjoined = [(a, b) for a, b in combinations(dag, 2) if a not in parents[b] and b not in parents[a]]
    *pairs, last_pair = draw.some(unjoined, 4)
    verdicts = draw.aim("verdicts", product([False, True], repeat=3))
    statements = [_statement(draw, dag, *pair, holds) for pair, holds in zip(pairs, verdicts, strict=True)]
    require(sum(any(path.colliders for path in each["paths"]) for each in statements) >= 2)

    neighbours = dag.to_undirected()
    centre = draw.pick(v for v in dag if len(neighbours[v]) < len(markov_blanket(dag, v)) < 5)
    blanket = sorted(markov_blanket(dag, centre))
    spouses = [v for v in blanket if v not in neighbours[centre]]

    reversible = draw.whether("reversible")
    tail, head = draw.pick(
        edge
        for edge in dag.edges
        if nx.is_directed_acyclic_graph(_reversed(dag, [edge]))
        and equivalent(dag, _reversed(dag, [edge])) == reversible
    )
    changed = sorted((*sorted(ends), v) for ends, v in _changed_v_structures(dag, (tail, head)))
    earlier, later = sorted(last_pair, key=list(nx.lexicographical_topological_sort(dag)).index)
    return locals()


def _statement(draw: Draws, dag: nx.DiGraph, a: str, b: str, holds: bool) -> dict[str, Any]:
    others = [v for v in dag if v not in (a, b)]
    sets = [*combinations(others, 1), *combinations(others, 2)]
    given = draw.pick(each for each in sets if d_separated(dag, a, b, each) == holds)
    return {"a": a, "b": b, "given": given, "holds": holds, "paths": paths_between(dag, a, b, given)}


def _reversed(dag: nx.DiGraph, edges: list[tuple[str, str]]) -> nx.DiGraph:
    return nx.DiGraph([edge[::-1] if edge in edges else edge for edge in dag.edges])


def _changed_v_structures(dag: nx.DiGraph, edge: tuple[str, str]) -> set[Any]:
    return v_structures(dag) ^ v_structures(_reversed(dag, [edge]))


def votes(draw: Draws) -> Facts:
    graph = draw.graph("ABC", 2)
    [hub] = [v for v in graph if graph.degree[v] == 2]
    left, right = draw.shuffled(graph[hub])
    first, second = (np.reshape(draw.integers(1, 6, 4), (2, 2)) for _ in range(2))
    require(all(phi[0, 0] * phi[1, 1] != phi[0, 1] * phi[1, 0] for phi in (first, second)))
    weights = first * second.sum(axis=1)
    require(all(np.sum(each == each.max()) == 1 for each in (first, weights)))
    agrees = draw.whether("agrees")
    require((first.argmax() == weights.argmax()) == agrees, second[0].sum() != second[1].sum())

    def network(one: Any, other: Any) -> MarkovNetwork:
        return MarkovNetwork(
            [Factor({left: [0, 1], hub: [0, 1]}, one), Factor({hub: [0, 1], right: [0, 1]}, other)]
        )

    net = network(first, second)
    Z, hub_yes = net.partition_function(), net.posterior(hub)[1]
    pair = net.posterior([left, hub])
    best, favoured = pair.idxmax(), divmod(int(first.argmax()), 2)

    c, change = draw.integer(2, 5), draw.aim("change", ["all", "moved", "column", "row"])
    scale = {"all": c, "moved": [1, c], "column": [1, c], "row": [[1], [c]]}[change]
    edited = network(first * np.array(scale), second / [[1], [c if change == "moved" else 1]])
    new_Z, new_hub_yes = edited.partition_function(), edited.posterior(hub)[1]
    require(change in ("all", "moved") or apart(hub_yes, new_hub_yes, by=0.03))
    return locals()


def genes(draw: Draws) -> Facts:
    dag = draw.dag("ABCDE", 5)
    colliders = sorted((*sorted(ends), v) for ends, v in v_structures(dag))
    require(colliders)
    moral, pattern = nx.Graph(dag), nx.DiGraph(dag)
    moral.add_edges_from(sorted(moralize(dag).edges))
    pattern.add_edges_from(sorted(cpdag(dag).edges))
    free = [edge for edge in dag.edges if pattern.has_edge(*edge[::-1])]
    require(1 <= len(free) <= 3)
    turned = (_reversed(dag, list(some)) for n in range(len(free) + 1) for some in combinations(free, n))
    n_equivalent = sum(nx.is_directed_acyclic_graph(other) and equivalent(dag, other) for other in turned)
    earlier, later = sorted(colliders[0][:2], key=list(nx.lexicographical_topological_sort(dag)).index)
    separator = sorted(dag.pred[later])

    hidden = draw.pick(v for v in dag if dag.out_degree[v] >= 2)
    order = draw.shuffled(v for v in dag if v != hidden)
    # D-separation has the intersection property, so each predecessor can be tested given all the others.
    needed = {
        v: [u for u in order[:i] if not d_separated(dag, u, v, [w for w in order[:i] if w != u])]
        for i, v in enumerate(order)
    }
    require(4 <= sum(map(len, needed.values())) <= 5)

    query, seen = draw.some(dag, 2)
    kept = sorted({query, seen} | nx.ancestors(dag, query) | nx.ancestors(dag, seen))
    require(3 <= len(kept) <= 4)
    summed = [v for v in kept if v not in (query, seen)]
    barren = [v for v in nx.lexicographical_topological_sort(dag) if v not in kept][::-1]
    return locals()
