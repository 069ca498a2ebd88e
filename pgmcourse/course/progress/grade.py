"""Grade the notebooks of a workspace that have changed."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ._marks import Marks, TaskMark, begun_notebooks, modules_in, read_marks, write_marks

if TYPE_CHECKING:
    from ...checks.verdict import Verdict
    from ..grading.result import Result

_JOBS = 2  # a class server has many cores, and many learners


def grade_changed(workspace: Path, *, again: bool = False) -> list[str]:
    """Store fresh marks as each notebook is done, and return the notebooks that were graded."""
    begun = begun_notebooks(workspace)
    marks = {name: each for name, each in read_marks(workspace).items() if name in begun}
    changed = {n: begun[n] for n in begun if again or n not in marks or marks[n].version != begun[n]}
    for name, fresh in _fresh_marks(workspace, changed) if changed else ():
        marks[name] = fresh
        write_marks(workspace, marks)
    return list(changed)


def _fresh_marks(workspace: Path, versions: dict[str, str]) -> Iterator[tuple[str, Marks]]:
    from ..running.launcher import Launcher

    with closing(Launcher()) as launcher:  # it warms up while the grader is imported
        from ..grading.grader import grade_each
        from ..grading.result import Rules
        from ..grading.safety import use_sandbox
        from ..grading.submissions import find_submissions
        from ..running.limits import Limits

        names = list(versions)
        rules = Rules(limits=Limits(isolate=use_sandbox(launcher, None, [workspace], [])))
        modules = tuple(find_submissions([path])[0].entry for path in modules_in(workspace))
        submissions = [replace(find_submissions([workspace / name])[0], beside=modules) for name in names]
        for position, results in grade_each(submissions, rules, launcher, _JOBS):
            first = results[0]
            version = "" if first.status == "not graded" else versions[names[position]]
            tasks = {each.task.id: _mark(each, result) for result in results for each in result.verdicts}
            yield names[position], Marks(version, first.exercise, tasks, first.notes)


def _mark(verdict: "Verdict", result: "Result") -> TaskMark:
    """A written answer has the learner's own mark. A right value is withheld, so that they can try again."""
    from ...checks.feedback import feedback
    from ...checks.tasks import Written
    from ..self_marking import own_mark

    if not isinstance(task := verdict.task, Written):
        said = verdict if task.kind == "function" else replace(verdict, expected=None)
        return TaskMark(verdict.status, verdict.score, feedback(said))
    if (points := own_mark(task, result.script.code.values() if result.script else [])) is not None:
        return TaskMark("marked", points, "")
    if not result.answers.get(task.id):
        return TaskMark("untried", 0, "")
    return TaskMark("pending", 0, f'It is answered. To mark it, run mark_yourself("{task.id}") below it.')
