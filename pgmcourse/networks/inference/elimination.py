"""Variable elimination, and the pass back down that turns its tables into answers.

Each variable has a bucket, which collects the tables that mention it and no earlier variable. All tables keep
their axes in the order of elimination, so the variable to remove is always on axis 0.
"""

import math
import string
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from ..._validation import Floats
from ...graphs.elimination import Neighbours, greedy_steps, steps_in_order
from ..errors import too_large
from ..factor import Factor, Variable

Clique = tuple[Variable, ...]  # a bucket's own variable, then the later ones that it is joined to
Table = tuple[Sequence[Variable], Floats]
Bucket = tuple[Clique, Floats, Floats]  # its product, and its message: that without the first variable
Sizes = Mapping[Variable, int]

_FEW_NEIGHBOURS = (1, 2, 2, 3, 3, 4)


class Arithmetic(NamedTuple):
    """What "multiply" and "add up" mean. One algorithm gives sums or maxima, plain or in logarithms."""

    lift: Callable[[Floats], Floats]
    times: np.ufunc
    collapse: Callable[[Floats], Floats]  # along axis 0
    log_product: Callable[[list[Any]], float]  # of some single numbers


def _log_product(numbers: list[Any]) -> float:
    return sum(map(math.log, numbers)) if all(numbers) else -math.inf


SUM_PRODUCT = Arithmetic(np.asarray, np.multiply, np.add.reduce, _log_product)
LOG_SUM_PRODUCT = Arithmetic(np.log, np.add, np.logaddexp.reduce, math.fsum)
LOG_MAX_PRODUCT = Arithmetic(np.log, np.add, np.maximum.reduce, math.fsum)


def plan(
    factors: Sequence[Factor],
    sizes: Sizes,
    limit: float,
    query: Sequence[Variable] = (),
    order: Iterable[Variable] | None = None,
    spared: Collection[Variable] = (),
) -> list[Clique]:
    """The clique of each bucket, with the query's last. Only the graph is touched, so a refusal is quick.

    The `spared` variables get no bucket.
    """
    neighbours: Neighbours = defaultdict(set)
    for scope in [*[factor._variables for factor in factors], query]:
        for variable in scope:
            neighbours[variable].update(scope)
    for variable, around in neighbours.items():
        around.remove(variable)
    kept = {*query, *spared}
    first = _cheap(neighbours, kept) if order is None else _complete(order, neighbours, kept)
    phases = (
        steps_in_order(neighbours, first),
        greedy_steps(neighbours, kept),
        steps_in_order(neighbours, query),
    )
    steps, entries, size_of = {}, 0, sizes.__getitem__
    for variable, around in chain(*phases):
        steps[variable] = around
        entries += math.prod(map(size_of, around), start=sizes[variable])
        if entries > limit:
            raise too_large(entries, "this query", limit)
    turn = dict(zip(chain(steps, spared), count())).__getitem__
    return [(variable, *sorted(around, key=turn)) for variable, around in steps.items()]


def _cheap(neighbours: Neighbours, query: Set[Variable]) -> Iterator[Variable]:
    """Variables with so few neighbours that summing them out is quicker than choosing by min-fill."""
    for most in _FEW_NEIGHBOURS:
        if len(neighbours) == len(query):
            return
        for variable, around in list(neighbours.items()):
            if len(around) <= most and variable not in query:
                yield variable


def _complete(order: Iterable[Variable], neighbours: Neighbours, query: Set[Variable]) -> list[Variable]:
    needed = [variable for variable in order if variable in neighbours and variable not in query]
    if missing := neighbours.keys() - {*needed, *query}:
        raise ValueError(f"order leaves out {min(missing, key=repr)!r}")
    return needed


