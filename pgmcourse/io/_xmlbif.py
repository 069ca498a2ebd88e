"""XMLBIF 0.3: a VARIABLE element for each node, and a DEFINITION for each table."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.parsers import expat

from ..networks import BayesianNetwork
from ._draft import Draft
from ._files import Damage, brief
from ._labels import text_labels
from ._numbers import Numbers, rows_as_text

_CHILDREN = {
    "": ["BIF"],
    "BIF": ["NETWORK"],
    "NETWORK": ["NAME", "VARIABLE", "DEFINITION", "PROPERTY"],
    "VARIABLE": ["NAME", "OUTCOME", "PROPERTY"],
    "DEFINITION": ["FOR", "GIVEN", "TABLE", "PROPERTY"],
}
# The parser walks through the declared attributes at every element. The format's own DTD has two.
_MAX_DECLARED_ATTRIBUTES = 100


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: tuple["_Element", ...] = ()
    text: str = ""

    @property
    def label(self) -> str:
        return self.text if self.attributes.get("XML:SPACE") == "preserve" else self.text.strip()

    def all(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "_Element":
        if len(found := self.all(tag)) != 1:
            line = found[1].line if found else self.line
            raise Damage(line, f"<{self.tag}> needs one <{tag}>, but has {len(found)}")
        return found[0]


class _Open(NamedTuple):
    """An element being read. Its lists go when it ends, or they would keep the garbage collector busy."""

    element: _Element
    children: list[_Element]
    pieces: list[str]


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
            raise Damage(error.lineno, f"the XML is broken{where}: {expat.ErrorString(error.code)}") from None
        except Damage:
            raise
        except (LookupError, ValueError) as error:
            raise Damage(1, f"the declared encoding cannot be read ({error}); use UTF-8") from None
        return self._end().one("BIF")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line, parent = self._parser.CurrentLineNumber, self._open[-1]
        if tag.upper() not in (allowed := _CHILDREN.get(parent.element.tag, [])):
            wanted = " or ".join(f"<{each}>" for each in allowed) or "text"
            raise Damage(line, f"XMLBIF 0.3 has {wanted} here, but found the element {brief(tag)}")
        element = _Element(tag.upper(), {key.upper(): value for key, value in attributes.items()}, line)
        parent.children.append(element)
        self._open.append(_Open(element, [], []))

    def _end(self) -> _Element:
        element, children, pieces = self._open.pop()
        element.children, element.text = tuple(children), "".join(pieces)
        return element

    def _comment(self, text: str) -> None:
        if self._open[-1].element.tag == "TABLE":  # keep the count of lines right for the numbers that follow
            self._open[-1].pieces.append("\n" * text.count("\n"))

    def _declare_attribute(self, *_: Any) -> None:
        self._declared += 1
        if self._declared > _MAX_DECLARED_ATTRIBUTES:
            cause = f"the DTD declares more than the limit of {_MAX_DECLARED_ATTRIBUTES} attributes"
            raise Damage(self._parser.CurrentLineNumber, cause)

    def _refuse_entity(self, name: str, *_: Any) -> None:
        cause = f"the XML entity {brief(name)} is refused: entities are never expanded, so write its text out"
        raise Damage(self._parser.CurrentLineNumber, cause)


def parse(content: bytes) -> BayesianNetwork:
    network, draft = _Tree().root(content).one("NETWORK"), Draft()
    for variable in network.all("VARIABLE"):
        name = variable.one("NAME").label
        if (kind := variable.attributes.get("TYPE", "").lower()) in ("decision", "utility"):
            raise Damage(variable.line, f"{brief(name)} is a {kind} node, and a Bayesian network has none")
        draft.declare(name, [outcome.label for outcome in variable.all("OUTCOME")], variable.line)
    for definition in network.all("DEFINITION"):
        _define(definition, draft)
    return draft.finish()


def _define(definition: _Element, draft: Draft) -> None:
    scope = [element.label for element in (*definition.all("GIVEN"), definition.one("FOR"))]
    draft.reserve(scope, definition.line)
    table = definition.one("TABLE")
    draft.define_flat(scope, Numbers(table.text, table.line), definition.line)


def lines(network: BayesianNetwork) -> Iterator[str]:
    names, states = text_labels(network, str)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n<NAME>unknown</NAME>'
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
