"""Two models of p(y | x) with the same weights. The MEMM normalises each step, and the CRF the whole path."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, hstack, kron
from scipy.special import log_softmax
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, Integers, as_counts, require_same_order
from ..fitting import maximize
from ..fitting.lbfgs import at_maximum
from ..fitting.units import units_of
from ._batch import count_pairs, first_rows, in_parts, later_rows, starts_of, sum_scores
from ._labeller import Labeller, Sequences, as_labels, as_sequences, codes_of, index_of
from ._offsets import offset_columns, straightened
from .chain import Chain
from .features import Columns, feature_name, feature_rows

# From each label's score at each position, and the transition weights: Σ log p(y | x) and its gradients.
Likelihood = Callable[[Floats, Floats], tuple[float, Floats, Floats]]


class _Part:
    """Some of the training sequences, with only the rows of W for the features that they have."""

    def __init__(self, rows: csr_array, numbers: Integers, likelihood: Likelihood) -> None:
        """`numbers[f, k]` is the place of W_fk among the weights, or −1 where it is held at 0."""
        features = np.flatnonzero(np.bincount(rows.indices))
        self._rows, self._likelihood, own = rows[:, features], likelihood, numbers[features]
        self._shape, self._cells, self._numbers = own.shape, np.flatnonzero(own >= 0), own[own >= 0]

    def add_gradients(self, weights: Floats, U: Floats, d_weights: Floats, d_U: Floats) -> float:
        """Return these sequences' Σ log p(y | x), and add its gradients to `d_weights` and `d_U`."""
        W = np.zeros(self._shape)
        W.ravel()[self._cells] = weights[self._numbers]
        value, d_scores, own_d_U = self._likelihood(self._rows @ W, U)
        d_weights[self._numbers] += (self._rows.T @ d_scores).take(self._cells)
        d_U += own_d_U
        return value


class _LinearChain(Labeller):
    """Label k scores Σ_f x_tf W_fk at position t, plus U_jk if it follows label j."""

    _EXTRA_ROWS = 0  # of U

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
        codes, K = codes_of(labels, classes), len(classes)
        free = np.ones((len(columns), K), bool) if self.all_pairs else _seen_pairs(rows, codes, K)
        n_free, numbers = free.sum(), np.where(free, free.cumsum().reshape(free.shape) - 1, -1)
        start, tol = np.zeros(n_free + (K + self._EXTRA_ROWS) * K), self.tol * len(codes)
        units, basis = units_of(rows, l2), None  # the weights are basis @ θ, or else θ itself
        if len(offset := np.intersect1d(offset_columns(rows), np.flatnonzero(free.all(axis=1)))):
            rows, basis = _straightened(
                rows, self._previous(codes, starts_of(sequences), K), free, offset, l2
            )
            units[offset] = 1
        parts = [
            _Part(rows[span], numbers, self._likelihood(codes[span], starts, K))
            for span, starts in in_parts(starts_of(sequences), K)
        ]

        def split(theta: Floats) -> tuple[Floats, Floats]:
            """Views of W's free weights, and of U."""
            return theta[:n_free], theta[n_free:].reshape(-1, K)

        def objective(theta: Floats) -> tuple[float, Floats]:
            weights = theta if basis is None else basis @ theta
            value, gradient = -l2 / 2 * float(weights @ weights), -l2 * weights
            gradient = gradient if basis is None else basis.T @ gradient
            for part in parts:
                value += part.add_gradients(*split(theta), *split(gradient))
            return value, gradient

        units = np.append(units.repeat(free.sum(axis=1)), np.ones(len(start) - n_free))
        found = maximize(
            objective, start, max_iter=self.max_iter, tol=tol, name=type(self).__name__, units=units
        )
        W = np.zeros(free.shape)
        W[free], U = split(found.state if basis is None else basis @ found.state)
        self.classes_, self._columns, self._W, self._U = classes, columns, W, U
        self.weights_ = pd.DataFrame(W, [feature_name(key) for key in columns], classes, copy=False)
        self.transitions_, self.n_weights_ = self._by_label(U[:K]), len(start)
        self.history_, self.converged_ = found.history_, at_maximum(found, l2)
        return self

    def explain(self, x: Sequence[Any], position: int) -> pd.DataFrame:
        """What each feature at one position adds to each label's score. Unknown features are left out."""
        check_is_fitted(self)
        row = feature_rows(as_sequences([x], "x"), self._columns, grow=False)[[position]]
        return self.weights_.iloc[row.indices].mul(row.data, axis=0)

    def _scores(self, sequences: list[Sequence[Any]]) -> Floats:
        return feature_rows(sequences, self._columns, grow=False) @ self._W

    def _likelihood(self, labels: Integers, starts: Integers, K: int) -> Likelihood:
        raise NotImplementedError

    def _previous(self, labels: Integers, starts: Integers, K: int) -> csr_array:
        """The features whose weights are the rows of U. They are 0 unless training knows the label before."""
        return csr_array((len(labels), K))


