"""Know the pages that the grader wrote, and clear them out of a folder that is used again."""

import re
from datetime import datetime
from itertools import count
from pathlib import Path

# An editor may add lines above the tag, or write it in its own way.
_MARK = re.compile(rb"""<meta\s+(name=["']?generator["']?\s+)?content=["']pgmcourse grade["']""", re.I)
_HEAD_BYTES = 4096
_SUBFOLDER = re.compile(r"earlier-pages-\d{4}-\d\d-\d\d(-\d+)?")


def is_our_page(path: Path) -> bool:
    """One that was set aside is known by its folder, and so even inside a zip."""
    return (path.suffix == ".html" and bool(_SUBFOLDER.fullmatch(path.parent.name))) or _has_mark(path)


def earlier_pages(folder: Path) -> list[Path]:
    """A link is the user's own, wherever it leads."""
    return [path for path in sorted(folder.iterdir()) if not path.is_symlink() and _has_mark(path)]


def place_for(pages: list[Path]) -> Path:
    """A subfolder that does not exist yet, named for the day on which these pages were last written."""
    day = datetime.fromtimestamp(max(page.stat().st_mtime for page in pages)).date()
    places = (pages[0].with_name(f"earlier-pages-{day}" + f"-{n}" * (n > 1)) for n in count(1))
    return next(place for place in places if not (place.exists() or place.is_symlink()))


def set_aside(pages: list[Path], place: Path) -> None:
    place.mkdir()
    for page in pages:
        page.rename(place / page.name)


def _has_mark(path: Path) -> bool:
    try:
        if path.suffix != ".html" or not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_MARK.search(file.read(_HEAD_BYTES)))
    except OSError:
        return False
