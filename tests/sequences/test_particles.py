"""The particle filter against the Kalman filter and forward-backward, and its refusals."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import norm

from pgmcourse.datasets import load_nile
from pgmcourse.networks import UnreliableEstimate
from pgmcourse.sequences import StateSpace, forward_backward, particle_filter, particle_steps
from pgmcourse.sequences.particles import systematic


def walk(step=1.0, noise=1.0, prior=1.0, shape=(), centre=0.0):
    """Independent random walks, each measured with noise."""
    return (
        lambda N, rng: rng.normal(centre, prior, (N, *shape)),
        lambda z, rng: rng.normal(z, step),
        lambda x, z: (
            np.nansum(-0.5 * ((x - z) / noise) ** 2 - np.log(noise * np.sqrt(2 * np.pi)), axis=-1)
            if shape
            else -0.5 * ((x - z) / noise) ** 2 - np.log(noise * np.sqrt(2 * np.pi))
        ),
    )


@pytest.mark.parametrize(("seed", "unit", "offset"), [(0, 1, 0), (1, 1e-9, 0), (2, 1e9, 1e15)])
def test_agrees_with_the_kalman_filter_with_holes_and_in_any_unit(seed, unit, offset):
    rng, one = np.random.default_rng(seed), unit**2 * np.eye(2)
    y = offset + unit * (rng.normal(size=(30, 2)).cumsum(axis=0) + rng.normal(size=(30, 2)))
    y[5:8], y[12, 0], y[20, 1] = np.nan, np.nan, np.nan
    exact = StateSpace(np.eye(2), one, np.eye(2), one, [offset] * 2, one).filter(y)
    found = particle_filter(y, *walk(unit, unit, unit, (2,), offset), size=5000, random_state=seed)
    assert abs((found.means - exact.means) / np.sqrt(exact.variances)).max() < 0.2
    np.testing.assert_allclose(found.variances, exact.variances, rtol=0.25)
    assert found.log_likelihood == pytest.approx(exact.log_likelihood, abs=0.5)


def test_whole_numbers_as_states_agree_with_forward_backward_even_if_move_works_in_place():
    def move(z, rng):
        z[rng.random(len(z)) < 0.1] ^= 1
        return z

    x = np.random.default_rng(0).normal(np.repeat([0, 1, 0], 8))
    exact = forward_backward(
        np.log([0.5, 0.5]), np.log([[0.9, 0.1], [0.1, 0.9]]), norm.logpdf(x[:, None], [0, 1])
    )
    model = (lambda N, rng: rng.integers(2, size=N), move, norm.logpdf)
    found = particle_filter(x, *model, size=3000, random_state=0)
    np.testing.assert_allclose(found.means, exact.filtered[:, 1], atol=0.03)
    clouds = list(particle_steps(x, *model, size=20_000, random_state=0))
    np.testing.assert_allclose([c.weights @ c.particles for c in clouds], exact.filtered[:, 1], atol=0.03)


@pytest.mark.parametrize("resample_below", [0, 0.5, 1])
def test_the_likelihood_is_unbiased_with_a_handful_of_particles(resample_below):
    y, rng = [0.5, 2, 1], np.random.default_rng(0)
    runs = (
        particle_steps(y, *walk(), 4, resample_below=resample_below, random_state=rng) for _ in range(1500)
    )
    ratios = np.exp([sum(c.log_c for c in run) for run in runs]) / np.exp(
        StateSpace(1, 1, 1, 1, 0, 1).log_likelihood(y)
    )
    assert abs(ratios.mean() - 1) < 4 * ratios.std() / np.sqrt(len(ratios)) < 0.15


@pytest.mark.parametrize("u", [0, 0.37, 1 - 1e-16])
def test_systematic_resampling_gives_each_particle_its_share_to_within_one(u):
    weights = np.r_[0, np.random.default_rng(0).dirichlet(np.full(50, 0.3)), 0, 0]
    copies = np.bincount(systematic(weights, u), minlength=53)
    assert copies.sum() == 53
    assert (abs(copies - 53 * weights) < 1).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("y", "model", "message"),
    [
        ([0, 0, 12, 0], walk(), "collapsed at step 2"),
        (np.ones((1, 30)), walk(shape=(30,)), "collapsed.* at step 0"),
        ([0.3], walk(noise=1e-4), "collapsed at step 0"),
        # Each step is mild, and the weights stay even, but the cloud is dragged beyond its own edge.
        (np.r_[np.zeros(100), np.ones(200)], walk(step=1e-4), "runs disagree"),
        (np.r_[np.zeros(100), np.ones(200)], walk(step=0), "runs disagree"),
    ],
)
def test_a_collapsed_filter_gives_no_estimate_but_keeps_its_draws(y, model, message, seed):
    found = particle_filter(y, *model, size=1000, random_state=seed)
    for estimate in ("means", "variances", "log_likelihood"):
        with pytest.raises(UnreliableEstimate, match=message):
            getattr(found, estimate)
    assert found.effective_sizes.shape == (4, len(y))
    assert len(found.last[0].particles) == 1000


def test_the_default_takes_more_particles_for_a_surprising_step():
    """A reading 3.8 deviations from its prediction, as a long series is likely to hold."""
    y = [0, 0, 0, 6.1, 5]
    with pytest.raises(UnreliableEstimate, match="Give a larger size"):
        particle_filter(y, *walk(), size=1000, random_state=0).means  # noqa: B018
    found, exact = particle_filter(y, *walk(), random_state=0), StateSpace(1, 1, 1, 1, 0, 1).filter(y)
    np.testing.assert_allclose(found.means, exact.means[:, 0], atol=0.25)
    assert found.log_likelihood == pytest.approx(exact.log_likelihood, abs=0.3)
    assert len(particle_filter([0, 1], *walk(), random_state=0).last[0].particles) == 1000


def test_the_default_still_refuses_what_no_size_can_follow():
    found = particle_filter([0, 30, 0], *walk(), random_state=0)
    assert found.effective_sizes.shape == (4, 3)
    with pytest.raises(UnreliableEstimate, match="collapsed at step 1"):
        found.means  # noqa: B018


def shift(height):
    return np.r_[np.zeros(40), np.full(40, height)]


@pytest.mark.parametrize(
    ("y", "model", "seed"),
    [(shift(5), walk(step=0.1), 3), (load_nile(), walk(1, 123, 1000, centre=1000), 2)],
    ids=["shift", "nile"],
)
def test_the_default_refuses_runs_that_all_lag_behind_the_data(y, model, seed):
    found = particle_filter(y, *model, random_state=seed)
    assert found.effective_sizes.sum(axis=0).min() > 1000  # no single step gives it away
    for estimate in ("means", "variances", "log_likelihood"):
        with pytest.raises(UnreliableEstimate, match="collapsed"):
            getattr(found, estimate)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("y", [shift(3), 0.12 * np.arange(80)], ids=["shift", "drift"])
def test_a_slow_collapse_is_refused_whether_or_not_the_runs_agree(y, seed):
    with pytest.raises(UnreliableEstimate, match=r"fewer than 40 ancestors|runs disagree"):
        particle_filter(y, *walk(step=0.1), size=4000, random_state=seed).means  # noqa: B018


@pytest.mark.parametrize("seed", range(3))
def test_the_default_takes_more_particles_for_a_shift_that_they_can_follow(seed):
    exact = StateSpace(1, 0.01, 1, 1, 0, 1).filter(shift(2))
    found = particle_filter(shift(2), *walk(step=0.1), random_state=seed)
    assert len(found.last[0].particles) > 1000
    np.testing.assert_allclose(found.means, exact.means[:, 0], atol=0.1)  # a third of a deviation
    assert found.log_likelihood == pytest.approx(exact.log_likelihood, abs=0.5)


def test_a_long_series_is_answered_though_few_of_its_first_particles_leave_descendants():
    steps, errors = np.random.default_rng(0).normal(size=(2, 1000))
    y = 0.3 * steps.cumsum() + errors
    exact = StateSpace(1, 0.09, 1, 1, 0, 1).filter(y)
    found = particle_filter(y, *walk(step=0.3), random_state=0)
    assert abs((found.means - exact.means[:, 0]) / np.sqrt(exact.variances[:, 0])).max() < 0.5
    assert found.log_likelihood == pytest.approx(exact.log_likelihood, abs=2)


def test_parents_name_the_particles_that_were_copied():
    run = particle_steps(np.ones(20), walk()[0], lambda z, rng: z, walk()[2], random_state=0)
    pairs = list(pairwise(run))
    assert {after.parents is None for _, after in pairs} == {True, False}
    for before, after in pairs:
        copied = before.particles if after.parents is None else before.particles[after.parents]
        np.testing.assert_array_equal(after.particles, copied)


def test_a_noisy_likelihood_is_refused_while_the_means_stand():
    def log_evidence(x, z):  # the same in every particle of a run, but not from run to run
        return np.full(len(z), 1000 * z.mean())

    found = particle_filter([0], walk()[0], None, log_evidence, size=1000, random_state=0)
    assert abs(found.means[0]) < 0.1
    with pytest.raises(UnreliableEstimate, match="log-likelihoods scatter"):
        found.log_likelihood  # noqa: B018


def test_a_constant_part_of_the_state_is_no_collapse():
    def start(N, rng):
        return np.c_[rng.normal(size=N), np.full(N, 0.1)]

    found = particle_filter(
        [1, 0], start, lambda z, rng: z, lambda x, z: norm.logpdf(x, z[:, 0]), random_state=0
    )
    assert found.means[:, 1].tolist() == [0.1, 0.1]


@pytest.mark.parametrize(
    ("place", "function", "message"),
    [
        (0, lambda N, rng: np.zeros((2, N)), r"start must return an array of shape \(1000,\)"),
        (1, lambda z, rng: z * np.nan, "move must return finite numbers"),
        (2, lambda x, z: z[:, None], "log_evidence must return an array of shape"),
        (2, lambda x, z: (x[1] - z) ** 2, r"gave NaN or \+inf for y\[1\]"),
        (2, lambda x, z: z - np.inf, r"no particle can explain y\[0\]"),
    ],
)
def test_a_faulty_model_is_named(place, function, message):
    model = [*walk()[:2], lambda x, z: 0 * z]
    model[place] = function
    with pytest.raises(ValueError, match=message):
        particle_filter([[0, 0], [0, np.nan]], *model)
