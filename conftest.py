import os
import sys

import pytest
from xdist.scheduler import LoadScopeScheduling

from pgmcourse._startup import start_quickly

# nbval compares what a cell prints, and on a busy machine a fit can take long enough to show a progress bar.
os.environ["PGMCOURSE_QUIET"] = "1"
# The workers and their kernels fill the cores already, and idle BLAS threads spin.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# Hundreds of kernels and commands are started, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

start_quickly()

pytest_plugins = ["notebooks.widget_sweep", "warm_start"]
# Looking for doctests would import it, and Hypothesis can fail in a process whose objects are frozen.
collect_ignore = ["tests/warm_libraries.py"]
collect_ignore += [] if sys.platform == "linux" else ["pgmcourse/course/running/_system_calls.py"]

# Each test in these modules runs a whole notebook.
SHARED_OUT = (
    "tests/browser/test_jupyterlab.py",
    "tests/notebooks/test_marks.py",
    "tests/released/test_programs.py",
    "tests/released/test_stored_work.py",
)


class Scheduling(LoadScopeScheduling):
    """A notebook or a module stays on one worker, unless it is long enough to leave the others waiting."""

    def _split_scope(self, nodeid):
        return nodeid if nodeid.startswith(SHARED_OUT) else super()._split_scope(nodeid)


@pytest.hookimpl
def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log) if config.getvalue("dist") == "loadscope" else None
