"""Collapsed Gibbs sampling for LDA (lecture 17): redraw each token's topic, given all the others.

    p(z_di = k | z⁻, w) ∝ (N⁻_dk + α) (N⁻_kw + β) / (N⁻_k + Vβ)

The minus marks the counts without this token. In the code, i runs over all the tokens of the corpus.

N_kw is stored as `N_wk`, so that a word's K counts lie side by side.
With many topics most of those are 0, and `lda_sparse_gibbs` draws from the same conditional faster.
"""

from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from .._compiled import compiled
from .._validation import Floats, Integers
from ._tokens import Tokens, tokens_of
from .lda_sparse_gibbs import sparse_sweep, topic_lists
from .state import TopicState

_FEW_TOPICS = 40  # up to here, `sparse_sweep` saves about as much in one fit as it takes to compile


@compiled()
def sweep(
    tokens: Tokens, z: Integers, N_dk: Floats, N_wk: Floats, N_k: Floats, alpha: float, beta: float, u: Floats
) -> None:
    """Redraw the topic z[i] of each token i, in place, with the uniform random number u[i]."""
    V, K = N_wk.shape
    inverse, running_total = np.empty(K), np.empty(K)
    for k in range(K):
        inverse[k] = 1 / (N_k[k] + V * beta)  # kept up to date, since dividing is slow
    for i in range(len(z)):
        # Take the token out.
        d, w, old = tokens.documents[i], tokens.words[i], z[i]
        N_dk[d, old] -= 1
        N_wk[w, old] -= 1
        N_k[old] -= 1
        inverse[old] = 1 / (N_k[old] + V * beta)

        # Draw its topic: the first whose running total passes the share u[i] of the whole.
        total = 0.0
        for k in range(K):
            total += (N_dk[d, k] + alpha) * (N_wk[w, k] + beta) * inverse[k]
            running_total[k] = total
        new = _first_past(running_total, u[i] * total, old)

        # Put it back.
        z[i] = new
        N_dk[d, new] += 1
        N_wk[w, new] += 1
        N_k[new] += 1
        inverse[new] = 1 / (N_k[new] + V * beta)


@compiled(inline=True)
def _first_past(running_total: Floats, point: float, guess: int) -> int:
    """The first k whose running total passes the point. Starting at a good `guess` saves time."""
    k = np.intp(guess)
    while k > 0 and running_total[k - 1] > point:
        k -= 1
    while k < len(running_total) - 1 and running_total[k] <= point:
        k += 1
    return int(k)


def chain(
    tokens: Tokens, K: int, alpha: float, beta: float, rng: np.random.Generator
) -> Iterator[tuple[Integers, float]]:
    """z and log p(w, z), at a random start and then after each sweep. The next sweep overwrites z."""
    z: np.ndarray = rng.integers(K, size=len(tokens.words)).astype(np.uint32)
    V = tokens.n_words
    N_dk, N_wk = np.zeros((tokens.n_documents, K)), np.zeros((V, K))
    add_counts(tokens, z, N_dk, N_wk)
    N_d, N_k = N_dk.sum(axis=1), N_wk.sum(axis=0)
    lists = topic_lists(N_wk) if K > _FEW_TOPICS else None
    while True:
        word_counts = N_wk if lists is None else lists.counts
        yield z, log_b_ratios(N_dk, N_d, K, alpha) + log_b_ratios(word_counts, N_k, V, beta)
        if lists is None:
            sweep(tokens, z, N_dk, N_wk, N_k, alpha, beta, rng.random(len(z)))
        else:
            sparse_sweep(tokens, z, N_dk, lists, N_k, alpha, beta, rng.random(len(z)))


def gibbs_states(
    X: csr_array, K: int, alpha: float, beta: float, rng: np.random.Generator
) -> Iterator[TopicState]:
    """Each state of the chain, with the tables N_kw + β and N_dk + α whose rows give φ and θ."""
    tokens = tokens_of(X)
    for z, log_joint in chain(tokens, K, alpha, beta, rng):
        N_dk, N_wk = np.zeros((X.shape[0], K)), np.zeros((X.shape[1], K))
        add_counts(tokens, z, N_dk, N_wk)
        yield TopicState(N_wk.T + beta, N_dk + alpha, log_joint, z.copy())


def averaged_states(
    X: csr_array, K: int, alpha: float, beta: float, rng: np.random.Generator, n_sweeps: int
) -> Iterator[SimpleNamespace]:
    """For `fit`: those two tables, summed over the last quarter of the sweeps.

    The same arrays are yielded each time, and are complete only after the last sweep. `change` is infinite,
    so that `fit` never stops early.
    """
    tokens, burn_in = tokens_of(X), 3 * n_sweeps // 4
    kept = n_sweeps - burn_in
    documents, words = np.full((X.shape[0], K), kept * alpha), np.full((X.shape[1], K), kept * beta)
    for done, (z, log_joint) in enumerate(islice(chain(tokens, K, alpha, beta, rng), 1, None)):
        if done >= burn_in:
            add_counts(tokens, z, documents, words)
        yield SimpleNamespace(
            topic_words=words.T, document_topics=documents, objective=log_joint, change=np.inf
        )


@compiled()
def add_counts(tokens: Tokens, z: Integers, N_dk: Floats, N_wk: Floats) -> None:
    for i in range(len(z)):
        N_dk[tokens.documents[i], z[i]] += 1
        N_wk[tokens.words[i], z[i]] += 1


def log_b_ratios(counts: Floats, totals: Floats, size: int, prior: float) -> float:
    """Σ log B(N + prior) / B(prior), over rows N of `size` counts with these totals. Zeros add nothing."""
    log_gammas = gammaln(np.arange(counts.max() + 1) + prior) - gammaln(prior)  # once for each value
    cells = _sum_at(log_gammas, counts.ravel())
    return float(cells - np.sum(gammaln(totals + size * prior) - gammaln(size * prior)))


@compiled(any_order=True)
def _sum_at(table: Floats, counts: Floats) -> float:
    total = 0.0
    for i in range(len(counts)):
        total += table[int(counts[i])]
    return total
