"""Probabilistic latent semantic indexing (lecture 15): p(w | d) = Σ_k θ_dk φ_kw, by EM.

E step    r_dwk = θ_dk φ_kw / p(w | d),    N_dk = Σ_w N_dw r_dwk,    N_kw = Σ_d N_dw r_dwk
M step    θ_dk ∝ N_dk + α,    φ_kw ∝ N_kw + β
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.base import clone

from .._validation import Floats, as_counts
from ..fitting import fit_best
from ..probability.tables import normalize_rows
from ._sums import TINY, word_probabilities
from .folding_in import fold_in
from .model import ProbabilisticTopicModel, starting_topics
from .state import TopicState


def plsi_states(X: csr_array, topic_words: Floats, alpha: float, beta: float) -> Iterator[TopicState]:
    """From equal shares and the given topics: the start, then the state after each M step."""
    document_topics = np.ones((X.shape[0], len(topic_words)))
    while True:
        theta, phi = normalize_rows(document_topics), normalize_rows(topic_words)
        N_dk, N_kw, log_likelihood = expected_counts(X, theta, phi)  # E step
        log_prior = xlogy(alpha, theta).sum() + xlogy(beta, phi).sum()
        yield TopicState(topic_words, document_topics, float(log_likelihood + log_prior))
        document_topics, topic_words = N_dk + alpha, N_kw + beta  # M step, once the rows are normalised


def expected_counts(X: csr_array, theta: Floats, phi: Floats) -> tuple[Floats, Floats, float]:
    """The E step: N_dk, N_kw and the log-likelihood. `X[d, w]` is N_dw.

    θ_dk comes out of the sum over words, and φ_kw out of the sum over documents, so r is never stored.
    """
    p = word_probabilities(X, theta, phi)  # p(w | d), wherever N_dw > 0
    p.clip(min=TINY, out=p)
    ratio = csr_array((X.data / p, X.indices, X.indptr), X.shape)
    return theta * (ratio @ phi.T), phi * (ratio.T @ theta).T, float(X.data @ np.log(p, out=p))


class PLSI(ProbabilisticTopicModel):
    """p(w | d) = Σ_k θ_dk φ_kw, by EM. `components_` is φ, and `shares_` is θ for the training documents.

    The M step adds `alpha` to a document's count of each topic, and `beta` to a topic's count of each word.
    So the objective is the log-likelihood plus α Σ log θ + β Σ log φ. A run starts from equal shares, and
    from random topics or `topics_init`. New documents get their shares from `fold_in`.

    >>> model = PLSI(2, beta=0, random_state=0).fit([[4, 4, 0, 0], [0, 0, 2, 6], [2, 2, 1, 3]])
    >>> sorted(model.components_.round(2).tolist())
    [[0.0, 0.0, 0.25, 0.75], [0.5, 0.5, 0.0, 0.0]]
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        alpha: float = 0.0,
        beta: float = 0.01,
        n_init: int = 1,
        max_iter: int = 200,
        tol: float = 1e-5,
        topics_init: ArrayLike | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.alpha, self.beta = n_components, alpha, beta
        self.n_init, self.max_iter, self.tol = n_init, max_iter, tol
        self.topics_init, self.random_state = topics_init, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Run EM `n_init` times and keep the best run, with its `history_` and `converged_`."""
        counts = self._counts(X, reset=True)
        best = fit_best(
            lambda rng: islice(self._states(counts, rng), 1, None),
            n_init=self.n_init,
            max_iter=self.max_iter,
            tol=self.tol,
            random_state=self.random_state,
            name="pLSI",
        )
        self.components_, self.shares_ = best.state.topics, best.state.shares
        self._record(best)
        return self

    def steps(self, X: Any) -> Iterator[TopicState]:
        """The first run of `fit`, without end: the start, then the state after each M step."""
        rng = np.random.default_rng(self.random_state).spawn(1)[0]
        return self._states(clone(self)._counts(X, reset=True), rng)

    def _states(self, X: csr_array, rng: np.random.Generator) -> Iterator[TopicState]:
        alpha, beta = as_counts(self.alpha, "alpha", ndim=0), as_counts(self.beta, "beta", ndim=0)
        at_random = rng.exponential(size=(self.n_components, X.shape[1])) * (X.sum(axis=0) + 1)
        return plsi_states(X, starting_topics(self.topics_init, at_random), float(alpha), float(beta))

    def _shares(self, counts: csr_array) -> Floats:
        return fold_in(counts, self.components_, self.alpha)
