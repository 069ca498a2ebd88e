"""Reading a roster: a Canvas gradebook export, a Moodle grading worksheet or a plain list."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...io.files import FormatError, brief, locate
from ...io.tables.delimited import split
from ...io.tables.grid import Row
from ...io.tables.table_files import TABLES, read_source, require_suffix
from ...io.tables.workbook import sheet_rows
from .._errors import CourseError
from ._names import plain
from .roster import Person, Roster

# What a column holds, by its heading in lower case without spaces.
_HEADINGS = {
    "name": r"(student|full|sortable|display)?names?|students?|nom|nombre|nome|naam|vollständigername",
    "first": r"(first|given)names?|first|forename|vorname|prénom|voornaam",
    "last": r"(last|family)name|last|surname|nachname|apellidos?|cognome|achternaam",
    "id": r"(student|user|canvas)?id|(student|id)(number|no)|identifier|matrikelnummer",
    "handle": r"user(names?)?|logins?|loginid|netid|sis(user|login)id|(student)?e?mails?(address|adresse)?",
}
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_HEAD = 10  # the rows in which the header is looked for


@dataclass(frozen=True)
class RosterFile:
    """A roster with its cells as they were written, so that it can be filled in."""

    roster: Roster
    header: list[str]
    body: list[Row]
    people: dict[int, Person]  # by line; a student in two sections has two
    separator: str

    @property
    def identifying(self) -> set[int]:
        """The columns that hold names and ids."""
        return {n for n, heading in enumerate(self.header) if _kind(heading)}


def read_roster(path: Path) -> Roster:
    return read_roster_file(path).roster


def read_roster_file(path: Path) -> RosterFile:
    with table_source(path, "the roster") as source:
        records, separator = records_in(source)
        rows = _tidied(records, source)
        people, platform, top = _found_in(rows)
        by_line = _checked(people)
    roster = Roster(list(dict.fromkeys(by_line.values())), platform)
    tidy = dict(rows)
    if _is_list(rows):
        names = [(person.line, [person.name]) for person in people]
        return RosterFile(roster, ["".join(tidy.get(top, ["name"]))], names, by_line, ",")
    body = [row for row in records if row[0] > top and tidy.get(row[0]) not in (None, tidy[top])]
    return RosterFile(roster, dict(records)[top], body, by_line, separator)


@contextmanager
def table_source(path: Path, what: str) -> Iterator[str | bytes]:
    """A workbook's bytes or a file's text. A `FormatError` in the block becomes a message about `what`."""
    try:
        path = locate(path)
        require_suffix(path, (*TABLES, ""))
        yield read_source(path, None)
    except FormatError as damage:
        # The advice to pass an argument is for callers of `read_table`.
        cause = re.sub(r"(, or|;) pass [\w ]+=.*$", "", damage.in_file(path))
        raise CourseError(f"cannot read {what} {cause}") from None
    except OSError as error:
        raise CourseError(f"cannot read {what} {path}: {error.strerror or error}") from None


def records_in(source: str | bytes) -> tuple[list[Row], str]:
    """The rows, with every cell as text, and their separator."""
    if isinstance(source, bytes):
        return sheet_rows(source, None, ".", first=True), ","
    rows, separator = split(source, None)
    return list(rows), separator


def _tidied(records: list[Row], source: str | bytes) -> list[Row]:
    """The rows that hold anything."""
    rows = [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in records]
    rows = [(line, cells) for line, cells in rows if plain("".join(cells))]
    if not rows:
        raise FormatError(None, "it names no students")
    is_list = isinstance(source, str) and not re.search(r",\S|[;\t|]|,.*[@\d]|[@\d].*,", source)
    if is_list and not any(sum(map(bool, map(_kind, cells))) > 1 for _, cells in rows[:_HEAD]):
        return [(line, [", ".join(filter(None, cells))]) for line, cells in rows]  # `Lee, Ann` is one name
    return rows


def _kind(heading: str) -> str:
    key = plain(heading).replace(" ", "")
    return next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, key)), "")


def _is_list(rows: list[Row]) -> bool:
    return all(sum(map(bool, cells)) == 1 for _, cells in rows)


def _found_in(rows: list[Row]) -> tuple[list[Person], str, int]:
    """The people, their platform, and the header's line, which is 0 if there is none."""
    width = max(len(cells) for _, cells in rows)
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    filled = [sum(map(bool, cells)) for _, cells in rows]
    if _is_list(rows):
        return _from_list(rows)
    # Above the header there may be a title.
    at = max(range(len(rows[:_HEAD])), key=lambda n: (sum(map(bool, map(_kind, rows[n][1]))), filled[n] > 2))
    line, header = rows[at]
    body = [row for row in rows[at + 1 :] if row[1] != header]
    if people := _from_moodle(header, body):
        return people, "moodle", line
    if not any(map(_kind, header)):
        cause = "give the columns headings, such as name, id, username and email"
        raise FormatError(line, f"no column is known in {brief(list(filter(None, header)))}; {cause}")
    headings = set(map(plain, header))
    has_points = any("points possible" in map(plain, cells) for _, cells in body)
    if "id" in headings and (has_points or "sis login id" in headings):
        return _from_canvas(header, body), "canvas", line
    return [person for row in body if (person := _person(header, row))], "", line


