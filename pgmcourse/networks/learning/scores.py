"""Scores of a DAG (lecture 13): likelihood, BIC and BDeu. Each adds over families, and higher is better."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from ..._validation import Floats, Integers, as_positive, one_or_many, unknown
from ..factor import Variable
from ..records import DeclaredStates, Records, columns_named, columns_of
from ._bundles import Bundles
from .parameters import Dag, structure_and_records

Score = Literal["likelihood", "bic", "bdeu"]

_MOST_COUNTED_AT_ONCE = 2**20
_UK = (-2, -1)  # the axes of u and k. An axis before them lists several families


# In these three, N_uk counts the rows with the parents in setting u and the child in state k. Settings
# that never occur may be left out of it, so `n_settings` says how many there are in all.
def _likelihood(N_uk: Floats, n_settings: float) -> Floats:
    N_u = N_uk.sum(axis=-1)
    return xlogy(N_uk, N_uk).sum(_UK) - xlogy(N_u, N_u).sum(-1)


def _bic(N_uk: Floats, n_settings: float) -> Floats:
    return _likelihood(N_uk, n_settings) - n_settings * (N_uk.shape[-1] - 1) / 2 * np.log(N_uk.sum(_UK))


def _bdeu(N_uk: Floats, n_settings: float, strength: float) -> Floats:
    alpha_u, alpha_uk = strength / n_settings, strength / (n_settings * N_uk.shape[-1])
    rows = gammaln(alpha_u) - gammaln(alpha_u + N_uk.sum(axis=-1))
    return rows.sum(-1) + (gammaln(alpha_uk + N_uk) - gammaln(alpha_uk)).sum(_UK)


class FamilyScores:
    """One kind of score on one table."""

    def __init__(self, records: Records, score: Score, strength: float) -> None:
        bdeu = partial(_bdeu, strength=float(as_positive(strength, "strength", ndim=0)))
        formulas: dict[str, Callable[[Floats, float], Floats]] = {
            "likelihood": _likelihood,
            "bic": _bic,
            "bdeu": bdeu,
        }
        if score not in formulas:
            raise unknown("score", score, formulas)
        self._records, self._of_counts = records.require_rows(), formulas[score]

    def of(self, child: Variable, parents: Sequence[Variable]) -> float:
        return self._score(child, *self._family(child, parents))

    def with_one_more(self, child: Variable, parents: Sequence[Variable]) -> Floats:
        """The family's score with each variable of the table in turn as a further parent."""
        (cells, n_cells, n_settings), codes = self._family(child, parents), self._records.codes
        if n_cells * self._bundles.size > _MOST_COUNTED_AT_ONCE:
            larger = (
                (cells + n_cells * codes[extra], n_cells * K, n_settings * K)
                for extra, K in self._records.sizes.items()
            )
            return np.array([self._score(child, *family) for family in larger])
        counts, scores = self._bundles.counts(cells, n_cells), np.empty(len(codes))
        for K, extras, their_states in self._by_size:
            N_uk = counts[their_states].reshape(len(extras), -1, self._records.sizes[child])
            scores[extras] = self._formula(N_uk, n_settings * K)
        return scores

    @cached_property
    def _bundles(self) -> Bundles:
        return Bundles(self._records)

    @cached_property
    def _by_size(self) -> list[tuple[int, Integers, Integers]]:
        """For each number of states K: the variables that have it, and their states' rows in the counts."""
        sizes = np.array(list(self._records.sizes.values()))
        return [
            (K, np.flatnonzero(sizes == K), np.flatnonzero(sizes.repeat(sizes) == K))
            for K in np.unique(sizes).tolist()
        ]

    def _formula(self, N_uk: Integers, n_settings: float) -> Floats:
        return self._of_counts(N_uk / self._records.copies, n_settings)

    def _score(self, child: Variable, cells: Integers, n_cells: int, n_settings: float) -> float:
        N_uk = np.bincount(cells, minlength=n_cells).reshape(-1, self._records.sizes[child])
        return float(self._formula(N_uk, n_settings))

    def _family(self, child: Variable, parents: Sequence[Variable]) -> tuple[Integers, int, float]:
        (setting, bound), sizes = self._records.groups(parents), self._records.sizes
        n_settings = math.prod(float(sizes[parent]) for parent in parents)
        return setting * sizes[child] + self._records.codes[child], bound * sizes[child], n_settings


def family_score(
    table: pd.DataFrame,
    variable: Variable,
    parents: Iterable[Variable] = (),
    score: Score = "bic",
    *,
    strength: float = 1.0,
    states: DeclaredStates = None,
) -> float:
    """The part of a graph's "likelihood", "bic" or "bdeu" score that belongs to one variable and its parents.

    >>> round(family_score(pd.DataFrame({"a": [0, 0, 1, 1]}), "a"), 3)  # 4 log ½ − ½ log 4
    -3.466
    """
    family = columns_named(table, [variable, *one_or_many(parents, columns_of(table), "column")])
    return FamilyScores(Records(table, family, states), score, strength).of(variable, family[1:])


def likelihood_score(graph: Dag, table: pd.DataFrame, *, states: DeclaredStates = None) -> float:
    """ℓ = Σ N_uk log(N_uk / N_u) over all tables: the log-likelihood of the best network with this graph.

    >>> import networkx as nx
    >>> round(likelihood_score(nx.DiGraph(["ab"]), pd.DataFrame({"a": [0, 1], "b": [0, 1]})), 3)
    -1.386
    """
    return _total(graph, table, "likelihood", 1, states)


def bic_score(graph: Dag, table: pd.DataFrame, *, states: DeclaredStates = None) -> float:
    """ℓ − (dim / 2) log N, where dim is the number of free parameters.

    >>> import networkx as nx
    >>> round(bic_score(nx.DiGraph(["ab"]), pd.DataFrame({"a": [0, 1], "b": [0, 1]})), 3)
    -2.426
    """
    return _total(graph, table, "bic", 1, states)


def bdeu_score(
    graph: Dag, table: pd.DataFrame, strength: float = 1.0, *, states: DeclaredStates = None
) -> float:
    """log p(data | graph), under priors that spread `strength` pseudo-counts evenly over each table.

    >>> import networkx as nx
    >>> round(bdeu_score(nx.DiGraph(["ab"]), pd.DataFrame({"a": [0, 1], "b": [0, 1]})), 3)  # log(1 / 32)
    -3.466
    """
    return _total(graph, table, "bdeu", strength, states)


def _total(graph: Dag, table: pd.DataFrame, score: Score, strength: float, states: DeclaredStates) -> float:
    parents, records = structure_and_records(graph, table, states)
    scores = FamilyScores(records, score, strength)
    return math.fsum(scores.of(variable, own) for variable, own in parents.items())
