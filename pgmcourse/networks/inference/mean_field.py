"""Mean field (lecture 09): the closest q, in KL(q ‖ p), under which all the variables are independent.

    q_i(x_i) ∝ exp Σ E_q[log φ | x_i], over the factors φ that hold i

Column i of the array q is q_i. A batch is all the factors of one shape, which are worked on together.
"""

import math
from collections.abc import Iterator
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from ..._validation import Floats
from ..factor import Evidence
from ..network import Network
from ._batches import Batch, BatchedNetwork, add_by_variable, expected, softmax
from .approximation import Approximation, Beliefs, settle

# Stands for log 0 in the updates. With −inf, a start that touches a zero could never rank its ways out.
_LOG_ZERO = -1e12


def update(log_own: Floats, batches: list[Batch], q: Floats) -> Floats:
    """q_i(x_i) ∝ exp Σ_φ E_q[log φ | x_i], for every i, each with the others held still."""
    scores = log_own.copy()
    for batch in batches:
        for axis, variables in enumerate(batch.scopes):
            others = batch.others(axis)
            add_by_variable(scores, variables, (_q_along(batch, q, others) * batch.log_tables).sum(others))
    return softmax(scores)


def lower_bound(model: BatchedNetwork, q: Floats) -> float:
    """L(q) = Σ_φ E_q[log φ] + Σ_i H(q_i), which is at most log Z."""
    joined = sum(expected(_q_along(b, q, tuple(range(len(b.scopes)))), b.log_tables) for b in model.batches)
    return float(model.log_constant + expected(q, model.log_own) + joined + entr(q).sum())


def mean_field(
    network: Network,
    evidence: Evidence | None = None,
    *,
    max_iter: int = 200,
    tol: float = 1e-6,
    random_state: int | np.random.Generator | None = None,
) -> Approximation:
    """Fit q(x) = Π q_i(x_i) by maximising the bound E_q[Σ log φ] + Σ H(q_i) ≤ log Z.

    The bound is the result's `objective`. It never falls, but may stop at a local maximum. Each q_i starts
    from the variable's own factors alone or, given a `random_state`, at random.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[4, 1], [1, 2]])])
    >>> q = mean_field(net)
    >>> q.converged_, round(q.objective, 3), round(net.log_partition(), 3)
    (True, 1.966, 2.079)
    """
    result = settle(
        mean_field_steps(network, evidence, random_state=random_state), max_iter, tol, "mean field"
    )
    if result.objective == -math.inf:
        raise ValueError(
            "mean field found no q that avoids the zeros in the tables. Either this is impossible evidence, "
            "or the variables are tied too tightly: try a random_state, or another method"
        )
    return result


def mean_field_steps(
    network: Network,
    evidence: Evidence | None = None,
    *,
    random_state: int | np.random.Generator | None = None,
) -> Iterator[Beliefs]:
    """The beliefs of `mean_field` after each sweep over the variables, without end.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> round(next(mean_field_steps(pair)).objective, 3)  # log 8, since a and b are independent
    2.079
    """
    model = BatchedNetwork(network, evidence)
    floored = [batch._replace(log_tables=np.maximum(batch.log_tables, _LOG_ZERO)) for batch in model.batches]
    noise = (
        0 if random_state is None else np.random.default_rng(random_state).gumbel(size=model.log_own.shape)
    )
    q, groups = softmax(model.log_own + noise), _unconnected_groups(model)
    while True:
        before = q.copy()
        for group in groups:
            q[:, group] = update(model.log_own, floored, q)[:, group]
        yield Beliefs(q.T.copy(), lower_bound(model, q), float(np.abs(q - before).max()), model)


def _q_along(batch: Batch, q: Floats, axes: tuple[int, ...]) -> Floats:
    """Π q_j over the variables on some axes of the tables."""
    return np.asarray(math.prod(batch.along(axis, q.take(batch.scopes[axis], axis=1)) for axis in axes))


def _unconnected_groups(model: BatchedNetwork) -> list[NDArray[np.intp]]:
    """Variables that share no factor can be updated at once, with the same result as one by one."""
    earlier: list[list[int]] = [[] for _ in model.number]
    for batch in model.batches:
        for first, second in combinations(np.sort(batch.scopes, axis=0).tolist(), 2):
            for low, high in zip(first, second, strict=True):
                earlier[high].append(low)
    colours: list[int] = []
    for neighbours in earlier:
        taken = {colours[neighbour] for neighbour in neighbours}
        colours.append(next(colour for colour in count() if colour not in taken))
    return [np.flatnonzero(np.equal(colours, colour)) for colour in range(max(colours) + 1)]
