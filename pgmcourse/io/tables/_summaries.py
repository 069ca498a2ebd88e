"""Rows that sum up the records: totals, and closing statistics. A label alone proves nothing."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..._validation import Floats
from .values import number_in

Finding = tuple[int, str, bool]  # a row's line, what the row is, and whether that is certain
_SUM = r"(sub-?)?totals?|totaa?le?|sum|(zwischen)?summe|(ins)?gesamt|suma|razem|итого"
_TOTAL = re.compile(rf"(\S+ ){{0,3}}({_SUM})(:?|:?( \S+){{1,3}})", re.IGNORECASE)
_PLAIN_WORD = re.compile(rf"{_SUM}|grand|sub|overall|all|g[eé]n[eé]ral")
_FILLER = re.compile(rf"[-–—.]*|n/?a|nan|all|{_SUM}", re.IGNORECASE)
_UNIT = re.compile(r"^[$£€¥] ?| ?[$£€¥%]$| [a-z]+$")
_FEW = 50


def _count(group: Floats, axis: int) -> Floats:
    counts = (~np.isnan(group)).sum(axis)
    return np.where(counts, counts, len(group))  # under words, it counts the rows


def _standard_error(group: Floats, axis: int) -> Floats:
    return np.nanstd(group, axis, ddof=1) / _count(group, axis) ** 0.5


_STATISTICS: dict[str, Sequence[Callable[..., Any]]] = {
    r"mean|average|avg": [np.nanmean],
    r"median": [np.nanmedian],
    r"min(imum)?": [np.nanmin],
    r"max(imum)?": [np.nanmax],
    r"n|count": [_count],
    r"sd|std|std?\.? ?dev|standard deviation": [np.nanstd, partial(np.nanstd, ddof=1)],
    r"var(iance)?": [np.nanvar, partial(np.nanvar, ddof=1)],
    r"sem?|standard error": [_standard_error],
    r"range|iqr|mode|q[13]|[257][05]%": [],  # defined in several ways, so never checked
}
_SHORT = 3  # so short a label may be a name or a code: Max, N, SD


def summaries(cells: pd.DataFrame) -> list[Finding]:
    labels = _total_labels(cells)
    found = list(_statistics(cells, labels))
    lines = [line for line, _, _ in found]
    return found + list(_totals(cells.drop(index=lines), labels.drop(index=lines)))


def _total_labels(cells: pd.DataFrame) -> pd.Series:
    """For each row, the cell that calls it a total, if there is one."""
    labels = pd.Series(None, cells.index, dtype=object)
    for column in cells.to_numpy().T:
        if words := [cell for cell in set(column) if len(cell) < 60 and _TOTAL.fullmatch(cell)]:
            labels = labels.mask(pd.Index(column, dtype=object).isin(words), column)
    return labels


def _statistics(cells: pd.DataFrame, totals: pd.Series) -> Iterator[Finding]:
    """Closing rows such as Mean and SD. Once one of them holds, none is taken for a record unasked."""
    rows, is_record = cells.to_numpy(), totals.isna().to_numpy()
    closing: dict[int, tuple[str, Sequence[Callable[..., Any]]]] = {}
    for at in range(len(rows) - 1, max(-1, len(rows) - _FEW), -1):
        label, *others = [cell for cell in rows[at] if cell] or [""]
        name = label.lower().rstrip(".:")
        known = [ways for names, ways in _STATISTICS.items() if re.fullmatch(names, name)]
        person = len(name) <= _SHORT and any(map(_is_text, others))
        if known and others and not person and label not in rows[:at, 0]:
            closing = {at: (name, known[0])} | closing
        elif others and is_record[at] and name != "all" and not label.endswith(":"):
            break
    if not closing:
        return
    values, units = _amounts(cells)

    def shares(start: int) -> dict[int, float]:
        group = values[:start][is_record[:start] & (rows[:start, 0] != "All")]
        below = {at: ways for at, (_, ways) in closing.items() if at >= start}
        return {at: _statistic_share(values[at], units[at], group, ways) for at, ways in below.items()}

    # The last record may be called Max, if the rows below it then fit as well.
    first, *later = closing
    starts = [*later[:1], first] if len(closing[first][0]) <= _SHORT else [first]
    share = max(map(shares, starts), key=lambda share: sum(share.values()))
    holding = [closing[at][0] for at in share if share[at] == 1]
    for at in share if any(share.values()) else []:
        # By itself, "average" or "minimum" may be an answer whose number happens to fit.
        name = closing[at][0]
        in_company = len(holding) > 1 or (len(name) > _SHORT and not is_record[first - 1 :].all())
        proven = share[at] == 1 and (in_company or name in ("mean", "median"))
        yield cells.index[at], "a summary", proven and sum(map(_is_text, rows[at])) <= 1


def _statistic_share(row: Floats, unit: Floats, group: Floats, ways: Sequence[Callable[..., Any]]) -> float:
    """The share of the row's numbers that are this statistic of the group, to within rounding."""
    given = ~np.isnan(row).all(axis=0)
    if len(group) < 2 or not ways or not given.any():
        return 0.0
    with warnings.catch_warnings(action="ignore"):  # about columns with no numbers
        error = np.fmin.reduce([abs(row - way(group, axis=0)) for way in ways])
    fits = error <= np.where(unit, unit, 1) / 2 + 1e-12 * abs(row)
    return float(fits.any(axis=0)[given].mean())


