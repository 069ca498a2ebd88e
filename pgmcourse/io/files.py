"""Between a path and its content: gzip, the size limit and decoding."""

import codecs
import errno
import gzip
import os
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from io import BufferedIOBase
from pathlib import Path

from .._writing import write_whole

MAX_BYTES = 64_000_000
TOO_LONG = f"the text is over the limit of {MAX_BYTES // 10**6} MB"


class FormatError(ValueError):
    """What is wrong with a file, and where. The caller, who knows the file's name, adds it."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line

    def below(self, lines: int) -> "FormatError":
        """The same damage, found in a text that has so many lines above it."""
        return FormatError(self.line and self.line + lines, str(self))

    def in_file(self, path: Path) -> str:
        return f"{path}, line {self.line}: {self}" if self.line else f"{path}: {self}"


@contextmanager
def reporting(path: Path) -> Iterator[list[FormatError]]:
    """Name the file in any error. What is put in the list is issued as warnings, if the reading succeeds."""
    pending_warnings: list[FormatError] = []
    try:
        yield pending_warnings
    except FormatError as damage:
        raise ValueError(damage.in_file(path)) from None
    for warning in pending_warnings:
        warnings.warn(warning.in_file(path), stacklevel=4)


def brief(text: object) -> str:
    """A quotation that stays short, however long the file made it."""
    shown = repr(text)
    return shown if len(shown) <= 80 else f"{shown[:77]}..."


def listing(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(brief, every[:most])) + more


def locate(path: str | os.PathLike[str], *, allow_folder: bool = False) -> Path:
    """The path to read. If nothing is there, the error says where it looked and what is near."""
    path = Path(path).expanduser()
    if path.is_dir() and not allow_folder:
        raise IsADirectoryError(errno.EISDIR, "this is a folder; name one file in it", str(path))
    if path.exists():
        return path
    advice = "" if path.is_absolute() else f" Paths start in the folder {Path.cwd().name!r}."
    if near := _near(path):
        advice += f" Did you mean {near.as_posix()!r}?"
    elif any(letter < " " for letter in str(path)):
        advice += " Write / for each backslash in the path."
    else:
        advice += " Put it there (in JupyterLab, drag it into the file browser), or correct the path."
    error = FileNotFoundError(
        f"there is no {path.name!r} in {os.path.normpath(path.absolute().parent)}.{advice}"
    )
    error.errno = errno.ENOENT
    raise error


def _near(path: Path) -> Path | None:
    """The same path from one folder up or down, or else a like name in the same folder."""
    for other in (Path(*path.parts[1:]), ".." / path):
        if not path.is_absolute() and other.name and os.path.exists(other):  # noqa: PTH110 (it never raises)
            return other
    try:
        names = {other.name.lower(): other for other in path.parent.iterdir()}
    except OSError:
        return None
    return next((names[name] for name in get_close_matches(path.name.lower(), names, 1, 0.75)), None)


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    return (Path(path.stem) if is_gzip(path) else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if is_gzip(path) else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(None, f"it is not a whole gzip file: {error}") from None


def read_bytes(path: Path, *, allow_empty: bool = False) -> bytes:
    with opened(path) as file:
        content = file.read(MAX_BYTES + 1)  # a small archive can unpack to any size
    if len(content) > MAX_BYTES:
        raise FormatError(None, TOO_LONG)
    if not allow_empty and (not content or content.isspace()):
        raise FormatError(1, "the file is empty")
    return content


def decode(content: bytes) -> str:
    """UTF-8 text, with every kind of line ending as a line feed."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(line, "this is not UTF-8 text; save the file as UTF-8") from None


def decode_any(content: bytes, encoding: str | None) -> str:
    """Text in `encoding`, or else in Unicode, with every kind of line ending as a line feed."""
    name = encoding or ("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8")
    advice = "save it as UTF-8 (in Excel, as 'CSV UTF-8'), or pass its encoding="
    try:
        text = content.decode(name)
    except LookupError:
        raise FormatError(None, f"there is no encoding {name!r}; pass another encoding=") from None
    except UnicodeDecodeError as error:
        cause = f"this is not {name} text; {advice}, which is 'cp1252' for Windows in Western languages"
        raise FormatError(content.count(b"\n", 0, error.start) + 1, cause) from None
    if "\0" in text:
        raise FormatError(None, f"this is not a text file; {advice}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encode(lines: Iterable[str]) -> bytearray:
    """UTF-8 text that is short enough to be read again."""
    content = bytearray()
    for line in lines:
        content += f"{line}\n".encode()
        if len(content) > MAX_BYTES:
            raise FormatError(None, TOO_LONG)
    return content


def write_bytes(path: Path, content: bytes | bytearray) -> None:
    if is_gzip(path):
        content = gzip.compress(content, mtime=0)  # with no time stamp, equal networks give equal bytes
    write_whole(path, content)
