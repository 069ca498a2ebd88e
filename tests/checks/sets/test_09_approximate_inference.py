"""The solutions of set 09 against enumeration, optimisation and the library's exact inference."""

import itertools
import math
from decimal import Decimal

import numpy as np
import pytest
from scipy import optimize, special, stats
from support import tasks_in

from pgmcourse.checks import check
from pgmcourse.networks import BayesianNetwork, Factor, MarkovNetwork

tasks = tasks_in("09_approximate_inference")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def as_factors(factors):
    return [Factor(dict(zip(scope, map(range, table.shape), strict=True)), table) for scope, table in factors]


@each_case(tasks.rejection_budget)
def test_budget_gives_the_relative_error(case):
    kept = tasks.rejection_budget.solution(**case) * case["p_evidence"]
    assert stats.bernoulli.std(case["theta"]) / kept**0.5 == pytest.approx(case["r"] * case["theta"])


@each_case(tasks.weighted_summary)
def test_summary_agrees_with_decimal_arithmetic(case):
    w = [Decimal(log).exp() for log in case["log_w"]]
    agreeing = sum(itertools.compress(w, case["f"]))
    expected = agreeing / sum(w), sum(w) ** 2 / sum(each**2 for each in w), (sum(w) / len(w)).ln()
    assert tasks.weighted_summary.solution(**case) == pytest.approx(list(map(float, expected)))


@each_case(tasks.proposal_weight)
def test_weight_turns_the_proposal_into_the_joint(case):
    parents, tables, x, observed, proposals = case.values()
    states = {i: range(table.shape[-1]) for i, table in tables.items()}
    set_by_hand = {i: np.broadcast_to(np.eye(len(states[i]))[x[i]], tables[i].shape) for i in observed}
    p = BayesianNetwork(states, parents, tables).probability(x)
    q = BayesianNetwork(states, parents, tables | proposals | set_by_hand).probability(x)
    assert tasks.proposal_weight.solution(**case) == pytest.approx(p / q)


@each_case(tasks.block_conditional)
def test_block_conditional_is_the_posterior(case):
    rest = {i: state for i, state in case["x"].items() if i not in case["block"]}
    exact = MarkovNetwork(as_factors(case["factors"])).posterior(case["block"], rest)
    assert tasks.block_conditional.solution(**case).ravel() == pytest.approx(exact.to_numpy())


def test_a_block_conditional_built_from_factors_passes():
    def block_conditional(factors, x, block):
        rest = {i: state for i, state in x.items() if i not in block}
        first, *others = (factor.reduce(rest) for factor in as_factors(factors))
        return math.prod(others, start=first).marginal(block).normalize().values

    check("09.block_conditional", block_conditional)


@each_case(tasks.ising_sweep)
def test_each_update_maximises_the_enumerated_bound(case):
    m = case["m"].astype(float)
    x = np.array(list(itertools.product([-1, 1], repeat=len(m))))
    log_score = x @ case["h"] + sum(coupling * x[:, i] * x[:, j] for i, j, coupling in case["edges"])

    def minus_bound(mean, i):
        q = np.prod((1 + x * np.where(np.arange(len(m)) == i, mean, m)) / 2, axis=1)
        return -(q @ log_score + special.entr(q).sum())

    for i in range(len(m)):
        m[i] = optimize.minimize_scalar(minus_bound, bounds=(-1, 1), args=(i,)).x
    assert tasks.ising_sweep.solution(**case) == pytest.approx(m, abs=1e-4)


@each_case(tasks.balanced_chain)
def test_chain_is_balanced_and_refuses_no_more_than_it_must(case):
    scores, proposal = case.values()
    chain = tasks.balanced_chain.solution(**case)
    assert scores @ chain == pytest.approx(scores)
    assert chain.sum(axis=1) == pytest.approx(1)
    for k, other in itertools.combinations(range(len(scores)), 2):
        limits = [(0, proposal[k, other]), (0, proposal[other, k])]
        best = optimize.linprog([-1, -1], A_eq=[[scores[k], -scores[other]]], b_eq=[0], bounds=limits)
        assert [chain[k, other], chain[other, k]] == pytest.approx(best.x)
