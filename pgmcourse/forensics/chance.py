"""A match in a crowd (lecture 24): the chance of at least one match in many tries.

    nPRC = 1 − (1 − ρ)^(n (n − 1) / 2),    conditional nPRC = 1 − (1 − m)^n

Both use expm1 and log1p, since a chance may be too small to subtract from 1.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import xlog1py

from .._validation import Floats, as_counts, as_probabilities, in_order_of, labelled_like, labels_of, require


def nprc(rho: ArrayLike, n: ArrayLike) -> Any:
    """1 − (1 − ρ)^(n (n − 1) / 2): the chance of a match among n samples, if a pair matches with chance ρ.

    It treats the pairs as independent, which is an approximation. Arrays are broadcast.

    >>> round(nprc(1 / 365, 23), 3)
    0.5
    """
    size = _sizes(n, rho)
    return _at_least_once(rho, "rho", size * (size - 1) / 2)


def conditional_nprc(p: ArrayLike, n: ArrayLike) -> Any:
    """1 − (1 − p)^n: the chance that some of n other samples match a given one, if each does with chance p.

    >>> f"{conditional_nprc(1e-20, 1000):.3g}"
    '1e-17'
    """
    return _at_least_once(p, "p", _sizes(n, p))


def _sizes(n: ArrayLike, p: ArrayLike) -> Floats:
    for axis in (0, -1) if isinstance(n, pd.DataFrame) else (-1,):
        n = in_order_of(labels_of(p, axis), n, "n and the chances", axis)
    size = as_counts(n, "n")
    require(size == np.round(size), size, "n", "be a whole number")
    return size


def _at_least_once(p: ArrayLike, name: str, tries: Floats) -> Any:
    chance = 0.0 - np.expm1(xlog1py(tries, -as_probabilities(p, name)))
    if not chance.ndim:
        return float(chance)
    return labelled_like(p, chance) if np.shape(p) == chance.shape else chance
