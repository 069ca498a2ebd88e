"""The Viterbi algorithm (lecture 20): the forward pass with a maximum in place of the sum.

    δ_1(k) = log π_k + log b_1(k),    δ_t(k) = log b_t(k) + max_j [δ_{t−1}(j) + log A_jk]

Note each winning j, take the best last state, and follow these back-pointers to the start.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..._compiled import compiled
from ..._validation import Floats, Integers
from .._batch import first_rows, require_possible, starts_of
from ..chain import as_chain


@compiled()
def max_product(log_A: Floats, starts: Integers, delta: Floats, back: Integers, path: Integers) -> None:
    """`delta` comes as δ_1 and then log b_t, and the others as zeros. A tie goes to the first state."""
    K = len(log_A)
    for n in range(len(starts) - 1):
        first, last = starts[n], starts[n + 1] - 1
        for t in range(first + 1, last + 1):
            for k in range(K):
                best = -math.inf
                for j in range(K):
                    if delta[t - 1, j] + log_A[j, k] > best:
                        best, back[t, k] = delta[t - 1, j] + log_A[j, k], j
                delta[t, k] += best
        for k in range(K if last >= first else 0):  # the best last state
            if delta[last, k] > delta[last, path[last]]:
                path[last] = k
        for t in range(last, first, -1):
            path[t - 1] = back[t, path[t]]


def best_paths(
    log_pi: Floats, log_A: Floats, log_b: Floats, starts: Integers
) -> tuple[Integers, Floats, Integers]:
    """The paths, δ and the back-pointers of many sequences, end to end."""
    path, delta, back = np.zeros(len(log_b), np.intp), log_b.copy(), np.zeros(log_b.shape, np.intp)
    delta[first_rows(starts)] += log_pi
    max_product(log_A, starts, delta, back, path)
    require_possible(delta.max(axis=1), starts)
    return path, delta, back


class BestPath(NamedTuple):
    """The best path and its score. `delta[t, k]` is the best that ends there, coming from `back[t, k]`.

    >>> best = viterbi([0, 0], [[0, -5], [-5, 0]], [[1, 0], [0, 3]])
    >>> best.path.tolist(), best.score
    ([1, 1], 3.0)
    """

    path: Integers
    score: float
    delta: Floats
    back: Integers


def viterbi(log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike) -> BestPath:
    """The path with the highest score on a `Chain`.

    >>> sticky, seen = np.log([[0.9, 0.1], [0.1, 0.9]]), np.log([[0.6, 0.4], [0.1, 0.9]])
    >>> viterbi(np.log([0.5, 0.5]), sticky, seen).path.tolist()
    [1, 1]
    """
    log_pi, log_A, log_b = as_chain(log_start, log_transitions, log_evidence)
    path, delta, back = best_paths(log_pi, log_A, log_b, starts_of([log_b]))
    return BestPath(path, float(delta[-1].max()), delta, back)
