"""Counting rows against every variable of a table, several variables at a pass."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from ..._validation import Integers
from ..factor import Variable
from ..records import Records

_MOST_JOINT_STATES = 64


class Bundles:
    """A pass over the rows costs the same for one variable as for the joint state of a few, and the
    variables' own counts are then small sums. `size` is the number of all those joint states."""

    def __init__(self, records: Records) -> None:
        bundles = list(_bundled(records.sizes))
        shapes = [[records.sizes[variable] for variable in bundle] for bundle in bundles]
        self._joints = [(records.cells(b), math.prod(s)) for b, s in zip(bundles, shapes, strict=True)]
        self._sums = sparse.block_diag([_marginal_sums(shape) for shape in shapes], format="csr")
        self.size: int = self._sums.shape[1]

    def counts(self, cells: Integers, n_cells: int) -> Integers:
        """How many rows fall in each cell, for each state of each variable in turn."""
        tables = [np.bincount(joint * n_cells + cells, minlength=K * n_cells) for joint, K in self._joints]
        return self._sums @ np.concatenate(tables).reshape(-1, n_cells)


def _bundled(sizes: Mapping[Variable, int]) -> Iterator[list[Variable]]:
    bundle: list[Variable] = []
    for variable, K in sizes.items():
        # A variable with one state counts as two, since NumPy limits the number of axes.
        if bundle and K * math.prod(max(sizes[member], 2) for member in bundle) > _MOST_JOINT_STATES:
            yield bundle
            bundle = []
        bundle.append(variable)
    yield bundle


def _marginal_sums(shape: list[int]) -> sparse.csr_array:
    """The matrix of zeros and ones that turns a flat joint table into its marginals, end to end."""
    states = np.indices(shape).reshape(len(shape), -1)
    rows = states + np.cumsum([0, *shape[:-1]])[:, None]
    columns = np.broadcast_to(np.arange(states.shape[1]), states.shape)
    return sparse.csr_array((np.ones(rows.size, np.intp), (rows.ravel(), columns.ravel())))
