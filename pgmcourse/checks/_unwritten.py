"""In a notebook, a cell that calls an answer which is still blank says so in a line, with no stack trace."""

import sys
import traceback
from types import TracebackType
from typing import Any


def shorten_errors_of_blank_answers() -> None:
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        shell.set_custom_exc((NotImplementedError,), _show)


def _show(shell: Any, kind: type, error: NotImplementedError, trace: TracebackType, **_: Any) -> None:
    frame = [frame for frame, _line in traceback.walk_tb(trace)][-1]
    if not error.args and frame.f_globals is shell.user_ns and (name := frame.f_code.co_name) != "<module>":
        advice = f"○ This cell needs {name}, which is not written yet. Run it again after that task."
        vars(error)["_render_traceback_"] = lambda: [advice]
    shell.showtraceback((kind, error, trace))
