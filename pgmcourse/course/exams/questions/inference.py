"""Exact and approximate inference (lectures 08 and 09)."""

from itertools import combinations, product

import networkx as nx
import numpy as np

from ....graphs import elimination_order, elimination_steps, elimination_width
from ....networks import Factor, MarkovNetwork
from ....probability import entropy, kl_divergence, normalize
from .._draws import Draws, Facts, apart, require
from ._networks import binary_network

_GATES = {
    "differ": [(0, 1), (1, 0)],
    "are equal": [(0, 0), (1, 1)],
    "are not both 0": [(0, 1), (1, 0), (1, 1)],
    "are not both 1": [(0, 0), (0, 1), (1, 0)],
}


def pumps(draw: Draws) -> Facts:
    graph = draw.graph("ABCDEFG", 10, crossing=True)
    width, obstacle = _least_width(graph)
    require(width == draw.aim("width", [2, 3]))
    best_order = elimination_order(graph)
    best_sizes = [len(around) for _, around in elimination_steps(graph, best_order)]
    require(max(best_sizes) == width)

    K, order = draw.integer(3, 5), draw.some(graph, 3)
    steps = [(v, sorted(around)) for v, around in elimination_steps(graph, order)]
    filled = nx.Graph(graph)
    for _, around in steps:
        filled.add_edges_from(combinations(around, 2))
    fill = sorted("".join(sorted(edge)) for edge in filled.edges if not graph.has_edge(*edge))
    most = max(len(around) for _, around in steps)
    require(2 <= len(fill) <= 4, most > width)

    seen = draw.pick(v for v in graph if graph.degree[v] >= 3)
    rest = nx.Graph(graph)
    rest.remove_node(seen)
    rest_width, rest_obstacle = _least_width(rest)
    rest_order = elimination_order(rest)
    require(elimination_width(rest, rest_order) == rest_width, (rest_width < width) == draw.whether("helps"))
    return locals() | draw.suitable(_valves)


def _valves(draw: Draws) -> Facts:
    scores = np.reshape(draw.integers(1, 9, 6), (2, 3))
    require(all(np.sum(each == each.max()) == 1 for each in (scores, scores.sum(0), scores.sum(1))))
    net = MarkovNetwork([Factor({"X": [0, 1], "Y": [0, 1, 2]}, scores)])
    best = [net.most_probable()[v] for v in "XY"]
    separately = [net.posterior(v).idxmax() for v in "XY"]
    require((best == separately) == draw.whether("agree"))
    return locals()


def _least_width(graph: nx.Graph) -> tuple[int, list[str]]:
    """A width that no order can beat, and the clique of four or the loop that shows it."""
    for nodes in combinations(graph, 4):
        if all(graph.has_edge(*pair) for pair in combinations(nodes, 2)):
            return 3, list(nodes)
    loops = [sorted(loop) for loop in nx.chordless_cycles(graph)]
    return (2, min(loops, key=lambda loop: (len(loop), loop))) if loops else (1, [])


def samplers(draw: Draws) -> Facts:
    dag = draw.dag("ABCD", 4)
    parents = {v: sorted(dag.pred[v]) for v in dag}
    hidden = sorted(draw.some(dag, 2))
    evidence = {v: draw.integer(0, 1) for v in dag if v not in hidden}
    require(all(set(parents[v]) & set(hidden) for v in evidence))
    query = draw.pick(v for v in hidden if 1 <= dag.out_degree[v] <= 2)
    [other] = [v for v in hidden if v != query]
    settings = {v: list(product([0, 1], repeat=len(parents[v]))) for v in dag}
    rows = {v: [n / 10 for n in draw.some([1, 2, 3, 4, 6, 7, 8, 9], len(settings[v]))] for v in dag}
    net = binary_network(parents, {v: np.reshape(rows[v], [2] * len(parents[v])) for v in dag})

    def entry(v: str, state: dict[str, int]) -> float:
        return float(net.tables[v].values[tuple(state[u] for u in [*parents[v], v])])

    drawn = draw.some(product([0, 1], repeat=2), 3)
    samples = [dict(zip(hidden, values, strict=True)) | evidence for values in drawn]
    terms = [[entry(v, sample) for v in evidence] for sample in samples]
    weights = np.prod(terms, axis=1)
    hits = np.array([sample[query] == 1 for sample in samples])
    estimate, effective = normalize(weights)[hits].sum(), 1 / np.sum(normalize(weights) ** 2)
    require(apart(estimate, hits.mean(), by=0.05), apart(effective, 3, by=0.2))

    state = {other: draw.integer(0, 1)} | evidence
    mention = [query, *sorted(dag.succ[query])]
    gibbs_terms = [[entry(v, state | {query: value}) for v in mention] for value in (0, 1)]
    gibbs_weights, gibbs = np.prod(gibbs_terms, axis=1), net.posterior(query, state)[1]
    require(apart(gibbs, gibbs_terms[1][0], by=0.05), apart(gibbs, 0.5, by=0.03))

    gate = draw.aim("gate", _GATES)
    allowed = _GATES[gate]
    mixes = nx.is_connected(nx.grid_2d_graph(2, 2).subgraph(allowed))
    return locals()


def two_pixels(draw: Draws) -> Facts:
    powers = np.reshape(draw.integers(0, 4, 4), (2, 2))
    require(abs(powers[0, 0] + powers[1, 1] - powers[0, 1] - powers[1, 0]) >= 3)
    phi = 2**powers
    net = MarkovNetwork([Factor({"X1": [0, 1], "X2": [0, 1]}, phi)])
    Z, exact = net.partition_function(), net.posterior("X1")[1]

    q2 = np.array(draw.pick([(0.25, 0.75), (0.75, 0.25), (0.2, 0.8), (0.8, 0.2), (0.4, 0.6), (0.6, 0.4)]))
    scores = np.log(phi) @ q2
    q1 = normalize(np.exp(scores))
    wrong = normalize(phi @ q2)[1]
    require(apart(q1[1], exact, by=0.03), apart(q1[1], wrong, by=0.03), apart(q1[1], 0.5, by=0.05))
    entropies = [entropy(q1), entropy(q2)]
    bound = q1 @ scores + sum(entropies)
    gap = kl_divergence(np.outer(q1, q2), phi / Z)
    zero = draw.integers(0, 1, 2)
    return locals()
