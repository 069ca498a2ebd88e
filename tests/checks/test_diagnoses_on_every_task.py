"""Each task's right results with a slip in them, and with errors that follow no pattern."""

import copy
import functools
import json
import math

import numpy as np
import pytest
from support import each_task, tasks_of_kind

from pgmcourse.checks._compare import same
from pgmcourse.checks.attempt import Outcome
from pgmcourse.checks.feedback import feedback
from pgmcourse.checks.plain import decode, encode
from pgmcourse.checks.verdict import Key, judge_by

# A diagnosis would describe the result that these withhold.
TASKS = [task for task in tasks_of_kind("function") if not task.withhold]
every_task = each_task()


@functools.cache
def key_of(task):
    # Without its own mistakes, which would be named first.
    return Key(without_mistakes(task), task.cases())


def without_mistakes(task):
    bare = copy.copy(task)
    bare.mistakes = []
    return bare


def right_results(task):
    return [decode(outcome.detail) for outcome in key_of(task).solved]


def verdict(task, results):
    outcomes = [Outcome("value", json.loads(json.dumps(encode(result)))) for result in results]
    return judge_by(key_of(task), outcomes)


def changed(value, kind, change):
    """`value` with `change` applied to everything of this type in it."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if type(value) is kind:
        return change(value)
    if isinstance(value, dict):
        return {key: changed(item, kind, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(changed(item, kind, change) for item in value)
    return value


def first_twice(members):
    return [*members, *sorted(members)[:1]]


# The type that the slip changes, how, the words for it, and the least number of tasks that it must spoil.
SLIPS = {
    "negated": (float, lambda x: -x, "has the wrong sign", 100),
    "integers": (float, lambda x: int(x) if math.isfinite(x) else x, "cut to whole numbers", 100),
    "sixth digit": (float, lambda x: x * (1 + 4e-6), "very close", 95),
    "rounded": (float, lambda x: round(x, 3), "rounded|very close", 80),
    "bits": (float, lambda x: x / math.log(2), "logarithms to base 2", 100),
    "halved": (float, lambda x: x / 2, "0.5 times the expected one", 100),
    "swapped": (bool, lambda x: not x, "True and False swapped", 4),
    "repeats": (frozenset, first_twice, "repeats some", 10),
    "from 1": (int, lambda x: x + 1, "1 too high|too high by 1", 10),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_named_in_every_task_that_it_spoils(slip):
    kind, change, words, least = SLIPS[slip]
    names = {}
    for task in TASKS:
        right = right_results(task)
        slipped = changed(right, kind, change)
        n_spoilt = sum(not same(*both, task.rtol, task.atol) for both in zip(right, slipped, strict=True))
        # One spoilt result shows no pattern, but it can be seen to be close or to repeat itself.
        needed = 1 if slip in ("sixth digit", "repeats") else 2
        if n_spoilt >= needed and (found := verdict(task, slipped)).status != "right":
            names[task.id] = found.mistake
    # A probability that is cut to an integer is 0, and that is the plainer thing to say.
    accepted = [*words.split("|"), *["is 0 for every input"] * (slip == "integers")]
    assert {task: name for task, name in names.items() if not any(each in name for each in accepted)} == {}
    assert len(names) >= least


def scrambled(results, rng):
    for kind, change in [
        (float, lambda x: x * rng.uniform(0.3, 0.9) + rng.uniform(0.01, 0.1)),
        (int, lambda x: x + int(rng.integers(-3, 4))),
        (bool, lambda x: bool(rng.integers(2))),
        (frozenset, lambda members: {*sorted(members)[1:], "stray"}),
    ]:
        results = changed(results, kind, change)
    return results


@every_task
def test_errors_without_a_pattern_get_no_diagnosis(task):
    right, rng = right_results(task), np.random.default_rng(0)
    attempts = [right[1:] + right[:1], *(scrambled(right, rng) for _ in range(3))]
    for kind, change, _, _ in (SLIPS[name] for name in ("negated", "bits", "swapped")):
        # A slip in one result alone, where it would have changed others too.
        slipped = changed(right, kind, change)
        attempts += [[slipped[0], *right[1:]], [*right[:-1], slipped[-1]]]
    names = {verdict(task, results).mistake for results in attempts}
    assert {name for name in names if name and not name.startswith("Only the")} == set()


@every_task
def test_a_result_of_any_form_gets_feedback(task):
    odd = [
        None,
        "yes",
        10**400,
        np.inf,
        [],
        {},
        (),
        set(),
        [[1], [2, 3]],
        [None],
        {"a": [{1}]},
        np.ones((0, 3)),
    ]
    right = right_results(task)
    for value in odd:
        attempts = [[value] * len(right), [*right[:-1], value]]
        attempts += [changed(right, kind, lambda _, value=value: value) for kind in (float, int, frozenset)]
        for results in attempts:
            found = verdict(task, results)
            assert found.status == "right" or (found.remark and "got" in feedback(found))
