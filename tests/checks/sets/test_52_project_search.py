"""The search project: its keys against enumeration, its baselines recomputed, and other sound engines."""

from itertools import permutations

import numpy as np
import pytest
from scipy import sparse
from support import tasks_in

from pgmcourse import datasets, search, text

tasks = tasks_in("52_project_search")
final = tasks.held_out_rankings
BARS = [bar for bar, _ in final.baselines.values()]


def test_ndcg_of_a_list_against_the_librarys():
    for case in tasks.list_ndcg.cases(seed=0):
        ranking, grades, k = case.values()
        # Each repeat and each empty rank becomes a paragraph of grade 0. The unlisted ones come last.
        firsts = [d if ranking.index(d) == i else None for i, d in enumerate(ranking)] + [None] * k
        in_order = [grades.get(d, 0) for d in [*firsts, *(set(grades) - set(ranking))]]
        expected = search.ndcg(in_order, -np.arange(len(in_order)), k)
        assert tasks.list_ndcg.solution(**case) == pytest.approx(expected)


def test_smoothing_is_query_likelihood_without_topics_and_plsi_with_nothing_else():
    for case in tasks.topic_smoothed.cases(seed=0):
        counts, theta, phi, strength, share = case.values()
        plain = np.exp(search.query_log_likelihood(counts, np.eye(counts.shape[1]), strength)).T
        topical = tasks.topic_smoothed.solution(counts, theta, phi, strength, 1)
        assert tasks.topic_smoothed.solution(**case) == pytest.approx(share * topical + (1 - share) * plain)
        plsi = np.einsum("dk,kw->dw", theta, phi)
        assert tasks.topic_smoothed.solution(counts, theta, phi, 1e12, 1) == pytest.approx(plsi, abs=1e-9)


def test_expected_gains_against_every_source_and_every_order():
    for case in tasks.expected_gains.cases(seed=0):
        log_likelihood, speech = case.values()
        gains = np.zeros((len(speech), len(speech)))
        for own in set(speech):
            orders = list(permutations(np.flatnonzero(speech == own)))
            place = np.arange(len(orders[0]))
            for order in orders:
                gains[np.ix_(order, order)] += (
                    2 ** np.maximum(3 - abs(place - place[:, None]), 1) - 1
                ) / len(orders)
        p = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
        assert tasks.expected_gains.solution(**case) == pytest.approx(p @ gains / p.sum(axis=1)[:, None])


def test_anchor_counts_against_a_loop():
    for case in tasks.anchor_counts.cases(seed=0):
        results, weights, asked, n_paragraphs, left_out = case.values()
        expected = np.zeros((n_paragraphs, asked.shape[1]))
        for (q, d), weight in zip(results, weights, strict=True):
            expected[d] += 0 if q in left_out else weight * asked[q]
        assert tasks.anchor_counts.solution(**case) == pytest.approx(expected)


class Workbench:
    """Engines and their held-out scores, without the set's own scorer."""

    def __init__(self):
        self.paragraphs, logged, self.log, _, _, held_out = datasets.load_archive()
        bag = text.BagOfWords(stop_words="english").fit([*self.paragraphs.text, *logged])
        self.counts, self.logged, self.asked = map(bag.transform, (self.paragraphs.text, logged, held_out))
        self.gains = np.exp2(datasets.load_archive_answers().to_numpy()) - 1

    def ndcg(self, lists):
        discounts, ideal = 1 / np.log2(np.arange(2, 12)), -np.sort(-self.gains, axis=1)[:, :10]
        return np.mean(np.take_along_axis(self.gains, np.array(lists), 1) @ discounts / (ideal @ discounts))

    def ndcg_of_scores(self, scores):
        return self.ndcg(np.argsort(-scores, axis=1, kind="stable")[:, :10])

    def ndcg_of_weights(self, weights):
        q, d = np.array(weights.index.tolist()).T
        anchors = sparse.csr_array((weights.to_numpy(), (d, q)), (len(self.paragraphs), 2500)) @ self.logged
        scores = search.query_log_likelihood(self.counts + anchors, self.asked, 200)
        return self.ndcg_of_scores(
            tasks.expected_gains.solution(scores, self.paragraphs.speech.factorize()[0])
        )


@pytest.fixture(scope="module")
def bench():
    return Workbench()


def test_the_claims_fit_the_log(bench):
    q, d = bench.log[["query", "url"]].drop_duplicates().to_numpy().T
    assert np.mean(bench.logged[q].multiply(bench.counts[d]).sum(axis=1) == 0) < 0.01
    assert bench.log.query("rank == 1").click.mean() < 1 / 4  # all are read, and relevance is at most this


def test_each_baseline_is_as_stated_and_does_not_beat_itself(bench):
    rates = bench.log.groupby(["query", "url"]).click.mean()
    bm25 = bench.ndcg_of_scores(search.BM25().fit(bench.counts).scores(bench.asked))
    scores = [bm25, bench.ndcg_of_weights(0 * rates), bench.ndcg_of_weights(3 * rates)]
    for score, bar in zip(scores, BARS, strict=True):
        assert bar - 0.001 < score <= bar


@pytest.mark.parametrize("Model", [search.ClickDBN, search.SimplifiedDBN])
def test_a_click_model_and_a_fixed_formula_beat_every_baseline_with_room(bench, Model):
    relevance = Model(attraction_prior=(1, 3), satisfaction_prior=(1, 3)).fit(bench.log).relevance_
    assert bench.ndcg_of_weights(10 * (relevance - 1 / 16).clip(lower=0)) > max(BARS) + 0.025


def test_so_do_clicks_over_those_expected_at_their_ranks(bench):
    log = bench.log.assign(expected=bench.log.groupby("rank").click.transform("mean"))
    totals = log.groupby(["query", "url"])[["click", "expected"]].sum() + 1
    odds = (totals.click / totals.expected) ** 3
    assert bench.ndcg_of_weights(2 * odds / odds.groupby("query").transform("sum")) > max(BARS) + 0.025


def test_the_worked_solution_scores_as_its_report_says(bench):
    score = bench.ndcg(final.right)
    assert score > max(BARS) + 0.05
    assert f"{score:.2f}" in tasks.report_engine.model_answer
    assert f"is {score:.4g};" in final.standing(final.right)[1]


def test_repeats_unknown_ids_and_long_lists_gain_nothing(bench):
    def score(lists):
        return final.scorer(final.in_form(lists), final.truth.tolist())

    sources = bench.gains.argmax(axis=1).tolist()
    alone = score([[d] for d in sources])
    assert 0.5 < alone < 0.65
    assert score([[d, float(d), *[d] * 8] for d in sources]) == alone
    assert score([[d, -1, 1180, str(d), None] for d in sources]) == alone
    assert score([[-1, d] for d in sources]) == pytest.approx(alone / np.log2(3))
    assert score([[-1] * 10 + [d] for d in sources]) == score([[]] * 1000) == 0
    assert score(np.tile(np.arange(10), (1000, 1))) < 0.02
    assert "cannot be scored" in final.faults([[[d]] for d in sources])[0]
