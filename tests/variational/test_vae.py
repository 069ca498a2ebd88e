"""The VAE against finite differences, SciPy's densities, quadrature and factor analysis."""

import copy

import numpy as np
import pandas as pd
import pytest
from autograd import grad
from autograd.misc import flatten
from scipy import integrate, special, stats
from sklearn.decomposition import FactorAnalysis
from sklearn.exceptions import NotFittedError

from pgmcourse.datasets import load_digits
from pgmcourse.variational import VAE, scoring, vae

BINARY = np.array([True, False, True, False, False])


def random_weights(rng, hidden, K=2, D=5):
    arrays = [*vae.random_layers([D, *hidden, 2 * K], rng), *vae.random_layers([K, *hidden, D], rng)]
    return [each + rng.normal(0, 0.3, each.shape) for each in [*arrays, np.zeros(D)]]


def mixed_rows(rng, N):
    """Two coins and three measurements with one hidden cause."""
    a = rng.normal(size=(N, 1)) * [3, 2, -2, 1, -1] + [0, 5, 1, 0, -3]
    return np.where(BINARY, rng.random(a.shape) < special.expit(a), rng.normal(a, 0.7))


def quick(X, **settings):
    return VAE(**{"n_components": 1, "hidden": (8,), "max_iter": 3, "random_state": 0} | settings).fit(X)


@pytest.fixture(scope="module")
def rows():
    return mixed_rows(np.random.default_rng(0), 600)


@pytest.fixture(scope="module")
def model(rows):
    return quick(rows, max_iter=10)


@pytest.mark.parametrize("hidden", [(), (3,), (4, 3)])
def test_the_gradient_agrees_with_finite_differences(hidden):
    rng = np.random.default_rng(len(hidden))
    arrays, X, epsilon = random_weights(rng, hidden), mixed_rows(rng, 7), rng.normal(size=(7, 2))
    w, unflatten = flatten(arrays)

    def bound(arrays):
        return vae.elbo(vae.as_weights(arrays), X, epsilon, BINARY, beta=0.7)

    slopes = [(bound(unflatten(w + h)) - bound(unflatten(w - h))) / 2e-6 for h in 1e-6 * np.eye(len(w))]
    assert np.concatenate(grad(bound)(arrays), axis=None) == pytest.approx(slopes, rel=1e-5, abs=1e-6)


def test_the_bound_agrees_with_scipys_densities():
    rng = np.random.default_rng(0)
    weights, x = vae.as_weights(random_weights(rng, (3,), K=1)), mixed_rows(rng, 1)
    epsilon, masses = np.polynomial.hermite_e.hermegauss(20)
    epsilon, masses = epsilon[:, None], masses / masses.sum()
    mu, log_sigma = vae.encode(weights, x)
    z = mu + np.exp(log_sigma) * epsilon
    a, deviations = vae.network(weights.decoder, z), np.sqrt(1e-6 + np.exp(weights.noise))
    terms = np.where(BINARY, stats.bernoulli.logpmf(x, special.expit(a)), stats.norm.logpdf(x, a, deviations))
    expected = terms.sum(axis=1) + (stats.norm.logpdf(z) - stats.norm.logpdf(z, mu, np.exp(log_sigma)))[:, 0]
    bounds = [vae.elbo(weights, x, each[None], BINARY) for each in epsilon]
    assert masses @ bounds == pytest.approx(masses @ expected)


def test_a_linear_decoder_is_factor_analysis():
    rng = np.random.default_rng(0)
    loadings = np.array([[2, 1, 0, -1, 1, 3], [0, 1, 2, 1, -1, 0.5]])
    X = rng.normal(size=(2000, 2)) @ loadings + rng.normal(5, [1, 0.6, 1, 0.8, 0.5, 2], (2000, 6))
    ours = VAE(2, hidden=(), validation_fraction=0, n_draws=1000, random_state=0).fit(X)
    peer = FactorAnalysis(2, tol=1e-6, svd_method="lapack").fit(X)
    mean = ours.inverse_transform([[0, 0]])[0]
    W = ours.inverse_transform(np.eye(2)) - mean
    covariance = W.T @ W + np.diag(ours.noise_variance_)
    exact = stats.multivariate_normal(mean, covariance).logpdf(X)
    assert ours.converged_
    assert exact.mean() == pytest.approx(peer.score(X), abs=0.01)
    units = np.outer(X.std(axis=0), X.std(axis=0))
    assert covariance / units == pytest.approx(peer.get_covariance() / units, abs=0.08)
    assert ours.noise_variance_ == pytest.approx(peer.noise_variance_, rel=0.1)
    assert ours.score_samples(X[:100]) == pytest.approx(exact[:100], abs=0.05)
    assert ours.history_[-1] == pytest.approx(exact.mean(), abs=0.08)
    assert ours.transform(X) == pytest.approx((X - mean) @ np.linalg.solve(covariance, W.T), abs=0.25)


