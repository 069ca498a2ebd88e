"""Gaussian distributions (lectures 03 and 04), as models of data and as beliefs about a mean."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.special import ndtri

from .._validation import Floats, as_numbers, as_positive, as_probabilities, in_order_of, labels_of

# Below this, an eigenvalue of a correlation matrix is rounding error and not spread.
_SINGULAR = 1e-12


class Gaussian:
    """N(x | μ, σ²) = exp(−(x − μ)² / 2σ²) / √(2πσ²). The second argument is the variance.

    >>> Gaussian(0, 1).update([2, 4], noise_variance=1)
    Gaussian(mu=2, sigma2=0.333333)
    """

    def __init__(self, mu: float, sigma2: float) -> None:
        self.mu = float(as_numbers(mu, "mu", ndim=0))
        self.sigma2 = float(as_positive(sigma2, "sigma2", ndim=0))

    def __repr__(self) -> str:
        return f"Gaussian(mu={self.mu:g}, sigma2={self.sigma2:g})"

    def mean(self) -> float:
        """μ."""
        return self.mu

    def variance(self) -> float:
        """σ²."""
        return self.sigma2

    def log_pdf(self, x: ArrayLike) -> Any:
        """The log-density at each x."""
        return -0.5 * (np.log(2 * np.pi * self.sigma2) + (as_numbers(x, "x") - self.mu) ** 2 / self.sigma2)

    def pdf(self, x: ArrayLike) -> Any:
        """The density at each x."""
        return np.exp(self.log_pdf(x))

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The central interval that holds `mass` of the probability."""
        reach = float(ndtri((1 + as_probabilities(mass, "mass", ndim=0)) / 2)) * self.sigma2**0.5
        return self.mu - reach, self.mu + reach

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> Floats:
        """`size` independent draws."""
        return np.random.default_rng(random_state).normal(self.mu, self.sigma2**0.5, size)

    def update(self, sample: ArrayLike, noise_variance: float) -> "Gaussian":
        """The posterior of a mean that has this prior, after a sample whose variance is known.

        Precisions add, and the new mean is the average of prior and data, weighted by precision.
        """
        x = as_numbers(sample, "sample", ndim=(0, 1))
        noise = float(as_positive(noise_variance, "noise_variance", ndim=0))
        precision = 1 / self.sigma2 + x.size / noise
        return Gaussian((self.mu / self.sigma2 + x.sum() / noise) / precision, 1 / precision)

    def predictive(self, noise_variance: float) -> "Gaussian":
        """The distribution of the next observation, if this is the belief about its mean."""
        return Gaussian(self.mu, self.sigma2 + float(as_positive(noise_variance, "noise_variance", ndim=0)))


class MultivariateGaussian:
    """N(x | μ, Σ) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / √det(2πΣ), for μ of shape (D,) and Σ of shape (D, D).

    >>> MultivariateGaussian([0, 0], [[1, 0], [0, 1]]).log_pdf([[0, 0], [1, 1]]).round(3)
    array([-1.838, -2.838])
    """

    def __init__(self, mu: ArrayLike, covariance: ArrayLike) -> None:
        self._labels = labels_of(covariance) if labels_of(mu) is None else labels_of(mu)
        for axis in (0, -1):
            covariance = in_order_of(self._labels, covariance, "covariance and mu", axis)
        self._mu = as_numbers(mu, "mu", ndim=1).copy()
        self._Sigma = Sigma = as_numbers(covariance, "covariance", ndim=2).copy()
        if Sigma.shape != (len(self._mu),) * 2:
            raise ValueError(f"covariance has shape {Sigma.shape}, but mu has shape {self._mu.shape}")
        # Judged on the correlations, so that the units of the columns do not matter.
        scale = np.sqrt(np.where(Sigma.diagonal() == 0, 1, np.abs(Sigma.diagonal())))
        correlation = Sigma / np.outer(scale, scale)
        eigenvalues = np.linalg.eigvalsh(correlation)
        if not np.allclose(correlation, correlation.T) or eigenvalues[0] < -1e-8:
            raise ValueError("covariance must be symmetric, with no negative eigenvalue")
        self._rank = int((eigenvalues > _SINGULAR).sum())

    def __repr__(self) -> str:
        mu, Sigma = self._mu.round(4).tolist(), self._Sigma.round(4).tolist()
        return f"MultivariateGaussian(mu={mu}, covariance={Sigma})"

    def mean(self) -> Floats:
        """μ, of shape (D,)."""
        return self._mu.copy()

    def covariance(self) -> Floats:
        """Σ, of shape (D, D)."""
        return self._Sigma.copy()

    def log_pdf(self, x: ArrayLike) -> Any:
        """The log-density at one point of shape (D,), or at each row of an (N, D) array."""
        points, D = as_numbers(in_order_of(self._labels, x, "x and mu"), "x", ndim=(1, 2)), len(self._mu)
        if points.shape[-1] != D:
            raise ValueError(f"x has shape {points.shape}, but each point needs {D} coordinates")
        if self._rank < D:
            raise ValueError(f"covariance is singular (rank {self._rank} of {D}), so there is no density")
        root = np.linalg.cholesky(self._Sigma)  # Σ = root @ root.T
        z = solve_triangular(root, (points - self._mu).T, lower=True)
        return -0.5 * (D * np.log(2 * np.pi) + (z**2).sum(axis=0)) - np.log(root.diagonal()).sum()

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> Floats:
        """`size` independent draws, one to a row."""
        # Unlike an SVD, a Cholesky factor is unique, so a seed gives the same draws on every machine.
        method: Any = "cholesky" if self._rank == len(self._mu) else "eigh"
        rng = np.random.default_rng(random_state)
        return rng.multivariate_normal(self._mu, self._Sigma, size, method=method, check_valid="ignore")
