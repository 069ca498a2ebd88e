"""Mixtures of unigrams (lecture 15): multinomial naive Bayes with the class hidden, by the loop in `em`.

E step    r_dk ∝ π_k Π_w φ_kw^N_dw
M step    π_k = Σ_d r_dk / N,    φ_kw ∝ N_kw + β,    where N_kw = Σ_d r_dk N_dw
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import xlogy

from .._validation import Floats, as_counts
from ..probability.independent import multinomial_log_likelihoods, weighted_totals
from ..probability.tables import normalize_rows
from ..topics.folding_in import as_distributions
from ..topics.model import ProbabilisticTopicModel
from .em import Mixture, MixtureState, Parameters, e_step


def m_step(X: csr_array, r: Floats, beta: float) -> Parameters:
    """π and φ, from the responsibilities. `X[d, w]` is N_dw."""
    N_kw = weighted_totals(X, r)
    return Parameters(r.mean(axis=0), normalize_rows(N_kw + beta))


class UnigramMixture(ProbabilisticTopicModel, Mixture):
    """p(d) = Σ_k π_k Π_w φ_kw^N_dw: a document draws one topic, and then all its words from that topic.

    `weights_` is π, `components_` is φ, and `transform` gives p(k | d). One component is the unigram model.
    The M step adds `beta` to each count, so the objective is the log-likelihood plus β Σ log φ. A run starts
    from random responsibilities, or from `weights_init` and `topics_init`. In `steps`, φ is called `means`.

    >>> model = UnigramMixture(2, beta=0, random_state=0).fit([[4, 4, 0, 0], [0, 0, 2, 6]])
    >>> sorted(model.components_.round(2).tolist())
    [[0.0, 0.0, 0.25, 0.75], [0.5, 0.5, 0.0, 0.0]]
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        beta: float = 0.1,
        n_init: int = 1,
        max_iter: int = 200,
        tol: float = 1e-6,
        weights_init: ArrayLike | None = None,
        topics_init: ArrayLike | None = None,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.beta = n_components, beta
        self.n_init, self.max_iter, self.tol = n_init, max_iter, tol
        self.weights_init, self.topics_init, self.random_state = weights_init, topics_init, random_state

    def _m_step(self, X: csr_array, r: Floats, previous: Parameters) -> Parameters:
        return m_step(X, r, self.beta)

    def _log_densities(self, X: csr_array, parameters: Parameters) -> Floats:
        return multinomial_log_likelihoods(X, parameters.means)

    def _log_prior(self, parameters: Parameters) -> float:
        return float(xlogy(self.beta, parameters.means).sum())

    def _start(self, X: csr_array, rng: np.random.Generator) -> Parameters:
        as_counts(self.beta, "beta", ndim=0)
        weights, topics, _ = m_step(X, rng.dirichlet(np.ones(self.n_components), X.shape[0]), self.beta)
        topics = as_distributions(self._given("topics_init", topics), "topics_init")
        return Parameters(self._given("weights_init", weights), topics)

    def _checked(self, X: Any, reset: bool) -> csr_array:
        return self._counts(X, reset)

    def _shares(self, counts: csr_array) -> Floats:
        known = self.components_.any(axis=0)  # with beta=0, a word that no topic has favours none
        parameters = Parameters(self.weights_, self.components_[:, known])
        return e_step(self._log_joint(counts[:, known], parameters))[0]

    def _keep(self, state: MixtureState, X: csr_array) -> None:
        super()._keep(state, X)
        self.components_, self.shares_, self._lengths = state.means, state.responsibilities, X.sum(axis=1)
        self.n_parameters_ -= len(state.weights)  # each topic sums to 1

    def _draw(self, components: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.multinomial(
            rng.choice(self._lengths, len(components)).astype(int), self.means_[components]
        )
