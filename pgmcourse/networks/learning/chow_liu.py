"""The Chow-Liu tree (lecture 13): the spanning tree whose edges hold the most mutual information."""

import networkx as nx
import pandas as pd

from ..._validation import one_or_many
from ..factor import Variable
from ..records import DeclaredStates, columns_of
from .dependence import pairwise_information, strongest_first


def chow_liu(table: pd.DataFrame, root: Variable = None, *, states: DeclaredStates = None) -> nx.DiGraph:
    """The tree of highest likelihood, with its arrows leading away from `root` (the first column).

    >>> rows = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1], "b": [0, 0, 1, 1, 1, 1], "c": [0, 1, 1, 1, 1, 1]})
    >>> list(chow_liu(rows).edges)
    [('a', 'b'), ('b', 'c')]
    """
    tree = maximum_spanning_tree(pairwise_information(table, states=states))
    [root] = one_or_many([table.columns[0] if root is None else root], table.columns, "column")
    directed = nx.empty_graph(table.columns, nx.DiGraph)
    directed.add_edges_from(nx.bfs_edges(tree, root))
    return directed


def maximum_spanning_tree(information: pd.DataFrame) -> nx.Graph:
    """Kruskal's algorithm: take the pairs from the strongest down, skipping any that would close a loop.

    >>> information = pd.DataFrame([[1, 0.3, 0.4], [0.3, 1, 0.2], [0.4, 0.2, 1]], list("abc"), list("abc"))
    >>> list(maximum_spanning_tree(information).edges)
    [('a', 'c'), ('a', 'b')]
    """
    tree, parts = nx.empty_graph(columns_of(information, "information")), nx.utils.UnionFind()
    for a, b, weight in strongest_first(information):
        if parts[a] != parts[b]:
            tree.add_edge(a, b, weight=weight)
            parts.union(a, b)
    return tree
