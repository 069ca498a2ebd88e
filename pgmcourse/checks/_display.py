"""Write a value as it would be typed, cut short to fit a message."""

from collections.abc import Set
from typing import Any

from ._compare import as_dict, as_lists

_MAX_ITEMS = 12


def shown(value: Any, digits: int, room: int = 100) -> str:
    """`value` with floats to `digits` significant digits, and about `room` numbers at most."""
    value = as_dict(value)
    brackets = "()" if isinstance(value, tuple) else "{}" if isinstance(value, dict | Set) else "[]"
    value = as_lists(value)
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if not isinstance(value, list | dict | Set):
        return repr(value) if len(repr(value)) <= 200 else f"{repr(value)[:200]}…"
    items = sorted(value, key=repr) if isinstance(value, Set) else list(value)
    kept = items[: max(4, min(_MAX_ITEMS, room))]
    each = room // max(len(kept), 1)
    if isinstance(value, dict):
        parts = [f"{key!r}: {shown(value[key], digits, each)}" for key in kept]
    else:
        parts = [shown(item, digits, each) for item in kept]
    if len(kept) < len(items):
        parts.append(f"… {len(items):,} in all")
    if not items and isinstance(value, Set):
        return "set()"
    return brackets[0] + ", ".join(parts) + "," * (brackets == "()" and len(items) == 1) + brackets[1]
