from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import chisquare

from pgmcourse.networks import Factor, MarkovNetwork
from pgmcourse.sequences import forward_backward, sample_paths, viterbi


def random_chain(seed):
    """Odd seeds forbid some steps and states. Seeds from 20 on have weights far beyond the range of exp."""
    rng = np.random.default_rng(seed)
    K, T = rng.integers(1, 4), rng.integers(1, 6)
    chain = [rng.normal(size=shape) * (2 if seed < 20 else 500) for shape in [K, (K, K), (T, K)]]
    if seed % 2:
        for table in chain:
            table[..., 1:][rng.random(table[..., 1:].shape) < 0.3] = -np.inf
    return chain


def all_scores(start, A, evidence):
    T, K = evidence.shape
    scores = np.empty([K] * T)
    for y in product(range(K), repeat=T):
        scores[y] = start[y[0]] + sum(A[step] for step in pairwise(y)) + evidence[range(T), y].sum()
    return scores


def marginal(scores, *kept):
    return np.exp(scores - logsumexp(scores)).sum(axis=tuple(set(range(scores.ndim)) - set(kept)))


@pytest.mark.parametrize("seed", range(40))
def test_sums_and_maxima_agree_with_enumeration(seed):
    start, A, evidence = chain = random_chain(seed)
    scores, posterior, best = all_scores(*chain), forward_backward(*chain), viterbi(*chain)
    assert posterior.log_z == pytest.approx(logsumexp(scores))
    for t in range(len(evidence)):
        so_far = all_scores(start, A, evidence[: t + 1])
        assert posterior.smoothed[t] == pytest.approx(marginal(scores, t), abs=1e-9)
        assert posterior.filtered[t] == pytest.approx(marginal(so_far, t), abs=1e-9)
        assert best.delta[t] == pytest.approx(so_far.max(axis=tuple(range(t))))
    pairs = sum((marginal(scores, *ts) for ts in pairwise(range(len(evidence)))), np.zeros(A.shape))
    assert posterior.expected_transitions == pytest.approx(pairs, abs=1e-9)
    assert best.score == pytest.approx(scores.max()) == scores[tuple(best.path)]


def test_a_long_chain_agrees_with_elimination_on_the_unrolled_network():
    rng, K, T = np.random.default_rng(0), range(4), 60
    start, A, evidence = rng.normal(size=4), rng.normal(size=(4, 4)), rng.normal(size=(T, 4))
    net = MarkovNetwork(
        [Factor({0: K}, np.exp(start))]
        + [Factor({t: K}, np.exp(evidence[t])) for t in range(T)]
        + [Factor({t - 1: K, t: K}, np.exp(A)) for t in range(1, T)]
    )
    posterior = forward_backward(start, A, evidence)
    assert posterior.log_z == pytest.approx(net.log_partition())
    assert posterior.smoothed == pytest.approx(np.array(list(net.marginals().values())))
    assert viterbi(start, A, evidence).path.tolist() == list(net.most_probable().values())


@pytest.mark.parametrize("forbidden", [0.2, 0])
def test_draws_follow_the_posterior(forbidden):
    with np.errstate(divide="ignore"):
        chain = np.log([0.3, 0.7]), np.log([[0.8, 0.2], [forbidden, 0.6]]), np.log([[3, 1], [1, 2], [2, 1]])
    p = marginal(all_scores(*chain), 0, 1, 2).ravel()
    counts = np.bincount(sample_paths(*chain, size=20_000, random_state=0) @ [4, 2, 1], minlength=8)
    assert not counts[p == 0].any()
    assert chisquare(counts[p > 0], 20_000 * p[p > 0]).pvalue > 0.001


def test_a_state_that_falls_below_the_smallest_float_can_still_win():
    stay = [[0, -np.inf], [-np.inf, 0]]
    evidence = np.array([[0, -1.0]] * 2000 + [[-1.0, 0]] * 2001)
    posterior = forward_backward([0, 0], stay, evidence)
    assert posterior.log_z == pytest.approx(np.logaddexp(-2000, -2001))
    assert posterior.smoothed[1999, 1] == pytest.approx(1 / (1 + np.exp(-1)))
    paths = sample_paths([0, 0], stay, evidence, size=20, random_state=0)
    assert set(paths.sum(axis=1)) == {0, 4001}


@pytest.mark.parametrize("question", [forward_backward, viterbi, sample_paths])
@pytest.mark.parametrize(
    ("chain", "message"),
    [
        (([0, 0], np.zeros((2, 2)), np.zeros((0, 2))), "at least one position"),
        (([0, 0], np.zeros((2, 2)), np.zeros((2, 3))), r"shapes \(K,\)"),
        (([0, np.nan], np.zeros((2, 2)), np.zeros((1, 2))), "log_start must be finite"),
        (([0, 0], np.zeros((2, 2)), [[0, 0], [-np.inf, -np.inf]]), "impossible.*position 1"),
        (([0, -np.inf], [[0, -np.inf], [0, 0]], [[0, 0], [0, 0], [-np.inf, 0]]), "impossible.*position 2"),
        (([0], [[-np.inf]], [[0], [0]]), "impossible.*position 1"),
    ],
)
def test_bad_chains_are_refused(question, chain, message):
    with pytest.raises(ValueError, match=message):
        question(*chain)


@pytest.mark.parametrize("K", [1, 4, 5, 11])
@pytest.mark.parametrize("size", [1, 50, 51])  # above 50, each position's scores are shifted first
def test_any_number_of_states_and_size_of_scores_keeps_twelve_digits(K, size):
    rng = np.random.default_rng(K)
    chain = rng.normal(size=K), rng.normal(size=(K, K)), rng.uniform(-size, size, (3, K))
    chain[2][0, 0] = -size
    scores, posterior = all_scores(*chain), forward_backward(*chain)
    assert posterior.log_z == pytest.approx(logsumexp(scores), abs=1e-12)
    assert posterior.smoothed[1] == pytest.approx(marginal(scores, 1), rel=1e-12, abs=0)


def test_a_start_that_falls_below_the_smallest_float_can_still_win():
    posterior = forward_backward([0, -900], np.zeros((2, 2)), [[-1000, 0], [0, 0]])
    assert posterior.log_z == pytest.approx(np.log(2) - 900)
    assert posterior.smoothed[0] == pytest.approx([0, 1])


def test_the_arguments_are_left_alone():
    evidence = np.ones((2, 2))
    forward_backward([1, 2], np.ones((2, 2)), evidence)
    assert (evidence == 1).all()
