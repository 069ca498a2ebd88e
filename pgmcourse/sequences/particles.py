"""The particle filter (lecture 27): a belief held as N weighted draws, for any model that can be simulated.

predict     z_n ~ p(z_t | z_t−1 = z_n)
update      c_t = Σ_n w_n p(x_t | z_n),  w_n ← w_n p(x_t | z_n) / c_t
resample    when N_eff = 1 / Σ w_n² is small, copy each particle about N w_n times
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, Integers, as_integer, as_probabilities
from ..fitting.loop import progress_bar
from ..networks.errors import UnreliableEstimate
from ._series import as_series

Start = Callable[[int, np.random.Generator], ArrayLike]
Move = Callable[[Any, np.random.Generator], ArrayLike]
LogEvidence = Callable[[Any, Any], ArrayLike]

_RUNS = 4
_SIZES = (1000, 4000, 16_000, 64_000)  # tried in turn when no size is given
_ADVICE = "Give a larger size, or check the model at that step"
_FEWEST_EFFECTIVE = 40  # particles, or ancestors of them, in all the runs together
_MOST_DISAGREEMENT = 0.5  # between the runs' means, in standard deviations of the belief
_MOST_NATS = 2.0  # the standard deviation of the runs' log-likelihoods


class Cloud(NamedTuple):
    """The `particles` and their `weights` after an update, and `log_c`, an estimate of log p(x_t | the past).

    If the last cloud was resampled, `parents` says which of its particles each of these comes from.

    >>> Cloud(np.arange(3), np.array([0.5, 0.5, 0]), log_c=0.0).effective_size
    2.0
    """

    particles: np.ndarray
    weights: Floats
    log_c: float
    parents: Integers | None = None

    @property
    def effective_size(self) -> float:
        """How many equally weighted particles these are roughly worth."""
        return float(1 / (self.weights @ self.weights))


def particle_steps(
    y: ArrayLike,
    start: Start,
    move: Move,
    log_evidence: LogEvidence,
    size: int = 1000,
    *,
    resample_below: float = 0.5,
    random_state: int | np.random.Generator | None = None,
) -> Iterator[Cloud]:
    """The `Cloud` at each step of one run, whether or not it has collapsed. See `particle_filter`.

    It resamples when the effective size is under the share `resample_below` of `size`; with 0, never.

    >>> coins = particle_steps([1], lambda N, rng: [0.2, 0.6], None, lambda x, z: np.log(z), size=2)
    >>> next(coins).weights.round(2).tolist()
    [0.25, 0.75]
    """
    rows, N, rng = as_series(y, "y"), as_integer(size, "size", minimum=1), np.random.default_rng(random_state)
    fewest = N * as_probabilities(resample_below, "resample_below", ndim=0)
    x, missing = rows.reshape(np.shape(y)), np.asarray(np.isnan(rows).all(axis=1))
    z, log_w, parents = _as_particles(start(N, rng), N, "start"), np.full(N, -np.log(N)), None
    for t in range(len(x)):
        if t:
            z = _as_particles(move(z.copy(), rng), N, "move")  # predict
        if not missing[t]:
            log_w = log_w + _as_evidence(log_evidence(x[t], z), N, t)  # update
        if (top := log_w.max()) == -np.inf:
            raise UnreliableEstimate(f"no particle can explain y[{t}]. {_ADVICE}")
        w = np.exp(log_w - top)
        cloud = Cloud(z, w / w.sum(), float(top + np.log(w.sum())), parents)
        yield cloud
        log_w, parents = log_w - cloud.log_c, None
        if cloud.effective_size < fewest:
            parents = systematic(cloud.weights, rng.random())  # resample
            z, log_w = z[parents], np.full(N, -np.log(N))


def systematic(weights: Floats, u: float) -> Integers:
    """Lay the weights end to end, and pick the particles under N evenly spaced points, offset by u."""
    ends = weights.cumsum()
    points = (u + np.arange(len(ends))) / len(ends) * ends[-1]
    return ends[: weights.nonzero()[0][-1]].searchsorted(points, side="right")


@dataclass(frozen=True, eq=False)
class ParticleEstimate:
    """What independent runs of a particle filter found. If they have collapsed, the estimates refuse.

    `effective_sizes` (runs, T), `log_likelihoods` (runs,) and each run's `last` cloud are always there.

    >>> stuck = particle_filter([9], lambda N, rng: rng.normal(size=N), None, lambda x, z: -50 * (x - z) ** 2)
    >>> stuck.means  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    UnreliableEstimate
    """

    effective_sizes: Floats
    log_likelihoods: Floats
    last: list[Cloud] = field(repr=False)
    _ancestors: Floats = field(repr=False)
    _means: Floats = field(repr=False)
    _variances: Floats = field(repr=False)

    @property
    def means(self) -> Floats:
        """The mean of each state given the measurements so far, as (T,) or (T, D)."""
        self._require_sound()
        return self._means.mean(axis=0)

    @property
    def variances(self) -> Floats:
        """The variances that go with `means`."""
        self._require_sound()
        return self._variances.mean(axis=0) + self._means.var(axis=0)

    @property
    def log_likelihood(self) -> float:
        """log p of the series: the logarithm of the mean of the runs' unbiased estimates."""
        self._require_sound()
        if (spread := self.log_likelihoods.std(ddof=1)) > _MOST_NATS:
            raise UnreliableEstimate(f"the runs' log-likelihoods scatter by {spread:.1f}. Give a larger size")
        return float(np.logaddexp.reduce(self.log_likelihoods) - np.log(len(self.last)))

    def _require_sound(self) -> None:
        effective = self.effective_sizes.sum(axis=0)
        if effective[t := effective.argmin()] < _FEWEST_EFFECTIVE:
            raise UnreliableEstimate(
                f"the weights collapsed at step {t}, onto about {effective[t]:.0f} particles. {_ADVICE}"
            )
        # Even weights prove little: the particles may all be copies of a few. Then the runs drift apart.
        between = (self._means - self._means[0]).var(axis=0, ddof=1)
        for t, *_ in np.argwhere(between > _MOST_DISAGREEMENT**2 * self._variances.mean(axis=0))[:1]:
            raise UnreliableEstimate(
                f"the particles collapsed: independent runs disagree at step {t}. {_ADVICE}"
            )
        # Nor does agreement prove much: data that keep pulling one way leave every run behind alike.
        # Each step then favours the same edge of the cloud, until a few ancestors have all the weight.
        for t, *_ in np.argwhere(self._ancestors.sum(axis=0) < _FEWEST_EFFECTIVE)[:1]:
            raise UnreliableEstimate(
                f"the particles collapsed over the steps up to {t}: they descend from fewer than "
                f"{_FEWEST_EFFECTIVE} ancestors. Give a larger size, or check that the model can move as "
                "fast as the data"
            )


