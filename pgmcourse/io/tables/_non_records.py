"""Rows under the header that are no records: more headings, totals, and notes below the table.

Each rule yields a row's line, what the row is, and whether that is certain.
"""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ..._validation import Floats
from .values import NOT_A_NUMBER, is_number, is_phrase, number_in

Finding = tuple[int, str, bool]
_QUALTRICS = re.compile(r"""response ?id|start date|\{["']ImportId["']:.*""", re.IGNORECASE)
_TOTAL = re.compile(
    r"(\S+ ){0,3}((sub-?)?totals?|totaa?le?|sum|(zwischen)?summe|(ins)?gesamt|suma|razem|итого)"
    r"(:?|:?( \S+){1,3})",
    re.IGNORECASE,
)
_LAST = ("", "all", "mean", "average")  # pandas calls its margin "All", and a sum may have no label
_UNIT = re.compile(r"^[$£€¥] ?| ?[$£€¥%]$| [a-z]+$")
_NOTE = re.compile(r"(sources?|notes?|quelle):|# |[*†©]+ ?\w.* |\(\d+ rows?( affected)?\)$", re.IGNORECASE)
_FEW = 50  # rows that are searched for notes


def non_records(cells: pd.DataFrame, missing: Collection[str]) -> list[Finding]:
    """The findings, by line. Each rule sees only the rows that the earlier ones left."""
    found = list(_headings(cells, missing))
    for rule in (_totals_and_notes, _repeated_headers):
        found += rule(cells.drop(index=[line for line, _, _ in found]))
    return sorted(found)


def _headings(cells: pd.DataFrame, missing: Collection[str]) -> Iterator[Finding]:
    """Qualtrics writes one or two rows of its own. Words above numbers may be units or questions."""
    own = [n for n, row in enumerate(cells.to_numpy()[:2], 1) if any(map(_QUALTRICS.fullmatch, row))]
    if own and not any(map(_QUALTRICS.fullmatch, cells.to_numpy()[2:_FEW].flat)):
        yield from ((line, "a heading", True) for line in cells.index[: own[-1]])
        return
    holes = {"", "NA", "N/A", "n/a", "?", ".", *NOT_A_NUMBER, *missing}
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


def _totals_and_notes(cells: pd.DataFrame) -> Iterator[Finding]:
    # A total may be narrow, like a note, and a note may mention a total.
    totals = list(_totals(cells))
    notes = list(_notes(cells.drop(index=[line for line, _, _ in totals])))
    yield from notes
    yield from _totals(cells.drop(index=[line for line, _, _ in notes])) if notes else totals


def _notes(cells: pd.DataFrame) -> Iterator[Finding]:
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
    yield from ((line, "a note", certain) for line in lines[start:])


def _totals(cells: pd.DataFrame) -> Iterator[Finding]:
    """Rows that are labelled as totals and hold the sums of others. The label alone proves nothing."""
    labels = pd.Series(None, range(len(cells)), dtype=object)
    for column in cells.to_numpy().T:
        if words := [cell for cell in set(column) if len(cell) < 60 and _TOTAL.fullmatch(cell)]:
            labels = labels.mask(pd.Series(column).isin(words), column)
    firsts = cells.iloc[:, 0].tolist()
    for at in range(max(2, len(cells) - 3), len(cells)):
        if firsts[at].lower() in _LAST and firsts.count(firsts[at]) == 1 and pd.isna(labels[at]):
            labels[at] = firsts[at]
    if (labels := labels.dropna()).empty:
        return
    codes, texts = pd.factorize(cells.to_numpy().ravel())
    amounts = np.array([[_amount(text, point) for point in ".,"] for text in texts])
    values, units = amounts[codes.reshape(cells.shape)].transpose(3, 0, 2, 1)  # by row, decimal mark, column
    records = np.delete(values, labels.index, axis=0)
    edges = [-1, *labels.index, len(cells)]
    share = pd.Series(0.0, labels.index)
    for before, at, after in zip(edges, edges[1:], edges[2:], strict=False):
        groups = [values[before + 1 : at], values[at + 1 : after]]
        groups += [records, values[:at]] if at == 0 or at >= len(cells) - 3 else []
        mean = labels[at].lower() in ("mean", "average")
        fewest = 1 if len(labels) > 1 and not mean else 2  # one of several subtotals may cover a single row
        shares = (_share(values[at], units[at], group, mean) for group in groups if len(group) >= fewest)
        share[at] = max(shares, default=0)
    # A word that recurs and is seldom a sum is an answer, as in "total" and "partial".
    by_label = share.groupby(labels)
    share = share[(by_label.transform("size") == 1) | (by_label.transform("median") >= 0.5)]
    for at in share.index if share.any() else []:
        if share[at] or (labels[at] and not np.isnan(values[at]).all()):
            yield cells.index[at], "a total", share[at] == 1 and labels[at] != ""


def _amount(cell: str, point: str) -> tuple[float, float]:
    """The number in a cell, past any currency or unit, and what its last decimal is worth."""
    if (number := number_in(_UNIT.sub("", cell), point)) is None:
        return np.nan, 0
    return float(number), 10.0 ** int(number.as_tuple().exponent) if point in cell else 0


def _share(row: Floats, unit: Floats, group: Floats, mean: bool) -> float:
    """The share of the row's numbers that sum up the group, to within rounding, with either decimal mark."""
    counts, sums = (~np.isnan(group)).sum(axis=0), np.nansum(group, axis=0)
    if mean:
        fits = abs(row - sums / counts.clip(1)) <= unit / 2 + 1e-12 * abs(row)
    else:
        expected = np.where(counts, sums, len(group))  # under words, a total counts the rows
        fits = abs(row - expected) <= unit * min(len(group), 4) / 2 + 1e-12 * abs(row)
    fits = (fits & (counts == counts.max(axis=0))).any(axis=0)
    # A number that only repeats the group's largest, such as its year or a lone 1, proves nothing.
    repeats = (row == np.fmax.reduce(group)) & ((len(group) > 1) | (row <= 1))
    telling = ~np.isnan(row).all(axis=0) & ~repeats.any(axis=0)
    return float(fits[telling].mean()) if telling.any() else 0.0
