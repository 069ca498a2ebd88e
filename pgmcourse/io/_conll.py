"""Tagged sentences in columns: the files of the CoNLL shared tasks, and CoNLL-U."""

import os
import re
from collections.abc import Iterator
from io import StringIO
from sys import intern

from ._files import Damage, brief, decode_any, locate, read_bytes, reporting, suffix_of
from ._grid import MAX_COLUMNS

_CONLLU_LINE = re.compile(r"^ *1((\t[^\t\n]+){9}|( +\S+){9})[\t ]*$", re.MULTILINE)
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")
# Outside CoNLL-U a lone # is a token, so only what no row looks like is a comment.
_COMMENT = re.compile(r"# ?\w[\w .-]{0,40} = |# ?new(doc|par)\b|#(begin|end) document")


def read_conll(path: str | os.PathLike[str], *, encoding: str | None = None) -> list[list[tuple[str, ...]]]:
    r"""The sentences in a CoNLL or CoNLL-U file. Each is a list of rows, and a row is a tuple of strings.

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
    path = locate(path)
    with reporting(path) as doubts:
        text = decode_any(read_bytes(path), encoding, doubts)
        conllu = suffix_of(path) == ".conllu" or bool(_CONLLU_LINE.search(text))
        if not (sentences := list(filter(None, _sentences(text, conllu)))):
            raise Damage(None, "there are no sentences here")
    return sentences


def _sentences(text: str, conllu: bool) -> Iterator[list[tuple[str, ...]]]:
    width, model = (10, "CoNLL-U") if conllu else (0, "")
    sentence: list[tuple[str, ...]] = []
    for number, line in enumerate(StringIO(text), start=1):
        line = line.strip(" \t\n")
        if not line.strip() or line.startswith("-DOCSTART-"):
            yield sentence
            sentence = []
            continue
        if line.startswith("#") and (conllu or _COMMENT.match(line)):
            continue
        row = _cells(line, number)
        if not width:
            width, model = len(row), f"line {number}"
        if len(row) != width:
            raise Damage(number, f"{brief(line)} has {len(row)} column(s), but {model} has {width}")
        if conllu and _NOT_A_WORD.fullmatch(row[0]):
            continue
        if conllu and row[0] != str(len(sentence) + 1):
            cause = f"word {len(sentence) + 1} should come here, not {brief(row[0])}"
            raise Damage(number, f"{cause}; each sentence counts from 1 and ends at a blank line")
        sentence.append(row)
    yield sentence


def _cells(line: str, number: int) -> tuple[str, ...]:
    # Not split() alone: a no-break space can be part of a token.
    cells = line.split("\t" if "\t" in line else " ", MAX_COLUMNS)
    if len(cells) > MAX_COLUMNS:
        raise Damage(number, f"the line is over the limit of {MAX_COLUMNS:,} columns")
    return tuple([intern(text) for cell in cells if (text := cell.strip(" "))])  # tags and words recur
