"""A Markov network with one weight for each cell of each potential, and the objectives for fitting them."""

import copy
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import log_softmax

from ..._validation import Floats, Integers
from ..errors import require_room
from ..factor import Factor, Variable
from ..markov import MarkovNetwork
from ..records import DeclaredStates, Records, columns_named

Structure: TypeAlias = nx.Graph | MarkovNetwork | Iterable[Sequence[Variable]]


class LogLinear:
    """θ is a flat vector that holds log φ for every potential, end to end. Feature k is 1 in cell k."""

    def __init__(self, structure: Structure, table: pd.DataFrame, states: DeclaredStates) -> None:
        variables, self.scopes = _variables_and_scopes(structure, table)
        if isinstance(structure, MarkovNetwork):
            states = {**structure.states, **(states or {})}
        self.records = Records(table, variables, states).require_rows()
        self.shapes = [tuple(self.records.sizes[v] for v in scope) for scope in self.scopes]
        self._starts = np.cumsum([0, *map(math.prod, self.shapes)], dtype=object).tolist()
        require_room(self._starts[-1], "this structure", advice="Use smaller cliques")
        self._strides = np.zeros((len(variables), len(self.scopes)), np.intp)
        for c, (scope, shape) in enumerate(zip(self.scopes, self.shapes, strict=True)):
            for axis, variable in enumerate(scope):
                self._strides[variables.index(variable), c] = math.prod(shape[axis + 1 :])
        self._observe(np.column_stack(list(self.records.codes.values())))

    def thinned(self, n_rows: int) -> "LogLinear":
        """The same model on at most so many of the rows, evenly spaced."""
        other = copy.copy(self)
        other._observe(self.rows[:: math.ceil(len(self.rows) / n_rows)])
        return other

    def _observe(self, rows: Integers) -> None:
        self.rows, self.observed = rows, self.frequencies(rows)
        self._different_rows, self._repeats = np.unique(self.rows, axis=0, return_counts=True)
        self._their_cells = self._cells(self._different_rows)

    def frequencies(self, rows: Integers) -> Floats:
        """The mean of each feature over some rows of codes."""
        return np.bincount(self._cells(rows).ravel(), minlength=self._starts[-1]) / len(rows)

    def pseudo_likelihood(self, theta: Floats) -> tuple[float, Floats]:
        """The mean over the rows of Σ_i log p(x_i | x_−i), and the features' means under those conditionals.

        Those means are arranged so that the gradient is `observed` minus them, as for the likelihood.
        """
        shares, n = self._repeats / len(self.rows), np.arange(len(self._repeats))
        value, gradient = 0.0, np.zeros(len(theta))
        for x_i, K, strides in zip(
            self._different_rows.T, self.records.sizes.values(), self._strides, strict=True
        ):
            own = np.flatnonzero(strides)
            # cells[c, k, n]: where potential c would be read if row n had x_i = k
            cells = self._their_cells.T[own, None] + strides[own, None, None] * (np.arange(K)[:, None] - x_i)
            log_p = log_softmax(theta[cells].sum(axis=0), axis=0)
            value += log_p[x_i, n] @ shares
            residuals = ((np.arange(K)[:, None] == x_i) - np.exp(log_p)) * shares
            gradient += np.bincount(cells.ravel(), np.tile(residuals.ravel(), len(own)), len(theta))
        return value, self.observed - gradient

    def split(self, flat: Floats) -> list[Floats]:
        return [flat[a:b].reshape(s) for (a, b), s in zip(pairwise(self._starts), self.shapes, strict=True)]

    def factors(self, flat: Floats) -> list[Factor]:
        states = self.records.states
        return [
            Factor._of(scope, part, states) for scope, part in zip(self.scopes, self.split(flat), strict=True)
        ]

    def network(self, theta: Floats) -> MarkovNetwork:
        return MarkovNetwork(self.factors(np.exp(theta)), self.records.states)

    def _cells(self, rows: Integers) -> Integers:
        """For each row and potential, the feature that is 1."""
        return rows @ self._strides + np.array(self._starts[:-1])


def _variables_and_scopes(
    structure: Structure, table: pd.DataFrame
) -> tuple[list[Any], list[tuple[Any, ...]]]:
    if isinstance(structure, MarkovNetwork):
        return list(structure.variables), [factor.variables for factor in structure.factors]
    if isinstance(structure, nx.DiGraph):
        raise TypeError("a Markov network needs an undirected graph: use graph.to_undirected() or moralize")
    scopes = (
        [*([node] for node in structure), *structure.edges] if isinstance(structure, nx.Graph) else structure
    )
    listed = [tuple(columns_named(table, scope)) for scope in scopes]
    return list(dict.fromkeys(variable for scope in listed for variable in scope)), listed
