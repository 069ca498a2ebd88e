"""The linear-chain conditional random field (lecture 21): score whole paths, and normalise once.

    S_tk = Σ_f x_tf W_fk,    p(y | x) = exp(Σ_t S_{t y_t} + Σ_t U_{y_{t−1} y_t}) / Z(x)

The gradient of ℓ = log p(y | x) is observed minus expected counts, and forward-backward gives r and ξ:

    ∂ℓ/∂W_fk = Σ_t x_tf (1[y_t = k] − r_tk),    ∂ℓ/∂U_jk = N_jk(y) − Σ_t ξ_tjk

`linear_chain` adds the penalty, and climbs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._validation import Floats, Integers
from ._batch import count_pairs
from .chain import Chain
from .inference.forward_backward import from_scores
from .linear_chain import LinearChain


def log_p_and_gradients(
    X: csr_array, y: Integers, starts: Integers, W: Floats, U: Floats
) -> tuple[float, Floats, Floats]:
    """Σ ℓ, ∂/∂W and ∂/∂U for sequences laid end to end. X has a row of features for each position."""
    S, K = X @ W, len(U)
    log_Z, _, r, expected_steps = from_scores(np.zeros(K), U, S, starts)
    observed_steps = count_pairs(y, starts, K)  # N_jk(y)
    true_cells = K * np.arange(len(y)) + y  # S.take(true_cells) is S[t, y_t] for each t, but faster
    log_p = S.take(true_cells).sum() + np.vdot(observed_steps, U) - log_Z
    residuals = np.negative(r, out=r)
    residuals.ravel()[true_cells] += 1  # 1[y_t = k] − r_tk
    return float(log_p), X.T @ residuals, observed_steps - expected_steps


class CRF(LinearChain):
    """A conditional random field on a chain: p(y | x) = exp(Σ_t score_t(y_t) + Σ_t U[y_{t−1}, y_t]) / Z(x).

    Each position of a sequence is a dict of features. Text, as in `{"word": "can"}`, is an indicator, and a
    number multiplies its weights. A sequence may also be an array of shape (T, D). `weights_` holds W by
    feature and label, and `transitions_` holds U. `l2` is twice CRFsuite's `c2`.

    >>> X = [[{"word": "can"}, {"word": "opener"}], [{"word": "can"}, {"word": "go"}]]
    >>> CRF(l2=0.1).fit(X, [["NOUN", "NOUN"], ["VERB", "VERB"]]).predict(X)
    [['NOUN', 'NOUN'], ['VERB', 'VERB']]
    """

    _log_p_and_gradients = staticmethod(log_p_and_gradients)

    def _chains(self, sequences: list[Sequence[Any]]) -> Chain:
        return Chain(np.zeros(len(self._U)), self._U.copy(), self._scores(sequences))
