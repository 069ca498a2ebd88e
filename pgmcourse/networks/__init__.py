"""Discrete Bayesian and Markov networks, with inference (lectures 05 to 09, 28) and learning (12 to 14, 29).

Variables and states are labels of your choice. Nothing is changed in place. See docs/networks.md.
"""

import typing as _typing

from .bayesian import BayesianNetwork
from .bins import cut_bins
from .errors import ImpossibleEvidence, TooLarge, UnreliableEstimate
from .factor import Factor
from .inference.approximation import Approximation, Beliefs
from .inference.belief_propagation import belief_propagation, belief_propagation_steps
from .inference.diagnostics import effective_sample_size, r_hat
from .inference.dual_decomposition import Bracket, dual_decomposition, dual_decomposition_steps
from .inference.enumeration import enumerate_joint
from .inference.gibbs import gibbs_sampling, gibbs_steps
from .inference.graph_cut import graph_cut
from .inference.importance_sampling import likelihood_weighting, rejection_sampling
from .inference.junction_tree import elimination_plan, junction_tree
from .inference.mean_field import mean_field, mean_field_steps
from .inference.samples import ChainSamples, ImportanceSamples
from .learning.bootstrap import edge_confidence
from .learning.chow_liu import chow_liu, maximum_spanning_tree
from .learning.comparison import Differences, cpdag_differences, cpdag_distance
from .learning.dependence import (
    ChiSquared,
    chi_squared,
    pairwise_information,
    threshold_graph,
)
from .learning.effects import Effect, NotIdentified, back_door, causal_effect, front_door
from .learning.em import EMState, em_steps, expected_counts, fit_em
from .learning.hill_climbing import Climb, hill_climb, hill_climb_steps
from .learning.learned import Learned
from .learning.parameters import count_table, estimate_table, fit_parameters
from .learning.pc import pc, pc_search
from .learning.potentials import Ascent, fit_markov, markov_steps, pseudo_log_likelihood
from .learning.scores import bdeu_score, bic_score, family_score, likelihood_score
from .markov import MarkovNetwork, grid_network
from .network import Network

if _typing.TYPE_CHECKING:
    from .learning.classifier import NetworkClassifier

__all__ = [
    "Approximation",
    "Ascent",
    "BayesianNetwork",
    "Beliefs",
    "Bracket",
    "ChainSamples",
    "ChiSquared",
    "Climb",
    "Differences",
    "EMState",
    "Effect",
    "Factor",
    "ImportanceSamples",
    "ImpossibleEvidence",
    "Learned",
    "MarkovNetwork",
    "Network",
    "NetworkClassifier",
    "NotIdentified",
    "TooLarge",
    "UnreliableEstimate",
    "back_door",
    "bdeu_score",
    "belief_propagation",
    "belief_propagation_steps",
    "bic_score",
    "causal_effect",
    "chi_squared",
    "chow_liu",
    "count_table",
    "cpdag_differences",
    "cpdag_distance",
    "cut_bins",
    "dual_decomposition",
    "dual_decomposition_steps",
    "edge_confidence",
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
    "front_door",
    "gibbs_sampling",
    "gibbs_steps",
    "graph_cut",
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
    "pc",
    "pc_search",
    "pseudo_log_likelihood",
    "r_hat",
    "rejection_sampling",
    "threshold_graph",
]


if not _typing.TYPE_CHECKING:  # which would then accept any name

    def __getattr__(name: str) -> type:
        """scikit-learn is slow to import, and only the classifier needs it."""
        if name != "NetworkClassifier":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .learning.classifier import NetworkClassifier

        return NetworkClassifier

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
