"""Chains of labels and of positions (lectures 20, 21 and 27)."""

import math
from itertools import product

import numpy as np

from ....probability import normalize
from ....sequences import StateSpace, forward_backward, viterbi
from .._draws import Draws, Facts, apart, require


def tracker(draw: Draws) -> Facts:
    start = np.array([first := draw.tenths(3, 7), 1 - first])
    stay, right = [draw.tenths(6, 9) for _ in range(2)], [draw.tenths(6, 9) for _ in range(2)]
    require(stay[0] != stay[1], right[0] != right[1])
    A, B = (np.array([[p[0], 1 - p[0]], [1 - p[1], p[1]]]) for p in (stay, right))
    x = draw.aim("x", [each for each in product([0, 1], repeat=3) if len(set(each)) == 2])
    evidence = B[:, list(x)].T
    chain = np.log(start), np.log(A), np.log(evidence)

    posterior = forward_backward(*chain)
    likelihood, filtered, smoothed = math.exp(posterior.log_z), posterior.filtered, posterior.smoothed
    totals = [math.exp(forward_backward(*chain[:2], chain[2][:t]).log_z) for t in (1, 2, 3)]
    alpha, beta = filtered * np.array(totals)[:, None], A @ evidence[2]
    require(
        apart(filtered[1, 0], smoothed[1, 0], by=0.04), apart(filtered[0, 0], filtered[0] @ A[:, 0], by=0.02)
    )

    best = viterbi(*chain)
    delta, path = np.exp(best.delta), [int(k) for k in best.path]
    contests = [delta[2], *(delta[t] * A[:, k] for t in (0, 1) for k in (0, 1))]
    require(all(apart(*np.log(pair), by=0.1) for pair in contests))

    lost = draw.aim("lost", [1, 2])
    gapped = chain[2].copy()
    gapped[lost] = 0
    without = forward_backward(*chain[:2], gapped).smoothed[1, 0]
    return locals()


def headline(draw: Draws) -> Facts:
    words = draw.pick([("plan", "works"), ("police", "report"), ("fish", "swim"), ("book", "flies")])
    S, U = (np.reshape(draw.integers(1, 5, 4), (2, 2)) for _ in range(2))
    require(S[1, 0] != S[1, 1], U[0, 1] != U[1, 0], U[0, 0] * U[1, 1] != U[0, 1] * U[1, 0])
    posterior = forward_backward(np.zeros(2), np.log(U), np.log(S))
    Z, pairs, crf = math.exp(posterior.log_z), posterior.expected_transitions, posterior.smoothed[0, 0]
    scores = S[0][:, None] * U * S[1]
    truth = draw.pick([(0, 0), (0, 1), (1, 0)])  # no headline is two verbs
    asked = draw.pick(product([0, 1], repeat=2))
    label = draw.integer(0, 1)
    transition_slope = (truth == asked) - pairs[asked]
    second = posterior.smoothed[1, label]
    word_slope = (truth[1] == label) - second
    memm = normalize(S[0])[0]
    require(apart(crf, memm, by=0.08))
    change, which = draw.aim("change", ["all", "from", "into"]), draw.integer(0, 1)
    return locals()


def buoy(draw: Draws) -> Facts:
    P, R, Q = draw.integer(1, 16), draw.integer(2, 12), draw.integer(1, 6)
    require(20 * P % (P + R) == 0, Q != R)  # the first gain is a multiple of 0.05
    m = draw.integer(5, 20)
    x = [m + draw.pick([-4, -2, 2, 4]), m + draw.integer(-5, 5)]
    model = StateSpace(A=1, Q=Q, C=1, R=R, mean=m, covariance=P)
    ahead = model.filter([*x, np.nan])
    means, variances = ahead.means.ravel(), ahead.variances.ravel()
    gains = variances[:2] / R
    require(apart(x[1], means[0], by=1), apart(*gains, by=0.05))
    smoothed = model.smooth(x).means[0, 0]
    J = variances[0] / (variances[0] + Q)

    spread, surprising = math.sqrt(variances[2] + R), draw.whether("surprising")
    distance = draw.pick([-1, 1]) * (4.5 if surprising else 1.1)
    third = round(round(means[2] + distance * spread, 9))
    standardised = (third - means[2]) / spread
    limit = draw.aim("limit", ["Q = 0", "R = 0"])
    return locals()
