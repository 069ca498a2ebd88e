"""Exercises 03: maximum-likelihood estimates that the lecture did not derive."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import factorial

from pgmcourse.checks import Case, edit, task, then


def _click_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"sample": np.array([0, 1, 0, 0, 1])}
    for size in (8, 13, 40):
        ones = rng.integers(1, size // 2)
        yield {"sample": rng.permutation(np.arange(size) < ones).astype(int)}
    yield {"sample": np.zeros(3, dtype=int)}
    yield {"sample": np.ones(1, dtype=int)}


bernoulli_mle = task(
    cases=_click_cases,
    hints=[
        "The likelihood depends on the sample only through the number of ones and the number of zeros.",
        "Set the slope of N₁ log θ + N₀ log(1 − θ) to zero. The sum of the sample is N₁.",
    ],
    giveaways=[
        "pgmcourse.probability.bernoulli_mle",
        "pgmcourse.probability.binomial_mle",
        "pgmcourse.probability.multinomial_mle",
    ],
    mistakes=[
        "That is the share of zeros. θ is the probability of a 1.",
        then(lambda theta: 1 - theta),
        "That is the number of ones, and a probability cannot exceed 1. Out of how many?",
        edit("np.mean", "np.sum"),
        "Those are the odds: ones for each zero. A rate compares the ones with all the views.",
        lambda sample: sample.sum() / (1 - sample).sum(),
        "You started each count at one, as lecture 01 did. The likelihood has only the data.",
        lambda sample: (sample.sum() + 1) / (len(sample) + 2),
    ],
)


def _document_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([2, 0, 7]), "lengths": np.array([100, 50, 150])}
    for size in (4, 9):
        lengths = rng.integers(50, 2000, size)
        yield {"counts": rng.poisson(0.01 * lengths), "lengths": lengths}
    yield {"counts": np.array([0, 0]), "lengths": np.array([30, 80])}


poisson_rate = task(
    cases=_document_cases,
    hints=[
        "Put m = θ tₙ into the Poisson probability, take the logarithm, and add over the documents.",
        "Since log(θ tₙ) = log θ + log tₙ, only two kinds of term hold θ: xₙ log θ and −θ tₙ.",
        "The slope is (Σ xₙ) / θ − Σ tₙ. Where is it zero?",
    ],
    giveaways=["pgmcourse.probability.binomial_mle"],
    mistakes=[
        "That is a rate per document. The mean of a count is θ times its document's length.",
        edit("np.sum(lengths)", "len(counts)"),
        "You averaged the documents' own rates, which trusts a short document as much as a long one. "
        "Add up the log-likelihoods first, and maximise once.",
        lambda counts, lengths: np.mean(counts / lengths),
        "You left out the documents without the word. A zero has a probability that depends on θ.",
        edit("np.sum(lengths)", "np.sum(lengths[counts > 0])"),
        "That is 1 / θ, the number of words for each occurrence. Solve for θ itself.",
        then(lambda theta: 1 / theta),
    ],
)


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([0, 3]), "means": np.array([1.0, 2.0])}
    for size in (5, 2000):
        means = rng.uniform(0.5, 6, size).round(2)
        yield {"counts": rng.poisson(means), "means": means}
    yield {"counts": rng.integers(380, 450, 3), "means": rng.uniform(380, 450, 3).round(1)}
    yield {"counts": np.array([0, 2]), "means": np.array([0.0, 1.5])}
    yield {"counts": np.array([1, 2]), "means": np.array([0.0, 1.5])}


def _poisson_probabilities(counts: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The formula as it is printed, which overflows for large counts."""
    return means**counts * np.exp(-means) / factorial(counts)


poisson_log_likelihood = task(
    cases=_score_cases,
    hints=[
        "Take the logarithm on paper, so that the code never forms a probability, a power or a factorial.",
        "Each count gives three terms. One is log x!, and x! = Γ(x + 1).",
        "scipy.special has gammaln(z) for log Γ(z), and xlogy(x, m) for x log m with 0 log 0 = 0.",
    ],
    giveaways=["scipy.stats.rv_discrete.logpmf", "scipy.stats.rv_discrete.pmf"],
    mistakes=[
        "You multiplied the probabilities, and the product underflowed to 0 before you took its logarithm.",
        lambda counts, means: np.log(_poisson_probabilities(counts, means).prod()),
        "The power and the factorial overflow for a large count. "
        "Take their logarithms on paper, not in code.",
        lambda counts, means: np.log(_poisson_probabilities(counts, means)).sum(),
        "The factorial of a large count does not fit in a float. You need only its logarithm, which does.",
        lambda counts, means: sum(
            np.log(m**x * np.exp(-m) / math.factorial(x)) for x, m in zip(counts, means, strict=True)
        ),
        "The factorial of a large count is already infinite when you take its logarithm. "
        "Find log x! without forming x!.",
        edit("special.gammaln(counts + 1)", "np.log(special.factorial(counts))"),
        "Your factorial is off by one: Γ(x) is (x − 1)!, not x!.",
        edit("counts + 1", "counts"),
        "You dropped the factorial. It does not move the maximum, but it is part of the probability.",
        edit(" - special.gammaln(counts + 1)", ""),
        "NumPy takes 0 · log 0 to be NaN. If the mean is 0, how probable is a count of 0?",
        edit("special.xlogy(counts, means)", "counts * np.log(means)"),
    ],
)


