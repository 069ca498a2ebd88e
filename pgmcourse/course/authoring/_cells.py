"""Find a task's cell in a notebook."""

from pathlib import Path

from nbformat import NotebookNode

from ...checks.tasks import Task
from .._errors import CourseError


def answer_cell(notebook: NotebookNode, task: Task, path: Path) -> NotebookNode:
    for cell in notebook.cells:
        if cell.cell_type == "code" and f"def {task.name}(" in cell.source:
            return cell
    raise CourseError(f"{path} has no cell that defines {task.name}")
