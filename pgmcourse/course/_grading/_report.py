"""Show grades on screen, and write them for a spreadsheet."""

import csv
import io
import statistics
from collections.abc import Sequence

from ._gradebook import by_exercise, one_line, remarks, task_totals
from ._result import Result

_COLUMNS = ("student", "exercise", "score", "max_score", "status", "note", "file", "student_id")
_FORMULA_STARTS = ("=", "+", "-", "@")


def screen_report(rows: Sequence[Result]) -> str:
    """A table with what lost points under each row, then a summary of each set that several students did."""
    table = [("student", "exercise", "score", "status")]
    for row in rows:
        mark = f"{row.score} / {row.max_score}" if row.verdicts else "-"
        table.append((one_line(row.submission.student.name), row.exercise or "-", mark, row.status))
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = []
    for cells, notes in zip(table, [[], *map(remarks, rows)], strict=True):
        lines.append(
            "   ".join(text.ljust(width) for text, width in zip(cells, widths, strict=True)).rstrip()
        )
        lines += [f"    {note}" for note in notes]
    for exercise, own in by_exercise(rows).items():
        if len(own) > 1:
            lines += ["", f"{exercise}: {headline(own)}", *_task_lines(own)]
    if len(rows) > 1 and (missing := sum(not row.verdicts for row in rows)):
        lines += ["", f"Rows with no score, which need a look: {missing}"]
    return "\n".join(lines)


def headline(rows: Sequence[Result]) -> str:
    scores = [row.score for row in rows]
    middle = f"mean {statistics.mean(scores):.1f} and median {statistics.median(scores):g}"
    return f"{len(rows)} graded, {middle} out of {rows[0].max_score}"


def _task_lines(rows: Sequence[Result]) -> list[str]:
    lines, totals = [], task_totals(rows)
    width = max(len(each.task.name) for each in totals)
    for each in totals:
        lines.append(f"    {each.task.name:{width}}   {each.statuses['right']} of {len(rows)} right")
        lines += [f"        {count} × {message}" for message, count in each.mistakes.most_common(2)]
    return lines


def csv_report(rows: Sequence[Result]) -> bytes:
    task_ids = [verdict.task.id for own in by_exercise(rows).values() for verdict in own[0].verdicts]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_COLUMNS, *task_ids])
    for row in rows:
        student, points = row.submission.student, {verdict.task.id: verdict.score for verdict in row.verdicts}
        marks = (row.score, row.max_score) if row.verdicts else (None, None)
        texts = [" | ".join(remarks(row)), one_line(str(row.submission.entry.path)), one_line(student.id)]
        start = [_as_text(one_line(student.name)), row.exercise, *marks, row.status]
        writer.writerow([*start, *map(_as_text, texts), *map(points.get, task_ids)])
    # Without the byte-order mark, Excel misreads names that are not ASCII.
    return text.getvalue().encode("utf-8-sig")


def _as_text(line: str) -> str:
    """Text that a spreadsheet will not run as a formula, even one that splits the row at semicolons."""
    for start in _FORMULA_STARTS:
        line = line.replace(f";{start}", f";'{start}")
    return f"'{line}" if line.startswith(_FORMULA_STARTS) else line
