"""Name the mistakes that any task invites, from the expected and actual results on all its inputs.

A rule is a function from `Evidence` to a `Finding`, or None. What it finds must explain every wrong result,
and agree with the right ones: an answer that is always False has not swapped True and False.
"""

from ._describe import describe
from ._diagnose import diagnose
from ._evidence import Pair

__all__ = ["Pair", "describe", "diagnose"]
