"""IBM Model 1 (lecture 19): p(f | e) = Π_j Σ_i t(f_j | e_i) / (l + 1), by EM.

E step    r_ij = t(f_j | e_i) / Σ_i′ t(f_j | e_i′)
M step    t(f | e) = N_ef / Σ_f′ N_ef′,    where N_ef adds up r_ij over the links from e to f
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.utils.validation import check_is_fitted

from .._validation import Floats, as_probabilities
from ._corpus import N_OFFSETS, Corpus, Sentence, as_sentences
from .model import AlignmentState, IBMModel


def model1_states(corpus: Corpus) -> Iterator[AlignmentState]:
    """Uniform t, then the state after each M step. t has an entry for each pair (e, f), r for each link."""
    t = np.full(len(corpus.pair_source), 1 / len(corpus.target_words))
    while True:
        r, totals = corpus.normalize_over_i(t[corpus.pair])  # E step
        yield AlignmentState(t, np.ones(N_OFFSETS), float(np.log(totals / corpus.choices).sum()))
        t = m_step(corpus, r)


def m_step(corpus: Corpus, r: Floats) -> Floats:
    """t(f | e): the expected count of links from e to f, over that of all links from e."""
    N_ef = np.bincount(corpus.pair, r)
    N_e = np.bincount(corpus.pair_source, N_ef)
    return N_ef / np.maximum(N_e, 1e-300)[corpus.pair_source]


class IBMModel1(IBMModel):
    """Each target word picks any source word, or the null word, with equal chance. EM starts from uniform t.

    >>> english = [["the", "house"], ["the", "book"], ["a", "book"]]
    >>> german = [["das", "haus"], ["das", "buch"], ["ein", "buch"]]
    >>> model = IBMModel1(max_iter=10).fit(english, german)
    >>> model.translations("house").idxmax(), sorted(model.align(["a", "house"], ["haus", "ein"]))
    ('haus', [(0, 1), (1, 0)])
    """

    def __init__(self, *, max_iter: int = 5, tol: float = 1e-6) -> None:
        self.max_iter, self.tol = max_iter, tol

    def search(
        self, sources: Iterable[Sentence], queries: Iterable[Sentence], background: float = 0.1
    ) -> Floats:
        """log p(query | source) for queries in the target language, of shape (queries, sources).

        Each query word is drawn from the target language at large with the chance `background`, so that one
        word cannot rule a source out. An unknown query word counts as the rarest word, drawn in that way.
        """
        check_is_fitted(self)
        share = as_probabilities(background, "background", ndim=0)
        offered = _bags([[0, *self._rows(s)] for s in as_sentences(sources, "sources")], self._table.shape[0])
        asked = _bags([self._columns(q) for q in as_sentences(queries, "queries")], self._table.shape[1])
        used = np.flatnonzero(asked.sum(axis=0)[:-1])
        p = (offered @ self._table[:, used]).toarray() / offered.sum(axis=1)[:, None]
        with np.errstate(divide="ignore"):
            known = asked[:, used] @ np.log((1 - share) * p + share * self._target_shares[used]).T
        return known + xlogy(asked[:, [-1]].toarray(), share * self._target_shares.min())

    def _em(self, corpus: Corpus) -> Iterator[AlignmentState]:
        return model1_states(corpus)


def _bags(sentences: list[list[int]], n_words: int) -> csr_array:
    starts = np.cumsum([0, *map(len, sentences)])
    words = np.array([word for sentence in sentences for word in sentence], np.intp)
    return csr_array((np.ones(len(words)), words, starts), (len(sentences), n_words))
