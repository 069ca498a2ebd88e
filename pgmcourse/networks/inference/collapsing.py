"""Collapsing (lecture 09): how Gibbs sampling gets across zeros and other tight ties.

A variable that its neighbours pin down cannot move by itself. So it is summed out, as in lecture 08, and the
chain runs on the variables that are left. That makes no new tight tie, since each conditional is now an
average of the old ones. After each sweep, the summed-out variables are drawn from their buckets, last bucket
first, which is an exact draw of them all given the rest. If there are too many to sum out, only those that
zeros tie are.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ..errors import TooLarge, impossible
from ..factor import Evidence, Variable
from ..network import Network
from .elimination import LOG_SUM_PRODUCT, Table, eliminate, fix_evidence
from .planning import Plan, make_plan

# A tie is tight if a variable's neighbours can shift its log-odds by more than this: a factor of 22,000.
_TIGHT = 10.0
_MAX_ENTRIES = 30_000_000


@dataclass(frozen=True)
class Schedule:
    """What a sweep draws, and from which tables of logarithms."""

    one_at_a_time: list[Variable]
    shared: list[Table]  # each is read by all of its variables
    afterwards: dict[Variable, Table] = field(default_factory=dict)  # each is read by that variable alone

    def order(self) -> list[Variable]:
        return [*self.one_at_a_time, *self.afterwards]

    def tables(self) -> Iterator[tuple[Table, Sequence[Variable]]]:
        """Each table, with the variables that read it."""
        yield from ((table, table[0]) for table in self.shared)
        yield from ((table, [variable]) for variable, table in self.afterwards.items())


def collapsed_schedule(network: Network, evidence: Evidence | None) -> Schedule:
    """The plain schedule if no tie is tight. Raises `TooLarge` if there are zeros that cannot be crossed."""
    plain, observed = plain_schedule(network, evidence), network._positions(evidence)
    if max(_ties(plain.shared).values(), default=0) <= _TIGHT:
        return plain
    tables = fix_evidence(needed := network._relevant(observed), observed)
    plan = _choose(tables, network._sizes)
    gone = {clique[0] for clique in plan.cliques}
    untouched = [table for table in tables if gone.isdisjoint(table[0])]
    with np.errstate(divide="ignore", under="ignore"):
        buckets, log_total = eliminate(
            [t for t in tables if not gone.isdisjoint(t[0])], plan, LOG_SUM_PRODUCT
        )
    if log_total == -math.inf:
        raise impossible(network._checked(evidence))
    taus = [(clique[1:], tau) for clique, _, tau in buckets if gone.isdisjoint(clique[1:])]
    afterwards: dict[Variable, Table] = {c[0]: (c, product) for c, product, _ in reversed(buckets)}
    # In a Bayesian network, what lies below all the evidence sums to 1, and is drawn last from its own table.
    used = set(map(id, needed))
    below = [table for table in network._relevant(network.variables) if id(table) not in used]
    afterwards |= {table[0][-1]: table for table in _in_logs(fix_evidence(below, observed))}
    left = [variable for variable in plain.one_at_a_time if variable not in afterwards]
    return Schedule(left, [*_in_logs(untouched), *taus], afterwards)


def plain_schedule(network: Network, evidence: Evidence | None) -> Schedule:
    observed = network._positions(evidence)
    tables = fix_evidence(network.factors, observed)
    if any(len(scope) < 2 and not np.count_nonzero(values) for scope, values in tables):
        raise impossible(network._checked(evidence))
    return Schedule([v for v in network.variables if v not in observed], _in_logs(tables))


def _choose(tables: list[Table], sizes: Mapping[Variable, int]) -> Plan:
    """Sum out the tightly tied variables, or all if that is cheaper. Failing both, those tied by zeros."""
    ties = _ties(_in_logs(tables))
    tight = {variable for variable, tie in ties.items() if tie > _TIGHT}
    best = None
    for gone in [tight] if len(tight) == len(ties) else [tight, ties.keys()]:
        with suppress(TooLarge):
            best = _plan(tables, gone, sizes, best.entries if best else _MAX_ENTRIES)
    try:
        return best or _plan(tables, {v for v, tie in ties.items() if tie == math.inf}, sizes, _MAX_ENTRIES)
    except TooLarge:
        raise TooLarge(
            "zeros in the tables tie too many variables together to be drawn at once, and one at a time a "
            "chain could be trapped without a sign. Use likelihood_weighting, belief_propagation or an exact "
            "query. If you know that every state can be reached one variable at a time, pass plain=True"
        ) from None


def _plan(tables: list[Table], gone: Set[Variable], sizes: Mapping[Variable, int], limit: int) -> Plan:
    scopes = [scope for scope, _ in tables if not gone.isdisjoint(scope)]
    spared = dict.fromkeys(variable for scope in scopes for variable in scope if variable not in gone)
    return make_plan(scopes, sizes, limit, spared=spared)


def _ties(tables: list[Table]) -> dict[Variable, float]:
    """For each variable, a bound on how far the others can shift the log-odds between two of its states."""
    by_shape, ties = defaultdict(list), defaultdict[Variable, float](float)
    for table in tables:
        by_shape[table[1].shape].append(table)
    for shape, alike in by_shape.items():
        stack = np.array([log_table for _, log_table in alike])
        for axis, n_states in enumerate(shape):
            logs = np.moveaxis(stack, axis + 1, 1).reshape(len(alike), n_states, -1)
            with np.errstate(invalid="ignore"):
                shifts = 2 * np.ptp(logs - logs.mean(axis=1, keepdims=True), axis=2).max(axis=1)
            shifts[np.isnan(shifts)] = math.inf if len(shape) > 1 else 0  # the table has a zero
            for (scope, _), shift in zip(alike, shifts.tolist(), strict=True):
                ties[scope[axis]] += shift
    return ties


def _in_logs(tables: list[Table]) -> list[Table]:
    with np.errstate(divide="ignore"):
        return [(scope, np.log(values)) for scope, values in tables if scope]
