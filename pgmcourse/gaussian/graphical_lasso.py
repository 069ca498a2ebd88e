"""The graphical lasso (lecture 26): maximise log det Λ − tr(S Λ) − Σ_{i≠j} α_ij |Λ_ij|.

At the peak, each column of Σ = Λ⁻¹ comes from a lasso regression of its variable on the others.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import networkx as nx
import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._compiled import compiled
from .._validation import Floats, as_counts, as_whole_rows, labels_of
from ..fitting import fit
from ..fitting.units import standardised
from ._columns import SINGULAR, require_few_variables

_MOST_PASSES = 1000  # of one lasso; the next sweep goes on from where it stopped


class Sweep(NamedTuple):
    """Λ, its objective, and a bound on how far that is below the peak."""

    Lambda: Floats
    objective: float
    change: float


def graphical_lasso(S: Floats, alpha: Floats) -> Iterator[Sweep]:
    """Sweep over the columns without end. S is a correlation matrix, and `alpha` has each pair's penalty."""
    D = len(S)
    Sigma, B = _start(S, alpha), np.zeros((D, D))  # row j of B holds the weights β that predict x_j
    accuracy = 1e-6
    while True:
        for j in range(D):
            column = lasso(Sigma, S[j], alpha[j], B[j], j, accuracy)
            column[j] = S[j, j]
            Sigma[j] = Sigma[:, j] = column
        psi = S.diagonal() - (B * Sigma).sum(axis=1)  # the variance that each regression leaves
        Lambda = (np.eye(D) - B) / psi[:, None]
        accuracy = max(1e-9 / abs(Lambda).sum(), 1e-15)  # Λ magnifies any error in Σ
        yield _judged((Lambda + Lambda.T) / 2, Sigma, S, alpha)


@compiled()
def lasso(Sigma: Floats, s: Floats, alpha: Floats, beta: Floats, j: int, accuracy: float) -> Floats:
    """Move `beta` to the least of ½ βᵀ Σ β − sᵀ β + Σ_i α_i |β_i| with β_j = 0, and return Σ β."""
    D = len(s)
    fitted = np.zeros(D)
    for i in range(D):
        if beta[i] != 0:
            for k in range(D):
                fitted[k] += beta[i] * Sigma[i, k]
    for _ in range(_MOST_PASSES):
        largest = 0.0
        for i in range(D):
            r = s[i] - fitted[i] + beta[i]  # Σ_ii = 1
            step = max(r - alpha[i], 0.0) + min(r + alpha[i], 0.0) - beta[i]  # the soft threshold
            if step != 0 and i != j:
                beta[i] += step
                largest = max(largest, abs(step))
                for k in range(D):
                    fitted[k] += step * Sigma[i, k]
        if largest < accuracy:
            break
    return fitted


def _start(S: Floats, alpha: Floats) -> Floats:
    """A Σ that is positive definite and within α of S, which every sweep then keeps it."""
    share = (alpha / np.maximum(abs(S), SINGULAR) + np.eye(len(S))).min()
    Sigma = (1 - share) * S + share * np.eye(len(S))
    if share < SINGULAR and np.linalg.eigvalsh(Sigma)[0] < SINGULAR:
        raise ValueError(
            "the covariance of X is singular, as with fewer rows than columns or a column that others "
            "determine, and alpha is negligible beside it. Raise alpha, which is in the units of a covariance"
        )
    return Sigma


def _judged(Lambda: Floats, Sigma: Floats, S: Floats, alpha: Floats) -> Sweep:
    objective = _log_det(Lambda) - (S * Lambda).sum() - (alpha * abs(Lambda)).sum()
    ceiling = -_log_det(Sigma.clip(S - alpha, S + alpha)) - len(S)  # any Σ within α of S gives one
    return Sweep(Lambda, objective, ceiling - objective)


def _log_det(matrix: Floats) -> float:
    """−∞ outside the positive definite matrices, which early sweeps may stray from."""
    try:
        return float(2 * np.log(np.linalg.cholesky(matrix).diagonal()).sum())
    except np.linalg.LinAlgError:
        return -np.inf


class GraphicalLasso(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """A Gaussian with a sparse `precision_`, and its `mean_`, `covariance_` and `partial_correlations_`.

    `alpha` is scikit-learn's: the penalty on each entry off the diagonal, in the units of a covariance. By
    default it is √(log D / N) for standardised columns, so the graph does not depend on any unit. `graph_`
    joins the columns whose entry is not 0. The fit ends when the objective is provably within `tol` of its
    peak, and is an error if `max_iter` sweeps do not get there.

    >>> X = np.random.default_rng(0).normal(size=(500, 4))
    >>> X[:, 1] += X[:, 0]
    >>> list(GraphicalLasso(alpha=0.2).fit(X).graph_.edges)
    [(0, 1)]
    """

    def __init__(self, alpha: float | None = None, *, max_iter: int = 5000, tol: float = 1e-8) -> None:
        self.alpha, self.max_iter, self.tol = alpha, max_iter, tol

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from rows without holes. There may be fewer rows than columns."""
        names, X = labels_of(X), as_whole_rows(self, X, ensure_min_samples=2)
        N, D = X.shape
        require_few_variables(D)
        Z, mean, units = standardised(X, names)
        S, scale = Z.T @ Z / N, np.outer(units, units)
        alpha = np.sqrt(np.log(D) / N) if self.alpha is None else as_counts(self.alpha, "alpha", 0) / scale
        alpha = np.minimum(alpha, 2) * (1 - np.eye(D))  # two correlations cannot differ by more
        sweeps = graphical_lasso(S, alpha)
        if not alpha.any():  # the peak is then S⁻¹
            inverse = np.linalg.inv(_start(S, alpha))
            sweeps = iter([Sweep((inverse + inverse.T) / 2, -_log_det(S) - D, change=0)])
        run = fit(sweeps, max_iter=self.max_iter, tol=self.tol, name="GraphicalLasso")
        if not run.converged_:
            raise ValueError(
                f"after max_iter={self.max_iter} sweeps the objective may still be {run.state.change:.2g} "
                "below its peak. Raise max_iter, or if some columns nearly determine others, raise alpha"
            )
        Lambda, roots = run.state.Lambda, np.sqrt(run.state.Lambda.diagonal())
        self.mean_, self.precision_, self.covariance_ = mean, Lambda / scale, np.linalg.inv(Lambda) * scale
        self.partial_correlations_ = np.where(np.eye(D), 1, 0 - Lambda / np.outer(roots, roots))
        self.history_ = [value - 2 * float(np.log(units).sum()) for value in run.history_]
        self.n_iter_, self.converged_ = len(run.history_), True
        nodes = list(range(D) if names is None else names)
        self.graph_ = nx.empty_graph(nodes)
        self.graph_.add_edges_from((nodes[i], nodes[j]) for i, j in np.argwhere(np.triu(Lambda, 1)).tolist())
        return self

    def transform(self, X: Any) -> Floats:
        """How far each value lies from what the rest of its row predicts, in standard deviations."""
        return self._centred(X) @ self.precision_ / np.sqrt(self.precision_.diagonal())

    def score_samples(self, X: Any) -> Floats:
        """log p(x) for each row."""
        v = self._centred(X)
        return (_log_det(self.precision_ / (2 * np.pi)) - (v @ self.precision_ * v).sum(axis=1)) / 2

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of log p(x) over the rows."""
        return float(self.score_samples(X).mean())

    def _centred(self, X: Any) -> Floats:
        check_is_fitted(self, "precision_")
        return as_whole_rows(self, X, reset=False) - self.mean_
