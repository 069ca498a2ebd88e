"""Collections of documents: a folder, a text file, a table or JSON Lines."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import pandas as pd

from ._dated import with_dates
from ._files import Damage, brief, locate, reporting, suffix_of
from ._folders import read_folder
from ._grid import HEAD, MAX_CELLS, NO_HEADER, TOO_MANY_CELLS
from ._tables import TABLES, looks_like_data, read_cells, read_source, require_suffix, with_row_numbers
from ._values import meanings

_PLAIN = (".txt", ".md", "")
_JSON_LINES = (".jsonl", ".ndjson")
_BREAKS = {"line": r"\n", "paragraph": r"\n\s*\n"}
_NAMES = {"text", "message", "body", "content", "document", "review", "comment", "abstract", "tweet", "sms"}


def read_documents(
    path: str | os.PathLike[str],
    *,
    text: str | None = None,
    date: str | None = None,
    day_first: bool | None = None,
    per: Literal["line", "paragraph"] | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    columns: Sequence[str] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Documents, one in each row, with their words in the column `text`.

    - A folder has a document in each file, with its `name`, and its subfolder as its `label`. Files that
      are not plain text are passed over, and a warning names them.
    - A .txt or .md file has one in each line, or in each paragraph with `per="paragraph"`.
    - A .csv, .tsv, .xlsx or .jsonl file has one in each row, and its other columns are kept. `text` names the
      column of documents, if neither a usual name nor being the only prose gives it away.

    `date` names the column that holds dates, if it is not called "date"; for a folder, `date="name"` finds
    them in the files' names. They come back as timestamps in the column `date`. If nothing shows whether
    01/02/2024 has its day or its month first, `day_first` must say.

    The other options are those of `read_table`: a file of `label<TAB>message` lines with no header needs
    `columns=["label", "text"]`. A damaged or ambiguous file, or over 64 MB in all, raises a `ValueError` that
    says why. See docs/formats.md.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "inbox.csv")
    ...     _ = path.write_text('Label,Message\\nspam,"Win, win!"\\nham,NA\\n', encoding="utf-8")
    ...     read_documents(path).to_dict("list")
    {'label': ['spam', 'ham'], 'text': ['Win, win!', 'NA']}
    """
    path = locate(path, allow_folder=True)
    if per is not None and per not in _BREAKS:
        raise ValueError(f"per must be 'line' or 'paragraph', not {per!r}")
    with reporting(path) as doubts:
        layout = _Layout(text, sheet, header, columns, sep, decimal)
        documents, lines = _read(path, per, layout, encoding, doubts)
        return with_dates(documents, lines, date, day_first, doubts)


def is_plain(path: Path) -> bool:
    return not path.is_dir() and suffix_of(path) in _PLAIN


class _Layout(NamedTuple):
    """The options that only a table has."""

    text: str | None
    sheet: str | int | None
    header: int | None
    columns: Sequence[str] | None
    sep: str | None
    decimal: str | None


def _read(
    path: Path, per: str | None, layout: _Layout, encoding: str | None, doubts: list[Damage]
) -> tuple[pd.DataFrame, Sequence[int] | None]:
    """The documents and, for a table, the line of each."""
    as_table = any(option is not None for option in layout)
    if per and (as_table or not is_plain(path)):
        raise Damage(None, "per= is only for one file of plain text, with no options for a table")
    if path.is_dir():
        if as_table:
            raise Damage(None, "a folder has no columns; its only options are encoding= and date='name'")
        return read_folder(path, encoding, doubts), None
    require_suffix(path, list(dict.fromkeys(TABLES + _PLAIN + _JSON_LINES)))
    source = read_source(path, encoding, doubts)
    if isinstance(source, str) and suffix_of(path) in _JSON_LINES:
        table = _records(source)
        lines = [line for line, content in enumerate(source.split("\n"), 1) if content.strip()]
        return _with_text(table, _text_column(table, layout.text)), lines
    if isinstance(source, str) and suffix_of(path) in _PLAIN and not as_table:
        pieces = [piece.strip() for piece in re.split(_BREAKS[per or "line"], source) if piece.strip()]
        if not pieces:
            raise Damage(1, "the file is empty")
        if per or not _is_table(pieces[:HEAD]):
            return pd.DataFrame({"text": pieces}), None

    cells, sep, decimal = read_cells(source, *layout[1:], doubts)
    if layout.header is None and layout.columns is None:
        _require_header(cells, layout.text, doubts)
    name = _text_column(cells, layout.text)
    others = meanings(cells.drop(columns=name), sep, decimal)
    kept = {c: list(map(others[c].get, cells[c])) if c in others else list(cells[c]) for c in cells}
    return _with_text(with_row_numbers(kept), name), list(cells.index)


