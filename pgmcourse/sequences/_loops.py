"""The passes along a chain, compiled, because each step needs the one before it.

Sequences lie end to end: sequence n has the rows from `starts[n]` up to `starts[n + 1]`. The start
distribution is already part of each sequence's first row of evidence.
"""

import math

import numpy as np
from numba import njit

from .._validation import Floats, Integers

_ANY_ORDER = {"reassoc", "contract"}  # lets a sum over states use vector instructions


@njit(cache=True, fastmath=_ANY_ORDER, error_model="numpy")
def forward(A: Floats, evidence: Floats, starts: Integers, alpha: Floats) -> Floats:
    """Fill in α_t(k) = evidence_t(k) Σ_j α_{t−1}(j) A_jk / c_t, and return the c_t that normalise it."""
    K = len(A)
    c, into = np.empty(len(evidence)), A.T.copy()
    for n in range(len(starts) - 1):
        for t in range(starts[n], starts[n + 1]):
            total = 0.0
            for k in range(K):
                arriving = 1.0
                if t > starts[n]:
                    arriving = 0.0
                    for j in range(K):
                        arriving += alpha[t - 1, j] * into[k, j]
                alpha[t, k] = arriving * evidence[t, k]
                total += alpha[t, k]
            c[t], scale = total, 1 / total if total > 0 else 0.0
            for k in range(K):
                alpha[t, k] *= scale
    return c


@njit(cache=True, fastmath=_ANY_ORDER, error_model="numpy")
def backward(A: Floats, evidence: Floats, starts: Integers, c: Floats, beta: Floats, ahead: Floats) -> None:
    """Fill in β_t(j) = Σ_k A_jk ahead_{t+1}(k) and ahead_t = evidence_t β_t / c_t, which is 0 at a start."""
    K = len(A)
    for n in range(len(starts) - 1):
        first, last = starts[n], starts[n + 1] - 1
        for t in range(last, first - 1, -1):
            scale = 1 / c[t] if c[t] > 0 and t > first else 0.0
            for j in range(K):
                leaving = 1.0
                if t < last:
                    leaving = 0.0
                    for k in range(K):
                        leaving += A[j, k] * ahead[t + 1, k]
                beta[t, j], ahead[t, j] = leaving, evidence[t, j] * leaving * scale


@njit(cache=True)
def subtract_largest(scores: Floats, shifted: Floats) -> Floats:
    """Fill in each row less its largest entry, and return those entries. NumPy is slow along short rows."""
    tops = np.empty(len(scores))
    for t in range(len(scores)):
        top = -math.inf
        for k in range(scores.shape[1]):
            top = max(top, scores[t, k])
        for k in range(scores.shape[1]):
            shifted[t, k] = scores[t, k] - top
        tops[t] = top
    return tops


@njit(cache=True)
def forward_backward_in_logs(
    log_A: Floats, scores: Floats, starts: Integers
) -> tuple[Floats, Floats, Floats, Floats]:
    """log α, log β, log c and the expected transitions. Slower, but no state's share can round to 0."""
    K = len(log_A)
    alpha, beta, c, pairs = scores.copy(), np.zeros(scores.shape), np.zeros(len(scores)), np.zeros((K, K))
    nothing = np.zeros(K)
    for n in range(len(starts) - 1):
        for t in range(starts[n], starts[n + 1]):
            for k in range(K if t > starts[n] else 0):
                alpha[t, k] += _log_dot(alpha[t - 1], log_A[:, k])
            c[t] = _log_dot(alpha[t], nothing)
            if c[t] == -math.inf:
                return alpha, beta, c, pairs
            for k in range(K):
                alpha[t, k] -= c[t]
        for t in range(starts[n + 1] - 1, starts[n], -1):
            ahead = scores[t] + beta[t] - c[t]
            for j in range(K):
                beta[t - 1, j] = _log_dot(log_A[j], ahead)
                for k in range(K):
                    pairs[j, k] += math.exp(alpha[t - 1, j] + log_A[j, k] + ahead[k])
    return alpha, beta, c, pairs


@njit(cache=True)
def _log_dot(u: Floats, v: Floats) -> float:
    top, total = -math.inf, 0.0
    for k in range(len(u)):
        top = max(top, u[k] + v[k])
    if top == -math.inf:
        return top
    for k in range(len(u)):
        total += math.exp(u[k] + v[k] - top)
    return top + math.log(total)


@njit(cache=True)
def best_paths(log_A: Floats, scores: Floats, starts: Integers) -> tuple[Integers, Floats, Integers]:
    """δ_t(k) = score_t(k) + max_j (δ_{t−1}(j) + log A_jk). `back` keeps the j: the first, in a tie."""
    K = len(log_A)
    path, delta, back = np.zeros(len(scores), np.intp), scores.copy(), np.zeros(scores.shape, np.intp)
    for n in range(len(starts) - 1):
        first, last = starts[n], starts[n + 1] - 1
        for t in range(first + 1, last + 1):
            for k in range(K):
                top = -math.inf
                for j in range(K):
                    if delta[t - 1, j] + log_A[j, k] > top:
                        top, back[t, k] = delta[t - 1, j] + log_A[j, k], j
                delta[t, k] += top
        for k in range(K if last >= first else 0):
            if delta[last, k] > delta[last, path[last]]:
                path[last] = k
        for t in range(last, first, -1):
            path[t - 1] = back[t, path[t]]
    return path, delta, back
