"""Draws from a posterior, and the estimates that follow from them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._validation import Floats
from ..errors import TooLarge, UnreliableEstimate, require_room
from ..factor import Evidence, Variable, distinct, position_of_value
from ..network import Network
from .ancestral import Codes, as_table
from .diagnostics import effective_sample_size, r_hat

_MOST_R_HAT, _MOST_STANDARD_ERRORS, _CHECK_ENTRIES = 1.1, 3.5, 10_000_000


class Samples:
    """Weighted rows of states. A probability is estimated by the share of the weight that agrees."""

    def __init__(self, network: Network, codes: Codes, log_weights: Floats) -> None:
        self._network, self._codes, self._log_weights = network, codes, log_weights

    def __len__(self) -> int:
        return len(self._log_weights)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self):,} rows, effective size {self.effective_size:,.0f})"

    @property
    def table(self) -> pd.DataFrame:
        """One row for each draw, and one categorical column for each variable."""
        return as_table(self._codes, self._network.states).copy()

    @property
    def weights(self) -> Floats:
        """The weight of each row. They sum to 1."""
        weights = np.exp(self._log_weights - self._log_weights.max())
        return weights / weights.sum()

    @property
    def effective_size(self) -> float:
        """How many independent, unweighted draws these are roughly worth: (Σ w)² / Σ w²."""
        return float(1 / np.sum(self.weights**2))

    def posterior(self, variables: Any) -> pd.Series:
        """The estimate of p(variables | evidence), in the form that `Network.posterior` gives."""
        return self._estimate(distinct(variables, self._network.states), self.weights)

    def marginals(self) -> dict[Variable, pd.Series]:
        """The estimate of every variable's posterior."""
        weights = self.weights
        return {variable: self._estimate([variable], weights) for variable in self._network.states}

    def running_estimate(self, variable: Variable, state: Any) -> Floats:
        """The estimate of p(variable = state | evidence) after each row; NaN until a row has weight."""
        agreeing = np.where(self._is(variable, state), self._log_weights, -np.inf)
        with np.errstate(invalid="ignore"):
            return np.exp(np.logaddexp.accumulate(agreeing) - np.logaddexp.accumulate(self._log_weights))

    def _is(self, variable: Variable, state: Any) -> np.ndarray:
        [variable] = distinct([variable], self._network.states)
        return self._codes[variable] == position_of_value(state, variable, self._network.states)

    @cached_property
    def _objection(self) -> str:
        """Why no estimate should be made from these draws, if there is a reason."""
        return ""

    def _estimate(self, query: list[Variable], weights: Floats) -> pd.Series:
        if not query:
            raise ValueError("variables is empty")
        if self._objection:
            raise UnreliableEstimate(self._objection)
        shape = [len(self._network.states[variable]) for variable in query]
        require_room(size := math.prod(shape), "this query")
        cells = np.ravel_multi_index([self._codes[variable] for variable in query], shape)
        shares = np.bincount(cells, weights, size).astype(float)
        return self._network._series(query, shares.reshape(shape), {})


class ImportanceSamples(Samples):
    """Independent draws. A rejected draw is kept as a row of weight 0, so that rows count the work done.

    >>> from pgmcourse.networks import likelihood_weighting
    >>> from pgmcourse.datasets import load_network
    >>> asia = load_network("asia")
    >>> round(likelihood_weighting(asia, {"smoke": "yes"}, size=10).log_evidence, 3)  # log ½
    -0.693
    """

    def __init__(
        self, network: Network, codes: Codes, log_weights: Floats, must_explain: Evidence | None = None
    ) -> None:
        super().__init__(network, codes, log_weights)
        self._must_explain = must_explain

    @cached_property
    def _objection(self) -> str:
        # Even weights do not show that a rare, good explanation was never drawn. A low mean weight does.
        if self._must_explain is None:
            return ""
        try:
            exact = self._network.log_probability(self._must_explain, max_entries=_CHECK_ENTRIES)
        except TooLarge:
            return ""
        missed = -math.expm1(self.log_evidence - exact)
        if missed < _MOST_STANDARD_ERRORS / math.sqrt(self.effective_size):
            return ""
        return (
            f"the draws missed {missed:.0%} of the posterior: the best explanations of the evidence are too "
            "rare in the prior. Ask for a larger size, or use gibbs_sampling or an exact query"
        )

    @property
    def log_evidence(self) -> float:
        """The logarithm of the mean raw weight, which estimates p(evidence)."""
        return float(np.logaddexp.reduce(self._log_weights) - np.log(len(self)))


