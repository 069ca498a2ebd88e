"""The keys and model answers of set 42 against enumeration, and other models that fit its stories."""

from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit, rel_entr
from support import rejected, tasks_in

from pgmcourse import graphs
from pgmcourse.checks import check
from pgmcourse.networks import BayesianNetwork, Factor, MarkovNetwork, enumerate_joint

tasks = tasks_in("42_problems_graphs")
given = tasks.pond.notebook.load


def test_each_arrow_of_the_log_joins_a_pair_that_nothing_recorded_separates():
    story = nx.DiGraph({"storm": ["ferry", "cut"], "digger": ["cut"], "cut": ["freezer", "clock"]})
    story.add_edge("freezer", "samples")
    log = tasks.night_log.solution
    for x, y in combinations(log, 2):
        separator = nx.find_minimal_d_separator(story, x, y, restricted=set(log) - {x, y})
        assert (separator is None) == log.to_undirected().has_edge(x, y)


def test_the_log_may_turn_the_arrows_that_the_story_leaves_open():
    def turned(*arrows):
        return [edge[::-1] if edge in arrows else edge for edge in tasks.night_log.solution.edges]

    check("42.night_log", turned(("freezer", "clock"), ("storm", "ferry")))
    assert "no independence" in rejected("42.night_log", turned(("digger", "freezer"), ("digger", "clock")))
    assert "stop the ferry" in rejected("42.night_log", [])
    assert "as few" in rejected("42.night_log", list(combinations(tasks.night_log.right, 2)))


def test_the_runs_follow_from_causes_that_strike_one_by_one():
    def run(bug, busy):
        strikes = [0.1, 0.8 * (bug == "yes"), 0.5 * (busy == "yes")]
        spared = np.prod(1 - np.array(strikes))
        return np.array([spared, 1 - spared])

    causes = ["no", "yes"]
    rows = {(busy, bug): run(bug, busy) for busy in causes for bug in causes}
    night = {bug: 0.8 * run(bug, "no") + 0.2 * run(bug, "yes") for bug in causes}
    net = BayesianNetwork(
        dict.fromkeys(["night", "retry", "first"], ("pass", "fail")) | {"busy": causes, "bug": causes},
        {"first": ["busy", "bug"], "retry": ["busy", "bug"], "night": ["bug"]},
        {"bug": [0.9, 0.1], "busy": [0.8, 0.2], "first": rows, "retry": rows, "night": night},
    )
    check("42.flaky_tests", net)
    assert "afresh" in rejected("42.flaky_tests", net.with_table("retry", np.eye(2), ["first"]))
    failures = [["first"], ["first", "retry"], ["first", "night"]]
    beliefs = [net.posterior("bug", dict.fromkeys(runs, "fail"))["yes"] for runs in failures]
    assert beliefs == pytest.approx([0.33, 0.53, 0.68], abs=0.005)


def test_the_pond_has_the_storys_odds_and_may_be_written_as_one_table():
    net = tasks.pond.solution
    for house, lit, odds in [
        ("ada", [], 1 / 4),
        ("ada", ["ben", "dee"], 3),
        ("ben", ["ada", "cy"], 3),
        ("ben", ["ada", "dee"], 1),
        ("cy", ["dee"], 1 / 2),
        ("dee", ["ada"], 1),
    ]:
        others = {other: "lit" if other in lit else "dark" for other in net.variables if other != house}
        assert net.posterior(house, others)["lit"] == pytest.approx(odds / (1 + odds))
    joint = enumerate_joint(net)
    check("42.pond", MarkovNetwork([joint], dict.fromkeys(["dee", "cy", "ben", "ada"], ("lit", "dark"))))
    across = Factor(dict.fromkeys(["ada", "cy"], ("dark", "lit")), [[1, 1], [1, 2]])
    assert "across the pond" in rejected("42.pond", MarkovNetwork([joint, across]))
    assert "Ada's odds" in rejected("42.pond", MarkovNetwork([], net.states))


def test_the_roots_posterior_is_the_librarys():
    for parent, tables, seen in (case.values() for case in tasks.root_posterior.cases()):
        states = range(len(tables[1]))
        net = MarkovNetwork(Factor({parent[node]: states, node: states}, tables[node]) for node in parent)
        assert tasks.root_posterior.solution(parent, tables, seen) == pytest.approx(
            net.posterior(0, seen).to_numpy()
        )


def test_the_mended_sweep_passes_the_ring_test_that_the_draft_fails():
    draft, mended = (
        given("ring_test")(sweep, 40) for sweep in (given("sweep_draft"), tasks.spin_sweep.solution)
    )
    assert (mended - mended.loc["exact"]).abs().max().max() < 0.035
    assert ((draft - draft.loc["exact"]).abs().max() > 0.035).tolist() == [False, False, True]


def test_a_sweep_in_any_order_passes():
    def shuffled(J, h, x, u):
        rng = np.random.default_rng(0)
        for chain, numbers in zip(x, u, strict=True):
            for i in rng.permutation(len(h)):
                chain[i] = 1 if numbers[i] < expit(2 * (J[i] @ chain + h[i])) else -1
        return x

    check("42.spin_sweep", shuffled)


