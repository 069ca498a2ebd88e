"""Downloads that people arranged: which folders are one student's, and which hold a part of the class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from .._workspace import MANIFEST
from ._entries import Entry
from ._names import (
    exercise_names,
    hints_at_a_class,
    names_a_class,
    names_nobody,
    plain,
    run_together,
    telling_words,
)
from .claims import AmbiguousLayout, Claim, Doubt, Owner
from .roster import Roster

_TABLES = (".csv", ".tsv", ".xlsx")
_PAPERWORK = {"roster", "grades", "gradebook", "marks", "class list", "students", "readme"}


@dataclass
class _Folder:
    """A folder or a zip. `inset` is how many parts of an entry's path lead to it."""

    name: str
    path: Path
    inset: int
    files: list[Entry] = field(default_factory=list)
    folders: dict[str, "_Folder"] = field(default_factory=dict)

    @cached_property
    def entries(self) -> list[Entry]:
        return [*self.files, *(entry for folder in self.folders.values() for entry in folder.entries)]

    @cached_property
    def work(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_work]

    @property
    def has_loose_work(self) -> bool:
        return any(entry.is_work for entry in self.files)

    @property
    def is_workspace(self) -> bool:
        return any(entry.in_workspace and len(entry.parts) == self.inset + 2 for entry in self.entries)

    def names_to(self, entry: Entry) -> list[str]:
        """The names on the way to a file. Those inside a workspace tell nothing."""
        names = [*entry.parts[self.inset : -1], _stem(entry)]
        return names[:-2] if entry.in_workspace else names


def from_folder(
    given: Path, entries: list[Entry], layout: str | None, roster: Roster, *, may_stop: bool
) -> list[Claim]:
    """Whose each file is. Unless it `may_stop`, a folder that has two readings is several students'."""
    wrappers = [_tree(given, entries)]
    while len((top := wrappers[-1]).folders) == 1 and not (top.has_loose_work or top.is_workspace):
        wrappers += top.folders.values()
    reader = _Reader(top, layout, roster)
    named = [folder for folder in wrappers if roster.knows(folder.name)]
    home = (named or [folder for folder in wrappers if not names_nobody(folder.name)] or wrappers)[-1]
    if layout == "one":
        return _all_of(wrappers[0], Owner(home.name, home=_resolved(home.path)))
    beside = [claim for folder in wrappers[:-1] for claim in reader.loose_files(folder, ())]
    # At the top of a class, `hw3` and `hw3 (1)` may be two students' files, saved from their emails.
    may_join = (len(top.work) == 1 or reader.depth == 0) and not names_nobody(home.name)
    nameless = _is_one_nameless_file(top) or (may_join and reader.words_in(top) == {()})
    if top.is_workspace or (layout != "files" and (named or nameless) and not reader.known_in(top)):
        return [*beside, *_all_of(top, Owner(home.name, home=_resolved(home.path)))]
    claims = [*beside, *reader.students_in(top, ())]
    if reader.doubts and may_stop:
        raise AmbiguousLayout(*reader.doubts)
    return claims


def from_files(entries: list[Entry]) -> list[Claim]:
    """Files that were named one by one."""
    return [Claim(_owner_of(entry, ()), entry) for entry in entries]


def _tree(given: Path, entries: list[Entry]) -> _Folder:
    root = _Folder(_folder_name(given.resolve()), given, 0)
    for entry in entries:
        folder = root
        for inset, name in enumerate(entry.parts[:-1], 1):
            if name not in folder.folders:
                folder.folders[name] = _Folder(name, entry.path_to(inset), inset)
            folder = folder.folders[name]
        folder.files.append(entry)
    return root


