"""Exercises 10: building a spam filter, pricing its errors, testing it and fooling it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse.checks import Case, edit, task, then

_WORDS = ["cash", "free", "hello", "lunch", "meeting", "now", "offer", "report", "win"]
_FILTERS = [
    "pgmcourse.classify.BernoulliNaiveBayes",
    "pgmcourse.classify.CategoricalNaiveBayes",
    "pgmcourse.classify.MultinomialNaiveBayes",
    "sklearn.naive_bayes.BernoulliNB",
    "sklearn.naive_bayes.CategoricalNB",
    "sklearn.naive_bayes.MultinomialNB",
]


def _token_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"documents": [["win", "cash", "win"], ["hello", "now"]], "vocabulary": ["win", "now", "cash"]}
    for lengths, size in (([7, 0, 12], 5), ([9, 4, 15, 1, 6, 8], 4)):
        documents = [rng.choice(_WORDS, length).tolist() for length in lengths]
        yield {"documents": documents, "vocabulary": rng.permutation(_WORDS)[:size].tolist()}
    yield {"documents": [["freedom", "window", "free"]], "vocabulary": ["win", "free"]}


count_matrix = task(
    cases=_token_cases,
    hints=[
        "Start from an array of zeros, and build a dict from each word to its column.",
        "Visit each token once. If the dict knows it, add 1 at its document's row and its own column.",
    ],
    giveaways=[
        "pgmcourse.text.BagOfWords",
        "pgmcourse.text.count_words",
        "sklearn.feature_extraction.text.CountVectorizer",
    ],
    mistakes=[
        "A repeated word counted once. Setting an entry to 1 does that, as does += with a list of columns.",
        edit("+= 1", "= 1"),
        "Your columns are in alphabetical order. Keep the order in which the vocabulary came.",
        edit("enumerate(vocabulary)", "enumerate(sorted(vocabulary))"),
        "You have a row for each word. In this course, each document is a row.",
        then(np.transpose),
        "You counted pieces of words: 'window' is not a use of 'win'. Compare whole tokens.",
        lambda documents, vocabulary: [[" ".join(d).count(word) for word in vocabulary] for d in documents],
    ],
)


def _search_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[2, 1, 0], [1, 0, 0]]), "query": np.array([0, 1, 1])}
    for rows, columns in ((4, 6), (7, 5)):
        counts = rng.poisson(0.9, (rows, columns))
        counts[:, 0] += 1
        yield {"counts": counts, "query": rng.integers(1, 4, columns)}
    yield {"counts": np.array([[0, 0, 0], [1, 3, 0]]), "query": np.array([2, 1, 0])}
    yield {"counts": np.array([[1, 2, 0], [0, 1, 1]]), "query": np.array([0, 0, 0])}


tfidf_similarity = task(
    cases=_search_cases,
    hints=[
        "Find the V values of idf first. They depend on which entries of `counts` are above 0, and on N.",
        "Treat the query as you treat a row: multiply by the same idf, then divide by the Euclidean length.",
        "An empty row has length 0. Divide it by 1 instead, and it stays a row of zeros.",
    ],
    giveaways=[
        "pgmcourse.text.TfIdf",
        "sklearn.feature_extraction.text.TfidfTransformer",
        "sklearn.feature_extraction.text.TfidfVectorizer",
    ],
    mistakes=[
        "Your M_w counts every use of the word. It should count the documents that hold it.",
        edit("(counts > 0)", "counts"),
        "The query helped to set your idf. Only the stored documents count in N and M_w.",
        edit("len(counts)", "len(counts) + 1") + edit("(counts > 0)", "(np.vstack([counts, query]) > 0)"),
        "The query kept its raw counts. It needs the same weights as the documents.",
        edit("query * idf", "query"),
        "You scaled the documents to length 1, but not the query.",
        edit(" * np.linalg.norm(wanted)", ""),
        "A row with no words has length 0, and you divided by it. Its similarity is 0.",
        edit("np.where(lengths > 0, lengths, 1)", "lengths"),
    ],
)


def _labels(rng: np.random.Generator, ham: int, spam: int) -> np.ndarray:
    return rng.permutation(np.repeat([0, 1], [ham, spam]))


def _gap_cases(rng: np.random.Generator) -> Iterator[Case]:
    B, y = np.array([[1, 0], [0, 1], [0, 1], [1, 0], [1, -1]]), np.array([0, 0, 0, 1, 1])
    yield {"B": B, "y": y, "b": np.array([1, 0]), "alpha": 1.0}
    yield {"B": B, "y": y, "b": np.array([-1, 1]), "alpha": 1.0}
    for ham, spam, size, alpha in ((7, 4, 5, 0.5), (5, 9, 8, 2.0)):
        B, b = (rng.choice([-1, 0, 1], shape, p=[0.2, 0.45, 0.35]) for shape in ((ham + spam, size), size))
        yield {"B": B, "y": _labels(rng, ham, spam), "b": b, "alpha": alpha}
    B = np.array([[1, -1, 0], [0, 1, 0], [1, 1, 1]])
    yield {"B": B, "y": np.array([1, 0, 0]), "b": np.array([0, 1, 0]), "alpha": 0.1}
    B, b = rng.integers(-1, 2, (5, 1500)), rng.integers(0, 2, 1500)
    yield {"B": B, "y": _labels(rng, 3, 2), "b": b, "alpha": 1.0}


bernoulli_log_odds = task(
    cases=_gap_cases,
    hints=[
        "Sum the joint probability over both values of an unknown b_w. What is left of that word's factor?",
        "The same holds in training. A word's coin is tossed only in the rows where that word is known, "
        "so each word has its own total in each class. Every row still counts towards the prior.",
        "Add log θ where b is 1 and log(1 − θ) where b is 0, for each class. Then subtract ham from spam.",
    ],
    giveaways=_FILTERS,
    mistakes=[
        "Only the words that are present gave evidence. A word known to be absent does too.",
        edit(" + np.log(1 - theta[b == 0]).sum()", ""),
        "In the new message, you took an unknown word for an absent one. "
        "Sum over both of its values instead.",
        edit("b == 0", "b != 1"),
        "You divided by the size of the class, which takes an unknown training entry for an absent word. "
        "In how many rows was this word seen to be present or absent?",
        edit("present + absent", "np.sum(y == c)"),
        "You added alpha to the total once. A word can be present or absent: how many pseudo-counts is that?",
        edit("2 * alpha", "alpha"),
        "That is the evidence of the words alone. The classes are not equally common.",
        edit("np.log(np.mean(y == c))", "0"),
        "With many words, your products underflow to 0. Add logarithms instead.",
        edit("a[1] - a[0]", "np.log(np.exp(a[1]) / np.exp(a[0]))"),
    ],
)


def _cost_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"cost_lost": 9.0, "cost_missed": 1.0, "share_trained": 0.2, "share_now": 0.2}
    yield {"cost_lost": 9.0, "cost_missed": 1.0, "share_trained": 0.2, "share_now": 0.5}
    for low, high in ((0.05, 0.4), (0.6, 0.95), (0.1, 0.3)):
        yield {
            "cost_lost": float(rng.integers(6, 200)),
            "cost_missed": float(rng.integers(2, 6)),
            "share_trained": round(rng.uniform(low, high), 2),
            "share_now": round(1 - rng.uniform(low, high), 2),
        }


cheapest_threshold = task(
    cases=_cost_cases,
    hints=[
        "Let p be the probability of spam in today's mail. Write the expected cost of each action in p.",
        "Flagging is cheaper once p / (1 − p) passes a ratio of the costs. Take logarithms.",
        "The filter's s is the old prior's log odds plus the words' evidence. Today's log odds have the same "
        "evidence and another prior. Write them in terms of s, and solve for s.",
    ],
    mistakes=[
        "That is right only while the share of spam is unchanged. Which prior is inside s?",
        edit(" + old_prior - new_prior", ""),
        "The costs are swapped. If losing ham is dear, should flagging be easier or harder?",
        edit("cost_lost / cost_missed", "cost_missed / cost_lost"),
        "Your correction goes the wrong way. "
        "When spam grows commoner, less evidence should be enough to flag.",
        edit("old_prior - new_prior", "new_prior - old_prior"),
        "You corrected by the ratio of the shares of spam. The share of ham has changed too: compare odds.",
        edit("old_prior - new_prior", "np.log(share_trained / share_now)"),
    ],
)


def _left_out_cases(rng: np.random.Generator) -> Iterator[Case]:
    totals, sizes = np.array([[4, 1, 2], [0, 3, 2]]), np.array([3, 2])
    yield {"totals": totals, "sizes": sizes, "x": np.array([0, 1, 1]), "c": 1, "alpha": 1.0}
    for ham, spam, size, c, alpha in ((6, 3, 5, 0, 0.5), (4, 7, 8, 1, 0.1), (2, 5, 6, 0, 2.0)):
        y, counts = _labels(rng, ham, spam), rng.poisson(1.2, (ham + spam, size))
        x = counts[np.argmax(y == c)]
        x[0] += 2
        totals = np.array([counts[y == label].sum(axis=0) for label in (0, 1)])
        yield {"totals": totals, "sizes": np.bincount(y), "x": x, "c": c, "alpha": alpha}


left_out_log_odds = task(
    cases=_left_out_cases,
    hints=[
        "Learning a message adds it to some counts. Which counts, and how would you undo that?",
        "Three things change, all in class c: its count of each word, its total of tokens, and its size.",
        "From the reduced counts, smooth and normalise as usual, and score x with the result.",
    ],
    giveaways=_FILTERS,
    mistakes=[
        "That is the score from the full model, which has already seen this message.",
        edit("totals[c] -= x", "") + edit("sizes[c] -= 1", ""),
        "The message's words are gone, but it still counts in the prior.",
        edit("sizes[c] -= 1", ""),
        "You reduced the words' counts but divided by the old total, so one class's θ no longer sums to 1.",
        edit("/ (totals + alpha)", "/ (totals + np.outer([1 - c, c], x) + alpha)"),
        "You added alpha to a class's total once. Each of the V words brings its own.",
        edit("(totals + alpha).sum(axis=1, keepdims=True)", "(totals.sum(axis=1, keepdims=True) + alpha)"),
        "Those are the log odds of the message's own class. Return those of spam against ham, whatever c is.",
        edit("[1] / sizes[0]", "[c] / sizes[1 - c]") + edit("[1] / theta[0]", "[c] / theta[1 - c]"),
    ],
)


def _disguise_cases(rng: np.random.Generator) -> Iterator[Case]:
    theta = np.array([[0.1, 0.5, 0.2], [0.6, 0.1, 0.4]])
    yield {"theta": theta, "b": np.array([1, 0, 1]), "share": 0.5}
    # The second word says little by its presence and much by its absence.
    yield {"theta": np.array([[0.1, 0.5, 0.3], [0.3, 0.98, 0.4]]), "b": np.array([1, 1, 0]), "share": 0.5}
    yield {"theta": theta, "b": np.array([1, 0, 0]), "share": 0.2}
    for size in (7, 10, 12, 60):
        theta = rng.uniform(0.03, 0.97, (2, size)).round(3)
        spammy = (theta[1] > theta[0]) ^ (rng.random(size) < 0.15)
        yield {"theta": theta, "b": spammy.astype(int), "share": round(rng.uniform(0.15, 0.45), 2)}
    theta = np.array([[0.4, 0.5, 0.2], [0.6, 0.3, 0.3]])
    yield {"theta": theta, "b": np.array([0, 1, 0]), "share": 0.2}
    yield {"theta": theta, "b": np.array([1, 0, 1]), "share": 0.99}
    # The prior decides whether it is flagged.
    yield {"theta": np.array([[0.1, 0.5], [0.6, 0.5]]), "b": np.array([1, 0]), "share": 0.2}
    # Editing every word is just enough, and then not quite.
    for share in (0.7, 0.8):
        yield {"theta": np.array([[0.4, 0.3], [0.6, 0.6]]), "b": np.array([1, 1]), "share": share}
    # Log odds of exactly 0, however they are added up.
    yield {"theta": np.array([[0.5], [0.5]]), "b": np.array([1]), "share": 0.5}


def _is_as_short_and_works(
    got: Any, expected: set[int], theta: np.ndarray, b: np.ndarray, share: float
) -> bool:
    edited = np.isin(np.arange(len(b)), list(got))
    as_short = len(got) == edited.sum() == len(expected)
    return as_short and fewest_edits.solution(theta, b ^ edited, share) == set()  # no more edits are needed


fewest_edits = task(
    cases=_disguise_cases,
    hints=[
        "The log odds are a sum with one term for each word, so an edit has the same effect whatever else "
        "you edit. Work out that effect for every word.",
        "Adding a word brings in its term for presence and also takes away its term for absence. "
        "Deleting it does the opposite.",
        "No k edits lower the sum more than the k that each lower it most. Sort, and stop in time.",
    ],
    accept=_is_as_short_and_works,
    mistakes=[
        "You only delete words. Adding a word that is typical of ham is an edit too.",
        edit("if_present - if_absent", "0"),
        "You only add words. Deleting a word that is typical of spam is an edit too.",
        edit("if_absent - if_present", "0"),
        "You valued an edit by log(θ₁ / θ₀) alone. In the Bernoulli model an absent word has a term too.",
        edit("if_absent - if_present, if_present - if_absent", "-if_present, if_present"),
        "Your starting score leaves out the prior, which is part of the filter's log odds.",
        edit("np.log(share / (1 - share)) + ", ""),
    ],
)