def small_dags(size):
    pairs = list(combinations(range(size), 2))
    for ways in product([0, 1, -1], repeat=len(pairs)):
        graph = nx.empty_graph(size, nx.DiGraph)
        graph.add_edges_from(pair[::way] for pair, way in zip(pairs, ways, strict=True) if way)
        if nx.is_directed_acyclic_graph(graph):
            yield graph


def separations(dag):
    return {
        (x, y, *z)
        for x, y, other in permutations(dag)
        for z in ([], [other])
        if nx.is_d_separator(dag, x, y, set(z))
    }


def tree_width(dag):
    return min(graphs.elimination_width(nx.moral_graph(dag), order) for order in permutations(dag))


def test_the_eight_claims_on_small_graphs():
    dags = [(dag, separations(dag), set(map(frozenset, nx.moral_graph(dag).edges))) for dag in small_dags(3)]
    pairs = list(product(dags, dags))
    rng, states = np.random.default_rng(0), range(2)
    chain = MarkovNetwork(Factor({i: states, i + 1: states}, rng.random((2, 2))) for i in (0, 1))
    joint = enumerate_joint(chain).values
    grid = nx.DiGraph(sorted(edge) for edge in nx.grid_2d_graph(11, 11).edges)  # of tree-width 11
    holds = {
        "a": all(one[2] == other[2] for one, other in pairs if one[1] == other[1]),
        "b": all(one[1] == other[1] for one, other in pairs if one[2] == other[2]),
        "c": all(tree_width(dag) == tree_width(dag.reverse()) for dag, _, _ in dags),
        "d": max(degree for _, degree in [*grid.in_degree, *grid.out_degree]) > 2,
        "e": all(other[1] <= one[1] for one, other in pairs if one[0].edges <= other[0].edges),
        "f": np.linalg.matrix_rank(joint[:, 0]) == 1,
        "g": np.linalg.matrix_rank(joint.sum(axis=1)) == 1,
        "h": np.allclose(
            joint, joint.sum(axis=2)[..., None] * joint.sum(axis=0) / joint.sum(axis=(0, 2))[:, None]
        ),
    }
    assert [claim for claim in holds if holds[claim]] == tasks.true_of_graphs.solution


def network_of(joint):
    nodes, tables = range(joint.ndim), {}
    for node in nodes:
        head = joint.sum(axis=tuple(nodes[node + 1 :])) + 1e-15
        tables[node] = head / head.sum(axis=-1, keepdims=True)
    return BayesianNetwork(dict.fromkeys(nodes, (0, 1)), {node: list(range(node)) for node in nodes}, tables)


def test_another_contrary_network_passes_and_a_tie_does_not():
    assert set(tasks.contrary.solution.most_probable().values()) == {"yes"}
    by_ones = np.indices([2] * 4).sum(axis=0)
    check("42.contrary", network_of(np.array([0.2, 0.1375, 0, 0, 0.25])[by_ones]))
    assert "than any other" in rejected(
        "42.contrary", network_of(np.array([0.25, 0.125, 0, 0, 0.25])[by_ones])
    )
    assert "two states" in rejected(
        "42.contrary", BayesianNetwork({"a": range(3)}, {}, {"a": [0.7, 0.2, 0.1]})
    )


def test_the_two_rules_of_thumb():
    zigzag = nx.DiGraph(["XC", "MC", "MD", "YD"])
    assert [nx.is_d_separator(zigzag, "X", "Y", set(seen)) for seen in ("C", "D", "CD")] == [
        True,
        True,
        False,
    ]
    for dag in (dag for dag in small_dags(4) if not graphs.v_structures(dag)):
        moral = nx.moral_graph(dag)
        for node in reversed(list(nx.topological_sort(dag))):
            assert all(moral.has_edge(*pair) for pair in combinations(moral[node], 2))
            moral.remove_node(node)


def test_the_two_divergences_choose_different_products_for_the_exclusive_or():
    p = (np.indices([2] * 3).sum(axis=0) % 2 == 0) / 4
    products = [
        np.einsum("i,j,k", *([1 - q, q] for q in each)) for each in product(np.linspace(0, 1, 5), repeat=3)
    ]
    assert min(products, key=lambda q: rel_entr(p, q).sum()) == pytest.approx(1 / 8)
    best = min(products, key=lambda q: rel_entr(q, p).sum())
    assert (best.max(), rel_entr(best, p).sum()) == pytest.approx((1, np.log(4)))


def test_weights_vary_less_than_rejections():
    net = tasks.flaky_tests.solution
    evidence = {"first": "fail", "night": "fail"}
    draws = [{"bug": bug, "busy": busy} | evidence for bug, busy in product(["yes", "no"], repeat=2)]
    q, w = (
        np.array([net.tables[a][x] * net.tables[b][x] for x in draws]) for a, b in [("bug", "busy"), evidence]
    )
    assert q @ w == pytest.approx(p := net.probability(evidence))
    assert q @ (w - p) ** 2 < p * (1 - p)
