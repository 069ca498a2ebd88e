"""Chains of samples, Gaussian networks, cuts, causes and autoencoders (lectures 25 to 30)."""

import math
from itertools import combinations, product
from typing import Any

import networkx as nx
import numpy as np

from ....gaussian import GaussianNetwork
from ....graphs import d_separated
from ....networks import Factor, MarkovNetwork, graph_cut
from ....probability import Gaussian, normalize
from ....variational.vae import kl_from_prior
from .._draws import Draws, Facts, apart, require
from ._networks import Path, binary_network, paths_between


def islands(draw: Draws) -> Facts:
    weights = np.array(draw.some([1, 2, 3, 4, 5, 6, 8], 3))
    onward = draw.pick([0.2, 0.25, 0.75, 0.8])
    q = onward * np.roll(np.eye(3), 1, axis=1) + (1 - onward) * np.roll(np.eye(3), -1, axis=1)
    target, ratios = normalize(weights), weights / weights[:, None]
    # q(l | k) a(k, l), with and without the Hastings correction.
    T, careless = (m + np.diag(1 - m.sum(1)) for m in (np.minimum(q, ratios * q.T), q * ratios.clip(max=1)))
    require(np.allclose(T, T.round(3), rtol=0, atol=1e-9))
    k = draw.integer(0, 2)
    drifted = (target @ careless)[k]
    require(apart(drifted, target[k], by=0.03))
    change = draw.aim("change", ["one way", "fair"])
    return locals()


def gauges(draw: Draws) -> Facts:
    dag = draw.dag("ABC", 2)
    [middle] = [v for v in dag if dag.degree[v] == 2]
    collider = dag.in_degree[middle] == 2
    require(collider == draw.whether("collider"))
    ends = [v for v in dag if v != middle]
    weights = {edge: draw.pick([-2, -1, 2, 3]) for edge in dag.edges}
    noise = {v: draw.pick([1, 2, 4]) for v in dag}
    net = GaussianNetwork(weights, noise)
    covariance, precision = net.covariance(), net.precision()
    require(covariance.to_numpy().max() < 30.5)
    asked, value = draw.pick(ends), draw.pick([-6, -4, -3, 3, 4, 6])
    posterior = net.posterior(asked, {middle: value})
    mean, variance = posterior.mean()[0], posterior.covariance()[0, 0]
    order = list(nx.lexicographical_topological_sort(dag))
    return locals()


def cuts(draw: Draws) -> Facts:
    graph = draw.graph("ABCD", 4)
    for edge in graph.edges:
        graph.edges[edge]["cost"] = draw.integer(1, 3)
    liked = dict(zip(graph, draw.shuffled([0, 0, 1, 1]), strict=True))
    own = {v: np.roll([0, draw.integer(1, 7)], liked[v]) for v in graph}

    def energy(x: dict[str, Any]) -> int:
        return sum(own[v][x[v]] for v in x) + sum(c for a, b, c in graph.edges(data="cost") if x[a] != x[b])

    energies = sorted(energy(dict(zip(graph, x, strict=True))) for x in product([0, 1], repeat=4))
    require(energies[0] < energies[1], energies[0] < energy(liked))
    factors = [Factor({v: [0, 1]}, np.exp(-own[v])) for v in graph]
    for a, b, cost in graph.edges(data="cost"):
        factors.append(Factor({a: [0, 1], b: [0, 1]}, np.exp(-cost * (1 - np.eye(2)))))
    best = graph_cut(MarkovNetwork(factors))
    require(len(set(best.values())) == 2)
    least = energy(best)
    arcs = {("s", v) if liked[v] else (v, "t"): int(own[v].sum()) for v in graph}
    pipes = nx.DiGraph([(a, b, {"capacity": cost}) for (a, b), cost in arcs.items()])
    pipes.add_weighted_edges_from(graph.to_directed().edges(data="cost"), weight="capacity")
    carried = nx.maximum_flow(pipes, "s", "t", flow_func=nx.flow.edmonds_karp)[1]
    flow = [(a, b, carried[a][b]) for a, b in pipes.edges if carried[a][b]]

    pair, attractive = np.reshape(draw.integers(0, 6, 4), (2, 2)), draw.whether("attractive")
    agree, differ = int(np.trace(pair)), int(pair[0, 1] + pair[1, 0])
    require(agree != differ, (agree < differ) == attractive)
    frustrated = draw.whether("frustrated")
    n_repulsive, costs = draw.pick([1, 3]) if frustrated else 2, draw.some(range(2, 8), 3)
    repulsive = draw.shuffled([i < n_repulsive for i in range(3)])
    triangle = min(costs) if frustrated else 0
    return locals()


