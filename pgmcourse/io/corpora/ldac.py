"""Word counts in the format of Blei's LDA-C, in which corpora for topic models are often shared."""

import os
import re
from array import array
from io import StringIO

import numpy as np
from scipy import sparse

from ..._validation import as_integer
from ..files import FormatError, brief, decode, locate, read_bytes, reporting

# A wide sparse matrix costs nothing, but a model then allocates a number for every topic and term.
MAX_TERMS = 10_000_000
# Nine digits keep the sum of all the counts in a file within 64 bits.
_NUMBER = re.compile(r"[0-9]{1,9}")
_PAIR = re.compile(f"({_NUMBER.pattern}):({_NUMBER.pattern})")
_FIELD = re.compile(r"\S+")


def read_ldac(path: str | os.PathLike[str], vocabulary_size: int | None = None) -> sparse.csr_array:
    r"""The integer counts in an LDA-C file, with a row for each document and a column for each term.

    A line is a document: the number of different terms in it, then `id:count` for each, with ids from 0.
    The line `0` is an empty document. The name may end in .gz. The columns stop at the largest id, so give
    `vocabulary_size` when two files must agree. A damaged file raises a `ValueError` that names its line
    and the cause. The limits are 64 MB of text and 10 million terms. See docs/formats.md.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "corpus.dat")
    ...     _ = path.write_text("2 0:3 2:1\n0\n1 1:5\n", encoding="utf-8")
    ...     read_ldac(path, vocabulary_size=4).toarray().tolist()
    [[3, 0, 1, 0], [0, 0, 0, 0], [0, 5, 0, 0]]
    """
    if vocabulary_size is not None:
        vocabulary_size = as_integer(vocabulary_size, "vocabulary_size", minimum=1)
        if vocabulary_size > MAX_TERMS:
            raise ValueError(f"vocabulary_size must be at most {MAX_TERMS:,}, but got {vocabulary_size:,}")
    path = locate(path)
    terms, counts, ends = array("q"), array("q"), array("q", [0])
    with reporting(path):
        for number, line in enumerate(StringIO(decode(read_bytes(path)).rstrip() + "\n"), start=1):
            document = _document(line, number, vocabulary_size)
            terms.extend(document)
            counts.extend(document.values())
            ends.append(len(terms))
    shape = (len(ends) - 1, vocabulary_size or max(terms, default=-1) + 1)
    rows = sparse.csr_array((np.asarray(counts), np.asarray(terms), np.asarray(ends)), shape=shape)
    rows.eliminate_zeros()
    rows.sort_indices()
    return rows


def _document(line: str, number: int, vocabulary_size: int | None) -> dict[int, int]:
    fields = (match[0] for match in _FIELD.finditer(line))  # one at a time, as a line can be the whole file
    declared = next(fields, None)
    if declared is None:
        # Skipping the line would move every later document away from its title or label.
        raise FormatError(number, "the line is blank; remove it, or write 0 for an empty document")
    if not _NUMBER.fullmatch(declared):
        raise FormatError(number, f"a line must start with its number of terms, not with {brief(declared)}")
    document: dict[int, int] = {}
    for field in fields:
        if not (pair := _PAIR.fullmatch(field)):
            raise FormatError(
                number, f"{brief(field)} is not id:count, two whole numbers from 0 to 999,999,999"
            )
        term = int(pair[1])
        if vocabulary_size and term >= vocabulary_size:
            raise FormatError(
                number, f"id {term} is too large for vocabulary_size={vocabulary_size}; ids start at 0"
            )
        if term >= MAX_TERMS:
            raise FormatError(number, f"id {term} is beyond the limit of {MAX_TERMS:,} terms")
        if term in document:
            raise FormatError(number, f"id {term} is repeated; give it once, with its total count")
        document[term] = int(pair[2])
    if len(document) != int(declared):
        raise FormatError(
            number, f"the number of terms is given as {declared}, but the line has {len(document)}"
        )
    return document
