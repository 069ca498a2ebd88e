"""Structural EM: search for a graph where rows have holes, by scoring the counts that are expected.

E step: fill the holes of several copies of the table with draws from the current network
M step: climb from the current graph, on the copies' mean counts

Every family is counted on every row, so their scores can be compared. The draws come from Gibbs sweeps, which
cost no more for a graph of large tree-width.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

import numpy as np

from ..._validation import Floats, Integers
from ...fitting.loop import progress_bar
from ..errors import require_room
from ..factor import Variable
from ..inference.ancestral import draw
from ..records import MISSING, Records
from .constraints import Edges
from .parameters import rows_from
from .scores import FamilyScores

_MOST_ROUNDS, _ROUNDS_AT_REST, _SWEEPS, _FIRST_PASSES = 15, 2, 10, 2
_FEWEST_COPIES, _MOST_COPIES, _ROWS_WANTED = 2, 10, 20_000
_PSEUDOCOUNT = 0.1  # a zero would keep a state out of the draws for good
_LARGEST_TABLE = 5_000_000


class _HasEdges(Protocol):
    @property
    def _edges(self) -> Edges: ...


Step = TypeVar("Step", bound=_HasEdges)


def structural_em(
    records: Records,
    climb: Callable[[Records, Edges], Iterable[Step]],
    edges: Edges,
    rng: np.random.Generator,
) -> Iterator[Step]:
    """The steps of each round's climb, until the graph stays as it is."""
    copies, rounds_at_rest = _Copies(records, rng), 0
    with progress_bar("structural EM", iterable=range(_MOST_ROUNDS)) as rounds:
        for _ in rounds:
            steps = list(climb(copies.filled, edges))  # the M step
            yield from steps
            rounds_at_rest = rounds_at_rest + 1 if np.array_equal(steps[-1]._edges, edges) else 0
            if rounds_at_rest == _ROUNDS_AT_REST:
                return
            copies.redraw(edges := steps[-1]._edges)  # the E step


class _Copies:
    """Several copies of some records, end to end, with a guess in each hole."""

    def __init__(self, records: Records, rng: np.random.Generator) -> None:
        n = int(np.clip(_ROWS_WANTED // records.n_rows, _FEWEST_COPIES, _MOST_COPIES))
        self.filled, self._rng = records.take(np.tile(np.arange(records.n_rows), n), copies=n), rng
        holes = {v: np.flatnonzero(codes == MISSING) for v, codes in self.filled.codes.items()}
        self._holes = {v: rows for v, rows in holes.items() if len(rows)}
        for v, rows in self._holes.items():
            shares = rows_from(records.counts([v]) + _PSEUDOCOUNT)
            self.filled.codes[v][rows] = rng.choice(len(shares), len(rows), p=shares)
        for _ in range(_FIRST_PASSES):
            for v in self._holes:
                self._guess(v)

    def redraw(self, edges: Edges) -> None:
        """Fit the graph's tables to the copies and draw every hole again, several times over."""
        names = list(self.filled.codes)
        families = [
            [*(names[a] for a in np.flatnonzero(own)), v] for v, own in zip(names, edges.T, strict=True)
        ]
        families = [family for family in families if not self._holes.keys().isdisjoint(family)]
        for _ in range(_SWEEPS):
            log_tables = [np.log(_table(self.filled, family)) for family in families]
            for v, rows in self._holes.items():
                own = (self._along(v, f, t) for f, t in zip(families, log_tables, strict=True) if v in f)
                log_p = np.sum(list(own), axis=0)  # log p(v | the rest of its row), but for a constant
                self._draw(v, rows, np.exp(log_p - log_p.max(axis=1, keepdims=True)))

    def _guess(self, v: Variable) -> None:
        """Draw v's holes from the columns that best predict it where it was seen.

        Guesses that ignored the other columns would water down each dependence, and EM would never find the
        edges of a column that is mostly holes.
        """
        rows, names = self._holes[v], list(self.filled.codes)
        seen = self.filled.take(np.delete(np.arange(self.filled.n_rows), rows), self.filled.copies)
        if not seen.n_rows:
            return
        scores, predictors = FamilyScores(seen, "bic", 1), list[Variable]()
        while True:
            gains = scores.with_one_more(v, predictors) - scores.of(v, predictors)
            gains[[names.index(name) for name in (v, *predictors)]] = 0
            if gains.max() <= 1e-6:
                break
            predictors.append(names[gains.argmax()])
        self._draw(v, rows, self._along(v, [*predictors, v], _table(seen, [*predictors, v])))

    def _along(self, v: Variable, family: Sequence[Variable], table: Floats) -> Floats:
        """For each hole of v, the table at each of v's states and at the rest of that row."""
        rows, codes = self._holes[v], self.filled.codes
        at = tuple(np.arange(self.filled.sizes[v]) if u == v else codes[u][rows, None] for u in family)
        return np.broadcast_to(table[at], (len(rows), self.filled.sizes[v]))

    def _draw(self, v: Variable, rows: Integers, weights: Floats) -> None:
        self.filled.codes[v][rows] = draw(weights, np.arange(len(rows)), self._rng)


def _table(records: Records, family: Sequence[Variable]) -> Floats:
    entries = math.prod(records.sizes[v] for v in family)
    require_room(
        entries, f"filling holes from the table of {family[-1]!r}", _LARGEST_TABLE, "Set max_parents"
    )
    return rows_from(records.counts(family) / records.copies + _PSEUDOCOUNT)
