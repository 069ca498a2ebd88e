"""From a result for each file to a row for each student and exercise set, and to totals for each task."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...checks.tasks import Task
from ...checks.verdict import Verdict
from ._text import first_few, one_line
from .result import Result
from .submissions import Student

UNFINISHED = ("not graded", "interrupted")  # through no fault of the student's
BY_HAND = "marked by hand"
_MAX_NOTES, _MAX_FILES = 40, 3
_EXPORTS = {
    ".py": "a script exported from the notebook",
    ".html": "a web page exported from the notebook",
    ".htm": "a web page exported from the notebook",
    ".pdf": "a PDF export or a scan",
}
# What was typed into Moodle's or Canvas's box, and Blackboard's receipt.
_PLATFORMS_OWN = re.compile(r"(onlinetext|_\d+_(text|link))\.html$|_\d{4}(-\d\d){5}\.txt$")


@dataclass(frozen=True)
class TaskTotals:
    """How many students had each status on a task, and how many made each named mistake."""

    task: Task
    statuses: Counter[str]
    mistakes: Counter[str]


def with_guesses_pending(results: Sequence[Result]) -> list[Result]:
    """The best attempt counts, so a notebook for each option would always find the right one."""
    wrong = {
        (result.submission.student, verdict.task): f"{_name(result)} has {verdict.got}"
        for result in results
        for verdict in result.verdicts
        if verdict.task.kind in ("number", "choice") and verdict.status == "wrong" and verdict.got
    }

    def judged(verdict: Verdict, student: Student) -> Verdict:
        if verdict.status == "right" and (other := wrong.get((student, verdict.task))):
            return Verdict(
                verdict.task, "pending", f"It is right here, but {other}. Only one answer can count."
            )
        return verdict

    return [replace(r, verdicts=[judged(v, r.submission.student) for v in r.verdicts]) for r in results]


def rows_from(results: Sequence[Result]) -> list[Result]:
    """Of several attempts at one set, the best counts. A student's other files are mentioned."""
    imported = {path for result in results for path in result.modules.paths}
    results = [result for result in results if result.submission.entry.path not in imported]
    return [row for own in by_student(results).values() for row in _rows_of_one(own)]


def _rows_of_one(results: list[Result]) -> list[Result]:
    graded = [result for result in results if result.verdicts]
    other_sets = [result for result in results if result.status == "wrong set"]
    extras = [result for result in results if _is_extra(result)]
    # A notebook that failed may be the answer to another set, so it must not vanish into a note.
    failed = [r for r in results if not (r.verdicts or r.status == "wrong set" or _is_extra(r))]
    failed.sort(key=lambda result: result.status not in UNFINISHED)
    if not graded:
        return [_row_with_no_score([*failed, *other_sets, *extras])]
    unfinished = [_name(result) for result in failed if result.status in UNFINISHED]
    rows = []
    for attempts in by_exercise(graded).values():
        row = _best_of(attempts)
        row = replace(row, notes=[*row.notes, *_about_other_sets(other_sets), *_about_extras(extras)])
        if unfinished:
            warning = f"not final: a better attempt may be in {first_few(unfinished, 3)}, not yet graded"
            row = replace(row, status="provisional", notes=[warning, *row.notes])
        rows.append(row)
    return [*rows, _row_with_no_score(failed)] if failed else rows


def _best_of(attempts: list[Result]) -> Result:
    best = max(reversed(attempts), key=lambda r: (r.score + r.pending, not r.submission.late, not r.pending))
    if best.pending:  # it could still come out on top
        best = replace(best, status="pending")
    names = list(map(_name, attempts))
    if len(set(names)) < len(names):
        names = ["/".join(each.submission.entry.parts) for each in attempts]
    marks = [
        f"{name}{' (late)' * each.submission.late} scored {each.score:g}{' so far' * bool(each.pending)}"
        for name, each in zip(names, attempts, strict=True)
    ]
    several = [f"{len(attempts)} attempts, and the best counts: {', '.join(marks)}"] * (len(attempts) > 1)
    late = ["the platform marked it late, and this score is before any penalty"] * best.submission.late
    return _row(best, [*several, *late, *best.notes], attempts)


def _row_with_no_score(results: list[Result]) -> Result:
    """The first result gives the status."""
    other_sets = [result for result in results if result.status == "wrong set"]
    if len(other_sets) > _MAX_FILES:
        reasons = [_reason(result) for result in results if result.status != "wrong set"]
        reasons += _about_other_sets(other_sets)
    else:
        reasons = list(map(_reason, results))
    late = ["the platform marked it late"] * results[0].submission.late
    return _row(results[0], [*reasons, *late], results)


