"""The graphical lasso against scikit-learn, and against its own conditions for a peak."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import covariance
from sklearn.datasets import load_breast_cancer

from pgmcourse.datasets import load_personality
from pgmcourse.gaussian import GraphicalLasso

ANSWERS = load_personality().dropna()


def assert_at_the_peak(X, alpha):
    model = GraphicalLasso(alpha).fit(X)
    S = np.cov(np.transpose(X), ddof=0)
    slope = np.linalg.inv(model.precision_) - S
    signs = np.sign(model.precision_) * (1 - np.eye(len(S)))
    slack = 1e-4 * np.sqrt(np.outer(S.diagonal(), S.diagonal()))
    assert np.all(abs(slope - alpha * signs) <= np.where(model.precision_ == 0, alpha, 0) + slack)
    assert np.array_equal(model.precision_, model.precision_.T)
    assert np.isfinite(model.score(X))


@pytest.mark.parametrize("alpha", [0, 0.02, 0.1, 0.5])
def test_agrees_with_scikit_learn(alpha):
    ours = GraphicalLasso(alpha).fit(ANSWERS)
    theirs = covariance.GraphicalLasso(alpha, tol=1e-9, enet_tol=1e-11).fit(ANSWERS)
    assert np.allclose(ours.precision_, theirs.precision_, atol=1e-4)
    assert np.allclose(ours.covariance_, theirs.covariance_, atol=1e-3)
    assert np.array_equal(ours.precision_ == 0, theirs.precision_ == 0)
    assert np.array_equal(ours.precision_, ours.precision_.T)
    assert ours.score(ANSWERS[:99]) == pytest.approx(theirs.score(ANSWERS[:99]), abs=1e-3)
    penalty = alpha * (abs(ours.precision_).sum() - ours.precision_.trace())
    assert ours.history_[-1] == pytest.approx(2 * ours.score(ANSWERS) + 25 * np.log(2 * np.pi) - penalty)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("N", "D", "alpha"), [(2, 9, 0.1), (10, 30, 0.05), (40, 6, 0.2), (5, 1, 0.1)])
def test_reaches_the_peak_with_any_number_of_rows(seed, N, D, alpha):
    X = np.random.default_rng(seed).normal(size=(N, D)).cumsum(axis=1) / 3
    if D > 1:
        assert_at_the_peak(X, alpha)
    else:
        assert GraphicalLasso(alpha).fit(X).precision_[0, 0] == pytest.approx(1 / X.var())


def test_reaches_the_peak_where_columns_nearly_or_wholly_agree():
    assert_at_the_peak(load_breast_cancer().data, 0.1)
    assert_at_the_peak(ANSWERS[["A1", "A2", "A3"]].assign(again=ANSWERS.A1), 0.01)


def test_the_default_is_the_stated_penalty_in_every_unit():
    X = ANSWERS[:20]
    expected = GraphicalLasso(np.sqrt(np.log(25) / 20)).fit((X - X.mean()) / X.std(ddof=0))
    found = GraphicalLasso().fit(X * np.logspace(-9, 9, 25) + 1.7e12 * (np.arange(25) > 15))
    assert np.allclose(found.partial_correlations_, expected.partial_correlations_, atol=1e-4)
    assert list(found.graph_.edges) == list(expected.graph_.edges) != []


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_given_alpha_is_in_the_units_of_a_covariance(unit):
    found = GraphicalLasso(0.1 * unit**2).fit(ANSWERS * unit).precision_ * unit**2
    assert np.allclose(found, GraphicalLasso(0.1).fit(ANSWERS).precision_)


def test_residuals_and_partial_correlations_are_those_of_regressions():
    model, rest = GraphicalLasso(0).fit(ANSWERS), ANSWERS.iloc[:, 2:].assign(one=1)

    def residual(y, X):
        return y - X @ np.linalg.lstsq(X, y)[0]

    left = residual(ANSWERS.A1, rest.assign(A2=ANSWERS.A2))
    assert np.allclose(model.transform(ANSWERS)[:, 0], left / left.std(ddof=0))
    rho = residual(ANSWERS.A1, rest).corr(residual(ANSWERS.A2, rest))
    assert model.partial_correlations_[0, 1] == pytest.approx(rho)
    density = stats.multivariate_normal(ANSWERS.mean(), ANSWERS.cov(ddof=0))
    assert np.allclose(model.score_samples(ANSWERS.iloc[:, ::-1]), density.logpdf(ANSWERS))


@pytest.mark.parametrize(
    ("settings", "X", "message"),
    [
        ({"alpha": -1}, ANSWERS, "not be negative"),
        ({"alpha": 0}, ANSWERS[:20], "singular"),
        ({"alpha": 0.1}, ANSWERS[:20] * 1e9, "negligible"),
        ({"alpha": 0.01, "max_iter": 2}, ANSWERS[:20], "below its peak"),
        ({}, ANSWERS.assign(C2=0.1), "'C2' is constant"),
        ({}, ANSWERS * 1e200, "Change its unit"),
        ({}, load_personality(), r"column '\w+' has a hole \(NaN\) in row \d+, .* drop their rows"),
        ({}, pd.DataFrame(np.eye(2, 3001)), "at most 3,000"),
    ],
)
def test_refusals(settings, X, message):
    with pytest.raises(ValueError, match=message):
        GraphicalLasso(**settings).fit(X)
