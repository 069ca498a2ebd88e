"""The grader's end of one runner. Whatever comes back may have been written by the notebook's code."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ...checks.attempt import Outcome
from .limits import Watch

_MOST_BYTES_IN_A_STEP = 50_000_000
_UNREADABLE = "gave no result that could be read"


class Lost(Exception):
    """The code broke a limit or killed its process, and nothing more can run there."""


class Session:
    """`seconds` is what the last step took, and `statement` the number of the last one that a cell began."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], watch: Watch, scratch: Path) -> None:
        self._requests, self._replies, self._watch = requests, replies, watch
        self._scratch = json.dumps(str(scratch))[1:-1].encode()
        self.seconds, self.statement = 0.0, 0

    def run(self, source: str, seconds: float, without: Sequence[int] = ()) -> tuple[str | None, list[str]]:
        """Run a cell, `without` some statements. Return its first error, and the tasks that it checked."""
        self._ask({"source": source, "without": list(without)}, seconds)
        self.statement = 0
        while isinstance(reply := self._reply(), int):
            self.statement = reply
        self._finish()
        match reply:
            case [str() | None as error, list(checked)]:
                return error, list(map(str, checked))
        raise Lost(_UNREADABLE)

    def call(
        self, name: str, cases: Sequence[Any], giveaways: Sequence[str], seconds: float
    ) -> Iterator[Outcome | None]:
        """Call a function on each case in turn. None stands for a function that is not there."""
        self._ask({"name": name, "cases": cases, "giveaways": list(giveaways)}, seconds)
        for _ in cases:
            reply = self._reply()
            if reply is not None and not (isinstance(reply, list) and len(reply) == len(Outcome._fields)):
                raise Lost(_UNREADABLE)
            yield None if reply is None else Outcome(*reply)
        self._finish()

    def _ask(self, request: dict[str, Any], seconds: float) -> None:
        self._room = _MOST_BYTES_IN_A_STEP
        self._watch.begin_step(seconds)
        with suppress(OSError):  # the missing reply will tell
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()

    def _reply(self) -> Any:
        line = b""
        with suppress(OSError):
            line = self._replies.readline(self._room)
        self._room -= len(line)
        if not line.endswith(b"\n"):
            raise Lost(self._watch.offence or ("killed the kernel" if self._room else _UNREADABLE))
        try:
            return json.loads(line.replace(self._scratch, b"."))
        except (ValueError, RecursionError):
            raise Lost(_UNREADABLE) from None

    def _finish(self) -> None:
        self.seconds = self._watch.end_step()
        if self._watch.offence:
            raise Lost(self._watch.offence)
