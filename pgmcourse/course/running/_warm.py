"""A process that has paid for the imports, and forks a runner for each notebook. Linux only.

It is started afresh, not forked from the grader, and a runner talks to the grader over a socket of its own.
So no runner inherits a trace of another notebook, or of the expected results.
"""

import ctypes
import gc
import json
import os
import shutil
import signal
import socket
from contextlib import suppress
from pathlib import Path

_LONGEST_REQUEST = 2**16
_SIGNAL_ON_PARENTS_DEATH = 1  # PR_SET_PDEATHSIG


def main() -> None:
    gc.disable()  # the imports would spend a sixth of their time in it
    from ._runner import Runner

    grader, runner, libc = socket.socket(fileno=os.dup(0)), Runner(), ctypes.CDLL(None)
    with suppress(Exception):  # a runner that needs them will say what is wrong
        import landlockpy  # noqa: F401

        from . import _system_calls  # noqa: F401
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # no zombies
    while True:
        request, channels, *_ = socket.recv_fds(grader, _LONGEST_REQUEST, 1)
        if not request:  # the grader was killed, and cannot tidy up
            shutil.rmtree(Path.cwd(), ignore_errors=True)
            os._exit(0)
        start = json.loads(request)
        runner.preload(start["preload"])
        gc.freeze()  # or each runner's first collection would copy all the memory that it shares
        if os.fork() == 0:
            libc.prctl(_SIGNAL_ON_PARENTS_DEATH, signal.SIGKILL)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.setsid()
            gc.enable()
            grader.close()
            [channel] = channels
            runner.serve(start, os.fdopen(channel, "rb"), os.fdopen(channel, "wb"))
        os.close(channels[0])


if __name__ == "__main__":
    main()
