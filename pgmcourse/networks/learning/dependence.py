"""Dependence between two columns (lecture 13): the χ² test, and mutual information."""

from itertools import combinations, combinations_with_replacement
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..._validation import as_numbers, one_or_many, require, with_holes
from ...probability import mutual_information
from ..factor import Variable
from ..records import DeclaredStates, Records, columns_named, columns_of


class ChiSquared(NamedTuple):
    """Pearson's statistic, its degrees of freedom, and the chance of one so large under independence.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> chi_squared(rows, "a", "b")[:2]
    (40.0, 1)
    """

    statistic: float
    dof: int
    p_value: float


def chi_squared(
    table: pd.DataFrame, a: Variable, b: Variable, given: Any = (), *, states: DeclaredStates = None
) -> ChiSquared:
    """Test a ⊥ b | given by Σ (observed − expected)² / expected, added over the settings of `given`.

    Within a setting, only the states that occur there count towards the degrees of freedom.

    >>> rows = pd.DataFrame({"a": [0] * 10 + [1] * 10, "b": [0] * 8 + [1] * 10 + [0] * 2})
    >>> [round(number, 3) for number in chi_squared(rows, "a", "b")]
    [7.2, 1, 0.007]
    """
    names = columns_named(table, [a, b, *one_or_many(given, columns_of(table), "column")])
    records = Records(table, names, states).require_rows()
    setting, n_settings = records.groups(names[2:])
    shape = records.sizes[a], records.sizes[b], n_settings
    cells = records.cells([a, b]) * n_settings + setting
    N = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    N_a, N_b = N.sum(axis=1), N.sum(axis=0)
    expected = N_a[:, None] * N_b / np.maximum(N_a.sum(axis=0), 1)
    statistic = float(((N - expected) ** 2 / (expected + (expected == 0))).sum())
    dof = int(np.maximum((N_a > 0).sum(axis=0) - 1, 0) @ ((N_b > 0).sum(axis=0) - 1))
    return ChiSquared(statistic, dof, float(chdtrc(dof, statistic)) if dof else 1.0)


def pairwise_information(table: pd.DataFrame, *, states: DeclaredStates = None) -> pd.DataFrame:
    """The empirical I(X_i; X_j) of every two columns, in nats. The diagonal holds the entropies.

    >>> rows = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    >>> pairwise_information(rows).round(3).to_numpy().tolist()
    [[0.693, 0.0], [0.0, 0.693]]
    """
    records = Records(table, None, states).require_rows()
    information = np.zeros((table.shape[1],) * 2)
    for (i, a), (j, b) in combinations_with_replacement(enumerate(table.columns), 2):
        information[i, j] = information[j, i] = mutual_information(records.counts([a, b]) / len(table))
    return pd.DataFrame(information, table.columns, table.columns)


def threshold_graph(information: pd.DataFrame, threshold: float) -> nx.Graph:
    """Join every two variables whose entry is at least `threshold`. Each edge has its entry as `weight`.

    >>> information = pd.DataFrame([[1, 0.3, 0.1], [0.3, 1, 0.2], [0.1, 0.2, 1]], list("abc"), list("abc"))
    >>> list(threshold_graph(information, 0.2).edges)
    [('a', 'b'), ('b', 'c')]
    """
    graph = nx.empty_graph(columns_of(information, "information"))
    require(~np.isnan(least := with_holes(threshold, "threshold")), least, "threshold", "be a number")
    graph.add_weighted_edges_from(pair for pair in strongest_first(information) if pair[2] >= least)
    return graph


def strongest_first(information: pd.DataFrame) -> list[tuple[Variable, Variable, float]]:
    """Every pair with its entry. Ties, and gaps that are only rounding, keep the order of the columns."""
    names = information.columns
    if names.has_duplicates or len(information) != len(names) or set(information.index) != set(names):
        raise ValueError("information must be a square table with the same names down and across")
    values = as_numbers(information.loc[names], "information")
    if not np.allclose(values, values.T):
        raise ValueError("information must be symmetric")
    pairs = [(a, b, float(values[i, j])) for (i, a), (j, b) in combinations(enumerate(names), 2)]
    return sorted(pairs, key=lambda pair: -round(pair[2], 12))
