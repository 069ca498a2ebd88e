"""Enumeration (lecture 08): write out the whole table. It is slow, and the test of every other method."""

import math

import numpy as np

from ..errors import MAX_ENTRIES, impossible, require_room
from ..factor import Evidence, Factor
from ..network import Network


def enumerate_joint(
    network: Network, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES
) -> Factor:
    """p(all the unobserved variables | evidence), with one entry for each of their joint states.

    >>> from pgmcourse.networks import MarkovNetwork
    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 3], [2, 2]])])
    >>> enumerate_joint(net).marginal("b").values
    array([0.375, 0.625])
    """
    evidence = network._checked(evidence)
    hidden = {variable: states for variable, states in network.states.items() if variable not in evidence}
    require_room(math.prod(map(len, hidden.values())), "enumeration", max_entries)
    log_joint = np.zeros([len(states) for states in hidden.values()])
    for factor in network.factors:
        with np.errstate(divide="ignore"):
            log_joint += np.log(factor.reduce(evidence)._spread_over(hidden))
    if log_joint.max() == -math.inf:
        raise impossible(evidence)
    return Factor._of(tuple(hidden), np.exp(log_joint - log_joint.max()), hidden).normalize()
