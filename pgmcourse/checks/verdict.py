"""Judge the outcomes of an answer. The self-check and the grader share this one judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ._compare import as_dict, as_lists, has_nan, same
from ._diagnoses import Pair, describe, diagnose
from .attempt import Outcome, attempt, encode_cases
from .notebook import BrokenSet
from .plain import NotPlain, decode, decode_like
from .scores import Scored
from .tasks import Case, EdgeCase, Mistake, Task, Written
from .values import BadForm, CannotJudge, ValueTask

Status = Literal[
    "right", "partly", "wrong", "crashed", "untried", "borrowed", "undecided", "pending", "marked"
]


@dataclass(frozen=True)
class ByHand:
    """What a person added to the grader's verdict, which was `found`. A `flag` says why it is pending."""

    found: Status
    points: float = 0
    reason: str = ""
    ticked: Sequence[str] | None = None
    comment: str = ""
    flag: str = ""


@dataclass(frozen=True)
class Verdict:
    """The mark for one task. `case`, `expected` and `got` belong to the first call that failed."""

    task: Task
    status: Status
    remark: str = ""
    case: Case | None = None
    expected: Any = None
    got: Any = None
    mistake: str = ""  # its name, in the same words for all who made it
    first_failure: int = 0  # the position of the first input that failed
    by_hand: ByHand | None = None
    earned: float = 0  # for the baselines that were beaten

    @property
    def score(self) -> float:
        if self.by_hand and self.status == "marked":
            return self.by_hand.points
        points = self.task.points
        return {"right": points, "partly": self.earned or points - self.task.edge_points}.get(self.status, 0)

    @property
    def found(self) -> Status:
        """What the grader made of it, whatever a person then decided."""
        return self.by_hand.found if self.by_hand else self.status


class Key:
    """A task's inputs, with what its solution and its mistakes give for them. One serves a whole class."""

    def __init__(self, task: Task, cases: Sequence[Case]) -> None:
        self.task, self.cases, self.encoded = task, cases, encode_cases(cases)

    @cached_property
    def solved(self) -> list[Outcome]:
        with self.task.beside_its_data():
            outcomes = attempt(self.task.solution, self.encoded)
        for outcome in outcomes:
            if outcome.kind != "value":
                raise BrokenSet(f"the set's own solution of {self.task.id} failed: {outcome.detail}")
        return outcomes

    @cached_property
    def mistaken(self) -> list[tuple[Mistake, list[Outcome]]]:
        with self.task.beside_its_data():
            return [(mistake, attempt(mistake.answer, self.encoded)) for mistake in self.task.mistakes]


def require_working(task: Task) -> None:
    """Raise `BrokenSet` now for a solution that crashes, or an edit that no longer fits it."""
    if isinstance(task, Written):
        if not math.isclose(total := sum(task.rubric.values()), task.points):
            raise BrokenSet(f"{task.id} is worth {task.points} points, but its rubric adds up to {total:g}")
    elif isinstance(task, Scored) and not math.isclose(
        total := sum(points for _, points in task.baselines.values()), task.points
    ):
        raise BrokenSet(f"{task.id} is worth {task.points} points, but its baselines add up to {total:g}")
    elif isinstance(task, ValueTask):
        if faults := task.faults(task.right):
            raise BrokenSet(f"the solution of {task.id} is not right. {faults[0]}")
        _ = task.wrong_values
    else:
        cases = task.cases()
        _ = Key(task, cases[:1]).solved, task.mistakes
        is_edge = {isinstance(case, EdgeCase) for case in cases}
        if True in is_edge and not 0 < task.edge_points < task.points:
            raise BrokenSet(f"{task.id} needs edge_points above 0, and below its {task.points} points")
        if task.edge_points and len(is_edge) < 2:
            raise BrokenSet(f"{task.id} has edge_points, so it needs both an EdgeCase and an ordinary case")


def judge_value(task: ValueTask, outcome: Outcome, *, only_form: bool = False) -> Verdict:
    """The verdict on a number, a choice, a model or predictions."""
    if outcome.kind == "untried":
        return Verdict(task, "untried", f"Replace the dots in `{task.name} = ...` with your answer.")
    try:
        if outcome.kind != "value":
            raise BadForm(str(outcome.detail))
        value = task.read(outcome.detail)
        if isinstance(task, Scored) and not only_form:
            earned, words = task.standing(value)
            status: Status = "right" if earned == task.points else "partly" if earned else "wrong"
            return Verdict(task, status, words, earned=earned)
    except BadForm as error:
        return Verdict(task, "wrong", f"It cannot be marked: {error}.")
    got = task.in_words(value)
    if only_form:
        return Verdict(task, "undecided", f"It has the right form. {task.advice}".rstrip(), got=got)
    try:
        faults = task.faults(value)
    except CannotJudge as error:
        return Verdict(task, "pending", str(error), got=got)
    if faults is None:
        return Verdict(task, "right")
    return Verdict(task, "wrong", "\n".join(faults), None, task.shown_solution(), got, "".join(faults[:1]))


