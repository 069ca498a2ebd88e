"""SciPy's L-BFGS, with the same kind of result as the loop gives."""

import math
from collections.abc import Callable

from .._validation import Floats, as_counts, as_integer
from .loop import Fit, progress_bar
from .threads import one_thread

_FLAT = 1e-50  # the square of a much smaller gradient underflows, and SciPy's next step is then NaN
_ROUNDING = 1e-5  # beside the objective, a gradient this small may promise less than rounding error


def maximize(
    objective: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    *,
    max_iter: int,
    tol: float,
    name: str = "fitting",
    units: Floats | float = 1.0,
    may_be_separable: bool = False,
) -> Fit[Floats]:
    """Climb from `start` by L-BFGS. `objective` returns a value and its gradient. The state is a point.

    It is at rest when no entry of the gradient is larger than `tol`, or only rounding error is left to gain.
    A climb that stalls on a slope is not. The climb is in the coordinates point · `units`, and so is that
    gradient. `may_be_separable` is for Σ log p(label | features) with no penalty, which can rise without end.

    >>> import numpy as np
    >>> top = maximize(lambda x: (-np.sum((x - 3) ** 2), 6 - 2 * x), np.zeros(1), max_iter=20, tol=1e-9)
    >>> top.state.round(6)
    array([3.])
    """
    from scipy.optimize import OptimizeResult, minimize  # slow to import, and inference does without it

    max_iter, tol = as_integer(max_iter, "max_iter", minimum=1), float(as_counts(tol, "tol", ndim=0))
    history: list[float] = []

    def negated(point: Floats) -> tuple[float, Floats]:
        value, gradient = objective(point.reshape(start.shape) / units)
        return -value, -(gradient / units).ravel()

    def record(intermediate_result: OptimizeResult) -> None:
        history.append(-float(intermediate_result.fun))
        progress.update()

    tol = max(tol, _FLAT)
    options = {"maxiter": max_iter, "maxfun": 50 * max_iter, "maxls": 50, "gtol": tol, "ftol": 1e-14}
    with one_thread(), progress_bar(name, total=max_iter) as progress:
        found = minimize(
            negated, (start * units).ravel(), jac=True, method="L-BFGS-B", callback=record, options=options
        )
    top = found.x.reshape(start.shape) / units
    # SciPy calls any stop for lack of progress a success, however steep the slope.
    if len(history) < max_iter:
        tol = max(tol, _ROUNDING * max(1, abs(found.fun)))
    at_rest = bool((slope := abs(found.jac).max()) <= tol)
    if at_rest and may_be_separable:
        # Above log ½ every label is predicted rightly. If only some are, their weights run on when asked.
        options |= {"maxiter": 100, "gtol": max(slope / 1e4, _FLAT)}
        with one_thread():
            further = minimize(negated, found.x, jac=True, method="L-BFGS-B", options=options)
        at_rest = bool(-found.fun <= math.log(0.5) + 1e-9 and abs(further.x - found.x).max() < 1)
    return Fit(top, history or [-float(found.fun)], converged_=at_rest)
