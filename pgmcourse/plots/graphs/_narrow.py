"""A layout for a narrow space: each rank is folded into several rows, and Graphviz routes the edges."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ._layout import POINTS, Pairs, graphviz, laid_out
from ._nodes import outlines
from ._routes import between
from .scene import Edge, GraphScene, Node
from .shapes import Box, Points

_GAP = 0.2
_SHARES = (1, 0.8, 0.6, 0.4, 0.2)  # of the width, that one row's nodes may fill. Passing edges need the rest
_T = np.linspace(0, 1, 16)[1:, None]
_BEZIER = np.array([1, 3, 3, 1]) * _T ** np.arange(4) * (1 - _T) ** np.arange(4)[::-1]


class Layout(NamedTuple):
    """Each node's border in its place, and the points along each edge, in both directions."""

    boxes: dict[Node, Box]
    routes: dict[Edge, Points]


def narrow_layouts(scene: GraphScene, width: float) -> Iterator[Layout]:
    """Layouts that aim at `width`, each with shorter rows than the last. Arrows run down."""
    shapes, nodes = list(outlines(scene).values()), list(scene.graph)
    sizes, number = [2 * box.half for box in shapes], {node: k for k, node in enumerate(nodes)}
    pairs = {(number[a], number[b]) for a, b in scene.graph.edges}
    edges = tuple(sorted((a, b) for a, b in pairs if a < b or (b, a) not in pairs))
    centres = laid_out(graphviz(sizes, edges), "dot")
    in_order = sorted(range(len(nodes)), key=lambda k: (-centres[k].imag, centres[k].real))
    ranks = [list(rank) for _, rank in groupby(in_order, lambda k: centres[k].imag)]
    for share in _SHARES:
        rows = [row for rank in ranks for row in _folded(rank, sizes, share * width)]
        places, curves = _in_rows(rows, sizes, edges, width, 0.75 if scene.confidence else 0.5)
        boxes = [box._replace(centre=complex(place)) for box, place in zip(shapes, places, strict=True)]
        routes = {}
        for (a, b), curve in curves.items():
            routes[nodes[a], nodes[b]] = between(curve, boxes[a], boxes[b])
            routes[nodes[b], nodes[a]] = routes[nodes[a], nodes[b]][::-1]
        yield Layout(dict(zip(nodes, boxes, strict=True)), routes)


def _folded(rank: list[int], sizes: list[complex], width: float) -> list[list[int]]:
    """Nodes are dealt to the rows in turn, so that each row spans the rank and its edges keep their order."""
    count = min(int(sum(sizes[k].real + _GAP for k in rank) / width) + 1, len(rank))
    return [rank[first::count] for first in range(count)]


def _in_rows(
    rows: list[list[int]], sizes: list[complex], edges: Pairs, width: float, row_gap: float
) -> tuple[Points, dict[tuple[int, int], Points]]:
    row_of = {k: r for r, row in enumerate(rows) for k in row}
    down = tuple((a, b) if row_of[a] < row_of[b] else (b, a) for a, b in edges)
    graph = graphviz(sizes, down, ranksep=row_gap, nodesep=_GAP, ratio="compress", size=f"{width:.2f},1000")
    graph.edge_attr.update(dir="none", headclip="false", tailclip="false")
    for row in rows:
        graph.add_subgraph(row, rank="same")
    joined = {(row_of[a], row_of[b]) for a, b in down}
    for r, (upper, lower) in enumerate(pairwise(rows)):
        if (r, r + 1) not in joined:  # or the two rows could merge
            graph.add_edge(upper[0], lower[0], style="invis")
    return laid_out(graph, "dot"), {edge: _spline(graph.get_edge(*edge).attr["pos"]) for edge in down}


def _spline(text: str) -> Points:
    """Points along a chain of cubic Bézier curves."""
    knots = np.array([complex(*map(float, pair.split(","))) for pair in text.split()]) / POINTS
    return np.concatenate([knots[:1], *(_BEZIER @ knots[k : k + 4] for k in range(0, len(knots) - 1, 3))])
