"""Plain data to JSON and back. Inputs and answers cross between processes in this form, never as pickles."""

import math
import numbers
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS, MAX_DEPTH = 1_000_000, 32
_DTYPES = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}
_NESTED = (list, dict)


class NotPlain(TypeError, ValueError):
    """A value is of a kind or a size that cannot be marked."""


class _Room:
    """How many more items one value may hold, in all its parts together."""

    def __init__(self) -> None:
        self._left = MAX_ITEMS

    def take(self, count: int, depth: int) -> None:
        self._left -= count
        if self._left < 0:
            raise NotPlain(f"it holds more than {MAX_ITEMS:,} items")
        if depth > MAX_DEPTH:
            raise NotPlain(f"it is nested more than {MAX_DEPTH} deep")

    def take_array(self, shape: Sequence[int], depth: int) -> None:
        # Rows count too: shape (10**12, 0) has no entries, but `tolist` would make a list for each row.
        rows = 1
        for size in shape:
            rows, depth = rows * (size or 1), depth + 1
            self.take(rows, depth)


def encode(value: Any) -> Any:
    """A JSON value from which `decode` rebuilds what `value` holds. Raises `NotPlain` if there is none."""
    return _encode(value, _Room(), 0)


def _encode(value: Any, room: _Room, depth: int) -> Any:
    room.take(1, depth)
    if value is None or type(value) in (bool, int, float, str):
        return value

    def each(items: Iterable[Any]) -> list[Any]:
        return [_encode(item, room, depth + 1) for item in items]

    if type(value) in (list, tuple):  # most values, for which the tests below would take most of the time
        return each(value) if type(value) is list else {"tuple": each(value)}
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Complex | Decimal):
        return _number(value)
    if isinstance(value, pd.Series):
        return {"series": each(value.items())}
    if is_a(value, "scipy.sparse", "sparray", "spmatrix"):
        _Room().take_array(value.shape, depth)
        value = value.toarray()
    if hasattr(type(value), "__array__"):
        array = np.asarray(value)
        room.take_array(array.shape, depth)
        if not (dtype := _DTYPES.get(array.dtype.kind)) or array.ndim == 0:
            return _encode(array.tolist(), room, depth + 1)
        data = {"array": array.astype(dtype).ravel().tolist(), "dtype": dtype, "shape": list(array.shape)}
        return data | {"columns": each(value.columns)} if isinstance(value, pd.DataFrame) else data
    if _is_ordered_view(value):
        return each(value)
    if isinstance(value, Mapping):
        return {"dict": each(value.items())}
    if isinstance(value, Set | tuple):
        return {"tuple" if isinstance(value, tuple) else "set": each(value)}
    if isinstance(value, Collection | Iterator) and not is_a(value, "networkx", "Graph"):
        return each(value)
    raise NotPlain(f"a {type(value).__name__} is not plain data")


def _number(value: Any) -> int | float:
    if isinstance(value, numbers.Rational) and value.denominator == 1:
        return int(value.numerator)
    if not isinstance(value, numbers.Real | Decimal):
        if value.imag:  # np.linalg.eig gives real results a complex type
            raise NotPlain("it holds a complex number")
        value = value.real
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def is_a(value: Any, module: str, *classes: str) -> bool:
    """`isinstance` without the import: a module that is not loaded has made no values."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def _is_ordered_view(value: Any) -> bool:
    """`dict.keys()`, `graph.edges` and `graph[node]` pass for sets or dicts, but list things in order."""
    views = "networkx.classes.coreviews"
    return (
        isinstance(value, MappingView)
        or (isinstance(value, Set) and isinstance(value, Mapping))
        or (is_a(value, views, "AtlasView") and not is_a(value, views, "AdjacencyView"))
    )


def decode(data: Any) -> Any:
    """The value that `encode` wrote. A learner's code may have written `data`, so it can raise `NotPlain`."""
    try:
        return _decode(data, _Room(), 0)
    except NotPlain:
        raise
    except (LookupError, OverflowError, TypeError, ValueError):
        raise NotPlain("it is not plain data") from None


def decode_like(data: Any, expected: Any) -> Any:
    """`decode`, but a DataFrame is read as its columns where a dict is expected."""
    value = decode(data)
    if isinstance(expected, dict) and isinstance(value, np.ndarray) and value.ndim == 2:
        names = decode(data.get("columns"))
        if isinstance(names, list) and len(names) == value.shape[1] and all(type(n) is str for n in names):
            return dict(zip(names, value.T, strict=True))
    return value


def _decode(data: Any, room: _Room, depth: int) -> Any:
    if isinstance(data, list):
        room.take(len(data), depth)
        return [_decode(item, room, depth + 1) if isinstance(item, _NESTED) else item for item in data]
    if not isinstance(data, dict):
        return data
    if "array" in data:
        shape, entries = data["shape"], data["array"]
        if data["dtype"] not in _DTYPES.values() or not all(type(n) is int and n >= 0 for n in shape):
            raise ValueError
        room.take_array(shape, depth)
        if len(entries) != math.prod(shape):
            raise ValueError
        return np.fromiter(entries, data["dtype"], len(entries)).reshape(shape)
    [(kind, items)] = data.items()
    return _CONTAINERS[kind](_decode(list(items), room, depth))


def _series(pairs: list[tuple[Any, Any]]) -> pd.Series:
    labels, values = [label for label, _ in pairs], [value for _, value in pairs]
    hash(tuple(labels))  # they may have to serve as a dict's keys
    are_numbers = all(isinstance(value, int | float) for value in values)
    return pd.Series(values, pd.Index(labels, tupleize_cols=False), dtype=None if are_numbers else object)


_CONTAINERS: dict[str, Any] = {"dict": dict, "series": _series, "set": frozenset, "tuple": tuple}
