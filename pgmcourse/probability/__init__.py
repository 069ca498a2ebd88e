"""Probability tables, information, maximum likelihood and conjugate families (lectures 01 to 04).

Logarithms are natural, and samples are rows. Two pandas arguments are matched by their labels.
"""

from .conjugate import Beta, Dirichlet
from .gaussian import Gaussian, MultivariateGaussian
from .information import (
    conditional_entropy,
    conditional_mutual_information,
    cross_entropy,
    entropy,
    kl_divergence,
    mutual_information,
    perplexity,
)
from .maximum_likelihood import (
    bernoulli_mle,
    binomial_mle,
    gaussian_mle,
    log_likelihood,
    multinomial_mle,
    multivariate_gaussian_mle,
)
from .tables import condition, free_parameters, marginal, normalize

__all__ = [
    "Beta",
    "Dirichlet",
    "Gaussian",
    "MultivariateGaussian",
    "bernoulli_mle",
    "binomial_mle",
    "condition",
    "conditional_entropy",
    "conditional_mutual_information",
    "cross_entropy",
    "entropy",
    "free_parameters",
    "gaussian_mle",
    "kl_divergence",
    "log_likelihood",
    "marginal",
    "multinomial_mle",
    "multivariate_gaussian_mle",
    "mutual_information",
    "normalize",
    "perplexity",
]
