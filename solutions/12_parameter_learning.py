"""Exercises 12: tables that share or borrow their counts, and potentials with tied weights."""

from collections.abc import Iterator

import numpy as np
from scipy.stats.contingency import crosstab

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

Edges = list[tuple[int, int]]

_TABLE_FITTERS = [
    "pgmcourse.networks.count_table",
    "pgmcourse.networks.estimate_table",
    "pgmcourse.networks.fit_parameters",
]
_POTENTIAL_FITTERS = ["pgmcourse.networks.fit_markov", "pgmcourse.networks.markov_steps"]


def _family_cases(rng: np.random.Generator) -> Iterator[Case]:
    data = np.array([[0, 1], [0, 1], [0, 0], [2, 1]])
    yield {"data": data, "sizes": [3, 2], "child": 1, "parents": [0], "strength": 6.0}
    sizes = [2, 4, 3, 5]
    for size, child, parents in ((9, 1, [2, 0]), (6, 3, []), (25, 0, [3, 1, 2])):
        data = rng.integers(0, [2, 4, 3, 4], (size, 4))  # the last column never takes its last state
        strength = int(rng.integers(3, 20)) / 2
        yield {"data": data, "sizes": sizes, "child": child, "parents": parents, "strength": strength}


two_tables = task(
    cases=_family_cases,
    hints=[
        "Start from zeros, with an axis for each parent and then one for the child. Each observation adds 1.",
        "A row lies along the last axis. sum(axis=-1, keepdims=True) gives totals that you can divide by.",
        "Each entry's pseudo-count is the strength over the number of entries in the whole table.",
    ],
    giveaways=_TABLE_FITTERS,
    mistakes=[
        "An unseen row came out as 0 / 0. Which row does the statement ask for in its place?",
        edit("(filled, smoothed)", "(counts, smoothed)"),
        "An unseen row is all zeros, so it does not sum to 1. Make it uniform.",
        edit("(filled, smoothed)", "(counts, smoothed)") + then(np.nan_to_num),
        "Every entry got the whole strength. It is to be shared among the entries of the table.",
        edit("strength / counts.size", "strength"),
        "Every row got the whole strength. The rows must share it too.",
        edit("counts.size", "sizes[child]"),
        "No count got past 1. With arrays as indices, `counts[...] += 1` adds only once to a repeated entry.",
        edit("+= 1", "= 1"),
    ],
)


def _link_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"data": np.array([[0, 0, 1], [0, 1, 1]]), "links": [(0, 1), (1, 2)], "alpha": np.ones((2, 2))}
    yield {
        "data": rng.integers(0, [2, 3, 3, 2, 3], (7, 5)),
        "links": [(3, 1), (0, 2), (0, 4)],
        "alpha": rng.integers(1, 7, (2, 3)) / 2,
    }
    yield {
        "data": rng.integers(0, 3, (5, 4)),
        "links": [(3, 2), (2, 0), (0, 1)],
        "alpha": rng.integers(1, 7, (4, 4)) / 2,
    }


shared_table = task(
    cases=_link_cases,
    hints=[
        "Write the log-likelihood as in the lecture, and gather all the terms that hold the same log θ_uk.",
        "The links add their counts into one table. There is one table, so there is one prior.",
        "For an entry's Beta, a is its count plus its pseudo-count, and a + b is its row's total of both.",
    ],
    giveaways=_TABLE_FITTERS,
    mistakes=[
        "You added the prior once for each link. How many tables are there to have a prior?",
        edit("np.array(alpha", "np.array(len(links) * alpha"),
        "You averaged the links' counts. Each link is further evidence about the same table.",
        edit("+= 1", "+= 1 / len(links)"),
        "No link counted a pair more than once. "
        "With arrays as indices, `counts[...] += 1` adds only once to a repeated entry.",
        edit("for x in data", "for x in [data.T]"),
        "The means are right, but the second array holds variances, not standard deviations.",
        edit("np.sqrt", ""),
        "The spreads are a little too wide. Look at the last factor of the Beta's variance.",
        edit("(total + 1)", "total"),
    ],
)


