"""Topic models (lectures 15 to 18).

Each takes a matrix of documents by words, sparse or dense. After `fit`, `components_` has a row for each
topic, `transform` describes any documents by their topics, and `top_words` names the topics. The
probabilistic ones, `mixtures.UnigramMixture` among them, share one `perplexity`.
"""

from .completion import completion_perplexity, split_documents
from .dictionary import Dictionary, DictionaryLearning
from .dynamic import DynamicTopics
from .folding_in import fold_in
from .kalman import Track, kalman_filter, kalman_smoother
from .lda import LDA
from .lsi import LSI
from .model import top_words
from .plsi import PLSI
from .state import TopicState
from .word_coherence import coherence

__all__ = [
    "LDA",
    "LSI",
    "PLSI",
    "Dictionary",
    "DictionaryLearning",
    "DynamicTopics",
    "TopicState",
    "Track",
    "coherence",
    "completion_perplexity",
    "fold_in",
    "kalman_filter",
    "kalman_smoother",
    "split_documents",
    "top_words",
]
