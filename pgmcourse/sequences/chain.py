"""A chain of K states (lectures 20 and 21): the form in which every model here is given to inference."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, in_order_of, labels_of, require, with_holes


class Chain(NamedTuple):
    """Log-weights of shapes (K,), (K, K) and (T, K). Write `viterbi(*chain)` to pass all three.

    A path y has the score start[y_1] + Σ_t transitions[y_{t−1}, y_t] + Σ_t evidence[t, y_t], and the
    probability exp(score) / Z. −inf forbids a state or a step. pandas objects are matched by label, and the
    states are in the order of the first.

    >>> from pgmcourse.sequences import viterbi
    >>> chain = Chain(np.zeros(2), np.zeros((2, 2)), np.array([[1, 0], [0, 3]]))
    >>> viterbi(*chain).path.tolist()
    [0, 1]
    """

    log_start: Floats
    log_transitions: Floats
    log_evidence: Floats


def as_chain(log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike) -> Chain:
    given = [log_start, log_transitions, log_evidence]
    states = next((labels for labels in map(labels_of, given) if labels is not None), None)
    for n, axis in [(1, 0), (1, 1), (2, -1)]:
        given[n] = in_order_of(states, given[n], "the states of a chain's tables", axis)
    start, log_A, scores = arrays = [
        np.array(with_holes(each, name), order="C") for each, name in zip(given, Chain._fields, strict=True)
    ]
    K = start.size
    if not scores.size:
        raise ValueError("log_evidence is empty: a chain needs at least one position")
    if start.ndim != 1 or log_A.shape != (K, K) or scores.shape[1:] != (K,):
        raise ValueError(
            "log_start, log_transitions and log_evidence must have shapes (K,), (K, K) and (T, K), "
            f"but have {start.shape}, {log_A.shape} and {scores.shape}"
        )
    for name, array in zip(Chain._fields, arrays, strict=True):
        require(array < np.inf, array, name, "be finite or −inf")
    return Chain(*arrays)
