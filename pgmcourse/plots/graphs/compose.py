"""Turn a scene into shapes."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from ._layout import place
from ._narrow import Layout
from ._nodes import node_shapes
from ._plates import plate_shapes
from ._routes import MARGIN, route
from .edges import Link, edge_numbers, edge_shapes, links
from .scene import GraphScene, Node
from .shapes import Box, Shape, bounds

_MOST_POINTS_PER_UNIT = 46  # so that a small graph in a large space has text of ordinary size


class Drawing(NamedTuple):
    """Shapes from back to front. Dividing their coordinates by `spread` gives those of the scene."""

    plates: list[Shape]
    edges: dict[Link, list[Shape]]
    nodes: dict[Node, list[Shape]]
    spread: float

    @property
    def shapes(self) -> list[Shape]:
        groups = (self.plates, *self.edges.values(), *self.nodes.values())
        return [shape for group in groups for shape in group]

    @property
    def frame(self) -> Box:
        """All that must be shown."""
        around_nodes = bounds(shapes[0] for shapes in self.nodes.values()).grown(MARGIN)
        return bounds([around_nodes, *self.shapes]).grown(0.05)

    def window(self, room: complex) -> Box:
        """What to show in a space of this width and height, in points."""
        frame = self.frame
        scale = min(room.real / frame.half.real / 2, room.imag / frame.half.imag / 2, _MOST_POINTS_PER_UNIT)
        return Box(frame.centre, room / scale / 2)


def compose(scene: GraphScene, layout: Layout | None = None) -> Drawing:
    """Lay out, route and style everything in `scene`, but keep the places and routes of a `layout`."""
    boxes, spread = (layout.boxes, 1.0) if layout else place(scene)
    obstacles, number = tuple(boxes.values()), {node: k for k, node in enumerate(boxes)}
    routes = {
        link: layout.routes[link.edge]
        if layout and link.edge in layout.routes and link.bend is None
        else route(obstacles, number[link.edge[0]], number[link.edge[1]], link.bend)
        for link in links(scene)
    }
    crowd = np.concatenate([np.array([box.centre for box in obstacles], complex), *routes.values()])
    nodes = {n: list(node_shapes(scene, n, box, crowd[crowd != box.centre])) for n, box in boxes.items()}
    edges = {link: list(edge_shapes(link, points)) for link, points in routes.items()}
    if scene.confidence:
        for link, shapes in edge_numbers(routes, chain.from_iterable(nodes.values())).items():
            edges[link] += shapes
    return Drawing(plate_shapes(scene, nodes), edges, nodes, spread)
