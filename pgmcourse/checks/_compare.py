"""Decide whether two plain values mean the same, whatever containers hold them."""

import math
from collections.abc import Set
from typing import Any

import numpy as np
import pandas as pd


def same(expected: Any, got: Any, rtol: float = 1e-6, atol: float = 1e-9) -> bool:
    """Floats agree within the tolerances, and integers exactly. A list serves for an array, tuple or set.

    >>> same(np.array([0.5, 2.0]), (0.5000001, 2)), same([1, 2], [[1, 2]])
    (True, False)
    """
    if isinstance(expected := as_dict(expected), dict):
        got = as_dict(got)
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(value, got[key], rtol, atol) for key, value in expected.items())
        )
    expected, got = as_lists(expected), as_lists(got)
    if isinstance(expected, Set):
        return (
            isinstance(got, list | Set)
            and len(got) == len(expected)
            and all(any(same(member, item, rtol, atol) for item in got) for member in expected)
        )
    if isinstance(expected, list):
        return (
            isinstance(got, list)
            and len(got) == len(expected)
            and all(same(ours, theirs, rtol, atol) for ours, theirs in zip(expected, got, strict=True))
        )
    if isinstance(expected, float) and isinstance(got, int | float):
        try:
            both_nan = math.isnan(expected) and math.isnan(got)
            return both_nan or math.isclose(expected, got, rel_tol=rtol, abs_tol=atol)
        except OverflowError:  # an integer too large for a float
            return False
    return bool(expected == got)


def as_lists(value: Any) -> Any:
    """`value` with its outer array, Series or tuple turned into a list."""
    if isinstance(value, np.ndarray | pd.Series | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def as_dict(value: Any) -> Any:
    """`value`, or its dict if it is a Series."""
    return value.to_dict() if isinstance(value, pd.Series) else value


def has_nan(value: Any) -> bool:
    value = list(value.values()) if isinstance(value, dict) else as_lists(value)
    if isinstance(value, list):
        return any(has_nan(item) for item in value)
    return isinstance(value, float) and math.isnan(value)


def as_numbers(value: Any) -> np.ndarray | None:
    """A number or a regular table of numbers as an array, and None for anything else."""
    if not _is_numerical(value):  # NumPy would pad strings to the longest, which can take any memory
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def _is_numerical(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_numerical, value))
    return isinstance(value, int | float | np.ndarray | np.generic | pd.Series)


def shape_of(value: Any) -> tuple[int, ...] | None:
    return None if (array := as_numbers(value)) is None else array.shape


def first_difference(expected: Any, got: Any, rtol: float, atol: float) -> tuple[list[Any], Any, Any] | None:
    """The keys and indices that lead to the first wrong number, and its two values. None if forms differ."""
    path: list[Any] = []
    while True:
        if isinstance(expected := as_dict(expected), dict):
            got = as_dict(got)
            keys = list(expected) if isinstance(got, dict) and got.keys() == expected.keys() else []
        elif isinstance(expected := as_lists(expected), list):
            got = as_lists(got)
            keys = list(range(len(got))) if isinstance(got, list) and len(got) == len(expected) else []
        else:
            are_single = all(isinstance(side, int | float | str) for side in (expected, got))
            return (path, expected, got) if are_single else None
        wrong = [key for key in keys if not same(expected[key], got[key], rtol, atol)]
        if not wrong:
            return None
        path.append(wrong[0])
        expected, got = expected[wrong[0]], got[wrong[0]]
