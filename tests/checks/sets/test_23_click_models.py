"""The solutions of set 23 against SciPy, variable elimination, the library's EM and enumeration."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import tasks_in

from pgmcourse import search
from pgmcourse.networks import BayesianNetwork

tasks = tasks_in("23_click_models")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def unrolled(a, s, gamma, attention):
    """R is reaching a rank, and E is examining its title."""
    parents, chance = {}, {"R0": 1.0}
    for i in range(len(a)):
        parents[f"E{i}"], chance[f"E{i}"] = [f"R{i}"], [0, attention[i]]
        parents[f"C{i}"], chance[f"C{i}"] = [f"E{i}"], [0, a[i]]
        parents[f"S{i}"], chance[f"S{i}"] = [f"C{i}"], [0, s[i]]
        parents[f"R{i + 1}"], chance[f"R{i + 1}"] = [f"R{i}", f"S{i}"], [[0, 0], [gamma, 0]]
    tables = {node: np.stack([1 - np.array(p), p], axis=-1) for node, p in chance.items()}
    return BayesianNetwork(dict.fromkeys(tables, (0, 1)), parents, tables)


def evidence(clicks):
    return {f"C{i}": int(c) for i, c in enumerate(clicks) if c >= 0}


@each_case(tasks.relevance_with_doubt)
def test_relevance_has_the_moments_of_a_product_of_betas(case):
    readings, clicks, satisfied, (yes, no) = case.values()
    a, s = (
        stats.beta(clicks + yes, readings - clicks + no),
        stats.beta(satisfied + yes, clicks - satisfied + no),
    )
    mean, deviation = tasks.relevance_with_doubt.solution(**case)
    assert [mean, deviation**2 + mean**2] == pytest.approx([a.moment(k) * s.moment(k) for k in (1, 2)])


@each_case(tasks.patchy_session)
def test_patchy_session_is_the_probability_of_the_evidence(case):
    clicks, a, s, gamma = case.values()
    exact = unrolled(a, s, gamma, np.ones(len(a))).probability(evidence(clicks))
    assert tasks.patchy_session.solution(**case) == pytest.approx(exact, rel=1e-9, abs=0)


@each_case(tasks.skimmer_examined)
def test_skimmer_examined_is_the_networks_posterior(case):
    clicks, *user = case.values()
    exact = unrolled(*user).marginals(evidence(clicks))
    assert tasks.skimmer_examined.solution(**case) == pytest.approx(
        [exact[f"E{i}"][1] for i in range(len(clicks))]
    )


def test_filling_in_stands_still_where_the_librarys_em_does():
    pages = search.result_pages({"q": [0, 1, 2, 3]}, 300, shuffle=0.5, random_state=0)
    log = search.simulate_clicks(pages, 0.4, 0.5, 0.8, random_state=1)
    fit = search.ClickDBN(attraction_prior=(0, 0), tol=1e-14, max_iter=5000).fit(log)
    columns = pd.concat([log.url.astype(int), log.click, fit.posteriors(log).examined], axis=1)
    tables = [column.to_numpy().reshape(-1, 4) for _, column in columns.items()]
    a = fit.attractiveness_.to_numpy()
    assert tasks.filled_in_m_step.solution(*tables, a) == pytest.approx(a, abs=1e-6)
    halfway = tasks.filled_in_m_step.solution(*tables, a / 2)
    assert np.all((a / 2 < halfway) & (halfway < a))


@pytest.mark.parametrize("case", tasks.filled_in_m_step.cases(seed=0)[:3])
def test_filled_in_m_step_follows_the_gradient_of_the_likelihood(case):
    shown, clicks, _, a = case.values()
    T = shown.shape[1]

    def pages(a):
        for results, row in zip(shown, clicks, strict=True):
            yield unrolled(a[results], np.full(T, 0.3), 0.8, np.ones(T)), evidence(row)

    def ell(a):
        return sum(np.log(net.probability(seen)) for net, seen in pages(a))

    examined = np.array([[net.marginals(seen)[f"E{i}"][1] for i in range(T)] for net, seen in pages(a)])
    slope = np.array([ell(a + h) - ell(a - h) for h in 1e-6 * np.eye(len(a))]) / 2e-6
    expected = a + a * (1 - a) * slope / np.bincount(shown.ravel(), minlength=len(a)).clip(1)
    assert tasks.filled_in_m_step.solution(shown, clicks, examined, a) == pytest.approx(expected, abs=1e-7)


@each_case(tasks.position_em_round)
def test_position_em_round_follows_the_gradient_of_the_likelihood(case):
    """For a coin with n tosses, EM moves θ by θ (1 − θ) / n times the slope of ℓ."""
    shown, clicks, a, attention = case.values()
    theta = np.append(a, attention)

    def ell(theta):
        return stats.bernoulli.logpmf(clicks, theta[shown] * theta[len(a) :]).sum()

    slope = np.array([ell(theta + h) - ell(theta - h) for h in 1e-6 * np.eye(len(theta))]) / 2e-6
    tosses = np.append(np.bincount(shown.ravel(), minlength=len(a)), [len(shown)] * len(attention))
    expected = theta + theta * (1 - theta) * slope / np.maximum(tosses, 1)
    assert np.concatenate(tasks.position_em_round.solution(**case)) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("case", [case for case in tasks.best_order.cases(seed=0) if len(case["a"]) < 8])
def test_best_order_beats_every_other(case):
    r, gamma = case["a"] * case["s"], case["gamma"]

    def satisfied(order):
        return r[order[0]] + (1 - r[order[0]]) * gamma[order[0]] * satisfied(order[1:]) if len(order) else 0

    best = max(map(satisfied, permutations(range(len(r)))))
    assert satisfied(tasks.best_order.solution(**case)) == pytest.approx(best)


def test_best_order_accepts_either_side_of_a_tie_and_only_permutations():
    case = {"a": np.array([0.2, 0.4, 0.9]), "s": np.array([0.4, 0.2, 0.9]), "gamma": np.full(3, 0.5)}
    tried = [[2, 0, 1], [2, 1, 0], [0, 1, 2], [2, 2, 2], [2, 0], None]
    verdicts = [tasks.best_order.accept(order, np.array([2, 0, 1]), **case) for order in tried]
    assert verdicts == [True, True, False, False, False, False]


@pytest.mark.parametrize("seed", range(20))
def test_sorting_by_relevance_gives_one_order_however_it_is_done(seed):
    for case in tasks.best_order.cases(seed):
        r = case["a"] * case["s"]
        assert np.argsort(-r, kind="stable").tolist() == np.argsort(r, kind="stable")[::-1].tolist()
