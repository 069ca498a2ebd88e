"""Tasks of exercise set 15: EM for topics on sparse counts, and variants that the lecture did not fit."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

_TOPICS = np.array([[0.1, 0.8, 0.1], [0.1, 0.1, 0.8]])
_MIXTURE = "pgmcourse.mixtures.UnigramMixture"
_PLSI = ["pgmcourse.topics.PLSI", "pgmcourse.topics.plsi.expected_counts"]


def _rows(rng: np.random.Generator, n_rows: int, size: int) -> np.ndarray:
    """Distributions in whole hundredths, without zeros."""
    return (rng.multinomial(100 - 2 * size, rng.dirichlet(np.ones(size), n_rows)) + 2) / 100


def _weights(rng: np.random.Generator, K: int) -> np.ndarray:
    return rng.permutation(np.arange(1, K + 1)) / (K * (K + 1) / 2)


def _triples(rng: np.random.Generator, N: int, V: int) -> np.ndarray:
    """Shuffled triples in which every document and word occurs, some of them several times."""
    counts = rng.integers(0, 4, (N, V))
    counts[:, 0] += 2
    counts[0] += 1
    return rng.permutation(np.column_stack([*counts.nonzero(), counts[counts > 0]]))


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


def _token_cases(rng: np.random.Generator) -> Iterator[Case]:
    triples, theta = np.array([[0, 1, 2], [0, 2, 3]]), np.array([[0.2, 0.8]])
    for tau in (1.0, 0.5):
        yield {"triples": triples, "theta": theta, "phi": _TOPICS, "tau": tau}
    for N, K, V, tau in [(2, 3, 4, 1.0), (4, 2, 5, 0.8)]:
        yield {"triples": _triples(rng, N, V), "theta": _rows(rng, N, K), "phi": _rows(rng, K, V), "tau": tau}


tempered_e_step = task(
    cases=_token_cases,
    hints=[
        "A triple needs one row of theta and one column of phi. Its count plays no part.",
        "Multiply the two, raise the product to the power tau, and only then divide by the sum over topics.",
    ],
    mistakes=[
        "You multiplied by the count. A responsibility describes one token, and sums to 1.",
        edit("return weights", "return triples[:, 2:] * weights"),
        "You normalised before taking the power, so the rows no longer sum to 1.",
        lambda triples, theta, phi, tau: notebook.tempered_e_step(triples, theta, phi, 1) ** tau,
        "You tempered only φ. Here the power applies to the share as well.",
        edit("(theta[d] * phi.T[w]) ** tau", "theta[d] * phi.T[w] ** tau"),
        "That is the ordinary E step: you have not used tau.",
        edit(" ** tau", ""),
    ],
)


def _posterior_cases(rng: np.random.Generator) -> Iterator[Case]:
    phi = np.array([[0.5, 0.5, 0], [0.25, 0.25, 0.5]])
    yield {"X": np.array([[1, 1, 0], [1, 0, 1]]), "pi": np.array([0.2, 0.8]), "phi": phi}
    X = rng.integers(1, 4, (4, 5))
    X[2] = 0
    yield {"X": X, "pi": _weights(rng, 3), "phi": _rows(rng, 3, 5)}
    # Topics this alike leave even a long document in doubt.
    alike = _normalised(_rows(rng, 1, 4) + rng.uniform(0, 0.002, (3, 4)))
    yield {"X": rng.multinomial([5, 3000], alike[0]), "pi": _weights(rng, 3), "phi": alike}
    sparse = np.array([[0.5, 0.5, 0, 0], [0.5, 0, 0.25, 0.25], [0.1, 0.2, 0.3, 0.4]])
    gappy = rng.integers(1, 4, (2, 4)) * [[1, 1, 0, 0], [1, 0, 1, 0]]
    yield {"X": gappy, "pi": _weights(rng, 3), "phi": sparse}
    # Two thousand tokens favour topic 0, and one rules it out.
    yield {"X": np.array([[1000, 1000, 0, 1]]), "pi": _weights(rng, 3), "phi": sparse}


topic_posterior = task(
    cases=_posterior_cases,
    hints=[
        "Work in logarithms. A word that the document lacks adds nothing, even if its log φ is −inf.",
        "NumPy makes 0 · (−inf) into nan. Sum over the words that occur, or look up `special.xlogy`.",
        "Add log π, and subtract each row's own maximum before you exponentiate and normalise.",
    ],
    giveaways=[_MIXTURE, "sklearn.naive_bayes.MultinomialNB", "pgmcourse.classify.MultinomialNaiveBayes"],
    mistakes=[
        "You left out the weights π. What should an empty document get?",
        edit("np.log(pi[k]) + ", ""),
        "A count of 0 met log 0 and made nan. What factor should an absent word contribute?",
        edit("special.xlogy(X, phi[k])", "(X * np.log(phi[k]))"),
        "A long document's probability underflowed to 0 in every topic. Stay in logarithms.",
        lambda X, pi, phi: _normalised(pi * np.prod(phi ** X[:, None], axis=2)),
        "You made a zero of φ merely tiny, and a long document outvoted it. Keep it zero.",
        edit("phi[k]", "phi[k] + 1e-300"),
        "You counted each word once, however often it occurs. Every token is evidence.",
        edit("xlogy(X,", "xlogy(X > 0,"),
    ],
)


def _m_step_cases(rng: np.random.Generator) -> Iterator[Case]:
    triples = np.array([[0, 0, 2], [0, 1, 4], [1, 1, 2]])
    r = np.array([[1, 0], [0.25, 0.75], [0.5, 0.5]])
    yield {"triples": triples, "r": r, "N": 2, "V": 3, "alpha": 1.0, "beta": 0.0}
    for N, K, V, spare, alpha, beta in [(2, 3, 4, 0, 0.0, 0.5), (4, 3, 6, 1, 0.3, 0.1)]:
        triples = _triples(rng, N, V)
        sizes = {"N": N + spare, "V": V + spare}
        yield {"triples": triples, "r": _rows(rng, len(triples), K), **sizes, "alpha": alpha, "beta": beta}


def _adds_by_indexing(
    triples: np.ndarray, r: np.ndarray, N: int, V: int, alpha: float, beta: float
) -> tuple[np.ndarray, np.ndarray]:
    N_dk, N_wk = np.zeros((N, r.shape[1])), np.zeros((V, r.shape[1]))
    N_dk[triples[:, 0]] += triples[:, 2:] * r
    N_wk[triples[:, 1]] += triples[:, 2:] * r
    return _normalised(N_dk + alpha), _normalised(N_wk.T + beta)


sparse_m_step = task(
    cases=_m_step_cases,
    hints=[
        "Triple t gives count · r[t, k] tokens to topic k. They go into both N_dk and N_kw.",
        "`table[rows] += values` adds only once to a row that is listed twice. `np.add.at` adds every time.",
        "Add the pseudo-counts to the two tables, and then divide each row by its own sum.",
    ],
    giveaways=_PLSI,
    mistakes=[
        "You counted each triple as one token. How many tokens share that responsibility?",
        edit("count * r[:, k]", "r[:, k]"),
        "Only the last triple of each document or word was counted. "
        "Indexing with += does not add up repeats.",
        _adds_by_indexing,
        "Your rows do not sum to 1. How many pseudo-counts does a row's total receive?",
        edit("theta.sum(axis=1, keepdims=True)", "(theta.sum(axis=1, keepdims=True) - (K - 1) * alpha)")
        + edit("phi.sum(axis=1, keepdims=True)", "(phi.sum(axis=1, keepdims=True) - (V - 1) * beta)"),
        "You swapped the pseudo-counts: α belongs to the shares, and β to the topics.",
        edit("alpha, beta", "beta, alpha"),
    ],
)


def _symmetric_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"theta": np.array([[1, 0], [0.5, 0.5], [0.25, 0.75]]), "lengths": np.array([2, 4, 4])}
    for N, K in [(2, 3), (6, 4)]:
        yield {"theta": _rows(rng, N, K), "lengths": rng.choice(40, N, replace=False) + 1}


symmetric_form = task(
    cases=_symmetric_cases,
    hints=[
        "Both forms must give the same p(d, k). In the lecture's form, what is that joint probability?",
        "p(d, k) = p(d) θ_dk. One answer is a marginal of this table, and the other is a conditional.",
    ],
    mistakes=[
        "You made all documents equally likely. A random token is more often in a long one.",
        edit("* lengths / lengths.sum()", "/ len(theta)"),
        "Your p(k) is right, but p(d | k) ignores the lengths. Bayes' rule needs p(d).",
        edit("joint / p_k[:, None]", "(theta / theta.sum(axis=0)).T"),
        "Your second table is the joint p(d, k). Each topic's row should sum to 1.",
        edit(" / p_k[:, None]", ""),
    ],
)


def _completion_cases(rng: np.random.Generator) -> Iterator[Case]:
    seen, hidden = np.array([[0, 0, 1]]), np.array([[0, 2, 0]])
    yield {"seen": seen, "hidden": hidden, "pi": np.array([0.5, 0.5]), "phi": _TOPICS}
    for N, K, V, scale in [(2, 3, 4, 1), (5, 2, 6, 1), (3, 4, 5, 400)]:
        seen, hidden = rng.integers(0, 3, (2, N, V))
        hidden[:, 0] += 4 * np.arange(N) + 1
        seen[0] = 0
        yield {
            "seen": seen * scale,
            "hidden": hidden * scale,
            "pi": _weights(rng, K),
            "phi": _rows(rng, K, V),
        }


def _draws_a_topic_for_each_token(
    seen: np.ndarray, hidden: np.ndarray, pi: np.ndarray, phi: np.ndarray
) -> float:
    r = notebook.topic_posterior(seen, pi, phi)
    return np.exp(-np.sum(hidden * np.log(r @ phi)) / hidden.sum())


joint_perplexity = task(
    cases=_completion_cases,
    hints=[
        "Given the topic, the tokens are independent. The sum over topics stays outside their product.",
        "By the product rule, p(hidden | seen) is a ratio of two probabilities of documents.",
        "Find log p of each whole document and of its seen half, with `special.logsumexp`, and subtract.",
    ],
    giveaways=[_MIXTURE],
    mistakes=[
        "That is the lecture's score, in which each hidden token draws its topic anew. "
        "They must all share one.",
        _draws_a_topic_for_each_token,
        "You ignored the seen half. It should change the probabilities of the topics.",
        edit("(seen + hidden, seen)", "(hidden, 0 * seen)"),
        "You averaged the documents' perplexities. Pool all the hidden tokens first.",
        edit("axis=1).sum()", "axis=1)") + edit("hidden.sum()", "hidden.sum(axis=1)") + then(np.mean),
        "You divided by all the tokens, but only the hidden ones were predicted.",
        edit("hidden.sum()", "(seen + hidden).sum()"),
    ],
)


def _background_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "X": np.array([[9, 2, 3]]),
        "theta": np.array([[0.5, 0.5]]),
        "phi": _TOPICS,
        "background": np.array([0.9, 0.05, 0.05]),
        "rho": 0.5,
    }
    for N, K, V, rho in [(2, 3, 4, 0.8), (4, 2, 5, 0.3), (3, 2, 4, 0.0)]:
        X = rng.integers(0, 5, (N, V))
        X[:, 0] += 2
        tables = {"theta": _rows(rng, N, K), "phi": _rows(rng, K, V), "background": _rows(rng, 1, V)[0]}
        yield {"X": X, **tables, "rho": rho}


background_round = task(
    cases=_background_cases,
    hints=[
        "A token now has K + 1 possible sources. Write down the probability of each, together with the word.",
        "Topic k's responsibility is its term of p(w | d) over the whole. These sum to less than 1.",
        "Tally N_dk and N_kw for the K topics alone, and divide each row by its own sum, which is not N_d.",
    ],
    mistakes=[
        "That is plain pLSI: the topics still receive every token. "
        "The background must take its part of each.",
        edit("rho * background + ", ""),
        "You divided N_dk by the document's length, but some of its tokens are background.",
        edit("N_dk.sum", "X.sum"),
        "You swapped ρ and 1 − ρ. It is the background that has probability ρ.",
        edit("rho * background + (1 - rho) *", "(1 - rho) * background + rho *") + edit("(1 - rho) * X", "X"),
        "The topics' terms lack a factor. How often does a token consult the topics at all?",
        edit("(1 - rho) * theta", "theta"),
    ],
)
