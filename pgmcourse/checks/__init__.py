"""Feedback on the exercises: `check` marks an answer, `hint` helps towards one, `show_total` adds them up."""

from ._self_check import CheckFailed, check, hint, show_total

__all__ = ["CheckFailed", "check", "hint", "show_total"]
