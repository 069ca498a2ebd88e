"""Fitting a MEMM or a CRF (lectures 20 and 21): gather W and U into one vector θ, and let L-BFGS climb

    Σ_n log p(y_n | x_n) − (λ / 2) ‖θ‖².

The two models differ only in log p and its gradients, which are at the top of `memm` and `crf`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, Integers, as_counts, require_same_order
from ..fitting import maximize
from ._batch import in_parts, reuse_freed_memory, starts_of
from ._labeller import Labeller, Sequences, as_labels, as_sequences, codes_of, index_of
from ._offsets import Coordinates
from .features import Columns, feature_name, feature_rows

Gradients = Callable[[csr_array, Integers, Integers, Floats, Floats], tuple[float, Floats, Floats]]


def objective(
    theta: Floats, log_p_and_gradients: Gradients, parts: list["_Part"], penalty: Callable[[Floats], Any]
) -> tuple[float, Floats]:
    """The penalised log-likelihood and its gradient, summed over the parts of the training data."""
    value, gradient = penalty(theta)  # −(λ / 2) ‖θ‖² and −λ θ
    for part in parts:
        log_p, d_W, d_U = log_p_and_gradients(part.X, part.y, part.starts, *part.weights(theta))
        value += log_p
        part.add_to(gradient, d_W, d_U)
    return value, gradient


class LinearChain(Labeller):
    """Label k scores Σ_f x_tf W_fk at position t, plus U_jk if it follows label j."""

    _log_p_and_gradients: Gradients

    def __init__(
        self, l2: float = 1.0, *, max_iter: int = 100, tol: float = 1e-6, all_pairs: bool = False
    ) -> None:
        self.l2, self.max_iter, self.tol, self.all_pairs = l2, max_iter, tol, all_pairs

    def fit(self, X: Sequences, y: Sequences) -> Self:
        """Maximise Σ log p(y | x) − (l2 / 2) (‖W‖² + ‖U‖²) by L-BFGS from zero. `history_` holds that sum.

        A feature gets a weight only for the labels that it was seen with, unless `all_pairs` is true. The fit
        is at rest when no entry of the gradient is above `tol` times the number of positions.
        """
        require_same_order(X, y, "X and y")
        sequences, l2 = as_sequences(X, "X"), float(as_counts(self.l2, "l2", ndim=0))
        labels, columns = as_labels(y, sequences), Columns()
        classes, rows = index_of(labels), feature_rows(sequences, columns, grow=True)
        codes, starts, K = codes_of(labels, classes), starts_of(sequences), len(classes)
        free = np.full((len(columns), K), bool(self.all_pairs))  # the entries of W that θ holds
        free[rows.indices, codes.repeat(np.diff(rows.indptr))] = True
        # For features of ordinary size, `axes` leaves X and θ as they are. It is there for timestamps.
        axes = Coordinates(rows, self._previous_labels(codes, starts, K), free, l2)
        # `places` gives each free entry of W its index in θ. Parts are small enough to stay in the cache.
        places, n_free = np.where(free, free.cumsum().reshape(free.shape) - 1, -1), free.sum()
        parts = [_Part(axes.X[t], codes[t], own, places, n_free) for t, own in in_parts(starts, K)]
        reuse_freed_memory()
        found = maximize(
            partial(
                objective, log_p_and_gradients=self._log_p_and_gradients, parts=parts, penalty=axes.penalty
            ),
            np.zeros(len(axes.units)),
            max_iter=self.max_iter,
            tol=self.tol * len(codes),
            name=type(self).__name__,
            units=axes.units,
            may_be_separable=not l2,
        )
        W = np.zeros(free.shape)
        W[free], U = np.split(axes.weights(found.state), [n_free])
        self.classes_, self._columns, self._W, self._U = classes, columns, W, U.reshape(-1, K)
        self.weights_ = pd.DataFrame(W, [feature_name(key) for key in columns], classes, copy=False)
        self.transitions_, self.n_weights_ = self._by_label(self._U[:K]), len(found.state)
        self.history_, self.converged_ = found.history_, found.converged_ and not axes.may_stall
        return self

    def explain(self, x: Sequence[Any], position: int) -> pd.DataFrame:
        """What each feature at one position adds to each label's score. Unknown features are left out."""
        check_is_fitted(self)
        row = feature_rows(as_sequences([x], "x"), self._columns, grow=False)[[position]]
        return self.weights_.iloc[row.indices].mul(row.data, axis=0)

    def _scores(self, sequences: list[Sequence[Any]]) -> Floats:
        return feature_rows(sequences, self._columns, grow=False) @ self._W

    @staticmethod
    def _previous_labels(y: Integers, starts: Integers, K: int) -> csr_array:
        """The features whose weights are the rows of U. They are 0 unless training is given y_{t−1}."""
        return csr_array((len(y), K))


class _Part:
    """A few training sequences, with only the features that they have, so that their tables fit the cache."""

    def __init__(self, X: csr_array, y: Integers, starts: Integers, places: Integers, n_free: int) -> None:
        """`places[f, k]` is the place of W_fk in θ, or −1 where it is held at 0. U follows, from `n_free`."""
        features = np.flatnonzero(np.bincount(X.indices))
        self.X, self.y, self.starts, own = X[:, features], y, starts, places[features]
        self._shape, self._cells, self._places = own.shape, np.flatnonzero(own >= 0), own[own >= 0]
        self._U = slice(n_free, None)

    def weights(self, theta: Floats) -> tuple[Floats, Floats]:
        """This part's rows of W, and U."""
        W = np.zeros(self._shape)
        W.ravel()[self._cells] = theta[self._places]
        return W, theta[self._U].reshape(-1, self._shape[-1])

    def add_to(self, gradient: Floats, d_W: Floats, d_U: Floats) -> None:
        gradient[self._places] += d_W.take(self._cells)
        gradient[self._U] += d_U.ravel()
