"""Time and memory of every model and reader at its usual size, and at ten times that. Needs Linux.

uv run python -m benchmarks growth
OMP_NUM_THREADS=1 uv run python -m benchmarks.growth PART_OF_A_NAME...
"""

import gc
import multiprocessing
import os
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from ._growth_models import MODELS, Model, Work
from ._growth_readers import READERS, Reader
from ._memory import peak_mb

JOBS: dict[str, Model | Reader] = {**MODELS, **READERS}
ROUNDS, ENOUGH_SECONDS = 5, 8

_held: dict[str, Work] = {}  # each size lives in a worker of its own


def prepare(name: str, size: int, folder: Path) -> Work:
    return MODELS[name].prepare(size) if name in MODELS else READERS[name].prepare(folder / str(size), size)


def seconds(runs: int) -> float:
    """The mean CPU time of this worker's job, the kernel's share included."""
    start = time.process_time()
    for _ in range(runs):
        _held["work"]()
    return (time.process_time() - start) / runs


def load(name: str, size: int, folder: Path) -> None:
    """Give this worker its job."""
    warnings.simplefilter("ignore")
    folder.mkdir()
    prepare(name, 1000, folder)()  # compile
    _held["work"] = prepare(name, size, folder)
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5", encoding="utf-8")  # forget the peak so far


def row(name: str, folder: Path) -> str:
    """The machine's speed drifts, so the two sizes take turns.

    The large job runs twice in its turn, because memory that has lain idle can be slow to get back.
    """
    job, spawn = JOBS[name], multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as usual, ProcessPoolExecutor(1, spawn) as tenfold:
        usual.submit(load, name, job.size, folder / "usual").result()
        tenfold.submit(load, name, 10 * job.size, folder / "tenfold").result()
        rounds: list[tuple[float, float, float]] = []
        while len(rounds) < ROUNDS and sum(large for _, large, _ in rounds) < ENOUGH_SECONDS:
            turns = [(usual, 5), (tenfold, 1), (tenfold, 1), (usual, 5)]
            before, large, again, after = (worker.submit(seconds, runs).result() for worker, runs in turns)
            rounds.append(((before + after) / 2, large, again))
        less, more = (peak_mb(worker.submit(os.getpid).result()) / 1000 for worker in (usual, tenfold))
    small, large, again = np.mean(rounds, axis=0)
    times = f"{small:.2g} s | {large:.2g} s | {large / small:.1f}× | {again / small:.1f}×"
    return f"| {name} | {job.size:,} {job.unit} | {times} | {less:.2f}, {more:.2f} GB |"


if __name__ == "__main__":
    print("| Job | Size | Time | Ten times the size | Growth | On a second run | Peak memory |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in JOBS:
        if not sys.argv[1:] or any(part in name for part in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as scratch:
                print(row(name, Path(scratch)), flush=True)
