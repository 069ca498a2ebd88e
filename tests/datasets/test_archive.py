"""The search project's archive: it is made as stated, and no accident of that gives its grades away."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare, spearmanr

from pgmcourse import datasets, text


@pytest.fixture(scope="module")
def archive():
    return datasets.load_archive()


@pytest.fixture(scope="module")
def grades(archive):
    return pd.concat([archive.grades, datasets.load_archive_answers()]).to_numpy()


def test_the_three_kinds_of_query_are_apart(archive):
    queries = pd.concat([archive.logged, archive.judged, archive.held_out])
    assert queries.is_unique
    assert queries.index.tolist() == list(range(3800))
    assert set(archive.log["query"]) == set(archive.logged.index)
    assert archive.grades.index.equals(archive.judged.index)
    assert datasets.load_archive_answers().index.equals(archive.held_out.index)
    assert list(archive.paragraphs) == ["speech", "year", "president", "text"]
    assert list(archive.log) == ["session", "query", "rank", "url", "click"]


def test_queries_and_grades_against_the_uncut_speeches(archive):
    speeches = dict(list(datasets.load_speeches().groupby("speech").text))
    for query, row in zip(archive.judged[:8], archive.grades.to_numpy(), strict=False):
        own = archive.paragraphs[row > 0]
        [name] = set(own.speech)
        whole = [set(text.tokenize(paragraph)) for paragraph in speeches[name]]
        kept = own.text.map(lambda rest: set(text.tokenize(rest)))
        places = kept.map(lambda rest, whole=whole: [rest < words for words in whole].index(True))
        order, source, words = places.sort_values().index.tolist(), row.argmax(), query.split()
        assert row[order].tolist() == [max(3 - abs(i - order.index(source)), 1) for i in range(20)]
        assert words == sorted(set(words))
        assert len(words) == 5
        assert set(words) <= whole[places[source]]
        assert set(words) & kept[source]


def test_no_id_length_or_year_tells_the_grades(archive, grades):
    paragraphs, sources = archive.paragraphs, grades.argmax(axis=1)
    assert set(paragraphs.speech.value_counts()) == {20}
    times_wanted = np.bincount(sources, minlength=len(paragraphs))
    for clue in (paragraphs.index, paragraphs.year, paragraphs.text.str.len()):
        assert abs(spearmanr(clue, times_wanted)[0]) < 0.1
    assert chisquare(times_wanted).pvalue > 0.001
    assert abs(spearmanr(np.arange(len(sources)), sources)[0]) < 0.1
    assert abs(spearmanr(paragraphs.index, paragraphs.year)[0]) < 0.1
    query, neighbour = np.nonzero(grades == 2)
    assert abs(spearmanr(sources[query], neighbour)[0]) < 0.1


def test_being_a_judged_source_says_nothing_about_the_held_out_ones(grades):
    sources = grades.argmax(axis=1)
    by_chance = len(set(sources[:300])) / grades.shape[1]
    assert np.isin(sources[300:], sources[:300]).mean() == pytest.approx(by_chance, abs=0.04)


def test_the_log_is_biased_by_position_and_mostly_newest_first(archive):
    log = archive.log
    assert log.groupby("rank").click.mean().is_monotonic_decreasing
    assert set(log.groupby("query").session.nunique()) == {4, 12, 40}
    assert set(log.groupby("query").url.nunique()) == {10}
    years = archive.paragraphs.year.to_numpy()[log.url].reshape(-1, 10)
    shuffled = (np.diff(years) > 0).any(axis=1)
    assert shuffled.mean() == pytest.approx(0.2, abs=0.01)
    by_rank = log.click.to_numpy().reshape(-1, 10)[shuffled].mean(axis=0)
    assert by_rank[0] > 4 * by_rank[-1]


def test_changing_the_answers_does_not_change_the_next_ones():
    answers = datasets.load_archive_answers()
    answers.iloc[0] = 0
    assert datasets.load_archive_answers().iloc[0].max() == 3
