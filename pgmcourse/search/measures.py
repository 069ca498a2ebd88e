"""Measures of a ranking (lectures 16 and 22): NDCG for grades, and average precision for yes or no.

DCG = Σ_{i ≤ k} (2^g_i − 1) / log₂(i + 1),    NDCG = DCG / the DCG of the best order
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import (
    Integers,
    aligned,
    as_binary,
    as_counts,
    as_integer,
    as_numbers,
    in_order_of,
    labels_of,
    unmasked,
)


def ndcg(grades: ArrayLike, scores: ArrayLike, k: int | None = 10) -> float:
    """For one query, Σ_{i ≤ k} (2^grade_i − 1) / log₂(i + 1) in order of score, over the best possible sum.

    Tied documents share their ranks' discounts equally, which is the mean over all their orders, so the
    input's order earns nothing. With nothing relevant the result is 0. `k=None` counts every rank.

    >>> round(ndcg([0, 1], [0.9, 0.1]), 3)  # 1 / log₂ 3
    0.631
    """
    marks = as_counts(grades, "grades", ndim=1)
    badness = -as_numbers(aligned(scores, "scores", grades, "grades"), "scores")
    gains = np.exp2(marks - marks.max()) - np.exp2(-marks.max())  # rescaled, so that no grade overflows
    discounts = 1 / np.log2(np.arange(len(marks)) + 2)
    discounts[len(marks) if k is None else as_integer(k, "k", minimum=1) :] = 0
    _, tie, sizes = np.unique(badness, return_inverse=True, return_counts=True)
    shared = np.add.reduceat(discounts, sizes.cumsum() - sizes) / sizes
    best = np.sort(gains)[::-1] @ discounts
    return min(float(gains @ shared[tie] / best), 1.0) if best else 0.0


def ndcg_by_query(grades: ArrayLike, scores: ArrayLike, queries: ArrayLike, k: int | None = 10) -> pd.Series:
    """`ndcg` for each query. `queries` says which one each row belongs to, and rows may come in any order.

    >>> ndcg_by_query([1, 0, 0, 0], [2, 1, 2, 1], ["a", "a", "b", "b"]).to_dict()
    {'a': 1.0, 'b': 0.0}
    """
    marks = as_counts(grades, "grades", ndim=1)
    values = as_numbers(aligned(scores, "scores", grades, "grades"), "scores")
    names, groups = rows_by_query(in_order_of(labels_of(grades), queries, "queries and grades"), len(marks))
    return pd.Series([ndcg(marks[rows], values[rows], k) for rows in groups], names, name="ndcg")


def average_precision(relevant: ArrayLike, scores: ArrayLike) -> float:
    """For one query, the mean over the relevant documents of the precision among those that score as high.

    `relevant` holds 1 or 0 for each document. Tied documents all get the precision at the end of their tie,
    so the input's order earns nothing. With nothing relevant the result is 0.

    >>> round(average_precision([1, 0, 1], [0.9, 0.5, 0.1]), 3)  # (1/1 + 2/3) / 2
    0.833
    """
    marks = as_binary(relevant, "relevant")
    badness = -as_numbers(aligned(scores, "scores", relevant, "relevant"), "scores")
    wanted = np.sort(badness[marks == 1])
    found, shown = (np.searchsorted(among, wanted, side="right") for among in (wanted, np.sort(badness)))
    return float(np.mean(found / shown)) if len(wanted) else 0.0


def rows_by_query(queries: ArrayLike, n_rows: int) -> tuple[pd.Index, list[Integers]]:
    codes, names = pd.Series(unmasked(queries)).factorize()
    if len(codes) != n_rows or (codes < 0).any():
        raise ValueError(
            f"queries must name a query for each of the {n_rows:,} rows, but names {sum(codes >= 0):,}"
        )
    return names.rename("query"), np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