def _from_list(rows: list[Row]) -> tuple[list[Person], str, int]:
    names = [(line, "".join(cells)) for line, cells in rows]
    at = next((n for n, (_, name) in enumerate(names[:3]) if _kind(name)), -1)
    is_id = at >= 0 and _kind(names[at][1]) == "id"
    people = [Person(line, name, name if is_id else "", (name,)) for line, name in names[at + 1 :]]
    return people, "", names[at][0] if at >= 0 else 0


def _person(header: list[str], row: Row) -> Person | None:
    line, cells = row
    found: dict[str, list[str]] = {kind: [] for kind in _HEADINGS}
    # Of several ids, the one that is called just that is the platform's.
    for heading, cell in sorted(zip(header, cells, strict=True), key=lambda pair: plain(pair[0]) != "id"):
        if cell and (kind := _kind(heading) or ("handle" if re.fullmatch(r"\S+@\S+", cell) else "")):
            found[kind].append(cell)
    ids = [_whole(cell, line) for cell in found["id"]]
    first, last, whole = ("".join(found[kind][:1]) for kind in ("first", "last", "name"))
    # Beside `Vorname`, `Name` is the family name.
    name = f"{first} {last or whole}".strip() if first and first not in whole.split() else whole or last
    name = f"{first} {last}" if first and last else name
    handles = (*found["handle"], *ids)
    return Person(line, name or handles[0], "".join(ids[:1]), handles) if name or handles else None


def _whole(id_: str, line: int) -> str:
    """An id without the decimals that a spreadsheet may give it."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id_, re.IGNORECASE):
        raise FormatError(line, f"a spreadsheet has rounded the id {id_}; download the roster again")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", id_)


def _from_canvas(header: list[str], body: list[Row]) -> list[Person]:
    """The rows without an id, such as `Points Possible`, are about the assignments."""
    column = list(map(plain, header)).index("id")
    people = [person for row in body if row[1][column] and (person := _person(header, row))]
    for person in people:
        if not person.id.isdecimal():
            raise FormatError(
                person.line, f"{brief(person.id)} is not a Canvas id; download the gradebook again"
            )
    return [person for person in people if plain(person.name) not in ("student test", "test student")]


def _from_moodle(header: list[str], body: list[Row]) -> list[Person]:
    """The headings are in the teacher's language, so the form is known by `Participant 501` in any."""
    headings = list(map(plain, header))
    column = headings.index("identifier") if "identifier" in headings else list(map(bool, header)).index(True)
    body = [row for row in body if row[1][column]]
    numbered = [found for _, cells in body if (found := _PARTICIPANT.fullmatch(cells[column]))]
    words = {found[1].casefold() for found in numbered}
    if len(numbered) < len(body) or len(words) != 1 or _kind(header[column]) not in ("", "id"):
        return []
    word = numbered[0][1]
    if word.isascii() and (len(word) < 5 or not (word == word.capitalize() or "participant" in words)):
        return []  # `s1001` and `student7` are ids in their own right
    named = next((n for n, heading in enumerate(header) if _kind(heading) == "name"), column + 1)
    heading, *names = (cells[named] if named < len(cells) else "" for _, cells in [(0, header), *body])
    # With anonymous marking there are no names, and the status stands in their place.
    is_status = plain(heading) == "status" or 2 * len(set(names)) <= len(names)
    hidden = _kind(heading) != "name" and (is_status or "@" in names[0])
    people = []
    for (line, cells), found, name in zip(body, numbered, names, strict=True):
        emails = [cell for cell in cells if re.fullmatch(r"\S+@\S+", cell)]
        details = tuple(cell for n, cell in enumerate(cells) if cell and n != named)
        name = found[0] if hidden or not name else name
        people.append(Person(line, name, found[2], (found[0], *emails), details))
    return people


def _checked(people: list[Person]) -> dict[int, Person]:
    """A student who is in two sections may be listed twice. Without an id, two rows are two people."""
    kept: dict[str | int, Person] = {}
    for person in people:
        first = kept.setdefault(person.id or person.line, person)
        if plain(first.name) != plain(person.name):
            cause = f"{brief(person.name)} has the id {person.id}, like {brief(first.name)}"
            raise FormatError(person.line, f"{cause} on line {first.line}")
    if not kept:
        raise FormatError(None, "it names no students")
    return {person.line: kept[person.id or person.line] for person in people}
