"""Hashes of what a person puts into a file. Running a notebook, or reading it, changes none of them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._locations import content_root
from ._files import NotANotebook, read_notebook_json

# Jupyter and other editors write these by themselves, or to remember what is folded.
_AUTOMATIC_IN_NOTEBOOK = ("kernelspec", "language_info", "widgets", "vscode", "orig_nbformat")
_AUTOMATIC_IN_CELL = (
    "collapsed",
    "execution",
    "ExecuteTime",
    "jp-MarkdownHeadingCollapsed",
    "jupyter",
    "scrolled",
    "trusted",
)
# JupyterLab's property inspector fills these in as soon as it is opened.
_DEFAULTS = {"editable": True, "deletable": True, "slideshow": {"slide_type": ""}, "tags": []}


class Fingerprint(NamedTuple):
    """`text` covers the cells' types and sources. `extras` covers tags, metadata and attachments, if any."""

    text: str
    extras: str = ""


def fingerprint(path: Path) -> Fingerprint:
    if path.suffix != ".ipynb":
        return Fingerprint(hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest())
    try:
        notebook = read_notebook_json(path)
    except NotANotebook:
        return Fingerprint("damaged")
    # JupyterLab adds an empty cell when the last one is run.
    text = [[cell["cell_type"], cell["source"]] for cell in notebook["cells"] if cell["source"].strip()]
    of_cells = [[cell["source"], extras] for cell in notebook["cells"] if (extras := _extras(cell))]
    of_notebook = {key: v for key, v in notebook["metadata"].items() if key not in _AUTOMATIC_IN_NOTEBOOK}
    return Fingerprint(digest(text), digest([of_notebook, of_cells])[:16] if of_notebook or of_cells else "")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def grader_version(own_sets: Sequence[Path] = ()) -> str:
    """A hash of all the code that a mark depends on, apart from the learner's and the library's."""
    here = Path(__file__).resolve().parent
    folders = (here.parent / "checks", here / "grading", here / "running")
    paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    paths += sorted((content_root() / "solutions").glob("[0-9][0-9]_*.*")) + list(own_sets)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _extras(cell: dict[str, Any]) -> list[Any]:
    metadata = {
        key: value
        for key, value in cell["metadata"].items()
        if key not in _AUTOMATIC_IN_CELL and (key, value) not in _DEFAULTS.items()
    }
    attachments = cell.get("attachments") or {}
    return [metadata, attachments] if metadata or attachments else []
