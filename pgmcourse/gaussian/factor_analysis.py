"""Factor analysis and probabilistic PCA (lecture 26): x = μ + W z + ε, with z ~ N(0, I) and ε ~ N(0, Ψ)."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_integer, as_whole_rows, labels_of, unknown
from ..fitting import Fit, fit, maximize
from ..fitting.units import standardised
from ._columns import SINGULAR

_FLOOR = 1e-6  # the least share of a column's variance that is noise; at 0 the likelihood may be infinite
_EM_ROUNDS, _VARIMAX_SWEEPS = 20, 500


class Round(NamedTuple):
    """The loadings, the noise variances, and their mean log-likelihood."""

    W: Floats
    psi: Floats
    objective: float


def factor_em(X: Floats, W: Floats, psi: Floats) -> Iterator[Round]:
    """EM on rows whose mean has been taken off: the start, then the state after each M step."""
    N, variances = len(X), _variances(X)
    while True:
        M, V = posterior(X, W, psi)
        yield Round(W, psi, float(log_densities(X, W, psi, M, V).mean()))
        xz, zz = X.T @ M / N, M.T @ M / N + V  # the expected means of x zᵀ and z zᵀ
        W = xz @ np.linalg.inv(zz)
        psi = np.maximum(variances - (W * xz).sum(axis=1), _FLOOR)


def posterior(X: Floats, W: Floats, psi: Floats) -> tuple[Floats, Floats]:
    """The E step: the mean of z for each row, and the covariance V that all rows share."""
    V: Any = np.linalg.inv(np.eye(W.shape[1]) + W.T / psi @ W)
    return X @ (W / psi[:, None] @ V), V


def log_densities(X: Floats, W: Floats, psi: Floats, M: Floats, V: Floats) -> Floats:
    """log p(x) = log p(x | z) + log p(z) − log p(z | x) at z = E[z | x], which needs no D × D matrix."""
    errors = M @ W.T
    errors -= X  # in place, as fresh memory costs a wide table more than the arithmetic does
    squares = np.square(errors, out=errors) @ (1 / psi) + (M**2).sum(axis=1)
    return (np.linalg.slogdet(V)[1] - np.log(2 * np.pi * psi).sum() - squares) / 2


def best_loadings(X: Floats, psi: Floats, K: int) -> Floats:
    """The most likely W for this noise: the principal components of X / √ψ, less the noise's variance 1."""
    variances, axes = _principal_components(X * psi**-0.5, K)
    return np.sqrt(psi)[:, None] * axes * np.sqrt(np.maximum(variances - 1, 0))


def probabilistic_pca(X: Floats, K: int) -> Round:
    """The peak for Ψ = σ² I, where σ² is the mean variance in the directions that are left out."""
    (variances, axes), total, D = _principal_components(X, K), _variances(X).sum(), X.shape[1]
    left = total - variances.sum()
    if left < SINGULAR * total:
        raise ValueError(
            f"n_components={K} explains all the variance of X, up to rounding, so none is left for noise. "
            "Use fewer, or with spherical noise, give the columns similar units"
        )
    psi = np.full(D, left / (D - K))
    log_det = np.log(2 * np.pi * np.append(variances, psi[K:])).sum()
    return Round(axes * np.sqrt(np.maximum(variances - psi[0], 0)), psi, float(-(log_det + D) / 2))


