"""Credible intervals (lecture 24): draw networks from the posterior, and work a figure out in each.

Each row of each table is drawn from Dir(its counts + α).
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from .._validation import as_integer, as_numbers, as_positive, as_probabilities
from ..networks import BayesianNetwork
from ..networks.learning.parameters import structure_and_records


def posterior_networks(
    graph: nx.DiGraph | BayesianNetwork,
    table: pd.DataFrame,
    size: int = 200,
    *,
    pseudocount: float = 1.0,
    states: Mapping[Any, Iterable[Any]] | None = None,
    random_state: int | np.random.Generator | None = None,
) -> list[BayesianNetwork]:
    """Networks drawn from the posterior: each row of each table from Dir(its counts + pseudocount).

    The graph is taken as certain. `states` declares states that the data may lack, as in `fit_parameters`.

    >>> rows = pd.DataFrame({"a": [0, 0, 1], "b": [0, 1, 1]})
    >>> posterior_networks(nx.DiGraph([("a", "b")]), rows, size=2)[0]
    BayesianNetwork(2 variables, 1 edges, 3 parameters)
    """
    size, alpha = as_integer(size, "size", minimum=1), as_positive(pseudocount, "pseudocount", ndim=0)
    (parents, records), rng = structure_and_records(graph, table, states), np.random.default_rng(random_state)
    draws = {}
    for v, own in parents.items():
        counts = records.counts((*own, v))
        rows = [rng.dirichlet(row + alpha, size) for row in counts.reshape(-1, counts.shape[-1])]
        draws[v] = np.stack(rows, axis=1).reshape(size, *counts.shape)
    return [BayesianNetwork(records.states, parents, {v: draws[v][i] for v in parents}) for i in range(size)]


class Interval(NamedTuple):
    """The two ends of a central credible interval, and the median between them.

    >>> low, median, high = Interval(0.1, 0.2, 0.4)
    >>> median
    0.2
    """

    low: float
    median: float
    high: float


def credible_interval(
    statistic: Callable[[BayesianNetwork], float], networks: Iterable[BayesianNetwork], level: float = 0.9
) -> Interval:
    """The central interval that holds `level` of the values of `statistic` over draws from the posterior.

    >>> rows = pd.DataFrame({"a": [1] * 10 + [0] * 90})
    >>> draws = posterior_networks(nx.empty_graph(["a"], nx.DiGraph), rows, 500, random_state=0)
    >>> low, _, high = credible_interval(lambda net: net.probability({"a": 1}), draws)
    >>> 0.05 < low < 0.1 < high < 0.2
    True
    """
    tail = (1 - as_probabilities(level, "level", ndim=0)) / 2
    values = as_numbers([statistic(net) for net in networks], "the statistic's values", ndim=1)
    return Interval(*np.quantile(values, [tail, 0.5, 1 - tail]).tolist())