class _Reader:
    """Walks down from the top of one download, with what all of its names have in common."""

    def __init__(self, top: _Folder, layout: str | None, roster: Roster) -> None:
        self.layout, self.roster = layout, roster
        self.doubts: list[Doubt] = []  # about folders that were read as several students'
        self.depth: int | None = None  # of the students' folders, if the user gave it
        if layout and layout.startswith("folders"):
            deepest = max(len(entry.parts) - 1 - top.inset for entry in top.entries)
            self.depth = min(int(layout.partition(":")[2] or 1), deepest)
        # A name that the only notebook has in most folders is the assignment's.
        lone = Counter(_stem(folder.work[0]) for folder in top.folders.values() if len(folder.work) == 1)
        common = (stem for stem, count in lone.items() if count > max(2, len(top.folders) / 2))
        self.usual = {word for stem in common for word in telling_words(stem)}

    def students_in(self, folder: _Folder, above: tuple[str, ...]) -> Iterator[Claim]:
        yield from self.loose_files(folder, above)
        sections = _are_sections(folder)
        for inner in folder.folders.values():
            if inner.is_workspace or self._is_one_students(inner, len(above) + 1, sections):
                yield from _all_of(inner, Owner(inner.name, home=_resolved(inner.path), above=above))
            else:
                yield from self.students_in(inner, (*above, inner.name))

    def loose_files(self, folder: _Folder, above: tuple[str, ...]) -> Iterator[Claim]:
        """Each notebook is a student's, together with any other file of the same name."""
        notebooks = {_stem(entry): entry for entry in folder.files if entry.is_work}
        copies: Counter[Path] = Counter()  # a zip can hold one name twice
        for entry in folder.files:
            is_table = entry.path.suffix.lower() in _TABLES and not notebooks
            if not entry.is_work and (is_table or plain(_stem(entry)) in _PAPERWORK):
                continue
            owner = _owner_of(entry if entry.is_work else notebooks.get(_stem(entry), entry), above)
            copies[entry.path] += 1
            if copies[entry.path] > 1:
                owner = Owner(owner.name, home=entry.path / str(copies[entry.path]), above=above)
            yield Claim(owner, entry)

    def words_in(self, folder: _Folder) -> set[tuple[str, ...]]:
        """For each notebook, the words in its path that could name somebody other than the folder's owner."""
        idle = self.usual | {*plain(folder.name).split(), *run_together(plain(folder.name))}
        paths = (" ".join(" ".join(telling_words(name)) for name in folder.names_to(e)) for e in folder.work)
        return {tuple(dict.fromkeys(word for word in path.split() if word not in idle)) for path in paths}

    def known_in(self, folder: _Folder) -> set[int]:
        """The people on the roster who are named inside the folder, other than by the folder itself."""
        names = {name for entry in folder.work for name in folder.names_to(entry)}
        inside = {person.line for name in names for person in self.roster.named(name)}
        return inside - {person.line for person in self.roster.named(folder.name)}

    def _is_one_students(self, folder: _Folder, depth: int, among_sections: bool) -> bool:
        if self.layout == "files":
            return _is_one_nameless_file(folder) and not folder.folders
        known, words = self.known_in(folder), self.words_in(folder)
        if self.depth is not None and depth >= self.depth:
            for_many = names_a_class(folder.name) or (names_nobody(folder.name) and len(words) > 1)
            return self.roster.knows(folder.name) or not (for_many or len(known) > 1)
        if self.depth is not None and folder.folders:
            return False
        if self.roster.knows(folder.name):
            if not known or len(words) == 1:
                return True
        elif known or among_sections:
            return False
        elif names_nobody(folder.name):
            return _is_one_nameless_file(folder)
        elif len(words) <= 1 and not (len(folder.work) > 1 and hints_at_a_class(folder.name)):
            return True
        self.doubts.append(_doubt(folder, depth))
        return False


def _are_sections(folder: _Folder) -> bool:
    """Whether each folder in it holds only folders, several of them, whose names seldom come twice."""
    sections = [each for each in folder.folders.values() if each.work and not names_nobody(each.name)]
    members = [
        [name for name, inner in each.folders.items() if inner.work and not names_nobody(name)]
        for each in sections
    ]
    names = [name for inside in members for name in inside]
    return (
        bool(sections)
        and not any(each.has_loose_work for each in (folder, *sections))
        and all(len({tuple(telling_words(name)) for name in inside}) > 1 for inside in members)
        and 4 * len(set(names)) > 3 * len(names)
    )


def _is_one_nameless_file(folder: _Folder) -> bool:
    """Whether it has one notebook, and no name inside it could be somebody's."""
    names = (name for entry in folder.entries for name in folder.names_to(entry))
    return len(folder.work) == 1 and not any(map(telling_words, names))


def _doubt(folder: _Folder, depth: int) -> Doubt:
    files = ["/".join(entry.parts[folder.inset :]) for entry in folder.work]
    students = list(dict.fromkeys(folder.names_to(entry)[0] for entry in folder.work))
    together = "folders" if depth == 1 else f"folders:{depth}"
    apart = f"folders:{depth + 1}"
    if len(students) == 1 or not any(inner.work for inner in folder.folders.values()):
        students, apart = [file.removesuffix(".ipynb") for file in files], "files"
    return Doubt(folder.path, folder.name, files, students, together, apart)


def _all_of(folder: _Folder, owner: Owner) -> list[Claim]:
    return [Claim(owner, entry) for entry in folder.entries]


def _owner_of(entry: Entry, above: tuple[str, ...]) -> Owner:
    """A loose file has its student's name, unless it still has the exercise's."""
    path = _resolved(entry.path)
    as_released = _stem(entry) in exercise_names()
    if path.parent.name == "exercises" and (as_released or (path.parent.parent / MANIFEST).is_file()):
        return Owner(_folder_name(path.parent.parent), home=path.parent.parent, above=above[:-2])
    if as_released:
        return Owner(_folder_name(path.parent), home=path.parent, above=above[:-1])
    return Owner(_stem(entry), home=path, above=above)


def _stem(entry: Entry) -> str:
    return PurePosixPath(entry.parts[-1]).stem


def _folder_name(path: Path) -> str:
    return path.stem if path.suffix.lower() == ".zip" else path.name


def _resolved(path: Path) -> Path:
    """Links to one file from two places stay two places."""
    return path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name
