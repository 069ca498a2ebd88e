"""Marks as exact fractions, so that they round as they do by hand."""

import math
import re
from fractions import Fraction


def number_in(cell: str) -> Fraction | None:
    """With either decimal mark. `1,000` could be one or a thousand, so it is no number."""
    cell = cell.strip()
    if re.fullmatch(r"-?\d{1,9}([.,]\d{1,20})?", cell) and not re.fullmatch(r"[1-9]\d{0,2}[.,]000", cell):
        return Fraction(cell.replace(",", "."))
    return None


def written(number: Fraction, decimal: str = ".") -> str:
    """To two decimals at most. A half rounds up."""
    hundredths = math.floor(number * 100 + Fraction(1, 2))
    return f"{hundredths / 100:.2f}".rstrip("0").rstrip(".").replace(".", decimal)
