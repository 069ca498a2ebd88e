"""The SVG picture in a graph widget, and what a screen reader is told about it."""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from ..plots import GraphScene, format_probability
from ..plots.graphs.compose import Drawing
from ..plots.graphs.edges import Link
from ..plots.graphs.shapes import Shape
from ._click_controls import Clicks, EdgeClicks
from ._graph_svg import element, halo, view_box
from ._script_view import ScriptView

Group = dict[str, Any]

_PIXELS_PER_INCH = 100  # as in the course's figures


class GraphView(ScriptView):
    """Shows groups of SVG elements, and passes on the clicks on those that are buttons."""

    def __init__(self, clicks: Clicks, figsize: tuple[float, float], alt: str) -> None:
        layout = {"width": f"{figsize[0] * _PIXELS_PER_INCH:.0f}px", "max_width": "100%"}
        super().__init__("_graph_view", layout=layout)
        self._clicks, self._room, self._alt = clicks, complex(*figsize) * 72, alt
        self._targets: dict[str, Any] = {}
        self._pressed: set[str] = set()
        self.on_msg(self._receive)

    def show(self, scene: GraphScene, drawing: Drawing, targets: Sequence[Any]) -> None:
        """Draw the scene, with `targets` as its buttons."""
        key = _edge_key if isinstance(self._clicks, EdgeClicks) else _node_key
        self._targets = {key(target): target for target in targets}
        self._pressed = {key(t) for t in targets if self._clicks.is_shown(t, scene)}
        edges = [self._group(_edge_key(k.edge), _edge_name(scene, k), s) for k, s in drawing.edges.items()]
        nodes = [self._group(_node_key(n), _node_name(scene, n), s) for n, s in drawing.nodes.items()]
        # Buttons keep one order whatever is highlighted, because the Tab key follows it.
        turn = {key: position for position, key in enumerate(self._targets)}
        edges.sort(key=lambda group: turn.get(group["key"], -1))
        plates = self._group("plates", "plates", drawing.plates)
        groups = [group for group in (plates, *edges, *nodes) if group["elements"]]
        picture = {"alt": self._alt, "box": view_box(drawing.window(self._room)), "groups": groups}
        self.update(picture=picture, stale=False)

    def _group(self, key: str, name: str, shapes: list[Shape]) -> Group:
        elements = [element(shape) for shape in shapes]
        if key not in self._targets:
            return {"key": key, "name": name, "pressed": None, "elements": elements}
        pressed = key in self._pressed
        return {"key": key, "name": name, "pressed": pressed, "elements": [halo(shapes[0]), *elements]}

    def _receive(self, _view: object, message: dict[str, Any], _buffers: object) -> None:
        # A quick second click can name something that the first one took away.
        if (key := message.get("clicked")) in self._targets:
            self._clicks.value = self._clicks.after(self._clicks.value, self._targets[key])


def plain_label(scene: GraphScene, node: Hashable) -> str:
    """A node's label without the punctuation of TeX."""
    return re.sub(r"[$\\{}_]", "", scene.label(node)) if scene.math else scene.label(node)


def _node_key(node: Hashable) -> str:
    return f"node {node!r}"


def _edge_key(edge: tuple[Hashable, Hashable]) -> str:
    return f"edge {sorted(map(repr, edge))}"


def _node_name(scene: GraphScene, node: Hashable) -> str:
    return ", ".join(_node_facts(scene, node))


def _node_facts(scene: GraphScene, node: Hashable) -> Iterator[str]:
    yield plain_label(scene, node)
    marks = {"observed": scene.observed, "highlighted": scene.highlight, "faded": scene.faded}
    yield from (word for word, nodes in (marks | {"on the path": scene.path or ()}).items() if node in nodes)
    if node in scene.notes:
        yield str(scene.notes[node])
    for state, share in scene.bars.get(node, {}).items():
        yield f"{state} unknown" if math.isnan(share) else f"{state} {format_probability(share, 3)}"


def _edge_name(scene: GraphScene, link: Link) -> str:
    a, b = (plain_label(scene, end) for end in link.edge)
    name = f"arrow from {a} to {b}" if link.arrow else f"edge between {a} and {b}"
    marks = {"dashed": scene.dashed, "absent": scene.faint, "highlighted": scene.highlight_edges}
    ways = (link.edge, link.edge[::-1])
    return ", ".join([name, *(word for word, edges in marks.items() if any(way in edges for way in ways))])
