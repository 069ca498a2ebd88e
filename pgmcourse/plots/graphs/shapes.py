"""The four shapes of which every picture of a graph is made, in Matplotlib and in SVG alike.

Points are complex numbers, and y runs upwards. Every length, even that of text, is in the graph's own
units, so that what fits at one size fits at all of them.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from ..lettering import outline

Points = NDArray[Any]  # of complex numbers

FONT = 0.3
SMALL_FONT = 0.245
LINE = 0.028
BOLD_LINE = 0.068
PALE = "#BDBDBD"


class Box(NamedTuple):
    """A rectangle with round corners, and so also a circle."""

    centre: complex
    half: complex  # half of its width, and of its height
    corner: float = 0
    fill: str = "none"
    color: str = "none"
    width: float = LINE

    def distance(self, points: Points) -> NDArray[np.float64]:
        """How far each point lies outside the border. It is negative inside."""
        return distance(points - self.centre, self.half, self.corner)

    def grown(self, by: float) -> "Box":
        return self._replace(half=self.half + by * (1 + 1j), corner=self.corner + by)


class Line(NamedTuple):
    points: Points
    color: str
    width: float = LINE
    dashes: tuple[float, ...] = ()


class Arrowhead(NamedTuple):
    points: Points
    color: str


class Text(NamedTuple):
    """One line of text. `align` is the share of its width that lies to the left of `at`."""

    at: complex
    text: str
    size: float = FONT
    align: float = 0.5
    math: bool = False
    color: str = "#000000"

    @property
    def width(self) -> float:
        return _letters(self.text, self.math)[1] * self.size

    @property
    def baseline(self) -> complex:
        return self.at - 0.35j * self.size

    def outline(self) -> Path:
        letters, start = _letters(self.text, self.math)[0], self.baseline - self.align * self.width
        return Path(np.asarray(letters.vertices) * self.size + (start.real, start.imag), letters.codes)


Shape = Box | Line | Arrowhead | Text


def distance(offsets: Points, half: Any, corner: Any) -> NDArray[np.float64]:
    """The signed distance to a box from points that are measured from its centre. Arguments broadcast."""
    x, y = abs(offsets.real) - half.real + corner, abs(offsets.imag) - half.imag + corner
    return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0) - corner


def bounds(shapes: Iterable[Shape]) -> Box:
    """The smallest rectangle around `shapes`."""
    points = np.concatenate([_extremes(shape) for shape in shapes] or [[0j]])
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return Box((low + high) / 2, (high - low) / 2)


def _extremes(shape: Shape) -> Any:
    if isinstance(shape, Text):
        shape = Box(shape.at + (0.5 - shape.align) * shape.width, complex(shape.width, shape.size) / 2)
    return [shape.centre - shape.half, shape.centre + shape.half] if isinstance(shape, Box) else shape.points


@lru_cache(maxsize=4096)
def _letters(text: str, math: bool) -> tuple[Path, float]:
    """The outline of `text` at size 1, and its width."""
    if not (text := " ".join(text.split())):
        return Path(np.empty((0, 2))), 0
    letters = outline(text, 1, math=math and "$" in text)
    inked = np.asarray(letters.vertices)[np.asarray(letters.codes) != Path.CLOSEPOLY, 0]
    return letters, float(inked.max() + inked.min()) if len(inked) else 0
