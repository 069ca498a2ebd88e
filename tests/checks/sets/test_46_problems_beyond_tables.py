"""The keys and model answers of set 46 against enumeration and matrix algebra, and other models that fit."""

from itertools import product

import numpy as np
import pytest
from numpy.linalg import inv
from scipy.linalg import block_diag
from scipy.special import rel_entr
from scipy.stats import entropy, norm
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import BayesianNetwork

tasks = tasks_in("46_problems_beyond_tables")
given = tasks.saturday_class.notebook.load


def network(parents, **yes):
    tables = {name: np.stack([1 - np.array(p), p], axis=-1)[..., ::-1] for name, p in yes.items()}
    flipped = {name: np.flip(table, tuple(range(table.ndim - 1))) for name, table in tables.items()}
    return BayesianNetwork(dict.fromkeys(yes, ("yes", "no")), parents, flipped)


def test_the_class_passes_in_another_order_and_harms_the_keen():
    parents = {"attends": ["keen"], "passes": ["attends", "keen"]}
    check("46.saturday_class", network(parents, keen=0.4, attends=[0, 1], passes=[[0.4, 0.9], [0.7, 0.8]]))
    net = tasks.saturday_class.solution
    contrary = net.with_table("attends", [[0, 1], [1, 0]], parents=["keen"])
    assert [each.posterior("passes")["yes"] for each in (net, contrary)] == pytest.approx([0.56, 0.78])


def test_a_class_without_confounding_cannot_predict_the_coin():
    chain = network({"attends": ["keen"], "passes": ["attends"]}, keen=0.4, attends=[0, 1], passes=[0.4, 0.8])
    with pytest.raises(CheckFailed, match="coin"):
        check("46.saturday_class", chain)


def test_the_slopes_are_the_gains_of_the_joint_gaussian():
    def by_matrices(a, b, c, effect, psi):
        W = np.zeros((5, 5))  # vigour, nearness, exercise, fitness, rating
        W[2, :2], W[3, [0, 2]], W[4, 0] = (b, a), (c, effect), 1
        T = inv(np.eye(5) - W)
        S = T @ np.diag([1, 1, 1, 1, psi]) @ T.T
        return [np.linalg.solve(S[np.ix_(B, B)], S[B, 3])[0] for B in ([2], [2, 4], [2, 1])]

    check("46.reported_slopes", by_matrices)
    assert by_matrices(3, 1, 2, 0, 1) == pytest.approx([0.18, 0.10, 1], abs=0.005)


def test_the_river_model_has_the_covariance_of_the_story():
    A, Q, C, R, P = tasks.lock_keeper.solution(4, 1.5, 2, 9, 3)
    readings = np.kron(np.eye(4), C) @ inv(np.eye(12) - np.kron(np.eye(4, k=-1), A))
    joint = readings @ block_diag(P, Q, Q, Q) @ readings.T + np.kron(np.eye(4), R)
    for (s, i, t, j), got in np.ndenumerate(joint.reshape(4, 2, 4, 2)):
        levels = 4 + 1.5 * min(s + 1 - i, t + 1 - j)
        assert got == pytest.approx(levels + 9 * (i == j == 0) + [2, 3][i] * ((s, i) == (t, j)))


def test_a_river_model_with_another_state_passes():
    def by_steps(start, step, glance, offset, card):
        A = [[1, 1, 0], [0, 0, 0], [0, 0, 1]]  # yesterday's level, today's step, the offset
        C = [[1, 1, 1], [1, 0, 0]]
        return A, np.diag([0, step, 0]), C, np.diag([glance, card]), np.diag([start, step, offset])

    check("46.lock_keeper", by_steps)


def test_the_estimate_of_the_likelihood_converges_to_the_exact_one():
    exact = norm.logpdf(given("sugar"), 0.3, np.sqrt(1.25)).sum()
    assert given("log_estimate")(0.3, 40_000, np.random.default_rng(0)) == pytest.approx(exact, abs=0.15)
    assert given("sugar").mean() == pytest.approx(0)


def test_a_noisy_chain_is_exact_only_if_it_keeps_its_estimate():
    estimates = np.array([[0.1, 1.9], [1.0, 5.0]])  # two equally likely values for each θ, with means 1 and 3
    accept = np.minimum(1, estimates.ravel() / estimates.reshape(-1, 1))
    kept = accept * np.kron(1 - np.eye(2), np.full((2, 2), 0.5))
    kept += np.diag(1 - kept.sum(axis=1))
    assert np.linalg.matrix_power(kept, 500)[0, :2].sum() == pytest.approx(0.25)
    up, down = accept[:2, 2:].mean(), accept[2:, :2].mean()
    assert down / (up + down) == pytest.approx(57 / 191)  # not the posterior's 1 / 4


def test_combined_reports_equal_one_update_with_all_the_readings():
    def update(m, P, x, C):
        gain = P @ C.T @ inv(C @ P @ C.T + np.eye(len(x)))
        return m + gain @ (x - C @ m), P - gain @ C @ P

    rng = np.random.default_rng(0)
    m, P, x, C = rng.normal(size=2), np.array([[2, 1], [1, 3.0]]), rng.normal(size=3), rng.normal(size=(3, 2))
    reports = zip(*(update(m, P, x[[k]], C[[k]]) for k in range(3)), strict=True)
    got = tasks.combine_reports.solution(m, P, *map(np.array, reports))
    for ours, theirs in zip(got, update(m, P, x, C), strict=True):
        assert ours == pytest.approx(theirs)


def test_the_false_claims_about_chains_and_precisions_have_counterexamples():
    first, second = np.eye(3)[[1, 0, 2]], np.eye(3)[[0, 2, 1]]
    assert not np.allclose(first @ second, (first @ second).T)
    assert not np.allclose(np.vstack([first[:1], second[1:]]).sum(axis=0), 1)
    residuals = np.eye(3) - np.tril(np.ones((3, 3)), -1)
    assert (residuals.T @ residuals)[0, 1] == 0


def test_a_drug_that_moves_the_marker_both_ways_is_another_counterexample():
    parents = {"marker": ["gene", "drug"], "survives": ["gene", "marker"]}
    net = network(parents, gene=0.3, drug=0.5, marker=[[0, 1], [1, 0]], survives=[[0.5, 0.5], [0, 1]])
    check("46.bad_drug", net)


def best_picture(cost_of_one, edges, w):
    def energy(x):
        return np.dot(cost_of_one, x) + w * sum(x[i] != x[j] for i, j in edges)

    return min(product([0, 1], repeat=len(cost_of_one)), key=energy)


def test_a_stroke_only_adds_ones_but_smoothing_can_bring_a_pixel_back():
    rng, edges = np.random.default_rng(0), [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]
    for _ in range(50):
        own, stroke, w = rng.normal(size=4), rng.exponential(size=4) * rng.integers(2, size=4), rng.random()
        assert np.all(np.array(best_picture(own - stroke, edges, w)) >= best_picture(own, edges, w))
    pictures = [best_picture([-1, 3, -10], edges[:2], w) for w in (0.5, 1.5, 3)]
    assert pictures == [(1, 0, 1), (0, 0, 1), (1, 1, 1)]


def test_the_mean_elbo_falls_short_of_the_ceiling_by_a_divergence_of_joints():
    rng = np.random.default_rng(0)
    data, encoder = rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(2), 3)
    joint, encoded = rng.dirichlet(np.ones(6)).reshape(3, 2), data[:, None] * encoder
    elbo = np.sum(encoded * np.log(joint / encoder))
    assert elbo == pytest.approx(-entropy(data) - rel_entr(encoded, joint).sum())
