"""Linear-Gaussian networks (lecture 26): x_i = b_i + Σ_j W_ij x_j + ε_i, with ε_i ~ N(0, ψ_i)."""

from collections.abc import Mapping
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from .._compiled import compiled
from .._validation import Floats, as_integer, as_numbers, as_positive, one_or_many
from ..fitting.units import standardised
from ..graphs.structure import Node, require_dag
from ..probability import MultivariateGaussian
from ._columns import SINGULAR, require_few_variables


def joint(W: Floats, b: Floats, psi: Floats) -> tuple[Floats, Floats]:
    """μ and Σ, when parents come before children. x = b + W x + ε gives x = T (b + ε), with T = (I − W)⁻¹."""
    identity = np.eye(len(W))
    T = solve_triangular(identity - W, identity, lower=True)
    return T @ b, (T * psi) @ T.T


class GaussianNetwork:
    """A Bayesian network in which each variable is a weighted sum of its parents, plus Gaussian noise.

    `weights` has a number for each edge (parent, child), and `variances` has the variance of each variable's
    own noise. An intercept that is not given is 0. Results list the variables in the order of `variances`.

    >>> net = GaussianNetwork({("a", "b"): 1, ("b", "c"): 1}, {"a": 1, "b": 1, "c": 1})
    >>> net.covariance().loc["c"].tolist(), net.precision().loc["c"].tolist()
    ([1.0, 2.0, 3.0], [0.0, -1.0, 1.0])
    >>> net.posterior("a", {"c": 6})
    MultivariateGaussian(mu=[2.0], covariance=[[0.6667]])
    """

    def __init__(
        self,
        weights: Mapping[tuple[Node, Node], float],
        variances: Mapping[Node, float],
        intercepts: Mapping[Node, float] | None = None,
    ) -> None:
        self.weights, self.variances = _by_name(weights, "weights"), _by_name(variances, "variances")
        self.variables = list(self.variances)
        require_few_variables(len(as_positive(list(self.variances.values()), "variances")))
        given = _by_name(intercepts, "intercepts")
        one_or_many(list(given), self.variances, "variable")
        self.intercepts = dict.fromkeys(self.variables, 0.0) | given
        self.graph = nx.empty_graph(self.variables, nx.DiGraph)
        for edge in self.weights:
            if not isinstance(edge, tuple) or len(edge) != 2:
                raise ValueError(f"each key of weights must be a pair (parent, child), but got {edge!r}")
            self.graph.add_edge(*one_or_many(list(edge), self.variances, "variable"))
        require_dag(nx.freeze(self.graph))

        self._place = {variable: i for i, variable in enumerate(nx.topological_sort(self.graph))}
        self._listed = [self._place[variable] for variable in self.variables]
        W = np.zeros((len(self._place),) * 2)
        for (parent, child), weight in self.weights.items():
            W[self._place[child], self._place[parent]] = weight
        b, psi = np.array([[self.intercepts[v], self.variances[v]] for v in self._place]).T
        with np.errstate(over="ignore", invalid="ignore"):
            self._mu, self._Sigma = joint(W, b, psi)
        if not np.isfinite([self._mu, self._Sigma.diagonal()]).all():
            raise ValueError("the weights multiply up along a path until a mean or a variance overflows")
        self._root = (np.eye(len(W)) - W) / np.sqrt(psi)[:, None]  # turns x − μ into noise of variance 1
        self._target = b / np.sqrt(psi)  # what it turns μ into

    @classmethod
    def estimate(cls, graph: nx.DiGraph, table: pd.DataFrame) -> Self:
        """The most likely network on `graph`: a least-squares regression of each column on its parents."""
        require_dag(graph)
        require_few_variables(len(graph))
        names, place = list(graph), {variable: i for i, variable in enumerate(graph)}
        Z, mu, units = standardised(_columns(table, names), names)
        kinds = [kind if kind == np.float32 else float for kind in table[names].dtypes]
        rounding = np.array([np.finfo(kind).eps for kind in kinds]) * (abs(mu) / units + 1)  # in each column
        weights: dict[tuple[Node, Node], float] = {}
        variances, intercepts = {}, {}
        for i, child in enumerate(names):
            parents = [place[parent] for parent in graph.pred[child]]
            least = max(SINGULAR, 4 * rounding[[i, *parents]].max()) if parents else SINGULAR
            w, _, rank, _ = np.linalg.lstsq(Z[:, parents], Z[:, i], rcond=least)
            left = np.mean((Z[:, i] - Z[:, parents] @ w) ** 2)
            if left < least**2:
                raise ValueError(f"in these {len(Z):,} rows, {child!r} is an exact function of its parents")
            if rank < len(parents):
                raise ValueError(f"the parents of {child!r} are collinear, so their weights are not unique")
            w = w * units[i] / units[parents]
            weights |= {(names[j], child): w_j for j, w_j in zip(parents, w, strict=True)}
            variances[child], intercepts[child] = left * units[i] ** 2, mu[i] - w @ mu[parents]
        return cls(weights, variances, intercepts)

    def __repr__(self) -> str:
        return f"GaussianNetwork({len(self.variables)} variables, {len(self.weights)} edges)"

    def mean(self) -> pd.Series:
        """μ, by variable."""
        return pd.Series(self._mu[self._listed], self.variables)

    def covariance(self) -> pd.DataFrame:
        """Σ, by variable."""
        return self._labelled(self._Sigma)

    def precision(self) -> pd.DataFrame:
        """Λ = (I − W)ᵀ Ψ⁻¹ (I − W). It is exactly 0 wherever the moral graph has no edge."""
        return self._labelled(self._root.T @ self._root)

    def posterior(self, variables: Any, evidence: Mapping[Node, float] | None = None) -> MultivariateGaussian:
        """The distribution of one variable or several, in the order given, once `evidence` is seen."""
        asked, seen = one_or_many(variables, self._place, "variable"), _by_name(evidence, "evidence")
        E = [self._place[variable] for variable in one_or_many(list(seen), self._place, "variable")]
        if not asked or len({*asked, *seen}) < len(asked) + len(seen):
            raise ValueError("variables must name one or more variables, each once and none in the evidence")
        Q = [self._place[variable] for variable in asked]
        relevant = {*asked, *seen}.union(*(nx.ancestors(self.graph, v) for v in (*asked, *seen)))
        rows = sorted(self._place[variable] for variable in relevant)  # the other densities integrate to 1
        U, root = sorted({*rows} - {*Q, *E}) + Q, self._root[rows]
        # The unseen variables have the precision Λ_UU = Rᵀ R. Forming Λ itself would lose half the digits.
        # So would working from μ, which can be vast beside the answer.
        pull = self._target[rows] - root[:, E] @ list(seen.values())
        R = _triangular(np.ascontiguousarray(np.column_stack([root[:, U], pull])))
        last = slice(len(U) - len(Q), len(U))  # the corner that is left when the others are summed out
        inverse = solve_triangular(R[last, last], np.eye(len(Q)))
        mean = pd.Series(inverse @ R[last, -1], asked)
        return MultivariateGaussian(mean, inverse @ inverse.T)

    def log_probabilities(self, table: pd.DataFrame) -> Floats:
        """The log-density of each row. Columns are found by name, and any others are ignored."""
        noise = (_columns(table, list(self._place)) - self._mu) @ self._root.T
        return np.log(self._root.diagonal() / np.sqrt(2 * np.pi)).sum() - (noise**2).sum(axis=1) / 2

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> pd.DataFrame:
        """`size` independent rows, each drawn parents first."""
        noise = np.random.default_rng(random_state).normal(size=(as_integer(size, "size"), len(self._mu)))
        rows = self._mu + solve_triangular(self._root, noise.T, lower=True).T
        return pd.DataFrame(rows[:, self._listed], columns=self.variables)

    def _labelled(self, matrix: Floats) -> pd.DataFrame:
        return pd.DataFrame(matrix[np.ix_(self._listed, self._listed)], self.variables, self.variables)


