"""Maximum likelihood (lecture 03): the estimates that have a closed form."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import xlogy

from .._validation import (
    aligned,
    as_binary,
    as_counts,
    as_distribution,
    as_numbers,
    labelled_like,
    labels_of,
    require,
)
from .gaussian import Gaussian, MultivariateGaussian


def log_likelihood(counts: ArrayLike, theta: ArrayLike) -> float:
    """ℓ(θ) = Σ N_k log θ_k: the log-probability of one sequence in which state k occurs N_k times.

    There is no multinomial coefficient. The result is −inf if a state with θ_k = 0 was seen.

    >>> round(log_likelihood([3, 17], [0.15, 0.85]), 3)
    -8.454
    """
    theta = as_distribution(aligned(theta, "theta", counts, "counts"), "theta")
    return float(xlogy(as_counts(counts, "counts"), theta).sum())


def bernoulli_mle(sample: ArrayLike) -> float:
    """θ = N₁ / N, the share of ones in a sample of N zeros and ones.

    >>> bernoulli_mle([0, 1, 0, 0])
    0.25
    """
    return float(as_binary(sample, "sample").mean())


def binomial_mle(successes: ArrayLike, trials: ArrayLike) -> float:
    """θ = Σ successes / Σ trials, for one experiment or for several that share a rate.

    >>> binomial_mle(3, 20), binomial_mle([1, 2], [5, 15])
    (0.15, 0.15)
    """
    N = as_counts(aligned(trials, "trials", successes, "successes"), "trials")
    N_1 = as_counts(successes, "successes")
    require(N_1 <= N, N_1, "successes", "not exceed trials")
    if not N.any():
        raise ValueError("trials is zero: an empty sample has no maximum-likelihood estimate")
    return float(N_1.sum() / N.sum())


def multinomial_mle(counts: ArrayLike) -> Any:
    """θ_k = N_k / N, for the counts of K states. A Series keeps its labels.

    >>> multinomial_mle([3, 0, 1])
    array([0.75, 0.  , 0.25])
    """
    N_k = as_counts(counts, "counts", ndim=1)
    if not N_k.any():
        raise ValueError("counts are all zero: an empty sample has no maximum-likelihood estimate")
    return labelled_like(counts, N_k / N_k.sum())


def gaussian_mle(sample: ArrayLike) -> Gaussian:
    """μ = Σ x / N and σ² = Σ (x − μ)² / N, for N numbers. The divisor is N, not N − 1.

    >>> gaussian_mle([1, 2, 3, 6])
    Gaussian(mu=3, sigma2=3.5)
    """
    x = as_numbers(sample, "sample", ndim=1)
    if np.ptp(x) == 0:
        raise ValueError("sample needs two different values, or the best σ² is 0")
    mu = x.mean()
    return Gaussian(mu, np.mean((x - mu) ** 2))


def multivariate_gaussian_mle(sample: ArrayLike) -> MultivariateGaussian:
    """μ = Σ x / N and Σ = Σ (x − μ)(x − μ)ᵀ / N, for a sample of shape (N, D).

    With N ≤ D, or with a column that the others determine, the covariance is singular. It is
    returned all the same, but it has no density, and `log_pdf` says so.

    >>> multivariate_gaussian_mle([[0, 0], [2, 1], [1, 2], [1, 1]]).covariance()
    array([[0.5 , 0.25],
           [0.25, 0.5 ]])
    """
    x = as_numbers(sample, "sample", ndim=2)
    # The computed mean of a constant column can be off by a rounding error, which would pass for variance.
    mu = np.where(np.ptp(x, axis=0) == 0, x[0], x.mean(axis=0))
    centred = x - mu
    mu = mu if labels_of(sample) is None else pd.Series(mu, labels_of(sample))
    return MultivariateGaussian(mu, centred.T @ centred / len(x))
