"""The solutions of set 17 against SciPy's Dirichlet-multinomial, enumeration and plain loops."""

from itertools import permutations

import numpy as np
import pytest
from scipy import optimize, special, stats
from support import tasks_in

tasks = tasks_in("17_latent_dirichlet_allocation")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def log_sequences(rows, prior):
    """The log-probability of one sequence with each row's counts."""
    rows = np.atleast_2d(rows)
    totals = rows.sum(axis=1)
    orders = special.gammaln(totals + 1) - special.gammaln(rows + 1).sum(axis=1)
    logs = stats.dirichlet_multinomial.logpmf(
        rows[totals > 0], prior * np.ones(rows.shape[1]), totals[totals > 0]
    )
    return logs.sum() - orders.sum()


@each_case(tasks.labelled_conditional)
def test_labelled_conditional_is_proportional_to_the_joint(case):
    N_dk, N_kw, w, current, allowed, alpha, beta = case.values()
    logs = np.full(len(N_dk), -np.inf)
    for k in allowed:
        move = np.eye(len(N_dk), dtype=int)[k] - np.eye(len(N_dk), dtype=int)[current]
        words = N_kw + np.outer(move, np.arange(N_kw.shape[1]) == w)
        logs[k] = log_sequences((N_dk + move)[allowed], alpha[allowed]) + log_sequences(words, beta)
    assert tasks.labelled_conditional.solution(**case) == pytest.approx(special.softmax(logs))


@each_case(tasks.umass)
def test_umass_counts_sets_of_documents(case):
    topic, X, n_words = case.values()
    top = sorted(range(len(topic)), key=lambda w: -topic[w])[:n_words]
    holders = [set(np.flatnonzero(X[:, w])) for w in top]
    ratios = [(len(holders[i] & holders[j]) + 1) / len(holders[i]) for j in range(n_words) for i in range(j)]
    assert tasks.umass.solution(**case) == pytest.approx(np.log(ratios).sum())


@each_case(tasks.match_topics)
def test_match_topics_has_the_least_total_variation(case):
    first, second = case.values()
    orders = permutations(range(len(second)), len(first))
    best = min(orders, key=lambda order: np.abs(first - second[list(order)]).sum())
    assert tasks.match_topics.accept(best, tasks.match_topics.solution(**case), **case)


@each_case(tasks.mixture_conditional)
def test_mixture_conditional_is_proportional_to_the_joint(case):
    x, sizes, N_kw, alpha, beta = case.values()
    choices = np.eye(len(sizes), dtype=int)
    logs = [log_sequences(sizes + z, alpha) + log_sequences(N_kw + np.outer(z, x), beta) for z in choices]
    assert tasks.mixture_conditional.solution(**case) == pytest.approx(special.softmax(logs))


@each_case(tasks.online_update)
def test_online_update_agrees_with_integrated_logarithms(case):
    def geometric_means(rows):
        logs = [[stats.beta(a, row.sum() - a).expect(np.log) for a in row] for row in rows]
        return np.exp(logs)

    batch, gamma, lambda_, N, beta, rho = case.values()
    theta, phi = geometric_means(gamma), geometric_means(lambda_)
    target = beta + N / len(batch) * phi * (theta.T @ (batch / (theta @ phi)))
    assert tasks.online_update.solution(**case) == pytest.approx(lambda_ + rho * (target - lambda_), rel=1e-5)


def test_improve_alpha_climbs_to_the_peak_of_the_marginal_likelihood():
    rng = np.random.default_rng(0)
    N_dk = rng.multinomial(rng.integers(5, 30, 40), rng.dirichlet([2, 0.5, 0.2], 40))
    alphas = [np.ones(3)]
    for _ in range(500):
        alphas.append(tasks.improve_alpha.solution(N_dk, alphas[-1]))
    assert np.all(np.diff([log_sequences(N_dk, alpha) for alpha in alphas[:20]]) > 0)
    peak = optimize.minimize(lambda logs: -log_sequences(N_dk, np.exp(logs)), np.zeros(3))
    assert alphas[-1] == pytest.approx(np.exp(peak.x), rel=1e-3)
