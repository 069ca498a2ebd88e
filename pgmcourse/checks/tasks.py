"""How a task is written down: seeded inputs, hints and the usual mistakes. Its notebook has the rest."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import zip_longest
from typing import Any, ClassVar

import numpy as np

from .notebook import SOLUTION, SolutionsNotebook

Answer = Callable[..., Any]
Case = dict[str, Any]  # the arguments of one call, in the order of the answer's parameters


class EdgeCase(dict[str, Any]):
    """A case that only the task's `edge_points` depend on.

    >>> EdgeCase(flips=[])
    {'flips': []}
    """


@dataclass(frozen=True)
class Slip:
    """How a wrong solution differs from the right one. Slips add up with `+`."""

    edits: tuple[tuple[str, str], ...] = ()
    last_steps: tuple[Callable[[Any], Any], ...] = ()

    def __add__(self, other: "Slip") -> "Slip":
        return Slip(self.edits + other.edits, self.last_steps + other.last_steps)


def edit(old: str, new: str) -> Slip:
    """The solution, with `new` in place of the text `old`.

    `old` must be there once: in the solution itself or, failing that, in the notebook's code that it uses.

    >>> (edit("log2", "log") + edit("axis=0", "axis=1")).edits
    (('log2', 'log'), ('axis=0', 'axis=1'))
    """
    return Slip(edits=((old, new),))


def then(last_step: Callable[[Any], Any]) -> Slip:
    """The solution, with one more function applied to its result.

    >>> forgets_the_logarithm = then(np.exp)
    """
    return Slip(last_steps=(last_step,))


@dataclass(frozen=True)
class Mistake:
    """A wrong solution, and what to say to a learner whose results are the same as its results."""

    message: str
    answer: Answer


@dataclass(eq=False)
class Task:
    """One graded answer: a function, unless a subclass says otherwise.

    Loading its set gives it its id, its points and its notebook.
    """

    kind: ClassVar[str] = "function"
    partly_words: ClassVar[str] = "right but for an edge case"
    draw_cases: Callable[[np.random.Generator], Iterable[Case]] = field(default=lambda rng: [])
    hints: Sequence[str] = ()
    wrong_solutions: Sequence[tuple[str, Any]] = ()
    giveaways: Sequence[str] = ()
    accept: Callable[..., bool] | None = None
    rtol: float = 1e-6
    atol: float = 1e-9
    edge_points: float = 0
    withhold: bool = False
    id: str = ""
    points: int = 0
    notebook: SolutionsNotebook = field(init=False, repr=False)

    @property
    def name(self) -> str:
        return self.id.rpartition(".")[2]

    @cached_property
    def solution(self) -> Answer:
        return self.notebook.load(self.name)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(message, self._with(wrong) if isinstance(wrong, Slip) else wrong)
            for message, wrong in self.wrong_solutions
        ]

    def cases(self, seed: int | None = None) -> list[Case]:
        """The self-check's inputs and, given a grader's seed, fresh ones after them."""
        return self.draw(None) + (self.draw(seed) if seed is not None else [])

    def draw(self, seed: int | None) -> list[Case]:
        own = zlib.crc32(self.id.encode())
        with self.beside_its_data():
            return list(self.draw_cases(np.random.default_rng([own] if seed is None else [own, 1, seed])))

    def beside_its_data(self) -> AbstractContextManager[Any]:
        return self.notebook.beside_its_data() if hasattr(self, "notebook") else nullcontext()

    def _with(self, slip: Slip) -> Answer:
        edited = self.notebook.load(self.name, slip.edits) if slip.edits else self.solution
        return lambda *arguments: reduce(lambda value, step: step(value), slip.last_steps, edited(*arguments))


def task(
    *,
    cases: Callable[[np.random.Generator], Iterable[Case]],
    hints: Sequence[str],
    mistakes: Sequence[str | Slip | Answer],
    giveaways: Sequence[str] = (),
    accept: Callable[..., bool] | None = None,
    rtol: float = 1e-6,
    atol: float = 1e-9,
    edge_points: float = 0,
    withhold: bool = False,
) -> Task:
    """A task. Assign it to the name of its solution, which is in the notebook beside the set's file.

    `cases(rng)` yields the inputs, smallest first, since feedback shows the first that fails.
    In `mistakes`, each message is followed by the wrong solutions that earn it: an `edit`, a `then` or a
    function. `giveaways` are the dotted names of Python functions or classes that an answer may not call.
    `accept(got, expected, **case)` admits right answers that differ from the solution's, as in a tie.
    An answer that fails only on cases that are an `EdgeCase` loses just `edge_points`.
    `withhold` keeps the expected result out of the feedback, where it would give a counterexample away.

    >>> coin_rate = task(
    ...     cases=lambda rng: [{"flips": rng.integers(2, size=size)} for size in (5, 13)],
    ...     hints=["Set the slope of the log-likelihood to zero."],
    ...     mistakes=["That is the number of ones.", edit("flips.mean()", "flips.sum()")],
    ... )
    """
    wrong_solutions, message = [], ""
    for item, following in zip_longest(mistakes, mistakes[1:], fillvalue=""):
        if isinstance(item, str) and not isinstance(following, str):
            message = item
        elif isinstance(item, str) or not message:
            raise ValueError(
                f"mistakes must list a message, then its wrong solutions, but not so at {item!r}"
            )
        else:
            wrong_solutions.append((message, item))
    return Task(cases, hints, wrong_solutions, giveaways, accept, rtol, atol, edge_points, withhold)


@dataclass(eq=False)
class Written(Task):
    """Its model answer is in the notebook, in a Markdown cell."""

    kind: ClassVar[str] = "written"
    rubric: Mapping[str, float] = field(default_factory=dict)

    @property
    def model_answer(self) -> str:
        [section] = [each for id_, each in self.notebook.sections.items() if id_.endswith(f".{self.name}")]
        texts = [self.notebook.cells[position][1] for position in section.cells]
        return "\n\n".join(found[1] for text in texts for found in SOLUTION.finditer(text)).strip()


def written(*, rubric: Mapping[str, float], hints: Sequence[str] = ()) -> Task:
    """A task that is answered in words and maths, and marked by a person. The rubric adds up to its points.

    >>> why = written(rubric={"Writes the joint as a product": 1, "Sums out the child": 2})
    """
    if not isinstance(rubric, Mapping) or not all(
        isinstance(item, str) and isinstance(points, int | float) and points > 0
        for item, points in rubric.items()
    ):
        raise ValueError('rubric must give each item its points, above 0, as in {"States the rule": 1}')
    return Written(hints=hints, rubric=dict(rubric))
