"""Tasks of exercise set 12: tables that share or borrow their counts, and potentials with tied weights."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.special import log_softmax, softmax

from pgmcourse.checks import Case, task

Edges = list[tuple[int, int]]
_TwoTables = tuple[np.ndarray, np.ndarray]
_Slopes = tuple[float, np.ndarray]
_ScoreAndSlopes = tuple[float, float, np.ndarray]

_TABLE_FITTERS = [
    "pgmcourse.networks.count_table",
    "pgmcourse.networks.estimate_table",
    "pgmcourse.networks.fit_parameters",
]
_POTENTIAL_FITTERS = ["pgmcourse.networks.fit_markov", "pgmcourse.networks.markov_steps"]


def _tally(data: np.ndarray, columns: list[int], shape: tuple[int, ...]) -> np.ndarray:
    counts = np.zeros(shape)
    np.add.at(counts, tuple(data[:, columns].T), 1)
    return counts


def _by_row(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)


def _family_cases(rng: np.random.Generator) -> Iterator[Case]:
    data = np.array([[0, 1], [0, 1], [0, 0], [2, 1]])
    yield {"data": data, "sizes": [3, 2], "child": 1, "parents": [0], "strength": 6.0}
    sizes = [2, 4, 3, 5]
    for size, child, parents in ((9, 1, [2, 0]), (6, 3, []), (25, 0, [3, 1, 2])):
        data = rng.integers(0, [2, 4, 3, 4], (size, 4))  # the last column never takes its last state
        strength = int(rng.integers(3, 20)) / 2
        yield {"data": data, "sizes": sizes, "child": child, "parents": parents, "strength": strength}


def _family_counts(data: np.ndarray, sizes: list[int], child: int, parents: list[int]) -> np.ndarray:
    family = [*parents, child]
    return _tally(data, family, tuple(sizes[i] for i in family))


def _frequencies(counts: np.ndarray) -> np.ndarray:
    return _by_row(counts + (counts.sum(axis=-1, keepdims=True) == 0))


def _two_tables_0(
    data: np.ndarray, sizes: list[int], child: int, parents: list[int], strength: float
) -> _TwoTables:
    counts = _family_counts(data, sizes, child, parents)
    return _by_row(counts), _by_row(counts + strength / counts.size)


def _two_tables_1(
    data: np.ndarray, sizes: list[int], child: int, parents: list[int], strength: float
) -> _TwoTables:
    counts = _family_counts(data, sizes, child, parents)
    return np.nan_to_num(_by_row(counts)), _by_row(counts + strength / counts.size)


def _two_tables_2(
    data: np.ndarray, sizes: list[int], child: int, parents: list[int], strength: float
) -> _TwoTables:
    counts = _family_counts(data, sizes, child, parents)
    return _frequencies(counts), _by_row(counts + strength)


def _two_tables_3(
    data: np.ndarray, sizes: list[int], child: int, parents: list[int], strength: float
) -> _TwoTables:
    counts = _family_counts(data, sizes, child, parents)
    return _frequencies(counts), _by_row(counts + strength / sizes[child])


def _two_tables_4(
    data: np.ndarray, sizes: list[int], child: int, parents: list[int], strength: float
) -> _TwoTables:
    counts = _family_counts(data, sizes, child, parents).clip(max=1)
    return _frequencies(counts), _by_row(counts + strength / counts.size)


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
        _two_tables_0,
        "An unseen row is all zeros, so it does not sum to 1. Make it uniform.",
        _two_tables_1,
        "Every entry got the whole strength. It is to be shared among the entries of the table.",
        _two_tables_2,
        "Every row got the whole strength. The rows must share it too.",
        _two_tables_3,
        "No count got past 1. With arrays as indices, `counts[...] += 1` adds only once to a repeated entry.",
        _two_tables_4,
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


def _link_counts(data: np.ndarray, links: Edges, alpha: np.ndarray) -> np.ndarray:
    return np.array([_tally(data, list(link), alpha.shape) for link in links])


def _mean_and_spread(posterior: np.ndarray, extra: int = 1) -> _TwoTables:
    mean = _by_row(posterior)
    return mean, np.sqrt(mean * (1 - mean) / (posterior.sum(axis=1, keepdims=True) + extra))


def _shared_table_0(data: np.ndarray, links: Edges, alpha: np.ndarray) -> _TwoTables:
    mean, spread = _mean_and_spread(_link_counts(data, links, alpha).sum(axis=0) + alpha)
    return mean, spread**2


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
        lambda data, links, alpha: _mean_and_spread((_link_counts(data, links, alpha) + alpha).sum(axis=0)),
        "You averaged the links' counts. Each link is further evidence about the same table.",
        lambda data, links, alpha: _mean_and_spread(_link_counts(data, links, alpha).mean(axis=0) + alpha),
        "No link counted a pair more than once. With arrays as indices, `counts[...] += 1` adds only once to a "
        "repeated entry.",
        lambda data, links, alpha: _mean_and_spread(
            _link_counts(data, links, alpha).clip(max=1).sum(axis=0) + alpha
        ),
        "The means are right, but the second array holds variances, not standard deviations.",
        _shared_table_0,
        "The spreads are a little too wide. Look at the last factor of the Beta's variance.",
        lambda data, links, alpha: _mean_and_spread(
            _link_counts(data, links, alpha).sum(axis=0) + alpha, extra=0
        ),
    ],
)


def _sparse_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[5, 1], [0, 0], [2, 0]]), "strength": 2.0}
    for shape in ((2, 3, 4), (3,), (3, 2, 2, 3)):
        counts = rng.integers(1, 9, shape)
        if counts.ndim > 1:
            counts[0, 1] = 0
        yield {"counts": counts, "strength": int(rng.integers(3, 12)) / 2}


def _with_first_parents(counts: np.ndarray, n_parents: int) -> np.ndarray:
    return counts.sum(axis=tuple(range(n_parents, counts.ndim - 1)), keepdims=True)


def _back_off(counts: np.ndarray, strength: float, start: int = 0) -> np.ndarray:
    table = _by_row(_with_first_parents(counts, 0) if start else np.ones(counts.shape[-1]))
    for n_parents in range(start, counts.ndim):
        table = _by_row(_with_first_parents(counts, n_parents) + strength * table)
    return table


def _backed_off_0(counts: np.ndarray, strength: float) -> np.ndarray:
    reverse = (*range(counts.ndim - 1)[::-1], counts.ndim - 1)
    return _back_off(counts.transpose(reverse), strength).transpose(reverse)


def _backed_off_1(counts: np.ndarray, strength: float) -> np.ndarray:
    root = _back_off(_with_first_parents(counts, 0).ravel(), strength)
    return _by_row(counts + strength * root) if counts.ndim > 1 else root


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
        lambda counts, strength: _by_row(counts + strength / counts.shape[-1]),
        "Your priors are too strong. `strength` is the sum of a row's pseudo-counts, not their mean.",
        lambda counts, strength: _back_off(counts, strength * counts.shape[-1]),
        "You dropped the first parent first. It is the last parent that is the first to go.",
        _backed_off_0,
        "Your table with no parents holds plain frequencies. It has a prior too, a uniform one.",
        lambda counts, strength: _back_off(counts, strength, start=1),
        "You went straight to the table with no parents. Drop the parents one at a time.",
        _backed_off_1,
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
            "counts": [_tally(data, [i, j], (sizes[i], sizes[j])).astype(int) for i, j in edges],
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


def _divided(edges: Edges, counts: list[np.ndarray], times: np.ndarray) -> list[np.ndarray]:
    """The pair frequencies, with variable i's marginal divided out `times[i]` times, at its first edge."""
    potentials, left = [], dict(enumerate(times))
    for (i, j), N in zip(edges, counts, strict=True):
        p = N / N.sum()
        potentials.append(p / np.outer(p.sum(axis=1) ** left.pop(i, 0), p.sum(axis=0) ** left.pop(j, 0)))
    return potentials


