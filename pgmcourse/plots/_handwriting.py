"""A handwritten word, letter by letter."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._validation import as_counts
from . import colors
from ._digits import digit_row

_LINE = 17  # points between the lines of two readings


def draw_word(
    ax: Axes,
    images: ArrayLike,
    readings: Mapping[str, Sequence[str]] | None = None,
    *,
    truth: Sequence[str] | None = None,
) -> None:
    """Draw letters of shape (T, height, width), with 1 for ink, and each named reading in a line beneath.

    Letter t is centred at x = t. Where a reading differs from `truth`, its letter is bold and red.

    >>> import numpy as np
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> draw_word(ax, np.zeros((2, 16, 8)), {"guess": "at"}, truth="it")
    >>> [(text.get_text(), text.get_fontweight()) for text in ax.texts]
    [('guess', 'normal'), ('a', 'bold'), ('t', 'normal')]
    """
    stack = as_counts(images, "images", ndim=3)
    for name, letters in [*(readings or {}).items(), ("truth", truth)]:
        if letters is not None and len(letters) != len(stack):
            raise ValueError(f"there are {len(stack)} images, but {name!r} has {len(letters)} letters")
    digit_row(ax, stack, full=1)
    for line, (name, letters) in enumerate((readings or {}).items(), start=1):
        below: dict[str, Any] = {
            "xytext": (0, -_LINE * line),
            "textcoords": "offset points",
            "annotation_clip": False,
        }
        ax.annotate(name, (-0.6, 0), ha="right", color=colors.DATA, **below)
        for t, letter in enumerate(letters):
            text = ax.annotate(letter, (t, 0), ha="center", size=13, **below)
            if truth is not None and letter != truth[t]:
                text.set(color=colors.FAILURE, fontweight="bold")