def _sparse_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[5, 1], [0, 0], [2, 0]]), "strength": 2.0}
    for shape in ((2, 3, 4), (3,), (3, 2, 2, 3)):
        counts = rng.integers(1, 9, shape)
        if counts.ndim > 1:
            counts[0, 1] = 0
        yield {"counts": counts, "strength": int(rng.integers(3, 12)) / 2}


backed_off = task(
    cases=_sparse_cases,
    hints=[
        "A Dirichlet with strength s and mean m has the pseudo-counts s · m. Add them to the counts.",
        "To drop the last parent, sum the counts over its axis, which is the second from the end.",
        "Let the function call itself on the smaller counts. Give the result that axis back, with length 1, "
        "so that it lines up with the larger table.",
    ],
    mistakes=[
        "Every row's prior is uniform. It should be centred on the table with one parent fewer.",
        edit("np.expand_dims(smaller, -2)", "1 / counts.shape[-1]"),
        "Your priors are too strong. `strength` is the sum of a row's pseudo-counts, not their mean.",
        lambda counts, strength: notebook.backed_off(counts, strength * counts.shape[-1]),
        "You dropped the first parent first. It is the last parent that is the first to go.",
        edit("axis=-2", "axis=0") + edit("smaller, -2", "smaller, 0"),
        "Your table with no parents holds plain frequencies. It has a prior too, a uniform one.",
        edit("1 / len(counts)", "counts / counts.sum()"),
        "You went straight to the table with no parents. Drop the parents one at a time.",
        edit("axis=-2", "axis=tuple(range(counts.ndim - 1))"),
    ],
)


def _tree_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"edges": [(0, 1), (1, 2)], "counts": [np.array([[6, 1], [2, 1]]), np.array([[6, 2], [0, 2]])]}
    for sizes, edges in (
        ([2, 3, 4, 2], [(1, 0), (2, 1), (3, 1)]),
        ([3, 2, 3, 2, 4, 2], [(4, 2), (0, 5), (1, 2), (2, 5), (3, 0)]),
        ([2, 3], [(1, 0)]),
    ):
        every_state = np.arange(max(sizes))[:, None] % sizes
        data = np.vstack([every_state, rng.binomial(np.subtract(sizes, 1), 0.25, (40, len(sizes)))])
        yield {
            "edges": edges,
            "counts": [crosstab(data[:, i], data[:, j]).count for i, j in edges],
        }


def _joint(edges: Edges, potentials: list[np.ndarray]) -> np.ndarray:
    operands = [part for edge, phi in zip(edges, potentials, strict=True) for part in (phi, edge)]
    scores = np.einsum(*operands, range(len(edges) + 1))
    return scores / scores.sum()


def _same_distribution(got: list, expected: list, edges: Edges, counts: list[np.ndarray]) -> bool:
    potentials = [np.asarray(phi, dtype=float) for phi in got]
    if any(phi.shape != N.shape or (phi < 0).any() for phi, N in zip(potentials, counts, strict=True)):
        return False
    with np.errstate(all="ignore"):
        return np.allclose(_joint(edges, potentials), _joint(edges, expected), rtol=1e-4, atol=1e-9)


tree_potentials = task(
    cases=_tree_cases,
    hints=[
        "Choose a root, and point every edge away from it. That Bayesian network has the same distributions.",
        "Write each of its tables as a pair's frequencies over the parent's. How often does a variable with "
        "d neighbours appear in a denominator, once the root's own table is multiplied in?",
        "The answer is d − 1, root or not. So all of a variable's edges but one divide by its frequencies.",
    ],
    giveaways=[*_POTENTIAL_FITTERS, "pgmcourse.networks.fit_parameters"],
    accept=_same_distribution,
    mistakes=[
        "Those are the pairs' frequencies. "
        "A variable that is on two edges has its own frequencies counted twice.",
        edit("met.update([i, j])", ""),
        "Those are the counts themselves. Try them on a chain of three: is the middle right?",
        lambda edges, counts: [N.astype(float) for N in counts],
        "You divided every edge by the frequencies of both its ends, "
        "so no variable's own frequencies are left.",
        edit("set()", "set(np.ravel(edges))"),
        "You made each potential a conditional table, from the first variable of its edge to the second. "
        "The edges need not point away from one root, and a root needs its own frequencies.",
        lambda edges, counts: [N / N.sum(axis=1, keepdims=True) for N in counts],
    ],
)


