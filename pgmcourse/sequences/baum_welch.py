"""EM for a hidden Markov model: the counts of the labelled case, replaced by their expectations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from .._validation import Floats, Integers
from ..probability.tables import normalize_rows
from ._batch import Sums, first_rows, log, room_for, sum_probabilities


class Tables(NamedTuple):
    """π[k], A[j, k] and B[k, w], as probabilities or as counts."""

    pi: Floats
    A: Floats
    B: Floats


class Observations(NamedTuple):
    """The symbols of all the sequences, end to end. −1 is a position that was not observed."""

    codes: Integers
    starts: Integers
    n_symbols: int


@dataclass(frozen=True, eq=False)
class State:
    tables: Tables
    objective: float


def baum_welch(tables: Tables, data: Observations, pseudocount: float) -> Iterator[State]:
    """The tables at the beginning and after each M step. A new symbol begins alike in all states."""
    (codes, starts, V), first = data, first_rows(data.starts)
    seen, room = codes >= 0, room_for(len(codes), len(tables.pi))
    by_symbol = csc_array((np.ones(seen.sum()), codes[seen], np.append(0, seen.cumsum())), (V, len(codes)))
    if (new := V - tables.B.shape[1]) > 0:
        tables = tables._replace(
            B=normalize_rows(np.pad(tables.B, [(0, 0), (0, new)], constant_values=1 / V))
        )
    allowed = [table > 0 for table in tables]
    while True:
        sums = e_step(tables, codes, starts, room)
        log_prior = (
            pseudocount * sum(log(p[ok]).sum() for p, ok in zip(tables, allowed, strict=True))
            if pseudocount
            else 0.0
        )
        yield State(tables, float(sums.log_c.sum() + log_prior))
        expected = Tables(sums.smoothed[first].sum(axis=0), sums.pairs, (by_symbol @ sums.smoothed).T)
        tables = _m_step(expected, pseudocount, allowed)


def _m_step(expected: Tables, pseudocount: float, allowed: list[np.ndarray]) -> Tables:
    """What was impossible at the beginning gets no pseudo-count, and so stays impossible."""
    counts = [(N + pseudocount) * ok for N, ok in zip(expected, allowed, strict=True)]
    pairs = zip(counts, allowed, strict=True)
    return Tables(*(normalize_rows(np.where(N.any(axis=-1, keepdims=True), N, ok)) for N, ok in pairs))


def tables_from(counts: Tables, pseudocount: float) -> Tables:
    return Tables(*(normalize_rows(N + pseudocount) for N in counts))


def e_step(tables: Tables, codes: Integers, starts: Integers, room: Floats) -> Sums:
    """The evidence is B[k, x_t], times π at the start of a sequence. Code −1 finds a row of ones."""
    evidence = np.vstack([tables.B.T, np.ones(len(tables.pi))]).take(codes, axis=0, out=room[0], mode="wrap")
    evidence[first_rows(starts)] *= tables.pi
    return sum_probabilities(tables.A, evidence, starts, room)


def random_tables(K: int, data: Observations, rng: np.random.Generator) -> Tables:
    """Each state likes the common symbols, to a different random degree. Equal states would stay equal."""
    frequencies = np.bincount(data.codes[data.codes >= 0], minlength=data.n_symbols)
    liking = frequencies * rng.exponential(size=(K, data.n_symbols))
    return tables_from(Tables(np.ones(K), 1 + rng.random((K, K)), liking), 0)
