"""Elimination on the graph (lecture 08): choose an order, and find which variables meet in each bucket.

No probability is looked at, so a query that is too large is refused before any table is made.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, count
from typing import NamedTuple

from ...graphs.elimination import Neighbours, greedy_steps, steps_in_order
from ..errors import too_large
from ..factor import Variable

Clique = tuple[Variable, ...]  # a bucket's own variable, then the later ones that it is joined to

_FEW_NEIGHBOURS = (1, 2, 2, 3, 3, 4)  # each is one pass, which takes the nodes with no more neighbours


class Plan(NamedTuple):
    cliques: list[Clique]  # of each bucket, in order
    turn: Mapping[Variable, int]  # each variable's place in that order
    sizes: Mapping[Variable, int]  # its number of states
    entries: int  # of all the buckets' products


def make_plan(
    scopes: Iterable[Sequence[Variable]],
    sizes: Mapping[Variable, int],
    limit: float,
    query: Sequence[Variable] = (),
    order: Iterable[Variable] | None = None,
    spared: Collection[Variable] = (),
) -> Plan:
    """A plan for factors with these scopes. The query's variables go last, and the `spared` ones never."""
    neighbours = _join_each_scope([*scopes, query])
    kept = {*query, *spared}
    first = _with_few_neighbours(neighbours, kept) if order is None else _checked(order, neighbours, kept)
    # The easy variables go first, the rest by min-fill, and the query's last.
    steps = chain(
        steps_in_order(neighbours, first), greedy_steps(neighbours, kept), steps_in_order(neighbours, query)
    )
    joined_to, entries, size_of = {}, 0, sizes.__getitem__
    for variable, around in steps:
        joined_to[variable] = around
        entries += math.prod(map(size_of, around), start=sizes[variable])
        if entries > limit:
            raise too_large(entries, "this query", limit)
    turn = dict(zip(chain(joined_to, spared), count()))
    cliques = [(variable, *sorted(around, key=turn.__getitem__)) for variable, around in joined_to.items()]
    return Plan(cliques, turn, sizes, entries)


def _join_each_scope(scopes: Iterable[Sequence[Variable]]) -> Neighbours:
    neighbours: Neighbours = defaultdict(set)
    for scope in scopes:
        for variable in scope:
            neighbours[variable].update(scope)
    for variable, around in neighbours.items():
        around.remove(variable)
    return neighbours


def _with_few_neighbours(neighbours: Neighbours, kept: Set[Variable]) -> Iterator[Variable]:
    """Summing these out takes less time than choosing among them by min-fill would."""
    for most in _FEW_NEIGHBOURS:
        if len(neighbours) == len(kept):
            return
        for variable, around in list(neighbours.items()):
            if len(around) <= most and variable not in kept:
                yield variable


def _checked(order: Iterable[Variable], neighbours: Neighbours, kept: Set[Variable]) -> list[Variable]:
    needed = [variable for variable in order if variable in neighbours and variable not in kept]
    if missing := neighbours.keys() - {*needed, *kept}:
        raise ValueError(f"order leaves out {min(missing, key=repr)!r}")
    return needed
