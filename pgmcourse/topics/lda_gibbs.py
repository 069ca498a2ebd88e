"""Collapsed Gibbs sampling for LDA (Griffiths and Steyvers, 2004)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from .completion import tokens_of
from .model import TopicState


def gibbs_states(
    X: csr_array, K: int, alpha: float, beta: float, rng: np.random.Generator
) -> Iterator[TopicState]:
    """Random assignments, then the state after each sweep. The objective is log p(words, assignments)."""
    from ._loops import gibbs_sweep  # numba is slow to import

    documents, words = tokens_of(X)
    z = rng.integers(K, size=len(words)).astype(np.uint32)
    N_dk, N_wk = _tally(documents, z, (X.shape[0], K)), _tally(words, z, (X.shape[1], K))
    N_d, N_k = N_dk.sum(axis=1), N_wk.sum(axis=0, dtype=np.int32)
    while True:
        log_joint = _log_marginal(N_dk, N_d, alpha) + _log_marginal(N_wk, N_k, beta)
        yield TopicState((N_wk + beta).T, N_dk + alpha, log_joint, z.copy())
        gibbs_sweep(documents, words, z, N_dk, N_wk, N_k, alpha, beta, rng.random(len(z)))


def _tally(rows: np.ndarray, z: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    flat = np.bincount(rows.astype(np.intp) * shape[1] + z, minlength=shape[0] * shape[1])
    return flat.reshape(shape).astype(np.int32)


def _log_marginal(counts: np.ndarray, totals: np.ndarray, prior: float) -> float:
    """Σ log B(counts + prior) / B(prior), over several distributions whose counts add up to `totals`."""
    how_often = np.bincount(counts.ravel())  # most counts are the same few small numbers
    cells = how_often @ (gammaln(np.arange(len(how_often)) + prior) - gammaln(prior))
    strength = prior * counts.size / len(totals)
    return float(cells - np.sum(gammaln(totals + strength) - gammaln(strength)))
