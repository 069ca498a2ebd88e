"""Which word translates which, learned from translated sentences (lecture 19).

A sentence is a list of tokens. The models explain the target's words by the source's, with t(target word |
source word). A link is a pair (source position, target position), counted from 0.
"""

from .ibm_model1 import IBMModel1
from .ibm_model2 import IBMModel2
from .links import LinkScores, alignment_error_rate, link_scores, symmetrize

__all__ = ["IBMModel1", "IBMModel2", "LinkScores", "alignment_error_rate", "link_scores", "symmetrize"]
