"""What the process that `warm_start` forks from has imported. The library itself is left to each fork."""

import gc
import importlib

from pgmcourse._startup import start_quickly

start_quickly()

LIBRARIES = """autograd ipykernel.kernelapp matplotlib.pyplot nbclient nbconvert nbformat networkx pandas
    nbgrader.preprocessors pytest regex scipy.optimize scipy.stats sklearn.feature_extraction.text
    sklearn.pipeline typer"""

for name in LIBRARIES.split():
    importlib.import_module(name)
importlib.import_module("numba").njit(lambda: 0)()  # it loads most of itself at the first call
gc.freeze()  # or each fork's first collection would copy all the memory that it shares
