"""The reference solutions of set 21, against lists of all the paths."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from support import tasks_in

from pgmcourse.sequences import spans

tasks = tasks_in("21_conditional_random_fields")


def small_cases(task):
    return [list(case.values()) for case in task.cases(0) if len(next(iter(case.values()))) <= 7]


def scored_paths(S, U):
    paths = np.array(list(product(range(len(U)), repeat=len(S))))
    return paths, S[np.arange(len(S)), paths].sum(axis=1) + U[paths[:, :-1], paths[:, 1:]].sum(axis=1)


def log_share(S, U, allowed):
    paths, scores = scored_paths(S, U)
    return logsumexp(scores[allowed[np.arange(len(S)), paths].all(axis=1)]) - logsumexp(scores)


def slopes(function, at, h):
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([function(at + d) - function(at - d) for d in nudges], at.shape) / (2 * h)


def test_sparse_score_by_hand():
    case = tasks.sparse_score.cases()[0]
    assert tasks.sparse_score.solution(**case) == 1 + (2 + 2 * 0.5) + 0.25 - 3 + 0.5


def test_sparse_score_is_the_weights_times_the_counts_of_features():
    def flat(table):
        return pd.Series({(row, column): table[row][column] for row in table for column in table[row]})

    for features, labels, W, U in small_cases(tasks.sparse_score):
        totals = pd.DataFrame(features).groupby(np.array(labels)).sum().unstack()
        steps = pd.Series(Counter(pairwise(["START", *labels, "STOP"])))
        expected = (flat(W) * totals).sum() + (flat(U) * steps).sum()
        assert tasks.sparse_score.solution(features, labels, W, U) == pytest.approx(expected)


def test_segment_log_z_sums_every_segmentation():
    def scores(G, U, t=0, previous=None):
        if t == len(G):
            yield 0.0
        for n, k in product(range(1, min(G.shape[1], len(G) - t) + 1), range(len(U))):
            own = G[t, n - 1, k] + (0 if previous is None else U[previous, k])
            yield from (own + rest for rest in scores(G, U, t + n, k))

    for G, U in small_cases(tasks.segment_log_z):
        assert tasks.segment_log_z.solution(G, U) == pytest.approx(logsumexp(list(scores(G, U))))


def test_name_probability_sums_the_paths_with_that_span():
    for S, U, start, end in small_cases(tasks.name_probability):
        paths, scores = scored_paths(S, U)
        has = [y[start] == 0 and (start, end, "") in spans(["BIO"[k] for k in y]) for y in paths]
        assert tasks.name_probability.solution(S, U, start, end) == pytest.approx(softmax(scores)[has].sum())


@pytest.mark.parametrize(("S", "U", "allowed", "h"), small_cases(tasks.measured_slopes)[:5])
def test_both_gradients_are_slopes_of_the_enumerated_likelihood(S, U, allowed, h):
    measured = tasks.measured_slopes.solution(S, U, allowed, h)
    assert measured == pytest.approx(slopes(lambda V: log_share(S, V, allowed), U, h), abs=1e-8)
    d_S, d_U = tasks.partial_gradient.solution(S, U, allowed)
    assert d_S == pytest.approx(slopes(lambda R: log_share(R, U, allowed), S, 1e-5), abs=1e-7)
    assert d_U == pytest.approx(slopes(lambda V: log_share(S, V, allowed), U, 1e-5), abs=1e-7)


def test_stepwise_tables_multiply_to_each_paths_probability():
    for S, U in small_cases(tasks.stepwise_tables):
        (first, steps), (paths, scores) = tasks.stepwise_tables.solution(S, U), scored_paths(S, U)
        products = [
            first[y[0]] * np.prod([steps[t][step] for t, step in enumerate(pairwise(y))]) for y in paths
        ]
        assert products == pytest.approx(softmax(scores))
        assert steps.sum(axis=2) == pytest.approx(1)
