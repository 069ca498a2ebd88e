"""The HMM with Gaussian emissions (lecture 27): b_t(k) = N(x_t | μ_k, Σ_k), fitted by Baum-Welch.

E step: run forward-backward for r_tk and Σ_t ξ_tjk. M step: π and A as in lecture 20, and as in a mixture,

    μ_k = Σ_t r_tk x_t / N_k,    Σ_k = Σ_t r_tk (x_t − μ_k) (x_t − μ_k)ᵀ / N_k,    N_k = Σ_t r_tk

A missing entry is left out of b_t. In the M step, it has its mean and covariance given the rest of its row.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from .._compiled import compiled
from .._validation import Floats, Integers, as_counts, as_integer
from ..fitting import fit_best
from ..fitting.units import standardised
from ..mixtures.gaussian import rounding_variances
from ..probability.tables import normalize_rows
from ._batch import first_rows, log, reuse_freed_memory, starts_of
from ._gaussian_starts import State, by_kmeans, split_and_merge
from ._labeller import Labeller, as_labels, codes_of, index_of, paired
from ._series import as_series
from .chain import Chain
from .inference.forward_backward import from_scores

_HIGHEST_FLOOR = 1e-6  # of a state's variance, as a share of the data's own
_THINNEST = 1e-8  # a state's variance in any direction, as a share of its variances along the columns
_SHORT = 10  # more flat series than this, all of one length up to this, look like the rows of a table
_TINY = 1e-140

Groups = list[tuple[Any, Any, Floats]]  # steps with the same holes: seen columns, rows, and values


def gaussian_baum_welch(
    state: State, groups: Groups, starts: Integers, pseudocount: float, log_allowed: Floats, floor: Floats
) -> Iterator[State]:
    """The parameters before each M step. `log_allowed` is −inf wherever a label rules a state out."""
    (pi, A, mu, Sigma, *_), first = state, first_rows(starts)
    while True:
        log_pi, log_A, log_b = log(pi), log(A), log_densities(groups, mu, Sigma)
        log_b += log_allowed
        log_p, _, r, xi = from_scores(log_pi, log_A, log_b, starts)  # E step
        log_prior = pseudocount * (log_pi.sum() + log_A.sum()) if pseudocount else 0
        yield State(pi, A, mu, Sigma, log_p + log_prior, r)
        pi, A = (normalize_rows(N + pseudocount) for N in (r[first].sum(axis=0), xi))  # M step
        mu, scatter = weighted_gaussians(groups, r, mu, Sigma)
        Sigma = _floored(scatter, floor)[0]


def log_densities(groups: Groups, mu: Floats, Sigma: Floats) -> Floats:
    """log b_t(k), from the marginal of the entries that were seen. With none seen, it is 0."""
    log_b = np.empty((len(mu), sum(x.shape[1] for *_, x in groups)))
    for seen, rows, x in groups:
        roots: Any = np.linalg.cholesky(Sigma[:, seen][:, :, seen])
        log_b[:, rows] = _log_normals(x, np.ascontiguousarray(mu[:, seen]), roots)
    return log_b.T


@compiled()
def _log_normals(x: Floats, mu: Floats, L: Floats) -> Floats:
    """log N(x_t | μ_k, L_k L_kᵀ) = −Σ_i (u_i² / 2 + log(√2π L_kii)), where L_k u = x_t − μ_k."""
    (D, T), logs, u = x.shape, np.zeros((len(mu), x.shape[1])), np.empty(x.shape)
    for k in range(len(mu)):
        for i in range(D):
            scale, constant = 1 / L[k, i, i], math.log(math.sqrt(2 * math.pi) * L[k, i, i])
            for t in range(T):
                u[i, t] = x[i, t] - mu[k, i]
            for j in range(i):
                for t in range(T):
                    u[i, t] -= L[k, i, j] * u[j, t]
            for t in range(T):
                u[i, t] *= scale
                logs[k, t] -= u[i, t] ** 2 / 2 + constant
    return logs


def weighted_gaussians(groups: Groups, r: Floats, mu: Floats, Sigma: Floats) -> tuple[Floats, Floats]:
    """The M step for μ and Σ. The sums are of x − μ, for the old μ, and a state with no weight stays put."""
    N_k, first, second = np.full((len(mu), 1, 1), _TINY), np.zeros((*mu.shape, 1)), _TINY * Sigma
    for seen, rows, x in groups:
        if not len(x):  # a step with nothing measured has no emission to explain
            continue
        v, weights = x - mu[:, seen, None], r[rows].T.copy()[:, :, None]
        total = weights.sum(axis=1, keepdims=True)
        sums, squares = v @ weights, (v * weights.mT) @ v.mT
        if len(x) < mu.shape[1]:  # lecture 26's gain leads from the seen entries to the whole row
            G = np.linalg.solve(Sigma[:, seen][:, :, seen], Sigma[:, seen]).mT
            sums, squares = G @ sums, G @ squares @ G.mT + total * (Sigma - G @ Sigma[:, seen])
        N_k, first, second = N_k + total, first + sums, second + squares
    shift = first / N_k
    return mu + shift[:, :, 0], second / N_k - shift * shift.mT


class GaussianHMM(Labeller):
    """A hidden Markov chain whose state k emits N(`means_[k]`, `covariances_[k]`).

    `X` is a list of series, each of shape (T,) or (T, D), with NaN wherever nothing was measured. `fit(X)`
    keeps the best of `n_init` runs of Baum-Welch, and numbers the states by the mean of the first column.
    `fit(X, y)` takes the states from the labels. `pseudocount` is added to every cell of π and A. A run stops
    when its objective moves by at most `tol` for each step. Each starts from k-means, and all but the first
    improve on that by splitting and merging states.

    No variance falls below a floor that is set by its column's resolution, and `collapsed_` marks the states
    on that floor. A run with such a state wins only if all have one.

    >>> x = [0.1, -0.2, np.nan, 0.0, 0.3, 5.1, 4.8, np.nan, 5.2, 4.9]
    >>> model = GaussianHMM(2, random_state=0).fit([x])
    >>> model.means_.round(2).tolist(), model.predict([x])
    ([[0.05], [5.0]], [[0, 0, 0, 0, 0, 1, 1, 1, 1, 1]])
    """

    def __init__(
        self,
        n_states: int = 2,
        *,
        pseudocount: float = 0.01,
        max_iter: int = 1000,
        tol: float = 1e-7,
        n_init: int = 4,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_states, self.pseudocount, self.max_iter, self.tol = n_states, pseudocount, max_iter, tol
        self.n_init, self.random_state = n_init, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn `start_`, `transitions_`, `means_` (K, D) and `covariances_` (K, D, D).

        `history_` holds log p(X) + pseudocount · Σ log θ over π and A, and includes any labels' probability.
        """
        X, y = (X, y) if y is None else paired(X, y)
        columns, series = _as_many(X, "X")
        Z, centre, units = standardised(np.concatenate(series), columns)
        groups, starts, log_allowed = _by_holes(Z), starts_of(series), np.zeros(1)
        pseudocount = float(as_counts(self.pseudocount, "pseudocount", ndim=0))
        if y is None:
            states = pd.RangeIndex(as_integer(self.n_states, "n_states", minimum=1))
        else:
            states = index_of(labels := as_labels(y, series))
            log_allowed = log(np.eye(len(states)))[codes_of(labels, states)]
        if len(states) > (n_seen := np.sum(~np.isnan(Z).all(axis=1))):
            raise ValueError(f"{len(states):,} states are too many for {n_seen:,} steps with a measurement")
        reuse_freed_memory()
        floor, turns = np.minimum(rounding_variances(Z), _HIGHEST_FLOOR), count()

        def em(start: State) -> Iterator[State]:
            return gaussian_baum_welch(start, groups, starts, pseudocount, log_allowed, floor)

        def collapsed(state: State) -> np.ndarray:
            return _floored(state.Sigma, floor)[1]

        def run(rng: np.random.Generator) -> Iterator[State]:
            start = by_kmeans(Z, len(states), rng)
            return em(split_and_merge(start, Z, em, collapsed, rng) if next(turns) else start)

        best = fit_best(
            run,
            n_init=self.n_init if y is None else 1,
            max_iter=self.max_iter,
            tol=self.tol,
            random_state=self.random_state,
            name="Baum-Welch",
            is_sound=lambda state: not collapsed(state).any(),
            scale=lambda _: len(Z),
        )
        pi, A, mu, Sigma, *_ = best.state
        order = np.argsort(mu[:, 0], kind="stable") if y is None else np.arange(len(mu))
        self.classes_, self._columns, self.collapsed_ = states, columns, collapsed(best.state)[order]
        self.start_, self.transitions_ = pd.Series(pi[order], states), self._by_label(A[np.ix_(order, order)])
        self.means_, self.covariances_ = centre + units * mu[order], Sigma[order] * np.outer(units, units)
        change_of_unit = float((~np.isnan(Z)).sum(axis=0) @ np.log(units))
        self.history_, self.converged_ = [each - change_of_unit for each in best.history_], best.converged_
        return self

    def log_likelihood(self, X: Any) -> float:
        """Σ log p(x) over the series. Whatever is missing is integrated out."""
        check_is_fitted(self)
        series = self._sequences(X, "X")
        return from_scores(*self._chains(series), starts_of(series)).log_z

    def _sequences(self, X: Any, name: str) -> list[Any]:
        return _as_many(X, name, self._columns, self.means_.shape[1])[1]

    def _chains(self, sequences: list[Any]) -> Chain:
        log_b = log_densities(_by_holes(np.concatenate(sequences)), self.means_, self.covariances_)
        return Chain(log(np.array(self.start_)), log(np.array(self.transitions_, order="C")), log_b.copy())


