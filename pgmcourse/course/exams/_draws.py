"""Random choices that are the same on every machine, and draws that a question turns down."""

import random
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, TypeVar

import networkx as nx

T = TypeVar("T")
Facts = dict[str, Any]
_ATTEMPTS = 20_000


class _Unsuitable(Exception):
    pass


def require(*conditions: object) -> None:
    """Start the question again, with the next random numbers, unless all of these hold."""
    if not all(conditions):
        raise _Unsuitable


def apart(*values: float, by: float) -> bool:
    """Whether every two values differ by at least `by`. Rounding keeps a machine's last bit out of it."""
    return all(round(abs(one - other), 9) >= by for one, other in combinations(values, 2))


class Draws:
    """All is built on `random()`, whose sequence for a seed is the only one that Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._random = random.Random(seed).random

    def suitable(self, question: Callable[["Draws"], Facts]) -> Facts:
        for _ in range(_ATTEMPTS):
            try:
                return question(self)
            except _Unsuitable:
                continue
        raise RuntimeError(f"no suitable draw for {self._seed}")

    def aim(self, name: str, options: Iterable[T]) -> T:
        """A choice that stays the same when the question starts again."""
        return Draws(f"{self._seed}/{name}").pick(options)

    def whether(self, name: str) -> bool:
        return self.aim(name, [False, True])

    def pick(self, options: Iterable[T]) -> T:
        require(listed := list(options))
        return listed[int(self._random() * len(listed))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def some(self, options: Iterable[T], n: int) -> list[T]:
        return self.shuffled(options)[:n]

    def integer(self, low: int, high: int) -> int:
        return self.pick(range(low, high + 1))

    def integers(self, low: int, high: int, n: int) -> list[int]:
        return [self.integer(low, high) for _ in range(n)]

    def tenths(self, low: int = 1, high: int = 9) -> float:
        return self.integer(low, high) / 10

    def split(self, total: int, n: int) -> list[int]:
        """n positive whole numbers that add up to `total`."""
        cuts = sorted(self.some(range(1, total), n - 1))
        return [high - low for low, high in zip([0, *cuts], [*cuts, total], strict=True)]

    def distribution(self, n: int) -> list[float]:
        return [count / 10 for count in self.split(10, n)]

    def graph(self, names: str, n_edges: int, *, crossing: bool = False) -> nx.Graph:
        """A connected graph in two rows. Edges join near neighbours, so none runs through a node."""
        places = [(i // 2, i % 2) for i in range(len(names))]
        at = dict(zip(places, self.shuffled(names), strict=True))
        pairs = [(a, b) for a, b in combinations(places, 2) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
        for x in range(len(names) // 2):
            diagonals = [((x, y), (x + 1, 1 - y)) for y in (0, 1) if (x + 1, 1 - y) in at]
            pairs += diagonals if crossing else self.some(diagonals, 1)
        graph = nx.Graph()
        graph.add_nodes_from(sorted((name, {"at": place}) for place, name in at.items()))
        graph.add_edges_from(sorted(sorted((at[a], at[b])) for a, b in self.some(pairs, n_edges)))
        require(nx.is_connected(graph))
        return graph

    def dag(self, names: str, n_edges: int) -> nx.DiGraph:
        """The same with arrows, and with at most two parents for a node."""
        skeleton, order = self.graph(names, n_edges), self.shuffled(names)
        dag = nx.DiGraph()
        dag.add_nodes_from(skeleton.nodes(data=True))
        dag.add_edges_from(sorted(sorted(edge, key=order.index) for edge in skeleton.edges))
        require(all(n <= 2 for _, n in dag.in_degree))
        return dag
