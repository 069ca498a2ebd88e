"""Choose a drawing, and the space for it, in which all text can be read."""

from dataclasses import replace

from ._layout import usual_style
from ._narrow import narrow_layouts
from .compose import Drawing, compose
from .scene import GraphScene
from .shapes import FONT, Text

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
    if _needs(tried[-1]).real > room.real and not scene.plates and usual_style(scene) != "grid":
        for layout in narrow_layouts(scene, room.real / _points_per_unit(tried[-1]) - 1):
            tried.append(compose(scene, layout))
            if _needs(tried[-1]).real <= room.real:
                break
    drawing = min(tried, key=lambda each: _needs(each).real)
    needs = _needs(drawing)
    return drawing, complex(max(needs.real, room.real), max(needs.imag, room.imag))


def _needs(drawing: Drawing) -> complex:
    return 2 * drawing.frame.half * _points_per_unit(drawing)


def _points_per_unit(drawing: Drawing) -> float:
    sizes = (shape.size for shape in drawing.shapes if isinstance(shape, Text) and shape.text)
    return _LEAST_POINTS / min(sizes, default=FONT)
