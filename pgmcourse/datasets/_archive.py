"""The search project's archive: real paragraphs, with derived queries and grades, and simulated clicks."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._speech_search import SENTENCE_END
from ._tables import load_speeches

_SINCE, _PER_SPEECH, _FEWEST_WORDS = 1961, 20, 30
_FROM_CUT, _FROM_REST, _FEWEST_TO_DRAW_FROM = 4, 1, 7
_LOGGED, _JUDGED, _HELD_OUT = slice(0, 2500), slice(2500, 2800), slice(2800, 3800)
_SESSIONS = (4, 12, 40)  # each for a third of the logged queries

_Cut = tuple[str, list[str], list[str]]


class Archive(NamedTuple):
    """Paragraphs and three Series of queries, all by id, with the clicks and grades that a student may use.

    `log` has simulated clicks for the `logged` queries, and its `url` is a paragraph's id. `grades` has a
    row for each `judged` query and a column for each paragraph. The `held_out` queries have neither.

    >>> Archive._fields
    ('paragraphs', 'logged', 'log', 'judged', 'grades', 'held_out')
    """

    paragraphs: pd.DataFrame
    logged: pd.Series
    log: pd.DataFrame
    judged: pd.Series
    grades: pd.DataFrame
    held_out: pd.Series


def load_archive() -> Archive:
    """The data of project 52. Nobody asked these queries, judged the answers or made the clicks.

    Every paragraph has lost one sentence. A query picks a paragraph at random, and has four words of that
    sentence and one of the rest, in alphabetical order. The grades follow the rule of `load_speech_search`.
    The ids are shuffled, and say nothing about the grades.

    >>> archive = load_archive()
    >>> len(archive.logged), archive.grades.shape, len(archive.held_out)
    (2500, (300, 1180), 1000)
    """
    paragraphs, queries, _ = _collection()
    paragraphs = paragraphs.drop(columns="place")
    logged, judged, held_out = (queries.iloc[part].copy() for part in (_LOGGED, _JUDGED, _HELD_OUT))
    log = _simulated_log(paragraphs, logged, _grades(_LOGGED).to_numpy())
    return Archive(paragraphs, logged, log, judged, _grades(_JUDGED), held_out)


def load_archive_answers() -> pd.DataFrame:
    """The grades of the held-out queries of `load_archive`. They are for marking, and not for training.

    >>> load_archive_answers().shape
    (1000, 1180)
    """
    return _grades(_HELD_OUT)


@cache
def _collection() -> tuple[pd.DataFrame, pd.Series, np.ndarray]:
    """The paragraphs, with each one's place in its speech; all the queries; and the source of each."""
    from ..text import stop_words  # it brings in scikit-learn, which is slow to import

    rng, speeches = np.random.default_rng(52), load_speeches()
    recent = speeches[speeches["year"] >= _SINCE]
    # Every paragraph is cut, every speech keeps as many, and sources are drawn with replacement. So
    # neither a paragraph's looks nor the answers to other queries make it a likelier source.
    small = set(stop_words())
    found = {i: cut for i, text in recent["text"].items() if (cut := _cut(text, small, rng))}
    cuts = pd.DataFrame.from_dict(found, orient="index", columns=["text", "cut", "others"])
    usable = recent[["speech", "year", "president"]].join(cuts, how="inner")
    by_speech = usable.groupby("speech")["year"]
    usable["place"] = by_speech.cumcount() - (by_speech.transform("size") - _PER_SPEECH) // 2
    kept = usable[(by_speech.transform("size") >= _PER_SPEECH) & usable["place"].between(0, _PER_SPEECH - 1)]
    kept = kept.iloc[rng.permutation(len(kept))].reset_index(drop=True).rename_axis("paragraph")

    cut_words, other_words = kept.pop("cut").tolist(), kept.pop("others").tolist()
    sources: dict[str, int] = {}
    while len(sources) < _HELD_OUT.stop:
        d = int(rng.integers(len(kept)))
        words = [*rng.permutation(cut_words[d])[:_FROM_CUT], *rng.permutation(other_words[d])[:_FROM_REST]]
        sources.setdefault(" ".join(sorted(words)), d)
    queries = pd.Series(list(sources), name="text").rename_axis("query")
    return kept, queries, np.array(list(sources.values()))


def _cut(paragraph: str, small: set[str], rng: np.random.Generator) -> _Cut | None:
    """The paragraph without one of its sentences, that sentence's words, and the paragraph's other words."""
    from ..text import tokenize

    def words(passage: str) -> set[str]:
        return set(filter(str.isalpha, tokenize(passage))) - small

    sentences = SENTENCE_END.split(paragraph)
    for i in rng.permutation(len(sentences)):
        rest = " ".join(sentences[:i] + sentences[i + 1 :])
        if (
            len(rest.split()) >= _FEWEST_WORDS
            and len(cut := words(sentences[i])) >= _FEWEST_TO_DRAW_FROM
            and len(others := words(rest) - cut) >= _FEWEST_TO_DRAW_FROM
        ):
            return rest, sorted(cut), sorted(others)
    return None


def _grades(part: slice) -> pd.DataFrame:
    paragraphs, queries, sources = _collection()
    speech, place = paragraphs["speech"].factorize()[0], paragraphs["place"].to_numpy(np.int8)
    source = sources[part, None]
    grades = np.where(speech == speech[source], np.maximum(3 - abs(place - place[source]), 1), 0)
    return pd.DataFrame(grades, queries.index[part].copy(), paragraphs.index.copy(), dtype=int)


def _simulated_log(paragraphs: pd.DataFrame, queries: pd.Series, grades: np.ndarray) -> pd.DataFrame:
    """Lecture 23's archive, which lists BM25's best ten newest first, and its plodders and skimmers."""
    from .. import search, text

    rng, bag = np.random.default_rng(23), text.BagOfWords(stop_words="english")
    bm25 = search.BM25().fit(bag.fit_transform(paragraphs["text"]))
    # Rounded, so that the last bit, which differs between machines, does not settle a tie.
    best = np.argsort(-bm25.scores(bag.transform(queries)).round(9), axis=1, kind="stable")[:, :10]
    newest_first = np.argsort(-paragraphs["year"].to_numpy()[best], axis=1, kind="stable")
    shown = np.take_along_axis(best, newest_first, axis=1)
    g = np.take_along_axis(grades, shown, axis=1).ravel()
    results = pd.MultiIndex.from_arrays([queries.index.repeat(10), shown.ravel()])
    a = pd.Series(0.15 + 0.15 * g + rng.uniform(-0.1, 0.1, len(g)), results)
    s = pd.Series(0.1 + 0.25 * g, results)

    parts = []
    for first, n_sessions in enumerate(_SESSIONS):
        rankings = dict(list(enumerate(shown.tolist()))[first :: len(_SESSIONS)])
        for attention in (np.ones(10), 1 / np.sqrt(np.arange(1, 11))):
            pages = search.result_pages(rankings, n_sessions // 2, shuffle=0.2, random_state=rng)
            parts.append(search.simulate_clicks(pages, a, s, 0.85, attention=attention, random_state=rng))
    log = pd.concat([part[["query", "rank", "url", "click"]].astype(int) for part in parts])
    # The sessions are shuffled, so that their numbers do not tell the two kinds of user apart.
    log.insert(0, "session", rng.permutation(len(log) // 10).repeat(10))
    return log.sort_values("session", kind="stable", ignore_index=True)
