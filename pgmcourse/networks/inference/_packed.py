"""Factors laid end to end in flat arrays, which is the form that a compiled loop can read."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..._compiled import compiled
from ..._validation import Floats, Integers
from ..factor import Variable
from .collapsing import Schedule

# Stands for log 0, so that a chain which starts at an impossible state can find its way out.
_LOG_ZERO = -1e9


class PackedFactors(NamedTuple):
    """Variables are numbered in the network's order. A link joins one to a factor that it is drawn from."""

    n_states: Integers  # of each variable
    unobserved: Integers  # in the order in which a sweep visits them
    first_link: Integers  # variable i has the links from first_link[i] up to first_link[i + 1]
    links: Integers  # a row for each: where its factor's table begins, and that factor's range in `axes`
    axes: Integers  # a row for each: its variable, and how far one state of it moves in the table
    log_tables: Floats


@compiled(inline=True)
def add_log_factor(log_p: Floats, factors: PackedFactors, link: int, i: int, x: Integers) -> None:
    """For each state k, add log φ(x_i = k, x_−i) to log_p[k]."""
    cell, step = factors.links[link, 0], 0
    for axis in range(factors.links[link, 1], factors.links[link, 2]):
        j, stride = factors.axes[axis, 0], factors.axes[axis, 1]
        if j == i:
            step = stride
        else:
            cell += x[j] * stride
    for k in range(factors.n_states[i]):
        log_p[k] += factors.log_tables[cell + k * step]


def is_possible(factors: PackedFactors, x: Integers) -> bool:
    variable, stride = factors.axes.T
    begin, first, last = factors.links.T
    moved = np.concatenate([[0], np.cumsum(x[variable] * stride)])
    return bool((factors.log_tables[begin + moved[last] - moved[first]] > _LOG_ZERO).all())


def pack(schedule: Schedule, sizes: Mapping[Variable, int]) -> PackedFactors:
    number = {variable: position for position, variable in enumerate(sizes)}
    links: list[list[tuple[int, int, int]]] = [[] for _ in number]
    axes: list[tuple[int, int]] = []
    begin, tables = 0, [np.zeros(0)]
    for (scope, log_table), drawn in schedule.tables():
        link, stride = (begin, len(axes), len(axes) + len(scope)), log_table.size
        for variable in scope:
            stride //= sizes[variable]
            axes.append((number[variable], stride))
        for variable in drawn:
            links[number[variable]].append(link)
        tables.append(log_table.ravel())
        begin += log_table.size
    log_tables = np.concatenate(tables)
    return PackedFactors(
        np.array(list(sizes.values()), dtype=np.intp),
        np.array([number[variable] for variable in schedule.order()], dtype=np.intp),
        np.cumsum([0, *map(len, links)], dtype=np.intp),
        np.array([link for own in links for link in own], dtype=np.intp).reshape(-1, 3),
        np.array(axes, dtype=np.intp).reshape(-1, 2),
        np.maximum(log_tables, _LOG_ZERO, out=log_tables),
    )