def _totals(cells: pd.DataFrame, labels: pd.Series) -> Iterator[Finding]:
    """Rows that are labelled as totals and hold the sums of others."""
    rows, labels = cells.to_numpy(), labels.reset_index(drop=True)
    for at in range(max(2, len(rows) - 3), len(rows)):
        # pandas calls its margin "All", and a sum may have no label.
        first = rows[at, 0]
        if first.lower() in ("", "all") and (rows[:, 0] == first).sum() == 1 and pd.isna(labels[at]):
            labels[at] = first
    if len(labels := labels.dropna()) > _FEW:  # the first few show a common answer, at little cost
        sample = labels.iloc[:_FEW]
        labels = labels[~labels.isin(_answers(sample, _sum_shares(cells[: labels.index[_FEW]], sample)))]
    if labels.empty:
        return
    share = _sum_shares(cells, labels)
    share = share[~labels.isin(_answers(labels, share))]
    names = set(re.findall(r"\w+", " ".join(cells.columns).lower()))
    plain = {at: _is_plain(labels[at], names) for at in share.index[share == 1] if labels[at]}
    alike = pd.Series(plain, dtype=bool).value_counts()
    fewest = np.delete(rows != "", labels.index, axis=0).sum(axis=1).min(initial=rows.shape[1])
    for at in share.index if share.any() else []:
        certain = at in plain and not _has_own_text(rows, at, labels[at])
        if certain and (rows[at] != "").sum() >= fewest:
            # As full as a record, it may be the film Total Recall, whose number happens to be a sum.
            in_place = at == 0 or all(later in share for later in range(at, len(rows)))
            expected = plain[at] and (in_place or labels[at].lower().startswith(("sub", "zwischen")))
            certain = expected or alike[plain[at]] > 1
        if share[at] or (labels[at] and any(not np.isnan(_amount(c, p)[0]) for c in rows[at] for p in ".,")):
            yield cells.index[at], "a total", bool(certain)


def _answers(labels: pd.Series, share: pd.Series) -> pd.Index:
    """A word that recurs and is seldom a sum is an answer, as in "total" and "partial"."""
    by_label = share.groupby(labels).agg(["size", "median"])
    return by_label.index[(by_label["size"] > 1) & (by_label["median"] < 0.5)]


def _is_plain(label: str, names: set[str]) -> bool:
    """Whether a label says no more than "Grand total" or, with a column's name, "Total beds"."""
    words = re.findall(r"\w+", re.sub(r"\(.*\)", "", label.lower()))
    return all(word in names or _PLAIN_WORD.fullmatch(word) for word in words)


def _has_own_text(rows: np.ndarray, at: int, label: str) -> bool:
    """Whether a row has words beside its label, other than the name of the group that it closes or opens."""
    pairs = zip(rows[at], rows[at - 1 if at else 1], strict=True)
    return any(_is_text(cell) and cell not in (label, neighbour) for cell, neighbour in pairs)


def _is_text(cell: str) -> bool:
    return not _FILLER.fullmatch(cell) and all(np.isnan(_amount(cell, point)[0]) for point in ".,")


def _amounts(cells: pd.DataFrame) -> Floats:
    """The numbers and their units, each by row, decimal mark and column."""
    codes, texts = pd.factorize(cells.to_numpy().ravel())
    amounts = np.array([[_amount(text, point) for point in ".,"] for text in texts])
    return amounts[codes.reshape(cells.shape)].transpose(3, 0, 2, 1)


def _amount(cell: str, point: str) -> tuple[float, float]:
    """The number in a cell, past any currency or unit, and what its last decimal is worth."""
    if (number := number_in(_UNIT.sub("", cell), point)) is None:
        return np.nan, 0
    return float(number), 10.0 ** int(number.as_tuple().exponent) if point in cell else 0


def _sum_shares(cells: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """For each labelled row, how well it sums up the rows before it, those after it, or all."""
    values, units = _amounts(cells)
    # A total such as 100 does not show how its parts were rounded, but its column does.
    finest = np.nan_to_num(np.fmin.reduce(np.where(units, units, np.nan)))
    units = np.where(units, units, np.where((values == 100) & (finest == 0), 1, finest))
    records = np.delete(values, labels.index, axis=0)
    edges = [-1, *labels.index, len(cells)]
    fewest = 1 if len(labels) > 1 else 2  # one of several subtotals may cover a single row
    shares = []
    for before, at, after in zip(edges, edges[1:], edges[2:], strict=False):
        groups = [values[before + 1 : at], values[at + 1 : after]]
        groups += [records, values[:at]] if at == 0 or at >= len(cells) - 3 else []
        shares.append(max((_share(values[at], units[at], g) for g in groups if len(g) >= fewest), default=0))
    return pd.Series(shares, labels.index, dtype=float)


def _share(row: Floats, unit: Floats, group: Floats) -> float:
    """The share of the row's numbers that sum up the group, to within rounding, with either decimal mark."""
    counts = (~np.isnan(group)).sum(axis=0)
    expected = np.where(counts, np.nansum(group, axis=0), len(group))  # under words, a total counts the rows
    slack = min(len(group) / 2, len(group) ** 0.5)  # many rounding errors partly cancel
    fits = abs(row - expected) <= unit * slack + 1e-12 * abs(row)
    fits = (fits & (counts == counts.max(axis=0))).any(axis=0)
    # A number that only repeats the group's largest, such as its year or a lone 1, proves nothing.
    repeats = (row == np.fmax.reduce(group)) & ((len(group) > 1) | (row <= 1))
    telling = ~np.isnan(row).all(axis=0) & ~repeats.any(axis=0)
    return float(fits[telling].mean()) if telling.any() else 0.0
