"""Click logs that give a whole result page at a time: those of `clickmodels` and of Yandex."""

import json
import re
from collections.abc import Iterable
from itertools import count

from .._blocks import Block
from ..files import FormatError, brief
from ._log import MAX_ROWS, TOO_MANY_ROWS, Log

MAX_PAGE = 1_000_000  # characters; a page is split up whole
CLICKMODELS = re.compile(r'\s*([^\t\n]*\t){3}[^\t\n]*\t *"?[\[{]')
YANDEX = re.compile(r"\s*+[^\t\n]+\t[^\t\n:;]+:(?!//)")
# The part of a page that has an entry for each result.
CLICKMODELS_LIST = re.compile(r"\t([^\t\n]*+)$", re.MULTILINE)
YANDEX_LIST = re.compile(r"\t([^\t:]*+):")
_PAGE = re.compile(r"[^;\s][^;]*")
_PARTS = re.compile(r"([^\t]+)\t([^\t:]+):([^\t:]*)")


def require_few_rows(blocks: Iterable[Block], entries: re.Pattern[str], sep: str = ",") -> None:
    """Refuse too long a log by its separators, which is far quicker than reading up to the limit."""
    rows = 0
    for _, text in blocks:
        for match in entries.finditer(text):
            if (rows := rows + match[1].count(sep)) > MAX_ROWS:
                raise FormatError(None, TOO_MANY_ROWS)


def add_clickmodels(log: Log, lines: Iterable[tuple[int, str]]) -> None:
    for number, line in lines:
        if not line.strip():
            continue
        fields = [field.strip() for field in bounded(line, number).rstrip().split("\t")]
        if len(fields) != 7:
            raise FormatError(number, f"a clickmodels line has 7 fields between tabs, not {len(fields)}")
        if fields[4].startswith('"'):  # a spreadsheet quoted the line; otherwise quotes belong to the query
            fields = [field[1:-1].replace('""', '"') if field.startswith('"') else field for field in fields]
        session, query, region = fields[:3]
        urls, clicks = _list(fields[4], number, "urls"), _list(fields[6], number, "clicks")
        if not urls or not all(type(url) in (str, int) for url in urls):
            raise FormatError(number, f"the urls must be one or more texts, not {brief(fields[4])}")
        if len(clicks) < len(urls) or not all(isinstance(click, int) and click >= 0 for click in clicks):
            raise FormatError(
                number, f"each of the {len(urls)} urls needs a count of clicks in {brief(fields[6])}"
            )
        while not session or session in log.sessions:  # the format does not ask for distinct ids
            session += f"@{number}"
        query = query and f"{query}_{region}"
        for rank, (url, click) in enumerate(zip(urls, clicks, strict=False), start=1):
            log.add(number, session, query, rank, str(url), click > 0)
        if strays := sum(map(bool, clicks[len(urls) :])):
            log.leave_out(number, session, strays)


def add_yandex(log: Log, lines: Iterable[tuple[int, str]]) -> None:
    sessions = map(str, count(1))
    for number, line in lines:
        for place, page in enumerate(_PAGE.finditer(line), start=1):
            parts = _PARTS.fullmatch(bounded(page[0], number).rstrip())
            if not parts or not all(urls := [url.strip() for url in parts[2].split(",")]):
                cause = f"page {place} of the line, {brief(page[0])},"
                raise FormatError(number, f"{cause} is not 'query<TAB>url,url : clicked,clicked'")
            session, query = next(sessions), parts[1].strip()
            clicked = {url.strip() for url in parts[3].split(",")} - {""}
            for rank, url in enumerate(urls, start=1):
                log.add(number, session, query, rank, url, url in clicked)
                clicked.discard(url)  # a url that is shown twice gets its click at the higher place
            if clicked:
                log.leave_out(number, session, len(clicked))


def bounded(page: str, number: int) -> str:
    if len(page) > MAX_PAGE:
        raise FormatError(number, f"a result page is over the limit of {MAX_PAGE:,} characters")
    return page


def _list(field: str, number: int, what: str) -> list:
    try:
        if isinstance(values := json.loads(field), list):
            return values
    except (ValueError, RecursionError):
        pass
    raise FormatError(number, f"the {what} must be a JSON list, not {brief(field)}")
