"""What a download's names say about whose each file is, before any roster is asked."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .._errors import CourseError
from ._entries import Entry


@dataclass(frozen=True)
class Owner:
    """Equal owners are one person: a platform gave them one id, or their files have one `home`."""

    name: str
    id: str = ""
    platform: str = ""
    home: Path | None = None
    above: tuple[str, ...] = field(default=(), compare=False)  # the folders between the class and `home`
    full_name: str = field(default="", compare=False)  # where `name` is a username


@dataclass(frozen=True)
class Claim:
    owner: Owner
    entry: Entry
    late: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Doubt:
    """Two readings of some files: all are `student`'s, or each of `students` has their own."""

    place: Path
    student: str
    files: list[str]
    students: list[str]
    together: str  # the --layout that chooses each reading
    apart: str


class AmbiguousLayout(CourseError):
    """The wrong reading could give a student another's mark."""

    def __init__(self, doubt: Doubt, *others: Doubt) -> None:
        also = "; ".join(f"{each.student!r} with {some(each.files, 2)}" for each in others[:10])
        also += f"; and {len(others) - 10} more" * (len(others) > 10)
        super().__init__(
            f"cannot tell whose files are in {doubt.place}. "
            f"If one student, {doubt.student!r}, handed in {some(doubt.files)}, "
            f"pass --layout {doubt.together}. "
            f"If {some(doubt.students)} are different students, pass --layout {doubt.apart}. "
            + f"The choice also decides {also}. " * bool(others)
            + "Or pass --roster with a class list that names them."
        )


def some(names: Iterable[str], most: int = 3) -> str:
    """The first few names, quoted, and how many more there are."""
    shown = [repr(name) for name in names]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
