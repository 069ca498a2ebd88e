"""Time one iteration of each approximate method on a noisy picture."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse import datasets, networks

ITERATIONS, ROUNDS = 50, 5


def milliseconds(steps: Iterator[Any]) -> list[float]:
    taken = []
    for _ in range(1 + ITERATIONS):
        start = time.perf_counter()
        next(steps)
        taken.append(1000 * (time.perf_counter() - start))
    return taken


if __name__ == "__main__":
    picture = datasets.load_horse()
    noisy = picture ^ (np.random.default_rng(0).random(picture.shape) < 0.1)
    grid = networks.grid_network(np.where(noisy[..., None], [0.1, 0.9], [0.9, 0.1]), [[3, 1], [1, 3]])
    next(networks.gibbs_steps(grid))  # compiles its loop
    print(f"{grid}: time to set up and take the first step, then time for each step")
    for method in (networks.gibbs_steps, networks.mean_field_steps, networks.belief_propagation_steps):
        taken = np.min([milliseconds(method(grid)) for _ in range(ROUNDS)], axis=0)
        print(f"  {method.__name__:28}{taken[0]:6.0f} ms{np.median(taken[1:]):8.2f} ms")
