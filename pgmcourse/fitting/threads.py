"""One BLAS thread for the length of a fit.

NumPy and SciPy each bring a pool of threads that spin while they wait. A loop of small products that
alternates between the two runs several times slower than on one thread, above all on a busy machine.
"""

from contextlib import AbstractContextManager
from functools import cache

import scipy.linalg  # noqa: F401  (loads SciPy's pool, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # looking for the pools takes longer than a small fit


def one_thread() -> AbstractContextManager[object]:
    return _controller().limit(limits=1, user_api="blas")
