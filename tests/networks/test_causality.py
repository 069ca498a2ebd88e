"""Interventions, adjusted estimates and PC, against simulated experiments and known graphs."""

import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from random_networks import random_bayesian, random_dag
from scipy import stats

from pgmcourse import datasets, graphs, networks
from pgmcourse.networks import NotIdentified, back_door, causal_effect, front_door, pc, pc_search
from pgmcourse.networks.learning.pc import _g_statistic, _p_value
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
    assert back_door(pairs, "x", "y", "z").difference(1, 0)[1] >= pairs.y.std()


def covered(estimate, draw, truth):
    """The share of studies whose estimate is within two standard errors of the truth."""
    values, errors = np.transpose(
        [estimate(pd.DataFrame(draw()), "x", "y", "z").difference(1, 0) for _ in range(150)]
    )
    return np.mean(abs(values - truth) < 2 * errors)


def test_lone_treated_rows_that_vary_more_than_the_rest_get_their_own_variance():
    rng, z, x = np.random.default_rng(0), np.repeat(range(10), 30), np.tile(np.arange(30) < 1, 10) * 1
    assert covered(back_door, lambda: {"z": z, "x": x, "y": rng.normal(x, 1 + 2 * x)}, 1) > 0.88


def test_the_error_of_a_constant_outcome_is_in_its_unit():
    small, large = (back_door(pd.DataFrame({"x": [0, 1] * 10, "y": y}), "x", "y") for y in (5.0, 5000.0))
    assert large.difference(1, 0)[1] == pytest.approx(1000 * small.difference(1, 0)[1])


def test_a_copy_of_a_collider_is_not_taken_for_its_cause():
    rng = np.random.default_rng(0)
    u, v = rng.integers(2, size=(2, 3000))
    y = rng.random(3000) < 0.1 + 0.4 * (u + v)
    found = pc(pd.DataFrame({"u": u, "v": v, "y": y, "y2": y}))
    assert set(found.edges) == {("u", "y"), ("v", "y"), ("y", "y2"), ("y2", "y")}


@pytest.mark.parametrize(("strata", "treated"), [(10, 3), (1, 30), (2, 3)])
@pytest.mark.parametrize("amounts", [False, True])
def test_small_cells_of_equal_outcomes_do_not_look_certain(strata, treated, amounts):
    rng, N = np.random.default_rng(0), 200 * strata
    design = {"z": np.arange(N) // 200, "x": (np.arange(N) % 200 < treated) * 1}

    def draw():
        return design | {"y": (rng.random(N) < 0.05) * (rng.exponential(size=N) if amounts else 1)}

    assert covered(back_door, draw, 0) > 0.92


def test_nor_do_they_at_the_front_door():
    rng, x = np.random.default_rng(0), np.arange(1000) % 2
    z = x ^ (np.arange(1000) < 12)
    assert covered(front_door, lambda: {"x": x, "z": z, "y": rng.random(1000) < 0.05}, 0) > 0.92


def test_no_cases_count_as_two_and_many_cases_as_themselves(rows):
    none = pd.DataFrame({"x": [0, 1] * 50, "y": 0})
    assert back_door(none, "x", "y").difference(1, 0) == pytest.approx((0, 2 / 50))
    welch = np.hypot(*rows[:200].groupby("x").y.sem())
    assert back_door(rows[:200], "x", "y").difference(True, False)[1] == pytest.approx(welch)


def test_a_set_without_overlap_is_passed_over():
    rng = np.random.default_rng(0)
    a = rng.integers(2, size=2000)
    x, b = (rng.random(2000) < 0.3 + 0.4 * a) * 1, a ^ (rng.random(2000) < 0.2)
    b[np.flatnonzero(x == 0)[:3]] = 2
    table, graph = pd.DataFrame({"a": a, "b": b, "x": x, "y": x + b}), nx.DiGraph(["ax", "ab", "by", "xy"])
    assert causal_effect(graph, table, "x", "y").columns == ("a",)
    with pytest.raises(NotIdentified, match=r"b=2 has x=1.*among="):
        causal_effect(graph, table.drop(columns="a"), "x", "y")


def test_the_front_door_is_tried_when_no_back_door_has_overlap(rows):
    assert causal_effect(MEDIATED, rows.assign(u=rows.u + 2 * (rows.index == 0)), "x", "y").columns == ("m",)


@pytest.mark.parametrize("hole", [None, "", " \t"])
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_blank_is_a_hole(rows, hole, dtype):
    for column in "uxm":
        table = rows[["u", "x", "m"]][:200].astype(str).astype(object)
        table.loc[:9, column] = hole
        with pytest.raises(ValueError, match=f"'{column}' is missing or blank in 10 of 200 .* bias"):
            causal_effect(nx.DiGraph(["ux", "um", "xm"]), table.astype(dtype), "x", "m", event="True")
        with pytest.raises(ValueError, match="missing or blank"):
            pc(table.astype(dtype))


def test_a_declared_blank_is_a_state(rows):
    found = back_door(rows.assign(u=np.where(rows.u, "u", "")), "x", "y", "u", states={"u": ["", "u"]})
    assert found.means.equals(back_door(rows, "x", "y", "u").means)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rows: back_door(rows, "x", "y", "x"), "treatment or the outcome"),
        (lambda rows: back_door(rows, "x", "y", "age"), "unknown column: 'age'"),
        (lambda rows: back_door(rows, "x", "m", "y"), "measurement"),
        (lambda rows: back_door(rows.assign(y="high"), "x", "y"), "event="),
        (lambda rows: back_door(rows.assign(y=rows.y.shift()), "x", "y"), "'y' is missing"),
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


