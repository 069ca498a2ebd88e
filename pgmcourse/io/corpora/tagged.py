"""The words and the labels among the columns of a CoNLL file."""

import os
import re

from ..files import brief, listing
from .conll import Sentence, read_columns

Sentences = list[list[str]]
_MAX_LABELS = 300  # a column with more different values holds words, lemmas or the like
_NOT_LABELS = ("ID", "FORM", "LEMMA", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")  # unless asked for
_SPAN_TAG = re.compile(r"O|[BIES]-.+")
_WORD_NAME = re.compile(r"(word|token|form|text)s?", re.IGNORECASE)
_LABEL_NAME = re.compile(r"((ner|pos|chunk|bio|iob)[_-]?)?(tag|label)s?|[ux]?pos|ner|chunks?", re.IGNORECASE)


def read_tagged(
    path: str | os.PathLike[str],
    word_column: int | None = None,
    label_column: int | None = None,
    *,
    encoding: str | None = None,
) -> tuple[Sentences, Sentences]:
    r"""The words and the labels of each sentence in a file that `read_conll` reads. It prints what it chose.

    Columns count from 0. Unless they are given, the words are the first column that does not just number
    them, and the labels are the last that has 2 to 300 different values and is not the lemmas. In CoNLL-U
    they are FORM and UPOS. Of two columns, the first is the labels if it holds only tags such as B-NP, or far
    fewer different values. Where the words might be the labels, a `ValueError` asks for the columns.
    The file needs two sentences or more. See docs/formats.md.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tagged.txt")
    ...     _ = path.write_text("Owls NOUN\nhunt VERB\n\nHush INTJ\n", encoding="utf-8")
    ...     read_tagged(path)
    2 sentences, with words in column 0 and 3 different labels in column 1.
    They begin: Owls/NOUN hunt/VERB
    ([['Owls', 'hunt'], ['Hush']], [['NOUN', 'VERB'], ['INTJ']])
    """
    sentences, names = read_columns(path, encoding)
    first = sentences[0][0]
    if (width := len(first)) < 2:
        cause = f"{brief(first[0])} is one column; put a tab or a space between each word and its label"
        raise ValueError(f"{path}: {cause}")
    if not names and any(map(_WORD_NAME.fullmatch, first)) and any(map(_LABEL_NAME.fullmatch, first)):
        names = first
        print(f"Left out the header: {listing(first)}.")
        sentences = list(filter(None, ([row for row in rows if row != first] for rows in sentences)))
    if len(sentences) < 2:
        raise ValueError(f"{path}: there must be two sentences or more; leave a blank line after each")
    choices = ", ".join(f"{at} for {brief(cell)}" for at, cell in enumerate(sentences[0][0][:20]))
    for setting, column in [("word_column", word_column), ("label_column", label_column)]:
        if column is not None and column not in range(-width, width):
            raise ValueError(f"{path}: there is no column {column!r}; set {setting} to one of {choices}")

    values = [{row[at] for sentence in sentences for row in sentence} for at in range(width)]
    numbered = width > 2 and all(
        row[0] in (str(at), str(at + 1)) for sentence in sentences for at, row in enumerate(sentence)
    )
    label = None if label_column is None else label_column % width
    named = next((at for at, name in enumerate(names) if _WORD_NAME.fullmatch(name) and at != label), None)
    word = named if word_column is None else word_column % width
    if guessed := word is None:
        word = _word_column(values, numbered, label)
    if label is None:
        label = _label_column(sentences, values, names, numbered, word)
        if guessed and label is not None and _may_be_swapped(values[word], values[label]):
            cause = f"column {label} has more different values than column {word}, so either may be the words"
            raise ValueError(f"{path}: {cause}; set word_column and label_column to two of {choices}")
    if label is None or label == word or len(values[label]) < 2:
        cause = "no column looks like labels" if label is None else f"column {label} cannot be the labels"
        raise ValueError(f"{path}: {cause}; set word_column and label_column to two of {choices}")

    found = f"words in column {word} and {len(values[label]):,} different labels in column {label}"
    print(f"{len(sentences):,} sentences, with {found}.")
    print("They begin:", *(f"{row[word]}/{row[label]}" for row in sentences[0][:6]))
    words, labels = ([[row[at] for row in sentence] for sentence in sentences] for at in (word, label))
    return words, labels


def _label_column(
    sentences: list[Sentence], values: list[set[str]], names: tuple[str, ...], numbered: bool, word: int
) -> int | None:
    tags = [names.index(name) for name in ("UPOS", "XPOS") if name in names]
    rest = [at for at in range(len(values) - 1, int(numbered) - 1, -1) if at not in tags]
    if names:
        rest = [at for at in rest if names[at] not in _NOT_LABELS]
    rows = [row for sentence in sentences for row in sentence]
    for at in (*tags, *rest):
        if at != word and 1 < len(values[at]) <= _MAX_LABELS:
            lemmas = 2 * sum(row[at].lower() == row[word].lower() for row in rows) > len(rows)
            if not lemmas:
                return at
    return None


def _may_be_swapped(words: set[str], labels: set[str]) -> bool:
    return len(labels) > len(words) and not all(map(_SPAN_TAG.fullmatch, labels))


def _word_column(values: list[set[str]], numbered: bool, label: int | None) -> int:
    if label is None and len(values) == 2:  # some corpora put the label first
        tags = [all(map(_SPAN_TAG.fullmatch, column)) for column in values]
        if tags == [True, False] or len(values[1]) > 2 * max(len(values[0]), 25):
            return 1
    return next(at for at in range(int(numbered), len(values)) if at != label)
