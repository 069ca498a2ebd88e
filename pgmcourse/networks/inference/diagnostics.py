"""R̂ and the effective sample size (lecture 09): how far the draws of Markov chains can be trusted."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Floats, as_numbers


def r_hat(chains: ArrayLike) -> float:
    """√(variance over all chains / variance within one), for draws of shape (chains, sweeps).

    Each chain is first cut in two, so that a drifting one disagrees with itself. Near 1 the chains agree.
    The result is inf if they are stuck at different values, and NaN if nothing varies at all.

    >>> round(r_hat([[0, 1] * 50, [1, 0] * 50]), 2), r_hat([[0] * 100, [1] * 100])
    (0.99, inf)
    """
    within, overall = _variances(_halves(chains))
    return math.sqrt(overall / within) if within else math.inf if overall else math.nan


def effective_sample_size(chains: ArrayLike) -> float:
    """N / (1 + 2 Σ_t ρ_t): the independent draws that would estimate the mean as well as these N do.

    `chains` has shape (chains, sweeps), and ρ_t is the correlation of draws t sweeps apart. Disagreement
    between chains counts as correlation. The sum stops where noise takes over, at the first pair
    ρ_2k + ρ_2k+1 that is negative. The result is at most N, and NaN if nothing varies.

    >>> sticky = np.random.default_rng(0).normal(size=(4, 500)).repeat(10, axis=1)
    >>> sticky.size, round(effective_sample_size(sticky), -3)
    (20000, 2000.0)
    """
    halves = _halves(chains)
    (within, overall), n = _variances(halves), halves.shape[1]
    if not overall:
        return math.nan
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * n)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :n].mean(axis=0) / n
    rho = 1 - (within - covariance) / overall
    rho[0] = 1
    pairs = np.minimum.accumulate(rho[: n - n % 2].reshape(-1, 2).sum(axis=1))
    return float(halves.size / max(2 * pairs[pairs > 0].sum() - 1, 1))


def _halves(chains: ArrayLike) -> Floats:
    draws = np.atleast_2d(as_numbers(chains, "chains", ndim=(1, 2)))
    if (n := draws.shape[1] // 2) < 2:
        raise ValueError(f"chains needs at least 4 sweeps, but has shape {draws.shape}")
    return np.concatenate([draws[:, :n], draws[:, -n:]]) - draws[0, 0]  # so that a constant is exactly 0


def _variances(halves: Floats) -> tuple[float, float]:
    n, within = halves.shape[1], halves.var(axis=1, ddof=1).mean()
    return float(within), float(within * (n - 1) / n + halves.mean(axis=1).var(ddof=1))
