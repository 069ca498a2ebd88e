"""A renderer that caches text, which takes a millisecond a word to draw and seldom changes."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

_CACHED_LINES = 1024


class TextCachingRenderer(RendererAgg):
    """Draws as Agg does, but renders a line of text only once for each place and font."""

    def __init__(self, width: float, height: float, dpi: float) -> None:
        super().__init__(width, height, dpi)
        scratch = RendererAgg(width, height, dpi)
        np.asarray(scratch.buffer_rgba()).fill(0)
        self._coverage = lru_cache(_CACHED_LINES)(partial(_coverage, scratch))

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        *ink, opacity = gc.get_rgb()
        # Agg blends and clips an image a little differently from text.
        if opacity < 1 or gc.get_clip_rectangle() is not None or gc.get_clip_path()[0] is not None:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        # The font is copied because it is part of the key, and its owner may change it.
        left, bottom, coverage = self._coverage(gc.get_antialiased(), x, y, s, prop.copy(), angle, ismath)
        if coverage.size:
            stamp = np.empty((*coverage.shape, 4), np.uint8)
            stamp[..., :3], stamp[..., 3] = [int(255 * part + 0.5) for part in ink], coverage
            self.draw_image(gc, left, bottom, stamp)


def _coverage(blank: RendererAgg, antialiased: bool, *line: Any) -> tuple[int, int, np.ndarray]:
    """The lower left corner of a line of text, and how much of each pixel it covers, from the bottom up."""
    black = blank.new_gc()
    black.set_antialiased(antialiased)
    blank.draw_text(black, *line)
    rgba = np.asarray(blank.buffer_rgba())[::-1]
    pixels = rgba.view(np.uint32)[..., 0]
    rows = np.flatnonzero(pixels.max(axis=1))
    if not rows.size:
        return 0, 0, np.empty((0, 0), np.uint8)
    band = slice(rows[0], rows[-1] + 1)
    columns = np.flatnonzero(pixels[band].max(axis=0))
    coverage = rgba[band, columns[0] : columns[-1] + 1, 3].copy()
    pixels[band] = 0
    return int(columns[0]), int(rows[0]), coverage
