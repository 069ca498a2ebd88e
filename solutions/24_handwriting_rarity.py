"""Tasks of exercise set 24: chances of a match that the lecture did not compute, and a report on a case."""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from pgmcourse import networks
from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

Chain = list[np.ndarray]


def _rows(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """A table whose rows are unequal, positive, and in whole hundredths."""
    K = shape[-1]
    return (rng.multinomial(100 - K, rng.dirichlet(np.ones(K), shape[:-1])) + 1) / 100


def _chain(rng: np.random.Generator, sizes: list[int]) -> Chain:
    return [_rows(rng, sizes[0]), *(_rows(rng, *shape) for shape in pairwise(sizes))]


def _archive_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"table": np.array([[0, 1, 2], [0, -1, 2], [0, 0, 2], [1, 1, 0]]), "tolerance": 0}
    for N, D, tolerance in [(6, 3, 1), (9, 4, 0), (30, 5, 2), (41, 6, 1)]:
        table = np.where(rng.random((N, D)) < 0.15, -1, rng.integers(0, 3, (N, D)))
        yield {"table": table, "tolerance": tolerance}


matching_share = task(
    cases=_archive_cases,
    hints=[
        "`itertools.combinations(table, 2)` gives each pair of different rows once.",
        "A feature is a difference only if three things hold: both entries are legible, and they disagree.",
    ],
    mistakes=[
        "You paired each row with itself too. Everybody matches their own handwriting.",
        edit("combinations(table, 2)", "[(a, b) for a in table for b in table]"),
        "You compared −1 as if it were a state. An illegible feature is never a difference.",
        edit(" & (a >= 0) & (b >= 0)", ""),
        "That is the share with exactly `tolerance` differences. Fewer are a match too.",
        edit("<= tolerance", "== tolerance"),
        "That is half of the share. Do you count pairs in the same way above and below?",
        then(lambda share: share / 2),
    ],
)


def _school_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "first": [np.array([0.5, 0.5]), np.array([[1.0, 0.0], [0.2, 0.8]])],
        "second": [np.array([0.9, 0.1]), np.array([[0.5, 0.5], [0.0, 1.0]])],
    }
    for sizes in ([3], [2, 3, 4], [3, 3, 3, 3], rng.integers(2, 5, 40).tolist()):
        yield {"first": _chain(rng, sizes), "second": _chain(rng, sizes)}


def _agreements(first: Chain, second: Chain) -> list[float]:
    """For each feature by itself, the chance that the two writers agree."""
    marginals = zip(accumulate(first, np.matmul), accumulate(second, np.matmul), strict=True)
    return [p @ q for p, q in marginals]


two_schools = task(
    cases=_school_cases,
    hints=[
        "Write the sum over x of p(x) q(x), and put the two tables of each feature next to each other.",
        "Entry by entry, the two tables make one factor. Eliminate the features from first to last.",
        "Carry a vector over the states of the current feature. It does not sum to 1, and should not.",
    ],
    giveaways=["pgmcourse.forensics.prc", "pgmcourse.networks.MarkovNetwork"],
    atol=0,
    mistakes=[
        "That is the PRC of the first school alone. The second writer has other tables.",
        lambda first, second: notebook.two_schools(first, first),
        "You multiplied the chances that each feature agrees. Those events are not independent.",
        lambda first, second: math.prod(_agreements(first, second)),
        "That is the chance that the last feature agrees. All of the others must agree too.",
        lambda first, second: _agreements(first, second)[-1],
    ],
)


def _tiny_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_rho": math.log(0.1), "n": 4}
    for low, high, n in [(3, 6, 12), (12, 16, 1000), (44, 47, 8 * 10**9), (60, 90, 500), (800, 3000, 10**6)]:
        yield {"log_rho": -round(rng.uniform(low, high), 1), "n": n}
    yield {"log_rho": 0.0, "n": 3}
    yield {"log_rho": -2.0, "n": 1}


