"""Predict a label or a number from a row of features (lectures 10 and 11).

Each model is a scikit-learn estimator. Those that take counts keep sparse input sparse.
"""

from .categorical_naive_bayes import CategoricalNaiveBayes
from .logistic_regression import LogisticRegression, Weights, softmax_objective
from .naive_bayes import BernoulliNaiveBayes, GaussianNaiveBayes, MultinomialNaiveBayes
from .ridge import RidgeRegression

__all__ = [
    "BernoulliNaiveBayes",
    "CategoricalNaiveBayes",
    "GaussianNaiveBayes",
    "LogisticRegression",
    "MultinomialNaiveBayes",
    "RidgeRegression",
    "Weights",
    "softmax_objective",
]
