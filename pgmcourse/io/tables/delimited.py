"""Rows from text with separators: CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..files import MAX_BYTES, FormatError, brief
from .grid import HEAD, Row

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_R_NAMES = re.compile(r'"[^"\n]*"(?:([ \t,;])"[^"\n]*"(?:\1"[^"\n]*")*)?\n')


def from_r(text: str, sep: str | None) -> tuple[str, str | None]:
    """The text and its separator, allowing for R's write.table: spaces, and no cell above the row names."""
    if not (names := _R_NAMES.match(text)):
        return text, sep
    mark = names[1] or " "
    if sep not in (None, mark):
        return text, sep
    if re.match(rf'"[^"\n]*"{mark}', text[names.end() :]):
        width, *widths = (len(cells) for _, cells in islice(_rows(text.split("\n"), mark), HEAD))
        if set(widths) == {width + 1} and not re.search(f"(?m){mark}$", text):
            return f'""{mark}{text}', mark
    return text, " " if names[1] == " " else sep


def require_clear_title(text: str) -> None:
    """One word above lines such as `Paris, France` may be the name of the only column."""
    if found := re.match(r'([^\s,;"#]+)\n([^,;\t"\n]+, [^,;\t"\n]+(\n|$)){2}', text):
        cause = f"{brief(found[1])} may be a title or the only column's name; pass header=2 for a title"
        raise FormatError(1, f"{cause}, or sep=';' for one column")


def without_comments(text: str) -> str:
    """The text with its opening comments blanked. A line that could be a header, such as `# x,y`, stays."""
    *opening, first = re.match(r"((#.*)?\n)*.*", text)[0].split("\n")  # type: ignore[index]
    cells = r"\t|[,;|]\S" if not re.search(r"[,;|] ", first) else r"[\t,;|]"
    kept = ("" if re.match(r"#[# ]", line) and not re.search(cells, line) else line for line in opening)
    return "".join(f"{line}\n" for line in kept) + text[sum(map(len, opening)) + len(opening) :]


def split(text: str, sep: str | None) -> tuple[Iterator[Row], str]:
    """The rows, and the separator that was given, declared or found."""
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep must be one character, such as ';' or '\\t', not {sep!r}")
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=([^"])"?[,;\t ]*', lines[0], re.IGNORECASE):
        lines[0], sep = "", sep or declared[1]
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    if sep is None:
        # A comma comes last, since it is the likeliest to be part of a cell.
        votes = {mark: _agreement(lines, mark) for mark in "\t;|,"}
        sep = max(votes, key=votes.__getitem__) if any(votes.values()) else ","
    return _rows(lines, sep), sep


def _agreement(lines: list[str], sep: str) -> int:
    """How many of the first rows have the usual number of cells, if that is more than one."""
    widths: Counter[int] = Counter()
    with suppress(FormatError):  # reported later, if this separator wins
        for _, cells in islice(_rows(lines[: 100 * HEAD], sep), HEAD):
            widths[len(cells)] += 1
    count = max((count for width, count in widths.items() if width > 1), default=0)
    return count if 2 * count >= widths[1] else 0


def _rows(lines: list[str], sep: str) -> Iterator[Row]:
    # Many tab-separated files quote nothing, so a message that opens with " must not swallow the next line.
    tabs = {line.count("\t") for line in lines if line.strip()} if sep == "\t" else set()
    one_line_each = len(tabs) == 1 and tabs != {0}
    feed = (f"{line}\n" for line in lines)
    reader = csv.reader(feed, delimiter=sep, skipinitialspace=True, strict=True)
    start = 0
    while start < len(lines):
        try:
            if one_line_each:
                cells = next(csv.reader([lines[start]], delimiter=sep, skipinitialspace=True, strict=True))
            else:
                cells = next(reader)
        except csv.Error:
            if not one_line_each and (reader.line_num > start + 1 or lines[start].count('"') % 2):
                cause = (
                    f'a quote in {brief(lines[start])} is not closed; close it, and write " in a cell as ""'
                )
                raise FormatError(start + 1, cause) from None
            # Quotes that close before their cell ends are part of the text.
            cells = [_unquoted(cell.strip()) for cell in lines[start].split(sep)]
        if cells:
            yield start + 1, cells
        start = start + 1 if one_line_each else reader.line_num


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
