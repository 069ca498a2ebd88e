"""Feedback on the exercises: `check` marks an answer, `hint` helps towards one, `show_total` adds them up.

The other names are for writing a set. See docs/authoring.md.
"""

from ._compare import same
from ._self_check import CheckFailed, check, hint, show_total
from .catalogue import reuse
from .notebook import notebook_beside
from .sealed import open_set
from .tasks import Case, edit, task, then

__all__ = [
    "Case",
    "CheckFailed",
    "check",
    "edit",
    "hint",
    "notebook_beside",
    "open_set",
    "reuse",
    "same",
    "show_total",
    "task",
    "then",
]
