"""The solutions of set 22 against scikit-learn, SciPy, and slower routes to the same numbers."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.metrics import ndcg_score
from sklearn.preprocessing import minmax_scale
from support import tasks_in

tasks = tasks_in("22_learning_to_rank")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def masks(queries):
    return [queries == query for query in np.unique(queries)]


@each_case(tasks.rescale_by_query)
def test_rescale_by_query_agrees_with_scikit_learn(case):
    rescaled = tasks.rescale_by_query.solution(**case)
    for rows in masks(case["queries"]):
        assert rescaled[rows] == pytest.approx(minmax_scale(case["X"][rows]))


@each_case(tasks.mean_ndcg)
def test_mean_ndcg_agrees_with_scikit_learn(case):
    grades, scores, queries, cutoff = case.values()
    # A last result with no gain changes nothing, and scikit-learn refuses a query of one.
    values = [
        ndcg_score([[*(2 ** grades[rows] - 1), 0]], [[*scores[rows], -99]], k=cutoff)
        for rows in masks(queries)
        if grades[rows].any()
    ]
    assert tasks.mean_ndcg.solution(**case) == pytest.approx(np.mean(values or [0]))


@each_case(tasks.ridge_within_queries)
def test_ridge_within_queries_minimises_over_weights_and_intercepts(case):
    X, y, queries, l2 = case.values()
    design, D = np.column_stack([X, *masks(queries)]), X.shape[1]
    found = optimize.least_squares(
        lambda theta: np.append(y - design @ theta, np.sqrt(l2) * theta[:D]), np.zeros(design.shape[1])
    )
    assert tasks.ridge_within_queries.solution(**case) == pytest.approx(found.x[:D], abs=1e-5)


@each_case(tasks.judged_posterior)
def test_judged_posterior_adds_precisions(case):
    prior_mean, K, pages, grades, noise = case.values()
    looks = np.eye(len(K))[pages] / noise[:, None]
    precision = np.linalg.inv(K) + looks.T @ looks
    mean, covariance = tasks.judged_posterior.solution(**case)
    assert covariance == pytest.approx(np.linalg.inv(precision))
    assert precision @ mean == pytest.approx(np.linalg.solve(K, prior_mean) + looks.T @ (grades / noise))


@each_case(tasks.chance_of_order)
def test_chance_of_order_agrees_with_draws(case):
    draws = stats.multivariate_normal(*case.values()).rvs(40_000, random_state=0)
    shares = np.mean(draws[:, :, None] > draws[:, None, :], axis=0) + np.eye(draws.shape[1]) / 2
    assert tasks.chance_of_order.solution(**case) == pytest.approx(shares, abs=0.012)


@each_case(tasks.swap_weighted_gradient)
def test_swap_weighted_gradient_agrees_with_real_swaps_and_finite_differences(case):
    grades, scores = case.values()
    gains, costs = [2**grades - 1], {}
    before = ndcg_score(gains, [scores])
    for i, j in np.argwhere(grades[:, None] > grades):
        swapped = scores.copy()
        swapped[[i, j]] = scores[[j, i]]
        costs[i, j] = abs(ndcg_score(gains, [swapped]) - before)

    def objective(s):
        return sum(cost * special.log_expit(s[i] - s[j]) for (i, j), cost in costs.items())

    slopes = optimize.approx_fprime(scores, objective)
    assert tasks.swap_weighted_gradient.solution(**case) == pytest.approx(slopes, abs=1e-6)
