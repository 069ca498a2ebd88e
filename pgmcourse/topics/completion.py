"""Document completion (lecture 15): read half of a document, and predict the other half, N′.

perplexity = exp(−Σ N′_dw log Σ_k θ_dk φ_kw / Σ N′_dw)
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._validation import as_count_rows, in_order_of, labels_of, require_same_order
from ._sums import word_probabilities
from ._tokens import tokens_of
from .folding_in import as_distributions, counts_and_topics


def completion_perplexity(hidden: Any, shares: Any, topics: Any) -> float:
    """The perplexity of the `hidden` counts under `topics` φ, with `shares` θ from the seen ones.

    >>> round(completion_perplexity([[2, 0, 1]], [[1]], [[1 / 3, 1 / 3, 1 / 3]]), 9)
    3.0
    """
    require_same_order(hidden, shares, "hidden and shares")
    shares = in_order_of(labels_of(topics, 0), shares, "the columns of shares and the rows of topics")
    (counts, phi), theta = counts_and_topics(hidden, topics), as_distributions(shares, "shares")
    if theta.shape != (counts.shape[0], len(phi)):
        raise ValueError(f"shares has shape {theta.shape}, but needs shape {(counts.shape[0], len(phi))}")
    if not counts.nnz:
        raise ValueError("the documents are all empty, so there is nothing to predict")
    with np.errstate(divide="ignore"):
        return float(np.exp(-counts.data @ np.log(word_probabilities(counts, theta, phi)) / counts.sum()))


def split_documents(X: Any) -> tuple[csr_array, csr_array]:
    """Deal each document's tokens into a seen half and a hidden half, which gets the odd one.

    The deal is as good as random, but depends on that document's counts alone. So every model gets the same
    halves, wherever the document stands and whatever stands beside it.

    >>> seen, hidden = split_documents([[2, 0, 3], [0, 1, 0]])
    >>> seen.sum(axis=1).tolist(), hidden.sum(axis=1).tolist()
    ([2.0, 0.0], [3.0, 1.0])
    """
    counts = as_count_rows(X, "X")
    documents, words, _, _ = tokens_of(counts)
    lengths = np.bincount(documents, minlength=counts.shape[0])
    position = np.arange(len(words)) - (lengths.cumsum() - lengths)[documents]
    fingerprints = np.zeros(len(lengths), np.uint64)
    np.add.at(fingerprints, documents, _scrambled(words + 1))
    shuffled = np.lexsort([_scrambled(fingerprints[documents] + position.astype(np.uint64)), documents])
    seen = shuffled[position < lengths[documents] // 2]
    first = csr_array((np.ones(len(seen)), (documents[seen], words[seen])), counts.shape)
    return first, counts - first


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    """A hash of each number, with the constants of SplitMix64."""
    bits = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits
