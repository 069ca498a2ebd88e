"""Whose each file is, from the names that people and learning platforms give to files and folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ...checks._catalogue import set_names
from .._errors import CourseError
from ._entries import Entry, entries_in

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_.*")
_BLACKBOARD = re.compile(r"(?P<owner>.*_(?P<name>[^_]+))_attempt_\d{4}(-\d\d){5}(?P<rest>.*)")
# Short numbers are not taken for ids, or hw_3_1_ann and hw_3_2_bob would be one student.
_CANVAS = re.compile(
    r"((?P<name>\w+?)_)??(?P<late>LATE_)?(?P<id>[1-9]\d{2,}|anon_[^_]+)_(\d+_.+|text\.html|link\.html)"
)
_OWN_FOLDERS = {"exercises", "lectures", "docs"}


@dataclass(frozen=True)
class Student:
    """Equal students are one person. `id` is a platform's, and `home` the path that a name was taken from."""

    name: str
    id: str = ""
    home: Path | None = None


@dataclass(frozen=True)
class Submission:
    """One file. An `absent` student gets an empty one. A `stranger` matches nobody on the roster."""

    student: Student
    entry: Entry
    late: bool = False
    absent: bool = False
    stranger: bool = False
    notes: tuple[str, ...] = ()


def find_submissions(
    paths: Iterable[Path],
    skip: Callable[[Path], bool] = lambda _: False,
    *,
    roster: Path | None = None,
    layout: str | None = None,
) -> list[Submission]:
    """Every file to grade, once each. No two students have the same name."""
    found: dict[tuple[Path, int], Submission] = {}
    for given in paths:
        entries = [entry for entry in entries_in(given) if not skip(entry.path)]
        if not entries:
            raise CourseError(f"{given} holds no files to grade")
        depth, usernames = _wrapping(entries, given), _blackboard_usernames(entries)
        copies: defaultdict[Path, int] = defaultdict(int)  # a zip can hold one name twice
        for entry in _without_receipts(entries):
            submission = _from_platform(entry, usernames) or Submission(_from_path(entry, depth), entry)
            copies[entry.path] += 1
            found.setdefault((entry.path.resolve(), copies[entry.path]), submission)
    return _told_apart(list(found.values()))


def _from_platform(entry: Entry, usernames: dict[str, str]) -> Submission | None:
    # Outermost first, since students choose the names inside their own uploads.
    for part in entry.parts:
        if found := _BLACKBOARD.fullmatch(part):
            name = usernames.get(found["owner"], found["name"])
            return Submission(Student(name, name), entry)
        if found := _MOODLE.fullmatch(part):
            return Submission(Student(found["name"], found["id"]), entry)
        if (found := _CANVAS.fullmatch(part)) and (found["name"] or "anon" in found["id"]):
            return Submission(Student(found["name"] or found["id"], found["id"]), entry, bool(found["late"]))
    return None


def _blackboard_usernames(entries: list[Entry]) -> dict[str, str]:
    """A username may hold an underscore, so only the attempt's receipt says for sure where it starts."""
    matches = [
        (found, entry) for entry in entries for part in entry.parts if (found := _BLACKBOARD.fullmatch(part))
    ]
    owners, usernames = {found["owner"] for found, _ in matches}, {}
    assignments = {found["owner"].removesuffix(found["name"]) for found, _ in matches}
    for owner in owners:  # without a receipt, the shortest start that any file has is the assignment
        usernames[owner] = owner.removeprefix(min(filter(owner.startswith, assignments), key=len))
    for found, entry in matches:
        with suppress(OSError):
            heading = (
                entry.read().partition(b"\n")[0] if found["rest"] == ".txt" and entry.size < 1e6 else b""
            )
            for name in re.findall(r"\(([^()]+)\)", heading.decode(errors="replace")):
                if found["owner"].endswith(f"_{name}"):
                    usernames[found["owner"]] = name
    return usernames


def _without_receipts(entries: list[Entry]) -> list[Entry]:
    """Blackboard adds a text file to each attempt. It is kept only where nothing was uploaded."""
    matches = [next(filter(None, map(_BLACKBOARD.fullmatch, entry.parts)), None) for entry in entries]
    uploaded = {found["owner"] for found in matches if found and found["rest"] != ".txt"}
    return [
        entry
        for entry, found in zip(entries, matches, strict=True)
        if not (found and found["rest"] == ".txt" and found["owner"] in uploaded)
    ]


def _wrapping(entries: list[Entry], given: Path) -> int:
    """How many outer folders merely wrap the class, as when a folder is zipped."""
    depth = 0
    while len(entries) > 1 and len({entry.parts[depth] for entry in entries}) == 1:
        if any(len(entry.parts) == depth + 1 for entry in entries):
            break
        folders = {entry.parts[depth + 1] for entry in entries if len(entry.parts) > depth + 2} - _OWN_FOLDERS
        if len(folders) < 2 and (depth or given.is_dir()):
            break
        depth += 1
    return depth


def _from_path(entry: Entry, depth: int) -> Student:
    """The folder that holds a student's files; failing that, the file's own name."""
    *folders, file = entry.parts[depth:]
    if folders and folders[0] != "exercises":
        return Student(folders[0])
    path = entry.path.absolute().parent.resolve() / entry.path.name
    if path.parent.name == "exercises" and (folders or path.name[:2] in {name[:2] for name in set_names()}):
        path = path.parent.parent
    elif path.stem in set_names():
        path = path.parent
    else:
        return Student(PurePosixPath(file).stem, home=path)
    return Student(path.name.removesuffix(".zip"), home=path)


def _told_apart(submissions: list[Submission]) -> list[Submission]:
    """Different people with one name get their ids, or the folders above theirs, added to it."""
    namesakes: defaultdict[str, dict[Student, None]] = defaultdict(dict)
    for submission in submissions:
        namesakes[submission.student.name][submission.student] = None
    renamed: dict[Student, Student] = {}
    for name, students in namesakes.items():
        hints = [each.id or (each.home.parent.name if each.home else "") for each in students]
        if not all(hints) or len(set(hints)) < len(hints):
            hints = [each.id or str(each.home or "folder") for each in students]
        if len(students) > 1:
            renamed |= {
                s: replace(s, name=f"{name} ({hint})") for s, hint in zip(students, hints, strict=True)
            }
    return [replace(each, student=renamed.get(each.student, each.student)) for each in submissions]
