"""Features (lecture 21): from a dict at each position t to a sparse row of the values x_tf."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from .._validation import is_hole, require, with_holes

Columns = dict[Any, int]
_NUMBERS = (int, float, np.bool_, Real)


def word_features(words: Sequence[str]) -> list[dict[str, Any]]:
    """A usual set of features for tagging: each word, its ends, its shape and its two neighbours.

    >>> features = word_features(["Binds", "IL-2"])[1]
    >>> features["word"], features["shape"], features["last 2"], features["word before"]
    ('il-2', 'A-0', '-2', 'binds')
    """
    if isinstance(words, str | Mapping) or not all(isinstance(word, str) for word in words):
        raise TypeError("words must be a list of words, with no hole: split the text first")
    padded = ["(start)", *(word.lower() for word in words), "(end)"]
    return [
        {
            "bias": 1,
            "word": padded[t],
            "shape": _shape(word),
            "first 3": padded[t][:3],
            "last 2": padded[t][-2:],
            "last 3": padded[t][-3:],
            "word before": padded[t - 1],
            "word after": padded[t + 1],
        }
        for t, word in enumerate(words, start=1)
    ]


_RUNS = regex.compile(r"(\p{Lu}+)|(\p{L}+)|(\d+)")


@lru_cache(2**16)
def _shape(word: str) -> str:
    return _RUNS.sub(lambda run: " Aa0"[run.lastindex], word)


def feature_rows(sequences: list[Sequence[Any]], columns: Columns, grow: bool) -> sparse.csr_array:
    """A row for each position. A new feature gets a new column if `grow`, and is left out otherwise."""
    if sequences and all(isinstance(each, np.ndarray) and each.ndim == 2 for each in sequences):
        rows = _stacked(sequences, columns, grow)
    else:
        where: list[int] = []
        values: list[float] = []
        ends, missing = [0], set[Any]()
        for sequence in sequences:
            keys: list[Any] = []  # a whole corpus's keys would keep the garbage collector busy
            for item in sequence:
                _flatten(item, keys, values, missing)
                ends.append(len(values))
            where += _column_numbers(keys, columns, grow)
        if numeric := sorted((name for name in missing if name in columns), key=repr):
            raise ValueError(f"the numeric feature {numeric[0]!r} is missing at a position. Fill it in")
        rows = _placed(where, np.array(values, float), np.array(ends), len(columns))
    require(np.isfinite(rows.data), rows.data, "a numeric feature", "be finite")
    return rows


def feature_name(key: Any) -> str:
    return f"{key[0]}={key[1]}" if isinstance(key, tuple) else str(key)


def _flatten(item: Any, keys: list[Any], values: list[float], missing: set[Any]) -> None:
    """Text becomes the indicator (name, text). A number or truth value is the feature `name` itself."""
    if not isinstance(item, dict):
        item = _as_dict(item)
    for name, value in item.items():
        if isinstance(value, str):
            keys.append((name, value))
            values.append(1.0)
        elif isinstance(value, _NUMBERS) and value == value:
            keys.append(name)
            values.append(float(value))
        elif is_hole(value):
            missing.add(name)
        elif isinstance(value, Iterable):
            _flatten(
                {f"{name}:{inner}": each for inner, each in _as_dict(value).items()}, keys, values, missing
            )
        else:
            raise TypeError(f"the feature {name!r} must be text or a number, but is {value!r:.60}")


def _as_dict(item: Any) -> Mapping[Any, Any]:
    if isinstance(item, Mapping):
        return item
    if isinstance(item, pd.Series):
        return item.to_dict()
    if isinstance(item, str) or not isinstance(item, Iterable):
        raise TypeError(
            f"each position needs a dict of features, but got {item!r:.60}. word_features(words) makes them"
        )
    listed = sorted(item) if isinstance(item, set | frozenset) else list(item)
    if all(isinstance(each, str) for each in listed):
        return {name: listed.count(name) for name in listed}
    return dict(enumerate(listed))


def _stacked(tables: list[Any], columns: Columns, grow: bool) -> sparse.csr_array:
    """Arrays of shape (T, D), whose features are named by their column numbers."""
    if len(widths := {table.shape[1] for table in tables} | (set() if grow else {len(columns)})) > 1:
        raise ValueError(f"every array of features must have the same width, but got {sorted(widths)}")
    if not grow and any(number not in columns for number in range(len(columns))):
        raise ValueError("the model was fitted to named features, so each position needs a dict of them")
    rows = sparse.csr_array(with_holes(np.concatenate(tables), "the features"))
    where = _column_numbers(range(rows.shape[1]), columns, grow)
    return rows @ _placed(where, np.ones(len(where)), np.arange(len(where) + 1), len(columns))


def _column_numbers(keys: Iterable[Any], columns: Columns, grow: bool) -> list[int]:
    """Without `grow`, an unknown key gets the number after the last column."""
    look_up = columns.setdefault if grow else columns.get
    return [look_up(key, len(columns)) for key in keys]


def _placed(where: list[int], values: Any, ends: Any, n_columns: int) -> sparse.csr_array:
    rows = sparse.csr_array((values, np.array(where, np.intp), ends), (len(ends) - 1, n_columns + 1))[:, :-1]
    rows.eliminate_zeros()
    return rows
