"""Collections of names, indices or edges whose members are repeated, missing, extra or miswritten."""

from collections import Counter
from collections.abc import Callable, Iterable, Set
from functools import partial
from typing import Any

from .._compare import as_dict, as_lists
from .._display import shown
from ._evidence import Evidence, Finding, Pair


def repeats(evidence: Evidence) -> Finding | None:
    def holds(pair: Pair) -> bool:
        members = _members(pair.got)
        return members is not None and evidence.same(pair.expected, list(dict.fromkeys(members)))

    if all(_is_collection(pair.expected) for pair in evidence.pairs) and all(map(holds, evidence.wrong)):
        return Finding(
            "has the right members, but repeats some",
            "Each belongs there once: collect them in a set, or test before you append.",
            differences(evidence.wrong[0]),
        )
    return None


def missing_or_extra(evidence: Evidence) -> Finding | None:
    if not all(_is_collection(pair.expected) for pair in evidence.pairs):
        return None
    for lacks, claim, advice in (
        (
            True,
            "leaves out some {}, and is otherwise right",
            "Which of them does your code pass over, and why?",
        ),
        (False, "has all the right {}, but others too", "Which condition should rule them out?"),
    ):
        if all(_is_part(evidence, pair, lacks) for pair in evidence.wrong):
            first = evidence.wrong[0]
            what = "keys" if isinstance(first.expected, dict) else "members"
            return Finding(claim.format(what), advice, differences(first))
    return None


def _is_part(evidence: Evidence, pair: Pair, lacks: bool) -> bool:
    """Whether one side is the other with some members taken out."""
    if isinstance(pair.expected, dict):
        if not isinstance(pair.got, dict):
            return False
        few, many = (pair.got, pair.expected) if lacks else (pair.expected, pair.got)
        return few.keys() < many.keys() and all(
            evidence.same(pair.expected[key], pair.got[key]) for key in few
        )
    ours, theirs = _members(pair.expected), _members(pair.got)
    if ours is None or theirs is None or len(set(theirs)) < len(theirs):
        return False
    if not (set(theirs) < set(ours) if lacks else set(theirs) > set(ours)):
        return False
    shared = set(ours) & set(theirs)
    in_order = [item for item in ours if item in shared] == [item for item in theirs if item in shared]
    return isinstance(pair.expected, Set) or (in_order and not isinstance(pair.got, Set))


def differences(pair: Pair) -> str:
    """What a set, a dict or a list of names lacks, adds and repeats, as a sentence. Otherwise nothing."""
    expected, got = pair.expected, pair.got
    if isinstance(expected, dict):
        expected, got = set(expected), list(got) if isinstance(got, dict) else None
    ours, theirs = _members(expected), _members(got)
    if ours is None or theirs is None:
        return ""
    # In a list of numbers, the place of each may matter more than its presence.
    if not (isinstance(expected, Set) or (_is_collection(expected) and all(type(x) is str for x in ours))):
        return ""
    facts = {
        "lacks": set(ours) - set(theirs),
        "should not have": set(theirs) - set(ours),
        "repeats": {item for item, count in Counter(theirs).items() if count > 1},
    }
    said = [f"{verb} {_listed(items)}" for verb, items in facts.items() if items]
    return f"Here {f'result{pair.at}' if pair.at else 'yours'} {', and '.join(said)}." if said else ""


def _listed(items: Iterable[Any]) -> str:
    texts = sorted(shown(item, 4, 10) for item in items)
    return ", ".join(texts[:4]) + f" and {len(texts) - 4} more" * (len(texts) > 4)


def off_by_one(evidence: Evidence) -> Finding | None:
    for step, word in ((1, "high"), (-1, "low")):
        if _relabelled(evidence, partial(_shifted, step=step)):
            if all(isinstance(pair.expected, int) for pair in evidence.pairs):
                return Finding(f"is too {word} by 1, on every input", "Is a count or an index off by one?")
            return Finding(
                f"is off by one: every number in it is 1 too {word}",
                "Check where your numbering or counting starts. In Python, the first index is 0.",
            )
    return None


def _shifted(item: Any, step: int) -> Any:
    if isinstance(item := as_lists(item), list):
        return tuple(_shifted(part, step) for part in item)
    return item + step if type(item) is int else item


def turned_pairs(evidence: Evidence) -> Finding | None:
    are_sets = all(isinstance(pair.expected, Set) for pair in evidence.pairs)
    if are_sets and _relabelled(evidence, lambda item: item[::-1] if _is_pair(item) else item):
        return Finding("has every pair the wrong way round", "Read again which of the two comes first.")
    return None


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2


def _relabelled(evidence: Evidence, change: Callable[[Any], Any]) -> bool:
    """Whether every piece is the expected one with `change` applied to it, or to each member of a set."""
    return all(
        evidence.same(
            {*map(change, pair.expected)} if isinstance(pair.expected, Set) else change(pair.expected),
            pair.got,
        )
        for pair in evidence.pairs
    )


def _is_collection(expected: Any) -> bool:
    """A dict, a set, or a list of names or indices that are all different."""
    if isinstance(expected, dict | Set):
        return True
    items = as_lists(expected)
    labels = isinstance(items, list) and all(type(item) in (int, str) for item in items)
    return labels and not isinstance(expected, tuple) and len(set(items)) == len(items)


def _members(value: Any) -> list[Any] | None:
    """The members of a list or set in a form that can be hashed, or None for anything else."""
    value = as_lists(value)
    return [_frozen(item) for item in value] if isinstance(value, list | Set) else None


def _frozen(item: Any) -> Any:
    if isinstance(item := as_dict(item), dict):
        return repr(item)
    return tuple(map(_frozen, item)) if isinstance(item := as_lists(item), list) else item
