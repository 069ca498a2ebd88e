"""What the process that `warm_start` forks from has imported. None of it is the course's."""

import gc
import importlib
import sys

sys.modules.setdefault("rfc3987_syntax", None)  # as in conftest.py

LIBRARIES = """autograd ipykernel.kernelapp matplotlib.pyplot nbclient nbconvert nbformat networkx pandas
    nbgrader.preprocessors pytest regex scipy.optimize scipy.stats sklearn.feature_extraction.text
    sklearn.pipeline typer"""

for name in LIBRARIES.split():
    importlib.import_module(name)
importlib.import_module("numba").njit(lambda: 0)()  # it loads most of itself at the first call
gc.freeze()  # or each fork's first collection would copy all the memory that it shares
