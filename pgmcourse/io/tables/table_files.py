"""Tables of observations, from text or from a workbook."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..files import FormatError, brief, decode_any, locate, read_bytes, reporting, suffix_of
from ._spellings import spellings
from .dates import NoDate, read_dates
from .delimited import from_r, require_clear_title, split, without_comments
from .grid import HEAD, NO_HEADER, grid, is_year, looks_like_data, years_in
from .options import Options, as_cells
from .values import is_number, meanings, require_no_stray_text
from .workbook import sheet_rows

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
    merge_case: bool | Mapping[str, bool] | None = None,
    types: Mapping[str, type] | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
) -> pd.DataFrame:
    """The table in a .csv, .tsv, .txt (each also .gz) or .xlsx file, with every column categorical.

    An empty cell, R's NA, Excel's #N/A and what `missing` lists are missing; "None" is a category. A column
    of numbers has numbers as its categories. Categories are sorted. Words such as "Yes" and "yes" are merged,
    but codes such as "AA" and "Aa" are not. Titles, totals and notes are left out.

    A file that can be read in two ways raises a `ValueError` that names the cell and the option that settles
    it. So does a damaged file, or one over 64 MB. See docs/formats.md.

    - `sheet` is a name, or a position from 0. `header` is the header's line, from 1. `columns` gives names.
    - `sep`, `decimal` and `encoding` are the separator, the decimal mark and a Python codec's name.
    - `types={"version": str}` keeps a column as typed, and `float` reads it as numbers.
    - `merge_case` is True or False for all columns, or for some, as in `{"gene": False}`.
    - `skip` and `keep` list the lines that are not records, and those that are.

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
    options = Options(sheet, header, columns, sep, decimal, types or {}, skip, keep, as_cells(missing))
    with reporting(path):
        require_suffix(path, TABLES)
        cells, options = read_cells(read_source(path, encoding), options)
        if header is None and columns is None:
            _require_header(cells)
        if sep is None and cells.shape[1] == 1 and suffix_of(path) != ".xlsx":
            _require_one_column(cells.iloc[:, 0])
        merge = merge_case if isinstance(merge_case, Mapping) else dict.fromkeys(cells, merge_case)
        _require_columns("merge_case", merge, cells)
        kept = {name: _categorical(cells[name], options, merge.get(name)) for name in cells if name}
        return pd.DataFrame(kept, index=row_names(cells))


def require_suffix(path: Path, known: Sequence[str]) -> None:
    if (suffix := suffix_of(path)) in (".xls", ".xlsb", ".xlsm", ".ods", ".numbers"):
        raise FormatError(None, f"{suffix} workbooks are not read; save it as .xlsx or .csv")
    if suffix not in known:
        raise FormatError(None, f"the name must end in one of {', '.join(filter(None, known))}")


def read_source(path: Path, encoding: str | None) -> str | bytes:
    """A workbook's bytes, or any other file's text."""
    content = read_bytes(path)
    return content if suffix_of(path) == ".xlsx" else decode_any(content, encoding)


def read_cells(source: str | bytes, options: Options) -> tuple[pd.DataFrame, Options]:
    """The records' cells as text, and the options with what the file itself shows."""
    if not all(isinstance(line, int) for line in options.skip):
        raise FormatError(None, "for a table, skip= takes line numbers")
    if isinstance(source, bytes):
        cells = grid(sheet_rows(source, options.sheet, options.decimal), options, pad=True)
        options = replace(options, sep=",")  # its numbers have points, as in a CSV file
    elif options.sheet is not None:
        raise FormatError(None, "only an .xlsx file has sheets; leave out sheet=")
    else:
        source = source if options.header else without_comments(source)
        sep = options.sep
        if options.columns is None and options.header in (None, 1):
            source, sep = from_r(source, sep)
            if sep is None and options.header is None and not options.skip:
                require_clear_title(source)
        rows, sep = split(source, sep)
        cells, options = grid(rows, options, pad=False), replace(options, sep=sep)
        # R quotes every word, but not a hole.
        if re.match(r'"[\w.]*"[,;\t ]"', source) and '"NA"' not in source:
            options = replace(options, missing={"NA", *options.missing})
    _require_columns("types", options.types, cells)
    return cells, options


def _require_columns(option: str, names: Iterable[str], cells: pd.DataFrame) -> None:
    if unknown := [name for name in names if name not in cells]:
        cause = f"{option}= names {brief(unknown[0])}, but the columns are {brief(list(cells))}"
        raise FormatError(None, cause)


def row_names(cells: pd.DataFrame) -> list | None:
    """The index, which is the column with no name: whole numbers, or else text as it was typed."""
    if "" not in cells:
        return None
    names = cells[""].tolist()
    return list(map(int, names)) if all(re.fullmatch(r"0|-?[1-9]\d{0,17}", n) for n in names) else names


def _require_header(cells: pd.DataFrame) -> None:
    # Years are names, unless they stand above more years.
    years = [year for year in years_in(list(cells)) if cells[year].iloc[:HEAD].map(is_year).mean() < 0.5]
    # One name that recurs proves nothing: a column "rain" may hold "rain" and "dry".
    names = [name for name in cells if name and name not in years]
    over_numbers = [name for name in names if is_number(cells[name].iat[0])]
    if 2 * sum(looks_like_data(cells[name]) for name in names) > len(names) or (
        over_numbers and all(map(is_number, over_numbers))
    ):
        line = cells.index.name
        cause = f"{brief(list(cells))} looks like data; if it is the header, pass header={line}; {NO_HEADER}"
        raise FormatError(line, cause)


def _require_one_column(cells: pd.Series) -> None:
    if (words := len(cells.name.split())) > 1 and all(len(cell.split()) == words for cell in cells):
        cause = f"{brief(cells.name)} may be {words} columns or one; pass sep=' ', or sep=',' for one"
        raise FormatError(cells.index.name, cause)


def _categorical(cells: pd.Series, options: Options, merge_case: bool | None) -> pd.Categorical:
    values: dict = meanings(cells, options)
    if isinstance(next(iter(values.values()), None), str) and cells.name not in options.types:
        require_no_stray_text(cells, list(values))
        values = _as_dates(list(values)) or spellings(cells, list(values), merge_case)
    positions = pd.Index(list(values), dtype=object).get_indexer(cells)  # -1 where a cell is missing
    return pd.Categorical(list(values.values())).take(positions, allow_fill=True)


def _as_dates(texts: list[str]) -> dict[str, str] | None:
    """Each cell spelt as a workbook's dates are, if all of them are dates that can be read in one way."""
    if not all(map(_THREE_PARTS.fullmatch, texts)):
        return None
    try:
        dates = read_dates(texts)
    except NoDate:
        return None
    return {text: str(date).removesuffix(" 00:00:00") for text, date in zip(texts, dates, strict=True)}
