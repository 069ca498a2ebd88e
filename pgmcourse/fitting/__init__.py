"""The one loop behind every iterative algorithm.

An algorithm is a generator of its states, one after each iteration. `fit` consumes it, and a widget can
replay the same generator.
"""

from .lbfgs import maximize
from .loop import Fit, fit, fit_best

__all__ = ["Fit", "fit", "fit_best", "maximize"]