def varimax(W: Floats) -> Floats:
    """The rotation R that gives the squares in each column of W R most variance, one plane at a time."""
    R = np.eye(W.shape[1])
    for _ in range(_VARIMAX_SWEEPS):
        largest = 0.0
        for pair in map(list, combinations(range(len(R)), 2)):
            squares = (W @ R[:, pair] @ [1, 1j]) ** 2  # as complex numbers, which a turn multiplies
            angle = np.angle(np.mean(squares**2) - np.mean(squares) ** 2) / 4
            R[:, pair] = R[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
            largest = max(largest, abs(angle))
        if largest < 1e-9:
            break
    return R


def _variances(X: Floats) -> Floats:
    return np.einsum("nj,nj->j", X, X) / len(X)


def _principal_components(X: Floats, K: int) -> tuple[Floats, Floats]:
    """The K largest eigenvalues of Xᵀ X / N and their vectors, from X Xᵀ, which is no larger here."""
    variances, U = eigh(X @ X.T / len(X), subset_by_index=[len(X) - K, len(X) - 1])
    axes = X.T @ U[:, ::-1]
    return variances[::-1], axes / np.maximum(np.linalg.norm(axes, axis=0), SINGULAR)


def _few_rows(X: Floats) -> Floats:
    """At most D rows with the same Xᵀ X / N, which is all that the likelihood reads."""
    N, D = X.shape
    if N <= D:
        return X
    variances, axes = np.linalg.eigh(X.T @ X / N)
    return (axes * np.sqrt(D * variances.clip(min=0))).T


def _finish(X: Floats, start: Round, max_iter: int, tol: float) -> Fit[Round]:
    """EM crawls where a ψ_i is small, so L-BFGS climbs the rest of the way in ψ, with the best W for each."""
    spare, variances = start.psi - _FLOOR, _variances(X)

    @lru_cache(maxsize=1)  # the climb ends at the point that it tried last
    def state_at(u: bytes) -> Round:
        psi = _FLOOR + spare * np.frombuffer(u) ** 2  # a peak on the floor is then an ordinary one, at u = 0
        W = best_loadings(X, psi, start.W.shape[1])
        return Round(W, psi, float(log_densities(X, W, psi, *posterior(X, W, psi)).mean()))

    def objective(u: Floats) -> tuple[float, Floats]:
        W, psi, value = state_at(u.tobytes())
        return value, (variances - (W**2).sum(axis=1) - psi) / psi**2 * spare * u

    top = maximize(objective, np.ones(len(spare)), max_iter=max_iter, tol=tol, name="FactorAnalysis")
    return Fit(state_at(top.state.tobytes()), top.history_, top.converged_)


class FactorAnalysis(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """N(x | μ, W Wᵀ + Ψ), with `mean_` (D,), `components_` = Wᵀ (K, D) and `noise_variance_` (D,).

    `noise` is "diag", or "spherical" for probabilistic PCA, which has a closed form. Factor analysis starts
    there on standardised columns, runs EM, and ends with up to `max_iter` steps of L-BFGS, until no slope
    exceeds `tol`. No noise may fall below a millionth of its column's variance, and `collapsed_` marks the
    columns on that floor. `rotation="varimax"` makes the factors easier to read and changes no density.

    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(20_000, 1)) * [3, 2, -1] + rng.normal(size=(20_000, 3))
    >>> model = FactorAnalysis(1).fit(X)
    >>> model.components_.round(1).tolist(), model.noise_variance_.round().tolist()
    ([[3.0, 2.0, -1.0]], [1.0, 1.0, 1.0])
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        noise: str = "diag",
        rotation: str | None = None,
        max_iter: int = 1000,
        tol: float = 1e-6,
    ) -> None:
        self.n_components, self.noise, self.rotation = n_components, noise, rotation
        self.max_iter, self.tol = max_iter, tol

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from rows without holes. There may be fewer rows than columns."""
        for setting, known in {"noise": ("diag", "spherical"), "rotation": (None, "varimax")}.items():
            if getattr(self, setting) not in known:
                raise unknown(setting, getattr(self, setting), known)
        K, names = as_integer(self.n_components, "n_components", minimum=1), labels_of(X)
        X = as_whole_rows(self, X, ensure_min_samples=K + 2, ensure_min_features=K + 1)
        Z, mean, units = standardised(X, names, shared_unit=self.noise == "spherical")
        Z = _few_rows(Z)
        W, psi, objective = probabilistic_pca(Z, K)
        history, self.converged_ = [objective], True
        if self.noise == "diag":
            rounds = factor_em(Z, W, np.maximum(psi, _FLOOR))
            em = fit(rounds, max_iter=_EM_ROUNDS, tol=self.tol, name="FactorAnalysis", scale=lambda _: 1)
            top = _finish(Z, em.state, self.max_iter, self.tol)
            (W, psi, _), history, self.converged_ = top.state, em.history_ + top.history_, top.converged_
        if self.rotation:
            W = W @ varimax(W)
            W = W[:, np.argsort(-(W**2).sum(axis=0), kind="stable")]
        W = W * np.where((W**3).sum(axis=0) < 0, -1, 1)  # either sign fits; take that of the large loadings
        self.mean_, self.components_, self.noise_variance_ = mean, W.T * units, psi * units**2
        self.collapsed_ = (psi < 1.01 * _FLOOR) & (self.noise == "diag")
        self.history_ = [value - float(np.log(units).sum()) for value in history]
        self.n_iter_, self._n_features_out = len(history), K
        return self

    def transform(self, X: Any) -> Floats:
        """E[z | x] for each row, of shape (N, K)."""
        return posterior(*self._fitted(X))[0]

    def score_samples(self, X: Any) -> Floats:
        """log p(x) for each row."""
        fitted = self._fitted(X)
        return log_densities(*fitted, *posterior(*fitted))

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of log p(x) over the rows."""
        return float(self.score_samples(X).mean())

    def get_covariance(self) -> Floats:
        """W Wᵀ + Ψ, of shape (D, D)."""
        check_is_fitted(self, "components_")
        return self.components_.T @ self.components_ + np.diag(self.noise_variance_)

    def _fitted(self, X: Any) -> tuple[Floats, Floats, Floats]:
        check_is_fitted(self, "components_")
        X = as_whole_rows(self, X, reset=False)
        return X - self.mean_, self.components_.T, self.noise_variance_
