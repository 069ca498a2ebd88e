"""Tasks of set 52, the project on search."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pgmcourse.checks import Case, choice, edit, notebook_beside, scored, task, then, written

notebook = notebook_beside(__file__)


def _list_cases(rng: np.random.Generator) -> Iterator[Case]:
    grades = {4: 3, 7: 1, 9: 2}
    yield {"ranking": [7, 5, 4], "grades": grades, "k": 3}
    yield {"ranking": [4, 4, 9, 7], "grades": grades, "k": 3}
    yield {"ranking": [9], "grades": grades, "k": 2}
    yield {"ranking": [], "grades": grades, "k": 10}
    for size, k in [(8, 5), (14, 10), (6, 10)]:
        ids = rng.permutation(20)[:13].tolist()
        ranking = [ids[0], 99, ids[0], *rng.choice(ids, size - 3).tolist()]
        yield {"ranking": ranking, "grades": {d: int(rng.integers(1, 4)) for d in ids}, "k": k}


list_ndcg = task(
    cases=_list_cases,
    hints=[
        "Write one small function from a list of grades to its DCG, and call it twice.",
        "The ideal list comes from `grades` alone. `grades.get(d, 0)` is 0 for an id that is not there.",
    ],
    mistakes=[
        "A paragraph that is listed twice earns its gain twice. A list could then score more than 1.",
        edit("0 if d in ranking[:i] else ", ""),
        "You close the gap that a repeat leaves. It earns nothing, but it still takes up its rank.",
        edit("    found = [", "    ranking = list(dict.fromkeys(ranking))\n    found = ["),
        "Your ideal is the best order of what was listed. An engine must also pay for what it did not find.",
        edit("dcg(sorted(grades.values(), reverse=True))", "(dcg(sorted(found, reverse=True)) or 1)"),
        "The gain of a grade g is 2^g − 1.",
        edit("(2**g - 1)", "g"),
        "Only the first k ranks count, in the list and in the ideal.",
        edit("in_order[:k]", "in_order"),
        "Your ideal runs past rank k, so even a perfect list could score less than 1.",
        edit("    return dcg(found) /", "    top, k = dcg(found), len(grades)\n    return top /"),
    ],
)


def _word_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "counts": np.array([[2, 0, 0], [0, 2, 4]]),
        "theta": np.array([[1.0, 0.0], [0.5, 0.5]]),
        "phi": np.array([[0.5, 0.5, 0.0], [0.0, 0.2, 0.8]]),
        "strength": 2.0,
        "share": 0.5,
    }
    for N, K, V, share in [(3, 2, 5, 0.25), (5, 3, 4, 0.8), (4, 2, 7, 1.0)]:
        yield {
            "counts": rng.poisson(np.arange(1, N + 1)[:, None], (N, V)) + np.eye(N, V, dtype=int),
            "theta": rng.dirichlet(np.ones(K), N),
            "phi": rng.dirichlet(np.ones(V), K),
            "strength": float(rng.integers(3, 30)),
            "share": share,
        }


_TOTALS = "counts.sum(axis=0) / counts.sum()"

topic_smoothed = task(
    cases=_word_cases,
    hints=[
        "Lecture 15 gives the probability of a word under a document's topics, as a product of matrices.",
        "Then use lecture 04's predictive, with the strength times that blend as the pseudo-counts.",
    ],
    mistakes=[
        "The share belongs to the topics, and the rest to the collection.",
        edit("share * (theta @ phi) + (1 - share) * m", "(1 - share) * (theta @ phi) + share * m"),
        "You use only each paragraph's likeliest topic. Sum over all its topics.",
        edit("(theta @ phi)", "phi[theta.argmax(axis=1)]"),
        "The collection's shares count every token once, so a long paragraph weighs more than a short one.",
        edit(_TOTALS, "(counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)"),
        "Your rows add up to more than 1. The pseudo-counts belong in the denominator too.",
        edit("keepdims=True) + strength)", "keepdims=True))"),
    ],
)


def _gain_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_likelihood": np.log([[0.04, 0.03, 0.03]]), "speech": np.array([0, 1, 1])}
    for sizes, low in [((4, 2), 0), ((3, 1, 5), 0), ((2, 6, 3), 900)]:
        speech = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        scores = rng.uniform(-9, -5, (3, len(speech))) - low * np.arange(3)[:, None]
        yield {"log_likelihood": scores.round(2), "speech": speech}


_OTHERS = "(1 + 4 / n)"

expected_gains = task(
    cases=_gain_cases,
    hints=[
        "Bayes' rule with a uniform prior is a softmax along each row, as in lecture 10.",
        "Paragraph d is the source, or another paragraph of its speech is, or neither. What is the mean gain "
        "in each case, and what is that case's posterior probability?",
    ],
    mistakes=[
        "A paragraph also gains when another paragraph of its speech is the source.",
        edit(_OTHERS, "0"),
        "Another paragraph of the source's speech may be its neighbour, which gains more than 1.",
        edit(_OTHERS, "1"),
        "A neighbour's gain replaces the gain of 1, and is not added to it.",
        edit(_OTHERS, "(1 + 6 / n)"),
        "You give every paragraph two neighbours, but the first and last of a speech have only one.",
        edit(_OTHERS, "(1 + 4 / np.maximum(n - 1, 1))"),
        "Your chance of being neighbours is too small. A neighbour may come before the source or after it.",
        edit(_OTHERS, "(1 + 2 / n)"),
        "The speeches may differ in size. Count each one's paragraphs, and do not assume 20.",
        edit(_OTHERS, "(1 + 4 / 20)"),
        "You count the source twice: as itself, and again among the rest of its speech.",
        edit("(p_speech[:, speech] - p)", "p_speech[:, speech]"),
        "Those are expected grades. NDCG adds up gains.",
        edit("7 * p", "3 * p") + edit(_OTHERS, "(1 + 2 / n)"),
    ],
)

log_claims = choice(
    list("abcdefg"),
    several=True,
    hints=[
        'Read "What clicks cannot tell" in lecture 23, and ask which results were shown at all.',
        "For d, what does the M step return with no readings? Compare that with the click rates above.",
    ],
    mistakes={
        ("a", "b", "d", "e"): "Would the click rate fall with rank if all ten results were equally good?",
        ("b", "c", "d", "e"): "How did the old engine choose its ten results? Must the source be among them?",
        ("b", "d", "e", "f"): "A logged query would find its own words. Could a held-out query do that?",
        ("b", "d", "e", "g"): "Lecture 23 has a model that knows only the rank. How did it do on each job?",
        (
            "d",
            "e",
        ): "On a shuffled page, is the result at rank 1 any better, on average, than that at rank 10?",
        ("b", "e"): "Work out the relevance that the priors alone give, and look at the click rates again.",
        ("b", "d"): "What is the BM25 of a paragraph with none of the query's words? Is it often shown?",
    },
)


def _anchor_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "results": np.array([[0, 1], [1, 1], [1, 0]]),
        "weights": np.array([0.5, 2.0, 1.0]),
        "asked": np.array([[1, 1, 0], [0, 1, 1]]),
        "n_paragraphs": 3,
        "left_out": [],
    }
    for Q, N, V, left_out in [(3, 4, 5, [1]), (6, 5, 3, [4, 0]), (4, 7, 6, [])]:
        # Each query is in the log, two of them share paragraph 0, and the last paragraph was never shown.
        shown = [[q, d] for q in range(Q) for d in range(N - 1) if d == 0 or rng.random() < 0.6]
        yield {
            "results": rng.permutation(shown),
            "weights": rng.uniform(0.1, 2, len(shown)).round(2),
            "asked": rng.poisson(0.6, (Q, V)) + np.eye(Q, V, dtype=int),
            "n_paragraphs": N,
            "left_out": left_out,
        }


def _last_query_only(results: Any, weights: Any, asked: Any, n_paragraphs: int, left_out: Any) -> Any:
    kept, counts = ~np.isin(results[:, 0], left_out), np.zeros((n_paragraphs, asked.shape[1]))
    counts[results[kept, 1]] += weights[kept, None] * asked[results[kept, 0]]
    return counts


anchor_counts = task(
    cases=_anchor_cases,
    hints=[
        "Put the weights in a table with a row for each paragraph and a column for each query.",
        "One product of matrices then does every sum. A query that is left out has a column of zeros.",
    ],
    mistakes=[
        "The queries in `left_out` must add nothing.",
        edit("weights * ~np.isin(q, left_out)", "weights"),
        "`left_out` lists queries, and you have left out paragraphs.",
        edit("np.isin(q, left_out)", "np.isin(d, left_out)"),
        "Each paragraph keeps only one query's words. `A[d] += ...` adds just once for a repeated index.",
        _last_query_only,
        "Each result must count by its weight.",
        edit("weights * ~", "1.0 * ~"),
        "These are counts, to be added to a paragraph's own. Do not rescale the rows.",
        then(lambda A: (dense := A @ np.eye(A.shape[1])) / dense.sum(axis=1, keepdims=True).clip(1e-9)),
    ],
)


def _held_out_grades() -> pd.Series:
    from pgmcourse.datasets import load_archive_answers

    answers = load_archive_answers()
    return pd.Series(notebook.as_dicts(answers), answers.index)


def _mean_ndcg(rankings: Sequence[list[Any]], grades: Sequence[Mapping[int, int]]) -> float:
    pairs = zip(rankings, grades, strict=True)
    return float(np.mean([notebook.list_ndcg(ranking[:10], own, 10) for ranking, own in pairs]))


held_out_rankings = scored(
    truth=_held_out_grades,
    score=_mean_ndcg,
    measure="NDCG@10",
    each=list,
    baselines={"BM25": (0.254, 3), "Expected gain": (0.308, 5), "Raw click rates": (0.488, 7)},
    hints=[
        "Rebuild the three baselines first, and score them on the judged queries. Then change one thing.",
        "Most results that were shown are useless, yet each passes on its query's words. Which weights "
        "would give those results nothing? Correct for position, and see what a typical result gets.",
        "A ranker's score can stand in for the log-likelihood in `expected_gains`, if the ranker was taught "
        "to put the source first. Or make the expected gain one of its features.",
    ],
)

report_engine = written(
    rubric={
        "Lists the engine's stages in order, from the words of a query to ten ids": 1,
        "Names the topic model, with its number of topics, and says how it enters the score": 1,
        "Names the click model and its priors, and gives the evidence by which they were chosen": 1,
        "Names the learned ranker, its features, and the labels that it learned from": 1,
        "Splits by query, and scores no query with a ranker that learned from its own grades or clicks": 1,
        "Gives validation NDCG for the engine and the three baselines, and the standard error of each gap": 1,
        "Says what, if anything, was tuned on the validation queries, and that tuning flatters a score": 1,
        "Gives the held-out score, and says how often it was looked at": 1,
    },
    hints=[
        "Keep each design's NDCG on each judged query as a column of one table. Every gap comes from it.",
        "Perplexity on sessions that were set aside can choose a click model's priors without any grade.",
    ],
)

report_ablation = written(
    rubric={
        "Gives the change in NDCG without topics, with its standard error": 1,
        "Gives the change without the whole log, with its standard error": 1,
        "Gives the change when the log is kept but every result shown has the same weight or label": 1,
        "Gives the change when raw click rates replace the click model": 1,
        "Gives the change when a fixed formula replaces the learned ranker": 1,
        "Fits the ranker again for each version, and takes standard errors from gaps query by query": 1,
        "Gives a verdict on topics and one on clicks, and calls no gap under two standard errors a gain": 1,
        "Gives an interval for the smallest effect, and does not claim that the effect is exactly zero": 1,
    },
    hints=[
        "Write the engine as one function of the log's weights and a list of features. Each row is one call.",
        "A part that adds nothing is a sound finding. Two standard errors each way show what it might add.",
    ],
)

report_trust = written(
    rubric={
        "Says that the queries and grades are derived by a rule, and that the clicks are simulated": 1,
        "Names a part of the engine that profits from the rule for queries or grades, and says how": 1,
        "Shows a judged query that fails, with its source and first result, and gives a cause": 1,
        "Gives the log's effect, with standard errors, for sources that it covers well and for the rest": 1,
        "Says that the log helps because needs recur, and that a new paragraph has no clicks": 1,
        "Says that only what the old engine showed can be clicked, with how often it shows the source": 1,
        "Names a way in which real users may break the click model, and what that would do to the engine": 1,
        "Proposes a test on real searchers, with random assignment and a stated measure of success": 1,
    },
    hints=[
        "A judged query's source is its paragraph of grade 3. Did any logged query find that paragraph?",
        "Lecture 23 ends with three things that clicks cannot tell. Which of them does our simulation lack?",
    ],
)
