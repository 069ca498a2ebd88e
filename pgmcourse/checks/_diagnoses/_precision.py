"""Values that are nearly right: cut short, rounded, or spoilt by the limits of floating point."""

from functools import partial

import numpy as np

from ._evidence import Evidence, Finding

_NEAR = 1e-3  # relative
_NEAR_LARGE = 1e-4  # relative: 0.3 off in a log-weight of −1000 is a wrong formula
_LARGE = 10
_NEAR_ZERO = 1e-5
_LOG_OF_TINY = -11.5  # about log 1e-5


def truncated(evidence: Evidence) -> Finding | None:
    # Floats that are all zero are more often an array that nothing was stored in.
    if not any(got.dtype.kind == "i" or got.any() for _, got, _ in evidence.tables):
        return None
    # Whole numbers have nothing to lose, and one that is 1 too low has another cause.
    if sum((abs(ours - ours.round()) > 1e-6).any() for ours, _, _ in evidence.values) < 2:
        return None
    if any(evidence.always(partial(_is_cut, cut)) for cut in (np.trunc, np.floor)):
        return Finding(
            "is cut to whole numbers: the decimals are lost",
            "An array of integers turns 0.25 into 0, and `np.zeros_like` or a copy of integers makes such an "
            "array. Give yours `dtype=float`, and divide with `/`, not `//`.",
        )
    return None


def _is_cut(cut: np.ufunc, expected: np.ndarray, got: np.ndarray) -> np.ndarray:
    # 3 may have been computed as 2.999..., and then cut to 2.
    return (got == cut(expected * (1 - 1e-12))) | (got == cut(expected * (1 + 1e-12)))


def rounded(evidence: Evidence) -> Finding | None:
    is_rounded = any(evidence.always(partial(_is_rounded, places)) for places in range(10))
    if is_rounded and any(got.any() for _, got, _ in evidence.values):
        return Finding("is the expected one, rounded", "Do not round: return every digit.")
    return None


def _is_rounded(places: int, expected: np.ndarray, got: np.ndarray) -> np.ndarray:
    # A value halfway between two may be rounded either way.
    within = (expected == got) | (abs(got - expected) <= 0.500001 * 10.0**-places)
    return within & np.isclose(got, got.round(places), rtol=1e-14, atol=0)


def is_near(evidence: Evidence) -> bool:
    """Whether all that is wrong is floats, and each is nearly right."""
    exact = all(ours.dtype.kind == "f" or np.array_equal(ours, theirs) for ours, theirs, _ in evidence.tables)
    return exact and evidence.always(partial(_near, evidence))


def _near(evidence: Evidence, expected: np.ndarray, got: np.ndarray) -> np.ndarray:
    task = evidence.task
    rtol = np.where(abs(expected) < _LARGE, _NEAR, max(_NEAR_LARGE, 10 * task.rtol))
    # A task about tiny probabilities has a tiny atol, and there no fixed distance is small.
    return np.isclose(got, expected, rtol, max(task.atol, min(1e4 * task.atol, _NEAR_ZERO)))


def very_close(evidence: Evidence) -> Finding | None:
    if not is_near(evidence):
        return None
    return Finding(
        "is very close, but not close enough",
        "Check that you do not round, add a small constant to be safe, use float32 or stop a search early. "
        "Otherwise, look for a small term or a constant that is slightly off.",
        f"It may be off by one part in {1 / evidence.task.rtol:,.0f} at most.",
    )


def floored_logarithm(evidence: Evidence) -> Finding | None:
    def holds(expected: np.ndarray, got: np.ndarray) -> np.ndarray:
        return evidence.close(expected, got) | (np.isneginf(expected) & (got < _LOG_OF_TINY))

    if evidence.always(holds):
        return Finding(
            "is finite where it should be −inf, and right elsewhere",
            "The logarithm of a probability of 0 is −inf. Do not clip it or add a small constant.",
        )
    return None


def infinite(evidence: Evidence) -> Finding | None:
    def holds(expected: np.ndarray, got: np.ndarray) -> np.ndarray:
        return evidence.close(expected, got) | (np.isfinite(expected) & np.isinf(got))

    if evidence.always(holds) and any(np.isfinite(got).any() for _, got, _ in evidence.values):
        return Finding(
            "is infinite where it should be finite, and right elsewhere",
            "Look for a division by 0, the logarithm of 0, or a product or exponential that leaves the range "
            "of a float. Sums of logarithms stay in range.",
        )
    return None
