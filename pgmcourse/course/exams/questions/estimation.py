"""Probability and estimation (lectures 01 to 04)."""

import math

from ....probability import Beta, binomial_mle, free_parameters
from .._draws import Draws, Facts, apart, require
from ._networks import binary_network


def monitors(draw: Draws) -> Facts:
    D, K = draw.integer(4, 7), draw.integer(3, 5)
    full = free_parameters(2 * K**D)
    factorised = free_parameters(2) + D * free_parameters(K, [2])

    prior = draw.tenths(1, 4)
    rates = [[draw.tenths(1, 3), draw.tenths(6, 9)] for _ in range(2)]
    require(rates[0] != rates[1])
    x = draw.aim("x", [(1, 1), (1, 0), (0, 1)])
    net = binary_network({"X1": "F", "X2": "F"}, {"F": prior, "X1": rates[0], "X2": rates[1]})
    likelihoods = [[p if seen else 1 - p for p in row] for seen, row in zip(x, rates, strict=True)]
    posterior = net.posterior("F", {"X1": x[0], "X2": x[1]})[1]
    after_first = net.posterior("F", {"X1": x[0]})[1]
    before, after = net.probability({"X2": 1}), net.posterior("X2", {"X1": x[0]})[1]
    require(apart(before, after, by=0.05), apart(prior, posterior, by=0.03))
    claim = draw.aim("claim", range(6))
    return locals()


def retries(draw: Draws) -> Facts:
    counts_success = draw.whether("counts the success")
    failed = draw.integers(0, 5, draw.integer(4, 6))
    data = [n + counts_success for n in failed]
    N, failures = len(data), sum(failed)
    require(failures >= N + 2)
    mle = binomial_mle(N, N + failures)

    a, b = draw.integer(1, 4), draw.integer(3, 9)
    posterior = Beta(a, b).update(N, failures)
    mean = posterior.mean()
    both_succeed = draw.whether("both succeed")
    twice = math.exp(posterior.log_marginal_likelihood(*((2, 0) if both_succeed else (0, 2))))

    rival_tries = draw.integer(2, 5)
    rival_successes = draw.integer(1, min(3, rival_tries))
    rival_mle = binomial_mle(rival_successes, rival_tries)
    rival_mean = Beta(a, b).update(rival_successes, rival_tries - rival_successes).mean()
    rival_wins = draw.whether("rival wins")
    require(rival_mle > mle, apart(rival_mle, mle, by=0.08), apart(mle, mean, by=0.01))
    require(apart(rival_mean, mean, by=0.025), (rival_mean > mean) == rival_wins)
    return locals()
