"""Linear-Gaussian state-space models (lecture 27): z_t = A z_t−1 + w_t, seen as x_t = C z_t + ε_t.

The filter in `gaussian.kalman` predicts each measurement, and the likelihood follows from its errors:

    log p(x_1:T) = Σ_t log N(v_t | 0, S_t)
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import Floats, as_numbers, in_order_of, labels_of
from ..gaussian.kalman import Filtered, Spread, run_filter
from ._series import as_series, require_even_steps

_ROUNDING = 1e-26  # a standard deviation 10¹³ times below an earlier one has under three sound digits
_MOST_NUMBERS, _MOST_WORK = 2e8, 1e11


def log_density(v: Floats, S: Floats) -> float:
    """Σ log N(v | 0, S) over the innovations. A missing measurement has none, and adds nothing."""
    seen = ~np.isnan(v)
    return float(np.sum(-0.5 * (np.log(2 * np.pi * S[seen]) + v[seen] ** 2 / S[seen])))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """A Gaussian for each state, as `means` (T, D) and `covariances` (T, D, D), and log p of the series.

    >>> beliefs = StateSpace(A=1, Q=1, C=1, R=1, mean=0, covariance=3).filter([4])
    >>> np.round([beliefs.means, beliefs.variances, beliefs.innovations], 2).ravel().tolist()
    [3.0, 0.75, 2.0]
    """

    means: Floats
    covariances: Floats
    log_likelihood: float
    _run: tuple[Floats, Floats] = field(repr=False)

    @property
    def variances(self) -> Floats:
        """The diagonals of the covariances, of shape (T, D)."""
        return self.covariances.diagonal(axis1=1, axis2=2)

    @property
    def innovations(self) -> Floats:
        """The standardised innovations (T, M): if the model is right, independent draws from N(0, 1).

        Each measurement is predicted from the earlier steps and the earlier columns. A missing one has NaN.
        """
        v, S = self._run
        return v / np.sqrt(S)


class StateSpace:
    """z_1 ~ N(`mean`, `covariance`), z_t ~ N(A z_t−1, Q), and a measurement of each state, N(C z_t, R).

    With D numbers in a state and M in a measurement, C has shape (M, D). A number stands for a 1 × 1 matrix.
    Any covariance may be singular. A series `y` has shape (T, M), or (T,) if M is 1, and NaN wherever nothing
    was measured. To forecast, append rows of NaN.

    >>> walk = StateSpace(A=1, Q=1, C=1, R=1, mean=0, covariance=1)
    >>> walk.filter([4, np.nan, 9]).means.ravel().round(2).tolist()
    [2.0, 2.0, 7.0]
    >>> walk.smooth([4, np.nan, 9]).means.ravel().round(2).tolist()
    [3.0, 5.0, 7.0]
    """

    def __init__(
        self, A: ArrayLike, Q: ArrayLike, C: ArrayLike, R: ArrayLike, mean: ArrayLike, covariance: ArrayLike
    ) -> None:
        states = _first_labels(A, Q, C, mean, covariance)
        self._columns = _first_labels(C.T if isinstance(C, pd.DataFrame) else None, R)
        mean = in_order_of(states, mean, "mean and the other arguments")
        self._mean = np.array(as_numbers(mean, "mean", ndim=(0, 1)), ndmin=1)
        D, M = len(self._mean), len(np.atleast_2d(as_numbers(C, "C")))
        state, measurement = (states, D), (self._columns, M)
        self._A, self._C = _matrix(A, "A", state, state), _matrix(C, "C", measurement, state)
        self._Q = _spread(_matrix(Q, "Q", state, state), "Q")
        self._R = _spread(_matrix(R, "R", measurement, measurement), "R")
        self._prior = _spread(_matrix(covariance, "covariance", state, state), "covariance")

    def __repr__(self) -> str:
        return f"StateSpace(D={len(self._A)}, M={len(self._C)})"

    def filter(self, y: ArrayLike) -> Beliefs:
        """The belief about each state, given the measurements up to its own step."""
        run = self._run(y)
        return _beliefs(*run.filtered(), run)

    def smooth(self, y: ArrayLike) -> Beliefs:
        """The belief about each state, given all the measurements."""
        run = self._run(y)
        return _beliefs(*run.smoothed(), run)

    def log_likelihood(self, y: ArrayLike) -> float:
        """The log-density of the series, with the states and any missing measurements integrated out."""
        run = self._run(y)
        return log_density(run.v, run.S)

    def _run(self, y: ArrayLike) -> Filtered:
        x, (M, D) = as_series(y, "y", self._columns, len(self._C))[:, None], self._C.shape
        require_even_steps(y, "y")
        if len(x) * (2 * D) ** 2 > _MOST_NUMBERS or len(x) * (M + 2 * D) ** 3 > _MOST_WORK:
            raise ValueError(
                f"T = {len(x):,} steps with D = {D:,} and M = {M:,} are too many. The limits are "
                f"T (2 D)² ≤ {_MOST_NUMBERS:.0e} for memory, and T (M + 2 D)³ ≤ {_MOST_WORK:.0e} for time"
            )
        Q = Spread(self._Q.L, np.outer(np.arange(len(x)) > 0, self._Q.psi))
        R = Spread(self._R.L, np.tile(self._R.psi, (len(x), 1, 1)))
        run = run_filter(x, self._A, Q, self._C, R, self._mean, self._prior)
        if not (np.isfinite(run.m[-1]).all() and np.isfinite(run.psi[-1]).all()):
            raise ValueError("A makes the state grow until its mean or its variance overflows")
        sizes = self._C**2 @ sum(each.L**2 @ each.psi for each in (self._prior, self._Q))
        widest = np.maximum.accumulate(np.maximum(run.S, sizes + self._R.L**2 @ self._R.psi))
        for t, _, i in np.argwhere((_ROUNDING * widest >= run.S) & ~np.isnan(x))[:1]:
            raise ValueError(
                f"y[{t}, {i}] is predicted with the variance {run.S[t, 0, i]:.3g}, which is rounding error "
                f"beside an earlier {widest[t, 0, i]:.3g}. Either the model fixes that value exactly, so "
                "that it has no density, or the prior is too wide for the data's unit"
            )
        self._require_sound_means(run)
        return run

    def _require_sound_means(self, run: Filtered) -> None:
        """m = m⁻ + G v is all rounding error if G v has to cancel a vast m⁻."""
        m, noise = run.m[:, 0, : len(self._A)], self._Q.L**2 @ self._Q.psi
        predicted = np.vstack([m[:1], m[1:-1] @ self._A.T])
        t, i = np.nonzero(abs(predicted) > 1000 * abs(m[1:]))
        left = (run.L[t + 1, 0, i] ** 2 * run.psi[t + 1, 0]).sum(axis=1) + noise[i]
        for k in np.flatnonzero((left > 0) & (abs(predicted[t, i]) > np.sqrt(left / _ROUNDING)))[:1]:
            raise ValueError(
                f"at step {t[k]}, the state is predicted as {predicted[t[k], i[k]]:.3g}, beside which its "
                "measurement is rounding error. Start the series later, or give a prior mean nearer the data"
            )


def _beliefs(means: Floats, covariances: Floats, run: Filtered) -> Beliefs:
    return Beliefs(means[:, 0], covariances[:, 0], log_density(run.v, run.S), (run.v[:, 0], run.S[:, 0]))


def _first_labels(*arguments: Any) -> pd.Index | None:
    return next((labels for labels in map(labels_of, arguments) if labels is not None), None)


def _matrix(values: Any, name: str, rows: tuple[Any, int], columns: tuple[Any, int]) -> Floats:
    """`rows` and `columns` each give the labels, if any, and the number."""
    values = in_order_of(columns[0], values, f"{name} and the other arguments")
    if isinstance(values, pd.DataFrame):
        values = in_order_of(rows[0], values, f"{name} and the other arguments", axis=0)
    given, shape = as_numbers(values, name), (rows[1], columns[1])
    if (matrix := np.array(given, ndmin=2, order="C")).shape != shape:
        sensors = (
            ". C has a row for each sensor, and R is their covariance: for two sensors of one number, "
            "write C=[[1], [1]] and R=np.diag([1, 4])"
        )
        raise ValueError(
            f"{name} has shape {given.shape}, but mean and C need it to have shape {shape}"
            + (sensors if name in ("C", "R") else "")
        )
    return matrix


def _spread(covariance: Floats, name: str) -> Spread:
    """Split a covariance into independent noises. Going by its correlations makes units irrelevant."""
    deviations = np.sqrt(abs(covariance.diagonal()))
    scales = np.outer(deviations, deviations)
    correlation = np.divide(covariance, scales, out=np.sign(covariance), where=scales > 0)
    psi, axes = np.linalg.eigh(correlation)
    if not np.allclose(correlation, correlation.T) or psi[0] < -1e-8:
        raise ValueError(f"{name} must be a covariance: symmetric, with no negative eigenvalue")
    return Spread(deviations[:, None] * axes, np.where(psi > 1e-15 * len(psi), psi, 0))
