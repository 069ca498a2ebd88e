"""Text as cached outlines. Filling them is several times faster than drawing the text again."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform


@lru_cache(maxsize=4096)
def outline(text: str, size: float, bold: bool = False, math: bool = False) -> Path:
    """One line of text, `size` units high, whose baseline starts at the origin."""
    points, codes = text_to_path.get_text_path(_font(bold), text, ismath=math)
    return Path(np.reshape(points, (-1, 2)) * size / text_to_path.FONT_SCALE, codes)


def spelt_out(text: str, size: float, bold: bool = False) -> Path:
    """Like `outline`, but from cached letters and without kerning, for text that changes at each key."""
    starts = np.cumsum([0, *(_advance(letter, bold) * size for letter in text[:-1])])
    letters = [shifted(outline(letter, size, bold), x, 0) for letter, x in zip(text, starts, strict=True)]
    return Path.make_compound_path(*letters)


def text_width(text: str, size: float) -> float:
    """The width of `spelt_out(text, size)`."""
    return size * sum(_advance(letter, False) for letter in text)


def shifted(path: Path, right: float, up: float) -> Path:
    return Path(np.add(path.vertices, (right, up)), path.codes)


def stamp(ax: Axes, outlines: Sequence[Path], places: Any, inks: Any, **looks: Any) -> None:
    """Fill outlines that are measured in points, each with its origin at a place in the data."""
    stamps = PathCollection(outlines, sizes=[1], facecolors=inks, linewidths=0, **looks)
    stamps.set(offsets=places, offset_transform=ax.transData, transform=IdentityTransform())
    ax.add_collection(stamps, autolim=False)


@lru_cache(maxsize=1024)
def _advance(letter: str, bold: bool) -> float:
    """The advance width of a letter of size 1. It is measured between bars, since a space has no outline."""
    framed, frame = (
        text_to_path.get_text_width_height_descent(text, _font(bold), ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return (framed - frame) / text_to_path.FONT_SCALE


def _font(bold: bool) -> FontProperties:
    weight = "bold" if bold else "normal"
    return FontProperties(family=["DejaVu Sans"], weight=weight, size=text_to_path.FONT_SCALE)
