"""Counts and topics in the layout that the compiled loops read, and p(w | d) wherever there is a count."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .._compiled import compiled
from .._validation import Floats, Integers

TINY = 1e-300  # keeps a word that no topic can produce from dividing by zero


class Documents(NamedTuple):
    """Document d has `counts[j]` tokens of `words[j]`, for starts[d] ≤ j < starts[d + 1]."""

    starts: Integers
    words: Integers
    counts: Floats


def documents_of(X: csr_array) -> Documents:
    """Always the same types, here and in `by_word`, because each new combination is compiled anew."""
    return Documents(X.indptr.astype(np.intp), X.indices.astype(np.uint32), _writable(X.data))


def by_word(phi: Floats) -> Floats:
    """φ as `phi_wk[w, k]`, so that a word's K numbers lie side by side."""
    return _writable(phi.T)


def _writable(array: Floats) -> Floats:
    return np.require(array, float, ["C", "W"])


def word_probabilities(X: csr_array, theta: Floats, phi: Floats) -> Floats:
    """p(w | d) = Σ_k θ_dk φ_kw for each entry of `X.data`."""
    return _word_probabilities(documents_of(X), _writable(theta), by_word(phi))


@compiled(any_order=True)
def _word_probabilities(X: Documents, theta: Floats, phi_wk: Floats) -> Floats:
    p = np.empty(len(X.words))
    for d in range(len(theta)):
        for j in range(X.starts[d], X.starts[d + 1]):
            total = 0.0
            for k in range(phi_wk.shape[1]):
                total += theta[d, k] * phi_wk[X.words[j], k]
            p[j] = total
    return p


@compiled()
def one_document(X: Documents, d: int, phi_wk: Floats) -> tuple[Floats, Floats]:
    """N_dw and φ_kw for the words that document d has. Gathered, they halve the time of its updates."""
    words = X.words[X.starts[d] : X.starts[d + 1]]
    phi = np.empty((phi_wk.shape[1], len(words)))
    for w in range(len(words)):
        for k in range(len(phi)):
            phi[k, w] = phi_wk[words[w], k]
    return X.counts[X.starts[d] : X.starts[d + 1]], phi
