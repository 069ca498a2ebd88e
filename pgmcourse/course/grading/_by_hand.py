"""Give a run's answers to the markers, and take their marks into its results."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...checks.catalogue import notebook_of, tasks_of
from ...checks.feedback import feedback
from ...checks.notebook import SOLUTION, TASK_HEADING
from ...checks.tasks import Task, Written
from ...checks.verdict import ByHand, Verdict
from .._errors import CourseError
from .._files import MAX_NOTEBOOK_MEGABYTES
from .._fingerprint import digest
from ..marking.answers import NO_WORK, Answer, Answers, Question, read_answers, write_answers
from ..marking.marks import read_marks
from ..marking.standing import Standing, Standings
from ._gradebook import BY_HAND, UNFINISHED, by_exercise, by_student
from ._text import without_paths
from .reading import released_cells
from .result import Result, Rules

_ENCLOSED = ("not a notebook", "not an exercise", "unreadable", "refused")
_MOST_CODE = 100_000  # characters
_WITHOUT_A_NOTEBOOK = "no notebook was graded, so only marks given by hand count"


def require_marks_file(path: Path) -> None:
    if path.is_dir() or path.suffix.lower() in (".csv", ".xlsx", ".ipynb", ".zip"):
        raise CourseError(f"--marks needs the name of a file of its own, such as marks.jsonl, but got {path}")
    read_marks(path), read_answers(path)
    path.open("ab").close()


def require_no_mark_is_lost(csv: Path, marks: Path | None) -> None:
    """Leaving out `--marks`, or misspelling it, must not quietly undo an appeal."""
    has_marks = marks and marks.is_file() and marks.stat().st_size
    if not has_marks and csv.is_file() and f": {BY_HAND}, ".encode() in csv.read_bytes():
        cause = f"{marks} has none" if marks else "this run has no --marks"
        raise CourseError(
            f"{csv} has marks that were given by hand, but {cause}. Name the marks file, or another --csv"
        )


def with_marks_by_hand(
    results: Sequence[Result], path: Path, rules: Rules, given: Sequence[Path]
) -> list[Result]:
    """A student who is missing from these downloads, but has work in another, is left out."""
    stand_ins = _stand_ins(results, rules)
    scripts = [stand_ins.get(id(result), result) for result in results]
    enclosed = {student: _enclosures(own) for student, own in by_student(results).items()}
    answers = [[_answer(s, v, enclosed[s.submission.student]) for v in s.verdicts] for s in scripts]
    everything = read_answers(path).updated_with(
        Answers(
            {task.id: _question(task, name) for name in by_exercise(scripts) for task in tasks_of(name)},
            [answer for own in answers for answer in own],
            {_files_hash(s, enclosed[s.submission.student]): s.own_cells for s in scripts if s.notebook},
            {name: {" ".join(map(str, given)): sys.argv[1:]} for name in by_exercise(scripts)},
        )
    )
    write_answers(path, everything)
    standings = Standings(everything, read_marks(path))
    elsewhere = {
        (each.task, each.student)
        for each in everything.answers
        if each.file and not any(Path(each.file).is_relative_to(download) for download in given)
    }
    marked = []
    for result, script, own in zip(results, scripts, answers, strict=True):
        if result.submission.absent and own and (own[0].task, own[0].student) in elsewhere:
            continue
        verdicts = [_with(standings.of(a), v) for a, v in zip(own, script.verdicts, strict=True)]
        counts = script is result or any(verdict.status != "untried" for verdict in verdicts)
        marked.append(replace(script, verdicts=verdicts) if counts else result)
    return marked


def _stand_ins(results: Sequence[Result], rules: Rules) -> dict[int, Result]:
    """For each student with no notebook, such as one who sent a scan, a blank result that can be marked."""
    sets = [rules.due] if rules.due else list(by_exercise(results))
    if len(sets) != 1:
        return {}
    verdicts = [Verdict(task, "untried") for task in tasks_of(sets[0])]
    return {
        id(own[0]): replace(
            own[0], exercise=sets[0], verdicts=verdicts, status="graded", notes=[_WITHOUT_A_NOTEBOOK]
        )
        for own in by_student(results).values()
        if not any(result.verdicts or result.status in UNFINISHED for result in own)
    }


def _enclosures(results: Sequence[Result]) -> list[tuple[str, str]]:
    """The type and a hash of each of one student's files that was not graded, and so may hold an answer."""
    imported, found = {path for result in results for path in result.modules.paths}, []
    for entry in (r.submission.entry for r in results if not r.verdicts and r.status in _ENCLOSED):
        content = str(entry.size).encode()
        with suppress(OSError):
            content = entry.read() if entry.size < MAX_NOTEBOOK_MEGABYTES * 1e6 else content
        if entry.path not in imported:
            found.append((entry.path.suffix.lower()[:9] or "file", hashlib.sha256(content).hexdigest()))
    return sorted(found)


