"""A log repeats itself. Pages that agree from their last click down have one explanation, found once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._validation import Floats, Integers
from ._pages import Pages


@dataclass(frozen=True, eq=False)
class Tails:
    """Tail n shows `result[m[n] : ends[n]]`, and `copies[n]` pages end with it."""

    result: Integers
    m: Integers
    ends: Integers
    clicked: np.ndarray  # false where the page has no click, and its tail is all of it
    copies: Floats
    row_copies: Floats  # the same number for each row of the tail
    # For each result, counts over the whole log of what is not hidden:
    read_above: Floats
    clicked_above: Floats
    read_at_m: Floats

    def total(self, by_row: Floats) -> Floats:
        """For each result, the sum over the log of a value for each row of the tails."""
        return np.bincount(self.result, self.row_copies * by_row, len(self.read_above)).astype(float)

    def total_at_m(self, by_tail: Floats) -> Floats:
        """The same for a value that belongs to each tail's first row."""
        return np.bincount(self.result[self.m], self.copies * by_tail, len(self.read_above)).astype(float)


def last_clicks(pages: Pages) -> tuple[Integers, np.ndarray]:
    """Each page's row m, and whether it was clicked. On a page with no click, it is the first."""
    last = pages.last_click()
    return pages.starts[:-1] + np.maximum(last, 1) - 1, last > 0


def distinct_tails(pages: Pages) -> Tails:
    m, clicked = last_clicks(pages)
    lengths = pages.starts[1:] - m
    kind, n_kinds, longer = clicked.astype(np.intp), 2, np.arange(len(m))
    for depth in range(lengths.max()):  # each further result splits the kinds so far
        longer = longer[lengths[longer] > depth]
        split, kinds = pd.factorize(kind[longer] * len(pages.results) + pages.result[m[longer] + depth])
        kind[longer], n_kinds = n_kinds + split, n_kinds + len(kinds)
    _, kept, counts = np.unique(kind, return_index=True, return_counts=True)
    # Copied end to end and by length, the tails are read several times faster than where they lay.
    ends = lengths[kept].cumsum()
    starts = ends - lengths[kept]
    rows = np.arange(ends[-1]) + (m[kept] - starts).repeat(lengths[kept])
    copies, below_m = counts.astype(float), pages.rank - pages.spread(pages.rank[m])
    certain = map(pages.total, [below_m < 0, (below_m < 0) & pages.click, below_m == 0])
    return Tails(
        pages.result[rows], starts, ends, clicked[kept], copies, copies.repeat(lengths[kept]), *certain
    )