def _row(result: Result, notes: list[str], sources: list[Result]) -> Result:
    """The notes on whose work it is come from every file behind the row."""
    whose = tuple(dict.fromkeys(note for each in sources for note in each.submission.notes))
    if result.submission.stranger:
        whose = ("matches nobody on the roster", *whose)
    return replace(result, submission=replace(result.submission, notes=whose), notes=[*whose, *notes])


def _reason(result: Result) -> str:
    if kind := _export_kind(result):
        return f"{_name(result)}: the file is {kind}, which the grader does not mark; hand in the .ipynb file"
    return "; ".join(result.notes)


def _about_other_sets(results: list[Result]) -> list[str]:
    if len(results) > 1:
        return [f"not counted: {len(results)} notebooks that answer other sets than the one that is due"]
    return [f"not counted: {_reason(result)}" for result in results]


def _about_extras(results: list[Result]) -> list[str]:
    if len(results) > _MAX_FILES:
        return [f"not graded: {first_few(list(map(_name, results)), _MAX_FILES)}"]
    return [
        f"not graded: {_name(each)}, {kind}"
        if (kind := _export_kind(each))
        else f"not graded: {_reason(each) if each.submission.entry.is_work else _name(each)}"
        for each in results
    ]


def _export_kind(result: Result) -> str | None:
    path = result.submission.entry.path
    if result.status != "not a notebook":
        return None
    return "text from the platform" if _PLATFORMS_OWN.search(path.name) else _EXPORTS.get(path.suffix.lower())


def _is_extra(result: Result) -> bool:
    is_notebook = result.submission.entry.path.suffix.lower() == ".ipynb"
    return result.status == "not an exercise" or (result.status == "not a notebook" and not is_notebook)


def _name(result: Result) -> str:
    return result.submission.entry.path.name


def is_blank(row: Result) -> bool:
    return {verdict.status for verdict in row.verdicts} == {"untried"}


def remarks(row: Result) -> list[str]:
    """What lost points, then the row's notes."""
    return [*losses(row), *notes_of(row)]


def losses(row: Result) -> list[str]:
    if is_blank(row):
        return ["blank: no task was tried"]
    untried = [verdict.task.name for verdict in row.verdicts if verdict.status == "untried"]
    lost = [_loss(verdict) for verdict in row.verdicts if verdict.status not in ("right", "untried")]
    waiting = f"{row.score:g} so far, and up to {row.pending} more from a marker"
    return [
        *[waiting] * bool(row.pending),
        *map(one_line, lost),
        *[f"not tried: {', '.join(untried)}"] * bool(untried),
    ]


def _loss(verdict: Verdict) -> str:
    name, hand = verdict.task.name, verdict.by_hand
    if hand and verdict.status == "marked":
        return f"{name}: {BY_HAND}, {verdict.score:g} of {verdict.task.points}. {hand.reason}"
    if verdict.status == "pending":
        return f"{name}: pending" + (f", since {hand.flag}" if hand and hand.flag else "")
    words = verdict.task.partly_words if verdict.status == "partly" else verdict.status
    return f"{name}: {words}. {verdict.remark}"


def notes_of(row: Result) -> list[str]:
    more = [f"and {len(row.notes) - _MAX_NOTES:,} more notes"] * (len(row.notes) > _MAX_NOTES)
    return [*map(one_line, row.notes[:_MAX_NOTES]), *more]


def by_student(rows: Sequence[Result]) -> dict[Student, list[Result]]:
    found: defaultdict[Student, list[Result]] = defaultdict(list)
    for row in rows:
        found[row.submission.student].append(row)
    return dict(found)


def by_exercise(rows: Sequence[Result]) -> dict[str, list[Result]]:
    return {
        name: [row for row in rows if row.exercise == name]
        for name in sorted({row.exercise for row in rows} - {""})
    }


def task_totals(rows: Sequence[Result]) -> list[TaskTotals]:
    """For the rows of one exercise set."""

    def totals(verdicts: Sequence[Verdict]) -> TaskTotals:
        mistakes = Counter(verdict.mistake for verdict in verdicts if verdict.mistake)
        return TaskTotals(verdicts[0].task, Counter(verdict.status for verdict in verdicts), mistakes)

    return [totals(verdicts) for verdicts in zip(*(row.verdicts for row in rows), strict=True)]
