"""Exercises 01: cells, the size of a model, empty bins, and patterns with gaps."""

import math
from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, task

_FULL_PIXEL = 16
_GAP = -1


def _image_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"image": np.array([[0, 4, 16, 12, 8, 0], [2, 0, 16, 8, 16, 0]]), "height": 2, "width": 2, "K": 4}
    yield {"image": np.array([[16, 16, 0, 8], [4, 8, 16, 15]]), "height": 1, "width": 2, "K": 4}
    for rows, columns, height, width, K in [(2, 3, 3, 2, 10), (4, 2, 2, 3, 7), (3, 5, 1, 4, 16)]:
        image = rng.integers(_FULL_PIXEL + 1, size=(rows * height, columns * width))
        image[:height, :width] = _FULL_PIXEL
        yield {"image": image, "height": height, "width": width, "K": K}


ink_levels = task(
    cases=_image_cases,
    hints=[
        "First find the total ink in each cell. Two loops over slices of the image will do.",
        "A cell can hold 16 · height · width units of ink. Multiply its ink by K, divide by that with //, "
        "and then deal with the cells that are completely full.",
    ],
    giveaways=["pgmcourse.datasets.digit_cells"],
    mistakes=[
        "A completely full cell has come out at level K, but the levels end at K − 1.",
        edit("K - 1", "K"),
        "You rounded to the nearest level. A cell reaches a level only when it has that much ink.",
        edit("ink * K // (16 * height * width)", "np.rint(ink * K / (16 * height * width)).astype(int)"),
        "The levels are right, but they run down the columns. List the cells row by row.",
        edit(".ravel()", ".T.ravel()"),
        "You scaled the share of ink by K − 1, so only a full cell reaches the top level. "
        "The K levels should be equally wide.",
        edit("ink * K", "ink * (K - 1)"),
    ],
)


def _graph_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"states": [2, 5, 4], "parents": [[], [0], [0, 1]]}
    yield {"states": [3, 7], "parents": [[], []]}
    for size in (4, 6, 9):
        order = rng.permutation(size).tolist()
        parents = [sorted(rng.permutation(order[: order.index(i)])[:3].tolist()) for i in range(size)]
        yield {"states": rng.integers(2, 9, size).tolist(), "parents": parents}


model_size = task(
    cases=_graph_cases,
    hints=[
        "Take one variable at a time. How many rows has its table, and how many entries of a row are free?",
        "There is a row for every combination of the parents' states, and one row if there are no parents. "
        "`parents[i]` holds positions in `states`, not numbers of states.",
    ],
    giveaways=["pgmcourse.probability.free_parameters"],
    mistakes=[
        "That is the number of entries. Some of them are fixed by the others.",
        edit("(K - 1)", "K"),
        "You took away one entry for each table. What is it that sums to 1: a table, or a row?",
        edit("(K - 1)", "K - 1"),
        "You added the parents' numbers of states. A table has a row for each combination.",
        edit("math.prod(states[j] for j in own)", "sum(states[j] for j in own) or 1"),
        "You left out the variables without parents. Each of them needs a table too.",
        edit("for own in parents", "if own else 0 for own in parents"),
        "You gave each parent as many states as its child, as in the lecture. Here parent j has `states[j]`.",
        lambda states, parents: sum(K ** len(own) * (K - 1) for K, own in zip(states, parents, strict=True)),
    ],
)


def _bin_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"p": np.array([0.8, 0.2]), "N": 2}
    yield {"p": np.array([0.5, 0.0, 0.3, 0.2]), "N": 3}
    for B, N in [(5, 0), (7, 4), (40, 60)]:
        yield {"p": rng.dirichlet(np.full(B, 0.7)), "N": N}


empty_and_unseen = task(
    cases=_bin_cases,
    hints=[
        "Start with one bin. What is the chance that all N points miss it?",
        "Both answers are averages of that chance over the bins. In the first, every bin counts equally. "
        "In the second, how much should a bin count?",
    ],
    mistakes=[
        "That is the lecture's formula for equally likely bins. Here each has its own chance.",
        edit("(1 - p)", "np.full(len(p), 1 - 1 / len(p))"),
        "The share of empty bins is right. But the next point does not choose evenly among the bins, "
        "so the second number differs from the first.",
        edit("p @ missed", "missed.mean()"),
        "Your first value is the expected number of empty bins. The task asks for a share.",
        edit("missed.mean()", "missed.sum()"),
        "The exponential is an approximation for very unlikely bins. Use the exact chance.",
        edit("(1 - p) ** N", "np.exp(-N * p)"),
    ],
)


def _gap_cases(rng: np.random.Generator) -> Iterator[Case]:
    theta = np.array([[[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]], [[0.4, 0.6], [0.1, 0.9], [0.7, 0.3]]])
    yield {"prior": np.array([0.25, 0.75]), "theta": theta, "x": np.array([0, _GAP, 1])}
    for C, D, K, gaps in [(3, 4, 2, 0), (2, 5, 3, 2), (4, 3, 5, 3), (5, 7, 4, 3)]:
        x = rng.integers(K, size=D)
        x[rng.permutation(D)[:gaps]] = _GAP
        yield {"prior": rng.dirichlet(np.full(C, 3)), "theta": rng.dirichlet(np.ones(K), (C, D)), "x": x}


