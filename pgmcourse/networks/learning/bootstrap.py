"""Confidence in each edge, by the bootstrap: learn a graph from each of many resamples of the rows."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd

from ..._validation import as_integer
from ...fitting.loop import progress_bar
from ..factor import Variable
from ..records import DeclaredStates, Records
from .constraints import Constraints, Pairs, Tiers
from .hill_climbing import best_graph
from .scores import Score


def edge_confidence(
    table: pd.DataFrame,
    score: Score = "bic",
    *,
    n_resamples: int = 100,
    directed: bool = True,
    strength: float = 1.0,
    max_parents: int | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    tiers: Tiers = (),
    restarts: int = 0,
    states: DeclaredStates = None,
    random_state: int | np.random.Generator | None = None,
) -> pd.Series:
    """For each (parent, child), the share of resamples in which `hill_climb` finds that edge, highest first.

    An edge that neither the rows nor the constraints can direct counts half each way, so 0.5 in both
    directions means a sure link with an unknown direction. With `directed=False`, both orders of a pair get
    the share of resamples that link it at all. The other options are those of `hill_climb`.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> edge_confidence(rows, n_resamples=10, random_state=0).to_dict()
    {('a', 'b'): 0.5, ('b', 'a'): 0.5}
    >>> edge_confidence(rows, n_resamples=10, tiers=[["b"], ["a"]], random_state=0).to_dict()
    {('b', 'a'): 1.0, ('a', 'b'): 0.0}
    """
    records, n_resamples = Records(table, None, states, holes=True), as_integer(n_resamples, "n_resamples", 1)
    names, N = list(records.codes), records.require_rows().n_rows
    known, votes = (
        Constraints(names, max_parents, required, forbidden, tiers),
        Counter[tuple[Variable, ...]](),
    )
    streams = np.random.default_rng(random_state).spawn(n_resamples)
    with progress_bar("bootstrap", iterable=streams) as progress:
        for rng in progress:
            # Ties go to the earlier columns, so one order for all would pass for evidence.
            shuffled = known.reordered(rng.permutation(len(names)))
            resample = records.take(rng.integers(N, size=N), variables=shuffled.names)
            graph = best_graph(resample, score, strength, shuffled, shuffled.required, restarts, rng)
            pattern = known.pattern(graph) if directed else graph.to_undirected().to_directed()
            for a, b in pattern.edges:
                votes[a, b] += 1 if directed and pattern.has_edge(b, a) else 2  # in halves
    pairs = list(permutations(names, 2))
    index = pd.MultiIndex.from_tuples(pairs, names=["parent", "child"])
    shares = pd.Series([votes[pair] / (2 * n_resamples) for pair in pairs], index, float, "confidence")
    return shares.sort_values(ascending=False, kind="stable")
