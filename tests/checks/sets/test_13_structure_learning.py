"""The solutions of set 13 against SciPy, the library, and every graph written out."""

from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import tasks_in

from pgmcourse.networks import family_score

tasks = tasks_in("13_structure_learning")


def solved(task):
    return [(task.solution(**case), *case.values()) for case in task.cases(seed=0)]


def library_bic(data, sizes, child, parents):
    return family_score(pd.DataFrame(data), child, parents, states=dict(enumerate(map(range, sizes))))


def dags(scores):
    for choice in product(*scores):
        graph = nx.DiGraph(dict(enumerate(choice))).reverse()
        if nx.is_directed_acyclic_graph(graph):
            yield graph, sum(own[parents] for own, parents in zip(scores, choice, strict=True))


def test_chi2_adds_up_scipys():
    for got, counts in solved(tasks.conditional_chi2):
        seen = [group[np.ix_(group.any(axis=1), group.any(axis=0))] for group in counts if group.any()]
        tests = [stats.chi2_contingency(group, correction=False) for group in seen]
        assert got == pytest.approx((sum(t.statistic for t in tests), sum(t.dof for t in tests)))


def test_family_bic_is_the_librarys():
    for got, *case in solved(tasks.family_bic):
        assert got == pytest.approx(library_bic(*case))


def test_legal_moves_are_those_that_leave_a_dag():
    for got, parents, limit in solved(tasks.legal_moves):
        edges, legal = {(a, b) for b in parents for a in parents[b]}, set()
        for a, b in permutations(parents, 2):
            removed = edges - {(a, b)}
            after = {"remove": removed, "reverse": removed | {(b, a)}}
            for kind, result in (after if (a, b) in edges else {"add": edges | {(a, b)}}).items():
                graph = nx.DiGraph(list(result))
                if nx.is_directed_acyclic_graph(graph) and all(n <= limit for _, n in graph.in_degree):
                    legal.add((kind, a, b))
        assert got == legal


def test_the_forest_is_the_best_dag_with_single_parents():
    for got, data, sizes in solved(tasks.bic_forest):
        columns = range(len(sizes))
        options = [[(), *((j,) for j in columns if j != i)] for i in columns]
        scores = [{own: library_bic(data, sizes, i, own) for own in options[i]} for i in columns]
        total = sum(own[()] for own in scores) + sum(scores[j][(i,)] - scores[j][()] for i, j in got)
        assert total == pytest.approx(tasks.best_score.solution(scores))


def test_a_forest_may_list_its_pairs_either_way_round_but_not_twice():
    for right, data, sizes in solved(tasks.bic_forest):
        assert tasks.bic_forest.accept([[j, i] for i, j in right], right, data, sizes)
        assert not right or not tasks.bic_forest.accept([*right] * 2, right, data, sizes)
        assert not tasks.bic_forest.accept(3, right, data, sizes)


def test_posterior_is_a_weighted_mean_of_adjacency_matrices():
    for got, scores in solved(tasks.arrow_posterior):
        graphs, totals = zip(*dags(scores), strict=True)
        matrices = [nx.to_numpy_array(graph, range(len(scores))) for graph in graphs]
        assert np.allclose(got, np.average(matrices, axis=0, weights=np.exp(np.array(totals) - max(totals))))


def test_best_score_is_the_best_of_all_dags():
    for got, scores in solved(tasks.best_score):
        if len(scores) <= 4:
            assert got == pytest.approx(max(total for _, total in dags(scores)))
