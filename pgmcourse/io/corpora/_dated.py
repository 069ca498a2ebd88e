"""Find the documents' dates."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from ..files import FormatError, brief
from ..tables.dates import NoDate, read_dates

_IN_A_NAME = re.compile(r"(?<!\d)(\d\d?[-_.]\d\d?[-_.]\d{4}|[12]\d{3}([-_./]\d\d){0,2}|[12]\d{7})(?!\d)")


def with_dates(
    documents: pd.DataFrame,
    lines: Sequence[int] | None,
    date: str | None,
    day_first: bool | None,
    typed: Collection[str],
) -> pd.DataFrame:
    """The documents with timestamps in `date`. The columns in `typed` stay as they are."""
    wanted = (date or "date").strip().lower()
    names = [date] if date in documents else [name for name in documents if name.strip().lower() == wanted]
    if date is None and (len(names) != 1 or names[0] in typed):
        return documents
    if len(names) != 1:
        raise FormatError(None, f"no one column is {date!r}; pass date= with one of {brief(list(documents))}")
    cells, in_names = [_as_text(value) for value in documents[names[0]]], lines is None and wanted == "name"
    spelt = [_date_in(name) for name in cells] if in_names else cells
    distinct = [cell for cell in dict.fromkeys(spelt) if cell]
    try:
        dates = pd.Series(read_dates(distinct, day_first), distinct)
    except NoDate as fault:
        row = spelt.index(fault.cell)
        place = f"in {brief(cells[row])}" if in_names else f"in column {brief(names[0])}"
        cure = "pass day_first=True or False, or write" if "day or its month" in str(fault) else "write"
        cause = f"{place}, {fault}; {cure} the dates as 2024-01-31"
        other = f". To keep the column as text, pass types={{{names[0]!r}: str}}" if date is None else ""
        raise FormatError(lines[row] if lines else None, cause + other) from None
    if wanted == "date":
        documents = documents.rename(columns={names[0]: "date"})
    elif "date" in documents:
        documents = documents.rename(columns={"date": "date_"})
    return documents.assign(date=dates.reindex(spelt).to_numpy())


def _as_text(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    return (
        str(int(value)) if isinstance(value, float) and value.is_integer() else " ".join(str(value).split())
    )


def _date_in(name: str) -> str:
    found = {match[0].replace("_", "-") for match in _IN_A_NAME.finditer(name)}
    longest = max(found, key=len, default="")
    if not found or not all(other in longest for other in found):  # a folder may repeat the year
        raise FormatError(None, f"the name {brief(name)} must hold one date, such as 2024-01-31 or 2024")
    return longest
