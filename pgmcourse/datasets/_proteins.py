"""Signalling molecules in single cells, and the graph that biologists draw between them."""

import networkx as nx
import pandas as pd

from .._validation import as_integer
from ._tables import DATA

_LABELS = {
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    4: ["very low", "low", "high", "very high"],
    5: ["very low", "low", "medium", "high", "very high"],
}
_MOST_LEVELS = 10  # 9% of cells share the lowest reading of PKC, so finer quantiles coincide


def load_proteins(levels: int | None = None) -> pd.DataFrame:
    """Amounts of 11 proteins and lipids in 7,466 cells, by flow cytometry (Sachs and others, 2005).

    The columns are named as in `load_network("sachs")`. The readings are at least 1 and very skewed.
    The rows pool nine experimental conditions, one after another, so they are not draws from one
    undisturbed system. Shuffle them before splitting.

    With `levels` from 2 to 10, each column is cut at its quantiles into ordered categories of nearly equal
    size: "low" and "high" for 2, "medium" between them for an odd count, "very low" and "very high" outside
    them for 4 or 5, and "q1", "q2", ... from 6 on.

    >>> load_proteins().shape
    (7466, 11)
    >>> load_proteins(levels=3).Raf.cat.categories.tolist()
    ['low', 'medium', 'high']
    """
    cells = pd.read_csv(DATA / "proteins.csv.gz")
    if levels is None:
        return cells
    levels = as_integer(levels, "levels", minimum=2)
    if levels > _MOST_LEVELS:
        raise ValueError(f"levels must be at most {_MOST_LEVELS}, as many readings tie, but got {levels}")
    labels = _LABELS.get(levels, [f"q{k + 1}" for k in range(levels)])
    return pd.DataFrame({name: pd.qcut(column, levels, labels=labels) for name, column in cells.items()})


def load_protein_graph() -> nx.DiGraph:
    """The 18 edges, from cause to effect, that the `cdt` package gives as the reference for `load_proteins`.

    **It is not acyclic**: Plcg → PIP2 → PIP3 → Plcg is its one cycle. Nor is it the graph of
    `load_network("sachs")`, which is acyclic and shares 13 of these edges.

    >>> graph = load_protein_graph()
    >>> graph.number_of_edges(), nx.is_directed_acyclic_graph(graph)
    (18, False)
    """
    edges = pd.read_csv(DATA / "protein_graph.csv")
    return nx.from_pandas_edgelist(edges, "cause", "effect", create_using=nx.DiGraph)
