"""The Kalman filter and smoother against the dense joint Gaussian, in exact arithmetic where it matters."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.linalg import block_diag

from pgmcourse.datasets import load_nile
from pgmcourse.sequences import GaussianHMM, StateSpace, particle_filter
from pgmcourse.topics import kalman_filter, kalman_smoother

DAYS = pd.date_range("2020", periods=6)
TREND = {"A": [[1, 1], [0, 1]], "C": [[1, 0]], "R": [[2]], "mean": [0, 0]}


def joint(T, A, Q, C, R, mean, covariance, number=float):
    """The mean and covariance of all the states, followed by all the measurements."""
    A, Q, C, R, mean, covariance = (
        np.vectorize(number, [type(number(0)) if number is float else object])(np.array(each, float))
        for each in (A, Q, C, R, mean, covariance)
    )
    powers = [np.linalg.matrix_power(A, t) for t in range(T)]
    spread = np.block([[powers[t - s] if s <= t else 0 * A for s in range(T)] for t in range(T)])
    mix = np.vstack([spread, block_diag(*[C] * T) @ spread])
    Sigma = mix @ block_diag(covariance, *[Q] * (T - 1)) @ mix.T
    Sigma[len(spread) :, len(spread) :] += block_diag(*[R] * T)
    return mix[:, : len(A)] @ mean, Sigma


def exactly(y, **model):
    """The smoothed means and variances, in fractions."""
    mu, Sigma = joint(len(y), **model, number=Fraction)
    first = len(mu) - y.size
    for i, value in enumerate(y.ravel(), first):
        if not np.isnan(value):
            G = Sigma[i] / Sigma[i, i]
            mu, Sigma = mu + G * (Fraction(value) - mu[i]), Sigma - np.outer(G, Sigma[i])
    return (each[:first].astype(float).reshape(len(y), -1) for each in (mu, Sigma.diagonal()))


def random_model(rng, D, M, rank=None):
    def covariance(size, rank):
        root = rng.normal(size=(size, size if rank is None else rank))
        return root @ root.T

    noises = {"Q": covariance(D, rank), "R": covariance(M, None), "covariance": covariance(D, rank)}
    return {
        "A": rng.normal(0, 0.6, (D, D)),
        "C": rng.normal(size=(M, D)),
        "mean": rng.normal(size=D),
    } | noises


def holed(rng, T, M):
    y = np.where(rng.random((T, M)) < 0.25, np.nan, rng.normal(size=(T, M)))
    y[rng.integers(T)] = np.nan
    return y


@pytest.mark.parametrize("rank", [None, 1, 0])
@pytest.mark.parametrize(("D", "M"), [(1, 1), (3, 1), (2, 4), (4, 2)])
def test_agrees_with_the_joint_gaussian(D, M, rank):
    rng, T = np.random.default_rng([D, M]), 7
    model, y = random_model(rng, D, M, rank), holed(rng, T, M)
    mu, Sigma = joint(T, **model)
    filtered, smoothed = StateSpace(**model).filter(y), StateSpace(**model).smooth(y)
    for t in range(T):
        for beliefs, steps in [(filtered, t + 1), (smoothed, T)]:
            seen, state = np.flatnonzero(~np.isnan(y[:steps])), slice(t * D, t * D + D)
            B, v = T * D + seen, y.ravel()[seen] - mu[T * D + seen]
            G = Sigma[state, B] @ np.linalg.inv(S := Sigma[np.ix_(B, B)])
            np.testing.assert_allclose(beliefs.means[t], mu[state] + G @ v, atol=1e-8)
            np.testing.assert_allclose(beliefs.covariances[t], Sigma[state, state] - G @ S @ G.T, atol=1e-8)
    expected = stats.multivariate_normal(cov=S).logpdf(v)
    assert [filtered.log_likelihood, StateSpace(**model).log_likelihood(y)] == pytest.approx([expected] * 2)
    assert (np.isnan(smoothed.innovations) == np.isnan(y)).all()
    np.testing.assert_allclose(smoothed.innovations.ravel()[seen], np.linalg.solve(np.linalg.cholesky(S), v))


HARD = {
    "a smooth trend": TREND | {"Q": [[0, 0], [0, 0.5]], "covariance": 1e20 * np.eye(2)},
    "one push for both": TREND | {"Q": [[0.25, 0.5], [0.5, 1]], "covariance": np.zeros((2, 2))},
    "a known slope": TREND | {"Q": [[1, 0], [0, 0]], "covariance": [[1e18, 0], [0, 0]]},
    "a mixed view": TREND | {"C": [[0.3, 0.7]], "Q": np.eye(2), "covariance": 1e18 * np.eye(2)},
    "exact lags": TREND
    | {"A": [[0.5, 0.3], [1, 0]], "R": [[0]], "Q": [[1, 0], [0, 0]], "covariance": np.eye(2)},
}


@pytest.mark.parametrize("name", HARD)
def test_singular_noise_and_very_wide_priors_keep_their_digits(name):
    y = np.array([np.nan, 3, 1, np.nan, 4, 8, 7, np.nan])
    found, (means, variances) = StateSpace(**HARD[name]).smooth(y), exactly(y, **HARD[name])
    np.testing.assert_allclose(found.means, means, atol=1e-5)
    np.testing.assert_allclose(found.variances, variances, atol=1e-5)


def test_with_no_process_noise_the_smoother_is_a_regression_however_long_the_series():
    """The textbook's backward pass multiplies by A⁻¹ here, and so doubles its rounding error at each step."""
    A, y = np.array([[0.9, 0.3], [0.1, 0.5]]), np.random.default_rng(0).normal(size=2000)
    design = np.array([np.linalg.matrix_power(A, t)[0] for t in range(len(y))])
    found = StateSpace(A, np.zeros((2, 2)), [1, 0], 1, [0, 0], np.eye(2)).smooth(y)
    P = np.linalg.inv(np.eye(2) + design.T @ design)
    np.testing.assert_allclose(found.means[0], P @ design.T @ y)
    np.testing.assert_allclose(found.covariances[0], P)


