"""Search as a table (lecture 22): signals about a query and a document, as the rows of a ranker's data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import (
    Floats,
    aligned,
    as_count_rows,
    as_integer,
    as_numbers,
    labels_of,
    same_words,
    unknown,
)
from ..text import TfIdf
from .bm25 import BM25
from .cosine import cosine_scores
from .query_likelihood import query_log_likelihood


def match_scores(documents: Any, queries: Any, strength: float = 200.0) -> dict[str, Floats]:
    """Six signals from word counts, each of shape (queries, documents). Add your own to the dict.

    They are BM25, the tf-idf cosine, the query's log-likelihood with this smoothing `strength`, the share
    of the query's words that the document holds, the same share weighted by idf, and log(1 + length).

    >>> match_scores([[1, 1, 0], [0, 2, 1]], [[1, 1, 0]])["words matched"].tolist()
    [[1.0, 0.5]]
    """
    counts = as_count_rows(documents, "documents")
    asked = same_words(queries, counts, labels_of(documents))
    bm25, tf_idf = BM25().fit(counts), TfIdf().fit(counts)

    def share_matched(weights: Floats) -> Floats:
        wanted = asked.sign().multiply(weights).tocsr()
        return (wanted @ counts.sign().T).toarray() / np.maximum(wanted.sum(axis=1), 1e-300)[:, None]

    return {
        "BM25": bm25.scores(asked),
        "tf-idf cosine": cosine_scores(tf_idf.transform(counts), tf_idf.transform(asked)),
        "query likelihood": query_log_likelihood(counts, asked, strength),
        "words matched": share_matched(np.ones(counts.shape[1])),
        "idf matched": share_matched(bm25.idf_),
        "log length": np.tile(np.log1p(counts.sum(axis=1)), (asked.shape[0], 1)),
    }


def candidate_table(
    signals: Mapping[str, ArrayLike], n: int = 30, *, by: str = "BM25", rescale: bool = True
) -> pd.DataFrame:
    """A column for each signal, and a row for each of the n best documents of each query by the signal `by`.

    The index is (query, document), as positions. `rescale` stretches each signal to [0, 1] within each
    query, as LETOR does, since a score that is high for one query can be low for another.

    >>> candidate_table({"BM25": [[1, 5, 3]], "age": [[7, 8, 10]]}, n=2).to_dict("index")
    {(0, 1): {'BM25': 1.0, 'age': 0.0}, (0, 2): {'BM25': 0.0, 'age': 1.0}}
    """
    if not hasattr(signals, "items"):
        raise TypeError(f"signals must be a dict of tables, but got {type(signals).__name__}")
    tables = {name: as_numbers(values, f"the signal {name!r}", ndim=2) for name, values in signals.items()}
    if by not in tables:
        raise unknown("signal", by, tables)
    tables = {
        name: np.asarray(aligned(signals[name], repr(name), signals[by], repr(by)), float) for name in tables
    }
    # Rounded, so that the last bit, which differs between machines, does not settle a tie.
    levels = (tables[by] / (abs(tables[by]).max() or 1)).round(13)
    best = np.argsort(-levels, axis=1, kind="stable")[:, : as_integer(n, "n", minimum=1)]
    X = np.stack([np.take_along_axis(table, best, axis=1) for table in tables.values()], axis=2)
    if rescale:
        spread = np.ptp(X, axis=1, keepdims=True)
        X = (X - X.min(axis=1, keepdims=True)) / np.where(spread > 1e-13 * abs(X).max((0, 1)), spread, np.inf)
    rows = [np.arange(len(best)).repeat(best.shape[1]), best.ravel()]
    index = pd.MultiIndex.from_arrays(rows, names=["query", "document"])
    return pd.DataFrame(X.reshape(best.size, -1), index, list(tables))
