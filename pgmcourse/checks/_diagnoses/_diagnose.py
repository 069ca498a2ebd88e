"""Try the rules in turn, on the whole result or on the parts of it that are wrong."""

from collections.abc import Callable, Sequence, Set
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from .._compare import as_dict, as_lists, same
from .._display import shown
from ..tasks import Task
from . import _layout, _members, _precision, _values
from ._describe import wrong_form
from ._evidence import Evidence, Finding, Pair, is_like_in_size

# Where two rules fit, the earlier one says more. The number is how many inputs must show the mistake:
# one is enough for a plain fact, but a pattern in one result may be chance.
_RULES: list[tuple[Callable[[Evidence], Finding | None], int]] = [
    (_values.swapped_truth, 2),
    (_precision.truncated, 2),
    (_members.off_by_one, 2),
    (_precision.very_close, 1),
    (_precision.rounded, 2),
    (_precision.floored_logarithm, 1),
    (_precision.infinite, 1),
    (_layout.transposed, 2),
    (_layout.reshaped, 1),
    (_values.function_of_expected, 2),
    (_values.constant_factor, 2),
    (_values.not_normalised, 2),
    (_values.scaled_by_a_size, 2),
    (_values.constant_offset, 2),
    (_values.proportional, 2),
    (_members.repeats, 1),
    (_members.turned_pairs, 2),
    (_layout.misplaced_entries, 2),
    (_members.missing_or_extra, 2),
]
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]


class Diagnosis(NamedTuple):
    """`name` is the same for all who made the mistake. `remark` adds advice, about the first wrong result."""

    name: str
    remark: str


def diagnose(task: Task, results: Sequence[Pair], n_cases: int) -> Diagnosis | None:
    """The one mistake that explains all the wrong results. On the other cases there was a crash or NaN."""
    if 2 * len(results) <= n_cases or not all(is_like_in_size(each.expected, each.got) for each in results):
        return None
    found = _explain(task, results)
    if found and (n_left_out := n_cases - len(results)):
        aside = f"That leaves aside {n_left_out} of the {n_cases} inputs, where your code fails or gives NaN."
        return Diagnosis(found.name, f"{found.remark}\n{aside}")
    return found


def _explain(task: Task, results: Sequence[Pair]) -> Diagnosis | None:
    parts = _parts(results)
    wrong = {name: part for name, part in parts.items() if not all(_is_right(task, pair) for pair in part)}
    if finding := _constant(results) or _swapped_parts(task, wrong):
        return _worded("Your result", finding)
    if len(wrong) == len(parts):
        finding = _find(task, results)
        return _worded("Your result", finding) if finding else None

    by_input = [pair for pairs in zip(*wrong.values(), strict=True) for pair in pairs]
    names = _named(list(wrong), isinstance(results[0].expected, tuple))
    if finding := _find(task, by_input):
        subject = f"{'Each of the' if len(wrong) > 1 else 'The'} {names} of your result"
        return _worded(subject, finding, "The rest is right.")
    name = f"Only the {names} of your result {'are' if len(wrong) > 1 else 'is'} wrong."
    first = next(pair for pair in by_input if not _is_right(task, pair))
    form = wrong_form(first.expected, first.got, "It") if len(wrong) == 1 else ""
    return Diagnosis(name, f"{name} " + (form or f'Work this input by hand, or ask for hint("{task.id}").'))


def _is_right(task: Task, pair: Pair) -> bool:
    return same(pair.expected, pair.got, task.rtol, task.atol)


def _find(task: Task, results: Sequence[Pair]) -> Finding | None:
    with np.errstate(all="ignore"):
        evidence = Evidence(task, results)
        n_inputs = len({id(pair.case) for pair in evidence.wrong})
        return next(filter(None, (rule(evidence) for rule, needed in _RULES if n_inputs >= needed)), None)


def _worded(subject: str, finding: Finding, rest: str = "") -> Diagnosis:
    name = f"{subject} {finding.claim}."
    return Diagnosis(name, " ".join(filter(None, [name, finding.detail, finding.advice, rest])))


def _constant(results: Sequence[Pair]) -> Finding | None:
    first = results[0].got
    if isinstance(first, list | dict | Set) and not first:
        advice = "Look for a condition that never holds, or a `return` that comes too early."
    elif isinstance(first, bool):
        advice = "Look for a condition that never changes, or a `return` that comes too early."
    elif isinstance(first, int | float):
        advice = "Check that you return what you computed" + ", and divide with `/`, not `//`" * (first == 0)
        advice += "."
    else:
        return None
    is_constant = all(type(result.got) is type(first) and result.got == first for result in results)
    value = shown(first, 4) if isinstance(first, int | float) else "empty"
    return Finding(f"is {value} for every input", advice) if is_constant else None


def _parts(results: Sequence[Pair]) -> dict[Any, list[Pair]]:
    """Each part's results, if the task and the answer both return a tuple or dict of a few fixed parts."""
    parts: dict[Any, list[Pair]] = {}
    for result in results:
        expected, got = result.expected, as_dict(result.got)
        if isinstance(expected, tuple) and isinstance(items := as_lists(result.got), list):
            expected, got = dict(enumerate(expected)), dict(enumerate(items))
        if not (isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys()):
            return {}
        for key, value in expected.items():
            parts.setdefault(key, []).append(Pair(value, got[key], result.case, f"[{key!r}]"))
    are_fixed = len(parts) <= len(_ORDINALS) and all(len(part) == len(results) for part in parts.values())
    return parts if are_fixed else {}


def _swapped_parts(task: Task, wrong: dict[Any, list[Pair]]) -> Finding | None:
    def fits(place: list[Pair], moved: list[Pair]) -> bool:
        return all(
            same(ours.expected, theirs.got, task.rtol, task.atol)
            for ours, theirs in zip(place, moved, strict=True)
        )

    parts = list(wrong.values())
    is_repeated = any(sum(not _is_right(task, pair) for pair in part) > 1 for part in parts)
    if is_repeated and any(all(map(fits, parts, order)) for order in permutations(parts)):
        return Finding("has the right parts in the wrong places", "Compare your `return` line with the task.")
    return None


def _named(keys: list[Any], by_position: bool) -> str:
    *others, last = [_ORDINALS[key] if by_position else repr(key) for key in keys]
    names = f"{', '.join(others)} and {last}" if others else last
    return (
        f"{names} part{'s' * bool(others)}" if by_position else f"{names} {'entries' if others else 'entry'}"
    )