def _straightened(
    rows: csr_array, previous: csr_array, free: np.ndarray, offset: Integers, l2: float
) -> tuple[csr_array, csr_array]:
    """The features in coordinates without offsets, and the matrix that turns their weights into ours."""
    free = np.vstack([free, np.ones((previous.shape[1], free.shape[1]), bool)])
    others = np.setdiff1d(np.flatnonzero(free.all(axis=1)), offset)  # no weight that is held at 0 may move
    changed, T = straightened(hstack([rows, previous], format="csr"), offset, others, l2)
    cells = np.flatnonzero(free)
    return changed[:, : rows.shape[1]], kron(T, eye_array(free.shape[1]), format="csr")[cells][:, cells]


def _seen_pairs(rows: csr_array, labels: Integers, K: int) -> np.ndarray:
    """For each feature and label, whether they occur together."""
    seen = np.zeros((rows.shape[1], K), bool)
    seen[rows.indices, labels.repeat(np.diff(rows.indptr))] = True
    return seen


class CRF(_LinearChain):
    """A conditional random field on a chain: p(y | x) = exp(Σ_t score_t(y_t) + Σ_t U[y_{t−1}, y_t]) / Z(x).

    Each position of a sequence is a dict of features. Text, as in `{"word": "can"}`, is an indicator, and a
    number multiplies its weights. A sequence may also be an array of shape (T, D). `weights_` holds W by
    feature and label, and `transitions_` holds U. `l2` is twice CRFsuite's `c2`.

    >>> X = [[{"word": "can"}, {"word": "opener"}], [{"word": "can"}, {"word": "go"}]]
    >>> CRF(l2=0.1).fit(X, [["NOUN", "NOUN"], ["VERB", "VERB"]]).predict(X)
    [['NOUN', 'NOUN'], ['VERB', 'VERB']]
    """

    def _likelihood(self, labels: Integers, starts: Integers, K: int) -> Likelihood:
        observed, observed_pairs = np.arange(len(labels)) * K + labels, count_pairs(labels, starts, K)

        def likelihood(scores: Floats, U: Floats) -> tuple[float, Floats, Floats]:
            expected = sum_scores(U, scores, starts)
            value = scores.take(observed).sum() + np.vdot(observed_pairs, U) - expected.log_c.sum()
            residuals = np.negative(expected.smoothed, out=expected.smoothed)
            residuals.ravel()[observed] += 1
            return float(value), residuals, observed_pairs - expected.pairs

        return likelihood

    def _chains(self, sequences: list[Sequence[Any]]) -> Chain:
        return Chain(np.zeros(len(self._U)), self._U.copy(), self._scores(sequences))


class MEMM(_LinearChain):
    """A maximum-entropy Markov model: p(y_t | y_{t−1}, x) = exp(score_t(y_t) + U[y_{t−1}, y_t]) / Z_t.

    It takes the same features as `CRF`, and `start_` stands in for a row of U at the first position. Training
    is logistic regression on the true previous labels, with no pass along the chain.

    >>> X = [[{"word": "can"}, {"word": "opener"}], [{"word": "can"}, {"word": "go"}]]
    >>> MEMM().fit(X, [["NOUN", "NOUN"], ["VERB", "VERB"]]).marginals(X[0]).round(2).loc[0].tolist()
    [0.5, 0.5]
    """

    _EXTRA_ROWS = 1

    @property
    def start_(self) -> pd.Series:
        """The weight of each label at the start of a sequence."""
        check_is_fitted(self)
        return pd.Series(self._U[-1], self.classes_, copy=True)

    def _likelihood(self, labels: Integers, starts: Integers, K: int) -> Likelihood:
        observed, previous = np.eye(K)[labels], self._previous(labels, starts, K)

        def likelihood(scores: Floats, U: Floats) -> tuple[float, Floats, Floats]:
            log_p = log_softmax(scores + U[previous.indices], axis=1)
            residuals = observed - np.exp(log_p)
            return float(np.vdot(observed, log_p)), residuals, previous.T @ residuals

        return likelihood

    def _previous(self, labels: Integers, starts: Integers, K: int) -> csr_array:
        before = np.roll(labels, 1)
        before[first_rows(starts)] = K
        return eye_array(K + 1, format="csr")[before]

    def _chains(self, sequences: list[Sequence[Any]]) -> Chain:
        """Z_t depends only on y_{t−1}, so −log Z_t joins the evidence of the position before."""
        scores, U, t = self._scores(sequences), self._U[:-1].copy(), later_rows(starts_of(sequences))
        ahead = scores[t]
        for j, row in enumerate(U):
            top = (terms := ahead + row).max(axis=1)
            scores[t - 1, j] -= top + np.log(np.exp(terms - top[:, None]).sum(axis=1))
        return Chain(self._U[-1].copy(), U, scores)
