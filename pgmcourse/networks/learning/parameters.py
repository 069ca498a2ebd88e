"""Learning tables (lecture 12): count each state k under each setting u of the parents, and divide.

θ_uk = (N_uk + α_uk) / Σ_k (N_uk + α_uk)
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import networkx as nx
import numpy as np
import pandas as pd

from ..._validation import Floats, as_counts, one_or_many, unknown
from ...graphs.structure import require_dag
from ..bayesian import BayesianNetwork
from ..conditional import row_name
from ..factor import Factor, States, Variable
from ..records import DeclaredStates, Records, columns_named, columns_of
from .constraints import checked_pairs

Dag: TypeAlias = nx.DiGraph | BayesianNetwork
Structure: TypeAlias = Dag | Sequence[tuple[Variable, Variable]]
Parents = dict[Variable, tuple[Variable, ...]]
Pseudocount = float | Mapping[Variable, Any]
Unseen = Literal["error", "uniform"]


def count_table(table: pd.DataFrame, variables: Any, *, states: DeclaredStates = None) -> Factor:
    """How many rows have each joint state of some columns. Rows with a hole in them are left out.

    >>> rows = pd.DataFrame({"rain": ["no", "no", "yes"], "wet": [0, 1, 1]})
    >>> count_table(rows, ["rain", "wet"]).values.tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    names = columns_named(table, variables)
    records = Records(table, names, states, holes=True)
    return Factor(records.states, records.counts(names))


def estimate_table(
    table: pd.DataFrame,
    variable: Variable,
    parents: Iterable[Variable] = (),
    *,
    pseudocount: Any = 0.0,
    states: DeclaredStates = None,
) -> pd.DataFrame:
    """p(variable | parents) as (N_uk + α_uk) / Σ_k (N_uk + α_uk), with a row for each parent setting u.

    With `pseudocount=0` this is maximum likelihood, and the row of a setting that never occurs is NaN.

    >>> rows = pd.DataFrame({"rain": ["no", "no"], "wet": [0, 1]})
    >>> estimate_table(rows, "wet", ["rain"], states={"rain": ["no", "yes"]}).to_numpy().tolist()
    [[0.5, 0.5], [nan, nan]]
    """
    counts = count_table(table, [*one_or_many(parents, columns_of(table), "column"), variable], states=states)
    alpha = _pseudocounts_for(variable, counts.values.shape, pseudocount)
    return Factor._of(counts.variables, rows_from(counts.values + alpha), counts.states).to_frame()


def fit_parameters(
    graph: Structure,
    table: pd.DataFrame,
    pseudocount: Pseudocount = 0.0,
    *,
    strength: float = 0.0,
    unseen: Unseen = "error",
    states: DeclaredStates = None,
) -> BayesianNetwork:
    """A network with the structure of `graph`, and with each table estimated as in `estimate_table`.

    `pseudocount` is added to every cell. It may be a dict that gives each variable a row or a whole table of
    them. `strength` pseudo-counts more are spread evenly over each table, which is the BDeu prior. With
    neither, a setting of the parents that never occurs has no estimate: that is an error, unless `unseen` is
    "uniform". `states` declares states that the data may lack. If `graph` is a network, its states are used.
    It may also be a list of (parent, child) edges. A column that is in none of them is left out.

    >>> rows = pd.DataFrame({"rain": ["no", "no", "yes"], "wet": [0, 0, 1]})
    >>> fit_parameters(nx.DiGraph([("rain", "wet")]), rows, pseudocount=1).table("wet").loc["no"].tolist()
    [0.75, 0.25]
    """
    parents, records = structure_and_records(graph, table, states)
    estimator = TableEstimator(parents, records.states, pseudocount, strength, unseen)
    return estimator.network(estimator.tables([records.counts(family) for family in estimator.families]))


def rows_from(counts: Floats) -> Floats:
    with np.errstate(invalid="ignore"):  # 0 / 0 is the honest answer
        return counts / counts.sum(axis=-1, keepdims=True)


def structure_and_records(
    graph: Structure, table: pd.DataFrame, states: DeclaredStates, holes: bool = False
) -> tuple[Parents, Records]:
    if isinstance(graph, BayesianNetwork):
        parents, states = dict(graph.parents), {**graph.states, **(states or {})}
    else:
        dag: nx.DiGraph = graph
        if isinstance(graph, list | tuple):
            dag = nx.from_edgelist(checked_pairs(graph, "graph"), nx.DiGraph)
        require_dag(dag)
        parents = {variable: tuple(dag.pred[variable]) for variable in dag}
    return parents, Records(table, parents, states, holes)


class TableEstimator:
    """Turns the counts of each family (a variable's parents, then itself), real or expected, into tables."""

    def __init__(
        self, parents: Parents, states: States, pseudocount: Pseudocount, strength: float, unseen: Unseen
    ) -> None:
        if unseen not in ("error", "uniform"):
            raise unknown("choice for unseen", unseen, ["error", "uniform"])
        self._parents, self._states, self._unseen = parents, states, unseen
        self.families = [(*own, variable) for variable, own in parents.items()]
        given = pseudocount if isinstance(pseudocount, Mapping) else dict.fromkeys(parents, pseudocount)
        one_or_many(list(given), parents, "variable in pseudocount")
        self._given, self._strength = given, float(as_counts(strength, "strength", ndim=0))

    def pseudocounts(self, tables: Sequence[Floats]) -> list[Floats]:
        return [
            _pseudocounts_for(v, table.shape, self._given.get(v, 0)) + self._strength / table.size
            for v, table in zip(self._parents, tables, strict=True)
        ]

    def tables(self, counts: Sequence[Floats]) -> list[Floats]:
        tables = [rows_from(N + alpha) for N, alpha in zip(counts, self.pseudocounts(counts), strict=True)]
        for (variable, own), table in zip(self._parents.items(), tables, strict=True):
            if self._unseen == "error" and np.isnan(table).any():
                *at, _ = np.argwhere(np.isnan(table))[0]
                setting = [self._states[parent][k] for parent, k in zip(own, at, strict=True)]
                raise ValueError(
                    f"{row_name(variable, own, setting)} is undefined: the data have no such case, so "
                    "maximum likelihood gives 0 / 0. Add a prior (pseudocount=1), or pass unseen='uniform'"
                )
        return [np.nan_to_num(table, nan=1 / table.shape[-1]) for table in tables]

    def network(self, tables: Sequence[Floats]) -> BayesianNetwork:
        return BayesianNetwork(self._states, self._parents, dict(zip(self._parents, tables, strict=True)))


def _pseudocounts_for(variable: Variable, shape: tuple[int, ...], pseudocount: Any) -> Floats:
    if isinstance(pseudocount, pd.Series | pd.DataFrame):
        raise TypeError(f"the pseudocount of {variable!r} must be a plain array, in the order of its states")
    alpha = as_counts(pseudocount, "pseudocount")
    if alpha.shape not in ((), shape[-1:], shape):
        raise ValueError(
            f"the pseudocount of {variable!r} has shape {alpha.shape}, but its table has {shape}"
        )
    return np.broadcast_to(alpha, shape)