def eliminate(
    factors: Sequence[Factor], cliques: Sequence[Clique], sizes: Sizes, arithmetic: Arithmetic
) -> tuple[list[Bucket], float]:
    """Empty the buckets in turn. Returns them, and the logarithm of the number that is left at the end."""
    _, times, collapse, log_product = arithmetic
    waiting, numbers = _file(factors, cliques, arithmetic)
    buckets = []
    for clique in cliques:
        product = _product(waiting[clique[0]], clique, sizes, times)
        message = collapse(product)
        if len(clique) > 1:
            waiting[clique[1]].append((clique[1:], message))
        else:
            numbers.append(message)
        buckets.append((clique, product, message))
    return buckets, log_product(numbers)


def _file(
    factors: Sequence[Factor], cliques: Sequence[Clique], arithmetic: Arithmetic
) -> tuple[dict[Variable, list[Table]], list[Any]]:
    """Put each factor in the bucket of its earliest variable. One with no variables is just a number."""
    clique_of = {clique[0]: (turn, clique) for turn, clique in enumerate(cliques)}
    waiting, numbers = defaultdict(list), []
    for factor in factors:
        scope: Sequence[Variable] = factor._variables
        values = arithmetic.lift(factor._values)
        if len(scope) > 1:
            _, clique = min([clique_of[variable] for variable in scope if variable in clique_of])
            scope = [variable for variable in clique if variable in scope]
            values = values.transpose(*map(factor._variables.index, scope))
        if scope:
            waiting[scope[0]].append((scope, values))
        else:
            numbers.append(values)
    return waiting, numbers


def _product(tables: list[Table], clique: Clique, sizes: Sizes, times: np.ufunc) -> Floats:
    if len(tables) > 2:  # smallest first, so that few of the multiplications are at full size
        tables.sort(key=lambda table: table[1].size)
    product = None
    for scope, values in tables:
        if len(scope) < len(clique):
            values = values.reshape([sizes[v] if v in scope else 1 for v in clique])
        product = values if product is None else times(product, values, order="C")
    assert product is not None  # every variable is in some factor
    return product


def sum_product(
    factors: Sequence[Factor], cliques: Sequence[Clique], sizes: Sizes
) -> tuple[list[Bucket], float, bool]:
    """The buckets, log Σ Π φ, and whether the buckets hold logarithms.

    Plain numbers are faster, so logarithms are used only when the processor reports that one was lost.
    """
    try:
        with np.errstate(under="raise", over="raise"):
            return *eliminate(factors, cliques, sizes, SUM_PRODUCT), False
    except FloatingPointError:
        with np.errstate(divide="ignore", under="ignore"):
            return *eliminate(factors, cliques, sizes, LOG_SUM_PRODUCT), True


def distribute(
    buckets: Sequence[Bucket], in_logs: bool, known: Mapping[Variable, Table] | None = None
) -> dict[Variable, Table]:
    """Each clique's posterior, last bucket first: p(clique) = p(variable | the rest) p(the rest).

    The first term is the bucket's product over its message. The rest lies within the clique that
    received that message, whose posterior is known by now, or was `known` from the start.
    """
    beliefs = dict(known or {})
    with np.errstate(invalid="ignore", under="ignore"):
        for clique, product, message in reversed(buckets):
            # Where a message is 0, so is the whole product, and fmax turns that 0 / 0 into 0.
            belief = np.fmax(np.exp(product - message) if in_logs else product / message, 0)
            if len(clique) > 1:
                belief *= marginal(beliefs[clique[1]], clique[1:])
            beliefs[clique[0]] = (clique, belief)
    return beliefs


def marginal(table: Table, kept: Sequence[Variable]) -> Floats:
    scope, values = table
    if len(kept) == len(scope):
        return values
    axis = dict(zip(scope, string.ascii_letters, strict=False))
    # Several times faster than `sum` when the axes are many and short.
    return np.einsum(f"{''.join(axis.values())}->{''.join([axis[variable] for variable in kept])}", values)


def trace_back(buckets: Sequence[Bucket]) -> dict[Variable, int]:
    """After max-product, last bucket first: each variable's best state, given those already chosen."""
    best: dict[Variable, int] = {}
    for (variable, *later), product, _ in reversed(buckets):
        best[variable] = int(np.moveaxis(product, 0, -1)[tuple(best[other] for other in later)].argmax())
    return best
