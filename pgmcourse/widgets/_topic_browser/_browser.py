"""A browser for any fitted topic model and any documents."""

import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from ..._validation import as_count_rows
from ..._writing import write_whole
from ...text import tokenize
from ...topics import DynamicTopics
from .._controls import choice, slider_up_to, text_box
from .._explorer import Explorer
from .._script_view import ScriptView
from ._pages import Collection, Corpus, Page
from ._saved import saved_page
from ._views import as_html, as_png

_ALT = "A document with each word coloured by its topic, and the top words of those topics."


class TopicBrowser(Explorer):
    """Its controls are `topic`, `rank` and `find`, and `page` is what it shows. See `topic_browser`."""

    page: Page

    def __init__(self, collection: Collection, topic: int, rank: int, wanted: str = "") -> None:
        self._collection = collection
        # Unlike ipywidgets' HTML, it reports clicks and arrow keys.
        self._view = ScriptView("_topic_browser/_browser", layout={"width": "980px", "max_width": "100%"})
        self._view.on_msg(self._receive)
        find = text_box("find", wanted)
        find.rows, find.placeholder = 1, "part of a document's name or text"
        controls = {
            "topic": choice(
                "topic",
                [(f"{k} ({', '.join(words.split(', ')[:3])[:40]})", k) for k, _, words in collection.topics],
                topic,
            ),
            "rank": slider_up_to("document", 1, lambda text: len(collection.ranking(0, text)), find, rank),
            "find": find,
        }
        super().__init__(self._view, controls, alt=_ALT, main="topic")

    def set(self, **values: Any) -> None:
        """A new topic or search starts from its first document, unless `rank` is given too."""
        super().set(**{"rank": 1} | values if values.keys() & {"topic", "find"} else values)

    def still(self) -> bytes:
        return as_png(self.page)

    def save_html(
        self, path: str | os.PathLike[str], *, title: str = "Topics", per_topic: int | None = None
    ) -> None:
        """Write one file that opens in any web browser, offline, at the topic and document now shown.

        It holds the name and the shown text of every document, up to 10,000, or of the `per_topic` most
        typical documents of each topic.
        """
        page = saved_page(self._collection, self.values, title, per_topic)
        write_whole(Path(path).expanduser(), page.encode(errors="replace"))

    def _redraw(self, change: Any = None) -> None:
        if change and not self._paused and change.owner is not self.controls["rank"]:
            self.set(rank=1)
        else:
            super()._redraw()

    def _render(self, values: dict[str, Any]) -> str:
        self.page = self._collection.page(**values)
        self._view.update(html=as_html(self.page))
        shares = ", ".join(f"topic {k} ({amount})" for k, amount, _ in self.page.legend)
        return f"Coloured in this document: {shares}." if shares else "There are no words to colour."

    def _receive(self, _view: object, message: dict[str, Any], _buffers: object) -> None:
        control = message["control"]
        if "value" in message:
            self.set(**{control: message["value"]})
        elif control == "rank":
            self.set(rank=self.page.rank + message["step"])
        else:
            topics = [row.number for row in self.page.topics]
            place = topics.index(self.page.topic) + message["step"]
            self.set(topic=topics[min(max(place, 0), len(topics) - 1)])


