"""Variable elimination (lecture 08): remove one variable at a time from a product of factors.

    τ = Σ_{x_i} Π φ, over the factors φ in the bucket of i. τ then stands in for them.

`planning` chooses the order. A table's axes are kept in that order, so the variable to remove is on axis 0.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._validation import Floats
from ..factor import Factor, Variable
from .planning import Clique, Plan

Table = tuple[Sequence[Variable], Floats]  # a factor without its labels: its variables, and an axis for each
Bucket = tuple[Clique, Floats, Floats]  # the removed variable and those of τ; the bucket's product; τ


def eliminate(tables: Iterable[Table], plan: Plan, arithmetic: "Arithmetic") -> tuple[list[Bucket], float]:
    """Empty the buckets in turn. Returns them, and log Σ Π φ."""
    waiting, numbers = _put_in_buckets(tables, plan, arithmetic)
    buckets = []
    for clique in plan.cliques:
        variable, others = clique[0], clique[1:]
        product = _multiply(waiting[variable], clique, plan.sizes, arithmetic.times)
        tau = arithmetic.sum_out(product)
        if others:
            waiting[others[0]].append((others, tau))  # into the bucket of the next of them to go
        else:
            numbers.append(tau)
        buckets.append((clique, product, tau))
    return buckets, arithmetic.log_product(numbers)


def sum_product(tables: Sequence[Table], plan: Plan) -> tuple[list[Bucket], float, bool]:
    """The buckets, log Σ Π φ, and whether the buckets hold logarithms.

    Plain numbers are faster, so logarithms are used only when the processor reports that a number was lost.
    """
    try:
        with np.errstate(under="raise", over="raise"):
            return *eliminate(tables, plan, SUM_PRODUCT), False
    except FloatingPointError:
        with np.errstate(divide="ignore", under="ignore"):
            return *eliminate(tables, plan, LOG_SUM_PRODUCT), True


def max_product(tables: Sequence[Table], plan: Plan) -> tuple[dict[Variable, int], float]:
    """The best joint state and log max Π φ: eliminate with maxima, then trace back, last bucket first."""
    with np.errstate(divide="ignore"):
        buckets, log_best = eliminate(tables, plan, LOG_MAX_PRODUCT)
    best: dict[Variable, int] = {}
    for (variable, *chosen), product, _ in reversed(buckets):
        given_the_chosen = np.moveaxis(product, 0, -1)[tuple(best[other] for other in chosen)]
        best[variable] = int(given_the_chosen.argmax())
    return best, log_best


def fix_evidence(factors: Iterable[Factor], observed: Mapping[Variable, int]) -> list[Table]:
    """Cut each table down to the slice that agrees with the evidence."""
    return [factor._slice(observed) for factor in factors]


class Arithmetic(NamedTuple):
    """What "multiply" and "sum out" mean. One algorithm gives sums or maxima, plain or in logarithms."""

    convert: Callable[[Floats], Floats]  # from plain numbers
    times: np.ufunc
    sum_out: Callable[[Floats], Floats]  # along axis 0
    log_product: Callable[[list[Any]], float]  # of some single numbers


def _log_product(numbers: list[Any]) -> float:
    return sum(map(math.log, numbers)) if all(numbers) else -math.inf


SUM_PRODUCT = Arithmetic(np.asarray, np.multiply, np.add.reduce, _log_product)
LOG_SUM_PRODUCT = Arithmetic(np.log, np.add, np.logaddexp.reduce, math.fsum)
LOG_MAX_PRODUCT = Arithmetic(np.log, np.add, np.maximum.reduce, math.fsum)


def _put_in_buckets(
    tables: Iterable[Table], plan: Plan, arithmetic: Arithmetic
) -> tuple[dict[Variable, list[Table]], list[Any]]:
    """Each table waits with the first of its variables to go. One with no variables is just a number."""
    waiting, numbers, turn = defaultdict(list), [], plan.turn.__getitem__
    for scope, values in tables:
        values = arithmetic.convert(values)
        if len(scope) > 1:
            in_turn = sorted(scope, key=turn)
            scope, values = in_turn, values.transpose(*map(scope.index, in_turn))
        if scope:
            waiting[scope[0]].append((scope, values))
        else:
            numbers.append(values)
    return waiting, numbers


def _multiply(tables: list[Table], clique: Clique, sizes: Mapping[Variable, int], times: np.ufunc) -> Floats:
    if len(tables) > 2:  # smallest first, so that few of the multiplications are at full size
        tables.sort(key=lambda table: table[1].size)
    product = None
    for scope, values in tables:
        if len(scope) < len(clique):  # an axis of length 1 for each variable that it lacks
            values = values.reshape([sizes[v] if v in scope else 1 for v in clique])
        product = values if product is None else times(product, values, order="C")
    assert product is not None  # every variable is in some factor
    return product