def test_each_state_and_measurement_may_have_its_own_unit():
    rng = np.random.default_rng(1)
    model, y, u, w = (
        random_model(rng, 3, 2, rank=2),
        holed(rng, 30, 2),
        np.array([1e-9, 1, 1e9]),
        [1e9, 1e-12],
    )
    scales = {"A": np.outer(u, 1 / u), "C": np.outer(w, 1 / u), "R": np.outer(w, w), "mean": u}
    scaled = StateSpace(**{name: value * scales.get(name, np.outer(u, u)) for name, value in model.items()})
    plain, found = StateSpace(**model).smooth(y), scaled.smooth(y * w)
    np.testing.assert_allclose(found.means / u, plain.means, atol=1e-9)
    np.testing.assert_allclose(found.covariances / np.outer(u, u), plain.covariances, atol=1e-9)
    assert found.log_likelihood + (~np.isnan(y) * np.log(w)).sum() == pytest.approx(plain.log_likelihood)


def test_a_large_offset_changes_nothing():
    model, y = HARD["a smooth trend"] | {"covariance": 1e6 * np.eye(2)}, load_nile()
    far = StateSpace(**model | {"mean": [1e12, 0]}).smooth(y + 1e12)
    np.testing.assert_allclose(far.means - [1e12, 0], StateSpace(**model).smooth(y).means, atol=1e-3)


def test_lecture_18s_walks_are_the_same_filter_in_any_number_of_blocks():
    y = holed(np.random.default_rng(2), 40, 900)
    walk = StateSpace(1, 0.3, 1, 2, 5, 7)
    for walks, one in [(kalman_filter, walk.filter), (kalman_smoother, walk.smooth)]:
        means, variances = walks(y.reshape(40, 30, 30), 2, 0.3, mean=5, variance=7)
        for n in (0, 399, 400, 899):
            found, expected = np.c_[means[:, *divmod(n, 30)], variances[:, *divmod(n, 30)]], one(y[:, n])
            np.testing.assert_allclose(found, np.c_[expected.means, expected.variances])


