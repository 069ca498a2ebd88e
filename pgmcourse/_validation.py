"""Turn arguments into arrays, or raise an error that names the argument."""

import difflib
from collections.abc import Collection, Hashable, Iterable, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

# Loose enough for single precision and for tables printed with seven digits.
_SUM_TOLERANCE = 1e-6
_MAX_LISTED = 100


def as_numbers(values: ArrayLike, name: str, ndim: int | Collection[int] | None = None) -> Floats:
    """A non-empty array of finite numbers, with `ndim` axes if that is given."""
    array = with_holes(values, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    allowed = [ndim] if isinstance(ndim, int) else ndim
    if allowed is not None and array.ndim not in allowed:
        axes = " or ".join(map(str, allowed))
        wanted = {"0": "be a single number", "1": "have 1 axis"}.get(axes, f"have {axes} axes")
        raise ValueError(f"{name} must {wanted}, but has shape {array.shape}")
    require(np.isfinite(array), array, name, "be finite")
    return array


def with_holes(values: Any, name: str) -> Floats:
    """An array of numbers, with NaN for each masked value, `None` and `pd.NA`."""
    try:
        if np.ma.isMaskedArray(values):
            return np.ma.filled(values.astype(float), np.nan)
        try:
            return np.asarray(values, dtype=float)
        except TypeError:
            objects = np.asarray(values, dtype=object)
            return np.where(pd.isna(objects), np.nan, objects).astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in rows of equal length: {error}") from None


def require(holds: ArrayLike, array: Floats, name: str, rule: str) -> None:
    """Raise unless `holds` is true everywhere, quoting the first value that breaks the rule."""
    if not (holds := np.asarray(holds)).all():
        raise ValueError(f"{name} must {rule}, but got {array[~holds][0]:.10g}")


def as_counts(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """Non-negative numbers. They may be fractional, as expected counts are."""
    array = as_numbers(values, name, ndim)
    require(array >= 0, array, name, "not be negative")
    return array


def as_count_rows(values: Any, name: str, ndim: Collection[int] = (2,)) -> sparse.csr_array:
    """A copy of some counts as a sparse matrix of floats, with no stored zero. A vector becomes one row."""
    if not sparse.issparse(values):
        return sparse.csr_array(np.atleast_2d(as_counts(as_numbers(values, name, ndim), name)))
    if values.ndim not in ndim or 0 in values.shape:
        raise ValueError(f"{name} must be a table with rows and columns, but has shape {values.shape}")
    given = sparse.csr_array(values.reshape(-1, values.shape[-1]))
    # With dtype= and copy=, SciPy would copy whole counts twice.
    rows = sparse.csr_array(
        (given.data.astype(float), given.indices.copy(), given.indptr.copy()), given.shape
    )
    rows.sum_duplicates()  # the logarithm of a count is not the sum of the logarithms of its parts
    rows.eliminate_zeros()
    if rows.nnz:
        as_counts(rows.data, name)
    return rows


def as_binary(values: ArrayLike, name: str) -> Floats:
    """A vector of zeros and ones."""
    array = as_numbers(values, name, ndim=1)
    require((array == 0) | (array == 1), array, name, "hold only 0 and 1")
    return array


def as_positive(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    array = as_numbers(values, name, ndim)
    require(array > 0, array, name, "be positive")
    return array


def as_probabilities(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    array = as_numbers(values, name, ndim)
    # A sum of probabilities can round to just above 1.
    require((array >= 0) & (array <= 1 + 1e-12), array, name, "lie in [0, 1]")
    return np.minimum(array, 1.0)


def as_distribution(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """Probabilities that sum to 1, with the rounding error of that sum removed."""
    array = as_probabilities(values, name, ndim)
    total = array.sum()
    if abs(total - 1) > _SUM_TOLERANCE:
        raise ValueError(f"{name} must sum to 1, but sums to {total:.7g}; normalize({name}) rescales it")
    return array / total


def as_integer(value: Any, name: str, minimum: int = 0) -> int:
    """A Python integer, whose products cannot overflow."""
    if not isinstance(value, int | np.integer) or value < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, but got {value!r}")
    return int(value)


def aligned(values: Any, name: str, reference: Any, reference_name: str) -> Any:
    """`values` in the shape of `reference`, matched by label where both have labels."""
    if isinstance(values, pd.Series | pd.DataFrame) and type(values) is type(reference):
        for ours, theirs in zip(values.axes, reference.axes, strict=True):
            if ours.equals(theirs):
                continue
            if len(unmatched := ours.symmetric_difference(theirs, sort=False)):
                raise ValueError(
                    f"{name} and {reference_name} must have the same labels, "
                    f"but only one of them has {unmatched[0]!r}"
                )
            if ours.has_duplicates or theirs.has_duplicates:
                raise ValueError(f"{name} and {reference_name} repeat a label, so they cannot be matched")
            values = values.reindex_like(reference)
    shape, reference_shape = as_numbers(values, name).shape, as_numbers(reference, reference_name).shape
    if shape != reference_shape:
        raise ValueError(f"{name} has shape {shape}, but {reference_name} has shape {reference_shape}")
    return values


def labelled_like(template: Any, values: Floats) -> Any:
    """`values` with the labels of `template`, if it has any."""
    if isinstance(template, pd.Series):
        return pd.Series(values, index=template.index)
    if isinstance(template, pd.DataFrame):
        return pd.DataFrame(values, index=template.index, columns=template.columns)
    return values


def unknown(what: str, name: Any, known: Iterable[Any]) -> ValueError:
    """The error for a name that is not among the known ones. It lists them, the likeliest first."""
    listed = [repr(each) for each in known]
    close = difflib.get_close_matches(repr(name), listed)
    shown = [*close, *(each for each in listed if each not in close)][:_MAX_LISTED]
    more = f" and {len(listed) - len(shown):,} more" if len(listed) > len(shown) else ""
    return ValueError(f"unknown {what}: {name!r}; the known ones are {', '.join(shown)}{more}")


def one_or_many(names: Any, known: Collection[Any], what: str) -> list[Any]:
    """One known name, or several, as a list. A tuple that is itself a known name counts as one."""
    if isinstance(names, str) and names in known:
        return [names]
    single = isinstance(names, str) or not isinstance(names, Iterable)
    if not single and isinstance(names, tuple | frozenset):
        single = names in known
    listed = [names] if single else sorted(names, key=repr) if isinstance(names, Set) else list(names)
    for name in listed:
        if not isinstance(name, Hashable) or name not in known:
            raise unknown(what, name, known)
    return listed


def labels_in(column: Any) -> list[Any]:
    """The different values of a column, missing ones apart, in an order that the rows do not affect."""
    values = pd.Series(column).dropna().unique().tolist()
    try:
        return sorted(values)
    except TypeError:  # numbers beside text
        return sorted(values, key=repr)


def positions_in(values: Iterable[Any], known: pd.Index) -> Integers:
    """The position of each value among the known ones, or −1."""
    position = {value: code for code, value in enumerate(known.tolist())}
    return np.array([position.get(value, -1) for value in values], np.intp)
