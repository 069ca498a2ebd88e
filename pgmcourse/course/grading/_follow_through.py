"""A step is not lost because one that it builds on was wrong."""

import json
from dataclasses import replace

from ...checks.attempt import Outcome, hand_over
from ...checks.tasks import Task
from ...checks.values import BadForm, ValueTask
from ...checks.verdict import Verdict
from ..running.launcher import Launcher
from ..running.session import Lost
from ._examine import DESK, Examination
from .own_sets import data_cells
from .result import Marking, Rules


def followed_through(marking: Marking, examination: Examination, rules: Rules, launcher: Launcher) -> Marking:
    verdicts, stopped = list(marking.verdicts), dict(marking.stopped)
    for position, verdict in enumerate(marking.verdicts):
        if verdict.status in ("right", "untried", "pending") or verdict.task.kind == "scored":
            continue
        earlier, better = marking.verdicts[:position], None
        if isinstance(verdict.task, ValueTask) and verdict.task.kind != "model":
            better = _from_their_values(verdict.task, earlier, marking.exercise, examination, rules, launcher)
        better = better or _with_right_steps(verdict, earlier, examination, launcher)
        if better:
            verdicts[position] = better
            stopped.pop(verdict.task.id, None)
    mended = tuple(f"{v.task.name} is right on the" for v in verdicts if v.status == "right")
    notes = [note for note in marking.notes if not note.startswith(mended)]
    return replace(marking, verdicts=verdicts, stopped=stopped, notes=notes)


def _with_right_steps(
    verdict: Verdict, earlier: list[Verdict], examination: Examination, launcher: Launcher
) -> Verdict | None:
    """For code that uses the student's own faulty answers."""
    with DESK:
        used = examination.names_behind(verdict.task)
    steps = [v.task for v in earlier if v.status not in ("right", "pending") and v.task.name in used]
    if not steps or (again := examination.retried(verdict.task, steps, launcher)).score <= verdict.score:
        return None
    state = "right" if again.status == "right" else verdict.task.partly_words
    remark = (
        f"It is {state} once {_names(steps)} {'are' if steps[1:] else 'is'} right, so that is not lost twice."
    )
    return Verdict(verdict.task, again.status, remark)


def _from_their_values(
    task: ValueTask,
    earlier: list[Verdict],
    exercise: str,
    examination: Examination,
    rules: Rules,
    launcher: Launcher,
) -> Verdict | None:
    """For a result worked on paper: the solution is worked again from the student's earlier answers."""
    with DESK:
        used = task.notebook.names_behind(task.name)
        steps = [v.task for v in earlier if isinstance(v.task, ValueTask) and v.task.name in used]
        theirs = {s: s.read(value.detail) for s in steps if (value := examination.value_of(s))}
        if not (answer := examination.value_of(task)) or not theirs:
            return None
        instead = {step.name: _expression(hand_over(value)) for step, value in theirs.items()}
        source = task.notebook.source(task.name, instead=instead)
    # A student's number could make the solution run for ever, so it too runs within the limits.
    with launcher.session(rules.limits) as session:
        try:
            errors = [session.run(cell, rules.limits.seconds)[0] for cell in [*data_cells(exercise), source]]
            worked = session.read(task.name, rules.limits.seconds)
        except Lost:
            launcher.require_working()
            return None
    with DESK:
        try:
            expected = task.read(worked.detail if worked and not any(errors) else None)
        except BadForm:
            return None
        # Zeros, or one number throughout, follow from each other with no work.
        is_trivial = task.kind == "number" and (
            expected == 0 or any(expected == each for each in theirs.values())
        )
        if is_trivial or not task.agree(expected, task.read(answer.detail)):
            return None
        remark = (
            f"It follows from your own {_names(list(theirs))}. The model answer is {task.shown_solution()}."
        )
    return Verdict(task, "right", remark)


def _expression(value: Outcome) -> str:
    text = json.dumps(value.detail)
    return (
        f"__import__('pgmcourse.checks.packing', fromlist=['*']).unpack(__import__('json').loads({text!r}))"
    )


def _names(tasks: list[Task]) -> str:
    return " and ".join(task.name for task in tasks)
