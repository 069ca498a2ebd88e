"""Networks in files. The suffix chooses the format."""

import os
import re
import warnings
from pathlib import Path
from types import ModuleType

from ...networks import BayesianNetwork, MarkovNetwork, Network
from ..files import FormatError, encode, locate, read_bytes, suffix_of, write_bytes
from . import bif, uai, xmlbif
from ._draft import Draft

# Each module has `parse`, from bytes to a network, and `lines`, from a network to text.
_FORMATS = {".bif": bif, ".xml": xmlbif, ".xmlbif": xmlbif, ".uai": uai, ".bifxml": xmlbif}
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<")  # Weka calls its XMLBIF files .bif


def read_network(path: str | os.PathLike[str]) -> BayesianNetwork | MarkovNetwork:
    """The network in a BIF (.bif), XMLBIF (.xml, .xmlbif, .bifxml) or UAI (.uai) file, or its .gz.

    A file from `write_network` gives the labels that were saved. In any other, labels are text, except that
    UAI has none: its variables and states are the integers 0, 1, ... A UAI file of type MARKOV gives a
    `MarkovNetwork`, and so does one of type BAYES that has evidence folded into its tables. A damaged file
    raises a `ValueError` that names its line and the cause. So does one with more than 64 MB of text or
    20 million table entries. See docs/formats.md.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "coin.uai")
    ...     _ = path.write_text("BAYES 1  2  1  1 0  2  0.25 0.75", encoding="utf-8")
    ...     read_network(path).posterior(0).to_dict()
    {0: 0.25, 1: 0.75}
    """
    path = locate(path)
    try:
        form, content = _format_of(path), read_bytes(path)
        return (xmlbif if form is bif and _XML.match(content) else form).parse(content)
    except uai.NotConditional as warning:
        warnings.warn(warning.in_file(path), stacklevel=2)
        return warning.network
    except FormatError as damage:
        raise ValueError(damage.in_file(path)) from None


def write_network(network: Network, path: str | os.PathLike[str]) -> None:
    """Save a network in the format that the suffix names, as for `read_network`. Numbers are kept exactly.

    BIF and XMLBIF hold only Bayesian networks, and UAI either kind. Labels come back as they were: text,
    numbers, truth values, dates, intervals and tuples of them. For pyAgrum and pgmpy, write .bifxml.
    A file that is already there is replaced whole, or not at all.

    >>> import tempfile
    >>> die = BayesianNetwork({"die": [1, 6]}, {}, {"die": [0.25, 0.75]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_network(die, f"{folder}/die.bif.gz")
    ...     read_network(f"{folder}/die.bif.gz").states["die"]
    (1, 6)
    """
    if not isinstance(network, Network):
        raise TypeError(f"network must be a BayesianNetwork or MarkovNetwork, not {type(network).__name__}")
    path = Path(path).expanduser()
    try:
        form = _format_of(path)
        if form is not uai and not isinstance(network, BayesianNetwork):
            raise FormatError(
                None, "BIF and XMLBIF hold only Bayesian networks; use .uai for a Markov network"
            )
        _require_within_limits(network)
        write_bytes(path, encode(form.lines(network)))
    except FormatError as damage:
        raise ValueError(f"cannot write {damage.in_file(path)}") from None


def _format_of(path: Path) -> ModuleType:
    suffix = suffix_of(path)
    if suffix not in _FORMATS:
        raise FormatError(None, f"the name must end in one of {', '.join(_FORMATS)}, with or without .gz")
    return _FORMATS[suffix]


def _require_within_limits(network: Network) -> None:
    """Never write a file that reading would refuse."""
    draft = Draft()
    for variable, states in network.states.items():
        draft.declare(variable, states, None)
    for factor in network.factors:
        draft.reserve(factor.variables, None)
