"""Where the nodes go."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from ._nodes import outlines
from ._plates import PADDING
from .scene import GraphScene, Node
from .shapes import Box, Points

_STYLES = ("down", "right", "spring", "grid")
_MOST_AT_EASE = 20  # more nodes than this are packed closer, so that their names stay large
_MOST_FOR_SPRINGS = 60  # beyond this they are slow
POINTS = 72  # Graphviz takes sizes in inches, which stand for our units, and gives places in points
_LEAST_GAP = 0.26
_ROOM_FOR_NUMBER = 0.35
_STARTS = 8
_PUSHES = 20
_SLIDE_SHAPE = 2.2

Pairs = tuple[tuple[int, int], ...]


def graph_layout(graph: Any, style: str | None = None, **marks: Any) -> dict[Any, tuple[float, float]]:
    """A place for each node, the same at every call. Pass it as `positions` to keep nodes still.

    Arrows run "down" or "right". Undirected graphs are laid out by "spring" if they are small, and on a
    "grid" if their nodes are (row, column) pairs. `marks` are those of `GraphScene`: give the `labels`,
    `bars` and `plates` that will be drawn, and there will be room for them.

    >>> places = graph_layout([("rain", "grass")])
    >>> places["rain"][1] > places["grass"][1]
    True
    """
    scene = GraphScene(graph, **marks)
    return {node: (z.real, z.imag) for node, z in _lay_out(scene, outlines(scene), style).items()}


def place(scene: GraphScene) -> tuple[dict[Node, Box], float]:
    """Each node's border in its place, and the factor by which places were spread so that none touch."""
    boxes = outlines(scene)
    if scene.positions is None:
        centres = _lay_out(scene, boxes, None)
    else:
        centres = {node: complex(*xy) for node, xy in scene.positions.items()}
    if lost := [node for node, centre in centres.items() if not np.isfinite(centre)]:
        raise ValueError(f"the position of {lost[0]!r} is not finite")
    spread = max([1.0, *(_spread(a, b, centres, boxes) for a, b in combinations(boxes, 2))])
    return {node: box._replace(centre=centres[node] * spread) for node, box in boxes.items()}, spread


def _spread(a: Node, b: Node, centres: Mapping[Node, complex], boxes: Mapping[Node, Box]) -> float:
    """The least scale that separates two nodes in x, in y, or by their bounding circles."""
    if not (apart := centres[a] - centres[b]):
        raise ValueError(f"{a!r} and {b!r} have the same position")
    both, corners = boxes[a].half + boxes[b].half, boxes[a].corner + boxes[b].corner
    radii = abs(both - corners * (1 + 1j)) + corners
    needs = ((both.real, abs(apart.real)), (both.imag, abs(apart.imag)), (radii, abs(apart)))
    return min((need + _LEAST_GAP) / has for need, has in needs if has)


def _lay_out(scene: GraphScene, boxes: Mapping[Node, Box], style: str | None) -> dict[Node, complex]:
    if (style := style or usual_style(scene)) not in _STYLES:
        raise ValueError(f"style must be one of {_STYLES}, but got {style!r}")
    if not boxes:
        return {}
    sizes = tuple(2 * box.half for box in boxes.values())
    if style == "grid":
        return dict(zip(boxes, _grid(list(boxes), sizes), strict=True))
    number = {node: k for k, node in enumerate(boxes)}
    pairs = {(number[a], number[b]) for a, b in scene.graph.edges}
    edges = tuple(sorted((a, b) for a, b in pairs if a < b or (b, a) not in pairs))
    plates = tuple(frozenset(number[node] for node in plate.nodes) for plate in scene.plates)
    numbered = bool(scene.confidence)
    centres = _springs(sizes, edges) if style == "spring" else _ranks(sizes, edges, plates, style, numbered)
    return dict(zip(boxes, centres.round(3).tolist(), strict=True))


def usual_style(scene: GraphScene) -> str:
    if scene.graph.is_directed() or scene.plates:
        return "down"
    if all(map(_is_cell, scene.graph)):
        return "grid"
    return "spring" if len(scene.graph) <= _MOST_FOR_SPRINGS else "down"


def _is_cell(node: Node) -> bool:
    return isinstance(node, tuple) and len(node) == 2 and all(isinstance(k, int | np.integer) for k in node)


def _grid(cells: list[Any], sizes: tuple[complex, ...]) -> list[complex]:
    if not all(map(_is_cell, cells)):
        raise ValueError("a grid needs nodes that are (row, column) pairs")
    step = _largest(sizes) + (0.75 + 0.75j)
    return [complex(column * step.real, -row * step.imag) for row, column in cells]


