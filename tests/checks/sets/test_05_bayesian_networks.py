"""The solutions of set 05 against the library, networkx and brute force."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from support import tasks_in

from pgmcourse import datasets
from pgmcourse import probability as prob
from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import BayesianNetwork, enumerate_joint

tasks = tasks_in("05_bayesian_networks")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def network(parents, tables):
    return BayesianNetwork({name: range(table.shape[-1]) for name, table in tables.items()}, parents, tables)


def graph_of(parents):
    return nx.DiGraph(parents).reverse()


@each_case(tasks.state_probability)
def test_state_probability_is_an_entry_of_the_joint(case):
    joint = enumerate_joint(network(case["parents"], case["tables"]))
    assert tasks.state_probability.solution(**case) == pytest.approx(joint[case["x"]])


@each_case(tasks.count_free)
def test_count_free_is_the_dimension_left_by_the_constraints(case):
    free = 0
    for table in case["tables"].values():
        K = table.shape[-1]
        sums, zeros = np.kron(np.eye(table.size // K), np.ones(K)), np.eye(table.size)[table.ravel() == 0]
        free += table.size - np.linalg.matrix_rank(np.vstack([sums, zeros]))
    assert tasks.count_free.solution(**case) == free


def test_count_free_of_the_lectures_networks():
    for net, free in ((datasets.load_th_network(), 118), (datasets.load_network("asia"), 14)):
        assert tasks.count_free.solution({name: table.values for name, table in net.tables.items()}) == free


@each_case(tasks.parents_first)
def test_parents_first_agrees_with_networkx(case):
    graph, order = graph_of(case["parents"]), tasks.parents_first.solution(**case)
    if nx.is_directed_acyclic_graph(graph):
        assert order in nx.all_topological_sorts(graph)
    else:
        assert order == []


def test_another_topological_order_passes():
    check("05.parents_first", lambda parents: by_depth(dict(reversed(parents.items()))))


def by_depth(parents):
    depth = dict.fromkeys(parents, 0)
    for _ in parents:
        depth = {name: 1 + max((depth[v] for v in own), default=-1) for name, own in parents.items()}
    return sorted(parents, key=depth.get) if max(depth.values()) < len(parents) else []


def test_sorting_by_networkx_is_not_the_learners_own():
    with pytest.raises(CheckFailed, match="Write your own"):
        check("05.parents_first", lambda parents: list(nx.topological_sort(graph_of(parents))))


def test_draw_states_follows_the_joint():
    case, N = tasks.draw_states.cases()[-1], 20_000
    rng = np.random.default_rng(0)
    u = {name: rng.random(N) for name in case["parents"]}
    x = tasks.draw_states.solution(case["parents"], case["tables"], u)
    joint = enumerate_joint(network(case["parents"], case["tables"]))
    counts = np.zeros(joint.values.shape)
    np.add.at(counts, tuple(x[name] for name in joint.variables), 1)
    assert np.all(np.abs(counts - N * joint.values) < 5 * np.sqrt(N * joint.values) + 2)


@each_case(tasks.draw_states)
def test_each_drawn_state_owns_the_piece_in_which_u_lands(case):
    x = tasks.draw_states.solution(**case)
    for name, own in case["parents"].items():
        for n, (state, chance) in enumerate(zip(x[name], case["u"][name], strict=True)):
            row = case["tables"][name][tuple(x[parent][n] for parent in own)]
            assert row[:state].sum() <= chance < row[: state + 1].sum()


@each_case(tasks.reverse_arrow)
def test_reversed_network_has_the_same_joint(case):
    q_y, q_x = tasks.reverse_arrow.solution(**case)
    roots = {"u": prob.normalize(np.ones(len(case["p_x"]))), "v": prob.normalize(np.ones(len(case["p_y"])))}
    old = network({"x": ["u"], "y": ["v", "x"]}, roots | {"x": case["p_x"], "y": case["p_y"]})
    new = network({"y": ["u", "v"], "x": ["u", "v", "y"]}, roots | {"x": q_x, "y": q_y})
    np.testing.assert_allclose(enumerate_joint(new).values, enumerate_joint(old).values)


@each_case(tasks.fewest_parents)
def test_fewest_parents_is_the_smallest_set_that_loses_no_information(case):
    joint, order = case["joint"], case["order"]

    def uncertainty(i, given):
        return prob.conditional_entropy(prob.marginal(joint, [i, *given]).reshape(joint.shape[i], -1))

    for n, i in enumerate(order):
        subsets = (own for size in range(n + 1) for own in combinations(order[:n], size))
        smallest = next(own for own in subsets if uncertainty(i, own) < uncertainty(i, order[:n]) + 1e-13)
        assert tasks.fewest_parents.solution(**case)[i] == set(smallest)
