"""Forward-backward in logarithms. It is slower than rescaling, but no state's share can round to 0."""

import math

import numpy as np

from ..._compiled import compiled
from ..._validation import Floats, Integers
from .._batch import first_rows, require_possible


def passes_in_logs(
    log_pi: Floats, log_A: Floats, log_b: Floats, starts: Integers
) -> tuple[float, Floats, Floats, Floats]:
    """log Z, log α, log β and Σ_t ξ_t. The messages are divided by c_t, as in the rescaled passes."""
    log_alpha, log_c = forward_in_logs(log_pi, log_A, log_b, starts)
    log_beta, xi = np.zeros(log_b.shape), np.zeros(log_A.shape)
    _backward(log_A, log_b - log_c[:, None], starts, log_alpha, log_beta, xi)
    return float(log_c.sum()), log_alpha, log_beta, xi


def forward_in_logs(log_pi: Floats, log_A: Floats, log_b: Floats, starts: Integers) -> tuple[Floats, Floats]:
    """log α and log c."""
    log_alpha, log_c = log_b.copy(), np.zeros(len(log_b))
    log_alpha[first_rows(starts)] += log_pi
    _forward(log_A.T.copy(), starts, log_alpha, log_c, np.zeros(len(log_A)))
    return log_alpha, require_possible(log_c, starts)


@compiled()
def _forward(log_A_T: Floats, starts: Integers, log_alpha: Floats, log_c: Floats, log_ones: Floats) -> None:
    K = len(log_A_T)
    for n in range(len(starts) - 1):
        for t in range(starts[n], starts[n + 1]):
            for k in range(K if t > starts[n] else 0):
                log_alpha[t, k] += _log_dot(log_alpha[t - 1], log_A_T[k])
            log_c[t] = _log_dot(log_alpha[t], log_ones)
            for k in range(K):
                log_alpha[t, k] -= log_c[t]


@compiled()
def _backward(
    log_A: Floats, log_ahead: Floats, starts: Integers, log_alpha: Floats, log_beta: Floats, xi: Floats
) -> None:
    """`log_ahead` comes as log(b / c), and becomes log(b β / c)."""
    K = len(log_A)
    for n in range(len(starts) - 1):
        for t in range(starts[n + 1] - 1, starts[n], -1):
            for k in range(K):
                log_ahead[t, k] += log_beta[t, k]
            for j in range(K):
                log_beta[t - 1, j] = _log_dot(log_A[j], log_ahead[t])
                for k in range(K):
                    xi[j, k] += math.exp(log_alpha[t - 1, j] + log_A[j, k] + log_ahead[t, k])


@compiled()
def _log_dot(u: Floats, v: Floats) -> float:
    """log Σ_k exp(u_k + v_k)."""
    top, total = -math.inf, 0.0
    for k in range(len(u)):
        top = max(top, u[k] + v[k])
    if top == -math.inf:
        return top
    for k in range(len(u)):
        total += math.exp(u[k] + v[k] - top)
    return top + math.log(total)
