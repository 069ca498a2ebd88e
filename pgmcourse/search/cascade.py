"""The cascade model (lecture 23): the user reads down the page, and stops at the first click.

a_u = clicks on u / times u was read
"""

from typing import Self

import numpy as np
import pandas as pd

from ._pages import Pages
from .click_model import Prior, ResultModel, prior_mean, rate


class CascadeModel(ResultModel):
    """The user reads until the first click and then stops: s = 1 and γ = 1. A second click is impossible.

    >>> log = pd.DataFrame({"session": 1, "query": "q", "rank": [1, 2], "url": ["a", "b"], "click": [1, 0]})
    >>> CascadeModel().fit(log).relevance_.round(2).tolist()
    [0.67, 0.5]
    """

    def __init__(self, attraction_prior: Prior = (1, 1)) -> None:
        self.attraction_prior = attraction_prior

    def fit(self, log: pd.DataFrame) -> Self:
        """Count each page down to its first click, and ignore the rest."""
        pages = Pages(log)
        above = pages.click.cumsum() - pages.click
        read = above == pages.spread(above[pages.starts[:-1]])
        a = rate(pages.total(pages.click & read), pages.total(read), self.attraction_prior)
        return self._keep(pages, a, np.ones(len(a)), 1, (prior_mean(self.attraction_prior), 1))