def test_a_walks_prior_may_be_of_any_width():
    found = kalman_smoother([np.nan, 4, 9], 1, 1, variance=1e200)
    np.testing.assert_allclose(found, [[17 / 3, 17 / 3, 22 / 3], [5 / 3, 2 / 3, 2 / 3]])


def test_tables_are_matched_by_label():
    rng, states, columns = np.random.default_rng(3), list("abc"), list("uv")
    model, y = random_model(rng, 3, 2), holed(rng, 5, 2)
    axes = {"C": (columns, states), "R": (columns, columns)}
    tables = {
        name: pd.DataFrame(model[name], *axes.get(name, (states, states))).iloc[::-1]
        for name in model.keys() - {"mean"}
    }
    found = StateSpace(**tables, mean=pd.Series(model["mean"], states)[::-1])
    np.testing.assert_allclose(
        found.smooth(pd.DataFrame(y, columns=columns)).means, StateSpace(**model).smooth(y).means
    )


@pytest.mark.parametrize(
    ("change", "y", "message"),
    [
        ({"Q": 1}, [1], r"Q has shape \(\), but mean and C need it to have shape \(2, 2\)"),
        ({"Q": [[1, 2], [2, 1]]}, [1], "Q must be a covariance"),
        ({"Q": [[0, 1e-20], [1e-20, 1e-20]]}, [1], "Q must be a covariance"),
        ({"covariance": [[1, 0], [0.5, 1]]}, [1], "covariance must be a covariance"),
        ({"R": -1e-20}, [1], "R must be a covariance"),
        ({}, [[1, 2]], r"needs the shape \(T, 1\)"),
        ({}, [], "one or more steps"),
        ({}, [np.inf], "y must be NaN or at most"),
        ({"R": 0, "Q": np.zeros((2, 2))}, [1, 2, 3], r"y\[2, 0\] .* has no density"),
        ({"C": [[0.3, 0.7]] * 2, "R": np.zeros((2, 2))}, [[1, 1]], r"y\[0, 1\] .* has no density"),
        ({"covariance": 1e40 * np.eye(2)}, [1, 2, 3], "too wide for the data's unit"),
        ({"A": 10 * np.eye(2)}, [1] * 400, "overflows"),
        ({"C": np.ones((400, 2)), "R": np.eye(400)}, np.ones((2000, 400)), "are too many"),
    ],
)
def test_what_is_refused(change, y, message):
    with pytest.raises(ValueError, match=message):
        StateSpace(**TREND | {"Q": np.eye(2), "covariance": np.eye(2)} | change).smooth(y)


def test_two_sensors_are_explained():
    with pytest.raises(ValueError, match=r"C=\[\[1\], \[1\]\] and R=np.diag"):
        StateSpace(1, 1, [1, 1], [1, 4], 0, 1)


@pytest.mark.parametrize(
    "dates",
    [
        *(pd.date_range("2020-01-01", periods=12, freq=step) for step in ("h", "W", "B", "MS", "BME", "YS")),
        pd.date_range("2020-03-25", periods=12, tz="Europe/London"),
        pd.date_range("2020-01-01", periods=12, freq="MS") + pd.Timedelta(days=14),
        pd.date_range("2020-01-01", periods=12).date,
        pd.period_range("2020-01", periods=12, freq="M"),
        pd.to_timedelta(range(12), unit="s"),
    ],
)
def test_dates_must_rise_in_even_steps(dates):
    walk, y = StateSpace(1, 1, 1, 1, 0, 1), pd.Series(np.arange(12.0), list(dates))
    assert walk.log_likelihood(y) == walk.log_likelihood(y.to_numpy())
    for uneven in (y.drop(y.index[5]), y.iloc[::-1], y.iloc[[0, 0, 1]]):
        with pytest.raises(ValueError, match=r"even steps.*asfreq|rising order.*sort_index"):
            walk.filter(uneven)


