"""Collapsing: how Gibbs sampling gets across zeros and other tight ties.

A variable that its neighbours pin down cannot move by itself. So it is summed out, as in lecture 08,
and the chain runs on the variables that are left. Their conditionals have no tight ties, since each is now an
average of those that it had before. After each sweep, the summed-out variables are drawn from their buckets,
last bucket first, which is an exact draw of them all given the rest.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ..errors import TooLarge, impossible
from ..factor import Evidence, Factor, Variable
from ..network import Network
from . import elimination
from .elimination import Clique, Table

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


def plain_schedule(network: Network, evidence: Evidence | None) -> Schedule:
    observed = network._positions(evidence)
    factors = [factor._sliced(observed) for factor in network.factors]
    if any(not factor._values.any() for factor in factors if len(factor.variables) < 2):
        raise impossible(network._checked(evidence))
    return Schedule([v for v in network.variables if v not in observed], _in_logs(factors))


def collapsed_schedule(network: Network, evidence: Evidence | None) -> Schedule:
    """The plain schedule if no tie is tight. Raises `TooLarge` if there are zeros that cannot be crossed."""
    plain = plain_schedule(network, evidence)
    if max(_ties(plain.shared).values(), default=0) <= _TIGHT:
        return plain
    # In a Bayesian network, what lies below all the evidence sums to 1, and is drawn last from its own table.
    observed = network._positions(evidence)
    factors = network._reduced(observed, ())
    needed = set(map(id, network._relevant(observed)))
    below = [table for table in network._relevant(network.variables) if id(table) not in needed]
    cliques = _choose(factors, network._sizes)
    gone = {clique[0] for clique in cliques}
    with np.errstate(divide="ignore", under="ignore"):
        buckets, log_total = elimination.eliminate(
            _holding(factors, gone), cliques, network._sizes, elimination.LOG_SUM_PRODUCT
        )
    if log_total == -math.inf:
        raise impossible(network._checked(evidence))
    messages = [(clique[1:], message) for clique, _, message in buckets if gone.isdisjoint(clique[1:])]
    afterwards: dict[Variable, Table] = {c[0]: (c, product) for c, product, _ in reversed(buckets)}
    last = _in_logs([table._sliced(observed) for table in below])
    afterwards |= {scope[-1]: (scope, log_table) for scope, log_table in last}
    untouched = _in_logs([factor for factor in factors if gone.isdisjoint(factor.variables)])
    left = [variable for variable in plain.one_at_a_time if variable not in afterwards]
    return Schedule(left, [*untouched, *messages], afterwards)


def _choose(factors: list[Factor], sizes: elimination.Sizes) -> list[Clique]:
    """Sum out the tightly tied variables, or all if that is cheaper. Failing both, those tied by zeros."""
    ties = _ties(_in_logs(factors))
    tight = {variable for variable, tie in ties.items() if tie > _TIGHT}
    best, limit = None, _MAX_ENTRIES
    for gone in [tight] if len(tight) == len(ties) else [tight, ties.keys()]:
        with suppress(TooLarge):
            best = _plan(factors, gone, sizes, limit)
            limit = sum(math.prod(map(sizes.__getitem__, clique)) for clique in best)
    if best is not None:
        return best
    try:
        return _plan(factors, {v for v, tie in ties.items() if tie == math.inf}, sizes, limit)
    except TooLarge:
        raise TooLarge(
            "zeros in the tables tie too many variables together to be drawn at once, and one at a time a "
            "chain could be trapped without a sign. Use likelihood_weighting, belief_propagation or an exact "
            "query. If you know that every state can be reached one variable at a time, pass plain=True"
        ) from None


def _plan(
    factors: list[Factor], gone: Collection[Variable], sizes: elimination.Sizes, limit: int
) -> list[Clique]:
    touched = _holding(factors, gone)
    spared = dict.fromkeys(v for factor in touched for v in factor.variables if v not in gone)
    return elimination.plan(touched, sizes, limit, spared=spared)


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


def _holding(factors: list[Factor], variables: Collection[Variable]) -> list[Factor]:
    return [factor for factor in factors if any(variable in variables for variable in factor.variables)]


def _in_logs(factors: list[Factor]) -> list[Table]:
    with np.errstate(divide="ignore"):
        return [(factor.variables, np.log(factor._values)) for factor in factors if factor.variables]
