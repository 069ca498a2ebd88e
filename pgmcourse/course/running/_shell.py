"""IPython as the grader runs it: no output, no shell commands, and an error costs only its own statement."""

import builtins
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import SList
from traitlets.config import Config

_LONGEST_ERROR = 300


class InputAskedFor(EOFError):
    pass


class Shell(InteractiveShell):
    @classmethod
    def start(cls) -> "Shell":
        shell = cls.instance(config=Config(HistoryManager={"enabled": False}), ast_node_interactivity="none")
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        vars(shell.display_formatter)["format"] = lambda *_, **__: ({}, {})
        for name in ["script", "sx", "system", "!", *ScriptMagics(shell).script_magics]:
            shell.register_magic_function(lambda line, cell: None, "cell", name)
        builtins.input = _refuse_input
        return shell

    def first_error_in(self, source: str, may_run_next: Callable[[], bool]) -> str | None:
        """Run a cell. One that fails here may well have worked for its author, so it is run to its end."""
        self._may_run_next = may_run_next
        self._errors: list[BaseException] = []
        self.run_cell(source, silent=True)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        errors, self._errors = self._errors, []
        return _in_one_line(errors[0]) if errors else None

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        if not self._may_run_next():
            return False
        try:
            running = eval(code_obj, self.user_global_ns, self.user_ns)
            if async_:
                await running
        except BaseException as error:
            self._errors.append(error)
        return False

    def showtraceback(self, *_: Any, **__: Any) -> None:
        self._errors.extend(filter(None, [sys.exception()]))

    showsyntaxerror = showindentationerror = showtraceback

    def _do_nothing(self, *_: Any, **__: Any) -> None:
        pass

    system = enable_gui = _do_nothing

    def getoutput(self, *_: Any, **__: Any) -> SList:
        return SList()

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"


def _refuse_input(prompt: object = "", /) -> str:
    raise InputAskedFor("the grader types nothing")


def _in_one_line(error: BaseException) -> str:
    # A SyntaxError would name the cell by a made-up file name.
    text = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else str(error)
    return " ".join(f"{type(error).__name__}: {text[:1000]}".split())[:_LONGEST_ERROR]
