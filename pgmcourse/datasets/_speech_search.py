"""A search task with graded answers, derived from the speeches."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._validation import as_integer
from ._tables import load_speeches

SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])")  # not after "Mr." or "U.S."
_QUERY_WORDS, _FEWEST_WORDS = 5, 30


class SpeechSearch(NamedTuple):
    """Paragraphs with the columns of `load_speeches`, queries, and `grades[query, paragraph]` from 0 to 3.

    >>> task = load_speech_search(5)
    >>> task.grades.shape == (5, len(task.documents))
    True
    """

    documents: pd.DataFrame
    queries: list[str]
    grades: np.ndarray


def load_speech_search(n_queries: int = 600, *, since: int = 1982, seed: int = 0) -> SpeechSearch:
    """Queries made from the speeches of the year `since` and later. No person judged the answers.

    The documents are the paragraphs of 30 words or more, in order. A query is five different words of one
    sentence, drawn at random, without stop words or numbers. That sentence is removed from its paragraph,
    which keeps at least 30 words and gives no other query. The grade is 3 for that document, 2 for its two
    neighbours in the speech, 1 for the rest of the speech and 0 elsewhere. The queries are in random order.

    >>> documents, queries, grades = load_speech_search(10, since=2000)
    >>> grades.shape == (len(queries), len(documents)), grades.max(axis=1).tolist() == [3] * 10
    (True, True)
    """
    n_queries = as_integer(n_queries, "n_queries", minimum=1)
    speeches = load_speeches()
    recent = speeches[speeches["year"] >= since]
    documents = recent[recent["text"].str.split().str.len() >= _FEWEST_WORDS].reset_index(drop=True)
    texts, rng = documents["text"].tolist(), np.random.default_rng(seed)
    queries, sources = [], []
    for d in rng.permutation(len(texts)):
        if held_out := _hold_out(texts[d], rng):
            query, texts[d] = held_out
            queries.append(query)
            sources.append(d)
        if len(queries) == n_queries:
            return SpeechSearch(documents.assign(text=texts), queries, _grades(documents, np.array(sources)))
    raise ValueError(f"n_queries is {n_queries:,}, but the speeches since {since} give only {len(queries):,}")


def _hold_out(paragraph: str, rng: np.random.Generator) -> tuple[str, str] | None:
    """A query and what is left of the paragraph, or None if no sentence will do."""
    # Both bring in scikit-learn, which is slow to import, and most exercise sets do without it.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    from ..text import tokenize

    sentences = SENTENCE_END.split(paragraph)
    for i in rng.permutation(len(sentences)):
        rest = " ".join(sentences[:i] + sentences[i + 1 :])
        distinct = dict.fromkeys(tokenize(sentences[i]))
        words = [word for word in distinct if word.isalpha() and word not in ENGLISH_STOP_WORDS]
        if len(words) >= _QUERY_WORDS and len(rest.split()) >= _FEWEST_WORDS:
            chosen = np.sort(rng.permutation(len(words))[:_QUERY_WORDS])
            return " ".join(words[j] for j in chosen), rest
    return None


def _grades(documents: pd.DataFrame, sources: np.ndarray) -> np.ndarray:
    speech = documents["speech"].factorize()[0]
    distance = np.abs(np.arange(len(documents)) - sources[:, None])
    return np.where(speech == speech[sources, None], np.maximum(3 - distance, 1), 0)
