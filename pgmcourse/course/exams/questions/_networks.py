"""What several questions ask of a graph or a small network."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ....graphs import blockers
from ....networks import BayesianNetwork


class Path(NamedTuple):
    nodes: list[str]
    blocked_by: list[str]
    colliders: list[str]


def paths_between(dag: nx.DiGraph, a: str, b: str, given: Collection[str]) -> list[Path]:
    """Every path, shortest first."""
    found = sorted(nx.all_simple_paths(dag.to_undirected(), a, b), key=lambda path: (len(path), path))
    return [Path(path, blockers(dag, path, given), _colliders(dag, path)) for path in found]


def _colliders(dag: nx.DiGraph, path: list[str]) -> list[str]:
    triples = zip(path, path[1:], path[2:], strict=False)
    return [v for before, v, after in triples if dag.has_edge(before, v) and dag.has_edge(after, v)]


def binary_network(parents: Mapping[str, Any], chances: Mapping[str, Any]) -> BayesianNetwork:
    """`chances` holds each variable's p(1 | parents), with an axis for each parent."""
    tables = {v: np.stack([1 - np.array(p), np.array(p)], axis=-1) for v, p in chances.items()}
    return BayesianNetwork({v: [0, 1] for v in chances}, {v: list(parents[v]) for v in parents}, tables)
