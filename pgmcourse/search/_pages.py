"""A click log as arrays: the rows of each result page side by side, in order of rank."""

from typing import Any

import numpy as np
import pandas as pd

from .._validation import Floats, Integers, as_counts, require

_COLUMNS = ["session", "query", "rank", "url", "click"]


class Pages:
    """Page n has the rows from `starts[n]` up to `starts[n + 1]`. Row i shows `results[result[i]]`.

    A page is one query in one session. A row that is given twice counts once. `row_of` says which row each
    line of the log became.
    """

    def __init__(self, log: pd.DataFrame, clicks: bool = True) -> None:
        _require_columns(log, _COLUMNS if clicks else _COLUMNS[:-1])
        (query, queries), (url, urls) = _codes(log, "query", sort=True), _codes(log, "url", sort=True)
        page = _page_numbers(_codes(log, "session")[0], query)
        result, pairs = pd.factorize(query * len(urls) + url, sort=True)
        del query, url  # a long log has little room for spare columns
        self.results = pd.MultiIndex([queries, urls], divmod(pairs, len(urls)), names=["query", "url"])
        rank = _ranks(log)
        kept, self.row_of = _in_order(page * (rank.max() + 1) + rank)
        self.result, self.rank, page = result[kept], rank[kept], page[kept]
        self.starts = np.append(0, np.bincount(page).cumsum())
        if (clash := self.result[self.row_of] != result).any():
            raise _bad_page(log, clash.argmax(), "shows two urls at rank {rank}")
        if (self.rank[self.starts[1:] - 1] != np.diff(self.starts)).any():
            gap = self.rank != np.arange(1, len(page) + 1) - self.starts[page]
            line = np.arange(len(log))[kept][gap.argmax()]
            raise _bad_page(
                log, line, "has no row for the rank above {rank}. List every result, clicked or not"
            )
        self.click = np.zeros(len(page), bool)
        if clicks:
            clicked = as_counts(log["click"], "the column 'click'") > 0
            self.click[clicked if isinstance(self.row_of, slice) else self.row_of[clicked]] = True

    def total(self, weights: Any) -> Floats:
        """The sum of a value over the rows of each result."""
        return np.bincount(self.result, weights, len(self.results)).astype(float)

    def last_click(self) -> Integers:
        """For each page, the rank of its lowest click, or 0."""
        return np.maximum.reduceat(self.rank * self.click, self.starts[:-1])

    def spread(self, by_page: Any) -> Any:
        """A value for each page, repeated for each of its rows."""
        return by_page.repeat(np.diff(self.starts))

    def lookup(self, values: pd.Series, default: float) -> Floats:
        """A Series by (query, url), as a value for each row."""
        return values.reindex(self.results, fill_value=default).to_numpy(float)[self.result]


def _require_columns(log: Any, columns: list[str]) -> None:
    if not isinstance(log, pd.DataFrame):
        raise TypeError(f"log must be a DataFrame with the columns {', '.join(columns)}")
    if missing := [name for name in columns if name not in log]:
        raise ValueError(f"log has no column {missing[0]!r}. It needs {', '.join(columns)}")
    if log.empty:
        raise ValueError("log is empty")


def _codes(log: pd.DataFrame, column: str, sort: bool = False) -> tuple[Integers, pd.Index]:
    codes, names = log[column].factorize(sort=sort)
    if codes.min() < 0:
        raise ValueError(f"log has no {column} in the row labelled {log.index[codes.argmin()]}")
    return codes, pd.Index(names.to_numpy(), tupleize_cols=False)


def _page_numbers(session: Integers, query: Integers) -> Integers:
    """In order of appearance. A page's rows are usually together, so only the first of a run is looked up."""
    firsts = np.flatnonzero(np.append(True, (session[1:] != session[:-1]) | (query[1:] != query[:-1])))
    numbers = pd.factorize(session[firsts] * (query.max() + 1) + query[firsts])[0]
    return numbers.repeat(np.diff(firsts, append=len(session)))


def _ranks(log: pd.DataFrame) -> Integers:
    rank = as_counts(log["rank"], "the column 'rank'")
    require((rank >= 1) & (rank == rank.round()), rank, "the column 'rank'", "hold whole numbers from 1")
    return np.minimum(rank, len(log) + 1).astype(np.intp)  # anything larger leaves a gap just the same


def _in_order(keys: Integers) -> tuple[Any, Any]:
    """The first line with each key, in order of key, and the way back. A sorted log needs no copies."""
    if (keys[1:] > keys[:-1]).all():
        return slice(None), slice(None)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _bad_page(log: pd.DataFrame, line: Any, fault: str) -> ValueError:
    session, query, rank = (log[name].iloc[[line]].tolist()[0] for name in _COLUMNS[:3])
    return ValueError(f"session {session!r}, query {query!r}, {fault.format(rank=rank)}")
