"""The right values in the wrong places: transposed, reshaped, reversed or cut short."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

from .._compare import as_lists, shape_of
from ._evidence import Evidence, Finding

_RANGE = "Check where your loop or slice {}."
_LISTS: list[tuple[Callable[[list[Any], list[Any]], tuple[list[Any], list[Any]]], Finding]] = [
    (
        lambda ours, theirs: (ours[::-1], theirs),
        Finding(
            "is in reverse order", "Check which end it should start from, and the direction of any sort."
        ),
    ),
    (lambda ours, theirs: (ours[:-1], theirs), Finding("lacks the last entry", _RANGE.format("ends"))),
    (lambda ours, theirs: (ours[1:], theirs), Finding("lacks the first entry", _RANGE.format("starts"))),
    (
        lambda ours, theirs: (ours, theirs[:-1]),
        Finding("has one entry too many, at the end", _RANGE.format("ends")),
    ),
    (
        lambda ours, theirs: (ours, theirs[1:]),
        Finding("has one entry too many, at the start", _RANGE.format("starts")),
    ),
]


def transposed(evidence: Evidence) -> Finding | None:
    tables = evidence.tables
    if not tables:
        return None
    if all(ours.ndim <= 2 and evidence.equal(ours.T, theirs) for ours, theirs, _ in tables):
        return Finding("is transposed: its rows are the expected columns", "Check what each axis stands for.")
    if all(
        any(evidence.equal(ours.transpose(order), theirs) for order in permutations(range(ours.ndim)))
        for ours, theirs, _ in tables
    ):
        return Finding(
            "has the right values, with the axes in the wrong order", "Check what each axis stands for."
        )
    return None


def reshaped(evidence: Evidence) -> Finding | None:
    tables, first = evidence.tables, evidence.wrong[0]
    detail = shape_remark(first.expected, first.got, f"Here result{first.at}" if first.at else "Here it")
    if detail and tables and all(evidence.equal(ours.ravel(), theirs.ravel()) for ours, theirs, _ in tables):
        return Finding("has the right values in the wrong shape", "Reshape it before you return it.", detail)
    return None


def shape_remark(expected: Any, got: Any, subject: str) -> str:
    """A sentence on the shapes of two numerical values, or nothing if they have the same one."""
    wanted, found = shape_of(expected), shape_of(got)
    if wanted is None or found is None or wanted == found:
        return ""
    form = f"have shape {wanted}" if wanted else "be one number"
    return f"{subject} should {form}, but yours " + (f"has shape {found}." if found else "is one number.")


def misplaced_entries(evidence: Evidence) -> Finding | None:
    lists = [(as_lists(pair.expected), as_lists(pair.got)) for pair in evidence.pairs]
    if all(isinstance(side, list) for both in lists for side in both):
        for align, finding in _LISTS:
            if all(evidence.same(*align(ours, theirs)) for ours, theirs in lists):
                return finding
    return None
