"""Folding in (lectures 15 and 17): the shares of new documents, by pLSI's EM with the topics held.

r_dwk ∝ θ_dk φ_kw,    θ_dk ∝ α + Σ_w N_dw r_dwk
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._compiled import compiled
from .._validation import Floats, as_count_rows, as_counts, in_order_of, labels_of
from ..probability.tables import normalize_rows
from ._sums import Documents, by_word, documents_of, one_document
from .lda_variational import expected_topic_counts

_TOL, _STEPS = 1e-4, 200


def fold_in(X: Any, topics: Any, alpha: float = 0.0) -> Floats:
    """Each document's topic shares θ_d under fixed `topics` (K, V), by EM from equal shares.

    They maximise Σ_w N_dw log Σ_k θ_dk φ_kw + α Σ_k log θ_dk. An empty document keeps equal shares.

    >>> fold_in([[3, 1], [0, 0]], [[1, 0], [0, 1]], alpha=1).round(3).tolist()
    [[0.667, 0.333], [0.5, 0.5]]
    """
    counts, phi = counts_and_topics(X, topics)
    theta = np.ones((counts.shape[0], len(phi)))
    _update_shares(documents_of(counts), by_word(phi), theta, float(as_counts(alpha, "alpha", ndim=0)))
    return normalize_rows(theta)


@compiled()
def _update_shares(X: Documents, phi_wk: Floats, theta: Floats, alpha: float) -> None:
    """Repeat the update in each document, in place, until it hardly moves. θ is left unnormalised."""
    N, K = theta.shape
    N_dk = np.empty(K)
    for d in range(N):
        N_dw, phi = one_document(X, d, phi_wk)
        for _ in range(_STEPS):
            expected_topic_counts(N_dw, theta[d], phi, N_dk)  # N_dk = Σ_w N_dw r_dwk
            change = 0.0
            for k in range(K):
                change += abs(alpha + N_dk[k] - theta[d, k])
                theta[d, k] = alpha + N_dk[k]
            if change < _TOL * K:
                break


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
