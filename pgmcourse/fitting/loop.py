"""History, convergence, restarts and a progress bar."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from tqdm.auto import tqdm

from .._validation import as_counts, as_integer
from .threads import one_thread

_QUIET_SECONDS = 2  # a shorter fit shows no progress bar


class _HasObjective(Protocol):
    @property
    def objective(self) -> float: ...


State = TypeVar("State", bound=_HasObjective)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Fit(Generic[Result]):
    """The last state, the objective after each iteration, and whether the algorithm came to rest.

    >>> from types import SimpleNamespace
    >>> run = fit((SimpleNamespace(objective=-1 / n) for n in [1, 2, 4, 8]), max_iter=3, tol=0.2)
    >>> run.history_, run.converged_
    ([-1.0, -0.5, -0.25], False)
    """

    state: Result
    history_: list[float]
    converged_: bool


def own_size(objective: float) -> float:
    return max(1, abs(objective))


def fit(
    states: Iterable[State],
    *,
    max_iter: int,
    tol: float,
    name: str = "fitting",
    scale: Callable[[float], float] = own_size,
) -> Fit[State]:
    """Run an algorithm until it comes to rest, or for `max_iter` iterations.

    Each state has an `objective`, to be maximised. The algorithm is at rest when the objective moves by at
    most `tol` · max(1, |objective|), or when it has no more states. A state that has a `change` is judged by
    `change` ≤ `tol` instead, since an objective can stand still while the state goes on moving. Where the
    objective's size depends on the data's unit, `scale(objective)` takes the place of max(1, |objective|).

    >>> from types import SimpleNamespace
    >>> halving = (SimpleNamespace(objective=-(0.5**step)) for step in range(100))
    >>> result = fit(halving, max_iter=50, tol=0.2)
    >>> result.history_, result.converged_
    ([-1.0, -0.5, -0.25, -0.125], True)
    """
    max_iter, tol = as_integer(max_iter, "max_iter", minimum=1), float(as_counts(tol, "tol", ndim=0))
    history: list[float] = []
    with one_thread(), progress_bar(name, total=max_iter) as progress:
        for state in states:
            history.append(float(state.objective))
            if math.isnan(history[-1]):
                raise FloatingPointError(f"{name}: the objective is NaN after iteration {len(history)}")
            at_rest = getattr(state, "change", _relative_change(history, scale)) <= tol
            if at_rest or len(history) == max_iter:
                return Fit(state, history, converged_=bool(at_rest))
            progress.update()
    if not history:
        raise ValueError("states is empty")
    return Fit(state, history, converged_=True)


def fit_best(
    start: Callable[[np.random.Generator], Iterable[State]],
    *,
    n_init: int,
    max_iter: int,
    tol: float,
    random_state: int | np.random.Generator | None = None,
    name: str = "fitting",
    is_sound: Callable[[State], bool] = lambda _: True,
    scale: Callable[[float], float] = own_size,
) -> Fit[State]:
    """The fit with the highest final objective among `n_init` runs of `start(rng)`, with its own history.

    A run whose last state `is_sound` beats any whose state is not.

    >>> from types import SimpleNamespace
    >>> def roll(rng):
    ...     yield SimpleNamespace(objective=rng.integers(1, 7))
    >>> fit_best(roll, n_init=100, max_iter=10, tol=0, random_state=0).history_
    [6.0]
    """
    streams = np.random.default_rng(random_state).spawn(as_integer(n_init, "n_init", minimum=1))
    with progress_bar(f"{name}, restarts", iterable=streams) as progress:
        fits = (fit(start(rng), max_iter=max_iter, tol=tol, name=name, scale=scale) for rng in progress)
        return max(fits, key=lambda each: (is_sound(each.state), each.history_[-1]))


def progress_bar(name: str, **options: Any) -> tqdm:
    # Stored outputs must not depend on how busy the machine was, so `refresh` and the tests set this.
    quiet = bool(os.environ.get("PGMCOURSE_QUIET"))
    return tqdm(desc=name, delay=_QUIET_SECONDS, leave=False, disable=quiet, **options)


def _relative_change(history: list[float], scale: Callable[[float], float]) -> float:
    if len(history) < 2 or not math.isfinite(history[-1]):
        return math.inf
    return abs(history[-1] - history[-2]) / scale(history[-1])