def test_the_score_agrees_with_quadrature(model, rows):
    z = np.linspace(-7, 7, 1401)
    means, x = model.inverse_transform(z[:, None]), rows[:30, None]
    coins = stats.bernoulli.pmf(x[..., BINARY], means[:, BINARY]).prod(axis=2)
    rest = stats.norm.pdf(x[..., ~BINARY], means[:, ~BINARY], model.noise_variance_[~BINARY] ** 0.5)
    exact = np.log(integrate.trapezoid(coins * rest.prod(axis=2) * stats.norm.pdf(z), z))
    assert model.binary_.tolist() == BINARY.tolist()
    assert model.score_samples(rows[:30]) == pytest.approx(exact, abs=0.08)
    assert model.score_samples(rows[29:30]) == pytest.approx(model.score_samples(rows[:30])[29:])


def test_a_narrow_q_does_not_lower_the_score_of_digits():
    """Draws from q alone are five nats too low here."""
    ink = load_digits()[0].reshape(-1, 64) >= 8
    fitted = quick(ink[60:], n_components=12, hidden=[32], beta=0.1, step_size=0.03, max_iter=5)
    p = fitted.inverse_transform(np.random.default_rng(1).normal(size=(50_000, 12)))
    given_z = ink[:60] @ np.log(p).T + ~ink[:60] @ np.log1p(-p).T
    assert fitted.score(ink[:60]) == pytest.approx(
        special.logsumexp(given_z, axis=1, b=1 / len(p)).mean(), abs=0.2
    )


@pytest.mark.parametrize(("beta", "shift"), [(0.01, 0), (0.1, 1)])
def test_a_poor_q_does_not_lower_the_score_where_the_prior_seldom_finds_the_posterior(beta, shift):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 8)) @ rng.normal(size=(8, 30)) + rng.normal(0, 0.5, (1000, 30))
    fitted = quick(X, n_components=8, hidden=(), beta=beta, step_size=0.03, max_iter=10)
    fitted.weights_.encoder[-1][1][:8] += shift  # moves q, and leaves p(x) as it is
    mean = fitted.inverse_transform(np.zeros((1, 8)))[0]
    W = fitted.inverse_transform(np.eye(8)) - mean
    exact = stats.multivariate_normal(mean, W.T @ W + np.diag(fitted.noise_variance_)).logpdf(X[:100])
    assert fitted.score_samples(X[:100]) == pytest.approx(exact, abs=0.1)


def test_the_score_finds_peaks_far_from_q_and_from_the_prior():
    grey = 1.0 * load_digits()[0].reshape(-1, 64)
    grey = grey[:, [len(set(column)) > 2 for column in grey[:1000].T]]
    fitted = quick(grey[:1000], n_components=2, hidden=[16], step_size=0.03, max_iter=6)
    X = grey[1000:1040].copy()
    X[range(20, 40), grey.std(axis=0).argsort()[:20]] = 50  # blots where there is seldom any ink
    axis = np.linspace(-12, 12, 401)
    z = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    means, psi = fitted.inverse_transform(z), fitted.noise_variance_
    log_joint = X / psi @ means.T - means**2 @ (0.5 / psi) + stats.norm.logpdf(z).sum(axis=1)
    exact = special.logsumexp(log_joint, axis=1, b=0.06**2) + stats.norm.logpdf(X, 0, psi**0.5).sum(axis=1)
    assert np.linalg.norm(z[log_joint.argmax(axis=1)], axis=1).max() > 5
    scores = fitted.score_samples(X)
    assert scores == pytest.approx(exact, abs=0.3)
    assert [fitted.score(x[None]) for x in X[::13]] == pytest.approx(scores[::13], abs=1e-8)


@pytest.mark.parametrize("hidden", [(), (3,), (4, 3)])
def test_a_climb_ends_at_a_peak(hidden):
    rng = np.random.default_rng(0)
    weights, X = vae.as_weights(random_weights(rng, hidden)), mixed_rows(rng, 7)
    peaks, curvatures = scoring.climb(weights, X, rng.normal(size=(7, 2)), BINARY)
    slopes = grad(lambda z: vae.log_likelihood(weights, X, z, BINARY).sum())(peaks) - peaks
    assert np.einsum("nk,nkl,nl->n", slopes, np.linalg.inv(curvatures), slopes).max() < 0.05


def test_samples_resemble_the_data(model, rows):
    drawn = model.sample(20_000, random_state=0)
    assert set(drawn[:, BINARY].ravel()) == {0, 1}
    assert drawn.mean(axis=0) == pytest.approx(rows.mean(axis=0), abs=0.2)
    assert drawn.std(axis=0) == pytest.approx(rows.std(axis=0), rel=0.1)
    assert np.corrcoef(drawn.T) == pytest.approx(np.corrcoef(rows.T), abs=0.1)
    assert (drawn == model.sample(20_000, random_state=0)).all()


def test_the_defaults_find_a_ring_that_has_no_correlation():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 1300)
    X = np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.1, (1300, 2))
    gaussian = stats.multivariate_normal(cov=0.51 * np.eye(2)).logpdf(X[1000:]).mean()
    assert VAE(max_iter=14, random_state=0).fit(X[:1000]).score(X[1000:]) > gaussian + 0.5


