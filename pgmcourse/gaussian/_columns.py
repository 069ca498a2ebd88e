"""Every fit works on standardised columns, so that no unit or offset can disturb it."""

from typing import Any

import numpy as np

from .._validation import Floats
from ..fitting.units import require_spread

SINGULAR = 1e-12  # a smaller share of a variance is rounding error
_MOST_VARIABLES = 3000  # for the models that hold D × D matrices


def standardised(X: Floats, names: Any, *, shared_unit: bool = False) -> tuple[Floats, Floats, Floats]:
    """X with means 0 and variances 1, its means, and its units. A `shared_unit` gives a mean variance 1."""
    Z = X - X[0]  # takes off a large offset exactly, and leaves a constant column at 0
    shift, reach = Z.mean(axis=0), np.maximum(Z.max(axis=0), -Z.min(axis=0))
    require_spread(np.full_like(reach, reach.max()) if shared_unit else reach, names)
    Z -= shift
    variances = np.einsum("nj,nj->j", Z, Z) / len(Z)
    units = np.sqrt(np.full_like(variances, variances.mean()) if shared_unit else variances)
    Z /= units
    return Z, X[0] + shift, units


def require_few_variables(D: int) -> None:
    if D > _MOST_VARIABLES:
        raise ValueError(
            f"there are {D:,} variables, and a model with D × D matrices takes at most {_MOST_VARIABLES:,}. "
            "FactorAnalysis has no such limit"
        )
