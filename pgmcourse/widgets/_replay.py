"""Keep the states of an iterative algorithm, for a slider to step through."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

State = TypeVar("State")


def at_rounds(states: Iterable[State], rounds: Collection[int]) -> Iterator[tuple[int, State]]:
    """Each of `rounds` with the state after it. Round 0 is the start."""
    return ((done, state) for done, state in enumerate(islice(states, max(rounds) + 1)) if done in rounds)


class Replay(Generic[State]):
    """The states of an endless generator, computed on demand and cached."""

    def __init__(self, steps: Iterator[State]) -> None:
        self._steps = steps
        self._seen: list[State] = []

    def first(self, count: int) -> list[State]:
        self._seen.extend(islice(self._steps, max(count - len(self._seen), 0)))
        return self._seen[:count]