log_nprc = task(
    cases=_tiny_cases,
    hints=[
        "Deal with n = 1 and ρ = 1 first. While ρ itself fits in a float, `log1p` and `expm1` are enough.",
        "When ρ times the number of pairs is tiny, one term of the series of 1 − (1 − ρ)^pairs is enough.",
        "That term is a product, so its logarithm needs no ρ. Switch to it before `exp(log_rho)` underflows.",
    ],
    giveaways=["pgmcourse.forensics.nprc", "pgmcourse.forensics.conditional_nprc"],
    mistakes=[
        "That is the chance of a match with one given sample. How many pairs do n writers make?",
        edit("n * (n - 1) / 2", "n"),
        "That is the expected number of matching pairs. It is near the chance only if it is tiny.",
        lambda log_rho, n: log_rho + np.log(n * (n - 1) / 2),
        "You formed 1 − ρ, which rounds to 1 when ρ is tiny. Never add a small number to 1.",
        lambda log_rho, n: np.log(1 - (1 - math.exp(log_rho)) ** (n * (n - 1) / 2)),
        "ρ itself underflowed to 0. So far out, you need a form that uses only its logarithm.",
        lambda log_rho, n: notebook.log_nprc(np.log(math.exp(log_rho)), n),
    ],
)


def _room_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"p": np.array([0.5, 0.3, 0.2]), "n": 3}
    for K, n in [(5, 2), (8, 4), (3, 5), (4, 1)]:
        yield {"p": _rows(rng, K), "n": n}
    yield {"p": rng.dirichlet(np.full(300, 0.5)), "n": 15}
    yield {"p": rng.dirichlet(np.full(1000, 2.0)), "n": 40}


exact_nprc = task(
    cases=_room_cases,
    hints=[
        "Find the chance that all n differ. It is a sum over sets of n styles, each dealt out in n! orders.",
        "Go through the styles, not the writers, with a running count of how many styles have been taken.",
        "Keep, for each j, the total of the products over all sets of j styles so far. A new style either "
        "stays out of a set, or joins one that is smaller by one.",
    ],
    mistakes=[
        "That is the lecture's approximation, which treats the pairs as independent.",
        lambda p, n: 1 - (1 - p @ p) ** (n * (n - 1) / 2),
        "You counted each set of styles once. In how many ways can n writers share it out?",
        edit("math.factorial(n) * ", ""),
        "That is the birthday formula for equally likely styles. These are not equally likely.",
        lambda p, n: 1 - np.prod(1 - np.arange(n) / len(p)),
        "That is the chance that all the writers differ. The task asks for the opposite.",
        edit("return 1 - ", "return "),
    ],
)


def _rare_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = [np.array([0.4, 0.6]), np.array([[0.5, 0.2, 0.3], [0.0, 0.1, 0.9]])]
    yield {"chain": small, "count": 3}
    yield {"chain": small, "count": 1}
    yield {"chain": small, "count": 9}
    yield {"chain": [np.array([0.3, 0.0, 0.7])], "count": 2}
    yield {"chain": [np.array([0.5, 0.5]), np.array([[0.4, 0.6], [0.1, 0.9]])], "count": 1}
    yield {"chain": _chain(rng, [4]), "count": 2}
    for sizes, count in [([2, 3, 4], 6), ([3, 3, 3, 3], 8), (rng.integers(3, 5, 40).tolist(), 5)]:
        chain = _chain(rng, sizes)
        for table in chain[1:]:
            row, column = rng.integers(table.shape)
            table[row, column - 1] += table[row, column]
            table[row, column] = 0
        yield {"chain": [table.round(2) for table in chain], "count": count}


def _probability(chain: Chain, style: Any) -> float:
    steps = [table[step] for table, step in zip(chain[1:], pairwise(style), strict=True)]
    return chain[0][style[0]] * math.prod(steps)


def _as_rare(got: Any, expected: list[list[int]], chain: Chain, count: int) -> bool:
    try:
        styles = np.asarray(got).astype(int)
        if (
            styles.shape != np.shape(expected)
            or (styles != got).any()
            or styles.min() < 0
            or len(np.unique(styles, axis=0)) < len(got)
        ):
            return False
        ours, theirs = ([_probability(chain, style) for style in listed] for listed in (expected, styles))
    except (ValueError, TypeError, IndexError):
        return False
    return np.allclose(theirs, ours, rtol=1e-9, atol=0)


