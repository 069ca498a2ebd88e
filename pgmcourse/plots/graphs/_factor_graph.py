"""A network as circles for its variables and squares for its factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from ._layout import place
from .paint import draw_graph
from .scene import GraphScene, Node, Positions
from .shapes import Box, Points

_STRETCH = 1.5  # of the variables' layout, to make room for squares between them
_CLEARANCE = 0.5
# Offsets from a square's ideal place, nearest first. Diagonals come first, since edges often follow an axis.
_TURNS = np.exp(0.25j * np.pi * np.array([3, 1, 5, 7, 2, 4, 0, 6]))
_OFFSETS = np.append(0, np.outer(np.arange(0.3, 4, 0.15), _TURNS))


@dataclass(frozen=True)
class _Square:
    """A factor's node, which cannot be mistaken for any variable."""

    number: int


def draw_factor_graph(
    ax: Axes,
    network: Any,
    positions: Positions | None = None,
    *,
    factor_labels: Sequence[str] | None = None,
    **marks: Any,
) -> None:
    """Draw a square for each of `network.factors`, joined to the variables that it mentions.

    `positions` and `marks` concern the variables, as in `draw_graph`. `factor_labels` has a label for
    each factor, in order.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> from pgmcourse.datasets import load_network
    >>> asia = load_network("asia")
    >>> _ = draw_factor_graph(ax, asia, observed="xray")
    """
    scopes = {_Square(k): factor.variables for k, factor in enumerate(network.factors)}
    names = [""] * len(scopes) if factor_labels is None else list(factor_labels)
    if len(names) != len(scopes):
        raise ValueError(f"there are {len(scopes)} factors, but factor_labels has {len(names)} labels")
    sizing = {name: marks[name] for name in ("labels", "math", "bars") if name in marks}
    boxes, spread = place(GraphScene(network, positions, **sizing))
    if positions is None:
        boxes = {node: box._replace(centre=box.centre * _STRETCH) for node, box in boxes.items()}
    graph = nx.empty_graph([*boxes, *scopes])
    graph.add_edges_from((square, variable) for square, scope in scopes.items() for variable in scope)
    places = {node: (z.real / spread, z.imag / spread) for node, z in _with_squares(boxes, scopes).items()}
    labels = {**marks.pop("labels", {}), **dict(zip(scopes, names, strict=True))}
    draw_graph(ax, graph, places, labels=labels, squares=list(scopes), **marks)


def _with_squares(variables: dict[Node, Box], scopes: dict[_Square, Any]) -> dict[Node, complex]:
    """Each square takes the free place nearest to the middle of its variables. Large factors go first."""
    boxes, wires = dict(variables), np.empty(0, complex)
    for square in sorted(scopes, key=lambda square: -len(scopes[square])):
        ends = [boxes[variable].centre for variable in scopes[square]]
        centre = _free_place(np.mean(ends or [0j]) + _OFFSETS, list(boxes.values()), wires)
        boxes[square] = Box(centre, 0.13 + 0.13j)
        wires = np.concatenate([wires, *(np.linspace(centre, end, 12) for end in ends)])
    return {node: box.centre for node, box in boxes.items()}


def _free_place(spots: Points, boxes: list[Box], wires: Points) -> complex:
    room = np.min([box.distance(spots) for box in boxes], axis=0)
    off_wires = abs(spots[:, None] - wires).min(axis=1, initial=np.inf)
    return complex(spots[np.minimum(np.minimum(room, 1.4 * off_wires), _CLEARANCE).argmax()])
