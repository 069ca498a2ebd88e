"""Entropy and its relatives (lecture 02), in nats. Everywhere 0 · log 0 is 0."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr, xlogy

from .._validation import aligned, as_distribution


def entropy(p: ArrayLike) -> float:
    """H(p) = −Σ p(x) log p(x), for a table of any shape.

    >>> round(entropy([0.5, 0.5, 0.0]), 4)
    0.6931
    """
    p = as_distribution(p, "p")
    return _non_negative(-xlogy(p, p).sum())  # xlogy(0, 0) is 0


def cross_entropy(p: ArrayLike, q: ArrayLike) -> float:
    """H(p, q) = −Σ p(x) log q(x): the mean surprise of a model q at data drawn from p.

    >>> round(cross_entropy([1.0, 0.0], [0.25, 0.75]), 4)
    1.3863
    """
    p, q = as_distribution(p, "p"), as_distribution(aligned(q, "q", p, "p"), "q")
    return _non_negative(-xlogy(p, q).sum())


def perplexity(p: ArrayLike, q: ArrayLike | None = None) -> float:
    """exp H(p), or exp H(p, q) for a model q: the number of sides of a fair die that is as hard to guess.

    For held-out text, p holds the words' relative frequencies in that text.

    >>> round(perplexity([0.7, 0.2, 0.1], [1 / 3, 1 / 3, 1 / 3]), 4)
    3.0
    """
    return float(np.exp(entropy(p) if q is None else cross_entropy(p, q)))


def kl_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """KL(p ‖ q) = Σ p(x) log(p(x) / q(x)), which is infinite if q rules out something that p allows.

    >>> round(kl_divergence([1.0, 0.0], [0.5, 0.5]), 4), kl_divergence([0.5, 0.5], [1.0, 0.0])
    (0.6931, inf)
    """
    p, q = as_distribution(p, "p"), as_distribution(aligned(q, "q", p, "p"), "q")
    return _non_negative(rel_entr(p, q).sum())  # rel_entr(p, q) is p log(p / q)


def conditional_entropy(joint: ArrayLike) -> float:
    """H(X | Y) = H(X, Y) − H(Y), for a table `joint[x, y]`.

    >>> conditional_entropy([[0.5, 0.0], [0.0, 0.5]])
    0.0
    """
    p_xy = as_distribution(joint, "joint", ndim=2)
    return _non_negative(entropy(p_xy) - entropy(p_xy.sum(axis=0)))


def mutual_information(joint: ArrayLike) -> float:
    """I(X; Y) = KL(p(x, y) ‖ p(x) p(y)) = H(X) + H(Y) − H(X, Y), for a table `joint[x, y]`.

    >>> round(mutual_information([[0.5, 0.0], [0.0, 0.5]]), 4)
    0.6931
    """
    p_xy = as_distribution(joint, "joint", ndim=2)
    p_x, p_y = p_xy.sum(axis=1), p_xy.sum(axis=0)
    return _non_negative(entropy(p_x) + entropy(p_y) - entropy(p_xy))


def conditional_mutual_information(joint: ArrayLike) -> float:
    """I(X; Y | Z) = Σ p(z) I(X; Y | Z = z), for a table `joint[x, y, z]`.

    >>> xor = [[[0.25, 0.0], [0.0, 0.25]], [[0.0, 0.25], [0.25, 0.0]]]
    >>> round(conditional_mutual_information(xor), 4)
    0.6931
    """
    p_xyz = as_distribution(joint, "joint", ndim=3)
    p_z = p_xyz.sum(axis=(0, 1))
    return float(sum(p_z[z] * mutual_information(p_xyz[:, :, z] / p_z[z]) for z in np.flatnonzero(p_z)))


def _non_negative(nats: float) -> float:
    """Rounding can leave a true zero at −1e-17, which would print as -0.000."""
    return max(0.0, float(nats))
