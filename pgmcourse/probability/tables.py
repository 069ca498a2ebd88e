"""The rules of probability (lectures 01 and 02), on a joint table with one axis for each variable."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, as_counts, as_distribution, as_integer, labelled_like


def normalize(weights: ArrayLike) -> Any:
    """Rescale non-negative weights of any shape so that they sum to 1. Labels are kept.

    >>> normalize([3, 0, 1])
    array([0.75, 0.  , 0.25])
    """
    table = as_counts(weights, "weights")
    if not table.any():
        raise ValueError("weights are all zero, so they cannot be rescaled to sum to 1")
    return labelled_like(weights, table / table.sum())


def normalize_rows(weights: Floats) -> Floats:
    """Each row over its sum. A row of zeros becomes uniform."""
    totals = weights.sum(axis=-1, keepdims=True)
    return np.divide(weights, totals, out=np.full(weights.shape, 1 / weights.shape[-1]), where=totals > 0)


def marginal(joint: ArrayLike, keep: int | Sequence[int]) -> Floats:
    """The sum rule: p(x_A) = Σ p(x_A, x_B), summed over every axis that is not in `keep`.

    The result's axes are in the order of `keep`.

    >>> marginal([[0.1, 0.2, 0.1], [0.3, 0.1, 0.2]], keep=0)
    array([0.4, 0.6])
    """
    table = as_distribution(joint, "joint")
    kept = [_position(axis, table.ndim, "each axis in keep") for axis in np.atleast_1d(keep).tolist()]
    if len(set(kept)) < len(kept):
        raise ValueError(f"keep names an axis twice: {kept}")
    others = [axis for axis in range(table.ndim) if axis not in kept]
    return table.transpose(others + kept).sum(axis=tuple(range(len(others))))


def condition(joint: ArrayLike, evidence: Mapping[int, int]) -> Floats:
    """p(x_A | x_B) = p(x_A, x_B) / p(x_B), where `evidence` maps each observed axis to its state.

    The result has the unobserved axes, in their order.

    >>> condition([[0.1, 0.2, 0.1], [0.3, 0.1, 0.2]], {1: 0})
    array([0.25, 0.75])
    """
    table = as_distribution(joint, "joint")
    index: list[int | slice] = [slice(None)] * table.ndim
    for axis, state in evidence.items():
        axis = _position(axis, table.ndim, "each axis in evidence")
        index[axis] = _position(state, table.shape[axis], f"the state of axis {axis} in evidence")
    agreeing = table[tuple(index)]
    if not agreeing.any():
        raise ValueError(f"impossible evidence: {dict(evidence)} has probability 0")
    return agreeing / agreeing.sum()


def free_parameters(n_states: int, parent_states: Iterable[int] = ()) -> int:
    """How many numbers fix p(x | parents): (n_states − 1) for each setting of the parents.

    >>> free_parameters(10**12)
    999999999999
    >>> free_parameters(10) + 12 * free_parameters(10, parent_states=[10])
    1089
    """
    rows = math.prod(as_integer(size, "each of parent_states", minimum=1) for size in parent_states)
    return rows * (as_integer(n_states, "n_states", minimum=1) - 1)


def _position(value: Any, size: int, name: str) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < size:
        raise ValueError(f"{name} must be a whole number from 0 to {size - 1}, but got {value!r}")
    return int(value)
