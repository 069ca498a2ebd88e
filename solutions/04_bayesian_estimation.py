"""Exercises 04: conjugate updates, marginal likelihoods and predictions."""

from collections.abc import Iterator

import numpy as np
from scipy.special import beta, gamma

from pgmcourse.checks import Case, edit, task, then


def _link_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"clicks": np.array([1, 80, 0]), "views": np.array([1, 100, 0]), "mean": 0.2, "sd": 0.1}
    for links in (4, 7):
        views = rng.integers(1, 60, links)
        mean, sd = rng.uniform(0.1, 0.4), rng.uniform(0.03, 0.12)
        yield {"clicks": rng.binomial(views, 0.3), "views": views, "mean": round(mean, 2), "sd": round(sd, 3)}


shrunk_rates = task(
    cases=_link_cases,
    hints=[
        "The mean and the variance give two equations. The second has only one unknown, the strength a + b.",
        "With strength s, the prior is worth s views, of which s · mean were clicked. Add the real ones.",
    ],
    mistakes=[
        "Your prior is one view too strong. Look again at the denominator of the variance.",
        edit("sd**2 - 1", "sd**2"),
        "You used sd as the variance. It is the standard deviation.",
        edit("sd**2", "sd"),
        "That is the posterior's mode. Which summary forecasts the next click?",
        edit("strength * mean", "strength * mean - 1") + edit("views + strength", "views + strength - 2"),
        "You added all the views to b. It should grow only with the views that had no click.",
        edit("views + strength", "clicks + views + strength"),
    ],
)


def _stream_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"sequence": np.array([0, 1]), "alpha": np.array([1.0, 3.0]), "memory": 0.5}
    for length, states, memory in ((5, 3, 1.0), (9, 4, 0.8), (4, 3, 0.0), (30, 5, 0.95)):
        # The last state never occurs, so the number of states has to come from alpha.
        sequence = rng.integers(states - 1, size=length)
        yield {"sequence": sequence, "alpha": rng.uniform(0.2, 3, states).round(1), "memory": memory}


running_forecasts = task(
    cases=_stream_cases,
    hints=[
        "Keep the real counts in their own array of floats, apart from alpha. Only they fade.",
        "Record a forecast before the loop. Then, for each observation: fade, count it, record again.",
    ],
    mistakes=[
        "Your prior fades along with the counts. The pseudo-counts should stay whole.",
        edit("rows.append(alpha", "rows.append(memory ** len(rows) * alpha"),
        "The newest observation has already faded. It should count as a whole one.",
        edit("+= 1", "+= memory"),
        "The first row is missing: what do you forecast before you have seen anything?",
        then(lambda rows: rows[1:]),
        "You divide by n + α₀, but the faded counts no longer add up to n.",
        edit("row.sum() for row in rows", "(n + alpha.sum()) for n, row in enumerate(rows)"),
    ],
)


def _pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"first": np.array([2, 0]), "second": np.array([1, 0]), "alpha": np.array([1.0, 1.0])}
    for states, length in ((3, 6), (5, 20), (8, 3000)):
        first, second = (rng.multinomial(n, rng.dirichlet(np.ones(states))) for n in (length, 2 * length))
        yield {"first": first, "second": second, "alpha": rng.uniform(0.2, 3, states).round(1)}


def _forms_gamma_itself(first: np.ndarray, second: np.ndarray, alpha: np.ndarray) -> float:
    def B(a: np.ndarray) -> float:
        return gamma(a).prod() / gamma(a.sum())

    return np.log(B(alpha + first + second) * B(alpha) / (B(alpha + first) * B(alpha + second)))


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
        edit(" - gammaln(alpha)", "") + edit(" + gammaln(alpha.sum())", ""),
        "The ratio is upside down. A positive result should favour one source.",
        then(np.negative),
        "You added the two posteriors, which counts the prior twice. One source has one prior.",
        edit("log_p(first + second)", "log_p(alpha + first + second)"),
        "Right for short texts, but Γ overflows on long ones. Work with logarithms throughout.",
        _forms_gamma_itself,
    ],
)


