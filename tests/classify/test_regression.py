from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn import linear_model as peer

from pgmcourse.classify import LogisticRegression, RidgeRegression, softmax_objective


def planted(n_classes, n_rows=300):
    rng = np.random.default_rng(n_classes)
    X, W = rng.normal(1, 1, (n_rows, 4)), rng.normal(size=(n_classes, 4))
    return X, (X @ W.T + rng.gumbel(size=(n_rows, n_classes))).argmax(axis=1), W


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_logistic_regression_agrees_with_scikit_learn(n_classes, form):
    X, y, _ = planted(n_classes)
    ours = LogisticRegression(l2=2.5).fit(form(X), y)
    theirs = peer.LogisticRegression(C=1 / 2.5, tol=1e-10, max_iter=5000).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=2e-4)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-4)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)
    assert ours.converged_
    assert (np.diff(ours.history_) >= 0).all()


def test_the_gradient_agrees_with_finite_differences():
    X, y, W = planted(3, 40)

    def at(flat):
        return softmax_objective(flat[:12].reshape(3, 4), flat[12:], X, np.eye(3)[y], l2=0.7)

    point = np.append(W, [0.3, -1, 2])
    slopes = approx_fprime(point, lambda flat: at(flat)[0])
    np.testing.assert_allclose(np.append(*at(point)[1:]), slopes, atol=1e-4)


def test_planted_weights_are_recovered():
    X, y, W = planted(3, 30_000)
    model = LogisticRegression().fit(X, y)
    np.testing.assert_allclose(model.coef_, W - W.mean(axis=0), atol=0.1)
    np.testing.assert_allclose(model.predict_proba(X[:50]), softmax(X[:50] @ W.T, axis=1), atol=0.03)


def test_plain_ascent_climbs_to_the_same_weights():
    X, y, _ = planted(2)
    model = LogisticRegression(l2=5)
    steps = list(islice(model.steps(X, y, step_size=1), 2000))
    assert steps[0].objective == pytest.approx(-len(y) * np.log(2))
    assert not hasattr(model, "classes_")
    np.testing.assert_allclose(steps[-1].coef, model.fit(X, y).coef_, atol=1e-3)


def test_stopping_at_the_limit_is_not_convergence():
    model = LogisticRegression(max_iter=2).fit(*planted(3)[:2])
    assert (model.converged_, len(model.history_)) == (False, 2)


def test_separable_classes_give_large_weights_and_no_overflow():
    X, y = [[-1000], [-1], [1], [1000]], [0, 0, 1, 1]
    loose, tight = (LogisticRegression(l2=0, tol=tol).fit(X, y) for tol in (1e-2, 1e-9))
    assert tight.coef_[0, 0] > loose.coef_[0, 0] + 10
    assert np.isfinite(tight.predict_log_proba(X)).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(50, 6), (6, 50), (2503, 6)])
@pytest.mark.parametrize("l2", [0, 3])
def test_ridge_agrees_with_scikit_learn(l2, shape, form):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(1, shape) * 1.0, rng.normal(5, 1, shape[0])
    X[:, 1] = X[:, 0]
    ours, theirs = (
        RidgeRegression(l2).fit(form(X), y),
        (peer.Ridge(l2) if l2 else peer.LinearRegression()).fit(X, y),
    )
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-8)
    np.testing.assert_allclose(ours.predict(form(X)), theirs.predict(X), atol=1e-8)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("N", [3, 50, 1001])
def test_least_squares_does_not_fit_the_rounding_of_the_mean(N, form):
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(N, 2)), rng.normal(size=N)
    assert RidgeRegression(0).fit(form(np.full((N, 1), 0.1)), y).coef_ == pytest.approx([0], abs=1e-9)
    X = np.column_stack([A, A.sum(axis=1)])
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    assert RidgeRegression(0).fit(form(X + 1e4), y).coef_ == pytest.approx(shortest, abs=1e-5)


def test_a_small_feature_keeps_its_weight_beside_a_timestamp():
    rng = np.random.default_rng(0)
    X = np.column_stack([1.7e9 + np.arange(5000), 1e-6 * rng.normal(size=5000)])
    assert RidgeRegression(0).fit(X, 2e6 * X[:, 1]).coef_ == pytest.approx([0, 2e6], abs=1e-3)
