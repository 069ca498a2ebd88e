"""Interventions, adjusted estimates and PC, against simulated experiments and known graphs."""

import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from random_networks import random_bayesian, random_dag

from pgmcourse import datasets, graphs, networks
from pgmcourse.networks import NotIdentified, back_door, causal_effect, front_door, pc, pc_search
from pgmcourse.networks.learning.pc import _p_value
from pgmcourse.networks.records import Records

CONFOUNDED, MEDIATED = nx.DiGraph(["ux", "uy", "xy"]), nx.DiGraph(["ux", "uy", "xm", "my"])


def simulate(rng, N, do=None):
    """u → x → m → y ← u, with no network involved."""
    u = rng.random(N) < 0.4
    x = rng.random(N) < 0.25 + 0.5 * u if do is None else np.full(N, do)
    m = rng.random(N) < 0.2 + 0.6 * x
    return pd.DataFrame({"u": u, "x": x, "m": m, "y": 2 * m + 3 * u + 4 * m * u + rng.normal(size=N)})


@pytest.fixture(scope="module")
def rows():
    return simulate(np.random.default_rng(0), 40_000)


@pytest.mark.parametrize("seed", range(15))
def test_do_is_the_truncated_product(seed):
    rng = np.random.default_rng(seed)
    net = random_bayesian(rng, zeros=0.3, graph=random_dag(rng, 4, 0.6))
    settings = {v: net.states[v][rng.integers(len(net.states[v]))] for v in net.variables[: seed % 3]}
    edges, joint = set(net.graph.edges), networks.enumerate_joint(net.do(settings))
    for values in itertools.product(*net.states.values()):
        state = dict(zip(net.variables, values, strict=True))
        entries = [t[{u: state[u] for u in t.variables}] for v, t in net.tables.items() if v not in settings]
        assert joint[state] == pytest.approx(math.prod(entries) * (settings.items() <= state.items()))
    assert set(net.do(settings).graph.edges) == {(a, b) for a, b in edges if b not in settings}
    assert set(net.graph.edges) == edges


def test_do_refuses_what_the_network_does_not_know():
    asia = datasets.load_network("asia")
    with pytest.raises(ValueError, match="unknown variable in settings: 'smoker'"):
        asia.do({"smoker": "yes"})
    with pytest.raises(ValueError, match="'often'"):
        asia.do({"smoke": "often"})
    with pytest.raises(TypeError, match="must be a dict"):
        asia.do("smoke")


@pytest.mark.parametrize(("hidden", "method"), [([], "back door"), (["u"], "front door")])
def test_estimates_agree_with_a_simulated_experiment(rows, hidden, method):
    rng = np.random.default_rng(1)
    experiment = [simulate(rng, 200_000, do).y.mean() for do in (False, True)]
    effect = causal_effect(MEDIATED, rows.drop(columns=hidden), "x", "y")
    assert effect.method == method
    assert effect.means.tolist() == pytest.approx(experiment, abs=0.08)
    assert abs(rows.groupby("x").y.mean() - experiment).min() > 0.5


@pytest.mark.parametrize(
    ("estimate", "truth"),
    [
        (lambda rows: back_door(rows, "x", "y", "u"), 0.6 * (2 + 4 * 0.4)),
        (lambda rows: back_door(rows, "x", "y", "u", among=True), 0.6 * (2 + 4 * 2 / 3)),
        (lambda rows: front_door(rows, "x", "y", "m"), 0.6 * (2 + 4 * 0.4)),
    ],
)
def test_standard_errors_match_the_spread_of_repeated_studies(estimate, truth):
    rng = np.random.default_rng(2)
    values, errors = np.transpose([estimate(simulate(rng, 500)).difference(True, False) for _ in range(250)])
    assert abs(values.mean() - truth) < 4 * values.std() / np.sqrt(250)
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets_do_not_matter(rows, unit, offset):
    for estimate, column in [(back_door, "u"), (front_door, "m")]:
        moved = estimate(rows.assign(y=rows.y * unit + offset), "x", "y", column).difference(True, False)
        assert np.divide(moved, unit) == pytest.approx(
            estimate(rows, "x", "y", column).difference(True, False)
        )


