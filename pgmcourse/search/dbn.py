"""The click DBN (lecture 23), of Chapelle and Zhang: explain the silence below each last click, and divide.

Down to the last click, at rank m, nothing is hidden: E_i = 1, and no earlier click satisfied. Below it,

    β_i = (1 − a_i) (1 − γ + γ β_{i+1})        Z = s_m + (1 − s_m) (1 − γ + γ β_{m+1})
    α_{m+1} = (1 − s_m) γ                      α_{i+1} = α_i (1 − a_i) γ

E step: S̄_m = s_m / Z, and Ē_i = α_i β_i / Z for i > m. A page with no click has m at rank 1, and s_m = 0.
M step: a_u = Σ C_i / Σ Ē_i, s_u = Σ S̄_i / Σ C_i, and over the ranks i < T, γ = Σ Ē_{i+1} / Σ (Ē_i − S̄_i).
The priors add their pseudo-counts to the first two.

A tail is a page from rank m down. Pages with the same tail share one E step: `copies` counts them, and
`read_above` counts each result's readings above m, which are certain.
"""

import copy
import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy
from sklearn.utils.validation import check_is_fitted

from .._compiled import compiled
from .._validation import Floats, Integers, as_counts, as_probabilities, in_order_of, labels_of
from ..fitting import fit
from ._pages import Pages
from ._tails import Tails, distinct_tails, last_clicks
from .click_model import Prior, ResultModel, as_prior, log_click_chances, prior_mean, rate


class State(NamedTuple):
    a: Floats
    s: Floats
    gamma: float
    objective: float


def em(pages: Pages, gamma: float, learn_gamma: bool, a_prior: Prior, s_prior: Prior) -> Iterator[State]:
    """The parameters at the start and after each M step. Pages that end alike are explained only once."""
    tails, clicks, n_pages = distinct_tails(pages), pages.total(pages.click), len(pages.starts) - 1
    a, s = np.full(len(clicks), 0.5), np.full(len(clicks), 0.5)
    while True:
        E, S, log_Z = e_step(a, s, gamma, tails.result, tails.m, tails.ends, tails.clicked)
        log_p = _log_p_down_to_m(a, s, gamma, tails, clicks, a_prior, s_prior) + tails.copies @ log_Z
        yield State(a, s, gamma, float(log_p))

        # M step: heads over tosses, for each result.
        readings, satisfied = tails.read_above + tails.total(E), tails.total_at_m(S)
        a, s = rate(clicks, readings, a_prior), rate(satisfied, clicks, s_prior)
        if learn_gamma:
            steps_down = readings.sum() - n_pages  # every reading but that of rank 1
            last = tails.ends - 1  # the row of each tail's rank T, from which there is nowhere to go
            at_the_foot = tails.copies @ (E[last] - S * (tails.m == last))
            chances = readings.sum() - satisfied.sum() - at_the_foot  # Σ (Ē_i − S̄_i) over the ranks i < T
            gamma = float(rate(steps_down, chances, (0, 0)))


@compiled(inline=True)
def explain(
    a: Floats, s_m: float, gamma: float, u: Integers, m: int, end: int, E: Floats
) -> tuple[float, float]:
    """One page, whose row i shows result u[i]. Fills in Ē_i for m < i < end, and returns S̄_m and log Z."""
    if gamma == 1 and s_m == 0:  # nobody stops, so each Ē_i stays 1; Z could underflow on a long page
        log_Z = 0.0
        for i in range(m + 1, end):
            log_Z += math.log1p(-a[u[i]])
        return 0.0, log_Z
    beta = 1.0
    for i in range(end - 1, m, -1):
        beta = (1 - a[u[i]]) * (1 - gamma + gamma * beta)
        E[i] = beta  # kept here for the pass down
    Z = s_m + (1 - s_m) * (1 - gamma + gamma * beta)
    alpha = (1 - s_m) * gamma
    for i in range(m + 1, end):
        E[i] = min(alpha * E[i] / Z, 1.0)  # α_i β_i / Z, which rounding could lift above 1
        alpha *= (1 - a[u[i]]) * gamma
    return s_m / Z, math.log(Z)


@compiled()
def e_step(
    a: Floats, s: Floats, gamma: float, u: Integers, m: Integers, ends: Integers, clicked: np.ndarray
) -> tuple[Floats, Floats, Floats]:
    """Ē for each row, and S̄_m and log Z for each page. Page n's last click is in row m[n], if `clicked`."""
    E, S, log_Z = np.ones(len(u)), np.empty(len(m)), np.empty(len(m))
    for n in range(len(m)):
        s_m = s[u[m[n]]] * clicked[n]  # no click, no satisfaction
        S[n], log_Z[n] = explain(a, s_m, gamma, u, m[n], ends[n], E)
    return E, S, log_Z


def _log_p_down_to_m(
    a: Floats, s: Floats, gamma: float, tails: Tails, clicks: Floats, a_prior: Prior, s_prior: Prior
) -> float:
    """The log-probability of the tosses that were seen, with the pseudo-counts among them."""
    skips = tails.read_above + tails.read_at_m - clicks
    return float(
        np.sum(xlogy(clicks + a_prior[0], a) + xlog1py(skips + a_prior[1], -a))
        + np.sum(xlogy(s_prior[0], s) + xlog1py(tails.clicked_above + s_prior[1], -s))
        + xlogy(tails.read_above.sum(), gamma)
    )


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

    def _keep_state(self, pages: Pages, state: State, history: list[float], converged: bool) -> Self:
        self.history_, self.converged_ = history, converged
        unseen = prior_mean(self.attraction_prior), prior_mean(self.satisfaction_prior)
        return self._keep(pages, state.a, state.s, state.gamma, unseen)

    def _em(self, pages: Pages) -> Iterator[State]:
        gamma = 0.9 if self.gamma is None else float(as_probabilities(self.gamma, "gamma", ndim=0))
        if gamma == 0 and pages.last_click().max() > 1:
            raise ValueError("gamma=0 makes a click below the first rank impossible, but the log has one")
        priors = as_prior(self.attraction_prior), as_prior(self.satisfaction_prior)
        return em(pages, gamma, self.gamma is None, *priors)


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
    log_p = log_click_chances(a, s, gamma, pages.click, pages.starts, True)
    if (ruled_out := np.where(pages.click, log_p == -np.inf, log_p == 0)).any():
        rank = pages.rank[ruled_out.argmax()]
        raise ValueError(f"what happened at rank {rank} is impossible under these parameters")
    (m, clicked), satisfied = last_clicks(pages), np.zeros(len(a))
    examined, satisfied[m], _ = e_step(a, s, gamma, np.arange(len(a)), m, pages.starts[1:], clicked)
    attracted = np.where(pages.click, 1, a * (1 - examined))
    return pd.DataFrame({"examined": examined, "attracted": attracted, "satisfied": satisfied})