def _spin_cases(rng: np.random.Generator) -> Iterator[Case]:
    spins = np.array([[1, 1], [1, 1], [-1, -1], [1, -1]])
    yield {"spins": spins, "edges": [(0, 1)], "J": 0.0, "h": np.zeros(2)}
    for size, edges, J in (
        (7, [(0, 1), (2, 1), (0, 2), (2, 3)], 0.4),
        (11, [(0, 1), (1, 2), (2, 3), (3, 0), (4, 1), (3, 4), (6, 4)], -0.3),
    ):
        D = int(np.max(edges)) + 1
        spins = rng.choice([-1, 1], (size, D), p=[0.3, 0.7])
        yield {"spins": spins, "edges": edges, "J": J, "h": rng.uniform(-1, 1, D).round(1)}


ising_slopes = task(
    cases=_spin_cases,
    hints=[
        "Write the exponent as a sum of weights times features. What multiplies J, and what multiplies h_i?",
        "Each slope is a feature's mean in the data, minus its mean under the model. J has a single feature.",
        "itertools.product([-1, 1], repeat=D) lists the states over which the model's means are taken.",
    ],
    giveaways=_POTENTIAL_FITTERS,
    mistakes=[
        "The signs are reversed. If the data agree more than the model, should J rise or fall?",
        then(lambda slopes: (-slopes[0], -slopes[1])),
        "Those are the slopes of ℓ. The task asks for those of ℓ / N.",
        lambda spins, edges, J, h: [len(spins) * each for each in notebook.ising_slopes(spins, edges, J, h)],
        "You averaged over the edges. Raising J raises the term of every edge at once.",
        edit("return slope_J", "return slope_J / len(edges)"),
        "Your Z runs over the rows of the data. It must run over every state, seen or not.",
        edit("np.array(list(itertools.product([-1, 1], repeat=len(h))))", "spins"),
        "Your model's states are made of 0 and 1. A spin is −1 or +1.",
        edit("[-1, 1]", "[0, 1]"),
    ],
)


def _picture_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"picture": np.array([[0, 0, 1]]), "J": float(np.log(2)), "h": np.zeros(2)}
    for shape, K, used, J in (((3, 4), 3, 3, 0.7), ((6, 5), 4, 3, -0.4), ((4, 1), 2, 2, 1.5)):
        yield {"picture": rng.integers(0, used, shape), "J": J, "h": rng.uniform(-1, 1, K).round(1)}


_IGNORES_THE_BORDER = edit("0 <= row < height and 0 <= column < width", "True")


potts_pseudo = task(
    cases=_picture_cases,
    hints=[
        "Give one pixel the colour k and leave the rest. Which terms of the exponent depend on k?",
        "If n_k of its neighbours have colour k, its conditional is a softmax of J n_k + h_k over k.",
        "At each pixel, take observed minus expected under that conditional. J's feature is n at the pixel's "
        "colour, and h_k's is 1 if that colour is k. Add over the pixels.",
    ],
    giveaways=[*_POTENTIAL_FITTERS, "pgmcourse.networks.pseudo_log_likelihood"],
    rtol=1e-5,
    atol=1e-6,
    mistakes=[
        "Your picture wraps round, as with np.roll. A pixel on the border has fewer neighbours.",
        _IGNORES_THE_BORDER + edit("[row, column]", "[row % height, column % width]"),
        "You padded the picture with zeros, but 0 is a colour. Beyond the border there is none.",
        _IGNORES_THE_BORDER + edit("picture[row, column]", "np.pad(picture, 1)[row + 1, column + 1]"),
        "Each pixel hears only its neighbours to the right and below. The model lists each pair once, "
        "but a pair's term belongs in the conditionals of both its pixels.",
        edit("(r - 1, c), ", "") + edit("(r, c - 1), ", ""),
        "Each neighbour counts twice. The horse's 2J came from spins of ±1; here a pair scores J or nothing.",
        edit("+= 1", "+= 2"),
        "Those are means over the pixels. The log pseudo-likelihood is their sum.",
        lambda picture, J, h: [total / picture.size for total in notebook.potts_pseudo(picture, J, h)],
    ],
)
