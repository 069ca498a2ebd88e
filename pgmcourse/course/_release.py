"""Generate `exercises/` from `solutions/` with nbgrader's preprocessors."""

from pathlib import Path

from ._content import notebooks_in
from ._errors import CourseError, require_teach_extra
from ._files import notebook_bytes, read_notebook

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
    """Each file of `exercises/` that is missing or out of step, and what it should hold."""
    solutions = notebooks_in(root / "solutions")
    for exercise in notebooks_in(root / "exercises"):
        if root / "solutions" / exercise.name not in solutions:
            raise CourseError(f"{exercise} has no solution of the same name: add one, or delete the exercise")
    wanted = {root / "exercises" / path.name: exercise_from(path) for path in solutions}
    return {path: text for path, text in wanted.items() if not path.exists() or path.read_bytes() != text}


def exercise_from(solution: Path) -> bytes:
    require_teach_extra("release", "nbgrader")
    from nbgrader import preprocessors

    notebook = read_notebook(solution)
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
