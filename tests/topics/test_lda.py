import math
from collections import Counter
from itertools import islice, product

import numpy as np
import pytest
from planted_topics import planted
from scipy.special import gammaln, logsumexp, softmax
from sklearn.decomposition import LatentDirichletAllocation

from pgmcourse.topics import LDA

TINY, TOKENS = [[2, 1, 0], [0, 1, 1]], [(0, 0), (0, 0), (0, 1), (1, 1), (1, 2)]
ALPHA, BETA = 0.4, 0.7


def log_joint(z, K, alpha=ALPHA):
    """Token by token, each predicted from those before it."""
    N_dk, N_kw, total = np.zeros((2, K)), np.zeros((K, 3)), 0.0
    for (d, w), k in zip(TOKENS, z, strict=True):
        total += math.log((N_dk[d, k] + alpha) / (N_dk[d].sum() + K * alpha))
        total += math.log((N_kw[k, w] + BETA) / (N_kw[k].sum() + 3 * BETA))
        N_dk[d, k] += 1
        N_kw[k, w] += 1
    return total


@pytest.mark.parametrize("K", [2, 3])
def test_gibbs_visits_assignments_with_their_posterior_frequencies(K):
    every = {z: log_joint(z, K) for z in product(range(K), repeat=len(TOKENS))}
    states = list(islice(LDA(K, alpha=ALPHA, beta=BETA, random_state=0).steps(TINY), 100, 20_100))
    visits = Counter(tuple(state.assignments.tolist()) for state in states)
    exact = np.exp(np.array(list(every.values())) - logsumexp(list(every.values())))
    errors = (np.array([visits[z] for z in every]) / len(states) - exact) / np.sqrt(exact / len(states))
    assert np.mean(errors**2) < 3  # 1 for independent draws; neighbouring sweeps are alike
    assert states[0].objective == pytest.approx(every[tuple(states[0].assignments.tolist())])


def grouping(z):
    """The same assignment, with its topics numbered in order of appearance."""
    return tuple(list(dict.fromkeys(z)).index(k) for k in z)


def test_the_sparse_sweep_visits_groupings_with_their_posterior_frequencies():
    K, alpha = 50, 0.03
    every = sorted({grouping(z) for z in product(range(5), repeat=len(TOKENS))})
    exact = softmax([log_joint(z, K, alpha) + math.log(math.perm(K, max(z) + 1)) for z in every])
    states = islice(LDA(K, alpha=alpha, beta=BETA, random_state=0).steps(TINY), 100, 20_100)
    draws = np.array([state.assignments for state in states])
    visits = Counter(map(grouping, draws.tolist()))
    errors = (np.array([visits[z] for z in every]) / len(draws) - exact) / np.sqrt(exact / len(draws))
    assert np.mean(errors**2) < 3
    np.testing.assert_allclose(np.bincount(draws.ravel()) / draws.size, 1 / K, rtol=0.4)


@pytest.mark.parametrize("K", [5, 50])
@pytest.mark.parametrize(("alpha", "beta"), [(0.1, 0.01), (5, 5), (1e-200, 1e-200)])
def test_the_running_counts_stay_those_of_the_assignments(K, alpha, beta):
    def log_b_ratios(rows, prior):
        return np.sum(gammaln(rows) - gammaln(prior)) - np.sum(
            gammaln(rows.sum(axis=1)) - gammaln(rows.shape[1] * prior)
        )

    X = np.random.default_rng(0).poisson([0, 0.05, 0.3, 1, 10], (30, 5))
    X[3] = 0
    for state in islice(LDA(K, alpha=alpha, beta=beta, random_state=0).steps(X), 30):
        expected = log_b_ratios(state.document_topics, alpha) + log_b_ratios(state.topic_words, beta)
        assert state.objective == pytest.approx(expected)


def test_the_bound_is_below_the_evidence_and_meets_it_with_one_topic():
    for K in (1, 2):
        evidence = logsumexp([log_joint(z, K) for z in product(range(K), repeat=len(TOKENS))])
        model = LDA(K, alpha=ALPHA, beta=BETA, method="variational", random_state=0).fit(TINY)
        assert model.history_[-1] == pytest.approx(evidence) if K == 1 else model.history_[-1] < evidence


def test_variational_em_agrees_with_scikit_learn_from_the_same_start():
    X, _ = planted(0, 50)
    start = np.random.default_rng(0).gamma(100, 0.01, (3, 30))

    class SameStart(np.random.RandomState):
        def gamma(self, shape, scale, size):
            return start.copy() if size == start.shape else np.ones(size)

    peer = LatentDirichletAllocation(
        3, doc_topic_prior=0.2, topic_word_prior=0.05, max_iter=8, random_state=SameStart()
    )
    peer.fit(X)
    ours = LDA(3, alpha=0.2, beta=0.05, method="variational", topics_init=start)
    last = list(islice(ours.steps(X), 9))[-1]
    np.testing.assert_allclose(last.topic_words, peer.components_, rtol=1e-4)
    assert last.objective == pytest.approx(peer._approx_bound(X, last.document_topics, sub_sampling=False))


def test_a_sampler_runs_every_sweep_and_averages_the_last_quarter():
    X, _ = planted(0, 20)
    model = LDA(3, max_iter=8, random_state=0)
    sweeps = list(islice(model.steps(X), 1, 9))
    assert (model.fit(X).history_, model.converged_) == ([sweep.objective for sweep in sweeps], False)
    total = sweeps[-2].topic_words + sweeps[-1].topic_words
    np.testing.assert_allclose(model.components_, total / total.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_tiny_priors_give_no_nan(method):
    X, _ = planted(0, 30, length=3)
    model = LDA(20, alpha=1e-4, beta=1e-4, method=method, max_iter=10, random_state=0).fit(X)
    assert np.isfinite([*model.history_, model.perplexity(X)]).all()


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (LDA(2), [[0.5, 1]], "not weights such as tf-idf"),
        (LDA(2), [[1e12, 1]], "the limit is"),
        (LDA(2), [[0, 0]], "all empty"),
        (LDA(2), [[-1, 2]], "Negative"),
        (LDA(2, alpha=0), TINY, "alpha must be positive"),
        (LDA(2, method="online"), TINY, "unknown method"),
        (LDA(0), TINY, "n_components"),
    ],
)
def test_bad_input_is_named(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X)
