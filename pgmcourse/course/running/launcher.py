"""Start runners: on Linux by forking a warm process, and elsewhere each from scratch."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import matplotlib

from .limits import Limits, Watch

if TYPE_CHECKING:  # it brings in pandas, which can load while the warm process starts
    from .session import Session

# Only what Python and its libraries need in order to start. Any other variable may hold a secret.
_PASSED_ON = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "PYTHONPATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
)
# One thread each, since runners work side by side. A fixed hash seed fixes the order of sets.
_FIXED = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
_QUIET = {"PGMCOURSE_QUIET": "1", "MPLBACKEND": "agg"}
FORKS = sys.platform == "linux"  # macOS's system libraries do not survive a fork


class RunnerFailed(Exception):
    """The grader could not run the code, through no fault of the code's."""


class Launcher:
    """Any thread may open sessions. `stop` ends them all."""

    def __init__(self, *, forks: bool = FORKS) -> None:
        self._closing = ExitStack()
        self._home = self._closing.enter_context(_folder()).resolve()
        self._watches: set[Watch] = set()
        self._warm: subprocess.Popen[bytes] | None = None
        self.is_stopped = False
        if forks:
            self._to_warm, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._warm = self._python("_warm", stdin=theirs, stdout=subprocess.DEVNULL)

    @contextmanager
    def session(self, limits: Limits, preload: Sequence[str] = ()) -> Iterator["Session"]:
        """A fresh runner in an empty folder. It has imported the dotted names in `preload`."""
        from .session import Session

        if limits.isolate and not self._warm:
            raise RunnerFailed("it needs Linux")
        with ExitStack() as stack:
            scratch = stack.enter_context(_folder(self._home))
            start = {"scratch": str(scratch), "isolate": limits.isolate, "preload": list(preload)}
            start |= {"memory_bytes": int(limits.memory_gb * 1e9), "grader": os.getpid()}
            requests, replies = (self._fork if self._warm else self._spawn)(json.dumps(start).encode(), stack)
            greeting = json.loads(replies.readline() or b"{}")
            if "pid" not in greeting:
                raise RunnerFailed(greeting.get("failure") or self._last_words())
            watch = Watch(greeting["pid"], scratch, limits)
            self._watches.add(watch)
            for step in (lambda: self._watches.discard(watch), watch.wait_until_gone, watch.end):
                stack.callback(step)
            self.require_working()
            yield Session(requests, replies, watch, scratch)

    def require_working(self) -> None:
        """Call this before blaming code for a `Lost` runner, which also dies with the warm process."""
        if self.is_stopped or (self._warm and self._warm.poll() is not None):
            raise RunnerFailed("the process that starts the notebooks has been stopped")

    def stop(self) -> None:
        self.is_stopped = True
        for watch in list(self._watches):
            watch.end()
        if self._warm:
            self._warm.kill()

    def close(self) -> None:
        self.stop()
        if self._warm:
            self._warm.wait()
            self._to_warm.close()
        self._closing.close()

    def _fork(self, start: bytes, stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        ours, theirs = socket.socketpair()
        with ours, theirs, suppress(ConnectionError):  # the missing greeting will tell
            pipes = ours.makefile("wb"), ours.makefile("rb")
            stack.callback(_close, *pipes)
            socket.send_fds(self._to_warm, [start], [theirs.fileno()])
        return pipes

    def _spawn(self, start: bytes, stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        runner = self._python("_runner", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert runner.stdin and runner.stdout
        stack.callback(runner.wait)
        stack.callback(_close, runner.stdin, runner.stdout)
        runner.stdin.write(start + b"\n")
        runner.stdin.flush()
        return runner.stdin, runner.stdout

    def _python(self, module: str, **streams: Any) -> subprocess.Popen[bytes]:
        variables = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _FIXED | _QUIET
        variables |= dict.fromkeys(("HOME", "USERPROFILE", "IPYTHONDIR"), str(self._home))
        # Making a list of the fonts takes seconds.
        variables |= {"MPLCONFIGDIR": matplotlib.get_cachedir(), "PYTHONUSERBASE": site.getuserbase()}
        command = [sys.executable, "-P", "-m", f"{__package__}.{module}"]
        with (self._home / "errors").open("ab") as errors:
            return subprocess.Popen(
                command, cwd=self._home, env=variables, stderr=errors, start_new_session=True, **streams
            )

    def _last_words(self) -> str:
        errors = (self._home / "errors").read_text(encoding="utf-8", errors="replace")
        return "Python did not start. " + errors.strip().rpartition("\n")[2]


def _close(*pipes: IO[bytes]) -> None:
    for pipe in pipes:
        with suppress(OSError):
            pipe.close()


@contextmanager
def _folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="pgm-grade-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name)
    finally:
        with suppress(RecursionError):  # folders may have been nested without end
            folder.cleanup()
