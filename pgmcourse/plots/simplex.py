"""Distributions over three states, drawn as points of a triangle."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from .._validation import Floats, as_probabilities, require
from . import colors

_HEIGHT = np.sqrt(3) / 2
_CORNERS = np.array([[0, 0], [1, 0], [0.5, _HEIGHT]])
_PIXELS = 160


def simplex_xy(theta: ArrayLike) -> Floats:
    """The x and the y of one distribution of shape (3,), or of each row of an (N, 3) array.

    The corners are the states: left, right, top. Plot with `ax.scatter(*simplex_xy(theta))`.

    >>> simplex_xy([[1, 0, 0], [0.5, 0.5, 0]])
    array([[0. , 0.5],
           [0. , 0. ]])
    """
    points = as_probabilities(theta, "theta")
    if points.ndim not in (1, 2) or points.shape[-1] != 3:
        raise ValueError(f"theta must have shape (3,) or (N, 3), but has shape {points.shape}")
    totals = np.atleast_1d(points.sum(axis=-1))
    require(np.isclose(totals, 1), totals, "theta", "sum to 1")
    return (points @ _CORNERS).T


def draw_simplex(ax: Axes, labels: Sequence[str]) -> None:
    """Turn `ax` into an empty triangle, with a state's label at each corner: left, right, top.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> draw_simplex(ax, ["peace", "tax", "war"])
    """
    if len(labels) != 3:
        raise ValueError(f"labels must name 3 states, but got {len(labels)}")
    ax.add_patch(Polygon(_CORNERS, fill=False, edgecolor=colors.DATA, linewidth=1))
    for label, (x, y) in zip(labels, _CORNERS, strict=True):
        ax.text(x, y + 0.04 if y else -0.04, label, ha="center", va="bottom" if y else "top")
    ax.set(xlim=(-0.14, 1.14), ylim=(-0.14, _HEIGHT + 0.15), aspect="equal")
    ax.set_axis_off()


def shade_simplex(
    ax: Axes,
    log_density: Callable[[Floats], ArrayLike],
    peak: float | None = None,
    cmap: str = colors.SEQUENTIAL,
) -> AxesImage:
    """Shade a triangle made by `draw_simplex`. `log_density` maps an (N, 3) array to N numbers.

    The darkest shade stands for the density `peak`, or by default for the highest density drawn.
    `cmap` names a Matplotlib colour map.

    >>> from pgmcourse.probability import Dirichlet
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> draw_simplex(ax, ["peace", "tax", "war"])
    >>> _ = shade_simplex(ax, Dirichlet([4, 2, 1]).log_pdf)
    """
    centres = (np.arange(_PIXELS) + 0.5) / _PIXELS
    x, top = np.meshgrid(centres, centres)
    theta = np.column_stack([(1 - x - top / 2).ravel(), (x - top / 2).ravel(), top.ravel()])
    # Pixels on or beyond an edge, where a density may be infinite, take a value from just inside it.
    theta = np.maximum(theta, 0.5 / _PIXELS)
    density = np.exp(log_density(theta / theta.sum(axis=1, keepdims=True))).reshape(x.shape)

    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    image = ax.imshow(
        density,
        cmap=cmap,
        vmin=0,
        vmax=peak,
        origin="lower",
        extent=(0, 1, 0, _HEIGHT),
        interpolation="bilinear",
    )
    image.set_clip_path(Polygon(_CORNERS, transform=ax.transData))
    ax.set(**limits)
    return image
