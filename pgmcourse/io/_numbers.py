"""The entries of a table, to text and back."""

import itertools
import math
import re
from collections.abc import Callable, Iterator

import numpy as np

from .._validation import Floats
from .files import FormatError, brief

WORD = re.compile(r"\S+")


class Numbers:
    """Numbers with white space between them, in a text that starts on line `line` of its file."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.line = text, line

    def values(self, count: int, what: Callable[[int | None], str]) -> Floats:
        """Exactly `count` finite numbers, none negative.

        For an error, `what(position)` names the row that holds one number, and `what(None)` all of them.
        """
        words = self.text.split()
        values = np.fromiter(map(as_number, words), float, len(words))
        if not (sound := np.isfinite(values) & (values >= 0)).all():
            at = int(sound.argmin())
            whose = what(at if len(values) == count else None)
            raise FormatError(self.line_of(at), f"{whose} has {brief(words[at])}, not a number of 0 or more")
        if len(values) != count:
            raise FormatError(
                self.line_of(0), f"{what(None)} needs {count:,} numbers, but has {len(values):,}"
            )
        return values

    def line_of(self, position: int) -> int:
        """Where one number stands. It is counted only for an error, so sound files never pay for it."""
        word = next(itertools.islice(WORD.finditer(self.text), position, None), None)
        return self.line + self.text.count("\n", 0, word.start() if word else 0)


def as_number(word: str) -> float:
    """NaN for a word that is no number."""
    try:
        return math.nan if "_" in word else float(word)  # Python alone reads 1_0 as ten
    except ValueError:
        return math.nan


def rows_as_text(values: Floats, separator: str = " ") -> Iterator[str]:
    """One text for each row along the last axis, with the shortest digits that read back exactly."""
    for row in values.reshape(-1, values.shape[-1] if values.ndim else 1):
        yield separator.join(map(_digits, row.tolist()))


def _digits(value: float) -> str:
    text = repr(abs(value))  # a table may hold −0.0
    # Some readers, pgmpy's for UAI among them, do not know exponents.
    return np.format_float_positional(value, trim="0") if "e" in text else text
