"""Run one notebook, call its answers, and reach a verdict on each in this process."""

import asyncio
import json
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ...checks._attempt import Outcome, answer_request
from ...checks._catalogue import tasks_of
from ...checks._self_check import GRADING_VARIABLE
from ...checks._task import Task
from ...checks._verdict import Key, Verdict, judge_by
from .._confinement import Confinement
from .._files import NotANotebook, parse_notebook, require_notebook_size
from .._kernel import Kernel, KernelLost, error_in, launch
from ._entries import Entry
from ._reading import Script, definitions_in, released_cells
from ._submissions import Submission

_MAX_REPLY_BYTES = 50_000_000
_WARM_UP_SECONDS = 300
_TIMEOUTS_FOR_ALL_CELLS = 10
# Output is never read, and an endless stream of it would swamp the connection. `exit()` would end the kernel
# only later, during an innocent cell. A `!pip install` left over from Colab would change the grader's Python.
_WARM_UP = """
import os, sys
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
exit = quit = sys.exit
get_ipython().system = get_ipython().display_pub.publish = lambda *_, **__: None
get_ipython().ast_node_interactivity = "none"
del os, sys
import pgmcourse.checks as _
"""
# Slow work is done beside the event loop, which must go on keeping the other notebooks' time and memory.
_DESK = ThreadPoolExecutor(max_workers=1)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Rules:
    seed: int = 0
    timeout: float = 30
    confinement: Confinement = field(default_factory=Confinement)


@dataclass(frozen=True)
class Result:
    """What became of one file. One that was not graded has no verdicts. `answers` is code, by task id."""

    submission: Submission
    status: str
    exercise: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)  # by task id, as in "ran for more than 30 s"

    @property
    def score(self) -> int:
        return sum(verdict.score for verdict in self.verdicts)

    @property
    def max_score(self) -> int:
        return sum(verdict.task.points for verdict in self.verdicts)


def ungraded(submission: Submission, status: str, reason: str) -> Result:
    return Result(submission, status, notes=[f"{submission.entry.path.name}: {reason}"])


async def grade(submission: Submission, rules: Rules) -> Result:
    if submission.entry.refusal:
        return ungraded(submission, "refused", submission.entry.refusal)
    try:
        script = await _at_desk(_read, submission.entry)
    except NotANotebook as error:
        return ungraded(submission, "not a notebook", error.reason)
    except OSError as error:
        return ungraded(submission, "unreadable", str(error.strerror))
    if (exercise := await _at_desk(script.exercise)) is None:
        return ungraded(submission, "not an exercise", "the notebook holds none of the course's tasks")
    examination = await _at_desk(_Examination, script, exercise, rules)
    await examination.run()
    notes = await _at_desk(examination.notes)
    tasks = tasks_of(exercise)
    answers = {
        task.id: examination.cells[n]
        for task in tasks
        for n in script.answer_cells(task)
        if n in examination.cells
    }
    return Result(submission, "graded", exercise, examination.verdicts, notes, answers)


async def _at_desk(work: Callable[..., Value], *arguments: Any) -> Value:
    return await asyncio.get_running_loop().run_in_executor(_DESK, work, *arguments)


def _read(entry: Entry) -> Script:
    require_notebook_size(entry.path, entry.size)
    return Script.of(parse_notebook(entry.path, entry.read())["cells"])


@cache
def _key(task: Task, seed: int | None) -> Key:
    return Key(task, task.cases(seed))