def test_the_defaults_learn_dependent_coins():
    rng = np.random.default_rng(0)
    X = (rng.random((1300, 1)) < 0.5) ^ (rng.random((1300, 8)) < 0.1)
    ones = X[1000:].sum(axis=1)
    truth = np.log((0.9**ones * 0.1 ** (8 - ones) + 0.1**ones * 0.9 ** (8 - ones)) / 2).mean()
    assert VAE(max_iter=10, random_state=0).fit(X[:1000]).score(X[1000:]) == pytest.approx(truth, abs=0.15)


def test_a_few_rows_of_noise_are_not_memorised():
    X = np.random.default_rng(0).normal(size=(360, 10))
    fitted = VAE(random_state=0).fit(X[:60])
    assert fitted.converged_
    assert np.all(np.diff(fitted.history_) >= 0)
    assert fitted.score(X[60:]) > stats.norm.logpdf(X[60:]).sum(axis=1).mean() - 0.6


def test_a_heavy_kl_term_switches_z_off(model, rows):
    assert model.kl_[0] > 0.5
    assert quick(rows, beta=50, max_iter=6).kl_[0] < 0.01


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1e3, 1.7e12), (1e-100, 0)])
def test_units_change_nothing(rows, unit, offset):
    X = rows * unit + offset
    plain, changed = quick(rows), quick(X)
    assert changed.transform(X) == pytest.approx(plain.transform(rows), abs=1e-4)
    assert changed.score(X[:20]) + 3 * np.log(unit) == pytest.approx(plain.score(rows[:20]), abs=1e-4)
    assert changed.history_[-1] + 3 * np.log(unit) == pytest.approx(plain.history_[-1], abs=1e-4)
    drawn = changed.sample(20, random_state=0)
    assert (drawn - offset) / unit == pytest.approx(plain.sample(20, random_state=0), abs=1e-4)
    assert np.isfinite(changed.score(drawn))  # the coins' values come back exactly


@pytest.mark.parametrize(("blank", "ink"), [(0, 1), (0, 255), (-1, 1)])
def test_a_pixel_that_never_changes_is_a_coin_like_the_others(blank, ink):
    X = np.where(np.random.default_rng(0).random((50, 4)) < [0, 1, 0.5, 0.3], ink, blank)
    fitted = quick(X, max_iter=1)
    usual, odd = fitted.score_samples([[blank, ink, ink, ink], [ink, blank, ink, ink]])
    assert fitted.binary_.all()
    assert -30 < odd < usual - 4


def test_columns_are_matched_by_label(rows):
    table = pd.DataFrame(rows, columns=list("abcde"))
    fitted = quick(table, max_iter=1)
    assert fitted.score(table[list("edcba")][:9]) == fitted.score(table[:9])
    with pytest.raises(ValueError, match=r"column 'c' was fitted as a choice between 0 and 1, so 0\.5"):
        fitted.score(table.assign(c=0.5))
    assert np.isfinite(quick(table, max_iter=1, likelihood="gaussian").score(table[:9].assign(c=0.5)))


def test_a_far_outlier_gets_a_finite_score(rows):
    assert -np.inf < quick(rows, hidden=(), max_iter=1).score([[1, 1e9, 0, -1e9, 0]]) < -1e12


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_components": 0}, "n_components must be a whole number"),
        ({"hidden": 64}, "hidden must list"),
        ({"hidden": (0,)}, "a size in hidden"),
        ({"hidden": (10**5, 10**5)}, "the limit is 10,000,000"),
        ({"likelihood": "normal"}, "unknown likelihood"),
        ({"beta": -1}, "beta must not be negative"),
        ({"step_size": 0}, "step_size must be positive"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"validation_fraction": 1}, "no row to learn from"),
        ({"max_iter": 0}, "max_iter must be"),
    ],
)
def test_bad_settings_are_refused(rows, settings, message):
    with pytest.raises(ValueError, match=message):
        quick(rows, **settings)


def test_bad_data_are_refused(model, rows):
    with pytest.raises(ValueError, match="column 1 is constant"):
        quick(np.where([0, 1, 0, 0, 0], 7, rows))
    with pytest.raises(ValueError, match="too extreme"):
        quick(rows * 1e200)
    for call in (quick, model.transform):
        with pytest.raises(ValueError, match=r"column 1 has a hole \(NaN\)"):
            call(np.where(rows > 9, np.nan, rows))
    with pytest.raises(ValueError, match=r'"gaussian" after dropping every column that is constant'):
        model.score(rows + 0.5)
    with pytest.raises(ValueError, match="codes has 2 columns"):
        model.inverse_transform([[0, 0]])
    with pytest.raises(ValueError, match="n_draws must be"):
        copy.copy(model).set_params(n_draws=0).score(rows)
    with pytest.raises(NotFittedError):
        VAE().sample(1)