def _degrees(edges: Edges) -> np.ndarray:
    return np.bincount(np.ravel(edges))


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
        "Those are the pairs' frequencies. A variable that is on two edges has its own frequencies counted twice.",
        lambda edges, counts: ([N / N.sum() for N in counts]),
        "Those are the counts themselves. Try them on a chain of three: is the middle right?",
        lambda edges, counts: ([N.astype(float) for N in counts]),
        "You divided every edge by the frequencies of both its ends, so no variable's own frequencies are left.",
        lambda edges, counts: ([N * N.sum() / np.outer(N.sum(axis=1), N.sum(axis=0)) for N in counts]),
        "You made each potential a conditional table, from the first variable of its edge to the second. "
        "The edges need not point away from one root, and a root needs its own frequencies.",
        lambda edges, counts: ([_by_row(N) for N in counts]),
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


def _ising_features(spins: np.ndarray, edges: Edges) -> np.ndarray:
    return np.column_stack([sum(spins[:, i] * spins[:, j] for i, j in edges), spins])


def _ising_gap(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray, states: np.ndarray) -> np.ndarray:
    features = _ising_features(states, edges)
    return _ising_features(spins, edges).mean(axis=0) - softmax(features @ np.append(J, h)) @ features


def _all_spins(h: np.ndarray) -> np.ndarray:
    return np.array(list(product([-1, 1], repeat=len(h))))


