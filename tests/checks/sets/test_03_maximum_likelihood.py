"""The solutions of set 03 against SciPy's distributions and optimisers."""

import math

import numpy as np
import pytest
from scipy import optimize, special, stats
from support import tasks_in

from pgmcourse.checks import CheckFailed, check

tasks = tasks_in("03_maximum_likelihood")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def argmax(function, low, high):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(lambda x: -function(x), bounds=(low, high), options=options).x


@each_case(tasks.bernoulli_mle)
def test_bernoulli_mle_is_the_maximum(case):
    best = argmax(lambda theta: stats.bernoulli.logpmf(case["sample"], theta).sum(), 0, 1)
    assert tasks.bernoulli_mle.solution(**case) == pytest.approx(best, abs=1e-6)


@each_case(tasks.poisson_rate)
def test_poisson_rate_is_the_maximum(case):
    best = argmax(lambda theta: stats.poisson.logpmf(case["counts"], theta * case["lengths"]).sum(), 0, 1)
    assert tasks.poisson_rate.solution(**case) == pytest.approx(best, abs=1e-7)


@each_case(tasks.poisson_log_likelihood)
def test_poisson_log_likelihood_agrees_with_scipy(case):
    expected = stats.poisson.logpmf(case["counts"], case["means"]).sum()
    assert tasks.poisson_log_likelihood.solution(**case) == pytest.approx(expected)


@each_case(tasks.tied_frequencies)
def test_tied_frequencies_are_the_maximum(case):
    counts, groups = case.values()
    best = optimize.minimize(lambda z: -counts @ special.log_softmax(z[groups]), np.zeros(groups.max() + 1))
    expected = special.softmax(best.x[groups])
    assert tasks.tied_frequencies.solution(**case) == pytest.approx(expected, abs=1e-4)


@each_case(tasks.shared_covariance)
def test_no_nearby_covariance_is_better(case):
    sample, groups = case.values()
    design = np.eye(groups.max() + 1)[groups]
    residuals = sample - design @ np.linalg.lstsq(design, sample)[0]
    best = tasks.shared_covariance.solution(**case)
    score = stats.multivariate_normal(cov=best).logpdf(residuals).sum()
    for nudge in np.eye(len(best)) + np.random.default_rng(0).normal(0, 1e-3, (20, *best.shape)):
        assert stats.multivariate_normal(cov=nudge @ best @ nudge.T).logpdf(residuals).sum() < score


@each_case(tasks.truncated_poisson_mean)
def test_truncated_poisson_mean_is_the_maximum(case):
    counts = case["counts"]
    best = argmax(lambda m: np.sum(stats.poisson.logpmf(counts, m) - stats.poisson.logsf(0, m)), 1e-6, 50)
    assert tasks.truncated_poisson_mean.solution(counts) == pytest.approx(best, rel=1e-5)


def test_truncated_mean_may_come_from_an_optimiser_with_default_settings():
    def answer(counts):
        def loss(m):
            return -np.sum(stats.poisson.logpmf(counts, m) - stats.poisson.logsf(0, m))

        return optimize.minimize_scalar(loss, bounds=(1e-6, counts.max())).x

    check("03.truncated_poisson_mean", answer)


def test_log_likelihood_may_be_a_plain_loop():
    def answer(counts, means):
        if any(x > 0 and m == 0 for x, m in zip(counts, means, strict=True)):
            return -math.inf
        return sum(
            x * math.log(m) - m - math.log(math.factorial(x)) for x, m in zip(counts, means, strict=True) if m
        )

    check("03.poisson_log_likelihood", answer)


def test_scipys_poisson_is_a_giveaway():
    with pytest.raises(CheckFailed, match="Write your own"):
        check("03.poisson_log_likelihood", lambda counts, means: stats.poisson.logpmf(counts, means).sum())
