"""log p(x) under a VAE (lecture 30), by importance sampling from a mixture that is fitted to each row.

The encoder's q may be far narrower than the posterior, or in the wrong place, and its weights do not show it.
"""

import numpy as np
from scipy.special import expit, logsumexp

from .._validation import Floats
from .networks import FLOOR, Mask, Weights, encode, log_likelihood, network

_MOST_STEPS, _TOL = 50, 0.01  # a climb ends after so many steps, or when one promises fewer nats than this
_BLOCK = 200_000  # numbers in one array, so that they stay in the cache


def log_marginal(
    weights: Weights, X: Floats, epsilon: Floats, shared: Floats, binary: Mask, beta: float
) -> Floats:
    """log p(x) for each row. With M_j draws from each part q_j of the mixture,

        p(x) ≈ Σ_z p(x | z) p(z) / Σ_j M_j q_j(z)

    The draws `shared` come from the prior. The rows of ε are dealt out to the Gaussians of `proposals`.
    """
    means, roots = proposals(weights, X, shared, binary, beta)
    dealt = [epsilon[j :: len(means)] for j in range(min(len(means), len(epsilon)))]
    means, roots = means[: len(dealt), ..., None], roots[: len(dealt)]
    log_sizes = np.log([[len(each)] for each in dealt]) + np.linalg.slogdet(roots)[1]

    def log_sum(given_z: Floats, z: Floats) -> Floats:
        """The log of the sum above, over the draws that are the columns of z."""
        white = roots @ (z - means)
        logs = log_sizes[..., None] + ((z**2).sum(axis=-2) - np.einsum("jnkm,jnkm->jnm", white, white)) / 2
        top = logs.max(axis=0, initial=np.log(len(shared)))
        mixture = top + np.log(np.exp(logs - top).sum(axis=0) + len(shared) * np.exp(-top))
        return np.logaddexp.reduce(given_z - mixture, axis=1)

    totals = [log_sum(_each_pair(weights, X, z, binary), z.T) for z in _blocks(shared, means.size)]
    for mean, spread, draws in zip(means, np.linalg.inv(roots), dealt, strict=True):
        for each in _blocks(draws, len(X) * _width(weights)):
            z = mean + spread @ each.T
            given_z = log_likelihood(weights, X.repeat(len(each), axis=0), np.concatenate(z.mT), binary)
            totals.append(log_sum(given_z.reshape(len(X), -1), z))
    return logsumexp(totals, axis=0)


def proposals(
    weights: Weights, X: Floats, shared: Floats, binary: Mask, beta: float
) -> tuple[Floats, Floats]:
    """Laplace's approximations at some peaks of each row's posterior, and a wider q.

    The climbs start from q's mean and from the best of some `shared` draws, stretched by 1, 2 and 4.
    Returns the means (parts, N, K), and square roots R (parts, N, K, K) of their precisions RᵀR.
    """
    mu, log_sigma = encode(weights, X)
    starts, some = [mu], shared[: len(shared) // 4]
    for z in (some, 2 * some, 4 * some):  # an unusual row's peak may lie where the prior never goes
        heights = [_each_pair(weights, X, each, binary) for each in _blocks(z, _width(weights))]
        starts.append(z[np.argmax(np.hstack(heights) - (z**2).sum(axis=1) / 2, axis=1)])
    peaks, precisions = zip(*(climb(weights, X, z, binary) for z in starts), strict=True)
    # A posterior has longer tails than Laplace's Gaussian. Widening wastes more draws if K is large.
    widened = np.divide(precisions, 1 + mu.shape[1] ** -0.5)
    # Under the weight β, q's precision is 1 + (what x adds) / β. The wider q has half of what x adds.
    trust = min(beta, 1) / 2
    wider = (1 - trust + trust * np.exp(-2 * log_sigma))[..., None] * np.eye(mu.shape[1])
    return np.array([*peaks, mu]), np.linalg.cholesky([*widened, wider]).mT


def climb(weights: Weights, X: Floats, start: Floats, binary: Mask) -> tuple[Floats, Floats]:
    """Gauss-Newton steps up log p(x, z). Returns each row's peak, and the curvature there."""

    def height(x: Floats, z: Floats) -> Floats:
        return log_likelihood(weights, x, z, binary) - (z**2).sum(axis=1) / 2

    z, share, rows = start.copy(), np.ones(len(X)), np.arange(len(X))
    for _ in range(_MOST_STEPS):
        slope, curvature = _derivatives(weights, X[rows], z[rows], binary)
        step = share[rows, None] * np.linalg.solve(curvature, slope[..., None])[..., 0]
        rose = height(X[rows], z[rows] + step) > height(X[rows], z[rows])
        z[rows[rose]] += step[rose]
        share[rows] = np.minimum(share[rows] * np.where(rose, 1.5, 0.25), 1)
        # Each row stops by itself, so that its peak does not depend on the others.
        if not len(rows := rows[(slope * step).sum(axis=1) > _TOL]):
            break
    return z, _derivatives(weights, X, z, binary)[1]


def _derivatives(weights: Weights, X: Floats, z: Floats, binary: Mask) -> tuple[Floats, Floats]:
    """The slope of log p(x, z) in z, and its curvature if the decoder were linear: I + J Λ Jᵀ."""
    (W, b), *rest = weights.decoder
    a, J = z @ W + b, W  # J is the derivative of a in z
    for W, b in rest:
        h = np.tanh(a)
        a, J = h @ W + b, (J * (1 - h[:, None] ** 2)) @ W
    p, psi = expit(a), FLOOR + np.exp(weights.noise)
    residual, information = np.where(binary, X - p, (X - a) / psi), np.where(binary, p * (1 - p), 1 / psi)
    return (J @ residual[..., None])[..., 0] - z, np.eye(z.shape[1]) + (J * information[:, None]) @ J.mT


def _each_pair(weights: Weights, X: Floats, z: Floats, binary: Mask) -> Floats:
    """log p(x | z) of shape (N, M). Its only term with both x and z is a matrix product."""
    psi = FLOOR + np.exp(weights.noise)
    slopes = network(weights.decoder, z) / np.where(binary, 1, psi)
    return X @ slopes.T + log_likelihood(weights, 0 * X[0], z, binary) - X**2 @ (~binary / psi / 2)[:, None]


def _width(weights: Weights) -> int:
    return max(max(W.shape) for W, _ in weights.decoder)


def _blocks(draws: Floats, numbers_each: int) -> list[Floats]:
    return np.array_split(draws, min(len(draws), 1 + len(draws) * numbers_each // _BLOCK))
