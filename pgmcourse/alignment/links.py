"""Sets of links (lecture 19): joining two directions, and comparing links A with sure S and possible P.

AER = 1 − (|A ∩ P| + |A ∩ S|) / (|A| + |S|)
"""

from collections.abc import Iterable, Sequence, Set
from itertools import product
from typing import Literal, NamedTuple

from .._validation import as_integer, require_same_order, unknown

Link = tuple[int, int]
_METHODS = ("intersection", "union", "grow")


def symmetrize(
    forward: Iterable[Link],
    backward: Iterable[Link],
    method: Literal["intersection", "union", "grow"] = "grow",
) -> set[Link]:
    """Join one model's links with those of a model trained the other way, each as its own `align` gave them.

    "grow" starts from the intersection. Then, in sorted order and until none is left, it takes each link of
    the union that touches one already taken, diagonals included, and that joins a word which has no link yet.

    >>> sorted(symmetrize({(0, 0), (0, 1), (4, 3)}, {(0, 0), (2, 3)}))
    [(0, 0), (0, 1)]
    """
    if method not in _METHODS:
        raise unknown("method", method, _METHODS)
    one, other = set(_checked(forward)), {(i, j) for j, i in _checked(backward)}
    links, size = one | other if method == "union" else one & other, -1
    while method == "grow" and size < len(links):
        size = len(links)
        for i, j in sorted((one | other) - links):
            touches = any(near in links for near in product((i - 1, i, i + 1), (j - 1, j, j + 1)))
            if touches and (all(i != a for a, _ in links) or all(j != b for _, b in links)):
                links.add((i, j))
    return links


class LinkScores(NamedTuple):
    """|A ∩ P| / |A|, |A ∩ S| / |S| and 1 − (|A ∩ S| + |A ∩ P|) / (|A| + |S|), where 0 / 0 counts as 1.

    >>> link_scores([{(0, 0), (1, 2)}], sure=[{(0, 0), (1, 1)}])
    LinkScores(precision=0.5, recall=0.5, error_rate=0.5)
    """

    precision: float
    recall: float
    error_rate: float


Links = Set[Link] | Sequence[Iterable[Link]]


def link_scores(predicted: Links, sure: Links, possible: Links | None = None) -> LinkScores:
    """Judge links A against sure links S and possible links P. A sure link is possible without saying so.

    Each argument is one sentence's set, or a list with a set for each sentence, whose counts are then pooled.

    >>> link_scores({(0, 0), (1, 1)}, sure={(0, 0), (2, 2)}, possible={(1, 1)})
    LinkScores(precision=1.0, recall=0.5, error_rate=0.25)
    """
    for reference in (sure, possible):
        require_same_order(predicted, reference, "predicted and the reference")
    corpora = [[each] if isinstance(each, Set) else list(each) for each in (predicted, sure)]
    corpora.append(
        corpora[1] if possible is None else [possible] if isinstance(possible, Set) else list(possible)
    )
    if len(set(sizes := [len(corpus) for corpus in corpora])) > 1:
        raise ValueError(f"predicted, sure and possible must cover the same sentences, but have {sizes}")
    A, S, P = (
        {(n, i, j) for n, links in enumerate(corpus) for i, j in _checked(links)} for corpus in corpora
    )
    found, allowed = len(A & S), len(A & (S | P))
    return LinkScores(
        _share(allowed, len(A)), _share(found, len(S)), 1 - _share(found + allowed, len(A) + len(S))
    )


def alignment_error_rate(predicted: Links, sure: Links, possible: Links | None = None) -> float:
    """The `error_rate` of `link_scores`: 0 if every sure link is found and every link found is possible.

    >>> alignment_error_rate([{(0, 0)}, {(0, 1)}], sure=[{(0, 0)}, {(0, 0)}])
    0.5
    """
    return link_scores(predicted, sure, possible).error_rate


def _checked(links: Iterable[Link]) -> list[Link]:
    return [(as_integer(i, "a link's position"), as_integer(j, "a link's position")) for i, j in links]


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
