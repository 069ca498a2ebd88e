"""Sequences with a label at each position: parts of speech, gene names and handwritten letters."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._validation import unknown
from ._tables import DATA

_PENN_TAGS = {
    "NOUN": "NN NNS NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ MD",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "DT PDT WDT",
    "ADP": "IN",
    "NUM": "CD",
    "CONJ": "CC",
    "PRT": "RP TO POS",
    "PUNCT": ". , : - ... '' `` ( ) # $",
    "X": "FW LS SYM UH",
}
COARSE = {tag: name for name, tags in _PENN_TAGS.items() for tag in tags.split()}


class TaggedSentences(NamedTuple):
    """For each sentence: its tokens, their parts of speech, and the name and genre of its document.

    >>> sentences, tags, *_ = load_tagged_sentences()
    >>> len(sentences), len(tags)
    (4657, 4657)
    """

    sentences: list[list[str]]
    tags: list[list[str]]
    documents: list[str]
    genres: list[str]


class GeneNames(NamedTuple):
    """For each sentence: its tokens, and the tags that mark the names among them.

    >>> names = load_gene_names()
    >>> len(names.sentences[0]) == len(names.tags[0])
    True
    """

    sentences: list[list[str]]
    tags: list[list[str]]


class HandwrittenWords(NamedTuple):
    """For each word: the pictures of its letters, those letters, and its fold.

    >>> images, words, _ = load_handwritten_words()
    >>> images[0].shape == (len(words[0]), 16, 8)
    True
    """

    images: list[NDArray[np.uint8]]
    words: list[str]
    folds: NDArray[np.int64]


def load_tagged_sentences(tagset: Literal["coarse", "penn"] = "coarse") -> TaggedSentences:
    """About 100,000 tokens of written American English with their parts of speech, from the MASC corpus.

    Ten genres give nearly equal shares. The sentences are ordered by genre and then by document, so split
    them by `documents` and not by position. The source's tags have many mistakes; see docs/data.md.

    `tagset="penn"` gives the source's Penn Treebank tags, and "coarse" merges them into 12 classes: NOUN,
    VERB, ADJ, ADV, PRON, DET, ADP (prepositions and subordinating conjunctions), NUM, CONJ, PRT (particles,
    the possessive ending and every "to"), PUNCT and X (interjections, symbols and foreign words).

    >>> sentences, tags, documents, genres = load_tagged_sentences()
    >>> sentences[0][:6], tags[0][:6]
    (['I', 'ca', "n't", 'believe', 'I', 'wrote'], ['PRON', 'VERB', 'ADV', 'VERB', 'PRON', 'VERB'])
    >>> load_tagged_sentences("penn").tags[0][:6]
    ['PRP', 'MD', 'RB', 'VB', 'PRP', 'VBD']
    """
    if tagset not in ("coarse", "penn"):
        raise unknown("tagset", tagset, ["coarse", "penn"])
    table = pd.read_csv(DATA / "tagged_sentences.csv.gz", keep_default_na=False)
    tags = _split(table.tags)
    if tagset == "coarse":
        tags = [[COARSE[tag] for tag in row] for row in tags]
    return TaggedSentences(_split(table.words), tags, table.document.tolist(), table.genre.tolist())


def load_gene_names() -> GeneNames:
    """1,000 sentences of biomedical research, with the names of genes and proteins marked (BioCreAtIvE).

    The first token of a name is tagged "B-GENE", its other tokens "I-GENE", and all the rest "O".

    >>> sentences, tags = load_gene_names()
    >>> sentences[1][:6]
    ['The', 'interleukin', '2', 'receptor', 'alpha-chain', '(']
    >>> tags[1][:6]
    ['O', 'B-GENE', 'I-GENE', 'I-GENE', 'I-GENE', 'O']
    """
    table = pd.read_csv(DATA / "gene_names.csv.gz", keep_default_na=False)
    return GeneNames(_split(table.words), _split(table.tags))


def load_handwritten_words() -> HandwrittenWords:
    """6,877 handwritten words, already cut into letters (Kassel 1995; Taskar, Guestrin and Koller 2003).

    Each of `images` has the shape (letters, 16, 8), with 1 for ink and 0 for paper. `words` spells the
    letters shown: the source drops each word's first letter, which was a capital. `folds` is the source's
    division into ten parts, 0 to 9. Split by it and not by position, since the rows are grouped by word.

    There are only 55 distinct words, and every fold has them all. A model of neighbouring letters can partly
    memorise them, and so gains more here than it would on open text.

    >>> images, words, folds = load_handwritten_words()
    >>> words[0], images[0].shape, len(words), len(set(words))
    ('ommanding', (9, 16, 8), 6877, 55)
    """
    table = pd.read_csv(DATA / "handwritten_words.csv.gz", dtype={"pixels": str}, keep_default_na=False)
    # Each row of a letter is one byte, written as two hexadecimal digits.
    rows = (np.frombuffer(bytes.fromhex(pixels), np.uint8) for pixels in table.pixels)
    images = [np.unpackbits(word).reshape(-1, 16, 8) for word in rows]
    return HandwrittenWords(images, table.word.tolist(), table.fold.to_numpy(np.int64, copy=True))


def _split(column: pd.Series) -> list[list[str]]:
    return [text.split() for text in column]
