"""The solutions of set 11 against Bayes' rule, finite differences and numerical optimisation."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from support import tasks_in

from pgmcourse.checks import check

tasks = tasks_in("11_generative_and_discriminative")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def slopes(function, at, h=1e-4):
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([(function(at + nudge) - function(at - nudge)) / (2 * h) for nudge in nudges])


@each_case(tasks.log_probabilities)
def test_log_probabilities_agree_with_pairwise_sums(case):
    expected = case["scores"] - np.logaddexp.reduce(case["scores"], axis=1, keepdims=True)
    assert tasks.log_probabilities.solution(**case) == pytest.approx(expected)


@each_case(tasks.poisson_weights)
def test_poisson_weights_give_the_log_odds(case):
    w, b = tasks.poisson_weights.solution(**case)
    for x in np.random.default_rng(0).poisson(2, (10, len(w))):
        joint = np.log(case["prior"]) + stats.poisson.logpmf(x, case["means"]).sum(axis=1)
        assert w @ x + b == pytest.approx(joint[1] - joint[0])


@each_case(tasks.moved_intercepts)
def test_moved_intercepts_follow_bayes_rule(case):
    # Unit Gaussians around mu have the weights mu and the intercepts log(prior) − mu² / 2.
    mu, x = np.linspace(-1, 2, len(case["b"])), 0.7
    b = tasks.moved_intercepts.solution(np.log(case["old"]) - mu**2 / 2, case["old"], case["new"])
    joint = case["new"] * stats.norm.pdf(x, mu)
    assert special.softmax(mu * x + b) == pytest.approx(joint / joint.sum())


def test_intercepts_may_differ_by_a_constant():
    check("11.moved_intercepts", lambda b, old, new: b + np.log(new / old) - 7)


@pytest.mark.parametrize(
    "got", [[1.0], [1.0, 2.1], [1.0, 2.0, 3.0], [[1.0], [2.0]], [np.inf] * 2, [np.nan] * 2]
)
def test_intercepts_may_differ_in_no_other_way(got):
    assert not tasks.moved_intercepts.accept(got, np.array([0.0, 1.0]))


@each_case(tasks.shortlist_gradient)
def test_shortlist_gradient_agrees_with_finite_differences(case):
    def objective(W):
        p = special.softmax(case["X"] @ W.T, axis=1)
        return np.log(p.sum(axis=1, where=case["allowed"])).sum() - case["l2"] / 2 * np.sum(W**2)

    gradient = tasks.shortlist_gradient.solution(**case)
    assert gradient.ravel() == pytest.approx(slopes(objective, case["W"]), abs=1e-5)


@each_case(tasks.newton_step)
def test_newton_step_agrees_with_finite_differences(case):
    def objective(theta):
        p = special.expit(case["X"] @ theta[:-1] + theta[-1])
        return np.log(np.where(case["y"], p, 1 - p)).sum() - case["l2"] / 2 * np.sum(theta[:-1] ** 2)

    theta = case["theta"]
    hessian = slopes(lambda point: slopes(objective, point), theta)
    expected = theta - np.linalg.solve(hessian, slopes(objective, theta))
    assert tasks.newton_step.solution(**case) == pytest.approx(expected, abs=1e-4)


@each_case(tasks.updated_weights)
def test_updated_weights_are_the_mode(case):
    def surprise(w):
        data = stats.norm.logpdf(case["y"], case["X"] @ w, case["noise"] ** 0.5)
        return -data.sum() - stats.norm.logpdf(w, case["m"], case["tau2"] ** 0.5).sum()

    mode = optimize.minimize(surprise, case["m"]).x
    assert tasks.updated_weights.solution(**case) == pytest.approx(mode, abs=1e-4)
