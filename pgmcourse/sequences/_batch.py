"""Many sequences laid end to end, so that a pass over them all is one call.

Sequence n has the rows from `starts[n]` up to `starts[n + 1]`.
"""

from collections.abc import Iterable, Iterator, Sized
from itertools import pairwise

import numpy as np

from .._validation import Floats, Integers

_PART_ENTRIES = 200_000


def starts_of(sequences: Iterable[Sized]) -> Integers:
    return np.cumsum([0, *map(len, sequences)], dtype=np.intp)


def in_parts(starts: Integers, K: int) -> Iterator[tuple[slice, Integers]]:
    """The rows and the starts of a few whole sequences at a time, so that their tables stay in the cache."""
    cuts = starts[starts.searchsorted(np.arange(0, starts[-1], max(_PART_ENTRIES // K, 1)))]
    for first, end in pairwise(np.union1d(cuts, starts[-1])):
        yield slice(first, end), starts[starts.searchsorted(first) : starts.searchsorted(end) + 1] - first


def reuse_freed_memory() -> None:
    """Keep a fit from asking the system for fresh pages at every step, which can cost a third of its time.

    glibc keeps freed blocks for reuse once it has freed a larger one, of up to 32 MB.
    """
    np.empty(32_000_000, np.uint8)


def first_rows(starts: Integers) -> Integers:
    return starts[:-1][starts[1:] > starts[:-1]]


def labels_before(labels: Integers, starts: Integers, K: int) -> Integers:
    """y_{t−1} for each row, or K at the start of a sequence."""
    before = np.concatenate([[K], labels[:-1]])
    before[first_rows(starts)] = K
    return before


def count_pairs(labels: Integers, starts: Integers, K: int) -> Floats:
    """How often label j is followed by label k within a sequence."""
    steps = labels_before(labels, starts, K) * K + labels
    return np.bincount(steps, minlength=K * K)[: K * K].reshape(K, K).astype(float)


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


class ImpossibleSequence(ValueError):
    """No labelling has a probability above 0."""


def require_possible(logs: Floats, starts: Integers) -> Floats:
    if len(blocked := np.flatnonzero(logs == -np.inf)):
        n = np.searchsorted(starts, blocked[0], side="right") - 1
        raise ImpossibleSequence(
            f"{f'sequence {n}' if len(starts) > 2 else 'the sequence'} is impossible under the model: every "
            f"path has probability 0 by position {blocked[0] - starts[n]}. A pseudocount removes the zeros"
        )
    return logs
