"""Feedback on the exercises: `check` marks an answer, `hint` helps towards one, `show_total` adds them up.

The other names are for writing a set. See docs/authoring.md.
"""

from ._compare import same
from ._self_check import CheckFailed, check, hint, show_total
from .catalogue import reuse
from .choices import choice
from .models import model
from .notebook import notebook_beside
from .numbers import number
from .scores import scored
from .sealed import open_set
from .tasks import Case, EdgeCase, edit, task, then, written

__all__ = [
    "Case",
    "CheckFailed",
    "EdgeCase",
    "check",
    "choice",
    "edit",
    "hint",
    "model",
    "notebook_beside",
    "number",
    "open_set",
    "reuse",
    "same",
    "scored",
    "show_total",
    "task",
    "then",
    "written",
]
