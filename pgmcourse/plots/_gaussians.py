"""Draw a Gaussian over two variables."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .._validation import as_positive
from ..probability import MultivariateGaussian
from . import colors


def gaussian_contours(
    ax: Axes, gaussian: MultivariateGaussian, radii: ArrayLike = (1, 2), **style: Any
) -> Line2D:
    """Mark the mean, and draw the ellipse (x − μ)ᵀ Σ⁻¹ (x − μ) = r² for each r in `radii`.

    An ellipse holds 1 − exp(−r² / 2) of the probability: 39% for r = 1 and 86% for r = 2. With a
    singular Σ it is a line segment. `style` goes to `ax.plot`, and a `label` gives one legend entry.

    >>> from matplotlib.figure import Figure
    >>> ax, sigma = Figure().subplots(), [[4, -1], [-1, 1]]
    >>> v = gaussian_contours(ax, MultivariateGaussian([1, 5], sigma), 3).get_xydata()[:-1] - [1, 5]
    >>> np.allclose((v @ np.linalg.inv(sigma) * v).sum(axis=1), 3**2)
    True
    >>> flat = gaussian_contours(ax, MultivariateGaussian([0, 0], [[1, 2], [2, 4]]))
    >>> np.allclose(flat.get_ydata(), 2 * flat.get_xdata(), atol=1e-6, equal_nan=True)
    True
    """
    mu = gaussian.mean()
    if len(mu) != 2:
        raise ValueError(f"gaussian must have 2 variables to be drawn, but has {len(mu)}")
    # Unlike a Cholesky factor, this square root exists when Σ is singular.
    variances, directions = np.linalg.eigh(gaussian.covariance())
    root = directions * np.sqrt(variances.clip(min=0))
    # NaN separates the ellipses, so that one call draws them all.
    angles = np.append(np.linspace(0, 2 * np.pi, 121), np.nan)
    ellipse = np.column_stack([np.cos(angles), np.sin(angles)]) @ root.T
    points = mu + np.concatenate([r * ellipse for r in as_positive(radii, "radii").ravel()])
    style.setdefault("color", colors.MODEL)
    [line] = ax.plot(*points.T, **style)
    ax.plot(*mu, "+", color=line.get_color(), alpha=line.get_alpha(), markersize=9, markeredgewidth=2)
    return line