class ChainSamples(Samples):
    """Draws from Markov chains that ran side by side. Rows go sweep by sweep, with one for each chain.

    >>> from pgmcourse.networks import gibbs_sampling
    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> draws = gibbs_sampling(pair, sweeps=5000, random_state=0)
    >>> bool(abs(draws.posterior("a")[1] - 0.75) < 0.02)
    True
    """

    def __init__(
        self,
        network: Network,
        codes: Codes,
        n_chains: int,
        hidden: list[Variable],
        must_agree: Sequence[Variable],
        scouts: np.ndarray,
    ) -> None:
        super().__init__(network, codes, np.zeros(len(next(iter(codes.values())))))
        self._n_chains, self._hidden, self._must_agree = n_chains, hidden, must_agree
        self._scouts = scouts  # more chains, only to check these by: (scouts, sweeps, variables)

    def trace(self, variable: Variable, state: Any) -> Floats:
        """1 where `variable` was in `state` and 0 elsewhere, with shape (chains, sweeps)."""
        return self._is(variable, state).reshape(-1, self._n_chains).T.astype(float)

    @cached_property
    def _objection(self) -> str:
        column = {variable: position for position, variable in enumerate(self._network.variables)}
        for variable in self._must_agree:
            if (worst := max(map(r_hat, self._moving_traces(variable)))) > _MOST_R_HAT:
                sign = f"R-hat is {worst:.2f} for {variable!r}, and may be at most {_MOST_R_HAT}"
            elif self._scouts_stray(variable, self._scouts[:, :, column[variable]]):
                sign = f"they agree about {variable!r}, but a short chain from another start does not"
            else:
                continue
            return (
                f"the chains did not mix: {sign}. Ask for more sweeps, or use another method. "
                "The draws are still in table, trace and diagnostics()"
            )
        return ""

    def _scouts_stray(self, variable: Variable, codes: np.ndarray) -> bool:
        """Whether a scout spent far longer in some state than the chains did in any such stretch."""
        n_scouts, length = codes.shape
        for position, state in enumerate(self._network.states[variable] if n_scouts else ()):
            visits = self.trace(variable, state).cumsum(axis=1)
            most = np.diff(visits[:, length - 1 :: length], prepend=0).max()
            if (codes == position).sum(axis=1).max() > most + length / 2:
                return True
        return False

    def _moving_traces(self, variable: Variable) -> list[Floats]:
        traces = [self.trace(variable, state) for state in self._network.states[variable]]
        return [trace for trace in traces if np.ptp(trace)] or traces

    @cached_property
    def _diagnostics(self) -> pd.DataFrame:
        rows = []
        for variable in self._hidden:
            moving = self._moving_traces(variable)
            rows.append((min(map(effective_sample_size, moving)), max(map(r_hat, moving))))
        index = pd.Index(self._hidden, tupleize_cols=False)
        return pd.DataFrame(rows, index, ["effective_size", "r_hat"], dtype=float)

    def diagnostics(self) -> pd.DataFrame:
        """Each unobserved variable's `effective_size` and `r_hat`, for the worst of its states.

        Both are NaN for a variable that never moved in any chain: it may be certain, or it may be stuck.
        """
        return self._diagnostics.copy()

    @property
    def effective_size(self) -> float:
        """The least effective size of any variable that moved."""
        return float(self._diagnostics["effective_size"].min())
