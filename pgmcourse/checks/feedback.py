"""Put a verdict into words."""

import textwrap
from typing import Any

from ._compare import first_difference, same
from ._display import shown
from .verdict import Verdict

_WIDTH = 100
_INDENT = " " * 12
_MARKS = {"right": "✓", "untried": "○", "undecided": "?"}
_LABELS = {"untried": "not tried yet", "crashed": "crashed", "borrowed": "not your own"}


def feedback(verdict: Verdict) -> str:
    task, status = verdict.task, verdict.status
    points = f"{verdict.score} of {task.points} point{'s' * (task.points != 1)}"
    if status == "undecided":
        points = points.replace("0 of", "only the grader can decide, up to", 1)
    label = f"{_LABELS[status]}, " if status in _LABELS else ""
    lines = [f"{_MARKS.get(status, '✗')} {task.name}   {label}{points}"]
    if verdict.case is not None:
        arguments = [f"{name}={shown(value, 10)}" for name, value in verdict.case.items()]
        one_line = len(", ".join(arguments)) + len(_INDENT) <= _WIDTH
        lines.append(_field("for", (", " if one_line else "\n").join(arguments)))
        lines += _results(verdict)
    return "\n".join([*lines, *(paragraph(line) for line in verdict.remark.splitlines())])


def paragraph(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")


def _field(name: str, text: str) -> str:
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, _WIDTH - len(_INDENT))]
    return f"  {name:<10}" + f"\n{_INDENT}".join(lines)


def _results(verdict: Verdict) -> list[str]:
    if verdict.status not in ("wrong", "undecided"):
        return [_field("expected", shown(verdict.expected, 4))]
    difference = first_difference(verdict.expected, verdict.got, verdict.task.rtol, verdict.task.atol)
    digits = _digits(*difference[1:]) if difference else 4
    expected = shown(verdict.expected, digits)
    lines = [_field("expected", expected), _field("got", shown(verdict.got, digits))]
    # In a table that is cut short, or wrong only in late digits, the wrong entry is hard to find.
    if difference and difference[0] and ("…" in expected or digits > 4):
        path, ours, theirs = difference
        at = "".join(f"[{key!r}]" for key in path)
        lines.append(
            _field("differs", f"first at {at}: expected {shown(ours, digits)}, got {shown(theirs, digits)}")
        )
    return lines


def _digits(expected: Any, got: Any) -> int:
    """Enough that a wrong value never looks the same as the right one."""
    # `same` allows a tolerance only if its first value is a float.
    first, second = (got, expected) if isinstance(got, float) else (expected, got)
    return next((n for n in (4, 8, 12) if not same(first, second, 10.0 ** (1 - n), 0)), 17)