def test_an_event_three_treatments_and_an_unused_category():
    women = datasets.load_whickham()
    women["dose"] = pd.Categorical(np.arange(len(women)) % 3, [2, 9, 0, 1])
    women["old"] = women.age > 60
    rates = (women.outcome == "dead").groupby([women.dose, women.old], observed=True).mean().unstack()
    expected = rates @ women.old.value_counts(normalize=True)
    found = back_door(women, "dose", "outcome", "old", event="dead").means
    assert found.to_dict() == pytest.approx(expected.to_dict())


def test_what_is_no_cause_has_no_effect(rows):
    for graph in [nx.DiGraph(["yx"]), nx.DiGraph(["hx", "hy"])]:
        effect = causal_effect(graph, rows, "x", "y")
        assert effect.means.tolist() == pytest.approx([rows.y.mean()] * 2)
        assert effect.difference(True, False) == pytest.approx((0, 0), abs=1e-8)


def test_a_hidden_confounder_is_refused_by_name(rows):
    with pytest.raises(NotIdentified, match=r"x – u – y stays open.*no column for 'u'"):
        causal_effect(CONFOUNDED, rows.drop(columns="u"), "x", "y")


def test_overlap_is_needed_only_in_the_strata_that_are_averaged(rows):
    kept = rows[rows.u | ~rows.x]  # nobody without u is treated
    with pytest.raises(NotIdentified, match=f"{(~kept.u).sum():,} of the .* u=False has x=True"):
        back_door(kept, "x", "y", "u")
    means = back_door(kept, "x", "y", "u", among=True).means
    assert means.tolist() == pytest.approx(kept[kept.u].groupby("x").y.mean().tolist())
    with pytest.raises(NotIdentified, match="no overlap"):
        front_door(rows.assign(m=rows.x), "x", "y", "m")
    with pytest.raises(NotIdentified, match="every row has x=True"):
        back_door(rows[rows.x], "x", "y")


def test_a_stratum_with_one_row_does_not_look_certain():
    pairs = pd.DataFrame({"z": [0, 0, 1, 1], "x": [0, 1, 0, 1], "y": [0, 1, 5, 6]})
    assert back_door(pairs, "x", "y", "z").difference(1, 0) == pytest.approx((1, pairs.y.std()))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rows: back_door(rows, "x", "y", "x"), "treatment or the outcome"),
        (lambda rows: back_door(rows, "x", "y", "age"), "unknown column: 'age'"),
        (lambda rows: back_door(rows, "x", "m", "y"), "measurement"),
        (lambda rows: back_door(rows.assign(y="high"), "x", "y"), "event="),
        (lambda rows: back_door(rows.assign(y=rows.y.shift()), "x", "y"), "column 'y' must be finite"),
        (lambda rows: back_door(rows.assign(u=rows.u.shift()), "x", "y", "u"), "'u' is missing"),
        (lambda rows: back_door(rows, "x", "m", event="yes"), "unknown state of 'm'"),
        (lambda rows: back_door(rows, "x", "y", among="yes"), "unknown state of 'x'"),
        (lambda rows: back_door(rows, "x", "y").difference(True, "no"), "unknown state of 'x'"),
        (lambda rows: causal_effect(CONFOUNDED, rows, "x", "m"), "unknown node: 'm'"),
        (lambda rows: pc(rows), "measurement"),
        (lambda rows: pc(rows[["u", "x"]], alpha=0), "strictly between"),
        (lambda rows: pc(rows[["u", "x"]], max_given=-1), "max_given"),
        (lambda rows: pc(rows[["u", "x"]][:0], states={"u": [0], "x": [0]}), "no rows"),
    ],
)
def test_bad_input_is_refused(rows, call, message):
    with pytest.raises(ValueError, match=message):
        call(rows[:200])


@pytest.mark.parametrize("seed", range(40))
def test_a_perfect_test_gives_the_cpdag(seed):
    rng = np.random.default_rng(seed)
    dag = random_dag(rng, rng.integers(1, 8), rng.uniform(0.2, 0.7))
    found = pc_search(dag, lambda a, b, given: nx.is_d_separator(dag, a, b, set(given)))
    assert set(found) == set(dag) and set(found.edges) == set(graphs.cpdag(dag).edges)


