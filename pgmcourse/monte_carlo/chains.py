"""Running Markov chains (lecture 25): the warm-up, the draws, and the checks that guard an estimate."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._validation import Floats, as_integer, as_numbers, as_probabilities
from ..fitting.loop import progress_bar
from ..fitting.threads import one_thread
from ..networks import UnreliableEstimate, effective_sample_size, r_hat
from ..networks.errors import require_room
from ._missed import missed_mode, visits
from ._survey import survey
from ._target import Target

_WARM_UP = 100  # draws of each chain
_MOST_R_HAT, _LEAST_EFFECTIVE_SIZE = 1.05, 200
_FEW_DIVERGENCES, _MOST_HALVINGS = 0.02, 2
_MANY_OUTSIDE = 0.1  # the share of the paths that left the support
_STRETCH, _MOST_STRETCHES = 50, 100  # of a warm-up with the user's proposal


class State(NamedTuple):
    """Where a chain is, and how its last proposal fared."""

    x: Floats
    log_p: float
    acceptance: float = 1.0
    gradient: Floats | None = None
    diverged: bool = False
    outside: bool = False


def run_chains(
    advance: Callable[[State, Floats, float, np.random.Generator], State],
    target: Target,
    draws: int,
    size: float,
    rate: float,
    random_state: int | np.random.Generator | None,
    check: Callable[[Floats, Floats], None] = lambda points, axes: None,
) -> "Run":
    """Find the target's axes, tune the step's `size` to accept at the given `rate`, freeze both, and draw."""
    draws, rng = _as_draws(draws, target), np.random.default_rng(random_state)
    with one_thread(), np.errstate(all="ignore"):
        points, axes, places = survey(target.log_p, target.starts, rng)
        check(points, axes)
        states, log_sizes = [State(x, target.log_p(x)) for x in points], [math.log(size)]
        for n in progress_bar("warming up", iterable=range(_WARM_UP)):
            states = [advance(state, axes, math.exp(log_sizes[-1]), rng) for state in states]
            surplus = sum(state.acceptance - rate for state in states if not state.outside) / len(states)
            log_sizes.append(log_sizes[-1] + 3 * surplus / math.sqrt(n + 4))
        size = math.exp(np.mean(log_sizes[_WARM_UP // 2 :]))

        for _ in range(_MOST_HALVINGS + 1):
            run, rows = _draw(lambda state, size=size: advance(state, axes, size, rng), states, draws, target)
            # A stray divergence calls for a smaller step. Many call for other coordinates.
            if not 0 < run.divergent.mean() <= _FEW_DIVERGENCES or run._disagreement:
                break
            size /= 2
        if run.divergent.any() or run._disagreement:
            return run
        return replace(run, _missed=missed_mode(target.log_p, places, axes, np.concatenate(rows), rng))


def run_untuned(advance: Callable[[State], State], target: Target, draws: int) -> "Run":
    """Only `advance` moves the chains, since it may keep to some states: integers, say, or a simplex."""
    draws, rests = _as_draws(draws, target), []
    with one_thread(), np.errstate(all="ignore"):
        states = [State(x, target.log_p(x)) for x in target.starts]
        for n in progress_bar("warming up", iterable=range(_MOST_STRETCHES)):
            walks = _draw(advance, states, _STRETCH, target)[1]
            early, late = walks[:, : _STRETCH // 4, -1], walks[:, _STRETCH // 2 :, -1]
            climbing = np.median(late, axis=1) > early.max(axis=1)
            rests.extend(walks[~climbing])
            if (n + 1) * _STRETCH >= _WARM_UP and not climbing.any():
                break
        run, rows = _draw(advance, states, draws, target)
    # With no widths, a region's mass is unknown. So any place where a chain came to rest must be seen again.
    rows = np.concatenate(rows)
    missed = (np.median(walk[:, :-1], axis=0) for walk in rests if visits(rows, walk) < 1 / draws)
    # A discrete coordinate can be all but certain. Then the chains go to its value, and none leaves it.
    is_fixed = np.ptp(rows[:, :-1], axis=0) == 0
    settled = is_fixed & (target.starts != rows[0, :-1]).any(axis=0) & ~is_fixed.all()
    return replace(run, _missed=next(missed, None), _settled=tuple(np.flatnonzero(settled)))


def _as_draws(draws: int, target: Target) -> int:
    draws = as_integer(draws, "draws", minimum=4)
    require_room(draws * target.starts.size, "this run", advice="Ask for fewer draws")
    return draws


def _draw(
    advance: Callable[..., State], states: list[State], draws: int, target: Target
) -> tuple["Run", Floats]:
    """Move the `states` on, in place. The array holds each draw, followed by its log p."""
    rows = np.empty((len(states), draws, len(states[0].x) + 1))
    accepted, divergent, outside = np.empty(rows.shape[:2]), np.empty(rows.shape[:2], bool), 0
    for n in progress_bar("sampling", iterable=range(draws)):
        for c in range(len(states)):
            state = states[c] = advance(states[c])
            rows[c, n, :-1], rows[c, n, -1] = state.x, state.log_p
            accepted[c, n], divergent[c, n] = state.acceptance, state.diverged
            outside += state.outside
    return Run(
        rows[..., :-1], float(accepted.mean()), divergent, target.labels, outside / accepted.size
    ), rows


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The `draws`, with shape (chains, draws, D), and the estimates that follow from them.

    `acceptance` is the mean chance of accepting a proposal, and `divergent` marks each draw whose path
    diverged. An estimate raises `UnreliableEstimate` if any did, or if the chains have not mixed
    or have left a mode behind.
    Estimates are of each coordinate, or of `f(x)`, which takes one draw and returns a number or a vector.

    >>> from pgmcourse.monte_carlo import metropolis_hastings
    >>> run = metropolis_hastings(lambda x: -x @ x / 2, [0, 0], random_state=0)
    >>> round(run.mean(lambda x: x[0] > x[1]), 1), list(run.diagnostics())
    (0.5, ['effective_size', 'r_hat'])
    """

    draws: Floats
    acceptance: float
    divergent: NDArray[np.bool_]
    labels: pd.Index | None = None
    _outside: float = 0.0  # the share of the paths that left the support
    _missed: Floats | None = None  # a point in a mode that the draws left out
    _settled: tuple[int, ...] = ()  # the coordinates that moved in the warm-up, and then kept one value

    def __repr__(self) -> str:
        return "Run({} chains, {:,} draws, {:,} dimensions)".format(*self.draws.shape)

    def diagnostics(self) -> pd.DataFrame:
        """Each coordinate's `effective_size` and `r_hat`. This is never refused."""
        rows = [(effective_sample_size(f), r_hat(f)) for f in self.draws.transpose(2, 0, 1)]
        return pd.DataFrame(rows, self.labels, ["effective_size", "r_hat"])

    def mean(self, f: Callable[[Floats], Any] | None = None) -> Any:
        """The estimate of the mean. If `f` tests for an event, that is the event's probability."""
        return self._estimate(np.mean, f)

    def standard_error(self, f: Callable[[Floats], Any] | None = None) -> Any:
        """The Monte Carlo error of `mean`, √(variance / N_eff). It is NaN if `f` never varied."""
        return self._estimate(lambda values: values.std() / math.sqrt(effective_sample_size(values)), f)

    def quantile(self, q: ArrayLike, f: Callable[[Floats], Any] | None = None) -> Any:
        """The value below which the share `q` lies. Several shares give a row each."""
        shares = as_probabilities(q, "q")
        result = self._estimate(lambda values: np.quantile(values, shares), f)
        return result.set_axis(shares) if isinstance(result, pd.DataFrame) else result

    def _estimate(self, statistic: Callable[[Floats], Any], f: Callable[[Floats], Any] | None) -> Any:
        if objection := self._objection():
            raise UnreliableEstimate(f"{objection}. The draws are still in draws and diagnostics()")
        values = self.draws
        if f is not None:
            values = as_numbers([[f(x) for x in chain] for chain in values.copy()], "f(x)", ndim=(2, 3))
        result = np.array([statistic(each) for each in np.atleast_3d(values).transpose(2, 0, 1)]).T
        if values.ndim == 2:
            return result.item() if result.ndim == 1 else result[..., 0]
        if f is not None or self.labels is None:
            return result
        return (
            pd.Series(result, self.labels) if result.ndim == 1 else pd.DataFrame(result, columns=self.labels)
        )

    def _objection(self) -> str:
        if self._outside > _MANY_OUTSIDE and self._disagreement:
            return (
                f"the chains did not mix: {self._disagreement}. {self._outside:.0%} of the paths crossed the "
                "edge of the support, where log_p is -inf, and were rejected. Sample the logarithm of a "
                "positive parameter, or the logit of a bounded one, and add the log Jacobian. Or ask for "
                "more draws, or use metropolis_hastings"
            )
        if self.divergent.any():
            return (
                f"{self.divergent.sum():,} of {self.divergent.size:,} paths diverged, so the chains may have "
                "missed a narrow part of the target. Write a hierarchical model in non-centred form, and "
                "sample the logarithm of a positive parameter"
            )
        if self._disagreement:
            return (
                f"the chains did not mix: {self._disagreement}. Ask for more draws. If that does not help, "
                "look for a second mode or a funnel"
            )
        if self._missed is not None:
            return (
                f"the chains did not mix: the warm-up found a mode near {self._missed}, which the draws have "
                "left out. Sample each mode by itself, or give metropolis_hastings a proposal that jumps "
                "between them"
            )
        return ""

    @cached_property
    def _disagreement(self) -> str:
        for i, x in enumerate(self.draws.transpose(2, 0, 1)):
            name = f"coordinate {i}" if self.labels is None else repr(self.labels[i])
            if i in self._settled:
                continue
            if not np.ptp(x):
                return f"{name} never moved (if its value is certain, start it at another)"
            # Chains can agree about the mean, and still differ in how far they stray from it.
            distance = np.abs(x - np.median(x))
            for what, f in [(name, x), (f"the spread of {name}", distance > np.median(distance))]:
                if (found := r_hat(f)) > _MOST_R_HAT:
                    return f"R-hat is {found:.3f} for {what}, and may be at most {_MOST_R_HAT}"
                if (found := effective_sample_size(f)) < _LEAST_EFFECTIVE_SIZE:
                    return (
                        f"the effective size is {int(found)} for {what}, and must be {_LEAST_EFFECTIVE_SIZE}"
                    )
        return ""
