"""The format of the UAI inference competitions: sizes, then scopes, then tables, with no names."""

import itertools
import math
import re
from collections import deque
from collections.abc import Iterator

from ..._validation import Floats
from ...networks import BayesianNetwork, Factor, MarkovNetwork, Network
from ...networks.conditional import ROW_TOLERANCE
from .._numbers import WORD, Numbers, rows_as_text
from ..files import FormatError, brief, decode
from ._draft import Draft, require_small_scope
from ._label_note import NOTE, Note, note_lines, relabelled

_COMMENT = re.compile(r"^c(?!\S).*|#.*", re.MULTILINE)
_INTEGER = re.compile(r"[0-9]{1,18}")
_NOTE = re.compile(rf"#\s*+({NOTE.pattern})")
# pyAgrum orders the numbers in its own way, and only its comments show that it wrote a file.
_PYAGRUM = re.compile(r"\A(BAYES\n\d+\n[\d ]+ \n\d+\n[\d ]+   # |MARKOV\n\d+ # nbr Nodes\n)")


class NotConditional(FormatError):
    """The file says BAYES, but has evidence folded into its tables. They still make a Markov network."""

    def __init__(self, row: FormatError, network: MarkovNetwork) -> None:
        super().__init__(row.line, f"{row}, so this BAYES file is read as a MarkovNetwork")
        self.network = network


class _Words:
    """The words of a text, one at a time. `line` is where the last one stood."""

    def __init__(self, text: str) -> None:
        self._text, self._words, self._at, self.line = text, WORD.finditer(text), 0, 1

    def take(self, count: int = 1) -> str:
        """The text from here to the end of the next `count` words, or of all that are left."""
        last = deque(itertools.islice(self._words, count), maxlen=1)
        text = self._text[self._at : last[0].end()] if last else ""
        self._at += len(text)
        self.line += text.count("\n")
        return text

    def integer(self, what: str) -> int:
        if not (word := self.take().strip()):
            raise FormatError(self.line, f"the file ends where {what} should follow")
        if not _INTEGER.fullmatch(word):
            raise FormatError(self.line, f"expected {what}, a whole number, but found {brief(word)}")
        return int(word)


def parse(content: bytes) -> BayesianNetwork | MarkovNetwork:
    text = decode(content)
    words, draft = _Words(_COMMENT.sub("", text)), Draft()
    if (kind := words.take().strip()).upper() not in ("BAYES", "MARKOV"):
        raise FormatError(words.line, f"expected BAYES or MARKOV, but found {brief(kind)}")
    bayesian = kind.upper() == "BAYES"
    _variables(words, draft)
    scopes = [_scope(words, draft, k) for k in range(words.integer("the number of tables"))]
    tables = [(scope, _table(words, draft, scope, line, bayesian)) for scope, line in scopes]
    if extra := words.take().strip():
        raise FormatError(
            words.line, f"expected the file to end after its last table, but found {brief(extra)}"
        )
    if _PYAGRUM.match(text) and (mixed := [line for scope, line in scopes if len(scope) > 1 + bayesian]):
        cause = "pyAgrum wrote this file, and does not order a table's numbers as the UAI format says"
        cure = "save it as .bifxml" if bayesian else "build the MarkovNetwork from pyAgrum's factors"
        raise FormatError(mixed[0], f"{cause}; {cure}, or if the order is right, delete the comments")
    notes = [
        Note(m[1], text.count("\n", 0, m.start()) + 1) for m in itertools.islice(_NOTE.finditer(text), 2)
    ]
    if bayesian and not draft.faulty_row:
        return relabelled(draft.finish(), notes)
    factors = [Factor({v: draft.states[v] for v in scope}, values) for scope, values in tables]
    network = relabelled(MarkovNetwork(factors, draft.states), notes)
    if not (row := draft.faulty_row):
        return network
    draft.require_dag()
    if _holds_evidence(network):
        raise NotConditional(row, network)
    cure = "If the tables are meant as they are, change BAYES to MARKOV. If pgmpy wrote them, save as XMLBIF"
    raise FormatError(row.line, f"{row}. {cure}")


def _holds_evidence(network: MarkovNetwork) -> bool:
    """Folding in evidence leaves an observed variable one state, and only ever takes probability away."""
    observed = any(len(states) == 1 for states in network.states.values())
    return observed and all(
        f.values.max() <= 1 and f.values.sum(axis=-1).max() <= 1 + ROW_TOLERANCE for f in network.factors
    )


def _variables(words: _Words, draft: Draft) -> None:
    if not (count := words.integer("the number of variables")):
        raise FormatError(words.line, "the file declares no variable")
    for variable in range(count):
        draft.declare(
            variable, range(words.integer(f"the number of states of variable {variable}")), words.line
        )


def _scope(words: _Words, draft: Draft, number: int) -> tuple[list[int], int]:
    size = words.integer(f"the number of variables in table {number}")
    require_small_scope(size, words.line)
    scope = [words.integer(f"a variable of table {number}") for _ in range(size)]
    draft.reserve(scope, words.line)
    return scope, words.line


def _table(words: _Words, draft: Draft, scope: list[int], line: int, conditional: bool) -> Floats:
    """The last variable of the scope changes fastest. In a conditional table it is the child."""
    if conditional and not scope:
        raise FormatError(line, "a table in a BAYES file needs at least one variable")
    name = draft.table_name(scope) if conditional else f"the table over {scope}"
    shape = [len(draft.states[variable]) for variable in scope]
    if (size := words.integer(f"the size of {name}")) != math.prod(shape):
        raise FormatError(words.line, f"{name} needs {math.prod(shape):,} numbers, but declares {size:,}")
    numbers = Numbers(line=words.line, text=words.take(size))
    if conditional:
        return draft.define_flat(scope, numbers, line)
    return numbers.values(size, lambda _: name).reshape(shape)


def lines(network: Network) -> Iterator[str]:
    number = {variable: k for k, variable in enumerate(network.variables)}
    yield "BAYES" if isinstance(network, BayesianNetwork) else "MARKOV"
    yield str(len(number))
    yield " ".join(str(len(states)) for states in network.states.values())
    yield str(len(network.factors))
    for factor in network.factors:
        yield " ".join(map(str, [len(factor.variables), *(number[v] for v in factor.variables)]))
    for factor in network.factors:
        yield f"\n{factor.values.size}"
        yield from (f" {row}" for row in rows_as_text(factor.values))
    positions = {variable: range(len(states)) for variable, states in network.states.items()}
    # Last, where a solver that knows no comments has stopped reading.
    yield from (f"\n# {note}" for note in note_lines(network, number, positions))
