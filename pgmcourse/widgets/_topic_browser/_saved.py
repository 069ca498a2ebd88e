"""The topic browser as one HTML file, which needs no kernel and no network."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from ..._validation import as_integer
from ._pages import COLOURS, LISTED, Collection
from ._views import OTHERS, TOPICS_HEADING, mark_style

MAX_DOCUMENTS = 10_000


def saved_page(collection: Collection, opening: dict[str, Any], title: str, per_topic: int | None) -> str:
    """Users' text is only in the title, which is escaped, and in JSON, which the script shows as text."""
    N, K = collection.codes.shape
    most = N if per_topic is None else as_integer(per_topic, "per_topic", minimum=1)
    orders = [np.array(collection.ranking(k)[:most]) for k in range(K)]
    kept = np.unique(orders)
    if len(kept) > MAX_DOCUMENTS:
        raise ValueError(
            f"{len(kept):,} documents are over the limit of {MAX_DOCUMENTS:,} for one page. "
            f"Pass per_topic={max(MAX_DOCUMENTS // K, 1)} to keep each topic's most typical ones"
        )
    data = {
        "topics": collection.topics,
        "orders": [np.searchsorted(kept, order).tolist() for order in orders],
        "documents": [_document(collection, d) for d in kept.tolist()],
        "opening": opening,
        "styles": [mark_style(slot) for slot in (*range(COLOURS), -1)],
        "listed": LISTED,
        "topicsHeading": TOPICS_HEADING,
        "others": OTHERS,
    }
    pages = jinja2.Environment(autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return pages.from_string(_source("_saved.html")).render(
        title=title,
        share=f"{min(most, N):,} most typical of {N:,}" if most < N else "",
        data=data,
        style=_source("_browser.css"),
        script=_source("_browser.js") + _source("_saved.js"),
    )


def _document(collection: Collection, d: int) -> dict[str, Any]:
    """It has a second colouring if topic 0 is coloured only when it is chosen."""
    topics: Iterable[int] = (0, 1) if collection.hides_topic_0 else (0,)
    colourings = [collection.colouring(d, topic) for topic in topics]
    return {
        "name": collection.names[d],
        "amounts": [collection.amount(d, k) for k in range(len(collection.topics))],
        "note": collection.note(d, colourings[0][0]),
        "colourings": [
            {
                "pieces": [piece.text if piece.topic is None else piece[:2] for piece in pieces],
                "legend": legend,
            }
            for pieces, legend in colourings
        ],
    }


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
