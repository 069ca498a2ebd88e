"""Forward-backward (lectures 20 and 21): each state's posterior, from one pass along the chain and one back.

    α_t(k) = b_t(k) Σ_j α_{t−1}(j) A_jk / c_t          r_tk = α_t(k) β_t(k)
    β_{t−1}(j) = Σ_k A_jk b_t(k) β_t(k) / c_t          ξ_tjk = α_{t−1}(j) A_jk b_t(k) β_t(k) / c_t

The divisor c_t makes α_t sum to 1, so α_t is the filtered belief. These α_t and β_t are the lecture's,
divided by c_1 ⋯ c_t and by c_{t+1} ⋯ c_T. Together those make Z = Π_t c_t, so r needs no division.

In an HMM, Z is p(x). In a CRF, A = exp U and b = exp S. Sequence n has the rows from `starts[n]` up to
`starts[n + 1]`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..._compiled import compiled
from ..._validation import Floats, Integers
from .._batch import first_rows, log, require_possible, starts_of
from ..chain import as_chain
from ._arithmetic import MODERATE, exp_of_moderate, matrix_times_vector, subtract_from_rows
from ._in_logs import passes_in_logs

# While every A_jk and c_t is above this, a state whose share rounds to 0 is refilled at the next step by far
# more than was lost. Otherwise it could be lost for good, and the passes must work in logarithms.
_SAFE = 1e-100


def rescaled_passes(pi: Floats, A: Floats, b: Floats, starts: Integers) -> "ChainPosterior | None":
    """log Z, α, r and Σ_t ξ_t. Overwrites b. If rescaling cannot prevent underflow: None, with b intact."""
    alpha, r, c = np.empty(b.shape), np.empty(b.shape), np.empty(len(b))
    forward(pi, A.T.copy(), b, starts, alpha, c, np.empty(len(A)))
    if not min(c.min(initial=1), A.min()) > _SAFE:
        return None
    ahead = b  # the backward pass turns b_t into b_t β_t / c_t
    backward(A, ahead, starts, alpha, c, r, np.empty(len(A)))
    # Σ_t ξ_t: the matrix product sums over t. `ahead` is 0 at each start, so no step joins two sequences.
    expected_steps = A * (alpha[:-1].T @ ahead[1:])
    return ChainPosterior(float(np.log(c).sum()), alpha, r, expected_steps)


@compiled(any_order=True)
def forward(
    pi: Floats, A_transposed: Floats, b: Floats, starts: Integers, alpha: Floats, c: Floats, predicted: Floats
) -> None:
    """Fill in α and c. At each t, condition the prediction on the evidence, then predict the next state."""
    K = len(pi)
    for n in range(len(starts) - 1):
        for k in range(K):
            predicted[k] = pi[k]
        for t in range(starts[n], starts[n + 1]):
            c_t = 0.0
            for k in range(K):
                c_t += predicted[k] * b[t, k]
            c[t], scale = c_t, 1 / c_t
            for k in range(K):
                alpha[t, k] = predicted[k] * b[t, k] * scale  # condition: p(y_t | x_1:t)
            matrix_times_vector(A_transposed, alpha[t], predicted)  # predict: Σ_j α_t(j) A_jk


@compiled(any_order=True)
def backward(
    A: Floats, ahead: Floats, starts: Integers, alpha: Floats, c: Floats, r: Floats, beta: Floats
) -> None:
    """Carry β back from the end, and fill in r = α β. `ahead` comes as b, and leaves as b β / c."""
    K = len(A)
    for n in range(len(starts) - 1):
        for k in range(K):
            beta[k] = 1  # nothing follows the end
        for t in range(starts[n + 1] - 1, starts[n] - 1, -1):
            scale = 1 / c[t] if t > starts[n] else 0.0  # no step leads to the start, so it has no ξ
            for k in range(K):
                r[t, k] = alpha[t, k] * beta[k]
            for k in range(K):
                ahead[t, k] *= beta[k] * scale
            matrix_times_vector(A, ahead[t], beta)  # β_{t−1}(j) = Σ_k A_jk b_t(k) β_t(k) / c_t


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


def forward_backward(
    log_start: ArrayLike, log_transitions: ArrayLike, log_evidence: ArrayLike
) -> ChainPosterior:
    """Every posterior on a `Chain`, in time T K². For an HMM, Z is the probability of the observations.

    >>> sticky, seen = np.log([[0.9, 0.1], [0.1, 0.9]]), np.log([[0.5, 0.5], [0.1, 0.9]])
    >>> posterior = forward_backward(np.log([0.5, 0.5]), sticky, seen)
    >>> posterior.filtered[0].round(2).tolist(), posterior.smoothed[0].round(2).tolist()
    ([0.5, 0.5], [0.18, 0.82])
    """
    log_pi, log_A, log_b = as_chain(log_start, log_transitions, log_evidence)
    return from_scores(log_pi, log_A, log_b, starts_of([log_b]))


def from_probabilities(pi: Floats, A: Floats, b: Floats, starts: Integers) -> ChainPosterior:
    """The posteriors of many sequences under an HMM. Overwrites `b`."""
    return rescaled_passes(pi, A, b, starts) or _from_logs(log(pi), log(A), log(b), starts)


def from_scores(log_pi: Floats, log_A: Floats, log_b: Floats, starts: Integers) -> ChainPosterior:
    """The same from logarithms of any size. Tables are shifted before exp, and log Z gets the shifts back."""
    b, shift = np.empty(log_b.shape), 0.0
    if -log_b.min() <= MODERATE and log_b.max() <= MODERATE:
        exp_of_moderate(log_b.ravel(), b.ravel())
    else:
        tops = require_possible(log_b.max(axis=1), starts)
        subtract_from_rows(log_b, tops, b)
        b, shift = np.exp(b, out=b), tops.sum()
    pi_top, A_top, n = log_pi.max(), log_A.max(), len(first_rows(starts))
    if min(pi_top, A_top) > -np.inf and (
        found := rescaled_passes(np.exp(log_pi - pi_top), np.exp(log_A - A_top), b, starts)
    ):
        return found._replace(log_z=float(found.log_z + shift + n * pi_top + (len(b) - n) * A_top))
    return _from_logs(log_pi, log_A, np.ascontiguousarray(log_b), starts)


def _from_logs(log_pi: Floats, log_A: Floats, log_b: Floats, starts: Integers) -> ChainPosterior:
    log_z, log_alpha, log_beta, xi = passes_in_logs(log_pi, log_A, log_b, starts)
    return ChainPosterior(log_z, np.exp(log_alpha), np.exp(log_alpha + log_beta), xi)
