"""From documents as they were read to what a classifier or a topic model takes."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..files import brief, listing
from .documents import is_plain, read_documents

_PASSAGE = re.compile(r"(?s)\S.{0,1499}(?<=\S)(?!\S)|\S{1500}")  # ends with a word, if one ends in time


def labelled_texts(
    documents: pd.DataFrame, label_column: str = "label", *, min_texts: int = 5
) -> tuple[pd.Series, np.ndarray]:
    """The texts that have a usable label, and their labels in lower case. It prints what it left out.

    `documents` is as from `read_documents`, and `label_column` is found in any letter case. Empty texts,
    blank labels and classes of fewer than `min_texts` are left out. Two classes must remain.

    >>> documents = pd.DataFrame({"text": ["hi", "win", "win!", "ok"], "label": ["ham", "Spam", "spam ", ""]})
    >>> texts, labels = labelled_texts(documents, "Label", min_texts=1)
    Left out 1 with no label: 'ok'.
    >>> labels.tolist()
    ['ham', 'spam', 'spam']
    """
    others = [name for name in documents if name != "text"]
    alike = [name for name in others if str(name).strip().lower() == str(label_column).strip().lower()]
    if label_column not in others and len(alike) != 1:
        if others in ([], ["name"]):
            raise ValueError("there are no labels: a file needs a column of them, and a folder subfolders")
        raise ValueError(f"no column is {label_column!r}: set label_column to one of {listing(others, 50)}")
    column = documents[label_column if label_column in others else alike[0]]
    labels = column.convert_dtypes().astype("string")  # 1.0 becomes "1"
    labels = labels.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True).str.strip().str.lower()
    usable = documents.assign(label=labels.fillna(""))
    usable = _without(usable, usable["text"] == "", "with no text", _names(usable))
    usable = _without(usable, usable["label"] == "", "with no label", usable.get("name", usable["text"]))
    rare = usable.groupby("label")["text"].transform("size") < min_texts
    usable = _without(usable, rare, f"in classes of fewer than {min_texts} texts", usable["label"])
    if usable["label"].nunique() < 2:
        raise ValueError(
            f"the column {brief(label_column)} needs two classes or more, with at least {min_texts} texts in "
            "each: add texts, or change label_column"
        )
    return usable["text"], usable["label"].to_numpy(str)


def read_passages(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    r"""The documents of `read_documents(path, **options)`, cut at spaces into 1,500 characters or fewer.

    Each row is a passage, with a `name`, its `text` and its document's other columns. A text file whose
    paragraphs are wrapped into short lines is read by paragraph. Empty documents are left out, and with
    `date=` so are those that have no date. It prints what it read and what it left out.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "owls.txt").write_text("hoot " * 400, encoding="utf-8")
    ...     read_passages(folder)["name"].tolist()
    Cut 1 document(s) into 2 passage(s).
    ['owls.txt, part 1', 'owls.txt, part 2']
    """
    documents = read_documents(path, **options)
    as_lines = is_plain(Path(path).expanduser()) and list(documents) == ["text"]
    if as_lines and options.keys() <= {"encoding"} and documents["text"].str.len().quantile(0.9) <= 100:
        paragraphs = read_documents(path, per="paragraph", **options)
        if len(paragraphs) > 2 and 1.5 <= len(documents) / len(paragraphs) <= 30:
            print("A document is a paragraph, since the lines are short. For lines, pass per='line'.")
            documents = paragraphs
    documents = documents.assign(name=_names(documents))
    documents = _without(documents, documents["text"] == "", "with no text", documents["name"])
    if options.get("date") is not None:
        documents = _without(documents, documents["date"].isna(), "with no date", documents["name"])
    if documents.empty:
        raise ValueError(f"{path}: no document is left")
    passages = documents.assign(text=documents["text"].map(_PASSAGE.findall)).reset_index(drop=True)
    passages = passages.explode("text")
    parts = (passages.groupby(level=0).cumcount() + 1).astype(str)
    print(f"Cut {len(documents):,} document(s) into {len(passages):,} passage(s).")
    return passages.assign(name=passages["name"] + ", part " + parts).reset_index(drop=True)


def _names(documents: pd.DataFrame) -> pd.Series:
    """Each document's name or title, or else its place among the documents, from 1."""
    places = pd.Series([f"document {n}" for n in range(1, len(documents) + 1)], documents.index, object)
    for wanted in ("name", "title"):
        for column in documents:
            if str(column).lower() == wanted:
                names = documents[column].convert_dtypes().astype("string").fillna("")
                return names.astype(object).where(names != "", places)
    return places


def _without(documents: pd.DataFrame, unfit: pd.Series, why: str, names: pd.Series) -> pd.DataFrame:
    if unfit.any():
        print(f"Left out {unfit.sum():,} {why}: {listing(dict.fromkeys(names[unfit]))}.")
    return documents[~unfit]
