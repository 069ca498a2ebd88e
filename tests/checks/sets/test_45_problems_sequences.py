"""The keys and model answers of set 45 against enumeration and simulation, and other answers that fit."""

from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import ndcg_score
from support import tasks_in

from pgmcourse import forensics
from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import BayesianNetwork

tasks = tasks_in("45_problems_sequences")


def listed_marginals(start, steps, evidence):
    T, K = evidence.shape
    r = np.zeros((T, K))
    for y in map(np.array, product(range(K), repeat=T)):
        r[range(T), y] += start[y[0]] * steps[y[:-1], y[1:]].prod() * evidence[range(T), y].prod()
    return r / r.sum(axis=1, keepdims=True)


def test_the_geyser_may_count_up_instead_of_down():
    def counting_up(rate, lengths, error):
        lasts = np.cumsum(lengths[::-1])[::-1]
        goes_on = np.array([rate, *(lasts[1:] / lasts[:-1]), 0])
        A = np.diag(goes_on[:-1], k=1)
        A[:, 0] = 1 - goes_on
        roars = np.array([error] + [1 - error] * len(lengths))
        return np.eye(len(A))[0], A, np.column_stack([1 - roars, roars])

    check("45.geyser_hmm", counting_up)


def test_the_monitor_matches_an_hmm_that_sees_the_emissions():
    rng = np.random.default_rng(0)
    labels, evidence = rng.choice(3, 200, p=[0.6, 0.3, 0.1]), rng.random((4, 3))
    pi, A = tasks.monitor.notebook.load("counted_chain")(labels)
    chances = pi * evidence / (evidence @ pi)[:, None]
    assert tasks.monitor.solution(chances, labels) == pytest.approx(listed_marginals(pi, A, evidence))


def test_padding_misleads_a_crf_but_not_an_hmm():
    rng = np.random.default_rng(0)
    S, U, lengths = np.zeros((1, 5, 2)), rng.normal(size=(2, 2)), np.array([3])
    S[0, :3] = rng.normal(size=(3, 2))
    draft, mended = tasks.monitor.notebook.load("batch_draft"), tasks.batch_marginals.solution
    assert mended(S, lengths, U)[0, :3] == pytest.approx(
        listed_marginals([1, 1], np.exp(U), np.exp(S[0, :3]))
    )
    assert draft(S, lengths, U) != pytest.approx(mended(S, lengths, U))
    log_A = np.log(softmax(U, axis=1))
    assert draft(S, lengths, log_A) == pytest.approx(mended(S, lengths, log_A))


def test_a_shuffled_thrifty_log_gives_back_the_planted_rates():
    rng, planted = np.random.default_rng(0), np.array([0.6, 0.4, 0.2])
    pages = rng.permuted(np.tile(np.arange(3), (1500, 1)), axis=1)
    attracts = rng.random(pages.shape) < planted[pages]
    kept, a = attracts.any(axis=1), np.full(3, 0.5)
    for _ in range(25):
        a = tasks.thrifty_round.solution(pages[kept], attracts[kept].argmax(axis=1), a)
    assert a == pytest.approx(planted, abs=0.06)


def test_what_the_letter_says_of_ann_and_ben():
    net = tasks.poison_pen.solution

    def writers(**seen):
        each = [net.probability({"writer": who, **seen}) for who in ("ann", "ben", "stranger")]
        return np.divide(each, sum(each))

    assert writers(letter="loop") == pytest.approx([0.1, 0.1, 0.8])
    ann, ben, stranger = writers(letter="loop", ann="loop")
    assert (ann, ben) == pytest.approx((0.50, 0.23), abs=0.005)
    assert (round(8 * ann / stranger), round(ann / ben)) == (15, 2)


def test_the_letter_may_have_other_orders_and_a_rounded_stranger():
    two, right = ["none", "loop"], {"none": [0.95, 0.05], "loop": [0.05, 0.95]}
    writers, pupils = ["stranger", "ben", "ann"], [[0.995, 0.005], [0.4, 0.6]]
    letter = {
        (ben, ann, who): {"ann": right[ann], "ben": right[ben], "stranger": [0.9348, 0.0652]}[who]
        for ben, ann, who in product(two, two, writers)
    }
    net = BayesianNetwork(
        {"letter": two, "ben": two, "ann": two, "writer": writers, "teacher": ["plain", "ornate"]},
        {"letter": ["ben", "ann", "writer"], "ann": ["teacher"], "ben": ["teacher"]},
        {"letter": letter, "ann": pupils, "ben": pupils, "writer": [0.8, 0.1, 0.1], "teacher": [0.98, 0.02]},
    )
    check("45.poison_pen", net)


def test_other_quirks_that_exclude_each_other_pass_but_fair_coins_do_not():
    def quirks(first, second):
        return BayesianNetwork({"a": [0, 1], "b": [0, 1]}, {"b": ["a"]}, {"a": first, "b": second})

    assert forensics.prc(tasks.spread_out.solution) == pytest.approx(0.375)
    check("45.spread_out", quirks([0.8, 0.2], [[0.75, 0.25], [1, 0]]))
    with pytest.raises(CheckFailed, match="lower"):
        check("45.spread_out", quirks([0.5, 0.5], [[0.2, 0.8], [0.8, 0.2]]))


def test_the_expected_ndcgs_of_the_model_answer():
    found = [ndcg_score([[3, 0], [0, 1]], [s, s], sample_weight=[0.4, 0.6]) for s in ([1, 0], [0, 1])]
    assert found == pytest.approx([0.78, 0.85], abs=0.005)
