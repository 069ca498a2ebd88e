"""A folder of text files, one document in each."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from ..files import MAX_BYTES, TOO_LONG, FormatError, decode_any, listing, read_bytes, suffix_of

MAX_FILES = 200_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_MEDIA = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|webp|heic|ico|svg|mp[34]|m4a|wav|flac|ogg|mov|avi|mkv|webm)")
# Known by name, since they may be too large to open, or their markup would be taken for words.
_NOT_PLAIN = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|pages|epub|rtf|html?|e?ps|ipynb"
    r"|zip|tar|tgz|7z|rar|bz2|xz|exe|dmg|np[yz]|pkl|parquet|sqlite)"
)


def read_folder(folder: Path, encoding: str | None, skip: list[str]) -> pd.DataFrame:
    paths, others, size = {}, {}, 0
    # Sizes first, so that too much is refused before it is read.
    for count, path in enumerate(_files(folder, frozenset()), 1):
        if count > MAX_FILES:
            raise FormatError(None, f"it has over {MAX_FILES:,} files, the limit")
        name = path.relative_to(folder).as_posix()
        if _MEDIA.fullmatch(suffix_of(path)) or any(name == one or fnmatchcase(name, one) for one in skip):
            continue
        if _NOT_PLAIN.fullmatch(suffix_of(path)):
            others[name] = f"*{path.suffix}"
        else:
            paths[name] = path
            if (size := size + path.stat().st_size) > MAX_BYTES:
                raise FormatError(None, TOO_LONG)
    if others:
        cause = f"{len(others):,} file(s) are not plain text: {listing(others)}; save each as a .txt file"
        raise FormatError(
            None, f"{cause}, or pass skip={sorted({*skip, *others.values()})} to leave them out"
        )
    if not paths:
        raise FormatError(None, "the folder has no files of text")

    records, size = [], 0
    for name, path in paths.items():
        try:
            content = read_bytes(path, allow_empty=True)
            text = decode_any(content, encoding).strip()
        except FormatError as damage:
            raise FormatError(None, f"{name}: {damage}. To leave it out, pass skip={[*skip, name]}") from None
        if (size := size + len(content)) > MAX_BYTES:  # gzip undone
            raise FormatError(None, TOO_LONG)
        records.append({"name": name, "label": name.split("/")[0] if "/" in name else None, "text": text})
    return pd.DataFrame(records).dropna(axis="columns", how="all")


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
