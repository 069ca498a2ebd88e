"""Four ways to find the expected features of a Markov network, which every gradient needs."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..._validation import Floats, unknown
from ..inference.belief_propagation import WarmPropagation
from ..inference.gibbs import advance_chains
from ..inference.rows import RowInference
from ..records import Records
from .log_linear import LogLinear

Method = Literal["exact", "sampled", "belief_propagation", "pseudo_likelihood"]
# From θ to a row's mean objective and the expected features.
Estimate = Callable[[Floats], tuple[float, Floats]]

_N_CHAINS, _MONITORED_ROWS = 100, 200


def estimator(model: LogLinear, method: Method, random_state: Any) -> Estimate:
    makers: dict[str, Callable[[], Estimate]] = {
        "exact": lambda: _exact(model),
        "sampled": lambda: _sampled(model, np.random.default_rng(random_state)),
        "belief_propagation": lambda: _propagated(model),
        "pseudo_likelihood": lambda: model.pseudo_likelihood,
    }
    if method not in makers:
        raise unknown("method", method, makers)
    return makers[method]()


def _exact(model: LogLinear) -> Estimate:
    states = model.records.states
    nothing_seen = RowInference(model.scopes, Records(pd.DataFrame(index=[0]), states, states, holes=True))

    def estimate(theta: Floats) -> tuple[float, Floats]:
        weights = model.split(theta)
        peaks = [part.max() for part in weights]  # taken out, so that a wild trial step cannot overflow
        potentials = [np.exp(np.maximum(part - part.max(), -700)) for part in weights]
        [log_z], marginals = nothing_seen.expected_counts(potentials)
        return float(model.observed @ theta - log_z - sum(peaks)), np.concatenate(marginals, axis=None)

    return estimate


def _sampled(model: LogLinear, rng: np.random.Generator) -> Estimate:
    chains = rng.choice(model.rows, _N_CHAINS)  # they start at the data, and are never started again
    monitor = model.thinned(_MONITORED_ROWS)  # all the rows would cost more than the step itself

    def estimate(theta: Floats) -> tuple[float, Floats]:
        advance_chains(model.network(theta), chains, rng)
        return monitor.pseudo_likelihood(theta)[0], model.frequencies(chains)

    return estimate


def _propagated(model: LogLinear) -> Estimate:
    propagation = WarmPropagation()

    def estimate(theta: Floats) -> tuple[float, Floats]:
        log_z, beliefs = propagation.run(model.network(theta))
        return float(model.observed @ theta - log_z), np.concatenate(beliefs, axis=None)

    return estimate
