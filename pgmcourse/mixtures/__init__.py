"""Mixture models, fitted by expectation maximisation (lectures 14 and 15)."""

from .bernoulli import BernoulliMixture
from .em import MixtureState
from .gaussian import GaussianMixture
from .kmeans import Clusters, kmeans_steps
from .unigram import UnigramMixture

__all__ = [
    "BernoulliMixture",
    "Clusters",
    "GaussianMixture",
    "MixtureState",
    "UnigramMixture",
    "kmeans_steps",
]
