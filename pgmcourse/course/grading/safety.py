"""Decide whether notebooks run in the sandbox, and refuse where they would be run without one unasked."""

from collections.abc import Sequence
from pathlib import Path

from .._errors import CourseError
from .._workspace import is_own, workspace_around
from ..running.launcher import Launcher, RunnerFailed
from ..running.limits import Limits
from ..running.sandbox import readable

_WAYS_ON = """Grading runs the code in the notebooks, which could read or change any of your files. You can:
  - grade on Linux 5.13 or later: on Windows under WSL 2, and anywhere in a container;
  - add --no-isolate to pgmcourse grade, if you trust whoever wrote them;
  - for a workspace that is your own, run pgmcourse init on it first."""


def use_sandbox(
    launcher: Launcher, wanted: bool | None, given: Sequence[Path], private: Sequence[Path]
) -> bool:
    """`wanted` is None unless the user has said. `given` is graded, and `private` must stay hidden too."""
    if wanted is False:
        return False
    if obstacle := _obstacle(launcher, [*given, *private]):
        if wanted is None and all(map(_is_own_work, given)):
            return False
        raise CourseError(f"there is no sandbox here: {obstacle}.\n{_WAYS_ON}")
    return True


def _obstacle(launcher: Launcher, hidden: Sequence[Path]) -> str | None:
    try:
        with launcher.session(Limits(isolate=True)):
            pass
    except RunnerFailed as failure:
        return str(failure)
    for path in hidden:
        if any(path.resolve().is_relative_to(shown) for shown in readable()):
            return f"it cannot hide {path}, which is among Python's own files. Move that"
    return None


def _is_own_work(path: Path) -> bool:
    """Elsewhere in their workspace, an instructor may well keep a class's download."""
    workspace, place = workspace_around(path), path.resolve()
    if not workspace or not is_own(workspace):
        return False
    return place in (workspace, workspace / "exercises") or (
        place.parent == workspace / "exercises" and place.suffix == ".ipynb"
    )
