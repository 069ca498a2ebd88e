"""The cosine score (lecture 16): q · d / (‖q‖ ‖d‖), which ignores a document's length."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.preprocessing import normalize

from .._validation import (
    Floats,
    as_numbers,
    in_order_of,
    labels_of,
    require_same_width,
)


def cosine_scores(documents: Any, queries: Any) -> Floats:
    """The cosine between each query and each document, of shape (queries, documents). A zero row scores 0.

    Both may be sparse or dense. One query may be given as a vector, and then the result is a vector.
    pandas objects are matched by label.

    >>> cosine_scores([[3, 4], [0, 0], [-1, 0]], [2, 0]).tolist()
    [0.6, 0.0, -1.0]
    """
    queries = in_order_of(labels_of(documents), queries, "queries and documents")
    documents = documents if issparse(documents) else as_numbers(documents, "documents", ndim=2)
    queries = queries if issparse(queries) else as_numbers(queries, "queries", ndim=(1, 2))
    rows = queries.reshape(-1, queries.shape[-1]) if issparse(queries) else np.atleast_2d(queries)
    asked, offered = normalize(rows), normalize(documents)
    require_same_width(asked, "queries", offered, "documents")
    scores = asked @ offered.T
    scores = scores.toarray() if issparse(scores) else np.asarray(scores)
    return scores[0] if np.ndim(queries) == 1 else scores
