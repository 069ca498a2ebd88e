"""Tasks on conjugate updates, marginal likelihoods and predictions."""

from collections.abc import Iterator

import numpy as np
from scipy.special import beta, gamma, gammaln, xlogy

from pgmcourse.checks import Case, task


def _link_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"clicks": np.array([1, 80, 0]), "views": np.array([1, 100, 0]), "mean": 0.2, "sd": 0.1}
    for links in (4, 7):
        views = rng.integers(1, 60, links)
        mean, sd = rng.uniform(0.1, 0.4), rng.uniform(0.03, 0.12)
        yield {"clicks": rng.binomial(views, 0.3), "views": views, "mean": round(mean, 2), "sd": round(sd, 3)}


def _shrunk_rates_0(clicks: np.ndarray, views: np.ndarray, mean: float, sd: float) -> np.ndarray:
    strength = mean * (1 - mean) / sd**2
    return (clicks + strength * mean) / (views + strength)


def _shrunk_rates_1(clicks: np.ndarray, views: np.ndarray, mean: float, sd: float) -> np.ndarray:
    strength = mean * (1 - mean) / sd**2 - 1
    return (clicks + strength * mean - 1) / (views + strength - 2)


shrunk_rates = task(
    cases=_link_cases,
    hints=[
        "The mean and the variance give two equations. The second has only one unknown, the strength a + b.",
        "With strength s, the prior is worth s views, of which s · mean were clicked. Add the real ones.",
    ],
    mistakes=[
        "Your prior is one view too strong. Look again at the denominator of the variance.",
        _shrunk_rates_0,
        "You used sd as the variance. It is the standard deviation.",
        lambda clicks, views, mean, sd: shrunk_rates.solution(clicks, views, mean, sd**0.5),
        "That is the posterior's mode. Which summary forecasts the next click?",
        _shrunk_rates_1,
        "You added all the views to b. It should grow only with the views that had no click.",
        lambda clicks, views, mean, sd: shrunk_rates.solution(clicks, views + clicks, mean, sd),
    ],
)


def _stream_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"sequence": np.array([0, 1]), "alpha": np.array([1.0, 3.0]), "memory": 0.5}
    for length, states, memory in ((5, 3, 1.0), (9, 4, 0.8), (4, 3, 0.0), (30, 5, 0.95)):
        # The last state never occurs, so the number of states has to come from alpha.
        sequence = rng.integers(states - 1, size=length)
        yield {"sequence": sequence, "alpha": rng.uniform(0.2, 3, states).round(1), "memory": memory}


def _faded_counts(sequence: np.ndarray, states: int, memory: float) -> np.ndarray:
    counts = np.zeros((len(sequence) + 1, states))
    for n, state in enumerate(sequence):
        counts[n + 1] = memory * counts[n]
        counts[n + 1, state] += 1
    return counts


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


def _running_forecasts_0(sequence: np.ndarray, alpha: np.ndarray, memory: float) -> np.ndarray:
    faded_prior = np.outer(memory ** np.arange(len(sequence) + 1), alpha)
    return _shares(faded_prior + _faded_counts(sequence, len(alpha), memory))


def _running_forecasts_1(sequence: np.ndarray, alpha: np.ndarray, memory: float) -> np.ndarray:
    totals = np.arange(len(sequence) + 1) + alpha.sum()
    return (alpha + _faded_counts(sequence, len(alpha), memory)) / totals[:, None]


running_forecasts = task(
    cases=_stream_cases,
    hints=[
        "Keep the real counts in their own array of floats, apart from alpha. Only they fade.",
        "Record a forecast before the loop. Then, for each observation: fade, count it, record again.",
    ],
    mistakes=[
        "Your prior fades along with the counts. The pseudo-counts should stay whole.",
        _running_forecasts_0,
        "The newest observation has already faded. It should count as a whole one.",
        lambda sequence, alpha, memory: _shares(alpha + memory * _faded_counts(sequence, len(alpha), memory)),
        "The first row is missing: what do you forecast before you have seen anything?",
        lambda sequence, alpha, memory: running_forecasts.solution(sequence, alpha, memory)[1:],
        "You divide by n + α₀, but the faded counts no longer add up to n.",
        _running_forecasts_1,
    ],
)


def _pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"first": np.array([2, 0]), "second": np.array([1, 0]), "alpha": np.array([1.0, 1.0])}
    for states, length in ((3, 6), (5, 20), (8, 3000)):
        first, second = (rng.multinomial(n, rng.dirichlet(np.ones(states))) for n in (length, 2 * length))
        yield {"first": first, "second": second, "alpha": rng.uniform(0.2, 3, states).round(1)}


