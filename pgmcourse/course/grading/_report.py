"""Show grades on screen, and write them for a spreadsheet."""

import csv
import io
import statistics
import textwrap
from collections.abc import Sequence
from functools import partial

from ._concerns import Concern, concerns_in, how_many
from ._gradebook import BY_HAND, by_exercise, by_student, is_blank, remarks, task_totals
from ._text import one_line
from .result import Result
from .spreadsheet import as_text

_COLUMNS = ("student", "exercise", "score", "max_score", "status", "note", "file", "student_id")
_WIDTH, _MAX_COLUMN, _MAX_ROWS_IN_FULL, _MAX_EXPLAINED = 100, 32, 30, 5


def screen_report(rows: Sequence[Result]) -> str:
    """The marks, a summary of each set that several students did, and who in a class needs a look."""
    is_class = len(by_student(rows)) > 1
    lines = _table(rows, in_full=not is_class or len(rows) <= _MAX_ROWS_IN_FULL)
    for exercise, own in by_exercise(rows).items():
        if len(own) > 1:
            lines += ["", f"{exercise}: {headline(own)}", *_task_lines(own)]
    if is_class:
        concerns = concerns_in(rows)
        lines += ["", how_many(concerns, rows), *(line for each in concerns for line in _concern_lines(each))]
    return "\n".join(lines)


def _table(rows: Sequence[Result], in_full: bool) -> list[str]:
    """In full, what lost points stands under each row. Otherwise a row is one line."""
    table = [("student", "exercise", "score", "status", "" if in_full else "lost")]
    for row in rows:
        mark = f"{row.score:g}{' + ?' * bool(row.pending)} / {row.max_score}" if row.verdicts else "-"
        name, lost = one_line(row.submission.student.name), "" if in_full else _lost_tasks(row)
        table.append((name, row.exercise or "-", mark, row.status, lost))
    widths = [min(max(map(len, column)), _MAX_COLUMN) for column in zip(*table, strict=True)]
    lines = []
    for cells, notes in zip(table, [[], *map(remarks, rows)], strict=True):
        lines.append(
            "   ".join(text.ljust(width) for text, width in zip(cells, widths, strict=True)).rstrip()
        )
        lines += [f"    {note}" for note in notes if in_full]
    return lines if in_full else [*lines, "", "Each row's full note goes to --csv FILE and --feedback DIR."]


def _lost_tasks(row: Result) -> str:
    lost = [
        verdict.task.name
        for verdict in row.verdicts
        if verdict.status != "pending" and verdict.score < verdict.task.points
    ]
    return "all: blank" if is_blank(row) else ", ".join(lost) if len(lost) < 3 else f"{len(lost)} tasks"


def _concern_lines(concern: Concern) -> list[str]:
    """Everyone is named, but only the first few with their reasons."""
    named = [(one_line(student.name), detail) for student, detail in concern.students.items()]
    first = [(name, detail) for name, detail in named if detail][:_MAX_EXPLAINED]
    explained = [f"{name}: {detail}" for name, detail in first]
    between = "; " if any("," in name for name, _ in named) else ", "
    if others := between.join(name for name, detail in named if (name, detail) not in first):
        explained.append(f"also {others}" if explained else others)
    heading = f"{concern.cause.title} ({len(named)}). {concern.cause.advice}"
    wrap = partial(textwrap.fill, width=_WIDTH, break_long_words=False, break_on_hyphens=False)
    indented = [wrap(text, initial_indent=" " * 4, subsequent_indent=" " * 6) for text in explained]
    return ["", wrap(heading), *indented]


def headline(rows: Sequence[Result]) -> str:
    scores, parts = [row.score for row in rows if not row.pending], []
    if scores:
        middle = f"mean {statistics.mean(scores):.1f} and median {statistics.median(scores):g}"
        parts.append(f"{len(scores)} graded, {middle} out of {rows[0].max_score}")
    return "; ".join([*parts, *[f"{len(rows) - len(scores)} pending"] * (len(scores) < len(rows))])


def _task_lines(rows: Sequence[Result]) -> list[str]:
    lines, totals = [], task_totals(rows)
    width = max(len(each.task.name) for each in totals)
    for each in totals:
        counts = [f"{each.statuses['right']} of {len(rows)} right"] * (each.task.kind != "written")
        words = {
            "partly": each.task.partly_words.removeprefix("right "),
            "marked": BY_HAND,
            "pending": "pending",
        }
        counts += [f"{each.statuses[status]} {words[status]}" for status in words if each.statuses[status]]
        lines.append(f"    {each.task.name:{width}}   {', '.join(counts) or 'nobody answered'}")
        lines += [f"        {count} × {message}" for message, count in each.mistakes.most_common(2)]
    return lines


def csv_report(rows: Sequence[Result]) -> bytes:
    task_ids = [verdict.task.id for own in by_exercise(rows).values() for verdict in own[0].verdicts]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_COLUMNS, *task_ids])
    for row in rows:
        student = row.submission.student
        points = {v.task.id: "pending" if v.status == "pending" else f"{v.score:g}" for v in row.verdicts}
        marks = (None if row.pending else f"{row.score:g}", row.max_score) if row.verdicts else (None, None)
        file = "" if row.submission.absent else str(row.submission.entry.path)
        texts = [" | ".join(remarks(row)), one_line(file), one_line(student.id)]
        start = [as_text(one_line(student.name)), row.exercise, *marks, row.status]
        writer.writerow([*start, *map(as_text, texts), *map(points.get, task_ids)])
    # Without the byte-order mark, Excel misreads names that are not ASCII.
    return text.getvalue().encode("utf-8-sig")
