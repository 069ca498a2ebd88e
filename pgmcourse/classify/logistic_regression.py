"""Logistic regression (lecture 11): model p(c | x) alone. The gradient is observed minus expected.

p(c | x) = exp(w_c · x + b_c) / Z(x),    ∂ℓ/∂w_c = Σ_n (1[y_n = c] − p(c | x_n)) x_n − λ w_c
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import clone

from .._validation import Floats, as_counts, as_positive
from ..fitting import maximize
from ..fitting.units import basis_of, centre_of, near_zero
from ._classifier import Classifier


def softmax_objective(
    W: Floats,
    b: Floats,
    X: Any,
    Y: Floats,
    l2: float,
) -> tuple[float, Floats, Floats]:
    """Σ_n log p(y_n | x_n) − (l2 / 2) ‖W‖², and its gradients for W (C, D) and b (C,).

    X has shape (N, D), and Y[n, c] is 1 if row n has class c, otherwise 0.

    >>> softmax_objective(np.zeros((2, 1)), np.zeros(2), np.array([[3.0]]), np.array([[0, 1]]), l2=1)[1]
    array([[-1.5],
           [ 1.5]])
    """
    log_p = log_softmax(X @ W.T + b, axis=1)
    residuals = Y - np.exp(log_p)  # observed minus expected
    objective = np.sum(Y * log_p) - l2 / 2 * np.sum(W**2)
    return objective, (X.T @ residuals).T - l2 * W, residuals.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Weights:
    """A point on the way up: `coef` (C, D), `intercept` (C,), and the objective there.

    With two classes they have one row, like `coef_` and `intercept_`.

    >>> start = next(LogisticRegression().steps([[0.0, 1.0], [1.0, 0.0]], [0, 1], step_size=1))
    >>> start.coef.shape, round(start.objective, 3)  # 2 log ½
    ((1, 2), -1.386)
    """

    coef: Floats
    intercept: Floats
    objective: float


class LogisticRegression(Classifier):
    """Maximises `softmax_objective` by L-BFGS. `l2` is 1 / C in scikit-learn, and spares the intercepts.

    `coef_` has a row for each class. With two classes it has one row, for the second class, and the first
    class's score is 0. The fit is at rest when no entry of the gradient is above `tol` times the number of
    rows. With `l2=0` and separable classes there is no maximum, and `converged_` is false.

    >>> model = LogisticRegression().fit([[0], [1], [2], [3]], ["no", "no", "yes", "yes"])
    >>> model.coef_.round(2).tolist(), model.predict_proba([[1.5]]).round(2).tolist()
    ([[0.96]], [[0.5, 0.5]])
    """

    _CONSTANT = "(intercept)"
    _INPUT = {"accept_sparse": "csr", "dtype": float}  # noqa: RUF012

    def __init__(self, l2: float = 1.0, *, max_iter: int = 1000, tol: float = 1e-6) -> None:
        self.l2, self.max_iter, self.tol = l2, max_iter, tol

    def fit(self, X: Any, y: Any) -> Self:
        """Climb from zero weights. Sets `coef_`, `intercept_`, `history_` and `converged_`."""
        X, Y = self._training_data(X, y)
        # L-BFGS needs far fewer steps if it sees centred features of ordinary size. The objective stays.
        X, shifts = near_zero(X)
        start, tol = self._zeros(X), self.tol * len(Y)
        centre, T = centre_of(X), basis_of(X, self.l2)

        def uncentred(theta: Floats) -> Floats:
            W = (T @ theta[:, :-1].T).T
            return np.column_stack([W, theta[:, -1] - W @ centre])

        def objective(theta: Floats) -> tuple[float, Floats]:
            value, gradient = self._objective(uncentred(theta), X, Y)
            gradient[:, :-1] = (gradient[:, :-1] - np.outer(gradient[:, -1], centre)) @ T
            return value, gradient

        found = maximize(
            objective,
            start,
            max_iter=self.max_iter,
            tol=tol,
            name="logistic regression",
            may_be_separable=not self.l2,
        )
        theta = uncentred(found.state)
        self.coef_, self.intercept_ = theta[:, :-1], theta[:, -1] - theta[:, :-1] @ shifts
        self.history_, self.n_iter_ = found.history_, len(found.history_)
        self.converged_ = found.converged_
        return self

    def steps(self, X: Any, y: Any, step_size: float) -> Iterator[Weights]:
        """Plain gradient ascent, without end: zero weights, then θ ← θ + step_size · gradient / N.

        >>> steps = LogisticRegression().steps([[-1], [1]], [0, 1], step_size=1)
        >>> next(steps).coef.tolist(), next(steps).coef.tolist()
        ([[0.0]], [[0.5]])
        """
        model, eta = clone(self), as_positive(step_size, "step_size", ndim=0)
        X, Y = model._training_data(X, y)
        theta = model._zeros(X)
        while True:
            objective, gradient = model._objective(theta, X, Y)
            yield Weights(theta[:, :-1], theta[:, -1], objective)
            theta = theta + eta * gradient / len(Y)

    def _zeros(self, X: Any) -> Floats:
        """Each class's weights, with its intercept last."""
        as_counts(self.l2, "l2", ndim=0)
        if len(self.classes_) < 2:
            raise ValueError(f"y has only one class, {self.classes_.tolist()[0]!r}, and needs two or more")
        return np.zeros((1 if len(self.classes_) == 2 else len(self.classes_), X.shape[1] + 1))

    def _objective(self, theta: Floats, X: Any, Y: Floats) -> tuple[float, Floats]:
        full = _for_every_class(theta)
        value, *gradients = softmax_objective(full[:, :-1], full[:, -1], X, Y, self.l2)
        return float(value), np.column_stack(gradients)[-len(theta) :]

    def _base_scores(self) -> Floats:
        return _for_every_class(self.intercept_)

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        return _for_every_class(self.coef_) * x

    def _evidence(self, X: Any) -> Floats:
        return X @ _for_every_class(self.coef_).T


def _for_every_class(weights: Floats) -> Floats:
    return np.concatenate([np.zeros_like(weights), weights]) if len(weights) == 1 else weights
