"""The captions of lecture 09's widgets give values that are known by other means."""

import numpy as np
import pytest
from scipy import optimize, special
from widgets.reading import numbers

from pgmcourse.datasets import load_horse, load_network
from pgmcourse.networks import Factor, MarkovNetwork, belief_propagation, grid_network, mean_field
from pgmcourse.widgets import mean_field_climb, picture_denoising, sampler_race

SPINS = [-1, 1]
FINDINGS = {"BP": "LOW", "CVP": "HIGH", "HRBP": "LOW", "HISTORY": "TRUE", "PAP": "HIGH", "EXPCO2": "HIGH"}
CLEAN = np.where(load_horse(), 1, -1)
NOISY = np.where(np.random.default_rng(0).random(CLEAN.shape) < 0.2, -CLEAN, CLEAN)


def two_pixels(a):
    return MarkovNetwork([Factor({1: SPINS}, [2, 3]), Factor({1: SPINS, 2: SPINS}, [[a, 1], [1, a]])])


def grid(coupling):
    pixels = np.where(NOISY[..., None] == SPINS, 0.8, 0.2)
    return grid_network(pixels, np.exp(coupling * np.outer(SPINS, SPINS)), SPINS)


@pytest.fixture(scope="module")
def race():
    return sampler_race(load_network("alarm"), FINDINGS, "HYPOVOLEMIA", "TRUE")


@pytest.fixture(scope="module")
def denoising():
    return picture_denoising(CLEAN, grid)


def test_gibbs_is_last_with_one_finding(race):
    _, odds, rejection, weighting, gibbs = numbers(race, count=1, draws=3000)
    assert odds == 2.6
    assert gibbs > max(rejection, weighting)
    assert rejection == pytest.approx(np.sqrt(2 / np.pi * 0.267 * 0.733 * odds / 3000), rel=0.6)


def test_gibbs_is_first_with_six_findings(race):
    _, odds, silent, runs, weighting, gibbs = numbers(race, count=6, draws=10_000)
    assert (odds, silent) == (3e6, runs)
    assert gibbs < 0.03 < 0.1 < weighting


def test_mean_field_is_exact_for_independent_pixels():
    assert numbers(mean_field_climb(two_pixels), agreement=1)[2:] == [0.6, 0.6, 0]


@pytest.mark.parametrize("a", [2, 8, 100])
def test_mean_field_reaches_the_least_kl(a):
    p = np.array([[2 * a, 2], [3, 3 * a]]) / (5 * a + 5)

    def kl(logits):
        first, second = special.expit(logits)
        return special.rel_entr(np.outer([1 - first, first], [1 - second, second]), p).sum()

    best = optimize.minimize(kl, [1, 1])
    found = numbers(mean_field_climb(two_pixels), agreement=a)[2:]
    assert found == pytest.approx([0.6, special.expit(best.x[0]), best.fun], abs=0.006)


def test_overconfidence_that_the_lecture_quotes():
    assert numbers(mean_field_climb(two_pixels), agreement=100)[3:] == [0.99, 0.5]


def test_weak_coupling_cleans_nothing(denoising):
    assert numbers(denoising, sweeps=100, coupling=0.1) == pytest.approx([np.sum(NOISY != CLEAN)] * 3, abs=5)


def test_wrong_pixels_that_the_lecture_quotes(denoising):
    couplings = denoising.controls["coupling"].options
    wrong = np.array([numbers(denoising, sweeps=100, coupling=coupling) for coupling in couplings])
    assert [couplings[best] for best in wrong.argmin(axis=0)] == [0.5] * 3
    assert wrong.min(axis=0) == pytest.approx([140] * 3, abs=10)
    assert wrong[-1, 1:].tolist() == [163, 379]
    assert wrong[-1].argmin() == 1


def test_going_back_replays_the_same_run(denoising):
    before = numbers(denoising, sweeps=3, coupling=0.3)
    numbers(denoising, sweeps=50)
    assert numbers(denoising, sweeps=3) == before


def test_mean_field_stops_on_a_lower_peak_when_the_coupling_is_strong():
    network = grid(2.0)
    x = np.where(belief_propagation(network, max_iter=100).array[:, 1] > 0.5, 1, -1).reshape(CLEAN.shape)
    agreement = np.sum(x[1:] * x[:-1]) + np.sum(x[:, 1:] * x[:, :-1])
    # A q that is certain of one picture has no entropy, so its bound is that picture's log-score.
    assert 2.0 * agreement + np.log(np.where(x == NOISY, 0.8, 0.2)).sum() > mean_field(network).objective
