"""A student's notebook, with the feedback added as cells."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from ...checks.feedback import feedback, paragraph
from ...checks.verdict import Verdict
from .._files import NotANotebook, parse_notebook, require_notebook_size
from ._entries import Entry
from ._gradebook import UNFINISHED
from ._text import without_paths
from .pages import notes_for_student
from .result import Result
from .writing import RETURNED

_FIRST_LINE = f"{RETURNED}, version 1 -->"
_MOST_CHARACTERS = 20_000

Cell = dict[str, Any]


def annotated(rows: Sequence[Result]) -> bytes:
    """For the rows of one file. If that is no notebook, the feedback stands alone."""
    notebook = _notebook_in(rows[0].submission.entry)
    theirs = [cell for cell in notebook["cells"] if not cell["source"].startswith(RETURNED)]
    cells = [_cell("## Feedback", _summary(row)) for row in rows]
    after: defaultdict[int, list[Cell]] = defaultdict(list)
    for verdict in (verdict for row in rows for verdict in row.verdicts):
        place = _check_cell(verdict, theirs)
        (cells if place is None else after[place]).append(_cell("**Feedback**", _about(verdict)))
    cells += [each for place, cell in enumerate(theirs) for each in (cell, *after[place])]
    _give_ids(cells)
    return json.dumps(notebook | {"cells": cells}, indent=1).encode()


def _notebook_in(entry: Entry) -> dict[str, Any]:
    try:
        require_notebook_size(entry.path, entry.size)
        return parse_notebook(entry.path, entry.read())
    except (NotANotebook, OSError):
        return parse_notebook(PurePath(), b'{"cells": []}')


def _check_cell(verdict: Verdict, cells: list[Cell]) -> int | None:
    call = re.compile(rf"""check\(\s*["']{re.escape(verdict.task.id)}["']""")
    places = [
        n for n, cell in enumerate(cells) if cell["cell_type"] == "code" and call.search(cell["source"])
    ]
    return max(places, default=None)


def _summary(row: Result) -> str:
    if row.verdicts:
        so_far = " so far" * (row.status != "graded")
        lines = [f"{row.exercise}: {row.score:g} of {row.max_score:g} points{so_far}."]
        if waiting := [verdict.task.name for verdict in row.verdicts if verdict.status == "pending"]:
            lines.append(f"Not marked yet: {', '.join(waiting)}.")
        lines.append("Each task's feedback follows its check. Cells are numbered as you handed them in.")
    elif row.status in UNFINISHED:
        lines = ["No mark yet: the grader did not finish. This is not a zero. Ask your instructor."]
    else:
        lines = [f"No mark for this file: {row.status}. This is not a zero. Ask your instructor."]
    return "\n".join([*lines, *map(paragraph, notes_for_student(row))])


def _about(verdict: Verdict) -> str:
    hints = verdict.task.hints if verdict.status != "pending" and verdict.score < verdict.task.points else []
    text = without_paths(feedback(verdict)[:_MOST_CHARACTERS])
    return "\n".join([text, *(paragraph(f"Hint {n}: {hint}") for n, hint in enumerate(hints, 1))])


def _cell(title: str, text: str) -> Cell:
    """Nothing in the text can close a fence that is longer than its own, so none of it is rendered."""
    fence = "`" * (max(map(len, re.findall("`+", text + " ``"))) + 1)
    source = f"{_FIRST_LINE}\n{title}\n\n{fence}text\n{text}\n{fence}"
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _give_ids(cells: list[Cell]) -> None:
    """The format wants a different one for each cell, which older notebooks lack."""
    taken, used = {str(cell.get("id")) for cell in cells}, set()
    free = (id_ for n in range(2 * len(cells)) if (id_ := f"cell-{n}") not in taken)
    for cell in cells:
        if not isinstance(cell.get("id"), str) or cell["id"] in used:
            cell["id"] = next(free)
        used.add(cell["id"])
