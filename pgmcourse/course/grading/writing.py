"""What a student wrote: their answers in words, and all the cells that are their own."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ...checks.catalogue import notebook_of, tasks_of
from ...checks.notebook import TASK_HEADING
from ...checks.tasks import Task
from ...checks.verdict import Verdict
from .._fingerprint import digest
from .own_sets import OPENING_CELL
from .reading import BLANK_TEXT, marks_itself, released_cells
from .result import Marking

Cell = dict[str, Any]

RETURNED = "<!-- pgmcourse feedback"  # in the text of a cell that we added, since editors may drop metadata
_MOST_TEXT, _MOST_PICTURES = 100_000, 8_000_000  # characters, for one answer
_EMPTY = "Nothing is written under this question."
_SOLUTION = re.compile(r"#+ *BEGIN SOLUTION.*?END SOLUTION[^\n]*", re.DOTALL)
_BLANK = re.compile(rf"# YOUR CODE HERE\s+raise NotImplementedError\(\)|(\w+ = \.\.\.  # )?{BLANK_TEXT}")
_PICTURES = ("image/png", "image/jpeg")


@dataclass(frozen=True)
class Writing:
    """Both are Markdown. `answers` has an entry, which may be empty, for each written task's id."""

    answers: dict[str, str]
    own_cells: str

    @classmethod
    def of(cls, cells: list[Cell], exercises: list[str]) -> "Writing":
        own = [_own_part(cell, exercises) for cell in cells]
        answers = {
            task.id: _as_markdown([own[n] for n in _section(task, name, cells)], with_pictures=True)
            for name in exercises
            for task in tasks_of(name)
            if task.kind == "written"
        }
        return cls(answers, _as_markdown(own, with_pictures=False))

    def entered_in(self, marking: Marking, has_other_files: bool) -> Marking:
        """An empty answer may be in any other cell or file, so it is "not tried" only if nothing else is."""
        verdicts = []
        for verdict in marking.verdicts:
            if self.answers.get(verdict.task.id) == "":
                is_blank = not (self.own_cells or has_other_files)
                verdict = Verdict(verdict.task, "untried") if is_blank else replace(verdict, remark=_EMPTY)
            verdicts.append(verdict)
        return replace(marking, verdicts=verdicts, answers=marking.answers | self.answers)


def without_pictures(text: str) -> str:
    return re.sub(r"data:image/\w+;base64,[\w+/=]*", "a picture", text)


def _section(task: Task, exercise: str, cells: list[Cell]) -> list[int]:
    """From the question, and any copy of it, to the next one.

    With no heading, it starts at its answer's cell, or after the check before.
    """
    sections = notebook_of(exercise).sections
    headings = {
        n: (int(h[1]), h[2]) for n, cell in enumerate(cells) if (h := TASK_HEADING.search(cell["source"]))
    }
    same = [n for n in headings if headings[n] == sections[task.id][:2]]
    checks = [n for n, cell in enumerate(cells) if re.match(r"(# *hint|check)\(", cell["source"].strip())]
    ours = [n for n in checks if re.search(rf"""["']{re.escape(task.id)}["']""", cells[n]["source"])]
    named = [n for n, cell in enumerate(cells) if f"'grade_id': {task.name!r}" in repr(cell["metadata"])]
    after_last_task = [max([n + 1 for n in checks if n < ours[0]], default=0)] if ours else []
    others = [n for n in headings if n not in same and any(headings[n] == s[:2] for s in sections.values())]
    others += [n for n in checks if n not in ours]
    found = set()
    for start in same or named or after_last_task:
        span = range(start, min([n for n in others if n > start], default=len(cells)))
        # Code after the set's last cell is for other tasks.
        total = min([n for n in span if cells[n]["source"].startswith("show_total(")], default=span.stop)
        found |= {n for n in span if n < total or cells[n]["cell_type"] != "code"}
    return sorted(found)


@cache
def _handed_out(exercise: str) -> tuple[set[str], list[str]]:
    """Its cells, and the pieces of text that a student may have typed around."""
    cells = [(kind, source.strip()) for kind, source in notebook_of(exercise).cells]
    questions = [text for kind, text in cells if kind != "code" and TASK_HEADING.search(text)]
    paragraphs = [part for text in questions for part in text.split("\n\n") if len(part) > 20]
    given = {_SOLUTION.sub("", text).strip() for _, text in cells} | set(released_cells(exercise))
    hints = {text.removeprefix("# ") for text in given if text.startswith("# hint(")}
    return given | hints, [*questions, *paragraphs]


def _own_part(cell: Cell, exercises: list[str]) -> Cell:
    source = cell["source"].strip()
    for given, pieces in map(_handed_out, exercises):
        if (
            _BLANK.sub("", source).strip() in given
            or OPENING_CELL.fullmatch(source)
            or source.startswith(RETURNED)
            or marks_itself(source)
        ):
            source = ""
        if cell["cell_type"] != "code":
            for piece in [*(pieces if TASK_HEADING.search(source) else []), BLANK_TEXT]:
                source = source.replace(piece, "").strip()
    return cell | {"source": source}


def _as_markdown(cells: list[Cell], *, with_pictures: bool) -> str:
    parts, room, room_for_pictures = [], _MOST_TEXT, _MOST_PICTURES * with_pictures
    for cell in (cell for cell in cells if cell["source"]):
        is_code = cell["cell_type"] == "code"
        printed = [text for output in _dicts(cell.get("outputs")) if (text := _printed(output))]
        text, room = cell["source"][:room], max(0, room - len(cell["source"]))
        parts.append(_fenced(text) if is_code else re.sub(r"!\[[^\]\n]*\]\(attachment:[^)\n]*\)", "", text))
        attached = cell["attachments"].values() if isinstance(cell.get("attachments"), dict) else []
        unshown = [each for each in _dicts(list(attached)) if not each.keys() & set(_PICTURES)]
        parts += [
            f"[A picture that cannot be shown here, {digest(each)[:6]}: see the notebook.]"
            for each in unshown
        ]
        parts += [_fenced("".join(printed)[:2000])] if printed and with_pictures else []
        for picture in _pictures_in(cell):
            room_for_pictures -= len(picture)
            parts.append(
                f"![a picture]({picture})" if room_for_pictures >= 0 else "[A picture: see the notebook.]"
            )
        if not room:
            parts.append("[The rest is too long to show: see the notebook.]")
            break
    return "\n\n".join(filter(str.strip, parts)).encode(errors="replace").decode()


def _fenced(code: str) -> str:
    fence = "`" * (3 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code}\n{fence}"


def _printed(output: Cell) -> str:
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    return (
        ""
        if any(kind in data for kind in _PICTURES)
        else _joined(output.get("text") or data.get("text/plain"))
    )


def _pictures_in(cell: Cell) -> list[str]:
    """Pasted ones, and the figures that its code drew."""
    attachments = cell["attachments"] if isinstance(cell.get("attachments"), dict) else {}
    bundles = _dicts([*attachments.values(), *(output.get("data") for output in _dicts(cell.get("outputs")))])
    return [
        f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', _joined(bundle[kind]))}"
        for bundle in bundles
        for kind in _PICTURES
        if kind in bundle
    ]


def _dicts(items: Any) -> list[Cell]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
