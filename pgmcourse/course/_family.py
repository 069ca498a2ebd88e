"""Find and end a process together with those that it started."""

from contextlib import suppress

import psutil

# Every process that a kernel starts inherits this, so it can be found even after it has left its parent.
FAMILY_VARIABLE = "PGMCOURSE_KERNEL"


def family_of(parent: psutil.Process) -> list[psutil.Process]:
    try:
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def end_family(parent: psutil.Process, mark: str) -> None:
    """Kill it, its children, and any process that inherited its mark. Some may start more as they go."""
    for _ in range(20):
        marked = [p for p in psutil.process_iter() if p != parent and _mark_of(p) == mark]
        for process in [*family_of(parent)[::-1], *marked]:
            with suppress(psutil.Error):
                process.kill()
        if not marked:
            return


def _mark_of(process: psutil.Process) -> str | None:
    try:
        return process.environ().get(FAMILY_VARIABLE)
    except (psutil.Error, OSError):
        return None
