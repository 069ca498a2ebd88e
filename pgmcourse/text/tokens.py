"""Split text in any script into words, and count them."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd
import regex

# Python's own \w stops at combining marks, which would cut Hindi words at every vowel.
_UNSPACED = r"[\p{Han}\p{Hiragana}]"
_RUN = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}][[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]*"
_JOINER = r"(?:'(?=\p{L})|(?<=\d)[.,](?=\d))"
_TOKEN = regex.compile(rf"{_RUN}(?:{_JOINER}{_RUN})*|{_UNSPACED}", regex.VERSION1)
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060\ufe00-\ufe0f]")  # soft hyphen, joiners, selectors


def tokenize(text: str) -> list[str]:
    """The words and numbers of `text`, in order and with letter case folded.

    Spellings that Unicode counts as the same give the same token. An apostrophe inside a word stays,
    and so does a point or comma inside a number. Chinese and Japanese are written without spaces, so
    each Han or hiragana character is a token. Thai, Lao and Khmer are split only at spaces.

    >>> tokenize("The Nation’s café—1,000 well-fed CAFÉS!")
    ['the', "nation's", 'café', '1,000', 'well', 'fed', 'cafés']
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, but got {type(text).__name__}")
    return [token for chunk in text.split() for token in _tokens_in(chunk)]


@functools.lru_cache(maxsize=2**17)  # most of a text is the same few thousand words
def _tokens_in(chunk: str) -> list[str]:
    visible = _INVISIBLE.sub("", chunk).replace("’", "'")
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return _TOKEN.findall(folded)


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends in the text as it was written."""
    # Each stand-in is one character, so positions hold. A combining accent keeps a word in one piece.
    stand_in = _INVISIBLE.sub("\u0301", text).replace("’", "'")
    return (match.span() for match in _TOKEN.finditer(stand_in))


def count_words(texts: str | Iterable[str], vocabulary: Iterable[str] | None = None) -> pd.Series:
    """How often each word occurs in one text or in several together, commonest first.

    With a `vocabulary`, the result has exactly those words in that order, zeros included.

    >>> count_words(["To be, or not to be", "Be quick"]).to_dict()
    {'be': 3, 'to': 2, 'not': 1, 'or': 1, 'quick': 1}
    >>> count_words("To be, or not to be", vocabulary=["to", "question"]).to_dict()
    {'to': 2, 'question': 0}
    """
    if isinstance(texts, Mapping | pd.DataFrame):
        raise TypeError("texts must be strings, but got a whole table: pass its column of text")
    if isinstance(vocabulary, str):
        raise TypeError("vocabulary must be a list of words, but got one string")
    counts: Counter[str] = Counter()
    for text in [texts] if isinstance(texts, str) else texts:
        counts.update(tokenize(text))
    words = sorted(counts, key=lambda word: (-counts[word], word)) if vocabulary is None else list(vocabulary)
    return pd.Series([counts[word] for word in words], pd.Index(words, name="word"), int, name="count")
