"""The size of each node, and what is drawn in and beside it."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from .. import colors
from .._numbers import format_probability
from .scene import GraphScene, Node
from .shapes import BOLD_LINE, FONT, LINE, PALE, SMALL_FONT, Box, Points, Shape, Text

RADIUS = 0.36
_PILL = 0.27  # half the height of a node with a long name
_LEADING = 0.34
_LONGEST_IN_CIRCLE = 0.7
_SHADE = "#D4D4D4"
_PAD, _TITLE, _ROW, _BAR, _NUMBER = 0.13, 0.42, 0.3, 0.85, 0.8
_WIDEST_NUMBER = 0.76


def outlines(scene: GraphScene) -> dict[Node, Box]:
    """Each node's border, around the origin. One long name turns every circle into a pill, to match."""
    small = {node: Box(0, 0.07 + 0.07j, 0.07) for node in scene.dots}
    small |= {node: Box(0, 0.13 + 0.13j) for node in scene.squares}
    special = {node: _chart_outline(scene, node) for node in scene.bars} | small
    names = {node: _lines(scene, node, 0) for node in scene.graph if node not in special}
    widths = {node: max(line.width for line in lines) for node, lines in names.items()}
    extra = {node: lines[0].at.imag for node, lines in names.items()}
    if (widest := max(widths.values(), default=0)) <= _LONGEST_IN_CIRCLE and not any(extra.values()):
        radius = max(RADIUS, widest / 2 + 0.09)
        plain = dict.fromkeys(widths, Box(0, radius * (1 + 1j), radius))
    else:
        plain = {
            n: Box(0, complex(max(w / 2 + 0.16, RADIUS), _PILL + extra[n]), _PILL) for n, w in widths.items()
        }
    return {node: special.get(node) or plain[node] for node in scene.graph}


def node_shapes(scene: GraphScene, node: Node, box: Box, crowd: Points) -> Iterator[Shape]:
    """The border comes first. Text beside the node keeps away from the points in `crowd`."""
    small = node in scene.dots or node in scene.squares
    yield _border(scene, node, box, small)
    ink = "#8C8C8C" if node in scene.faded else "#000000"
    if small:
        yield _beside(box, _name(scene, node, 0)._replace(color=ink), crowd)
    elif node in scene.bars:
        yield from _chart(scene, node, box, ink)
    else:
        yield from (line._replace(color=ink) for line in _lines(scene, node, box.centre))
    if node in scene.notes:
        note = Text(0, str(scene.notes[node]), SMALL_FONT, math=scene.math, color=colors.DATA)
        yield _beside(box, note, crowd, above=not small)


def _name(scene: GraphScene, node: Node, at: complex) -> Text:
    return Text(at, scene.label(node), FONT, math=scene.math)


def _lines(scene: GraphScene, node: Node, centre: complex) -> list[Text]:
    lines = scene.lines(node)
    top = centre + 0.5j * _LEADING * (len(lines) - 1)
    return [Text(top - 1j * _LEADING * row, line, FONT, math=scene.math) for row, line in enumerate(lines)]


def _border(scene: GraphScene, node: Node, box: Box, solid: bool) -> Box:
    accent = scene.highlight.get(node, colors.MODEL if node in (scene.path or ()) else None)
    color = to_hex(accent) if accent else PALE if node in scene.faded else colors.DATA
    # Nodes on a path stay white, so that the highlighted ones stand out from it.
    fill = to_hex(tuple(0.85 + 0.15 * np.array(to_rgb(color)))) if node in scene.highlight else "#FFFFFF"
    fill = color if solid else _SHADE if node in scene.observed else fill
    return box._replace(fill=fill, color=color, width=BOLD_LINE if accent else LINE)


def _beside(box: Box, text: Text, crowd: Points, above: bool = True) -> Text:
    """Put `text` on the first side that has room or, failing that, on the emptiest."""
    reach = box.half + complex(text.width, text.size) / 2 + (0.07 + 0.07j)
    diagonal = reach - 0.4 * box.corner * (1 + 1j)
    spots = [1j * reach.imag, diagonal, -diagonal.conjugate(), reach.real, -reach.real]
    spots += [diagonal.conjugate(), -diagonal, -1j * reach.imag]

    def room(spot: complex) -> float:
        around = Box(box.centre + spot, complex(text.width, text.size) / 2)
        return around.distance(crowd).min(initial=0.12)

    return text._replace(at=box.centre + max(spots if above else spots[::-1], key=room))


def _chart_outline(scene: GraphScene, node: Node) -> Box:
    states = max(Text(0, str(state), SMALL_FONT).width for state in scene.bars[node])
    width = max(states + _PAD + _BAR + _NUMBER, _name(scene, node, 0).width) + 2 * _PAD
    return Box(0, complex(width, _TITLE + _ROW * len(scene.bars[node]) + _PAD) / 2, 0.12)


def _chart(scene: GraphScene, node: Node, box: Box, ink: str) -> Iterator[Shape]:
    top = box.centre + 1j * box.half.imag
    yield _name(scene, node, top - 0.58j * _TITLE)._replace(color=ink)
    fill = PALE if node in scene.faded else colors.DATA if node in scene.observed else colors.POSTERIOR
    for row, (state, share) in enumerate(scene.bars[node].items()):
        right = top + box.half.real - _PAD - 1j * (_TITLE + _ROW * (row + 0.6))
        start = right - _NUMBER - _BAR
        yield Text(start - _PAD, str(state), SMALL_FONT, align=1, color=ink)
        yield Box(start + _BAR / 2, complex(_BAR / 2, 0.095), fill="#ECECEC")
        if share > 0:
            yield Box(start + _BAR * share / 2, complex(_BAR * share / 2, 0.095), fill=fill)
        number = Text(right, "–" if math.isnan(share) else format_probability(share, 3), SMALL_FONT, align=1)
        # With its sign, "<0.001" is wider than the room beside the bar.
        yield number._replace(size=SMALL_FONT * min(1, _WIDEST_NUMBER / number.width), color=ink)
