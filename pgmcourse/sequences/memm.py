"""The maximum-entropy Markov model (lecture 20): a logistic regression for each label, given the one before.

    p(y_t = k | y_{t−1} = j, x_t) = exp(U_jk + Σ_f x_tf W_fk) / Z_t(j)

The training data show the true y_{t−1}, so the gradient needs no pass along the chain. `linear_chain` adds
the penalty, and climbs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, Integers
from ._batch import first_rows, labels_before, starts_of
from .chain import Chain
from .linear_chain import LinearChain


def log_p_and_gradients(
    X: csr_array, y: Integers, starts: Integers, W: Floats, U: Floats
) -> tuple[float, Floats, Floats]:
    """Σ log p(y | x), ∂/∂W and ∂/∂U for sequences laid end to end. U's last row is for the first position."""
    K = U.shape[1]
    observed, previous = np.eye(K).take(y, axis=0), previous_labels(y, starts, K)
    scores = X @ W + previous @ U
    p, log_Z = _softmax(scores)
    residuals = observed - p  # observed minus expected
    return float(np.vdot(observed, scores) - log_Z.sum()), X.T @ residuals, previous.T @ residuals


def previous_labels(y: Integers, starts: Integers, K: int) -> csr_array:
    """Entry (t, j) is 1 if y_{t−1} = j. Column K marks the start of a sequence."""
    return csr_array((np.ones(len(y)), labels_before(y, starts, K), np.arange(len(y) + 1)), (len(y), K + 1))


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Each row's probabilities, and its log Z."""
    by_label = scores.T.copy()  # NumPy is slow along short rows
    top = by_label.max(axis=0)
    Z = (weights := np.exp(by_label - top)).sum(axis=0)
    return (weights / Z).T, top + np.log(Z)


class MEMM(LinearChain):
    """A maximum-entropy Markov model: p(y_t | y_{t−1}, x) = exp(score_t(y_t) + U[y_{t−1}, y_t]) / Z_t.

    It takes the same features as `CRF`, and `start_` stands in for a row of U at the first position. Training
    is logistic regression on the true previous labels, with no pass along the chain.

    >>> X = [[{"word": "can"}, {"word": "opener"}], [{"word": "can"}, {"word": "go"}]]
    >>> MEMM().fit(X, [["NOUN", "NOUN"], ["VERB", "VERB"]]).marginals(X[0]).round(2).loc[0].tolist()
    [0.5, 0.5]
    """

    _log_p_and_gradients = staticmethod(log_p_and_gradients)
    _previous_labels = staticmethod(previous_labels)

    @property
    def start_(self) -> pd.Series:
        """The weight of each label at the start of a sequence."""
        check_is_fitted(self)
        return pd.Series(self._U[-1], self.classes_, copy=True)

    def _chains(self, sequences: list[Sequence[Any]]) -> Chain:
        """Z_t depends only on y_{t−1}, so −log Z_t joins the evidence of the position before."""
        S, U = self._scores(sequences), self._U[:-1].copy()
        t = np.delete(np.arange(len(S)), first_rows(starts_of(sequences)))
        ahead = S[t]
        for j, row in enumerate(U):
            S[t - 1, j] -= _softmax(ahead + row)[1]
        return Chain(self._U[-1].copy(), U, S)
