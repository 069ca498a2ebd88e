"""LDA's Gibbs sweep for many topics (lecture 17), after Yao, Mimno and McCallum (2009).

With c_k = (N⁻_dk + α) / (N⁻_k + Vβ), the conditional of `lda_gibbs` splits exactly in two:

    p(z_di = k | z⁻, w) ∝ c_k N⁻_kw + c_k β

The first part is 0 except in the few topics that hold the word. The second is small, and its total is kept up
to date. So most draws never look at the other topics.
"""

from typing import NamedTuple

import numpy as np

from .._compiled import compiled
from .._validation import Floats, Integers
from ._tokens import Tokens


class TopicLists(NamedTuple):
    """N_kw without its zeros: word w has `counts[j]` tokens of `topics[j]`, for start[w] ≤ j < stop[w]."""

    start: Integers
    stop: Integers
    topics: Integers
    counts: Floats


@compiled()
def sparse_sweep(
    tokens: Tokens,
    z: Integers,
    N_dk: Floats,
    lists: TopicLists,
    N_k: Floats,
    alpha: float,
    beta: float,
    u: Floats,
) -> None:
    """Redraw the topic z[i] of each token i, in place, with the uniform random number u[i]."""
    start, stop, topics, counts = lists
    V, K = tokens.n_words, len(N_k)
    c, c_total, running_total = np.empty(K), 0.0, np.empty(K)
    one = np.uint64(1)  # an unsigned index is faster, since it cannot count from the end
    for i in range(len(z)):
        d, w, old = tokens.documents[i], tokens.words[i], z[i]
        if i == 0 or d != tokens.documents[i - 1]:
            c_total = 0.0
            for k in range(K):
                c[k] = (N_dk[d, k] + alpha) / (N_k[k] + V * beta)
                c_total += c[k]

        # Take the token out. If its topic has no more of the word, the list's last entry fills the gap.
        N_dk[d, old] -= 1
        N_k[old] -= 1
        c_total += _replace(c, old, (N_dk[d, old] + alpha) / (N_k[old] + V * beta))
        j = first = start[w]
        end = stop[w]
        while topics[j] != old:
            j += one
        counts[j] -= 1
        if counts[j] == 0:
            end -= one
            topics[j], counts[j], counts[end] = topics[end], counts[end], 0

        # Draw its topic, from the first part or else from the second, and find its place j in the list.
        total = 0.0
        for j in range(first, end):
            total += c[topics[j]] * counts[j]
            running_total[j - first] = total
        point, j = u[i] * (total + beta * max(c_total, 0.0)), first
        if point < total:
            while running_total[j - first] <= point:
                j += one
        else:
            topics[end] = _first_past(c, (point - total) / beta)
            while topics[j] != topics[end]:
                j += one

        # Put it back.
        z[i] = new = topics[j]
        counts[j] += 1
        stop[w] = max(end, j + one)
        N_dk[d, new] += 1
        N_k[new] += 1
        c_total += _replace(c, new, (N_dk[d, new] + alpha) / (N_k[new] + V * beta))


@compiled(inline=True)
def _replace(c: Floats, k: int, value: float) -> float:
    """Set c[k], and return the change in the total."""
    change, c[k] = value - c[k], value
    return change


@compiled(inline=True)
def _first_past(weights: Floats, point: float) -> int:
    """The first k at which the running total of the weights passes the point."""
    k, total = 0, weights[0]
    while total <= point and k < len(weights) - 1:
        k += 1
        total += weights[k]
    return k


def topic_lists(N_wk: Floats) -> TopicLists:
    """Each word's list has room for as many topics as could hold the word, and for one being drawn."""
    room = np.minimum(N_wk.sum(axis=1), N_wk.shape[1]).astype(np.intp) + 1
    start, (w, k) = room.cumsum() - room, N_wk.nonzero()
    places = start[w] + np.arange(len(w)) - w.searchsorted(w)
    topics, counts = np.zeros(room.sum(), np.uint32), np.zeros(room.sum())
    topics[places], counts[places] = k, N_wk[w, k]
    stop = start + np.bincount(w, minlength=len(N_wk))
    return TopicLists(start.astype(np.uint64), stop.astype(np.uint64), topics, counts)
