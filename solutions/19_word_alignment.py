"""Tasks of exercise set 19: the parts of a better aligner than the lecture's Model 1."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from pgmcourse.checks import Case, edit, same, task, then

Links = set[tuple[int, int]]
Corpus = list[list[tuple[int, int]]]


def _grid(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    return rng.integers(1, 60, (rows, columns)) / 100


def _cells(chosen: np.ndarray) -> Links:
    return {(i, j) for i, j in np.argwhere(chosen).tolist()}


def _error_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in _link_sets(rng):
        yield {name: [sorted(links) for links in corpus] for name, corpus in case.items()}


def _link_sets(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "predicted": [{(0, 0), (1, 1), (2, 1)}, {(0, 1)}],
        "sure": [{(0, 0), (2, 2)}, {(0, 0)}],
        "extra": [{(1, 1)}, set()],
    }
    for sizes in [(3, 5), (4, 2, 6), (5, 7, 3, 4)]:
        grades = [rng.integers(0, 4, (size, size + 1)) for size in sizes]
        yield {
            "predicted": [_cells(rng.random(grade.shape) < 0.15 + 0.2 * grade) for grade in grades],
            "sure": [_cells(grade == 3) | {(0, 0)} for grade in grades],
            "extra": [_cells(grade == 2) - {(0, 0)} for grade in grades],
        }
    yield {"predicted": [set(), {(1, 0)}], "sure": [{(0, 0)}, {(1, 0)}], "extra": [set(), set()]}


def _averages_the_sentences(predicted: Corpus, sure: Corpus, extra: Corpus) -> float:
    sentences = zip(predicted, sure, extra, strict=True)
    return float(np.mean([pooled_error.solution([A], [S], [more]) for A, S, more in sentences]))


def _merges_the_sentences(predicted: Corpus, sure: Corpus, extra: Corpus) -> float:
    A, S, more = (list(set().union(*corpus)) for corpus in (predicted, sure, extra))
    return pooled_error.solution([A], [S], [more])


pooled_error = task(
    cases=_error_cases,
    hints=[
        "A sentence's possible links are its sure links together with its extra ones.",
        "Keep one running total for the numerator and one for the denominator. Divide once, at the end.",
    ],
    giveaways=["pgmcourse.alignment.link_scores", "pgmcourse.alignment.alignment_error_rate"],
    mistakes=[
        "You averaged the sentences' rates. Pooling gives a long sentence more say.",
        _averages_the_sentences,
        "You took the extra links for all of P. A sure link is possible too.",
        edit("S + more", "more"),
        "You merged the sets, but (0, 0) in one sentence is not (0, 0) in another.",
        _merges_the_sentences,
        "That is the share that is right. The error rate is 1 minus it.",
        then(lambda rate: 1 - rate),
        "You left out the extra links. A predicted link that is merely possible counts once.",
        edit("S + more", "S"),
    ],
)


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    t = np.array([[0.5, 0.5], [0.75, 0.25], [0.25, 0.75]])
    yield {"sources": [[1, 2]], "targets": [[0]], "t": t, "p0": 0.2}
    for E, F in [(4, 3), (5, 7)]:
        yield {
            "sources": [[1, 2, 1], *(rng.integers(1, E, size).tolist() for size in (1, 4))],
            "targets": [[2, 0, 2, 1], *(rng.integers(0, F, size).tolist() for size in (2, 3))],
            "t": (rng.multinomial(100 - F, np.full(F, 1 / F), E) + 1) / 100,
            "p0": int(rng.integers(5, 19)) / 100,
        }


_EACH_SOURCE_WORD_ONCE = edit(
    "zip(words, weights / weights.sum(), strict=True)", "dict(zip(words, weights / weights.sum())).items()"
)


link_counts = task(
    cases=_count_cases,
    hints=[
        "The prior is no longer the same for every position, so it no longer cancels from the posterior.",
        "For one target token, weigh the null word and each source position by prior times t, and normalise.",
        "Add each share to the cell of its two words. Each target token should add exactly 1 in all.",
    ],
    mistakes=[
        "That is the lecture's E step, with equal chances for all positions. Where does p0 enter?",
        edit("prior * ", ""),
        "You gave 1 − p0 to every real word. They have to share it.",
        edit(" / len(source)", ""),
        "You normalised over the target's words. Which side's words have exactly one link each?",
        edit("weights.sum()", "(prior * t[words][:, target].sum(axis=1))"),
        "A repeated word was counted once. With a list of indices, NumPy's += writes to each cell only once.",
        edit("in target:", "in set(target):") + _EACH_SOURCE_WORD_ONCE,
        "A repeated source word was counted once. With a list of indices, += writes to each cell only once.",
        _EACH_SOURCE_WORD_ONCE,
        "You divided 1 − p0 by l + 1. Only the l real words share it.",
        edit("/ len(source)", "/ (len(source) + 1)"),
    ],
)


def _smoothing_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[90.0, 10.0], [0.5, 0.5]]), "n": 0.01, "V": 900}
    for E, F in [(2, 3), (5, 4)]:
        counts = (_grid(rng, E, F) * 10.0 ** rng.integers(0, 3, (E, 1))).round(2)
        counts[-1] = 0
        yield {"counts": counts, "n": int(rng.integers(1, 9)) / 100, "V": int(rng.integers(20, 400))}


smoothed_table = task(
    cases=_smoothing_cases,
    hints=[
        "Each row is a multinomial over V words, with a pseudo-count for each, as in lecture 04.",
        "The words without a column have a count of 0, but their pseudo-counts are still in the row's total.",
    ],
    mistakes=[
        "Your rows sum to 1, which leaves nothing for the words that have no column.",
        edit("n * V", "n * counts.shape[1]"),
        "You added n to each row's total once. How many pseudo-counts does a row receive?",
        edit("n * V", "n"),
        "You divided by the totals of the columns. t(f | e) is a distribution for each e.",
        edit("axis=1", "axis=0"),
    ],
)


def _diagonal_cases(rng: np.random.Generator) -> Iterator[Case]:
    T = np.array([[0.1, 0.1, 0.6], [0.4, 0.4, 0.01], [0.4, 0.4, 0.02]])
    yield {"T": T, "p0": 0.2, "pull": 4.0}
    yield {"T": T, "p0": 0.2, "pull": 0.0}
    for length, m in [(3, 5), (6, 4), (4, 9), (9, 7), (7, 12), (3, 14), (12, 15)]:
        p0, pull = int(rng.integers(15, 35)) / 100, float(rng.integers(2, 7))
        yield {"T": _grid(rng, length + 1, m), "p0": p0, "pull": pull}


def _as_probable(got: Any, expected: list[int], T: np.ndarray, p0: float, pull: float) -> bool:
    """A link that ties for the best becomes the only best when it is made a hair more probable."""
    links, favoured = np.asarray(got, dtype=object), T.copy()
    if links.shape != (T.shape[1],) or not all(isinstance(i, Real) and i in range(len(T)) for i in links):
        return False
    favoured[links.astype(int), range(len(links))] *= 1 + 1e-9
    return same(best_alignment.solution(favoured, p0, pull), got)


best_alignment = task(
    cases=_diagonal_cases,
    accept=_as_probable,
    hints=[
        "The links are independent, so the best alignment takes the best link of each column.",
        "Each column has its own Z. It cancels among the real words, but not against the null word.",
        "In the formula, i and j count from 1. Row i of T is position i, but its column 0 is j = 1.",
    ],
    mistakes=[
        "You chose by t alone. The posterior of a link also has its prior in it.",
        edit("prior * ", ""),
        "You left out Z, so the real words share more than 1 − p0 and the null word loses.",
        edit(" / closeness.sum()", ""),
        "Your diagonal is shifted. In i / l − j / m, both positions count from 1.",
        edit("positions / length - j / m", "(positions - 1) / length - (j - 1) / m"),
        "Your j starts at 0. Column 0 of T is the target's position j = 1.",
        edit("j / m", "(j - 1) / m"),
    ],
)


def _position_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "grids": [np.array([[0.1], [0.3], [0.1]]), np.array([[0.4], [0.1], [0.2]])],
        "old": {(2, 1): np.array([[0.2], [0.4], [0.4]])},
    }
    for sizes in [[(1, 2), (2, 3), (1, 2)], [(3, 2), (2, 3), (3, 2), (3, 4), (3, 2)]]:
        old = {
            (length, m): (rng.multinomial(19 - length, np.ones(length + 1) / (length + 1), m).T + 1) / 20
            for length, m in dict.fromkeys([*sizes, (2, 2)])
        }
        yield {"grids": [_grid(rng, length + 1, m) for length, m in sizes], "old": old}


position_round = task(
    cases=_position_cases,
    hints=[
        "A grid of shape (l + 1, m) belongs to the key (l, m). Its posterior is prior times t, by columns.",
        "Add up the posteriors of all the pairs with the same key. These are the expected counts of (i, j).",
        "Each column of each table is a multinomial of its own. With no counts, keep the old table.",
    ],
    mistakes=[
        "Your E step ignores the old table. In Model 2, the prior does not cancel.",
        edit("a * T / (a * T).sum(axis=0)", "T / T.sum(axis=0)"),
        "You added the pairs up before normalising, so probable words count for more. "
        "Each token has one link.",
        edit(" / (a * T).sum(axis=0)", "")
        + edit("np.mean(posteriors, axis=0)", "sum(posteriors) / sum(posteriors).sum(axis=0)"),
        "Those are the expected counts. The M step still has to make them probabilities.",
        edit("np.mean", "np.sum"),
        "Lengths that no pair has are missing from your result. They keep their old table.",
        edit(" else a", " else None") + then(lambda new: {key: a for key, a in new.items() if a is not None}),
    ],
)


def _agreement_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "forward": np.array([[0.1], [0.5], [0.4]]),
        "backward": np.array([[0.3, 0.1], [0.1, 0.4]]),
        "cost": 0.25,
    }
    for length, m in [(2, 3), (5, 3), (4, 7), (8, 6), (9, 11)]:
        forward, backward = _grid(rng, length + 1, m) / 10, _grid(rng, m + 1, length) / 10
        for j in range(m):
            i = rng.integers(length)
            forward[i + 1, j], backward[j + 1, i] = rng.integers(10, 90, 2) / 100
        forward[0], backward[0] = _grid(rng, 1, m) / 2, _grid(rng, 1, length) / 2
        # The odd last digits keep every link clear of an exact tie.
        cost = round(int(rng.integers(15, 45)) / 100 + 0.0013, 4)
        yield {"forward": forward.round(3), "backward": backward.round(3), "cost": cost}


agreed_links = task(
    cases=_agreement_cases,
    hints=[
        "Normalise each grid's columns with the null word in, then drop its row. One grid needs transposing.",
        "Each link can be decided alone. With probability q, what does keeping it cost, and dropping it?",
        "Keeping costs (1 − q) times the cost, and leaving out costs q. Keep the link if that is cheaper.",
    ],
    mistakes=[
        "You used the cost itself as the threshold. Compare the two expected losses of a link.",
        edit("cost / (1 + cost)", "cost"),
        "You swapped the two losses. When wrong links are cheap, you should keep more links.",
        edit("cost / (1 + cost)", "1 / (1 + cost)"),
        "You dropped the null word before normalising. It competes for each word too.",
        edit("forward.sum", "forward[1:].sum") + edit("backward.sum", "backward[1:].sum"),
        "Your links are the wrong way round. The source position comes first.",
        edit("int(i), int(j)", "int(j), int(i)"),
        "A threshold of 1/2 suits two errors that cost the same. Where does the cost enter?",
        edit("cost / (1 + cost)", "0.5"),
        "Your positions count from 1. In a link, the first real word of each side is 0.",
        edit("int(i), int(j)", "int(i) + 1, int(j) + 1"),
    ],
)
