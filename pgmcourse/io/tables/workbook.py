"""Rows from an Excel workbook, with each cell as the text that a CSV file would hold."""

import re
import warnings
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from ..files import MAX_BYTES, FormatError, brief
from .grid import MAX_CELLS, TOO_MANY_CELLS, Row

_MAX_ROWS = 1_048_576  # as in Excel


def sheet_rows(
    content: bytes, sheet: str | int | None, decimal: str | None, *, first: bool = False
) -> list[Row]:
    """The rows, with `decimal` or a point in their numbers. `first` takes the first of several sheets."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise FormatError(
                    None, f"it unpacks to over the limit of {MAX_BYTES // 10**6} MB; save it as CSV"
                )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other things not read
            return _rows(content, _choose(content, sheet, first), decimal)
    except FormatError:
        raise
    except Exception as error:  # zip, XML and openpyxl each raise many kinds for a damaged file
        cause = f"this is not a whole .xlsx workbook ({brief(error)}); save it again, with no password"
        raise FormatError(None, cause) from None


def _open(content: bytes, *, results: bool) -> Any:
    import openpyxl  # slow to import, and most lectures never need it

    book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=results, keep_links=False)
    for page in book.worksheets:
        page.reset_dimensions()  # some programs declare a wrong size
    return book


def _choose(content: bytes, sheet: str | int | None, first: bool) -> str:
    pages = _open(content, results=True).worksheets
    names = [page.title for page in pages]
    if sheet is None:
        visible = (page for page in pages if page.sheet_state == "visible")
        used = [page.title for page in visible if any(page.iter_rows(max_row=_MAX_ROWS))] or names[:1]
        if len(used) > 1 and not first:
            raise FormatError(None, f"it has the sheets {brief(used)}; choose one, as with sheet={used[0]!r}")
        return used[0]
    for position, name in enumerate(names):
        if sheet == position or (isinstance(sheet, str) and sheet.casefold() == name.casefold()):
            return name
    raise FormatError(None, f"there is no sheet {sheet!r}; the sheets are {', '.join(map(brief, names))}")


def _rows(content: bytes, name: str, decimal: str | None) -> list[Row]:
    # A formula and its result can only be had from separate readings; the second starts at the first formula.
    results = None
    rows, size = [], 0
    for line, cells in enumerate(_open(content, results=False)[name].iter_rows(), 1):
        size += len(cells)
        if size > MAX_CELLS or line > _MAX_ROWS:
            raise FormatError(line, TOO_MANY_CELLS if size > MAX_CELLS else "Excel has no such row")
        formulas = [position for position, cell in enumerate(cells) if cell.data_type == "f"]
        if formulas and results is None:
            results = _open(content, results=True)[name].iter_rows(min_row=line)
        if results is not None:
            cells = next(results)
        for cell in (cells[position] for position in formulas):
            if cell.value is None and cell.data_type == "n":
                cause = f"the formula in {cell.coordinate} has no result; open the file in Excel and save it"
                raise FormatError(line, cause)
        if cells:
            rows.append((line, ["" if cell.value is None else _text(cell, decimal) for cell in cells]))
    return rows


def _text(cell: Any, decimal: str | None) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        # Excel shows 15 digits, which hides the noise of formulas. Ids and timestamps need them all.
        return (f"{value:.15g}" if abs(value) < 1e9 else repr(value)).replace(".", decimal or ".")
    if not decimal and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", str(value)):
        cause = f"the text {value!r} in {cell.coordinate} may be a decimal or have a thousands mark"
        raise FormatError(cell.row, f"{cause}; pass decimal='.' or decimal=','")
    if isinstance(value, int) and set(cell.number_format) == {"0"}:  # a code shown with leading zeros
        return str(value).zfill(len(cell.number_format))
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")  # Excel's escape for a carriage return
