"""What a file's or folder's name says once the words that name nobody are taken out."""

import re
import unicodedata
from functools import cache

from ...checks.catalogue import set_names

# Long numbers are left in every pattern, since they may be students' numbers.
_ASSIGNMENT = re.compile(
    r"\b(hw|homework|assignment|ex|exercises?|set|pset|ps|problem set|sheet|lab|week|part|task)( ?\d\d?)?\b"
)
_VERSION = re.compile(
    r"\b((draft|final|version|v|copy|attempt|try|untitled|test)( ?\d)?|first|second|old|new|latest"
    r"|backup|fixed|revised|updated|corrected|done|late|resubmission|submission|submitted|solutions?|solved"
    r"|answers?|my|work|notebooks?|scratch|notes|main|code|src|lectures?|pgm|pgmcourse|course|workspace"
    r"|20\d\d (0[1-9]|1[0-2]) [0-3]\d( \d\d \d\d( \d\d)?)?)\b"
)
# A fifth copy of one name is more likely a class's files, saved one after another.
_COPY = re.compile(r"\([1-4]\)|(?<=[a-z]\d)-[1-4]$|(?i:copy of)")
_CLASS = re.compile(
    r"\b((sec|section|tutorial|recitation|class|cohort|batch) ?([a-z]|\d+[a-z]?)?|late|on ?time|extensions?"
    r"|resits?|e?mail(ed|s)?|downloads?|(mon|tues|wednes|thurs|fri)day|morning|afternoon|evening)\b"
)
_MANY = re.compile(r"\b((re)?submissions|students|hand ?ins|uploads)\b")


def plain(name: str) -> str:
    """The words in lower case, with one space between them. Python's `\\w` would drop combining marks."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())


def run_together(name: str) -> set[str]:
    """A name without spaces, family name first or last. Any number of its words may be the family name."""
    words = name.split(",") if name.count(",") == 1 else name.split()
    return {joined("".join(words[cut:] + words[:cut])) for cut in range(len(words))} - {""}


def joined(name: str) -> str:
    return plain(name).replace(" ", "")


def without_assignment(name: str) -> str:
    """`hw3_ann` is `ann`."""
    return " ".join(_ASSIGNMENT.sub("", _sets().sub("", plain(name))).split())


def without_version(name: str) -> str:
    """`ann_final` is `ann`. But `ann (1)` may be the file of a second Ann, saved beside the first."""
    return " ".join(_VERSION.sub("", without_assignment(name)).split())


def telling_words(name: str) -> list[str]:
    """The words that could name a person: none in `hw3 final (1)`."""
    spaced = re.sub(r"(?<=\d)(?=[A-Za-z]{3})", " ", _COPY.sub(" ", name))  # as in `hw3final`
    return _VERSION.sub("", without_assignment(spaced)).split()


def names_nobody(name: str) -> bool:
    return not _CLASS.sub("", " ".join(telling_words(name))).strip() or names_a_class(name)


def hints_at_a_class(name: str) -> bool:
    """`Tuesday 10am` is a section, but `Monday Okafor` is a student."""
    return bool(_CLASS.search(without_assignment(name)))


def names_a_class(name: str) -> bool:
    """Whether a folder of this name is for many people, like `late`, `secA` or `hw3_submissions`."""
    rest, found = _CLASS.subn("", without_assignment(name))
    return bool(_MANY.search(rest) or (found and not rest.strip()))


@cache
def exercise_names() -> frozenset[str]:
    return frozenset(set_names())


@cache
def _sets() -> re.Pattern[str]:
    names = sorted(map(plain, ["00_start_here", *exercise_names()]), key=len, reverse=True)
    return re.compile(rf"\b({'|'.join(names)})\b")
