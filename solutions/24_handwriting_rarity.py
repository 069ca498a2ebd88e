"""Tasks of exercise set 24: chances of a match that the lecture did not compute, and a report on a case."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd

from pgmcourse import networks
from pgmcourse.checks import Case, task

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


def _differences(table: np.ndarray) -> np.ndarray:
    """For each pair of different rows, the features that are legible in both and differ."""
    return np.array([np.sum((a != b) & (a >= 0) & (b >= 0)) for a, b in combinations(table, 2)])


matching_share = task(
    cases=_archive_cases,
    hints=[
        "`itertools.combinations(table, 2)` gives each pair of different rows once.",
        "A feature is a difference only if three things hold: both entries are legible, and they disagree.",
    ],
    mistakes=[
        "You paired each row with itself too. Everybody matches their own handwriting.",
        lambda table, tolerance: (
            (2 * np.sum(_differences(table) <= tolerance) + len(table)) / len(table) ** 2
        ),
        "You compared −1 as if it were a state. An illegible feature is never a difference.",
        lambda table, tolerance: float(np.mean(_differences(table + 1) <= tolerance)),
        "That is the share with exactly `tolerance` differences. Fewer are a match too.",
        lambda table, tolerance: np.mean(_differences(table) == tolerance),
        "That is half of the share. Do you count pairs in the same way above and below?",
        lambda table, tolerance: np.mean(_differences(table) <= tolerance) / 2,
    ],
)


def _school_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "first": [np.array([0.5, 0.5]), np.array([[1.0, 0.0], [0.2, 0.8]])],
        "second": [np.array([0.9, 0.1]), np.array([[0.5, 0.5], [0.0, 1.0]])],
    }
    for sizes in ([3], [2, 3, 4], [3, 3, 3, 3], rng.integers(2, 5, 40).tolist()):
        yield {"first": _chain(rng, sizes), "second": _chain(rng, sizes)}


def _agreement(first: Chain, second: Chain) -> float:
    message = first[0] * second[0]
    for p, q in zip(first[1:], second[1:], strict=True):
        message = message @ (p * q)
    return float(message.sum())


def _marginals(chain: Chain) -> Chain:
    found = [chain[0]]
    for table in chain[1:]:
        found.append(found[-1] @ table)
    return found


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
        lambda first, second: _agreement(first, first),
        "You multiplied the chances that each feature agrees. Those events are not independent.",
        lambda first, second: math.prod(
            float(p @ q) for p, q in zip(_marginals(first), _marginals(second), strict=True)
        ),
        "That is the chance that the last feature agrees. All of the others must agree too.",
        lambda first, second: float(_marginals(first)[-1] @ _marginals(second)[-1]),
    ],
)


def _tiny_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_rho": math.log(0.1), "n": 4}
    for low, high, n in [(3, 6, 12), (12, 16, 1000), (44, 47, 8 * 10**9), (60, 90, 500), (800, 3000, 10**6)]:
        yield {"log_rho": -round(rng.uniform(low, high), 1), "n": n}
    yield {"log_rho": 0.0, "n": 3}
    yield {"log_rho": -2.0, "n": 1}


def _log(value: float) -> float:
    return math.log(value) if value else -math.inf


def _log_at_least_once(log_p: float, tries: float) -> float:
    if tries == 0 or math.exp(log_p) == 1:
        return _log(min(tries, 1))
    if log_p < -700:
        return log_p + math.log(tries)
    return math.log(-math.expm1(tries * math.log1p(-math.exp(log_p))))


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
        lambda log_rho, n: _log_at_least_once(log_rho, n),
        "That is the expected number of matching pairs. It is near the chance only if it is tiny.",
        lambda log_rho, n: log_rho + _log(n * (n - 1) / 2),
        "You formed 1 − ρ, which rounds to 1 when ρ is tiny. Never add a small number to 1.",
        lambda log_rho, n: _log(1 - (1 - math.exp(log_rho)) ** (n * (n - 1) / 2)),
        "ρ itself underflowed to 0. So far out, you need a form that uses only its logarithm.",
        lambda log_rho, n: _log_at_least_once(_log(math.exp(log_rho)), n * (n - 1) / 2),
    ],
)


def _room_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"p": np.array([0.5, 0.3, 0.2]), "n": 3}
    for K, n in [(5, 2), (8, 4), (3, 5), (4, 1)]:
        yield {"p": _rows(rng, K), "n": n}
    yield {"p": rng.dirichlet(np.full(300, 0.5)), "n": 15}
    yield {"p": rng.dirichlet(np.full(1000, 2.0)), "n": 40}


def _all_differ(p: np.ndarray, n: int) -> float:
    chance, sizes = np.append(1.0, np.zeros(n)), np.arange(1, n + 1)
    for share in p:
        chance[1:] += sizes * share * chance[:-1]
    return float(chance[n])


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
        lambda p, n: 1 - _all_differ(p, n) / math.factorial(n),
        "That is the birthday formula for equally likely styles. These are not equally likely.",
        lambda p, n: 1 - np.prod(1 - np.arange(n) / len(p)),
        "That is the chance that all the writers differ. The task asks for the opposite.",
        lambda p, n: _all_differ(p, n),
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


def _search(
    chain: Chain, count: int, kept: int, *, by_state: bool = True, zeros: bool = False
) -> list[list[int]]:
    """Extend styles one feature at a time, with the `kept` rarest for each last state, or in all."""
    styles: list[tuple[float, list[int]]] = [(1.0, [])]
    for table in chain:
        groups: dict[int, list[tuple[float, list[int]]]] = {}
        for p, style in styles:
            for k, entry in enumerate(table[style[-1]] if style else table):
                if entry > 0 or zeros:
                    groups.setdefault(k if by_state else 0, []).append((p * entry, [*style, k]))
        styles = [each for group in groups.values() for each in sorted(group)[:kept]]
    return [style for _, style in sorted(styles)[:count]]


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
        lambda chain, count: _search(chain, count, count, zeros=True),
        "You kept one beginning for each state. Two of the rarest may end in the same one.",
        lambda chain, count: _search(chain, count, 1),
        "You kept only the rarest beginnings overall. A common beginning may lead on to a very rare entry.",
        lambda chain, count: _search(chain, count, count, by_state=False),
        "These are the right styles in the opposite order. Put the rarest first.",
        lambda chain, count: _search(chain, count, count)[::-1],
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


def _legible(row: np.ndarray) -> dict[int, int]:
    return {i: int(state) for i, state in enumerate(row) if state >= 0}


def _ratio(net: networks.BayesianNetwork, note: np.ndarray, suspect: np.ndarray) -> float:
    known = _legible(suspect)
    return 1 / net.probability(known) if known.items() <= _legible(note).items() else 0.0


def _report(
    table: np.ndarray,
    sizes: list[int],
    note: np.ndarray,
    suspects: np.ndarray,
    others: int,
    ratio: Callable[[networks.BayesianNetwork, np.ndarray, np.ndarray], float] = _ratio,
    rivals: bool = True,
) -> dict[str, Any]:
    rows = pd.DataFrame(table)
    tree = networks.chow_liu(rows)
    net = networks.fit_parameters(tree, rows, 1, states={i: range(K) for i, K in enumerate(sizes)})
    ratios = np.array([ratio(net, note, suspect) for suspect in suspects])
    return {
        "edges": {(int(parent), int(child)) for parent, child in tree.edges},
        "rarity": net.probability(_legible(note)),
        "posterior": ratios / ((ratios.sum() if rivals else ratios) + others),
    }


def _case_report_0(
    table: np.ndarray, sizes: list[int], note: np.ndarray, suspects: np.ndarray, others: int
) -> Any:
    def ratio(net: networks.BayesianNetwork, x: np.ndarray, y: np.ndarray) -> float:
        return _ratio(net, x, np.where(y < 0, x, y))

    return _report(table, sizes, note, suspects, others, ratio)


def _case_report_1(
    table: np.ndarray, sizes: list[int], note: np.ndarray, suspects: np.ndarray, others: int
) -> Any:
    def ratio(net: networks.BayesianNetwork, x: np.ndarray, y: np.ndarray) -> float:
        return _ratio(net, x, y) * (y.min() >= 0)

    return _report(table, sizes, note, suspects, others, ratio)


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
        lambda table, sizes, note, suspects, others: _report(
            table, sizes, note, suspects, others, rivals=False
        ),
        "You gave a partial match the weight of a full one. An unknown feature is no evidence.",
        _case_report_0,
        "You cleared a suspect for an unknown feature. Only a known difference can do that.",
        _case_report_1,
        "You assumed that one of the suspects wrote it. What about the people never examined?",
        lambda table, sizes, note, suspects, others: _report(table, sizes, note, suspects, 0),
    ],
)
