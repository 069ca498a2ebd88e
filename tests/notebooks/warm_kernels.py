"""A pytest plugin: fork kernels from a process that has imported the large libraries, but none of the course.

Importing them takes longer than most exercise sets take to run. The browser suite starts kernels afresh.
"""

import multiprocessing
import os
import sys
import threading
from contextlib import contextmanager

import pytest

_FORKS = sys.platform == "linux"  # macOS's system libraries do not survive a fork
_LIBRARIES = [
    *("ipykernel.kernelapp", "IPython.display", "pytest"),
    *("numpy", "pandas", "networkx", "regex", "autograd", "matplotlib.pyplot"),
    *("scipy.optimize", "scipy.stats", "sklearn.base", "sklearn.preprocessing", "sklearn.feature_extraction"),
    *("numba", "numba.np.arraymath", "numba.np.linalg", "numba.cpython.unicode", "numba.typed"),
]


@contextmanager
def forked_kernels():
    """Within this block, Jupyter's client forks each kernel that it would have started."""
    with pytest.MonkeyPatch.context() as patch:
        if _FORKS:
            patch.setattr("jupyter_client.provisioning.local_provisioner.launch_kernel", _ForkedKernel)
            # A kernel would set this before Matplotlib is imported.
            patch.setenv("MPLBACKEND", "module://matplotlib_inline.backend_inline")
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if item.path.suffix != ".ipynb":
        return (yield)
    with forked_kernels():
        return (yield)


class _ForkedKernel:
    """As much of `subprocess.Popen` as Jupyter's client uses."""

    stdin = stdout = stderr = None

    def __init__(self, command, *, env, cwd, **_streams):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_LIBRARIES)
        ours, theirs = context.Pipe()
        with ours:
            with theirs:
                options = command[command.index("-f") :]
                self._process = context.Process(target=_run_kernel, args=(options, dict(env), cwd, theirs))
                self._process.start()
            ours.recv()  # the client will kill the kernel's process group, which until now was ours
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run_kernel(options, variables, folder, starter):
    import pandas as pd
    from ipykernel.kernelapp import launch_new_instance

    os.setsid()
    starter.send("in a group of its own")
    threading.Thread(target=_end_with_the_tests, daemon=True).start()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    pd.options.display.max_columns = 20  # what pandas chooses when it is imported in a kernel
    launch_new_instance(options)


def _end_with_the_tests():
    multiprocessing.parent_process().join()
    os._exit(1)
