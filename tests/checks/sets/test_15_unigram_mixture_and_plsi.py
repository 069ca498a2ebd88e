"""The solutions of set 15 against exact fractions, SciPy, the library and the objectives that EM climbs."""

import math
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from scipy import optimize, special, stats
from support import tasks_in

from pgmcourse.topics import PLSI

tasks = tasks_in("15_unigram_mixture_and_plsi")


def each_case(task):
    return pytest.mark.parametrize("case", task.cases(seed=0))


def exact_joint(counts, pi, phi):
    """p(k, tokens) for each topic, in fractions, which cannot underflow."""
    return [
        Fraction(weight) * math.prod(Fraction(p) ** int(n) for p, n in zip(topic, counts, strict=True))
        for weight, topic in zip(pi, phi, strict=True)
    ]


@each_case(tasks.tempered_e_step)
def test_tempered_e_step_maximises_the_bound_with_extra_entropy(case):
    def loss(scores, logs):
        q = special.softmax(scores)
        return -(q @ logs + stats.entropy(q) / case["tau"])

    for (d, w, _), r in zip(case["triples"], tasks.tempered_e_step.solution(**case), strict=True):
        logs = np.log(case["theta"][d] * case["phi"][:, w])
        best = special.softmax(optimize.minimize(loss, np.zeros(len(logs)), args=(logs,)).x)
        assert r == pytest.approx(best, abs=1e-3)


@each_case(tasks.topic_posterior)
def test_topic_posterior_is_bayes_rule(case):
    for counts, r in zip(case["X"], tasks.topic_posterior.solution(**case), strict=True):
        joint = exact_joint(counts, case["pi"], case["phi"])
        assert r == pytest.approx([float(p / sum(joint)) for p in joint])


@each_case(tasks.sparse_m_step)
def test_sparse_m_step_completes_a_round_of_the_library(case):
    X, (d, w, count) = np.zeros((case["N"], case["V"])), case["triples"].T
    X[d, w] = count
    old, new = islice(PLSI(3, alpha=case["alpha"], beta=case["beta"], random_state=0).steps(X), 1, 3)
    r = tasks.tempered_e_step.solution(case["triples"], old.shares, old.topics, 1)
    theta, phi = tasks.sparse_m_step.solution(**case | {"r": r})
    assert theta == pytest.approx(new.shares)
    assert phi == pytest.approx(new.topics)


@each_case(tasks.symmetric_form)
def test_symmetric_form_has_the_same_joint(case):
    p_k, p_d_given_k = tasks.symmetric_form.solution(**case)
    assert p_d_given_k.sum(axis=1) == pytest.approx(1)
    p_d = case["lengths"] / case["lengths"].sum()
    assert p_d_given_k.T * p_k == pytest.approx(p_d[:, None] * case["theta"])


@each_case(tasks.joint_perplexity)
def test_joint_perplexity_predicts_one_token_after_another(case):
    log_p, phi = 0, case["phi"]
    for seen, hidden in zip(case["seen"], case["hidden"], strict=True):
        belief = np.log(case["pi"]) + np.log(phi) @ seen
        for w in np.repeat(np.arange(len(hidden)), hidden):
            log_p += np.log(special.softmax(belief) @ phi[:, w])
            belief += np.log(phi[:, w])
    assert tasks.joint_perplexity.solution(**case) == pytest.approx(np.exp(-log_p / case["hidden"].sum()))


@each_case(tasks.background_round)
def test_background_round_tallies_one_more_source_and_climbs(case):
    X, theta, phi, background, rho = case.values()
    sources = np.column_stack([(1 - rho) * theta, np.full(len(X), rho)])[:, :, None] * [*phi, background]
    tokens = (X[:, None] * sources / sources.sum(axis=1, keepdims=True))[:, :-1]
    new_theta, new_phi = tasks.background_round.solution(**case)
    for got, counts in [(new_theta, tokens.sum(axis=2)), (new_phi, tokens.sum(axis=0))]:
        assert got == pytest.approx(counts / counts.sum(axis=1, keepdims=True))
    after = special.xlogy(X, rho * background + (1 - rho) * new_theta @ new_phi).sum()
    assert after > special.xlogy(X, sources.sum(axis=1)).sum()
