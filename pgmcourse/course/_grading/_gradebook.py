"""From a result for each file to a row for each student and exercise set, and to totals for each task."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...checks._task import Task
from ...checks._verdict import Verdict
from ._result import Result
from ._submissions import Student

_MAX_NOTES = 40


@dataclass(frozen=True)
class TaskTotals:
    """How many students had each status on a task, and how many made each named mistake."""

    task: Task
    statuses: Counter[str]
    mistakes: Counter[str]


def rows_from(results: Sequence[Result]) -> list[Result]:
    """Of several attempts at one set, the best counts. A student's other files are mentioned."""
    by_student: defaultdict[Student, list[Result]] = defaultdict(list)
    for result in results:
        by_student[result.submission.student].append(result)
    return [row for own in by_student.values() for row in _rows_of_one(own)]


def _rows_of_one(results: list[Result]) -> list[Result]:
    graded = [result for result in results if result.verdicts]
    # A notebook that failed may be the answer to another set, so it must not vanish into a note.
    failed = [result for result in results if not result.verdicts and not (graded and _is_extra(result))]
    extras = [f"not graded: {result.notes[0]}" for result in results if graded and _is_extra(result)]
    rows = []
    for exercise in sorted({result.exercise for result in graded}):
        attempts = [result for result in graded if result.exercise == exercise]
        best = max(reversed(attempts), key=lambda result: result.score)
        marks = ", ".join(f"{each.submission.entry.path.name} scored {each.score}" for each in attempts)
        several = [f"{len(attempts)} attempts, and the best counts: {marks}"] * (len(attempts) > 1)
        late = ["the platform marked it late, and no points were taken off"] * best.submission.late
        rows.append(replace(best, notes=[*several, *late, *best.notes, *extras]))
    if failed:
        worst = next((each for each in failed if each.status in ("interrupted", "not graded")), failed[0])
        rows.append(replace(worst, notes=[note for result in failed for note in result.notes]))
    return rows


def _is_extra(result: Result) -> bool:
    is_notebook = result.submission.entry.path.suffix.lower() == ".ipynb"
    return result.status == "not an exercise" or (result.status == "not a notebook" and not is_notebook)


def remarks(row: Result) -> list[str]:
    """What lost points, then the row's notes."""
    untried = [verdict.task.name for verdict in row.verdicts if verdict.status == "untried"]
    lost = [
        f"{v.task.name}: {v.status}. {v.remark}" for v in row.verdicts if v.status not in ("right", "untried")
    ]
    return [*map(one_line, lost), *[f"not tried: {', '.join(untried)}"] * bool(untried), *notes_of(row)]


def notes_of(row: Result) -> list[str]:
    more = [f"and {len(row.notes) - _MAX_NOTES:,} more notes"] * (len(row.notes) > _MAX_NOTES)
    return [*map(one_line, row.notes[:_MAX_NOTES]), *more]


def one_line(text: str) -> str:
    """Students' text without line breaks, and without the control codes that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text[:600].split()))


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