def _log_b(alpha: np.ndarray) -> float:
    return gammaln(alpha).sum() - gammaln(alpha.sum())


def _same_source_0(first: np.ndarray, second: np.ndarray, alpha: np.ndarray) -> float:
    both, prior, one, other = (
        gamma(alpha + counts).prod() / gamma((alpha + counts).sum())
        for counts in (first + second, 0, first, second)
    )
    return np.log(both * prior / (one * other))


same_source = task(
    cases=_pair_cases,
    hints=[
        "With one source, the two texts are one longer text. With two, their marginal likelihoods multiply.",
        "Write a helper for the log marginal likelihood of one vector of counts, and call it three times.",
        "log B(α) is a sum of gammaln values, less one more. Never compute Γ itself.",
    ],
    giveaways=[
        "pgmcourse.probability.Dirichlet.log_marginal_likelihood",
        "scipy.stats.dirichlet_multinomial.logpmf",
    ],
    mistakes=[
        "The prior's normaliser B(α) does not cancel. How many times does it appear under each hypothesis?",
        lambda first, second, alpha: same_source.solution(first, second, alpha) - _log_b(alpha),
        "The ratio is upside down. A positive result should favour one source.",
        lambda first, second, alpha: -same_source.solution(first, second, alpha),
        "You added the two posteriors, which counts the prior twice. One source has one prior.",
        lambda first, second, alpha: (
            _log_b(2 * alpha + first + second)
            + _log_b(alpha)
            - _log_b(alpha + first)
            - _log_b(alpha + second)
        ),
        "Right for short texts, but Γ overflows on long ones. Work with logarithms throughout.",
        _same_source_0,
    ],
)


def _rate_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([3, 0]), "lengths": np.array([2.0, 3.0]), "a": 1.0, "b": 3.0, "t": 2.0}
    for texts in (1, 4, 7):
        lengths = rng.uniform(0.5, 6, texts).round(1)
        a, b, t = rng.uniform(0.4, 3, 3).round(2).tolist()
        yield {"counts": rng.poisson(0.8 * lengths), "lengths": lengths, "a": a, "b": b, "t": t}


Update = tuple[float, float, float]


def _gamma_poisson_0(counts: np.ndarray, lengths: np.ndarray, a: float, b: float, t: float) -> Update:
    a, b, _ = gamma_poisson.solution(counts, lengths, a, b, t)
    return a, b, np.exp(-t * a / b)


gamma_poisson = task(
    cases=_rate_cases,
    hints=[
        "Multiply the prior by every text's likelihood, and drop the factors without λ. "
        "What power of λ is left, and what multiplies −λ in the exponential?",
        "Given λ, a count of zero has probability exp(−λt). Average that over the posterior.",
        "The integrand is a Gamma density without its constant, so the constant tells you the integral.",
    ],
    mistakes=[
        "Your b grows by one for each text, as if all had length 1. What multiplies −λ?",
        lambda counts, lengths, a, b, t: gamma_poisson.solution(counts, np.ones(len(counts)), a, b, t),
        "The posterior is right, but you plugged its mean into the Poisson. Average over all λ instead.",
        _gamma_poisson_0,
        "The posterior is right, but your forecast is for a text of length 1, not t.",
        lambda counts, lengths, a, b, t: gamma_poisson.solution(counts, lengths, a, b, 1),
        "The posterior is right, but your forecast still uses the prior's a and b.",
        lambda counts, lengths, a, b, t: (
            a + counts.sum(),
            b + lengths.sum(),
            (b / (b + t)) ** a,
        ),
    ],
)


def _collection_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[2, 1, 0]]), "alpha": np.array([2.0, 4.0, 2.0])}
    for documents, words in ((2, 3), (5, 4), (4, 9)):
        counts, alpha = rng.poisson(2, (documents, words)), rng.uniform(1.1, 3, words).round(1)
        if documents > 2:  # an empty document, and an absent word whose pseudo-count is below 1
            counts[-1], counts[0, 0], alpha[0] = 0, 0, 0.4
        yield {"counts": counts, "alpha": alpha}


def _leave_one_out_0(counts: np.ndarray, alpha: np.ndarray) -> float:
    d, w = np.nonzero(counts)
    return counts[d, w] @ np.log((counts[d, w] - 1 + alpha[w]) / (counts.sum(axis=1)[d] + alpha.sum()))


def _leave_one_out_1(counts: np.ndarray, alpha: np.ndarray) -> float:
    d, w = np.nonzero(counts)
    return counts[d, w] @ np.log((counts[d, w] - 1 + alpha[w]) / (counts.sum() - 1 + alpha.sum()))


def _leave_one_out_2(counts: np.ndarray, alpha: np.ndarray) -> float:
    d, w = np.nonzero(counts)
    return np.log((counts[d, w] - 1 + alpha[w]) / (counts.sum(axis=1)[d] - 1 + alpha.sum())).sum()


