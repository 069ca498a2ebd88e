"""Tagging words (lecture 20): stand-ins for rare words, and a baseline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from .._validation import is_hole, require_same_order
from ._labeller import Sequences, as_labels, as_sequences


def with_stand_ins(X: Iterable[Sequence[str]], training: Iterable[Sequence[str]]) -> list[list[str]]:
    """The sentences, with a hint at its spelling in place of each word that `training` has at most once.

    >>> with_stand_ins([["the", "Owl", "hunted", "3"]], [["the", "owl"], ["the", "end"]])
    [['the', '(capital)', '(ends in ed)', '(number)']]
    """
    counts = Counter(chain.from_iterable(as_sequences(training, "training")))

    def stand_in(word: str) -> str:
        if is_hole(word) or counts[word] > 1:
            return word
        if word[:1].isupper():
            return "(capital)"
        return "(number)" if word[:1].isdigit() else f"(ends in {word[-2:]})"

    return [list(map(stand_in, sentence)) for sentence in as_sequences(X, "X")]


def commonest_labels(X: Sequences, y: Sequences, X_new: Sequences) -> list[list[Any]]:
    """A baseline: each word of `X_new` gets its commonest label in `X`, and a new word the commonest of all.

    >>> commonest_labels([["in", "Oslo", "now"]], [["O", "B-CITY", "O"]], [["Oslo", "sleeps"]])
    [['B-CITY', 'O']]
    """
    require_same_order(X, y, "X and y")
    sentences = as_sequences(X, "X")
    if not (labels := as_labels(y, sentences)):
        raise ValueError("X has no sequence with anything in it")
    best: dict[Any, Any] = {}
    for (word, label), _ in Counter(zip(chain.from_iterable(sentences), labels, strict=True)).most_common():
        if not is_hole(word):
            best.setdefault(word, label)
    [(usual, _)] = Counter(labels).most_common(1)
    return [[best.get(word, usual) for word in sentence] for sentence in as_sequences(X_new, "X_new")]
