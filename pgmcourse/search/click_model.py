"""Predicting clicks (lecture 23): what all the click models share.

Each is one user with some parameters fixed. The user reads down the page, clicks a result with chance a, is
then satisfied and stops with chance s, and otherwise reads on with chance γ:

    p(C_i = 1) = p(E_i = 1) a_i,    p(E_{i+1} = 1) = p(E_i = 1) (1 − a_i s_i) γ
"""

import math
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._compiled import compiled
from .._validation import Floats, Integers, as_counts
from ._pages import Pages

Prior = tuple[float, float]  # pseudo-counts of yes and of no


@compiled()
def log_click_chances(
    a: Floats, s: Floats, gamma: float, click: np.ndarray, starts: Integers, given_clicks: bool
) -> Floats:
    """log p(C_i = 1) for each row, given the clicks above it or given nothing."""
    log_p = np.empty(len(a))
    for n in range(len(starts) - 1):
        log_e = 0.0  # log p(E_i = 1)
        for i in range(starts[n], starts[n + 1]):
            log_p[i] = log_e + math.log(a[i])
            if not given_clicks:
                log_e += math.log1p(-a[i] * s[i])
            elif click[i]:
                log_e = math.log1p(-s[i])
            elif log_e < 0:  # a skip hints that the user has gone
                log_e += math.log1p(-a[i]) - math.log1p(-math.exp(log_p[i]))
            log_e = min(log_e, 0.0) + math.log(gamma)
    return log_p


class ClickModel(BaseEstimator):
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
        log_p = self._log_outcomes(pages, given_clicks)
        means = np.bincount(pages.rank - 1, log_p) / np.bincount(pages.rank - 1)
        return pd.Series(np.exp(-means), pd.RangeIndex(1, len(means) + 1, name="rank"))

    def _log_outcomes(self, pages: Pages, given_clicks: bool) -> Floats:
        log_p = self._log_chances(pages, given_clicks)
        with np.errstate(divide="ignore"):
            return np.where(pages.click, log_p, np.log1p(-np.exp(log_p)))

    def _log_chances(self, pages: Pages, given_clicks: bool) -> Floats:
        check_is_fitted(self)
        return log_click_chances(*self._user(pages), pages.click, pages.starts, given_clicks)

    def _user(self, pages: Pages) -> tuple[Floats, Floats, float]:
        """a and s for each row, and γ."""
        raise NotImplementedError


class ResultModel(ClickModel):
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
    heads, tails = as_prior(prior)
    total = np.asarray(chances + (heads + tails))
    return np.minimum(np.divide(yes + heads, total, out=np.full(total.shape, 0.5), where=total > 0), 1)


def as_prior(prior: Prior) -> Prior:
    if (pseudo := as_counts(prior, "a prior")).shape != (2,):
        raise ValueError(f"a prior must be two pseudo-counts, of yes and of no, but got {prior!r}")
    return pseudo[0], pseudo[1]


def prior_mean(prior: Prior) -> float:
    return float(rate(0, 0, prior))
