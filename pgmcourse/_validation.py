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
_MAX_LISTED, _MANY_NUMBERS = 100, 30
_MAY_BE_MASKED = {list, np.ma.MaskedArray, type(np.ma.masked)}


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
    require_real(values, name)
    try:
        try:
            return np.asarray(unmasked(values), dtype=float)
        except TypeError:
            return np.asarray(holes_as_nan(values), dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in rows of equal length: {error}") from None


def require_real(values: Any, name: str) -> None:
    """NumPy would drop imaginary parts, and turn dates into ticks, whose unit varies from table to table."""
    types = values.dtypes if isinstance(values, pd.DataFrame) else [getattr(values, "dtype", None)]
    if any(getattr(each, "kind", "") in ("m", "M") for each in types):
        raise ValueError(
            f"{name} must be numbers, but got dates or durations. Count them in a unit you choose"
        )
    if any(getattr(each, "kind", "") == "c" for each in types):
        raise ValueError(f"Complex data not supported: {name} must be real numbers")  # scikit-learn's words


def unmasked(values: Any) -> Any:
    """`values` with NaN for whatever is masked, since NumPy would uncover it when it makes an array."""
    if isinstance(values, np.ma.MaskedArray):
        return (
            np.where(values.mask, np.nan, values.data.astype(object))[()]
            if values.mask.any()
            else values.data
        )
    if isinstance(values, list | tuple) and not _MAY_BE_MASKED.isdisjoint(map(type, values)):
        return [unmasked(each) for each in values]
    return values


def holes_as_nan(values: Any) -> Any:
    """`values` with every kind of hole written as NaN. Without holes it stays as it is."""
    values = unmasked(values)
    if isinstance(values, pd.Series | pd.DataFrame):
        holes = values.isna()
        return values.astype(object).mask(holes, np.nan) if holes.any(axis=None) else values
    if isinstance(values, list | tuple) or (isinstance(values, np.ndarray) and values.dtype.kind in "OmM"):
        objects = np.asarray(values, dtype=object)
        return np.where(holes, np.nan, objects) if (holes := pd.isna(objects)).any() else values
    return values


def is_hole(value: Any) -> bool:
    return value is np.ma.masked or pd.isna(value) is True


def require_no_holes(labels: Iterable[Any], name: str) -> None:
    if pd.isna(np.fromiter(labels, object)).any():
        raise ValueError(f"{name} has a missing label. Drop the sequences that have one")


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


def labels_of(values: Any, axis: int = -1) -> pd.Index | None:
    """The labels along one axis of a pandas object: by default a table's columns, or a Series' index."""
    return values.axes[axis] if isinstance(values, pd.Series | pd.DataFrame) else None


def in_order_of(labels: pd.Index | None, values: Any, names: str, axis: int = -1) -> Any:
    """`values` with one axis in the order of `labels`, if both have labels. `names` says whose they are."""
    if labels is None or (own := labels_of(values, axis)) is None or own.equals(labels):
        return values
    if len(unmatched := own.symmetric_difference(labels, sort=False)):
        raise ValueError(f"{names} must have the same labels, but only one has {unmatched[0]!r}")
    if own.has_duplicates or labels.has_duplicates:
        raise ValueError(f"{names} repeat a label, so they cannot be matched")
    return values.reindex(labels, axis=axis % values.ndim)


def require_same_order(first: Any, second: Any, names: str) -> None:
    """Rows are paired by position, as in scikit-learn. Labels that would pair them otherwise are an error."""
    ours, theirs = labels_of(first, 0), labels_of(second, 0)
    if ours is not None and theirs is not None and not ours.equals(theirs) and set(ours) == set(theirs):
        raise ValueError(
            f"{names} have the same row labels in different orders. Call sort_index() on both to pair "
            "the rows by label, or to_numpy() on one to pair them by position"
        )


def aligned(values: Any, name: str, reference: Any, reference_name: str) -> Any:
    """`values` in the shape of `reference`, matched by label where both have labels."""
    if isinstance(values, pd.Series | pd.DataFrame) and type(values) is type(reference):
        for axis, labels in enumerate(reference.axes):
            values = in_order_of(labels, values, f"{name} and {reference_name}", axis)
    shape, reference_shape = as_numbers(values, name).shape, as_numbers(reference, reference_name).shape
    if shape != reference_shape:
        raise ValueError(f"{name} has shape {shape}, but {reference_name} has shape {reference_shape}")
    return values


def same_words(queries: Any, documents: Any, words: pd.Index | None) -> sparse.csr_array:
    """The counts of one query or several, with the columns of `documents`, whose labels are `words`."""
    asked = as_count_rows(in_order_of(words, queries, "queries and documents"), "queries", ndim=(1, 2))
    require_same_width(asked, "queries", documents, "documents")
    return asked


def require_same_width(values: Any, name: str, reference: Any, reference_name: str) -> None:
    if (ours := values.shape[-1]) != (theirs := reference.shape[-1]):
        raise ValueError(f"{name} has {ours:,} columns, but {reference_name} has {theirs:,}")


def as_features(model: Any, X: Any, y: Any = "no_validation", *, reset: bool = True, **options: Any) -> Any:
    """scikit-learn's `validate_data`, after columns have been matched by label and holes made visible."""
    from sklearn.utils.validation import validate_data  # slow to import, and inference does without it

    if options.get("dtype") is not object:
        require_real(X, "X")
    if options.get("dtype") is float and isinstance(X, pd.DataFrame):
        for name, column in X.select_dtypes(exclude="number").items():
            with_holes(column, f"column {name!r}")  # scikit-learn would not say which column holds text
    if reset:
        model._column_labels = labels_of(X)
    else:
        X = in_order_of(getattr(model, "_column_labels", None), X, "X and the table that was fitted")
    return validate_data(model, holes_as_nan(X), as_targets(y, X), reset=reset, **options)


def as_whole_rows(model: Any, X: Any, **options: Any) -> Floats:
    """`as_features` for a density over whole rows. scikit-learn would suggest a classifier for the holes."""
    X = as_features(model, X, dtype=float, ensure_all_finite="allow-nan", **options)
    if (holes := np.isnan(X)).any():
        n, j = map(int, np.argwhere(holes)[0])
        name = j if (labels := getattr(model, "_column_labels", None)) is None else list(labels)[j]
        raise ValueError(
            f"column {name!r} has a hole (NaN) in row {n}, but {type(model).__name__} needs whole rows. "
            "Fill the holes, or drop their rows"
        )
    return X


def as_targets(y: Any, X: Any) -> Any:
    """`y`, once it is certain that it has no hole and lists the rows in the order of X."""
    require_same_order(X, y, "X and y")
    y = holes_as_nan(y)
    if y is not None and (unlabelled := np.flatnonzero(pd.isna(np.asarray(y)))).size:
        raise ValueError(f"row {unlabelled[0]} has no label (NaN). Drop the rows that have none")
    return y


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


def are_measurements(different: Collection[Any], n_values: int, most_fractions: int = _MANY_NUMBERS) -> bool:
    """Whether the `different` ones among some values are many fractions, or numbers that seldom repeat."""
    numbers = [value for value in different if isinstance(value, int | float)]
    n_fractions = sum(value % 1 > 0 for value in numbers)
    return n_fractions > most_fractions or len(numbers) > max(_MANY_NUMBERS, 0.9 * n_values)


def positions_in(values: Iterable[Any], known: pd.Index) -> Integers:
    """The position of each value among the known ones, or −1."""
    position = {value: code for code, value in enumerate(known.tolist())}
    return np.array([position.get(value, -1) for value in values], np.intp)


def require_same_types(strange: Collection[Any], states: pd.Index) -> None:
    """The text "1" is no new state beside the number 1: the table has been read in another way."""
    spelt = (
        {str(state).removesuffix(".0").lower(): state for state in states.tolist()} if len(strange) else {}
    )
    for value in dict.fromkeys(strange):
        state = spelt.get(str(value).removesuffix(".0").lower(), value)
        if isinstance(state, str) != isinstance(value, str):
            raise ValueError(
                f"X has {value!r} where the model was fitted to {state!r}. Give both the same type"
            )
