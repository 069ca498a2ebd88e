"""Grade the notebooks of a workspace that have changed."""

from pathlib import Path

from ._marks import Marks, TaskMark, begun_notebooks, read_marks, write_marks


def grade_changed(workspace: Path, *, again: bool = False) -> list[str]:
    """Store fresh marks as each notebook is done, and return the notebooks that were graded."""
    begun = begun_notebooks(workspace)
    marks = {name: each for name, each in read_marks(workspace).items() if name in begun}
    changed = [name for name in begun if again or name not in marks or marks[name].version != begun[name]]
    if not changed:
        return []
    from .._kernel import for_each  # the grader takes a second to import

    async def grade_one(name: str) -> None:
        marks[name] = await _marks_of(workspace / name, begun[name])
        write_marks(workspace, marks)

    for_each(grade_one, changed, jobs=2)  # a class server has many cores, and many learners
    return changed


async def _marks_of(path: Path, version: str) -> Marks:
    from ...checks._feedback import feedback
    from .._errors import CourseError
    from .._grading._examine import Rules, grade
    from .._grading._submissions import find_submissions
    from .._kernel import KernelLost

    try:
        [submission] = find_submissions([path])
        result = await grade(submission, Rules())
    except (CourseError, KernelLost, OSError) as error:
        return Marks("", notes=[f"{path.name}: the grader failed: {error}"])
    tasks = {each.task.id: TaskMark(each.status, each.score, feedback(each)) for each in result.verdicts}
    return Marks(version, result.exercise, tasks, result.notes)
