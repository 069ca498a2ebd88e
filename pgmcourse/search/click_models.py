"""Click models that are fitted by counting, and the predictions that all click models share.

Each is one user with some parameters fixed. The user reads down the page, clicks a result with chance a, is
then satisfied and stops with chance s, and otherwise reads on with chance γ.
"""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_counts
from ._pages import Pages

Prior = tuple[float, float]  # pseudo-counts of yes and of no


class _Predictor(BaseEstimator):
    def click_probabilities(self, log: pd.DataFrame, *, given_clicks: bool = True) -> pd.Series:
        """p(click) for each row of a log, given the clicks above it on its page, or before any is seen."""
        pages = Pages(log, clicks=given_clicks)
        return pd.Series(np.exp(self._log_chances(pages, given_clicks))[pages.row_of], log.index)

    def log_likelihood(self, log: pd.DataFrame) -> float:
        """Σ log p(a page's clicks). It is −inf if the model rules out something that happened."""
        return float(self._log_outcomes(Pages(log), given_clicks=True).sum())

    def perplexity(self, log: pd.DataFrame, *, given_clicks: bool = True) -> float:
        """exp(−mean log p(what happened)) over the results shown: 1 is perfect, and a coin scores 2.

        A result that was not in the training log gets the means of the priors.
        """
        return float(np.exp(-self._log_outcomes(Pages(log), given_clicks).mean()))

    def perplexity_by_rank(self, log: pd.DataFrame, *, given_clicks: bool = True) -> pd.Series:
        """`perplexity` at each rank. Many papers report the mean of these, with `given_clicks=False`."""
        pages = Pages(log)
        means = np.bincount(pages.rank - 1, self._log_outcomes(pages, given_clicks)) / np.bincount(
            pages.rank - 1
        )
        return pd.Series(np.exp(-means), pd.RangeIndex(1, len(means) + 1, name="rank"))

    def _log_outcomes(self, pages: Pages, given_clicks: bool) -> Floats:
        log_p = self._log_chances(pages, given_clicks)
        with np.errstate(divide="ignore"):
            return np.where(pages.click, log_p, np.log1p(-np.exp(log_p)))

    def _log_chances(self, pages: Pages, given_clicks: bool) -> Floats:
        from ._click_loops import log_click_chances  # numba is slow to import

        check_is_fitted(self)
        return log_click_chances(*self._user(pages), pages.click, pages.starts, given_clicks)

    def _user(self, pages: Pages) -> tuple[Floats, Floats, float]:
        """a and s for each row, and γ."""
        raise NotImplementedError


class ResultModel(_Predictor):
    """Has `gamma_`, and `attractiveness_`, `satisfaction_` and `relevance_` as Series by (query, url)."""

    def _keep(self, pages: Pages, a: Floats, s: Floats, gamma: float, unseen: tuple[float, float]) -> Self:
        self.attractiveness_ = pd.Series(a, pages.results, name="attractiveness")
        self.satisfaction_ = pd.Series(s, pages.results, name="satisfaction")
        self.relevance_ = pd.Series(a * s, pages.results, name="relevance")
        self.gamma_, self._unseen = float(gamma), unseen
        return self

    def _user(self, pages: Pages) -> tuple[Floats, Floats, float]:
        a, s = self._unseen
        return pages.lookup(self.attractiveness_, a), pages.lookup(self.satisfaction_, s), self.gamma_


def rate(yes: np.ndarray | float, chances: np.ndarray | float, prior: Prior) -> Floats:
    """(yes + its pseudo-count) / (chances + both pseudo-counts). With nothing to go on it is ½."""
    if (pseudo := as_counts(prior, "a prior")).shape != (2,):
        raise ValueError(f"a prior must be two pseudo-counts, of yes and of no, but got {prior!r}")
    total = np.asarray(chances + pseudo.sum())
    return np.minimum(np.divide(yes + pseudo[0], total, out=np.full(total.shape, 0.5), where=total > 0), 1)


def prior_mean(prior: Prior) -> float:
    return float(rate(0, 0, prior))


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


class RankClickRate(_Predictor):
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
        return self._keep(
            pages, a, s, 1, (prior_mean(self.attraction_prior), prior_mean(self.satisfaction_prior))
        )
