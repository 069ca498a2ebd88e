"""Discrete Bayesian and Markov networks, with inference (lectures 05 to 09) and learning (12 to 14).

Variables and states are labels of your choice. Nothing is changed in place. See docs/networks.md.
"""

from ._approximation import Approximation, Beliefs
from ._bayesian import BayesianNetwork
from ._comparison import Differences, cpdag_differences, cpdag_distance
from ._counting import count_table, estimate_table, fit_parameters
from ._dependence import (
    ChiSquared,
    chi_squared,
    chow_liu,
    maximum_spanning_tree,
    pairwise_information,
    threshold_graph,
)
from ._diagnostics import effective_sample_size, r_hat
from ._em import EMState, em_steps, expected_counts, fit_em
from ._enumeration import enumerate_joint
from ._errors import ImpossibleEvidence, TooLarge, UnreliableEstimate
from ._factor import Factor
from ._gibbs import gibbs_sampling, gibbs_steps
from ._hill_climbing import Climb, hill_climb, hill_climb_steps
from ._importance import likelihood_weighting, rejection_sampling
from ._junction import elimination_plan, junction_tree
from ._learned import Learned
from ._markov import MarkovNetwork, grid_network
from ._mean_field import mean_field, mean_field_steps
from ._network import Network
from ._propagation import belief_propagation, belief_propagation_steps
from ._samples import ChainSamples, ImportanceSamples
from ._scores import bdeu_score, bic_score, family_score, likelihood_score
from ._weights import Ascent, fit_markov, markov_steps, pseudo_log_likelihood

__all__ = [
    "Approximation",
    "Ascent",
    "BayesianNetwork",
    "Beliefs",
    "ChainSamples",
    "ChiSquared",
    "Climb",
    "Differences",
    "EMState",
    "Factor",
    "ImportanceSamples",
    "ImpossibleEvidence",
    "Learned",
    "MarkovNetwork",
    "Network",
    "TooLarge",
    "UnreliableEstimate",
    "bdeu_score",
    "belief_propagation",
    "belief_propagation_steps",
    "bic_score",
    "chi_squared",
    "chow_liu",
    "count_table",
    "cpdag_differences",
    "cpdag_distance",
    "effective_sample_size",
    "elimination_plan",
    "em_steps",
    "enumerate_joint",
    "estimate_table",
    "expected_counts",
    "family_score",
    "fit_em",
    "fit_markov",
    "fit_parameters",
    "gibbs_sampling",
    "gibbs_steps",
    "grid_network",
    "hill_climb",
    "hill_climb_steps",
    "junction_tree",
    "likelihood_score",
    "likelihood_weighting",
    "markov_steps",
    "maximum_spanning_tree",
    "mean_field",
    "mean_field_steps",
    "pairwise_information",
    "pseudo_log_likelihood",
    "r_hat",
    "rejection_sampling",
    "threshold_graph",
]
