"""Who needs the instructor's attention, why, and what can be done about it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...checks.catalogue import id_of_set
from ._gradebook import UNFINISHED, by_exercise, by_student, is_blank
from ._text import first_few, one_line
from .result import Result
from .submissions import Student

_MAX_DETAILS = 3
_MOST = 0.75  # of a class
_IN_MARKDOWN = r"(cell \d+) holds an answer to (\w+)"


@dataclass(frozen=True)
class Cause:
    """`find` gives nothing for a row that the cause does not touch, and "" where the title says it all."""

    title: str
    advice: str
    find: Callable[[Result], list[str]]


@dataclass(frozen=True)
class Concern:
    cause: Cause
    students: dict[Student, str]  # with the details for each


def concerns_in(rows: Sequence[Result]) -> list[Concern]:
    """The causes that touch anyone, the most pressing first."""
    students, several_sets = by_student(rows), len(by_exercise(rows)) > 1
    concerns = []
    for cause in _causes(students):
        found = {}
        for student, own in students.items():
            details = [
                f"{detail} (set {id_of_set(row.exercise)})"
                if detail and row.exercise and several_sets
                else detail
                for row in own
                for detail in cause.find(row)
            ]
            if details:
                found[student] = first_few([one_line(each) for each in details if each], _MAX_DETAILS, "; ")
        if found:
            concerns.append(Concern(cause, found))
    return concerns


def how_many(concerns: Sequence[Concern], rows: Sequence[Result]) -> str:
    count = len({student for concern in concerns for student in concern.students})
    if not count:
        return "Nobody needs a look"
    everyone = len(by_student(rows))
    return f"{count} of {everyone} student{'s' * (everyone > 1)} need{'s' * (count == 1)} a look"


def _causes(students: dict[Student, list[Result]]) -> list[Cause]:
    usual = _usual_set(students)

    def blank(row: Result) -> list[str]:
        """A workspace holds every set, so it is no news that some are blank."""
        if not is_blank(row):
            return []
        tried = any(each.verdicts and not is_blank(each) for each in students[row.submission.student])
        if row.submission.entry.in_workspace:
            return [] if tried else [""]
        return [row.submission.entry.path.name if tried else ""]

    def unusual_set(row: Result) -> list[str]:
        own = {each.exercise for each in students[row.submission.student]}
        return [row.submission.entry.path.name] if usual and row.verdicts and usual not in own else []

    return [
        Cause(
            "The grader failed or was stopped",
            "These marks are not final. Run the same command again before you hand them out.",
            lambda row: _reasons(row, *UNFINISHED),
        ),
        Cause(
            "A mark by hand needs another look",
            "It is pending until you confirm or change it with pgmcourse mark.",
            lambda row: [
                f"{v.task.name}: {v.by_hand.flag}" for v in row.verdicts if v.by_hand and v.by_hand.flag
            ],
        ),
        Cause(
            "No score",
            "Ask for the .ipynb file, or give points by hand. Until then, a total in the gradebook counts 0.",
            lambda row: _reasons(row, "not a notebook", "not an exercise", "unreadable", "refused"),
        ),
        Cause(
            "Nobody on the roster",
            "Find out whose work it is. Then correct the roster or the file's name, and grade again.",
            _stranger,
        ),
        Cause(
            "Missing",
            "They are on the roster, and no file is theirs. Ask them. In the gradebook's total they have 0.",
            lambda row: [*row.submission.notes, ""] if row.status == "missing" else [],
        ),
        Cause(
            "Wrong set",
            "Nothing was counted. Ask for the notebook of the set that is due.",
            lambda row: _reasons(row, "wrong set"),
        ),
        Cause(
            "Another set than the rest of the class",
            f"Most answered {usual}, and these marks are for another. With --set, no other counts.",
            unusual_set,
        ),
        Cause("Blank", "No task was tried. They may have sent an unsaved or fresh copy: ask them.", blank),
        Cause(
            "Looped or broke a limit",
            "Read the code. If it is only slow or large, grade again with a higher --timeout or --memory.",
            _stopped,
        ),
        Cause(
            "Borrowed answer",
            "The task earned nothing, since the call does the work. If you allow it, override the mark.",
            _borrowed,
        ),
        Cause(
            "Right on the self-check's inputs only",
            "They saw a pass and lost the points. Read the code: it misses a case, or has results typed in.",
            lambda row: _noted(row, r"(\w+) is right on the self-check's inputs", r"\1"),
        ),
        Cause(
            "Answer in a Markdown cell",
            "It was not run. To count it, make it a code cell and grade again.",
            lambda row: _noted(row, _IN_MARKDOWN, r"\2, in \1"),
        ),
        Cause(
            "Forged output or patched check",
            "It earned nothing. An output can also be left from an earlier version, so ask before you judge.",
            _forged,
        ),
        Cause(
            "Several attempts",
            "The best counts. If another should, take its score from here.",
            lambda row: _noted(row, r"\d+ attempts, and the best counts: (.*)", r"\1"),
        ),
        Cause(
            "Whose work it is",
            "Check that each mark went to the right people.",
            lambda row: [] if row.submission.stranger or row.submission.absent else [*row.submission.notes],
        ),
    ]


def _usual_set(students: dict[Student, list[Result]]) -> str | None:
    """The one set that most of those with a mark answered, and no other."""
    answered = [sets for own in students.values() if (sets := tuple(by_exercise(own)))]
    for sets, count in Counter(answered).most_common(1):
        if len(sets) == 1 and count >= _MOST * len(answered):
            return sets[0]
    return None


def _reasons(row: Result, *statuses: str) -> list[str]:
    if row.status not in statuses:
        return []
    return [note for note in row.notes if note not in row.submission.notes] or [""]


def _stranger(row: Result) -> list[str]:
    # The first note only repeats the title.
    return [row.submission.entry.path.name, *row.submission.notes[1:]] if row.submission.stranger else []


def _stopped(row: Result) -> list[str]:
    tasks = [f"{v.task.name} {row.stopped[v.task.id]}" for v in row.verdicts if v.task.id in row.stopped]
    cells = _noted(row, r"cell \d+ (?!raised)(.* was left out$|was cut to its definitions.*)")
    return [*tasks, *cells] if row.score < row.max_score else []


def _borrowed(row: Result) -> list[str]:
    borrowed = [verdict for verdict in row.verdicts if verdict.status == "borrowed"]
    calls = [(each.task.name, re.search(r"calls (.*?), which", each.remark)) for each in borrowed]
    return [f"{name} calls {call[1]}" if call else name for name, call in calls]


def _forged(row: Result) -> list[str]:
    """An answer that was too slow here, or became text, may well have passed for its author."""
    excused = [verdict.task.name for verdict in row.verdicts if verdict.task.id in row.stopped]
    excused += _noted(row, _IN_MARKDOWN, r"\2")
    tasks = [t for t in _noted(row, r"a stored output shows (\w+) passing", r"\1") if t not in excused]
    outputs = [f"a stored output shows {', '.join(tasks)} passing"] * bool(tasks)
    return [*_noted(row, r"cell \d+ replaces check"), *outputs]


def _noted(row: Result, pattern: str, detail: str = r"\g<0>") -> list[str]:
    """Only a note's start is the grader's own: a student's error message may come later in it."""
    notes = row.notes if row.verdicts else []
    return [found.expand(detail) for note in notes if (found := re.match(pattern, note))]
