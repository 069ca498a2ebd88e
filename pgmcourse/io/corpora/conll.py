"""Tagged sentences in columns: the files of the CoNLL shared tasks, CoNLL-U and CoNLL-U Plus."""

import os
import re
from collections.abc import Iterator
from io import StringIO
from sys import intern
from typing import NamedTuple

from ..files import FormatError, brief, decode_any, locate, read_bytes, reporting, suffix_of
from ..tables.grid import MAX_COLUMNS

_CONLLU_LINE = re.compile(r"^ *1((\t[^\t\n]+){9}|( +\S+){9})[\t ]*$", re.MULTILINE)
_CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARATION = re.compile(r"^# *global\.columns *=(.+)", re.MULTILINE)
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")
_CELL = re.compile(r"[^\t\n]+")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_UNTABBED_ROW = re.compile(r"^ *+[^#\s][^\t\n]*+$", re.MULTILINE)
# Outside CoNLL-U a lone # is a token, so only what no row looks like is a comment.
_COMMENT = re.compile(r"# ?\w[\w .-]{0,40} = |# ?new(doc|par)\b|#(begin|end) document")

Sentence = list[tuple[str, ...]]


class _Layout(NamedTuple):
    names: tuple[str, ...]  # of the columns, if the file or its format gives them
    id_column: int | None


def read_conll(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[list[tuple[str, ...]]]:
    r"""The sentences in a CoNLL, CoNLL-U or CoNLL-U Plus file. Each is a list of rows, tuples of strings.

    A line is a token, with tabs or spaces between its columns, and a blank line ends a sentence.
    -DOCSTART- lines are dropped, and so are CoNLL-U's comments, multi-word lines and empty nodes.
    The name may end in .gz. A row with another number of columns raises a `ValueError` that names its line.
    The limit is 64 MB of text. See docs/formats.md.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tagged.txt")
    ...     _ = path.write_text("Owls NOUN\nhunt VERB\n\nHush INTJ\n", encoding="utf-8")
    ...     read_conll(path)
    [[('Owls', 'NOUN'), ('hunt', 'VERB')], [('Hush', 'INTJ')]]
    """
    return read_columns(path, encoding)[0]


def read_columns(
    path: str | os.PathLike[str], encoding: str | None
) -> tuple[list[Sentence], tuple[str, ...]]:
    """The sentences, and the columns' names if they are known."""
    path = locate(path)
    with reporting(path):
        text = _unquoted(decode_any(read_bytes(path), encoding))
        layout = _layout(text, suffix_of(path))
        if not (sentences := list(filter(None, _sentences(text, layout)))):
            raise FormatError(None, "there are no sentences here")
    return sentences, layout.names


def _unquoted(text: str) -> str:
    """Without the quotes that a spreadsheet adds: around every cell, or only where they are needed."""
    if '"' not in text or "\t" not in text:
        return text
    bare = needless = False
    for match in _CELL.finditer(text):
        if '"' not in (cell := match[0]):
            bare = True
        elif _QUOTED.fullmatch(cell):
            needless = needless or set(cell[1:-1]).isdisjoint('",;')
        else:
            return text
    if bare and needless:
        return text
    return _CELL.sub(lambda cell: cell[0][1:-1].replace('""', '"') if '"' in cell[0] else cell[0], text)


def _layout(text: str, suffix: str) -> _Layout:
    if declared := _DECLARATION.search(text):
        names = tuple(declared[1].split())
        return _Layout(names, names.index("ID") if "ID" in names else None)
    if suffix == ".conllu" or _CONLLU_LINE.search(text):
        return _Layout(_CONLLU_COLUMNS, 0)
    return _Layout((), 0 if _counts_words(text) else None)


def _counts_words(text: str) -> bool:
    """Whether the first column numbers the words as CoNLL-U does, as in a file cut down to a few columns."""
    words = longest = 0
    for line in StringIO(text):
        first, *rest = line.split(maxsplit=1) or [""]
        if not first:
            words = 0
        elif rest and first == str(words + 1):
            words += 1
            longest = max(longest, words)
        elif not first.startswith(("#", f"{words + 1}-", f"{words}.")):
            return False
    return longest > 1


def _sentences(text: str, layout: _Layout) -> Iterator[Sentence]:
    width = len(layout.names)
    model = "CoNLL-U" if layout.names == _CONLLU_COLUMNS else "global.columns"
    tabbed = "\t" in text and not _UNTABBED_ROW.search(text.replace("-DOCSTART-", "#"))
    sentence: Sentence = []
    untabbed_first = 0  # its line, until the second row is read
    for number, line in enumerate(StringIO(text), start=1):
        line = line.strip(" \t\n")
        if not line.strip() or line.startswith("-DOCSTART-"):
            yield sentence
            sentence = []
            continue
        if line.startswith("#") and _is_comment(line, layout, tabbed):
            continue
        row = _cells(line, number)
        if untabbed_first and "\t" in line:
            raise FormatError(
                untabbed_first, "unlike the next row, this has no tab; if it is a title, delete it"
            )
        untabbed_first = number if not width and "\t" not in line else 0
        if not width:
            width, model = len(row), f"line {number}"
        if len(row) != width:
            raise FormatError(number, f"{brief(line)} has {len(row)} column(s), but {model} has {width}")
        if layout.id_column is not None:
            if _NOT_A_WORD.fullmatch(word := row[layout.id_column]):
                continue
            if word != str(len(sentence) + 1):
                cause = f"word {len(sentence) + 1} should come here, not {brief(word)}"
                raise FormatError(number, f"{cause}; each sentence counts from 1 and ends at a blank line")
        sentence.append(row)
    yield sentence


def _is_comment(line: str, layout: _Layout, tabbed: bool) -> bool:
    return layout.id_column == 0 or (tabbed and "\t" not in line) or bool(_COMMENT.match(line))


def _cells(line: str, number: int) -> tuple[str, ...]:
    # Not split() alone: a no-break space can be part of a token.
    cells = line.split("\t" if "\t" in line else " ", MAX_COLUMNS)
    if len(cells) > MAX_COLUMNS:
        raise FormatError(number, f"the line is over the limit of {MAX_COLUMNS:,} columns")
    return tuple([intern(text) for cell in cells if (text := cell.strip(" "))])  # tags and words recur
