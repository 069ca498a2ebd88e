"""A matrix of counts, spelled out token by token."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .._validation import Integers, require

_MAX_TOKENS = 200_000_000


class Tokens(NamedTuple):
    """Token i is the word `words[i]` in the document `documents[i]`, in the order of the matrix."""

    documents: Integers
    words: Integers
    n_documents: int
    n_words: int


def tokens_of(X: csr_array) -> Tokens:
    require(X.data % 1 == 0, X.data, "X", "hold whole counts of words, not weights such as tf-idf")
    if X.sum() > _MAX_TOKENS:
        raise ValueError(f"X counts {X.sum():,.0f} tokens, and the limit is {_MAX_TOKENS:,}")
    documents, words = (each.astype(np.uint32).repeat(X.data.astype(np.intp)) for each in X.tocoo().coords)
    return Tokens(documents, words, *X.shape)
