"""Make text that came from a student's files fit to be shown."""

import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

_CELL_FILE = re.compile(r"<ipython-input-[\w-]+>|(?:[^\s'\"(]*[/\\]ipykernel_\d+[/\\])\d+\.py")
_TEMPORARY = re.compile(r"(?<=[/\\])(tmp[a-z0-9_]{8}|pgm-grade-\w+)\b")


def one_line(text: str) -> str:
    """Students' text without line breaks, and without the control codes that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text[:600].split()))


def first_few(items: Sequence[str], most: int, between: str = ", ") -> str:
    if len(items) <= most + 1:  # "and 1 more" is no shorter than the one
        return between.join(items)
    return f"{between.join(items[:most])}{between}and {len(items) - most:,} more"


def without_paths(text: str) -> str:
    """An error message, with the paths of the grader's machine cut down to the names of their files."""

    def last_part(path: re.Match[str]) -> str:
        name = re.split(r"[/\\]", path["rest"])[-1]
        return f"…/{name}" if name else "…"

    return _TEMPORARY.sub("…", _paths_here().sub(last_part, _CELL_FILE.sub("your notebook", text)))


@cache
def _paths_here() -> re.Pattern[str]:
    folders = [Path(each) for each in (sys.prefix, sys.base_prefix, tempfile.gettempdir(), *sys.path)]
    folders.append(Path(__file__).parents[3])
    with suppress(OSError, RuntimeError):
        folders.append(Path.cwd())
        folders.append(Path.home())
    names = {str(form) for each in folders for form in (each.absolute(), each.resolve()) if form.name}
    names |= {name.replace("\\", "\\\\") for name in names}  # as an OSError quotes a path on Windows
    starts = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![\w/.])(?:{starts})(?![\w-])(?P<rest>[^\s'\",:)]*)")
