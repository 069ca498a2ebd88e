"""Back-door and front-door adjustment (lecture 29): the mean of y under do(x), from observed rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._validation import Floats, as_numbers, one_or_many
from ...graphs import active_path, adjustment_set, front_door_set
from ...graphs.adjustment import without_arrows_from
from ...graphs.structure import require_dag
from ..bayesian import BayesianNetwork
from ..errors import require_room
from ..factor import Variable
from ..records import DeclaredStates, Records, columns_named, columns_of, require_complete
from .parameters import Dag

MAX_SETS = 50  # that `causal_effect` tries for each door, in search of overlap


def back_door(
    table: pd.DataFrame,
    x: Variable,
    y: Variable,
    given: Any = (),
    *,
    event: Any = None,
    among: Any = None,
    states: DeclaredStates = None,
) -> "Effect":
    """E[y | do(x)] = Σ_z E[y | x, z] p(z), where z is a joint state of the columns `given`.

    That is an effect only if `given` meets the back-door criterion. `y` holds numbers, or else `event` names
    the state whose probability is wanted. With `among`, a state of x, p(z) is taken from its rows alone.

    >>> rows = pd.DataFrame({"ill": [0, 0, 0, 1, 1, 1], "drug": [0, 0, 1, 0, 1, 1], "y": [8, 8, 9, 2, 5, 5]})
    >>> back_door(rows, "drug", "y", given="ill").means.round(2).to_dict()
    {0: 5.0, 1: 7.0}
    """
    strata = _Strata(table, x, y, given, event, states)
    N_z = strata.N.sum(axis=0) if among is None else strata.N[strata.position(among)]
    strata.require_overlap(N_z)
    p_z = N_z / N_z.sum()
    means = strata.mean @ p_z
    covariance = np.diag(strata.noise(p_z) @ p_z**2) + _covariance_of_average(strata.mean, N_z)
    return strata.effect(means, covariance, "back door")


def front_door(
    table: pd.DataFrame,
    x: Variable,
    y: Variable,
    through: Any,
    *,
    event: Any = None,
    states: DeclaredStates = None,
) -> "Effect":
    """E[y | do(x)] = Σ_m p(m | x) Σ_x' E[y | x', m] p(x'), where m is a joint state of the columns `through`.

    That is an effect only if `through` meets the front-door criterion. `event` is as in `back_door`.

    >>> rows = pd.DataFrame({"x": [0, 0, 0, 1, 1, 1], "m": [0, 0, 1, 0, 1, 1], "y": [0, 0, 6, 4, 10, 10]})
    >>> front_door(rows, "x", "y", through="m").means.round(2).to_dict()
    {0: 4.0, 1: 6.0}
    """
    strata = _Strata(table, x, y, through, event, states)
    if not strata.given:
        raise ValueError("through must name at least one column")
    return _through(strata)


def _through(strata: "_Strata") -> "Effect":
    strata.require_overlap(strata.N.sum(axis=0))
    N_x = strata.N.sum(axis=1)
    p_x, p_m_given_x = N_x / N_x.sum(), strata.N / N_x[:, None]
    do_m = p_x @ strata.mean  # E[y | do(m)], by the back door with x as the adjustment set
    means = p_m_given_x @ do_m
    noise = strata.noise(np.ptp(p_m_given_x, axis=0))  # an m counts in a difference as far as x moves it
    covariance = (  # from the noise in E[y | x', m], in p(x') and in p(m | x)
        (p_m_given_x * (p_x**2 @ noise)) @ p_m_given_x.T
        + _covariance_of_average(p_m_given_x @ strata.mean.T, N_x)
        + np.diag([_covariance_of_average(do_m[None], N_m).item() for N_m in strata.N])
    )
    return strata.effect(means, covariance, "front door")


def causal_effect(
    graph: Dag,
    table: pd.DataFrame,
    x: Variable,
    y: Variable,
    *,
    event: Any = None,
    states: DeclaredStates = None,
) -> "Effect":
    """E[y | do(x)], by the adjustment that the causal `graph` allows. A node without a column is hidden.

    >>> rows = pd.DataFrame({"ill": [0, 0, 0, 1, 1, 1], "drug": [0, 0, 1, 0, 1, 1], "y": [8, 8, 9, 2, 5, 5]})
    >>> effect = causal_effect(nx.DiGraph([("ill", "drug"), ("ill", "y"), ("drug", "y")]), rows, "drug", "y")
    >>> effect.method, effect.columns, round(effect.difference(1, 0)[0], 2)
    ('back door', ('ill',), 2.0)
    """
    dag = graph.graph if isinstance(graph, BayesianNetwork) else graph
    columns_named(table, [x, y])
    require_dag(dag, "graph")
    one_or_many([x, y], dag, "node")
    hidden = [node for node in dag if node not in table.columns]
    others = [node for node in dag if node in table.columns and node not in (x, y)]
    awkward = [node for node in others if not _makes_strata(table, node, states)]
    refusals = []
    for avoided in (hidden + awkward, hidden):  # if an awkward column is needed, its own error says why
        # If no arrows lead from x to y, the empty set is a front door, and gives every x the same mean.
        for find in (adjustment_set, front_door_set) if nx.has_path(dag, x, y) else (front_door_set,):
            for Z in islice(_every_set(partial(find, dag, x, y), avoided), MAX_SETS):
                try:
                    if find is adjustment_set:
                        return back_door(table, x, y, Z, event=event, states=states)
                    return _through(_Strata(table, x, y, Z, event, states))
                except NotIdentified as no_overlap:
                    refusals.append(no_overlap)
        if refusals:
            raise refusals[0]
    allowed = (nx.ancestors(dag, y) - nx.descendants(dag, x)) - {x, *hidden}
    path = active_path(without_arrows_from(dag, [x]), [x], [y], allowed) or []
    raise NotIdentified(
        f"neither the back door nor the front door identifies the effect of {x!r} on {y!r}. The back-door "
        f"path {' – '.join(map(str, path))} stays open, and the table has no column for "
        f"{', '.join(repr(node) for node in path if node in hidden)}"
    )


def _every_set(
    find: Callable[[list[Variable]], set[Variable] | None], avoided: list[Variable]
) -> Iterator[Any]:
    """The minimal sets that `find` can give. Any other lacks a member of this one, so avoid each in turn."""
    queue, seen = [frozenset(avoided)], []
    for without in queue:
        if (Z := find(list(without))) is not None:
            if Z not in seen:
                seen.append(Z)
                yield sorted(Z, key=repr)
            queue += [more for z in sorted(Z, key=repr) if (more := without | {z}) not in queue]
        if len(queue) > 20 * MAX_SETS:
            return


class NotIdentified(ValueError):
    """The rows do not determine an effect: a confounder is hidden, or a stratum lacks one of the treatments.

    >>> rows = pd.DataFrame({"ill": [0, 0, 1], "drug": [0, 1, 1], "y": [8, 9, 5]})
    >>> back_door(rows, "drug", "y", given="ill")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    NotIdentified
    """


@dataclass(frozen=True, eq=False)
class Effect:
    """The `means` of y under do(x), by state of x, and the `method` and `columns` that gave them.

    >>> effect = back_door(pd.DataFrame({"x": [0, 0, 1, 1] * 25, "y": [1, 7, 10, 18] * 25}), "x", "y")
    >>> [round(number, 2) for number in effect.difference(1, 0)]
    [10.0, 0.71]
    """

    means: pd.Series
    covariance: pd.DataFrame = field(repr=False)
    method: str
    columns: tuple[Variable, ...]

    def difference(self, treated: Any, untreated: Any) -> tuple[float, float]:
        """E[y | do(treated)] − E[y | do(untreated)], and its standard error."""
        known = self.means.index.tolist()
        a, b = map(
            known.index, one_or_many([treated, untreated], known, f"state of {self.means.index.name!r}")
        )
        C = self.covariance.to_numpy()
        variance = max(C[a, a] + C[b, b] - 2 * C[a, b], 0)
        return float(self.means.iloc[a] - self.means.iloc[b]), float(np.sqrt(variance))


class _Strata:
    """By state of x and stratum z: the count `N`, the `mean` of y, and the `variance` of that mean."""

    def __init__(
        self, table: pd.DataFrame, x: Variable, y: Variable, given: Any, event: Any, states: DeclaredStates
    ) -> None:
        if {x, y} & set(given := one_or_many(given, columns_of(table), "column")):
            raise ValueError("the columns to adjust for must not hold the treatment or the outcome")
        x, y, *self.given = columns_named(table, [x, y, *given])
        require_complete(table, [x, y, *self.given], states)
        self.records = Records(table, [x, *self.given], states).require_rows()
        outcome = _outcome(table, y, event, states)
        used, arm = np.unique(self.records.codes[x], return_inverse=True)
        self.arms = pd.Index([self.records.states[x][k] for k in used], name=x, tupleize_cols=False)
        if len(used) < 2:
            raise NotIdentified(f"no overlap: every row has {x}={self.arms.tolist()[0]!r}")
        groups, _ = self.records.groups(self.given)
        _, self.first_rows, stratum = np.unique(groups, return_index=True, return_inverse=True)
        shape = len(used), len(self.first_rows)
        require_room(shape[0] * shape[1], "this adjustment", 20_000_000, "Use fewer columns or states")
        cell = arm * shape[1] + stratum

        def total(values: Floats | None) -> Floats:
            return np.bincount(cell, values, shape[0] * shape[1]).reshape(shape).astype(float)

        self.offset = outcome.mean()  # taken out, so that a large one costs no digits
        centred = outcome - self.offset
        self.N = total(None)
        self.mean = total(centred) / self.N.clip(1)
        residuals = centred - self.mean.flat[cell]
        scatter = total(residuals**2)
        # One row shows no spread of its own, so it is given the whole column's, or its treatment's if larger.
        lone = np.fmax(pd.Series(centred).groupby(arm).var().to_numpy(), centred.var(ddof=1))[:, None]
        self.variance = np.where(self.N > 1, scatter / (self.N * (self.N - 1)).clip(1), lone)
        self.surprise = _surprise(outcome, residuals * (self.N / (self.N - 1).clip(1)).flat[cell])

    def noise(self, weights: Floats) -> Floats:
        """The variances of the means, raised for a state of x whose weighted sum rests on few surprises.

        Thirty rows may show no case of a rare outcome, and so no spread, by luck. Like the interval of
        Agresti and Coull, we then add two cases, and fewer as the rows show more, until they show eight.
        """
        if not weights.any():
            return self.variance
        N = self.N.clip(1)
        share = weights**2 / N
        one_more = self.surprise / N**2 * share / share.sum(axis=1, keepdims=True)
        shown = (self.variance @ weights**2) / (one_more @ weights**2)
        return self.variance + (2 - shown / 4).clip(0)[:, None] * one_more

    def position(self, state: Any) -> int:
        known = self.arms.tolist()
        return known.index(*one_or_many([state], known, f"state of {self.arms.name!r}"))

    def require_overlap(self, N_z: Floats) -> None:
        """Each stratum that counts must hold every state of x."""
        if (empty := (self.N == 0) & (N_z > 0)).any():
            arm, z = np.unravel_index(np.argmax(empty * N_z), empty.shape)
            labels, codes = self.records.states, self.records.codes
            where = ", ".join(f"{v}={labels[v][codes[v][self.first_rows[z]]]!r}" for v in self.given)
            raise NotIdentified(
                f"no overlap: {N_z @ empty.any(axis=0):,.0f} of the {N_z.sum():,.0f} rows to average over "
                f"are in strata that lack a state of {self.arms.name!r}. For example, no row with {where} "
                f"has {self.arms.name}={self.arms.tolist()[arm]!r}. Merge levels, or ask about fewer rows, "
                "as back_door does with among="
            )

    def effect(self, means: Floats, covariance: Floats, method: str) -> Effect:
        labelled = pd.Series(means + self.offset, self.arms), pd.DataFrame(covariance, self.arms, self.arms)
        return Effect(*labelled, method, tuple(self.given))


def _surprise(outcome: Floats, residuals: Floats) -> float:
    """The squared residual that typically makes up the variance: 1 for an event, 3σ² for a Gaussian."""
    span = np.ptp(outcome) or abs(outcome[0]) or 1.0  # a constant counts as an event that is otherwise 0
    squares = (residuals / span) ** 2
    if np.isin(outcome, [outcome.min(), outcome.max()]).all() or squares.max() < 1e-24:
        return float(span**2)
    return float(span**2 * (squares @ squares) / squares.sum())


def _makes_strata(table: pd.DataFrame, column: Variable, states: DeclaredStates) -> bool:
    """Whether a column is discrete and has no holes."""
    try:
        require_complete(table, [column], states)
        Records(table, [column], states)
    except ValueError:
        return False
    return True


def _outcome(table: pd.DataFrame, y: Variable, event: Any, states: DeclaredStates) -> Floats:
    if event is not None:
        records = Records(table, [y], states)
        [event] = one_or_many([event], records.states[y], f"state of {y!r}")
        return (records.codes[y] == records.states[y].index(event)).astype(float)
    if not pd.api.types.is_numeric_dtype(table[y].astype(object).infer_objects()):
        raise ValueError(f"column {y!r} must hold numbers, unless event= names one of its states")
    return as_numbers(table[y], f"column {y!r}")


def _covariance_of_average(values: Floats, counts: Floats) -> Floats:
    """The covariance of `values @ p` that comes from estimating p by these counts."""
    deviations = values - (values @ counts / counts.sum())[:, None]
    return (deviations * counts) @ deviations.T / counts.sum() ** 2
