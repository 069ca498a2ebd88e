"""Models that give each position of a sequence a label (lectures 20 and 21). See docs/sequences.md.

`HMM`, `MEMM` and `CRF` differ in how they score labels. Each turns a sequence into a `Chain`, and the same
three functions answer questions about it.
"""

from .chain import BestPath, Chain, ChainPosterior, forward_backward, sample_paths, viterbi
from .crf import CRF, MEMM
from .features import word_features
from .hmm import HMM
from .measures import SpanScores, sequence_accuracy, span_scores, spans, token_accuracy
from .words import commonest_labels, with_stand_ins

__all__ = [
    "CRF",
    "HMM",
    "MEMM",
    "BestPath",
    "Chain",
    "ChainPosterior",
    "SpanScores",
    "commonest_labels",
    "forward_backward",
    "sample_paths",
    "sequence_accuracy",
    "span_scores",
    "spans",
    "token_accuracy",
    "viterbi",
    "with_stand_ins",
    "word_features",
]
