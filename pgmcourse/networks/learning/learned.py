"""What an iterative fit of a network returns."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ..network import Network

Kind = TypeVar("Kind", bound=Network)


@dataclass(frozen=True, eq=False)
class Learned(Generic[Kind]):
    """The fitted `network`, the objective after each iteration, and whether the fit came to rest.

    >>> import networkx as nx
    >>> import pandas as pd
    >>> from pgmcourse.networks import fit_em
    >>> learned = fit_em(nx.empty_graph("x", nx.DiGraph), pd.DataFrame({"x": ["H", "T", "T", "T", None]}))
    >>> learned.converged_, round(learned.network.probability({"x": "H"}), 2)
    (True, 0.25)
    """

    network: Kind
    history_: list[float] = field(repr=False)
    converged_: bool