def judge(task: Task, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Verdict:
    """Compare what an answer did on `cases` with what the solution does."""
    return judge_by(Key(task, cases), outcomes)


def judge_by(key: Key, outcomes: Sequence[Outcome]) -> Verdict:
    task, cases = key.task, key.cases
    if all(outcome.kind == "untried" for outcome in outcomes):
        return Verdict(task, "untried", "Replace `raise NotImplementedError()` with your code.")
    for outcome in outcomes:
        if outcome.kind == "borrowed":
            advice = f"Your answer calls {outcome.detail}, which does the task for you. Write your own."
            return Verdict(task, "borrowed", advice)
    if len(outcomes) != len(cases):  # there was no function to call
        return Verdict(task, "crashed", str(outcomes[0].detail))

    expected = [decode(outcome.detail) for outcome in key.solved]
    outcomes, values = list(outcomes), {}
    for i, outcome in enumerate(outcomes):
        try:
            if outcome.kind == "value":
                values[i] = decode_like(outcome.detail, expected[i])
        except NotPlain as error:
            outcomes[i] = Outcome("unreadable", str(error))
    failed = [
        i
        for i, case in enumerate(cases)
        if i not in values or not is_right(task, case, expected[i], values[i])
    ]
    if not failed:
        return Verdict(task, "right")
    # A second fault that only shows as NaN or a crash on some inputs should not hide the first.
    usable = [i for i, value in values.items() if not has_nan(value)]
    known, shown = _recognise(key, outcomes, failed, usable)
    mistake = remark = known.message if known else ""
    status: Status = "wrong"
    if shown not in values:
        status, remark = "crashed", f"{_why_no_value(outcomes[shown])}\n{mistake}".rstrip()
    elif not known and task.withhold:
        remark = "It does not meet every condition of the statement. Test each of them on this input."
    elif not known:
        # Where another answer than the solution's was accepted, there is no difference to explain.
        results = {
            i: Pair(expected[i] if i in failed or not task.accept else got, got, cases[i])
            for i, got in values.items()
        }
        found = diagnose(task, [results[i] for i in usable], len(cases)) if shown in usable else None
        mistake, remark = found or ("", describe(task, results[shown], len(failed), len(cases)))
    if all(isinstance(cases[i], EdgeCase) for i in failed):
        status = "partly"
    return Verdict(task, status, remark, cases[shown], expected[shown], values.get(shown), mistake, failed[0])


def is_right(task: Task, case: Case, expected: Any, got: Any) -> bool:
    if same(expected, got, task.rtol, task.atol):
        return True
    got = as_dict(got) if isinstance(expected, dict) else as_lists(got)
    try:
        with np.errstate(all="ignore"):
            return task.accept is not None and bool(task.accept(got, expected, **case))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # not even the right form
        return False


def _recognise(
    key: Key, outcomes: Sequence[Outcome], failed: list[int], usable: list[int]
) -> tuple[Mistake | None, int]:
    """The known mistake that gives these outcomes, and a case that shows it."""
    for compared in (range(len(outcomes)), usable):
        showing = [i for i in compared if i in failed]
        for mistake, theirs in key.mistaken:
            if showing and all(_alike(key.task, theirs[i], outcomes[i]) for i in compared):
                return mistake, showing[0]
    return None, failed[0]


def _alike(task: Task, ours: Outcome, theirs: Outcome) -> bool:
    if ours.kind == theirs.kind == "value":
        return same(decode(ours.detail), decode(theirs.detail), task.rtol, task.atol)
    # Two crashes are the same only in the same words: any typo can raise a TypeError.
    return ours.kind == theirs.kind and str(ours.detail).split("\n")[0] == str(theirs.detail).split("\n")[0]


def _why_no_value(outcome: Outcome) -> str:
    if outcome.kind == "untried":
        return "Your code reached a `raise NotImplementedError()`."
    if outcome.kind == "unreadable":
        return f"The result cannot be marked: {outcome.detail}. Return numbers, strings, arrays or lists."
    return str(outcome.detail)