def _is_table(lines: list[str]) -> bool:
    """Whether plain text has columns after all: tabs in most lines, or a header that names the text."""
    names = re.split(r'["\s]*[,;\t]["\s]*', lines[0].strip('"').lower()[:1000])
    named = len(names) > 1 and not _NAMES.isdisjoint(names) and not any(map(_is_phrase, names))
    return named or 2 * sum("\t" in line for line in lines) > len(lines)


def _records(source: str) -> pd.DataFrame:
    records = []
    names: set[str] = set()
    for line, content in enumerate(source.split("\n"), 1):
        if not content.strip():
            continue
        try:
            record = json.loads(content, strict=False, object_pairs_hook=_object)
        except (ValueError, RecursionError) as error:
            cause = f"{brief(content)} is not one whole JSON object: {getattr(error, 'msg', error)}"
            raise Damage(line, cause) from None
        if not isinstance(record, dict):
            raise Damage(line, f'each line must be an object, such as {{"text": "..."}}, not {brief(record)}')
        records.append(record)
        names.update(record)
        if len(records) * len(names) > MAX_CELLS:
            raise Damage(line, TOO_MANY_CELLS)
    if not names:
        raise Damage(1, "the file is empty")
    return pd.DataFrame(records, dtype=object)  # or else a message 123 beside a null would become 123.0


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("it has the same key twice")
    return record


def _is_phrase(value: object) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=3)) > 3


def _require_header(cells: pd.DataFrame, text: str | None, doubts: list[Damage]) -> None:
    """Never take the first document for the header in silence."""
    names = [name for name in cells if name]
    known = _NAMES | {"label", (text or "text").strip().lower()}
    if known.isdisjoint(map(str.lower, names)):
        line = cells.index.name
        example = ", such as columns=['label', 'text']" if len(names) == 2 else ""
        advice = f"if it is the header, pass header={line}; {NO_HEADER}{example}"
        sentence = any(_is_phrase(name) or name[-1] in ".!?" for name in names)
        if sentence or len(names) == 1 or any(looks_like_data(cells[name]) for name in names):
            raise Damage(line, f"{brief(names)} looks like data; {advice}; plain text needs per='line'")
        if len(names) == 2:
            doubts.append(Damage(line, f"{brief(names)} is not read as a document; {advice}"))


def _text_column(table: pd.DataFrame, text: str | None) -> str:
    names = [name for name in table if name]
    wanted = "text" if text is None else text.strip().lower()
    if text is not None and text in names:
        return text
    found = [name for name in names if name.strip().lower() == wanted]
    if not found and text is None:
        prose = [name for name in names if table[name].map(_is_phrase).mean() >= 0.5]
        named = [name for name in names if name.strip().lower() in _NAMES]
        # A "review" that holds only stars is no match for the prose beside it.
        found = [name for name in named if name in prose] or named + prose or names
    if len(found) != 1:
        cause = (
            "it is not clear which column holds the documents" if text is None else f"no column is {text!r}"
        )
        raise Damage(None, f"{cause}; pass text= with one of {', '.join(map(brief, names[:HEAD]))}")
    return found[0]


def _with_text(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Give the documents, and the labels if there are any, the names that every caller can count on."""
    if any(isinstance(value, list | dict) for value in table[name]):
        raise Damage(None, f"{brief(name)} holds lists or objects, not text; name another key with text=")
    table[name] = ["" if pd.isna(value) else str(value).strip() for value in table[name]]
    names = {name: "text"}
    if name != "text" and "text" in table:
        names["text"] = "text_"
        while names["text"] in table:
            names["text"] += "_"
    labels = [other for other in table if other != name and other.strip().lower() == "label"]
    if len(labels) == 1:
        names[labels[0]] = "label"
    return table.rename(columns=names).infer_objects()
