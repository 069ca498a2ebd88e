"""The captions of lecture 03's widgets give values that are known by other means."""

import numpy as np
import pytest
from scipy import stats
from widgets.reading import numbers

from pgmcourse.datasets import load_old_faithful
from pgmcourse.widgets import bias_and_spread, gaussian_by_hand, likelihood_of_clicks


def test_one_view_leaves_nine_tenths_of_the_rates():
    explorer = likelihood_of_clicks()
    assert numbers(explorer, views=1, theta_true=0.95) == [1, 1, 1, 0.9]
    assert numbers(explorer, views=1, theta_true=0.05) == [0, 1, 0, 0.9]


@pytest.mark.parametrize("views", [80, 320, 1280])
def test_width_follows_the_gaussian_approximation(views):
    clicks, _, estimate, width = numbers(likelihood_of_clicks(), views=views)
    assert estimate == pytest.approx(clicks / views, abs=1e-3)
    assert width == pytest.approx(2 * np.sqrt(2 * np.log(10) * estimate * (1 - estimate) / views), abs=0.01)


def test_widths_that_the_lecture_quotes():
    explorer = likelihood_of_clicks()
    assert [numbers(explorer, views=views)[-1] for views in (20, 80, 320, 1280)] == [0.37, 0.17, 0.08, 0.04]


def test_gaps_that_the_lecture_quotes():
    explorer = gaussian_by_hand()
    assert numbers(explorer, mu=80, sigma=6)[1] == 650.72
    assert numbers(explorer, mu=71, sigma=13.5)[1] == 0.02


def test_no_setting_of_the_sliders_beats_the_one_that_the_lecture_quotes():
    waiting = load_old_faithful()["waiting"].to_numpy()
    controls = gaussian_by_hand().controls
    mus, sigmas = (np.arange(c.min, c.max + c.step / 2, c.step) for c in (controls["mu"], controls["sigma"]))
    scores = stats.norm.logpdf(waiting, mus[:, None, None], sigmas[:, None]).sum(axis=-1)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    assert (mus[row], sigmas[column]) == (71, 13.5)


def test_bias_that_the_lecture_quotes():
    explorer = bias_and_spread()
    *_, bias, spread = numbers(explorer, size=2, corrected=False)
    assert bias == -0.5
    assert numbers(explorer, corrected=True)[2:] == pytest.approx([0, 2 * spread], abs=0.011)


@pytest.mark.parametrize(("mu", "sigma"), [(80, 6), (71, 13.5), (50, 25)])
def test_scores_agree_with_scipy(mu, sigma):
    waiting = load_old_faithful()["waiting"]
    fitted = stats.norm.fit(waiting)
    yours, best = (stats.norm.logpdf(waiting, *parameters).sum() for parameters in ((mu, sigma), fitted))
    score, gap, *formula = numbers(gaussian_by_hand(), mu=mu, sigma=sigma, reveal=True)
    assert [score, gap] == pytest.approx([yours, best - yours], abs=0.005)
    assert formula == pytest.approx(fitted, abs=0.05)


@pytest.mark.parametrize("size", [2, 10, 100])
@pytest.mark.parametrize("corrected", [False, True])
def test_bias_and_spread_follow_the_chi_squared_law(size, corrected):
    variance = stats.chi2(size - 1, scale=1 / (size - corrected))
    expected = [0, size**-0.5, variance.mean() - 1, variance.std()]
    assert numbers(bias_and_spread(), size=size, corrected=corrected) == pytest.approx(expected, abs=0.03)
