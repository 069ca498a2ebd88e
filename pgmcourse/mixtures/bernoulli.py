"""Mixtures of independent coins (lecture 14): naive Bayes with the class hidden, by the loop in `em`.

π_k = N_k / N,    θ_ki = (Σ_n r_nk x_ni + α) / (N_k + 2α),    where N_k = Σ_n r_nk
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy
from sklearn.utils import Tags

from .._validation import Floats, as_counts, as_features, as_probabilities
from ..probability.independent import bernoulli_log_likelihoods, presence, weighted_totals
from .em import Mixture, Parameters, weighted_means


def m_step(X: Any, r: Floats, alpha: float, previous: Parameters) -> Parameters:
    """π and θ, from the responsibilities."""
    N_k = r.sum(axis=0)
    theta = weighted_means(weighted_totals(X, r) + alpha, N_k + 2 * alpha, previous.means)
    return Parameters(N_k / len(r), np.minimum(theta, 1))  # two orders of adding can round apart


class BernoulliMixture(Mixture):
    """p(x) = Σ_k π_k Π_i θ_ki^x_i (1 − θ_ki)^(1 − x_i), where x_i = 1 if a feature is above `threshold`.

    `weights_` is π and `means_` is θ. The M step adds `alpha` to each count of ones and of zeros, so the
    objective is the log-likelihood plus α Σ log θ (1 − θ). A run starts from equal weights and from θ drawn
    between 0.25 and 0.75, or from `weights_init` and `means_init`. X may be sparse.

    >>> rows = [[1, 1, 0]] * 30 + [[0, 0, 1]] * 10
    >>> sorted(BernoulliMixture(2, random_state=0).fit(rows).weights_.round(2).tolist())
    [0.25, 0.75]
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        alpha: float = 0.1,
        threshold: float = 0.0,
        n_init: int = 1,
        max_iter: int = 500,
        tol: float = 1e-6,
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.alpha, self.threshold = n_components, alpha, threshold
        self.n_init, self.max_iter, self.tol = n_init, max_iter, tol
        self.weights_init, self.means_init, self.random_state = weights_init, means_init, random_state

    def _m_step(self, X: Any, r: Floats, previous: Parameters) -> Parameters:
        return m_step(X, r, self.alpha, previous)

    def _log_densities(self, X: Any, parameters: Parameters) -> Floats:
        return bernoulli_log_likelihoods(X, parameters.means)

    def _log_prior(self, parameters: Parameters) -> float:
        return float(xlogy(self.alpha, parameters.means * (1 - parameters.means)).sum())

    def _start(self, X: Any, rng: np.random.Generator) -> Parameters:
        as_counts(self.alpha, "alpha", ndim=0)
        K = self.n_components
        theta = self._given("means_init", rng.uniform(0.25, 0.75, (K, X.shape[1])))
        return Parameters(
            self._given("weights_init", np.full(K, 1 / K)), as_probabilities(theta, "means_init")
        )

    def _checked(self, X: Any, reset: bool) -> Any:
        return presence(as_features(self, X, accept_sparse="csr", reset=reset), self.threshold)

    def _draw(self, components: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return (rng.random(self.means_[components].shape) < self.means_[components]).astype(int)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
