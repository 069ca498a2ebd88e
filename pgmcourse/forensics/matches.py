"""The probability of random correspondence (lecture 24): the chance of one match, as a partition function.

    ρ = Σ_x p(x)² = Σ_x Π_c φ_c(x_c)²

For near matches, ρ_k = Σ p(x) p(x′) Π_i ψ_i, where ψ_i = 1[s_i = s_{i−1} + 1[x_i ≠ x′_i]] counts the
differences, and no s_i may pass k.
"""

import math
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np

from .._validation import Floats, as_integer
from ..networks import Factor, MarkovNetwork, Network

# For one variable: the variables that decide whether it differs, with their states, and a table of 0 and 1.
Comparison = Callable[[Any], tuple[dict[Any, Any], Floats]]


def prc(net: Network, tolerance: int = 0) -> float:
    """The probability of random correspondence: that two independent draws match. It is Σ_x p(x)².

    With a `tolerance`, they match if they differ in at most that many variables. The sum is exact and is done
    by variable elimination, so it never lists the styles; a network too dense for that raises `TooLarge`.

    >>> from pgmcourse.networks import BayesianNetwork
    >>> coins = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {}, {"a": [0.5, 0.5], "b": [0.9, 0.1]})
    >>> round(prc(coins), 3), round(prc(coins, tolerance=1), 3)
    (0.41, 0.91)
    """
    if as_integer(tolerance, "tolerance") >= len(require_network(net).variables):
        return 1.0
    if tolerance == 0:  # the two draws are one, so each factor appears twice on the same variables
        both = MarkovNetwork(net.factors * 2, net.states)
    else:

        def differs(v: Any) -> tuple[dict[Any, Any], Floats]:
            return {(0, v): net.states[v], (1, v): net.states[v]}, 1 - np.eye(len(net.states[v]))

        both = MarkovNetwork([*_copy(net, 0), *_copy(net, 1), *_counter(net, net.states, differs, tolerance)])
    return min(math.exp(both.log_partition() - 2 * _log_z(net)), 1.0)


def match_probability(net: Network, style: Mapping[Any, Any], tolerance: int = 0) -> float:
    """The probability that one draw differs from `style` in at most `tolerance` variables.

    Variables that `style` leaves out are not compared. With no tolerance this is p(style).

    >>> from pgmcourse.networks import BayesianNetwork
    >>> coins = BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {}, {"a": [0.5, 0.5], "b": [0.9, 0.1]})
    >>> round(match_probability(coins, {"a": 0, "b": 1}, tolerance=1), 3)
    0.55
    """
    exact, style = require_network(net).probability(style), dict(style)  # this checks the names too
    if as_integer(tolerance, "tolerance") == 0:
        return exact

    def differs(v: Any) -> tuple[dict[Any, Any], Floats]:
        return {(0, v): net.states[v]}, np.array([state != style[v] for state in net.states[v]], float)

    near = MarkovNetwork([*_copy(net, 0), *_counter(net, style, differs, min(tolerance, len(style)))])
    return min(math.exp(near.log_partition() - _log_z(net)), 1.0)


def require_network(net: Any) -> Network:
    if not isinstance(net, Network):
        raise TypeError(f"net must be a BayesianNetwork or a MarkovNetwork, but got a {type(net).__name__}")
    return net


def _log_z(net: Network) -> float:
    return net.log_partition() - net.log_probability()  # the second is 0, and raises if Z is


def _copy(net: Network, draw: int) -> list[Factor]:
    """The network's factors on variables named (draw, v). Factors of ones keep every variable in play."""
    ones = [Factor({v: states}, np.ones(len(states))) for v, states in net.states.items()]
    return [Factor({(draw, v): f.states[v] for v in f.variables}, f.values) for f in (*net.factors, *ones)]


def _counter(net: Network, compared: Mapping[Any, Any], differs: Comparison, tolerance: int) -> list[Factor]:
    """A chain of running totals of the differences. There is no state for a total above the tolerance."""
    # A depth-first walk keeps the chain close to the graph's own edges, and so keeps the tables small.
    order = [v for v in nx.dfs_preorder_nodes(net.graph.to_undirected()) if v in compared]
    names, totals = [("total", i) for i in range(len(order) + 1)], np.arange(tolerance + 1)
    factors = [Factor({names[0]: totals}, totals == 0)]
    for v, (before, after) in zip(order, pairwise(names), strict=True):
        states, added = differs(v)
        table = added[..., None, None] + totals[:, None] == totals
        factors.append(Factor(states | {before: totals, after: totals}, table))
    return factors
