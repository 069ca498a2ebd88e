"""The solutions of set 16 against full decompositions, enumeration, SciPy and scikit-learn."""

from itertools import permutations

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import ElasticNet
from support import tasks_in

tasks = tasks_in("16_lsi_and_dictionary_learning")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


@each_case(tasks.rank_for_share)
def test_rank_for_share_is_the_first_with_a_small_enough_error(case):
    X = case["X"]
    U, s, Wt = np.linalg.svd(X, full_matrices=False)
    errors = {K: np.sum((X - U[:, :K] * s[:K] @ Wt[:K]) ** 2) for K in range(1, len(case["s"]) + 1)}
    enough = [K for K in errors if errors[K] <= (1 - case["share"]) * np.sum(X**2)]
    assert tasks.rank_for_share.solution(**case) == min(enough, default=-1)


def test_codes_from_overlaps_fold_the_queries_in():
    X, queries = np.split(np.random.default_rng(0).random((9, 5)), [7])
    U, s, Wt = np.linalg.svd(X, full_matrices=False)
    codes = tasks.codes_from_overlaps.solution(queries @ X.T, U[:, :3], s[:3])
    assert codes == pytest.approx(queries @ Wt[:3].T)


def test_fair_reciprocal_rank_averages_over_every_order():
    rng = np.random.default_rng(0)
    for relevant, scores in zip(rng.integers(0, 2, (30, 5)), rng.integers(0, 3, (30, 5)), strict=True):
        rankings = [sorted(order, key=lambda d: -scores[d]) for order in permutations(range(5))]
        mean = np.mean(np.max(relevant[rankings] / np.arange(1, 6), axis=1))
        assert tasks.fair_reciprocal_rank.solution(relevant, scores) == pytest.approx(mean)


def test_fair_reciprocal_rank_in_a_large_tie():
    misses = np.arange(1801)
    expected = np.sum(stats.nhypergeom.pmf(misses, 2000, 1800, 1) / (misses + 1))
    relevant = (np.arange(2000) < 200).astype(int)
    assert tasks.fair_reciprocal_rank.solution(relevant, np.zeros(2000)) == pytest.approx(expected)


@each_case(tasks.signed_sweep)
def test_signed_sweep_minimises_each_entry_in_turn(case):
    x, A, h, l1, l2 = case.values()
    h = h.copy()

    def loss(value, k):
        h[k] = value
        return np.sum((x - h @ A) ** 2) / 2 + l1 * np.abs(h).sum() + l2 / 2 * h @ h

    for k in range(len(h)):
        h[k] = optimize.minimize_scalar(loss, args=(k,)).x
    assert tasks.signed_sweep.solution(**case) == pytest.approx(h, abs=1e-5)


def test_signed_sweeps_converge_to_the_elastic_net():
    rng = np.random.default_rng(0)
    x, A, h = rng.normal(size=8), rng.normal(size=(5, 8)), np.zeros(5)
    for _ in range(300):
        h = tasks.signed_sweep.solution(x, A, h, 1.0, 3.0)
    peer = ElasticNet(4 / 8, l1_ratio=1 / 4, fit_intercept=False, tol=1e-12).fit(A.T, x)
    assert h == pytest.approx(peer.coef_, abs=1e-6)


@each_case(tasks.update_with_holes)
def test_update_with_holes_is_the_ratio_of_the_two_parts_of_the_gradient(case):
    X, H, A = np.where(case["X"] < 0, np.nan, case["X"]), case["H"], case["A"]

    def factor(loss, at):
        """Without the data, only the positive part of the gradient is left."""
        whole, positive = (optimize.approx_fprime(at.ravel(), loss, 1e-7, table) for table in (X, 0 * X))
        return (1 - whole / positive).reshape(at.shape)

    new_H = H * factor(lambda h, table: np.nansum((table - h.reshape(H.shape) @ A) ** 2), H)
    new_A = A * factor(lambda a, table: np.nansum((table - new_H @ a.reshape(A.shape)) ** 2), A)
    got_H, got_A = tasks.update_with_holes.solution(**case)
    assert got_H == pytest.approx(new_H, abs=1e-4) and got_A == pytest.approx(new_A, abs=1e-4)
    assert np.nansum((X - got_H @ got_A) ** 2) < np.nansum((X - H @ A) ** 2)


@each_case(tasks.grow_index)
def test_grow_index_decomposes_the_whole_stack_whatever_the_old_documents_were(case):
    s, A, new = case.values()
    K = len(s)
    U = np.linalg.qr(np.random.default_rng(0).normal(size=(20, K)))[0]
    left, values, right = np.linalg.svd(np.vstack([U * s @ A, new]), full_matrices=False)
    got_values, rebuilt = tasks.grow_index.solution(**case)
    assert got_values == pytest.approx(values[:K])
    assert rebuilt == pytest.approx(left[20:, :K] * values[:K] @ right[:K], abs=1e-9)
