"""Run one notebook, call its answers, and reach a verdict on each in this process."""

import threading
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from ...checks.attempt import Outcome
from ...checks.catalogue import is_public, tasks_of
from ...checks.plain import decode
from ...checks.tasks import EdgeCase, Task
from ...checks.values import ValueTask
from ...checks.verdict import Key, Verdict, judge_by, judge_value
from ..running.launcher import Launcher, RunnerFailed
from ..running.session import Lost, Session
from .own_sets import data_cells
from .reading import Script, definitions_in, modules_in, rebinds_after, released_cells
from .result import Marking, Rules

_IMPORT_SECONDS = 300
_TIMEOUTS_FOR_ALL_CELLS = 10
_ONLY_DEFINITIONS = 2  # a cell's losses. After one, only the statement to blame is left out
_END = 0  # in place of a cell's number
# Reading and judging change the warning filters, which all threads share.
DESK = threading.Lock()


@cache
def _key(task: Task, seed: int | None) -> Key:
    return Key(task, task.cases(seed))


def _may_try_again(task: ValueTask) -> bool:
    """Where the self-check gives the verdict, trying another value after a right one must cost nothing."""
    return is_public(task) and task.kind != "scored"


class Examination:
    """A function is tried wherever the notebook checks it, and at the end. Being right once is enough.

    A private value could be guessed that way, so only one counts: the last checked, or else the final one.
    Each time that a runner is lost, the cell or answer to blame is set aside and the rest is replayed.
    """

    def __init__(
        self, script: Script, exercises: list[str], rules: Rules, modules: Mapping[str, bytes]
    ) -> None:
        self._script, self._exercises, self._rules, self._modules = script, exercises, rules, modules
        self._tasks = {t.id: t for name in exercises for t in tasks_of(name) if t.kind != "written"}
        self._pinned: dict[str, str] = {}
        self._values: defaultdict[str, dict[int, Outcome]] = defaultdict(dict)  # by task, then by cell
        self._imports = [
            cell for name in exercises for cell in [*data_cells(name), *released_cells(name)[:1]]
        ]
        self._preload = [*modules_in(self._imports), *(g for t in self._tasks.values() for g in t.giveaways)]
        self._cells = script.cells_to_run(exercises)
        self._losses: Counter[int] = Counter()
        self._culprits: dict[int, int] = {}  # the statement at which each cell was first lost
        self._for_all_cells = _TIMEOUTS_FOR_ALL_CELLS * rules.limits.seconds
        self._seconds_in_cells = self._seconds_in_checks = 0.0
        self._problems: dict[int, str] = {}
        self._tried: set[tuple[str, str, int]] = set()
        self._judged: dict[str, tuple[list[Outcome], Verdict]] = {}
        self._verdicts: defaultdict[str, list[Verdict]] = defaultdict(list)
        self._stops: dict[str, tuple[int, str, Verdict]] = {}

    def run(self, launcher: Launcher) -> list[Marking]:
        self._examine(launcher)
        with DESK:
            return [self._marking(name) for name in self._exercises]

    def names_behind(self, task: Task) -> set[str]:
        return self._script.names_behind(task, self._cells)

    def value_of(self, task: ValueTask) -> Outcome | None:
        """The one that counts, if any has the right form."""
        values = self._values[task.id]
        usable = [n for n in values if judge_value(task, values[n], only_form=True).status == "undecided"]
        if _may_try_again(task):
            usable = [n for n in usable if judge_value(task, values[n]).status == "right"] or usable
        return values[max(usable)] if usable else None

    def retried(self, task: Task, steps: Sequence[Task], launcher: Launcher) -> Verdict:
        """The verdict on `task` in a run of its own, with the solutions of `steps` in place of the student's.

        The notebook's code can read those, so nothing of this verdict but its score may be shown.
        """
        with DESK:
            again = Examination(self._script, self._exercises, self._rules, self._modules)
            again._pinned = {step.name: step.notebook.source(step.name) for step in steps}
        again._tasks, again._seconds_in_cells = {task.id: task}, self._seconds_in_cells
        again._examine(launcher)
        self._seconds_in_cells = again._seconds_in_cells
        with DESK:
            return again._final_verdict(task)

    def _examine(self, launcher: Launcher) -> None:
        while True:
            with launcher.session(self._rules.limits, self._preload) as session:
                session.place(self._modules)
                self._import(session)
                try:
                    self._run_cells(session)
                    self._try_last_answers(session)
                    break
                except Lost:
                    launcher.require_working()

    def _import(self, session: Session) -> None:
        """The set's own imports are paid for off the clock, and survive any edit of their cell."""
        for source in self._imports:
            try:
                problem = (error := session.run(source, _IMPORT_SECONDS)[0]) and f"raised {error}"
            except Lost as lost:
                problem = str(lost)
            if problem:
                raise RunnerFailed(f"the set's own imports {problem}")
        for name, source in self._pinned.items():
            try:
                session.pin(name, source, _IMPORT_SECONDS)
            except Lost as lost:
                raise RunnerFailed(f"the set's own solution of {name} {lost}") from None

    def _run_cells(self, session: Session) -> None:
        for number in self._cells:
            if self._seconds_in_cells > self._for_all_cells and self._losses[number] < _ONLY_DEFINITIONS:
                self._losses[number] = _ONLY_DEFINITIONS
                self._problems[number] = "was cut to its definitions: the notebook had used all its time"
            if self._losses[number] > _ONLY_DEFINITIONS or self._seconds_in_cells > 2 * self._for_all_cells:
                continue
            for task_id in self._run_cell(session, number):
                is_open = task_id in self._tasks and task_id not in self._stops
                if is_open and self._seconds_in_checks < self._for_all_cells:
                    self._try(session, self._tasks[task_id], task_id, number)

    def _run_cell(self, session: Session, number: int) -> list[str]:
        source, seconds = self._cells[number], self._rules.limits.seconds
        try:
            if self._losses[number] == _ONLY_DEFINITIONS:
                with DESK:
                    source = definitions_in(source)
            without = [self._culprits[number]] if self._losses[number] == 1 else []
            error, checked = session.run(source, seconds, without)
        except Lost as lost:
            self._losses[number] += 1
            self._culprits.setdefault(number, session.statement)
            part = "that statement" if self._losses[number] == 1 else "all but its definitions"
            self._problems[number] = f"{lost}, and {part} was left out"
            self._seconds_in_cells += seconds  # a quick death also costs a replay
            raise
        self._seconds_in_cells += session.seconds
        if error and error != "NotImplementedError:" and not self._script.only_checks(number):
            asked = error.startswith("InputAskedFor")
            problem = "asked for input, and the grader types nothing" if asked else f"raised {error}"
            self._problems.setdefault(number, problem)
        return checked

    def _try_last_answers(self, session: Session) -> None:
        for task in self._tasks.values():
            with DESK:
                stop = self._stops.get(task.id)
                would_stop_again = stop and (stop[0] == _END or not rebinds_after(stop[0], self._cells))
            for name in [] if would_stop_again else self._script.names_of(task):
                self._try(session, task, name, _END)

    def _try(self, session: Session, task: Task, name: str, place: int) -> None:
        if (task.id, name, place) in self._tried or any(v.status == "right" for v in self._verdicts[task.id]):
            return
        self._tried.add((task.id, name, place))
        if task.kind == "function":
            self._call(session, task, name, place)
        elif outcome := session.read(name, self._rules.limits.seconds):
            self._values[task.id].setdefault(place, outcome)
        self._seconds_in_checks += session.seconds

    def _call(self, session: Session, task: Task, name: str, place: int) -> None:
        with DESK:
            key = _key(task, self._rules.seed)
        # Edge cases come last, so that one that never ends costs only their points.
        order = sorted(range(len(key.cases)), key=lambda i: isinstance(key.cases[i], EdgeCase))
        calls = session.call(
            name, [key.encoded[i] for i in order], task.giveaways, self._rules.limits.seconds
        )
        outcomes: dict[int, Outcome | None] = {}
        try:
            for outcome in calls:
                outcomes[order[len(outcomes)]] = outcome
        except Lost as lost:
            with DESK:
                verdict = self._stopped(key, outcomes, order[min(len(outcomes), len(order) - 1)], lost)
            self._verdicts[task.id].append(verdict)
            self._stops[task.id] = place, str(lost), verdict
            raise
        if called := [outcome for _, outcome in sorted(outcomes.items()) if outcome]:
            with DESK:
                self._verdicts[task.id].append(self._judge(key, called))

    def _stopped(self, key: Key, outcomes: Mapping[int, Outcome | None], running: int, lost: Lost) -> Verdict:
        remark, case = f"It {lost}.", key.cases[running]
        stop = Verdict(key.task, "crashed", remark, case, decode(key.solved[running].detail))
        if not isinstance(case, EdgeCase):
            return stop
        padded = [outcomes.get(i) or Outcome("crashed", remark) for i in range(len(key.cases))]
        return replace(stop, status="partly") if self._judge(key, padded).status == "partly" else stop

    def _judge(self, key: Key, outcomes: list[Outcome]) -> Verdict:
        before, verdict = self._judged.get(key.task.id, ([], None))
        if verdict is None or before != outcomes:
            try:
                verdict = judge_by(key, outcomes)
            except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
                verdict = Verdict(key.task, "crashed", "It gave no result that could be read.")
            self._judged[key.task.id] = outcomes, verdict
        return verdict

    def _marking(self, exercise: str) -> Marking:
        tasks = tasks_of(exercise)
        verdicts = [self._final_verdict(task) for task in tasks]
        notes = [f"cell {number} {problem}" for number, problem in sorted(self._problems.items())]
        lost = [verdict for verdict in verdicts if verdict.status not in ("right", "pending")]
        notes += [note for verdict in lost for note in self._about_lost(verdict)]
        notes += [note for task in tasks if isinstance(task, ValueTask) for note in self._about_value(task)]
        right = [v.task.name for v in verdicts if v.score and not self._script.has_check(v.task)]
        unchecked = [f"check cells edited or deleted, which costs nothing: {', '.join(right)}"] * bool(right)
        answers = {
            task.id: "\n\n".join(self._cells[n] for n in numbers)
            for task in tasks
            if (numbers := [n for n in self._script.answer_cells(task) if n in self._cells])
        }
        stopped = {
            id_: why for id_, (_, why, stop) in self._stops.items() if any(v is stop for v in verdicts)
        }
        return Marking(
            exercise, verdicts, [*notes, *self._script.oddities(tasks), *unchecked], answers, stopped
        )

    def _final_verdict(self, task: Task) -> Verdict:
        """The right one, or else the last that tells of an attempt."""
        if task.kind == "written":
            return Verdict(task, "pending")
        if isinstance(task, ValueTask) and (values := self._values[task.id]):
            return judge_value(task, self.value_of(task) or values[max(values)])
        if verdicts := self._verdicts[task.id]:
            return max(reversed(verdicts), key=lambda each: (each.score, each.status != "untried"))
        what = "a function" if task.kind == "function" else "a variable"
        undefined = Verdict(task, "crashed", f"No code cell defines {what} called {task.name}.")
        for number in self._script.answer_cells(task):
            if number in self._problems:
                return replace(undefined, remark=f"Its cell, number {number}, {self._problems[number]}.")
        return undefined

    def _about_value(self, task: ValueTask) -> list[str]:
        values = [judge_value(task, each, only_form=True).got for each in self._values[task.id].values()]
        several = len(set(values) - {None}) > 1 and not _may_try_again(task)
        return [f"{task.name} is given several values: the last that is checked counts"] * several

    def _about_lost(self, verdict: Verdict) -> list[str]:
        task = verdict.task
        notes = [
            f"cell {number} holds an answer to {task.name}, but is a Markdown or raw cell and so was not run"
            for number in self._script.text_cells(task)
        ]
        if verdict.status != "untried" and not self._script.has_check(task):
            notes.append(f"{task.name} has no check cell, so it was tried only after the last cell")
        if task.kind == "function" and verdict.first_failure >= len(_key(task, None).cases):
            notes.append(f"{task.name} is right on the self-check's inputs, but not on fresh ones")
        elif self._script.shows_a_pass(task):
            notes.append(f"a stored output shows {task.name} passing, but stored outputs earn nothing")
        return notes
