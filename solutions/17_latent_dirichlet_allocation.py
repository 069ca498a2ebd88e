"""Tasks of exercise set 17: judging topics, and LDA's two derivations carried to other models."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task

notebook = notebook_beside(__file__)


def _token_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "N_dk": np.array([3, 1]),
        "N_kw": np.array([[2, 1, 0], [0, 1, 3]]),
        "w": 1,
        "current": 0,
        "allowed": [0, 1],
        "alpha": np.array([1.0, 2.0]),
        "beta": 1.0,
    }
    for K, V, n_allowed in [(3, 5, 2), (5, 4, 3), (4, 7, 4), (3, 2, 1)]:
        allowed = sorted(rng.choice(K, n_allowed, replace=False).tolist())
        yield {
            "N_dk": rng.integers(1, 5, K) * np.isin(range(K), allowed),
            "N_kw": rng.integers(2, 12, (K, V)),
            "w": int(rng.integers(V)),
            "current": allowed[-1],
            "allowed": allowed,
            "alpha": rng.permutation(np.arange(1, K + 1)) / 4,
            "beta": 0.1,
        }


labelled_conditional = task(
    cases=_token_cases,
    hints=[
        "Redo the document's ratio of B's with its own α_k in each cell. Which factor of the rule changes?",
        "The token sits in three counts, all under its current topic. One of them is a row sum of N_kw.",
        "A forbidden topic has weight 0. Normalise after you have set those weights.",
    ],
    mistakes=[
        "The token is still in the counts, so it votes for its own topic.",
        edit("1 if k == current else 0", "0"),
        "You took the token out of two counts. Its topic's total holds it too.",
        edit(".sum() - own", ".sum()"),
        "You added β to a topic's total once. How many of its cells got a β?",
        edit("N_kw.shape[1] * beta", "beta"),
        "A forbidden topic still gets some probability, through its pseudo-count.",
        edit("in allowed", "in range(len(N_dk))"),
    ],
)


def _umass_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[2, 1, 0], [1, 0, 0], [1, 0, 3], [1, 0, 0]])
    yield {"topic": np.array([0.5, 0.2, 0.3]), "X": X, "n_words": 2}
    for N, V, n_words in [(6, 4, 3), (12, 7, 4), (9, 6, 6)]:
        X = rng.integers(1, 4, (N, V)) * (rng.random((N, V)) < np.linspace(0.1, 0.9, V))
        X[rng.integers(N, size=V), range(V)] = 2
        yield {"topic": rng.permutation(np.arange(1, V + 1)) / (V * (V + 1) / 2), "X": X, "n_words": n_words}


umass = task(
    cases=_umass_cases,
    hints=[
        "Sort the words from the likeliest down, keep the first few, and turn their counts into yes or no.",
        "Each pair counts once, and its denominator belongs to the word that the topic likes more.",
    ],
    mistakes=[
        "You divided by the documents of the less likely word of each pair. The order matters.",
        edit("present[:, i].sum()", "present[:, j].sum()"),
        "You counted tokens. A document counts once, however often it repeats a word.",
        edit("X[:, top] > 0", "X[:, top]") + edit("&", "*"),
        "Those are the topic's least likely words. Which way does your sort run?",
        edit("-topic", "topic"),
        "That is the mean over the pairs. This score is their sum.",
        edit("return score", "return score / (n_words * (n_words - 1) / 2)"),
    ],
)


def _matching_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"first": np.array([[0.6, 0.4], [0.9, 0.1]]), "second": np.array([[0.7, 0.3], [0.4, 0.6]])}
    yield {
        "first": np.array([[0.5, 0.5, 0.0], [0.0, 0.2, 0.8]]),
        "second": np.array([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.4, 0.5, 0.1]]),
    }
    for K, J, V in [(3, 4, 6), (5, 5, 12), (4, 6, 9), (6, 7, 15)]:
        yield {"first": rng.dirichlet(np.ones(V), K), "second": rng.dirichlet(np.ones(V), J)}


def _overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.minimum(first[:, None], second).sum(axis=2)


def _as_good(got: object, expected: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    partners, rows, table = np.asarray(got), range(len(first)), _overlaps(first, second)
    if partners.shape != (len(first),) or len(set(partners.tolist()) & set(range(len(second)))) < len(first):
        return False
    return bool(np.isclose(table[rows, partners.astype(int)].sum(), table[rows, expected].sum()))


def _chooses_in_turn(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    taken: list[int] = []
    for row in _overlaps(first, second):
        taken.append(next(j for j in np.argsort(-row) if j not in taken))
    return np.array(taken)


match_topics = task(
    cases=_matching_cases,
    hints=[
        "First make the table of overlaps, with a row for each topic of the first run.",
        "Try every itertools.permutations of the right length, or see scipy.optimize.linear_sum_assignment.",
    ],
    accept=_as_good,
    mistakes=[
        "Each topic took its nearest, so two of them can share a partner.",
        lambda first, second: _overlaps(first, second).argmax(axis=1),
        "The topics chose in turn. An early choice can cost a later topic more than it gains.",
        _chooses_in_turn,
        "That matching has the smallest total overlap. Is an overlap a cost or a gain?",
        edit(", maximize=True", ""),
    ],
)


def _mixture_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "x": np.array([2, 0]),
        "sizes": np.array([1, 2]),
        "N_kw": np.array([[2, 0], [1, 3]]),
        "alpha": 1.0,
        "beta": 1.0,
    }
    for K, V, scale in [(3, 4, 1), (2, 6, 1), (4, 5, 1), (3, 8, 60)]:
        x = rng.permutation(np.append([0, 2, 3], rng.integers(0, 4, V - 3))) * scale
        N_kw = rng.integers(1, 9, (K, V)) + 50 * (scale - 1)
        yield {"x": x, "sizes": rng.permutation(K) + 1, "N_kw": N_kw, "alpha": 0.5, "beta": 0.2}


mixture_conditional = task(
    cases=_mixture_cases,
    hints=[
        "p(w, z) has one ratio of B's for the documents per topic, and one for each topic's words.",
        "Divide p(w, z) with the document in topic k by p(w, z) without it. Now several cells change.",
        "Either keep the ratio of B's and use gammaln, or predict the tokens one by one, counting each "
        "as you go. Stay in logarithms until you normalise.",
    ],
    mistakes=[
        "You predicted every token from the same counts. "
        "With φ integrated out, the tokens are not independent: "
        "what does the first one tell you about the second?",
        edit(
            "log_B(N_kw + beta + x) - log_B(N_kw + beta)",
            "np.log((N_kw + beta) / (N_kw + beta).sum(axis=1, keepdims=True)) @ x",
        ),
        "That is only how well each topic predicts the words. What is left of π?",
        edit("np.log(sizes + alpha) + ", ""),
        "Your cells grow as the tokens go in, but the topic's total has to grow too.",
        edit(" - special.gammaln(rows.sum(axis=1))", "")
        + edit("softmax(logs)", "softmax(logs - x.sum() * np.log((N_kw + beta).sum(axis=1)))"),
        "For a long document, your weights leave the range of a float. Use logarithms.",
        edit("special.softmax(logs)", "np.exp(logs) / np.exp(logs).sum()"),
    ],
)


def _online_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "batch": np.array([[2, 0, 1]]),
        "gamma": np.array([[3.0, 1.0]]),
        "lambda_": np.array([[2.0, 1.0, 1.0], [1.0, 1.0, 2.0]]),
        "N": 10,
        "beta": 1.0,
        "rho": 0.5,
    }
    for size, K, V, rho in [(2, 3, 4, 0.25), (4, 2, 5, 0.1), (3, 4, 6, 1.0)]:
        yield {
            "batch": rng.integers(0, 4, (size, V)) + np.eye(size, V, dtype=int),
            "gamma": rng.uniform(0.3, 5, (size, K)).round(1),
            "lambda_": rng.uniform(0.3, 9, (K, V)).round(1),
            "N": int(rng.integers(20, 90)),
            "beta": 0.2,
            "rho": rho,
        }


online_update = task(
    cases=_online_cases,
    hints=[
        "For each document and word, r is a softmax over the topics of two expected logarithms.",
        "The imagined corpus holds N / len(batch) copies of the batch. Does it hold copies of the prior?",
    ],
    giveaways=["sklearn.decomposition.LatentDirichletAllocation"],
    rtol=1e-5,
    mistakes=[
        "Your target is the λ of a corpus as small as the batch. The corpus has N documents.",
        edit("N / len(batch) * ", ""),
        "You scaled up β with the counts. A larger corpus still has only one prior.",
        edit("(beta + N / len(batch) * N_kw)", "N / len(batch) * (beta + N_kw)"),
        "Your r uses the means of θ and φ, as pLSI would. Mean field averages logarithms.",
        edit("special.digamma(gamma)", "np.log(gamma)")
        + edit("special.digamma(lambda_) - special.digamma", "np.log(lambda_) - np.log"),
        "E[log φ] has a second term. It differs between topics, so it does not cancel in r.",
        edit(" - special.digamma(lambda_.sum(axis=1))[:, None]", ""),
    ],
)


def _alpha_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"N_dk": np.array([[2, 0], [1, 1], [1, 0]]), "alpha": np.array([1.0, 1.0])}
    for N, K in [(5, 3), (4, 6), (9, 4)]:
        N_dk = rng.integers(0, 9, (N, K)) * (rng.random((N, K)) < 0.6)
        N_dk[0], N_dk[-1] = rng.integers(1, 9, K), 0
        yield {"N_dk": N_dk, "alpha": rng.permutation(np.arange(1, K + 1)) / 5}


improve_alpha = task(
    cases=_alpha_cases,
    hints=[
        "Write each document's ratio of B's in log Γ. α_k appears in its own cell, and also inside α_0.",
        "The slope of log Γ is ψ. The prior's normaliser B(α) appears once for every document.",
        "Both parts are sums over the documents of a difference ψ(count + pseudo-count) − ψ(pseudo-count).",
    ],
    mistakes=[
        "That is the factor by which each α_k should change, and not yet the new α.",
        edit("alpha * P / Q", "P / Q"),
        "You left out the denominators B(α). They depend on α too.",
        edit(" - psi(alpha)", "") + edit(" - psi(alpha_0)", ""),
        "You pooled the documents into one. Each has its own θ, and so its own ratio of B's.",
        lambda N_dk, alpha: notebook.improve_alpha(N_dk.sum(axis=0, keepdims=True), alpha),
        "You took α_0 to be K α_k. That holds only when all the α_k are equal.",
        edit("alpha.sum()", "len(alpha) * alpha")
        + edit("axis=1", "axis=1, keepdims=True")
        + edit("psi(alpha_0)", "psi(alpha_0), axis=0"),
    ],
)
