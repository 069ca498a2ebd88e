"""The simplified DBN (lecture 23): set γ = 1, declare that the last click satisfied, and count.

a_u = clicks on u / showings at or above the last click,    s_u = times u was the last click / clicks on u
"""

from typing import Self

import pandas as pd

from ._pages import Pages
from .click_model import Prior, ResultModel, prior_mean, rate


class SimplifiedDBN(ResultModel):
    """γ = 1, and the last click is taken to have satisfied. Nothing is then hidden, so counting is enough.

    >>> log = pd.DataFrame({"session": 1, "query": "q", "rank": [1, 2], "url": ["a", "b"], "click": [1, 1]})
    >>> SimplifiedDBN().fit(log).satisfaction_.round(2).tolist()
    [0.33, 0.67]
    """

    def __init__(self, attraction_prior: Prior = (1, 1), satisfaction_prior: Prior = (1, 1)) -> None:
        self.attraction_prior, self.satisfaction_prior = attraction_prior, satisfaction_prior

    def fit(self, log: pd.DataFrame) -> Self:
        """Count each page down to its last click. A page with no click was read to the end."""
        pages = Pages(log)
        last, clicks = pages.spread(pages.last_click()), pages.total(pages.click)
        a = rate(clicks, pages.total((pages.rank <= last) | (last == 0)), self.attraction_prior)
        s = rate(pages.total(pages.rank == last), clicks, self.satisfaction_prior)
        unseen = prior_mean(self.attraction_prior), prior_mean(self.satisfaction_prior)
        return self._keep(pages, a, s, 1, unseen)
