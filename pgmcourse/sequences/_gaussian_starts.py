"""Where Baum-Welch starts for the Gaussian HMM. The columns of Z are standardised.

k-means measures all states on one scale, so it cuts up a wide state and lumps narrow ones together, and EM
cannot undo that. Splitting and merging can: among many small states, each finds its own scale.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from .._validation import Floats
from ..mixtures.gaussian import ROUNDING
from ..mixtures.kmeans import kmeans_steps, spread_out_rows
from ..probability.tables import normalize_rows

_KMEANS_ROWS, _KMEANS_STEPS = 1000, 3
_ROUNDS, _CUTS, _EM_STEPS = 2, 9, 10


class State(NamedTuple):
    pi: Floats
    A: Floats
    mu: Floats
    Sigma: Floats
    objective: float = -np.inf
    r: Floats = np.empty((0, 0))


def by_kmeans(Z: Floats, K: int, rng: np.random.Generator) -> State:
    """Means from a few steps of k-means, and broad covariances, so that no state begins on one outlier."""
    rows = np.nan_to_num(Z[rng.permutation(np.flatnonzero(~np.isnan(Z).all(axis=1)))[:_KMEANS_ROWS]])
    *_, clusters = islice(kmeans_steps(rows, spread_out_rows(rows, K, rng)), _KMEANS_STEPS)
    A = normalize_rows(1 + rng.random((K, K)))
    return State(np.full(K, 1 / K), A, clusters.means, np.tile(np.eye(Z.shape[1]), (K, 1, 1)))


def split_and_merge(
    start: State,
    Z: Floats,
    em: Callable[[State], Iterator[State]],
    collapsed: Callable[[State], np.ndarray],
    rng: np.random.Generator,
) -> State:
    """Cut the states into many, run a little EM, merge them back, and keep the result if it is better."""
    measured, fewest = ~np.isnan(Z).all(axis=1), 2 * (Z.shape[1] + 1)  # fewer rows can align by chance

    def settled(state: State) -> State:
        return next(islice(em(state), _EM_STEPS, None))

    K, best = len(start.mu), settled(start)
    for _ in range(_ROUNDS):
        many = settled(_split(Z, best.r.argmax(axis=1), fewest, rng))
        # A collapsed state would outlast every merge. Allow it only if there was one, as on a lone outlier.
        r, allowed = many.r[measured], collapsed(best).sum()
        keep = r.sum(axis=0) > np.where(collapsed(many), 0.5 if allowed else np.inf, fewest)
        if keep.sum() >= K:
            merged = settled(_merged(r[:, keep], many.mu[keep], many.Sigma[keep], K))
            if merged.objective > best.objective and collapsed(merged).sum() <= allowed:
                best = merged
    return best


def _split(Z: Floats, labels: np.ndarray, fewest: int, rng: np.random.Generator) -> State:
    """Halve every state along a random column, and then parts that are drawn by their size."""
    parts = [Z[labels == k] for k in np.unique(labels)]
    for turn in range((K := len(parts)) + _CUTS):
        sizes = np.array([len(part) for part in parts])
        k = turn if turn < K else rng.choice(len(parts), p=sizes / sizes.sum())
        column = parts[k][:, rng.integers(Z.shape[1])]
        if len(seen := column[~np.isnan(column)]) > 2 * fewest and (cut := np.median(seen)) < seen.max():
            parts.append(parts[k][column > cut])
            parts[k] = parts[k][column <= cut]  # a hole is on neither side
    masked, M = [np.ma.masked_invalid(part) for part in parts], len(parts)
    mu = np.array([part.mean(axis=0).filled(0) for part in masked])
    variances = np.array([part.var(axis=0).filled(1) for part in masked]) + ROUNDING**2
    return State(np.full(M, 1 / M), np.full((M, M), 1 / M), mu, variances[:, None] * np.eye(Z.shape[1]))


def _merged(r: Floats, mu: Floats, Sigma: Floats, K: int) -> State:
    """Until K states remain, pool the two that lose the least log p(x, y), in emissions and transitions."""
    N, steps = r.sum(axis=0), r[:-1].T @ r[1:]
    while len(N) > K:
        j, k = np.triu_indices(len(N), 1)
        n, gap = N[j] + N[k], (mu[j] - mu[k])[:, :, None]
        w = (N[j] / n)[:, None, None]
        pooled = w * Sigma[j] + (1 - w) * Sigma[k] + w * (1 - w) * gap * gap.mT
        pooled *= 1 + 1e-8 * np.eye(mu.shape[1])  # two distant points pool into a line, with no determinant
        own = N * np.linalg.slogdet(Sigma)[1]
        loss = (n * np.linalg.slogdet(pooled)[1] - own[j] - own[k]) / 2
        for sign, counts in [(1, steps), (1, steps.T), (-1, N[:, None])]:  # Σ steps log steps − Σ N log N
            loss += sign * (entr(counts[j] + counts[k]) - entr(counts[j]) - entr(counts[k])).sum(axis=1)
        a, b = j[pair := loss.argmin()], k[pair]
        mu[a], Sigma[a] = mu[b] + (w * gap)[pair, :, 0], pooled[pair]
        mu, Sigma, join = np.delete(mu, b, 0), np.delete(Sigma, b, 0), np.delete(np.eye(len(N)), b, 0)
        join[a, b] = 1
        N, steps = join @ N, join @ steps @ join.T
    return State(np.full(K, 1 / K), normalize_rows(steps + 1), mu, Sigma)
