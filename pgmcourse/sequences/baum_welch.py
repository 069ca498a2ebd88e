"""The Baum-Welch algorithm (lecture 20): EM for a hidden Markov model.

E step: run forward-backward, and add up N_k = r_1k, N_jk = Σ_t ξ_tjk and N_kw = Σ_t 1[x_t = w] r_tk.
M step: normalise each row, as if those counts had been seen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from .._validation import Floats, Integers
from ..probability.tables import normalize_rows
from ._batch import first_rows, log, reuse_freed_memory
from .inference.forward_backward import ChainPosterior, from_probabilities


class Tables(NamedTuple):
    """π[k], A[j, k] and B[k, w], as probabilities or as counts."""

    pi: Floats
    A: Floats
    B: Floats


class State(NamedTuple):
    tables: Tables
    objective: float


def baum_welch(tables: Tables, x: Integers, starts: Integers, pseudocount: float) -> Iterator[State]:
    """The tables at the beginning and after each M step. `x` holds all the symbols, with −1 for a hole."""
    allowed, first = [table > 0 for table in tables], first_rows(starts)
    emitted = _positions_by_symbol(x, tables.B.shape[1])
    reuse_freed_memory()
    while True:
        log_p, _, r, xi = e_step(tables, x, starts)
        yield State(tables, log_p + _log_prior(tables, allowed, pseudocount))
        N = Tables(r[first].sum(axis=0), xi, (emitted @ r).T)
        tables = Tables(*(m_step(counts, ok, pseudocount) for counts, ok in zip(N, allowed, strict=True)))


def e_step(tables: Tables, x: Integers, starts: Integers) -> ChainPosterior:
    """Forward-backward with the evidence b_t(k) = B[k, x_t]. A hole finds the last row, of ones."""
    pi, A, B = tables
    b = np.vstack([B.T, np.ones(len(pi))]).take(x, axis=0)
    return from_probabilities(pi, A, b, starts)


def m_step(N: Floats, allowed: np.ndarray, pseudocount: float) -> Floats:
    """Normalise each row of counts. What was impossible at the beginning stays so, even in an empty row."""
    N = pseudocount * allowed + N
    return normalize_rows(np.where(N.any(axis=-1, keepdims=True), N, allowed))


def random_tables(K: int, x: Integers, V: int, rng: np.random.Generator) -> Tables:
    """Each state likes the common symbols, to a different random degree. Equal states would stay equal."""
    liking = np.bincount(x[x >= 0], minlength=V) * rng.exponential(size=(K, V))
    return Tables(*map(normalize_rows, [np.ones(K), 1 + rng.random((K, K)), liking]))


def _log_prior(tables: Tables, allowed: list[np.ndarray], pseudocount: float) -> float:
    if not pseudocount:
        return 0.0
    return pseudocount * float(sum(log(p[ok]).sum() for p, ok in zip(tables, allowed, strict=True)))


def _positions_by_symbol(x: Integers, V: int) -> csc_array:
    """Entry (w, t) is 1 if x_t = w."""
    seen = x >= 0
    return csc_array((np.ones(seen.sum()), x[seen], np.append(0, seen.cumsum())), (V, len(x)))
