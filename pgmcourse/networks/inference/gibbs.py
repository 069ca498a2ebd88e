"""Gibbs sampling (lecture 09): redraw one variable at a time, given all the others.

    p(x_i | x_−i) ∝ Π φ(x), over the factors φ that hold i

x[i] is the index of variable i's state. A link joins a variable to one of its factors, whose tables `_packed`
lays out for the compiled loop. Unless `plain=True`, `collapsing` first sums out the variables that are tied
too tightly to move one at a time.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..._compiled import compiled
from ..._validation import Floats, Integers, as_integer
from ..bayesian import BayesianNetwork
from ..errors import require_room
from ..factor import Evidence
from ..network import Network
from ._packed import PackedFactors, add_log_factor, is_possible, pack
from .ancestral import code_type, sample_forward
from .collapsing import Schedule, collapsed_schedule, plain_schedule
from .samples import ChainSamples

_SEARCH_SWEEPS, _SEARCH_STARTS, _START_CANDIDATES = 20, 50, 200
_STARTS, _SCOUT_SWEEPS = 20, 100


@compiled()
def sweep(x: Integers, factors: PackedFactors, rng: np.random.Generator, history: np.ndarray) -> None:
    """Sweep the state x once for each row of `history`, and copy it there."""
    log_p = np.empty(factors.n_states.max())
    for t in range(len(history)):
        for i in factors.unobserved:
            log_p[:] = 0
            for link in range(factors.first_link[i], factors.first_link[i + 1]):  # each φ that holds i
                add_log_factor(log_p, factors, link, i, x)  # log_p[k] += log φ(x_i = k, x_−i)
            x[i] = draw(log_p, factors.n_states[i], rng.random())
        for i in range(len(x)):
            history[t, i] = x[i]


@compiled(inline=True)
def draw(log_p: Floats, n_states: int, uniform: float) -> int:
    """A state k with probability ∝ exp log_p[k]. The running totals are written over `log_p`."""
    peak, total = -math.inf, 0.0
    for k in range(n_states):
        peak = max(peak, log_p[k])
    for k in range(n_states):
        total += math.exp(log_p[k] - peak)
        log_p[k] = total
    k = 0
    while log_p[k] / total <= uniform:
        k += 1
    return k


def gibbs_sampling(
    network: Network,
    evidence: Evidence | None = None,
    *,
    sweeps: int = 2500,
    n_chains: int = 4,
    burn_in: int = 200,
    start: Evidence | None = None,
    plain: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> ChainSamples:
    """Run `n_chains` chains. Each drops `burn_in` sweeps, then keeps its state after each of `sweeps`.

    A sweep redraws every unobserved variable once. Chains begin at random states of positive probability,
    or at `start`, which gives a state for every unobserved variable.

    Zeros and other tight ties would trap a chain, so the variables that they join are summed out, and drawn
    together after the rest. The result refuses to estimate from chains that disagree. `plain=True` does
    neither: it is the one-variable sampler of lecture 09, which can be stuck without a sign.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[4, 2], [1, 3]])])
    >>> gibbs_sampling(net, random_state=0).posterior("a").round(1).tolist()
    [0.6, 0.4]
    """
    sweeps, burn_in = as_integer(sweeps, "sweeps", minimum=1), as_integer(burn_in, "burn_in")
    n_chains, variables = as_integer(n_chains, "n_chains", minimum=1), network.variables
    require_room((burn_in + sweeps) * n_chains * len(variables), "so many sweeps", advice="Ask for fewer")
    chain = _Chain(network, evidence, plain)
    histories, parent = [], np.random.default_rng(random_state)
    for rng in parent.spawn(n_chains):
        histories.append(chain.run(chain.begin(start, rng), burn_in + sweeps, rng)[burn_in:])
    columns = np.stack(histories, axis=1).reshape(-1, len(variables)).T.copy()
    hidden = [variable for variable in variables if variable not in chain.observed]
    must_agree = [] if plain else chain.schedule.one_at_a_time
    # A few chains may all fall into one region by chance. Short ones from more starts would show that.
    n_scouts = max(_STARTS - n_chains, 0) if must_agree and sweeps >= _SCOUT_SWEEPS else 0
    scouts = [chain.run(chain.anywhere(rng), 3 * _SCOUT_SWEEPS, rng) for rng in parent.spawn(n_scouts)]
    scouted = np.reshape(
        [history[-_SCOUT_SWEEPS:] for history in scouts], (-1, _SCOUT_SWEEPS, len(variables))
    )
    return ChainSamples(
        network, dict(zip(variables, columns, strict=True)), n_chains, hidden, must_agree, scouted
    )


def gibbs_steps(
    network: Network,
    evidence: Evidence | None = None,
    *,
    start: Evidence | None = None,
    plain: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> Iterator[Integers]:
    """One chain's state after each sweep, without end: each variable's state as its position in `states`.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> a, b = next(gibbs_steps(pair, {"a": 1}, random_state=0)).tolist()
    >>> a, b in (0, 1)
    (1, True)
    """
    chain, rng = _Chain(network, evidence, plain), np.random.default_rng(random_state)
    x = chain.begin(start, rng)
    while True:
        chain.run(x, 1, rng)
        yield x.copy()


def advance_chains(network: Network, states: Integers, rng: np.random.Generator) -> None:
    """One plain sweep of many chains, in place. Each row of `states` is a state of positive probability."""
    chain = _Chain(network, None, plain=True)
    for state in states:
        state[:] = chain.run(state.astype(np.intp), 1, rng)[0]


class _Chain:
    """A network made ready for `sweep`, and the search for a state to begin at."""

    def __init__(self, network: Network, evidence: Evidence | None, plain: bool) -> None:
        self.network, self.observed = network, network._positions(evidence)
        self.schedule: Schedule = (plain_schedule if plain else collapsed_schedule)(network, evidence)
        self.factors = pack(self.schedule, network._sizes)
        self._code_type = code_type(self.factors.n_states.max())

    def run(self, x: Integers, sweeps: int, rng: np.random.Generator) -> np.ndarray:
        history = np.empty((sweeps, len(x)), self._code_type)
        sweep(x, self.factors, rng, history)
        return history

    def begin(self, start: Evidence | None, rng: np.random.Generator) -> Integers:
        if start is not None:
            return self._given_start(start)
        for _ in range(_SEARCH_STARTS):
            x = self._random_start(rng)
            for _ in range(_SEARCH_SWEEPS):
                if is_possible(self.factors, x):
                    return x
                self.run(x, 1, rng)
        raise ValueError(
            "found no state of positive probability to start from: either this is impossible evidence, "
            "or you need to pass one as start, such as network.most_probable(evidence)"
        )

    def _given_start(self, start: Evidence) -> Integers:
        positions = self.network._positions(start) | self.observed
        if missing := [variable for variable in self.network.variables if variable not in positions]:
            raise ValueError(f"start has no state for {missing[0]!r}")
        x = np.array([positions[variable] for variable in self.network.variables], dtype=np.intp)
        if not is_possible(self.factors, x):
            raise ValueError("start has probability 0, given the evidence")
        return x

    def _random_start(self, rng: np.random.Generator) -> Integers:
        """Not a draw from the posterior, on purpose: chains that begin apart can show that they stay so."""
        if not isinstance(self.network, BayesianNetwork):
            return self.anywhere(rng)
        codes, log_weights = sample_forward(
            self.network._tables_in_order(), _START_CANDIDATES, self.observed, rng
        )
        return np.array([codes[v][np.argmax(log_weights > -np.inf)] for v in self.network.variables], np.intp)

    def anywhere(self, rng: np.random.Generator) -> Integers:
        """Each unobserved variable in any of its states, with equal chances."""
        variables, n_states = self.network.variables, self.factors.n_states
        keys = rng.random((n_states.max(), len(variables)))
        x = np.where(np.arange(len(keys))[:, None] < n_states, keys, -1).argmax(axis=0)
        return np.array([self.observed.get(v, k) for v, k in zip(variables, x, strict=True)], dtype=np.intp)
