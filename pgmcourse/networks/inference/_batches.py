"""A network and its evidence as a few arrays: factors of one shape are stacked, and move together."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._validation import Floats
from ..errors import impossible
from ..factor import Evidence, Variable
from ..network import Network
from .elimination import fix_evidence


class Batch(NamedTuple):
    """F factors of one shape. They lie along the last axis, where NumPy's loops are fastest."""

    scopes: NDArray[np.intp]  # (arity, F): the number of the variable on each axis
    log_tables: Floats  # (K_1, ..., K_arity, F)

    def along(self, axis: int, vectors: Floats) -> Floats:
        """One vector for each factor, of shape (K, F), laid along an axis of the tables."""
        size = self.log_tables.shape[axis]
        return vectors[:size].reshape([size if a == axis else 1 for a in range(len(self.scopes))] + [-1])

    def others(self, axis: int) -> tuple[int, ...]:
        return tuple(a for a in range(len(self.scopes)) if a != axis)


class BatchedNetwork:
    """Variables are numbered in the network's order. Arrays over them have shape (K, D), for the largest K.

    `log_own` holds the product of each variable's one-variable factors. It is −inf at a state that the
    variable lacks or that the evidence rules out. `batches` hold the factors that join unobserved variables.
    """

    def __init__(self, network: Network, evidence: Evidence | None) -> None:
        self.network, self.evidence = network, network._checked(evidence)
        self.observed = network._positions(evidence)
        self.number = {variable: position for position, variable in enumerate(network.variables)}
        self.sizes = np.array([len(labels) for labels in network.states.values()])
        self.log_own = np.where(np.arange(self.sizes.max())[:, None] < self.sizes, 0.0, -np.inf)
        for variable, state in self.observed.items():
            self.log_own[np.arange(len(self.log_own)) != state, self.number[variable]] = -np.inf
        self.log_constant = 0.0
        self.batches: list[Batch] = []
        by_shape = defaultdict(list)
        for scope, values in fix_evidence(network.factors, self.observed):
            by_shape[values.shape].append((scope, values))
        for tables in by_shape.values():
            scopes = np.array([[self.number[v] for v in scope] for scope, _ in tables], dtype=np.intp)
            with np.errstate(divide="ignore"):
                log_tables = np.log(np.moveaxis(np.array([values for _, values in tables]), 0, -1), order="C")
            self._add(Batch(np.ascontiguousarray(scopes.T), log_tables))
        if self.log_constant == -np.inf or (self.log_own.max(axis=0) == -np.inf).any():
            raise impossible(self.evidence)

    def _add(self, batch: Batch) -> None:
        if len(batch.scopes) == 0:
            self.log_constant += batch.log_tables.sum()
        elif len(batch.scopes) == 1:
            add_by_variable(self.log_own, batch.scopes[0], batch.log_tables)
        else:
            self.batches.append(batch)

    def labelled(self, beliefs: Floats) -> dict[Variable, pd.Series]:
        """A Series for each variable, from an array of shape (D, K)."""
        rows = zip(self.number, beliefs, self.sizes, strict=True)
        return {
            variable: self.network._series([variable], row[:size].copy(), {}) for variable, row, size in rows
        }


def add_by_variable(totals: Floats, variables: NDArray[np.intp], vectors: Floats) -> None:
    """Add column f of `vectors` to column `variables[f]` of `totals`, in place."""
    for total, values in zip(totals, vectors, strict=False):
        total += np.bincount(variables, values, len(total))


def softmax(log_weights: Floats, axis: int | tuple[int, ...] = 0) -> Floats:
    weights = np.exp(log_weights - log_weights.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def expected(probabilities: Floats, logs: Floats) -> float:
    """Σ p · log φ, in which 0 · log 0 is 0."""
    return float(np.sum(probabilities * np.where(probabilities > 0, logs, 0)))