def particle_filter(
    y: ArrayLike,
    start: Start,
    move: Move,
    log_evidence: LogEvidence,
    size: int | None = None,
    *,
    random_state: int | np.random.Generator | None = None,
) -> ParticleEstimate:
    """Filter the series `y` in four independent runs of `size` particles each, which check one another.

    With no `size`, it tries 1,000, 4,000, 16,000 and 64,000 in turn, until the runs pass their checks.

    `start(N, rng)` draws N first states, as (N,) or (N, D). `move(z, rng)` draws a next state for each.
    `log_evidence(y[t], z)` gives log p(y[t] | z) for each. It is not called for a step that is all NaN, and
    must leave out any single entry that is.

    >>> start, move = lambda N, rng: rng.normal(size=N), lambda z, rng: rng.normal(z)
    >>> found = particle_filter([2, np.nan], start, move, lambda x, z: -((x - z) ** 2) / 2, random_state=0)
    >>> found.means.round(1).tolist(), found.variances.round(1).tolist()
    ([1.0, 1.0], [0.5, 1.5])
    """
    streams, T = np.random.default_rng(random_state), len(as_series(y, "y"))

    def runs(N: int) -> list[Iterator[Cloud]]:
        return [
            particle_steps(y, start, move, log_evidence, N, random_state=rng) for rng in streams.spawn(_RUNS)
        ]

    for N in _SIZES[:-1] if size is None else ():
        with suppress(UnreliableEstimate):
            found = _together(runs(N), T, give_up_below=_FEWEST_EFFECTIVE)
            _ = found.log_likelihood  # which makes every check
            return found
    return _together(runs(_SIZES[-1] if size is None else size), T)


def _together(runs: list[Iterator[Cloud]], T: int, give_up_below: float = 0) -> ParticleEstimate:
    steps = []
    with progress_bar("particles", iterable=zip(*map(_traced, runs), strict=True), total=T) as progress:
        for step in progress:
            steps.append([(cloud.effective_size, cloud.log_c, n, *_moments(cloud)) for cloud, n in step])
            if sum(n for _, n in step) < give_up_below:
                break
    sizes, log_c, ancestors, means, variances = (
        np.array([[run[part] for run in step] for step in steps]).swapaxes(0, 1) for part in range(5)
    )
    last = [cloud for cloud, _ in step]
    return ParticleEstimate(sizes, log_c.sum(axis=1), last, ancestors, means, variances)


def _traced(run: Iterator[Cloud]) -> Iterator[tuple[Cloud, float]]:
    """Each cloud, and the effective number of its ancestors between `lag` and 2 `lag` resamplings ago.

    An ancestor's weight is the sum of its descendants'. Even a sound run keeps only about N / lag ancestors,
    so a lag that grows like √N lets a larger cloud both look further back and keep more.
    """
    first = next(run)
    N, resamplings = len(first.weights), 0
    lag, older, newer = isqrt(N) // 4 + 1, np.arange(N), np.arange(N)
    for cloud in chain([first], run):
        if cloud.parents is not None:
            if resamplings % lag == 0:
                older, newer = newer, np.arange(N)
            older, newer, resamplings = older[cloud.parents], newer[cloud.parents], resamplings + 1
        shares = np.bincount(older, cloud.weights)
        yield cloud, float(1 / (shares @ shares))


def _moments(cloud: Cloud) -> tuple[Floats, Floats]:
    first = cloud.particles[0].astype(float)  # measured from this, a constant has a variance of exactly 0
    shift = cloud.weights @ (gaps := cloud.particles - first)
    return first + shift, cloud.weights @ (gaps - shift) ** 2


def _as_particles(drawn: ArrayLike, N: int, name: str) -> np.ndarray:
    z = np.asarray(drawn)
    if z.shape[:1] != (N,) or z.ndim > 2:
        raise ValueError(f"{name} must return an array of shape ({N},) or ({N}, D), but gave {z.shape}")
    if z.dtype.kind not in "biuf" or not np.isfinite(z).all():
        raise ValueError(f"{name} must return finite numbers")
    return z


def _as_evidence(given: ArrayLike, N: int, t: int) -> Floats:
    if (log_b := np.asarray(given, float)).shape != (N,):
        raise ValueError(f"log_evidence must return an array of shape ({N},), but gave {log_b.shape}")
    if not log_b.max() < np.inf:
        raise ValueError(f"log_evidence gave NaN or +inf for y[{t}]. It must leave out any missing entry")
    return log_b
