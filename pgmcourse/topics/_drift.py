"""The M step for topics that drift. Arrays have shape (T, K, V): period, topic, word."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from .._validation import Floats
from .kalman import smoothed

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


def improve_log_weights(eta: Floats, N: Floats, walk: RandomWalk) -> Floats:
    """Raise Σ N_tkw log softmax(η_tk)_w + log p(η), for expected counts N.

    The tangent to the logarithm in the softmax gives a lower bound that touches at η and splits by word. Its
    Newton step is a Kalman smoother, on observations that say where each count pulls and how hard.
    """
    mu = N.sum(axis=2, keepdims=True) * softmax(eta, axis=2)  # the counts that η predicts
    curvature = np.maximum(mu, 1e-12)
    target = smoothed(eta + (N - mu) / curvature, 1 / curvature, walk.spread, walk.mean, walk.variance).means
    eta = eta + _safe_part(target - eta, eta, N, mu, walk)
    # The softmax ignores a shift of all the words, so that is left to the prior to choose.
    return eta - (eta - walk.mean).mean(axis=2, keepdims=True)


def _safe_part(step: Floats, eta: Floats, N: Floats, mu: Floats, walk: RandomWalk) -> Floats:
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
