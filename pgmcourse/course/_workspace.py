"""A learner's own copy of the course, and the manifest that tells their edits from our updates."""

import itertools
import json
from dataclasses import dataclass, field
from pathlib import Path

from .. import __version__
from .._writing import write_whole
from ._content import content_root, notebooks_in
from ._errors import CourseError
from ._fingerprint import Fingerprint, fingerprint
from ._ownership import signature

MANIFEST = ".pgmcourse.json"
START_PAGE = "lectures/00_start_here.ipynb"
DEFAULT_WORKSPACE = Path("pgm-workspace")
# What the course keeps for itself in a workspace. Deleting it loses no work.
STATE_FOLDER = ".pgmcourse"
_FORMAT = 1
# The first release recorded no extras. This has those of its notebooks, by the start of their text's hash.
_FIRST_EXTRAS = Path(__file__).with_name("_first_extras.json")


@dataclass
class Changes:
    """What `init_workspace` did, as paths within the workspace."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    # Of the edited files: those with a newer version, those with no record of the version that they began
    # from, and those whose current version has just been put beside them, with its path.
    outdated: list[str] = field(default_factory=list)
    unrecorded: list[str] = field(default_factory=list)
    beside: dict[str, str] = field(default_factory=dict)


def workspace_around(folder: Path) -> Path | None:
    """The workspace that `folder` is, or lies in."""
    place = folder.resolve()
    return next((each for each in (place, *place.parents) if (each / MANIFEST).is_file()), None)


def is_own(workspace: Path) -> bool:
    """Whether this user ran `init` on it, here."""
    try:
        owner = json.loads((workspace / MANIFEST).read_bytes())["owner"]
    except (OSError, KeyError, TypeError, ValueError):
        return False
    return bool(owner) and owner == signature(workspace)


def init_workspace(folder: Path, source: Path | None = None, *, newer: bool = False) -> Changes:
    """Copy in what is missing. Replace a file only if it is an older one of ours, with nothing added.

    With `newer`, an edited file that the course has since changed gets the new version beside it.
    """
    source = source or content_root()
    _require_room(folder, source)
    recorded, changes = _read_manifest(folder), Changes()
    for name, original in _shipped(source).items():
        copy, ours = folder / name, fingerprint(original)
        theirs = fingerprint(copy) if copy.exists() else None
        given = recorded.get(name)
        if theirs and theirs not in (ours, given):
            changes.edited.append(name)
            if given and given.text == ours.text:
                continue
            if theirs.text != ours.text:
                if not newer:
                    (changes.outdated if given else changes.unrecorded).append(name)
                    continue
                changes.beside[name] = _place_beside(folder, name, replaceable=(ours, given))
                _copy(original, folder / changes.beside[name])
        elif theirs != ours:
            _copy(original, copy)
            (changes.added if theirs is None else changes.updated).append(name)
        recorded[name] = ours
    _write_manifest(folder, recorded)
    return changes


def on_offer(folder: Path, source: Path | None = None) -> dict[str, list[str]]:
    """The files that `init --newer` would bring: those that are `missing`, and those that are `outdated`."""
    recorded = _read_manifest(folder)
    offer: dict[str, list[str]] = {"missing": [], "outdated": []}
    for name, original in _shipped(source or content_root()).items():
        if not (folder / name).exists():
            offer["missing"].append(name)
        elif name in recorded and recorded[name].text != fingerprint(original).text:
            offer["outdated"].append(name)
    return offer


def _shipped(source: Path) -> dict[str, Path]:
    notebooks = [*notebooks_in(source / "lectures"), *notebooks_in(source / "exercises")]
    pages = [source / "docs" / name for name in ("notation.md", "glossary.md")]
    return {path.relative_to(source).as_posix(): path for path in [*notebooks, *filter(Path.exists, pages)]}


def _require_room(folder: Path, source: Path) -> None:
    place = folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file: name a folder for the workspace")
    if place == source.resolve():
        raise CourseError(f"{folder} holds the course's originals: name another folder for the workspace")
    # A terminal from JupyterLab's launcher starts in the folder on show, where `init .` is an easy slip.
    is_part = place.name.partition("-new")[0] in ("lectures", "exercises", "docs")
    if is_part and (place.parent / MANIFEST).exists() and not (place / MANIFEST).exists():
        raise CourseError(f"{place} is a part of the workspace {place.parent}: name that folder instead")


def _copy(original: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    write_whole(copy, original.read_bytes())


def _place_beside(folder: Path, name: str, replaceable: tuple[Fingerprint | None, ...]) -> str:
    """Where a new version can go without covering any work, such as `exercises-new/03_name.ipynb`."""
    # In a folder of its own `grade` does not see it, and at the same depth its links to `../` still work.
    parent, file = name.split("/")
    places = (f"{parent}-new{n if n > 1 else ''}/{file}" for n in itertools.count(1))
    return next(p for p in places if not (folder / p).exists() or fingerprint(folder / p) in replaceable)


def _read_manifest(folder: Path) -> dict[str, Fingerprint]:
    first = json.loads(_FIRST_EXTRAS.read_bytes())
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > _FORMAT:
            raise CourseError(f"{folder} was made by a newer pgmcourse: upgrade this one to open it")
        extras = dict(manifest.get("extras", {}))
        return {
            name: Fingerprint(text, extras.get(name, first.get(text[:16], "")))
            for name, text in dict(manifest["files"]).items()
        }
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        # Without a record, every file that differs from ours counts as edited, which loses nothing.
        return {}


def _write_manifest(folder: Path, recorded: dict[str, Fingerprint]) -> None:
    manifest = {
        "format": _FORMAT,
        "pgmcourse": __version__,
        "owner": signature(folder),
        "files": {name: recorded[name].text for name in sorted(recorded)},
        "extras": {name: recorded[name].extras for name in sorted(recorded)},
    }
    write_whole(folder / MANIFEST, (json.dumps(manifest, indent=1) + "\n").encode())
