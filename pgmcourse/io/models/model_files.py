"""Save and load any model, as a zip file of JSON and arrays. See docs/saving.md."""

import io
import json
import os
import tokenize
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ..._writing import write_whole
from .._label_json import BAD_DATA
from ..files import FormatError, brief, listing, locate, reporting
from ._encoding import Encoder, Functions, decode
from ._values import ARRAY_KINDS

FORMAT, VERSION = "pgmcourse model", 1
MAX_BYTES, MAX_JSON_BYTES = 1_000_000_000, 200_000_000
_CONTENTS = "model.json"
_FOREIGN = "this is not a file from save_model. For BIF, XMLBIF and UAI, use read_network"
# zipfile raises RuntimeError for a password, and NumPy's header reader raises the last two.
_DAMAGE = (
    *BAD_DATA,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    SyntaxError,
    tokenize.TokenError,
)


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a model, a `Pipeline` of models, or a dict or list of them, with all that they have learned.

    A file that is already there is replaced only by a whole new one. A setting that is a function is not
    saved: a warning says how to give it to `load_model`.

    >>> import pathlib, tempfile
    >>> from pgmcourse.text import BagOfWords
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_model(BagOfWords().fit(["to be or not"]), path := pathlib.Path(folder, "bag.zip"))
    ...     load_model(path).vocabulary_
    {'be': 0, 'not': 1, 'or': 2, 'to': 3}
    """
    if isinstance(model, str | os.PathLike):
        raise TypeError("the model comes first: save_model(model, path)")
    path, encoder = Path(path).expanduser(), Encoder()
    data = encoder.encode(model)
    functions = {name: getattr(each, "__name__", "a function") for name, each in encoder.functions.items()}
    contents = {"format": FORMAT, "version": VERSION, "functions": functions, "model": data}
    with reporting(path):
        packed = _packed(json.dumps(contents, separators=(",", ":")).encode(), encoder.arrays)
        _unpacked(packed, encoder.functions)  # a file that would not open must not replace one that does
    write_whole(path, packed.getvalue())
    if functions:
        warnings.warn(f"{path} was saved without its functions. {_how_to_pass(functions)}", stacklevel=2)


def load_model(path: str | os.PathLike[str], *, functions: Functions | None = None) -> Any:
    """Read what `save_model` wrote, in this release or an earlier one. No code in the file is ever run.

    `functions` gives back the settings that were functions, by the names that `save_model` warned of.

    >>> import pathlib, tempfile
    >>> from pgmcourse.datasets import load_network
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_model(load_network("asia"), path := pathlib.Path(folder, "asia.zip"))
    ...     load_model(path)
    BayesianNetwork(8 variables, 8 edges, 18 parameters)
    """
    if not isinstance(functions := functions or {}, dict) or not all(map(callable, functions.values())):
        raise TypeError("functions must be a dict from the names of settings to functions")
    path = locate(path)
    with reporting(path), path.open("rb") as file:
        _require_room(path.stat().st_size)
        start = file.read(2)
        if start != b"PK":
            raise FormatError(None, _FOREIGN if start else "the file is empty")
        return _unpacked(file, functions)


def _packed(contents: bytes, arrays: list[np.ndarray]) -> io.BytesIO:
    _require_room(len(contents) + sum(array.nbytes for array in arrays), len(contents))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_CONTENTS, "w") as member:
            member.write(contents)
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w") as member:
                npy.write_array(member, array, (1, 0), allow_pickle=False)
    return packed


def _unpacked(file: IO[bytes], functions: Functions) -> Any:
    try:
        with zipfile.ZipFile(file) as archive:
            unread = {member.filename: member for member in archive.infolist()}
            if _CONTENTS not in unread:
                raise FormatError(None, _FOREIGN)
            _require_room(sum(member.file_size for member in unread.values()), unread[_CONTENTS].file_size)

            def take(name: str) -> bytes:
                """Each member is read once, and only to its stated size, so the limit holds."""
                if (member := unread.pop(name)).compress_type not in (
                    zipfile.ZIP_STORED,
                    zipfile.ZIP_DEFLATED,
                ):
                    raise ValueError(f"{name} is compressed in an unknown way")
                with archive.open(member) as stream:
                    return stream.read(member.file_size)

            contents = json.loads(take(_CONTENTS))
            _check_heading(contents, functions)
            return decode(contents["model"], lambda number: _array(take(f"{number}.npy")), functions)
    except FormatError:
        raise
    except _DAMAGE as error:
        cause = f"it lacks {brief(error.args[0])}" if isinstance(error, KeyError) else f"{error!s:.200}"
        raise FormatError(None, f"the saved model is damaged or incomplete ({cause})") from None


def _check_heading(contents: Any, functions: Functions) -> None:
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise FormatError(None, _FOREIGN)
    if contents["version"] > VERSION:
        versions = f"it is in format {brief(contents['version'])}, and this release reads up to {VERSION}"
        raise FormatError(None, f"{versions}. Upgrade pgmcourse")
    if contents["functions"].keys() - functions.keys():
        raise FormatError(
            None, f"the model uses functions, which no file holds. {_how_to_pass(contents['functions'])}"
        )
    if unused := functions.keys() - contents["functions"].keys():
        raise FormatError(None, f"the model has no function for {listing(sorted(unused))}")


def _array(content: bytes) -> np.ndarray:
    """Unlike `np.load`, it sets no memory aside on the word of the header."""
    npy.read_magic(stream := io.BytesIO(content))
    shape, by_columns, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in ARRAY_KINDS:
        raise ValueError(f"an array holds {dtype}, and not numbers or text")
    values = np.frombuffer(content, dtype, offset=stream.tell()).astype(dtype.newbyteorder("="))
    return values.reshape(shape, order="F" if by_columns else "C")


def _require_room(total: int, json_bytes: int = 0) -> None:
    if total > MAX_BYTES:
        raise FormatError(None, f"the model is over the limit of {MAX_BYTES // 10**6:,} MB")
    if json_bytes > MAX_JSON_BYTES:
        raise FormatError(None, f"the labels and settings are over the limit of {MAX_JSON_BYTES // 10**6} MB")


def _how_to_pass(functions: dict[str, str]) -> str:
    pairs = ", ".join(f"{brief(setting)}: {name!s:.60}" for setting, name in functions.items())
    return f"Pass them again: load_model(path, functions={{{pairs}}})"
