"""Latent semantic indexing (Deerwester and others, 1990)."""

from typing import Any, Self

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_numbers
from .model import TopicModel


class LSI(TopicModel):
    """The best approximation of rank K in squared error, X ≈ U diag(s) Wᵀ. X is usually tf-idf, not centred.

    `components_` is Wᵀ, with each row's largest entry positive, and `singular_values_` is s, largest first.
    The first k topics are the model of rank k. The result does not depend on `random_state`, which only
    starts the solver.

    >>> model = LSI(1).fit([[3, 4, 0], [6, 8, 0], [0, 0, 1]])
    >>> model.components_[0, :2].round(2).tolist(), model.transform([[3, 4, 0]]).round(2).tolist()
    ([0.6, 0.8], [[5.0]])
    """

    def __init__(
        self, n_components: int = 100, *, random_state: int | np.random.Generator | None = 0
    ) -> None:
        self.n_components, self.random_state = n_components, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the leading singular vectors."""
        weights, K = self._counts(X, reset=True), self.n_components
        if (rank := min(weights.shape)) < K:
            size = f"{weights.shape[0]} sample(s) and {weights.shape[1]} feature(s)"
            raise ValueError(f"n_components is {K}, but {size} allow at most {rank}")
        if rank == K:  # more than the sparse solver can find, and as large as X itself
            _, s, Wt = np.linalg.svd(weights.toarray(), full_matrices=False)
        else:
            start = np.random.default_rng(self.random_state).normal(size=rank)
            _, s, Wt = svds(weights, K, v0=start, return_singular_vectors="vh")
        Wt = Wt[order := np.argsort(-s, kind="stable")]
        largest = Wt[np.arange(K), np.abs(Wt).round(12).argmax(axis=1)]
        self.components_, self.singular_values_ = Wt * np.sign(largest)[:, None], s[order]
        return self

    def transform(self, X: Any) -> Floats:
        """X W: the coordinates of documents or queries along the topics."""
        return self._counts(X) @ self.components_.T

    def inverse_transform(self, codes: Any) -> Floats:
        """The dense rows of word weights that some coordinates stand for."""
        check_is_fitted(self)
        return as_numbers(codes, "codes", ndim=(1, 2)) @ self.components_
