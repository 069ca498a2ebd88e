"""The dynamic Bayesian network of Chapelle and Zhang (2009), with exact posteriors and exact EM.

Down to a page's last click nothing is hidden: every result was read, and no earlier click satisfied. Only
the silence below it needs explaining. A page with no click is the same from its first result, with s = 0.
"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, Integers, as_counts, as_probabilities, in_order_of, labels_of
from ..fitting import fit
from ._pages import Pages
from ._tails import distinct_tails
from .click_models import Prior, ResultModel, prior_mean, rate


@dataclass(frozen=True, eq=False)
class _State:
    a: Floats
    s: Floats
    gamma: float
    objective: float


class ClickDBN(ResultModel):
    """A result that is read is clicked with chance a. A click satisfies with chance s, and the user stops.
    Otherwise the next result is read with chance γ. `relevance_` is a · s.

    `gamma=None` learns γ. Each prior is two pseudo-counts, of yes and of no, which decide the estimates of
    rare results. `history_` holds the log-likelihood plus the pseudo-counts' own, after each M step.

    >>> log = pd.DataFrame({"session": 1, "query": "q", "rank": [1, 2], "url": ["a", "b"], "click": [1, 0]})
    >>> ClickDBN(gamma=0.9).fit(log).relevance_.round(2).to_dict()
    {('q', 'a'): 0.37, ('q', 'b'): 0.22}
    """

    def __init__(
        self,
        gamma: float | None = None,
        *,
        attraction_prior: Prior = (1, 1),
        satisfaction_prior: Prior = (1, 1),
        max_iter: int = 200,
        tol: float = 1e-8,
    ) -> None:
        self.gamma, self.max_iter, self.tol = gamma, max_iter, tol
        self.attraction_prior, self.satisfaction_prior = attraction_prior, satisfaction_prior

    def fit(self, log: pd.DataFrame) -> Self:
        """Run EM from a = s = ½ and γ = 0.9. `log` has the columns session, query, rank, url, click."""
        pages = Pages(log)
        run = fit(islice(self._em(pages), 1, None), max_iter=self.max_iter, tol=self.tol, name="click DBN")
        return self._keep_state(pages, run.state, run.history_, run.converged_)

    def steps(self, log: pd.DataFrame) -> Iterator[Self]:
        """A fitted copy of the model at the start and after each M step, without end."""
        pages, history = Pages(log), []
        for state in self._em(pages):
            history.append(state.objective)
            yield copy.copy(self)._keep_state(pages, state, history[1:], converged=False)

    def posteriors(self, log: pd.DataFrame) -> pd.DataFrame:
        """p(examined), p(attracted) and p(satisfied) for each row of a log, given all its page's clicks."""
        check_is_fitted(self)
        pages = Pages(log)
        return _posteriors(pages, *self._user(pages)).iloc[pages.row_of].set_axis(log.index)

    def _keep_state(self, pages: Pages, state: _State, history: list[float], converged: bool) -> Self:
        self.history_, self.converged_ = history, converged
        unseen = prior_mean(self.attraction_prior), prior_mean(self.satisfaction_prior)
        return self._keep(pages, state.a, state.s, state.gamma, unseen)

    def _em(self, pages: Pages) -> Iterator[_State]:
        from ._click_loops import explain_pages  # numba is slow to import

        gamma = 0.9 if self.gamma is None else float(as_probabilities(self.gamma, "gamma", ndim=0))
        (anchors, clicked), ends, R = _anchors(pages), pages.starts[1:], len(pages.results)
        clicks, certain = pages.total(pages.click), pages.total(_certainly_read(pages, anchors))
        returns, went_on = clicks - np.bincount(pages.result[anchors], clicked, R), certain.sum() - len(ends)
        if gamma == 0 and went_on:
            raise ValueError("gamma=0 makes a click below the first rank impossible, but the log has one")
        a, s = np.full(R, 0.5), np.full(R, 0.5)
        a_prior, s_prior = self.attraction_prior, self.satisfaction_prior
        prior_mean(a_prior), prior_mean(s_prior)  # checked before they are used
        tails = distinct_tails(pages, anchors, clicked)
        while True:
            silences, reads, pleased, choices = explain_pages(a, s, gamma, *tails)
            seen = _log_bernoulli(a, clicks, certain - clicks, a_prior) + _log_bernoulli(
                s, 0, returns, s_prior
            )
            yield _State(a, s, gamma, float(seen + xlogy(went_on, gamma) + silences))
            # Whether an unread result would have attracted is a barren node, so it is summed out.
            a, s = rate(clicks, certain + reads, a_prior), rate(pleased, clicks, s_prior)
            if self.gamma is None:
                gamma = float(rate(went_on + reads.sum(), went_on + choices, (0, 0)))


def page_posteriors(
    clicks: ArrayLike, attractiveness: ArrayLike, satisfaction: ArrayLike, gamma: float
) -> pd.DataFrame:
    """For one page and known parameters: p(examined), p(attracted) and p(satisfied) at each rank.

    >>> page_posteriors([1, 0], [0.5, 0.5], [0.5, 0.5], gamma=1).round(2).to_dict("list")
    {'examined': [1.0, 0.33], 'attracted': [1.0, 0.33], 'satisfied': [0.67, 0.0]}
    """
    c = as_counts(clicks, "clicks", ndim=1)
    a, s = (
        as_probabilities(in_order_of(labels_of(clicks), rates, f"{name} and clicks"), name)
        for name, rates in [("attractiveness", attractiveness), ("satisfaction", satisfaction)]
    )
    if not c.shape == a.shape == s.shape:
        raise ValueError(f"clicks has {len(c)} results, so attractiveness and satisfaction need as many")
    ranks = pd.RangeIndex(1, len(c) + 1, name="rank")
    page = Pages(pd.DataFrame({"session": 0, "query": 0, "rank": ranks, "url": ranks, "click": c}))
    return _posteriors(page, a, s, float(as_probabilities(gamma, "gamma", ndim=0))).set_axis(ranks)


def _posteriors(pages: Pages, a: Floats, s: Floats, gamma: float) -> pd.DataFrame:
    """Here `a` and `s` have a value for each row."""
    from ._click_loops import explain_pages, log_click_chances

    log_p = log_click_chances(a, s, gamma, pages.click, pages.starts, True)
    if (ruled_out := np.where(pages.click, log_p == -np.inf, log_p == 0)).any():
        rank = pages.rank[ruled_out.argmax()]
        raise ValueError(f"what happened at rank {rank} is impossible under these parameters")
    (anchors, clicked), rows, ends = _anchors(pages), np.arange(len(a)), pages.starts[1:]
    _, reads, satisfied, _ = explain_pages(a, s, gamma, rows, anchors, clicked, ends, np.ones(len(ends)))
    examined = _certainly_read(pages, anchors) + reads
    attracted = np.where(pages.click, 1, a * (1 - examined))
    return pd.DataFrame({"examined": examined, "attracted": attracted, "satisfied": satisfied})


def _anchors(pages: Pages) -> tuple[Integers, np.ndarray]:
    """Each page's last row that was certainly read, and whether it was clicked."""
    last = pages.last_click()
    return pages.starts[:-1] + np.maximum(last, 1) - 1, last > 0


def _certainly_read(pages: Pages, anchors: Integers) -> Floats:
    return (pages.rank <= pages.spread(pages.rank[anchors])).astype(float)


def _log_bernoulli(p: Floats, yes: Floats | float, no: Floats, prior: Prior) -> float:
    return np.sum(xlogy(yes + prior[0], p) + xlog1py(no + prior[1], -p))
