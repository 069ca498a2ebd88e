"""Generate `exercises/` from `solutions/`, with nbgrader's metadata and its preprocessors."""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode, from_dict

from ..checks.catalogue import load_set
from ..checks.notebook import CHECK_CALL, BrokenSet
from ..checks.verdict import Key
from ._content import notebooks_in
from ._errors import CourseError, require_teach_extra
from ._files import notebook_bytes, read_notebook, read_notebook_json

_STEPS = (
    "LockCells",
    "ClearSolutions",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ClearOutput",
    "ComputeChecksums",
    "CheckCellMetadata",
)


def pending_exercises(root: Path) -> dict[Path, bytes]:
    """Each file that is missing or out of step, and what it should hold."""
    solutions = notebooks_in(root / "solutions")
    for exercise in notebooks_in(root / "exercises"):
        if root / "solutions" / exercise.name not in solutions:
            raise CourseError(f"{exercise} has no solution of the same name: add one, or delete the exercise")
    for tasks in (root / "solutions").glob("[0-9][0-9]_*.py"):
        if tasks.with_suffix(".ipynb") not in solutions:
            raise CourseError(f"{tasks} has no notebook of the same name: add one, or delete this file")
    wanted = {root / "exercises" / path.name: exercise_from(path) for path in solutions}
    for path in solutions:
        stored = nbformat.v4.to_notebook_json(read_notebook_json(path))  # with its outputs
        if (marked := _with_marks(copy.deepcopy(stored), path)) != stored:
            wanted[path] = notebook_bytes(marked)
    return {path: text for path, text in wanted.items() if not path.exists() or path.read_bytes() != text}


def exercise_from(solution: Path) -> bytes:
    require_teach_extra("release", "nbgrader")
    from nbgrader import preprocessors

    notebook = _with_marks(read_notebook(solution), solution)
    try:
        for step in _STEPS:
            notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    except Exception as error:  # nbgrader raises several unrelated types for a bad marker or bad metadata
        raise CourseError(f"{solution}: {error}") from None
    notebook.metadata.pop("celltoolbar", None)
    # With this tag, "Run All" goes on past a task that is not solved yet.
    answered = False
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            answered = True
        elif answered and cell.cell_type == "code":
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
    return notebook_bytes(notebook)


def _with_marks(notebook: NotebookNode, solution: Path) -> NotebookNode:
    """The notebook, with the metadata by which nbgrader knows each task's answer, check and points."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    checks = {call[1]: cell for cell in code if (call := CHECK_CALL.search(cell.source))}
    if not checks:
        return notebook
    if not (tasks_file := solution.with_suffix(".py")).exists():
        raise CourseError(f"{solution} needs its tasks beside it, in {tasks_file.name}")
    try:
        tasks = load_set(tasks_file)
        for task in tasks:  # so that a solution that crashes, or an edit that no longer fits, is found now
            _ = Key(task, task.cases()[:1]).solved, task.mistakes
    except BrokenSet as error:
        raise CourseError(str(error)) from None
    for task in tasks:
        answer = next(cell for cell in code if f"def {task.name}(" in cell.source)
        _mark(answer, grade_id=task.name, solution=True, grade=False, locked=False)
        _mark(
            checks[task.id],
            grade_id=f"check_{task.name}",
            solution=False,
            grade=True,
            locked=True,
            points=task.points,
        )
    return notebook


def _mark(cell: NotebookNode, **marks: object) -> None:
    cell.metadata.nbgrader = from_dict({"schema_version": 3} | cell.metadata.get("nbgrader", {}) | marks)
