"""Tasks of exercise set 18: walks that return home, the drift chosen by likelihood, and counts as data."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.special import expit

from pgmcourse.checks import Case, task
from pgmcourse.topics import kalman_filter, kalman_smoother

Arrays = tuple[np.ndarray, np.ndarray]
Rows = list[np.ndarray | None]


def _dates(rng: np.random.Generator, T: int) -> np.ndarray:
    """Years with uneven gaps, the first of which is longer than 1."""
    return 1900 + np.cumsum([0, 3, *rng.integers(1, 6, T - 2)])


def _share_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "theta": np.array([[1.0, 0.0], [0.2, 0.8], [0.5, 0.5]]),
        "lengths": np.array([10, 30, 20]),
        "years": np.array([1903, 1900, 1920]),
        "edges": np.array([1900, 1910, 1920, 1930]),
    }
    for N, K in [(7, 3), (12, 4)]:
        yield {
            "theta": rng.multinomial(20, np.full(K, 1 / K), N) / 20,
            "lengths": rng.permutation(N) * 7 + 5,
            "years": np.array([1805, 1850, 1790, 1830, *rng.integers(1800, 1820, N - 4)]),
            "edges": np.array([1800, 1805, 1820, 1830, 1845, 1850]),
        }


def _pooled(theta: np.ndarray, weights: np.ndarray, periods: np.ndarray, T: int) -> Rows:
    members = [periods == t for t in range(T)]
    return [np.average(theta[own], axis=0, weights=weights[own]) if own.any() else None for own in members]


def _shares_by_period_0(theta: np.ndarray, lengths: np.ndarray, years: np.ndarray, edges: np.ndarray) -> Rows:
    rows = shares_by_period.solution(theta, lengths, years, edges)
    return [np.zeros(theta.shape[1]) if row is None else row for row in rows]


def _shares_by_period_1(theta: np.ndarray, lengths: np.ndarray, years: np.ndarray, edges: np.ndarray) -> Rows:
    inside = [(start <= years) & (years <= end) for start, end in pairwise(edges)]
    return [np.average(theta[own], axis=0, weights=lengths[own]) if own.any() else None for own in inside]


shares_by_period = task(
    cases=_share_cases,
    hints=[
        "Take one period at a time, and select its documents with two comparisons.",
        "A document gives topic k its length times θ_dk tokens. Divide by the period's total length.",
    ],
    mistakes=[
        "You gave every document the same weight. A long one holds more of the tokens.",
        lambda theta, lengths, years, edges: _pooled(
            theta, np.ones(len(theta)), np.digitize(years, edges) - 1, len(edges) - 1
        ),
        "An empty period got zeros, which a filter would believe. Its shares are unknown.",
        _shares_by_period_0,
        "You left out the empty periods, so the rows no longer match their dates.",
        lambda theta, lengths, years, edges: (
            [row for row in shares_by_period.solution(theta, lengths, years, edges) if row is not None]
        ),
        "A year that lies on an edge went to the period that ends there. It starts one.",
        lambda theta, lengths, years, edges: _pooled(
            theta, lengths, np.digitize(years, edges, right=True) - 1, len(edges) - 1
        ),
        "A year that lies on an edge went to both periods. It belongs to the later one.",
        _shares_by_period_1,
    ],
)


def _gain_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"drift": 1.0, "gap": 2.0, "noise": 4.0}
    for _ in range(3):
        drift, gap, noise = rng.uniform([0.1, 1.5, 2], [3, 6, 9]).round(1)
        yield {"drift": drift, "gap": gap, "noise": noise}
    yield {"drift": 1e-12, "gap": 0.5, "noise": 3.0}
    yield {"drift": 0.0, "gap": 1.0, "noise": 2.0}


def _settled(step: float, noise: float) -> float:
    """The predicted variance that one update and one gap bring back to itself."""
    return (step + np.sqrt(step**2 + 4 * step * noise)) / 2


def _steady_gain_0(drift: float, gap: float, noise: float) -> float:
    updated = _settled(drift * gap, noise) - drift * gap
    return updated / (updated + noise)


steady_gain = task(
    cases=_gain_cases,
    hints=[
        "Once the filter has settled, an update and then a gap bring the predicted variance back to itself.",
        "Call that variance P. The update leaves P R / (P + R). Add what the gap adds, to get P again.",
        "That is a quadratic equation with one root that is not negative. The gain follows from P and R.",
    ],
    giveaways=["pgmcourse.topics.kalman_filter", "scipy.linalg.solve_discrete_are"],
    mistakes=[
        "That is the gain if the last state were known exactly. Some doubt carries over.",
        lambda drift, gap, noise: drift * gap / (drift * gap + noise),
        "You ignored the gap. The drift is the variance gained in one year.",
        lambda drift, gap, noise: _settled(drift, noise) / (_settled(drift, noise) + noise),
        "You put the variance after the update into v / (v + R). Which variance meets the data?",
        _steady_gain_0,
        "That is the variance after an update. The gain is that variance over the noise.",
        lambda drift, gap, noise: _settled(drift * gap, noise) - drift * gap,
    ],
)


def _step_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"m": 8.0, "v": 16.0, "y": 5.0, "noise": 3.0, "gap": 2, "a": 0.5, "drift": 4.0}
    for gap, a, observed in [(1, 0.8, True), (5, 0.9, True), (3, 0.7, False), (4, 1.0, True), (0, 0.6, True)]:
        m, v, y, noise, drift = rng.uniform([2, 1, -6, 1, 0.5], [9, 4, 0, 5, 3]).round(1)
        y = y if observed else None
        yield {"m": m, "v": v, "y": y, "noise": noise, "gap": gap, "a": a, "drift": drift}
    yield {"m": 6.0, "v": 2.0, "y": 0.0, "noise": 1.0, "gap": 1, "a": 0.5, "drift": 1.5}


def _gained(gap: int, a: float, drift: float) -> float:
    return drift * np.sum(a ** (2 * np.arange(gap)))


def _updated(m: float, v: float, y: float | None, noise: float) -> tuple[float, float]:
    if y is None:
        return m, v
    return m + v / (v + noise) * (y - m), v * noise / (v + noise)


homing_step = task(
    cases=_step_cases,
    hints=[
        "Find what one year does to the mean and to the variance. Then let `gap` such years pass.",
        "Multiplying a variable by a multiplies its variance by a². Only then is the year's drift added.",
        "After the gap, the update is the lecture's. If y is None, stop before it.",
    ],
    mistakes=[
        "You added drift × gap. The steps of the early years have shrunk by the end of the gap.",
        lambda m, v, y, noise, gap, a, drift: _updated(
            a**gap * m, a ** (2 * gap) * v + drift * gap, y, noise
        ),
        "You shrank the variance by a each year. What is the variance of a times x?",
        lambda m, v, y, noise, gap, a, drift: _updated(
            a**gap * m, a**gap * v + _gained(gap, a**0.5, drift), y, noise
        ),
        "You let one year pass, whatever the gap.",
        lambda m, v, y, noise, gap, a, drift: _updated(a * m, a**2 * v + drift, y, noise),
        "With y missing you returned the old belief. Nothing was seen, but time has passed.",
        lambda m, v, y, noise, gap, a, drift: (
            (m, v) if y is None else homing_step.solution(m, v, y, noise, gap, a, drift)
        ),
        "You took y = 0 for a missing value, but 0 is an observation. Test `y is None`.",
        lambda m, v, y, noise, gap, a, drift: homing_step.solution(m, v, y or None, noise, gap, a, drift),
    ],
)


def _backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"m": np.array([4.0, 5.0]), "v": np.array([4.0, 1.0]), "a": 0.5, "drift": 2.0}
    for T, a in [(3, 0.8), (6, 0.6), (4, 1.0), (1, 0.9)]:
        m, v = rng.uniform(1, 9, T).round(1), rng.uniform(0.5, 1.5, T).round(1)
        yield {"m": m, "v": v, "a": a, "drift": rng.uniform(1.6, 3, 1).round(1)[0]}


def _backwards(m: np.ndarray, v: np.ndarray, b: np.ndarray, expected: np.ndarray, left: np.ndarray) -> Arrays:
    """Given η_t+1, η_t has the mean m + b (η_t+1 − expected) and the variance `left`."""
    means, variances = m.copy(), v.copy()
    for t in reversed(range(len(m) - 1)):
        means[t] = m[t] + b[t] * (means[t + 1] - expected[t])
        variances[t] = left[t] + b[t] ** 2 * variances[t + 1]
    return means, variances


def _homing_smoother_0(m: np.ndarray, v: np.ndarray, a: float, drift: float) -> Arrays:
    predicted = a**2 * v + drift
    return _backwards(m, v, a * v / predicted, m, v * drift / predicted)


def _homing_smoother_1(m: np.ndarray, v: np.ndarray, a: float, drift: float) -> Arrays:
    b = a * v / (a**2 * v + drift)
    return _backwards(m, v, b, a * m, (1 - b) * v)


def _homing_smoother_2(m: np.ndarray, v: np.ndarray, a: float, drift: float) -> Arrays:
    pairs = [homing_smoother.solution(m[t : t + 2], v[t : t + 2], a, drift) for t in range(len(m))]
    return np.array([means[0] for means, _ in pairs]), np.array([variances[0] for _, variances in pairs])


homing_smoother = task(
    cases=_backward_cases,
    hints=[
        "Follow the lecture: find the distribution of η_t given η_t+1, and then average over η_t+1.",
        "η_t+1 / a is η_t plus Gaussian noise. What is the variance of that noise? Update with it.",
        "Write the mean as m_t + b (η_t+1 − a m_t). Averaging adds b² times the next smoothed variance.",
    ],
    mistakes=[
        "That is the plain walk's smoother. Here the next state measures a times this one.",
        lambda m, v, a, drift: _backwards(m, v, v / (v + drift), m, v * drift / (v + drift)),
        "You compared the next state with m_t. What did the filter expect it to be?",
        _homing_smoother_0,
        "The means are right, but (1 − b) v is no longer the variance given the next state.",
        _homing_smoother_1,
        "You used the next filtered belief, so news travels back only one year.",
        _homing_smoother_2,
    ],
)


def _likelihood_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy = {"y": np.array([14.0, 19.0]), "times": np.array([0, 2])}
    yield toy | {"noise": 1.0, "drift": 1.0, "m_0": 10.0, "v_0": 1.0}
    for T in (3, 5, 8):
        y = rng.uniform(5, 20, T).round(1)
        noise, drift, m_0, v_0 = rng.uniform([2, 0.5, 8, 5], [5, 1.8, 15, 9]).round(1)
        yield {"y": y, "times": _dates(rng, T), "noise": noise, "drift": drift, "m_0": m_0, "v_0": v_0}


def _forecasts(
    y: np.ndarray, times: np.ndarray, noise: float, drift: float, m_0: float, v_0: float
) -> Arrays:
    """The mean and variance of each state, just before its observation."""
    m, v = kalman_filter(y, noise, drift, times, mean=m_0, variance=v_0)
    return np.append(m_0, m[:-1]), np.append(v_0, v[:-1] + drift * np.diff(times))


def _log_density(y: np.ndarray, means: np.ndarray, variances: np.ndarray) -> float:
    return -np.sum(np.log(2 * np.pi * variances) + (y - means) ** 2 / variances) / 2


def _walk_log_likelihood_0(
    y: np.ndarray, times: np.ndarray, noise: float, drift: float, m_0: float, v_0: float
) -> float:
    m, v = kalman_filter(y, noise, drift, times, mean=m_0, variance=v_0)
    return _log_density(y, m, v + noise)


def _walk_log_likelihood_1(
    y: np.ndarray, times: np.ndarray, noise: float, drift: float, m_0: float, v_0: float
) -> float:
    m, v = _forecasts(y, times, noise, drift, m_0, v_0)
    return _log_density(y[1:], m[1:], v[1:] + noise)


walk_log_likelihood = task(
    cases=_likelihood_cases,
    hints=[
        "By the chain rule, the density of all the y is the product of each one's, given those before it.",
        "Between its two steps, the filter holds p(η_t | earlier y). And y is η_t plus independent noise.",
        "At each date: let the gap pass, add the Gaussian log-density of its y, and only then update.",
    ],
    mistakes=[
        "You used the variance of the state. An observation varies more than that.",
        lambda y, times, noise, drift, m_0, v_0: _log_density(
            y, *_forecasts(y, times, noise, drift, m_0, v_0)
        ),
        "You scored each y after updating with it, so it helped to predict itself.",
        _walk_log_likelihood_0,
        "You took every gap to be one year. The variance grows with the elapsed time.",
        lambda y, times, noise, drift, m_0, v_0: walk_log_likelihood.solution(
            y, np.arange(len(y)), noise, drift, m_0, v_0
        ),
        "You left out the first observation. The prior predicts it, so it has a term too.",
        _walk_log_likelihood_1,
        "You dropped the 2π of the Gaussian density. Keep all its constants.",
        lambda y, times, noise, drift, m_0, v_0: (
            walk_log_likelihood.solution(y, times, noise, drift, m_0, v_0) + len(y) * np.log(2 * np.pi) / 2
        ),
    ],
)


def _odds_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy = {"eta": np.zeros(2), "hits": np.array([3, 0]), "trials": np.array([4, 8])}
    yield toy | {"times": np.array([0, 2]), "drift": 0.5}
    few = {"eta": np.array([-1.0, 0.5, 0.0]), "hits": np.array([1, 0, 2]), "trials": np.array([1, 2, 6])}
    yield few | {"times": np.array([0, 1, 3]), "drift": 0.5}
    for T, empty in [(4, []), (7, [0, 3])]:
        trials = rng.integers(5, 40, T)
        trials[empty] = 0
        counts = {
            "eta": rng.uniform(-2, -0.3, T).round(1),
            "hits": rng.binomial(trials, 0.4),
            "trials": trials,
        }
        yield counts | {"times": _dates(rng, T), "drift": rng.uniform(0.1, 0.5, 1).round(2)[0]}


def _jump(
    eta: np.ndarray, slope: np.ndarray, curvature: np.ndarray, times: np.ndarray, drift: float
) -> np.ndarray:
    safe = np.where(curvature > 0, curvature, 1)
    y = np.where(curvature > 0, eta + slope / safe, np.nan)
    return kalman_smoother(y, 1 / safe, drift, times, variance=25).means


def _log_odds_step_0(
    eta: np.ndarray, hits: np.ndarray, trials: np.ndarray, times: np.ndarray, drift: float
) -> np.ndarray:
    p = expit(eta)
    return _jump(0 * eta, hits - trials * p, trials * p * (1 - p), times, drift)


def _log_odds_step_1(
    eta: np.ndarray, hits: np.ndarray, trials: np.ndarray, times: np.ndarray, drift: float
) -> np.ndarray:
    p = expit(eta)
    curvature = np.where(trials > 0, trials * p * (1 - p), 1)
    y = np.where(trials > 0, eta + (hits - trials * p) / curvature, np.nan)
    return kalman_smoother(y, curvature, drift, times, variance=25).means


def _log_odds_step_2(
    eta: np.ndarray, hits: np.ndarray, trials: np.ndarray, times: np.ndarray, drift: float
) -> np.ndarray:
    p = expit(eta)
    curvature = np.where(trials > 0, trials * p * (1 - p), 1)
    y = np.where(trials > 0, eta + (hits - trials * p) / curvature, np.nan)
    return kalman_smoother(y, 1 / curvature, drift, times).means


log_odds_step = task(
    cases=_odds_cases,
    hints=[
        "One date adds hits · η − trials · log(1 + e^η) to the log-likelihood. Differentiate that twice.",
        "A parabola with slope s and second derivative −c at η peaks at η + s / c. Which Gaussian is that?",
        "Smooth those peaks, each with its own noise. With no trials, make y np.nan and the noise 1.",
    ],
    mistakes=[
        "You took the predicted count as the curvature, as for words. Differentiate p again.",
        lambda eta, hits, trials, times, drift: _jump(
            eta, hits - trials * expit(eta), trials * expit(eta), times, drift
        ),
        "You smoothed the changes alone. The prior is about η, so observe η itself.",
        _log_odds_step_0,
        "You took every gap to be one year. The smoother needs the dates.",
        lambda eta, hits, trials, times, drift: log_odds_step.solution(
            eta, hits, trials, np.arange(len(eta)), drift
        ),
        "You gave the smoother the curvature as its noise. More trials should mean less noise.",
        _log_odds_step_1,
        "You left the smoother its default prior. The first log-odds have variance 25.",
        _log_odds_step_2,
    ],
)
