"""The Gaussian HMM against a sum over all paths, the slope of its likelihood, and hmmlearn."""

import copy
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

from pgmcourse.datasets import load_geyser_sequence, load_share_returns
from pgmcourse.sequences import GaussianHMM

A, MEANS = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([[0.0, 2, 1], [3, 0, 1]])
ROOTS = np.array([[[1, 0, 0], [0.8, 0.6, 0], [0, 0, 1]], [[1, 0, 0], [-0.5, 1, 0], [1, 1, 0.5]]])


def simulated(T, holes=0.0, seed=0):
    rng, y = np.random.default_rng(seed), [0]
    for u in rng.random(T - 1):
        y.append(int(u > A[y[-1], 0]))
    x = MEANS[y] + np.einsum("tij,tj->ti", ROOTS[y], rng.normal(size=(T, 3)))
    x[rng.random(x.shape) < holes] = x[rng.random(T) < holes / 2] = np.nan
    return x, y


@pytest.fixture(scope="module")
def holed():
    X = [simulated(T, holes=0.3, seed=T)[0] for T in (1200, 800)]
    return X, GaussianHMM(2, pseudocount=0, tol=1e-13, n_init=1, random_state=0).fit(X)


def test_inference_with_holes_agrees_with_a_sum_over_paths(holed):
    model, x = holed[1], simulated(5)[0]
    x[1], x[2, 0], x[4, 1:] = np.nan, np.nan, np.nan
    b = np.ones((5, 2))
    for t, k in product([0, 2, 3, 4], range(2)):
        seen = ~np.isnan(x[t])
        b[t, k] = multivariate_normal(model.means_[k, seen], model.covariances_[k][seen][:, seen]).pdf(
            x[t, seen]
        )
    paths, pi, steps = (
        np.array(list(product(range(2), repeat=5))),
        model.start_.values,
        model.transitions_.values,
    )
    p = pi[paths[:, 0]] * steps[paths[:, :-1], paths[:, 1:]].prod(axis=1) * b[range(5), paths].prod(axis=1)
    assert model.log_likelihood([x, x]) == pytest.approx(2 * np.log(p.sum()))
    np.testing.assert_allclose(model.marginals(x)[1], p @ paths / p.sum(), atol=1e-12)
    assert model.predict([x]) == [paths[p.argmax()].tolist()]


def test_em_with_holes_never_falls_and_ends_at_a_peak_near_the_truth(holed):
    X, model = holed
    assert np.diff(model.history_).min() > -1e-8
    assert model.history_[-1] == pytest.approx(model.log_likelihood(X))
    np.testing.assert_allclose(model.transitions_, A, atol=0.05)
    np.testing.assert_allclose(model.covariances_, ROOTS @ ROOTS.swapaxes(1, 2), atol=0.3)
    rng = np.random.default_rng(0)
    shift, stretch, heights = rng.normal(size=(2, 3)), rng.normal(size=(2, 3, 3)), []
    for step in (-1e-5, 1e-5):
        moved = copy.copy(model)
        moved.means_ = model.means_ + step * shift
        moved.covariances_ = model.covariances_ + step * (stretch + stretch.swapaxes(1, 2))
        heights.append(moved.log_likelihood(X))
    assert abs(heights[1] - heights[0]) / 2e-5 < 0.05


def test_with_labels_each_state_gets_the_moments_of_its_own_rows():
    x, y = simulated(200)
    labels = np.array(["wet", "dry"])[y]
    model = GaussianHMM(pseudocount=0).fit([x], [labels])
    assert model.classes_.tolist() == ["dry", "wet"]
    np.testing.assert_allclose(model.means_[0], x[labels == "dry"].mean(axis=0))
    np.testing.assert_allclose(model.covariances_[1], np.cov(x[labels == "wet"].T, ddof=0))
    np.testing.assert_allclose(model.transitions_, pd.crosstab(labels[:-1], labels[1:], normalize="index"))


