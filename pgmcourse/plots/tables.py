"""A joint table of two variables, drawn with its marginals in the margins."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.path import Path
from numpy.typing import ArrayLike

from .._validation import as_distribution
from . import colors
from ._numbers import format_probability
from .lettering import outline, shifted, stamp

States = Mapping[str, Sequence[object]]

_GAP = 0.15  # between the table and its margins, in cells
_FONT_SIZE = 12
_DARK = 0.6  # above this probability a cell is too dark for black text


def joint_table(ax: Axes, joint: ArrayLike, states: States, *, title: str = "", decimals: int = 2) -> None:
    """Draw `joint[x, y]` as shaded cells, with p(x) to the right and p(y) beneath.

    `states` maps the name of the row variable, then that of the column variable, to its states' labels.
    A shade means the same probability in every table, so tables can be compared side by side.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> joint_table(ax, [[0.1, 0.2], [0.3, 0.4]], {"X": ["no", "yes"], "Y": [0, 1]})
    >>> [text.get_text() for text in ax.texts]
    ['0.10', '0.20', '0.30', '0.30', '0.40', '0.70', '0.40', '0.60']
    """
    table = as_distribution(joint, "joint", ndim=2)
    sizes = tuple(len(labels) for labels in states.values())
    if sizes != table.shape:
        raise ValueError(f"joint has shape {table.shape}, but states has labels for shape {sizes}")
    label_table(ax, states, title=title)
    for centre, p, ink in _shade(ax, table):
        ax.text(
            *centre, format_probability(p, decimals), ha="center", va="center", color=ink, size=_FONT_SIZE
        )


def label_table(ax: Axes, states: States, *, title: str = "") -> None:
    """The part of `joint_table` that does not depend on the numbers: a widget's background."""
    if len(states) != 2:
        raise ValueError(f"states must name two variables, but names {list(states)}")
    (row_name, rows), (column_name, columns) = states.items()
    for axis, labels in ((ax.yaxis, rows), (ax.xaxis, columns)):
        centres = [*(np.arange(len(labels)) + 0.5), len(labels) + _GAP + 0.5]
        axis.set_ticks(centres, [*map(str, labels), "sum"])
    width, height = len(columns) + _GAP + 1, len(rows) + _GAP + 1
    ax.set(xlim=(0, width), ylim=(height, 0))
    # Names are centred on the states, without the margin.
    middle = len(columns) / 2 / width
    ax.set_xlabel(column_name, x=middle)
    ax.set_ylabel(row_name, y=1 - len(rows) / 2 / height)
    ax.set_title(title, loc="center", x=middle, weight="bold")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def fill_table(ax: Axes, joint: ArrayLike) -> None:
    """The rest of `joint_table`, for a widget: numbers are cached outlines, faster to draw than text."""
    centres, numbers, inks = zip(*_shade(ax, as_distribution(joint, "joint", ndim=2)), strict=True)
    stamp(ax, [_centred(format_probability(p)) for p in numbers], centres, inks)


@cache
def _centred(number: str) -> Path:
    box = (path := outline(number, _FONT_SIZE)).get_extents()
    return shifted(path, -box.x0 - box.width / 2, -box.y0 - box.height / 2)


def _shade(ax: Axes, table: np.ndarray) -> list[tuple[tuple[float, float], float, str]]:
    """Shade the cells and margins as one mesh. Return each one's centre, probability and colour of ink."""
    rows, columns = table.shape
    grid = np.full((rows + 2, columns + 2), np.nan)  # the gap before a margin is a thin, empty row or column
    grid[:rows, :columns], grid[:rows, -1], grid[-1, :columns] = table, table.sum(axis=1), table.sum(axis=0)
    y, x = (np.r_[np.arange(size + 1), size + _GAP, size + _GAP + 1] for size in table.shape)
    level = (grid + 0.1) / 1.25  # starts above 0 so that an empty cell still stands out from the page
    shades = colormaps[colors.INK](level)
    shades[:rows, :columns] = colormaps[colors.SEQUENTIAL](level[:rows, :columns])
    ax.pcolormesh(x, y, shades, edgecolors="white", linewidth=2)
    return [
        ((x[column] + 0.5, y[row] + 0.5), p, "white" if p > _DARK else "black")
        for (row, column), p in np.ndenumerate(grid)
        if not np.isnan(p)
    ]
