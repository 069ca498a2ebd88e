"""What the widgets of several lectures have in common."""

from typing import Any

from numpy.typing import ArrayLike
from scipy.special import gammaincinv

from ..._validation import Floats
from ...plots import colors

TRUTH_LINE: dict[str, Any] = {"linestyle": "--", "color": colors.TRUTH, "linewidth": 1.2}


def dirichlet_from_uniforms(alpha: ArrayLike, uniforms: Floats) -> Floats:
    """A draw from Dir(α) for each row of `uniforms`. While they stay fixed, it moves smoothly with α."""
    gammas = gammaincinv(alpha, uniforms)  # Gamma(α_k) draws, once normalised, are Dir(α)
    return gammas / gammas.sum(axis=1, keepdims=True)
