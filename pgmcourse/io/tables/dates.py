"""A column of dates, however they are spelt. What could mean two things is reported, never guessed."""

import re
import warnings
from collections.abc import Sequence

import pandas as pd

from ..files import brief

_NUMBERS = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}([-/.]\d\d?){0,2}([T ]\d.*)?|\d{8}")
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d:])(?<!\d [-+])(?<!:\d\d[-+])\d{4}(?!\d)")  # not a time zone, such as -0500
_SHORT_YEAR = re.compile(r"\d\d?[-/. ](\d\d?|[a-z]{3,9})[-/. ]\d\d\b(?![-/.:])", re.IGNORECASE)
_LONGEST = 60


class NoDate(ValueError):
    """A cell that is not a date, or could be either of two."""

    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(f"{brief(cell)} {cause}")
        self.cell = cell


def read_dates(cells: Sequence[str], day_first: bool | None = None) -> pd.DatetimeIndex:
    """Each cell's date, in UTC if it names a zone. A year or a month stands for its first day."""
    numeric = [match for cell in cells if (match := _NUMBERS.match(cell))]
    for cell in cells:
        _require_whole_date(cell)
    day_first = _has_day_first(numeric, day_first)
    # Year first, so that pandas has nothing left to guess.
    texts = [_NUMBERS.sub(r"\4-\3-\1" if day_first else r"\4-\1-\3", cell, count=1) for cell in cells]
    with warnings.catch_warnings(action="ignore"):  # about the names of time zones
        dates = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce").tz_localize(None)
    for cell, text, lost in zip(cells, texts, dates.isna(), strict=True):
        if lost or re.match(r"\d{4}[-/.](1[3-9]|[2-9]\d)\b", text):
            raise NoDate(cell, "is not in the calendar")
    return dates


def _require_whole_date(cell: str) -> None:
    short = len(cell) <= _LONGEST
    if short and (
        _YEAR_FIRST.fullmatch(cell) or _NUMBERS.match(cell) or (_MONTH.search(cell) and _YEAR.search(cell))
    ):
        return
    if short and _SHORT_YEAR.match(cell):
        raise NoDate(cell, "does not show its century")
    raise NoDate(cell, "is not a date")


def _has_day_first(dates: list[re.Match[str]], given: bool | None) -> bool:
    """One number above 12 settles a whole column. So do points, which are written day first."""
    day = next((date.string for date in dates if int(date[1]) > 12), None)
    month = next((date.string for date in dates if int(date[3]) > 12), None)
    if given is not None:
        if against := month if given else day:
            raise NoDate(against, f"is not a date with day_first={given}")
        return given
    if day and month:
        raise NoDate(month, f"has its month first, but {brief(day)} has its day first")
    unclear = [date.string for date in dates if int(date[1]) != int(date[3]) and date[2] != "."]
    if unclear and not day and not month:
        raise NoDate(unclear[0], "may have its day or its month first")
    return not month