def _tied_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([4, 3, 0, 1, 2]), "groups": np.array([0, 1, 0, 0, 1])}
    for sizes in ([1, 4, 2], [3, 1, 5, 2]):
        groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        yield {"counts": rng.integers(1, 30, len(groups)), "groups": groups}
    yield {"counts": np.array([0, 5, 0, 3]), "groups": np.array([1, 2, 1, 0])}


tied_frequencies = task(
    cases=_tied_cases,
    hints=[
        "Give group g one unknown, the probability of each of its words. Write ℓ in these unknowns.",
        "The K probabilities must sum to 1, so a group's unknown enters the constraint once for each word.",
        "With S words and a total count M in a group, its Lagrange condition is M / θ = λ S. Now find λ.",
    ],
    mistakes=[
        "That is the estimate without ties. The words of one group must get the same number.",
        edit("(totals / sizes)[groups]", "counts"),
        "Each word got its whole group's probability, so the sum exceeds 1. "
        "How often does a group's parameter appear in the constraint?",
        edit("totals / sizes", "totals"),
        "You rescaled the groups' totals until they summed to 1, which favours the words of large groups. "
        "The size of a group belongs in the constraint, before you differentiate.",
        edit("totals / sizes", "totals") + then(lambda theta: theta / theta.sum()),
        "The values are right, but there is one for each group. Return one for each word.",
        edit("[groups]", ""),
        "Each group's mean count was cut to a whole number. `np.zeros_like(counts)` holds integers, "
        "as `counts` does: give your array `dtype=float`, and divide with `/`, not `//`.",
        edit("totals / sizes", "totals // sizes"),
    ],
)


def _grouped_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "sample": np.array([[0.0, 0.0], [2.0, 4.0], [9.0, 1.0], [10.0, 1.0], [11.0, 1.0]]),
        "groups": np.array([0, 0, 1, 1, 1]),
    }
    for sizes, d in (([7, 4], 3), ([3, 9, 5], 2), ([6, 1, 4], 2)):
        groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        noise = rng.normal(size=(len(groups), d)) @ rng.normal(size=(d, d))
        yield {"sample": (rng.uniform(-9, 9, (len(sizes), d))[groups] + noise).round(1), "groups": groups}


def _averages_the_groups(sample: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.mean([np.cov(sample[groups == g].T, bias=True) for g in np.unique(groups)], axis=0)


shared_covariance = task(
    cases=_grouped_cases,
    hints=[
        "Write ℓ as in the lecture, with the mean of row n's own group in place of μ.",
        "A group's mean appears only in that group's rows, so find the means first. They do not involve Σ.",
        "The term (N / 2) log det Λ is unchanged, and every row adds one outer product to the gradient in Λ.",
    ],
    giveaways=["sklearn.discriminant_analysis.LinearDiscriminantAnalysis"],
    mistakes=[
        "You measured every row from the overall mean, so the distance between the groups counts as spread.",
        edit("means[groups]", "sample.mean(axis=0)"),
        "You gave each group's covariance the same weight. "
        "In the likelihood it is each row that counts once.",
        _averages_the_groups,
        "Dividing by N − G removes the bias, but does not maximise the likelihood. "
        "What multiplies log det Λ?",
        edit("len(sample)", "(len(sample) - len(means))"),
        "You divided by N − 1, as np.cov does by default. Which divisor does the likelihood give?",
        edit("len(sample)", "(len(sample) - 1)"),
    ],
)


def _posting_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([1, 3, 1, 2, 3])}
    for mean, size in ((0.5, 40), (1.5, 12), (14, 6)):
        counts = rng.poisson(mean, size)
        yield {"counts": np.append(counts[counts > 0], 3)}


truncated_poisson_mean = task(
    cases=_posting_cases,
    hints=[
        "A listed count has probability p(x | x > 0) = p(x) / (1 − p(0)), and p(0) depends on m.",
        "Divide the slope of ℓ by N. The data remain only as their mean x̄, in an equation for m.",
        "Solve m / (1 − exp(−m)) = x̄. The left side rises from 1 and exceeds m, so the root is below x̄. "
        "Start the search just above 0, because at 0 the left side is 0 / 0.",
    ],
    rtol=1e-4,
    mistakes=[
        "That is the mean of the listed counts, which is too high because the zeros are missing. "
        "Do your probabilities of 1, 2, 3, ... sum to 1?",
        lambda counts: counts.mean(),
        "You shifted the counts down by 1. A Poisson count without its zeros is not 1 plus a Poisson count: "
        "condition on x > 0.",
        lambda counts: counts.mean() - 1,
        "You worked out the chance of a zero from the mean of the listed counts. "
        "It depends on the unknown m, which is therefore on both sides of the equation.",
        lambda counts: counts.mean() * -np.expm1(-counts.mean()),
    ],
)
