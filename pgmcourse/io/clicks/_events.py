"""Yandex's published logs, with a line for each query and each click.

    relevance prediction:   session time Q query region url...                session time C url
    personalized search:    session time Q page query terms url,domain...     session time C page url

The second also has the lines `session M day user`, and T for a query whose clicks were withheld.
"""

import math
import re
from collections.abc import Iterable

from .._numbers import as_number
from ..files import FormatError, brief
from ._log import Log
from ._pages import bounded

EVENTS = re.compile(r'\s*+\S++[ \t]++"?([0-9.]++"?[ \t]++"?[QTC]|M)"?[ \t]')
EVENTS_LIST = re.compile(r"\tQ\t(?:[^\t\n]*+\t){2}([^,\n]*+)$", re.MULTILINE)
_PERSONALIZED_URL = re.compile(r"[0-9]+,[0-9]+")


class _Session:
    """One visit. Each of its queries is a result page, and so a session of the table."""

    def __init__(self, log: Log, name: str) -> None:
        self.log, self.name, self.time, self._pages = log, name, -math.inf, 0
        self._rows: dict[tuple[str, str], int] = {}
        self.withheld: set[str] = set()

    def show(self, line: int, page: str, query: str, urls: list[str]) -> None:
        self._pages += 1
        name, first = f"{self.name}/{self._pages}", len(self.log)
        for rank, url in enumerate(urls, start=1):
            self.log.add(line, name, query, rank, url, False)
        # A click goes to the latest page that showed its url, and there to the highest place.
        self._rows.update(reversed([((page, url), row) for row, url in enumerate(urls, first)]))

    def click(self, line: int, page: str, url: str) -> None:
        if (page, url) in self._rows:
            self.log.click(self._rows[page, url])
        elif page not in self.withheld:
            self.log.leave_out(line, self.name)


def add_events(log: Log, lines: Iterable[tuple[int, str]]) -> None:
    session, personalized = _Session(log, ""), False
    for number, line in lines:
        if not (line := bounded(line, number).strip()):
            continue
        fields = [field.strip(' "') for field in line.split("\t")] if "\t" in line else line.split()
        if not len(log):
            personalized |= fields[1:2] == ["M"] or bool(_PERSONALIZED_URL.fullmatch(fields[-1]))
        if fields[0] != session.name:
            if f"{fields[0]}/1" in log.sessions:
                raise FormatError(
                    number, f"session {brief(fields[0])} comes again; sort by session, then time"
                )
            session = _Session(log, fields[0])
        if fields[1:2] != ["M"] or len(fields) != 4:
            _add_event(session, fields, number, personalized)


def _add_event(session: _Session, fields: list[str], number: int, personalized: bool) -> None:
    match personalized, fields[2:]:
        case False, ["Q", query, region, *urls] if query and urls:
            session.show(number, "", f"{query}_{region}", urls)
        case False, ["C", url]:
            session.click(number, "", url)
        case True, ["Q", page, query, _, *urls] if urls and all("," in url for url in urls):
            session.show(number, page, query, [url.partition(",")[0] for url in urls])
        case True, ["T", page, _, _, _, *_]:  # as a page, it would seem to have had no clicks
            session.withheld.add(page)
        case True, ["C", page, url]:
            session.click(number, page, url)
        case True, _:
            forms = "'session time Q page query terms url,domain...' or 'session time C page url'"
            raise FormatError(number, f"{brief(' '.join(fields))} is not {forms}")
        case _:
            forms = "'session time Q query region url...' or 'session time C url'"
            raise FormatError(number, f"{brief(' '.join(fields))} is not {forms}")
    if not (time := as_number(fields[1])) >= session.time:
        cause = f"the time {brief(fields[1])} does not follow that of the line before"
        raise FormatError(
            number, f"{cause}; times are numbers, and the lines are sorted by session, then time"
        )
    session.time = time
