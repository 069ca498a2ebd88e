"""XMLBIF 0.3: a VARIABLE element for each node, and a DEFINITION for each table."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.parsers import expat

from ...networks import BayesianNetwork
from .._numbers import Numbers, rows_as_text
from ..files import FormatError, brief
from ._draft import Draft
from ._label_note import NOTE, Note, note_lines, relabelled
from ._labels import text_labels

_CHILDREN = {
    "": ["BIF"],
    "BIF": ["NETWORK"],
    "NETWORK": ["NAME", "VARIABLE", "DEFINITION", "PROPERTY"],
    "VARIABLE": ["NAME", "OUTCOME", "TYPE"],
    "DEFINITION": ["FOR", "GIVEN", "TABLE"],
}
# Any other element is an editor's extra, unless it would change a name or a table.
_ONLY_TEXT = ("NAME", "OUTCOME", "FOR", "GIVEN", "TABLE")
_NEVER_EXTRA = ("TABLE", "GIVEN", "OUTCOME", "XI:INCLUDE")
_COMMA = re.compile(r",(?=\s)")  # not a decimal mark
# pyAgrum leaves < and & as they are in a name such as "<5". It gives each name a line of its own.
_PYAGRUM = b"<PROPERTY>software aGrUM</PROPERTY>"
_PYAGRUM_LINE = re.compile(rb"^([ \t]*+<(NAME|OUTCOME|FOR|GIVEN|PROPERTY)>)(.*?)(?=</)", re.MULTILINE)
_LONE_AMPERSAND = re.compile(rb"&(?!(amp|lt|gt|quot|apos|#\w++);)")
# The parser walks through the declared attributes at every element. The format's own DTD has two.
_MAX_DECLARED_ATTRIBUTES = 100


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: tuple["_Element", ...] = ()
    text: str = ""
    passed_over: str = ""  # the first extra in a definition, which may be a misspelling

    @property
    def label(self) -> str:
        return self.text if self.attributes.get("XML:SPACE") == "preserve" else self.text.strip()

    def all(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "_Element":
        if len(found := self.all(tag)) != 1:
            line = found[1].line if found else self.line
            raise FormatError(line, f"<{self.tag}> needs one <{tag}>, but has {len(found)}")
        return found[0]


class _Open(NamedTuple):
    """An element being read. Its lists go when it ends, or they would keep the garbage collector busy."""

    element: _Element
    children: list[_Element]
    pieces: list[str]
    extra: bool = False


class _Tree:
    """Builds the elements from expat's events, since ElementTree would forget their lines."""

    def __init__(self) -> None:
        self._open, self._declared = [_Open(_Element("", {}, 1), [], [])], 0
        self._parser = parser = expat.ParserCreate()
        parser.specified_attributes = parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._end()
        parser.CharacterDataHandler = lambda text: self._open[-1].pieces.append(text)
        parser.CommentHandler = self._comment
        parser.AttlistDeclHandler = self._declare_attribute
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def root(self, content: bytes) -> _Element:
        try:
            self._parser.Parse(content, True)
        except expat.ExpatError as error:
            where = f", inside <{self._open[-1].element.tag}>" if len(self._open) > 1 else ""
            raise FormatError(
                error.lineno, f"the XML is broken{where}: {expat.ErrorString(error.code)}"
            ) from None
        except FormatError:
            raise
        except (LookupError, ValueError) as error:
            raise FormatError(1, f"the declared encoding cannot be read ({error}); use UTF-8") from None
        return self._end().one("BIF")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line, parent = self._parser.CurrentLineNumber, self._open[-1]
        name, inside = tag.upper(), parent.element.tag
        if parent.extra or name not in _CHILDREN.get(inside, []):
            if name in _NEVER_EXTRA or not inside or (inside in _ONLY_TEXT and not parent.extra):
                where = f"inside {brief(inside)}" if inside else "in place of <BIF>"
                raise FormatError(line, f"XMLBIF 0.3 has no element {brief(tag)} {where}")
            if inside == "DEFINITION" and name != "PROPERTY" and not parent.element.passed_over:
                parent.element.passed_over = tag
            self._open.append(_Open(_Element(name, {}, line), [], [], extra=True))
            return
        element = _Element(name, {key.upper(): value for key, value in attributes.items()}, line)
        parent.children.append(element)
        self._open.append(_Open(element, [], []))

    def _end(self) -> _Element:
        element, children, pieces, _ = self._open.pop()
        element.children, element.text = tuple(children), "".join(pieces)
        return element

    def _comment(self, text: str) -> None:
        if self._open[-1].element.tag == "TABLE":  # keep the count of lines right for the numbers that follow
            self._open[-1].pieces.append("\n" * text.count("\n"))

    def _declare_attribute(self, *_: Any) -> None:
        self._declared += 1
        if self._declared > _MAX_DECLARED_ATTRIBUTES:
            cause = f"the DTD declares more than the limit of {_MAX_DECLARED_ATTRIBUTES} attributes"
            raise FormatError(self._parser.CurrentLineNumber, cause)

    def _refuse_entity(self, name: str, *_: Any) -> None:
        cause = f"the XML entity {brief(name)} is refused: entities are never expanded, so write its text out"
        raise FormatError(self._parser.CurrentLineNumber, cause)