def _as_many(X: Any, name: str, columns: Any = None, width: int | None = None) -> tuple[Any, list[Any]]:
    """The labels of the columns, if there are any, and each series as an array."""
    is_table = isinstance(X, str | Mapping | pd.DataFrame) or getattr(X, "ndim", 1) == 2
    if is_table or not len(given := list(X)) or not all(hasattr(x, "__len__") for x in given):
        raise TypeError(f"{name} must be a list of one or more series. For a single series x, write [x]")
    if (
        len(given) > _SHORT >= (T := len(given[0]))
        and width in (None, T)
        and all(len(x) == T and np.ndim(x) == 1 for x in given)
    ):
        raise ValueError(
            f"{name} could be one series of {len(given):,} steps, or {len(given):,} series of length {T}. "
            f"Write [{name}] for one series, or [np.reshape(x, (-1, 1)) for x in {name}] for many"
        )
    if columns is None:
        columns = next((x.columns for x in given if isinstance(x, pd.DataFrame)), None)
    width = width or as_series(given[0], f"a series in {name}").shape[1]
    return columns, [as_series(x, f"a series in {name}", columns, width) for x in given]


def _by_holes(x: Floats) -> Groups:
    """Each group's values have a row for each column that was seen, so that sums run along time."""
    if not (holes := np.isnan(x)).any():
        return [(slice(None), slice(None), x.T.copy())]
    kinds = pd.DataFrame(holes).groupby(list(range(x.shape[1]))).indices.values()
    return [(~holes[rows[0]], rows, x[rows][:, ~holes[rows[0]]].T.copy()) for rows in kinds]


def _floored(Sigma: Floats, floor: Floats) -> tuple[Floats, np.ndarray]:
    """The most likely covariances that respect the floor, and which of them lie on it."""
    least = np.sqrt(np.maximum(floor, _THINNEST * Sigma.diagonal(axis1=1, axis2=2)))[:, None]
    variances, axes = np.linalg.eigh(Sigma / (unit := least * least.mT))
    if (on_floor := variances[:, 0] <= 1.001).any():
        Sigma = (axes * np.maximum(variances, 1)[:, None]) @ axes.mT * unit
    return Sigma, on_floor
