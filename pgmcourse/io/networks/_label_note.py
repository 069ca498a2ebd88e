"""The line in a network file that says which label each written name stands for. Other programs skip it.

pgmcourse labels 1 = {"written name": [label, {"written state": label, ...}], ...}
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ...networks import BayesianNetwork, Factor, MarkovNetwork, Network
from .._label_json import BAD_DATA, from_json, to_json
from ..files import FormatError, brief

MARK = "pgmcourse labels"
VERSION = "1"
NOTE = re.compile(r"pgmcourse\slabels.*", re.DOTALL)
_CURE = "correct this line, or delete it to get the labels as they are written"

Kind = TypeVar("Kind", bound=Network)


class Note(NamedTuple):
    text: str  # from MARK on
    line: int


def note_lines(network: Network, names: Mapping[Any, Any], states: Mapping[Any, Sequence[Any]]) -> list[str]:
    """The note for a file that writes the labels as `names` and `states`, or none if they are just those."""
    entries = {}
    for variable, own in network.states.items():
        written = [names[variable], *states[variable]]
        data = [_checked_json(label) for label in (variable, *own)]
        if json.dumps(data) != json.dumps(written):  # as text, since True == 1 == 1.0
            entries[str(written[0])] = [data[0], dict(zip(map(str, written[1:]), data[1:], strict=True))]
    return [f"{MARK} {VERSION} = {json.dumps(entries)}"] if entries else []


def _checked_json(label: Any) -> Any:
    if type(label) in (str, int):
        return label
    try:
        if from_json(json.loads(json.dumps(data := to_json(label)))) in {label}:
            return data
    except BAD_DATA:
        pass
    cause = f"the label {brief(label)}, of type {type(label).__name__}, would not come back"
    raise FormatError(None, f"{cause}; use text, numbers, dates, intervals or tuples of them")


def relabelled(network: Kind, notes: Sequence[Note]) -> Kind:
    """The network that was saved, from the one that the rest of the file describes."""
    if not notes:
        return network
    if len(notes) > 1:
        raise FormatError(notes[1].line, f"the labels are given twice, first on line {notes[0].line}")
    text, line = notes[0]
    # A file that was copied from a web page may have no-break spaces.
    version, _, body = text[len(MARK) :].replace("\xa0", " ").partition("=")
    if version.strip().isdecimal() and version.strip() != VERSION:
        raise FormatError(line, f"the labels are in version {brief(version.strip())}; upgrade pgmcourse")
    try:
        return _renamed(network, *_labels(network, json.loads(body), line))
    except FormatError:
        raise
    except BAD_DATA as error:
        raise FormatError(line, f"the labels cannot be read ({brief(error)}); {_CURE}") from None


def _labels(network: Network, entries: dict[str, Any], line: int) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The true name and states of each written variable. They go by name, so blocks may have been moved."""
    names, states = {v: v for v in network.variables}, dict(network.states)
    written = {str(variable): variable for variable in network.variables}
    for key, (name, labels) in entries.items():
        if key not in written or labels.keys() != set(map(str, states[written[key]])):
            raise FormatError(line, f"the labels of {brief(key)} do not fit the rest of the file; {_CURE}")
        variable = written[key]
        names[variable] = from_json(name)
        states[variable] = tuple(from_json(labels[str(state)]) for state in states[variable])
    if len(set(names.values())) < len(names):
        raise FormatError(line, f"the labels give two variables one name; {_CURE}")
    return names, states


def _renamed(network: Network, names: dict[Any, Any], states: dict[Any, Any]) -> Any:
    renamed = {names[v]: own for v, own in states.items()}
    if isinstance(network, BayesianNetwork):
        parents = {names[v]: [names[parent] for parent in own] for v, own in network.parents.items()}
        return BayesianNetwork(renamed, parents, {names[v]: t.values for v, t in network.tables.items()})
    factors = [Factor({names[v]: states[v] for v in f.variables}, f.values) for f in network.factors]
    return MarkovNetwork(factors, renamed)