def topic_browser(
    model: Any,
    bag: Any = None,
    texts: Iterable[str] | None = None,
    *,
    counts: Any = None,
    vocabulary: Any = None,
    tfidf: Any = None,
    names: Iterable[Any] | None = None,
    times: Iterable[Any] | None = None,
    topic: int | str | None = None,
    document: int | None = None,
    find: str = "",
) -> TopicBrowser:
    """List a fitted model's topics and their documents, and colour each word by its likeliest topic.

    `bag` is the fitted `BagOfWords`, and `tfidf` the fitted `TfIdf` if the model was fitted to its weights.
    `model` or `bag` may be a fitted `Pipeline`; a whole one needs only `topic_browser(pipeline, texts)`.
    The `texts` need not be the training documents. `names`, and `times` for `DynamicTopics`, have an entry
    for each text. The browser opens at a `topic`, given by its number or by a word, or at a `document`,
    given by its position. `find` keeps the documents whose name or text holds it, and puts a box round it in
    the text. Click in either list, or use the arrow keys. The still picture leaves out the two lists, so
    that a room can read the document.

    In place of `bag`, give `counts` and their `vocabulary`: the word of each column, or a dict from words to
    columns. A DataFrame's columns will do. Without `texts`, a document is shown as its words and their
    counts. `save_html` writes the browser as one file.

    A topic's size is its share of the tokens. Its documents are ranked by their share of it, with very short
    ones ranked lower. LSI and dictionaries have codes in place of shares: a size is then a share of the
    squared codes, a word goes to the topic that adds most to its weight, and − marks a negative weight.
    LSI's topic 0, which would colour nearly every word, is coloured only when it is chosen. Four topics of a
    document get colours, and only its first 5,000 characters are shown.

    >>> from pgmcourse import text, topics
    >>> texts = ["Ships sail the sea.", "Taxes fund the budget.", "Sea ships!", "Budget: taxes."]
    >>> bag = text.BagOfWords(stop_words=["the"]).fit(texts)
    >>> model = topics.PLSI(2, n_init=3, random_state=0).fit(bag.transform(texts))
    >>> page = topic_browser(model, bag, texts, topic="sea").page
    >>> [piece.text for piece in page.pieces if piece.topic == page.topic]
    ['Ships', 'sail', 'sea']
    >>> page = topic_browser(model, counts=bag.transform(texts), vocabulary=bag.vocabulary_, document=2).page
    >>> "".join(piece.text for piece in page.pieces)
    'sea, ships'
    """
    if len(getattr(bag, "shape", ())) == 2 and counts is None and vocabulary is None:
        bag, texts, counts, vocabulary = None, None, bag, texts
    if texts is None and isinstance(model, Pipeline):
        bag, texts = None, bag
    *steps, model = [step for part in (bag, tfidf, model) for step in _steps(part)]
    if not hasattr(model, "components_"):
        raise ValueError(f"model must be a fitted topic model, but this {type(model).__name__} has no topics")
    if steps and hasattr(steps[0], "vocabulary_"):
        bag, *steps = steps
    elif bag is not None or counts is None:
        raise ValueError(
            "bag must be the fitted BagOfWords that made the model's counts. Or give counts= and vocabulary="
        )
    if times is not None and not isinstance(model, DynamicTopics):
        raise ValueError("times is only for DynamicTopics. To show dates beside the documents, pass names")
    if not isinstance(find, str):
        raise TypeError(f"find must be a string, but got {find!r}")
    corpus, find = _corpus(bag, texts, counts, vocabulary), _encodable(find)
    _require_same_words(corpus, "vocabulary" if bag is None else "bag", model, [*steps, model][0])
    N = corpus.counts.shape[0]
    dates = None if times is None else _one_each(times, "times", N)
    if names is None and isinstance(counts, pd.DataFrame) and not isinstance(counts.index, pd.RangeIndex):
        names = counts.index
    if names is None:
        names = [f"document {d}" + (f" ({dates[d]})" if dates else "") for d in range(N)]
    labels = [_encodable(str(name)) for name in _one_each(names, "names", N)]
    collection = Collection(model, steps, corpus, labels, dates)
    return TopicBrowser(collection, *_opening(collection, topic, document, find), find)


