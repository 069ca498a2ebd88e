"""A widget's still picture: its figure, above a footer that stands in for the caption and the controls."""

import io
import textwrap
from collections.abc import Iterable

import numpy as np
import PIL.Image
from matplotlib.figure import Figure

from ..plots import colors
from ..plots.display import SHARPNESS

_CHARACTERS_PER_INCH = 12
_INCHES_PER_LINE = 0.2


def with_footer(figure: Figure, caption: str, settings: Iterable[str]) -> bytes:
    """A PNG of `figure` with the caption and the controls' settings beneath it."""
    width = figure.get_figwidth()
    columns = int(width * _CHARACTERS_PER_INCH)
    # A setting stays on one line if it can.
    setting = "  ·  ".join(text.replace(" ", "\xa0") if len(text) <= columns else text for text in settings)
    lines = [*textwrap.wrap(caption, columns), *textwrap.wrap(setting, columns)]
    # At least three lines, so that frames with shorter and longer captions have one size.
    footer = Figure(figsize=(width, _INCHES_PER_LINE * max(len(lines), 3) + 0.05), facecolor="#F4F4F4")
    footer.set_layout_engine("none")
    footer.text(0.012, 0.9, "\n".join(lines), va="top", size=10, color=colors.DATA, parse_math=False)
    parts = [_pixels(part, figure.dpi * SHARPNESS) for part in (figure, footer)]
    return encode(np.vstack(parts), compress_level=6)


def encode(rgba: np.ndarray, compress_level: int) -> bytes:
    png = io.BytesIO()
    PIL.Image.fromarray(rgba).convert("RGB").save(png, format="png", compress_level=compress_level)
    return png.getvalue()


def _pixels(figure: Figure, dpi: float) -> np.ndarray:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
    return np.asarray(PIL.Image.open(png))
