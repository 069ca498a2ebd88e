"""Tasks of exercise set 14: the EM recipe, carried to models that the lecture did not fit."""

from collections.abc import Iterator

import numpy as np
from scipy.special import entr, log_ndtr, logsumexp, softmax, xlogy

from pgmcourse.checks import Case, task

Arrays = tuple[np.ndarray, ...]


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


def _pinned(r: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.where(labels[:, None] >= 0, np.eye(r.shape[1])[labels], r)


def _partly_labelled_0(log_densities: np.ndarray, weights: np.ndarray, labels: np.ndarray) -> np.ndarray:
    joint = np.exp(log_densities) * weights
    return _pinned(joint / joint.sum(axis=1, keepdims=True), labels)


partly_labelled = task(
    cases=_labelled_cases,
    hints=[
        "Without a label, a row is Bayes' rule. With one, there is nothing left to infer.",
        "Add log π to each row. Subtracting any one number from a whole row does not change its posterior.",
        "Subtract each row's own maximum, exponentiate and normalise. Then overwrite the labelled rows.",
    ],
    mistakes=[
        "You left out the weights. A posterior needs the prior as well as the density.",
        lambda log_densities, weights, labels: _pinned(softmax(log_densities, axis=1), labels),
        "You added the weights themselves to logarithms. Take their logarithms first.",
        lambda log_densities, weights, labels: _pinned(softmax(log_densities + weights, axis=1), labels),
        "You ignored the labels. What is the posterior of a variable that was observed?",
        lambda log_densities, weights, labels: softmax(log_densities + np.log(weights), axis=1),
        "You treated the label 0 as unknown. Components count from 0; only −1 is unknown.",
        lambda log_densities, weights, labels: _pinned(
            softmax(log_densities + np.log(weights), axis=1), np.where(labels > 0, labels, -1)
        ),
        "A whole row underflowed to 0, and you divided 0 by 0. Bring each row near 0 before you exponentiate it.",
        _partly_labelled_0,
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


def _expected_log(log_joint: np.ndarray, q: np.ndarray) -> float:
    return q[q > 0] @ log_joint[q > 0]


def _lower_bound_0(log_joint: np.ndarray, q: np.ndarray) -> float:
    possible = np.where(np.isfinite(log_joint), q, 0)
    return _expected_log(log_joint, possible) + entr(possible).sum()


lower_bound = task(
    cases=_bound_cases,
    hints=[
        "Each pair (n, k) adds q · (log p − log q).",
        "A pair with q = 0 adds nothing, but NumPy makes 0 · ∞ into nan. Leave those pairs out beforehand.",
    ],
    mistakes=[
        "That is the part that the M step maximises. The bound has a second term, without θ.",
        lambda log_joint, q: _expected_log(log_joint, q),
        "You subtracted the entropy. Check its sign: H(q) is never negative, and it is added.",
        lambda log_joint, q: _expected_log(log_joint, q) - entr(q).sum(),
        "That is ℓ itself. The bound equals it only when q is the posterior.",
        lambda log_joint, q: logsumexp(log_joint, axis=1).sum(),
        "A zero of q met an infinite logarithm and gave nan. Such a term should count as 0.",
        lambda log_joint, q: np.sum(q * (log_joint - np.log(q))),
        "You skipped every impossible state. Skip one only if q gives it no probability.",
        _lower_bound_0,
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


def _dimension(K: int, D: int, shape: str, matrix: int) -> int:
    """The free parameters, if one covariance matrix has `matrix` of them."""
    return K - 1 + K * D + {"full": K * matrix, "tied": matrix, "diag": K * D, "spherical": K}[shape]


mixture_bic = task(
    cases=_bic_cases,
    hints=[
        "Count the weights, the means and the covariances separately. Only the last depend on the shape.",
        "A symmetric matrix is fixed by its diagonal and the entries above it. The last weight is not free.",
    ],
    giveaways=["pgmcourse.mixtures.GaussianMixture", "sklearn.mixture.GaussianMixture"],
    mistakes=[
        "You counted one parameter too many. How many of the K weights can be chosen freely?",
        lambda log_likelihood, N, K, D, shape: (
            log_likelihood - (_dimension(K, D, shape, D * (D + 1) // 2) + 1) / 2 * np.log(N)
        ),
        "You counted every entry of a covariance matrix, but the matrix is symmetric.",
        lambda log_likelihood, N, K, D, shape: (
            log_likelihood - _dimension(K, D, shape, D * D) / 2 * np.log(N)
        ),
        "That is scikit-learn's form, in which lower is better. Ours is ℓ less a penalty.",
        lambda log_likelihood, N, K, D, shape: (
            -2 * log_likelihood + _dimension(K, D, shape, D * (D + 1) // 2) * np.log(N)
        ),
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


def _components(X: np.ndarray, r: np.ndarray) -> Arrays:
    """The weights, the means, and the covariance that each component would have if it were free."""
    N_k = r.sum(axis=0)
    means = r.T @ X / N_k[:, None]
    v = X[:, None] - means
    return N_k / len(X), means, np.einsum("nk,nki,nkj->kij", r / N_k, v, v)


def _tied_m_step_0(X: np.ndarray, r: np.ndarray) -> Arrays:
    weights, means, covariances = _components(X, r)
    return weights, means, covariances.mean(axis=0)


def _tied_m_step_1(X: np.ndarray, r: np.ndarray) -> Arrays:
    v = X - X.mean(axis=0)
    return *_components(X, r)[:2], v.T @ v / len(X)


def _tied_m_step_2(X: np.ndarray, r: np.ndarray) -> Arrays:
    weights, means, covariances = _components(X, np.eye(r.shape[1])[r.argmax(axis=1)])
    return weights, means, np.average(covariances, axis=0, weights=weights)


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
        _tied_m_step_0,
        "That is the covariance of all the data, which includes the distance between the components. "
        "Around which mean does a row vary?",
        _tied_m_step_1,
        "You gave each row wholly to its likeliest component. Keep the fractions.",
        _tied_m_step_2,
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


def _poisson_e_step(
    counts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> np.ndarray:
    return softmax(np.log(weights) + xlogy(counts[:, None], rates) - np.outer(lengths, rates), axis=1)


def _poisson_em_round_0(
    counts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> Arrays:
    r = _poisson_e_step(counts, lengths, weights, rates)
    return r.mean(axis=0), counts @ r / r.sum(axis=0)


def _poisson_em_round_1(
    counts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> Arrays:
    r = _poisson_e_step(counts, lengths, weights, rates)
    return r.mean(axis=0), counts / lengths @ r / r.sum(axis=0)


def _poisson_em_round_2(
    counts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> Arrays:
    r = _poisson_e_step(counts, lengths, np.ones(len(rates)), rates)
    return r.mean(axis=0), counts @ r / (lengths @ r)


def _poisson_em_round_3(
    counts: np.ndarray, lengths: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> Arrays:
    r = _poisson_e_step(counts, lengths, weights, rates)
    return lengths @ r / lengths.sum(), counts @ r / (lengths @ r)


poisson_em_round = task(
    cases=_poisson_cases,
    hints=[
        "Suppose that you knew each document's kind. Which sums would you need for the rate of one kind?",
        "In the E step, only log πₖ + xₙ log θₖ − θₖ tₙ depends on k. Normalise that in log space.",
        "The M step maximises Σₙ rₙₖ (xₙ log θₖ − θₖ tₙ) for each k. Set its slope to zero.",
    ],
    mistakes=[
        "Your rates are counts per document. A rate is per unit of length.",
        _poisson_em_round_0,
        "You averaged the documents' own rates, which trusts a short one as much as a long one. "
        "Find the complete-data estimate first.",
        _poisson_em_round_1,
        "Your E step left out the old weights, as if all kinds were equally common.",
        _poisson_em_round_2,
        "Your weights are shares of the text. A kind is drawn once for each document.",
        _poisson_em_round_3,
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


def _completed(times: np.ndarray, gave_up: np.ndarray, mu: float, sigma2: float) -> Arrays:
    """The posterior mean and variance of each wait."""
    a = (times - mu) / np.sqrt(sigma2)
    h = np.exp(-(a**2) / 2 - log_ndtr(-a)) / np.sqrt(2 * np.pi)
    return np.where(gave_up, mu + np.sqrt(sigma2) * h, times), gave_up * sigma2 * (1 + a * h - h**2)


def _censored_em_round_0(
    times: np.ndarray, gave_up: np.ndarray, mu: float, sigma2: float
) -> tuple[float, float]:
    means, _ = _completed(times, gave_up, mu, sigma2)
    return means.mean(), means.var()


def _censored_em_round_1(
    times: np.ndarray, gave_up: np.ndarray, mu: float, sigma2: float
) -> tuple[float, float]:
    means, variances = _completed(times, gave_up, mu, sigma2)
    return means.mean(), float(np.mean((means - mu) ** 2 + variances))


censored_em_round = task(
    cases=_censored_cases,
    hints=[
        "The complete-data estimates need two sums: of the waits, and of their squares.",
        "Replace each term of those sums by its expectation. A wait that was seen is its own expectation.",
        "The expectation of a square is not the square of the expectation: E[X²] = E[X]² + Var[X].",
    ],
    mistakes=[
        "You filled in each hidden wait with its mean and treated that as data, so the variance is too small. "
        "EM fills in the sufficient statistics, and one of them is a square.",
        _censored_em_round_0,
        "You measured the spread around the old μ. The M step moves both parameters.",
        _censored_em_round_1,
        "You took the moment of giving up for the whole wait. The true wait was longer.",
        lambda times, gave_up, mu, sigma2: (
            times.mean(),
            times.var(),
        ),
        "You dropped the unfinished waits. Each still says that a wait was at least so long.",
        lambda times, gave_up, mu, sigma2: (
            float(times[~gave_up].mean()),
            float(times[~gave_up].var()),
        ),
    ],
)
