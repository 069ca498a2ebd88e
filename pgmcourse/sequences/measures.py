"""How good a labelling is (lectures 20 and 21): by position, by whole sequence, and by spans."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from .._validation import require_no_holes, require_same_order, unmasked

Labellings = Iterable[Sequence[Any]]


class SpanScores(NamedTuple):
    """The share of predicted spans that are right, the share of true spans found, and their harmonic mean.

    >>> span_scores([["B-X", "O", "B-X", "O"]], [["B-X", "O", "O", "B-X"]])
    SpanScores(precision=0.5, recall=0.5, f1=0.5)
    """

    precision: float
    recall: float
    f1: float


def token_accuracy(truth: Labellings, predicted: Labellings) -> float:
    """The share of all positions that have the right label.

    >>> token_accuracy([["a", "b", "b"], ["a"]], [["a", "b", "a"], ["a"]])
    0.75
    """
    hits = [a == b for pair in _pairs(truth, predicted) for a, b in zip(*pair, strict=True)]
    return float(sum(hits) / len(hits))


def sequence_accuracy(truth: Labellings, predicted: Labellings) -> float:
    """The share of sequences with no wrong label. Empty sequences are not counted.

    >>> sequence_accuracy([["a", "b", "b"], ["a"]], [["a", "b", "a"], ["a"]])
    0.5
    """
    pairs = _pairs(truth, predicted)
    return sum(ours == theirs for ours, theirs in pairs) / len(pairs)


def spans(tags: Sequence[str]) -> set[tuple[int, int, str]]:
    """(start, end, kind) for each span, so that it covers `tags[start:end]`.

    B-kind begins a span, I-kind continues it and O is outside. An I with nothing of its kind to continue
    begins one. E (the last of a span) and S (a span of one) are understood too.

    >>> sorted(spans(["B-GENE", "I-GENE", "B-GENE", "O", "I-DRUG"]))
    [(0, 2, 'GENE'), (2, 3, 'GENE'), (4, 5, 'DRUG')]
    """
    found: list[tuple[int, int, str]] = []
    open_kind = None
    for t, tag in enumerate(tags):
        mark, _, kind = str(tag).partition("-")
        if mark not in ("B", "I", "O", "E", "S"):
            raise ValueError(f"a span's tag must be O, or begin with B-, I-, E- or S-, but got {tag!r}")
        if mark != "O":
            start = found.pop()[0] if mark in "IE" and kind == open_kind else t
            found.append((start, t + 1, kind))
        open_kind = kind if mark in "BI" else None
    return set(found)


def span_scores(truth: Labellings, predicted: Labellings) -> SpanScores:
    """A span is right only if its start, its end and its kind all are. A share of nothing is 0.

    >>> span_scores([["B-X", "I-X", "O", "B-X"]], [["B-X", "O", "O", "B-X"]])
    SpanScores(precision=0.5, recall=0.5, f1=0.5)
    """
    marked = [(spans(ours), spans(theirs)) for ours, theirs in _pairs(truth, predicted)]
    right = sum(len(true & claimed) for true, claimed in marked)
    n_true, n_claimed = (sum(map(len, side)) for side in zip(*marked, strict=True))
    return SpanScores(
        right / max(n_claimed, 1), right / max(n_true, 1), 2 * right / max(n_true + n_claimed, 1)
    )


def _pairs(truth: Labellings, predicted: Labellings) -> list[tuple[list[Any], list[Any]]]:
    require_same_order(truth, predicted, "truth and predicted")
    ours, theirs = ([unmasked(each) for each in side] for side in (truth, predicted))
    if any(isinstance(each, str | Mapping | Set) for each in ours + theirs):
        raise TypeError("truth and predicted must each hold a list of labels for every sequence, not text")
    if len(ours) != len(theirs):
        raise ValueError(f"truth has {len(ours):,} sequences, but predicted has {len(theirs):,}")
    pairs = [(list(a), list(b)) for a, b in zip(ours, theirs, strict=True)]
    for n, (a, b) in enumerate(pairs):
        if len(a) != len(b):
            raise ValueError(f"sequence {n} has {len(a):,} true labels, but {len(b):,} predicted ones")
    require_no_holes((label for a, b in pairs for label in a + b), "truth or predicted")
    if not any(a for a, _ in pairs):
        raise ValueError("truth has no labels")
    return [pair for pair in pairs if pair[0]]
