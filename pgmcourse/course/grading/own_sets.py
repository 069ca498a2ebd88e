"""An instructor's own sets: finding them in the folder that is named, and the cell that opens one."""

import re
from functools import cache
from pathlib import Path

from ...checks.catalogue import OWN_SETS, OwnSet, add_own_set, load_own_set
from ...checks.notebook import BrokenSet, solutions_notebook
from ...checks.sealed import seal
from ...checks.verdict import require_working
from .._errors import CourseError

_COMMENT = "# Run this cell first. It holds the checks, the hints and any data files.\n"
OPENING_CELL = re.compile(
    rf"({re.escape(_COMMENT)})?from pgmcourse\.checks import open_set\s+"
    r'open_set\((["\'][\w-]+\.py["\']|"""[\w+/=\s]*""")\)'
)


def opening_cell(sealed: str) -> str:
    return f'{_COMMENT}from pgmcourse.checks import open_set\n\nopen_set("""\n{sealed}""")'


def is_own_set(notebook: Path) -> bool:
    """The ids of its tasks begin with its whole name, where the course's begin with a number."""
    if not notebook.with_suffix(".py").exists():
        return False
    numbered = re.match(r"(\d\d)_", notebook.name)
    return not (
        numbered and all(id_.startswith(f"{numbered[1]}.") for id_ in solutions_notebook(notebook).sections)
    )


def add_sets_in(folder: Path) -> None:
    """`folder` is where `pgmcourse new` was run, or its `solutions` folder."""
    solutions = (folder / "solutions" if (folder / "solutions").is_dir() else folder).resolve()
    try:
        notebooks = list(filter(is_own_set, sorted(solutions.glob("*.ipynb"))))
        for notebook in notebooks:
            add_own_set(own := load_own_set(notebook.with_suffix(".py")))
            for task in own.tasks:
                require_working(task)
    except BrokenSet as error:
        raise CourseError(str(error)) from None
    if not notebooks:
        raise CourseError(f"{folder} holds no set of your own: name the folder where you ran pgmcourse new")


def data_cells(set_name: str) -> list[str]:
    """Code that writes the set's data files, so that a mark never depends on a student's copy of them."""
    own = OWN_SETS.get(set_name)
    return [_data_cell(own)] if own and own.data_files else []


@cache
def _data_cell(own: OwnSet) -> str:
    """Packed once for the whole class."""
    return opening_cell(seal(own.name, [], own.data_files))


def own_set_files() -> list[Path]:
    """All that the marks of the added sets depend on, and that the sandbox must hide."""
    paths = [(own.path, [*own.data_files, *own.hidden_files]) for own in OWN_SETS.values() if own.path]
    return [file for path, data in paths for file in (path, path.with_suffix(".ipynb"), *data)]
