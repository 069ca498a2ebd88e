"""LDA on the AP news beside tomotopy and scikit-learn: time, and the topics' perplexity under one measure."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import tomotopy
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from pgmcourse.io import read_ldac
from pgmcourse.topics import LDA, completion_perplexity, fold_in, split_documents

from .outside import folder

K, ALPHA, BETA, SWEEPS, ITERATIONS = 20, 0.1, 0.01, 200, 30
ROUNDS = 3

Runner = Callable[[csr_array, int], tuple[np.ndarray, float]]


def ours(X: csr_array, seed: int, method: Any, max_iter: int) -> tuple[np.ndarray, float]:
    model = LDA(K, alpha=ALPHA, beta=BETA, method=method, max_iter=max_iter, tol=0, random_state=seed)
    return _timed(lambda: model.fit(X).components_)


def by_tomotopy(X: csr_array, seed: int) -> tuple[np.ndarray, float]:
    model = tomotopy.LDAModel(k=K, alpha=ALPHA, eta=BETA, seed=seed)
    model.optim_interval = 0  # keep alpha fixed, as we do
    for d in range(X.shape[0]):  # its reading of the documents is left off its clock
        row = X[[d]]
        model.add_doc([str(word) for word in row.indices.repeat(row.data)])
    _, seconds = _timed(lambda: model.train(SWEEPS, workers=1))
    weights = np.full((K, X.shape[1]), BETA)
    weights[:, [int(word) for word in model.used_vocabs]] = [
        model.get_topic_word_dist(k, normalize=False) for k in range(K)
    ]
    return weights / weights.sum(axis=1, keepdims=True), seconds


def by_scikit_learn(X: csr_array, seed: int) -> tuple[np.ndarray, float]:
    model = LatentDirichletAllocation(
        K, doc_topic_prior=ALPHA, topic_word_prior=BETA, max_iter=ITERATIONS, random_state=seed
    )
    weights, seconds = _timed(lambda: model.fit(X).components_)
    return weights / weights.sum(axis=1, keepdims=True), seconds


def _timed(run: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return run(), time.process_time() - start


def main() -> None:
    X = read_ldac(folder("ap-ldac") / "ap.dat.gz")
    held_out = np.arange(X.shape[0]) % 10 == 0
    train, (seen, hidden) = X[~held_out], split_documents(X[held_out])
    for method in ("gibbs", "variational"):
        ours(train[:20], 0, method, 1)  # compile
    races: dict[str, list[Runner]] = {
        "Gibbs, tomotopy": [partial(ours, method="gibbs", max_iter=SWEEPS), by_tomotopy],
        "variational, scikit-learn": [
            partial(ours, method="variational", max_iter=ITERATIONS),
            by_scikit_learn,
        ],
    }
    print(f"{K} topics, {SWEEPS} sweeps or {ITERATIONS} iterations; every tenth document is held out")
    print(f"  {'':34}{'ours':>8}{'peer':>8}{'ratio':>8}   perplexities")
    for (name, pair), seed in product(races.items(), (1, 2, 3)):
        rounds = [[run(train, seed) for run in pair] for _ in range(ROUNDS)]
        own, peer = np.min([[seconds for _, seconds in fits] for fits in rounds], axis=0)
        scores = [completion_perplexity(hidden, fold_in(seen, phi, ALPHA), phi) for phi, _ in rounds[0]]
        times = f"{own:6.1f} s{peer:6.1f} s{peer / own:7.2f}x"
        print(f"  {name:26}seed {seed}  {times}   {scores[0]:,.0f} and {scores[1]:,.0f}", flush=True)


if __name__ == "__main__":
    main()
