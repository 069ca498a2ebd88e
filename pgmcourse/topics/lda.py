"""Latent Dirichlet allocation (lecture 17): φ_k ~ Dir(β), θ_d ~ Dir(α), z_di ~ θ_d and w_di ~ φ_z.

This is the estimator. Its two algorithms are in `lda_gibbs` and `lda_variational`.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import clone

from .._validation import Floats, as_integer, as_positive, unknown
from ..fitting import fit
from ..probability.tables import normalize_rows
from .folding_in import fold_in
from .lda_gibbs import averaged_states, gibbs_states
from .lda_variational import variational_states
from .model import ProbabilisticTopicModel, starting_topics
from .state import TopicState


class LDA(ProbabilisticTopicModel):
    """φ_k ~ Dir(β), θ_d ~ Dir(α), and each token draws a topic from θ_d and then a word from that topic.

    `components_` estimates the posterior mean of φ, and `shares_` that of θ for the training documents.
    After either method, new documents get their shares from `fold_in`, so perplexities compare the topics.

    - `method="gibbs"` makes `max_iter` sweeps, and averages the last quarter of them. `history_` holds
      log p(words, assignments).
    - `method="variational"` stops when the lower bound on log p(words) moves by less than the share `tol`.
      `history_` holds that bound.

    A sampler never comes to rest, so after "gibbs" `converged_` is false: look at `history_`. `topics_init`
    is the first λ of "variational".

    >>> model = LDA(2, max_iter=40, random_state=0).fit([[9, 9, 0, 0], [0, 0, 5, 15]] * 5)
    >>> sorted(model.components_.round(2).tolist())
    [[0.0, 0.0, 0.25, 0.75], [0.5, 0.5, 0.0, 0.0]]
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        alpha: float = 0.1,
        beta: float = 0.01,
        method: Literal["gibbs", "variational"] = "gibbs",
        max_iter: int = 200,
        tol: float = 1e-5,
        topics_init: ArrayLike | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.alpha, self.beta, self.method = n_components, alpha, beta, method
        self.max_iter, self.tol = max_iter, tol
        self.topics_init, self.random_state = topics_init, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the topics. Gibbs sampling needs whole counts."""
        counts = self._counts(X, reset=True)
        states: Iterator[Any]
        if self.method == "gibbs":
            states = averaged_states(
                counts, *self._settings(), as_integer(self.max_iter, "max_iter", minimum=1)
            )
        else:
            states = islice(self._variational_states(counts), 1, None)
        run = fit(states, max_iter=self.max_iter, tol=self.tol, name="LDA")
        self.components_ = np.ascontiguousarray(normalize_rows(run.state.topic_words))
        self.shares_ = normalize_rows(run.state.document_topics)
        self._record(run)
        return self

    def steps(self, X: Any) -> Iterator[TopicState]:
        """The run of `fit`, without end: the start, then the state after each sweep or iteration."""
        counts = clone(self)._counts(X, reset=True)
        if self.method == "gibbs":
            return gibbs_states(counts, *self._settings())
        return self._variational_states(counts)

    def _variational_states(self, X: csr_array) -> Iterator[TopicState]:
        K, alpha, beta, rng = self._settings()
        lambda_ = starting_topics(self.topics_init, rng.gamma(100, 0.01, (K, X.shape[1])))
        return variational_states(X, as_positive(lambda_, "topics_init"), alpha, beta)

    def _settings(self) -> tuple[int, float, float, np.random.Generator]:
        """K, α, β and the source of random numbers."""
        if self.method not in ("gibbs", "variational"):
            raise unknown("method", self.method, ["gibbs", "variational"])
        if self.method == "gibbs" and self.topics_init is not None:
            raise ValueError("topics_init is for method='variational'")
        alpha, beta = (float(as_positive(getattr(self, name), name, ndim=0)) for name in ("alpha", "beta"))
        return self.n_components, alpha, beta, np.random.default_rng(self.random_state)

    def _shares(self, counts: csr_array) -> Floats:
        return fold_in(counts, self.components_, self.alpha)
