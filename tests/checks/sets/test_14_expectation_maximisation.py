"""The solutions of set 14 against SciPy's distributions, scikit-learn, and the likelihoods that EM climbs."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.mixture import GaussianMixture
from support import tasks_in

tasks = tasks_in("14_expectation_maximisation")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


@each_case(tasks.partly_labelled)
def test_partly_labelled_has_the_odds_of_bayes_rule(case):
    r = tasks.partly_labelled.solution(**case)
    assert r.sum(axis=1) == pytest.approx(1)
    for row, logs, label in zip(r, case["log_densities"], case["labels"], strict=True):
        if label >= 0:
            assert row[label] == 1
        else:
            assert row / row[0] == pytest.approx(
                np.exp(logs - logs[0]) * case["weights"] / case["weights"][0]
            )


@each_case(tasks.lower_bound)
def test_lower_bound_is_the_likelihood_less_the_kl(case):
    gap = stats.entropy(case["q"], np.exp(case["log_joint"]), axis=1).sum()
    ell = special.logsumexp(case["log_joint"], axis=1).sum()
    assert tasks.lower_bound.solution(**case) == pytest.approx(ell - gap)


@pytest.mark.parametrize("shape", ["full", "tied", "diag", "spherical"])
def test_mixture_bic_agrees_with_scikit_learn(shape):
    X = np.random.default_rng(0).normal(size=(60, 4))
    fit = GaussianMixture(3, covariance_type=shape, random_state=0).fit(X)
    assert tasks.mixture_bic.solution(60 * fit.score(X), 60, 3, 4, shape) == pytest.approx(-fit.bic(X) / 2)


@each_case(tasks.tied_m_step)
def test_no_nudge_improves_the_tied_m_step(case):
    def objective(weights, means, Sigma):
        logs = np.column_stack([stats.multivariate_normal(mu, Sigma).logpdf(case["X"]) for mu in means])
        return np.sum(case["r"] * (logs + np.log(weights / weights.sum())))

    best, rng = tasks.tied_m_step.solution(**case), np.random.default_rng(0)
    for _ in range(10):
        weights, means, Sigma = (part + rng.normal(0, 1e-4, part.shape) for part in best)
        assert objective(weights, means, (Sigma + Sigma.T) / 2) < objective(*best)


@each_case(tasks.poisson_em_round)
def test_poisson_em_round_maximises_the_expected_log_likelihood(case):
    counts, lengths, weights, rates = case.values()
    logs = np.log(weights) + stats.poisson.logpmf(counts[:, None], np.outer(lengths, rates))
    r = special.softmax(logs, axis=1)

    def loss(rate, k):
        return -r[:, k] @ stats.poisson.logpmf(counts, rate * lengths)

    new_weights, new_rates = tasks.poisson_em_round.solution(**case)
    assert new_weights == pytest.approx(r.mean(axis=0))
    for k, rate in enumerate(new_rates):
        assert rate == pytest.approx(optimize.minimize_scalar(loss, bounds=(0, 9), args=(k,)).x, abs=1e-4)


@each_case(tasks.censored_em_round)
def test_censored_em_round_ends_at_the_maximum_likelihood(case):
    times, gave_up, mu, sigma2 = case.values()
    for _ in range(300):
        mu, sigma2 = tasks.censored_em_round.solution(times, gave_up, mu, sigma2)
    best = stats.norm.fit(stats.CensoredData.right_censored(times, gave_up))
    assert (mu, np.sqrt(sigma2)) == pytest.approx(best, abs=0.01)