class _Examination:
    """Each time that a kernel is lost, the cell or task to blame is set aside and the rest is replayed."""

    def __init__(self, script: Script, exercise: str, rules: Rules) -> None:
        self._script, self._tasks, self._rules = script, tasks_of(exercise), rules
        self._imports = released_cells(exercise)[:1]
        self.cells = script.cells_to_run(exercise)
        self._losses = dict.fromkeys(self.cells, 0)  # after one, a cell is cut to its definitions
        self._seconds_left = _TIMEOUTS_FOR_ALL_CELLS * rules.timeout
        self._problems: dict[int, str] = {}
        self.verdicts: list[Verdict] = []

    async def run(self) -> None:
        while len(self.verdicts) < len(self._tasks):
            with tempfile.TemporaryDirectory(prefix="pgm-grade-", ignore_cleanup_errors=True) as scratch:
                folder, grading = Path(scratch), {GRADING_VARIABLE: "1"}
                async with launch(folder, environment=grading, confinement=self._rules.confinement) as kernel:
                    # The set's own imports are paid for off the clock, and survive any edit of their cell.
                    for source in (_WARM_UP, *self._imports):
                        if error := error_in(await kernel.run(source, _WARM_UP_SECONDS)):
                            raise KernelLost(f"raised {error} before any of the student's code had run")
                    if await self._run_cells(kernel):
                        await self._run_tasks(kernel, folder)

    def notes(self) -> list[str]:
        notes = [f"cell {number} {problem}" for number, problem in sorted(self._problems.items())]
        for verdict in self.verdicts:
            if verdict.status != "right":
                notes += self._about_lost(verdict)
        return [*notes, *self._script.oddities(self._tasks)]

    def _about_lost(self, verdict: Verdict) -> list[str]:
        task = verdict.task
        notes = [
            f"cell {number} holds an answer to {task.name}, but is a Markdown or raw cell and so was not run"
            for number in self._script.text_cells(task)
        ]
        if verdict.first_failure >= len(_key(task, None).cases):
            notes.append(f"{task.name} is right on the self-check's inputs, but not on fresh ones")
        elif self._script.shows_a_pass(task):
            notes.append(f"a stored output shows {task.name} passing, but stored outputs earn nothing")
        return notes

    async def _run_cells(self, kernel: Kernel) -> bool:
        """Run the notebook from the top, and say whether the kernel survived."""
        for number, source in self.cells.items():
            if self._seconds_left < 0 and not self._losses[number]:
                self._losses[number] = 1
                self._problems[number] = "was cut to its definitions: the notebook had used all its time"
            if (
                self._losses[number] > 1
                or self._seconds_left < -_TIMEOUTS_FOR_ALL_CELLS * self._rules.timeout
            ):
                continue
            started = time.monotonic()
            try:
                await self._run_cell(kernel, number, source)
            except KernelLost as lost:
                self._losses[number] += 1
                self._problems[number] = f"{lost} and was left out"
                self._seconds_left -= self._rules.timeout  # a quick death also costs a new kernel
                return False
            self._seconds_left -= time.monotonic() - started
        return True

    async def _run_cell(self, kernel: Kernel, number: int, source: str) -> None:
        """An error or a loss should not cost the definitions that share its cell."""
        if not (was_lost := bool(self._losses[number])):
            if not (error := error_in(await kernel.run(source, self._rules.timeout))):
                return
            if error.startswith("StdinNotImplementedError"):
                self._problems[number] = "asked for input, and the grader types nothing"
            elif error != "NotImplementedError:":
                self._problems[number] = f"raised {error}"
        each = await _at_desk(lambda: definitions_in(source, constants=was_lost))
        await kernel.run(f"for _ in {each!r}: get_ipython().run_cell(_, silent=True)", self._rules.timeout)

    async def _run_tasks(self, kernel: Kernel, scratch: Path) -> None:
        for task in self._tasks[len(self.verdicts) :]:
            try:
                self.verdicts.append(await self._examine(task, kernel, scratch))
            except KernelLost as lost:
                self.verdicts.append(Verdict(task, "crashed", f"It {lost}."))
                return

    async def _examine(self, task: Task, kernel: Kernel, scratch: Path) -> Verdict:
        key, reply = await _at_desk(_key, task, self._rules.seed), scratch / f".{task.id}.json"
        request = json.dumps({"name": task.name, "cases": key.encoded, "giveaways": list(task.giveaways)})
        # The notebook may have rebound any ordinary name, `globals` among them.
        serve = f"__import__({answer_request.__module__!r}, fromlist=['*']).{answer_request.__name__}"
        call = f"{serve}((lambda: 0).__globals__, {request!r}, {str(reply)!r})"
        error = error_in(await kernel.run(call, self._rules.timeout))
        try:
            outcomes = await _at_desk(_outcomes_in, reply)
            return await _at_desk(judge_by, key, outcomes) if outcomes else self._undefined(task)
        except (OSError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
            return Verdict(task, "crashed", f"It gave no result that could be read. {error or ''}".strip())

    def _undefined(self, task: Task) -> Verdict:
        for number in self._script.answer_cells(task):
            if number in self._problems:
                return Verdict(task, "crashed", f"Its cell, number {number}, {self._problems[number]}.")
        return Verdict(task, "crashed", f"No code cell defines a function called {task.name}.")


def _outcomes_in(reply: Path) -> list[Outcome]:
    """The student's code could have put a link or a pipe here, so neither is followed or waited for."""
    wary = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    with open(reply, "rb", opener=lambda path, flags: os.open(path, flags | wary)) as file:
        return [Outcome(*outcome) for outcome in json.loads(file.read(_MAX_REPLY_BYTES))]
