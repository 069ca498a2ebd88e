"""Exact inference for every row of a table at once, with whatever each row leaves unobserved.

The row's number is treated as one more variable, which is eliminated last. Its bucket then holds each row's
probability, and the pass back down gives each row's posteriors.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..._validation import Floats, Integers
from ..errors import MAX_ENTRIES, TooLarge
from ..factor import Variable
from ..records import MISSING, Records
from .elimination import Bucket, Table, sum_product
from .junction_tree import marginal, pass_down
from .planning import make_plan

_ROW = object()
_BLOCK_ENTRIES = 2_000_000  # rows are taken in blocks whose tables hold no more numbers than this


class RowInference:
    """A plan for some rows and for factors with the given scopes. It serves for any values of the factors."""

    def __init__(self, scopes: Sequence[Sequence[Variable]], records: Records) -> None:
        self._n_rows = records.n_rows
        # Rows with the same holes go side by side, so that a block has few unobserved variables.
        rows = np.lexsort([codes == MISSING for codes in records.codes.values()])
        self._blocks = list(_blocks(scopes, records, rows)) if len(rows) else []

    def log_totals(self, tables: Sequence[Floats]) -> Floats:
        """For each row, log Σ Π φ over the states that agree with it."""
        logs = np.empty(self._n_rows)
        for block in self._blocks:
            logs[block.rows] = block.eliminate(tables)[0]
        return logs

    def expected_counts(self, tables: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
        """The same logarithms, and for each factor Σ_n p(its variables | row n)."""
        logs, totals = np.empty(self._n_rows), [np.zeros(table.shape) for table in tables]
        for block in self._blocks:
            logs[block.rows], buckets, in_logs = block.eliminate(tables)
            block.add_posteriors(totals, buckets, in_logs)
        return logs, totals


def _blocks(scopes: Sequence[Sequence[Variable]], records: Records, rows: Integers) -> Iterator["_Block"]:
    try:
        yield _Block(scopes, records, rows)
    except TooLarge:
        if len(rows) == 1:
            raise
        for half in np.array_split(rows, 2):
            yield from _blocks(scopes, records, half)


class _Block:
    def __init__(self, scopes: Sequence[Sequence[Variable]], records: Records, rows: Integers) -> None:
        self.rows, self._sizes = rows, records.sizes | {_ROW: len(rows)}
        codes = {variable: column[rows] for variable, column in records.codes.items()}
        # 1 at each state that a row allows, for the variables that some row lacks.
        self._allowed = {
            v: ((own == np.arange(self._sizes[v])[:, None]) | (own == MISSING)) * 1.0
            for v, own in codes.items()
            if (own == MISSING).any()
        }
        self._scopes = [(*(v for v in scope if v in self._allowed), _ROW) for scope in scopes]
        all_scopes = [*self._scopes, *((v, _ROW) for v in self._allowed), (_ROW,)]
        limit = MAX_ENTRIES if len(rows) == 1 else _BLOCK_ENTRIES
        self._plan = make_plan(all_scopes, self._sizes, limit, [_ROW])
        self._cells = [self._cells_of(scope, codes) for scope in scopes]

    def _cells_of(
        self, scope: Sequence[Variable], codes: Mapping[Variable, Integers]
    ) -> tuple[Integers, ...]:
        """A place in the factor's flat table is the sum of a part for the open states and one for the row."""
        shape = [self._sizes[variable] for variable in scope]
        places = np.arange(math.prod(shape)).reshape(shape)
        of_states = places[tuple(slice(None) if v in self._allowed else 0 for v in scope)]
        of_rows = places[tuple(0 if v in self._allowed else codes[v] for v in scope)]
        return np.asarray(of_states)[..., None], np.broadcast_to(of_rows, len(self.rows))

    def eliminate(self, tables: Sequence[Floats]) -> tuple[Floats, list[Bucket], bool]:
        parts = zip(self._scopes, tables, self._cells, strict=True)
        factors: list[Table] = [(scope, table.ravel()[sum(cells)]) for scope, table, cells in parts]
        factors += [((v, _ROW), allowed) for v, allowed in self._allowed.items()]
        factors.append(([_ROW], np.ones(len(self.rows))))
        buckets, _, in_logs = sum_product(factors, self._plan)
        with np.errstate(divide="ignore"):
            return (buckets[-1][1] if in_logs else np.log(buckets[-1][1])), buckets[:-1], in_logs

    def add_posteriors(self, totals: list[Floats], buckets: list[Bucket], in_logs: bool) -> None:
        each_row_counts_once = {_ROW: ((_ROW,), np.ones(len(self.rows)))}
        beliefs = pass_down(buckets, in_logs, each_row_counts_once)
        for total, scope, cells in zip(totals, self._scopes, self._cells, strict=True):
            in_turn = sorted(scope, key=self._plan.turn.__getitem__)
            posterior = marginal(beliefs[in_turn[0]], in_turn).transpose([*map(in_turn.index, scope)])
            total += np.bincount(np.ravel(sum(cells)), posterior.ravel(), total.size).reshape(total.shape)
