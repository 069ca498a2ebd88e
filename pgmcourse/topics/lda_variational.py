"""Variational EM for LDA (Blei, Ng and Jordan, 2003), with q(θ_d) = Dir(γ_d) and q(φ_k) = Dir(λ_k)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln

from .._validation import Floats
from .model import TopicState
from .shares import expected_counts, mixed, settled

_DOCUMENT_TOL, _DOCUMENT_STEPS = 1e-3, 100


def variational_states(X: csr_array, lambda_: Floats, alpha: float, beta: float) -> Iterator[TopicState]:
    """The start, then the state after each update of every γ and then λ. The objective is the bound."""
    flat = np.ones((X.shape[0], len(lambda_)))
    state = _with_bound(X, lambda_, flat, alpha, beta)
    while True:
        yield state
        # A document that went on from its last γ would keep the topics that it chose at random at the start.
        # Beginning afresh finds far better optima, but only going on is sure to raise the bound.
        afresh = _step(X, state.topic_words, flat, alpha, beta)
        falls = afresh.objective < state.objective
        state = _step(X, state.topic_words, state.document_topics, alpha, beta) if falls else afresh


def _step(X: csr_array, lambda_: Floats, gamma: Floats, alpha: float, beta: float) -> TopicState:
    phi = np.exp(_expected_log(lambda_))
    gamma = settled(X, phi, gamma, alpha, True, _DOCUMENT_TOL, _DOCUMENT_STEPS)
    _, N_kw, _ = expected_counts(X, np.exp(_expected_log(gamma)), phi)
    return _with_bound(X, beta + N_kw, gamma, alpha, beta)


def _with_bound(X: csr_array, lambda_: Floats, gamma: Floats, alpha: float, beta: float) -> TopicState:
    """With the best r, L = Σ N_dw log Σ_k exp E[log θ_dk φ_kw] − KL(q(θ) ‖ p(θ)) − KL(q(φ) ‖ p(φ))."""
    log_theta, log_phi = _expected_log(gamma), _expected_log(lambda_)
    words = X.data @ np.log(np.maximum(mixed(X, np.exp(log_theta), np.exp(log_phi)), 1e-300))
    bound = words - _kl_from_prior(gamma, log_theta, alpha) - _kl_from_prior(lambda_, log_phi, beta)
    return TopicState(lambda_, gamma, float(bound))


def _expected_log(dirichlets: Floats) -> Floats:
    return digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True))


def _kl_from_prior(dirichlets: Floats, expected_log: Floats, prior: float) -> float:
    n_rows, size = dirichlets.shape
    log_b = gammaln(dirichlets).sum() - gammaln(dirichlets.sum(axis=1)).sum()
    log_b_prior = n_rows * (size * gammaln(prior) - gammaln(size * prior))
    return np.sum((dirichlets - prior) * expected_log) - log_b + log_b_prior