def parse(content: bytes) -> BayesianNetwork:
    if _PYAGRUM in content:
        content = _PYAGRUM_LINE.sub(_escaped, content)
    network, draft = _Tree().root(content).one("NETWORK"), Draft()
    for variable in network.all("VARIABLE"):
        name = variable.one("NAME").label
        for kind in (variable.attributes.get("TYPE", ""), *(each.label for each in variable.all("TYPE"))):
            if (kind := kind.lower()) in ("decision", "utility"):
                cause = f"{brief(name)} is a {kind} node, and a Bayesian network has none"
                raise FormatError(variable.line, cause)
        draft.declare(name, [outcome.label for outcome in variable.all("OUTCOME")], variable.line)
    for definition in network.all("DEFINITION"):
        _define(definition, draft)
    notes = [Note(each.label, each.line) for each in network.all("PROPERTY") if NOTE.match(each.label)]
    return relabelled(draft.finish(), notes)


def _escaped(line: re.Match[bytes]) -> bytes:
    return line[1] + _LONE_AMPERSAND.sub(b"&amp;", line[3]).replace(b"<", b"&lt;")


def _define(definition: _Element, draft: Draft) -> None:
    scope = [element.label for element in (*definition.all("GIVEN"), definition.one("FOR"))]
    draft.reserve(scope, definition.line)
    table = definition.one("TABLE")
    try:
        draft.define_flat(scope, Numbers(_COMMA.sub(" ", table.text), table.line), definition.line)
    except FormatError as damage:
        if not definition.passed_over:
            raise
        raise FormatError(damage.line, f"{damage}; is {brief(definition.passed_over)} misspelt?") from None


def lines(network: BayesianNetwork) -> Iterator[str]:
    names, states = text_labels(network, str)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n<NAME>unknown</NAME>'
    for note in note_lines(network, names, states):
        yield f"<PROPERTY>{html.escape(note, quote=False)}</PROPERTY>"
    for variable, own in states.items():
        yield '<VARIABLE TYPE="nature">'
        yield _labelled("NAME", names[variable])
        yield from (_labelled("OUTCOME", state) for state in own)
        yield "</VARIABLE>"
    for variable, parents in network.parents.items():
        yield "<DEFINITION>"
        yield _labelled("FOR", names[variable])
        yield from (_labelled("GIVEN", names[parent]) for parent in parents)
        yield "  <TABLE>"
        yield from (f"    {row}" for row in rows_as_text(network.tables[variable].values))
        yield "  </TABLE>\n</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def _labelled(tag: str, label: str) -> str:
    space = "" if label == label.strip() else ' xml:space="preserve"'
    text = html.escape(label, quote=False).replace("\r", "&#13;")  # a bare one would come back as a line feed
    return f"  <{tag}{space}>{text}</{tag}>"
