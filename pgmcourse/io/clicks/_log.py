"""The rows of a click log as they are read, and the checks that make result pages of them."""

from array import array
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..files import FormatError, brief

MAX_ROWS = 20_000_000
TOO_MANY_ROWS = f"the log is over the limit of {MAX_ROWS:,} rows"
_FEW_STRAYS = 10


class Log:
    """Each text is kept once and a row is six small integers, so that millions of rows fit in memory."""

    def __init__(self) -> None:
        self.sessions: dict[str, int] = {}
        self.queries: dict[str, int] = {}
        self.urls: dict[str, int] = {}
        self.rows = array("i")
        self.strays = 0
        self.first_stray = (0, "")

    def __len__(self) -> int:
        return len(self.rows) // 6

    def add(self, line: int, session: str, query: str, rank: int, url: str, click: bool) -> None:
        if not (session and query and url):
            raise FormatError(
                line, f"the {'url' if session and query else 'query' if session else 'session'} is empty"
            )
        if len(self.rows) >= 6 * MAX_ROWS:
            raise FormatError(line, TOO_MANY_ROWS)
        s = self.sessions.setdefault(session, len(self.sessions))
        q = self.queries.setdefault(normalize("NFC", query), len(self.queries))
        u = self.urls.setdefault(url, len(self.urls))
        self.rows.fromlist([line, s, q, rank, u, click])

    def click(self, row: int) -> None:
        self.rows[6 * row + 5] = 1

    def add_unranked(self, clicks: dict[tuple[str, str], list[int]]) -> None:
        """Clicks with no rank, as the lines for each (session, url). A url that was shown gets its click."""
        rows = np.asarray(self.rows).reshape(-1, 6)
        keys = {(self.sessions.get(s, -1), self.urls.get(url, -1)): (s, url) for s, url in clicks}
        candidates = np.flatnonzero(np.isin(rows[:, 4], [url for _, url in keys]))
        for row in candidates[np.argsort(rows[candidates, 3], kind="stable")]:  # the highest place first
            if key := keys.pop((rows[row, 1], rows[row, 4]), None):
                self.click(row)
                del clicks[key]
        for (session, _), lines in clicks.items():
            self.leave_out(lines[0], session, len(lines))

    def leave_out(self, line: int, session: str, count: int = 1) -> None:
        """Note clicks on results that the page did not show."""
        if not self.strays:
            self.first_stray = (line, session)
        self.strays += count

    def table(self, warnings: list[FormatError]) -> pd.DataFrame:
        """The sorted log. This uses up the rows, to make room for it."""
        if not self.rows:
            raise FormatError(None, "there are no results here")
        if self.strays:
            line, strays = self.first_stray[0], f"{self.strays:,} click(s) on results that were not shown"
            where = f"the first is here, in session {brief(self.first_stray[1])}"
            if self.strays > max(_FEW_STRAYS, sum(self.rows[5::6])):
                cure = "spell each clicked url as its page does, or delete those clicks"
                raise FormatError(line, f"{strays} outnumber the rest; {where}; {cure}")
            warnings.append(FormatError(line, f"left out {strays}; {where}"))
        names = sessions, queries, _ = list(self.sessions), list(self.queries), list(self.urls)
        self.sessions, self.queries, self.urls = {}, {}, {}
        rows, self.rows = np.asarray(self.rows).reshape(-1, 6), array("i")
        rows = rows[np.lexsort((rows[:, 3], rows[:, 1]))]
        # Some logs write a result's row again for its second click.
        again = np.append(False, (rows[1:, 1:] == rows[:-1, 1:]).all(axis=1) & (rows[1:, 5] == 1))
        rows = rows[~again]
        _check_pages(rows, sessions, queries)
        session, query, url = (
            pd.Categorical.from_codes(rows[:, at].copy(), pd.Index(texts))
            for at, texts in zip((1, 2, 4), names, strict=True)
        )
        rank, click = rows[:, 3].astype(np.int64), rows[:, 5].astype(np.int64)
        return pd.DataFrame(
            {"session": session, "query": query, "rank": rank, "url": url, "click": click}, copy=False
        )


def _check_pages(rows: np.ndarray, sessions: list[str], queries: list[str]) -> None:
    """Require one query and the ranks 1 to n in each session. Ranks that all start at 0 are moved up."""
    line, session, query, rank = rows.T[:4]
    opens = np.append(True, session[1:] != session[:-1])
    if not rank[opens].any():
        rank += 1
    cure = "give each result page its own session"
    if (wrong := np.flatnonzero(~opens & (query != np.roll(query, 1)))).size:
        at = wrong[line[wrong].argmin()]
        cause = f"has the query {brief(queries[query[at]])}, but {brief(queries[query[at - 1]])}"
        cause = f"{cause} on line {line[at - 1]}; {cure}"
    elif (wrong := np.flatnonzero(rank != np.where(opens, 1, np.roll(rank, 1) + 1))).size:
        at = wrong[line[wrong].argmin()]
        if rank[at] == 0:
            cause = "has rank 0, but others start later; count the ranks from 1 in every session"
        elif not opens[at] and rank[at] == rank[at - 1]:
            cause = f"repeats the rank of line {line[at - 1]}; delete one row, or {cure}"
        else:
            cause = f"has rank {rank[at]} but no rank {rank[at] - 1}; list every result shown, clicked or not"
    else:
        return
    raise FormatError(int(line[at]), f"session {brief(sessions[session[at]])} {cause}")
