"""The solutions of set 24 against enumeration, long decimals, SciPy and the library."""

import math
from decimal import Decimal, localcontext
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import mutual_info_score
from support import tasks_in

from pgmcourse.forensics import prc, rarest_styles
from pgmcourse.networks import BayesianNetwork, enumerate_joint

tasks = tasks_in("24_handwriting_rarity")


def each_case(task, keep=lambda case: True):
    return pytest.mark.parametrize("case", [case for case in task.cases(seed=0) if keep(case)])


def network(chain):
    states = {i: range(table.shape[-1]) for i, table in enumerate(chain)}
    return BayesianNetwork(states, {i: [i - 1] for i in states if i}, dict(enumerate(chain)))


@each_case(tasks.matching_share)
def test_matching_share_counts_distances(case):
    apart = pdist(np.where(case["table"] < 0, np.nan, case["table"]), lambda a, b: np.sum(abs(a - b) > 0))
    assert tasks.matching_share.solution(**case) == pytest.approx(np.mean(apart <= case["tolerance"]))


@each_case(tasks.two_schools)
def test_two_schools_is_a_sum_over_styles(case):
    first, second = case.values()
    assert tasks.two_schools.solution(first, first) == pytest.approx(prc(network(first)), abs=0, rel=1e-9)
    if len(first) < 10:
        p, q = (enumerate_joint(network(chain)).values for chain in (first, second))
        assert tasks.two_schools.solution(**case) == pytest.approx(np.sum(p * q))


@each_case(tasks.log_nprc)
def test_log_nprc_agrees_with_long_decimals(case):
    log_rho, n = case.values()
    with localcontext(prec=40 + int(-log_rho / 2)):
        chance = 1 - (1 - Decimal(log_rho).exp()) ** (n * (n - 1) // 2)
    assert tasks.log_nprc.solution(**case) == pytest.approx(float(chance.ln()))


def test_log_nprc_takes_a_rho_that_rounds_to_one():
    assert tasks.log_nprc.solution(-1e-20, 2) == pytest.approx(-1e-20, abs=1e-10)


@each_case(tasks.exact_nprc, lambda case: len(case["p"]) < 10)
def test_exact_nprc_is_a_sum_over_rooms(case):
    p, n = case.values()
    rooms = [room for room in product(range(len(p)), repeat=n) if len(set(room)) < n]
    assert tasks.exact_nprc.solution(**case) == pytest.approx(sum(p[list(room)].prod() for room in rooms))


def test_exact_nprc_solves_the_birthday_problem():
    assert tasks.exact_nprc.solution(np.full(365, 1 / 365), 23) == pytest.approx(0.507297, abs=1e-6)


@each_case(tasks.rarest_possible, lambda case: len(case["chain"]) < 10)
def test_rarest_possible_accepts_the_librarys_styles(case):
    theirs = [list(style) for style in rarest_styles(network(case["chain"]), case["count"]).index]
    assert tasks.rarest_possible.accept(theirs, tasks.rarest_possible.solution(**case), **case)


def test_rarest_possible_accepts_a_tie_but_no_repeat_or_nonsense():
    case = {"chain": [np.array([0.25, 0.25, 0.5])], "count": 2}
    assert tasks.rarest_possible.accept([[1], [0]], [[0], [1]], **case)
    for wrong in ([[0], [0]], [[0], [-2]], [[0], [7]], [[0], [1, 1]], [["a"], ["b"]], None, []):
        assert not tasks.rarest_possible.accept(wrong, [[0], [1]], **case)


@each_case(tasks.case_report)
def test_case_report_is_bayes_rule_on_the_joint_table(case):
    table, sizes, note, suspects, others = case.values()
    graph = nx.complete_graph(len(sizes))
    for i, j in graph.edges:
        graph.edges[i, j]["weight"] = mutual_info_score(table[:, i], table[:, j])
    edges = set(nx.bfs_edges(nx.maximum_spanning_tree(graph), 0))

    def probability(x):
        same = table == x
        steps = [((same[:, i] & same[:, j]).sum() + 1) / (same[:, i].sum() + sizes[j]) for i, j in edges]
        return (same[:, 0].sum() + 1) / (len(table) + sizes[0]) * math.prod(steps)

    styles = np.array(list(np.ndindex(*sizes)))
    p, is_note = np.array([probability(x) for x in styles]), (styles == note).all(axis=1)
    fits = [((styles == y) | (y < 0)).all(axis=1) for y in suspects]
    likelihoods = np.array([p[fit & is_note].sum() / p[fit].sum() for fit in fits])
    report = tasks.case_report.solution(**case)
    assert report["edges"] == edges
    assert report["rarity"] == pytest.approx(probability(note))
    assert report["posterior"] == pytest.approx(
        likelihoods / (likelihoods.sum() + others * probability(note))
    )