def _ising_slopes_0(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray) -> _Slopes:
    gap = -_ising_gap(spins, edges, J, h, _all_spins(h))
    return gap[0], gap[1:]


def _ising_slopes_1(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray) -> _Slopes:
    gap = len(spins) * _ising_gap(spins, edges, J, h, _all_spins(h))
    return gap[0], gap[1:]


def _ising_slopes_2(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray) -> _Slopes:
    gap = _ising_gap(spins, edges, J, h, _all_spins(h))
    return gap[0] / len(edges), gap[1:]


def _ising_slopes_3(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray) -> _Slopes:
    gap = _ising_gap(spins, edges, J, h, spins)
    return gap[0], gap[1:]


def _ising_slopes_4(spins: np.ndarray, edges: Edges, J: float, h: np.ndarray) -> _Slopes:
    gap = _ising_gap(spins, edges, J, h, _all_spins(h).clip(min=0))
    return gap[0], gap[1:]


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
        _ising_slopes_0,
        "Those are the slopes of ℓ. The task asks for those of ℓ / N.",
        _ising_slopes_1,
        "You averaged over the edges. Raising J raises the term of every edge at once.",
        _ising_slopes_2,
        "Your Z runs over the rows of the data. It must run over every state, seen or not.",
        _ising_slopes_3,
        "Your model's states are made of 0 and 1. A spin is −1 or +1.",
        _ising_slopes_4,
    ],
)


def _picture_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"picture": np.array([[0, 0, 1]]), "J": float(np.log(2)), "h": np.zeros(2)}
    for shape, K, used, J in (((3, 4), 3, 3, 0.7), ((6, 5), 4, 3, -0.4), ((4, 1), 2, 2, 1.5)):
        yield {"picture": rng.integers(0, used, shape), "J": J, "h": rng.uniform(-1, 1, K).round(1)}


def _neighbour_counts(picture: np.ndarray, K: int, mode: str = "constant") -> np.ndarray:
    """For each pixel and colour, how many of the pixel's neighbours have that colour."""
    padded = np.pad(np.eye(K)[picture], ((1, 1), (1, 1), (0, 0)), mode)  # type: ignore[call-overload]
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def _pseudo(picture: np.ndarray, J: float, h: np.ndarray, near: np.ndarray) -> _ScoreAndSlopes:
    own, log_p = np.eye(len(h))[picture], log_softmax(J * near + h, axis=-1)
    surprise = own - np.exp(log_p)
    return np.sum(own * log_p), np.sum(surprise * near), surprise.sum(axis=(0, 1))


def _potts_pseudo_0(picture: np.ndarray, J: float, h: np.ndarray) -> _ScoreAndSlopes:
    padded = np.pad(np.eye(len(h))[picture], ((0, 1), (0, 1), (0, 0)))
    return _pseudo(picture, J, h, padded[1:, :-1] + padded[:-1, 1:])


def _potts_pseudo_1(picture: np.ndarray, J: float, h: np.ndarray) -> _ScoreAndSlopes:
    value, slope_J, slope_h = _pseudo(picture, J, h, _neighbour_counts(picture, len(h)))
    return value / picture.size, slope_J / picture.size, slope_h / picture.size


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
        lambda picture, J, h: _pseudo(picture, J, h, _neighbour_counts(picture, len(h), "wrap")),
        "You padded the picture with zeros, but 0 is a colour. Beyond the border there is none.",
        lambda picture, J, h: _pseudo(
            picture, J, h, _neighbour_counts(np.pad(picture, 1), len(h))[1:-1, 1:-1]
        ),
        "Each pixel hears only its neighbours to the right and below. The model lists each pair once, "
        "but a pair's term belongs in the conditionals of both its pixels.",
        _potts_pseudo_0,
        "Each neighbour counts twice. The horse's 2J came from spins of ±1; here a pair scores J or nothing.",
        lambda picture, J, h: _pseudo(picture, J, h, 2 * _neighbour_counts(picture, len(h))),
        "Those are means over the pixels. The log pseudo-likelihood is their sum.",
        _potts_pseudo_1,
    ],
)
