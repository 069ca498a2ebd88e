"""Put a verdict into words."""

import textwrap
from typing import Any

from ._compare import first_difference, same
from ._display import shown
from .tasks import Written
from .verdict import Verdict

_WIDTH = 100
_INDENT = " " * 12
_MARKS = {"right": "✓", "partly": "◐", "untried": "○", "undecided": "?", "pending": "?", "marked": "✎"}
_LABELS = {
    "untried": "not tried yet",
    "crashed": "crashed",
    "borrowed": "not your own",
    "undecided": "only the grader can decide",
    "pending": "waits for a marker",
    "marked": "marked by hand",
}


def feedback(verdict: Verdict) -> str:
    task, status = verdict.task, verdict.status
    earned = "up to" if status in ("undecided", "pending") else f"{verdict.score:g} of"
    points = f"{earned} {task.points} point{'s' * (task.points != 1)}"
    words = task.partly_words if status == "partly" else _LABELS.get(status)
    label = f"{words}, " if words else ""
    lines = [f"{_MARKS.get(status, '✗')} {task.name}   {label}{points}"]
    lines += [_field(name, text) for name, text in particulars(verdict)]
    remarks = "\n".join([verdict.remark, *markers_words(verdict)])
    return "\n".join([*lines, *(paragraph(line) for line in remarks.strip().splitlines())])


def particulars(verdict: Verdict) -> list[tuple[str, str]]:
    """The input, and the expected and actual results, each under its label."""
    if verdict.case is None:  # a value's are in words already
        return [(name, text) for name, text in [("expected", verdict.expected), ("got", verdict.got)] if text]
    arguments = [f"{name}={shown(value, 10)}" for name, value in verdict.case.items()]
    one_line = len(", ".join(arguments)) + len(_INDENT) <= _WIDTH
    return [("for", (", " if one_line else "\n").join(arguments)), *_results(verdict)]


def markers_words(verdict: Verdict) -> list[str]:
    """The rubric as it was ticked, the reason for a mark, and the comment."""
    if not (hand := verdict.by_hand):
        return []
    words = []
    if isinstance(verdict.task, Written) and hand.ticked is not None:
        for item, points in verdict.task.rubric.items():
            sign, earned = ("✓", points) if item in hand.ticked else ("✗", 0)
            words.append(f"{sign} {item} ({earned:g} of {points:g})")
    labelled = {"Reason for the mark": hand.reason, "Comment": hand.comment}
    return [*words, *(f"{label}: {text}" for label, text in labelled.items() if text.strip())]


def paragraph(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")


def _field(name: str, text: str) -> str:
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, _WIDTH - len(_INDENT))]
    return f"  {name:<10}" + f"\n{_INDENT}".join(lines)


def _results(verdict: Verdict) -> list[tuple[str, str]]:
    has_result = verdict.got is not None or verdict.found in ("wrong", "undecided")
    if verdict.task.withhold:
        return [("got", shown(verdict.got, 4))] * has_result
    if not has_result:
        return [("expected", shown(verdict.expected, 4))]
    difference = first_difference(verdict.expected, verdict.got, verdict.task.rtol, verdict.task.atol)
    digits = _digits(*difference[1:]) if difference else 4
    expected = shown(verdict.expected, digits)
    lines = [("expected", expected), ("got", shown(verdict.got, digits))]
    # In a table that is cut short, or wrong only in late digits, the wrong entry is hard to find.
    if difference and difference[0] and ("…" in expected or digits > 4):
        path, ours, theirs = difference
        at = "".join(f"[{key!r}]" for key in path)
        lines.append(
            ("differs", f"first at {at}: expected {shown(ours, digits)}, got {shown(theirs, digits)}")
        )
    return lines


def _digits(expected: Any, got: Any) -> int:
    """Enough that a wrong value never looks the same as the right one."""
    # `same` allows a tolerance only if its first value is a float.
    first, second = (got, expected) if isinstance(got, float) else (expected, got)
    return next((n for n in (4, 8, 12) if not same(first, second, 10.0 ** (1 - n), 0)), 17)
