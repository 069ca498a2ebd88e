"""Tasks of exercise set 14: the EM recipe, carried to models that the lecture did not fit."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)


def _weights(rng: np.random.Generator, K: int) -> np.ndarray:
    """Unequal weights that are whole hundredths."""
    return (rng.multinomial(100 - 5 * K, np.arange(1, K + 1) / (K * (K + 1) / 2)) + 5) / 100


def _labelled_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "log_densities": np.array([[-1.0, -1.0], [-1.0, -2.0], [-1.0, -3.0]]),
        "weights": np.array([0.25, 0.75]),
        "labels": np.array([-1, -1, 1]),
    }
    logs, labels = np.array([[-1.0, -2.0], [-3.0, -1.0]]), np.array([1, -1])
    yield {"log_densities": logs, "weights": np.array([0.25, 0.75]), "labels": labels}
    for N, K, depth in [(5, 3, 0), (7, 4, 0), (4, 3, 2000)]:
        labels = np.append([-1, 0, -1], rng.integers(-1, K, N - 3))
        logs = rng.uniform(-6, 0, (N, K)).round(1) - depth * np.arange(N)[:, None]
        yield {"log_densities": logs, "weights": _weights(rng, K), "labels": labels}


partly_labelled = task(
    cases=_labelled_cases,
    hints=[
        "Without a label, a row is Bayes' rule. With one, there is nothing left to infer.",
        "Add log π to each row. Subtracting any one number from a whole row does not change its posterior.",
        "Subtract each row's own maximum, exponentiate and normalise. Then overwrite the labelled rows.",
    ],
    mistakes=[
        "You left out the weights. A posterior needs the prior as well as the density.",
        edit(" + np.log(weights)", ""),
        "You added the weights themselves to logarithms. Take their logarithms first.",
        edit("np.log(weights)", "weights"),
        "You ignored the labels. What is the posterior of a variable that was observed?",
        edit("label >= 0", "False"),
        "You treated the label 0 as unknown. Components count from 0; only −1 is unknown.",
        edit("label >= 0", "label > 0"),
        "A whole row underflowed to 0, and you divided 0 by 0. "
        "Bring each row near 0 before you exponentiate it.",
        edit(
            "log_joint - special.logsumexp(log_joint, axis=1, keepdims=True))",
            "log_joint) / np.exp(log_joint).sum(axis=1, keepdims=True)",
        ),
    ],
)


def _bound_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_joint": np.array([[-1.0, -3.0]]), "q": np.array([[0.5, 0.5]])}
    for N, K in [(2, 3), (6, 4)]:
        q = np.array([rng.permutation(_weights(rng, K)) for _ in range(N)])
        yield {"log_joint": rng.uniform(-8, -1, (N, K)).round(1), "q": q}
    q = np.array([[1.0, 0.0, 0.0], [0.0, 0.25, 0.75]])
    yield {"log_joint": rng.uniform(-8, -1, (2, 3)).round(1), "q": q}
    yield {"log_joint": np.array([[-2.0, -np.inf, -1.0], [-np.inf, -3.0, -1.0]]), "q": q}
    yield {"log_joint": np.array([[-np.inf, -1.0]]), "q": np.array([[0.25, 0.75]])}


lower_bound = task(
    cases=_bound_cases,
    hints=[
        "Each pair (n, k) adds q · (log p − log q).",
        "A pair with q = 0 adds nothing, but NumPy makes 0 · ∞ into nan. Leave those pairs out beforehand.",
    ],
    mistakes=[
        "That is the part that the M step maximises. The bound has a second term, without θ.",
        edit(" - np.log(q[used])", ""),
        "You subtracted the entropy. Check its sign: H(q) is never negative, and it is added.",
        edit("- np.log(q[used])", "+ np.log(q[used])"),
        "That is ℓ itself. The bound equals it only when q is the posterior.",
        lambda log_joint, q: logsumexp(log_joint, axis=1).sum(),
        "A zero of q met an infinite logarithm and gave nan. Such a term should count as 0.",
        lambda log_joint, q: np.sum(q * (log_joint - np.log(q))),
        "You skipped every impossible state. Skip one only if q gives it no probability.",
        edit("q > 0", "(q > 0) & np.isfinite(log_joint)"),
    ],
)


def _bic_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_likelihood": -500.0, "N": 100, "K": 2, "D": 3, "shape": "full"}
    for shape in ("tied", "diag", "spherical", "full"):
        yield {
            "log_likelihood": -float(rng.integers(200, 900)),
            "N": int(rng.integers(50, 400)),
            "K": int(rng.integers(2, 5)),
            "D": int(rng.integers(5, 9)),
            "shape": shape,
        }


mixture_bic = task(
    cases=_bic_cases,
    hints=[
        "Count the weights, the means and the covariances separately. Only the last depend on the shape.",
        "A symmetric matrix is fixed by its diagonal and the entries above it. The last weight is not free.",
    ],
    giveaways=["pgmcourse.mixtures.GaussianMixture", "sklearn.mixture.GaussianMixture"],
    mistakes=[
        "You counted one parameter too many. How many of the K weights can be chosen freely?",
        edit("K - 1", "K"),
        "You counted every entry of a covariance matrix, but the matrix is symmetric.",
        edit("D * (D + 1) // 2", "D * D"),
        "That is scikit-learn's form, in which lower is better. Ours is ℓ less a penalty.",
        then(lambda bic: -2 * bic),
    ],
)


def _tied_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "X": np.array([[0.0], [3.0], [9.0]]),
        "r": np.array([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
    }
    for N, D, K in [(5, 2, 3), (9, 3, 2), (12, 2, 4)]:
        r = np.array([rng.permutation(_weights(rng, K)) for _ in range(N)])
        r[:2] = np.eye(K)[0]
        yield {"X": rng.normal(2, 3, (N, D)).round(1), "r": r}


tied_m_step = task(
    cases=_tied_cases,
    hints=[
        "Tying Σ does not change where the gradients for the weights and the means are zero.",
        "One Λ now appears in the terms of every component, so its gradient is the sum of theirs.",
        "Add the lecture's gradients for Λₖ over k, with one Σ in all of them. What do the Nₖ add up to?",
    ],
    giveaways=["sklearn.mixture.GaussianMixture"],
    mistakes=[
        "You gave each component's covariance an equal say. Should a small one count as much as a large one?",
        edit("(r[:, k] * v.T) @ v", "(r[:, k] * v.T) @ v / N_k[k]")
        + edit("scatter / len(X)", "scatter / len(N_k)"),
        "That is the covariance of all the data, which includes the distance between the components. "
        "Around which mean does a row vary?",
        edit("means[k]", "X.mean(axis=0)"),
        "You gave each row wholly to its likeliest component. Keep the fractions.",
        lambda X, r: notebook.tied_m_step(X, np.eye(r.shape[1])[r.argmax(axis=1)]),
    ],
)


def _poisson_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "counts": np.array([0, 1, 6]),
        "lengths": np.array([1, 2, 2]),
        "weights": np.array([0.75, 0.25]),
        "rates": np.array([0.5, 2.0]),
    }
    for N, K, longest in [(6, 2, 6), (10, 3, 6), (8, 2, 900)]:
        rates = (np.arange(1, K + 1) + rng.uniform(-0.3, 0.3, K)).round(1)
        lengths = rng.integers(longest // 3, longest, N)
        counts = rng.poisson(rates[np.arange(N) % K] * lengths)
        yield {"counts": counts, "lengths": lengths, "weights": _weights(rng, K), "rates": rates}


poisson_em_round = task(
    cases=_poisson_cases,
    hints=[
        "Suppose that you knew each document's kind. Which sums would you need for the rate of one kind?",
        "In the E step, only log πₖ + xₙ log θₖ − θₖ tₙ depends on k. Normalise that in log space.",
        "The M step maximises Σₙ rₙₖ (xₙ log θₖ − θₖ tₙ) for each k. Set its slope to zero.",
    ],
    mistakes=[
        "Your rates are counts per document. A rate is per unit of length.",
        edit("(lengths @ r)", "r.sum(axis=0)"),
        "You averaged the documents' own rates, which trusts a short one as much as a long one. "
        "Find the complete-data estimate first.",
        edit("(counts @ r) / (lengths @ r)", "(counts / lengths) @ r / r.sum(axis=0)"),
        "Your E step left out the old weights, as if all kinds were equally common.",
        edit("np.log(weights) + ", ""),
        "Your weights are shares of the text. A kind is drawn once for each document.",
        edit("r.mean(axis=0)", "lengths @ r / lengths.sum()"),
    ],
)


def _censored_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"times": np.array([6.0, 10.0]), "gave_up": np.array([False, True]), "mu": 10.0, "sigma2": 4.0}
    for N, n_cut in [(5, 2), (12, 7), (4, 0)]:
        yield {
            "times": rng.uniform(60, 85, N).round(),
            "gave_up": rng.permutation(np.arange(N) < n_cut),
            "mu": float(rng.integers(65, 80)),
            "sigma2": float(rng.integers(30, 90)),
        }


censored_em_round = task(
    cases=_censored_cases,
    hints=[
        "The complete-data estimates need two sums: of the waits, and of their squares.",
        "Replace each term of those sums by its expectation. A wait that was seen is its own expectation.",
        "The expectation of a square is not the square of the expectation: E[X²] = E[X]² + Var[X].",
    ],
    mistakes=[
        "You filled in each hidden wait with its mean and treated that as data, "
        "so the variance is too small. "
        "EM fills in the sufficient statistics, and one of them is a square.",
        edit(" + variances", ""),
        "You measured the spread around the old μ. The M step moves both parameters.",
        edit("means**2", "(means - mu) ** 2") + edit(" - new_mu**2", ""),
        "You took the moment of giving up for the whole wait. The true wait was longer.",
        lambda times, gave_up, mu, sigma2: (times.mean(), times.var()),
        "You dropped the unfinished waits. Each still says that a wait was at least so long.",
        lambda times, gave_up, mu, sigma2: (times[~gave_up].mean(), times[~gave_up].var()),
    ],
)
