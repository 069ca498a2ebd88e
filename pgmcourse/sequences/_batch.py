"""Many chains with one transition table, laid end to end, so that a pass over them all is one call."""

from collections.abc import Iterable, Iterator, Sized
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._validation import Floats, Integers

# If every transition is at least this share of the largest, then a state whose share rounds to 0 is refilled
# at the next step by far more than was lost. Otherwise it could be lost for good, and logarithms are needed.
_SAFE_SHARE = 1e-100
_PART_ENTRIES = 200_000


class Sums(NamedTuple):
    """Posteriors row by row, the expected transitions of all the sequences, and each row's part of log Z."""

    filtered: Floats
    smoothed: Floats
    pairs: Floats
    log_c: Floats
    exact_log_filtered: Floats | None = None

    def log_filtered(self) -> Floats:
        return log(self.filtered) if self.exact_log_filtered is None else self.exact_log_filtered


def starts_of(sequences: Iterable[Sized]) -> Integers:
    return np.cumsum([0, *map(len, sequences)], dtype=np.intp)


def in_parts(starts: Integers, K: int) -> Iterator[tuple[slice, Integers]]:
    """The rows and the starts of a few whole sequences at a time, so that their tables stay in the cache."""
    cuts = starts[starts.searchsorted(np.arange(0, starts[-1], max(_PART_ENTRIES // K, 1)))]
    for first, end in pairwise(np.union1d(cuts, starts[-1])):
        yield slice(first, end), starts[starts.searchsorted(first) : starts.searchsorted(end) + 1] - first


def first_rows(starts: Integers) -> Integers:
    return starts[:-1][np.diff(starts) > 0]


def later_rows(starts: Integers) -> Integers:
    return np.delete(np.arange(starts[-1]), first_rows(starts))


def count_pairs(labels: Integers, starts: Integers, K: int) -> Floats:
    """How often label j is followed by label k within a sequence."""
    t = later_rows(starts)
    return np.bincount(labels[t - 1] * K + labels[t], minlength=K * K).reshape(K, K).astype(float)


def room_for(n_rows: int, K: int) -> Floats:
    """Space for one pass's tables. A fit reuses it, since fresh memory can cost more than the arithmetic."""
    return np.empty((4, n_rows, K))


def sum_scores(log_A: Floats, scores: Floats, starts: Integers) -> Sums:
    """Forward-backward, from logarithms of any size."""
    from . import _loops  # numba is slow to import

    if not log_A.min() > log_A.max() + np.log(_SAFE_SHARE):
        alpha, beta, log_c, pairs = _loops.forward_backward_in_logs(log_A, scores, starts)
        require_possible(log_c, starts)
        return Sums(np.exp(alpha), np.exp(alpha + beta), pairs, log_c, alpha)
    room = room_for(*scores.shape)
    top = require_possible(_loops.subtract_largest(scores, room[0]), starts)
    evidence = np.exp(room[0], out=room[0])
    sums = _sum_scaled(np.exp(log_A - log_A.max()), evidence, starts, room)
    top[later_rows(starts)] += log_A.max()
    return sums._replace(log_c=sums.log_c + top)


def sum_probabilities(A: Floats, evidence: Floats, starts: Integers, room: Floats) -> Sums:
    """The same from probabilities, which saves an exponential for each entry."""
    if A.min() > _SAFE_SHARE and (sums := _sum_scaled(A, evidence, starts, room)).log_c.min(
        initial=0
    ) > np.log(_SAFE_SHARE):
        return sums
    return sum_scores(log(A), log(evidence), starts)


def _sum_scaled(A: Floats, evidence: Floats, starts: Integers, room: Floats) -> Sums:
    from . import _loops

    _, alpha, beta, ahead = room
    c = _loops.forward(A, evidence, starts, alpha)
    _loops.backward(A, evidence, starts, c, beta, ahead)
    return Sums(alpha, np.multiply(alpha, beta, out=beta), A * (alpha[:-1].T @ ahead[1:]), log(c))


def best_paths(log_A: Floats, scores: Floats, starts: Integers) -> tuple[Integers, Floats, Integers]:
    from . import _loops

    path, delta, back = _loops.best_paths(log_A, scores, starts)
    require_possible(delta.max(axis=1), starts)
    return path, delta, back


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
