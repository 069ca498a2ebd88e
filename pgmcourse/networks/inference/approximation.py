"""What mean field and belief propagation return."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ..._validation import Floats
from ...fitting import fit
from ..errors import UnreliableEstimate
from ..factor import Variable
from ._batches import BatchedNetwork


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The state of an approximation after one iteration.

    `array` has a row of probabilities for each variable, in the network's order, padded with zeros to the
    most states that any has. `objective` estimates log Σ Π φ over the states that agree with the evidence:
    log Z, or for a Bayesian network log p(evidence). `change` is how far this iteration moved a probability.

    >>> from pgmcourse.networks import mean_field_steps
    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> next(mean_field_steps(pair)).array.round(2).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """

    array: Floats = field(repr=False)
    objective: float
    change: float
    _model: BatchedNetwork = field(repr=False)

    def marginals(self) -> dict[Variable, pd.Series]:
        """The same beliefs as a Series for each variable."""
        return self._model.labelled(self.array)


@dataclass(frozen=True, eq=False)
class Approximation(Beliefs):
    """The last `Beliefs` of a run, with the objective after each iteration and whether it came to rest.

    >>> from pgmcourse.networks import belief_propagation
    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> run = belief_propagation(pair)
    >>> run.converged_, run.marginals()["a"].round(2).tolist()
    (True, [0.25, 0.75])
    """

    history_: list[float] = field(repr=False)
    converged_: bool
    _objection: str = field(default="", repr=False)

    def marginals(self) -> dict[Variable, pd.Series]:
        """The beliefs as a Series for each variable. Raises `UnreliableEstimate` if they still swung."""
        if self._objection:
            raise UnreliableEstimate(self._objection)
        return super().marginals()


def settle(steps: Iterable[Beliefs], max_iter: int, tol: float, name: str) -> Approximation:
    result = fit(steps, max_iter=max_iter, tol=tol, name=name)
    last = result.state
    return Approximation(
        last.array, last.objective, last.change, last._model, result.history_, result.converged_
    )
