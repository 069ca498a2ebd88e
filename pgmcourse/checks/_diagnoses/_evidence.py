"""An answer's results lined up with the right ones, piece by piece."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._compare import as_dict, as_lists, as_numbers, same
from ..tasks import Case, Task

_MAX_DEPTH = 12


class Finding(NamedTuple):
    """`claim` completes "Your result ..." and holds for every input. `detail` is about the one shown."""

    claim: str
    advice: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Pair:
    """An expected value, and what the answer gave in its place."""

    expected: Any
    got: Any
    case: Case
    at: str = ""  # the keys that lead to it in the result, such as "['a'][0]"


class Numbers(NamedTuple):
    """A pair of numbers or of regular tables, as arrays. They keep their types, and may differ in shape."""

    expected: np.ndarray
    got: np.ndarray
    case: Case


class Evidence:
    """The pieces of an answer's results on all the inputs, right ones too."""

    def __init__(self, task: Task, results: Sequence[Pair]) -> None:
        self.task = task
        self.pairs = [piece for result in results for piece in _pieces(result)]
        self.wrong = [pair for pair in self.pairs if not self.same(pair.expected, pair.got)]

    def same(self, expected: Any, got: Any) -> bool:
        return same(expected, got, self.task.rtol, self.task.atol)

    def close(self, expected: Any, got: Any) -> np.ndarray:
        return np.isclose(got, expected, self.task.rtol, self.task.atol)

    def equal(self, expected: np.ndarray, got: np.ndarray) -> bool:
        return expected.shape == got.shape and bool(self.close(expected, got).all())

    @cached_property
    def tables(self) -> list[Numbers]:
        """Every numerical piece, or none if a wrong piece is anything else."""
        return _tables(self.pairs) if len(_tables(self.wrong)) == len(self.wrong) else []

    @cached_property
    def values(self) -> list[Numbers]:
        """`tables` as floats, or none if one of them has the wrong shape."""
        if any(expected.shape != got.shape for expected, got, _ in self.tables):
            return []
        return [
            Numbers(expected.astype(float), got.astype(float), case) for expected, got, case in self.tables
        ]

    def always(self, holds: Callable[[np.ndarray, np.ndarray], Any]) -> bool:
        """Whether `holds(expected, got)` is true of all the `values`, and there are some."""
        return bool(self.values) and all(np.all(holds(expected, got)) for expected, got, _ in self.values)

    def gives(self, change: Callable[[np.ndarray], np.ndarray]) -> bool:
        """Whether `change` turns the expected values into the actual ones."""
        return self.always(lambda expected, got: self.close(change(expected), got))


def is_like_in_size(expected: Any, got: Any) -> bool:
    """Whether `got` is small and shallow enough to be worth a diagnosis. This bounds the work of them all."""
    room = 1000 + 20 * sum(count for count, _ in _walk(expected))
    for count, depth in _walk(got):
        room -= count
        if room < 0 or depth > _MAX_DEPTH:
            return False
    return True


def _walk(value: Any) -> Iterator[tuple[int, int]]:
    """The length and depth of each thing in `value`, given before looking inside it."""
    waiting = [(value, 0)]
    while waiting:
        value, depth = waiting.pop()
        if isinstance(value, np.ndarray):
            # An empty array can still have a long axis.
            yield max((value.size, *value.shape)), depth + value.ndim
        elif isinstance(value := as_dict(value), dict | list | tuple | Set):
            yield len(value), depth
            waiting += [(item, depth + 1) for item in (value.items() if isinstance(value, dict) else value)]
        else:
            yield len(value) if isinstance(value, str) else 1, depth


def _pieces(pair: Pair) -> Iterator[Pair]:
    """Open dicts, tuples and lists of containers, as far as the two sides have the same layout."""
    expected, got = as_dict(pair.expected), pair.got
    inner: Any = None
    if isinstance(expected, dict):
        got = as_dict(got)
        if isinstance(got, dict) and got.keys() == expected.keys():
            inner = [(key, value, got[key]) for key, value in expected.items()]
    elif isinstance(expected, tuple) or _holds_containers(expected):
        items = as_lists(got)
        if isinstance(items, list) and len(items) == len(expected):
            inner = zip(range(len(items)), expected, items, strict=True)
    if inner is None:
        yield Pair(expected, got, pair.case, pair.at)
    else:
        for key, ours, theirs in inner:
            yield from _pieces(Pair(ours, theirs, pair.case, f"{pair.at}[{key!r}]"))


def _holds_containers(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, np.ndarray | list | dict | Set) for item in value)


def _tables(pairs: Sequence[Pair]) -> list[Numbers]:
    arrays = [(as_numbers(pair.expected), as_numbers(pair.got), pair.case) for pair in pairs]
    return [
        Numbers(ours, theirs, case)
        for ours, theirs, case in arrays
        if ours is not None and theirs is not None
    ]