def _corpus(bag: Any, texts: Any, counts: Any, vocabulary: Any) -> Corpus:
    if bag is not None and vocabulary is not None:
        raise ValueError("give a bag or a vocabulary, but not both")
    documents = None if texts is None and counts is not None else _texts(texts)
    given = bag.transform(documents) if counts is None else counts
    rows = as_count_rows(given, "counts")
    labelled = isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex)
    if bag is not None:
        vocabulary = bag.get_feature_names_out()
    words = _words(given.columns if labelled and vocabulary is None else vocabulary)
    if len(words) != rows.shape[1]:
        raise ValueError(f"vocabulary has {len(words):,} words, but counts has {rows.shape[1]:,} columns")
    if labelled and words != _words(given.columns):
        raise ValueError("vocabulary differs from the columns of counts. Leave it out")
    return Corpus(given, rows, words, documents and _one_each(documents, "texts", rows.shape[0]))


def _words(vocabulary: Any) -> list[str]:
    if isinstance(vocabulary, pd.Series) and vocabulary.dtype.kind in "iu":
        vocabulary = vocabulary.to_dict()
    if isinstance(vocabulary, Mapping):
        if set(vocabulary.values()) != set(range(len(vocabulary))):
            raise ValueError("a vocabulary that is a dict must give each word its own column, from 0")
        vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
    if isinstance(vocabulary, str | Set) or not isinstance(vocabulary, Iterable):
        raise TypeError("vocabulary must be a list with the word of each column of counts")
    return [_encodable(str(word)) for word in vocabulary]


def _require_same_words(corpus: Corpus, source: str, model: Any, first_step: Any) -> None:
    if len(corpus.words) != model.components_.shape[1]:
        sizes = f"{source} has {len(corpus.words):,} words and the model {model.components_.shape[1]:,}"
        raise ValueError(f"{sizes}: pass the {source} whose counts the model was fitted to")
    if _words(getattr(first_step, "feature_names_in_", corpus.words)) != corpus.words:
        raise ValueError("the words must be those of the table that the model was fitted to, in its order")


def _steps(part: Any) -> list[Any]:
    if isinstance(part, Pipeline):
        return [step for _, inner in part.steps if inner != "passthrough" for step in _steps(inner)]
    return [] if part is None else [part]


def _texts(texts: Any) -> list[str]:
    if texts is None or isinstance(texts, str | pd.DataFrame):
        raise TypeError("texts must be a list or a column of strings, such as documents.text")
    listed = list(texts)
    for d, text in enumerate(listed):
        if not isinstance(text, str):
            raise TypeError(f"texts must be strings, but number {d} is a {type(text).__name__}")
    if not listed:
        raise ValueError("texts is empty")
    return [_encodable(text) for text in listed]


def _encodable(text: str) -> str:
    """Half of a surrogate pair, as in a file name that is not UTF-8, could not be sent to the page."""
    return text.encode(errors="replace").decode()


def _one_each(values: Iterable[Any], name: str, count: int) -> list[Any]:
    if len(listed := list(values)) != count:
        raise ValueError(f"{name} has {len(listed):,} entries, but there are {count:,} documents")
    return listed


def _opening(
    collection: Collection, topic: int | str | None, document: int | None, find: str
) -> tuple[int, int]:
    """The topic and the rank to start from."""
    N, K = collection.codes.shape
    if document is not None and document not in range(N):
        raise ValueError(f"document must be a position from 0 to {N - 1}, but got {document!r}")
    if isinstance(topic, str):
        if (
            column := collection.columns.get(topic, collection.columns.get(" ".join(tokenize(topic))))
        ) is None:
            raise ValueError(f"topic is {topic!r}, which is not a word of the vocabulary")
        topic = int(abs(collection.weights[:, column]).argmax())
    elif topic is None:
        topic = collection.topics[0].number if document is None else abs(collection.codes[document]).argmax()
    elif topic not in range(K):
        raise ValueError(f"topic must be a word, or a number from 0 to {K - 1}, but got {topic!r}")
    k = int(topic)
    if document is None:
        return k, 1
    if document not in (order := collection.ranking(k, find)):
        raise ValueError(f"find is {find!r}, which is not in the name or the text of document {document}")
    return k, order.index(document) + 1
