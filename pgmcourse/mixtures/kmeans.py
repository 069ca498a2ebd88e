"""k-means (lecture 14): the EM of a Gaussian mixture whose variances have shrunk to nothing.

r_nk = 1 for the μ_k nearest to x_n, and otherwise 0,    μ_k = Σ_n r_nk x_n / N_k
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .._validation import Floats, Integers, as_numbers, in_order_of, labels_of
from .em import weighted_means


@dataclass(frozen=True, eq=False)
class Clusters:
    """Centres `means` (K, D), each row's nearest as `labels` (N,), and `objective` = −Σ_n ‖x_n − μ‖².

    >>> *_, last = kmeans_steps([[0], [2], [10]], means=[[0], [9]])
    >>> last.means.tolist(), last.labels.tolist(), last.objective
    ([[1.0], [10.0]], [0, 0, 1], -2.0)
    """

    means: Floats
    labels: Integers
    objective: float


def kmeans_steps(X: ArrayLike, means: ArrayLike) -> Iterator[Clusters]:
    """From the given centres, give each row to the nearest and move each to its rows' mean, until none moves.

    >>> [step.means.ravel().tolist() for step in kmeans_steps([[0], [2], [10]], [[0], [1]])]
    [[0.0, 1.0], [0.0, 6.0], [1.0, 10.0]]
    """
    means = in_order_of(labels_of(X), means, "means and X")
    rows, centres = as_numbers(X, "X", ndim=2), as_numbers(means, "means", ndim=2)
    if rows.shape[1] != centres.shape[1]:
        raise ValueError(f"X has {rows.shape[1]} columns, but means has {centres.shape[1]}")
    before = -np.inf
    while True:
        distances = cdist(rows, centres, "sqeuclidean")
        state = Clusters(centres, distances.argmin(axis=1), -float(distances.min(axis=1).sum()))
        if state.objective <= before:
            return
        yield state
        r, before = np.eye(len(centres))[state.labels], state.objective
        centres = weighted_means(r.T @ rows, r.sum(axis=0), centres)


def spread_out_rows(X: Floats, n_rows: int, rng: np.random.Generator) -> Floats:
    """k-means++: each row is drawn with a chance proportional to its squared distance from those before."""
    chosen = [int(rng.integers(len(X)))]
    while len(chosen) < n_rows:
        gaps = cdist(X, X[chosen], "sqeuclidean").min(axis=1)
        chosen.append(rng.choice(len(X), p=gaps / gaps.sum() if gaps.any() else None))
    return X[chosen]
