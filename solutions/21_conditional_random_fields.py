"""Tasks of exercise set 21: scores, sums and slopes, on chains that the lecture did not build."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from scipy.special import softmax

from pgmcourse.checks import Case, edit, task

Array = np.ndarray

_ZERO_POINTS = "You gave the forbidden labels 0 points. That weighs them by e⁰ = 1, and not by 0."


def _weights(rng: np.random.Generator, *shape: int) -> Array:
    return rng.uniform(-2, 2, shape).round(1)


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "features": [{"capital": 1.0, "length": 2.0}, {"length": 3.0}],
        "labels": ["B", "O"],
        "W": {"capital": {"B": 2.0}, "length": {"B": 0.5, "O": -1.0}},
        "U": {"START": {"B": 1.0}, "B": {"O": 0.25}, "O": {"B": 8.0, "STOP": 0.5}},
    }
    names = ["capital", "length", "digits", "hyphens"]

    def row(keys: list[str], size: int) -> dict[str, float]:
        return {str(key): float(rng.integers(1, 20) / 4) for key in rng.permutation(keys)[:size]}

    for T in (1, 4, 6):
        yield {
            "features": [row([*names, "unseen"], 4) for _ in range(T)],
            "labels": rng.choice(list("BIO"), T).tolist(),
            "W": {name: row(list("BIO"), 2) for name in names},
            "U": {"START": row(list("BIO"), 3)} | {j: row([*"BIO", "STOP"], 3) for j in "BO"},
        }


sparse_score = task(
    cases=_score_cases,
    hints=[
        "Add two sums: one over the features of each position, and one over the steps.",
        "With START before the labels and STOP after them, every step is a pair of neighbours. "
        "A dict's `get` takes a value to give for a missing key.",
    ],
    mistakes=[
        "You left out both ends. A path of T labels takes T + 1 steps here.",
        edit('["START", *labels, "STOP"]', "labels"),
        "You left out the last step, from the final label to STOP.",
        edit(', "STOP"', ""),
        "You treated every feature as 1. Its value multiplies its weight.",
        edit("value * ", ""),
    ],
)


def _segment_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"G": np.log([[[2.0], [5.0]], [[3.0], [7.0]]]), "U": np.log([[4.0]])}
    for T, L, K in [(3, 2, 2), (1, 3, 2), (5, 3, 2), (6, 1, 3), (7, 4, 3)]:
        yield {"G": _weights(rng, T, L, K), "U": _weights(rng, K, K)}
    yield {"G": _weights(rng, 12, 3, 2) + 900, "U": _weights(rng, 2, 2)}


segment_log_z = task(
    cases=_segment_cases,
    hints=[
        "Let α(e, k) sum over the ways to cover the first e words whose last segment has label k.",
        "That last segment has some length n, so it starts at e − n. Sum over n, and over the label before.",
        "A segment that starts at word 0 has no label before it, and gets no term from U.",
    ],
    mistakes=[
        "That is the ordinary chain, in which every segment is one word long.",
        edit("min(L, end)", "1"),
        "That is the score of the best segmentation. Z adds up all of them.",
        edit("np.logaddexp.reduce(ways", "np.max(ways")
        + edit("np.logaddexp.reduce(ended[", "np.max(ended[")
        + edit("np.logaddexp.reduce(ended)", "np.max(ended)"),
        "You looked each segment up by its last word. G is indexed by its first.",
        edit("G[end - n,", "G[end - 1,"),
        "You read U backwards. Its row is the earlier segment's label.",
        edit("+ U", "+ U.T"),
        "Your first segment earns a term from U, but there is no label before it.",
        edit("np.zeros(K)", "np.logaddexp.reduce(U, axis=0)"),
    ],
)


def _name_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"S": np.zeros((3, 3)), "U": np.zeros((3, 3)), "start": 0, "end": 2}
    for T, start, end in [(4, 1, 3), (5, 2, 3), (4, 1, 4), (1, 0, 1), (7, 2, 6)]:
        yield {"S": _weights(rng, T, 3), "U": _weights(rng, 3, 3), "start": start, "end": end}
    yield {"S": _weights(rng, 10, 3) + 200, "U": _weights(rng, 3, 3), "start": 4, "end": 6}


def _marginals(S: Array, U: Array) -> Array:
    first, steps = stepwise_tables.solution(S, U)
    return np.array(list(accumulate(steps, np.matmul, initial=first)))


def _multiplies_marginals(S: Array, U: Array, start: int, end: int) -> float:
    begins, inside, _ = _marginals(S, U).T
    return begins[start] * np.prod(inside[start + 1 : end]) * np.prod(1 - inside[end : end + 1])


name_probability = task(
    cases=_name_cases,
    rtol=1e-5,
    atol=1e-12,
    hints=[
        "Say which labels each position may have if this is a name. Do not forget the word after it.",
        "The answer is a ratio of two sums over paths: those that obey your rules, and all of them.",
        "A label with −∞ points is on no path that counts. So the same routine gives both sums.",
    ],
    mistakes=[
        "You also counted longer names that begin in this way. What must the next word not be?",
        edit("ruled[end : end + 1, 1] = -np.inf", ""),
        "You required an O after the name. Another name may begin there at once.",
        edit("end + 1, 1]", "end + 1, [0, 1]]"),
        "You multiplied the marginals of the positions, but neighbouring labels are dependent.",
        _multiplies_marginals,
        "That is the logarithm of the probability. Return the probability itself.",
        edit("np.exp(logs[0] - logs[1])", "logs[0] - logs[1]"),
        _ZERO_POINTS,
        edit("(ruled, S)", "(np.where(np.isinf(ruled), 0, S), S)"),
    ],
)


def _partial_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"S": np.zeros((2, 2)), "U": np.zeros((2, 2)), "allowed": np.array([[True, False], [True, True]])}
    for T, K in [(3, 2), (4, 3), (1, 3), (6, 4)]:
        allowed = rng.random((T, K)) < 0.5
        allowed[np.arange(T), rng.integers(K, size=T)] = True
        allowed[-1], allowed[0] = True, np.arange(K) == 1
        yield {"S": _weights(rng, T, K), "U": _weights(rng, K, K), "allowed": allowed}


def _difference_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case, h in zip(_partial_cases(rng), [1.0, 0.5, 1e-4, 0.1, 2.0], strict=True):
        yield case | {"h": h}


measured_slopes = task(
    cases=_difference_cases,
    atol=1e-7,
    hints=[
        "First write ℓ as a function of U. It is the difference of two values of log Z.",
        "To sum over the allowed paths only, give every other label −∞ points.",
        "Nudge one entry of a copy of U at a time, so that no nudge is left over for the next entry.",
    ],
    mistakes=[
        "You nudged upwards only. A central difference looks both ways, and is far more exact.",
        edit("value(U - nudge)", "value(U)") + edit("(2 * h)", "h"),
        "Your slopes are twice too steep. How far apart are the two points?",
        edit("(2 * h)", "h"),
        "You held Z(x) still, or left it out. It moves with U too.",
        edit(" - log_total(S, V)", ""),
        _ZERO_POINTS,
        edit("-np.inf", "0"),
    ],
)


def _pair_marginals(S: Array, U: Array) -> Array:
    _, steps = stepwise_tables.solution(S, U)
    return _marginals(S, U)[:-1, :, None] * steps.reshape(-1, *U.shape)


def _shares_equally(S: Array, U: Array, allowed: Array) -> tuple[Array, Array]:
    r = allowed / allowed.sum(axis=1, keepdims=True)
    return r - _marginals(S, U), r[:-1].T @ r[1:] - _pair_marginals(S, U).sum(axis=0)


def _rules_out_afterwards(S: Array, U: Array, allowed: Array) -> tuple[Array, Array]:
    r, xi = _marginals(S, U), _pair_marginals(S, U)
    known_r, known_xi = r * allowed, xi * allowed[:-1, :, None] * allowed[1:, None, :]
    known_r /= known_r.sum(axis=1, keepdims=True)
    known_xi /= known_xi.sum(axis=(1, 2), keepdims=True)
    return known_r - r, (known_xi - xi).sum(axis=0)


partial_gradient = task(
    cases=_partial_cases,
    atol=1e-7,
    hints=[
        "ℓ is the logarithm of one sum over paths minus the logarithm of another. The lecture "
        "differentiated such a logarithm.",
        "Nothing is simply observed any more. Both terms are expected counts, under two distributions.",
        "Run forward-backward twice: once with −∞ points for the labels that are ruled out, and once freely.",
    ],
    mistakes=[
        "The signs are reversed. This is the slope of ℓ, which we climb.",
        edit("known, free =", "free, known ="),
        "You shared each position equally among its allowed labels. "
        "The model and the neighbours have opinions.",
        _shares_equally,
        _ZERO_POINTS,
        edit("-np.inf", "0"),
        "You ruled labels out after forward-backward. "
        "Do it before, so that a known label informs the others.",
        _rules_out_afterwards,
        "That is the first term alone. log Z(x) has a slope too.",
        edit("expected(S)", "(0, 0)"),
    ],
)


def _local_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"S": np.log([[1.0, 1.0], [1.0, 3.0]]), "U": np.log([[1.0, 1.0], [1.0, 5.0]])}
    for T, K, offset in [(3, 2, 0), (5, 3, 0), (4, 2, 500)]:
        yield {"S": _weights(rng, T, K) + offset, "U": _weights(rng, K, K)}


stepwise_tables = task(
    cases=_local_cases,
    hints=[
        "A conditional is a joint divided by a marginal. The lecture has both, as ξ and r.",
        "In that ratio, α and Z cancel. What is left is the MEMM's numerator, and one more factor.",
        "Run the backward pass, add log β to each position's points, and then normalise locally.",
    ],
    mistakes=[
        "Those are a MEMM's tables, with its label bias. Each step must know what lies ahead.",
        edit("row + log_beta", "row"),
        "The steps are right, but the first label must look ahead as well.",
        edit("np.exp(onwards - np.logaddexp.reduce(onwards))", "np.exp(S[0] - np.logaddexp.reduce(S[0]))"),
        "The first label is right, but your steps are a MEMM's. They must look ahead too.",
        lambda S, U: (_marginals(S, U)[0], softmax(U + S[1:, None, :], axis=2)),
        "Your tables are the joint probabilities ξ. Each row should sum to 1 by itself.",
        lambda S, U: (_marginals(S, U)[0], _pair_marginals(S, U)),
    ],
)
