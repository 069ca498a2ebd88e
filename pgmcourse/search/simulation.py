"""Simulated pages and users (lecture 23): draw E, C and S down each page, so that the truth is known."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import Floats, as_integer, as_probabilities
from ._pages import Pages


def result_pages(
    rankings: Mapping[Any, Sequence[Any]],
    n_pages: int,
    *,
    shuffle: float = 0.0,
    random_state: int | np.random.Generator | None = None,
) -> pd.DataFrame:
    """`n_pages` showings of each query's ranking, as a log without clicks. `shuffle` is the share shuffled.

    >>> result_pages({"q": ["a", "b"]}, 2).iloc[-1].to_dict()
    {'session': 1, 'query': 'q', 'rank': 2, 'url': 'b'}
    """
    n_pages, share = as_integer(n_pages, "n_pages", minimum=1), as_probabilities(shuffle, "shuffle", ndim=0)
    if not rankings or not all(len(urls) and not isinstance(urls, str) for urls in rankings.values()):
        raise ValueError("rankings must give each query a list of one or more urls")
    rng, sizes = np.random.default_rng(random_state), np.array([len(urls) for urls in rankings.values()])
    shown = []
    for first, size in zip(sizes.cumsum() - sizes, sizes, strict=True):
        order, shuffled = np.tile(first + np.arange(size), (n_pages, 1)), rng.random(n_pages) < share
        order[shuffled] = rng.permuted(order[shuffled], axis=1)
        shown.append(order.ravel())
    result = np.concatenate(shown)
    columns = {
        "session": np.arange(len(sizes) * n_pages).repeat(sizes.repeat(n_pages)),
        "query": pd.Categorical(pd.Series(list(rankings)).repeat(sizes))[result],
        "rank": np.concatenate([np.tile(np.arange(1, size + 1), n_pages) for size in sizes]),
        "url": pd.Categorical(pd.Series([url for urls in rankings.values() for url in urls]))[result],
    }
    return pd.DataFrame(columns, copy=False)


def simulate_clicks(
    pages: pd.DataFrame,
    attractiveness: pd.Series | float,
    satisfaction: pd.Series | float = 0.0,
    gamma: float = 1.0,
    *,
    attention: ArrayLike = (1.0,),
    random_state: int | np.random.Generator | None = None,
) -> pd.DataFrame:
    """`pages` with a simulated user's `click`, and the `examined` and `satisfied` that no real log has.

    The user is that of `ClickDBN`. The two rates are Series by (query, url), or one number for all results.
    `attention[rank − 1]` is the chance of noticing a result on the way past it, and its last entry also holds
    for the ranks below. A user who overlooks results is one that the DBN does not assume.

    >>> simulate_clicks(result_pages({"q": ["a", "b"]}, 1), 1.0, satisfaction=1.0)["click"].tolist()
    [1, 0]
    """
    shown, rng = Pages(pages, clicks=False), np.random.default_rng(random_state)

    def happens(chance: Floats) -> np.ndarray:
        return rng.random(len(shown.rank)) < chance

    noticed = happens(as_probabilities(attention, "attention", ndim=1).take(shown.rank - 1, mode="clip"))
    click = noticed & happens(_by_row(attractiveness, "attractiveness", shown))
    satisfied = click & happens(_by_row(satisfaction, "satisfaction", shown))
    stops = satisfied | ~happens(as_probabilities(gamma, "gamma", ndim=0))
    above = stops.cumsum() - stops
    reached = above == shown.spread(above[shown.starts[:-1]])
    drawn = {"click": click, "examined": noticed, "satisfied": satisfied}
    return pages.assign(**{name: (each & reached).astype(int)[shown.row_of] for name, each in drawn.items()})


def _by_row(rates: pd.Series | float, name: str, pages: Pages) -> Floats:
    if not isinstance(rates, pd.Series):
        return as_probabilities(rates, name, ndim=0)
    if missing := [result for result in pages.results if result not in rates.index]:
        raise ValueError(f"{name} must be a Series by (query, url), but has no value for {missing[0]!r}")
    return as_probabilities(pages.lookup(rates, np.nan), name)
