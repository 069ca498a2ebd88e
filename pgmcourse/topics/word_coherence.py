"""Coherence (lecture 17): whether a topic's top words really occur together.

NPMI(v, w) = log [p(v, w) / p(v) p(w)] / −log p(v, w)
"""

from typing import Any

import numpy as np

from .._validation import Floats, as_count_rows, as_integer, as_numbers, in_order_of, labels_of
from .model import heaviest


def coherence(topics: Any, X: Any, n_words: int = 10) -> Floats:
    """For each topic, the mean of NPMI(v, w) over the pairs of its top words.

    The probabilities are shares of the documents of X. This normalised pointwise mutual information is 1 for
    words that only occur together, 0 for independent ones, and −1 for words that never meet.

    >>> coherence([[3, 2, 0], [3, 0, 2]], [[1, 4, 0], [0, 0, 1]], n_words=2).tolist()
    [1.0, -1.0]
    """
    X = in_order_of(labels_of(topics), X, "topics and X")
    weights, present = as_numbers(topics, "topics", ndim=2), as_count_rows(X, "X").sign().tocsc()
    if weights.shape[1] != present.shape[1] or present.shape[1] < 2:
        raise ValueError(f"X counts {present.shape[1]:,} words and topics has {weights.shape[1]:,}")
    means = []
    for top in heaviest(weights, as_integer(n_words, "n_words", minimum=2)):
        together = (present[:, top].T @ present[:, top]).toarray() / present.shape[0]
        v, w = np.triu_indices(len(top), 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(together[v, v] * together[w, w]) / np.log(together[v, w]) - 1
        means.append(np.select([together[v, w] == 0, together[v, w] == 1], [-1, 1], npmi).mean())
    return np.array(means)
