"""What several test modules share: the course's notebooks, and ways to make and run others."""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from warm_start import FORKS, run_module

from pgmcourse.checks import CheckFailed, check, task
from pgmcourse.checks.catalogue import set_names, tasks_of

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted(ROOT.glob("lectures/*.ipynb"))
LECTURES = [path for path in PAGES if not path.name.startswith("00")]
SOLUTIONS = sorted(ROOT.glob("solutions/*.ipynb"))
EXERCISES = sorted(ROOT.glob("exercises/*.ipynb"))
TOTAL = sum(
    int(points)
    for path in SOLUTIONS
    for points in re.findall(r"\"## \d+\. .* \((\d+) points?\)", path.read_text("utf-8"))
)
TRUSTING = [] if sys.platform == "linux" else ["--no-isolate"]  # elsewhere there is no sandbox
# A notebook's metadata, without which JupyterLab asks which kernel to start.
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


def each(paths, *, after_first=()):
    """Run a test once for each notebook, with the mark `after_first` on all but the first."""
    cases = [
        pytest.param(path, id=f"{path.parent.name}/{path.stem}", marks=after_first if position else ())
        for position, path in enumerate(paths)
    ]
    return pytest.mark.parametrize("path", cases)


def tasks_of_kind(*kinds):
    return [each for name in set_names() for each in tasks_of(name) if each.kind in kinds]


def each_task(*kinds):
    """Run a test once for each function task, or each of these kinds. `-k` finds it by its set's name."""
    tasks = tasks_of_kind(*kinds or ["function"])
    return pytest.mark.parametrize("task", tasks, ids=lambda each: f"{each.notebook.path.stem}.{each.name}")


def tasks_in(set_name):
    return SimpleNamespace(**{each.name: each for each in tasks_of(set_name)})


def rejected(task_id, answer):
    """The feedback on an answer that must fail, in one line."""
    with pytest.raises(CheckFailed) as failure:
        check(task_id, answer)
    return " ".join(str(failure.value).split())


def made_up_task(solution, points=1, hints=(), mistakes=(), **settings):
    """A task that belongs to no notebook."""
    made = task(hints=hints, mistakes=mistakes, **settings)
    made.id, made.points, made.solution = f"00.{solution.__name__}", points, solution
    return made


def read(path):
    return nbformat.read(path, as_version=4)


def sources(path, kind):
    return [cell.source for cell in read(path).cells if cell.cell_type == kind]


def is_folded(cell):
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def code(source, slide=None, **metadata):
    return nbformat.v4.new_code_cell(source, metadata=_with_slide_type(metadata, slide))


def prose(source, slide=None, **metadata):
    return nbformat.v4.new_markdown_cell(source, metadata=_with_slide_type(metadata, slide))


def _with_slide_type(metadata, slide):
    return metadata | ({"slideshow": {"slide_type": slide}} if slide else {})


def write(path, cells, metadata=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=dict(metadata)), path)
    return path


def pgmcourse(*arguments, cwd=ROOT, program=None):
    """Run the command as a user would. With `program`, as ("-m", "pgmcourse"), Python starts from nothing."""
    arguments = [*map(str, arguments), *(TRUSTING if arguments[:1] == ("grade",) else [])]
    if FORKS and not program:
        return run_module("pgmcourse", arguments, cwd, timeout=1800)
    command = [sys.executable, "-X", "utf8", *(program or ("-m", "pgmcourse")), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=1800, check=False)


def release_new_set(folder):
    """Write the set hw1 in an instructor's folder, and release it."""
    for command in (["new", "hw1"], ["release"]):
        run = pgmcourse(*command, cwd=folder)
        assert run.returncode == 0, run.stderr
    return folder
