"""Values that are a simple function of the right ones: negated, scaled, shifted, in logs."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, logit, logsumexp

from ..tasks import Case
from ._evidence import Evidence, Finding

_NATURAL = "Use the natural logarithm, `np.log`."
_FUNCTIONS: list[tuple[Callable[[np.ndarray], np.ndarray], Finding]] = [
    (
        np.negative,
        Finding(
            "has the wrong sign: it is the negative of the expected one",
            "Look for a minus sign too many or too few, or a subtraction that is the wrong way round.",
        ),
    ),
    (np.abs, Finding("has lost its minus signs", "The task asks for signed values, not absolute ones.")),
    (
        lambda x: x / np.log(2),
        Finding("is the expected one divided by log 2, as with logarithms to base 2", _NATURAL),
    ),
    (
        lambda x: x / np.log(10),
        Finding("is the expected one divided by log 10, as with logarithms to base 10", _NATURAL),
    ),
    (
        lambda x: x * np.log(2),
        Finding("is the expected one times log 2, as with nats in place of bits", "Use `np.log2`."),
    ),
    (lambda x: x * 100, Finding("is 100 times the expected one", "Do not convert to per cent.")),
    (np.log, Finding("is the logarithm of the expected one", "Apply `np.exp` before you return it.")),
    (
        np.exp,
        Finding("is `np.exp` of the expected one", "The task asks for the logarithm of what you return."),
    ),
    (lambda x: 1 / x, Finding("is 1 divided by the expected one", "Is a ratio upside down?")),
    (np.sqrt, Finding("is the square root of the expected one", "Is there a square root too many?")),
    (np.square, Finding("is the square of the expected one", "Is a square root missing?")),
    (
        expit,
        Finding(
            "is the sigmoid of the expected one", "That turns log-odds into a probability. Leave it out."
        ),
    ),
]
_OF_PROBABILITIES: list[tuple[Callable[[np.ndarray], np.ndarray], Finding]] = [
    (lambda p: 1 - p, Finding("is 1 minus the expected one", "Which of two opposite events is asked for?")),
    (lambda p: p / (1 - p), Finding("is the odds p / (1 − p), not p", "Odds of r give p = r / (1 + r).")),
    (logit, Finding("is the log-odds log(p / (1 − p)), not p", "The sigmoid turns log-odds into p.")),
]


def swapped_truth(evidence: Evidence) -> Finding | None:
    if all(expected.dtype == bool for expected, _, _ in evidence.tables) and evidence.gives(lambda x: 1 - x):
        return Finding(
            "has True and False swapped, on every input",
            "Read again which case the task calls True, and look for a `not` too many or too few.",
        )
    return None


def function_of_expected(evidence: Evidence) -> Finding | None:
    if not _varies(evidence):
        return None
    are_probabilities = evidence.always(lambda expected, _: (expected >= 0) & (expected <= 1 + 1e-9))
    known = _FUNCTIONS + _OF_PROBABILITIES * are_probabilities
    return next((finding for function, finding in known if evidence.gives(function)), None)


def _varies(evidence: Evidence) -> bool:
    """Whether there is enough to tell one function from another. On 0 and 1 alone, many agree."""
    return len({value for expected, _, _ in evidence.values for value in expected.flat}) > 2


def not_normalised(evidence: Evidence) -> Finding | None:
    for axis, where in ((None, ""), (-1, " along the last axis"), (0, " along the first axis")):
        if evidence.always(partial(_normalises_to, evidence, axis)):
            return Finding(
                f"has the right proportions, but does not sum to 1{where}",
                f"Normalise it: divide by its sum{where}.",
            )
        if evidence.always(partial(_normalises_in_logs_to, evidence, axis)):
            return Finding(
                f"is not normalised: its exponentials do not sum to 1{where}",
                f"Subtract its `logsumexp`{where}.",
            )
    return None


def _normalises_to(evidence: Evidence, axis: int | None, expected: np.ndarray, got: np.ndarray) -> bool:
    return got.ndim > 0 and evidence.equal(expected, got / got.sum(axis, keepdims=True))


def _normalises_in_logs_to(
    evidence: Evidence, axis: int | None, expected: np.ndarray, got: np.ndarray
) -> bool:
    return (
        got.ndim > 0 and got.size > 0 and evidence.equal(expected, got - logsumexp(got, axis, keepdims=True))
    )


def scaled_by_a_size(evidence: Evidence) -> Finding | None:
    sizes = [_sizes(case) for _, _, case in evidence.values]
    for name in sizes[0] if sizes else ():
        counts = [each.get(name, np.nan) for each in sizes]
        if len(set(counts)) < 2:
            continue
        for power, verb, advice in (
            (-1, "divided by", "Did you take a mean where the task asks for a sum?"),
            (1, "times", "Did you take a sum where the task asks for a mean or a share?"),
        ):
            if all(
                evidence.equal(expected * np.float64(count) ** power, got)
                for (expected, got, _), count in zip(evidence.values, counts, strict=True)
            ):
                return Finding(f"is the expected one {verb} `{name}`", advice)
    return None


def _sizes(case: Case) -> dict[str, float]:
    """What an answer might take for the number of terms, by the code that gives it."""
    sizes: dict[str, float] = {}
    for name, value in case.items():
        if isinstance(value, list | tuple | dict) or getattr(value, "shape", None):
            sizes[f"len({name})"] = len(value)
        if isinstance(value, np.ndarray) and value.ndim > 1:
            sizes |= {f"{name}.shape[1]": value.shape[1], f"{name}.size": value.size}
        if isinstance(value, np.ndarray) and value.dtype.kind in "biu":
            sizes[f"{name}.sum()"] = value.sum()
    return sizes


def constant_factor(evidence: Evidence) -> Finding | None:
    if not _varies(evidence):
        return None
    expected, got = _all_finite(evidence)
    factor = _ratio(expected, got)
    # Scaled back, since a tiny factor would bring any two values within `atol`.
    if factor and evidence.always(lambda ours, theirs: evidence.close(ours, theirs / factor)):
        return Finding(
            f"is {factor:.6g} times the expected one, on every input",
            "Look for a constant factor that is missing or extra.",
        )
    return None


def constant_offset(evidence: Evidence) -> Finding | None:
    expected, got = _all_finite(evidence) if _varies(evidence) else ((), ())
    if not len(expected):
        return None
    smallest = np.argmin(np.abs(expected))
    offset = got[smallest] - expected[smallest]
    if evidence.always(lambda ours, theirs: evidence.close(ours, theirs - offset)):
        return Finding(
            f"is too {'high' if offset > 0 else 'low'} by {abs(offset):.6g}, on every input",
            "Look for a constant term that is missing or extra.",
        )
    return None


def _all_finite(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    expected = np.concatenate([ours.ravel() for ours, _, _ in evidence.values])
    got = np.concatenate([theirs.ravel() for _, theirs, _ in evidence.values])
    finite = np.isfinite(expected) & np.isfinite(got)
    return expected[finite], got[finite]


def _ratio(expected: np.ndarray, got: np.ndarray) -> float:
    """got / expected at the largest expected value, where rounding matters least. 0 if there is none."""
    if not expected.any():
        return 0.0
    largest = np.abs(expected).argmax()
    ratio = got.flat[largest] / expected.flat[largest]
    return float(ratio) if np.isfinite(ratio) else 0.0


def proportional(evidence: Evidence) -> Finding | None:
    def holds(expected: np.ndarray, got: np.ndarray) -> bool:
        factor = _ratio(expected, got)
        return evidence.equal(expected, got) or (factor > 0 and evidence.equal(expected, got / factor))

    # Any two single numbers are in proportion.
    telling = [ours for ours, theirs, _ in evidence.values if not evidence.equal(ours, theirs)]
    are_tables = all(ours.ndim for ours in telling)
    if (
        are_tables
        and sum(len(np.unique(ours[ours != 0])) > 1 for ours in telling) > 1
        and evidence.always(holds)
    ):
        return Finding(
            "has the right proportions, but the wrong scale",
            "Check what you divide or multiply the whole by.",
        )
    return None
