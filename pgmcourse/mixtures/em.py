"""Expectation maximisation (lecture 14) for p(x | θ) = Σ_k π_k p(x | k, θ_k), whatever the components are.

    E step    r_nk = π_k p(x_n | k, θ_k) / p(x_n | θ)
    M step    θ = argmax Σ_n Σ_k r_nk log p(x_n, k | θ)

`gaussian`, `bernoulli` and `unigram` each open with their own M step.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import logsumexp
from sklearn.base import BaseEstimator, DensityMixin, clone
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_distribution, as_integer, as_numbers, in_order_of
from ..fitting import fit_best
from ..fitting.loop import own_size
from ..probability.independent import log_normalize


class Parameters(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats | None = None


@dataclass(frozen=True, eq=False)
class MixtureState:
    """Parameters, and what an E step makes of them.

    `weights` has shape (K,), `means` (K, D), and for Gaussians `covariances` (K, D, D).
    `responsibilities[n, k]` is p(k | x_n). `objective` is the log-likelihood, plus the log-prior if any.

    >>> from pgmcourse.mixtures import GaussianMixture
    >>> start = next(GaussianMixture(2, random_state=0).steps([[0.0], [1.0], [9.0]]))
    >>> start.means.shape, start.responsibilities.shape
    ((2, 1), (3, 2))
    """

    weights: Floats
    means: Floats
    covariances: Floats | None
    responsibilities: Floats
    objective: float


def em_states(mixture: "Mixture", X: Any, theta: Parameters) -> Iterator[MixtureState]:
    """The start θ, then the state after each M step."""
    while True:
        r, log_likelihoods = e_step(mixture._log_joint(X, theta))
        yield MixtureState(*theta, r, float(log_likelihoods.sum() + mixture._log_prior(theta)))
        theta = mixture._m_step(X, r, theta)


def e_step(log_joint: Floats) -> tuple[Floats, Floats]:
    """r_nk and log p(x_n), from log p(x_n, k)."""
    log_r, log_likelihoods = log_normalize(log_joint, "in every component")
    return np.exp(log_r, out=log_r), log_likelihoods


class Mixture(DensityMixin, BaseEstimator):
    """A subclass says how to start, how to take an M step, and what p(x | k) is."""

    n_components: int
    n_init: int
    max_iter: int
    tol: float
    random_state: Any
    _column_labels: Any

    def fit(self, X: Any, y: Any = None) -> Self:
        """Run EM `n_init` times and keep the best run, with its `history_` and `converged_`."""
        X = self._training_data(X)
        best = fit_best(
            lambda rng: islice(em_states(self, X, self._start(X, rng)), 1, None),
            n_init=self.n_init,
            max_iter=self.max_iter,
            tol=self.tol,
            random_state=self.random_state,
            name=type(self).__name__,
            is_sound=self._is_sound,
            scale=lambda objective: self._scale(objective, X),
        )
        self._keep(best.state, X)
        self.history_, self.converged_, self.n_iter_ = best.history_, best.converged_, len(best.history_)
        return self

    def steps(self, X: Any) -> Iterator[MixtureState]:
        """The first run of `fit`, without end: the start, then the state after each M step."""
        model = clone(self)
        X, [rng] = model._training_data(X), np.random.default_rng(self.random_state).spawn(1)
        return em_states(model, X, model._start(X, rng))

    def predict_proba(self, X: Any) -> Floats:
        """The responsibilities p(k | x), of shape (N, K)."""
        return e_step(self._log_joint(*self._fitted(X)))[0]

    def predict(self, X: Any) -> np.ndarray:
        """The most probable component of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """`fit`, then `predict` on the same rows."""
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> Floats:
        """log p(x) for each row."""
        return logsumexp(self._log_joint(*self._fitted(X)), axis=1)

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of log p(x) over the rows."""
        return float(self.score_samples(X).mean())

    def bic_score(self, X: Any) -> float:
        """ℓ − (dim / 2) log N, for dim free parameters. Higher is better, as for a network."""
        logs = self.score_samples(X)
        return float(logs.sum() - self.n_parameters_ / 2 * np.log(len(logs)))

    def bic(self, X: Any) -> float:
        """−2 · `bic_score`, the form that scikit-learn reports. Lower is better."""
        return -2 * self.bic_score(X)

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> tuple[Any, Any]:
        """`size` rows, and the component that each was drawn from."""
        check_is_fitted(self)
        rng = np.random.default_rng(random_state)
        components = rng.choice(len(self.weights_), as_integer(size, "size"), p=self.weights_)
        return self._draw(components, rng), components

    def _log_joint(self, X: Any, parameters: Parameters) -> Floats:
        with np.errstate(divide="ignore"):  # an empty component has weight 0
            return np.log(parameters.weights) + self._log_densities(X, parameters)

    def _training_data(self, X: Any) -> Any:
        X = self._checked(X, reset=True)
        if X.shape[0] < as_integer(self.n_components, "n_components", minimum=1):
            raise ValueError(f"X has only {X.shape[0]} sample(s), too few for {self.n_components} components")
        return X

    def _fitted(self, X: Any) -> tuple[Any, Parameters]:
        check_is_fitted(self)
        return self._checked(X, reset=False), self._parameters()

    def _given(self, name: str, default: Floats) -> Floats:
        """The setting called `name` if there is one, which must have the shape of `default`."""
        if (value := getattr(self, name)) is None:
            return default
        if name in ("means_init", "topics_init"):
            value = in_order_of(self._column_labels, value, f"{name} and X")
        array = as_distribution(value, name) if name == "weights_init" else as_numbers(value, name)
        if array.shape != default.shape:
            raise ValueError(f"{name} has shape {array.shape}, but needs shape {default.shape}")
        return array

    def _scale(self, objective: float, X: Any) -> float:
        """What `tol` is a share of."""
        return own_size(objective)

    def _is_sound(self, state: MixtureState) -> bool:
        return True

    def _keep(self, state: MixtureState, X: Any) -> None:
        self.weights_, self.means_ = state.weights, state.means
        self.n_parameters_ = len(state.weights) - 1 + state.means.size

    def _parameters(self) -> Parameters:
        return Parameters(self.weights_, self.means_)

    def _log_prior(self, parameters: Parameters) -> float:
        return 0.0

    def _checked(self, X: Any, reset: bool) -> Any:
        raise NotImplementedError

    def _start(self, X: Any, rng: np.random.Generator) -> Parameters:
        raise NotImplementedError

    def _m_step(self, X: Any, r: Floats, previous: Parameters) -> Parameters:
        raise NotImplementedError

    def _log_densities(self, X: Any, parameters: Parameters) -> Floats:
        raise NotImplementedError

    def _draw(self, components: np.ndarray, rng: np.random.Generator) -> Any:
        raise NotImplementedError


def weighted_means(totals: Floats, weights: Floats, previous: Floats) -> Floats:
    """Each row of `totals` over its weight. A component that explains nothing stays where it was."""
    return np.divide(totals, weights[:, None], out=previous.copy(), where=weights[:, None] > 1e-300)
