"""Find exercise sets and tasks. A set is two files of one name in `solutions/`: a notebook and a `.py` file.

The course's sets are known by their numbers. An instructor's own set is known by its whole name, and only
once it has been added, since loading it runs its code.
"""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .._locations import content_root
from .notebook import SET_MODULES, BrokenSet, SolutionsNotebook, solutions_notebook
from .tasks import Task


@dataclass(frozen=True, eq=False)
class OwnSet:
    """`path` is its `.py` file. Students have neither that nor the `hidden_files`."""

    name: str
    tasks: list[Task]
    path: Path | None = None
    data_files: Sequence[Path] = ()
    hidden_files: Sequence[Path] = ()


OWN_SETS: dict[str, OwnSet] = {}
NOT_OPENED = (
    "For your instructor's own set, first run the notebook's cell that calls open_set. "
    "If it is gone, copy it from a fresh copy of the notebook"
)


def course_set_names() -> list[str]:
    """The `NN_name` of each of the course's sets, in order."""
    files = sorted((content_root() / "solutions").glob("[0-9][0-9]_*.py"))
    return [path.stem for path in files if path.with_suffix(".ipynb").exists()]


def set_names() -> list[str]:
    return [*course_set_names(), *OWN_SETS]


def id_of_set(set_name: str) -> str:
    """What the ids of its tasks begin with."""
    return set_name if set_name in OWN_SETS else set_name[:2]


def tasks_of(set_name: str) -> list[Task]:
    if set_name in OWN_SETS:
        return OWN_SETS[set_name].tasks
    return load_set(content_root() / "solutions" / f"{set_name}.py")


def notebook_of(set_name: str) -> SolutionsNotebook:
    """The one that states its tasks. A reused task has its solution in another."""
    path = OWN_SETS[set_name].path if set_name in OWN_SETS else None
    return solutions_notebook((path or content_root() / "solutions" / f"{set_name}.py").with_suffix(".ipynb"))


def set_of(task: Task) -> str:
    """Its set's name, which is empty if that set is not known."""
    return next((name for name in set_names() if id_of_set(name) == task.id.partition(".")[0]), "")


def is_public(task: Task) -> bool:
    """Whether it is in one of the course's own sets, whose self-check says if a value is right."""
    return task.id.partition(".")[0] in map(id_of_set, course_set_names())


def tasks_before(task: Task) -> list[Task]:
    tasks = tasks_of(name) if (name := set_of(task)) else []
    return tasks[: tasks.index(task)] if task in tasks else []


def find_task(task_id: str) -> Task:
    if not isinstance(task_id, str):
        raise TypeError('task_id comes first and is a string, such as "03.bernoulli_mle"')
    prefix = task_id.partition(".")[0]
    known = [task for name in set_names() if id_of_set(name) == prefix for task in tasks_of(name)]
    for task in known:
        if task.id == task_id:
            return task
    if known:
        raise ValueError(f"there is no task {task_id!r}; that set has {', '.join(t.id for t in known)}")
    raise ValueError(
        f'there is no task {task_id!r}; an id starts with its set\'s number: "03.bernoulli_mle". '
        + NOT_OPENED
    )


def reuse(task_id: str) -> Task:
    """One of the course's tasks, for a set of your own. Assign it to the name that it has there.

    >>> poisson_rate = reuse("03.poisson_rate")
    """
    original = find_task(task_id)
    reused = replace(original)
    reused.notebook = original.notebook
    return reused


@cache
def load_set(path: Path) -> list[Task]:
    """The tasks of one of the course's sets, in the order of its notebook."""
    return _tasks_in(_run(path), path, prefix=path.stem[:2])


def load_own_set(path: Path) -> OwnSet:
    """Reads both files afresh, since their author may have just changed them."""
    if name_is_taken(path.stem):
        raise BrokenSet(f"{path}: the course has a set called {path.stem}. Give yours another name")
    solutions_notebook.cache_clear()
    names = _run(path)
    given, hidden = (_files_in(names, variable, path) for variable in ("DATA", "HIDDEN_DATA"))
    for both in set(given) & set(hidden):
        raise BrokenSet(f"{path} lists {both.name} in HIDDEN_DATA, but also in DATA, which students get")
    solutions_notebook(path.with_suffix(".ipynb")).has_data_files = bool(given or hidden)
    return OwnSet(path.stem, _tasks_in(names, path, prefix=path.stem), path, given, hidden)


def _files_in(names: dict[str, Any], variable: str, path: Path) -> list[Path]:
    files = [path.with_name(name) for name in names.get(variable, [])]
    for missing in (file for file in files if not file.is_file()):
        raise BrokenSet(f"{path} lists {missing.name} in {variable}, but there is no such file beside it")
    return files


def add_own_set(own: OwnSet) -> None:
    OWN_SETS[own.name] = own


def name_is_taken(name: str) -> bool:
    return any(name.lower() in (theirs, theirs[:2]) for theirs in course_set_names())


def _run(path: Path) -> dict[str, Any]:
    """From its source each time, since a cached compilation can miss an edit made in the same second."""
    names: dict[str, Any] = {"__name__": f"{SET_MODULES}.{path.stem}", "__file__": str(path)}
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), names)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        raise BrokenSet(f"{path}{f', line {lines[-1]}' if lines else ''}: {error}") from error
    return names


def _tasks_in(names: dict[str, Any], path: Path, prefix: str) -> list[Task]:
    notebook = solutions_notebook(path.with_suffix(".ipynb"))
    tasks = {f"{prefix}.{name}": task for name, task in names.items() if isinstance(task, Task)}
    for task_id in sorted(tasks.keys() ^ notebook.sections.keys()):
        lacking = f"{notebook.path} has no check cell" if task_id in tasks else f"{path} has no task"
        raise BrokenSet(f"{lacking} for {task_id}")
    for task_id, task in tasks.items():
        if not task.id:
            task.notebook = notebook
        elif not task_id.endswith(f".{task.name}"):
            raise BrokenSet(f"{path}: {task.id} must be reused under its own name, {task.name}")
        else:
            notebook.supply(task.name, task.notebook.source(task.name))
        task.id, task.points = task_id, notebook.sections[task_id].points
    return [tasks[task_id] for task_id in notebook.sections]
