"""What the instructor should know before importing the file."""

from collections import defaultdict
from enum import Enum

from ..grading.roster import Person


class Topic(Enum):
    CHANGED = "Marks in the roster that this file changes"
    KEPT = "Marks in the roster that stay as they are"
    UNMATCHED = "Rows that were left out. Say whose each is under [students] in the settings"
    OPEN = "Not final, so no mark is written and no total"
    MISSING = "No work to mark, which counts as 0 in a total"
    GROUP = "Files that may be a group's"
    REPLACED = "In two grades files, of which the later counts"
    LATE = "Late"
    EXCUSED = "Excused"
    IMPORT = "When you import"


class Notices:
    def __init__(self) -> None:
        self._lines: defaultdict[Topic, list[str]] = defaultdict(list)

    def add(self, topic: Topic, *parts: str) -> None:
        self._lines[topic].append(": ".join(filter(None, parts)))

    def lines(self) -> list[str]:
        lines = []
        for topic in Topic:
            if own := list(dict.fromkeys(self._lines[topic])):
                lines += ["", f"{topic.value} ({len(own)})", *(f"    {line}" for line in own)]
        return lines


def label(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.id not in ("", person.name) else person.name
