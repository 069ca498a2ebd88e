"""Rejection sampling and likelihood weighting (lecture 09): ancestral sampling with evidence.

    p(x_i = k | e) ≈ Σ_n w_n [draw n has x_i = k] / Σ_n w_n

`ancestral.sample_forward` makes the draws and their weights w.
"""

import numpy as np

from ..._validation import Floats, as_integer
from ..bayesian import BayesianNetwork
from ..factor import Evidence
from .ancestral import Codes, sample_forward
from .samples import ImportanceSamples


def rejection_sampling(
    network: BayesianNetwork,
    evidence: Evidence | None = None,
    *,
    size: int = 10_000,
    random_state: int | np.random.Generator | None = None,
) -> ImportanceSamples:
    """Draw `size` rows from the prior, and give weight 0 to those that disagree with the evidence.

    The effective size is the number accepted, about size · p(evidence).

    >>> net = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {"b": ["a"]}, {"a": [0.5, 0.5], "b": np.eye(2)})
    >>> rejection_sampling(net, {"b": 1}, size=100).posterior("a").round(3).tolist()
    [0.0, 1.0]
    """
    codes, log_weights = _forward(network, None, size, random_state)
    for variable, state in network._positions(evidence).items():
        log_weights[codes[variable] != state] = -np.inf
    return _samples(network, codes, log_weights)


def likelihood_weighting(
    network: BayesianNetwork,
    evidence: Evidence | None = None,
    *,
    size: int = 10_000,
    plain: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> ImportanceSamples:
    """Draw `size` rows with the evidence set, and weigh each by Π p(observed state | its parents).

    Where p(evidence) can be had exactly, the result refuses to estimate from draws whose mean weight falls
    far short of it. `plain=True` leaves out that check.

    >>> net = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {"b": ["a"]}, {"a": [0.5, 0.5], "b": np.eye(2)})
    >>> likelihood_weighting(net, {"a": 1}, size=100)
    ImportanceSamples(100 rows, effective size 100)
    """
    codes, log_weights = _forward(network, evidence, size, random_state)
    return _samples(network, codes, log_weights, None if plain else dict(network._checked(evidence)))


def _forward(
    network: BayesianNetwork,
    evidence: Evidence | None,
    size: int,
    random_state: int | np.random.Generator | None,
) -> tuple[Codes, Floats]:
    if not isinstance(network, BayesianNetwork):
        raise TypeError("network must be a BayesianNetwork, to be sampled parents first; try gibbs_sampling")
    size, rng = as_integer(size, "size", minimum=1), np.random.default_rng(random_state)
    return sample_forward(network._tables_in_order(), size, network._positions(evidence), rng)


def _samples(
    network: BayesianNetwork, codes: Codes, log_weights: Floats, must_explain: Evidence | None = None
) -> ImportanceSamples:
    if log_weights.max() == -np.inf:
        raise ValueError(
            f"none of the {len(log_weights):,} draws agrees with the evidence: "
            "either it is impossible evidence, or it is too rare for this size"
        )
    return ImportanceSamples(network, codes, log_weights, must_explain)
