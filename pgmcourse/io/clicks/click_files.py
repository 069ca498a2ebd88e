"""Click logs: telling the formats apart, and the table with a row for each result."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

import pandas as pd

from .._blocks import Block, read_blocks
from .._numbers import as_number
from ..files import FormatError, brief, locate, reporting
from ..tables.delimited import split
from ..tables.grid import HEAD, Row
from ..tables.values import FALSE, TRUE
from ._events import EVENTS, EVENTS_LIST, add_events
from ._log import MAX_ROWS, Log
from ._pages import (
    CLICKMODELS,
    CLICKMODELS_LIST,
    MAX_PAGE,
    YANDEX,
    YANDEX_LIST,
    add_clickmodels,
    add_yandex,
    require_few_rows,
)

MAX_LOG_BYTES = 1_500_000_000
# Each column's names, best first, without case, spaces or punctuation.
_NAMES = {
    "session": ("session", "sessionid"),
    "query": ("query", "queryid", "qid"),
    "rank": ("rank", "position"),
    "url": ("url", "urlid", "doc", "docid", "document"),
    "click": ("click", "clicked", "clicks"),
}
_WORDS = dict.fromkeys([*TRUE, "YES", "Y", "T"], True) | dict.fromkeys([*FALSE, "NO", "N", "F"], False)


def read_clicks(path: str | os.PathLike[str], *, encoding: str | None = None) -> pd.DataFrame:
    r"""A click log with a row for each result shown: session, query, rank (from 1), url and click (0 or 1).

    The file is a CSV or TSV table with those columns, a `clickmodels` log or one of Yandex's logs. Its
    content tells which, and its name may end in .gz. A session is one result page. Rows are sorted by
    session, in order of first appearance, and by rank. Sessions, queries and urls are categorical text.

    A result that was clicked twice counts once. Clicks on results that were not shown are left out, with a
    warning. A session with two queries, or a gap or a repeat in its ranks, raises a `ValueError` that names
    the line. The limits are 20 million rows and 1.5 GB of text. See docs/formats.md.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "log.csv")
    ...     _ = path.write_text("Session;Query;Rank;URL;Click\na;owl;2;zoo;yes\na;owl;1;wiki;no\n", "utf-8")
    ...     read_clicks(path)
      session query  rank   url  click
    0       a   owl     1  wiki      0
    1       a   owl     2   zoo      1
    """
    path = locate(path)
    log = Log()
    with reporting(path) as warnings:
        _add(log, path, encoding)
        return log.table(warnings)


def _add(log: Log, path: Path, encoding: str | None) -> None:
    read = partial(read_blocks, path, encoding, MAX_LOG_BYTES, MAX_ROWS + HEAD)
    blocks = read()
    first = next(blocks)
    head, blocks = first[1][:MAX_PAGE], chain([first], blocks)
    header, sep = _header(head)
    missing = [name for name, at in _places(header[1]).items() if not at]
    lines = (pair for start, text in blocks for pair in enumerate(text.split("\n"), start))
    if not missing:
        _add_table(log, header, _rows(blocks, sep, header[0]))
    elif CLICKMODELS.match(head):
        require_few_rows(read(), CLICKMODELS_LIST)
        add_clickmodels(log, lines)
    elif YANDEX.match(head):
        require_few_rows(read(), YANDEX_LIST)
        add_yandex(log, lines)
    elif EVENTS.match(head):
        require_few_rows(read(), EVENTS_LIST, "\t")
        add_events(log, lines)
    else:
        cause = f"found no column {', '.join(missing)} in {brief(header[1])}"
        needs = f"a click log is a table with the header {','.join(_NAMES)}, or a clickmodels or Yandex log"
        raise FormatError(header[0], f"{cause}; {needs}")


def _header(head: str) -> tuple[Row, str]:
    """The early row that names most of the columns, and the separator under which it does."""
    found: list[tuple[Row, str]] = []
    for mark in (None, *",;\t| "):
        rows, sep = split(head, mark)
        with suppress(FormatError):  # another separator may fit, and the rows are read again anyway
            found.extend((row, sep) for row in islice(rows, HEAD))
    return max(found, key=lambda pair: sum(map(bool, _places(pair[0][1]).values())), default=((1, []), ","))


def _places(cells: list[str]) -> dict[str, list[int]]:
    """Where each column stands under the best of its names."""
    places: dict[str, list[int]] = {}
    for at, cell in enumerate(cells):
        places.setdefault(re.sub(r"[\s_.?-]", "", cell.lower()), []).append(at)
    return {column: next(filter(None, map(places.get, names)), []) for column, names in _NAMES.items()}


def _rows(blocks: Iterable[Block], sep: str, header: int) -> Iterator[Row]:
    for start, text in blocks:
        try:
            for line, cells in split(text, sep)[0]:
                if (line := line + start - 1) > header:
                    yield line, cells
        except FormatError as damage:
            raise damage.below(start - 1) from None


def _add_table(log: Log, header: Row, rows: Iterable[Row]) -> None:
    places, width = _places(header[1]), len(header[1])
    if twice := [name for name, at in places.items() if len(at) > 1]:
        raise FormatError(header[0], f"two columns are called {twice[0]!r}; rename one")
    pick = itemgetter(*(at for (at,) in places.values()))
    named = max(at for at, name in enumerate(header[1], start=1) if name.strip())
    first_blank, says_no = 0, False
    unranked: dict[tuple[str, str], list[int]] = {}
    for line, cells in rows:
        if len(cells) != named or named != width:
            if not "".join(cells).strip():
                continue
            if len(cells) < named or "".join(cells[named:]).strip():
                cause = f"the row {brief(cells)} has {len(cells)} cells for {named} columns"
                raise FormatError(
                    line, f"{cause}; give each a cell, and quote a cell that holds the separator"
                )
        session, query, place, url, mark = map(str.strip, pick(cells))
        rank, click = _whole(place), _clicked(mark)
        if rank is not None and click is not None:
            log.add(line, session, query, rank, url, click)
            says_no = says_no or not click
        elif rank is not None and not mark:
            log.add(line, session, query, rank, url, False)
            first_blank = first_blank or line
        elif rank is not None:
            raise FormatError(
                line, f"the click {brief(mark)} is not 1 or 0, true or false, yes or no, or a count"
            )
        elif click and session and url and not place:
            unranked.setdefault((session, url), []).append(line)
        elif "".join(cells).strip():
            raise FormatError(line, f"the rank {brief(place)} is not a whole number such as 1, 2 or 3")
    if first_blank and says_no:  # where only clicks are marked, an empty cell is the way to say no
        cause = "the click is empty, though other rows mark 'no click', so it may be unknown"
        raise FormatError(first_blank, f"{cause}; write 0 or 1, or delete the session")
    if unranked:
        log.add_unranked(unranked)


@lru_cache(maxsize=1024)
def _whole(cell: str) -> int | None:
    number = as_number(cell.replace(",", "."))
    return int(number) if number.is_integer() and 0 <= number < 1e9 else None


@lru_cache(maxsize=1024)
def _clicked(cell: str) -> bool | None:
    return _WORDS.get(cell.upper()) if (count := _whole(cell)) is None else count > 0
