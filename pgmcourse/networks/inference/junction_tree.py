"""The tables that elimination makes, laid open: how large they are, and the tree that they form."""

import math
from collections.abc import Iterable

import networkx as nx
import pandas as pd

from ..errors import MAX_ENTRIES
from ..factor import Evidence, Factor, Variable, distinct
from ..network import Network
from . import elimination


def elimination_plan(
    network: Network,
    variables: object = (),
    evidence: Evidence | None = None,
    *,
    order: Iterable[Variable] | None = None,
) -> pd.DataFrame:
    """What `posterior` would do, without doing it. With no `variables`, what `marginals` would do.

    Each row is one step: the `variable` that goes, the `clique` of the table that it is summed out of, and
    that table's `entries`. The query's own variables come last. In a Bayesian network, variables that are not
    ancestors of the query or the evidence need no step, and nor do most that the evidence cuts off from it,
    or a root with a single child.

    >>> from pgmcourse.networks import MarkovNetwork
    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1, 2]}, [[1, 2, 3], [4, 5, 6]])])
    >>> elimination_plan(net, "b").to_numpy().tolist()
    [['a', ('a', 'b'), 6], ['b', ('b',), 3]]
    """
    query, observed = distinct(variables, network.states), network._positions(evidence)
    hidden = [variable for variable in query if variable not in observed]
    factors = (
        network._reduced_for(hidden, observed) if query else network._reduced(observed, network.variables)
    )
    cliques = elimination.plan(factors, network._sizes, math.inf, hidden, network._order_from(order))
    rows = [(clique[0], clique, math.prod(len(network.states[v]) for v in clique)) for clique in cliques]
    # As Python integers, which cannot overflow.
    return pd.DataFrame(rows, columns=["variable", "clique", "entries"], dtype=object)


def junction_tree(
    network: Network,
    evidence: Evidence | None = None,
    *,
    order: Iterable[Variable] | None = None,
    max_entries: int = MAX_ENTRIES,
) -> nx.Graph:
    """A calibrated junction tree over the unobserved variables; a forest, if they fall into separate parts.

    Its nodes are the maximal cliques, as tuples in the network's order of variables. Each has a `belief`,
    the factor p(clique | evidence). Each edge has a `separator`, the variables that its ends share.

    >>> from pgmcourse.networks import MarkovNetwork
    >>> link = [[2, 1], [1, 2]]
    >>> chain = MarkovNetwork([Factor({a: [0, 1], b: [0, 1]}, link) for a, b in ["ab", "bc"]])
    >>> [(sorted(ends), separator) for *ends, separator in junction_tree(chain).edges(data="separator")]
    [([('a', 'b'), ('b', 'c')], ('b',))]
    """
    states = network.states
    factors = network._reduced(network._positions(evidence), states)
    cliques = elimination.plan(factors, network._sizes, max_entries, order=network._order_from(order))
    beliefs = elimination.distribute(*network._sum_product(factors, cliques, evidence))
    rank = {variable: position for position, variable in enumerate(states)}
    tree = nx.Graph()
    home: dict[Variable, tuple[Variable, ...]] = {}  # the node that holds each bucket's clique
    for clique in cliques:
        if clique[0] not in home:
            home[clique[0]] = node = tuple(sorted(clique, key=rank.__getitem__))
            tree.add_node(node, belief=Factor._of(*beliefs[clique[0]], network._states).marginal(list(node)))
        # A bucket that holds no more than this one's message is not maximal, and joins this one's node.
        if len(clique) > 1 and len(beliefs[clique[1]][0]) == len(clique) - 1:
            home.setdefault(clique[1], home[clique[0]])
    for variable, *later in cliques:
        if later and home[variable] != home[later[0]]:
            tree.add_edge(
                home[variable], home[later[0]], separator=tuple(sorted(later, key=rank.__getitem__))
            )
    return tree
