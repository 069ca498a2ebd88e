"""Graded search results in the SVMlight lines of the LETOR collections.

scikit-learn's reader names no line, and lets NaN and a missing qid pass, so the lines are parsed here.
"""

import math
import os
import re
from array import array
from io import StringIO

import numpy as np

from .._validation import Floats, as_integer
from ._numbers import as_number
from .files import FormatError, brief, decode_any, locate, read_bytes, reporting
from .tables.grid import MAX_CELLS

MAX_FEATURES = 100_000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")  # 007 stays text, so that it is not query 7


def read_letor(
    path: str | os.PathLike[str],
    n_features: int | None = None,
    *,
    zero_based: bool = False,
    encoding: str | None = None,
) -> tuple[Floats, np.ndarray, np.ndarray]:
    r"""The dense features, the grades and the query ids in a LETOR file, with a row for each result.

    A line is `grade qid:id number:value ... # comment`. Feature 1 is column 0, and one that is left out is 0.
    A feature numbered 0 is an error unless `zero_based` is true. The columns stop at the largest number, so
    give `n_features` when two files must agree. Grades are integers if all are whole, and so are query ids.
    The name may end in .gz. A damaged file raises a `ValueError` that names its line and the cause.
    The limits are 64 MB of text, 100,000 features and 32 million entries. See docs/formats.md.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "judged.txt")
    ...     _ = path.write_text("2 qid:7 1:0.5 3:4 # the best\n0 qid:7 2:1\n", encoding="utf-8")
    ...     X, grades, queries = read_letor(path)
    >>> X.tolist(), grades.tolist(), queries.tolist()
    ([[0.5, 0.0, 4.0], [0.0, 1.0, 0.0]], [2, 0], [7, 7])
    """
    if n_features is not None:
        n_features = as_integer(n_features, "n_features", minimum=1)
        if n_features > MAX_FEATURES:
            raise ValueError(f"n_features must be at most {MAX_FEATURES:,}, but got {n_features:,}")
    path = locate(path)
    grades, queries, lengths, columns, values = array("d"), [], array("q"), array("q"), array("d")
    width = n_features or 0
    with reporting(path):
        for number, line in enumerate(StringIO(decode_any(read_bytes(path), encoding)), start=1):
            if not (fields := line.partition("#")[0].split(maxsplit=MAX_FEATURES + 2)):
                continue
            grade, query = _judgement(fields, number)
            features = _features(fields[2:], number, 0 if zero_based else 1, n_features)
            grades.append(grade)
            queries.append(query)
            lengths.append(len(features))
            columns.extend(features)
            values.extend(features.values())
            width = max(width, max(features, default=-1) + 1)
            if len(grades) * width > MAX_CELLS:
                size = f"{len(grades):,} rows of {width:,} features"
                raise FormatError(number, f"{size} are over the limit of {MAX_CELLS:,} entries")
        if not grades:
            raise FormatError(None, "there are no results here")
    X = np.zeros((len(grades), width))
    X[np.repeat(np.arange(len(X)), lengths), columns] = values
    whole = all(grade.is_integer() and abs(grade) < 2**53 for grade in grades)
    ids = np.array(queries, dtype=object)
    numbered = all(map(_INTEGER.fullmatch, set(queries)))
    return X, np.array(grades).astype(np.int64 if whole else float), ids.astype(np.int64) if numbered else ids


def _judgement(fields: list[str], number: int) -> tuple[float, str]:
    if not math.isfinite(grade := as_number(fields[0])):
        raise FormatError(number, f"a line must start with its grade, a number, not with {brief(fields[0])}")
    name, _, query = "".join(fields[1:2]).partition(":")
    if name.lower() != "qid" or not query:
        raise FormatError(number, "the grade must be followed by the query, as in '2 qid:7 1:0.5'")
    return grade, query


def _features(fields: list[str], number: int, first: int, n_features: int | None) -> dict[int, float]:
    features: dict[int, float] = {}
    for field in fields:
        name, _, text = field.partition(":")
        if not (name.isdecimal() and len(name) < 20 and math.isfinite(value := as_number(text))):
            raise FormatError(
                number, f"{brief(field)} is not a feature's number and finite value, such as 3:0.5"
            )
        if (column := int(name) - first) < 0:
            raise FormatError(
                number, "features are numbered from 1; if these start at 0, pass zero_based=True"
            )
        if column >= (n_features or MAX_FEATURES):
            limit = f"n_features={n_features}" if n_features else f"the limit of {MAX_FEATURES:,} features"
            raise FormatError(number, f"feature {name} is beyond {limit}")
        if column in features:
            raise FormatError(number, f"feature {name} is repeated")
        features[column] = value
    return features
