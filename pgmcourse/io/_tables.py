"""Tables of observations, from text or from a workbook."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from ._dates import AmbiguousDate, NoDate, read_dates
from ._delimited import split
from ._files import Damage, brief, decode_any, locate, read_bytes, reporting, suffix_of
from ._grid import NO_HEADER, grid
from ._values import is_number, line_of, meanings, stray_text
from ._workbook import sheet_rows

TABLES = (".csv", ".tsv", ".txt", ".xlsx")
_THREE_PARTS = re.compile(r"\w{1,9}[-/. ]\w{1,9}[-/., ]{1,2}\d.{0,20}")  # "2024-01" may be a code


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    missing: str | float | Iterable[str | float] = (),
    header: int | None = None,
    columns: Sequence[str] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    merge_case: bool = False,
) -> pd.DataFrame:
    """The table in a .csv, .tsv, .txt (each also .gz) or .xlsx file, with every column categorical.

    Only an empty cell, and what `missing` lists, is missing: "None" and "NA" are categories. A column of
    numbers has numbers as its categories. Categories are sorted. "Yes" and "yes" stay apart, with a warning,
    unless `merge_case` is true.

    `sheet` is a name, or a position from 0. `header` is the header's line, from 1; for a file that has none,
    `columns` gives the names. `sep`, `decimal` and `encoding` are found from the file unless they are given.
    A damaged or ambiguous file, or one over 64 MB, raises a `ValueError` that says why. See docs/formats.md.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "garden.csv")
    ...     _ = path.write_text("clouds;rain\\nNone;0\\nmany;10,5\\n?;2\\n", encoding="utf-8")
    ...     table = read_table(path, missing="?")
    >>> table["clouds"].tolist()
    ['None', 'many', nan]
    >>> table["rain"].cat.categories.tolist()
    [0.0, 2.0, 10.5]
    """
    path = locate(path)
    listed = missing if isinstance(missing, Iterable) and not isinstance(missing, str) else [missing]
    absent = {str(value).strip() for value in listed if value is not None}
    with reporting(path) as doubts:
        require_suffix(path, TABLES)
        source = read_source(path, encoding, doubts)
        cells, sep, decimal = read_cells(source, sheet, header, columns, sep, decimal, doubts)
        if header is None and columns is None:
            _require_header(cells)
        if cells.shape[1] == 1 and " " in cells.columns[0] and all(" " in cell for cell in cells.iloc[:, 0]):
            doubts.append(Damage(None, "read as one column; if spaces separate the cells, pass sep=' '"))
        table = {
            name: _categorical(cells[name], values, absent, merge_case, doubts)
            for name, values in meanings(cells, sep, decimal, absent).items()
        }
    return with_row_numbers(table)


def require_suffix(path: Path, known: Sequence[str]) -> None:
    if (suffix := suffix_of(path)) in (".xls", ".xlsb", ".xlsm", ".ods", ".numbers"):
        raise Damage(None, f"{suffix} workbooks are not read; save it as .xlsx or .csv")
    if suffix not in known:
        raise Damage(None, f"the name must end in one of {', '.join(filter(None, known))}")


def read_source(path: Path, encoding: str | None, doubts: list[Damage]) -> str | bytes:
    """A workbook's bytes, or any other file's text."""
    content = read_bytes(path)
    return content if suffix_of(path) == ".xlsx" else decode_any(content, encoding, doubts)


def read_cells(
    source: str | bytes,
    sheet: str | int | None,
    header: int | None,
    columns: Sequence[str] | None,
    sep: str | None,
    decimal: str | None,
    doubts: list[Damage],
) -> tuple[pd.DataFrame, str, str | None]:
    """The cells as text, with the separator and, if it is known, the decimal mark."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    if isinstance(source, bytes):
        rows, marked = sheet_rows(source, sheet, decimal or ".", doubts)
        return grid(rows, header, columns, doubts, pad=True), "", decimal or ("." if marked else None)
    if sheet is not None:
        raise Damage(None, "only an .xlsx file has sheets; leave out sheet=")
    records, sep = split(source, sep)
    return grid(records, header, columns, doubts, pad=False), sep, decimal


