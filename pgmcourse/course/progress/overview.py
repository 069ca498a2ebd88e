"""Every set with its marks, and the next task. It runs no code, so the start page can show it at once."""

from dataclasses import dataclass, field
from pathlib import Path

from ...checks.notebook import CHECK_CALL, TASK_HEADING
from .._content import content_root, notebooks_in
from .._files import read_notebook_json
from ._marks import Marks, begun_notebooks, read_marks


@dataclass
class TaskProgress:
    """`cell` is the id of the cell that states the task."""

    id: str
    number: int
    title: str
    cell: str
    points: int
    status: str = "untried"
    score: float = 0
    feedback: str = ""


@dataclass
class SetProgress:
    """`path` is the notebook that counts, and `saved` the time of its last save if the set is begun."""

    number: str
    title: str
    path: str
    lecture: str  # empty if the set has none
    tasks: list[TaskProgress]
    points: int
    score: float = 0
    saved: float = 0
    notes: list[str] = field(default_factory=list)


@dataclass
class Overview:
    """`next` is a task's id. `changed` lists the notebooks whose marks are not up to date."""

    sets: list[SetProgress]
    score: float
    points: int
    next: str | None
    changed: list[str]
    problems: list[str]


def overview(workspace: Path) -> Overview:
    begun, stored = begun_notebooks(workspace), read_marks(workspace)
    marks = {name: stored[name] for name in begun if name in stored}
    sets = []
    for blank in sorted(notebooks_in(content_root() / "exercises"), key=_place):
        sets.append(exercise_set := _outline(blank))
        number = exercise_set.number
        saved = {n: (workspace / n).stat().st_mtime for n in marks if marks[n].on_set(number)}
        if saved:  # a learner who starts afresh renames their old notebook
            best = max(
                saved, key=lambda name: (sum(m.score for m in marks[name].on_set(number)), saved[name])
            )
            best = exercise_set.path if exercise_set.path in saved else best
            _enter(marks[best], exercise_set)
            if best != exercise_set.path or len(saved) > 1:
                exercise_set.notes = [f"these are the marks of {best}", *exercise_set.notes]
            exercise_set.path = best
            exercise_set.saved = saved[best] * any(task.status != "untried" for task in exercise_set.tasks)
    return Overview(
        sets,
        score=sum(each.score for each in sets),
        points=sum(each.points for each in sets),
        next=_next_task(sets),
        changed=[name for name in begun if name not in marks or marks[name].version != begun[name]],
        problems=[note for each in marks.values() if not each.exercise for note in each.notes],
    )


def _place(blank: Path) -> tuple[str, str]:
    """A problem set names, in its metadata, the set that it comes after."""
    return read_notebook_json(blank)["metadata"].get("pgmcourse", {}).get("after", blank.name[:2]), blank.name


def _outline(blank: Path) -> SetProgress:
    """A set's tasks, read from its blank notebook. Importing all the checks would take seconds."""
    cells, tasks = read_notebook_json(blank)["cells"], []
    for cell in cells:
        if heading := TASK_HEADING.search(cell["source"]):
            number, title, statement, points = int(heading[1]), heading[2], cell["id"], int(heading[3])
        elif check := CHECK_CALL.search(cell["source"]):
            tasks.append(TaskProgress(check[1], number, title, statement, points))
    name = cells[0]["source"].splitlines()[0].partition(" · ")[2]
    points = sum(task.points for task in tasks)
    lecture = f"lectures/{blank.name}" if (content_root() / "lectures" / blank.name).exists() else ""
    return SetProgress(blank.name[:2], name, f"exercises/{blank.name}", lecture, tasks, points)


def _enter(marks: Marks, exercise_set: SetProgress) -> None:
    for task in exercise_set.tasks:
        if mark := marks.tasks.get(task.id):
            task.status, task.score, task.feedback = mark.status, mark.score, mark.feedback
    exercise_set.score, exercise_set.notes = sum(task.score for task in exercise_set.tasks), marks.notes


def _next_task(sets: list[SetProgress]) -> str | None:
    """The first open task from the set that was worked on last, since a class may skip some sets."""
    latest = max(range(len(sets)), key=lambda position: sets[position].saved)
    tasks = [task for each in [*sets[latest:], *sets[:latest]] for task in each.tasks]
    return next((task.id for task in tasks if task.status not in ("right", "marked")), None)
