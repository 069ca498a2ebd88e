"""Say how one result is wrong, with no claim about the cause."""

from collections.abc import Set
from typing import Any

import numpy as np

from .._compare import as_dict, has_nan
from ..tasks import Task
from ._evidence import Evidence, Pair, is_like_in_size
from ._layout import shape_remark
from ._members import differences
from ._precision import is_near

_FORMS: list[tuple[Any, str]] = [
    (bool, "True or False"),
    (int | float, "one number"),
    (str, "a string"),
    (dict, "a dict"),
    (Set, "a set"),
    (type(None), "None"),
]
_SEQUENCE = "a list or an array"


def describe(task: Task, result: Pair, n_failed: int, n_cases: int) -> str:
    """What can be said about a wrong result when no mistake explains them all."""
    if result.got is None:
        return "Your function returned nothing. Does it end with `return`?"
    if remark := wrong_form(result.expected, result.got):
        return remark
    if has_nan(result.got):
        return "The result holds NaN. Look for 0 / 0, 0 · log 0, or the logarithm of a negative number."
    advice = f'Work this input by hand, or ask for hint("{task.id}").'
    if n_failed < n_cases:
        step = "What sets this one apart?" if 2 * n_failed <= n_cases else "Work this one by hand."
        advice = f"Right on {n_cases - n_failed} of {n_cases} inputs. {step}"
    if not is_like_in_size(result.expected, result.got):
        return f"The result is far larger than it should be. {advice}"
    with np.errstate(all="ignore"):
        evidence = Evidence(task, [result])
        if is_near(evidence):
            return (
                "Very close on this input, but further off on another. Do not round or add a small "
                "constant to be safe, and look for a term that is small here but not always."
            )
    # Where several sets are right, this one need not have the members of ours.
    members = "" if task.accept else differences(evidence.wrong[0])
    return f"{members} {advice}".lstrip()


def wrong_form(expected: Any, got: Any, subject: str = "The result") -> str:
    """A sentence on a wrong type, shape or number of parts, or nothing."""
    wanted, found = _form(as_dict(expected)), _form(as_dict(got) if isinstance(expected, dict) else got)
    if isinstance(expected, tuple):
        wanted = f"a tuple of {len(expected)} parts"
        if found == _SEQUENCE:
            fits = len(got) == len(expected)
            return "" if fits else f"{subject} should have {len(expected)} parts, but yours has {len(got)}."
    elif remark := shape_remark(expected, got, subject):
        return remark
    is_truth = isinstance(expected, bool) and isinstance(got, int | float) and got in (0, 1)
    if wanted == found or is_truth or (wanted, found) == ("a set", _SEQUENCE):
        return ""
    return f"{subject} should be {wanted}, but yours is {found}."


def _form(value: Any) -> str:
    value = value.item() if isinstance(value, np.ndarray) and not value.ndim else value
    return next((form for kind, form in _FORMS if isinstance(value, kind)), _SEQUENCE)
