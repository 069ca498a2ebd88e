"""The solutions of set 07 against networkx, einsum and enumeration."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.graphs import separated
from pgmcourse.probability import conditional_mutual_information

tasks = tasks_in("07_markov_networks")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def by_networkx(parents):
    moral = nx.moral_graph(nx.DiGraph(parents).reverse())
    return {node: set(moral[node]) for node in moral}


@each_case(tasks.moral_neighbours)
def test_moral_neighbours_agree_with_networkx(case):
    assert tasks.moral_neighbours.solution(**case) == by_networkx(**case)


def test_networkx_may_not_moralise_for_the_learner():
    with pytest.raises(CheckFailed, match="Write your own"):
        check("07.moral_neighbours", by_networkx)


@each_case(tasks.cut_off)
def test_cut_off_agrees_with_separation(case):
    graph, sources, given = nx.Graph(case["neighbours"]), case["sources"], case["given"]
    others = set(graph).difference(sources, given)
    assert tasks.cut_off.solution(**case) == {v for v in others if separated(graph, sources, v, given)}


@each_case(tasks.multiply)
def test_multiply_agrees_with_einsum(case):
    first, second = "".join(case["f_scope"]), "".join(case["g_scope"])
    expected = np.einsum(f"{first},{second}->{''.join(sorted({*first, *second}))}", case["f"], case["g"])
    np.testing.assert_array_equal(tasks.multiply.solution(**case), expected)


@each_case(tasks.log_z)
def test_log_z_agrees_with_enumeration(case):
    energies = [
        sum(table[tuple(x[i] for i in scope)] for scope, table in case["energies"])
        for x in np.ndindex(*case["sizes"])
    ]
    assert tasks.log_z.solution(**case) == pytest.approx(np.logaddexp.reduce(np.negative(energies)))


@pytest.mark.parametrize("seed", range(30))
def test_fewest_edges_agree_with_information_by_the_promised_margin(seed):
    for case in tasks.fewest_edges.cases(seed):
        joint, edges = case["joint"], tasks.fewest_edges.solution(**case)
        for i, j in combinations(range(joint.ndim), 2):
            table = np.moveaxis(joint, (i, j), (0, 1)).reshape(joint.shape[i], joint.shape[j], -1)
            nats = conditional_mutual_information(table)
            assert nats > 1e-4 if (i, j) in edges else nats < 1e-12


@each_case(tasks.fewest_edges)
def test_fewest_edges_join_the_pairs_that_interact_in_the_log_joint(case):
    logs = np.log(case["joint"])
    mixed = {(i, j): np.diff(np.diff(logs, axis=i), axis=j) for i, j in combinations(range(logs.ndim), 2)}
    assert tasks.fewest_edges.solution(**case) == {pair for pair in mixed if np.abs(mixed[pair]).max() > 1e-9}


@each_case(tasks.ising_form)
def test_ising_form_keeps_every_log_score_up_to_a_constant(case):
    couplings, fields = tasks.ising_form.solution(**case)
    gaps = []
    for index in product([0, 1], repeat=case["size"]):
        x = 2 * np.array(index) - 1
        log_score = sum(np.log(table[tuple(index[i] for i in scope)]) for scope, table in case["potentials"])
        gaps.append(log_score - x @ np.triu(couplings) @ x - fields @ x)
    assert np.ptp(gaps) < 1e-12
    np.testing.assert_array_equal(couplings, couplings.T)
    assert not couplings.diagonal().any()
