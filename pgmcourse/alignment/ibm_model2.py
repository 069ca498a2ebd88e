"""IBM Model 2 (lecture 19): Model 1 with a weight s_δ for each offset δ(i, j) from the diagonal.

    E step    r_ij ∝ a(i | j) t(f_j | e_i),    where a(i | j) = s_δ(i, j) / Z_j
    M step    t as in Model 1,    s_δ ← s_δ F_δ / G_δ

F_δ adds up r_ij, and G_δ adds up a(i | j), over the links with offset δ.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from .._validation import Floats, as_integer
from ._corpus import MAX_OFFSET, N_OFFSETS, Corpus
from .ibm_model1 import m_step, model1_states
from .model import NULL, AlignmentState, IBMModel


def model2_states(corpus: Corpus, t: Floats) -> Iterator[AlignmentState]:
    """The given t with equal weights, then the state after each M step."""
    s, delta = np.ones(N_OFFSETS), corpus.offsets()
    while True:
        a, _ = corpus.normalize_over_i(s[delta])
        r, totals = corpus.normalize_over_i(a * t[corpus.pair])  # E step
        yield AlignmentState(t, s, float(np.log(totals).sum()))
        t = m_step(corpus, r)
        # This is no full M step for s, but it cannot lower the likelihood.
        F, G = np.bincount(delta, r, N_OFFSETS), np.bincount(delta, a, N_OFFSETS)
        s = np.maximum(s * np.divide(F, G, out=np.zeros(N_OFFSETS), where=G > 0), 1e-12)


class IBMModel2(IBMModel):
    """Model 1 with a learned prior on positions. It starts from `model1_iter` steps of Model 1.

    Brown's table a(i | j, l, m) has too many cells for a small corpus. Here a(i | j) is proportional to one
    weight for each offset i − ⌊(j + ½) l / m⌋ from the diagonal, and the null word has a weight of its own.

    >>> sources, targets = [["a", "b"], ["b", "c"], ["c", "a"]], [["A", "B"], ["B", "C"], ["C", "A"]]
    >>> sorted(IBMModel2().fit(sources, targets).align(["a", "a"], ["A", "A"]))
    [(0, 0), (1, 1)]
    """

    def __init__(self, *, max_iter: int = 5, model1_iter: int = 5, tol: float = 1e-6) -> None:
        self.max_iter, self.model1_iter, self.tol = max_iter, model1_iter, tol

    @property
    def offset_weights_(self) -> pd.Series:
        """The weights of the offsets and of the null word. −20 and 20 also stand for all beyond them."""
        labels = [*range(-MAX_OFFSET, MAX_OFFSET + 1), NULL]
        return pd.Series(self._offset_weights / self._offset_weights.sum(), labels)

    def _em(self, corpus: Corpus) -> Iterator[AlignmentState]:
        start = next(islice(model1_states(corpus), as_integer(self.model1_iter, "model1_iter"), None))
        return model2_states(corpus, start.t)
