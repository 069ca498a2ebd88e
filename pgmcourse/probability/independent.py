"""Rows of independent features under several sets of parameters: the core of naive Bayes and of mixtures.

X has shape (N, D) and may be sparse. θ has shape (C, D), and each result has shape (N, C).
"""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from .._validation import Floats


def presence(X: Any, threshold: float) -> Any:
    """1 where X is above the threshold, and 0 elsewhere."""
    if not issparse(X):
        return (threshold < X).astype(float)
    if threshold < 0:
        raise ValueError("threshold must not be negative for sparse X, or every zero would become a one")
    X = X if X.has_canonical_format else X.tocoo().tocsr()  # adds up entries that are stored twice
    return type(X)(((X.data > threshold).astype(float), X.indices, X.indptr), X.shape)


def weighted_totals(X: Any, weights: Floats) -> Floats:
    """Σ_n weights[n, c] · X[n], for each c."""
    return np.asarray(X.T @ weights).T


def multinomial_log_likelihoods(X: Any, theta: Floats) -> Floats:
    """Σ_i x_i log θ_ci."""
    logs = X @ _log_or_zero(theta).T
    if not theta.all():
        logs[X @ (theta == 0).T.astype(float) > 0] = -np.inf
    return logs


def bernoulli_log_likelihoods(X: Any, theta: Floats) -> Floats:
    """Σ_i x_i log θ_ci + (1 − x_i) log(1 − θ_ci), for X of zeros and ones.

    It starts from the row in which everything is absent, and corrects for the few ones.
    """
    present, absent = _log_or_zero(theta), _log_or_zero(1 - theta)
    logs = absent.sum(axis=1) + X @ (present - absent).T
    never, always = (theta == 0).astype(float), (theta == 1).astype(float)
    if never.any() or always.any():
        logs[always.sum(axis=1) + X @ (never - always).T > 0] = -np.inf
    return logs


def log_normalize(log_weights: Floats, advice: str) -> tuple[Floats, Floats]:
    """Bayes' rule in logarithms: each row less the logarithm of its total, and those logarithms."""
    peak = log_weights.max(axis=1, keepdims=True)
    if (impossible := np.flatnonzero(peak == -np.inf)).size:
        raise ValueError(f"row {impossible[0]} has probability 0 {advice}")
    shifted = log_weights - peak
    log_total = np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    shifted -= log_total
    return shifted, (peak + log_total)[:, 0]


def _log_or_zero(theta: Floats) -> Floats:
    """A product would turn 0 · log 0 into NaN, so the callers deal with zeros themselves."""
    return np.log(np.where(theta > 0, theta, 1))
