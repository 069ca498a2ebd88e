"""Baum-Welch beside hmmlearn, the CRF beside CRFsuite, and chunking on CoNLL-2000."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from pgmcourse.io import read_conll
from pgmcourse.sequences import CRF, HMM, MEMM, span_scores, token_accuracy, word_features

from . import outside
from ._race import race, report

N_TRAIN, EM_STEPS, CRF_STEPS = 1600, 10, 50


def conll() -> list[list[tuple[str, ...]]]:
    return read_conll(outside.folder("conll2000") / "train-first2000.txt")


def chunk_features(rows: list[tuple[str, ...]]) -> list[dict[str, Any]]:
    tags = ["(start)", *(row[1] for row in rows), "(end)"]
    return [
        own | {"tag": tag, "tag before": before, "tag after": after, "two tags": f"{before} {tag}"}
        for own, before, tag, after in zip(
            word_features([row[0] for row in rows]), tags, tags[1:], tags[2:], strict=False
        )
    ]


def chunking() -> dict[str, tuple[float, float]]:
    """Token accuracy and span F1 on the last 400 sentences. The HMM sees only the parts of speech."""
    sentences = conll()
    y, tags = ([[row[column] for row in rows] for rows in sentences] for column in (2, 1))
    features, results = list(map(chunk_features, sentences)), {}
    taggers: list[tuple[Any, Any]] = [(HMM(), tags), (MEMM(), features), (CRF(), features)]
    for model, X in taggers:
        predicted = model.fit(X[:N_TRAIN], y[:N_TRAIN]).predict(X[N_TRAIN:])
        results[type(model).__name__] = (
            token_accuracy(y[N_TRAIN:], predicted),
            span_scores(y[N_TRAIN:], predicted).f1,
        )
    return results


def baum_welch(X: list[list[int]], K: int) -> dict[str, float]:
    from hmmlearn.hmm import CategoricalHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # it objects to so many parameters
    stacked, lengths, rng = np.concatenate(X)[:, None], [len(x) for x in X], np.random.default_rng(0)
    pi, A, B = (
        rng.dirichlet(np.ones(K)),
        rng.dirichlet(np.ones(K), K),
        rng.dirichlet(np.ones(stacked.max() + 1), K),
    )

    def ours() -> np.ndarray:
        return (
            HMM(pseudocount=0, max_iter=EM_STEPS, tol=0)
            .fit(X, start=HMM.from_tables(pi, A, B))
            .transitions_.values
        )

    def hmmlearn() -> np.ndarray:
        peer = CategoricalHMM(K, n_iter=EM_STEPS, tol=0, init_params="", implementation="scaling")
        peer.startprob_, peer.transmat_, peer.emissionprob_ = pi, A, B
        return peer.fit(stacked, lengths).transmat_

    return race({"ours": ours, "hmmlearn": hmmlearn}, np.testing.assert_allclose)


def crf(X: list[Any], y: list[Any], scratch: Path) -> dict[str, float]:
    import pycrfsuite

    def ours() -> float:
        return -CRF(l2=1, max_iter=CRF_STEPS).fit(X, y).history_[-1]

    def crfsuite() -> float:
        trainer = pycrfsuite.Trainer(verbose=False)
        for pair in zip(X, y, strict=True):
            trainer.append(*pair)
        trainer.set_params({"c2": 0.5, "max_iterations": CRF_STEPS, "feature.possible_transitions": True})
        trainer.train(str(scratch / "model"))
        return trainer.logparser.last_iteration["loss"]

    def no_worse(our_loss: float, loss: float) -> None:
        print(f"  loss {loss:.1f}")
        np.testing.assert_array_less(our_loss, loss * 1.005)

    return race({"ours": ours, "CRFsuite": crfsuite}, no_worse)


def report_beside_goal(label: str, seconds: dict[str, float], repeats: int, least: int, goal: int) -> None:
    ratio = report(label, seconds, repeats)
    verdict = "met" if ratio >= least else "MISSED"
    print(f"{'':12}must reach {least}x: {verdict}; {ratio / goal:.0%} of the goal of {goal}x", flush=True)


if __name__ == "__main__":
    for name, (accuracy, f1) in chunking().items():
        print(f"Chunking, {name}: token accuracy {accuracy:.3f}, span F1 {f1:.3f}")
    sentences = conll()
    codes: dict[str, int] = {}
    words = [[codes.setdefault(row[0].lower(), len(codes)) for row in rows] for rows in sentences]
    print(f"Baum-Welch with 10 states, for each of {EM_STEPS} steps")
    report_beside_goal("sentences", baum_welch(words, 10), EM_STEPS, least=5, goal=12)
    long = np.resize(np.concatenate(words), 100_000).tolist()
    report_beside_goal("one chain", baum_welch([long], 10), EM_STEPS, least=3, goal=6)
    print(f"CRF, {CRF_STEPS} steps on {N_TRAIN:,} sentences")
    train = sentences[:N_TRAIN]
    with tempfile.TemporaryDirectory() as scratch:
        chunks = [[row[2] for row in rows] for rows in train]
        seconds = crf(list(map(chunk_features, train)), chunks, Path(scratch))
    report_beside_goal("chunking", seconds, 1, least=2, goal=4)
