"""Sums, maxima and draws on one chain of K states.

A path y has the score start[y_1] + Σ_t transitions[y_{t−1}, y_t] + Σ_t evidence[t, y_t], and the probability
exp(score) / Z. All three are logarithms, and −inf forbids a state or a step. pandas objects are matched
by label, and the states are in the order of the first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, Integers, as_integer, in_order_of, labels_of, require, with_holes
from ._batch import best_paths, starts_of, sum_scores


class Chain(NamedTuple):
    """Log-weights of shapes (K,), (K, K) and (T, K). Write `viterbi(*chain)` to pass all three.

    >>> chain = Chain(np.zeros(2), np.zeros((2, 2)), np.array([[1, 0], [0, 3]]))
    >>> viterbi(*chain).path.tolist()
    [0, 1]
    """

    log_start: Floats
    log_transitions: Floats
    log_evidence: Floats


class ChainPosterior(NamedTuple):
    """log Z; p(y_t) from the evidence up to t and from all of it, as (T, K); Σ_t p(y_{t−1} = j, y_t = k).

    >>> posterior = forward_backward([0, 0], np.zeros((2, 2)), np.log([[1, 3], [1, 1]]))
    >>> round(posterior.log_z, 3), posterior.smoothed[0].round(2).tolist()  # Z = 4 · 2
    (2.079, [0.25, 0.75])
    """

    log_z: float
    filtered: Floats
    smoothed: Floats
    expected_transitions: Floats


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


def forward_backward(
    log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike
) -> ChainPosterior:
    """Every posterior on a chain, in time T K². For an HMM, Z is the probability of the observations.

    >>> sticky, seen = np.log([[0.9, 0.1], [0.1, 0.9]]), np.log([[0.5, 0.5], [0.1, 0.9]])
    >>> posterior = forward_backward(np.log([0.5, 0.5]), sticky, seen)
    >>> posterior.filtered[0].round(2).tolist(), posterior.smoothed[0].round(2).tolist()
    ([0.5, 0.5], [0.18, 0.82])
    """
    sums = sum_scores(*_checked(log_start, log_transitions, log_evidence))
    return ChainPosterior(float(sums.log_c.sum()), sums.filtered, sums.smoothed, sums.pairs)


def viterbi(log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike) -> BestPath:
    """The path with the highest score: the forward pass with maxima in place of sums.

    >>> sticky, seen = np.log([[0.9, 0.1], [0.1, 0.9]]), np.log([[0.6, 0.4], [0.1, 0.9]])
    >>> viterbi(np.log([0.5, 0.5]), sticky, seen).path.tolist()
    [1, 1]
    """
    path, delta, back = best_paths(*_checked(log_start, log_transitions, log_evidence))
    return BestPath(path, float(delta[-1].max()), delta, back)


def sample_paths(
    log_start: ArrayLike,
    log_transitions: ArrayLike,
    log_evidence: ArrayLike,
    size: int = 1,
    random_state: int | np.random.Generator | None = None,
) -> Integers:
    """Exact draws of whole paths, of shape (size, T): filter forwards, then draw each y_t given y_{t+1}.

    >>> sample_paths([0, -np.inf], [[-np.inf, 0], [0, -np.inf]], np.zeros((3, 2)), size=2).tolist()
    [[0, 1, 0], [0, 1, 0]]
    """
    log_A, scores, starts = _checked(log_start, log_transitions, log_evidence)
    log_alpha, rng = sum_scores(log_A, scores, starts).log_filtered(), np.random.default_rng(random_state)
    paths = np.empty((as_integer(size, "size"), len(scores)), np.intp)
    onwards = np.zeros((size, len(log_A)))
    for t in reversed(range(len(scores))):
        # The largest of some logarithms, each with Gumbel noise added, is a draw from their softmax.
        paths[:, t] = np.argmax(log_alpha[t] + onwards + rng.gumbel(size=onwards.shape), axis=1)
        onwards = log_A.T[paths[:, t]]
    return paths


def _checked(
    log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike
) -> tuple[Floats, Floats, Integers]:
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
    scores[0] += start
    return log_A, scores, starts_of([scores])
