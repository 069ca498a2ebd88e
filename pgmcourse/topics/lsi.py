"""Latent semantic indexing (lecture 16): keep the K largest terms of the singular value decomposition.

X = U S Wᵀ,    topics A = W_Kᵀ,    coordinates H = X W_K
"""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_numbers
from .model import TopicModel


def truncated_svd(X: csr_array, K: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """s_1 ≥ … ≥ s_K and W_Kᵀ. A row's sign is arbitrary, so its largest entry is made positive."""
    if min(X.shape) == K:  # more than the sparse solver can find, and as large as X itself
        _, s, Wt = np.linalg.svd(X.toarray(), full_matrices=False)
    else:
        _, s, Wt = svds(X, K, v0=rng.normal(size=min(X.shape)), return_singular_vectors="vh")
    Wt = Wt[order := np.argsort(-s, kind="stable")]
    largest = Wt[np.arange(K), np.abs(Wt).round(12).argmax(axis=1)]
    return s[order], Wt * np.sign(largest)[:, None]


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
        rng = np.random.default_rng(self.random_state)
        self.singular_values_, self.components_ = truncated_svd(weights, K, rng)
        return self

    def transform(self, X: Any) -> Floats:
        """X W: the coordinates of documents or queries along the topics."""
        return self._counts(X) @ self.components_.T

    def inverse_transform(self, codes: Any) -> Floats:
        """The dense rows of word weights that some coordinates stand for."""
        check_is_fitted(self)
        return as_numbers(codes, "codes", ndim=(1, 2)) @ self.components_