def test_units_offsets_and_the_order_of_columns_do_not_matter():
    table = pd.DataFrame(simulated(300, holes=0.1)[0], columns=list("abc"))
    other = table * [1e-9, 1e9, 1] + [0, 0, 1e9]
    plain, scaled = (GaussianHMM(2, n_init=1, random_state=0).fit([x]) for x in (table, other))
    np.testing.assert_allclose(scaled.marginals(other[["c", "a", "b"]]), plain.marginals(table), atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_find_the_peak_on_real_series(seed):
    """The heights are hmmlearn's, which the test of the peer checks."""
    for x, K, height in [(load_share_returns(), 2, -3493.0), (load_geyser_sequence(), 3, -1183.7)]:
        model = GaussianHMM(K, random_state=seed).fit([x])
        assert model.converged_
        assert model.log_likelihood([x]) == pytest.approx(height, abs=0.2)


@pytest.mark.parametrize(
    ("means", "deviations", "stays"),
    [
        ([0.5, 3, 2000], [0.05, 0.2, 50], 20),
        ([0.5, 3, 2000], [0.05, 0.2, 50], [4, 4, 52]),
        ([1e-3, 1, 1e3, 1e6], [1e-4, 0.1, 100, 1e5], 15),
    ],
)
def test_narrow_states_are_found_beside_wide_ones(means, deviations, stays):
    z = np.tile(np.repeat(range(len(means)), stays), 10)
    x = np.random.default_rng(0).normal(np.take(means, z), np.take(deviations, z))
    own = pd.Series(x).groupby(z)
    for labels in (None, [z]):
        model = GaussianHMM(len(means), random_state=0).fit([x], labels)
        np.testing.assert_allclose(model.means_.ravel(), own.mean(), rtol=1e-3)
        np.testing.assert_allclose(model.covariances_.ravel(), own.var(ddof=0), rtol=1e-3)
        assert not model.collapsed_.any()


def test_columns_that_determine_each_other_are_marked_and_still_labelled():
    x = np.random.default_rng(0).normal(np.repeat([0, 9], 50))
    model = GaussianHMM(2, random_state=0).fit([table := np.c_[x, 2 * x + 1]])
    assert model.collapsed_.all()
    assert model.predict([table]) == [[0] * 50 + [1] * 50]


def test_labels_in_another_order_than_their_series_are_refused():
    x, y = pd.Series([0.0, 1, 8, 9]), pd.Series(list("aabb"))
    model = GaussianHMM().fit(iter([x]), iter([y]))
    assert model.score([x], [y]) == 1
    for call in (GaussianHMM().fit, model.score, lambda X, y: model.log_probability(*X, *y)):
        with pytest.raises(ValueError, match="same row labels in different orders"):
            call([x], [y[::-1]])


def test_a_table_as_lists_is_refused_and_both_of_its_meanings_can_be_written():
    X = simulated(40)[0][:, :2].tolist()
    with pytest.raises(ValueError, match="one series of 40 steps, or 40 series of length 2"):
        GaussianHMM().fit(X)
    model = GaussianHMM(max_iter=2, random_state=0)
    assert model.fit([X]).means_.shape == (2, 2)
    assert model.fit([np.reshape(x, (-1, 1)) for x in X]).means_.shape == (2, 1)
    assert len(model.predict(X)) == 40  # a model of one column leaves no doubt


def test_a_state_on_one_repeated_value_is_held_by_the_floor_and_marked():
    x = np.r_[np.zeros(50), np.random.default_rng(0).normal(5, 1, 50)]
    model = GaussianHMM(2, random_state=0).fit([x])
    assert model.collapsed_.tolist() == [True, False]
    assert model.predict([x]) == [[0] * 50 + [1] * 50]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.arange(9.0), r"write \[x\]"),
        (np.ones((9, 2)), r"write \[x\]"),
        ([], "one or more series"),
        ([[1, 2], [[1, 2]]], r"needs the shape \(T, 1\)"),
        ([[[1, np.nan], [2, np.nan]]], "column 1 is empty"),
        ([pd.DataFrame({"a": [1, 2], "b": 3})], "column 'b' is constant"),
        ([[1, np.nan, 2]], "3 states are too many for 2 steps"),
    ],
)
def test_what_is_refused(X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        GaussianHMM(3).fit(X)


@pytest.mark.peer
@pytest.mark.parametrize(("load", "K"), [(load_share_returns, 2), (load_geyser_sequence, 3)])
def test_the_fit_is_a_fixed_point_of_hmmlearn(load, K):
    from hmmlearn import hmm

    x = pd.DataFrame(load()).to_numpy()
    ours = GaussianHMM(K, pseudocount=0, tol=1e-12, random_state=0).fit([x])
    peer = hmm.GaussianHMM(K, "full", covars_prior=0, init_params="", n_iter=5)
    peer.startprob_, peer.transmat_ = ours.start_.to_numpy(), ours.transitions_.to_numpy()
    peer.means_, peer.covars_ = ours.means_, ours.covariances_
    assert ours.log_likelihood([x]) == pytest.approx(peer.fit(x).score(x), abs=1e-5)
    np.testing.assert_allclose(ours.covariances_, peer.covars_, rtol=1e-3)
    np.testing.assert_allclose(ours.marginals(x), peer.predict_proba(x), atol=1e-3)
    assert ours.predict([x]) == [peer.predict(x).tolist()]
