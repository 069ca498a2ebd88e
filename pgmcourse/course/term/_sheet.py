"""A roster as a sheet to fill in: a plain table, or one of the platforms' own."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from .._errors import CourseError
from ..grading.roster import Person
from ..grading.roster_file import RosterFile
from ..grading.spreadsheet import as_text
from ._numbers import number_in, written

_CANVAS_OWN = re.compile(r"(Current|Final|Override) (Score|Points|Grade)|\(\d+\)$")
_CANVAS_WHO = ("section", "integration id", "root account")
_MOODLE_ITEM = re.compile(r"(?:[^:]+: )?(.+) \(Real\)")


@dataclass(frozen=True)
class Column:
    index: int
    points: Fraction  # for full marks
    is_new: bool = False


class Sheet:
    """A table or a list, in which marks are written as they are."""

    form = "a table"
    excuse, blank = "EX", ""
    separators = ",;"

    def __init__(self, file: RosterFile) -> None:
        width = max(len(file.header), *(len(cells) for _, cells in file.body))
        self.header = file.header + [""] * (width - len(file.header))
        self.body = [cells + [""] * (width - len(cells)) for _, cells in file.body]
        self.rows: defaultdict[Person, list[list[str]]] = defaultdict(list)
        for (line, _), cells in zip(file.body, self.body, strict=True):
            if line in file.people:
                self.rows[file.people[line]].append(cells)
        self._identifying = file.identifying
        self.separator = file.separator if file.separator in self.separators else ","
        has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cells in self.body for cell in cells)
        self.decimal = "," if has_commas else "."

    def existing(self, title: str, points: Fraction | None, maximum: Fraction) -> Column | None:
        """The column of this title. `points` is from the settings, and `maximum` from the grades files."""
        found = [n for n in range(len(self.header)) if _key(title) in map(_key, self._titles(n))]
        if len(found) > 1:
            headings = " and ".join(repr(self.header[n]) for n in found)
            raise CourseError(f"{title!r} could be {headings}: give one as its column in the settings")
        if self._identifying.intersection(found):
            raise CourseError(f"the column {title!r} says who a student is: set another in the settings")
        return Column(found[0], self._points(found[0], points, maximum)) if found else None

    def add(self, title: str, points: Fraction) -> Column:
        self.header.append(title)
        for cells in self.body:
            cells.append(self.blank)
        return Column(len(self.header) - 1, points, is_new=True)

    def get(self, person: Person, column: Column) -> str:
        cells = (row[column.index].strip() for row in self.rows[person])
        return next((cell for cell in cells if cell not in ("", "-")), "")

    def put(self, person: Person, column: Column, text: str) -> None:
        for row in self.rows[person]:
            row[column.index] = text

    def content(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator)
        writer.writerow(map(as_text, self.header))
        for cells in self.body:
            writer.writerow(
                cell if self._is_imported(n) or cell == "-" or number_in(cell) is not None else as_text(cell)
                for n, cell in enumerate(cells)
            )
        return text.getvalue().encode("utf-8-sig")

    def _titles(self, index: int) -> list[str]:
        return [self.header[index]]

    def _points(self, index: int, points: Fraction | None, maximum: Fraction) -> Fraction:
        return points or maximum

    def _is_imported(self, index: int) -> bool:
        """Whether the platform would store this column's text, and so a `'` that was put before it."""
        return False

    def _agreed(self, index: int, stated: str, points: Fraction | None) -> Fraction:
        """What a platform's column is out of. It is never assumed."""
        heading, number = self.header[index], number_in(stated)
        if number and points and number != points:
            raise CourseError(
                f"{heading!r} is out of {stated}, but the settings give {written(points)} points"
            )
        if number and number > 0:
            return number
        if points:
            return points
        raise CourseError(
            f"the roster does not show what {heading!r} is out of{f' (it has {stated!r})' * bool(stated)}: "
            "give it points on the platform and download it again, or state its points in the settings"
        )


class CanvasGradebook(Sheet):
    form = "a Canvas gradebook"

    def __init__(self, file: RosterFile) -> None:
        super().__init__(file)
        headings = list(map(_key, self.header))
        self._identifying |= {n for n, heading in enumerate(headings) if heading in _CANVAS_WHO}
        found = [cells for cells in self.body if "points possible" in map(_key, cells)]
        self._possible = found[0] if found else ["Points Possible", *[""] * (len(headings) - 1)]
        if not found:
            self.body.insert(0, self._possible)

    def add(self, title: str, points: Fraction) -> Column:
        if _CANVAS_OWN.search(title):
            raise CourseError(f"Canvas would not make an assignment of {title!r}: set another column for it")
        column = super().add(title, points)
        self._possible[column.index] = written(points, self.decimal)
        return column

    def _titles(self, index: int) -> list[str]:
        heading = self.header[index].strip()
        return [] if "read only" in self._possible[index] else [heading, re.sub(r" \(\d+\)$", "", heading)]

    def _points(self, index: int, points: Fraction | None, maximum: Fraction) -> Fraction:
        return self._agreed(index, self._possible[index], points)

    def _is_imported(self, index: int) -> bool:
        return index not in self._identifying


class MoodleExport(Sheet):
    """The grader report's export, which does not say what its items are out of."""

    form = "a Moodle gradebook export"
    excuse, blank = "", "-"
    separators = ","

    def _titles(self, index: int) -> list[str]:
        item = _MOODLE_ITEM.fullmatch(self.header[index])
        return [self.header[index], *([item[1]] if item else [])]

    def _points(self, index: int, points: Fraction | None, maximum: Fraction) -> Fraction:
        is_item = _MOODLE_ITEM.fullmatch(self.header[index])
        return self._agreed(index, "", points) if is_item else points or maximum


class MoodleWorksheet(Sheet):
    """One assignment's sheet. Its headings are in the teacher's language."""

    form = "a Moodle grading worksheet"
    excuse = ""
    separators = ","

    def grade_column(self, title: str, points: Fraction | None) -> Column:
        """The grade stands just before the maximum, which is one number all the way down."""
        keys = list(map(_key, self.header))
        found = [n for n, key in enumerate(keys) if key == "grade"] or [
            n for n in range(1, len(keys) - 1) if self._is_grade(n)
        ]
        if len(found) != 1:
            found = [n for n, key in enumerate(keys) if key == _key(title)]
        if len(found) != 1:
            raise CourseError(
                "cannot tell which column of the worksheet holds the grade: the assignment must be graded in "
                "points, not on a scale. If it is, give the heading as the set's column in the settings"
            )
        beside = self._cells(found[0] + 1)
        return Column(found[0], self._agreed(found[0], beside.pop() if len(beside) == 1 else "", points))

    def _is_grade(self, index: int) -> bool:
        grades, maxima, after = ({*map(number_in, self._cells(index + n) - {""})} for n in range(3))
        return None not in grades and len(maxima) == 1 and all(maxima) and not any(after)

    def _cells(self, index: int) -> set[str]:
        return {cell.strip() for rows in self.rows.values() for cell in rows[0][index : index + 1]}

    def _is_imported(self, index: int) -> bool:
        """The teacher's comments come last, after at least the status, grade, maximum and time."""
        return index == len(self.header) - 1 and index > 4


def sheet_of(file: RosterFile) -> Sheet:
    if file.roster.platform:
        return {"canvas": CanvasGradebook, "moodle": MoodleWorksheet}[file.roster.platform](file)
    return MoodleExport(file) if any(map(_MOODLE_ITEM.fullmatch, file.header)) else Sheet(file)


def _key(title: str) -> str:
    return " ".join(title.removeprefix("'").replace("_", " ").casefold().split())
