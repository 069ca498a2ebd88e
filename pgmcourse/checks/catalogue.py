"""Find exercise sets and tasks. A set is two files in `solutions/`: `NN_name.ipynb` and `NN_name.py`."""

import importlib.util
import traceback
from functools import cache
from pathlib import Path

from .._locations import content_root
from .notebook import SET_MODULES, BrokenSet, solutions_notebook
from .tasks import Task


def set_names() -> list[str]:
    """The `NN_name` of every exercise set, in order."""
    files = sorted((content_root() / "solutions").glob("[0-9][0-9]_*.py"))
    return [path.stem for path in files if path.with_suffix(".ipynb").exists()]


def tasks_of(set_name: str) -> list[Task]:
    return load_set(content_root() / "solutions" / f"{set_name}.py")


@cache
def load_set(path: Path) -> list[Task]:
    """The tasks of one set, in the order of its notebook."""
    notebook = solutions_notebook(path.with_suffix(".ipynb"))
    spec = importlib.util.spec_from_file_location(f"{SET_MODULES}.{path.stem}", path)
    assert spec and spec.loader
    try:
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        raise BrokenSet(f"{path}{f', line {lines[-1]}' if lines else ''}: {error}") from error
    tasks = {f"{path.stem[:2]}.{name}": task for name, task in vars(module).items() if isinstance(task, Task)}
    for task_id in sorted(tasks.keys() ^ notebook.points.keys()):
        lacking = f"{notebook.path} has no check cell" if task_id in tasks else f"{path} has no task"
        raise BrokenSet(f"{lacking} for {task_id}")
    for task_id, task in tasks.items():
        task.id, task.points, task.notebook = task_id, notebook.points[task_id], notebook
    return [tasks[task_id] for task_id in notebook.points]


def find_task(task_id: str) -> Task:
    if not isinstance(task_id, str):
        raise TypeError('task_id comes first and is a string, such as "03.bernoulli_mle"')
    known = [task for name in set_names() if name[:2] == task_id[:2] for task in tasks_of(name)]
    for task in known:
        if task.id == task_id:
            return task
    if known:
        raise ValueError(f"there is no task {task_id!r}; that set has {', '.join(t.id for t in known)}")
    raise ValueError(f'there is no task {task_id!r}; an id starts with its set\'s number: "03.bernoulli_mle"')
