"""EM for a Bayesian network (lecture 14): where a value is missing, count what is expected in its place.

E step: N_uk = Σ_n p(parents = u, x_i = k | what row n shows)        M step: θ_uk ∝ N_uk + α_uk
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..._validation import Floats
from ...fitting import fit_best
from ..bayesian import BayesianNetwork
from ..errors import require_possible
from ..factor import Factor, Variable
from ..inference.rows import RowInference
from ..records import DeclaredStates
from .learned import Learned
from .parameters import Pseudocount, Structure, TableEstimator, Unseen, rows_from, structure_and_records


def em(problem: "_Problem", tables: list[Floats]) -> Iterator["EMState"]:
    """The start, and then the state after each M step, without end."""
    alphas = problem.estimator.pseudocounts(tables)
    while True:
        log_p_rows, counts = problem.inference.expected_counts(tables)  # the E step
        require_possible(log_p_rows, problem.table.index)
        log_prior = sum(xlogy(alpha, theta).sum() for alpha, theta in zip(alphas, tables, strict=True))
        yield EMState(float(log_p_rows.sum() + log_prior), tables, problem.estimator)
        tables = problem.estimator.tables(counts)  # the M step


@dataclass(frozen=True, eq=False)
class EMState:
    """The tables after an M step. `objective` is the log-likelihood of what was seen, plus Σ α log θ.

    >>> from pgmcourse.networks import BayesianNetwork
    >>> coin = BayesianNetwork({"x": ["H", "T"]}, {}, {"x": [0.5, 0.5]})
    >>> round(next(em_steps(coin, pd.DataFrame({"x": ["H", None]}))).objective, 3)  # log ½ + log 1
    -0.693
    """

    objective: float
    _tables: list[Floats] = field(repr=False)
    _estimator: TableEstimator = field(repr=False)

    @property
    def network(self) -> BayesianNetwork:
        """The network with these tables."""
        return self._estimator.network(self._tables)


def expected_counts(network: BayesianNetwork, table: pd.DataFrame) -> dict[Variable, Factor]:
    """The E step: for each variable, Σ_n p(it and its parents | what row n shows), shaped like its table.

    >>> net = BayesianNetwork({"coin": ["H", "T"]}, {}, {"coin": [0.25, 0.75]})
    >>> expected_counts(net, pd.DataFrame({"coin": ["H", None]}))["coin"].values.tolist()
    [1.25, 0.75]
    """
    inference = network._for_rows(table)
    logs, counts = inference.expected_counts([factor.values for factor in network.factors])
    require_possible(logs, table.index)
    return {f.variables[-1]: Factor(f.states, N) for f, N in zip(network.factors, counts, strict=True)}


def fit_em(
    graph: Structure,
    table: pd.DataFrame,
    pseudocount: Pseudocount = 0.0,
    *,
    strength: float = 0.0,
    unseen: Unseen = "error",
    states: DeclaredStates = None,
    n_init: int = 1,
    max_iter: int = 200,
    tol: float = 1e-6,
    random_state: int | np.random.Generator | None = None,
) -> Learned[BayesianNetwork]:
    """`fit_parameters` for a table with missing values, by EM. The best of `n_init` runs is kept.

    A variable of `graph` that has no column is hidden, and `states` must list its states. Each run starts
    from tables drawn around the counts that the table does show. Values must be missing at random: whether
    one is missing may depend on what was seen, but not on the value itself.

    >>> import networkx as nx
    >>> rows = pd.DataFrame({"a": [0, 0, 1, 1, None], "b": [0, 0, 1, 1, 1]})
    >>> fit_em(nx.DiGraph([("a", "b")]), rows, random_state=0).network.posterior("a").round(2).tolist()
    [0.4, 0.6]
    """
    problem = _Problem(graph, table, pseudocount, strength, unseen, states)
    best = fit_best(
        lambda rng: islice(em(problem, problem.random_tables(rng)), 1, None),
        n_init=n_init,
        max_iter=max_iter,
        tol=tol,
        random_state=random_state,
        name="EM",
    )
    return Learned(best.state.network, best.history_, best.converged_)


def em_steps(
    start: BayesianNetwork, table: pd.DataFrame, pseudocount: Pseudocount = 0.0, *, unseen: Unseen = "error"
) -> Iterator[EMState]:
    """EM from the tables of a given network, without end: the start, then the state after each M step.

    >>> coin = BayesianNetwork({"x": ["H", "T"]}, {}, {"x": [0.5, 0.5]})
    >>> steps = em_steps(coin, pd.DataFrame({"x": ["H", None]}))
    >>> [round(next(steps).network.probability({"x": "H"}), 3) for _ in range(3)]
    [0.5, 0.75, 0.875]
    """
    return em(_Problem(start, table, pseudocount, 0, unseen, None), [f.values for f in start.factors])


class _Problem:
    def __init__(
        self,
        graph: Structure,
        table: pd.DataFrame,
        pseudocount: Pseudocount,
        strength: float,
        unseen: Unseen,
        states: DeclaredStates,
    ) -> None:
        parents, records = structure_and_records(graph, table, states, holes=True)
        self.estimator = TableEstimator(parents, records.states, pseudocount, strength, unseen)
        self._seen = [records.counts(family) for family in self.estimator.families]
        self.inference, self.table = RowInference(self.estimator.families, records), table

    def random_tables(self, rng: np.random.Generator) -> list[Floats]:
        return [rows_from(rng.gamma(counts + 1)) for counts in self._seen]  # a Dirichlet draw for each row
