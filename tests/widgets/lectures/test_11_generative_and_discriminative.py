"""The captions of lecture 11's widgets give values that are known by other means, or that it quotes."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from widgets.reading import decimals

from pgmcourse.widgets import gradient_steps, penalty_strength, two_boundaries


@pytest.mark.parametrize("rho", [0, 0.9])
def test_large_samples_approach_each_methods_limit(rho):
    mu, Sigma = np.array([0.9, 0.2]), np.array([[1, rho], [rho, 1]])
    bayes, logistic, best = decimals(two_boundaries(), rho=rho, size=400)
    assert best == pytest.approx(100 * stats.norm.sf(np.sqrt(mu @ np.linalg.solve(Sigma, mu))), abs=0.05)
    assert logistic == pytest.approx(best, abs=0.3)
    assert bayes == pytest.approx(100 * stats.norm.sf(mu @ mu / np.sqrt(mu @ Sigma @ mu)), abs=0.7)


def test_errors_that_the_lecture_quotes():
    explorer = two_boundaries()
    assert decimals(explorer)[:2] == [18.0, 18.2]
    assert decimals(explorer, rho=0.9)[:2] == [21.5, 5.2]
    assert decimals(explorer, rho=0, size=10)[:2] == [21.6, 23.1]


def test_ascent_starts_at_a_coin_toss_and_needs_a_middling_step():
    explorer = gradient_steps()
    assert decimals(explorer, step=0)[0] == pytest.approx(80 * np.log(0.5), abs=0.005)
    explorer.set(step=50, eta=3)
    assert explorer.caption.endswith("which is <0.01 below the top.")
    assert decimals(explorer, step=100, eta=0.3)[1] > 0.5
    assert decimals(explorer, step=100, eta=12)[1] > 0.5


@pytest.mark.parametrize(("l2", "quoted"), [(0.1, 2.3), (0.001, 5.8)])
def test_weight_balances_the_data_against_the_prior(l2, quoted):
    x, explorer = np.array([1, 2, 3]), penalty_strength()
    root = optimize.brentq(lambda w: 2 * x @ special.expit(-w * x) - l2 * w, 0, 20)
    assert decimals(explorer, l2=l2)[0] == round(root, 1) == quoted
    assert decimals(explorer, swapped=True)[0] == 0.7
