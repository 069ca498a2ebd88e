"""The Gaussian HMM's default starts, against the fit that is given the true labels.

Run as a script, this counts the failures on 400 planted problems.
"""

import numpy as np
import pytest

from pgmcourse.sequences import GaussianHMM

CYCLE = np.repeat(np.tile(range(3), 10), 30)


def shortfall(X, y, seed=0):
    known = GaussianHMM().fit(X, y)
    found = GaussianHMM(len(known.classes_), random_state=seed).fit(X)
    return known.log_likelihood(X) - found.log_likelihood(X)


def emissions(kind, K, D, rng):
    """Means and standard deviations."""
    if kind == "even":
        sd = 10 ** rng.uniform(-0.2, 0.2, (K, D))
        return rng.normal(0, 4, (K, D)), sd
    if kind == "scales":
        size = 10 ** rng.uniform(0, 6, (K, 1))
        mu = size * rng.normal(size=(K, D))
        return mu, size * 10 ** rng.uniform(-2, 0, (K, 1)) * 10 ** rng.uniform(-0.3, 0.3, (K, D))
    if kind == "concentric":
        sd = 10 ** (rng.uniform(0.5, 1.2, (K, 1)).cumsum(axis=0) + rng.uniform(-0.2, 0.2, (K, D)))
        return sd * rng.normal(size=(K, D)) * rng.choice([0, 1]), sd
    mu, sd = rng.normal(0, 1, (K, D)), np.full((K, D), 0.1)
    for k in range(K - rng.integers(1, K // 2 + 1), K):  # wide states, around the narrow ones or far off
        sd[k] = 10 ** rng.uniform(1, 5)
        mu[k] = sd[k] * rng.choice([0, 2, 100]) * rng.normal(size=D)
    return mu, sd


def planted(seed):
    """Series and labels: 2 to 6 states of at least 20 steps each, in 1 to 4 columns."""
    rng = np.random.default_rng(seed)
    K, D, T = rng.integers(2, 7), rng.integers(1, 5), rng.choice([600, 1200])
    kind, (sticky, holes, many) = rng.choice(["even", "scales", "nested", "concentric"]), rng.random(3) < 0.5
    mu, sd = emissions(kind, K, D, rng)
    L = np.eye(D) + np.tril(rng.normal(size=(K, D, D)), -1) * rng.choice([0, 1])
    L /= np.linalg.norm(L, axis=2, keepdims=True)
    pi, length = rng.dirichlet(np.full(K, 4.0)), 20 if many else T
    A = 0.93 * np.eye(K) + 0.07 * pi if sticky else rng.dirichlet(2 * K * pi, K)
    z = np.zeros(T, int)
    while np.bincount(z, minlength=K).min() < 20:
        for t in range(T):
            z[t] = rng.choice(K, p=A[z[t - 1]] if t % length else pi)
        A = 0.9 * A + 0.1 * (0.93 * np.eye(K) + 0.07 / K if sticky else 1 / K)  # more even, if tried again
    x = mu[z] + sd[z] * np.einsum("tij,tj->ti", L[z], rng.normal(size=(T, D)))
    if holes:
        x[rng.random(x.shape) < rng.choice([0.05, 0.2])] = np.nan
    return np.split(x, T // length), np.split(z, T // length)


def failures(seeds):
    return {seed: round(gap) for seed in seeds if (gap := shortfall(*planted(seed), seed)) > 10}


def test_planted_problems_are_solved():
    assert not failures(range(8))


@pytest.mark.parametrize(
    ("means", "deviations"),
    [([0, 1, 100], [0.1, 0.1, 50]), ([0, 1, 0], [0.1, 0.1, 10]), ([0, 0, 1e4], [0.1, 1, 1e3])],
)
def test_narrow_states_are_parted_inside_or_beside_a_wide_one(means, deviations):
    x = np.random.default_rng(0).normal(np.take(means, CYCLE), np.take(deviations, CYCLE))
    assert shortfall([x], [CYCLE]) < 1


def test_holes_do_not_hide_narrow_states():
    means, deviations = np.array([[0, 1, 1e6], [0.1, 0.1, 1e4]])[:, CYCLE, None]
    x = np.random.default_rng(0).normal(means, deviations, (900, 2))
    x[np.random.default_rng(99).random(x.shape) < 0.05] = np.nan
    assert shortfall([x], [CYCLE]) < 1


def test_a_lone_outlier_keeps_a_spare_state_to_itself():
    x = np.random.default_rng(0).normal(np.take([0, 1, 100], CYCLE), 0.1)
    x[400] = -9999
    model = GaussianHMM(4, random_state=0).fit([x])
    np.testing.assert_allclose(model.means_.ravel(), [-9999, 0, 1, 100], atol=0.05)
    assert model.collapsed_.tolist() == [True, False, False, False]


if __name__ == "__main__":
    print(len(failed := failures(range(10_000, 10_400))), "of 400 fell short, by these nats:", failed)
