"""From a table as it was read to the complete rows of a few states that a network is learned from."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..files import brief, listing
from .values import is_number

BLANK = "(blank)"
_MAX_STATES = 12
_LEVELS = {1: ["low"], 2: ["low", "high"], 3: ["low", "medium", "high"]}


def complete_cases(
    table: pd.DataFrame,
    drop: str | Iterable[Any] = (),
    cut: str | Iterable[Any] = (),
    *,
    blank_state: bool = True,
    min_rows: int = 2,
) -> pd.DataFrame:
    """The table's rows that have no holes, with every column categorical. It prints what it changed, and why.

    The columns in `drop` are left out. Those in `cut` become "low", "medium" and "high", in groups as equal
    as their ties allow. An id, free text or a measurement that is in neither raises a `ValueError`.

    A column that is blank in over a quarter of the rows costs no rows: "(blank)" becomes one of its states,
    or without `blank_state` the column is left out. The same goes for the next emptiest columns, until half
    of the rows are complete. See docs/formats.md.

    >>> table = pd.DataFrame({"children": [0, 0, 0, 0, 1, 3, None], "pet": ["cat", "dog", *[None] * 5]})
    >>> complete_cases(table, cut="children")["children"].tolist()
    'pet' is blank in 5 of 7 rows. To keep those rows, '(blank)' is one of its states.
    Kept 6 of 7 rows. The others have holes, in 'children' (1).
    Cut 'children': low is 0 (4 rows), high is 1 to 3 (2 rows).
    ['low', 'low', 'low', 'low', 'high', 'high']
    """
    drop, cut = ([names] if isinstance(names, str) else list(names) for names in (drop, cut))
    for setting, names in [("drop", drop), ("cut", cut)]:
        if unknown := [name for name in names if name not in table]:
            raise ValueError(f"no columns called {unknown}: `{setting}` takes {listing(table, 100)}")
    table = table.drop(columns=drop).astype("category")
    if empty := [name for name in table if table[name].isna().all()]:
        print(f"Left out the empty column(s) {listing(empty)}.")
        table = table.drop(columns=empty)

    optional = _optional(table.isna())
    for name in optional:
        fate = f"{BLANK!r} is one of its states" if blank_state else "the column is left out"
        count = f"{table[name].isna().sum():,} of {len(table):,} rows"
        print(f"{brief(name)} is blank in {count}. To keep those rows, {fate}.")
    holes = table.drop(columns=optional).isna()
    if not blank_state:
        table = table.drop(columns=optional)
    if len(table.columns) < 2:
        raise ValueError(f"a network needs two columns or more, but there is {list(table)}")
    _require_few_states(table, cut)

    rows = table[~holes.any(axis=1)].copy()
    print(_account(holes))
    if len(rows) < min_rows:
        cure = "add rows, or list a column with holes in `drop`" if len(rows) < len(table) else "add rows"
        raise ValueError(f"need {min_rows:,} complete rows, but there are {len(rows):,}: {cure}")
    for name in rows:
        column = rows[name].cat.remove_unused_categories()
        if name in cut and column.notna().any():
            column = _in_thirds(column)
        if column.isna().any():
            column = column.cat.set_categories(column.cat.categories.union([BLANK], sort=False)).fillna(BLANK)
        rows[name] = column
    return rows


def _optional(holes: pd.DataFrame) -> list[Any]:
    """The columns whose holes would cost too many rows, emptiest first."""
    shares, optional = holes.mean().sort_values(ascending=False, kind="stable"), []
    in_each_row = holes.sum(axis=1)
    for name, share in shares.items():
        if share <= 1 / 4 and (in_each_row == 0).mean() >= 1 / 2:
            break
        optional.append(name)
        in_each_row -= holes[name]
    return optional


def _account(holes: pd.DataFrame) -> str:
    counts = holes.sum().sort_values(ascending=False, kind="stable")
    places = [f"{brief(name)} ({count:,})" for name, count in counts.items() if count]
    if not places:
        return f"Kept all {len(holes):,} rows."
    kept = f"Kept {(~holes.any(axis=1)).sum():,} of {len(holes):,} rows."
    more = f" and {len(places) - 3:,} more column(s)" if len(places) > 3 else ""
    return f"{kept} The others have holes, in {', '.join(places[:3])}{more}."


def _require_few_states(table: pd.DataFrame, cut: list[Any]) -> None:
    numbers: list[Any] = []
    texts: list[Any] = []
    for name in table:
        values = table[name].cat.remove_unused_categories().cat.categories
        numeric, many = pd.api.types.is_numeric_dtype(values), len(values) > _MAX_STATES
        words = [value for value in values if not numeric and not is_number(str(value))]
        if words and (name in cut or many) and 2 * len(words) < len(values):
            cause = f"{brief(name)} holds text among its numbers, {listing(words)}"
            raise ValueError(f"{cause}: list the text in `missing`, or the column in `drop`")
        if name in cut:
            if not numeric:
                cause = f"{brief(name)} holds text, such as {brief((words or values)[0])}"
                raise ValueError(f"{cause}: take it out of `cut`, or leave only numbers in it")
        # Names that recur, such as countries, are states however many there are.
        elif (many and (numeric or 5 * len(values) > table[name].count())) or len(values) == len(table) > 5:
            (numbers if numeric else texts).append(name)
    cures = [f"{numbers}: add each to `drop` or `cut`"] * bool(numbers)
    cures += [f"{texts}: add each to `drop`"] * bool(texts)
    if cures:
        raise ValueError(f"too many different values in {'; and in '.join(cures)}")


def _in_thirds(column: pd.Series) -> pd.Series:
    """Equal values stay together, so each boundary is the gap between values that is nearest to a third."""
    values = column.astype(float)
    below = values.value_counts(normalize=True).sort_index().cumsum().iloc[:-1]
    tops = sorted({(below - third).abs().idxmin() for third in (1 / 3, 2 / 3) if len(below)})
    levels = pd.cut(values, [-np.inf, *tops, np.inf], labels=_LEVELS[len(tops) + 1], ordered=False)
    parts = []
    for level, group in values.groupby(levels, observed=True):
        ends = dict.fromkeys(f"{end:.15g}" for end in (group.min(), group.max()))
        parts.append(f"{level} is {' to '.join(ends)} ({len(group):,} rows)")
    print(f"Cut {brief(column.name)}: {', '.join(parts)}.")
    return levels
