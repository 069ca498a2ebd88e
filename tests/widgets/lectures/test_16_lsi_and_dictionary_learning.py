"""Lecture 16's widgets give values known by other means, and the numbers that its prose quotes."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import Lasso
from widgets.reading import numbers

from pgmcourse import datasets, widgets
from pgmcourse.text import BagOfWords, TfIdf
from pgmcourse.topics import LSI, DictionaryLearning

PAGES = [
    "car engine oil",
    "car engine wheel car",
    "automobile engine wheel",
    "automobile",
    "bread flour oil",
    "bread flour bread",
]


def bar_ends(ax):
    return np.array([end[0] for _, end in ax.collections[-1].get_segments()])


def written(search):
    return [patch.get_label() for patch in search.figure.axes[1].patches]


@pytest.fixture(scope="module")
def speeches():
    texts = datasets.load_speech_search().documents.text
    scraps = {"s", "u", "it's", "that's", "we're", "we've", "let's", "i'm", "i've", "don't"}
    bag = BagOfWords(min_documents=3, stop_words=ENGLISH_STOP_WORDS | scraps)
    tfidf = TfIdf(sublinear=True)
    return texts, bag, tfidf, tfidf.fit_transform(bag.fit_transform(texts))


def test_the_table_loses_its_smallest_singular_values_and_ends_by_matching_words():
    bag = BagOfWords()
    X = bag.fit_transform(PAGES).toarray()
    table = widgets.low_rank_table(X, bag.get_feature_names_out(), "car")
    squares = np.linalg.eigvalsh(X @ X.T)[::-1]
    for K, page_four in [(2, 1), (3, -0.37), (6, 0)]:
        assert numbers(table, K=K) == pytest.approx([squares[K:].sum(), 21], abs=0.005)
        assert bar_ends(table.figure.axes[2])[3] == pytest.approx(page_four, abs=0.005)
    assert bar_ends(table.figure.axes[2]) == pytest.approx([3**-0.5, 2 / 6**0.5, 0, 0, 0, 0])


def test_the_search_box_gives_what_the_lecture_says(speeches):
    *index, X = speeches
    search = widgets.semantic_search(*index, LSI(200).fit(X))
    assert numbers(search, query="cars", K=50) == [6, 3, 24]
    assert written(search)[0].startswith("Searching for: energy, clean, oil")
    assert numbers(search, K=200) == [6, 0, 24]
    assert numbers(search, query="automobiles")[2] == 8
    assert "chips" in written(search)[0]
    search.set(K=50)
    assert written(search)[0].startswith("Searching for: just, make, way")
    assert numbers(search, query="qzxv $") == []


def test_a_search_with_fewer_pages_than_places():
    pages, bag, tfidf = PAGES[:3], BagOfWords(), TfIdf()
    model = LSI(3).fit(tfidf.fit_transform(bag.fit_transform(pages)))
    search = widgets.semantic_search(pages, bag, tfidf, model, ["car"])
    assert numbers(search) == [3, 1, 2]
    assert written(search)[1:] == [pages[1], pages[0], pages[2]]


def test_sparse_codes_are_the_lasso_and_give_what_the_lecture_says(speeches):
    texts, bag, tfidf, X = speeches
    model = DictionaryLearning(20, tol=1e-5, random_state=0).fit(X)
    codes = widgets.sparse_codes(texts, bag, tfidf, model)
    assert numbers(codes, l1=0)[1:] == [7.5, 6.7]
    assert numbers(codes, l1=0.05)[1:] == [2.9, 6.1]
    x = tfidf.transform(bag.transform([codes.values["sentence"]])).toarray()[0]
    lasso = Lasso(0.05 / len(x), fit_intercept=False, positive=True, tol=1e-10).fit(model.components_.T, x)
    assert bar_ends(codes.figure.axes[0]) == pytest.approx(lasso.coef_, abs=1e-6)
    assert model.l1 == 0.02
