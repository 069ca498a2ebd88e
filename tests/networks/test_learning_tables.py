"""Counting, EM, and the probability of whole tables of rows."""

import math
from itertools import islice

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from random_networks import random_bayesian, random_case, true_posterior, weighted_states
from scipy.optimize import minimize
from scipy.special import expit

from pgmcourse import networks as pgm
from pgmcourse.datasets import load_network
from pgmcourse.networks.inference import rows as _rows

RAIN = nx.DiGraph([("rain", "wet")])
DRY_DAYS = pd.DataFrame({"rain": pd.Categorical(["no"] * 4, ["no", "yes"]), "wet": [1, 0, 0, 0]})


def with_holes(table, share, seed=0):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


def random_rows(network, seed):
    rng = np.random.default_rng(seed)
    rows = {v: [labels[k] for k in rng.integers(len(labels), size=9)] for v, labels in network.states.items()}
    table = pd.DataFrame(rows, dtype=object)
    return table.mask(rng.random(table.shape) < rng.choice([0, 0.4, 1], table.shape[1]))


def test_an_unseen_setting_is_undefined_or_else_the_prior():
    np.testing.assert_array_equal(pgm.estimate_table(DRY_DAYS, "wet", "rain"), [[0.75, 0.25], [np.nan] * 2])
    with pytest.raises(ValueError, match="the row of 'wet' for rain='yes' is undefined"):
        pgm.fit_parameters(RAIN, DRY_DAYS)
    for settings, expected in [
        ({"unseen": "uniform"}, [[3 / 4, 1 / 4], [1 / 2, 1 / 2]]),
        ({"pseudocount": 1}, [[4 / 6, 2 / 6], [1 / 2, 1 / 2]]),
        ({"strength": 2}, [[3.5 / 5, 1.5 / 5], [1 / 2, 1 / 2]]),
        ({"pseudocount": {"wet": [1, 3]}}, [[4 / 8, 4 / 8], [1 / 4, 3 / 4]]),
    ]:
        np.testing.assert_allclose(pgm.fit_parameters(RAIN, DRY_DAYS, **settings).table("wet"), expected)


@pytest.mark.parametrize("seed", range(5))
def test_planted_tables_are_recovered_under_awkward_labels(seed):
    truth = random_bayesian(np.random.default_rng(seed))
    rows = truth.sample(100_000, seed).astype(object).iloc[:, ::-1]
    learned = pgm.fit_parameters(truth.graph, rows, pseudocount=0.01)
    assert set(learned.variables) == set(truth.variables)
    assert max(abs(learned.probability(x) - p) for x, p in weighted_states(truth)[:60]) < 0.006


@pytest.mark.parametrize("block_entries", [2_000_000, 40])
@pytest.mark.parametrize("seed", range(20))
def test_each_rows_probability_agrees_with_enumeration(seed, block_entries, monkeypatch):
    monkeypatch.setattr(_rows, "_BLOCK_ENTRIES", block_entries)
    network, _ = random_case(seed, zeros=0.2)
    table, z = random_rows(network, seed), sum(weight for _, weight in weighted_states(network))
    expected = [
        sum(w for _, w in weighted_states(network, dict(row.dropna()))) / z for _, row in table.iterrows()
    ]
    np.testing.assert_allclose(np.exp(network.log_probabilities(table)), expected)


@pytest.mark.parametrize("seed", range(12))
def test_expected_counts_agree_with_enumeration(seed):
    network = random_bayesian(np.random.default_rng(seed))
    table = random_rows(network, seed)
    completions = [weighted_states(network, dict(row.dropna())) for _, row in table.iterrows()]
    for counts in pgm.expected_counts(network, table).values():
        expected = sum(true_posterior(network, counts.variables, each) for each in completions)
        np.testing.assert_allclose(counts.values.ravel(), expected, atol=1e-12)


def test_rows_with_2000_variables_do_not_underflow():
    children = range(2000)
    tables = {"root": [0.5, 0.5]} | dict.fromkeys(children, np.array([[0.4, 0.6], [0.6, 0.4]]))
    net = pgm.BayesianNetwork(dict.fromkeys(tables, (0, 1)), dict.fromkeys(children, ("root",)), tables)
    row = pd.DataFrame([{"root": None} | {child: child % 2 for child in children}])
    assert net.log_probabilities(row)[0] == pytest.approx(1000 * math.log(0.24))
    np.testing.assert_allclose(pgm.expected_counts(net, row)["root"].values, [0.5, 0.5])


@pytest.mark.parametrize("seed", range(9))
def test_em_never_lowers_its_objective(seed):
    truth = random_bayesian(np.random.default_rng(seed))
    table = with_holes(truth.sample(60, seed), 0.4, seed)
    states = list(islice(pgm.em_steps(truth, table, pseudocount=seed % 3, unseen="uniform"), 25))
    assert (np.diff([state.objective for state in states]) > -1e-9).all()
    if seed % 3 == 0:
        assert states[-1].objective == pytest.approx(states[-1].network.log_probabilities(table).sum())


