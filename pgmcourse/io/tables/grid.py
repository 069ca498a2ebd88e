"""From rows of cells to named columns: the header, what stands above it, and ragged rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, pairwise, zip_longest
from sys import intern

import numpy as np
import pandas as pd

from ..files import FormatError, brief
from ._non_records import non_records
from .options import Options
from .values import is_number

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
HEAD = 50  # the rows that show a file's layout
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 32_000_000  # as many as 64 MB of text can fill
TOO_MANY_CELLS = f"the table is over the limit of {MAX_CELLS:,} cells"
NO_HEADER = "if the file has no header, name its columns with columns=[...]"
_TITLE_LINES = 10
_RESPONSE = ("Response", "Open-Ended Response")
_STAMP = re.compile(r"(?i)(date|(\w+ )?(export|generat|creat|download|print|sav|updat)ed( on| at)?):?")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|\b(19|20)\d\d\b")


def grid(rows: Iterable[Row], options: Options, *, pad: bool) -> pd.DataFrame:
    """The records' cells as text. The index holds each row's line, and its name is the header's line.

    With `pad`, a short row ends in empty cells, as in a workbook.
    """
    start, skip = options.header or 0, set(options.skip)
    stripped = ((n, list(map(str.strip, cells))) for n, cells in rows if n >= start and n not in skip)
    filled: Iterator[Row] = (row for row in stripped if any(row[1]))
    if not (head := list(islice(filled, HEAD))):
        raise FormatError(options.header, "there is no table here")
    first, names, head = _header(head, options)
    if (width := len(names)) > MAX_COLUMNS:
        raise FormatError(first, f"the table is over the limit of {MAX_COLUMNS:,} columns")

    lines: list[int] = []
    flat: list[str] = []
    ragged: dict[int, list[str]] = {}
    for line, cells in chain(head, filled):
        if len(cells) != width:
            if len(ragged) <= HEAD and (any(cells[width:]) or (len(cells) < width and not pad)):
                ragged[line] = cells
            cells = cells[:width] + [""] * (width - len(cells))
        lines.append(line)
        flat += map(intern, cells)  # a few categories fill millions of cells
        if len(flat) > MAX_CELLS:
            raise FormatError(line, TOO_MANY_CELLS)
    table = pd.DataFrame(
        np.array(flat, object).reshape(-1, width), pd.Index(lines, name=first), names, object
    )
    if len(ragged) > HEAD:  # too many to be notes
        raise _ragged(min(ragged), ragged, table)
    if lines:
        table = _records(table, ragged, options)
    if table.empty:
        raise FormatError(first, f"there are no rows under the header {brief(names)}; {NO_HEADER}")
    return _named(table)


def _header(head: list[Row], options: Options) -> tuple[int | None, list[str], list[Row]]:
    """The header's line, its names, and the rows under it."""
    if options.columns is not None:
        return options.header, list(options.columns), head[1:] if options.header else head
    (line, names), *rest = head if options.header else _below_titles(head, options.skip)
    if not rest:
        return line, names[: _reach(names)], rest
    (next_line, below), *others = rest
    recurs = [any(cells[n : n + 1] == [cell] for _, cells in others) for n, cell in enumerate(below)]
    is_data = all(recurs) or any(map(is_number, below))
    if not options.header and re.match("#.", names[0]) and not is_data:
        cause = f"{brief(names[0])} may be a comment or a name; pass header={next_line} or header={line}"
        raise FormatError(line, cause)
    # SurveyMonkey puts "Response" under a question, or one choice in each of its columns.
    marks = sum(cell in _RESPONSE and not again for cell, again in zip(below, recurs, strict=True))
    has_ids = re.fullmatch(r"(?i)respondent[ _]?id", names[0])
    if (marks > 1 or (not below[0] and (marks or has_ids))) and next_line not in options.keep:
        question, pairs, names, rest = "", zip_longest(names, below, fillvalue=""), [], others
        for name, choice in pairs:
            question = name or question
            names.append(f"{question}: {choice}" if choice and choice not in _RESPONSE else name)
    return line, names[: _reach(names)], rest


def _records(table: pd.DataFrame, ragged: dict[int, list[str]], options: Options) -> pd.DataFrame:
    found = [row for row in non_records(table, options.missing, ragged) if row[0] not in options.keep]
    if unfit := ragged.keys() - {line for line, _, certain in found if certain}:
        raise _ragged(min(unfit), ragged, table)
    if unclear := [(int(line), kind) for line, kind, certain in found if not certain]:
        line, kind = unclear[0]
        lines = [line for line, other in unclear[:HEAD] if other == kind]
        cause = f"{brief(table.loc[line].tolist())} may be {kind} or a record"
        other = f"; {NO_HEADER}" if kind == "the header again" else ""
        raise FormatError(line, f"{cause}; pass skip={lines} to leave it out, or keep={lines}{other}")
    return table.drop(index=[line for line, _, _ in found])


