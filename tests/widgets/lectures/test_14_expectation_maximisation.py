"""The captions of lecture 14's widgets give values that are known by other means, and that it quotes."""

import numpy as np
import pytest
from scipy import stats
from sklearn.mixture import GaussianMixture
from widgets.reading import numbers

from pgmcourse.datasets import load_old_faithful
from pgmcourse.widgets import bound_and_likelihood, digit_prototypes, geyser_em


def test_the_bound_touches_after_an_e_step_and_lies_below_after_an_m_step():
    explorer = bound_and_likelihood()
    assert numbers(explorer, step=1)[1:4] == pytest.approx([0.5, *[100 * np.log(0.5)] * 2], abs=0.005)
    _, share, bound, ell, *_ = numbers(explorer, step=2)
    assert share == 0.41
    assert ell == pytest.approx(35 * np.log(0.446) + 65 * np.log(0.554), abs=0.005)
    assert 100 * np.log(0.5) < bound < ell


@pytest.mark.parametrize(("rate", "rounds"), [(0.4, 72), (0.8, 9), (0.96, 5)])
def test_rounds_to_the_peak(rate, rounds):
    assert numbers(bound_and_likelihood(), robot_rate=rate)[-1] == rounds


def test_the_geyser_starts_end_at_two_gaussians_or_at_one():
    X, explorer = load_old_faithful().to_numpy(), geyser_em()
    two = GaussianMixture(2, tol=1e-8, random_state=0).fit(X).score(X) * len(X)
    one = stats.multivariate_normal(X.mean(axis=0), np.cov(X.T, ddof=0)).logpdf(X).sum()
    for start, ell in [("both long", two), ("crosswise", two), ("identical", one)]:
        assert numbers(explorer, start=start, step=60)[-1] == pytest.approx(ell, abs=0.05)


def test_identical_components_never_part():
    explorer = geyser_em()
    for step in range(1, explorer.controls["step"].max, 2):
        assert numbers(explorer, start="identical", step=step)[1:] == [136, 136]
        assert numbers(explorer, step=step + 1)[-1] == -1289.8


def test_the_crosswise_start_crawls_for_a_dozen_rounds():
    explorer = geyser_em()
    assert -1291 < numbers(explorer, start="crosswise", step=2)[-1] < numbers(explorer, step=24)[-1] < -1280


def test_no_start_gives_each_digit_a_component():
    explorer = digit_prototypes()
    ends = [numbers(explorer, rounds=80, start=start)[1:] for start in range(1, 6)]
    assert all(len(set(digits)) < len(digits) == 10 for _, *digits in ends)
    assert ends[0][1:] == [0, 0, 2, 3, 4, 5, 6, 7, 7, 8]
    objectives = [end[0] for end in ends]
    assert len(set(objectives)) == 5
    assert 600 < np.ptp(objectives) < 700
