"""A network's labels as text, for the formats that hold names."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ...networks import Network
from ..files import FormatError, brief

# XML has no way to write these. BIF is held to the same rule, so that either converts to the other.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def text_labels(network: Network, spell: Callable[[str], str]) -> tuple[dict[Any, str], dict[Any, list[str]]]:
    """Each variable's name and its states, as `spell` writes them."""
    names = map(spell, _texts(network.variables, "variables"))
    states = {v: [*map(spell, _texts(own, f"states of {brief(v)}"))] for v, own in network.states.items()}
    return dict(zip(network.variables, names, strict=True)), states


def _texts(labels: Iterable[Any], what: str) -> list[str]:
    by_text: dict[str, Any] = {}
    for label in labels:
        if (text := str(label)) in by_text:
            both = f"{brief(by_text[text])} and {brief(label)}"
            raise FormatError(None, f"two {what}, {both}, have the same text; rename one")
        if _UNWRITABLE.search(text):
            raise FormatError(
                None, f"one of the {what}, {brief(label)}, has an unprintable character; rename it"
            )
        by_text[text] = label
    return list(by_text)