@pytest.mark.parametrize("seed", range(30))
def test_tests_that_contradict_each_other_leave_no_cycle(seed):
    rng = np.random.default_rng(seed)
    found = pc_search(range(8), lambda *_: rng.random(), alpha=0.6, max_given=seed % 2)
    assert nx.is_directed_acyclic_graph(nx.DiGraph([e for e in found.edges if e[::-1] not in found.edges]))


def test_pc_comes_near_alarm_in_any_order_of_the_columns():
    alarm = datasets.load_network("alarm")
    ward = alarm.sample(10_000, random_state=0)
    found = set(pc(ward).edges)
    assert len(set(map(frozenset, found ^ set(graphs.cpdag(alarm.graph).edges)))) <= 8
    assert set(pc(ward.iloc[::-1, ::-1]).edges) == found


def test_the_p_values_are_those_of_chi_squared():
    ward, rng = datasets.load_network("alarm").sample(2000, random_state=0), np.random.default_rng(0)
    records = Records(ward)
    for size in [*range(14)] * 4:
        a, b, *given = rng.permutation(ward.columns)[: size + 2]
        if (expected := networks.chi_squared(ward, a, b, given)).dof:
            assert _p_value(records, a, b, tuple(given)) == pytest.approx(expected.p_value)


def test_a_column_that_its_parents_determine_keeps_its_children():
    patients = datasets.load_network("asia").sample(20_000, random_state=0).assign(ward="east")
    found = pc(patients)
    assert found.has_edge("either", "xray") and found.degree["ward"] == 0


def test_too_many_tests_are_refused_before_their_round():
    with pytest.raises(ValueError, match="max_given=0"):
        pc_search(range(70), lambda *_: 0)
    assert len(pc_search(range(70), lambda *_: 0, max_given=0).edges) == 70 * 69
    with pytest.raises(ValueError, match="at most 500 variables"):
        pc_search(range(501), lambda *_: 0)


@pytest.mark.peer
def test_do_agrees_with_pgmpy(tmp_path):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    from pgmcourse import io

    asia = datasets.load_network("asia")
    io.write_network(asia, tmp_path / "asia.bif")
    theirs = VariableElimination(BIFReader(str(tmp_path / "asia.bif")).get_model().do(["bronc"]))
    expected = theirs.query(["lung"], {"bronc": "yes", "dysp": "yes"}).get_value(lung="yes")
    assert asia.do({"bronc": "yes"}).posterior("lung", {"dysp": "yes"})["yes"] == pytest.approx(expected)


@pytest.fixture
def two_ways_to_adjust():
    """The effect of x on y is 1. Either z or the measurement w blocks the back door."""
    rng = np.random.default_rng(0)
    z = rng.random(5000) < 0.5
    x, w = rng.random(5000) < 0.2 + 0.6 * z, z + rng.normal(size=5000)
    return pd.DataFrame({"z": z, "x": x, "w": w, "y": x + w + rng.normal(size=5000)})


def test_a_column_that_makes_no_strata_is_passed_over(two_ways_to_adjust):
    graph = nx.DiGraph(["zx", "zw", "wy", "xy"])
    effect = causal_effect(graph, two_ways_to_adjust, "x", "y")
    estimate, error = effect.difference(True, False)
    assert effect.columns == ("z",) and abs(estimate - 1) < 3 * error
    with pytest.raises(ValueError, match=r"measurement.*'w'"):
        causal_effect(graph, two_ways_to_adjust.drop(columns="z"), "x", "y")


def test_a_front_door_needs_a_mediator_and_a_back_door_excludes_the_outcome(two_ways_to_adjust):
    with pytest.raises(ValueError, match="at least one column"):
        front_door(two_ways_to_adjust, "x", "y", [])
    with pytest.raises(ValueError, match="treatment or the outcome"):
        back_door(two_ways_to_adjust, "x", "y", ["y"])


def test_a_test_that_gives_no_p_value_is_refused():
    with pytest.raises(ValueError, match="no p-value"):
        pc_search("abc", lambda a, b, given: math.nan)


def test_a_cpdag_is_as_far_from_a_graph_as_its_own_dags_are():
    chain, collider = nx.DiGraph(["ab", "bc"]), nx.DiGraph(["ab", "cb"])
    assert networks.cpdag_distance(graphs.cpdag(chain), chain) == 0
    assert networks.cpdag_differences(graphs.cpdag(chain), collider) == ([], [], [("a", "b"), ("b", "c")])
