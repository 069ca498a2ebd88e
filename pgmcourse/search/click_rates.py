"""Click rates (lecture 23): clicks over showings, as if every result were read. They are the baselines."""

from typing import Self

import numpy as np
import pandas as pd

from .._validation import Floats
from ._pages import Pages
from .click_model import ClickModel, Prior, ResultModel, prior_mean, rate


class ClickRate(ResultModel):
    """Clicks over views for each result, as if every result were read. Its `relevance_` is that rate.

    >>> log = pd.DataFrame({"session": 1, "query": "q", "rank": [1, 2], "url": ["a", "b"], "click": [1, 0]})
    >>> ClickRate().fit(log).relevance_.round(2).tolist()
    [0.67, 0.33]
    """

    def __init__(self, attraction_prior: Prior = (1, 1)) -> None:
        self.attraction_prior = attraction_prior

    def fit(self, log: pd.DataFrame) -> Self:
        """Count. `log` has the columns session, query, rank (from 1), url and click."""
        pages = Pages(log)
        a = rate(pages.total(pages.click), pages.total(None), self.attraction_prior)
        self._keep(pages, a, np.zeros(len(a)), 1, (prior_mean(self.attraction_prior), 0))
        self.relevance_ = self.attractiveness_.rename("relevance")
        return self


class RankClickRate(ClickModel):
    """Clicks over views at each rank, whatever was shown there. It is a baseline, with `rates_` by rank.

    >>> log = pd.DataFrame({"session": 1, "query": "q", "rank": [1, 2], "url": ["a", "b"], "click": [1, 0]})
    >>> RankClickRate().fit(log).rates_.round(2).to_dict()
    {1: 0.67, 2: 0.33}
    """

    def __init__(self, prior: Prior = (1, 1)) -> None:
        self.prior = prior

    def fit(self, log: pd.DataFrame) -> Self:
        """Count. A rank below all those of this log will get the lowest one's rate."""
        pages = Pages(log)
        rates = rate(np.bincount(pages.rank - 1, pages.click), np.bincount(pages.rank - 1), self.prior)
        self.rates_ = pd.Series(rates, pd.RangeIndex(1, len(rates) + 1, name="rank"))
        return self

    def _user(self, pages: Pages) -> tuple[Floats, Floats, float]:
        return self.rates_.to_numpy().take(pages.rank - 1, mode="clip"), np.zeros(len(pages.rank)), 1.0