def tutoring(draw: Draws) -> Facts:
    strong, takes = draw.tenths(3, 7), [draw.tenths(), draw.tenths()]
    passes = np.array([[draw.tenths(2, 5), 0], [draw.tenths(5, 7), 0]])  # by Z, and then by X
    passes[:, 1] = passes[:, 0] + np.array(draw.some([1, 2, 3, 4], 2)) / 10
    require(apart(*takes, by=0.4), passes.max() < 0.95, all(passes[1] - passes[0] > 0.05))
    net = binary_network({"X": "Z", "Y": "ZX"}, {"Z": strong, "X": takes, "Y": passes})
    mix = [net.posterior("Z", {"X": x})[1] for x in (0, 1)]
    seeing = [net.posterior("Y", {"X": x})[1] for x in (0, 1)]
    doing = [net.do({"X": x}).probability({"Y": 1}) for x in (0, 1)]
    overstated = draw.whether("overstated")
    bias = seeing[1] - seeing[0] - doing[1] + doing[0]
    require(apart(bias, 0, by=0.05), (bias > 0) == overstated)

    cost = draw.pick([15, 25, 35])
    utilities, blind = 100 * passes - [0, cost], 100 * np.array(doing) - [0, cost]
    value = np.array([1 - strong, strong]) @ utilities.max(axis=1) - blind.max()
    require(apart(*blind, by=1), apart(value, 0, by=1))
    return locals() | draw.suitable(_adjustment_sets)


def _adjustment_sets(draw: Draws) -> Facts:
    shape = draw.dag("ABCDEF", 7)
    x, y = draw.pick((a, b) for a, b in shape.edges if any(p.colliders for p in _back_doors(shape, a, b, ())))
    others = [v for v in shape if v not in (x, y)]
    dag = nx.relabel_nodes(shape, dict(zip([*others, x, y], "ABCDXY", strict=True)))
    back, below = nx.DiGraph(dag), nx.descendants(dag, "X")
    back.remove_edges_from(list(dag.out_edges("X")))
    sets = [*combinations("ABCD", 1), *combinations("ABCD", 2)]
    valid = {each: not below & set(each) and d_separated(back, "X", "Y", each) for each in sets}
    verdicts = draw.aim("verdicts", product([False, True], repeat=2))
    chosen = [draw.pick(each for each in sets if valid[each] == verdict) for verdict in verdicts]
    require(chosen[0] != chosen[1], not all(below & set(z) for z in chosen))
    candidates = [
        {
            "given": z,
            "valid": valid[z],
            "below": sorted(below & set(z)),
            "paths": _back_doors(dag, "X", "Y", z),
        }
        for z in chosen
    ]
    return {"dag": dag, "candidates": candidates}


def _back_doors(dag: nx.DiGraph, x: str, y: str, given: tuple[str, ...]) -> list[Path]:
    return [path for path in paths_between(dag, x, y, given) if dag.has_edge(path.nodes[1], x)]


def autoencoder(draw: Draws) -> Facts:
    w, noise, x = draw.integer(2, 3), draw.pick([1, 2, 4]), draw.pick([-5, -4, -3, 3, 4, 5])
    mu, sigma = math.copysign(draw.pick([0.5, 1, 1.5, 2]), x), draw.pick([0.2, 0.4, 0.5, 0.8])
    kl = float(kl_from_prior(np.array(mu), np.log(sigma)))
    reconstruction = Gaussian(w * mu, noise).log_pdf(x) - (w * sigma) ** 2 / (2 * noise)
    bound, evidence = reconstruction - kl, Gaussian(0, w**2 + noise).log_pdf(x)
    posterior = Gaussian(0, 1).update([x / w], noise / w**2)
    require(apart(bound, evidence, by=0.1), apart(x, w * mu, by=0.5), evidence - bound < math.pi)
    epsilon = draw.pick([-1, -0.5, 0.5, 1])
    z = mu + sigma * epsilon
    slope, mean_slope = w * (x - w * z) / noise, w * (x - w * mu) / noise
    beta = draw.pick([2, 4, 5, 10])
    best_mu = Gaussian(0, 1).update([x / w], beta * noise / w**2).mean()
    return locals()
