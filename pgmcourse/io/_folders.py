"""A folder of text files, one document in each."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ._files import MAX_BYTES, TOO_LONG, Damage, decode_any, listing, read_bytes, suffix_of

MAX_FILES = 200_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
# Known by name, since they may be too large to open.
_NOT_TEXT = re.compile(
    r"\.(png|jpe?g|gif|bmp|tiff?|webp|heic|ico|pdf|docx?|xlsx?|pptx?|od[tsp]|pages|epub"
    r"|mp[34]|m4a|wav|flac|ogg|mov|avi|mkv|webm|zip|tar|tgz|7z|rar|bz2|xz|exe|dmg|np[yz]|pkl|parquet|sqlite"
    r"|rtf|html?|svg|e?ps|ipynb)"  # their markup would be taken for words
)


def read_folder(folder: Path, encoding: str | None, doubts: list[Damage]) -> pd.DataFrame:
    paths, others, size = [], [], 0
    for path in _files(folder, frozenset()):  # sizes first, so that too much is refused before it is read
        if _NOT_TEXT.fullmatch(suffix_of(path)):
            others.append(path.relative_to(folder).as_posix())
        else:
            paths.append(path)
            size += path.stat().st_size
        if size > MAX_BYTES or len(paths) + len(others) > MAX_FILES:
            raise Damage(
                None, TOO_LONG if size > MAX_BYTES else f"it has over {MAX_FILES:,} files, the limit"
            )
    if not paths and not others:
        raise Damage(None, "the folder has no files")

    records, guesses, size = [], [], 0
    for path in paths:
        name = path.relative_to(folder).as_posix()
        guess: list[Damage] = []
        try:
            content = read_bytes(path, allow_empty=True)
            text = _text(path, content, encoding, guess)
        except Damage as damage:
            raise Damage(None, f"{name}: {damage}") from None
        if (size := size + len(content)) > MAX_BYTES:  # gzip undone
            raise Damage(None, TOO_LONG)
        if text is None:
            others.append(name)
            continue
        guesses += [f"{name}: {doubt}" for doubt in guess]
        records.append({"name": name, "label": name.split("/")[0] if "/" in name else None, "text": text})
    if others:
        cause = f"passed over {len(others):,} file(s) that are not plain text: {listing(sorted(others), 10)}"
        if not records:
            raise Damage(None, f"{cause}. No others are here; save each document as a .txt file")
        doubts.append(Damage(None, f"{cause}. To include a document, save it as a .txt file"))
    if guesses:
        doubts.append(Damage(None, f"{guesses[0]} (files not in Unicode: {len(guesses)})"))
    return pd.DataFrame(records).dropna(axis="columns", how="all")


def _text(path: Path, content: bytes, encoding: str | None, doubts: list[Damage]) -> str | None:
    """None for a binary file. Text in the wrong encoding is an error, so that no document is lost to it."""
    try:
        return decode_any(content, encoding, doubts).strip()
    except Damage:
        if encoding or suffix_of(path) in (".txt", ".md"):
            raise
        return None


def _files(folder: Path, above: frozenset[str]) -> Iterator[Path]:
    if (real := os.path.realpath(folder)) in above:  # a link back to a folder that is being read
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith((".", "~$")) or path.name.endswith("~") or path.name.lower() in _LITTER:
            continue
        if path.is_dir():
            yield from _files(path, above | {real})
        elif path.is_file():
            yield path
