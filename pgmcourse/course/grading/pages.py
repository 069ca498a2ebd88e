"""A feedback page for each student, and a summary page for the instructor."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import jinja2

from ... import __version__
from ..._writing import write_whole
from ...checks.catalogue import id_of_set, notebook_of
from ...checks.feedback import particulars
from ...checks.verdict import Verdict
from ._concerns import concerns_in, how_many
from ._earlier_pages import earlier_pages, place_for, set_aside
from ._gradebook import (
    UNFINISHED,
    TaskTotals,
    by_exercise,
    by_student,
    is_blank,
    losses,
    notes_of,
    task_totals,
)
from ._report import headline
from ._text import one_line, without_paths
from .reading import released_cells
from .result import Result, Rules
from .submissions import Student
from .writing import without_pictures

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_LABELS = {
    "right": "right",
    "partly": "partly right",
    "wrong": "wrong",
    "crashed": "crashed",
    "borrowed": "borrowed",
    "untried": "not tried",
    "marked": "marked by hand",
    "pending": "pending",
}


def write_pages(rows: Sequence[Result], folder: Path, rules: Rules) -> Path:
    """Write every page, and return the summary's path. Earlier pages are set aside; nothing is replaced."""
    students, earlier = by_student(rows), earlier_pages(folder)
    others = {path.name.casefold(): path.name for path in set(folder.iterdir()) - set(earlier)}
    taken = set(others)
    summary = _free_name("_summary", taken)
    names = {student: _free_name(_stem_for(student.name), taken) for student in students}
    wanted = ["_summary", *(_stem_for(student.name) for student in students)]
    place = place_for(earlier) if earlier else None

    pages = {names[student]: student_page(student, own, rules) for student, own in students.items()}
    pages[summary] = (
        _templates(rules)
        .get_template("summary.html")
        .render(
            rows=rows,
            names=names,
            concerns=concerns_in(rows),
            sets=[
                (name, own, task_totals(own), Counter(int(row.score) for row in own if not row.pending))
                for name, own in by_exercise(rows).items()
            ],
            earlier=earlier,
            place=place,
            in_the_way=sorted(
                {others[key] for stem in wanted if (key := f"{stem}.html".casefold()) in others}
            ),
        )
    )
    if place:  # only now, so that a failure above leaves the folder as it was
        set_aside(earlier, place)
    for name, page in pages.items():
        write_whole(folder / name, page.encode("utf-8", errors="replace"))
    return folder / summary


def student_page(student: Student, rows: Sequence[Result], rules: Rules) -> str:
    return _templates(rules).get_template("student.html").render(student=student, rows=rows)


@cache
def _templates(rules: Rules) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    templates.globals |= {"labels": _LABELS, "rules": rules, "version": __version__, "unfinished": UNFINISHED}
    templates.globals["id_of_set"] = id_of_set
    templates.filters |= {
        "blank": is_blank,
        "call_of": _call_of,
        "columns": _columns,
        "headline": headline,
        "how_many": how_many,
        "losses": losses,
        "notes": notes_of,
        "notes_for_student": notes_for_student,
        "points": "{:g}".format,
        "as_text": without_pictures,
        "one_line": one_line,
        "own_code": _own_code,
        "title_of": lambda row, verdict: notebook_of(row.exercise).sections[verdict.task.id].title,
        "without_paths": without_paths,
    }
    return templates


def notes_for_student(row: Result) -> list[str]:
    """The notes on whose work it is may name classmates, and the grader's own errors are no help."""
    if row.status in (*UNFINISHED, "missing"):
        return []
    own = [without_paths(note[:2000]) for note in row.notes if note not in row.submission.notes]
    return notes_of(replace(row, notes=own))


def _own_code(row: Result, verdict: Verdict) -> str:
    """The cell with their answer, unless it is still as it was handed out."""
    source = row.answers.get(verdict.task.id, "").strip()
    return "" if source in released_cells(row.exercise) else source


def _call_of(verdict: Verdict) -> list[tuple[str, str]]:
    """The input and results as the self-check shows them, but with the wrapping left to the browser."""
    return [(label, without_paths(text[:5000])) for label, text in particulars(verdict)]


def _columns(totals: Sequence[TaskTotals]) -> dict[str, str]:
    """The statuses that most sets never have are left out of the summary unless they occur."""
    rare = {"partly": "partly", "marked": "by hand", "pending": "pending"}
    occurring = {status for each in totals for status in each.statuses}
    return {s: rare.get(s, label) for s, label in _LABELS.items() if s in occurring or s not in rare}


def _stem_for(name: str) -> str:
    stem = re.sub(r"[^\w-]+", "_", one_line(name)).strip("_-")[:50] or "student"
    return f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def _free_name(stem: str, taken: set[str]) -> str:
    """Some file systems ignore case, so names must differ by more."""
    name, copy = f"{stem}.html", 1
    while name.casefold() in taken:
        name = f"{stem}-{(copy := copy + 1)}.html"
    taken.add(name.casefold())
    return name
