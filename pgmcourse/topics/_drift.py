"""The prior of `dynamic`, and the length of its Newton step. Arrays have shape (T, K, V)."""

from dataclasses import dataclass

import numpy as np

from .._validation import Floats

_LONGEST_STEP, _HALVINGS = 2.0, 12


@dataclass(frozen=True)
class RandomWalk:
    """The prior on log-weights: η_1 ~ N(mean, variance), and η_t ~ N(η_t−1, spread[t])."""

    mean: Floats
    variance: float
    spread: Floats

    def log_prior(self, eta: Floats, mean: Floats) -> Floats:
        """For each walk, up to a constant. With no drift there are no steps to penalise."""
        precisions = np.divide(1, self.spread[1:], out=np.zeros(len(eta) - 1), where=self.spread[1:] > 0)
        steps = np.tensordot(precisions, np.diff(eta, axis=0) ** 2, axes=1)
        return -(steps + (eta[0] - mean) ** 2 / self.variance) / 2

    def centred(self, eta: Floats) -> Floats:
        """The softmax ignores a shift of all the words, so that is left to the prior to choose."""
        return eta - (eta - self.mean).mean(axis=2, keepdims=True)


def safe_part(step: Floats, eta: Floats, N: Floats, mu: Floats, walk: RandomWalk) -> Floats:
    """Newton can overshoot, so each walk's step is halved until its part of the bound does not fall."""
    step *= _LONGEST_STEP / np.maximum(np.abs(step).max(axis=0), _LONGEST_STEP)
    mean, doubtful = np.broadcast_to(walk.mean, eta.shape[1:]), np.ones(eta.shape[1:], bool)
    for _ in range(_HALVINGS):
        move, start, prior_mean = step[:, doubtful], eta[:, doubtful], mean[doubtful]
        gain = np.sum(N[:, doubtful] * move - mu[:, doubtful] * np.expm1(move), axis=0)
        gain += walk.log_prior(start + move, prior_mean) - walk.log_prior(start, prior_mean)
        doubtful[doubtful.copy()] = gain < -1e-12
        if not doubtful.any():
            return step
        step[:, doubtful] /= 2
    return np.where(doubtful, 0, step)
