"""LDA on the AP news beside tomotopy and scikit-learn: time, and the topics' perplexity under one measure."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import tomotopy
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from pgmcourse.io import read_ldac
from pgmcourse.topics import LDA, completion_perplexity, fold_in, split_documents

from .outside import folder

ALPHA, BETA, SEEDS = 0.1, 0.01, (1, 2, 3)
STEPS = {"gibbs": 100, "variational": 30}


def ours(X: csr_array, K: int, seed: int, method: Any) -> tuple[np.ndarray, float]:
    model = LDA(K, alpha=ALPHA, beta=BETA, method=method, max_iter=STEPS[method], tol=0, random_state=seed)
    return _timed(lambda: model.fit(X).components_)


def by_tomotopy(X: csr_array, K: int, seed: int) -> tuple[np.ndarray, float]:
    model = tomotopy.LDAModel(k=K, alpha=ALPHA, eta=BETA, seed=seed)
    model.optim_interval = 0  # keep alpha fixed, as we do
    for d in range(X.shape[0]):  # its reading of the documents is left off its clock
        row = X[[d]]
        model.add_doc([str(word) for word in row.indices.repeat(row.data)])
    _, seconds = _timed(lambda: model.train(STEPS["gibbs"], workers=1))
    weights = np.full((K, X.shape[1]), BETA)
    weights[:, [int(word) for word in model.used_vocabs]] = [
        model.get_topic_word_dist(k, normalize=False) for k in range(K)
    ]
    return weights / weights.sum(axis=1, keepdims=True), seconds


def by_scikit_learn(X: csr_array, K: int, seed: int) -> tuple[np.ndarray, float]:
    model = LatentDirichletAllocation(
        K, doc_topic_prior=ALPHA, topic_word_prior=BETA, max_iter=STEPS["variational"], random_state=seed
    )
    weights, seconds = _timed(lambda: model.fit(X).components_)
    return weights / weights.sum(axis=1, keepdims=True), seconds


def _timed(run: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return run(), time.process_time() - start


RACES = [  # method, topics, peer, the ratio to reach, and the goal
    ("gibbs", 20, by_tomotopy, 1, 2),
    ("gibbs", 100, by_tomotopy, 1.3, 3),
    ("gibbs", 300, by_tomotopy, 3, 6),
    ("variational", 20, by_scikit_learn, 2.5, 6),
]


def main() -> None:
    X = read_ldac(folder("ap-ldac") / "ap.dat.gz")
    held_out = np.arange(X.shape[0]) % 10 == 0
    train, (seen, hidden) = X[~held_out], split_documents(X[held_out])
    print(
        f"{STEPS['gibbs']} sweeps beside tomotopy, and {STEPS['variational']} iterations beside scikit-learn"
    )
    print(f"The least time and the mean perplexity of {len(SEEDS)} seeds; every tenth document is held out")
    print(f"  {'':24}{'ours':>8}{'peer':>8}{'ratio':>8}{'must':>7}{'goal':>6}   perplexities")
    for method, K, by_peer, must, goal in RACES:
        ours(train[:20], K, 0, method)  # compile
        rounds = [(ours(train, K, seed, method), by_peer(train, K, seed)) for seed in SEEDS]
        own, peer = np.min([[seconds for _, seconds in fits] for fits in rounds], axis=0)
        scores = np.mean(
            [
                [completion_perplexity(hidden, fold_in(seen, phi, ALPHA), phi) for phi, _ in fits]
                for fits in rounds
            ],
            axis=0,
        )
        times = f"{own:6.1f} s{peer:6.1f} s{peer / own:7.2f}x{must:6}x{goal:5}x"
        print(f"  {f'{method}, {K} topics':24}{times}   {scores[0]:,.0f} and {scores[1]:,.0f}", flush=True)


if __name__ == "__main__":
    main()
