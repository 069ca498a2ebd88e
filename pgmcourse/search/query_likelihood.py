"""Query likelihood (lecture 04): score a document by the probability that it gives to the query's words.

p(w | d) = (N_dw + α_w) / (N_d + α₀)
"""

from typing import Any

import numpy as np

from .._validation import Floats, as_count_rows, as_positive, labels_of, same_words


def query_log_likelihood(documents: Any, queries: Any, strength: float) -> Floats:
    """Σ log[(N_dw + α_w) / (N_d + α₀)] over the words w of a query, for each document d. Higher is better.

    `documents` holds the counts N_dw, with a row for each document and a column for each word.
    `queries` counts the same words in the same order: a row for each query, which gives scores of shape
    (queries, documents), or one vector, which gives a score for each document. Either may be dense or
    SciPy sparse; only the result is dense. The Dirichlet prior has α_w = α₀ m_w, where α₀ is `strength`
    and m_w is the word's share of all the documents together. pandas objects are matched by label.

    - A repeated query word counts each time, with the same probability.
    - A word that no document has gets, in all of them, the probability that the rarest word would have if
      the longest document lacked it. So it changes no ranking, and is never likelier than a known word.
    - An empty document is scored by the prior alone, so it can beat one that lacks the query's words.

    >>> documents = [[3, 1, 0], [0, 2, 2]]
    >>> np.exp(query_log_likelihood(documents, [1, 0, 0], strength=8)).round(3)
    array([0.5 , 0.25])
    """
    counts = as_count_rows(documents, "documents")
    wanted = same_words(queries, counts, labels_of(documents))
    strength = float(as_positive(strength, "strength", ndim=0))
    if not counts.sum():
        raise ValueError("documents are all empty, so there are no word frequencies to smooth towards")

    totals = counts.sum(axis=0)
    known = totals > 0
    n_unknown = wanted @ ~known
    counts, wanted, alpha = counts[:, known], wanted[:, known], strength * totals[known] / totals.sum()

    # log(N_dw + α_w) = log(1 + N_dw / α_w) + log α_w, and the first term is 0 for an absent word.
    scores = (wanted @ counts.multiply(1 / alpha).log1p().T).toarray()
    scores += (wanted @ np.log(alpha))[:, None]
    scores -= np.outer(wanted.sum(axis=1), np.log(counts.sum(axis=1) + strength))
    scores += n_unknown[:, None] * np.log(alpha.min() / (counts.sum(axis=1).max() + strength))
    return scores[0] if np.ndim(queries) == 1 else scores
