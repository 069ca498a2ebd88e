"""Backward sampling (lecture 20): filter forwards, then draw a whole path from its end to its start.

p(y_t = j | y_{t+1} = k, x) ∝ α_t(j) A_jk
"""

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Integers, as_integer
from .._batch import starts_of
from ..chain import as_chain
from ._in_logs import forward_in_logs


def sample_paths(
    log_start: ArrayLike,
    log_transitions: ArrayLike,
    log_evidence: ArrayLike,
    size: int = 1,
    random_state: int | np.random.Generator | None = None,
) -> Integers:
    """Exact draws of whole paths on a `Chain`, of shape (size, T).

    >>> sample_paths([0, -np.inf], [[-np.inf, 0], [0, -np.inf]], np.zeros((3, 2)), size=2).tolist()
    [[0, 1, 0], [0, 1, 0]]
    """
    log_pi, log_A, log_b = as_chain(log_start, log_transitions, log_evidence)
    log_alpha, _ = forward_in_logs(log_pi, log_A, log_b, starts_of([log_b]))
    paths, rng = (
        np.empty((as_integer(size, "size"), len(log_b)), np.intp),
        np.random.default_rng(random_state),
    )
    onwards = np.zeros((size, len(log_A)))  # log A_jk, for each path's next state k
    for t in reversed(range(len(log_b))):
        # The largest of some logarithms, each with Gumbel noise added, is a draw from their softmax.
        paths[:, t] = np.argmax(log_alpha[t] + onwards + rng.gumbel(size=onwards.shape), axis=1)
        onwards = log_A.T[paths[:, t]]
    return paths