def with_row_numbers(columns: dict) -> pd.DataFrame:
    """The columns as a DataFrame. The one with no name holds row numbers, and becomes the index."""
    numbers = columns.pop("", None)
    return pd.DataFrame(columns, index=None if numbers is None else list(numbers))


def looks_like_data(cells: pd.Series) -> bool:
    """Whether a column's name could be its first value."""
    return is_number(cells.name) or bool((cells == cells.name).any())


def _require_header(cells: pd.DataFrame) -> None:
    # One such name proves nothing: a column "rain" may hold "rain" and "dry".
    names = [name for name in cells if name]
    if 2 * sum(looks_like_data(cells[name]) for name in names) > len(names):
        line = cells.index.name
        cause = f"{brief(names)} looks like data; if it is the header, pass header={line}; {NO_HEADER}"
        raise Damage(line, cause)


def _categorical(
    cells: pd.Series, values: dict, absent: set[str], merge_case: bool, doubts: list[Damage]
) -> pd.Categorical:
    if isinstance(next(iter(values.values()), None), str):
        values = _spellings(cells, list(values), merge_case, doubts)
    elif absent:  # missing=-99 also means -99.0
        codes = set(pd.to_numeric(list(absent), errors="coerce"))
        values = {
            text: value for text, value in values.items() if isinstance(value, bool) or value not in codes
        }
    positions = pd.Index(list(values), dtype=object).get_indexer(cells)  # -1 where a cell is missing
    return pd.Categorical(list(values.values())).take(positions, allow_fill=True)


def _spellings(cells: pd.Series, texts: list[str], merge_case: bool, doubts: list[Damage]) -> dict[str, str]:
    """One spelling for each category of text."""
    column = f"in column {brief(cells.name)}"
    if stray := stray_text(cells, texts):
        cause = f"{brief(stray)} {column} is unlike the numbers there, so they all stay text"
        doubts.append(Damage(line_of(cells, stray), f"{cause}; correct it, or list it in missing="))
    if dates := _as_dates(cells, texts, doubts):
        return dates
    # Spellings that look the same on the screen are the same.
    tidy = {text: unicodedata.normalize("NFC", " ".join(text.split())) for text in texts}
    if len({text.lower() for text in tidy.values()}) == len(set(tidy.values())):
        return tidy
    usual: dict[str, str] = {}
    for text in cells.map(tidy).value_counts().sort_index().sort_values(ascending=False, kind="stable").index:
        usual.setdefault(text.lower(), text)
    merged = {text: usual[spelling.lower()] for text, spelling in tidy.items()}
    if merge_case:
        return merged
    odd = next(text for text in texts if merged[text] != tidy[text])
    cause = f"{brief(odd)} and {brief(merged[odd])} {column} differ only in letter case, and are kept apart"
    doubts.append(Damage(line_of(cells, odd), f"{cause}; merge_case=True makes them one category"))
    return tidy


def _as_dates(cells: pd.Series, texts: list[str], doubts: list[Damage]) -> dict[str, str] | None:
    """Each cell spelt as a workbook's dates are, if all of them are dates."""
    if not all(map(_THREE_PARTS.fullmatch, texts)):
        return None
    try:
        dates = read_dates(texts).strftime("%Y-%m-%d %H:%M:%S")
    except NoDate as doubt:
        if isinstance(doubt, AmbiguousDate):
            cause = f"in column {brief(cells.name)}, {doubt}, so the dates stay as typed"
            doubts.append(Damage(line_of(cells, doubt.cell), f"{cause}; write them as year-month-day"))
        return None
    return {text: date.removesuffix(" 00:00:00") for text, date in zip(texts, dates, strict=True)}
