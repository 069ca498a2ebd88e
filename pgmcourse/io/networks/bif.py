"""BIF, the Interchange Format for Bayesian Networks: blocks in braces, much as in C."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...networks import BayesianNetwork
from .._numbers import Numbers, rows_as_text
from ..files import FormatError, brief, decode
from ._draft import Draft
from ._label_note import NOTE, Note, note_lines, relabelled
from ._labels import text_labels

# Each pattern takes linear time and constant memory: repeated groups are possessive (*+).
_BLANK = re.compile(r"[\s,|]*")  # commas and the bar are only for the eye
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_QUOTED = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_WORD = r'(?!/\*)[^"]+?(?=[\s,|{}()\[\];"]|/[/*]|\Z)'
_TOKEN = re.compile(rf"{_QUOTED}|[{{}}()\[\];]|{_WORD}")
_NUMBERS = re.compile(r".*?(?=[;{}()]|/[/*]|\Z)", re.DOTALL)
_PROPERTY = re.compile(r'[^;"]*+(?:"[^"\n]*+"[^;"]*+)*+;|[^;]*+;')  # a lone quote is just a character
_BARE = re.compile(r"[\w.-]+")
_KEYWORDS = frozenset(
    ["network", "variable", "probability", "property", "type", "discrete", "default", "table"]
)
_MARKS = frozenset("{}()[];")


class _Scanner:
    """The tokens of a text, one at a time. `line` is where the last one stood."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self.line = text, 0, 1
        self.notes: list[Note] = []

    def read(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        found = match[0] if match else ""
        self._at += len(found)
        self.line += found.count("\n")
        return found

    def at_end(self) -> bool:
        line = self.line
        self.read(_BLANK)
        while comment := self.read(_COMMENT):
            if note := NOTE.match(comment.removeprefix("//").lstrip()):
                self.notes.append(Note(note[0], self.line))
            self.read(_BLANK)
        if ended := self._at == len(self._text):
            self.line = line  # an error then points at the last token, and not at the blank after it
        return ended

    def take(self, wanted: str) -> str:
        if self.at_end():
            raise FormatError(self.line, f"the file ends where {wanted} should follow")
        if token := self.read(_TOKEN):
            return token
        opened = "quote" if self._text.startswith('"', self._at) else "comment"
        raise FormatError(self.line, f"the {opened} here is never closed")

    def expect(self, *keywords: str) -> str:
        wanted = "'" + "' or '".join(keywords) + "'"
        if (token := self.take(wanted)).lower() not in keywords:
            raise FormatError(self.line, f"expected {wanted}, but found {brief(token)}")
        return token.lower()

    def names(self, closing: str) -> list[str]:
        names = []
        while (token := self.take(repr(closing))) != closing:
            if token in _MARKS:
                raise FormatError(self.line, f"expected a name or {closing!r}, but found {token!r}")
            names.append(_unquoted(token))
        return names

    def numbers(self) -> Numbers:
        line, pieces = self.line, [self.read(_NUMBERS)]
        while comment := self.read(_COMMENT):
            pieces += ["\n" * comment.count("\n"), self.read(_NUMBERS)]
        if not self._text.startswith(";", self._at):
            raise FormatError(line, "the numbers here do not end with ';'")
        self._at += 1
        return Numbers(" ".join(pieces).replace(",", " "), line)

    def entries(self, *keywords: str) -> Iterator[str]:
        """The keyword of each entry up to the block's end. Properties are free text, and are passed over."""
        while (keyword := self.expect(*keywords, "property", "}")) != "}":
            if keyword != "property":
                yield keyword
            elif not self.read(_PROPERTY):
                raise FormatError(self.line, "the property here does not end with ';'")


def _unquoted(token: str) -> str:
    if not token.startswith('"'):
        return token
    try:
        return str(json.loads(token, strict=False))
    except ValueError:  # a backslash that escapes nothing stands for itself
        return token[1:-1]


class _Entry(NamedTuple):
    kind: str  # "table", "default", or "(" for a labelled row
    labels: list[str]
    numbers: Numbers


class _Block(NamedTuple):
    scope: list[str]  # (parents..., variable)
    entries: list[_Entry]
    line: int


def parse(content: bytes) -> BayesianNetwork:
    scanner, draft, blocks = _Scanner(decode(content)), Draft(), []
    while not scanner.at_end():
        keyword = scanner.expect("network", "variable", "probability")
        if keyword == "network":
            scanner.names("{")
            list(scanner.entries())
        elif keyword == "variable":
            _variable(scanner, draft)
        else:
            blocks.append(_probability(scanner))
    # Tables wait until now, since one may come before its variables.
    shapes = [draft.reserve(block.scope, block.line) for block in blocks]
    positions = {v: {state: k for k, state in enumerate(own)} for v, own in draft.states.items()}
    for block, shape in zip(blocks, shapes, strict=True):
        if any(entry.kind == "table" for entry in block.entries):
            _define_flat(block, draft)
        else:
            _define_by_rows(block, shape, draft, positions)
    return relabelled(draft.finish(), scanner.notes)


def _variable(scanner: _Scanner, draft: Draft) -> None:
    line = scanner.line
    if len(names := scanner.names("{")) != 1:
        raise FormatError(
            line, f"a variable needs one name, in quotes if it has spaces, but has {brief(names)}"
        )
    types = [_states(scanner, names[0]) for _ in scanner.entries("type")]
    for states in types or [[]]:
        draft.declare(names[0], states, line)


def _states(scanner: _Scanner, variable: str) -> list[str]:
    scanner.expect("discrete")
    scanner.expect("[")
    line, count = scanner.line, " ".join(scanner.names("]"))
    scanner.expect("{")
    states = scanner.names("}")
    scanner.expect(";")
    if count != str(len(states)):
        raise FormatError(
            line, f"{brief(variable)} declares {brief(count)} states, but lists {len(states):,}"
        )
    return states


def _probability(scanner: _Scanner) -> _Block:
    line = scanner.line
    scanner.expect("(")
    if not (names := scanner.names(")")):
        raise FormatError(line, "the probability block names no variable")
    scanner.expect("{")
    entries = [
        _Entry(kind, scanner.names(")") if kind == "(" else [], scanner.numbers())
        for kind in scanner.entries("(", "table", "default")
    ]
    return _Block([*names[1:], names[0]], entries, line)


def _define_flat(block: _Block, draft: Draft) -> None:
    """In a `table`, the variable's own state changes slowest: a row's numbers are not side by side."""
    first, *others = (entry.numbers for entry in block.entries if entry.kind != "default")
    if others:
        name = draft.table_name(block.scope)
        raise FormatError(others[0].line, f"{name} gives rows twice: a 'table' entry already holds them all")
    draft.define_flat(block.scope, first, block.line, child_slowest=True)


def _define_by_rows(
    block: _Block, shape: tuple[int, ...], draft: Draft, positions: dict[str, dict[str, int]]
) -> None:
    rows = np.zeros((math.prod(shape[:-1]), shape[-1]))
    lines = np.zeros(len(rows), dtype=np.int32)  # 0 until a row is given

    def fill(row: int, numbers: Numbers) -> None:
        if lines[row]:
            name = draft.row_name(block.scope, row)
            raise FormatError(numbers.line, f"{name} is given twice, first on line {lines[row]}")
        rows[row] = numbers.values(shape[-1], lambda _: draft.row_name(block.scope, row))
        lines[row] = numbers.line

    for entry in block.entries:
        if entry.kind == "(":
            fill(_row_number(entry, block.scope, positions), entry.numbers)
    if default := _default(block):
        left, whose = lines == 0, f"the default row of {brief(block.scope[-1])}"
        np.copyto(rows, default.values(shape[-1], lambda _: whose), where=left[:, None])
        lines[left] = default.line
    if not lines.all():
        raise FormatError(block.line, f"{draft.row_name(block.scope, int(lines.argmin()))} is missing")
    draft.define(block.scope, rows.reshape(shape), block.line, lines.item)


def _default(block: _Block) -> Numbers | None:
    defaults = [entry.numbers for entry in block.entries if entry.kind == "default"]
    if len(defaults) > 1:
        raise FormatError(defaults[1].line, f"the default row of {brief(block.scope[-1])} is given twice")
    return defaults[0] if defaults else None


def _row_number(entry: _Entry, scope: list[str], positions: dict[str, dict[str, int]]) -> int:
    *parents, variable = scope
    row = 0
    for parent, label in zip(parents, entry.labels, strict=False):
        if label not in positions[parent]:
            known = brief(list(positions[parent]))
            raise _bad_row(entry, variable, f"the states of {brief(parent)} are {known}")
        row = row * len(positions[parent]) + positions[parent][label]
    if len(entry.labels) != len(parents):
        raise _bad_row(entry, variable, f"its parents are {brief(parents)}")
    return row


def _bad_row(entry: _Entry, variable: str, fact: str) -> FormatError:
    return FormatError(
        entry.numbers.line, f"{brief(variable)} has a row for {brief(entry.labels)}, but {fact}"
    )


def lines(network: BayesianNetwork) -> Iterator[str]:
    names, states = text_labels(network, _quoted)
    yield from (f"// {note}" for note in note_lines(network, *text_labels(network, str)))
    yield "network unknown {\n}"
    for variable, own in states.items():
        yield f"variable {names[variable]} {{\n  type discrete [ {len(own)} ] {{ {', '.join(own)} }};\n}}"
    for variable, parents in network.parents.items():
        given = f" | {', '.join(names[parent] for parent in parents)}" if parents else ""
        yield f"probability ( {names[variable]}{given} ) {{"
        settings = itertools.product(*(states[parent] for parent in parents))
        for setting, row in zip(settings, rows_as_text(network.tables[variable].values, ", "), strict=True):
            yield f"  ({', '.join(setting)}) {row};" if parents else f"  table {row};"
        yield "}"


def _quoted(label: str) -> str:
    bare = _BARE.fullmatch(label) and label.lower() not in _KEYWORDS
    return label if bare else json.dumps(label, ensure_ascii=False)