def _answer(result: Result, verdict: Verdict, enclosures: list[tuple[str, str]]) -> Answer:
    student, entry, task = result.submission.student, result.submission.entry, verdict.task
    is_written = task.kind == "written"
    text = result.answers.get(task.id, "") if is_written else _code_behind(task, result)
    # With nothing under the question, whatever the marker found was elsewhere in the notebook.
    version = digest([text or result.own_cells, *(enclosures if is_written else [])])[:16]
    said = [verdict.remark if is_written else feedback(verdict)] if result.notebook else []
    if enclosures and (is_written or not result.notebook):
        kinds = ", ".join(kind for kind, _ in enclosures[:9])
        said.append(f"Look at their other files in the download too ({kinds}). Names shows whose they are.")
    return Answer(
        task=task.id,
        student=student.id or student.name,
        name=student.name,
        file="" if result.submission.absent else str(entry.path),
        notebook=_files_hash(result, enclosures),
        version=version if result.notebook else NO_WORK,
        text=text,
        status=verdict.status,
        score=None if verdict.status == "pending" else verdict.score,
        feedback=without_paths("\n".join(said).strip()),
    )


def _files_hash(result: Result, enclosures: list[tuple[str, str]]) -> str:
    return (digest([result.notebook, enclosures]) if enclosures else result.notebook)[:16]


def _code_behind(task: Task, result: Result) -> str:
    """The answer, and the student's other code that it uses. A change in any of it flags a mark."""
    if not (script := result.script):
        return ""
    own = {n: text for n, text in script.code.items() if text.strip() not in released_cells(result.exercise)}
    names = script.names_behind(task, own)
    cells = [
        text.strip() for n, text in own.items() if script.binds(n, names) or n in script.answer_cells(task)
    ]
    return "\n\n".join([*cells, *result.modules.listings] if cells else [])[:_MOST_CODE]


def _question(task: Task, exercise: str) -> Question:
    notebook = notebook_of(exercise)
    section = notebook.sections[task.id]
    cells = [notebook.cells[position] for position in section.cells]
    prose = [text for kind, text in cells if kind == "markdown" and not SOLUTION.search(text)]
    statement = TASK_HEADING.sub("", "\n\n".join(prose)).strip()
    if isinstance(task, Written):
        model, rubric = task.model_answer, dict(task.rubric)
    else:
        model, rubric = task.notebook.source(task.name), {}
    return Question(
        task.id, exercise, section.number, section.title, task.kind, task.points, statement, model, rubric
    )


def _with(standing: Standing, verdict: Verdict) -> Verdict:
    if standing.flag:
        return replace(verdict, status="pending", by_hand=ByHand(verdict.status, flag=standing.flag))
    if not standing.marks:
        return verdict
    mark = standing.marks[-1]
    if standing.points is None or standing.state != "marked":
        return replace(verdict, by_hand=ByHand(verdict.status, comment=mark.comment))
    reason, ticked = ("", mark.ticked) if mark.points is None else (mark.reason, None)
    hand = ByHand(verdict.status, standing.points, reason, ticked, mark.comment)
    return replace(verdict, status="marked", by_hand=hand)
