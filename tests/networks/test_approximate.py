import itertools
import math

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from random_networks import random_bayesian, random_case, random_dag, true_posterior, weighted_states
from scipy import signal

from pgmcourse import networks
from pgmcourse.networks import BayesianNetwork, Factor, MarkovNetwork
from pgmcourse.probability import kl_divergence

COIN = [0, 1]
COPY = BayesianNetwork({"a": COIN, "b": COIN}, {"b": ["a"]}, {"a": [0.5, 0.5], "b": np.eye(2)})


def assert_within_monte_carlo_error(samples, net, evidence):
    query = list(net.variables[:2])
    exact = true_posterior(net, query, weighted_states(net, evidence))
    # Five times the largest standard error that a probability can have.
    assert_allclose(samples.posterior(query), exact, atol=5 * 0.5 / math.sqrt(samples.effective_size))
    assert (samples.posterior(query)[exact == 0] == 0).all()


@pytest.mark.parametrize("method", [networks.rejection_sampling, networks.likelihood_weighting])
@pytest.mark.parametrize("seed", range(0, 40, 2))
def test_forward_samplers_agree_with_enumeration(seed, method):
    net, evidence = random_case(seed, zeros=0.2)
    if not net.probability(evidence):
        with pytest.raises(ValueError, match="impossible evidence"):
            method(net, evidence)
        return
    samples = method(net, evidence, size=100_000, random_state=seed)
    assert_within_monte_carlo_error(samples, net, evidence)
    assert math.exp(samples.log_evidence) == approx(net.probability(evidence), abs=0.008)
    last, state = net.variables[-1], net.states[net.variables[-1]][0]
    assert samples.running_estimate(last, state)[-1] == approx(samples.marginals()[last].iloc[0])


@pytest.mark.parametrize("seed", range(10))
def test_ancestral_rows_have_the_joint_frequencies(seed):
    net = random_bayesian(np.random.default_rng(seed), zeros=0.2)
    shares = net.sample(50_000, random_state=seed).value_counts(normalize=True).to_dict()
    for state, probability in weighted_states(net):
        error = math.sqrt(probability * (1 - probability) / 50_000)
        assert shares.get(tuple(state.values()), 0) == approx(probability, abs=6 * error)


@pytest.mark.parametrize("seed", range(20))
def test_gibbs_agrees_with_enumeration(seed):
    net, evidence = random_case(seed)
    samples = networks.gibbs_sampling(net, evidence, sweeps=5000, random_state=seed)
    if samples.diagnostics().empty:
        assert len(samples.table.drop_duplicates()) == 1
        return
    assert samples.effective_size > 2000
    assert samples.diagnostics().r_hat.max() < 1.02
    assert_within_monte_carlo_error(samples, net, evidence)


def test_a_seed_repeats_a_chain_and_the_steps_are_that_chain():
    net, evidence = random_case(3)
    samples = networks.gibbs_sampling(net, evidence, sweeps=20, n_chains=1, burn_in=0, random_state=5)
    steps = networks.gibbs_steps(net, evidence, random_state=np.random.default_rng(5).spawn(1)[0])
    codes = samples.table.apply(lambda column: column.cat.codes).to_numpy()
    assert (codes == list(itertools.islice(steps, 20))).all()


def test_trapped_chains_are_shown_up():
    samples = networks.gibbs_sampling(COPY, n_chains=20, sweeps=100, plain=True, random_state=0)
    assert samples.diagnostics().r_hat.tolist() == [math.inf] * 2
    assert samples.effective_size < 40
    assert (
        networks.gibbs_sampling(COPY, start={"a": 1, "b": 1}, plain=True).diagnostics().isna().all(axis=None)
    )


@pytest.mark.parametrize("plain", [False, True])
def test_gibbs_finds_a_possible_start_or_says_that_it_cannot(plain):
    def ring(length):
        return MarkovNetwork(Factor({i: COIN, (i + 1) % length: COIN}, 1 - np.eye(2)) for i in range(length))

    rows = networks.gibbs_sampling(ring(6), burn_in=0, sweeps=5, plain=plain, random_state=0).table
    assert all(ring(6).probability(row) == approx(0.5) for _, row in rows.iterrows())
    with pytest.raises(ValueError, match="no state of positive probability" if plain else "the weight 0"):
        networks.gibbs_sampling(ring(3), plain=plain)
    with pytest.raises(ValueError, match="start has probability 0"):
        networks.gibbs_sampling(COPY, start={"a": 0, "b": 1}, plain=plain)


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_effective_size_of_an_autoregression(rho):
    chains = signal.lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=(4, 50_000)))
    assert networks.effective_sample_size(chains) == approx(chains.size * (1 - rho) / (1 + rho), rel=0.1)


