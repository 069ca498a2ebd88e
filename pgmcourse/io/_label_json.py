"""One label as JSON data, and back. Only the types named here can be built, so no file can run code."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

# What a bad argument to any of the builders can raise.
BAD_DATA = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError, OSError)


def to_json(label: Any) -> Any:
    """Text, numbers and truth values are themselves, a tuple is a list, and the rest {type: arguments}."""
    match label:
        case dt.datetime() | np.datetime64():
            time = pd.Timestamp(label)
            return {"timestamp": [time.isoformat(), getattr(time.tz, "key", getattr(time.tz, "zone", None))]}
        case dt.timedelta() | np.timedelta64():
            length = pd.Timedelta(label)
            return {"timedelta": [int(length.asm8.view(np.int64)), length.unit]}
        case np.bool_() | np.integer() | np.floating():
            return label.item()
        case None | str() | int() | float():
            return label
        case tuple():
            return [*map(to_json, label)]
        case frozenset():
            return {"frozenset": sorted(map(to_json, label), key=repr)}
        case pd.Interval():
            return {"interval": [to_json(label.left), to_json(label.right), label.closed]}
        case pd.Period():
            return {"period": [label.ordinal, label.freqstr]}
        case dt.date():
            return {"date": [label.isoformat()]}
        case dt.time():
            return {"time": [label.isoformat()]}
        case Decimal():
            return {"decimal": [str(label)]}
        case Fraction():
            return {"fraction": [label.numerator, label.denominator]}
    raise TypeError(f"{type(label).__name__} has no JSON form")


def _timestamp(text: str, zone: str | None) -> pd.Timestamp:
    time = pd.Timestamp(text)
    return time.tz_convert(ZoneInfo(zone)) if zone else time


_BUILDERS: dict[str, Callable[..., Any]] = {
    "timestamp": _timestamp,
    "timedelta": lambda count, unit: pd.Timedelta(np.timedelta64(count, unit)),
    "frozenset": lambda *members: frozenset(members),
    "interval": pd.Interval,
    "period": lambda ordinal, freq: pd.Period(ordinal=ordinal, freq=freq),
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "decimal": Decimal,
    "fraction": lambda numerator, denominator: Fraction(numerator, denominator),
}


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(from_json, data))
    if isinstance(data, dict):
        [(kind, arguments)] = data.items()
        return _BUILDERS[kind](*map(from_json, arguments))
    return data
