"""Which edges a scene has, and how each one looks."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex

from .. import colors
from .scene import Edge, GraphScene
from .shapes import BOLD_LINE, LINE, PALE, Arrowhead, Line, Points, Shape

_HEAD = 0.19


class Link(NamedTuple):
    """All that is drawn between two nodes."""

    edge: Edge
    arrow: bool
    color: str = colors.DATA
    width: float = LINE
    dashes: tuple[float, ...] = ()
    bend: float | None = None


def links(scene: GraphScene) -> list[Link]:
    """One link for each pair of joined nodes, with the highlighted ones last and so on top."""
    found: dict[frozenset, Link] = {}
    for edges in (scene.graph.edges, scene.dashed, scene.faint):
        listed, directed = set(edges), scene.graph.is_directed() and edges is not scene.dashed
        for a, b in edges:
            found.setdefault(frozenset((a, b)), Link((a, b), directed and (b, a) not in listed))

    def restyle(edge: Edge, **looks: Any) -> None:
        found[frozenset(edge)] = found[frozenset(edge)]._replace(**looks)

    for edge in scene.dashed:
        restyle(edge, color=colors.MODEL, width=1.4 * LINE, dashes=(0.13, 0.09))
    for edge in scene.faint:
        restyle(edge, color=PALE, dashes=(0.05, 0.07))
    for link in list(found.values()):
        restyle(link.edge, bend=_bend(scene, link.edge))
        if any(end in scene.faded for end in link.edge):
            restyle(link.edge, color=PALE)
    for edge, color in scene.edge_colors.items():
        restyle(edge, color=to_hex(color))
    accents = dict.fromkeys(pairwise(scene.path or ()), colors.MODEL) | dict(scene.highlight_edges)
    for edge, color in accents.items():
        restyle(edge, color=to_hex(color), width=BOLD_LINE)
    return sorted(found.values(), key=lambda link: (link.width, link.color != PALE))


def _bend(scene: GraphScene, edge: Edge) -> float | None:
    if not isinstance(scene.bend, Mapping):
        return scene.bend
    return -scene.bend[edge[::-1]] if edge[::-1] in scene.bend else scene.bend.get(edge)


def edge_shapes(link: Link, points: Points) -> Iterator[Shape]:
    """The line comes first. It stops inside the arrowhead, whose tip would otherwise be blunt."""
    if not link.arrow:
        yield Line(points, link.color, link.width, link.dashes)
        return
    tip, length = points[-1], min(_HEAD + 1.5 * (link.width - LINE), abs(points[-1] - points[0]))
    shaft = points[abs(points - tip) >= length * 0.999]
    back = length * (shaft[-1] - tip) / abs(shaft[-1] - tip)
    yield Line(np.append(shaft, tip + 0.8 * back), link.color, link.width, link.dashes)
    yield Arrowhead(tip + back * np.array([0, 1 + 0.38j, 1 - 0.38j]), link.color)
