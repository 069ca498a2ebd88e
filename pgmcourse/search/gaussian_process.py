"""Gaussian-process ranking (lecture 22): a Gaussian prior on the scoring function, conditioned on grades.

    E[f* | y] = K*ᵀ (K + σ² I)⁻¹ y,    Cov[f* | y] = K** − K*ᵀ (K + σ² I)⁻¹ K*

No inverse is formed. With K + σ² I = L Lᵀ, the mean is K*ᵀ α, and the covariance is K** − VᵀV for V = L⁻¹ K*.
"""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import LinAlgError, cho_solve, cholesky, solve_triangular
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_features, as_integer, as_positive, as_targets, unknown
from ..fitting.units import spreads_of

_BATCH = 2000  # rows predicted at once


def condition(K: Floats, y: Floats, sigma: float) -> tuple[Floats, Floats, float]:
    """L, α = (K + σ² I)⁻¹ y and log p(y), for grades of mean 0. L is written over K, to save memory."""
    K[np.diag_indices_from(K)] += sigma**2
    L = cholesky(K.T, lower=True, overwrite_a=True, check_finite=False)
    alpha = cho_solve((L, True), y, check_finite=False)
    log_determinant = 2 * np.log(L.diagonal()).sum()
    return L, alpha, float(-(y @ alpha + log_determinant + len(y) * np.log(2 * np.pi)) / 2)


class GaussianProcessRanker(RegressorMixin, BaseEstimator):
    """grade = f(x) + noise, where f has a Gaussian-process prior around the mean grade.

    The "rbf" kernel is signal² exp(−‖x − x′‖² / (2 length_scale²)). Without a `length_scale`, each column is
    measured in its own standard deviations, and `length_scale_` is the root mean square distance between
    training rows in those. The "linear" kernel, signal² (x − x̄) · (x′ − x̄), is Bayesian linear regression,
    whose mean is ridge with l2 = noise² / signal². `signal` and `noise` are standard deviations.

    N rows take time N³ and 8 N² bytes, so more than `max_rows` are refused.

    >>> ranker = GaussianProcessRanker(length_scale=1, noise=0.1).fit([[0], [1]], [0, 2])
    >>> mean, std = ranker.predict([[1], [9]], return_std=True)
    >>> mean.round(1).tolist(), std.round(1).tolist()
    ([2.0, 1.0], [0.1, 1.0])
    """

    def __init__(
        self,
        length_scale: float | None = None,
        *,
        signal: float = 1.0,
        noise: float = 1.0,
        kernel: Literal["rbf", "linear"] = "rbf",
        max_rows: int = 10_000,
    ) -> None:
        self.length_scale, self.signal, self.noise = length_scale, signal, noise
        self.kernel, self.max_rows = kernel, max_rows

    def fit(self, X: Any, y: Any, queries: ArrayLike | None = None) -> Self:
        """Factorise K + noise² I, and set `log_marginal_likelihood_`. `queries` is not used."""
        X, y = as_features(self, X, y, dtype=float, y_numeric=True)
        self._check_settings(len(X))
        self._centre, self.mean_ = X.mean(axis=0), float(y.mean())
        self._units = spreads_of(X) if self.kernel == "rbf" and self.length_scale is None else 1.0
        self._X, residuals = (X - self._centre) / self._units, y - self.mean_
        self.length_scale_ = float(self.length_scale or np.sqrt(2 * self._X.var(axis=0).sum()) or 1)
        K = self._covariance(self._X, self._X)
        if self.kernel == "linear" and self.noise**2 < 1e-13 * K.trace():  # rounding would swallow the noise
            raise ValueError(
                f"noise={self.noise} is too small for columns this large: rescale them, or use RidgeRanker"
            )
        try:
            self._L, self._alpha, self.log_marginal_likelihood_ = condition(K, residuals, self.noise)
        except LinAlgError:
            raise ValueError(f"noise={self.noise} is too small for rows this alike: raise it") from None
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The posterior mean of f, ȳ + k*ᵀ (K + noise² I)⁻¹ (y − ȳ), and if asked f's standard deviation."""
        X = self._centred(X)
        mean, variance = np.empty(len(X)), np.empty(len(X))
        for rows in gen_batches(len(X), _BATCH):
            k = self._covariance(self._X, X[rows])
            mean[rows] = self.mean_ + self._alpha @ k
            if return_std:
                prior = self.signal**2 * (np.sum(X[rows] ** 2, axis=1) if self.kernel == "linear" else 1)
                variance[rows] = prior - np.sum(self._whitened(k) ** 2, axis=0)
        return (mean, np.sqrt(np.maximum(variance, 0))) if return_std else mean

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance of y that `predict` explains."""
        return super().score(X, as_targets(y, X), sample_weight)

    def covariance(self, X: Any) -> Floats:
        """The posterior covariance of f between the rows of X: K** − K*ᵀ (K + noise² I)⁻¹ K*."""
        X = self._centred(X)
        self._check_settings(len(X))
        V = self._whitened(self._covariance(self._X, X))
        return self._covariance(X, X) - V.T @ V

    def _check_settings(self, n_rows: int) -> None:
        if self.kernel not in ("rbf", "linear"):
            raise unknown("kernel", self.kernel, ["rbf", "linear"])
        for name in ("signal", "noise") if self.length_scale is None else ("signal", "noise", "length_scale"):
            as_positive(getattr(self, name), name, ndim=0)
        if n_rows > as_integer(self.max_rows, "max_rows", minimum=1):
            raise ValueError(
                f"X has {n_rows:,} rows, which would need {8e-9 * n_rows**2:.2g} GB, and the limit is "
                f"max_rows={self.max_rows:,}. Use a sample of the queries or RidgeRanker, or raise max_rows"
            )

    def _centred(self, X: Any) -> Floats:
        check_is_fitted(self, "log_marginal_likelihood_")
        return (as_features(self, X, dtype=float, reset=False) - self._centre) / self._units

    def _whitened(self, k: Floats) -> Floats:
        return solve_triangular(self._L, k, lower=True, check_finite=False)

    def _covariance(self, A: Floats, B: Floats) -> Floats:
        if self.kernel == "linear":
            return self.signal**2 * A @ B.T
        K = cdist(A, B, "sqeuclidean")  # changed in place from here on, since it may be most of the memory
        np.exp(np.divide(K, -2 * self.length_scale_**2, out=K), out=K)
        return np.multiply(K, self.signal**2, out=K)
