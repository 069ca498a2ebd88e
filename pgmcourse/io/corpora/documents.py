"""Collections of documents: a folder, a text file, a table or JSON Lines."""

import json
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from ..files import FormatError, brief, locate, reporting, suffix_of
from ..tables.grid import HEAD, MAX_CELLS, NO_HEADER, TOO_MANY_CELLS, looks_like_data
from ..tables.options import Options, as_cells
from ..tables.table_files import TABLES, read_cells, read_source, require_suffix, row_names
from ..tables.values import is_number, is_phrase, meanings
from ._dated import with_dates
from ._folders import read_folder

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
    missing: str | float | Iterable[str | float] = (),
    header: int | None = None,
    columns: Sequence[str] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    types: Mapping[str, type] | None = None,
    skip: Collection[int | str] = (),
    keep: Collection[int] = (),
) -> pd.DataFrame:
    """Documents, one in each row, with their words in the column `text`.

    - A folder has a document in each file, with its `name`, and its subfolder as its `label`. Pictures,
      sound and video are passed over. Any other file must be plain text, or in `skip`, as ["*.pdf"].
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
    holes = as_cells(missing)
    options = Options(sheet, header, columns, sep, decimal, types or {}, skip or (), keep or (), holes)
    with reporting(path):
        documents, lines = _read(path, text, per, options, encoding)
        return with_dates(documents, lines, date, day_first, options.types)


def is_plain(path: Path) -> bool:
    return not path.is_dir() and suffix_of(path) in _PLAIN


def _read(
    path: Path, text: str | None, per: str | None, options: Options, encoding: str | None
) -> tuple[pd.DataFrame, Sequence[int] | None]:
    """The documents and, for a table, the line of each."""
    as_table = text is not None or options != Options(skip=options.skip if path.is_dir() else ())
    if per and (as_table or not is_plain(path)):
        raise FormatError(None, "per= is only for one file of plain text, with no options for a table")
    if path.is_dir():
        if as_table:
            raise FormatError(
                None, "a folder has no columns; its options are encoding=, skip= and date='name'"
            )
        return read_folder(path, encoding, list(map(str, options.skip))), None
    require_suffix(path, list(dict.fromkeys(TABLES + _PLAIN + _JSON_LINES)))
    source = read_source(path, encoding)
    if isinstance(source, str) and suffix_of(path) in _JSON_LINES:
        table = _records(source)
        lines = [line for line, content in enumerate(source.split("\n"), 1) if content.strip()]
        return _with_text(table, _text_column(table, text)), lines
    if isinstance(source, str) and suffix_of(path) in _PLAIN and not as_table:
        pieces = [piece.strip() for piece in re.split(_BREAKS[per or "line"], source) if piece.strip()]
        if not pieces:
            raise FormatError(1, "the file is empty")
        if per or not _is_table(pieces[:HEAD]):
            return pd.DataFrame({"text": pieces}), None

    cells, options = read_cells(source, options)
    if options.header is None and options.columns is None:
        _require_header(cells, text)
    name = _text_column(cells, text)
    if "" in cells and text is None and cells[""].map(is_phrase).mean() > cells[name].map(is_phrase).mean():
        cause = f"column 1 has no name, and may hold the documents; name it, or pass text={name!r}"
        raise FormatError(cells.index.name, cause)
    others = {other: meanings(cells[other], options) for other in cells if other not in (name, "")}
    kept = {c: list(map(others[c].get, cells[c])) if c in others else list(cells[c]) for c in cells if c}
    return _with_text(pd.DataFrame(kept, row_names(cells), dtype=object), name), list(cells.index)


def _is_table(lines: list[str]) -> bool:
    """Whether plain text has columns after all: tabs in most lines, or a header that names the text."""
    names = re.split(r'["\s]*[,;\t]["\s]*', lines[0].strip('"').lower()[:1000])
    named = len(names) > 1 and not _NAMES.isdisjoint(names) and not any(map(is_phrase, names))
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
            raise FormatError(line, cause) from None
        if not isinstance(record, dict):
            raise FormatError(
                line, f'each line must be an object, such as {{"text": "..."}}, not {brief(record)}'
            )
        records.append(record)
        names.update(record)
        if len(records) * len(names) > MAX_CELLS:
            raise FormatError(line, TOO_MANY_CELLS)
    if not names:
        raise FormatError(1, "the file is empty")
    return pd.DataFrame(records, dtype=object)  # or else a message 123 beside a null would become 123.0


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("it has the same key twice")
    return record


def _require_header(cells: pd.DataFrame, text: str | None) -> None:
    """Never take the first document for the header in silence."""
    names = [name for name in cells if name]
    known = _NAMES | {"label", (text or "text").strip().lower()}
    if known.isdisjoint(map(str.lower, names)):
        line = cells.index.name
        example = ", such as columns=['label', 'text']" if len(names) == 2 else ""
        advice = f"if it is the header, pass header={line}; {NO_HEADER}{example}"
        sentence = any(is_phrase(name) or name[-1] in ".!?" for name in names)
        if sentence or len(names) == 1 or any(looks_like_data(cells[name]) for name in names):
            raise FormatError(line, f"{brief(names)} looks like data; {advice}; plain text needs per='line'")
        # Over numbers, or over labels that recur, a word that is not among them is a name.
        if len(names) == 2 and not any(
            all(map(is_number, cells[name])) or 2 * cells[name].nunique() <= len(cells) for name in names
        ):
            raise FormatError(line, f"{brief(names)} may be the header or a document; {advice}")


def _text_column(table: pd.DataFrame, text: str | None) -> str:
    names = [name for name in table if name]
    wanted = "text" if text is None else text.strip().lower()
    if text is not None and text in names:
        return text
    found = [name for name in names if name.strip().lower() == wanted]
    if not found and text is None:
        prose = [name for name in names if table[name].map(is_phrase).mean() >= 0.5]
        named = [name for name in names if name.strip().lower() in _NAMES]
        # A "review" that holds only stars is no match for the prose beside it.
        found = [name for name in named if name in prose] or named + prose or names
    if len(found) != 1:
        cause = (
            "it is not clear which column holds the documents" if text is None else f"no column is {text!r}"
        )
        raise FormatError(None, f"{cause}; pass text= with one of {', '.join(map(brief, names[:HEAD]))}")
    return found[0]


def _with_text(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Give the documents, and the labels if there are any, the names that every caller can count on."""
    if any(isinstance(value, list | dict) for value in table[name]):
        raise FormatError(
            None, f"{brief(name)} holds lists or objects, not text; name another key with text="
        )
    table[name] = ["" if pd.isna(value) else str(value).strip() for value in table[name]]
    names = {name: "text"}
    if name != "text" and "text" in table:
        names["text"] = "text_"
        while names["text"] in table:
            names["text"] += "_"
    labels = [other for other in table if other != name and other.strip().lower() == "label"]
    if len(labels) == 1:
        names[labels[0]] = "label"
    return pd.DataFrame({names.get(other, other): _typed(table[other]) for other in table})


def _typed(column: pd.Series) -> pd.Series:
    """Whole numbers with holes must not become floats, which cannot tell long ids apart."""
    if column.hasnans and pd.api.types.infer_dtype(column) in ("integer", "integer-na"):
        return column.astype("Int64") if column.dropna().abs().max() < 2**63 else column
    return pd.Series(column.tolist(), column.index)
