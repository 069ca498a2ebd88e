"""Format numbers so that rounding never gives a false 0 or 1."""

_ROUNDING_ERROR = 1e-14  # rounding error in a sum of probabilities


def format_probability(p: float, decimals: int = 2) -> str:
    """`p` rounded, but as 0 or 1 only if that is what it is.

    >>> [format_probability(p, 3) for p in (0, 1e-9, 0.25, 0.9999, 1)]
    ['0.000', '<0.001', '0.250', '>0.999', '1.000']
    """
    return _short_of_the_ends(p, 1, decimals)


def format_percent(p: float, decimals: int = 0) -> str:
    """The share `p` in per cent, but as 0% or 100% only if that is what it is.

    >>> [format_percent(p) for p in (0, 0.004, 0.25, 0.996, 1)]
    ['0%', '<1%', '25%', '>99%', '100%']
    """
    return _short_of_the_ends(p, 100, decimals) + "%"


def format_amount(amount: float, decimals: int = 2) -> str:
    """A gap, an error or an amount of information, which is 0 only if it is within rounding error of 0.

    >>> [format_amount(nats) for nats in (-1e-16, 1e-12, 0.004, 1234.5)]
    ['0.00', '0.00', '<0.01', '1,234.50']
    """
    # An amount is a difference of larger numbers, so its error is larger than a probability's.
    if amount > 1000 * _ROUNDING_ERROR and round(float(amount), decimals) == 0:
        return f"<{10**-decimals:.{decimals}f}"
    return f"{amount:z,.{decimals}f}"


def _short_of_the_ends(p: float, whole: int, decimals: int) -> str:
    text, least = f"{p * whole:z.{decimals}f}", 10**-decimals
    if float(text) == 0 and p > 0:
        return f"<{least:.{decimals}f}"
    if float(text) == whole and p < 1 - _ROUNDING_ERROR:
        return f">{whole - least:.{decimals}f}"
    return text
