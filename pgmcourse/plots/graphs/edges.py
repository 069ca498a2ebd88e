"""Which edges a scene has, and how each one looks."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex
from scipy.spatial import KDTree

from .. import colors
from .scene import Edge, GraphScene
from .shapes import BOLD_LINE, LINE, PALE, Arrowhead, Box, Line, Points, Shape, Text, bounds, distance

_HEAD = 0.19
_NUMBER_FONT = 0.28
_UNSURE_GREY, _SURE_GREY = 0.68, 0.2


class Link(NamedTuple):
    """All that is drawn between two nodes."""

    edge: Edge
    arrow: bool
    color: str = colors.DATA
    width: float = LINE
    dashes: tuple[float, ...] = ()
    bend: float | None = None
    confidence: float | None = None


def links(scene: GraphScene) -> list[Link]:
    """One link for each pair of joined nodes, with the highlighted ones last and so on top."""
    found: dict[frozenset, Link] = {}
    for edges in (scene.graph.edges, scene.dashed, scene.faint):
        listed, directed = set(edges), scene.graph.is_directed() and edges is not scene.dashed
        for a, b in edges:
            found.setdefault(frozenset((a, b)), Link((a, b), directed and (b, a) not in listed))

    def restyle(edge: Edge, **looks: Any) -> None:
        found[frozenset(edge)] = found[frozenset(edge)]._replace(**looks)

    for link in list(found.values()):
        if (sure := scene.confidence_in(link.edge, link.arrow)) is not None:
            grey = _UNSURE_GREY + sure * (_SURE_GREY - _UNSURE_GREY)
            restyle(link.edge, confidence=sure, color=to_hex((grey,) * 3), width=LINE * (0.7 + 2 * sure))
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


def edge_numbers(routes: Mapping[Link, Points], nodes: Iterable[Shape]) -> dict[Link, list[Shape]]:
    """Each confidence, on its edge or else beside it, where it covers nothing else. Short edges go first."""
    lines = {link: _evenly(points) for link, points in routes.items()}
    taken = [bounds([shape]) for shape in nodes]
    numbers: dict[Link, list[Shape]] = {}
    for link in sorted((link for link in lines if link.confidence is not None), key=lambda k: len(lines[k])):
        line, text = lines[link], Text(0, f"{link.confidence:.2f}", _NUMBER_FONT)
        half = complex(text.width / 2 + 0.03, text.size / 2)
        head = line[abs(line - line[-1]) < (1.5 * _HEAD if link.arrow else 0.05)]
        others = np.concatenate([line[:0], *(each for other, each in lines.items() if other != link)])
        on = line[np.argsort(abs(np.linspace(-1, 1, len(line))), kind="stable")][::3]
        steps = np.outer([half.real + 0.07, 1j * (half.imag + 0.07)], [1, -1]).ravel()
        # A number beside its edge must be clearly further from every other edge.
        choices = ((on, 0.03), (np.add.outer(on, steps).ravel(), 0.2))
        spots = np.concatenate([at[~_touching(at, half + gap * (1 + 1j), others)] for at, gap in choices])
        centres, halves = np.array([box[:2] for box in taken]).T
        spots = spots[distance(spots[:, None] - centres, halves + half, 0).min(axis=1) > 0.03]
        for spot in spots[~_touching(spots, half + 0.05 + 0.05j, head)][:1]:
            taken.append(box := Box(spot, half, 0.05, "#FFFFFF"))
            numbers[link] = [box, text._replace(at=spot)]
    return numbers


def _touching(centres: Points, half: complex, points: Points) -> np.ndarray:
    """Whether a rectangle at each of the centres holds any of the points."""
    queries, known = (np.column_stack([z.real / half.real, z.imag / half.imag]) for z in (centres, points))
    tree = KDTree(known, balanced_tree=False)
    return tree.query(queries, p=np.inf, distance_upper_bound=1)[0] < 1


def _evenly(points: Points) -> Points:
    along = np.append(0, abs(np.diff(points)).cumsum())
    return np.interp(np.linspace(0, along[-1], int(along[-1] / 0.03) + 2), along, points)
