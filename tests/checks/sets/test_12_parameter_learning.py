"""The solutions of set 12 against the library, SciPy and finite differences."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import Factor, MarkovNetwork, estimate_table, grid_network, pseudo_log_likelihood

tasks = tasks_in("12_parameter_learning")


def each_case(task):
    return pytest.mark.parametrize(list(task.cases()[0]), [tuple(case.values()) for case in task.cases(0)])


@each_case(tasks.two_tables)
def test_two_tables_agree_with_the_library(data, sizes, child, parents, strength):
    states = {i: range(sizes[i]) for i in [*parents, child]}
    plain, smooth = tasks.two_tables.solution(data, sizes, child, parents, strength)
    for ours, alpha in ((plain, 0), (smooth, strength / smooth.size)):
        theirs = estimate_table(pd.DataFrame(data), child, parents, pseudocount=alpha, states=states)
        assert np.allclose(ours.ravel(), theirs.fillna(1 / sizes[child]).to_numpy().ravel())


@each_case(tasks.shared_table)
def test_shared_rows_have_dirichlet_moments(data, links, alpha):
    mean, spread = tasks.shared_table.solution(data, links, alpha)
    pairs = [(x[parent], x[child]) for x in data for parent, child in links]
    for u, row in enumerate(alpha):
        posterior = stats.dirichlet([a + pairs.count((u, k)) for k, a in enumerate(row)])
        assert np.allclose([mean[u], spread[u] ** 2], [posterior.mean(), posterior.var()])


@each_case(tasks.backed_off)
def test_back_off_follows_its_definition_row_by_row(counts, strength):
    table, K = tasks.backed_off.solution(counts, strength), counts.shape[-1]
    assert table.shape == counts.shape
    for u in np.ndindex(counts.shape[:-1]):
        mean = np.full(K, 1 / K)
        for kept in range(len(u) + 1):
            mean = stats.dirichlet(counts[u[:kept]].reshape(-1, K).sum(axis=0) + strength * mean).mean()
        assert np.allclose(table[u], mean)


@each_case(tasks.tree_potentials)
def test_tree_potentials_match_the_moments(edges, counts):
    potentials = zip(edges, tasks.tree_potentials.solution(edges, counts), strict=True)
    net = MarkovNetwork(Factor({i: range(len(phi)), j: range(len(phi.T))}, phi) for (i, j), phi in potentials)
    for edge, N in zip(edges, counts, strict=True):
        assert np.allclose(net.posterior(list(edge)).to_numpy(), N.ravel() / N.sum())


def test_any_potentials_with_the_right_distribution_pass():
    def evenly_divided(edges, counts):
        power = 1 - 1 / np.bincount(np.ravel(edges))
        return [
            N / np.outer(N.sum(axis=1) ** power[i], N.sum(axis=0) ** power[j])
            for (i, j), N in zip(edges, counts, strict=True)
        ]

    check("12.tree_potentials", evenly_divided)
    with pytest.raises(CheckFailed):
        check("12.tree_potentials", lambda edges, counts: [-phi for phi in evenly_divided(edges, counts)])


@each_case(tasks.ising_slopes)
def test_ising_slopes_agree_with_finite_differences(spins, edges, J, h):
    def mean_log_likelihood(theta):
        def score(x):
            return theta[0] * sum(x[i] * x[j] for i, j in edges) + theta[1:] @ x

        Z = sum(np.exp(score(x)) for x in product([-1, 1], repeat=len(h)))
        return np.mean([score(x) for x in spins]) - np.log(Z)

    measured = optimize.approx_fprime(np.append(J, h), mean_log_likelihood)
    assert np.allclose(np.append(*tasks.ising_slopes.solution(spins, edges, J, h)), measured, atol=1e-5)


@each_case(tasks.potts_pseudo)
def test_potts_pseudo_agrees_with_the_library(picture, J, h):
    row = pd.DataFrame([picture.ravel()], columns=list(np.ndindex(picture.shape)))

    def score(theta):
        own = np.tile(np.exp(theta[1:]), (*picture.shape, 1))
        return pseudo_log_likelihood(grid_network(own, np.exp(theta[0] * np.eye(len(h)))), row)

    value, *slopes = tasks.potts_pseudo.solution(picture, J, h)
    assert value == pytest.approx(score(np.append(J, h)))
    assert np.allclose(np.append(*slopes), optimize.approx_fprime(np.append(J, h), score), atol=1e-4)