def _leave_one_out_3(counts: np.ndarray, alpha: np.ndarray) -> float:
    lengths = counts.sum(axis=1, keepdims=True)
    return (counts * np.log((counts - 1 + alpha) / (lengths - 1 + alpha.sum()))).sum()


leave_one_out = task(
    cases=_collection_cases,
    hints=[
        "Take one occurrence of word w out of its document. What are that word's count and the length now?",
        "Every occurrence of w in a document has the same probability, so one logarithm serves for them all.",
        "Where a count is 0 there is nothing to take out. Skip those entries before you take logarithms.",
    ],
    mistakes=[
        "Each word is helping to predict itself. Take it out of the counts first.",
        lambda counts, alpha: xlogy(counts, _shares(counts + alpha)).sum(),
        "You took the word out of its own count, but the document got shorter too.",
        _leave_one_out_0,
        "You divide by the length of the whole collection. Each document has its own θ.",
        _leave_one_out_1,
        "You scored each distinct word once. A word that occurs twice is predicted twice.",
        _leave_one_out_2,
        "You took out a word that is not there. With α below 1 that is the logarithm of a negative number, "
        "and 0 times NaN is still NaN.",
        _leave_one_out_3,
    ],
)


def _mixture_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "weights": np.array([0.75, 0.25]),
        "a": np.array([4.0, 1.0]),
        "b": np.array([1.0, 1.0]),
        "clicks": 0,
        "views": 1,
    }
    for parts, views in ((2, 0), (3, 12), (4, 40), (3, 5000)):
        a, b = rng.uniform(0.5, 9, (2, parts)).round(1)
        weights = (1 + rng.multinomial(20 - parts, np.ones(parts) / parts)) / 20
        yield {"weights": weights, "a": a, "b": b, "clicks": int(rng.binomial(views, 0.35)), "views": views}
    # A sharp part that is so far out that the ratio of the two evidences overflows.
    hedge = {"weights": np.array([0.9, 0.1]), "a": np.array([3000.0, 1.0]), "b": np.array([1000.0, 1.0])}
    yield hedge | {"clicks": 400, "views": 4000}


Belief = tuple[np.ndarray, float]


def _with_forecast(weights: np.ndarray, a: np.ndarray, b: np.ndarray, clicks: int, views: int) -> Belief:
    return weights, weights @ ((a + clicks) / (a + b + views))


def _hedged_update_0(weights: np.ndarray, a: np.ndarray, b: np.ndarray, clicks: int, views: int) -> Belief:
    new_weights, _ = hedged_update.solution(weights, a, b, clicks, views)
    return new_weights, weights @ ((a + clicks) / (a + b + views))


def _hedged_update_1(weights: np.ndarray, a: np.ndarray, b: np.ndarray, clicks: int, views: int) -> Belief:
    new_weights, _ = hedged_update.solution(weights, a, b, clicks, views)
    return new_weights, new_weights @ (a / (a + b))


def _hedged_update_2(weights: np.ndarray, a: np.ndarray, b: np.ndarray, clicks: int, views: int) -> Belief:
    products = weights * beta(a + clicks, b + views - clicks) / beta(a, b)
    return _with_forecast(products / products.sum(), a, b, clicks, views)


hedged_update = task(
    cases=_mixture_cases,
    hints=[
        "Imagine that a part is picked first, and θ is then drawn from it. Use Bayes' rule on that pick.",
        "The probability of the data, given a part, is that part's marginal likelihood.",
        "Add logarithms, and subtract the largest before you exponentiate. Then let each updated part "
        "forecast the next view, in proportion to its new weight.",
    ],
    mistakes=[
        "Your weights did not move. A part that predicted the data well should gain weight.",
        lambda weights, a, b, clicks, views: _with_forecast(weights, a, b, clicks, views),
        "The new weights are right, but your forecast still averages with the old ones.",
        _hedged_update_0,
        "The new weights are right, but the parts have learned too. Forecast from their posteriors.",
        _hedged_update_1,
        "You dropped B(a, b) as a constant, but it differs from one part to the next.",
        lambda weights, a, b, clicks, views: hedged_update.solution(
            weights * beta(a, b), a, b, clicks, views
        ),
        "The old weights play no part in your new ones. Bayes' rule needs a prior here too.",
        lambda weights, a, b, clicks, views: hedged_update.solution(
            np.ones(len(weights)), a, b, clicks, views
        ),
        "Right for a few views, but after thousands every marginal likelihood rounds to 0. "
        "Only their ratios matter: compare them as logarithms.",
        _hedged_update_2,
    ],
)
