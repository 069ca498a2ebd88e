"""Conjugate priors (lecture 04): Beta and Dirichlet beliefs. An update adds the counts."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, betaln, gammaln, xlog1py, xlogy

from .._validation import (
    Floats,
    aligned,
    as_counts,
    as_positive,
    as_probabilities,
    in_order_of,
    labelled_like,
    labels_of,
    require,
)


class Beta:
    """Beta(θ | a, b) = θ^(a−1) (1 − θ)^(b−1) / B(a, b): a belief about one rate.

    >>> Beta(1, 1).update(successes=3, failures=17)
    Beta(a=4, b=18)
    >>> round(Beta(4, 18).mean(), 3), Beta(4, 18).mode()
    (0.182, 0.15)
    """

    def __init__(self, a: float, b: float) -> None:
        self.a = float(as_positive(a, "a", ndim=0))
        self.b = float(as_positive(b, "b", ndim=0))

    def __repr__(self) -> str:
        return f"Beta(a={self.a:g}, b={self.b:g})"

    def update(self, successes: float, failures: float) -> "Beta":
        """The posterior, Beta(a + N₁, b + N₀)."""
        N_1 = float(as_counts(successes, "successes", ndim=0))
        N_0 = float(as_counts(failures, "failures", ndim=0))
        return Beta(self.a + N_1, self.b + N_0)

    def log_marginal_likelihood(self, successes: float, failures: float) -> float:
        """log B(a + N₁, b + N₀) − log B(a, b): the log-probability of one sequence with these counts."""
        posterior = self.update(successes, failures)
        return float(betaln(posterior.a, posterior.b) - betaln(self.a, self.b))

    def mean(self) -> float:
        """a / (a + b), which is also the probability that the next trial succeeds."""
        return self.a / (self.a + self.b)

    def mode(self) -> float:
        """(a − 1) / (a + b − 2), or the end of [0, 1] to which the density climbs."""
        if (self.a < 1 and self.b < 1) or self.a == self.b == 1:
            raise ValueError(
                f"{self} has no single mode: with these a and b it is flat or peaks at both ends"
            )
        left, right = max(self.a - 1, 0), max(self.b - 1, 0)
        return left / (left + right) if left + right else float(self.a > self.b)

    def variance(self) -> float:
        """mean · (1 − mean) / (a + b + 1)."""
        return self.mean() * (1 - self.mean()) / (self.a + self.b + 1)

    def log_pdf(self, theta: ArrayLike) -> Any:
        """The log-density at each θ."""
        theta = as_probabilities(theta, "theta")
        return xlogy(self.a - 1, theta) + xlog1py(self.b - 1, -theta) - betaln(self.a, self.b)

    def pdf(self, theta: ArrayLike) -> Any:
        """The density at each θ."""
        return np.exp(self.log_pdf(theta))

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The credible interval that holds `mass` of the probability and leaves equal tails."""
        tail = (1 - float(as_probabilities(mass, "mass", ndim=0))) / 2
        return float(betaincinv(self.a, self.b, tail)), float(betaincinv(self.a, self.b, 1 - tail))

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> Floats:
        """`size` independent draws of θ."""
        return np.random.default_rng(random_state).beta(self.a, self.b, size)


class Dirichlet:
    """Dir(θ | α) = Π θ_k^(α_k − 1) / B(α): a belief about the probabilities of K states.

    `alpha` has shape (K,). If it is a Series, counts are matched to its labels and results keep them.

    >>> Dirichlet([1, 1, 1]).update([3, 0, 1]).mean().round(3)
    array([0.571, 0.143, 0.286])
    """

    def __init__(self, alpha: ArrayLike) -> None:
        self._alpha = as_positive(alpha, "alpha", ndim=1).copy()
        self._labels = labelled_like(alpha, self._alpha)

    def __repr__(self) -> str:
        listed = np.array2string(self._alpha, separator=", ", threshold=12, formatter={"all": "{:g}".format})
        return f"Dirichlet({listed})"

    @property
    def alpha(self) -> Any:
        """The pseudo-counts."""
        return labelled_like(self._labels, self._alpha.copy())

    def update(self, counts: ArrayLike) -> "Dirichlet":
        """The posterior, Dir(α + counts)."""
        counts = aligned(counts, "counts", self.alpha, "alpha")
        return Dirichlet(self.alpha + labelled_like(counts, as_counts(counts, "counts")))

    def log_marginal_likelihood(self, counts: ArrayLike) -> float:
        """log B(α + counts) − log B(α): the log-probability of one sequence with these counts."""
        return _log_beta(self.update(counts)._alpha) - _log_beta(self._alpha)

    def mean(self) -> Any:
        """α_k / Σ α, which is also the probability that the next draw is k."""
        return self.alpha / self._alpha.sum()

    def mode(self) -> Any:
        """(α_k − 1) / (Σ α − K)."""
        require(self._alpha >= 1, self._alpha, "alpha", "be at least 1 for the density to have a finite peak")
        if (self._alpha == 1).all():
            raise ValueError("alpha is all ones, so the density is flat and has no single mode")
        return (self.alpha - 1) / (self._alpha - 1).sum()

    def variance(self) -> Any:
        """The variance of each θ_k: mean · (1 − mean) / (Σ α + 1)."""
        return self.mean() * (1 - self.mean()) / (self._alpha.sum() + 1)

    def log_pdf(self, theta: ArrayLike) -> Any:
        """The log-density at one point of shape (K,), or at each row of an (N, K) array."""
        points = as_probabilities(in_order_of(labels_of(self._labels), theta, "theta and alpha"), "theta")
        if points.shape[-1:] != self._alpha.shape:
            raise ValueError(f"theta has shape {points.shape}, but alpha has shape {self._alpha.shape}")
        totals = np.atleast_1d(points.sum(axis=-1))
        require(np.isclose(totals, 1), totals, "theta", "sum to 1")
        return xlogy(self._alpha - 1, points).sum(axis=-1) - _log_beta(self._alpha)

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> Floats:
        """`size` independent draws of θ, one to a row."""
        return np.random.default_rng(random_state).dirichlet(self._alpha, size)


def _log_beta(alpha: Floats) -> float:
    """log B(α) = Σ log Γ(α_k) − log Γ(Σ α_k)."""
    return float(gammaln(alpha).sum() - gammaln(alpha.sum()))