def _largest(sizes: tuple[complex, ...]) -> complex:
    return complex(np.real(sizes).max(), np.imag(sizes).max())


@lru_cache(maxsize=256)
def _ranks(
    sizes: tuple[complex, ...], edges: Pairs, plates: tuple[frozenset, ...], style: str, numbered: bool
) -> Points:
    tight = len(sizes) > _MOST_AT_EASE
    rankdir, ranksep = ("LR", 0.7) if style == "right" else ("TB", 0.44 if tight else 0.55)
    ranksep += _ROOM_FOR_NUMBER * numbered
    graph = graphviz(sizes, edges, rankdir=rankdir, ranksep=ranksep, nodesep=0.28 if tight else 0.45)
    clusters: list[tuple[frozenset, Any]] = []
    for k, members in enumerate(sorted(plates, key=len, reverse=True)):
        # Graphviz can nest clusters but cannot overlap them.
        if all(members <= others or not members & others for others, _ in clusters):
            parent = next((cluster for others, cluster in clusters[::-1] if members <= others), graph)
            margin = 2.2 * PADDING * POINTS
            clusters.append((members, parent.add_subgraph(sorted(members), f"cluster{k}", margin=margin)))
    return laid_out(graph, "dot")


@lru_cache(maxsize=256)
def _springs(sizes: tuple[complex, ...], edges: Pairs) -> Points:
    # From a single random start, even a square can come out twisted.
    small = [0.5 + 0.5j] * len(sizes)
    starts = (graphviz(small, edges, start=seed, epsilon=1e-6, pack=20) for seed in range(_STARTS))
    centres = min((laid_out(graph, "neato") for graph in starts), key=lambda found: _tangle(found, edges))
    # Of the rotations that make some edge horizontal, take the one that leaves the nodes largest on a slide.
    turns = [abs(centres[b] - centres[a]) / (centres[b] - centres[a]) for a, b in edges] or [1]
    return min((_parted((centres - centres.mean()) * turn, sizes) for turn in turns), key=_height_needed)


def _parted(centres: Points, sizes: tuple[complex, ...]) -> Points:
    """Stretch edges of length 1 to suit the usual node, and then push apart those that still collide."""
    size = np.array(sizes)
    step = size.mean() + (0.7 + 0.7j if len(sizes) <= _MOST_AT_EASE else 0.3 + 0.4j)
    centres = centres.real * step.real + 1j * centres.imag * step.imag
    wanted = (size[:, None] + size) / 2 + 1.4 * _LEAST_GAP * (1 + 1j)
    for _ in range(_PUSHES):
        apart = centres[:, None] - centres
        share = np.maximum(abs(apart.real) / wanted.real, abs(apart.imag) / wanted.imag)
        centres = centres + 0.3 * (apart * (1 / share.clip(0.3, 1) - 1)).sum(axis=1)
    return centres


def _height_needed(centres: Points) -> float:
    return round(max(np.ptp(centres.real) / _SLIDE_SHAPE, np.ptp(centres.imag)), 1)


def _tangle(centres: Points, edges: Pairs) -> tuple[int, float]:
    """The cost of a layout: its crossings, each counted twice, then the spread of its edge lengths."""
    if not edges:
        return 0, 0
    a, b = centres[np.array(edges).T]
    first, second = (((end - a[:, None]) / (b - a)[:, None]).imag for end in (a, b))
    straddles = first * second < -1e-9
    return int((straddles & straddles.T).sum()), round(float(abs(b - a).std()), 2)


def graphviz(sizes: Any, edges: Pairs, **options: Any) -> Any:
    import pygraphviz  # it loads some thirty libraries, which most lectures never need

    graph = pygraphviz.AGraph(directed=True, **options)
    # Graphviz sees only numbered boxes. With no text it looks for no font, so Fontconfig prints no
    # warning and the layout does not depend on the fonts that are installed.
    graph.node_attr.update(label="", shape="box", fixedsize="true")
    for k, size in enumerate(sizes):
        graph.add_node(k, width=f"{size.real:.3f}", height=f"{size.imag:.3f}")
    graph.add_edges_from(edges)
    return graph


def laid_out(graph: Any, program: str) -> Points:
    graph.layout(program)
    places = (graph.get_node(k).attr["pos"].split(",") for k in range(len(graph)))
    return np.array([complex(float(x), float(y)) for x, y in places]) / POINTS