def test_with_large_counts_the_test_is_the_usual_g_test():
    table = pd.DataFrame(np.random.default_rng(0).integers([3, 4, 2], size=(20_000, 3)), columns=[*"abz"])
    G = sum(stats.chi2_contingency(pd.crosstab(t.a, t.b), lambda_=0)[0] for _, t in table.groupby("z"))
    assert _p_value(Records(table), "a", "b", ("z",)) == pytest.approx(stats.chi2.sf(G, 12), rel=0.01)


def test_the_mean_of_g_is_that_of_every_shuffle():
    def moments(b):
        N = np.zeros((3, 3, 1), int)
        np.add.at(N, ([0, 0, 0, 1, 1, 2], b, 0), 1)
        return _g_statistic(N, N.sum(axis=1), N.sum(axis=0), N.sum(axis=(0, 1)))

    G, mean, _ = np.transpose([moments(list(b)) for b in itertools.permutations([0, 0, 0, 0, 1, 2])])
    assert mean == pytest.approx(G.mean())


def test_strata_that_are_numbered_afresh_give_the_same_p_value():
    ward = datasets.load_network("alarm").sample(2000, random_state=0)
    a, b, *given = ward.columns[:14]
    joined = ward[[a, b]].assign(z=ward.groupby(given, observed=True).ngroup())
    expected = _p_value(Records(joined, states={"z": range(joined.z.max() + 1)}), a, b, ("z",))
    assert _p_value(Records(ward), a, b, tuple(given)) == pytest.approx(expected)


def noisy(rng, column, kept=0.6):
    return np.where(rng.random(len(column)) < kept, column, rng.integers(column.max() + 1, size=len(column)))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: {"a": rng.geometric(0.4, 1000), "b": rng.geometric(0.4, 1000), "z": 0},
        lambda rng: {"a": rng.poisson(1, 1000), "b": rng.poisson(1, 1000), "z": 0},
        lambda rng: {
            "z": (z := rng.integers(5, size=1000)),
            "a": noisy(rng, z, 0.9),
            "b": noisy(rng, z, 0.9),
        },
    ],
)
def test_rare_states_leave_the_level_near_alpha(draw):
    rng = np.random.default_rng(0)
    p = np.array([_p_value(Records(pd.DataFrame(draw(rng))), "a", "b", ("z",)) for _ in range(400)])
    assert np.mean(p < 0.01) < 0.03 and 0.04 < np.mean(p < 0.1) < 0.16


@pytest.mark.parametrize(
    "derive",
    [
        lambda age: {"old": age // 2},
        lambda age: {"copy": 3 - age},
        lambda age: {"old": age // 2, "oldest": age // 3},
        lambda age: {f"is_{k}": age == k for k in range(4)},
    ],
)
def test_a_derived_column_hangs_on_its_source(derive):
    rng = np.random.default_rng(0)
    age = rng.integers(4, size=5000)
    table = pd.DataFrame({"age": age, "a": noisy(rng, age), "b": noisy(rng, age)} | derive(age))
    found = pc(table, 0.001)
    assert nx.is_tree(nx.Graph(found)) and found.reverse().edges == found.edges
    assert set(found["a"]) == set(found["b"]) == {"age"}
    assert set(pc(table.iloc[:, ::-1], 0.001).edges) == set(found.edges)


def test_a_derived_common_cause_is_no_collider():
    rng = np.random.default_rng(0)
    old = (age := rng.integers(4, size=5000)) // 2
    found = pc(pd.DataFrame({"age": age, "old": old, "a": noisy(rng, old), "b": noisy(rng, old)}), 0.001)
    assert set(found.edges) == set(nx.Graph([("old", v) for v in ("age", "a", "b")]).to_directed().edges)


def test_a_total_takes_no_edge_from_its_parts():
    rng = np.random.default_rng(0)
    u, v = rng.integers(3, size=(2, 5000))
    table = pd.DataFrame(
        {"u": u, "v": v, "t": u + v, "y": noisy(rng, np.where(rng.random(5000) < 0.5, u, v))}
    )
    assert set(pc(table, 0.001).edges) == set(map(tuple, ["ut", "vt", "uy", "vy"]))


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
