"""The reference solutions of set 08, against enumeration, the library and networkx."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from support import tasks_in

from pgmcourse.graphs import elimination_steps
from pgmcourse.networks import Factor, MarkovNetwork

tasks = tasks_in("08_exact_inference")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=1))


def network(pairs):
    return MarkovNetwork(
        [Factor(dict(zip(names, map(range, table.shape), strict=True)), table) for names, table in pairs]
    )


def contract(pairs, kept):
    axes = sorted({name for names, _ in pairs for name in names})
    operands = [part for names, table in pairs for part in (table, [axes.index(name) for name in names])]
    return np.einsum(*operands, [axes.index(name) for name in kept])


@each_case(tasks.bucket_sum)
def test_bucket_sum_is_an_einsum(case):
    bucket = [pair for pair in case["factors"] if case["variable"] in pair[0]]
    kept = sorted({name for names, _ in bucket for name in names} - {case["variable"]})
    assert tasks.bucket_sum.solution(**case) == pytest.approx(contract(bucket, kept))


@each_case(tasks.min_fill_order)
def test_each_step_of_min_fill_adds_the_fewest_edges(case):
    graph, order = nx.Graph(case["neighbours"]), tasks.min_fill_order.solution(**case)

    def edges_after(start):
        filled = graph.copy()
        for _, around in elimination_steps(graph, start):
            filled.add_edges_from(combinations(around, 2))
        return filled.number_of_edges()

    assert sorted(order) == sorted(graph)
    for k, node in enumerate(order):
        assert node == min(sorted(order[k:]), key=lambda other: edges_after([*order[:k], other]))


@each_case(tasks.log_evidence)
def test_log_evidence_is_the_librarys(case):
    expected = network(case["factors"]).log_probability(case["evidence"])
    assert tasks.log_evidence.solution(**case) == pytest.approx(expected)


@each_case(tasks.edge_marginals)
def test_edge_marginals_are_the_librarys(case):
    net = network([*(((name,), table) for name, table in case["nodes"].items()), *case["edges"].items()])
    for edge, table in tasks.edge_marginals.solution(**case).items():
        assert table.ravel() == pytest.approx(net.posterior(list(edge)).to_numpy())


@each_case(tasks.best_diagnosis)
def test_no_diagnosis_is_more_probable(case):
    best = tasks.best_diagnosis.solution(**case)
    if len(best) < 10:
        table = contract(case["factors"], case["chosen"])
        assert table[tuple(best[name] for name in case["chosen"])] == table.max()
    else:
        links = zip(case["factors"][::2], case["factors"][1::2], strict=True)
        assert best == network([((a[0], b[0]), s @ t.T) for (a, s), (b, t) in links]).most_probable()


def test_either_side_of_a_tie_is_accepted_and_nothing_else():
    case = {"factors": [(("a", "b"), np.array([[1.0, 3], [3, 1]]))], "summed": [], "chosen": ["a", "b"]}
    expected = tasks.best_diagnosis.solution(**case)
    answers = [{"a": 0, "b": 1}, {"a": 1, "b": 0}, {"a": 0, "b": 0}, {"a": 0, "b": 5}, {"a": 0}, [0, 1]]
    assert [tasks.best_diagnosis.accept(got, expected, **case) for got in answers] == [True] * 2 + [False] * 4


@each_case(tasks.runner_up)
def test_runner_up_is_second_in_the_ranking(case):
    if len(case["order"]) < 10:
        weights = contract(case["factors"], case["order"]).ravel()
    else:  # a chain: carry the two best weights of each state along it
        weights = np.array([[0.0, 1.0]] * len(case["factors"][0][1]))
        for _, table in case["factors"]:
            weights = np.array([np.sort((weights * column[:, None]).ravel())[-2:] for column in table.T])
    assert tasks.runner_up.solution(**case) == pytest.approx(np.sort(weights.ravel())[-2])
