"""Frames around the nodes that repeat."""

from collections.abc import Mapping, Sequence

from .. import colors
from .scene import GraphScene, Node
from .shapes import LINE, SMALL_FONT, Box, Shape, Text, bounds

PADDING = 0.17
_FOOT = 0.2  # more room at the bottom, for the label


def plate_shapes(scene: GraphScene, nodes: Mapping[Node, Sequence[Shape]]) -> list[Shape]:
    """Inner plates are made first, so that each outer one can go around them."""
    frames: list[tuple[set[Node], Box]] = []
    labels: list[Shape] = []
    for plate in sorted(scene.plates, key=lambda plate: len(plate.nodes)):
        members = set(plate.nodes)
        inner = [frame for others, frame in frames if others <= members]
        # Plates that only overlap get different margins, or their sides could coincide.
        crossed = sum(bool(others & members) and not others <= members for others, _ in frames)
        label = Text(0, str(plate.label), SMALL_FONT, align=1, math=scene.math)
        held = bounds([*(shape for node in members for shape in nodes[node]), *inner])
        half = held.grown(PADDING * (1 + 0.7 * crossed)).half + 0.5j * _FOOT
        half = complex(max(half.real, label.width / 2 + 0.1), half.imag)
        frame = Box(held.centre - 0.5j * _FOOT, half, 0.08, color=colors.DATA, width=0.75 * LINE)
        frames.append((members, frame))
        labels.append(label._replace(at=frame.centre + half.conjugate() + (-0.1 + 0.19j)))
    return [*(frame for _, frame in frames), *labels]
