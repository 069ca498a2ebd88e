"""Find the course's own notebooks."""

from collections.abc import Callable
from pathlib import Path

from .._locations import content_root
from ._errors import CourseError


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def lectures(root: Path | None = None) -> list[Path]:
    """Every lecture, without the start page."""
    pages = notebooks_in((root or content_root()) / "lectures")
    return [path for path in pages if not path.name.startswith("00")]


def find_lecture(wanted: str, root: Callable[[], Path] = content_root) -> Path:
    """A lecture by its number or name, or any notebook by its path."""
    if Path(wanted).is_file():
        return Path(wanted)
    known = lectures(root())
    for path in known:
        if wanted.zfill(2) in (path.name[:2], path.stem, path.name):
            return path
    if wanted.isdigit() and known:
        raise CourseError(f"there is no lecture {wanted}: they run from 01 to {known[-1].name[:2]}")
    raise CourseError(f"{wanted} is neither a notebook file nor the number of a lecture")


def folder_of_sets() -> Path:
    """The nearest folder that has `solutions/`: an instructor's own, or the course's repository."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if any(folder.glob("solutions/*.ipynb")):
            return folder
    try:
        return checkout()
    except CourseError:
        raise CourseError("found no solutions/ here: start a set with pgmcourse new NAME") from None


def checkout() -> Path:
    """The source tree that the authors' commands work on: the one that we are in, or were run from."""
    for folder in (Path.cwd(), *Path.cwd().parents, content_root()):
        if folder.name != "_content" and (folder / "solutions").is_dir() and (folder / "lectures").is_dir():
            return folder
    raise CourseError("found no folder with lectures/ and solutions/: run this in the course's repository")
