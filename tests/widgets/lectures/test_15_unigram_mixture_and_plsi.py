"""The widgets of lecture 15 show what the lecture says they show."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from widgets.reading import numbers

from pgmcourse import datasets, plots, text, widgets


def test_long_documents_sit_on_the_topics_or_between_them():
    explorer = widgets.documents_on_simplex()
    explorer.set(length=1000)
    corners = plots.simplex_xy(0.1 + 0.7 * np.eye(3)).T
    to_shares = np.linalg.inv(np.column_stack([corners, np.ones(3)]))
    unigram, mixture, plsi = (
        np.column_stack([dots, np.ones(len(dots))]) @ to_shares
        for dots in (np.asarray(ax.collections[0].get_offsets()) for ax in explorer.figure.axes)
    )
    assert unigram == pytest.approx(np.full(unigram.shape, 1 / 3), abs=0.1)
    assert mixture.max(axis=1) == pytest.approx(np.ones(len(mixture)), abs=0.1)
    assert plsi.min() > -0.06
    assert np.mean(plsi.max(axis=1) < 0.5) == pytest.approx(1 / 4, abs=0.08)  # the middle of four triangles


@pytest.fixture(scope="module")
def planted():
    """Eight subjects with five words each, and one subject to a document."""
    subjects = np.arange(400) % 8
    phi = np.kron(np.eye(8), np.full(5, 0.192)) + 0.001
    X = csr_array(np.random.default_rng(0).multinomial(20, phi[subjects]))
    return X, [f"${w}^$" for w in range(40)], 1800 + 25 * subjects


def test_the_mixture_settles_before_plsi(planted):
    explorer = widgets.topics_forming(*planted)
    assert numbers(explorer, rounds=80) == [80, 40, 40]
    assert numbers(explorer, rounds=1, model="mixture")[1] > numbers(explorer, model="pLSI")[1]


def test_on_the_speeches_the_mixture_is_half_done_by_round_5_and_plsi_forms_later():
    speeches = datasets.load_speeches()
    ours = text.tokenize("shall united states government congress year years great new")
    bag = text.BagOfWords(max_words=2500, stop_words=[*ENGLISH_STOP_WORDS, *ours])
    X = bag.fit_transform(speeches.text)
    explorer = widgets.topics_forming(X[::5], bag.get_feature_names_out(), speeches.year[::5])
    assert numbers(explorer, rounds=5, model="mixture")[1] > 20
    at_5, at_10, at_40 = (numbers(explorer, rounds=done, model="pLSI")[1] for done in (5, 10, 40))
    assert at_5 <= at_10 < 20
    assert at_40 > 30


def test_every_document_needs_a_year(planted):
    X, words, years = planted
    with pytest.raises(ValueError, match="400 documents"):
        widgets.topics_forming(X, words, years[1:])


def test_folding_in_flatters_the_seen_tokens_and_fails_the_hidden_ones():
    explorer = widgets.folding_in()
    assert numbers(explorer) == [44, 101, 62]
    assert numbers(explorer, alpha=0.3) == [50, 75, 62]
    seen, hidden, true = numbers(explorer, alpha=0, tokens=300)
    assert true - 2 <= seen <= true <= hidden <= true + 2
