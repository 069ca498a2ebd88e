"""A series of measurements, with a row for each step and NaN wherever nothing was measured."""

from typing import Any

import numpy as np
import pandas as pd

from .._validation import Floats, in_order_of, labels_of, require, with_holes

_LARGEST = 1e140  # beyond this, a square can overflow


def as_series(values: Any, name: str, columns: pd.Index | None = None, width: int | None = None) -> Floats:
    """An array of shape (T, `width`). A table takes the order of `columns`, and a vector is one column."""
    if (dates := _dates_of(values)) is not None and not dates.is_monotonic_increasing:
        raise ValueError(
            f"the dates of {name} are not in rising order, or have holes. Use sort_index(), or to_numpy() to "
            "take the rows as they stand"
        )
    if isinstance(values, pd.DataFrame):
        values = in_order_of(columns, values, f"{name} and the model")
    x = with_holes(values, name)
    if x.ndim not in (1, 2) or not x.size:
        raise ValueError(
            f"{name} must have one or more steps, as (T,) or (T, columns), but has shape {x.shape}"
        )
    require(~(abs(x) > _LARGEST), x, name, f"be NaN or at most {_LARGEST} in size")
    if width not in (None, x.size // len(x)):
        raise ValueError(f"{name} has shape {x.shape}, but the model needs the shape (T, {width})")
    return np.reshape(x, (len(x), -1))


def require_even_steps(values: Any, name: str) -> None:
    """An index of dates or of numbers must rise in equal steps, since a gap would count as no time at all."""
    if (dates := _dates_of(values)) is not None and not _is_even(dates):
        raise ValueError(
            f"the dates of {name} do not rise in even steps, but the model moves once for each row. Fill the "
            f'gaps with NaN, as {name}.asfreq("D") does for days ("B" for business days), or '
            f"pass {name}.to_numpy() to count each row as one step"
        )
    index = labels_of(values, 0)
    if index is None or index.inferred_type not in ("integer", "floating") or len(index) < 2:
        return
    steps = np.diff(index.to_numpy(float))
    is_row_numbers = index.name is None and not (steps > 0).all()  # as after sort_values or concat
    if not (is_row_numbers or (steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.01, atol=0))):
        raise ValueError(
            f"the index of {name} does not rise in even steps, but the model moves once for each row. Fill "
            f"the gaps with NaN by reindex, or pass {name}.to_numpy() to count each row as one step"
        )


def _dates_of(values: Any) -> Any:
    """The index, if it holds dates or durations, or dates such as "2020-01-31" that were read as text."""
    if (index := labels_of(values, 0)) is None:
        return None
    if index.inferred_type in ("string", "date"):
        dates = pd.to_datetime(index, format="ISO8601", errors="coerce", utc=True)
        return None if dates.hasnans else dates
    return index if index.inferred_type in ("datetime64", "period", "timedelta64") else None


def _is_even(index: Any) -> bool:
    """In time, in calendar months, or in business days."""
    clocks = [index.asi8]
    if isinstance(index, pd.DatetimeIndex):
        if index.freq is not None:
            return True
        local = index.tz_localize(None)  # a day is a step even when the clocks change
        clocks.append(local.asi8)
        if np.ptp(local.day) < 7:  # the last business day of a month moves about
            clocks.append(12 * local.year + local.month)
        if (local.day_of_week < 5).all():
            clocks.append(np.busday_count("1970-01-01", local.to_numpy().astype("datetime64[D]")))
    return any(len(set(np.diff(clock))) <= 1 and all(np.diff(clock) > 0) for clock in clocks)
