"""What an iterative topic model yields after each step."""

from dataclasses import dataclass, field

import numpy as np

from .._validation import Floats
from ..probability.tables import normalize_rows


@dataclass(frozen=True, eq=False)
class TopicState:
    """A fit after one iteration: counts with their pseudo-counts added, and the objective.

    `topic_words` (K, V) and `document_topics` (N, K) are λ and γ in variational EM. In Gibbs sampling,
    `assignments` holds each token's topic, document by document and within each in the order of the words.

    >>> from pgmcourse.topics import LDA
    >>> state = next(LDA(2, random_state=0).steps([[2, 0, 1], [0, 3, 0]]))
    >>> state.topic_words.shape, state.assignments.shape
    ((2, 3), (6,))
    """

    topic_words: Floats = field(repr=False)
    document_topics: Floats = field(repr=False)
    objective: float
    assignments: np.ndarray | None = field(default=None, repr=False)

    @property
    def topics(self) -> Floats:
        """φ: each row of `topic_words` over its sum."""
        return normalize_rows(self.topic_words)

    @property
    def shares(self) -> Floats:
        """θ: each row of `document_topics` over its sum."""
        return normalize_rows(self.document_topics)
