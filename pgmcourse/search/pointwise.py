"""Pointwise ranking (lecture 22): fit the grades by ridge regression, w = (XᵀX + λ I)⁻¹ Xᵀy, and sort."""

from typing import Any, Self

from numpy.typing import ArrayLike

from ..classify import RidgeRegression


class RidgeRanker(RidgeRegression):
    """Pointwise ranking: ridge regression on the grades. Documents are then sorted by `predict`.

    >>> RidgeRanker(l2=2).fit([[0], [1], [2]], [0, 1, 2]).predict([[2], [0]]).round(2).tolist()
    [1.5, 0.5]
    """

    def fit(self, X: Any, y: Any, queries: ArrayLike | None = None) -> Self:
        """Each row is fitted alone, so `queries` is not used. Every ranker accepts it."""
        return super().fit(X, y)
