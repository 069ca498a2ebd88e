"""The commonest and the rarest styles (lecture 24): max-product, again and again, without listing them all.

argmin_x Π_c φ_c(x_c) = argmax_x Π_c 1 / φ_c(x_c)
"""

import heapq
import math
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from .._validation import as_integer
from ..networks import Factor, ImpossibleEvidence, MarkovNetwork, Network
from .matches import require_network

Allowed = dict[Any, list[Any]]  # the states that some variables may still take


def best_first(net: Network, factors: list[Factor]) -> Iterator[dict[Any, Any]]:
    """Lawler's method: split the remaining styles by where they first differ from the last one listed."""
    waiting: list[tuple[float, int, dict[Any, Any], Allowed]] = []
    tie_break = count()

    def offer(allowed: Allowed) -> None:
        masks = [Factor({v: net.states[v]}, [s in own for s in net.states[v]]) for v, own in allowed.items()]
        try:
            best = MarkovNetwork(factors + masks, net.states).most_probable()
        except ImpossibleEvidence:
            return
        score = math.fsum(math.log(factor[best]) for factor in factors)
        heapq.heappush(waiting, (-round(score, 10), next(tie_break), best, allowed))

    offer({})
    while waiting:
        _, _, best, allowed = heapq.heappop(waiting)
        yield best
        for v, state in best.items():
            if others := [s for s in allowed.get(v, net.states[v]) if s != state]:
                offer(allowed | {v: others})
            allowed = allowed | {v: [state]}


def commonest_styles(net: Network, n: int = 10) -> pd.Series:
    """The probabilities of the n most probable joint states, largest first, indexed by the variables.

    >>> from pgmcourse.networks import BayesianNetwork
    >>> coins = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {}, {"a": [0.6, 0.4], "b": [0.9, 0.1]})
    >>> commonest_styles(coins, 2).round(2).to_dict()
    {(0, 0): 0.54, (1, 0): 0.36}
    """
    return _listed(net, list(require_network(net).factors), n)


def rarest_styles(net: Network, n: int = 10) -> pd.Series:
    """The same for the least probable, smallest first. Styles with probability 0 are left out.

    >>> from pgmcourse.networks import BayesianNetwork
    >>> coins = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {}, {"a": [0.6, 0.4], "b": [0.9, 0.1]})
    >>> rarest_styles(coins, 2).round(2).to_dict()
    {(1, 1): 0.04, (0, 1): 0.06}
    """
    return _listed(net, [_reciprocal(factor) for factor in require_network(net).factors], n)


def _reciprocal(factor: Factor) -> Factor:
    """Proportional to 1 / φ, except that 0 stays 0."""
    phi = factor.values
    smallest = phi.min(where=phi > 0, initial=np.inf)
    return Factor(factor.states, np.divide(smallest, phi, out=np.zeros(phi.shape), where=phi > 0))


def _listed(net: Network, factors: list[Factor], n: int) -> pd.Series:
    net.log_probability()  # raises if every style is impossible
    styles = pd.DataFrame(islice(best_first(net, factors), as_integer(n, "n", minimum=1)))
    probabilities = [net.probability(style) for style in styles.to_dict("records")]
    return pd.Series(probabilities, pd.MultiIndex.from_frame(styles), name="probability")
