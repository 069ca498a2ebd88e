"""A model as JSON data and a list of arrays, and back.

Text, numbers and lists are themselves. Anything else is {kind: contents}.
"""

import datetime as dt
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import isroutine
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from .._label_json import from_json, to_json
from ..files import FormatError, brief
from ._classes import built, is_listed, parts_of
from ._values import ARRAY_KINDS, BUILDERS, taken_apart

Functions = Mapping[str, Callable[..., Any]]

_PLAIN = (type(None), bool, int, float, str)
_LABELS = (dt.date, dt.time, dt.timedelta, pd.Interval, pd.Period, Decimal, Fraction)


class Encoder:
    """Gathers the `arrays`, and the `functions` that are left out, each under the name of its setting."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.functions: dict[str, Callable[..., Any]] = {}

    def encode(self, value: Any, where: str = "model") -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is list:
            return [self.encode(item, where) for item in value]
        if kind is np.ndarray and value.dtype.kind in ARRAY_KINDS:
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        if is_listed(kind):
            parts = {
                name: self.encode(part, f"{kind.__name__}.{name}") for name, part in parts_of(value).items()
            }
            return {"model": [kind.__name__, parts]}
        if (apart := taken_apart(value)) is not None:
            return {apart[0]: [self.encode(part, where) for part in apart[1:]]}
        if isinstance(value, _LABELS):
            return {"label": to_json(value)}
        if "." in where and (isroutine(value) or isinstance(value, partial | np.ufunc)):
            return {"function": self._name_for(value, where.partition(".")[2])}
        raise TypeError(
            f"{where} holds a {kind.__module__}.{kind.__qualname__}, which cannot be saved. A file holds "
            "only pgmcourse's own models (not subclasses), pipelines of them, and plain data such as "
            "numbers, text, dates, lists, arrays and tables"
        )

    def _name_for(self, function: Callable[..., Any], setting: str) -> str:
        names = (setting if n == 1 else f"{setting}_{n}" for n in count(1))
        return next(name for name in names if self.functions.setdefault(name, function) is function)


def decode(data: Any, take_array: Callable[[int], np.ndarray], functions: Functions) -> Any:
    def decoded(data: Any) -> Any:
        if isinstance(data, list):
            return [decoded(item) for item in data]
        if not isinstance(data, dict):
            return data
        [(kind, contents)] = data.items()
        match kind:
            case "array":
                return take_array(contents)
            case "model":
                name, parts = contents
                return built(name, {key: decoded(part) for key, part in parts.items()})
            case "label":
                return from_json(contents)
            case "function":
                return functions[contents]
            case _ if kind in BUILDERS:
                return BUILDERS[kind](*map(decoded, contents))
        cause = f"it holds data of the unknown kind {brief(kind)}"
        raise FormatError(None, f"{cause}. If a later release saved it, upgrade pgmcourse")

    return decoded(data)
