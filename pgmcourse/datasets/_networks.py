"""Benchmark networks, the "th" network of handwriting in both forms, and a picture to denoise."""

from functools import reduce
from operator import mul
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._validation import unknown
from ..io import read_network
from ..networks import BayesianNetwork, Factor, MarkovNetwork
from ._tables import DATA

_BENCHMARKS = ("asia", "alarm", "child", "insurance", "sachs")

_TH_STATES = {
    "R": ["shorter", "even", "taller", "no pattern"],
    "L": ["retraced", "curved right", "curved left", "both curved", "no pattern"],
    "A": ["rounded", "pointed", "no pattern"],
    "C": ["upper", "lower", "above", "no pattern"],
    "B": ["upward", "downward", "even", "no pattern"],
    "T": ["tented", "single stroke", "looped", "closed", "mixture"],
}
_TH_FEATURES = {
    "R": "height of t relative to h",
    "L": "shape of the loop of h",
    "A": "shape of the arch of h",
    "C": "height of the cross on t",
    "B": "baseline of h",
    "T": "shape of t",
}
_TH_PARENTS = {"R": ["B", "C"], "C": ["T"], "B": ["L", "A"]}
_TH_EDGES = ["RL", "RB", "RT", "LA", "LB", "LT", "CT"]

# Axes are (parents..., variable), with the states in the order above.
_TH_PRINTED: dict[str, Any] = {
    "C": [
        [0.80, 0.08, 0.04, 0.08],
        [0.47, 0.37, 0.01, 0.15],
        [0.59, 0.29, 0.06, 0.06],
        [0.76, 0.12, 0.03, 0.09],
        [0.45, 0.18, 0.02, 0.36],
    ],
    "B": [
        [[0.097, 0.091, 0.59, 0.22], [0.11, 0.13, 0.47, 0.29], [0.09, 0.16, 0.31, 0.43]],
        [[0.22, 0.11, 0.44, 0.22], [0.29, 0.16, 0.33, 0.21], [0.14, 0.14, 0.43, 0.29]],
        [[0.33, 0.17, 0.17, 0.33], [0.25, 0.25, 0.25, 0.25], [0.20, 0.20, 0.40, 0.20]],
        [[0.12, 0.12, 0.41, 0.35], [0.18, 0.15, 0.51, 0.15], [0.17, 0.17, 0.33, 0.33]],
        [[0.04, 0.11, 0.61, 0.25], [0.24, 0.12, 0.24, 0.39], [0.03, 0.42, 0.45, 0.09]],
    ],
}
_TH_MADE_UP = {
    "L": [0.72, 0.08, 0.06, 0.03, 0.11],
    "A": [0.24, 0.66, 0.10],
    "T": [0.02, 0.74, 0.03, 0.09, 0.12],
    "R": [
        [[0.5, 0.15, 0.25, 0.1], [0.3, 0.15, 0.45, 0.1], [0.7, 0.1, 0.1, 0.1], [0.35, 0.1, 0.25, 0.3]],
        [[0.15, 0.1, 0.65, 0.1], [0.05, 0.1, 0.8, 0.05], [0.45, 0.15, 0.3, 0.1], [0.1, 0.1, 0.55, 0.25]],
        [[0.25, 0.3, 0.35, 0.1], [0.1, 0.2, 0.6, 0.1], [0.55, 0.25, 0.1, 0.1], [0.2, 0.2, 0.3, 0.3]],
        [[0.2, 0.1, 0.35, 0.35], [0.1, 0.1, 0.5, 0.3], [0.45, 0.1, 0.15, 0.3], [0.15, 0.1, 0.2, 0.55]],
    ],
}
_IPF_SWEEPS = 20  # enough for the marginals to agree to 1e-12


def load_network(name: str) -> BayesianNetwork:
    """A published Bayesian network: "asia", "alarm", "child", "insurance" or "sachs".

    docs/data.md names the makers of each.

    >>> load_network("asia")
    BayesianNetwork(8 variables, 8 edges, 18 parameters)
    """
    if name not in _BENCHMARKS:
        raise unknown("network", name, _BENCHMARKS)
    network = read_network(DATA / f"{name}.bif.gz")
    assert isinstance(network, BayesianNetwork)  # BIF holds no other kind
    return network


def load_th_network() -> BayesianNetwork:
    """Six features of a handwritten "th", as p(L) p(A) p(T) p(B | L, A) p(C | T) p(R | B, C).

    The graph, p(C | T) and p(B | L, A) are as printed in Srihari's talk at ICDAR 2011, with each row rescaled
    to sum to 1. **p(L), p(A), p(T) and p(R | B, C) are made up**, to agree with what the talk calls
    rare and common. So no answer from this network is a fact about handwriting. See `load_th_features`.

    >>> load_th_network()
    BayesianNetwork(6 variables, 5 edges, 118 parameters)
    """
    printed = {name: rows / np.sum(rows, axis=-1, keepdims=True) for name, rows in _TH_PRINTED.items()}
    return BayesianNetwork(_TH_STATES, _TH_PARENTS, {**printed, **_TH_MADE_UP})


def load_th_features() -> pd.DataFrame:
    """For each variable of the "th" network: its other name, its meaning, and where its table comes from.

    >>> load_th_features().loc["C"].to_dict()
    {'alias': 'X4', 'feature': 'height of the cross on t', 'states': 4, 'table': 'printed'}
    """
    rows = [
        (f"X{number}", _TH_FEATURES[name], len(states), "printed" if name in _TH_PRINTED else "made up")
        for number, (name, states) in enumerate(_TH_STATES.items(), start=1)
    ]
    index = pd.Index(list(_TH_STATES), name="variable")
    return pd.DataFrame(rows, index, columns=["alias", "feature", "states", "table"])


def load_th_markov_network() -> MarkovNetwork:
    """The pairwise "th" network: six node potentials, then one on each of the talk's seven edges.

    Only the graph is the talk's. **The potentials derive from partly made-up tables**: they are fitted so
    that each edge has the same marginal as in `load_th_network`. The two joint distributions still differ.

    >>> net = load_th_markov_network()
    >>> net.n_weights, net.n_parameters
    (161, 100)
    """
    joint = reduce(mul, load_th_network().factors)
    nodes = [joint.marginal([name]) for name in _TH_STATES]
    edges = _fit_proportionally(reduce(mul, nodes), [joint.marginal(list(edge)) for edge in _TH_EDGES])
    return MarkovNetwork([*nodes, *edges], _TH_STATES)


def _fit_proportionally(model: Factor, targets: list[Factor]) -> list[Factor]:
    """Iterative proportional fitting: scale each potential in turn by target / fitted marginal."""
    potentials = [Factor(target.states, np.ones(target.values.shape)) for target in targets]
    for _ in range(_IPF_SWEEPS):
        for k, target in enumerate(targets):
            ratio = Factor(target.states, target.values / model.marginal(target.variables).values)
            model, potentials[k] = model * ratio, potentials[k] * ratio
    return potentials


def load_horse() -> NDArray[np.bool_]:
    """A silhouette of a horse, by Andreas Preuss (CC0). The horse is True, and row 0 is the top.

    >>> load_horse().shape
    (50, 60)
    """
    rows = (DATA / "horse.txt").read_text(encoding="utf-8").split()
    return np.array([list(row) for row in rows]) == "#"
