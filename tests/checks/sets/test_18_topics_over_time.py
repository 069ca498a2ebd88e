"""The solutions of set 18 against joint Gaussians, SciPy's Riccati solver and a dense Newton step."""

import numpy as np
import pytest
from scipy import linalg, optimize, special, stats
from support import tasks_in

tasks = tasks_in("18_topics_over_time")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def homing_prior(m, v, a, drift, T):
    """The mean and covariance of T yearly states, as a linear map of the first state and the steps."""
    lags = np.subtract.outer(np.arange(T), np.arange(T))
    mix = np.tril(a ** np.abs(lags))
    return mix[:, 0] * m, mix @ np.diag([v, *[drift] * (T - 1)]) @ mix.T


def conditioned(mean, C, y, noise):
    seen = ~np.isnan(y)
    gain = C[:, seen] @ np.linalg.inv(C[np.ix_(seen, seen)] + noise * np.eye(seen.sum()))
    return mean + gain @ (y - mean)[seen], np.diag(C - gain @ C[seen])


def walk_covariance(times, drift, v_0):
    return v_0 + drift * (np.minimum.outer(times, times) - times[0])


@each_case(tasks.shares_by_period)
def test_shares_are_means_over_the_tokens(case):
    theta, years = (np.repeat(case[name], case["lengths"], axis=0) for name in ("theta", "years"))
    for t, row in enumerate(tasks.shares_by_period.solution(**case)):
        own = theta[(case["edges"][t] <= years) & (years < case["edges"][t + 1])]
        assert row == pytest.approx(own.mean(axis=0)) if len(own) else row is None


@each_case(tasks.steady_gain)
def test_steady_gain_solves_the_riccati_equation(case):
    step, noise = case["drift"] * case["gap"], case["noise"]
    P = linalg.solve_discrete_are(1, 1, step, noise).item() if step > 1e-6 else np.sqrt(step * noise)
    assert tasks.steady_gain.solution(**case) == pytest.approx(P / (P + noise), rel=1e-5)


@each_case(tasks.homing_step)
def test_homing_step_conditions_the_joint_gaussian(case):
    prior = homing_prior(case["m"], case["v"], case["a"], case["drift"], case["gap"] + 1)
    y = np.array([None] * case["gap"] + [case["y"]], dtype=float)
    means, variances = conditioned(*prior, y, case["noise"])
    assert tasks.homing_step.solution(**case) == pytest.approx((means[-1], variances[-1]))


@pytest.mark.parametrize("a", [0.3, 0.8, 1.0])
def test_homing_smoother_conditions_the_joint_gaussian(a):
    y, prior = np.array([3, np.nan, -1, 4, 6]), homing_prior(2, 3, a, 1.5, 5)
    so_far = [conditioned(*prior, np.where(np.arange(5) <= t, y, np.nan), 2) for t in range(5)]
    m, v = np.array([(means[t], variances[t]) for t, (means, variances) in enumerate(so_far)]).T
    assert np.allclose(tasks.homing_smoother.solution(m, v, a, 1.5), so_far[-1])


@each_case(tasks.walk_log_likelihood)
def test_walk_log_likelihood_is_the_joint_density(case):
    T = len(case["y"])
    C = walk_covariance(case["times"], case["drift"], case["v_0"]) + case["noise"] * np.eye(T)
    density = stats.multivariate_normal(np.full(T, case["m_0"]), C)
    assert tasks.walk_log_likelihood.solution(**case) == pytest.approx(density.logpdf(case["y"]))


@each_case(tasks.log_odds_step)
def test_log_odds_step_is_newtons(case):
    eta, precision = case["eta"], np.linalg.inv(walk_covariance(case["times"], case["drift"], 25))

    def gradient(eta):
        return case["hits"] - case["trials"] * special.expit(eta) - precision @ eta

    newton = eta - np.linalg.solve(optimize.approx_fprime(eta, gradient), gradient(eta))
    assert tasks.log_odds_step.solution(**case) == pytest.approx(newton, abs=1e-5)
