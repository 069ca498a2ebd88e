"""Rows under the header that are no records: more headings, totals, and notes below the table.

Each rule yields a row's line, what the row is, and whether that is certain.
"""

import re
from collections.abc import Collection, Iterator

import pandas as pd

from ._summaries import Finding, summaries
from .values import EXCEL_ERRORS, NOT_A_NUMBER, is_number, is_phrase

_QUALTRICS = re.compile(r"""response ?id|start date|\{["']ImportId["']:.*""", re.IGNORECASE)
_NOTE = re.compile(r"(sources?|notes?|quelle):|# |[*†©]+ ?\w.* |\(\d+ rows?( affected)?\)$", re.IGNORECASE)
_FEW = 50  # rows that are searched for notes


def non_records(cells: pd.DataFrame, missing: Collection[str], ragged: Collection[int]) -> list[Finding]:
    """The findings, by line. Each rule sees only the rows that the earlier ones left."""
    found = list(_headings(cells, missing))
    found += _summaries_and_notes(_without(cells, found), ragged)
    found += _repeated_headers(_without(cells, found))
    return sorted(found)


def _without(cells: pd.DataFrame, found: list[Finding]) -> pd.DataFrame:
    return cells.drop(index=[line for line, _, _ in found])


def _headings(cells: pd.DataFrame, missing: Collection[str]) -> Iterator[Finding]:
    """Qualtrics writes one or two rows of its own. Words above numbers may be units or questions."""
    own = [n for n, row in enumerate(cells.to_numpy()[:2], 1) if any(map(_QUALTRICS.fullmatch, row))]
    if own and not any(map(_QUALTRICS.fullmatch, cells.to_numpy()[2:_FEW].flat)):
        yield from ((line, "a heading", True) for line in cells.index[: own[-1]])
        return
    holes = {"", "NA", "N/A", "n/a", "?", ".", "#N/A", *EXCEL_ERRORS, *NOT_A_NUMBER, *missing}
    tops = []
    for top, *rest in cells.to_numpy()[:_FEW].T:
        if len(rest := [cell for cell in rest if cell not in holes]) > 1 and all(map(is_number, rest)):
            tops += [top] * (top not in holes)
    if tops not in ([], ["-"]) and not any(re.match(r"\W?\d", top) for top in tops):
        yield cells.index[0], "a second header", False


def _repeated_headers(cells: pd.DataFrame) -> Iterator[Finding]:
    rows = cells[cells.iloc[:, 0] == cells.columns[0]]
    if cells.shape[1] > 1:
        yield from (
            (line, "the header again", False) for line in rows.index[(rows == cells.columns).all(axis=1)]
        )


def _summaries_and_notes(cells: pd.DataFrame, ragged: Collection[int]) -> list[Finding]:
    # A total may be narrow, like a note, and a note may mention a total.
    totals = summaries(cells)
    notes = list(_notes(_without(cells, totals), ragged))
    return notes + summaries(_without(cells, notes)) if notes else totals


def _notes(cells: pd.DataFrame, ragged: Collection[int]) -> Iterator[Finding]:
    """The last rows, from one that opens like a note, or that is narrow and set apart or a sentence."""
    rows, lines = cells.to_numpy(), cells.index
    if min(rows.shape) < 2:
        return
    top = rows[: min(_FEW, (len(rows) + 1) // 2)]
    narrowest = (top != "").sum(axis=1).min()
    has_prose = any(is_phrase(cell) or _NOTE.match(cell) for cell in top[:, 0])
    start, certain = len(rows), False
    for at in range(len(rows) - 1, max(0, len(rows) - _FEW), -1):
        first = rows[at, 0]
        narrow, marked = (rows[at] != "").sum() < narrowest, bool(_NOTE.match(first))
        if not narrow and (has_prose or not marked):
            break
        apart = lines[at] > lines[at - 1] + 1 + "".join(rows[at - 1]).count("\n")
        sentence = is_phrase(first) and not has_prose
        if marked or apart or sentence:
            start, certain = at, (marked and not has_prose) or (apart and (sentence or certain))
    for line, row in zip(lines[start:], rows[start:], strict=True):
        # A row with values beside its first cell may be a record, however that cell opens.
        filled = (row != "").sum()
        no_record = line in ragged or filled == 1 or (filled < narrowest and row[0].endswith(":"))
        yield line, "a note", certain and no_record
