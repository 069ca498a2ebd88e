"""The solutions of set 06 against networkx, and against joint tables written out in full."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import BayesianNetwork, enumerate_joint
from pgmcourse.probability import conditional_mutual_information

tasks = tasks_in("06_d_separation")


def cases(task):
    return task.cases(seed=0)


def graph_of(parents):
    graph = nx.empty_graph(parents, nx.DiGraph)
    graph.add_edges_from((parent, node) for node in parents for parent in parents[node])
    return graph


def subsets(nodes):
    return [set(chosen) for size in range(len(nodes) + 1) for chosen in combinations(nodes, size)]


def random_network(parents, rng, functions=()):
    tables = {}
    for node, own in parents.items():
        rows = [2] * len(own)
        exact = node in functions
        tables[node] = np.eye(2)[rng.integers(2, size=rows)] if exact else rng.dirichlet([1, 1], rows)
    return BayesianNetwork(dict.fromkeys(parents, (0, 1)), parents, tables)


def test_a_path_is_active_if_it_alone_connects_its_ends():
    for case in cases(tasks.path_is_active):
        graph, path, given = graph_of(case["parents"]), case["path"], set(case["given"])
        alone = nx.DiGraph(edge for pair in nx.utils.pairwise(path) for edge in graph.subgraph(pair).edges)
        colliders = [node for node in alone if alone.in_degree(node) == 2]
        seen = given & set(path) | {node for node in colliders if nx.descendants(graph, node) & given}
        assert tasks.path_is_active.solution(**case) != nx.is_d_separator(alone, path[0], path[-1], seen)


def test_the_blanket_is_the_only_minimal_shield():
    for case in cases(tasks.group_blanket):
        graph, group = graph_of(case["parents"]), set(case["group"])
        outside = set(graph) - group
        shields = [s for s in subsets(outside) if nx.is_d_separator(graph, group, outside - s, s)]
        blanket = tasks.group_blanket.solution(**case)
        assert blanket in shields and all(blanket <= shield for shield in shields)


def test_equivalent_graphs_agree_on_every_question():
    for case in cases(tasks.same_independences):
        first, second = graph_of(case["first"]), graph_of(case["second"])
        agree = all(
            nx.is_d_separator(first, x, y, given) == nx.is_d_separator(second, x, y, given)
            for x, y in combinations(first, 2)
            for given in subsets(set(first) - {x, y})
        )
        assert tasks.same_independences.solution(**case) == agree


def test_the_cancelling_share_levels_the_risks():
    for case in cases(tasks.cancelling_share):
        usual, careful, risk = case.values()
        share = tasks.cancelling_share.solution(**case)
        gaps = [
            sum(((1 - s) * usual + s * careful) * risk[1] - usual * risk[0])
            for s in ((0, 1) if share is None else (share,))
        ]
        assert gaps[0] * gaps[1] > 0 if share is None else gaps == pytest.approx([0])


def test_sure_independence_holds_for_all_tables_and_nothing_else_does():
    rng = np.random.default_rng(0)
    for case in cases(tasks.surely_independent):
        parents, xs, ys, given, functions = case.values()
        sure = tasks.surely_independent.solution(**case)
        # A random function is often constant, so a dependence may take many draws to show.
        joints = (enumerate_joint(random_network(parents, rng, functions)) for _ in range(5 if sure else 500))
        tables = (
            j.marginal([*xs, *ys, *given]).values.reshape(2 ** len(xs), 2 ** len(ys), -1) for j in joints
        )
        assert all(conditional_mutual_information(table) < 1e-13 for table in tables) == sure


def test_a_table_matters_if_redrawing_it_moves_the_posterior():
    rng = np.random.default_rng(0)
    for case in cases(tasks.tables_that_matter):
        parents, x, given = case.values()
        network, other = random_network(parents, rng), random_network(parents, rng)
        evidence = dict.fromkeys(given, 1)
        before = enumerate_joint(network, evidence).marginal(x).values
        after = {v: enumerate_joint(network.with_table(v, other.tables[v]), evidence) for v in parents}
        moved = {v for v in parents if np.abs(after[v].marginal(x).values - before).max() > 1e-13}
        assert tasks.tables_that_matter.solution(**case) == moved


def test_networkx_may_not_do_the_separating():
    def borrowed(parents, xs, ys, given, functions):
        return nx.is_d_separator(graph_of(parents), set(xs), set(ys), set(given))

    with pytest.raises(CheckFailed, match="Write your own"):
        check("06.surely_independent", borrowed)


def test_networkx_may_find_descendants():
    def answer(parents, path, given):
        graph = graph_of(parents)
        for a, node, b in zip(path, path[1:], path[2:], strict=False):
            if a in parents[node] and b in parents[node]:
                if not {node, *nx.descendants(graph, node)} & set(given):
                    return False
            elif node in given:
                return False
        return True

    check("06.path_is_active", answer)
