"""Find exercise sets and tasks. A set is two files in `solutions/`: `NN_name.ipynb` and `NN_name.py`."""

import importlib.util
from functools import cache
from pathlib import Path

from .._locations import content_root
from .notebook import SET_MODULES, solutions_notebook
from .tasks import Task


def set_files() -> list[Path]:
    return sorted((content_root() / "solutions").glob("[0-9][0-9]_*.py"))


def set_names() -> list[str]:
    """The `NN_name` of every exercise set, in order."""
    return [path.stem for path in set_files()]


def tasks_of(set_name: str) -> list[Task]:
    return load_set(content_root() / "solutions" / f"{set_name}.py")


@cache
def load_set(path: Path) -> list[Task]:
    """The tasks of one set, in the order of its notebook."""
    notebook = solutions_notebook(path.with_suffix(".ipynb"))
    spec = importlib.util.spec_from_file_location(f"{SET_MODULES}.{path.stem}", path)
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    tasks = {f"{path.stem[:2]}.{name}": task for name, task in vars(module).items() if isinstance(task, Task)}
    if unpaired := sorted(tasks.keys() ^ notebook.points.keys()):
        raise ValueError(
            f"{unpaired[0]} needs both a task in {path} and a check cell in the notebook beside it"
        )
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
