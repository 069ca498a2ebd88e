"""Tasks of exercise set 21: scores, sums and slopes, on chains that the lecture did not build."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from pgmcourse.checks import Case, task

Array = np.ndarray
Features = list[dict[str, float]]
Table = dict[str, dict[str, float]]

_log_sum = np.logaddexp.reduce
_ZERO_POINTS = "You gave the forbidden labels 0 points. That weighs them by e⁰ = 1, and not by 0."


def _weights(rng: np.random.Generator, *shape: int) -> Array:
    return rng.uniform(-2, 2, shape).round(1)


def _forward(S: Array, U: Array) -> Array:
    log_alpha = S.astype(float)
    for t in range(1, len(S)):
        log_alpha[t] += _log_sum(log_alpha[t - 1][:, None] + U)
    return log_alpha


def _backward(S: Array, U: Array) -> Array:
    return _forward(S[::-1], U.T)[::-1]  # unlike log β, this includes the position's own points


def _log_z(S: Array, U: Array) -> float:
    return float(_log_sum(_forward(S, U)[-1]))


def _only(S: Array, allowed: Array) -> Array:
    return np.where(allowed, S, -np.inf)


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


def _word_points(features: Features, labels: list[str], W: Table) -> float:
    pairs = zip(features, labels, strict=True)
    return float(sum(value * W.get(f, {}).get(k, 0) for x, k in pairs for f, value in x.items()))


def _step_points(labels: list[str], U: Table) -> float:
    return sum(U.get(j, {}).get(k, 0) for j, k in pairwise(labels))


sparse_score = task(
    cases=_score_cases,
    hints=[
        "Add two sums: one over the features of each position, and one over the steps.",
        "With START before the labels and STOP after them, every step is a pair of neighbours. "
        "A dict's `get` takes a value to give for a missing key.",
    ],
    mistakes=[
        "You left out both ends. A path of T labels takes T + 1 steps here.",
        lambda features, labels, W, U: _word_points(features, labels, W) + _step_points(labels, U),
        "You left out the last step, from the final label to STOP.",
        lambda features, labels, W, U: (
            _word_points(features, labels, W) + _step_points(["START", *labels], U)
        ),
        "You treated every feature as 1. Its value multiplies its weight.",
        lambda features, labels, W, U: sparse_score.solution(
            [dict.fromkeys(x, 1.0) for x in features], labels, W, U
        ),
    ],
)


def _segment_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"G": np.log([[[2.0], [5.0]], [[3.0], [7.0]]]), "U": np.log([[4.0]])}
    for T, L, K in [(3, 2, 2), (1, 3, 2), (5, 3, 2), (6, 1, 3), (7, 4, 3)]:
        yield {"G": _weights(rng, T, L, K), "U": _weights(rng, K, K)}
    yield {"G": _weights(rng, 12, 3, 2) + 900, "U": _weights(rng, 2, 2)}


def _over_segments(
    G: Array, U: Array, combine: Callable[..., Array] = _log_sum, by_end: bool = False
) -> float:
    T, L, K = G.shape
    entering = [np.zeros(K)]  # entering[t][k] covers the first t words, and the step into label k
    for end in range(1, T + 1):
        lengths = range(1, min(L, end) + 1)
        ended = combine([entering[end - n] + G[end - (1 if by_end else n), n - 1] for n in lengths])
        entering.append(combine(ended[:, None] + U))
    return float(combine(ended))


segment_log_z = task(
    cases=_segment_cases,
    hints=[
        "Let α(e, k) sum over the ways to cover the first e words whose last segment has label k.",
        "That last segment has some length n, so it starts at e − n. Sum over n, and over the label before.",
        "A segment that starts at word 0 has no label before it, and gets no term from U.",
    ],
    mistakes=[
        "That is the ordinary chain, in which every segment is one word long.",
        lambda G, U: _log_z(G[:, 0], U),
        "That is the score of the best segmentation. Z adds up all of them.",
        lambda G, U: _over_segments(G, U, np.maximum.reduce),
        "You looked each segment up by its last word. G is indexed by its first.",
        lambda G, U: _over_segments(G, U, by_end=True),
        "You read U backwards. Its row is the earlier segment's label.",
        lambda G, U: _over_segments(G, U.T),
        "Your first segment earns a term from U, but there is no label before it.",
        lambda G, U: _over_segments(np.concatenate([G[:1] + _log_sum(U), G[1:]]), U),
    ],
)


def _name_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"S": np.zeros((3, 3)), "U": np.zeros((3, 3)), "start": 0, "end": 2}
    for T, start, end in [(4, 1, 3), (5, 2, 3), (4, 1, 4), (1, 0, 1), (7, 2, 6)]:
        yield {"S": _weights(rng, T, 3), "U": _weights(rng, 3, 3), "start": start, "end": end}
    yield {"S": _weights(rng, 10, 3) + 200, "U": _weights(rng, 3, 3), "start": 4, "end": 6}


def _name_mask(T: int, start: int, end: int, after: tuple[int, int, int] = (1, 0, 1)) -> Array:
    allowed = np.ones((T, 3), bool)
    allowed[start], allowed[start + 1 : end], allowed[end : end + 1] = (1, 0, 0), (0, 1, 0), after
    return allowed


def _log_share(S: Array, U: Array, allowed: Array) -> float:
    return _log_z(_only(S, allowed), U) - _log_z(S, U)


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
        lambda S, U, start, end: np.exp(_log_share(S, U, _name_mask(len(S), start, end, after=(1, 1, 1)))),
        "You required an O after the name. Another name may begin there at once.",
        lambda S, U, start, end: np.exp(_log_share(S, U, _name_mask(len(S), start, end, after=(0, 0, 1)))),
        "You multiplied the marginals of the positions, but neighbouring labels are dependent.",
        lambda S, U, start, end: (_expected(S, U)[0] * _name_mask(len(S), start, end)).sum(axis=1).prod(),
        "That is the logarithm of the probability. Return the probability itself.",
        lambda S, U, start, end: _log_share(S, U, _name_mask(len(S), start, end)),
        _ZERO_POINTS,
        lambda S, U, start, end: np.exp(_log_z(S * _name_mask(len(S), start, end), U) - _log_z(S, U)),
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


def _rises(value: Callable[[Array], float], U: Array, up: float, down: float) -> Array:
    nudges = np.eye(U.size).reshape(-1, *U.shape)
    return np.reshape([value(U + up * nudge) - value(U - down * nudge) for nudge in nudges], U.shape)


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
        lambda S, U, allowed, h: _rises(lambda V: _log_share(S, V, allowed), U, h, 0) / h,
        "Your slopes are twice too steep. How far apart are the two points?",
        lambda S, U, allowed, h: 2 * measured_slopes.solution(S, U, allowed, h),
        "You held Z(x) still, or left it out. It moves with U too.",
        lambda S, U, allowed, h: _rises(lambda V: _log_z(_only(S, allowed), V), U, h, h) / (2 * h),
        _ZERO_POINTS,
        lambda S, U, allowed, h: _rises(lambda V: _log_z(S * allowed, V) - _log_z(S, V), U, h, h) / (2 * h),
    ],
)


def _posteriors(S: Array, U: Array) -> tuple[Array, Array]:
    """The marginals r and ξ."""
    log_alpha, onwards, log_z = _forward(S, U), _backward(S, U), _log_z(S, U)
    xi = np.exp(log_alpha[:-1, :, None] + U + onwards[1:, None, :] - log_z)
    return np.vstack([xi.sum(axis=2), np.exp(log_alpha[-1] - log_z)]), xi


def _expected(S: Array, U: Array) -> tuple[Array, Array]:
    """The marginals and the expected steps."""
    r, xi = _posteriors(S, U)
    return r, xi.sum(axis=0)


def _minus_expected(r: Array, steps: Array, S: Array, U: Array) -> tuple[Array, Array]:
    free_r, free_steps = _expected(S, U)
    return r - free_r, steps - free_steps


def _partial_gradient_0(S: Array, U: Array, allowed: Array) -> tuple[Array, Array]:
    d_S, d_U = partial_gradient.solution(S, U, allowed)
    return -d_S, -d_U


def _partial_gradient_1(S: Array, U: Array, allowed: Array) -> tuple[Array, Array]:
    r = allowed / allowed.sum(axis=1, keepdims=True)
    return _minus_expected(r, r[:-1].T @ r[1:], S, U)


def _partial_gradient_2(S: Array, U: Array, allowed: Array) -> tuple[Array, Array]:
    r, xi = _posteriors(S, U)
    r, xi = r * allowed, xi * allowed[:-1, :, None] * allowed[1:, None, :]
    steps = (xi / xi.sum(axis=(1, 2), keepdims=True)).sum(axis=0)
    return _minus_expected(r / r.sum(axis=1, keepdims=True), steps, S, U)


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
        _partial_gradient_0,
        "You shared each position equally among its allowed labels. The model and the neighbours have opinions.",
        _partial_gradient_1,
        _ZERO_POINTS,
        lambda S, U, allowed: _minus_expected(*_expected(S * allowed, U), S, U),
        "You ruled labels out after forward-backward. Do it before, so that a known label informs the others.",
        _partial_gradient_2,
        "That is the first term alone. log Z(x) has a slope too.",
        lambda S, U, allowed: _expected(_only(S, allowed), U),
    ],
)


def _local_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"S": np.log([[1.0, 1.0], [1.0, 3.0]]), "U": np.log([[1.0, 1.0], [1.0, 5.0]])}
    for T, K, offset in [(3, 2, 0), (5, 3, 0), (4, 2, 500)]:
        yield {"S": _weights(rng, T, K) + offset, "U": _weights(rng, K, K)}


def _normalised(first: Array, later: Array, U: Array) -> tuple[Array, Array]:
    return softmax(first), softmax(U + later[:, None, :], axis=2)


def _stepwise_tables_0(S: Array, U: Array) -> tuple[Array, Array]:
    first, steps = stepwise_tables.solution(S, U)
    return first, _expected(S, U)[0][:-1, :, None] * steps


stepwise_tables = task(
    cases=_local_cases,
    hints=[
        "A conditional is a joint divided by a marginal. The lecture has both, as ξ and r.",
        "In that ratio, α and Z cancel. What is left is the MEMM's numerator, and one more factor.",
        "Run the backward pass, add log β to each position's points, and then normalise locally.",
    ],
    mistakes=[
        "Those are a MEMM's tables, with its label bias. Each step must know what lies ahead.",
        lambda S, U: _normalised(S[0], S[1:], U),
        "The steps are right, but the first label must look ahead as well.",
        lambda S, U: _normalised(S[0], _backward(S, U)[1:], U),
        "The first label is right, but your steps are a MEMM's. They must look ahead too.",
        lambda S, U: _normalised(_backward(S, U)[0], S[1:], U),
        "Your tables are the joint probabilities ξ. Each row should sum to 1 by itself.",
        _stepwise_tables_0,
    ],
)
