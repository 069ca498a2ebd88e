"""Paint a graph on Matplotlib axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from ..display import ShapesWithText
from ._readable import readable
from .compose import Drawing, compose
from .scene import GraphScene, Positions
from .shapes import Arrowhead, Box, Line, Points, Shape, Text

_QUARTER = np.exp(0.5j * np.pi * np.linspace(0, 1, 13))
_GROWTH = 1.22  # of axes without ticks, once constrained layout has taken away their margins


def draw_graph(
    ax: Axes, graph: Any, positions: Positions | None = None, *, fit: bool = True, **marks: Any
) -> None:
    """Draw a directed, undirected or partly directed graph, or that of a network.

    `GraphScene` lists the `marks`: `observed`, `path`, `dashed`, `bars`, `confidence` and more. Without
    `positions`, `graph_layout` gives them. If text would then be under 11 px, long names are wrapped, wide
    rows are folded, and the figure is made taller. With `fit=False` the limits of the axes stay as they are.

    >>> from matplotlib.figure import Figure
    >>> draw_graph(Figure().subplots(), [("a", "c"), ("b", "c")], observed="c", path=["a", "c", "b"])
    """
    scene, room = GraphScene(graph, positions, **marks), _room(ax)
    if positions is not None or not fit or not ax.get_autoscale_on():  # a widget's axes and figure are fixed
        return paint(ax, compose(scene), fit)
    drawing, needed = readable(scene, room)
    if needed != room:
        figure: Any = ax.get_figure(root=True)
        figure.set_size_inches(figure.get_size_inches() * (needed.real / room.real, needed.imag / room.imag))
    paint(ax, drawing)


def paint(ax: Axes, drawing: Drawing, fit: bool = True) -> None:
    """Add the shapes as one collection, which draws far faster than a patch and a text for each."""
    room = _room(ax)
    if fit:
        window = drawing.window(room)
        low, high = ((window.centre + side * window.half) / drawing.spread for side in (-1, 1))
        ax.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag))
    ax.set_aspect("equal")
    ax.set_axis_off()
    ax.apply_aspect()  # a widget repaints single artists, which would not do this
    if not drawing.nodes:
        return
    scale = min(room.real / np.ptp(ax.get_xlim()), room.imag / np.ptp(ax.get_ylim())) / drawing.spread
    # Lists, because Matplotlib takes a short tuple for one dash pattern or one colour.
    paths, fills, strokes, widths, dashes = map(list, zip(*map(_parts, drawing.shapes), strict=True))
    shapes = ShapesWithText(paths, facecolors=fills, edgecolors=strokes, linestyles=dashes, snap=False)
    shapes.set(linewidth=scale * np.array(widths), clip_on=False, in_layout=False)
    shapes.set_transform(Affine2D().scale(1 / drawing.spread) + ax.transData)
    shapes.text_sizes = [shape.size for shape in drawing.shapes if isinstance(shape, Text) and shape.text]
    ax.add_collection(shapes, autolim=False)


def _room(ax: Axes) -> complex:
    """The width and height of the axes, in points."""
    figure: Any = ax.figure
    box = ax.get_position(original=True).transformed(figure.transSubfigure)
    return (
        complex(box.width, box.height) * 72 / figure.dpi * (_GROWTH if figure.get_constrained_layout() else 1)
    )


def _parts(shape: Shape) -> tuple[Path, str, str, float, Any]:
    """A shape's path, fill, stroke, line width and dashes."""
    match shape:
        case Box():
            return _path(_rim(shape), closed=True), shape.fill, shape.color, shape.width, "solid"
        case Line():
            dashes = (0, tuple(dash / shape.width for dash in shape.dashes)) if shape.dashes else "solid"
            return _path(shape.points), "none", shape.color, shape.width, dashes
        case Arrowhead():
            return _path(shape.points, closed=True), shape.color, "none", 0, "solid"
        case Text():
            return shape.outline(), shape.color, "none", 0, "solid"


def _rim(box: Box) -> Points:
    inner = box.half - box.corner * (1 + 1j)
    pivots = (inner, -inner.conjugate(), -inner, inner.conjugate())
    return box.centre + np.concatenate([z + box.corner * _QUARTER * 1j**k for k, z in enumerate(pivots)])


def _path(points: Points, closed: bool = False) -> Path:
    points = np.append(points, points[0]) if closed else points
    return Path(np.column_stack([points.real, points.imag]), closed=closed)
