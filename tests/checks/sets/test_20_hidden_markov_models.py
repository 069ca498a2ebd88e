"""The solutions of set 20 against lists of all paths and the library's chains."""

from itertools import product

import numpy as np
import pytest
from support import tasks_in

from pgmcourse.sequences import forward_backward, viterbi

tasks = tasks_in("20_hidden_markov_models")


def each_case(task, keep=lambda case: True):
    return pytest.mark.parametrize("case", [case for case in task.cases(seed=0) if keep(case)])


def all_paths(T, K):
    return np.array(list(product(range(K), repeat=T)))


def scores(y, log_pi, log_A, log_b):
    return log_pi[y[:, 0]] + log_A[y[:, :-1], y[:, 1:]].sum(1) + log_b[np.arange(y.shape[1]), y].sum(1)


@each_case(tasks.forecast)
def test_forecast_mixes_the_emissions_of_a_chain_without_evidence(case):
    belief, A, B, steps = case.values()
    with np.errstate(divide="ignore"):
        later = forward_backward(np.log(belief), np.log(A), np.zeros((steps + 1, len(A)))).smoothed[-1]
    assert tasks.forecast.solution(**case) == pytest.approx(later @ B)


@each_case(tasks.log_likelihood_with_gaps)
def test_a_gap_is_a_stretch_without_evidence(case):
    pi, A, B, times, x = case.values()
    log_b = np.zeros((times[-1] + 1, len(pi)))
    log_b[times] = np.log(B.T[x])
    expected = forward_backward(np.log(pi), np.log(A), log_b).log_z
    assert tasks.log_likelihood_with_gaps.solution(**case) == pytest.approx(expected)


@each_case(tasks.few_switches, lambda case: len(case["log_b"]) <= 7)
def test_few_switches_accepts_exactly_the_best_allowed_paths(case):
    *chain, limit = case.values()
    paths, found = all_paths(*case["log_b"].shape), tasks.few_switches.solution(**case)
    allowed = np.where(np.count_nonzero(np.diff(paths), axis=1) <= limit, scores(paths, *chain), -np.inf)
    accepted = [tasks.few_switches.accept(path, found, **case) for path in paths.tolist()]
    assert accepted == (allowed > allowed.max() - 1e-9).tolist()


@each_case(tasks.expected_steps)
def test_expected_steps_are_those_of_a_chain_with_forbidden_states(case):
    pi, A, B, x, labels = case.values()
    log_b = np.log(B.T[x])
    for t in np.flatnonzero(labels >= 0):
        log_b[t, np.arange(len(pi)) != labels[t]] = -np.inf
    expected = forward_backward(np.log(pi), np.log(A), log_b).expected_transitions
    assert tasks.expected_steps.solution(**case) == pytest.approx(expected)


@each_case(tasks.ever_visited, lambda case: len(case["x"]) <= 7)
def test_ever_visited_adds_up_the_paths_that_visit(case):
    pi, A, B, x, state = case.values()
    paths = all_paths(len(x), len(pi))
    joint = np.exp(scores(paths, np.log(pi), np.log(A), np.log(B.T[x])))
    expected = joint[(paths == state).any(axis=1)].sum() / joint.sum()
    assert tasks.ever_visited.solution(**case) == pytest.approx(expected)


@each_case(tasks.second_order_path)
def test_second_order_path_is_viterbi_on_pairs(case):
    log_first, log_A, log_b = case.values()
    K = len(log_first)
    steps = np.full((K * K, K * K), -np.inf)
    for i, j, k in np.ndindex(K, K, K):
        steps[i * K + j, j * K + k] = log_A[i, j, k]
    pairs = viterbi((log_first + log_b[0][:, None]).ravel(), steps, np.tile(log_b[1:], K)).path
    path, found = [pairs[0] // K, *pairs % K], tasks.second_order_path.solution(**case)
    assert tasks.second_order_path.accept(found, path, **case)
    assert tasks.second_order_path.accept(path, found, **case)


@pytest.mark.parametrize("task", [tasks.few_switches, tasks.second_order_path])
@pytest.mark.parametrize("got", [None, 3, "0111", [], [0, 1, 7], [0, -1, -1, -1], [[0, 1], 0, 1], [0.5] * 4])
def test_what_is_not_a_path_is_refused(task, got):
    case = task.cases()[0]
    assert not task.accept(got, task.solution(**case), **case)
