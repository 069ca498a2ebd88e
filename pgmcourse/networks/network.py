"""The queries of a network (lecture 08): each fixes the evidence, plans an order, and eliminates."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import softmax

from .._validation import Floats, one_or_many, unknown
from .errors import MAX_ENTRIES, TooLarge, impossible, require_possible, require_room
from .factor import (
    NOT_MATH,
    Evidence,
    Factor,
    States,
    Variable,
    distinct,
    index_of,
    position_of_value,
    state_indexes,
)
from .inference.elimination import Bucket, Table, fix_evidence, max_product, sum_product
from .inference.junction_tree import pass_down
from .inference.planning import Plan, make_plan
from .inference.rows import RowInference
from .records import Records, columns_of

Positions = dict[Variable, int]  # evidence, as each state's place on its axis

_MAX_SHOWN = 12


class Network:
    """p(x) = Π φ(x) / Z: the queries that `BayesianNetwork` and `MarkovNetwork` both answer.

    `evidence` is a dict from variables to their observed states. Where the states are intervals, a number
    stands for the one that holds it. A query whose tables would hold more than `max_entries` numbers in all
    raises `TooLarge` before it starts.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> pair.partition_function(), pair.posterior("a").round(2).tolist()
    (8.0, [0.25, 0.75])
    """

    def __init__(self, states: States, factors: Iterable[Factor]) -> None:
        self._states, self._factors = states, tuple(factors)
        self._sizes = {variable: len(labels) for variable, labels in states.items()}
        self._log_z: float | None = None

    @property
    def states(self) -> States:
        """The states of each variable."""
        return MappingProxyType(self._states)

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The variables, in the order in which they were declared."""
        return tuple(self._states)

    @property
    def factors(self) -> tuple[Factor, ...]:
        """The tables whose product is proportional to the joint distribution."""
        return self._factors

    @property
    def graph(self) -> nx.Graph:
        """The structure, as a networkx graph of your own to change."""
        raise NotImplementedError

    def posterior(
        self,
        variables: Any,
        evidence: Evidence | None = None,
        *,
        order: Iterable[Variable] | None = None,
        max_entries: int = MAX_ENTRIES,
    ) -> pd.Series:
        """p(variables | evidence) by variable elimination, as a Series by state.

        Several variables give a MultiIndex. `order` replaces the default order of elimination, which
        takes variables with up to four neighbours first, and the rest by min-fill.
        """
        query, observed = distinct(variables, self._states), self._positions(evidence)
        if not query:
            raise ValueError("variables is empty")
        hidden = [variable for variable in query if variable not in observed]
        tables = fix_evidence(self._requisite(hidden, observed), observed)
        if len(hidden) > 1:  # the query must share one table, even if the graph falls apart
            tables.append((hidden, self._ones(hidden, max_entries).values))
        buckets, in_logs = self._sum_product(tables, self._plan(tables, max_entries, hidden, order), evidence)
        if not hidden:
            return self._series(query, 1.0, observed)
        # The query's variables went last, so their buckets hold p(query, e). For one variable, `pass_down`
        # is just product / τ, in which τ is the total.
        _, table = pass_down(buckets[-len(hidden) :], in_logs)[hidden[0]]
        return self._series(query, table, observed)

    def marginals(
        self, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES
    ) -> dict[Variable, pd.Series]:
        """Every variable's posterior, by one pass up a junction tree and one down.

        An observed variable has probability 1 on its state.
        """
        observed = self._positions(evidence)
        tables = fix_evidence(self._relevant(self._states), observed)
        try:
            plan = self._plan(tables, max_entries)
        except TooLarge:
            # In a Bayesian network each single query sees only its ancestors, and so may still fit.
            for variable in self._states:
                hidden = [] if variable in observed else [variable]
                self._plan(fix_evidence(self._requisite(hidden, observed), observed), max_entries, hidden)
            return {v: self.posterior([v], evidence, max_entries=max_entries) for v in self._states}
        beliefs = pass_down(*self._sum_product(tables, plan, evidence))
        alone = {v: np.add.reduce(belief.reshape(len(belief), -1), 1) for v, (_, belief) in beliefs.items()}
        alone |= {v: np.eye(1, self._sizes[v], state)[0] for v, state in observed.items()}
        return {v: self._labelled(v, alone[v]) for v in self._states}

    def most_probable(
        self, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES
    ) -> dict[Variable, Any]:
        """The most probable joint state of all the unobserved variables, by max-product."""
        observed = self._positions(evidence)
        tables = fix_evidence(self._relevant(self._states), observed)
        best, log_best = max_product(tables, self._plan(tables, max_entries))
        if log_best == -math.inf:
            raise impossible(_as_dict(evidence))
        best, given = observed | best, _as_dict(evidence)
        return {v: labels[best[v]] for v, labels in self._states.items() if v not in given}

    def log_probability(self, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES) -> float:
        """log p(evidence), for any subset of the variables. It is −inf if the evidence is impossible."""
        log_z = self._log_normaliser(max_entries)
        return min(self.log_partition(evidence, max_entries=max_entries) - log_z, 0.0)

    def log_probabilities(self, table: pd.DataFrame) -> pd.Series:
        """log p(row) for each row of a table. Its mean is the usual measure of fit on held-out data.

        Missing values are summed out. Every variable needs a column, and other columns are ignored.
        """
        one_or_many(list(self._states), getattr(table, "columns", self._states), "column")
        logs = self._for_rows(table).log_totals([factor.values for factor in self._factors])
        return pd.Series(np.minimum(logs - self._log_normaliser(MAX_ENTRIES), 0), table.index)

    def predict_proba(self, table: pd.DataFrame, target: Variable) -> pd.DataFrame:
        """p(target | what each row shows), with the table's index and a column for each state.

        Holes are summed out, and so are variables that have no column. The target's own column is ignored,
        like any that is not a variable.

        >>> from pgmcourse.datasets import load_network
        >>> patients = pd.DataFrame({"smoke": ["yes", None], "xray": ["yes", "no"]}, index=["Ann", "Bo"])
        >>> load_network("asia").predict_proba(patients, "lung")["yes"].round(3).to_dict()
        {'Ann': 0.646, 'Bo': 0.001}
        """
        [target] = distinct([target], self._states)
        seen = self._evidence_columns(table, target)
        factors = self._relevant([target, *seen])
        scopes, values = [factor.variables for factor in factors], [factor.values for factor in factors]
        shown = table.loc[:, [name in seen for name in table.columns]]
        rows = RowInference([*scopes, [target]], Records(shown, self._states, self._states, holes=True))
        # One more factor, which is 1 at a single state of the target, gives log p(that state, row).
        logs = np.transpose([rows.log_totals([*values, only]) for only in np.eye(self._sizes[target])])
        require_possible(logs.max(axis=1), table.index)
        return pd.DataFrame(softmax(logs, axis=1), table.index, index_of([target], self._states))

    def predict(self, table: pd.DataFrame, target: Variable) -> pd.Series:
        """The most probable state of `target` in each row, by `predict_proba`. Ties go to the earlier state.

        >>> from pgmcourse.datasets import load_network
        >>> patients = pd.DataFrame({"smoke": ["yes", None], "xray": ["yes", "no"]}, index=["Ann", "Bo"])
        >>> load_network("asia").predict(patients, "lung").to_dict()
        {'Ann': 'yes', 'Bo': 'no'}
        """
        p = self.predict_proba(table, target)
        return pd.Series(p.columns[p.to_numpy().argmax(axis=1)], table.index, name=target)

    def probability(self, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES) -> float:
        """p(evidence). With hundreds of observations it underflows to 0: use `log_probability`."""
        return math.exp(self.log_probability(evidence, max_entries=max_entries))

    def log_partition(self, evidence: Evidence | None = None, *, max_entries: int = MAX_ENTRIES) -> float:
        """log Σ Π φ, over the states that agree with `evidence`. Without evidence this is log Z."""
        observed = self._positions(evidence)
        tables = fix_evidence(self._relevant(observed), observed)
        return sum_product(tables, self._plan(tables, max_entries))[1]

    def partition_function(self, *, max_entries: int = MAX_ENTRIES) -> float:
        """Z = Σ Π φ, which is 1 for a Bayesian network. It can overflow to inf: use `log_partition`."""
        with np.errstate(over="ignore"):
            # The last digits are noise from the logarithm, and would turn 8 into 7.999999999999998.
            return float(f"{np.exp(self.log_partition(max_entries=max_entries)):.14g}")

    def _repr_html_(self) -> str:
        tables = "".join(
            '<div style="display: inline-block; vertical-align: top; margin: 0.5em 1.5em 0 0">'
            f'<b class="{NOT_MATH}">{html.escape(self._title(factor))}</b>{factor._repr_html_()}</div>'
            for factor in self._factors[:_MAX_SHOWN]
        )
        more = len(self._factors) - _MAX_SHOWN
        return f"<div>{self!r}</div>{tables}" + (f"<div>and {more:,} more tables</div>" if more > 0 else "")

    def _log_normaliser(self, max_entries: int) -> float:
        if self._log_z is None:
            self._log_z = self.log_partition(max_entries=max_entries)
        if self._log_z == -math.inf:
            raise impossible(None)
        return self._log_z

    def _for_rows(self, table: pd.DataFrame) -> RowInference:
        records = Records(table, self._states, self._states, holes=True)
        return RowInference([factor.variables for factor in self._factors], records)

    def _evidence_columns(self, table: pd.DataFrame, target: Variable) -> set[Variable]:
        """The variables that have a column. A name that is nearly right must not pass for a missing one."""
        columns, others = set(columns_of(table)), self._states.keys() - {target}
        absent = {str(variable).strip().casefold(): variable for variable in others - columns}
        for name in table.columns:
            if name not in self._states and (key := str(name).strip().casefold()) in absent:
                raise ValueError(
                    f"table has a column {name!r}, but the variable is {absent[key]!r}. Rename it"
                )
        if columns and columns.isdisjoint(self._states):
            raise unknown("variable in table", table.columns.tolist()[0], self._states)
        return others & columns

    def _title(self, factor: Factor) -> str:
        return f"φ({', '.join(map(str, factor.variables))})"

    def _relevant(self, variables: Iterable[Variable]) -> Sequence[Factor]:
        """The factors that a query about `variables` needs. Each variable that counts is in one of them."""
        return self._covering_factors

    def _requisite(self, hidden: Sequence[Variable], observed: Positions) -> Sequence[Factor]:
        """The factors that a posterior needs. A Bayesian network drops the tables that cannot matter."""
        return self._covering_factors

    @cached_property
    def _covering_factors(self) -> tuple[Factor, ...]:
        mentioned = {variable for factor in self._factors for variable in factor.variables}
        return (*self._factors, *(self._ones([v]) for v in self._states if v not in mentioned))

    @cached_property
    def _certain(self) -> Positions:
        """A variable with one state is as good as observed, and then costs no axis."""
        return {variable: 0 for variable, labels in self._states.items() if len(labels) == 1}

    def _ones(self, variables: Sequence[Variable], limit: int = MAX_ENTRIES) -> Factor:
        shape = [len(self._states[variable]) for variable in variables]
        require_room(math.prod(shape), "this query", limit)
        return Factor._of(variables, np.broadcast_to(1.0, shape), self._states)

    def _positions(self, evidence: Evidence | None) -> Positions:
        positions = dict(self._certain)
        for variable, state in _as_dict(evidence).items():
            if variable not in self._states:
                raise unknown("variable in evidence", variable, self._states)
            positions[variable] = position_of_value(state, variable, self._states)
        return positions

    def _checked(self, evidence: Evidence | None) -> Evidence:
        self._positions(evidence)
        return _as_dict(evidence)

    def _plan(
        self,
        tables: list[Table],
        limit: float,
        query: Sequence[Variable] = (),
        order: Iterable[Variable] | None = None,
    ) -> Plan:
        if order is not None:
            order = one_or_many(list(order), self._states, "variable in order")
        return make_plan([scope for scope, _ in tables], self._sizes, limit, query, order)

    def _sum_product(
        self, tables: list[Table], plan: Plan, evidence: Evidence | None
    ) -> tuple[list[Bucket], bool]:
        buckets, log_total, in_logs = sum_product(tables, plan)
        if log_total == -math.inf:
            raise impossible(_as_dict(evidence))
        return buckets, in_logs

    def _series(
        self, query: Sequence[Variable], hidden_part: Floats | float, observed: Positions
    ) -> pd.Series:
        """Label a posterior, with each observed variable of the query put back as a certainty."""
        table = hidden_part
        if not observed.keys().isdisjoint(query):
            shape = [self._sizes[variable] for variable in query]
            require_room(math.prod(shape), "this query")
            table = np.zeros(shape)
            table[tuple([observed.get(variable, slice(None)) for variable in query])] = hidden_part
        if len(query) > 1:
            return pd.Series(np.ravel(table), index_of(query, self._states), copy=False)
        return self._labelled(query[0], table)

    def _labelled(self, variable: Variable, probabilities: Floats | float) -> pd.Series:
        index = self._indexes[variable].view()
        index.name = variable
        return pd.Series(probabilities, index, copy=False)

    @cached_property
    def _indexes(self) -> Mapping[Variable, pd.Index]:
        return state_indexes(self._states)


def _as_dict(evidence: Evidence | None) -> Mapping[Variable, Any]:
    if isinstance(evidence, dict):
        return evidence
    if isinstance(evidence, pd.Series):  # a row of a table
        return evidence.to_dict()
    if evidence is not None and not isinstance(evidence, Mapping):
        raise TypeError(f"evidence must be a dict from variables to their states, but got {evidence!r}")
    return evidence or {}
