"""Learning potentials (lecture 12): climb the log-likelihood of a Markov network, with θ = log φ.

gradient = N · (observed features − expected features) − l2 · θ
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from ..._validation import Floats, as_counts, as_positive, as_probabilities
from ...fitting import fit, maximize
from ..factor import Factor
from ..markov import MarkovNetwork
from ..records import DeclaredStates
from ._expectations import Estimate, Method, estimator
from .learned import Learned
from .log_linear import LogLinear, Structure

_STEADY_STEPS = 100  # after about this many, sampled steps shrink, so that their noise averages out


def objective_and_gradient(
    theta: Floats, model: LogLinear, estimate: Estimate, l2: float
) -> tuple[float, Floats, Floats]:
    """The penalised log-likelihood, its gradient, and the expected features."""
    N, l2 = len(model.rows), float(as_counts(l2, "l2", ndim=0))
    mean, expected = estimate(theta)
    return float(N * mean - l2 / 2 * theta @ theta), N * (model.observed - expected) - l2 * theta, expected


def ascend(
    model: LogLinear, method: Method, l2: float, step_size: float | None, momentum: float, random_state: Any
) -> Iterator["Ascent"]:
    """Gradient ascent from θ = 0, without end."""
    estimate = estimator(model, method, random_state)
    N, theta = len(model.rows), np.zeros(len(model.observed))
    # The curvature of a row's log-likelihood is at most half the number of potentials.
    safe = 2 / (len(model.scopes) + 2 * l2 / N)
    eta = safe if step_size is None else float(as_positive(step_size, "step_size", ndim=0))
    move, carried = np.zeros(len(theta)), as_probabilities(momentum, "momentum", ndim=0)
    for step in count():
        objective, gradient, expected = objective_and_gradient(theta, model, estimate, l2)
        yield Ascent(objective, float(np.abs(gradient).max() / N), theta, expected, model)
        shrinkage = (1 + step / _STEADY_STEPS) ** -0.5 if method == "sampled" else 1
        move = carried * move + eta * shrinkage * gradient / N
        theta = theta + move
        if np.abs(theta).max() > 300:
            raise ValueError(f"the weights are running away after {step + 1} steps. Use a smaller step_size")


@dataclass(frozen=True, eq=False)
class Ascent:
    """One point of gradient ascent. `change` is the largest entry of the gradient there, for one row.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> next(markov_steps([["a", "b"]], rows)).change  # observed ½ against expected ¼
    0.25
    """

    objective: float
    change: float
    _theta: Floats = field(repr=False)
    _expected: Floats = field(repr=False)
    _model: LogLinear = field(repr=False)

    @property
    def network(self) -> MarkovNetwork:
        """The network whose potentials are exp θ."""
        return self._model.network(self._theta)

    @property
    def observed(self) -> list[Factor]:
        """For each potential, the share of the rows in each of its cells."""
        return self._model.factors(self._model.observed)

    @property
    def expected(self) -> list[Factor]:
        """The same under the model, as the method estimates it: what the gradient takes from `observed`."""
        return self._model.factors(self._expected)


def fit_markov(
    structure: Structure,
    table: pd.DataFrame,
    method: Method = "exact",
    *,
    l2: float = 1.0,
    step_size: float | None = None,
    momentum: float = 0.8,
    max_iter: int = 500,
    tol: float = 1e-5,
    states: DeclaredStates = None,
    random_state: int | np.random.Generator | None = None,
) -> Learned[MarkovNetwork]:
    """Maximise Σ_n log p(x_n) − (l2 / 2) ‖θ‖², where θ holds the logarithm of every cell of every potential.

    `structure` is a list of scopes, a network whose scopes to use, or an undirected graph, which gets a
    potential on each node and each edge. The fit is at rest when no entry of a row's gradient is above `tol`.

    `method` says where the expected features come from. The first two climb by L-BFGS, and the others by
    `markov_steps`.

    - "exact": a junction tree. `history_` holds the objective.
    - "pseudo_likelihood": each p(x_i | x_−i). `history_` holds Σ log p(x_i | x_−i), less the penalty.
    - "belief_propagation": loopy messages. `history_` holds the objective, with Bethe's log Z.
    - "sampled": 100 Gibbs chains. `history_` holds an estimate of the pseudo-likelihood.

    Sampled gradients are noisy, so that method runs for all of `max_iter`, reports no convergence, and
    returns an average of its later weights.

    >>> rows = pd.DataFrame({"a": [0, 0, 0, 1, 1], "b": [0, 0, 1, 0, 1]})
    >>> round(fit_markov([("a", "b")], rows, l2=0).network.probability({"a": 0, "b": 0}), 3)
    0.4
    """
    model = LogLinear(structure, table, states)
    if method not in ("exact", "pseudo_likelihood"):
        steps: Iterator[Ascent] = islice(
            ascend(model, method, l2, step_size, momentum, random_state), 1, None
        )
        steps = _averaged(steps) if method == "sampled" else steps
        run = fit(steps, max_iter=max_iter, tol=tol, name="gradient ascent")
        return Learned(run.state.network, run.history_, run.converged_)
    estimate, N = estimator(model, method, random_state), len(table)
    start = np.zeros(len(model.observed))
    top = maximize(
        lambda theta: objective_and_gradient(theta, model, estimate, l2)[:2],
        start,
        max_iter=max_iter,
        tol=N * tol,
    )
    return Learned(model.network(top.state), top.history_, top.converged_)


def markov_steps(
    structure: Structure,
    table: pd.DataFrame,
    method: Method = "exact",
    *,
    l2: float = 1.0,
    step_size: float | None = None,
    momentum: float = 0.0,
    states: DeclaredStates = None,
    random_state: int | np.random.Generator | None = None,
) -> Iterator[Ascent]:
    """Gradient ascent on `fit_markov`'s objective, without end: θ = 0, then θ + step_size · gradient / N.

    The default step, about 2 over the number of potentials, is so small that an exact gradient never
    overshoots. A larger one is often faster, and so is `momentum`, the share of each move that is repeated.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> steps = markov_steps([["a", "b"]], rows)
    >>> next(steps).objective < next(steps).objective
    True
    """
    return ascend(LogLinear(structure, table, states), method, l2, step_size, momentum, random_state)


def pseudo_log_likelihood(network: MarkovNetwork, table: pd.DataFrame) -> float:
    """Σ_n Σ_i log p(x_i | x_−i) over the rows of a table, for positive potentials. It needs no Z.

    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[3, 1], [1, 3]])])
    >>> round(pseudo_log_likelihood(net, pd.DataFrame({"a": [0], "b": [0]})), 3)  # 2 log 0.75
    -0.575
    """
    potentials = as_positive(np.concatenate([f.values.ravel() for f in network.factors]), "every potential")
    return float(len(table) * LogLinear(network, table, None).pseudo_likelihood(np.log(potentials))[0])


def _averaged(steps: Iterator[Ascent]) -> Iterator[Ascent]:
    """The same run with a running mean of the weights, in which step t counts in proportion to t³."""
    mean = np.zeros(1)
    for t, step in enumerate(steps):
        mean = mean + 4 / (t + 4) * (step._theta - mean)
        yield replace(step, _theta=mean)
