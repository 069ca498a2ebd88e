"""A series of measurements, with a row for each step and NaN wherever nothing was measured."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .._validation import Floats, in_order_of, labels_of, require, with_holes

_LARGEST = 1e140  # beyond this, a square can overflow


def as_series(values: Any, name: str, columns: pd.Index | None = None, width: int | None = None) -> Floats:
    """An array of shape (T, `width`). A table takes the order of `columns`, and a vector is one column."""
    if (clock := _clock_of(values)) is not None and not clock.is_monotonic_increasing:
        raise ValueError(
            f"the index of {name} is not in rising order, or has holes. Use sort_index(), or to_numpy() to "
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
    if (clock := _clock_of(values)) is not None and not any(map(_is_even, _readings(clock))):
        raise ValueError(
            f"the index of {name} does not rise in even steps, but the model moves once for each row. Fill "
            f'any gaps with NaN, by reindex or by asfreq("D") for days ("B" for business days), or pass '
            f"{name}.to_numpy() to count each row as one step"
        )


def _clock_of(values: Any) -> Any:
    """The index's last level, if it tells the time: by numbers, by dates, or by text such as "2020-01-31"."""
    if (labels := labels_of(values, 0)) is None or len(labels) < 2:
        return None
    index = labels.get_level_values(-1)
    if isinstance(index, pd.CategoricalIndex):
        index = pd.Index(index.tolist(), name=index.name)
    if index.inferred_type in ("string", "date"):
        dates = pd.to_datetime(index, format="ISO8601", errors="coerce", utc=True)
        return None if dates.hasnans else dates
    if index.inferred_type == "integer" and index.name is None and not index.is_monotonic_increasing:
        # Row numbers, as sort_values and concat leave them. But years may be listed with the newest first.
        return index if index.is_monotonic_decreasing and index[-1] > len(index) else None
    is_clock = index.inferred_type in ("integer", "floating", "datetime64", "period", "timedelta64")
    return index if is_clock else None


def _readings(clock: Any) -> Iterator[Any]:
    """A step may be a span of time, a calendar month or a business day."""
    yield clock.to_numpy() if clock.inferred_type in ("integer", "floating") else clock.asi8
    if isinstance(clock, pd.DatetimeIndex):
        local = clock.tz_localize(None)
        if clock.freq is not None:
            yield np.arange(len(clock))
        if np.ptp(local.day) < 7:  # the last business day of a month moves about
            yield 12 * local.year + local.month
        if (local.day_of_week < 5).all():
            yield np.busday_count("1970-01-01", local.to_numpy().astype("datetime64[D]"))


def _is_even(times: Any) -> bool:
    """Nearly, since times are rounded, and a day has 23 or 25 hours when the clocks change."""
    steps = np.diff(times)
    return bool((abs(steps - np.median(steps)) < 0.05 * np.median(steps)).all())