def _rate_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([3, 0]), "lengths": np.array([2.0, 3.0]), "a": 1.0, "b": 3.0, "t": 2.0}
    for texts in (1, 4, 7):
        lengths = rng.uniform(0.5, 6, texts).round(1)
        a, b, t = rng.uniform(0.4, 3, 3).round(2).tolist()
        yield {"counts": rng.poisson(0.8 * lengths), "lengths": lengths, "a": a, "b": b, "t": t}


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
        edit("lengths.sum()", "len(lengths)"),
        "The posterior is right, but you plugged its mean into the Poisson. Average over all λ instead.",
        edit("(b / (b + t)) ** a", "np.exp(-t * a / b)"),
        "The posterior is right, but your forecast is for a text of length 1, not t.",
        edit("(b + t)", "(b + 1)"),
        "The posterior is right, but your forecast still uses the prior's a and b.",
        lambda counts, lengths, a, b, t: (a + counts.sum(), b + lengths.sum(), (b / (b + t)) ** a),
    ],
)


def _collection_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[2, 1, 0]]), "alpha": np.array([2.0, 4.0, 2.0])}
    for documents, words in ((2, 3), (5, 4), (4, 9)):
        counts, alpha = rng.poisson(2, (documents, words)), rng.uniform(1.1, 3, words).round(1)
        if documents > 2:  # an empty document, and an absent word whose pseudo-count is below 1
            counts[-1], counts[0, 0], alpha[0] = 0, 0, 0.4
        yield {"counts": counts, "alpha": alpha}


leave_one_out = task(
    cases=_collection_cases,
    hints=[
        "Take one occurrence of word w out of its document. What are that word's count and the length now?",
        "Every occurrence of w in a document has the same probability, so one logarithm serves for them all.",
        "Where a count is 0 there is nothing to take out. Skip those entries before you take logarithms.",
    ],
    mistakes=[
        "Each word is helping to predict itself. Take it out of the counts first.",
        edit("[d, w] - 1", "[d, w]") + edit("[d] - 1", "[d]"),
        "You took the word out of its own count, but the document got shorter too.",
        edit("[d] - 1", "[d]"),
        "You divide by the length of the whole collection. Each document has its own θ.",
        edit("counts.sum(axis=1)[d]", "counts.sum()"),
        "You scored each distinct word once. A word that occurs twice is predicted twice.",
        edit("counts[d, w] @ np.log(theta)", "np.log(theta).sum()"),
        "You took out a word that is not there. With α below 1 that is the logarithm of a negative number, "
        "and 0 times NaN is still NaN.",
        edit("np.nonzero(counts)", "np.nonzero(counts >= 0)"),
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


def _multiplies_without_logarithms(
    weights: np.ndarray, a: np.ndarray, b: np.ndarray, clicks: int, views: int
) -> tuple[np.ndarray, float]:
    products = weights * beta(a + clicks, b + views - clicks) / beta(a, b)
    posterior = products / products.sum()
    return posterior, posterior @ ((a + clicks) / (a + b + views))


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
        edit(" + betaln(a_new, b_new) - betaln(a, b)", ""),
        "The new weights are right, but your forecast still averages with the old ones.",
        edit("posterior @", "weights @"),
        "The new weights are right, but the parts have learned too. Forecast from their posteriors.",
        edit("a_new / (a_new + b_new)", "a / (a + b)"),
        "You dropped B(a, b) as a constant, but it differs from one part to the next.",
        edit(" - betaln(a, b)", ""),
        "The old weights play no part in your new ones. Bayes' rule needs a prior here too.",
        edit("np.log(weights) + ", ""),
        "Right for a few views, but after thousands every marginal likelihood rounds to 0. "
        "Only their ratios matter: compare them as logarithms.",
        _multiplies_without_logarithms,
    ],
)
