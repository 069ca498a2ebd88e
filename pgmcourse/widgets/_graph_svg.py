"""A graph's shapes as SVG elements, in plain data. The browser never parses a label as markup."""

from typing import Any

from matplotlib.path import Path

from ..plots.graphs.shapes import Arrowhead, Box, Line, Points, Shape, Text

Element = dict[str, Any]

_PIXELS = 100  # SVG units per graph unit, since browsers draw text of size below 1 badly
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def element(shape: Shape) -> Element:
    """The tag, attributes and text that draw `shape`."""
    match shape:
        case Box():
            x, y, width, height = view_box(shape)
            place = {"x": x, "y": y, "width": width, "height": height, "rx": _length(shape.corner)}
            return _element("rect", place | _stroke(shape) | {"fill": shape.fill})
        case Line():
            looks = {"fill": "none", "stroke-dasharray": " ".join(str(_length(d)) for d in shape.dashes)}
            return _element("polyline", {"points": _points(shape.points)} | _stroke(shape) | looks)
        case Arrowhead():
            return _element("polygon", {"points": _points(shape.points), "fill": shape.color})
        case Text() if shape.math and "$" in shape.text:
            return _element("path", {"d": _commands(shape.outline()), "fill": shape.color})
        case Text():
            place = {"x": _length(shape.baseline.real), "y": _length(-shape.baseline.imag)}
            font = {"font-size": _length(shape.size), "text-anchor": _ANCHORS[shape.align]}
            return _element("text", {**place, **font, "fill": shape.color}, shape.text)


def halo(shape: Shape) -> Element:
    """A wider copy of a border or a line, which catches nearby clicks and shows the focus."""
    wider = element(shape.grown(0.1) if isinstance(shape, Box) else shape)
    place = {k: v for k, v in wider["attributes"].items() if not k.startswith(("stroke", "fill"))}
    return _element(wider["tag"], place | {"class": "pgm-halo"})


def view_box(box: Box) -> list[float]:
    """The left, top, width and height of `box`, with y running downwards."""
    corner = box.centre.conjugate() - box.half
    return [_length(x) for x in (corner.real, corner.imag, 2 * box.half.real, 2 * box.half.imag)]


def _element(tag: str, attributes: dict[str, Any], text: str = "") -> Element:
    return {"tag": tag, "attributes": attributes, "text": text}


def _stroke(shape: Box | Line) -> dict[str, Any]:
    return {"stroke": shape.color, "stroke-width": _length(shape.width)}


def _length(units: float) -> float:
    return round(float(units) * _PIXELS, 1)


def _points(points: Points) -> str:
    return " ".join(f"{z.real:.1f},{-z.imag:.1f}" for z in (points * _PIXELS).tolist())


def _commands(path: Path) -> str:
    return "".join(
        _COMMANDS[code] + _points(xy[::2] + 1j * xy[1::2]) if code in _COMMANDS else "Z"
        for xy, code in path.iter_segments(simplify=False)
    )
