"""Hill climbing (lecture 13): search among DAGs by adding, removing or reversing one edge at a time.

A score is a sum over families, so a move changes only the term of each variable whose parents it changes.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._validation import Floats, as_integer
from ..factor import Variable
from ..records import DeclaredStates, Records
from .constraints import Constraints, Edges, Pairs, Tiers, graph_of
from .scores import FamilyScores, Score
from .structural_em import structural_em

_MOVES = ("add", "remove", "reverse")
# Equivalent graphs score the same but for rounding, which must not choose between them.
_ROUNDING_PER_ROW = 1e-10


def climb(search: "_Search", edges: Edges) -> Iterator["Climb"]:
    """Make the best legal move until none gains. Yields the start, and the graph after each move."""
    last_move: tuple[str, Any, float] = "start", None, 0.0
    while True:
        scores, changes = zip(*(search.family(b, parents) for b, parents in enumerate(edges.T)), strict=True)
        yield Climb(*last_move, sum(scores), edges, search.names)
        toggle = np.transpose(changes)  # toggle[a, b]: what b's family gains if a joins or leaves its parents
        add, remove, reverse = toggle, toggle, toggle + toggle.T
        gains = np.where(search.legal(edges), [add, remove, reverse], -np.inf)
        if gains.max() <= search.rounding:
            return
        move, a, b = np.unravel_index(np.argmax(gains >= gains.max() - search.rounding), gains.shape)
        last_move = _MOVES[move], (search.names[a], search.names[b]), float(gains[move, a, b])
        edges = _moved(edges, move, a, b)


@dataclass(frozen=True, eq=False)
class Climb:
    """A graph on the way up, with its score as `objective`.

    `move` is "add", "remove" or "reverse", `edge` is the edge that it added or found, and `gain` is what it
    did to the score. At the start they are "start", None and 0.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> _, step = hill_climb_steps(rows)
    >>> step.move, step.edge, round(step.gain, 1)  # 40 log 2 − ½ log 40
    ('add', ('a', 'b'), 25.9)
    """

    move: str
    edge: tuple[Variable, Variable] | None
    gain: float
    objective: float
    _edges: Edges = field(repr=False)
    _names: list[Variable] = field(repr=False)

    @property
    def graph(self) -> nx.DiGraph:
        """The DAG after the move."""
        return graph_of(self._edges, self._names)


def hill_climb(
    table: pd.DataFrame,
    score: Score = "bic",
    *,
    strength: float = 1.0,
    max_parents: int | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    tiers: Tiers = (),
    start: nx.DiGraph | None = None,
    restarts: int = 0,
    states: DeclaredStates = None,
    random_state: int | np.random.Generator | None = None,
) -> nx.DiGraph:
    """A DAG over the columns that no single move improves, by `score`: "bic", "bdeu" or "likelihood".

    From `start`, or from no edges, it makes the best legal move until none gains. Ties go to the earlier
    columns. Each of `restarts` then shakes the best graph so far and climbs again. `strength` is the
    prior of "bdeu".

    `required` and `forbidden` list edges as (parent, child). `tiers` lists groups of columns, earliest first,
    and no edge leads to an earlier group. A column in no tier is free, unless "rest" stands in for a tier.

    A table with holes is searched by structural EM, which takes them to be missing at random. Without
    `random_state` its draws have a fixed seed, so that only `restarts` can make two calls differ.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20, "c": [0, 0, 1, 1] * 10})
    >>> graph = hill_climb(rows)
    >>> list(graph), list(graph.edges)
    (['a', 'b', 'c'], [('a', 'b')])
    >>> list(hill_climb(rows, tiers=[["b"], "rest"], required=[("a", "c")]).edges)
    [('a', 'c'), ('b', 'a')]
    """
    records = Records(table, None, states, holes=True)
    known = Constraints(list(records.codes), max_parents, required, forbidden, tiers)
    return best_graph(records, score, strength, known, known.start(start), restarts, random_state)


def hill_climb_steps(
    table: pd.DataFrame,
    score: Score = "bic",
    *,
    strength: float = 1.0,
    max_parents: int | None = None,
    required: Pairs = (),
    forbidden: Pairs = (),
    tiers: Tiers = (),
    start: nx.DiGraph | None = None,
    states: DeclaredStates = None,
) -> Iterator[Climb]:
    """The start of `hill_climb`, then its state after each move, until no move gains.

    With holes, each round of structural EM has a start of its own, and scores the counts that it expects.

    >>> rows = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20})
    >>> [step.move for step in hill_climb_steps(rows)]
    ['start', 'add']
    """
    records = Records(table, None, states, holes=True)
    known = Constraints(list(records.codes), max_parents, required, forbidden, tiers)
    return _on_all_rows(
        records,
        lambda rows, edges: climb(_Search(rows, score, strength, known), edges),
        known.start(start),
        None,
    )


def best_graph(
    records: Records,
    score: Score,
    strength: float,
    known: Constraints,
    start: Edges,
    restarts: int,
    random_state: int | np.random.Generator | None,
) -> nx.DiGraph:
    """`hill_climb`, once the table and the constraints have been checked."""
    restarts, rng = as_integer(restarts, "restarts"), np.random.default_rng(random_state)

    def better_tops(rows: Records, edges: Edges) -> Iterator[Climb]:
        search = _Search(rows, score, strength, known)
        [best] = deque(climb(search, edges), maxlen=1)
        yield best
        for _ in range(restarts):
            [top] = deque(climb(search, search.shaken(best._edges, rng)), maxlen=1)
            if top.objective > best.objective + search.rounding:
                yield (best := top)

    *_, last = _on_all_rows(records, better_tops, start, None if random_state is None else rng)
    return last.graph


def _on_all_rows(
    records: Records,
    steps: Callable[[Records, Edges], Iterator[Climb]],
    start: Edges,
    rng: np.random.Generator | None,
) -> Iterator[Climb]:
    if records.has_holes():
        return structural_em(records, steps, start, rng or np.random.default_rng(0))
    return steps(records, start)


class _Search:
    def __init__(self, records: Records, score: Score, strength: float, known: Constraints) -> None:
        self._scores, self._constraints = FamilyScores(records, score, strength), known
        self.names, self.rounding = known.names, _ROUNDING_PER_ROW * records.n_rows
        self._max_parents = known.max_parents
        self._known: dict[tuple[int, bytes], tuple[float, Floats]] = {}

    def shaken(self, edges: Edges, rng: np.random.Generator) -> Edges:
        """The graph after as many random removals and reversals as a third of the edges that may go."""
        for _ in range(-(-(edges & ~self._constraints.required).sum() // 3)):
            move, a, b = rng.choice(np.argwhere(self.legal(edges)[1:]))
            edges = _moved(edges, 1 + move, a, b)
        return edges

    def legal(self, edges: Edges) -> Edges:
        """For each kind of move and each (a, b), whether it leaves a DAG that obeys the constraints."""
        leads_to, has_room = _paths(edges), edges.sum(axis=0) < self._max_parents
        routes = edges.astype(np.float32) @ leads_to.astype(np.float32)  # a's children that lead to b
        may_come, may_go = self._constraints.allowed & has_room, edges & ~self._constraints.required
        return np.array([~edges & ~leads_to.T & may_come, may_go, may_go & (routes == 1) & may_come.T])

    def family(self, child: int, is_parent: Edges) -> tuple[float, Floats]:
        """A family's score, and how it changes as each variable joins or leaves. Each is worked out once."""
        if (key := (child, is_parent.tobytes())) not in self._known:
            names, score_of = self.names, self._scores.of
            parents = [names[a] for a in np.flatnonzero(is_parent)]
            own, toggled = score_of(names[child], parents), np.full(len(names), -np.inf)
            if len(parents) < self._max_parents:
                toggled = self._scores.with_one_more(names[child], parents)
            toggled[child] = -np.inf
            toggled[is_parent] = [
                score_of(names[child], [p for p in parents if p != gone]) for gone in parents
            ]
            self._known[key] = own, toggled - own
        return self._known[key]


def _moved(edges: Edges, move: Any, a: Any, b: Any) -> Edges:
    edges = edges.copy()
    edges[a, b], edges[b, a] = _MOVES[move] == "add", _MOVES[move] == "reverse"
    return edges


def _paths(edges: Edges) -> Edges:
    """Whether a is b, or arrows lead from a to b. Each squaring doubles the length of the paths found."""
    found = edges | np.eye(len(edges), dtype=bool)
    while not np.array_equal(longer := np.linalg.matrix_power(found.astype(np.float32), 2) > 0, found):
        found = longer
    return found
