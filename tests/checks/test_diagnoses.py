"""What a learner reads about the slips that any task invites."""

import math

import numpy as np
import pytest
from scipy import special
from support import made_up_task

from pgmcourse.checks import CheckFailed, check
from pgmcourse.checks.attempt import attempt, encode_cases
from pgmcourse.checks.catalogue import find_task
from pgmcourse.checks.feedback import feedback
from pgmcourse.checks.verdict import judge


def told(task_id, answer):
    with pytest.raises(CheckFailed) as failure:
        check(task_id, answer)
    return " ".join(str(failure.value).split())


def negative_log_likelihood(counts, means):
    return np.sum(means - special.xlogy(counts, means) + special.gammaln(counts + 1))


def frequencies_in_integers(counts, groups):
    theta = np.zeros_like(counts)
    for g in np.unique(groups):
        members = groups == g
        theta[members] = counts[members].sum() / members.sum() / counts.sum()
    return theta


def group_means_in_integers(counts, groups):
    means = np.zeros_like(counts)
    for g in np.unique(groups):
        means[groups == g] = counts[groups == g].mean()
    return means / counts.sum()


def path_is_blocked(parents, path, given):
    def observed_at_or_below(node):
        return node in given or any(observed_at_or_below(c) for c in parents if node in parents[c])

    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        if before in parents[node] and after in parents[node]:
            if not observed_at_or_below(node):
                return True
        elif node in given:
            return True
    return False


def blanket_as_a_list(parents, group):
    found = []
    for node in group:
        found += parents[node]
        for child in parents:
            if node in parents[child]:
                found += [child, *parents[child]]
    return [node for node in found if node not in group]


def likelihood_with_a_short_e(counts, means):
    return np.sum(special.xlogy(counts, means) - special.gammaln(counts + 1) - means * math.log(2.71828))


def rounded_share(sample):
    return round(sum(sample) / len(sample), 5)


def share_with_a_guard(sample):
    return sum(sample) / (len(sample) + 1e-5)


SLIPS = [
    ("03.poisson_log_likelihood", negative_log_likelihood, "has the wrong sign"),
    ("03.tied_frequencies", frequencies_in_integers, "is cut to whole numbers"),
    ("03.tied_frequencies", group_means_in_integers, "dtype=float"),
    ("06.path_is_active", path_is_blocked, "has True and False swapped"),
    ("06.group_blanket", blanket_as_a_list, "has the right members, but repeats some"),
    ("03.bernoulli_mle", rounded_share, "is very close"),
    ("03.bernoulli_mle", share_with_a_guard, "is very close"),
    ("03.poisson_log_likelihood", likelihood_with_a_short_e, "is very close"),
]


@pytest.mark.parametrize(("task_id", "answer", "words"), SLIPS, ids=[slip[1].__name__ for slip in SLIPS])
def test_the_check_and_the_grader_name_a_slip_in_the_same_words(task_id, answer, words):
    real = find_task(task_id)
    cases = real.cases(seed=1)
    graded = judge(real, cases, attempt(answer, encode_cases(cases)))
    assert words in graded.mistake
    assert graded.score == 0
    assert told(task_id, answer) == " ".join(feedback(graded).split())


def test_a_nan_on_one_input_does_not_hide_a_slip_and_is_not_passed_over():
    def naive(counts, means):
        return np.sum(means - counts * np.log(means) + special.gammaln(counts + 1))

    words = told("03.poisson_log_likelihood", naive)
    assert "has the wrong sign" in words
    assert "of the 6 inputs, where your code fails or gives NaN" in words


def verdict(expected, got):
    """The verdict on an answer that gives `got[i]` where the solution gives `expected[i]`."""
    made_up = made_up_task(lambda i: expected[i], cases=lambda rng: [{"i": i} for i in range(len(got))])
    cases = made_up.cases()
    return judge(made_up, cases, attempt(lambda i: got[i], encode_cases(cases)))


@pytest.mark.parametrize(
    ("expected", "got", "words"),
    [
        ([True, False, True], [False, False, False], "is False for every input"),
        ([1 / 3, 1 / 7], [0.33, 0.14], "is the expected one, rounded"),
        ([True, False, True], [0, 0, 1], "Right on 2 of 3 inputs"),
        ([3, 5, 9], [2, 4, 8], "is too low by 1"),
        ([0.2, 0.3, 0.9], [0.8, 0.7, 0.1], "is 1 minus the expected one"),
        ([1.5, 2.5, 4.0], [2.0, 3.0, 4.5], "is too high by 0.5"),
        ([-1.5, -np.inf], [-1.5, -27.6], "is finite where it should be −inf"),
        ([-1.5, -900.0], [-1.5, -np.inf], "is infinite where it should be finite"),
        ([[0.2, 0.8], [0.4, 0.6]], [[1, 4], [4, 6]], "does not sum to 1"),
        ([[1.0, 2.0], [3.0, 5.0]], [[[1.0], [2.0]], [[3.0], [5.0]]], "right values in the wrong shape"),
        ([["a", "b", "c"], ["b", "a"]], [["c", "b", "a"], ["a", "b"]], "is in reverse order"),
        ([[1.5, 2.5], [3.5, 4.5]], [[1.5], [3.5]], "lacks the last entry"),
        ([{(0, 1)}, {(1, 2)}], [{(1, 0)}, {(2, 1)}], "every pair the wrong way round"),
        ([{"a", "b"}, {"c", "d"}], [{"a"}, {"d"}], "otherwise right. Here yours lacks 'b'."),
        ([{"a": {"b"}}, {"c": {"d"}}], [{"a": ["b", "b"]}, {"c": ["d"]}], "Here result['a'] repeats 'b'."),
        ([(1.5, 2.5), (3.5, 0.5)], [(2.5, 1.5), (0.5, 3.5)], "right parts in the wrong places"),
        ([(1.5, 2.5), (3.5, 0.5)], [(1.5, 7.0), (3.5, 0.1)], "Only the second part of your result is wrong"),
        ([(1.5, 2.5), (3.5, 0.5)], [1.5, 3.5], "should be a tuple of 2 parts, but yours is one number"),
        ([1.5, 2.5], [1.50001, 2.9], "Very close on this input, but further off on another"),
    ],
)
def test_other_slips_are_put_into_words(expected, got, words):
    assert words in verdict(expected, got).remark


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        pytest.param([True, False, True, False], [False, True, True, False], id="swapped on some inputs"),
        pytest.param([True, True, True, False], [False, False, True, False], id="False is no cut True"),
        pytest.param([0.0, 0.0, 2.5], [0.0, 0.0, -2.5], id="one negated value"),
        pytest.param([1.0, 2.0, 7.5], [1, 2, 7], id="one cut value"),
        pytest.param([[1, 1], [0, 1]], [[1, 1], [1, 0]], id="one reversed list"),
        pytest.param([0.5, -1000.7], [0.5, -1000.4], id="a large logarithm that is off by 0.3"),
        pytest.param([10**6, 10**7], [10**6 + 2, 10**7 + 5], id="counts are never close"),
    ],
)
def test_a_coincidence_is_not_named(expected, got):
    found = verdict(expected, got)
    assert (found.status, found.mistake) == ("wrong", "")
    assert "close" not in found.remark


@pytest.mark.parametrize(
    ("expected", "got", "line"),
    [
        (39, 39.00001, "got       39.00001"),
        ([0.25, 0.75], [0.25, 0.750004], "first at [1]: expected 0.75, got 0.750004"),
    ],
)
def test_a_wrong_value_never_looks_like_the_right_one(expected, got, line):
    assert line in feedback(verdict([expected], [got]))
