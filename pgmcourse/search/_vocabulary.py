"""Queries and documents must count the same words."""

from typing import Any

import pandas as pd


def words_of(documents: Any) -> pd.Index | None:
    return documents.columns if isinstance(documents, pd.DataFrame) else None


def in_order_of(words: pd.Index | None, queries: Any) -> Any:
    """`queries` with its columns in the documents' order, if both have labels."""
    if words is None or not isinstance(queries, pd.Series | pd.DataFrame) or queries.axes[-1].equals(words):
        return queries
    own = queries.axes[-1]
    if own.has_duplicates or words.has_duplicates:
        raise ValueError("queries or documents name a word twice, so they cannot be matched")
    if len(unmatched := own.symmetric_difference(words, sort=False)):
        raise ValueError(f"queries and documents must have the same words, but only one has {unmatched[0]!r}")
    return queries.reindex(words, axis=queries.ndim - 1)


def require_same_words(queries: Any, documents: Any) -> None:
    if queries.shape[1] != documents.shape[1]:
        raise ValueError(
            f"queries has {queries.shape[1]:,} columns, but documents has {documents.shape[1]:,}"
        )
