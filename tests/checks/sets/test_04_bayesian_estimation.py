"""The solutions of set 04 against SciPy, numerical integration and brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.probability import Dirichlet

tasks = tasks_in("04_bayesian_estimation")


def each_case(task):
    return pytest.mark.parametrize("case", [tuple(case.values()) for case in task.cases(seed=0)])


@each_case(tasks.shrunk_rates)
def test_shrunk_rates_use_the_beta_with_those_moments(case):
    clicks, views, mean, sd = case
    strength = optimize.brentq(lambda s: stats.beta.std(s * mean, s * (1 - mean)) - sd, 0.01, 1e4)
    expected = stats.beta.mean(strength * mean + clicks, strength * (1 - mean) + views - clicks)
    assert_allclose(tasks.shrunk_rates.solution(*case), expected)


@each_case(tasks.running_forecasts)
def test_running_forecasts_equal_batch_updates_with_weighted_counts(case):
    sequence, alpha, memory = case
    for n, row in enumerate(tasks.running_forecasts.solution(*case)):
        counts = np.bincount(sequence[:n], memory ** np.arange(n)[::-1], minlength=len(alpha))
        assert_allclose(row, Dirichlet(alpha).update(counts).mean())


def same_source_by_conditioning(first, second, alpha):
    """p(second | first) / p(second), in which the multinomial coefficients cancel."""
    after, before = (
        stats.dirichlet_multinomial.logpmf(second, a, second.sum()) for a in (alpha + first, alpha)
    )
    return after - before


@each_case(tasks.same_source)
def test_same_source_is_what_the_first_text_says_about_the_second(case):
    assert tasks.same_source.solution(*case) == pytest.approx(same_source_by_conditioning(*case))


def test_same_source_may_not_be_borrowed_from_scipy():
    with pytest.raises(CheckFailed, match="not your own"):
        check("04.same_source", same_source_by_conditioning)


@each_case(tasks.gamma_poisson)
def test_gamma_poisson_agrees_with_integration(case):
    counts, lengths, a, b, t = case

    def integral(f):
        def integrand(rate):
            return (
                f(rate)
                * stats.gamma.pdf(rate, a, scale=1 / b)
                * stats.poisson.pmf(counts, rate * lengths).prod()
            )

        return integrate.quad(integrand, 0, 60, points=[0.5, 2], epsabs=0, epsrel=1e-7)[0]

    moments = np.array([integral(f) for f in (lambda r: r, np.square, lambda r: np.exp(-r * t))])
    new_a, new_b, p_zero = tasks.gamma_poisson.solution(*case)
    expected = [new_a / new_b, new_a * (new_a + 1) / new_b**2, p_zero]
    assert_allclose(moments / integral(np.ones_like), expected, rtol=1e-5)


@each_case(tasks.leave_one_out)
def test_leave_one_out_agrees_with_refitting(case):
    counts, alpha = case
    total = 0
    for row in counts:
        words = np.repeat(np.arange(len(alpha)), row)
        for n, word in enumerate(words):
            rest = np.bincount(np.delete(words, n), minlength=len(alpha))
            total += np.log(Dirichlet(alpha).update(rest).mean()[word])
    assert tasks.leave_one_out.solution(*case) == pytest.approx(total)


@each_case(tasks.hedged_update)
def test_hedged_update_agrees_with_the_beta_binomial(case):
    weights, a, b, clicks, views = case
    joint = weights * stats.betabinom.pmf(clicks, views, a, b)
    # Of the orderings of one more click in one more view, this share ends in a click.
    then_click = weights @ stats.betabinom.pmf(clicks + 1, views + 1, a, b) * (clicks + 1) / (views + 1)
    new_weights, forecast = tasks.hedged_update.solution(*case)
    assert_allclose(new_weights, joint / joint.sum())
    assert forecast == pytest.approx(then_click / joint.sum())
