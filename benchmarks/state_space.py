"""The Gaussian HMM beside hmmlearn's, and the Kalman smoother beside statsmodels'.

Both HMMs run 30 rounds of EM with full covariances. Ours includes finding its start. In the first row of each
pair, hmmlearn is given our fitted model, so that it pays for no start, and must find the same likelihood for
it. In the second, it finds its own start, as it does for a user, and must end no more than 0.1% above ours.
statsmodels is asked only for the smoothed states and their covariances.
"""

from functools import partial
from typing import Any

import numpy as np
from hmmlearn import hmm
from statsmodels.tsa.statespace import kalman_smoother

from pgmcourse.datasets import load_share_returns
from pgmcourse.sequences import GaussianHMM, StateSpace

from ._race import race, report

ROUNDS = 30


def regimes(T: int, D: int, K: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    states = np.repeat(rng.integers(K, size=T // 10), 10)
    return rng.normal(0, 1, (K, D))[states] + rng.normal(size=(T, D))


def compare_hmms(X: list[np.ndarray], K: int) -> None:
    ours = GaussianHMM(K, pseudocount=0, max_iter=ROUNDS, tol=0, n_init=1, random_state=0).fit(X)
    rows, lengths = np.concatenate(X), [len(x) for x in X]
    assert len(ours.history_) == ROUNDS

    def theirs(implementation: str) -> float:
        peer = hmm.GaussianHMM(
            K,
            "full",
            covars_prior=0,
            n_iter=ROUNDS,
            tol=-np.inf,
            init_params="",
            implementation=implementation,
        )
        peer.startprob_, peer.transmat_ = ours.start_.to_numpy(), ours.transitions_.to_numpy()
        peer.means_, peer.covars_ = ours.means_, ours.covariances_
        return float(peer.fit(rows, lengths).monitor_.history[0])

    runners: dict[str, Any] = {"ours": lambda: ours.fit(X).history_[-1]}
    runners |= {f"hmmlearn ({way})": partial(theirs, way) for way in ("log", "scaling")}
    label = f"{len(X)}x{lengths[0]}x{rows.shape[1]}, K={K}"
    report(label, race(runners, np.testing.assert_allclose, rounds=3), 1)

    def from_its_own_start() -> float:
        peer = hmm.GaussianHMM(
            K, "full", n_iter=ROUNDS, tol=-np.inf, random_state=0, implementation="scaling"
        )
        return float(peer.fit(rows, lengths).monitor_.history[-1])

    def is_no_better(our_best: float, their_best: float) -> None:
        assert their_best <= our_best + 1e-3 * abs(our_best), (our_best, their_best)

    runners = {"ours": runners["ours"], "hmmlearn (scaling)": from_its_own_start}
    report("own start", race(runners, is_no_better, rounds=3), 1)


def compare_smoothers(M: int, holes: float, T: int = 100_000) -> None:
    rng = np.random.default_rng(0)
    A, Q, C = (
        np.kron([[1, 1], [0, 1]], np.eye(2)),
        np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], np.eye(2)),
        np.eye(4)[:M],
    )
    y = np.where(rng.random((T, M)) < holes, np.nan, rng.normal(size=(T, M)))

    def ours() -> np.ndarray:
        found = StateSpace(A, Q, C, np.eye(M), np.zeros(4), np.eye(4)).smooth(y)
        return np.c_[found.means, found.variances]

    def theirs() -> np.ndarray:
        peer = kalman_smoother.KalmanSmoother(
            M, 4, transition=A, state_cov=Q, design=C, obs_cov=np.eye(M), selection=np.eye(4)
        )
        peer.bind(y)
        peer.initialize_known(np.zeros(4), np.eye(4))
        found = peer.smooth(kalman_smoother.SMOOTHER_STATE | kalman_smoother.SMOOTHER_STATE_COV)
        return np.c_[found.smoothed_state.T, found.smoothed_state_cov.diagonal()]

    agree = partial(np.testing.assert_allclose, atol=1e-6)
    report(f"M={M}, {holes:.0%} missing", race({"ours": ours, "statsmodels": theirs}, agree, rounds=3), 1)


if __name__ == "__main__":
    print("Gaussian HMM, series x steps x columns: the share returns, then simulated series")
    compare_hmms([load_share_returns().to_numpy()[:, None]], 2)
    compare_hmms([regimes(50_000, 4, 6)], 6)
    compare_hmms(np.split(regimes(10_000, 2, 3), 100), 3)
    print("Kalman smoother, 100,000 steps in 4 dimensions")
    for M, holes in [(2, 0), (4, 0), (2, 0.1)]:
        compare_smoothers(M, holes)