@pytest.mark.parametrize(
    "index",
    [
        range(1871, 1883),
        np.round(np.arange(12) / 30, 3),
        pd.date_range("2020-03-01", periods=12, tz="America/New_York").astype(str),
        pd.CategoricalIndex(pd.date_range("2020", periods=12).astype(str)),
    ],
    ids=["years", "rounded seconds", "text", "categories"],
)
def test_a_gap_in_an_index_of_numbers_or_of_dates_as_text_is_refused(index):
    walk, y = StateSpace(1, 1, 1, 1, 0, 1), pd.Series(np.arange(12.0), index).rename_axis("when")
    assert walk.log_likelihood(y) == walk.log_likelihood(y.to_numpy())
    for uneven in (y.drop(y.index[5]), y.drop(y.index[5]).rename_axis(None), y.iloc[::-1]):
        with pytest.raises(ValueError, match=r"even steps|rising order"):
            walk.filter(uneven)


def test_row_numbers_that_sorting_has_shuffled_are_no_clock():
    walk, y = StateSpace(1, 1, 1, 1, 0, 1), pd.Series([3.0, 1, 4, 1, 5])
    for moved in (y.sort_values(), y[::-1]):
        assert walk.log_likelihood(moved) == walk.log_likelihood(moved.to_numpy())


@pytest.mark.parametrize(
    "index",
    [DAYS, range(2000, 2006), pd.MultiIndex.from_product([["a"], DAYS])],
    ids=["days", "years", "a place and days"],
)
def test_no_model_takes_a_series_with_the_newest_date_first(index):
    y = pd.Series([3.0, 1, 4, 1, 5, 9], index)[::-1]
    with pytest.raises(ValueError, match="rising order"):
        GaussianHMM().fit([y])
    with pytest.raises(ValueError, match="rising order"):
        particle_filter(y, lambda N, rng: np.zeros(N), lambda z, rng: z, lambda x, z: 0 * z)


def test_a_mean_that_rounding_would_wipe_out_is_refused():
    doubling = StateSpace(2, 1, 1, 1, 1, 1)
    assert doubling.filter([np.nan] * 30 + [3]).means[-1] == pytest.approx(3, abs=1e-5)
    with pytest.raises(ValueError, match=r"step 58.*rounding error"):
        doubling.smooth([np.nan] * 58 + [3])
    with pytest.raises(ValueError, match=r"step 0.*rounding error"):
        StateSpace(1, 1, 1, 1, 1e18, 1e24).filter([3])
    exact = StateSpace(1, 1, 1, 0, 5, 1).filter([0])
    assert (exact.means.item(), exact.variances.item()) == (0, 0)


@pytest.mark.peer
@pytest.mark.parametrize("kind", ["local level", "smooth trend"])
def test_the_nile_with_gaps_agrees_with_statsmodels(kind):
    from statsmodels.tsa.statespace.structural import UnobservedComponents

    flow = load_nile().to_numpy(copy=True)
    flow[20:40] = np.nan
    peer, D = UnobservedComponents(flow, kind), 1 + ("trend" in kind)
    peer.ssm.initialize_known(np.zeros(D), 1e7 * np.eye(D))
    theirs, A = peer.smooth([15099, 1469]), np.triu(np.ones((D, D)))
    ours = StateSpace(A, np.diag([0, 1469][-D:]), np.eye(D)[0], 15099, np.zeros(D), 1e7 * np.eye(D))
    np.testing.assert_allclose(ours.filter(flow).means, theirs.filtered_state.T)
    np.testing.assert_allclose(ours.smooth(flow).means, theirs.smoothed_state.T)
    np.testing.assert_allclose(
        ours.smooth(flow).covariances, theirs.smoothed_state_cov.T, rtol=1e-6, atol=1e-4
    )
    assert ours.log_likelihood(flow) == pytest.approx(theirs.filter_results.llf_obs.sum())