def test_weights_of_two_thousand_observations_do_not_underflow():
    children = range(2000)
    net = BayesianNetwork(
        dict.fromkeys(["root", *children], COIN),
        {child: ["root"] for child in children},
        {"root": [0.3, 0.7]} | {child: [[0.9, 0.1], [0.1, 0.9]] for child in children},
    )
    evidence = {child: int(child >= 1000) for child in children}
    for samples in (networks.likelihood_weighting, networks.gibbs_sampling):
        assert samples(net, evidence, random_state=0).posterior("root")[1] == approx(0.7, abs=0.03)
    for method in (networks.mean_field, networks.belief_propagation):
        assert method(net, evidence).marginals()["root"][1] == approx(0.7)


@pytest.mark.parametrize("seed", range(30))
def test_mean_field_climbs_to_log_z_minus_kl_and_no_single_q_can_improve_it(seed):
    net, evidence = random_case(seed)
    result = networks.mean_field(net, evidence, tol=1e-10, random_state=seed if seed % 3 else None)
    weighted = weighted_states(net, evidence)
    p = np.array([weight for _, weight in weighted])
    q = {v: series.to_dict() for v, series in result.marginals().items()}

    def divergence(q):
        return kl_divergence([math.prod(q[v][x[v]] for v in x) for x, _ in weighted], p / p.sum())

    assert result.converged_
    assert np.diff(result.history_).min(initial=0) > -1e-12
    assert result.objective == approx(math.log(p.sum()) - divergence(q))
    for v in q.keys() - evidence.keys():
        for towards in q[v]:
            nudged = {state: 0.99 * value + 0.01 * (state == towards) for state, value in q[v].items()}
            assert divergence(q | {v: nudged}) >= divergence(q) - 1e-12


def test_mean_field_says_when_it_cannot_avoid_a_zero():
    with pytest.raises(ValueError, match="avoids the zeros"):
        networks.mean_field(COPY)
    assert networks.mean_field(COPY, random_state=0).objective == approx(math.log(0.5))


@pytest.mark.parametrize("damping", [0, 0.5])
@pytest.mark.parametrize("seed", range(20))
def test_belief_propagation_is_exact_without_loops(seed, damping):
    rng = np.random.default_rng(seed)
    graph = random_dag(rng, 6, density=0.6)
    graph.remove_edges_from(
        list(graph.edges - nx.minimum_spanning_tree(graph.to_undirected()).to_directed().edges)
    )
    net = random_bayesian(rng, zeros=0.3, graph=graph)
    evidence = net.sample(1, random_state=seed).iloc[0, :2].to_dict()
    weighted = weighted_states(net, evidence)
    result = networks.belief_propagation(net, evidence, damping=damping, tol=1e-12)
    assert result.converged_
    assert result.objective == approx(math.log(sum(weight for _, weight in weighted)), abs=1e-9)
    for v in net.variables:
        assert_allclose(result.marginals()[v], true_posterior(net, [v], weighted), atol=1e-9)


def test_on_one_loop_the_beliefs_are_those_of_the_leading_eigenvectors():
    tables = np.random.default_rng(0).random((4, 3, 3))
    ring = MarkovNetwork(Factor({i: range(3), (i + 1) % 4: range(3)}, tables[i]) for i in range(4))
    around = np.linalg.matrix_power(np.linalg.multi_dot(tables), 50)
    result = networks.belief_propagation(ring, tol=1e-12)
    assert_allclose(result.marginals()[0], around.diagonal() / around.trace())
    assert result.objective == approx(math.log(around.trace()) / 50)


def test_oscillation_is_reported_and_damping_calms_it():
    pairs = [Factor({a: COIN, b: COIN}, [[1, 9], [9, 1]]) for a, b in itertools.combinations(range(4), 2)]
    net = MarkovNetwork([*pairs, *(Factor({v: COIN}, [1, 2]) for v in range(4))])
    assert not networks.belief_propagation(net).converged_
    assert networks.belief_propagation(net, damping=0.7).converged_
    assert not networks.belief_propagation(net, damping=1 - 1e-9, max_iter=5).converged_


@pytest.mark.parametrize(
    "method", [networks.mean_field, networks.belief_propagation, networks.gibbs_sampling]
)
def test_impossible_evidence_is_an_error_and_never_nan(method):
    chain = MarkovNetwork(Factor({i: COIN, i + 1: COIN}, np.eye(2)) for i in range(4))
    for net, evidence in [(COPY, {"a": 0, "b": 1}), (chain, {0: 0, 4: 1})]:
        with pytest.raises(ValueError, match="impossible evidence"):
            method(net, evidence)
