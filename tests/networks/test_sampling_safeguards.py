"""With default settings, a sampler is right within its stated error, or refuses."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from random_networks import random_case, true_posterior, weighted_states

from pgmcourse import networks
from pgmcourse.datasets import load_network
from pgmcourse.io import read_network
from pgmcourse.networks import BayesianNetwork, Factor, MarkovNetwork, UnreliableEstimate

COIN = [0, 1]


def five_standard_errors(samples):
    return 5 * 0.5 / math.sqrt(samples.effective_size)


def grid(size, agreement):
    return networks.grid_network(np.ones((size, size, 2)), [[agreement, 1], [1, agreement]])


@pytest.mark.parametrize("seed", range(6))
def test_a_smokers_chance_of_lung_cancer(seed):
    draws = networks.gibbs_sampling(load_network("asia"), {"smoke": "yes"}, random_state=seed)
    assert draws.posterior("lung")["yes"] == approx(0.1, abs=0.015)


@pytest.mark.parametrize("leak", [0, 1e-12, 1e-6, 1e-3])
def test_a_table_need_not_hold_an_exact_zero_to_trap_a_chain(leak):
    asia = load_network("asia")
    net = asia.with_table("either", np.clip(asia.tables["either"].values, leak, 1 - leak)).to_markov()
    evidence = {"smoke": "yes", "dysp": "yes"}
    draws = networks.gibbs_sampling(net, evidence, random_state=0)
    assert_allclose(draws.posterior("lung"), net.posterior("lung", evidence), atol=0.02)


@pytest.mark.parametrize("seed", range(60))
def test_the_whole_joint_agrees_with_enumeration_when_tables_hold_zeros(seed):
    net, evidence = random_case(seed, zeros=0.25)
    weighted = weighted_states(net, evidence)
    if not any(weight for _, weight in weighted):
        with pytest.raises(ValueError, match=r"impossible evidence|the weight 0"):
            networks.gibbs_sampling(net, evidence)
        return
    exact = true_posterior(net, list(net.variables), weighted)
    found = networks.gibbs_sampling(net, evidence, random_state=seed).posterior(list(net.variables))
    assert_allclose(found, exact, atol=0.03)
    assert (found[exact == 0] == 0).all()


def test_a_hard_tie_is_crossed_in_a_network_too_large_for_exact_answers():
    loose, a, b = grid(40, 1.2), (20, 20), (20, 21)
    extra = [Factor({a: COIN, b: COIN}, np.eye(2)), Factor({a: COIN}, [1, 3])]
    net = MarkovNetwork([*loose.factors, *extra])
    with pytest.raises(networks.TooLarge):
        net.posterior([a])
    draws = networks.gibbs_sampling(net, sweeps=1000, random_state=0)
    # Without the factor on a alone, flipping every pixel changes nothing. So the odds are that factor's.
    assert_allclose(draws.posterior([a, b]), [0.25, 0, 0, 0.75], atol=0.04)


def test_zeros_that_cannot_be_crossed_are_refused():
    no_two_neighbours = networks.grid_network(np.ones((30, 30, 2)), [[1, 1], [1, 0]])
    with pytest.raises(networks.TooLarge, match="plain=True"):
        networks.gibbs_sampling(no_two_neighbours)
    assert len(networks.gibbs_sampling(no_two_neighbours, sweeps=5, burn_in=0, plain=True)) == 20


def test_chains_that_disagree_give_their_draws_and_no_estimate():
    draws = networks.gibbs_sampling(grid(30, 50), sweeps=100, burn_in=20, random_state=0)
    for estimate in (draws.marginals, lambda: draws.posterior([(0, 0)])):
        with pytest.raises(UnreliableEstimate, match="did not mix"):
            estimate()
    assert draws.trace((0, 0), 1).shape == (4, 100)


def test_chains_that_all_fall_into_one_of_two_modes_give_no_estimate():
    pull = np.exp([[0.15, -0.15], [-0.15, 0.15]])
    net = MarkovNetwork([Factor({i: COIN, j: COIN}, pull) for i, j in itertools.combinations(range(30), 2)])
    draws = networks.gibbs_sampling(net, start=dict.fromkeys(range(30), 1), random_state=0)
    assert draws.trace(0, 1).mean() > 0.99  # by symmetry, the truth is 0.5
    with pytest.raises(UnreliableEstimate, match="another start"):
        draws.posterior(0)


def test_even_weights_that_missed_the_real_cause_give_no_estimate():
    tables = {"cause": [1 - 1e-7, 1e-7], "sign": [[1 - 1e-10, 1e-10], [0, 1]]}
    net = BayesianNetwork({"cause": COIN, "sign": COIN}, {"sign": ["cause"]}, tables)
    plain = networks.likelihood_weighting(net, {"sign": 1}, plain=True, random_state=0)
    assert plain.effective_size == approx(10_000) and plain.posterior("cause")[1] == 0
    with pytest.raises(UnreliableEstimate, match="missed 100%"):
        networks.likelihood_weighting(net, {"sign": 1}, random_state=0).posterior("cause")
    assert networks.gibbs_sampling(net, {"sign": 1}, random_state=0).posterior("cause")[1] > 0.99


def test_swinging_messages_give_no_marginals():
    ties = [Factor({i: COIN, j: COIN}, [[1, 8], [8, 1]]) for i, j in itertools.combinations(range(4), 2)]
    net = MarkovNetwork([Factor({0: COIN}, [2, 3]), *ties])
    with pytest.raises(UnreliableEstimate, match=r"damping=0\.5"):
        networks.belief_propagation(net).marginals()
    assert networks.belief_propagation(net, damping=0.5).marginals()[0][1] == approx(0.6, abs=0.1)


def rare_findings(net, count, rng):
    evidence = {}
    for position in rng.permutation(len(net.variables))[: min(count, len(net.variables) // 2)]:
        posterior = net.posterior([variable := net.variables[position]], evidence)
        evidence[variable] = posterior[posterior > 1e-12].idxmin()
    return evidence


@pytest.mark.filterwarnings("ignore:.*read as a MarkovNetwork")
@pytest.mark.parametrize("findings", [0, 2, 8])
@pytest.mark.parametrize("pattern", ["networks-bif/*.bif", "networks-xmlbif/*.xml", "networks-uai/*.uai"])
def test_every_published_network(pattern, findings, outside_data):
    paths = sorted(outside_data.glob(pattern))
    assert paths
    for path in paths:
        net, rng = read_network(path), np.random.default_rng(findings)
        evidence = rare_findings(net, findings, rng)
        exact = {v: net.posterior([v], evidence) for v in net.variables[:: 1 + len(net.variables) // 30]}
        draws = networks.gibbs_sampling(net, evidence, random_state=rng)
        assert max(abs(draws.posterior([v]) - p).max() for v, p in exact.items()) < 0.05, path.name
        for sampler in (networks.likelihood_weighting, networks.rejection_sampling):
            try:
                draws = sampler(net, evidence, random_state=rng)
                error = max(abs(draws.posterior([v]) - p).max() for v, p in exact.items())
            except (TypeError, ValueError):  # a Markov network, or a refusal
                assert findings or not isinstance(net, BayesianNetwork)
            else:
                assert error < five_standard_errors(draws), path.name