@compiled()
def _triangular(M: Floats) -> Floats:
    """The R of M = Q R, by Givens rotations, which keep the digits of a tiny row. LAPACK's QR does not."""
    for j in range(M.shape[1] - 1):
        for i in range(j + 1, len(M)):
            if M[i, j] != 0:
                length = np.hypot(M[j, j], M[i, j])
                c, s = M[j, j] / length, M[i, j] / length
                for k in range(j, M.shape[1]):
                    M[j, k], M[i, k] = c * M[j, k] + s * M[i, k], c * M[i, k] - s * M[j, k]
    return M


def _by_name(values: Any, name: str) -> dict[Any, float]:
    if values is None:
        return {}
    if not isinstance(values, Mapping | pd.Series):
        raise TypeError(f"{name} must be a dict or a Series, but got {type(values).__name__}")
    numbers = {key: float(as_numbers(value, f"{name}[{key!r}]", ndim=0)) for key, value in values.items()}
    if len(numbers) < len(values):
        raise ValueError(f"{name} repeats a label")
    return numbers


def _columns(table: pd.DataFrame, names: list[Node]) -> Floats:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"table must be a DataFrame with a column for each variable, not {type(table).__name__}"
        )
    columns = table[one_or_many(names, table.columns, "column")]
    if columns.shape[1] > len(names):
        raise ValueError("table has two columns for one variable")
    return as_numbers(columns, "table", ndim=2)
