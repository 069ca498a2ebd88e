"""A document as a blend of topics, p(w | d) = Σ_k θ_dk φ_kw, worked out only where there is a count."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._validation import Floats, as_count_rows, as_counts, in_order_of, labels_of
from ..probability.tables import normalize_rows

_FOLD_IN_TOL, _FOLD_IN_STEPS = 1e-4, 200


def fold_in(X: Any, topics: Any, alpha: float = 0.0) -> Floats:
    """Each document's topic shares θ_d under fixed `topics` (K, V), by EM from equal shares.

    They maximise Σ_w N_dw log Σ_k θ_dk φ_kw + α Σ_k log θ_dk. An empty document keeps equal shares.

    >>> fold_in([[3, 1], [0, 0]], [[1, 0], [0, 1]], alpha=1).round(3).tolist()
    [[0.667, 0.333], [0.5, 0.5]]
    """
    counts, phi = counts_and_topics(X, topics)
    alpha, gamma = float(as_counts(alpha, "alpha", ndim=0)), np.ones((counts.shape[0], len(phi)))
    return normalize_rows(settled(counts, phi, gamma, alpha, False, _FOLD_IN_TOL, _FOLD_IN_STEPS))


def expected_counts(X: csr_array, theta: Floats, phi: Floats) -> tuple[Floats, Floats, float]:
    """The E step: Σ_w N_dw r_dwk, Σ_d N_dw r_dwk and the log-likelihood, where r_dwk = θ_dk φ_kw / p(w | d).

    θ_dk comes out of the first sum and φ_kw out of the second, so r is never stored.
    """
    p = mixed(X, theta, phi)
    p.clip(min=1e-300, out=p)
    ratio = csr_array((X.data / p, X.indices, X.indptr), X.shape)
    return theta * (ratio @ phi.T), phi * (ratio.T @ theta).T, float(X.data @ np.log(p, out=p))


def mixed(X: csr_array, theta: Floats, phi: Floats) -> Floats:
    """p(w | d) for each entry of `X.data`."""
    from ._loops import mix  # numba is slow to import

    return mix(*_layout(X), _own(theta), _own(phi.T))


def settled(
    X: csr_array, phi: Floats, start: Floats, alpha: float, variational: bool, tol: float, max_iter: int
) -> Floats:
    from ._loops import settle_documents

    gamma = start.copy()
    settle_documents(*_layout(X), X.data, _own(phi.T), gamma, alpha, variational, tol, max_iter)
    return gamma


def counts_and_topics(X: Any, topics: Any) -> tuple[csr_array, Floats]:
    topics = in_order_of(labels_of(X), topics, "topics and X")
    counts, phi = as_count_rows(X, "X"), as_distributions(topics, "topics")
    if phi.shape[1] != counts.shape[1]:
        raise ValueError(f"X counts {counts.shape[1]:,} words, but topics has {phi.shape[1]:,}")
    return counts, phi


def as_distributions(rows: Any, name: str) -> Floats:
    array = as_counts(rows, name, ndim=2)
    if not np.allclose(array.sum(axis=1), 1, atol=1e-4):
        raise ValueError(f"each row of {name} must sum to 1")
    return array


def _layout(X: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Always the same types, here and in `_own`, because each new combination is compiled anew."""
    return X.indptr.astype(np.uint64), X.indices.astype(np.uint32)


def _own(array: Floats) -> Floats:
    return np.require(array, float, ["C", "W"])
