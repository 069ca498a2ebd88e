"""The topic browser on counts with a vocabulary, and the file that it saves."""

import json
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix

from pgmcourse import text, topics
from pgmcourse.widgets import topic_browser
from pgmcourse.widgets._topic_browser import _saved

WORDS = ["New York", "</script><b>", "tax", "debt"]
COUNTS = np.array([[1, 3, 0, 0], [0, 0, 2, 2], [4, 2, 0, 1], [0, 0, 0, 0], [0, 0, 5, 1]])
TABLE = pd.DataFrame(COUNTS, list("abcde"), WORDS)


@pytest.fixture(scope="module")
def model():
    return topics.PLSI(2, n_init=3, random_state=0).fit(COUNTS)


def test_a_row_of_counts_is_shown_as_its_words(model):
    page = topic_browser(model, counts=COUNTS, vocabulary=WORDS, document=2).page
    assert "".join(piece.text for piece in page.pieces) == "New York\xa0×4, </script><b>\xa0×2, debt"
    topic_of = {piece.text: piece.topic for piece in page.pieces if piece.topic is not None}
    likeliest = (model.transform(COUNTS)[2, :, None] * model.components_).argmax(axis=0)
    assert topic_of == {WORDS[w]: likeliest[w] for w in (0, 1, 3)}


@pytest.mark.filterwarnings("ignore:X .* feature names")
def test_every_form_of_counts_gives_the_same_page(model):
    look = {"names": TABLE.index, "topic": "New York", "find": "york"}
    page = topic_browser(model, counts=COUNTS, vocabulary=WORDS, **look).page
    assert [row.text[0] for row in page.documents] in (["a", "c"], ["c", "a"])
    columns = {word: WORDS.index(word) for word in sorted(WORDS)}
    assert topic_browser(model, coo_matrix(COUNTS), columns, **look).page == page
    assert topic_browser(model, counts=TABLE, **look | {"names": None}).page == page


def test_counts_with_their_texts_give_the_page_of_the_bag():
    texts = ["Ships sail the sea.", "Taxes fund the budget.", "Sea ships, ships!"]
    X = (bag := text.BagOfWords()).fit_transform(texts)
    lsi = topics.LSI(2, random_state=0).fit(X)
    by_counts = topic_browser(lsi, counts=X, vocabulary=bag.vocabulary_, texts=texts)
    assert by_counts.page == topic_browser(lsi, bag, texts).page


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"counts": COUNTS}, "vocabulary must be a list"),
        ({"counts": COUNTS, "vocabulary": set(WORDS)}, "vocabulary must be a list"),
        ({"counts": COUNTS, "vocabulary": WORDS[1:]}, "3 words, but counts has 4 columns"),
        ({"counts": COUNTS[:, 1:], "vocabulary": WORDS[1:]}, "3 words and the model 4"),
        ({"counts": COUNTS, "vocabulary": dict.fromkeys(WORDS, 1)}, "its own column"),
        ({"counts": TABLE, "vocabulary": WORDS[::-1]}, "differs from the columns"),
        ({"counts": -COUNTS, "vocabulary": WORDS}, "counts must"),
        ({"counts": COUNTS, "vocabulary": WORDS, "texts": ["tax"]}, "texts has 1 entries"),
        ({"vocabulary": WORDS}, "give counts="),
    ],
)
def test_counts_that_do_not_fit_are_refused(model, given, message):
    with pytest.raises((TypeError, ValueError), match=message):
        topic_browser(model, **given)


def test_columns_in_another_order_than_the_fit_are_refused():
    with pytest.raises(ValueError, match="in its order"):
        topic_browser(topics.LSI(2).fit(TABLE), counts=TABLE[WORDS[::-1]])


class Saved(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        if data.startswith('{"topics"'):
            self.data = json.loads(data)


def test_the_saved_page_holds_words_only_as_data(model, tmp_path):
    browser = topic_browser(model, counts=COUNTS, vocabulary=WORDS)
    browser.save_html(tmp_path / "a.html", title="</title><b>")
    saved = Saved(tmp_path / "a.html")
    assert "b" not in saved.tags and saved.tags.count("script") == 2
    assert saved.data["documents"][0]["colourings"][0]["pieces"][1][0] == "</script><b>"


def test_too_many_documents_are_refused_with_a_way_out(model, tmp_path, monkeypatch):
    monkeypatch.setattr(_saved, "MAX_DOCUMENTS", 3)
    browser = topic_browser(model, counts=COUNTS, vocabulary=WORDS)
    with pytest.raises(ValueError, match=r"5 documents are over the limit.*per_topic=1"):
        browser.save_html(tmp_path / "a.html")
    browser.save_html(tmp_path / "a.html", per_topic=1)
    data = Saved(tmp_path / "a.html").data
    assert len(data["documents"]) == 2
    assert data["documents"][data["orders"][browser.page.topic][0]]["name"] == browser.page.title
