"""Tasks of exercise set 20: the passes along a chain, each adapted to a question that the lecture left."""

from collections.abc import Iterator
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

Array = np.ndarray

_FILM = {
    "pi": np.array([0.6, 0.4]),
    "A": np.array([[0.9, 0.1], [0.2, 0.8]]),
    "B": np.array([[0.6, 0.3, 0.1], [0.1, 0.3, 0.6]]),
}
_SUMS = [
    "pgmcourse.sequences.forward_backward",
    "pgmcourse.sequences.HMM",
    "pgmcourse.networks.BayesianNetwork",
    "pgmcourse.networks.MarkovNetwork",
]
_MAXIMA = ["pgmcourse.sequences.viterbi", *_SUMS[1:]]
_UNDERFLOW = "Your messages underflowed to 0 on a long sequence. What can you divide out at each step?"


def _rows(rng: np.random.Generator, count: int, size: int) -> Array:
    """Distributions in whole hundredths, without zeros."""
    return (rng.multinomial(100 - 2 * size, rng.dirichlet(np.ones(size), count)) + 2) / 100


def _model(rng: np.random.Generator, K: int, V: int) -> Case:
    return {"pi": _rows(rng, 1, K)[0], "A": _rows(rng, K, K), "B": _rows(rng, K, V)}


def _forecast_cases(rng: np.random.Generator) -> Iterator[Case]:
    for steps in (1, 2, 0):
        yield {"belief": np.array([0.0, 1.0]), "A": _FILM["A"], "B": _FILM["B"], "steps": steps}
    for K, V, steps in [(3, 4, 2), (4, 2, 3), (3, 5, 30)]:
        belief, A, B = _model(rng, K, V).values()
        yield {"belief": belief, "A": A, "B": B, "steps": steps}


forecast = task(
    cases=_forecast_cases,
    hints=[
        "First find the distribution of the state at the later time. No evidence arrives on the way.",
        "Each step sums over the state that is left. Emitting sums over the state that is reached.",
    ],
    mistakes=[
        "That is the distribution of the state. The question is about the symbol that it emits.",
        edit("belief @ B", "belief"),
        "`A ** steps` raises each entry to a power. Several steps need a product of matrices.",
        lambda belief, A, B, steps: belief @ A**steps @ B,
        "You ran the chain backwards. In A[j, k], which index is the state that you leave?",
        edit("belief @ A", "A @ belief"),
    ],
)


def _gap_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _FILM | {"times": np.array([0, 2]), "x": np.array([0, 2])}
    yield _FILM | {"times": np.array([1]), "x": np.array([2])}
    for K, V, N in [(3, 4, 4), (4, 3, 7), (3, 6, 900)]:
        yield _model(rng, K, V) | {"times": rng.integers(1, 4, N).cumsum(), "x": rng.integers(0, V, N)}
    yield _model(rng, 3, 2) | {"times": np.array([0, 1, 100_000, 100_002]), "x": rng.integers(0, 2, 4)}


log_likelihood_with_gaps = task(
    cases=_gap_cases,
    hints=[
        "The state goes on moving while nobody looks. How many transitions lie between two sightings?",
        "Before each sighting, carry the belief over the gap. The first gap runs from time 0.",
        "After weighing by the evidence, divide the belief by its sum, and add up the logs of those sums.",
    ],
    giveaways=_SUMS,
    mistakes=[
        "You closed up the gaps. The state moves at every time, seen or not.",
        lambda pi, A, B, times, x: notebook.log_likelihood_with_gaps(pi, A, B, range(len(x)), x),
        "You applied π at the first sighting. It describes the state at time 0.",
        edit("pi, 0, 0.0", "pi, times[0], 0.0"),
        "You took one step too many at the start. At time 0, the belief is π.",
        edit("pi, 0, 0.0", "pi, -1, 0.0"),
        _UNDERFLOW,
        then(np.exp) + then(np.log),
    ],
)


def _switch_cases(rng: np.random.Generator) -> Iterator[Case]:
    log_b = np.array([[0.0, -4], [-3, 0], [0, -2], [-5, 0]])
    for limit in (1, 2, 0, 3):
        yield {"log_pi": np.array([-1.0, -1]), "log_A": -np.ones((2, 2)), "log_b": log_b, "limit": limit}
    for K, T, limit in [(3, 1, 2), (3, 5, 1), (3, 7, 9), (4, 12, 3), (3, 40, 4), (4, 60, 6)]:
        log_pi, log_A, log_b = (rng.uniform(-4, 0, shape).round(2) for shape in [(K,), (K, K), (T, K)])
        yield {"log_pi": log_pi, "log_A": log_A, "log_b": log_b, "limit": limit}
    # Here the start and the direction of A decide, whatever the seed.
    log_A = np.array([[-3.0, 0, -5], [-5, -3, 0], [0, -5, -3]])
    yield {"log_pi": np.array([-4.0, 0, -4]), "log_A": log_A, "log_b": -np.ones((2, 3)), "limit": 1}


