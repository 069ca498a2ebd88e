"""Mixtures of Gaussians (lecture 14): the M step for the loop in `em`, with N_k = Σ_n r_nk.

π_k = N_k / N,    μ_k = Σ_n r_nk x_n / N_k,    Σ_k = Σ_n r_nk (x_n − μ_k) (x_n − μ_k)ᵀ / N_k
"""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, as_counts, as_features, unknown
from ..probability import MultivariateGaussian
from .em import Mixture, MixtureState, Parameters, weighted_means
from .kmeans import kmeans_steps, spread_out_rows

_COVARIANCE_TYPES = ("full", "diag", "spherical")
_KMEANS_STEPS = 20
ROUNDING = 1e-11  # standardised values that are closer than this count as one


def m_step(X: Floats, r: Floats, previous: Parameters, allowed: Callable[[Floats], Floats]) -> Parameters:
    """π, μ and Σ. `allowed` holds a covariance to its type and its floor. An empty component stays put."""
    N_k = r.sum(axis=0)
    mu, Sigma = weighted_means(r.T @ X, N_k, previous.means), np.array(previous.covariances)
    for k in np.flatnonzero(N_k > 1e-300):
        v = X - mu[k]
        Sigma[k] = allowed((r[:, k] / N_k[k] * v.T) @ v)
    return Parameters(N_k / len(X), mu, Sigma)


class GaussianMixture(Mixture):
    """p(x) = Σ_k π_k N(x | μ_k, Σ_k), with `weights_` (K,), `means_` (K, D) and `covariances_` (K, D, D).

    `covariance_type` is "full", "diag" or "spherical". No variance may fall below the share `variance_floor`
    of the data's own, and `collapsed_` marks the components that this held up. The floor is a constraint,
    which the M step meets exactly, so the log-likelihood still never falls. It would be infinite without
    the floor, so among restarts, a run that has collapsed wins only if all have. The default floor is 10⁻⁶,
    or as low as 10⁻¹⁰ if the data are measured finely enough to show so narrow a component.

    A run starts from k-means on standardised columns, or from `means_init` with equal weights and the data's
    covariance. `weights_init` and `covariances_init` replace those. It stops when the log-likelihood moves by
    at most `tol` for each row.

    >>> model = GaussianMixture(2, means_init=[[1], [9]]).fit([[0], [2], [9], [10], [11]])
    >>> model.weights_.round(2).tolist(), model.means_.ravel().round(2).tolist()
    ([0.4, 0.6], [1.0, 10.0])
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        variance_floor: float | None = None,
        n_init: int = 1,
        max_iter: int = 500,
        tol: float = 1e-6,
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        covariances_init: ArrayLike | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.covariance_type = n_components, covariance_type
        self.variance_floor, self.n_init, self.max_iter, self.tol = variance_floor, n_init, max_iter, tol
        self.weights_init, self.means_init, self.covariances_init = weights_init, means_init, covariances_init
        self.random_state = random_state

    def _m_step(self, X: Floats, r: Floats, previous: Parameters) -> Parameters:
        return m_step(X, r, previous, self._allowed)

    def _log_densities(self, X: Floats, parameters: Parameters) -> Floats:
        components = list(map(MultivariateGaussian, parameters.means, np.asarray(parameters.covariances)))
        try:
            return np.column_stack([component.log_pdf(X) for component in components])
        except ValueError as error:
            raise ValueError(f"a component has collapsed: its {error}. Raise variance_floor") from None

    def _allowed(self, scatter: Floats) -> Floats:
        """The most likely covariance of the right type that respects the floor."""
        if self.covariance_type == "diag":
            scatter = np.diag(scatter.diagonal())
        elif self.covariance_type == "spherical":
            scatter = np.eye(len(scatter)) * scatter.diagonal().mean()
        variances, axes = np.linalg.eigh(scatter / self._unit)
        if variances[0] >= self._floor:
            return scatter
        return (axes * np.maximum(variances, self._floor)) @ axes.T * self._unit

    def _start(self, X: Floats, rng: np.random.Generator) -> Parameters:
        K, centred = self.n_components, X - X.mean(axis=0)
        wide = np.array([self._allowed(centred.T @ centred / len(X))] * K)
        spreads = np.sqrt(self._unit.diagonal())  # or the column with the largest numbers would decide
        seeds = spread_out_rows(X / spreads, K, rng)
        start = Parameters(np.full(K, 1 / K), self._given("means_init", seeds * spreads), wide)
        if self.means_init is None:
            *_, clusters = islice(kmeans_steps(X / spreads, seeds), _KMEANS_STEPS)
            start = self._m_step(X, np.eye(K)[clusters.labels], start)
        covariances = self._given("covariances_init", np.asarray(start.covariances))
        return Parameters(self._given("weights_init", start.weights), start.means, covariances)

    def _training_data(self, X: Any) -> Floats:
        if self.covariance_type not in _COVARIANCE_TYPES:
            raise unknown("covariance_type", self.covariance_type, _COVARIANCE_TYPES)
        X = super()._training_data(X)
        variances = np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), 0)
        if self.covariance_type == "spherical":
            variances[:] = variances.mean()
        spreads = np.sqrt(np.where(variances > 0, variances, 1))
        self._unit = np.outer(spreads, spreads)  # the floor is measured in these
        if (floor := self.variance_floor) is None:
            floor = np.clip(rounding_variances(X / spreads).min(), 1e-10, 1e-6)
        self._floor = float(as_counts(floor, "variance_floor", ndim=0))
        return X

    def _checked(self, X: Any, reset: bool) -> Floats:
        return as_features(self, X, dtype=float, reset=reset)

    def _scale(self, objective: float, X: Floats) -> float:
        return len(X)  # a change of unit adds a constant to a log-density, so its size says nothing

    def _collapsed(self, state: MixtureState) -> np.ndarray:
        smallest = np.linalg.eigvalsh(np.asarray(state.covariances) / self._unit)[:, 0]
        return smallest <= 1.001 * self._floor

    def _is_sound(self, state: MixtureState) -> bool:
        return not self._collapsed(state).any()

    def _keep(self, state: MixtureState, X: Floats) -> None:
        super()._keep(state, X)
        self.covariances_ = np.asarray(state.covariances)
        self.collapsed_ = self._collapsed(state)
        K, D = state.means.shape
        self.n_parameters_ += K * {"full": D * (D + 1) // 2, "diag": D, "spherical": 1}[self.covariance_type]

    def _parameters(self) -> Parameters:
        return Parameters(self.weights_, self.means_, self.covariances_)

    def _draw(self, components: np.ndarray, rng: np.random.Generator) -> Floats:
        rows = np.empty((len(components), self.means_.shape[1]))
        for k, gaussian in enumerate(map(MultivariateGaussian, self.means_, self.covariances_)):
            rows[components == k] = gaussian.sample(int(np.sum(components == k)), rng)
        return rows


def rounding_variances(Z: Floats) -> Floats:
    """For each standardised column, the variance of rounding to the smallest gap between two values."""
    gaps = np.diff(np.sort(Z, axis=0), axis=0)
    return gaps.min(axis=0, where=gaps > ROUNDING, initial=1) ** 2 / 12
