"""A feedback page for each student, and a summary page for the instructor."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import jinja2

from ... import __version__
from ..._writing import write_whole
from ...checks._feedback import feedback
from ...checks._verdict import Verdict
from ._gradebook import by_exercise, notes_of, one_line, task_totals
from ._report import headline
from ._result import Result, Rules
from ._submissions import Student

_OURS = b'<meta name="generator" content="pgmcourse grade">'
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_LABELS = {
    "right": "right",
    "wrong": "wrong",
    "crashed": "crashed",
    "borrowed": "borrowed",
    "untried": "not tried",
}


def write_pages(rows: Sequence[Result], folder: Path, rules: Rules) -> Path:
    """Write every page, and return the summary's path. A file that we did not write is never replaced."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"one_line": one_line, "notes": notes_of, "details": _details, "headline": headline}
    by_student: defaultdict[Student, list[Result]] = defaultdict(list)
    for row in rows:
        by_student[row.submission.student].append(row)
    taken = {path.stem.casefold() for path in folder.glob("*.html") if not is_our_page(path)}
    summary = folder / _free_name("_summary", taken)
    names = {student: _free_name(_stem_for(student.name), taken) for student in by_student}

    def write(path: Path, template: str, **values: object) -> None:
        page = templates.get_template(template).render(labels=_LABELS, **values)
        write_whole(path, page.encode("utf-8", errors="replace"))

    for student, own in by_student.items():
        write(folder / names[student], "student.html", student=student, rows=own)
    sets = [
        (name, own, task_totals(own), Counter(r.score for r in own))
        for name, own in by_exercise(rows).items()
    ]
    write(summary, "summary.html", sets=sets, rows=rows, names=names, rules=rules, version=__version__)
    return summary


def is_our_page(path: Path) -> bool:
    if path.suffix != ".html" or not path.is_file():
        return False
    with path.open("rb") as file:
        return _OURS in file.read(300)


def _details(verdict: Verdict) -> str:
    """The self-check's feedback, without its heading."""
    return "\n".join(line.removeprefix("  ") for line in feedback(verdict).splitlines()[1:])[:10_000]


def _stem_for(name: str) -> str:
    stem = re.sub(r"[^\w-]+", "_", one_line(name)).strip("_-")[:50] or "student"
    return f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def _free_name(stem: str, taken: set[str]) -> str:
    """Some file systems ignore case, so names must differ by more."""
    name, copy = stem, 1
    while name.casefold() in taken:
        name = f"{stem}-{(copy := copy + 1)}"
    taken.add(name.casefold())
    return f"{name}.html"
