"""The solutions of set 10 against scikit-learn, the library, root finding and enumeration."""

import itertools

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from support import tasks_in

from pgmcourse.classify import CategoricalNaiveBayes

tasks = tasks_in("10_naive_bayes")


def each_case(task, keep=lambda case: True):
    return pytest.mark.parametrize("case", list(filter(keep, task.cases(seed=0))))


@each_case(tasks.count_matrix)
def test_counts_are_scikit_learns(case):
    counts = CountVectorizer(analyzer=list, vocabulary=case["vocabulary"]).transform(case["documents"])
    assert tasks.count_matrix.solution(**case).tolist() == counts.toarray().tolist()


@each_case(tasks.tfidf_similarity)
def test_similarities_are_scikit_learns(case):
    weigh = TfidfTransformer().fit(case["counts"]).transform
    expected = weigh(case["counts"]) @ weigh([case["query"]]).toarray()[0]
    assert tasks.tfidf_similarity.solution(**case) == pytest.approx(expected)


@each_case(tasks.bernoulli_log_odds, lambda case: len(case["b"]) < 100)
def test_unknown_words_are_missing_values_of_a_categorical_model(case):
    B, b = (np.where(case[name] < 0, None, case[name]) for name in "Bb")
    ham, spam = (
        CategoricalNaiveBayes(case["alpha"], states=[0, 1]).fit(B, case["y"]).predict_log_proba([b])[0]
    )
    assert tasks.bernoulli_log_odds.solution(**case) == pytest.approx(spam - ham)


@each_case(tasks.cheapest_threshold)
def test_both_actions_cost_the_same_at_the_threshold(case):
    lost, missed, trained, now = case.values()

    def saving(s):
        likelihoods = np.array([1, np.exp(s)]) / [1 - trained, trained]
        return likelihoods * [1 - now, now] @ [-lost, missed]

    assert tasks.cheapest_threshold.solution(**case) == pytest.approx(optimize.brentq(saving, -30, 30))


@pytest.mark.parametrize("n", range(9))
def test_leaving_out_equals_refitting(n):
    X, y = np.random.default_rng(0).poisson(1.5, (9, 5)), np.arange(9) % 3 // 2
    ham, spam = MultinomialNB(alpha=0.3).fit(np.delete(X, n, 0), np.delete(y, n)).predict_log_proba(X[[n]])[0]
    totals = np.array([X[y == c].sum(axis=0) for c in (0, 1)])
    assert tasks.left_out_log_odds.solution(totals, np.bincount(y), X[n], y[n], 0.3) == pytest.approx(
        spam - ham
    )


def shortest_disguises(theta, b, share):
    messages = np.array(list(itertools.product([0, 1], repeat=len(b))))
    ham, spam = stats.bernoulli.pmf(messages, theta[:, None]).prod(axis=2)
    edits = [set(np.flatnonzero(row != b).tolist()) for row in messages[share * spam <= (1 - share) * ham]]
    fewest = min(map(len, edits), default=0)
    return [edit for edit in edits if len(edit) == fewest] or [{-1}]


@each_case(tasks.fewest_edits, lambda case: len(case["b"]) <= 12)
def test_no_disguise_is_shorter(case):
    assert tasks.fewest_edits.solution(**case) in shortest_disguises(**case)


def test_any_shortest_disguise_passes_and_nothing_else():
    case = tasks.fewest_edits.cases()[0]
    for edits in ([0, 1], [2, 0], np.array([0, 2]), {0, 2}):
        assert tasks.fewest_edits.accept(edits, {0, 1}, **case)
    for edits in ([0, 1, 2], [0], [0, 0], [0, 7], [-1], []):
        assert not tasks.fewest_edits.accept(edits, {0, 1}, **case)
