"""Metropolis-Hastings (lecture 25): propose a move, and accept it so that detailed balance holds."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats
from ._target import LogDensity, as_target
from .chains import Run, State, run_chains, run_untuned

Proposal = Callable[[Floats, np.random.Generator], tuple[Any, float]]

_MOST_DIMENSIONS = 200  # the work grows with D², or faster


def metropolis_step(here: State, log_p: LogDensity, propose: Proposal, rng: np.random.Generator) -> State:
    """Accept x' with probability min(1, p(x') q(x | x') / (p(x) q(x' | x))), or else stay at x."""
    x_new, log_hastings = propose(here.x, rng)
    log_p_new = log_p(x_new)
    acceptance = math.exp(min(0, log_p_new - here.log_p + log_hastings))
    if rng.random() < acceptance:
        return State(x_new, log_p_new, acceptance)
    return State(here.x, here.log_p, acceptance)


def metropolis_hastings(
    log_p: LogDensity,
    start: ArrayLike,
    draws: int = 1000,
    *,
    propose: Proposal | None = None,
    n_chains: int = 4,
    random_state: int | np.random.Generator | None = None,
) -> Run:
    """`draws` draws a chain from the density whose logarithm is `log_p(x)`, up to a constant.

    `start` is a vector of D numbers, or several rows, which the chains take in turn. A draw is kept after
    about 2 D + 2 steps. The proposal is a Gaussian step, whose shape and size are learned in the warm-up.
    Or give your own `propose(x, rng)`, which returns x' and log q(x | x') − log q(x' | x). Then nothing else
    moves the chains, so it may keep to the integers, or to a simplex.

    >>> def log_p(x):  # 3 clicks in 10 views, and a flat prior: the mean is 4 / 12
    ...     return 3 * np.log(x[0]) + 7 * np.log(1 - x[0])
    >>> run = metropolis_hastings(log_p, [0.5], random_state=0)
    >>> run.draws.shape, bool(abs(run.mean()[0] - 4 / 12) < 0.02)
    ((4, 1000, 1), True)
    """
    target = as_target(log_p, start, n_chains, _MOST_DIMENSIONS)
    D = target.starts.shape[1]

    def steps(here: State, propose: Proposal, rng: np.random.Generator, extra: int = 0) -> State:
        total, n = 0.0, 2 * D + 2 + extra  # a random walk needs about D times as many steps in D dimensions
        for _ in range(n):
            here = metropolis_step(here, target.log_p, propose, rng)
            total += here.acceptance
        return State(here.x, here.log_p, total / n)

    if propose is not None:
        own, rng = _checked(propose), np.random.default_rng(random_state)
        # The chain may have a period. A fixed number of steps would then show only some of its states.
        return run_untuned(lambda here: steps(here, own, rng, extra=int(rng.integers(2))), target, draws)

    def advance(here: State, axes: Floats, size: float, rng: np.random.Generator) -> State:
        return steps(here, lambda x, rng: (x + size * (axes @ rng.standard_normal(D)), 0.0), rng)

    # The best size and acceptance rate for a Gaussian: 0.44 in one dimension, and towards 0.23 in many.
    size, rate = 2.4 / math.sqrt(D), 0.23 + 0.21 / D
    return run_chains(advance, target, draws, size, rate, random_state)


def _checked(propose: Proposal) -> Proposal:
    def checked(x: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
        result = propose(x.copy(), rng)
        if not (isinstance(result, tuple) and len(result) == 2 and np.shape(result[0]) == x.shape):
            raise ValueError(
                f"propose must return a pair: x', with shape {x.shape}, and log q(x | x') − log q(x' | x), "
                "which is 0 for a symmetric proposal"
            )
        if not (log_hastings := np.asarray(result[1], float).item()) < math.inf:
            raise ValueError(f"propose gave {log_hastings} for log q(x | x') − log q(x' | x), at x = {x}")
        return np.array(result[0], float), log_hastings

    return checked
