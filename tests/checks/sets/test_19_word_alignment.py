"""The solutions of set 19 against the library, enumeration of alignments, and SciPy's Dirichlet."""

from itertools import product

import numpy as np
import pytest
from scipy import stats
from support import tasks_in

from pgmcourse.alignment import alignment_error_rate

tasks = tasks_in("19_word_alignment")


def each_case(task, small=lambda case: True):
    return pytest.mark.parametrize("case", [case for case in task.cases(seed=0) if small(case)])


def every_alignment(joint):
    rows, m = joint.shape
    return {a: joint[a, range(m)].prod() for a in product(range(rows), repeat=m)}


def marginals(joint):
    through = np.zeros(joint.shape)
    for a, p in every_alignment(joint).items():
        through[a, range(len(a))] += p
    return through / through[:, 0].sum()


@each_case(tasks.pooled_error)
def test_pooled_error_agrees_with_the_library(case):
    assert tasks.pooled_error.solution(**case) == pytest.approx(alignment_error_rate(*case.values()))


@each_case(tasks.link_counts)
def test_link_counts_average_over_every_alignment(case):
    sources, targets, t, p0 = case.values()
    counts = np.zeros(t.shape)
    for source, target in zip(sources, targets, strict=True):
        joint = [[p0 * t[0, f] for f in target]]
        joint += [[(1 - p0) / len(source) * t[e, f] for f in target] for e in source]
        for (i, j), r in np.ndenumerate(marginals(np.array(joint))):
            counts[[0, *source][i], target[j]] += r
    assert tasks.link_counts.solution(**case) == pytest.approx(counts)


@each_case(tasks.smoothed_table)
def test_smoothed_table_is_a_dirichlet_mean(case):
    for counts, row in zip(case["counts"], tasks.smoothed_table.solution(**case), strict=True):
        alpha = np.pad(counts, (0, case["V"] - len(counts))) + case["n"]
        assert row == pytest.approx(stats.dirichlet.mean(alpha)[: len(counts)])


@each_case(tasks.best_alignment, small=lambda case: case["T"].size < 30)
def test_exactly_the_most_probable_alignments_are_accepted(case):
    T, p0, pull = case.values()
    length, m = len(T) - 1, T.shape[1]
    prior = np.full(T.shape, p0)
    for j in range(1, m + 1):
        weights = np.array([np.exp(-pull * abs(i / length - j / m)) for i in range(1, length + 1)])
        prior[1:, j - 1] = (1 - p0) * weights / weights.sum()
    chances, best = every_alignment(prior * T), tasks.best_alignment.solution(**case)
    top = max(chances.values())
    assert chances[tuple(best)] == pytest.approx(top)
    for a in sorted(chances, key=chances.get)[-20:]:
        assert tasks.best_alignment.accept(list(a), best, **case) == (chances[a] > top * (1 - 1e-9))


@each_case(tasks.position_round)
def test_position_round_averages_the_enumerated_posteriors(case):
    new = tasks.position_round.solution(**case)
    assert new.keys() == case["old"].keys()
    for (length, m), a in case["old"].items():
        posteriors = [marginals(a * T) for T in case["grids"] if T.shape == (length + 1, m)]
        assert new[length, m] == pytest.approx(np.mean(posteriors or [a], axis=0))


@each_case(tasks.agreed_links, small=lambda case: case["forward"].size < 10)
def test_agreed_links_cost_least_of_all_sets(case):
    q = marginals(case["forward"])[1:] * marginals(case["backward"])[1:].T
    choices = [np.reshape(kept, q.shape) for kept in product([False, True], repeat=q.size)]
    best = min(choices, key=lambda kept: np.where(kept, (1 - q) * case["cost"], q).sum())
    assert tasks.agreed_links.solution(**case) == set(map(tuple, np.argwhere(best)))
