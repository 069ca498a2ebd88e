"""Choose a drawing, and the space for it, in which all text can be read."""

from dataclasses import replace

from ._layout import usual_style
from ._narrow import narrow_layouts
from .compose import Drawing, compose
from .scene import GraphScene
from .shapes import FONT, Box, Line, Text

_LEAST_POINTS = 8.4  # 11.7 px in a notebook, which leaves a little to spare for a title
_MOST_NODES = 80  # a larger graph would be many screens high
_WRAP = 12


def readable(scene: GraphScene, room: complex) -> tuple[Drawing, complex]:
    """A drawing for a space of this width and height in points, and the space that it needs.

    The space grows in height by choice, since a notebook would scale a wider picture down again.
    """
    tried = [compose(scene)]
    if not 0 < len(scene.graph) <= _MOST_NODES:
        return tried[0], room
    if _needs(tried[0]).real > room.real:
        scene = replace(scene, wrap=scene.wrap or _WRAP)
        tried.append(compose(scene))
    usual, too_wide = tried.copy(), _needs(tried[-1]).real > room.real
    if (too_wide or _hides_an_edge(tried[-1])) and not scene.plates and usual_style(scene) != "grid":
        for layout in narrow_layouts(scene, room.real / _points_per_unit(tried[-1]) - 1):
            tried.append(compose(scene, layout))
            if _needs(tried[-1]).real <= room.real:
                break
    clear = [each for each in tried if _needs(each).real <= room.real and not _hides_an_edge(each)]
    drawing = clear[0] if clear else min(tried if too_wide else usual, key=lambda each: _needs(each).real)
    needs = _needs(drawing)
    return drawing, complex(max(needs.real, room.real), max(needs.imag, room.imag))


def _hides_an_edge(drawing: Drawing) -> bool:
    """An edge that runs behind a third node reads as two edges of that node."""
    return any(
        (shapes[0].distance(line.points) < 0).any()
        for link, (line, *_) in drawing.edges.items()
        for node, shapes in drawing.nodes.items()
        if node not in link.edge and isinstance(line, Line) and isinstance(shapes[0], Box)
    )


def _needs(drawing: Drawing) -> complex:
    return 2 * drawing.frame.half * _points_per_unit(drawing)


def _points_per_unit(drawing: Drawing) -> float:
    sizes = (shape.size for shape in drawing.shapes if isinstance(shape, Text) and shape.text)
    return _LEAST_POINTS / min(sizes, default=FONT)
