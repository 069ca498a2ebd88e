"""A pytest plugin: fork kernels and commands from a process that has imported the large libraries.

Importing them takes longer than most exercise sets and commands take to run.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import runpy
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from pgmcourse.course.running.launcher import FORKS

_TESTS = str(Path(__file__).parent)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if item.path.suffix != ".ipynb":
        return (yield)
    with forked_kernels():
        return (yield)


@contextmanager
def forked_kernels():
    """Within this block, Jupyter's client forks each kernel that it would have started."""

    def launch(command, *, env, cwd, **_streams):
        return _Fork("ipykernel_launcher", command[command.index("-f") :], env, cwd, _as_in_a_kernel)

    with pytest.MonkeyPatch.context() as patch:
        if FORKS:
            patch.setattr("jupyter_client.provisioning.local_provisioner.launch_kernel", launch)
        yield


def run_module(module, arguments, cwd, timeout):
    """As `subprocess.run` for `python -m module`, with its output captured."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _Fork(module, arguments, os.environ, cwd, outputs=files)
        if (status := process.wait(timeout)) is None:
            process.kill()
            raise subprocess.TimeoutExpired(module, timeout)
        return subprocess.CompletedProcess(arguments, status, *(file.read_text("utf-8") for file in files))


class _Fork:
    """As much of `subprocess.Popen` as Jupyter's client uses."""

    stdin = stdout = stderr = None

    def __init__(self, module, arguments, variables, folder, prepare=None, outputs=(os.devnull, os.devnull)):
        ours, theirs = _context().Pipe()
        with ours:
            with theirs:
                settings = (module, arguments, dict(variables), folder, prepare, outputs, theirs)
                self._process = _context().Process(target=_become, args=settings)
                self._process.start()
            ours.recv()  # the client will kill a kernel's process group, which until now was ours
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["warm_libraries"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", _TESTS, prepend=os.pathsep)
        multiprocessing.forkserver.ensure_running()
    return context


def _become(module, arguments, variables, folder, prepare, outputs, starter):
    import numpy as np

    os.setsid()
    starter.send("in a group of its own")
    threading.Thread(target=_end_with_the_tests, daemon=True).start()
    for stream, path in zip((sys.stdout, sys.stderr), outputs, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), stream.fileno())
        stream.reconfigure(encoding="utf-8")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv[1:], sys.path[:] = arguments, ["", *(path for path in sys.path if path != _TESTS)]
    tempfile.tempdir = None
    np.random.seed()  # noqa: NPY002  (or every fork would draw the same numbers)
    if prepare:
        prepare()
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def _as_in_a_kernel():
    """What these two choose when they are imported there."""
    import matplotlib
    import pandas as pd

    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    pd.options.display.max_columns = 20


def _end_with_the_tests():
    multiprocessing.parent_process().join()
    os._exit(1)
