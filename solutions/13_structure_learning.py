"""Tasks of exercise set 13: tests and scores from counts, and searches that the lecture does not make."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from pgmcourse.checks import Case, edit, task, then
from pgmcourse.networks import chow_liu

Pairs = set[tuple[int, int]]
Scores = list[dict[tuple[int, ...], float]]

_LIBRARY_SCORES = [
    f"pgmcourse.networks.{name}" for name in ("family_score", "bic_score", "likelihood_score", "hill_climb")
]


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[[8, 2], [2, 8]]])}
    yield {"counts": np.array([[[8, 2], [2, 8]], [[1, 3], [3, 1]]])}
    yield {"counts": np.array([[[8, 2, 0], [2, 8, 0]], [[1, 0, 3], [3, 2, 1]]])}
    yield {"counts": np.array([[[6, 2, 1], [1, 4, 4]], [[0, 0, 0], [0, 0, 0]]])}
    # An empty group that is not the last, and a row and a column that hold a single count.
    yield {"counts": np.array([[[0, 0, 0], [0, 0, 0], [0, 0, 0]], [[1, 0, 0], [2, 5, 0], [3, 1, 1]]])}
    for shape in [(2, 3, 4), (4, 3, 2)]:
        counts = rng.integers(1, 20, shape)
        counts[0, rng.integers(3)] = 0
        yield {"counts": counts}


conditional_chi2 = task(
    cases=_count_cases,
    hints=[
        "Loop over the groups. Each `counts[z]` is a table of its own, with its own totals.",
        "Remove a group's empty rows and columns first. If nothing is left, go on to the next group.",
    ],
    giveaways=["pgmcourse.networks.chi_squared", "scipy.stats.chi2_contingency", "scipy.stats.chisquare"],
    mistakes=[
        "You merged the groups into one table, which tests X ⊥ Y without the condition.",
        edit("in counts:", "in [counts.sum(axis=0)]:"),
        "The statistic is right, but states that never occur in a group have added degrees of freedom.",
        edit("return statistic, dof", "return statistic, len(counts) * np.prod(np.array(group.shape) - 1)"),
        "You skip the empty groups, but an empty row or column in a group still adds degrees of freedom.",
        edit("(seen.shape[0] - 1) * (seen.shape[1] - 1)", "(group.shape[0] - 1) * (group.shape[1] - 1)"),
        "An empty group has added (0 − 1)(0 − 1) = 1 degree of freedom. It should add none.",
        edit("group.sum() == 0", "False"),
    ],
)


def _table(rows: dict[str, int]) -> np.ndarray:
    """The table that has each row, written as digits, so many times."""
    return np.array([list(map(int, row)) for row, times in rows.items() for _ in range(times)])


def _family_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = _table({"00": 2, "01": 1, "12": 1})
    yield {"data": small, "sizes": [2, 3], "child": 0, "parents": []}
    yield {"data": small, "sizes": [2, 3], "child": 1, "parents": [0]}
    yield {"data": small, "sizes": [3, 3], "child": 1, "parents": [0]}
    for n_rows, child, parents in [(12, 1, [3, 0]), (60, 3, [2]), (200, 0, [2, 1, 3])]:
        sizes = [3, 2, 5, 4]
        yield {
            "data": rng.integers(sizes, size=(n_rows, 4)),
            "sizes": sizes,
            "child": child,
            "parents": parents,
        }


family_bic = task(
    cases=_family_cases,
    hints=[
        "Count the rows by (parents' setting, child's state), and by the parents' setting alone. A `Counter` "
        "with tuples as keys holds only what occurs, so no log 0 arises.",
        "The likelihood needs only the data. The penalty needs only `sizes` and the number of rows.",
    ],
    giveaways=_LIBRARY_SCORES,
    mistakes=[
        "You charged for every cell of the table. Each row sums to 1, so how many are free?",
        edit("(sizes[child] - 1)", "sizes[child]"),
        "You charged only for the settings that occur in the data. The table has a row for each.",
        edit("math.prod(sizes[j] for j in parents)", "len(N_u)"),
        "You divided each count by N, which scores the parents too. What is θ̂ in row u?",
        edit("n / N_u[u]", "n / len(data)"),
        "Your penalty is twice too large. A width of 1 / √N costs how much in logarithms?",
        edit("dim / 2", "dim"),
    ],
)


def _move_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"parents": {"a": [], "b": ["a"]}, "max_parents": 1}
    yield {"parents": {"a": [], "b": ["a"], "c": ["b"]}, "max_parents": 2}
    yield {"parents": {"a": [], "b": ["a"], "c": ["a", "b"]}, "max_parents": 2}
    yield {"parents": {"a": [], "b": ["a"], "c": ["b"]}, "max_parents": 1}
    yield {"parents": {"a": [], "b": ["a"], "c": ["b"], "d": ["c", "a"]}, "max_parents": 3}
    for size in (5, 6, 7):
        order = rng.permutation(list("abcdefg"[:size])).tolist()
        parents = {
            node: rng.permutation(order[:k])[: rng.integers(1, 3)].tolist() for k, node in enumerate(order)
        }
        yield {"parents": dict(sorted(parents.items())), "max_parents": 2}


legal_moves = task(
    cases=_move_cases,
    hints=[
        "Write a helper that collects the ancestors of some nodes. Adding a → b closes a cycle exactly when "
        "b is already an ancestor of a.",
        "Reversing a → b closes a cycle when a has some other route to b. Such a route ends with one of b's "
        "other parents. And which node gains a parent?",
    ],
    giveaways=[
        "networkx.is_directed_acyclic_graph",
        "networkx.find_cycle",
        "networkx.simple_cycles",
        "networkx.has_path",
        "networkx.ancestors",
        "networkx.descendants",
    ],
    mistakes=[
        "You allow a reversal that closes a cycle. Is the edge the only route between its ends?",
        edit("not detour and ", ""),
        "A reversal also gives some node a new parent, and that node may have no room.",
        edit(" and len(parents[a]) < max_parents", ""),
        "You catch the short cycles, but a cycle may run through any number of nodes.",
        edit("+= parents[node]", "+= parents[node] if node in nodes else []") + edit("([a])", "(parents[a])"),
        "You never allow a reversal. Did your search for a route find the very edge being reversed?",
        edit(" - {a}", ""),
        "A reversal is named by the edge as it is now, not by the edge that it becomes.",
        edit('"reverse", a, b', '"reverse", b, a'),
    ],
)


def _forest_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"data": _table({"000": 3, "001": 2, "110": 2, "111": 3}), "sizes": [2, 2, 2]}
    yield {"data": _table({"000": 5, "100": 1, "110": 2, "111": 4}), "sizes": [2, 2, 2]}
    # Column 2 says most about both others, but has too many states to be worth two edges.
    yield {"data": _table({"000": 6, "001": 5, "102": 1, "112": 4, "113": 5}), "sizes": [2, 2, 4]}
    yield {"data": _table({"00": 3, "01": 1, "10": 1, "12": 2}), "sizes": [2, 3]}
    # Fewer rows than columns, and no pair of states that occurs twice in the last two.
    yield {"data": _table({"0000": 1, "0011": 1, "0022": 1}), "sizes": [2, 2, 3, 3]}
    for sizes in ([3, 2, 4, 2, 3], [2, 4, 3, 5, 2, 3, 2]):
        data = rng.integers(sizes, size=(120, len(sizes)))
        for i in range(1, len(sizes) - 1):
            copied = rng.random(len(data)) < rng.uniform(0.3, 0.8)
            data[copied, i] = data[copied, rng.integers(i)] % sizes[i]
        yield {"data": data, "sizes": sizes}


def _gains(data: np.ndarray, sizes: list[int]) -> dict[tuple[int, int], float]:
    """What each edge adds to BIC."""
    bic = partial(family_bic.solution, data, sizes)
    return {(i, j): bic(j, [i]) - bic(j, []) for i, j in combinations(range(len(sizes)), 2)}


def _prunes_the_chow_liu_tree(data: np.ndarray, sizes: list[int]) -> Pairs:
    tree = chow_liu(pd.DataFrame(data)).to_undirected()
    return {edge for edge, gain in _gains(data, sizes).items() if gain > 0 and tree.has_edge(*edge)}


def _as_good_a_forest(got: Any, expected: Pairs, data: np.ndarray, sizes: list[int]) -> bool:
    gains = _gains(data, sizes)
    try:
        edges = [(min(i, j), max(i, j)) for i, j in got]
        total = sum(gains[edge] for edge in edges)
    except (TypeError, ValueError, KeyError):
        return False
    no_loop = not edges or nx.is_forest(nx.MultiGraph(edges))
    return no_loop and math.isclose(total, sum(gains[edge] for edge in expected), abs_tol=1e-7)


bic_forest = task(
    cases=_forest_cases,
    hints=[
        "By how much does BIC change when a variable with no parent gets one? Write down the change in ℓ and "
        "the change in dim.",
        "That change is the same whichever of the two is the parent, so it can be the weight of an edge.",
        "Run Kruskal's algorithm on those weights. When should it stop?",
    ],
    giveaways=[
        *_LIBRARY_SCORES,
        "pgmcourse.networks.chow_liu",
        "pgmcourse.networks.maximum_spanning_tree",
        "networkx.maximum_spanning_tree",
        "networkx.minimum_spanning_tree",
        "networkx.maximum_spanning_edges",
        "networkx.minimum_spanning_edges",
    ],
    accept=_as_good_a_forest,
    mistakes=[
        "That is the Chow-Liu tree, which pays nothing for its edges.",
        edit("/ 2 * math.log(N)", "* 0") + edit("worth[i, j] > 0 and ", ""),
        "You kept every edge that pays on its own, and some of them close a loop.",
        edit(" and not nx.has_path(forest, i, j)", ""),
        "You ranked the pairs by information, and only then looked at the price. Edges differ in price, "
        "so that is not the order of their worth.",
        _prunes_the_chow_liu_tree,
        "You joined all the columns, even by an edge that lowers the score.",
        edit("worth[i, j] > 0 and ", ""),
    ],
)


def _random_scores(rng: np.random.Generator, size: int, level: float, spread: float) -> Scores:
    """No parents and up to four other sets for each variable. Parents tend to help, which invites cycles."""
    scores = []
    for child in range(size):
        others = [j for j in range(size) if j != child]
        sets = [parents for count in (1, 2, 3) for parents in combinations(others, count)]
        chosen = [(), *(sets[k] for k in sorted(rng.permutation(len(sets))[:4]))]
        scores.append({own: round(level + spread * (len(own) / 2 + rng.normal()), 2) for own in chosen})
    return scores


def _posterior_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"scores": [{(): 0.0, (1,): 0.0}, {(): 0.0, (0,): math.log(2)}]}
    yield {"scores": [{(): 0.0, (2,): 0.0}, {(): 0.0, (0,): 0.0}, {(): 0.0, (1,): 0.0}]}
    yield {"scores": [{(): 0.0}, {(): 0.0, (0,): math.log(3)}]}
    yield {"scores": [{(1,): -1.0, (): -2000.0}, {(): -3.0}]}
    for size, level in [(3, -5), (3, -2000), (4, -900)]:
        yield {"scores": _random_scores(rng, size, level, spread=1)}


def _is_acyclic(choice: tuple[tuple[int, ...], ...]) -> bool:
    placed: set[int] = set()
    while ready := {i for i, own in enumerate(choice) if i not in placed and placed.issuperset(own)}:
        placed |= ready
    return len(placed) == len(choice)


arrow_posterior = task(
    cases=_posterior_cases,
    hints=[
        "`itertools.product(*scores)` yields every way to pick one set of parents for each variable. Some of "
        "those have cycles.",
        "A graph's posterior is proportional to the exponential of its total score. Add it to the entry of "
        "each of the graph's arrows.",
        "exp(−6000) is 0 to a computer. Subtracting one constant from every total changes no ratio.",
    ],
    mistakes=[
        "Your matrix is transposed. Entry [a, b] is for the arrow from parent a to child b.",
        then(np.transpose),
        "You let each variable choose its parents alone, so graphs with cycles are counted.",
        edit("not np.linalg.matrix_power(arrows, D).any()", "True"),
        "You ruled out a → b → a, but not the longer cycles.",
        edit("np.linalg.matrix_power(arrows, D)", "(arrows * arrows.T)"),
        "Every exp(score) underflowed to 0. Only differences between the scores matter.",
        edit(" - max(totals)", "") + edit("weights=weights", "weights=weights / weights.sum()"),
    ],
)


def _optimum_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"scores": [{(): -5.0, (1,): -2.0}, {(): -5.0, (0,): -3.0}]}
    yield {"scores": [{(): -5.0, (1,): -2.0}, {(): -9.0, (0, 2): -1.0}, {(): -4.0}]}
    yield {"scores": [{(): -1.0, (1,): -4.0}, {(): -9.0, (2,): -3.0}, {(): -2.0, (0,): -6.0}]}
    # The largest single gain, that of variable 0, rules out two smaller ones that are worth more together.
    yield {"scores": [{(): -9.0, (1, 2): -4.0}, {(): -6.0, (0,): -3.0}, {(): -7.0, (0,): -4.0}]}
    for size in (4, 6, 11):
        yield {"scores": _random_scores(rng, size, level=-50, spread=8)}


def _takes_the_largest_gain_first(scores: Scores) -> float:
    choice: list[tuple[int, ...]] = [()] * len(scores)
    for _ in scores:
        options = [
            (score - own[choice[i]], i, parents)
            for i, own in enumerate(scores)
            for parents, score in own.items()
            if _is_acyclic((*choice[:i], parents, *choice[i + 1 :]))
        ]
        child, parents = max(options)[1:]
        choice[child] = parents
    return sum(own[parents] for own, parents in zip(scores, choice, strict=True))


best_score = task(
    cases=_optimum_cases,
    hints=[
        "If you knew an order in which parents come before children, no cycle could arise, and each variable "
        "could choose alone among the sets that lie before it.",
        "Every DAG has a last variable, which is nobody's parent. Take it away. What must be true of the "
        "rest, if the whole was the best DAG?",
        "Let best(S) be the best total for the variables in S, with all parents inside S. Write it through "
        "best(S − {i}), trying each i as the last. There are only 2ᴰ sets, so remember each result.",
    ],
    mistakes=[
        "You gave each variable its favourite parents, and together they make a cycle.",
        lambda scores: sum(max(own.values()) for own in scores),
        "That is the best DAG for the order 0, 1, 2, ... A parent may have the higher number.",
        edit("for last in nodes", "for last in sorted(nodes)[-1:]"),
        "You took the largest gain first and never went back. That can shut out a better DAG.",
        _takes_the_largest_gain_first,
    ],
)