rarest_possible = task(
    cases=_rare_cases,
    hints=[
        "For one style, this is max-product with a minimum. Skip each entry that is 0.",
        "Two beginnings that end in the same state have the same continuations. If `count` such beginnings "
        "are rarer than a given one, can that one be part of the answer?",
        "For each state of the current feature, keep a short sorted list of (probability, beginning).",
    ],
    giveaways=["pgmcourse.forensics.rarest_styles", "pgmcourse.forensics.commonest_styles"],
    accept=_as_rare,
    mistakes=[
        "You listed a style of probability 0. It is not rare, but impossible.",
        edit(" if p > 0", "") + edit(" if option[0] > 0", ""),
        "You kept one beginning for each state. Two of the rarest may end in the same one.",
        edit("> 0)[:count]", "> 0)[:1]"),
        "You kept only the rarest beginnings overall. A common beginning may lead on to a very rare entry.",
        edit("for p, x in kept", "for p, x in sorted(kept)[:count]"),
        "These are the right styles in the opposite order. Put the rarest first.",
        then(lambda styles: styles[::-1]),
    ],
)


def _survey(rng: np.random.Generator, N: int, sizes: list[int]) -> np.ndarray:
    """Rows with one best tree, in which the last state of the last column never occurs."""
    while True:
        table = rng.integers(0, sizes, (N, len(sizes)))
        order = rng.permutation(len(sizes))
        for place, child in enumerate(order[1:], start=1):
            copied = rng.random(N) < 0.6
            table[copied, child] = table[copied, rng.choice(order[:place])] % sizes[child]
        table[:, -1] %= sizes[-1] - 1
        information = networks.pairwise_information(pd.DataFrame(table)).to_numpy()
        if np.diff(np.sort(information[np.triu_indices(len(sizes), 1)])).min() > 1e-6:
            return table


def _court_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "table": np.array([[0, 0]] * 5 + [[0, 1], [1, 1], [1, 1]]),
        "sizes": [2, 2],
        "note": np.array([1, 1]),
        "suspects": np.array([[1, 1], [1, -1], [0, 1]]),
        "others": 10,
    }
    for N, sizes in [(30, [2, 3, 4]), (60, [3, 2, 2, 3, 4]), (90, [4, 2, 3, 3, 3, 3])]:
        note = np.append(rng.integers(sizes[:-1]), sizes[-1] - 1)
        suspects = np.tile(note, (5, 1))
        suspects[0, 0] = suspects[1, 1:-1] = suspects[2] = suspects[3, -1] = -1
        suspects[3, 1] = (note[1] + 1) % sizes[1]
        case = {"table": _survey(rng, N, sizes), "sizes": sizes, "note": note}
        yield case | {"suspects": rng.permutation(suspects), "others": int(rng.integers(20, 900))}


case_report = task(
    cases=_court_cases,
    hints=[
        "`networks.chow_liu` and `fit_parameters` take a DataFrame. Declare the states: some are unseen.",
        "The hypotheses are the people. If this person wrote it, how probable is the note, given what is "
        "known of their hand? For a person of whom nothing is known, it is p(note).",
        "For a suspect who agrees with the note, it is p(note | their known features), a ratio of two "
        "queries. Normalise over all the people, examined or not.",
    ],
    mistakes=[
        "You weighed each suspect against the unexamined alone. The suspects are rivals too.",
        edit("likelihoods.sum()", "likelihoods"),
        "You gave a partial match the weight of a full one. An unknown feature is no evidence.",
        edit("rarity / net.probability(known)", "1"),
        "You cleared a suspect for an unknown feature. Only a known difference can do that.",
        edit("known.items()", "enumerate(suspect)"),
        "You assumed that one of the suspects wrote it. What about the people never examined?",
        edit(" + others * rarity", ""),
    ],
)
