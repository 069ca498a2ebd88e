"""Factor analysis and probabilistic PCA against scikit-learn and the dense Gaussian."""

from itertools import islice

import numpy as np
import pytest
from scipy import stats
from sklearn import decomposition
from sklearn.datasets import load_iris

from pgmcourse.datasets import load_personality
from pgmcourse.gaussian import FactorAnalysis
from pgmcourse.gaussian.factor_analysis import factor_em, varimax

ANSWERS = load_personality().dropna()


def planted(seed, N, D, noise=1.0):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(N, D)) * rng.uniform(0.5, 1.5, D)
    return 5 + rng.normal(size=(N, 2)) @ rng.normal(size=(2, D)) + noise * errors


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [(400, 12), (25, 60), (400, 12, 0.01)])
def test_agrees_with_scikit_learn_and_the_dense_gaussian(seed, shape):
    X = planted(seed, *shape)
    ours = FactorAnalysis(2).fit(X)
    theirs = decomposition.FactorAnalysis(2, tol=1e-8, svd_method="lapack").fit(X)
    assert ours.converged_
    assert ours.score(X) == pytest.approx(theirs.score(X), abs=1e-6)
    assert np.allclose(ours.noise_variance_, theirs.noise_variance_, rtol=0.01, atol=0)
    Sigma = ours.get_covariance()
    assert np.allclose(ours.score_samples(X), stats.multivariate_normal(X.mean(axis=0), Sigma).logpdf(X))
    assert np.allclose(ours.transform(X), (X - X.mean(axis=0)) @ np.linalg.solve(Sigma, ours.components_.T))
    assert ours.history_[-1] == pytest.approx(ours.score(X))
    assert np.diff(ours.history_).min() > -1e-9


def test_em_alone_climbs_to_the_same_peak():
    X = planted(0, 400, 12)
    start = np.random.default_rng(0).normal(size=(12, 2)), np.ones(12)
    history = [state.objective for state in islice(factor_em(X - X.mean(axis=0), *start), 500)]
    assert np.diff(history).min() > -1e-12
    assert history[-1] == pytest.approx(FactorAnalysis(2).fit(X).score(X), abs=1e-6)


@pytest.mark.parametrize("shape", [(200, 7), (12, 30)])
def test_probabilistic_pca_has_the_leading_eigenvalues_and_the_mean_of_the_rest(shape):
    X = planted(0, *shape)
    X[:, 3] = 4  # a shared noise gives even a constant column a density
    values, vectors = np.linalg.eigh(np.cov(X.T, ddof=0))
    values[:-2] = values[:-2].mean()
    for unit in (1, 1e-9, 1e9):
        found = FactorAnalysis(2, noise="spherical").fit(X * unit).get_covariance() / unit**2
        assert np.allclose(found, vectors * values @ vectors.T)


def test_probabilistic_pca_agrees_with_scikit_learn():
    ours, theirs = FactorAnalysis(5, noise="spherical").fit(ANSWERS), decomposition.PCA(5).fit(ANSWERS)
    assert np.allclose(ours.get_covariance(), theirs.get_covariance() * (1 - 1 / len(ANSWERS)))
    assert ours.history_ == [pytest.approx(ours.score(ANSWERS))]


@pytest.mark.parametrize("rotation", [None, "varimax"])
def test_units_do_not_change_the_factors(rotation):
    moved = ANSWERS * np.logspace(-9, 9, 25) + 1.7e12 * (np.arange(25) > 15)
    found = FactorAnalysis(5, rotation=rotation).fit_transform(moved)
    assert np.allclose(found, FactorAnalysis(5, rotation=rotation).fit_transform(ANSWERS), atol=1e-4)


def test_varimax_finds_the_five_traits_and_keeps_the_density():
    Z = (ANSWERS - ANSWERS.mean()) / ANSWERS.std(ddof=0)
    turned = FactorAnalysis(5, rotation="varimax").fit(Z)
    assert np.allclose(turned.get_covariance(), FactorAnalysis(5).fit(Z).get_covariance())
    theirs = decomposition.FactorAnalysis(5, rotation="varimax", tol=1e-8, svd_method="lapack").fit(Z)
    gaps = abs(abs(turned.components_)[:, None] - abs(theirs.components_)).max(axis=2)
    assert gaps.min(axis=1).max() < 0.01
    assert len({tuple(row) for row in abs(turned.components_).argmax(axis=0).reshape(5, 5)[:, :1]}) == 5


def test_varimax_leaves_the_worst_rotation():
    W = np.array([[1.0, 1], [1, 1], [1, -1], [1, -1]])
    assert np.allclose(np.sort(abs(W @ varimax(W))), [0, 2**0.5])


def test_a_peak_without_noise_is_reached_and_marked():
    X = load_iris().data  # one factor is the petal's length, and the rest are regressions on it
    model = FactorAnalysis(1).fit(X)
    assert model.converged_
    assert model.collapsed_.tolist() == [False, False, True, False]
    left = X.var(axis=0) * (1 - np.corrcoef(X.T)[2] ** 2)
    assert np.allclose(model.noise_variance_, left, atol=1e-4)


def test_a_repeated_column_stops_at_the_floor():
    X = planted(0, 200, 6)[:, [0, 0, 1, 2, 3, 4, 5]]
    model = FactorAnalysis(2).fit(X)
    assert model.collapsed_[:2].all()
    assert np.allclose(model.noise_variance_[:2], 1e-6 * X[:, 0].var(), rtol=0.01, atol=0)


def test_very_many_columns_need_no_square_matrix():
    X = planted(0, 24, 60_000)
    assert np.isfinite(FactorAnalysis(2, noise="spherical").fit(X[:20]).score(X[20:]))


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (FactorAnalysis(0), ANSWERS, "at least 1"),
        (FactorAnalysis(25), ANSWERS, "minimum of 26"),
        (FactorAnalysis(5), ANSWERS[:6], "minimum of 7"),
        (FactorAnalysis(noise="full"), ANSWERS, "unknown noise"),
        (FactorAnalysis(rotation="promax"), ANSWERS, "unknown rotation"),
        (FactorAnalysis(), ANSWERS.assign(C2=0.1), "'C2' is constant"),
        (
            FactorAnalysis(),
            load_personality(),
            r"column '\w+' has a hole \(NaN\) in row \d+, .* drop their rows",
        ),
        (FactorAnalysis(2), planted(0, 50, 6, noise=0), "none is left for noise"),
    ],
)
def test_refusals(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X)