def _is_path(got: Any, log_b: Array) -> bool:
    T, K = log_b.shape
    path = np.asarray(got, dtype=object)
    return path.shape == (T,) and all(isinstance(state, Real) and state in range(K) for state in path)


def _as_good(got: Any, expected: Any, log_pi: Array, log_A: Array, log_b: Array, limit: int) -> bool:
    def score(y: Array) -> float:
        return log_pi[y[0]] + log_A[y[:-1], y[1:]].sum() + log_b[np.arange(len(y)), y].sum()

    if not _is_path(got, log_b):
        return False
    path = np.array(got, int)
    return bool(np.count_nonzero(np.diff(path)) <= limit and score(path) >= score(np.array(expected)) - 1e-9)


few_switches = task(
    cases=_switch_cases,
    hints=[
        "Two paths that end in the same state may have different futures. What else must a node remember?",
        "Keep a best score for each pair of a state and a number of switches used so far.",
        "Staying keeps that number, and any other step raises it by one. At the end, any number may win.",
    ],
    giveaways=_MAXIMA,
    accept=_as_good,
    mistakes=[
        "That is the best of all paths, and it switches too often. The limit must shape δ.",
        edit("node[1] <= limit and ", "") + edit("spent + (j != k)", "0"),
        "You used up all the switches. The limit is a maximum: a path may have fewer.",
        edit("max(nodes.values())", "max((spent, best) for (_, spent), best in nodes.items())[1]"),
        "You allowed one switch too many. A path starts with none used, and may reach `limit`.",
        edit("<= limit", "<= limit + 1"),
        "You read the transitions backwards. log_A[j, k] is the step from j to k.",
        edit("log_A[j, k]", "log_A[k, j]"),
        "You left out the start. The first state has a score of its own.",
        edit("log_pi[k] + ", ""),
    ],
)


def _step_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _FILM | {"x": np.array([1, 2]), "labels": np.array([-1, 1])}
    yield _FILM | {"x": np.array([0, 1, 2]), "labels": np.array([-1, -1, -1])}
    yield _FILM | {"x": np.array([0, 1, 1, 2]), "labels": np.array([-1, -1, -1, 0])}
    for K, V, T in [(3, 4, 1), (3, 4, 6), (4, 3, 9), (3, 6, 900)]:
        labels = np.where(rng.random(T) < 0.3, rng.integers(0, K, T), -1)
        yield _model(rng, K, V) | {"x": rng.integers(0, V, T), "labels": labels}


expected_steps = task(
    cases=_step_cases,
    hints=[
        "A known label is evidence too. What does it say about the other states at that time?",
        "Put the labels into b before either pass, so that they reach their neighbours on both sides.",
        "Rescale each α and each β as you like. Each table ξ_t must sum to 1, which fixes its constant.",
    ],
    giveaways=_SUMS,
    mistakes=[
        "You ignored the labels. A path that contradicts one should get no weight.",
        edit("labels[t] >= 0", "False"),
        "You treated the label 0 as unknown. Only −1 is.",
        edit("labels[t] >= 0", "labels[t] > 0"),
        "You multiplied two marginals. Neighbouring states are dependent, even given x.",
        edit("xi / xi.sum()", "np.outer(xi.sum(axis=1), xi.sum(axis=0)) / xi.sum() ** 2"),
        "Your ξ lacks b_t(k). α stops before time t, and β starts after it.",
        edit("alpha[t - 1], b[t] * beta", "alpha[t - 1], beta"),
        _UNDERFLOW,
        edit("alpha[t] /= alpha[t].sum()", "") + edit("beta /= beta.sum()", ""),
    ],
)


def _visit_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _FILM | {"x": np.array([0, 1, 2]), "state": 1}
    yield _FILM | {"x": np.array([2]), "state": 0}
    for K, V, T in [(3, 4, 3), (4, 3, 5)]:
        yield _model(rng, K, V) | {"x": rng.integers(0, V, T), "state": int(rng.integers(K))}
    # A state that is so rarely entered is still in doubt after a long sequence.
    A = np.array([[0.7, 0.2995, 0.0005], [0.4, 0.599, 0.001], [0.3, 0.2, 0.5]])
    model = {"pi": np.array([0.5, 0.5, 0]), "A": A, "B": (_rows(rng, 3, 5) + 0.2) / 2}
    yield model | {"x": rng.integers(0, 5, 900), "state": 2}