def test_em_reaches_the_maximum_that_an_optimiser_finds():
    def network(logits):
        a, b, c = expit(logits)
        tables = {"rain": [a, 1 - a], "wet": [[b, 1 - b], [c, 1 - c]]}
        return pgm.BayesianNetwork({"rain": [0, 1], "wet": [0, 1]}, {"wet": ["rain"]}, tables)

    table = with_holes(network([1, -1, 2]).sample(200, 0), 0.3)
    top = minimize(lambda logits: -network(logits).log_probabilities(table).sum(), np.zeros(3))
    result = pgm.fit_em(RAIN, table, tol=1e-12, random_state=0)
    assert result.converged_
    assert result.history_[-1] == pytest.approx(-top.fun)
    np.testing.assert_allclose(result.network.table("wet"), network(top.x).table("wet"), atol=1e-4)
    assert not pgm.fit_em(RAIN, table, max_iter=2, random_state=0).converged_


def test_em_on_complete_data_is_counting():
    asia = load_network("asia")
    table = asia.sample(300, 0)
    counted, learned = pgm.fit_parameters(asia, table, 0.5), pgm.fit_em(asia, table, 0.5).network
    for variable in asia.variables:
        np.testing.assert_allclose(learned.table(variable), counted.table(variable))


def test_em_finds_a_planted_hidden_cause():
    tables = {"h": [0.3, 0.7]} | dict.fromkeys("abcd", np.array([[0.9, 0.1], [0.2, 0.8]]))
    truth = pgm.BayesianNetwork(dict.fromkeys(tables, (0, 1)), dict.fromkeys("abcd", ("h",)), tables)
    table = with_holes(truth.sample(5000, 0).drop(columns="h"), 0.1)
    learned = pgm.fit_em(truth.graph, table, states={"h": ["x", "y"]}, n_init=2, random_state=0).network
    np.testing.assert_allclose(sorted(learned.posterior("h")), [0.3, 0.7], atol=0.03)
    np.testing.assert_allclose(sorted(learned.table("c")[0]), [0.2, 0.9], atol=0.03)


LEARNERS = [
    pgm.hill_climb,
    pgm.chow_liu,
    lambda table: pgm.fit_parameters(nx.empty_graph(table, nx.DiGraph), table),
    lambda table: pgm.fit_em(nx.empty_graph(table, nx.DiGraph), table),
    lambda table: pgm.fit_markov(nx.empty_graph(table), table),
]


@pytest.mark.parametrize("learn", LEARNERS)
@pytest.mark.parametrize(
    "column",
    [
        [f"case {n}" for n in range(10)],
        pd.Categorical(np.arange(100) % 90),
        np.arange(1000) % 50 + 0.25,
        np.arange(5000) % 400,
    ],
)
def test_an_id_or_a_measurement_is_named(learn, column):
    table = pd.DataFrame({"fine": np.arange(len(column)) % 7, "suspect": column})
    with pytest.raises(ValueError, match=r"an id or a measurement: 'suspect' \(\d+ different"):
        learn(table)


def test_declared_states_are_never_taken_for_an_id():
    table = pd.DataFrame({"die": range(20)})
    assert pgm.count_table(table, "die", states={"die": range(20)}).values.tolist() == [1] * 20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pgm.fit_parameters(RAIN, DRY_DAYS[["rain"]]), "unknown column: 'wet'"),
        (
            lambda: pgm.fit_parameters(RAIN, DRY_DAYS.assign(wet=[1, None, 0, 0])),
            "'wet' is missing in 1 of 4",
        ),
        (lambda: pgm.fit_parameters(RAIN, DRY_DAYS, states={"wet": [1, 2]}), "unknown state of 'wet': 0"),
        (lambda: pgm.fit_parameters(RAIN, DRY_DAYS.to_numpy()), "must be a pandas DataFrame"),
        (lambda: pgm.fit_parameters(RAIN, DRY_DAYS, -1), "pseudocount must not be negative"),
        (lambda: pgm.fit_parameters(RAIN, DRY_DAYS, {"wet": [1, 2, 3]}), r"has shape \(3,\)"),
        (lambda: pgm.fit_parameters(nx.DiGraph(["ab", "ba"]), DRY_DAYS), "cycle"),
        (lambda: pgm.fit_em(RAIN, DRY_DAYS.assign(wet=None)), "'wet' has no values"),
        (lambda: pgm.hill_climb(DRY_DAYS[["rain"]][:0]), "no rows"),
        (lambda: pgm.hill_climb(DRY_DAYS[["wet", "wet"]]), "two columns called 'wet'"),
        (
            lambda: pgm.fit_parameters(RAIN, DRY_DAYS, 1).log_probabilities(DRY_DAYS[["rain"]]),
            "column: 'wet'",
        ),
        (
            lambda: pgm.expected_counts(pgm.BayesianNetwork({"wet": [0, 1]}, {}, {"wet": [1, 0]}), DRY_DAYS),
            "row 0",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
