"""Variational EM for LDA (lecture 17): mean field, with q(θ_d) = Dir(γ_d) and q(φ_k) = Dir(λ_k).

    E step    r_dwk ∝ exp(E[log θ_dk] + E[log φ_kw]),    γ_dk = α + Σ_w N_dw r_dwk
    M step    λ_kw = β + Σ_d N_dw r_dwk

where E[log θ_dk] = ψ(γ_dk) − ψ(Σ_j γ_dj), and likewise for φ. In the code, `theta` is exp E[log θ] and `phi`
is exp E[log φ], so r_dwk ∝ theta_dk phi_kw. Only sums of r are needed, and r itself is never stored.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln

from .._compiled import compiled
from .._validation import Floats
from ._sums import (
    TINY,
    Documents,
    by_word,
    documents_of,
    one_document,
    word_probabilities,
)
from .state import TopicState

_DOCUMENT_TOL, _DOCUMENT_STEPS = 1e-3, 100


def em_step(X: csr_array, lambda_: Floats, gamma: Floats, alpha: float, beta: float) -> TopicState:
    """New γ and λ, and the bound that they reach. `X[d, w]` is N_dw."""
    # E step: with λ held, update r and γ in turn until they rest.
    phi = np.exp(mean_log(lambda_))
    gamma = gamma.copy()
    e_step(documents_of(X), by_word(phi), gamma, alpha)

    # M step: λ_kw = β + Σ_d N_dw r_dwk, with the r of the final γ. phi_kw comes out of that sum.
    theta = np.exp(mean_log(gamma))
    total = word_probabilities(X, theta, phi).clip(min=TINY)  # Σ_k theta_dk phi_kw, which normalises r
    ratio = csr_array((X.data / total, X.indices, X.indptr), X.shape)
    lambda_ = beta + phi * (ratio.T @ theta).T
    return TopicState(lambda_, gamma, bound(X, lambda_, gamma, alpha, beta))


@compiled()
def e_step(X: Documents, phi_wk: Floats, gamma: Floats, alpha: float) -> None:
    """Update each document's γ, in place, until it hardly moves. `phi_wk` is exp E[log φ_kw]."""
    N, K = gamma.shape
    theta, N_dk = np.empty(K), np.empty(K)
    for d in range(N):
        N_dw, phi = one_document(X, d, phi_wk)
        for _ in range(_DOCUMENT_STEPS):
            for k in range(K):
                theta[k] = _exp_digamma(gamma[d, k])  # exp E[log θ_dk], but for a factor that cancels in r
            expected_topic_counts(N_dw, theta, phi, N_dk)  # N_dk = Σ_w N_dw r_dwk, with r_dwk ∝ θ_dk φ_kw
            change = 0.0
            for k in range(K):
                change += abs(alpha + N_dk[k] - gamma[d, k])
                gamma[d, k] = alpha + N_dk[k]
            if change < _DOCUMENT_TOL * K:
                break


@compiled(any_order=True)
def expected_topic_counts(N_dw: Floats, theta: Floats, phi: Floats, N_dk: Floats) -> None:
    """Set N_dk = Σ_w N_dw r_dwk for one document, where r_dwk = theta[k] phi[k, w] / their sum over k."""
    K, n_words = phi.shape
    ratio = np.empty(n_words)  # first that sum, then N_dw divided by it
    for w in range(n_words):
        ratio[w] = 0
    for k in range(K):
        for w in range(n_words):
            ratio[w] += theta[k] * phi[k, w]
    for w in range(n_words):
        ratio[w] = N_dw[w] / ratio[w] if ratio[w] > TINY else 0.0
    for k in range(K):
        total = 0.0
        for w in range(n_words):
            total += ratio[w] * phi[k, w]
        N_dk[k] = theta[k] * total


def mean_log(dirichlets: Floats) -> Floats:
    """E[log θ_k] = ψ(γ_k) − ψ(Σ_j γ_j), for each row γ."""
    return digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True))


def variational_states(X: csr_array, lambda_: Floats, alpha: float, beta: float) -> Iterator[TopicState]:
    """The start, then the state after each `em_step`."""
    flat = np.ones((X.shape[0], len(lambda_)))
    state = TopicState(lambda_, flat, bound(X, lambda_, flat, alpha, beta))
    while True:
        yield state
        # Restart γ from ones, which finds far better optima: otherwise a document keeps its first, random
        # topics. If the bound falls, redo the step from the previous γ, which is sure to raise it.
        afresh = em_step(X, state.topic_words, flat, alpha, beta)
        falls = afresh.objective < state.objective
        state = em_step(X, state.topic_words, state.document_topics, alpha, beta) if falls else afresh


def bound(X: csr_array, lambda_: Floats, gamma: Floats, alpha: float, beta: float) -> float:
    """With the best r, L = Σ N_dw log Σ_k exp E[log θ_dk φ_kw] − KL(q(θ) ‖ p(θ)) − KL(q(φ) ‖ p(φ))."""
    log_theta, log_phi = mean_log(gamma), mean_log(lambda_)
    words = X.data @ np.log(np.maximum(word_probabilities(X, np.exp(log_theta), np.exp(log_phi)), TINY))
    return float(words - _kl_from_prior(gamma, log_theta, alpha) - _kl_from_prior(lambda_, log_phi, beta))


def _kl_from_prior(dirichlets: Floats, mean_logs: Floats, prior: float) -> float:
    n_rows, size = dirichlets.shape
    log_b = gammaln(dirichlets).sum() - gammaln(dirichlets.sum(axis=1)).sum()
    log_b_prior = n_rows * (size * gammaln(prior) - gammaln(size * prior))
    return np.sum((dirichlets - prior) * mean_logs) - log_b + log_b_prior


@compiled(inline=True)
def _exp_digamma(x: float) -> float:
    """By ψ(x) = ψ(x + 1) − 1 / x, and then the asymptotic series. Compiled code cannot call SciPy's."""
    shift = 0.0
    for _ in range(6):
        shift, x = shift + 1 / x, x + 1
    s = 1 / (x * x)
    series = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return x * math.exp(-shift - 0.5 / x - series)
