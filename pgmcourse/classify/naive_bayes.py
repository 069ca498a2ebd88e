"""Naive Bayes (lectures 10 and 11): the features are independent given the class, so fitting is counting.

    p(c, x) = π_c Π_i p(x_i | c),    π_c = N_c / N

Multinomial: θ_cw = (N_cw + α) / (Σ_v N_cv + V α). Bernoulli: θ_cw = (M_cw + α) / (N_c + 2 α). Gaussian: each
class's mean and variance. A class scores a_c = log π_c + Σ_i log p(x_i | c), and p(c | x) ∝ exp a_c.
"""

from typing import Any, Self

import numpy as np
from scipy.special import xlogy
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from .._validation import Floats, as_counts, as_positive
from ..probability.independent import (
    bernoulli_log_likelihoods,
    multinomial_log_likelihoods,
    presence,
    weighted_totals,
)
from ._classifier import Classifier


class NaiveBayes(Classifier):
    """The class prior `prior_` is each class's share of the rows. A subclass supplies p(x_i | c)."""

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate every table in one pass over the data."""
        X, Y = self._training_data(X, y)  # Y[n, c] is 1 if row n has class c
        self.prior_ = Y.mean(axis=0)
        self._estimate(X, Y)
        return self

    def predict_joint_log_proba(self, X: Any) -> Floats:
        """log p(c) + Σ log p(x_i | c), with a column for each class."""
        X = self._features(X)
        return self._base_scores() + self._evidence(X)

    def _estimate(self, X: Any, Y: Floats) -> None:
        raise NotImplementedError

    def _base_scores(self) -> Floats:
        return np.log(self.prior_)


class MultinomialNaiveBayes(NaiveBayes):
    """Each row holds the counts of V words, and each class draws its words from one distribution.

    If word w occurs N_cw times in class c, `theta_[c, w]` = (N_cw + α) / (Σ_w N_cw + Vα).

    >>> model = MultinomialNaiveBayes().fit([[3, 1], [0, 2]], ["ham", "spam"])
    >>> model.explain([1, 2], names=["meeting", "free"]).round(2).to_dict()
    {'(prior)': 0.0, 'meeting': -0.98, 'free': 1.62}
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _prepared(self, X: Any) -> Any:
        check_non_negative(X, "MultinomialNaiveBayes")
        return X

    def _estimate(self, X: Any, Y: Floats) -> None:
        counts = weighted_totals(X, Y) + as_counts(self.alpha, "alpha", ndim=0)  # N_cw + α
        if (empty := self.classes_[~counts.any(axis=1)]).size:
            raise ValueError(f"class {empty.tolist()[0]!r} has no words, so it needs alpha > 0")
        self.theta_ = counts / counts.sum(axis=1, keepdims=True)

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        return xlogy(x, self.theta_)

    def _evidence(self, X: Any) -> Floats:
        return multinomial_log_likelihoods(X, self.theta_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on the Gaussian blobs of scikit-learn's checks
        return tags


class BernoulliNaiveBayes(NaiveBayes):
    """Each feature is present (above `threshold`) or absent, and absence is evidence too.

    If M_cw of the N_c rows of class c have feature w, `theta_[c, w]` = (M_cw + α) / (N_c + 2α).

    >>> model = BernoulliNaiveBayes().fit([[1, 0], [1, 1], [0, 1]], ["ham", "ham", "spam"])
    >>> model.theta_.round(2).tolist(), model.predict([[0, 5]]).tolist()
    ([[0.75, 0.5], [0.33, 0.67]], ['spam'])
    """

    def __init__(self, alpha: float = 1.0, *, threshold: float = 0.0) -> None:
        self.alpha, self.threshold = alpha, threshold

    def _prepared(self, X: Any) -> Any:
        return presence(X, self.threshold)

    def _estimate(self, X: Any, Y: Floats) -> None:
        alpha = as_counts(self.alpha, "alpha", ndim=0)
        M_cw, N_c = weighted_totals(X, Y), Y.sum(axis=0)[:, None]
        self.theta_ = (M_cw + alpha) / (N_c + 2 * alpha)

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        return xlogy(x, self.theta_) + xlogy(1 - x, 1 - self.theta_)

    def _evidence(self, X: Any) -> Floats:
        return bernoulli_log_likelihoods(X, self.theta_)


class GaussianNaiveBayes(NaiveBayes):
    """Each feature is Gaussian within a class, with mean `mu_[c, i]` and variance `sigma2_[c, i]`.

    With `shared_variance` all classes have the same variances, and the boundaries are straight. Every
    variance is raised by `smoothing` times that of its whole column, so that none is zero.

    >>> GaussianNaiveBayes().fit([[0.0], [2.0], [5.0], [9.0]], list("aabb")).sigma2_.round(3).tolist()
    [[1.0], [4.0]]
    """

    _INPUT = {"dtype": float}  # noqa: RUF012

    def __init__(self, *, shared_variance: bool = False, smoothing: float = 1e-9) -> None:
        self.shared_variance, self.smoothing = shared_variance, smoothing

    def _estimate(self, X: Any, Y: Floats) -> None:
        share_of_class = Y / Y.sum(axis=0)
        self.mu_ = share_of_class.T @ X
        sigma2 = share_of_class.T @ (Y @ self.mu_ - X) ** 2  # in this order NumPy reuses one array
        if self.shared_variance:
            sigma2[:] = self.prior_ @ sigma2
        # A constant column tells no class from another, whatever variance it is given.
        floor = as_positive(self.smoothing, "smoothing", ndim=0) * X.var(axis=0)
        self.sigma2_ = np.where(np.ptp(X, axis=0) > 0, sigma2 + floor, 1)

    def _evidence_by_feature(self, x: np.ndarray) -> Floats:
        return _log_density(x, self.mu_, self.sigma2_)

    def _evidence(self, X: Any) -> Floats:
        classes = zip(self.mu_, self.sigma2_, strict=True)
        return np.column_stack([_log_density(X, mu, sigma2).sum(axis=1) for mu, sigma2 in classes])


def _log_density(x: Floats, mu: Floats, sigma2: Floats) -> Floats:
    return -0.5 * (np.log(2 * np.pi * sigma2) + (x - mu) ** 2 / sigma2)
