"""What a learner reads, on a task made for these tests."""

import json
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import made_up_task

from pgmcourse import probability
from pgmcourse.checks import CheckFailed, _self_check, check, hint
from pgmcourse.checks._compare import same
from pgmcourse.checks.attempt import attempt, encode_cases
from pgmcourse.checks.catalogue import find_task
from pgmcourse.checks.plain import decode, encode


def _cases(rng):
    return [{"counts": np.array(counts)} for counts in ([3, 1], [0, 2, 5], range(1, 41))]


def shares(counts):
    return counts / counts.sum()


shares = made_up_task(
    shares,
    points=2,
    cases=_cases,
    hints=["First.", "Second."],
    giveaways=["pgmcourse.probability.normalize"],
    mistakes=["You divided by the length.", lambda counts: counts / len(counts)],
)


@pytest.fixture(autouse=True)
def _only_this_task(monkeypatch):
    monkeypatch.setattr(_self_check, "find_task", lambda task_id: shares)


def told(answer):
    with pytest.raises(CheckFailed) as failure:
        check("shares", answer)
    return "\n".join(failure.value._render_traceback_())


def test_right_prints_the_points_returns_nothing_and_keeps_stderr_clean(capsys):
    def noisy(counts):
        warnings.warn("careful", stacklevel=1)
        return [Fraction(int(count), int(sum(counts))) for count in counts]

    assert check("shares", noisy) is None
    assert tuple(capsys.readouterr()) == ("✓ shares   2 of 2 points\n", "")


def test_a_known_mistake_is_named_beside_input_expected_and_actual():
    assert told(lambda counts: [count / counts.size for count in counts]) == (
        "✗ shares   0 of 2 points\n"
        "  for       counts=[3, 1]\n"
        "  expected  [0.75, 0.25]\n"
        "  got       [1.5, 0.5]\n"
        "  You divided by the length."
    )


def test_a_second_fault_does_not_hide_a_known_mistake():
    assert "divided by the length" in told(lambda counts: counts / len(counts) * counts / counts)


def test_a_crash_points_at_the_learners_own_line():
    def crashing(counts):
        return np.reshape(counts, (5, 5))

    feedback = told(crashing)
    assert feedback.startswith("✗ shares   crashed, 0 of 2 points\n  for       counts=[3, 1]")
    assert "ValueError: cannot reshape" in feedback
    assert feedback.endswith("in crashing, at: return np.reshape(counts, (5, 5))")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda counts: None, "Does it end with `return`?"),
        (lambda counts: counts[:, None] / 7, "should have shape (2,), but yours has shape (2, 1)"),
        (lambda counts: counts * np.nan, "holds NaN"),
        (lambda counts: counts.clip(1, 3) / 4, "Right on 1 of 3 inputs"),
        (lambda counts: counts / (counts.sum() + 0.003), "very close"),
        (lambda counts: np.where(counts == 30, 0, counts) / counts.sum(), "first at [29]: expected 0.0365"),
        (lambda counts: object(), "is not plain data"),
        (lambda counts: iter(int, 1), "more than 1,000,000 items"),
        (lambda counts: exit(), "SystemExit"),
        (lambda counts: sparse.csr_array([counts]) + 1, "NotImplementedError: adding a nonzero scalar"),
        (lambda counts: [("b",), set()], "got       [('b',), set()]"),
        (lambda: 0, "takes 0 positional arguments"),
        ([0.75, 0.25], "Hand in the function itself, not a list"),
        (probability.normalize, "calls pgmcourse.probability.normalize"),
        (lambda counts, alias=probability.normalize: alias(counts), "Write your own"),
    ],
)
def test_other_failures_are_explained(answer, words):
    assert words in told(answer)


def test_an_answer_cannot_change_the_inputs_that_it_is_judged_on():
    def meddling(counts):
        counts[:] = 1
        return counts / counts.sum()

    assert "counts=[3, 1]\n  expected  [0.75, 0.25]" in told(meddling)


def test_a_right_answer_that_alters_its_argument_is_told_so(capsys):
    def sorting(counts):
        result = counts / counts.sum()
        counts.sort()
        return result

    check("shares", sorting)
    assert "2 of 2 points\n  It changes its argument counts in place" in capsys.readouterr().out


def test_an_argument_that_holds_nan_is_not_taken_for_altered():
    [outcome] = attempt(np.nansum, encode_cases([{"values": np.array([1.0, np.nan])}]))
    assert list(outcome.changed) == []


def test_hints_come_one_at_a_time(capsys):
    printed = []
    for _call in range(3):
        hint("shares")
        printed.append(capsys.readouterr().out)
    assert printed[0] == "Hint 1 of 2\n  First.\nRun this again for the next hint.\n"
    assert printed[1] == printed[2] == "Hint 1 of 2\n  First.\nHint 2 of 2\n  Second.\n"


def test_a_wrong_id_lists_the_right_ones():
    with pytest.raises(ValueError, match=r"no task '03\.bernouli'.*03\.bernoulli_mle"):
        find_task("03.bernouli")


@pytest.mark.parametrize(
    ("expected", "got", "agree"),
    [
        (np.array([1.0, 2.0]), (1, np.float32(2)), True),
        (np.array([1.0, 2.0]), pd.Series({"a": 1, "b": 2}), True),
        ({"a": 1.0, "b": 2.0}, pd.Series({"b": 2, "a": 1}), True),
        ({(0, 1), (2, 3)}, [[2, 3], [0, 1]], True),
        ({1, 2}, [1, 1, 2], False),
        ([1, 2], {1, 2}, False),
        (True, np.True_, True),
        (0.5, np.array(0.5), True),
        (0.5, [0.5], False),
        (0.5, "0.5", False),
        (0.5, 10**400, False),
        (-np.inf, -np.inf, True),
        (-np.inf, -1e308, False),
        (10**30 - 1, 1e30, False),
        (np.zeros((2, 3)), np.zeros((3, 2)), False),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_values_are_compared_by_meaning_after_crossing_as_json(expected, got, agree):
    expected, got = (decode(json.loads(json.dumps(encode(value)))) for value in (expected, got))
    assert same(expected, got, rtol=1e-6, atol=1e-9) is agree
