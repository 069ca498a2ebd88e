"""What the process that `warm_start` forks from has imported. None of it is the course's."""

import gc
import importlib
import sys

sys.modules.setdefault("rfc3987_syntax", None)  # as in conftest.py
for name in (
    *(
        "ipykernel.kernelapp",
        "nbclient",
        "nbconvert",
        "nbformat",
        "nbgrader.preprocessors",
        "pytest",
        "typer",
    ),
    *("autograd", "matplotlib.pyplot", "networkx", "pandas", "regex", "scipy.optimize", "scipy.stats"),
    *("sklearn.feature_extraction.text", "sklearn.pipeline"),
):
    importlib.import_module(name)
importlib.import_module("numba").njit(lambda: 0)()  # it loads most of itself at the first call
gc.freeze()  # or each fork's first collection would copy all the memory that it shares