read_with_gaps = task(
    cases=_gap_cases,
    hints=[
        "Write p(y) p(x₀ | y) p(x₁ | y) p(x₂ | y) on paper, and sum it over the values of x₁. "
        "Which factors can be taken outside the sum?",
        "What is left inside the sum is one whole row of a probability table. What does that add up to?",
        "Multiply the prior by one factor for each observed cell, and rescale over the classes.",
    ],
    mistakes=[
        "As an index, −1 picks the last level, so you read each gap as a cell full of ink.",
        edit("x >= 0", "x >= -1"),
        "You read each gap as level 0. A cell that we cannot see need not be blank.",
        edit("x >= 0", "x >= -1") + edit("x[seen]", "np.maximum(x, 0)"),
        "You skipped the cells at level 0 too. A blank cell is evidence: only −1 is a gap.",
        edit("x >= 0", "x > 0"),
        "You closed up the gaps in x, so each cell after a gap is looked up in an earlier cell's table.",
        edit("theta[:, seen,", "theta[:, np.arange(len(seen)),"),
        "The prior is missing. With every cell hidden, what should the answer be?",
        edit("prior * ", ""),
        "These are the probabilities of the class and the observed cells together. "
        "Bayes' rule has one more step.",
        edit("joint / joint.sum()", "joint"),
    ],
)


def _sample_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"X": np.array([[0, 1], [0, 1], [1, 0], [0, 0], [0, 1]]), "K": 2}
    yield {"X": np.array([[0, 1, 1], [0, 0, 1]]), "K": 3}
    for N, D, K in [(9, 3, 2), (14, 5, 3), (40, 4, 5)]:
        yield {"X": rng.choice(K, size=(N, D), p=rng.dirichlet(np.full(K, 4))), "K": K}


fit_chain = task(
    cases=_sample_cases,
    hints=[
        "Make arrays of ones, of shapes (K,) and (D − 1, K, K), and go through the patterns adding counts.",
        "A pattern x adds one count to each table in `steps`: in table i, at row x[i] and column x[i + 1].",
        "Each `steps[i, j]` is a distribution over the next cell. Which axis must sum to 1?",
    ],
    mistakes=[
        "Each table in `steps` sums to 1 as a whole, so it is the probability of a pair. "
        "The level of the earlier cell is given: what should sum to 1?",
        edit("axis=2", "axis=(1, 2)"),
        "You divided the counts in `steps` by N + K. Row j counts only the patterns whose earlier cell has "
        "level j, so each row has its own total.",
        edit("steps.sum(axis=2, keepdims=True)", "(len(X) + K)"),
        "The columns of your tables sum to 1. Each row is a distribution over the next cell.",
        edit("axis=2", "axis=1"),
        "Your chain runs backwards. The row is the earlier cell's level, and the column the later's.",
        edit("x[:-1], x[1:]", "x[1:], x[:-1]"),
        "A repeated pair was counted once. With arrays as indices, `+= 1` does not add up repeats.",
        edit("x[1:]] += 1", "x[1:]] = 2"),
    ],
)


def _chain_cases(rng: np.random.Generator) -> Iterator[Case]:
    first, steps = np.array([0.6, 0.4]), np.array([[[0.9, 0.1], [0.2, 0.8]], [[0.7, 0.3], [0.4, 0.6]]])
    for x in ([0, 1, 1], [0, _GAP, 1], [_GAP, _GAP, _GAP]):
        yield {"first": first, "steps": steps, "x": np.array(x)}
    # Few enough gaps that trying every way to fill them is a workable answer.
    for D, K, gaps in [(4, 3, [0]), (5, 2, [1, 2]), (3, 4, [2]), (8, 3, [0, 2, 3, 4, 7])]:
        pattern = rng.integers(K, size=D)
        pattern[gaps] = _GAP
        yield {
            "first": rng.dirichlet(np.ones(K)),
            "steps": rng.dirichlet(np.ones(K), (D - 1, K)),
            "x": pattern,
        }


def _drops_factors_at_gaps(first: np.ndarray, steps: np.ndarray, x: np.ndarray) -> float:
    factors = [step[j, k] for step, j, k in zip(steps, x[:-1], x[1:], strict=True) if _GAP not in (j, k)]
    return math.prod(factors, start=1.0 if x[0] == _GAP else first[x[0]])


chain_probability = task(
    cases=_chain_cases,
    hints=[
        "Get patterns without gaps right first: one entry of `first`, times one entry of each table.",
        "With gaps, add up that product over every way to fill them in. `itertools.product` lists the ways.",
        "For the fast way, carry K numbers along the chain: for each level of the current cell, the "
        "probability of that level together with all that has been observed so far.",
    ],
    atol=1e-15,
    mistakes=[
        "You dropped every factor that touches a gap. That worked for independent cells, but here the cell "
        "after a gap depends on what the gap hides.",
        _drops_factors_at_gaps,
        "As an index, −1 picks the last level. A gap could hide any of the levels.",
        lambda first, steps, x: first[x[0]] * steps[np.arange(len(steps)), x[:-1], x[1:]].prod(),
        "You read the tables the wrong way round. The row is the earlier cell's level.",
        edit("@ step", "@ step.T"),
        "You averaged over the ways to fill the gaps. "
        "They are separate outcomes, and any one of them will do: how do their probabilities combine?",
        edit("so_far.sum()", "so_far.sum() / len(first) ** np.sum(x == -1)"),
    ],
)
