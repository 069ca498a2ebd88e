"""Tasks of exercise set 18: walks that return home, the drift chosen by likelihood, and counts as data."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then
from pgmcourse.topics import kalman_filter

notebook = notebook_beside(__file__)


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


shares_by_period = task(
    cases=_share_cases,
    hints=[
        "Take one period at a time, and select its documents with two comparisons.",
        "A document gives topic k its length times θ_dk tokens. Divide by the period's total length.",
    ],
    mistakes=[
        "You gave every document the same weight. A long one holds more of the tokens.",
        edit("lengths[inside] @ theta[inside] / lengths[inside].sum()", "theta[inside].mean(axis=0)"),
        "An empty period got zeros, which a filter would believe. Its shares are unknown.",
        edit("[None]", "[np.zeros(theta.shape[1])]"),
        "You left out the empty periods, so the rows no longer match their dates.",
        then(lambda shares: [row for row in shares if row is not None]),
        "A year that lies on an edge went to the period that ends there. It starts one.",
        edit("<= years", "< years") + edit("years <", "years <="),
        "A year that lies on an edge went to both periods. It belongs to the later one.",
        edit("years <", "years <="),
    ],
)


def _gain_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"drift": 1.0, "gap": 2.0, "noise": 4.0}
    for _ in range(3):
        drift, gap, noise = rng.uniform([0.1, 1.5, 2], [3, 6, 9]).round(1)
        yield {"drift": drift, "gap": gap, "noise": noise}
    yield {"drift": 1e-12, "gap": 0.5, "noise": 3.0}
    yield {"drift": 0.0, "gap": 1.0, "noise": 2.0}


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
        edit("P / (P + noise)", "q / (q + noise)"),
        "You ignored the gap. The drift is the variance gained in one year.",
        edit("drift * gap", "drift"),
        "You put the variance after the update into v / (v + R). Which variance meets the data?",
        edit("P / (P + noise)", "(P - q) / (P - q + noise)"),
        "That is the variance after an update. The gain is that variance over the noise.",
        edit("P / (P + noise)", "P - q"),
    ],
)


def _step_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"m": 8.0, "v": 16.0, "y": 5.0, "noise": 3.0, "gap": 2, "a": 0.5, "drift": 4.0}
    for gap, a, observed in [(1, 0.8, True), (5, 0.9, True), (3, 0.7, False), (4, 1.0, True), (0, 0.6, True)]:
        m, v, y, noise, drift = rng.uniform([2, 1, -6, 1, 0.5], [9, 4, 0, 5, 3]).round(1)
        y = y if observed else None
        yield {"m": m, "v": v, "y": y, "noise": noise, "gap": gap, "a": a, "drift": drift}
    yield {"m": 6.0, "v": 2.0, "y": 0.0, "noise": 1.0, "gap": 1, "a": 0.5, "drift": 1.5}


homing_step = task(
    cases=_step_cases,
    hints=[
        "Find what one year does to the mean and to the variance. Then let `gap` such years pass.",
        "Multiplying a variable by a multiplies its variance by a². Only then is the year's drift added.",
        "After the gap, the update is the lecture's. If y is None, stop before it.",
    ],
    mistakes=[
        "You added drift × gap. The steps of the early years have shrunk by the end of the gap.",
        edit(" + drift", "") + edit("if y is None", "v += drift * gap\n    if y is None"),
        "You shrank the variance by a each year. What is the variance of a times x?",
        edit("a**2 * v", "a * v"),
        "You let one year pass, whatever the gap.",
        edit("range(gap)", "range(1)"),
        "With y missing you returned the old belief. Nothing was seen, but time has passed.",
        edit("range(gap)", "range(0 if y is None else gap)"),
        "You took y = 0 for a missing value, but 0 is an observation. Test `y is None`.",
        edit("y is None", "not y"),
    ],
)


def _backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"m": np.array([4.0, 5.0]), "v": np.array([4.0, 1.0]), "a": 0.5, "drift": 2.0}
    for T, a in [(3, 0.8), (6, 0.6), (4, 1.0), (1, 0.9)]:
        m, v = rng.uniform(1, 9, T).round(1), rng.uniform(0.5, 1.5, T).round(1)
        yield {"m": m, "v": v, "a": a, "drift": rng.uniform(1.6, 3, 1).round(1)[0]}


homing_smoother = task(
    cases=_backward_cases,
    hints=[
        "Follow the lecture: find the distribution of η_t given η_t+1, and then average over η_t+1.",
        "η_t+1 / a is η_t plus Gaussian noise. What is the variance of that noise? Update with it.",
        "Write the mean as m_t + b (η_t+1 − a m_t). Averaging adds b² times the next smoothed variance.",
    ],
    mistakes=[
        "That is the plain walk's smoother. Here the next state measures a times this one.",
        lambda m, v, a, drift: notebook.homing_smoother(m, v, 1, drift),
        "You compared the next state with m_t. What did the filter expect it to be?",
        edit("- a * m[t]", "- m[t]"),
        "The means are right, but (1 − b) v is no longer the variance given the next state.",
        edit("1 - a * b", "1 - b"),
        "You used the next filtered belief, so news travels back only one year.",
        edit("reversed(range(len(m) - 1))", "range(len(m) - 1)"),
    ],
)


def _likelihood_cases(rng: np.random.Generator) -> Iterator[Case]:
    toy = {"y": np.array([14.0, 19.0]), "times": np.array([0, 2])}
    yield toy | {"noise": 1.0, "drift": 1.0, "m_0": 10.0, "v_0": 1.0}
    for T in (3, 5, 8):
        y = rng.uniform(5, 20, T).round(1)
        noise, drift, m_0, v_0 = rng.uniform([2, 0.5, 8, 5], [5, 1.8, 15, 9]).round(1)
        yield {"y": y, "times": _dates(rng, T), "noise": noise, "drift": drift, "m_0": m_0, "v_0": v_0}


def _scores_after_updating(
    y: np.ndarray, times: np.ndarray, noise: float, drift: float, m_0: float, v_0: float
) -> float:
    m, v = kalman_filter(y, noise, drift, times, mean=m_0, variance=v_0)
    return -np.sum(np.log(2 * np.pi * (v + noise)) + (y - m) ** 2 / (v + noise)) / 2


walk_log_likelihood = task(
    cases=_likelihood_cases,
    hints=[
        "By the chain rule, the density of all the y is the product of each one's, given those before it.",
        "Between its two steps, the filter holds p(η_t | earlier y). And y is η_t plus independent noise.",
        "At each date: let the gap pass, add the Gaussian log-density of its y, and only then update.",
    ],
    mistakes=[
        "You used the variance of the state. An observation varies more than that.",
        edit("np.pi * spread", "np.pi * v") + edit("** 2 / spread", "** 2 / v"),
        "You scored each y after updating with it, so it helped to predict itself.",
        _scores_after_updating,
        "You took every gap to be one year. The variance grows with the elapsed time.",
        edit(" * (times[t] - times[t - 1])", ""),
        "You left out the first observation. The prior predicts it, so it has a term too.",
        edit("total -=", "if t > 0: total -="),
        "You dropped the 2π of the Gaussian density. Keep all its constants.",
        edit("2 * np.pi * ", ""),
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


log_odds_step = task(
    cases=_odds_cases,
    hints=[
        "One date adds hits · η − trials · log(1 + e^η) to the log-likelihood. Differentiate that twice.",
        "A parabola with slope s and second derivative −c at η peaks at η + s / c. Which Gaussian is that?",
        "Smooth those peaks, each with its own noise. With no trials, make y np.nan and the noise 1.",
    ],
    mistakes=[
        "You took the predicted count as the curvature, as for words. Differentiate p again.",
        edit(" * (1 - p)", ""),
        "You smoothed the changes alone. The prior is about η, so observe η itself.",
        edit("eta + ", ""),
        "You took every gap to be one year. The smoother needs the dates.",
        edit("drift, times,", "drift,"),
        "You gave the smoother the curvature as its noise. More trials should mean less noise.",
        edit("1 / c", "c"),
        "You left the smoother its default prior. The first log-odds have variance 25.",
        edit(", mean=0, variance=25", ""),
    ],
)
