"""The marks that were last given to a workspace's notebooks, and which notebooks have changed since."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..._writing import write_whole
from .._content import content_root, notebooks_in
from .._files import NotANotebook, read_notebook_json
from .._fingerprint import digest, grader_version
from .._workspace import STATE_FOLDER

MARKS_FILE = f"{STATE_FOLDER}/progress.json"
_FORMAT = 1
_WRITTEN_CHECK = re.compile(r'check\("[^"]+"\)')


@dataclass(frozen=True)
class TaskMark:
    status: str
    score: float
    feedback: str


@dataclass(frozen=True)
class Marks:
    """One notebook's marks, by task id. `version` is empty if it should be graded again whatever happens."""

    version: str
    exercise: str = ""
    tasks: dict[str, TaskMark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def on_set(self, number: str) -> list[TaskMark]:
        """A notebook may answer several sets."""
        return [mark for task_id, mark in self.tasks.items() if task_id[:2] == number]


def begun_notebooks(workspace: Path) -> dict[str, str]:
    """The notebooks in `exercises/` whose work is not a blank set's, each with its version.

    The version covers the notebook's code, its text if it has written tasks, and the checks, so it changes
    whenever the marks could.
    """
    blanks = {_work_digest(path) for path in notebooks_in(content_root() / "exercises")}
    checks = grader_version(modules_in(workspace))
    paths = [path.relative_to(workspace) for path in sorted(workspace.glob("exercises/**/*.ipynb"))]
    visible = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    codes = {path.as_posix(): _work_digest(workspace / path) for path in visible}
    return {name: digest([code, checks]) for name, code in codes.items() if code not in blanks}


def modules_in(workspace: Path) -> list[Path]:
    """The learner's own, which their answers may import."""
    found = [path for path in sorted(workspace.glob("exercises/**/*.py")) if path.is_file()]
    return [path for path in found if not any(part[0] == "." for part in path.relative_to(workspace).parts)]


def read_marks(workspace: Path) -> dict[str, Marks]:
    """By the notebook's path. Marks that cannot be read are simply given again."""
    try:
        stored = json.loads((workspace / MARKS_FILE).read_bytes())
        return {
            name: Marks(**each | {"tasks": {id_: TaskMark(**task) for id_, task in each["tasks"].items()}})
            for name, each in (stored["notebooks"] if stored["format"] == _FORMAT else {}).items()
        }
    except (FileNotFoundError, AttributeError, KeyError, TypeError, ValueError):
        return {}


def write_marks(workspace: Path, marks: dict[str, Marks]) -> None:
    stored = {"format": _FORMAT, "notebooks": {name: asdict(marks[name]) for name in sorted(marks)}}
    (workspace / STATE_FOLDER).mkdir(exist_ok=True)
    write_whole(workspace / MARKS_FILE, (json.dumps(stored, indent=1) + "\n").encode())


def _work_digest(path: Path) -> str:
    try:
        cells = read_notebook_json(path)["cells"]
    except (NotANotebook, OSError) as error:
        return digest(str(error))
    takes_words = any(_WRITTEN_CHECK.match(cell["source"]) for cell in cells)
    sources = [cell["source"].strip() for cell in cells if cell["cell_type"] == "code" or takes_words]
    return digest([source for source in sources if source])
