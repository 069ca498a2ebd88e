"""The reference solutions of set 02, against independent calculations."""

import itertools

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.metrics import mutual_info_score
from support import tasks_in

from pgmcourse.probability import conditional_mutual_information, marginal

tasks = tasks_in("02_probability_and_information")


def test_row_entropies_agree_with_scipy():
    for case in tasks.row_entropies.cases(0):
        assert tasks.row_entropies.solution(**case) == pytest.approx(stats.entropy(case["counts"], axis=1))


def test_carrier_risk_agrees_with_simulated_families():
    rng = np.random.default_rng(0)
    carrier = rng.random(400_000) < 0.3
    positive = rng.random(carrier.size) < np.where(carrier, 0.9, 0.15)
    affected = carrier & (rng.random((2, carrier.size)) < 0.5)
    share = carrier[positive & ~affected.any(axis=0)].mean()
    assert tasks.carrier_risk.solution(0.3, 2, 0.9, 0.15) == pytest.approx(share, abs=0.01)


def test_answer_query_agrees_with_enumeration():
    for case in tasks.answer_query.cases(0):
        joint, query, evidence = case.values()
        totals = np.zeros(joint.shape[query])
        for cell, p in np.ndenumerate(joint):
            totals[cell[query]] += p * all(cell[axis] == state for axis, state in evidence.items())
        assert tasks.answer_query.solution(**case) == pytest.approx(totals / totals.sum())


def test_is_independent_agrees_with_information_and_has_no_borderline_case():
    for seed in range(50):
        for case in tasks.is_independent.cases(seed):
            joint, i, j, given = case.values()
            table = marginal(joint, [i, j, *given]).reshape(joint.shape[i], joint.shape[j], -1)
            nats = conditional_mutual_information(table)
            assert nats < 1e-12 if tasks.is_independent.solution(**case) else nats > 1e-3


def minimiser(loss, size):
    return special.softmax(optimize.minimize(lambda logits: loss(special.softmax(logits)), np.zeros(size)).x)


@pytest.mark.parametrize("case", tasks.compromises.cases())
def test_compromises_agree_with_numerical_optimisation(case):
    ps, weights = case.values()
    q1, q2 = tasks.compromises.solution(ps, weights)
    forward = minimiser(lambda q: weights @ special.rel_entr(ps, q).sum(axis=1), len(q1))
    allowed = ps.all(axis=0)  # anywhere else, any probability makes the second sum infinite
    reverse = minimiser(lambda q: weights @ special.rel_entr(q, ps[:, allowed]).sum(axis=1), allowed.sum())
    assert q1 == pytest.approx(forward, abs=1e-3)
    assert q2[allowed] == pytest.approx(reverse, abs=1e-3)
    assert not q2[~allowed].any()


@pytest.mark.parametrize("case", tasks.merge_cheapest.cases(0))
def test_merge_cheapest_agrees_with_rewriting_the_pairs_and_has_no_tie(case):
    counts = case["counts"]
    pairs = np.repeat(np.indices(counts.shape).reshape(2, -1), counts.ravel(), axis=1)
    kept = {
        (i, j): mutual_info_score(*np.where(pairs == j, i, pairs))
        for i, j in itertools.combinations(range(len(counts)), 2)
    }
    *_, runner_up, best = sorted(kept, key=kept.get)
    i, j, merged = tasks.merge_cheapest.solution(counts)
    assert (i, j) == best
    assert kept[best] - kept[runner_up] > 1e-9
    assert merged.tolist() == stats.contingency.crosstab(*np.where(pairs == j, i, pairs)).count.tolist()


def test_worked_examples_of_the_statements():
    assert tasks.carrier_risk.solution(0.2, 1, 0.8, 0.1) == pytest.approx(0.5)
    joint = np.array([[0.1, 0.2, 0.1], [0.3, 0.1, 0.2]])
    assert tasks.answer_query.solution(joint, 1, {0: 0}) == pytest.approx([0.25, 0.5, 0.25])
    both = tasks.compromises.solution(np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([0.5, 0.5]))
    assert np.allclose(both, [[0.7, 0.3], [0.75, 0.25]])
    i, j, merged = tasks.merge_cheapest.solution(np.array([[1, 4, 2], [5, 0, 10], [2, 8, 4]]))
    assert (i, j, merged.tolist()) == (0, 2, [[9, 12], [15, 0]])