def _marginals(pi: Array, A: Array, B: Array, x: Array) -> Array:
    b = B.T[x]
    alpha = accumulate(b[1:], lambda last, b_t: last / last.sum() @ A * b_t, initial=pi * b[0])
    beta = accumulate(b[:0:-1], lambda last, b_t: A @ (b_t * last / last.sum()), initial=np.ones(len(A)))
    joint = np.array(list(alpha)) * list(beta)[::-1]
    return joint / joint.sum(axis=1, keepdims=True)


ever_visited = task(
    cases=_visit_cases,
    hints=[
        "The opposite event is easier: the path avoids the state at every time.",
        "A forward pass adds up paths. Can you make it add up only those that avoid the state?",
        "Compare that total with p(x). Both may be tiny, so subtract their logarithms.",
    ],
    giveaways=_SUMS,
    mistakes=[
        "You added up the marginals. That is the expected number of times in the state.",
        lambda pi, A, B, x, state: _marginals(pi, A, B, x)[:, state].sum(),
        "You multiplied marginals as if the times were independent. The chain ties them.",
        lambda pi, A, B, x, state: 1 - np.prod(1 - _marginals(pi, A, B, x)[:, state]),
        "That is the probability that the state is never visited.",
        edit("1 - np.exp", "np.exp"),
        _UNDERFLOW,
        edit("np.exp(logs[0] - logs[1])", "np.exp(logs[0]) / np.exp(logs[1])"),
    ],
)


def _triple_cases(rng: np.random.Generator) -> Iterator[Case]:
    log_A = -np.ones((2, 2, 2))
    log_A[0, 0, 0] = -9
    yield {"log_first": -np.ones((2, 2)), "log_A": log_A, "log_b": np.array([[0.0, -3], [0, -1], [0, -2]])}
    log_first, log_b = np.array([[-2.0, -1], [-4, -3]]), np.array([[-1.0, -1], [-1, -1.5]])
    yield {"log_first": log_first, "log_A": log_A, "log_b": log_b}
    # Here the evidence of both starting positions decides, whatever the seed.
    log_first, log_b = np.array([[-3.0, -4], [-1, -2]]), np.array([[0.0, -4], [-2, 0]])
    yield {"log_first": log_first, "log_A": log_A, "log_b": log_b}
    for K, T in [(3, 4), (2, 7), (4, 6), (3, 30), (5, 40)]:
        log_first, log_A, log_b = (rng.uniform(-4, 0, s).round(2) for s in [(K, K), (K, K, K), (T, K)])
        yield {"log_first": log_first, "log_A": log_A, "log_b": log_b}


def _as_good_in_triples(got: Any, expected: Any, log_first: Array, log_A: Array, log_b: Array) -> bool:
    def score(y: Array) -> float:
        return log_first[y[0], y[1]] + log_A[y[:-2], y[1:-1], y[2:]].sum() + log_b[np.arange(len(y)), y].sum()

    return _is_path(got, log_b) and bool(score(np.array(got, int)) >= score(np.array(expected)) - 1e-9)


second_order_path = task(
    cases=_triple_cases,
    hints=[
        "One state no longer separates past from future. What does?",
        "Let δ[j, k] be the best score of a path whose last two states are j and k. Begin at t = 1.",
        "To reach (j, k), maximise over the state i before them, and store that i as the back-pointer.",
    ],
    giveaways=_MAXIMA,
    accept=_as_good_in_triples,
    mistakes=[
        "You kept one path for each last state. A worse path with another state before that may still win.",
        edit("delta[:, :, None]", "np.where(delta == delta.max(axis=0), delta, -np.inf)[:, :, None]"),
        "You left out the evidence of the first position. The start covers two positions.",
        edit(" + log_b[0][:, None]", ""),
        "You left out the evidence of the second position. The first δ needs both.",
        edit(" + log_b[1]", ""),
        "Your path is back to front. Back-pointers give the last state first.",
        edit("return path", "return path[::-1]"),
        "You swapped the two earlier states. In log_A[i, j, k], i is the oldest.",
        edit("+ log_A", "+ log_A.swapaxes(0, 1)"),
    ],
)
