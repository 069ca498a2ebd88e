"""The keys and model answers of set 44 against independent calculations, and other answers that fit."""

from itertools import product

import numpy as np
import pytest
from scipy.special import beta
from scipy.stats import poisson
from support import tasks_in

from pgmcourse.checks import CheckFailed, check
from pgmcourse.networks import BayesianNetwork

tasks = tasks_in("44_problems_text")
TOKENS = {token: ["money", "sport"] for token in ["third", "second", "first"]}


def test_the_gazette_may_be_integrated_directly_reversed_and_rounded():
    sports = np.indices((2, 2, 2)).sum(axis=0)
    joint = beta(0.12 + sports, 0.28 + 3 - sports) / beta(0.12, 0.28)
    pair, one = joint.sum(axis=2), joint.sum(axis=(1, 2))
    tables = {"third": one, "second": pair / one[:, None], "first": joint / pair[:, :, None]}
    rounded = {name: table.round(3) for name, table in tables.items()}
    check("44.gazette", BayesianNetwork(TOKENS, {"second": ["third"], "first": ["third", "second"]}, rounded))


def test_a_chain_fits_both_facts_but_not_the_gazette():
    step = [[32 / 35, 3 / 35], [0.2, 0.8]]
    tables = {"first": [0.7, 0.3], "second": step, "third": step}
    with pytest.raises(CheckFailed, match="order") as failure:
        check("44.gazette", BayesianNetwork(TOKENS, {"second": ["first"], "third": ["second"]}, tables))
    assert "%" not in str(failure.value)


def test_the_chorus_climbs_to_the_planted_rates():
    rng = np.random.default_rng(0)
    birds, planted = rng.integers(1, 6, size=(4000, 2)), np.array([[4, 1, 2], [0.5, 3, 1]])
    calls, rates, history = rng.poisson(birds @ planted), np.ones((2, 3)), []
    for _ in range(100):
        history.append(poisson.logpmf(calls, birds @ rates).sum())
        rates = tasks.chorus_round.solution(birds, calls, rates)
    assert np.diff(history).min() > -1e-8
    assert rates == pytest.approx(planted, abs=0.15)


def test_the_archivists_agree_with_a_walk_solved_whole():
    x, noise, drift = np.array([-2, -6, -7 / 3]), np.array([0.75, 1, 5 / 12]), 0.25

    def belief(years):
        steps = np.diff(np.eye(len(years)), axis=0)
        covariance = np.linalg.inv(np.diag(1 / noise[years]) + steps.T @ steps / drift)
        at = years.index(1)
        return (covariance @ (x / noise)[years])[at], covariance[at, at]

    assert belief([0, 1]) == pytest.approx((-4, 0.5))
    assert belief([1, 2]) == pytest.approx((-3.8, 0.4))
    assert belief([0, 1, 2])[0] == pytest.approx(tasks.level_in_1900.solution)


def test_a_committee_may_order_its_topics_otherwise_but_not_copy_the_documents():
    def by_topic(thetas, phis):
        theta = thetas.transpose(1, 2, 0).reshape(thetas.shape[1], -1) / len(thetas)
        return theta, phis.transpose(1, 0, 2).reshape(-1, phis.shape[2])

    check("44.committee", by_topic)
    with pytest.raises(CheckFailed):
        check("44.committee", lambda thetas, phis: (np.eye(thetas.shape[1]), (thetas @ phis).mean(axis=0)))


def test_the_mended_search_meets_both_demands():
    X = np.random.default_rng(0).integers(1, 9, size=(7, 4))
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    assert tasks.search_mended.solution(X, X[2], 2)[2] == pytest.approx(1)
    assert tasks.search_mended.solution(X, X[2], 4) == pytest.approx(unit @ unit[2])


def test_a_buried_page_has_a_negative_copy():
    X = tasks.buried_page.solution(1)
    U, s, Wt = np.linalg.svd(X)
    assert (U[:, :2] * s[:2] @ Wt[:2])[0, 0] < 0


def test_another_buried_page_passes_and_nonsense_fails():
    check(
        "44.buried_page",
        lambda n: [[n, 0, 90 * n, 270 * n], [90 * n, 0, 270 * n, 90 * n], [270 * n, 0, 90 * n, 0]],
    )
    for wrong in (lambda n: "table", lambda n: n * np.eye(3), lambda n: np.full((3, 3), n)):
        with pytest.raises(CheckFailed):
            check("44.buried_page", wrong)


def test_the_translators_likelihoods_by_listing_alignments():
    def likelihood(t):
        second = sum(np.prod(t[links, range(4)] / 2) for links in product([0, 1], repeat=4))
        return t[0, 0] * second

    b = [0, 1 / 3, 1 / 3, 1 / 3]
    assert likelihood(np.array([[1, 0, 0, 0], b])) == pytest.approx(0.00231, abs=5e-6)
    assert likelihood(np.array([[0.8, *[0.2 / 3] * 3], b])) == pytest.approx(0.00256)
