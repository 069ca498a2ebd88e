"""The operations on which forward-backward spends its time, in forms that use vector instructions."""

import math

import numpy as np

from ..._compiled import compiled
from ..._validation import Floats

MODERATE = 50
_TAYLOR = np.array([1 / math.factorial(n) for n in range(13, -1, -1)])


@compiled(inline=True)
def matrix_times_vector(M: Floats, v: Floats, out: Floats) -> None:
    """out = M v. Four rows are summed at once, because one short sum leaves the processor waiting."""
    last = len(M) - 1
    for block in range(last // 4 + 1):
        i = 4 * block
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        s_i = s_j = s_k = s_m = 0.0
        for n in range(len(v)):
            s_i, s_j = s_i + M[i, n] * v[n], s_j + M[j, n] * v[n]
            s_k, s_m = s_k + M[k, n] * v[n], s_m + M[m, n] * v[n]
        out[i], out[j], out[k], out[m] = s_i, s_j, s_k, s_m


@compiled(any_order=True)
def exp_of_moderate(x: Floats, out: Floats) -> None:
    """out = exp x = (exp(x / 128))¹²⁸, for |x| ≤ MODERATE. It has 13 digits, and is faster than NumPy."""
    for i in range(len(x)):
        small, e = x[i] / 128, 0.0
        for n in range(len(_TAYLOR)):
            e = e * small + _TAYLOR[n]
        for _ in range(7):
            e *= e
        out[i] = e


@compiled()
def subtract_from_rows(M: Floats, v: Floats, out: Floats) -> None:
    """out = M − v[:, None], which NumPy is slow at when the rows are short."""
    for k in range(M.shape[1]):
        for t in range(len(v)):
            out[t, k] = M[t, k] - v[t]
