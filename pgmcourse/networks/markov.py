"""Markov networks (lecture 07): a joint distribution as a product of potentials, with no directions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from .._validation import as_counts
from .factor import Factor, Variable, checked_states, merged_states
from .network import Network


class MarkovNetwork(Network):
    """p(x) = Π φ(x) / Z, for any list of factors. A factor that is listed twice counts twice.

    `states` is needed only to fix an order, or to declare a variable that is in no factor.

    >>> coin = {"a": [0, 1]}
    >>> net = MarkovNetwork([Factor(coin, [2, 2]), Factor(coin | {"b": [0, 1]}, [[0, 3], [2, 2]])])
    >>> net.partition_function(), net.most_probable()
    (14.0, {'a': 0, 'b': 1})
    """

    def __init__(
        self, factors: Iterable[Factor], states: Mapping[Variable, Iterable[Any]] | None = None
    ) -> None:
        factors = [factors] if isinstance(factors, Factor) else list(factors)
        if not all(isinstance(each, Factor) for each in factors):
            raise TypeError("factors must be a list of Factor objects")
        known = merged_states(factors, checked_states(states or {}))
        if not known:
            raise ValueError("factors is empty, and states declares no variable")
        super().__init__(known, (factor._following(known) for factor in factors))

    @property
    def graph(self) -> nx.Graph:
        """Two variables are joined if some factor holds both."""
        graph = nx.Graph()
        graph.add_nodes_from(self._states)
        graph.add_edges_from(pair for factor in self._factors for pair in combinations(factor.variables, 2))
        return graph

    @property
    def n_weights(self) -> int:
        """The cells of all the tables. In log-linear form, each has one weight."""
        return sum(factor.values.size for factor in self._factors)

    @property
    def n_parameters(self) -> int:
        """The free parameters: Π (K_i − 1), added over every set of variables within some factor."""
        scopes = ([v for v in factor.variables if v not in self._certain] for factor in self._factors)
        sets = {
            frozenset(part)
            for scope in scopes
            for n in range(len(scope))
            for part in combinations(scope, n + 1)
        }
        return sum(math.prod(len(self._states[variable]) - 1 for variable in each) for each in sets)

    def __repr__(self) -> str:
        return f"MarkovNetwork({len(self._states)} variables, {len(self._factors)} factors)"


def grid_network(
    pixels: ArrayLike, neighbours: ArrayLike, states: Sequence[Any] | None = None
) -> MarkovNetwork:
    """A network on an image grid, whose variables are the pairs (row, column), row by row.

    `pixels[row, column]` is a pixel's own potential over its K states. `neighbours`, of shape (K, K), is the
    potential on each pixel and the one to its right, and on each pixel and the one below.

    >>> grid_network(np.ones((2, 3, 2)), [[2, 1], [1, 2]])
    MarkovNetwork(6 variables, 13 factors)
    """
    own, shared = (
        as_counts(pixels, "pixels", ndim=3).copy(),
        as_counts(neighbours, "neighbours", ndim=2).copy(),
    )
    height, width, n_states = own.shape
    [labels] = checked_states({"a pixel": range(n_states) if states is None else states}).values()
    if shared.shape != (n_states, n_states) or len(labels) != n_states:
        raise ValueError(f"pixels has {n_states} states, so neighbours and states must have as many")
    known = dict.fromkeys(np.ndindex(height, width), labels)
    factors = [Factor._of([pixel], own[pixel], known) for pixel in known]
    pairs = (((r, c), other) for r, c in known for other in ((r, c + 1), (r + 1, c)) if other in known)
    return MarkovNetwork([*factors, *(Factor._of(pair, shared, known) for pair in pairs)])