def _ragged(line: int, ragged: dict[int, list[str]], table: pd.DataFrame) -> FormatError:
    cells, names = ragged[line], list(table)
    count = max(_reach(cells), min(len(cells), len(names)))
    # If the first rows are all unfit, the fault is the header's, and skipping one would not help.
    all_unfit = len(table) > 1 and all(first in ragged for first in table.index[:3])
    option = f"header={line} if this row is the header" if all_unfit else f"skip=[{line}]"
    return FormatError(
        line,
        f"the row {brief(cells)} does not fit the header {brief(names)} ({count} for {len(names)} cells); "
        "give each column a name and a cell, quote a cell that holds the separator, "
        f"or pass sep= or {option}",
    )


def _named(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that hold anything, each under a name of its own."""
    kept, taken, seen = {}, set(table), Counter[str]()
    for position, (name, column) in enumerate(table.items()):
        # pandas and R write their row names first, under no name.
        if name or (position == 0 and column.is_unique and all(column) and any(table.columns)):
            own = name
            while own in kept or (own != name and own in taken):
                seen[name] += 1
                own = f"{name} ({seen[name] + 1})"
            kept[own] = column
        elif any(column):
            line = table.index.name
            advice = "name it, or pass the header's line as header=, with all the names as columns=[...]"
            raise FormatError(line, f"column {position + 1} has values but no name; {advice}")
    return pd.DataFrame(kept, dtype=object)


def looks_like_data(cells: pd.Series) -> bool:
    """Whether a column's name could be its first value."""
    name = re.sub(r" \(\d+\)$", "", cells.name)
    return is_number(name) or bool((cells == name).any())


def _reach(cells: list[str]) -> int:
    """The length of a row without the empty cells at its end."""
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(18|19|20)\d\d", cell))


def years_in(names: list[str]) -> list[str]:
    """The names that are a series of years, as in `country,2019,2020`."""
    years = list(filter(is_year, names))
    steps = [int(later) - int(year) for year, later in pairwise(years)]
    return years if steps and any(all(0 < way * step <= 10 for step in steps) for way in (1, -1)) else []


def _below_titles(head: list[Row], skip: Collection[int | str]) -> list[Row]:
    """The rows from the header on."""
    # Whether an empty line follows each row. A line that was skipped, or is within a cell, is not one.
    gaps = [
        any(n not in skip for n in range(line + 1 + "".join(cells).count("\n"), following))
        for (line, cells), (following, _) in pairwise(head)
    ]
    start = _title_rows(head, gaps)
    head, gaps = head[start:], gaps[start:]
    # A title may be as wide as the table. Then names follow it, mostly after an empty line.
    line, cells = head[0]
    stamp = _is_stamp(cells)
    if True in gaps[:_TITLE_LINES] and _may_be_names(head[(at := gaps.index(True) + 1) :]):
        if stamp and at == 1:
            return head[at:]
        over_numbers = _over_numbers(head[at:]) and not _over_numbers(head[:at])
        pair = at == 1 and _reach(cells) == 2
        if stamp or (not gaps[at] and (pair or over_numbers or any(map(_DATE.match, cells)))):
            cause = f"{brief(cells)} may be a title or the header; pass header={head[at][0]} or header={line}"
            raise FormatError(line, cause)
    return head[1:] if stamp and _may_be_names(head[1:]) else head


def _is_stamp(cells: list[str]) -> bool:
    """Whether a row is like `Exported,2024-01-05`."""
    return _reach(cells) == 2 and bool(_STAMP.fullmatch(cells[0]) and _DATE.search(cells[1]))


def _may_be_names(rows: list[Row]) -> bool:
    """Whether the first row could be the header of the others: it has words that do not come again."""
    if len(rows) < 2:
        return False
    (_, names), *below = rows
    years, width = years_in(names), _reach(names)
    if width < 2 or not all(names[1:width]) or len(set(names[:width])) < width:
        return False
    values = [name for name in names if name not in years and (is_number(name) or _DATE.match(name))]
    return not values and not any(
        a and a == b for _, cells in below for a, b in zip(names, cells, strict=False)
    )


def _over_numbers(rows: list[Row]) -> bool:
    """Whether the first row has a word above a column of numbers."""
    columns = zip(*(cells for _, cells in rows), strict=False)
    return any(rest and top and not is_number(top) and all(map(is_number, rest)) for top, *rest in columns)


def _title_rows(head: list[Row], gaps: list[bool]) -> int:
    """How many rows stand above the header: comments, lone cells, and narrow ones before an empty line."""
    counts = [len(cells) - cells.count("") for _, cells in head]
    wide = max(2, sorted(counts)[len(counts) // 2])
    title, widths = 0, {len(cells) for _, cells in head[len(head) // 2 :]}
    wide_rows = (at for at, count in enumerate(counts) if count >= wide and not _is_stamp(head[at][1]))
    first_wide = next(wide_rows, len(head))
    # Lone cells above one stray wide row are a column, not titles.
    has_names = 2 * first_wide <= len(head) and _may_be_names(head[first_wide:])
    for position, (_, cells) in enumerate(head[:-2]):
        if re.match("#[# ]", cells[0]) and title == position and len(cells) not in widths:
            title += 1
            continue
        if counts[position] >= wide or max(counts[position + 1 :]) < wide:
            break
        # One word directly above rows of values is more likely the header of a single column.
        lone = counts[position] == 1 and (" " in cells[0] or wide > 2 or has_names)
        if cells[0] and (gaps[position] or (lone and title == position)):
            title = position + 1
    return title
