"""From a real table to a network: constraints, holes, bins, prediction and confidence in edges."""

from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict

from pgmcourse import datasets, graphs, io
from pgmcourse import networks as pgm
from pgmcourse.networks.learning.constraints import Constraints

ASIA = datasets.load_network("asia")
PBC = datasets.load_pbc().drop(columns="time")


def dags(names):
    pairs = list(combinations(names, 2))
    for ways in product([0, 1, -1], repeat=len(pairs)):
        graph = nx.empty_graph(names, nx.DiGraph)
        graph.add_edges_from(pair[::way] for pair, way in zip(pairs, ways, strict=True) if way)
        if nx.is_directed_acyclic_graph(graph):
            yield graph


DAGS = list(dags("abcd"))


def planted(graph, n_rows, rng):
    """Each variable has three states, and mostly copies one of its parents."""
    columns = {}
    for v in nx.topological_sort(graph):
        sources = [rng.integers(3, size=n_rows), *(columns[u] for u in graph.pred[v] for _ in range(2))]
        columns[v] = np.choose(rng.integers(len(sources), size=n_rows), sources)
    return pd.DataFrame(columns)[list(graph)]


def knowledge_of(graph, rng):
    """Random constraints that the graph obeys."""
    order = list(nx.topological_sort(graph))
    absent = [pair for pair in permutations(graph, 2) if pair not in graph.edges]
    return {
        "required": [edge for edge in graph.edges if rng.random() < 0.25],
        "forbidden": [pair for pair in absent if rng.random() < 0.2],
        "tiers": [[v for v in part if rng.random() < 0.5] for part in (order[:2], order[2:])],
    }


def obeys(graph, required, forbidden, tiers):
    edges = set(graph.edges)
    return edges >= set(required) and edges.isdisjoint([*forbidden, *product(tiers[1], tiers[0])])


def links(graph):
    return set(map(frozenset, graph.edges))


@pytest.mark.parametrize("seed", range(8))
def test_a_constrained_climb_against_every_graph(seed):
    rng = np.random.default_rng(seed)
    table, known = planted(DAGS[rng.integers(543)], 300, rng), knowledge_of(DAGS[rng.integers(543)], rng)
    families = {(v, frozenset(graph.pred[v])) for graph in DAGS for v in graph}
    term = {(v, own): pgm.family_score(table, v, list(own)) for v, own in families}

    def bic(graph):
        return sum(term[v, frozenset(graph.pred[v])] for v in graph)

    found, legal = pgm.hill_climb(table, **known), [graph for graph in DAGS if obeys(graph, **known)]
    assert obeys(found, **known)
    assert all(obeys(step.graph, **known) for step in pgm.hill_climb_steps(table, **known))
    one_move_away = [g for g in legal if len(set(map(frozenset, g.edges ^ found.edges))) == 1]
    assert all(bic(graph) <= bic(found) + 1e-6 for graph in one_move_away)
    restarted = pgm.hill_climb(table, restarts=10, random_state=0, **known)
    assert obeys(restarted, **known)
    assert bic(found) - 1e-6 <= bic(restarted)
    best = max(legal, key=bic)
    assert bic(pgm.hill_climb(table, start=best, **known)) == pytest.approx(bic(best))


def test_rest_is_a_tier_and_a_column_in_none_is_free():
    table = pd.DataFrame({"x": [0, 1] * 20, "age": [0, 1] * 20})
    assert list(pgm.hill_climb(table, tiers=[["age"]]).edges) == [("x", "age")]
    assert list(pgm.hill_climb(table, tiers=[["age"], "rest"]).edges) == [("age", "x")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("a", "b"), ("b", "a")]}, "required must have no cycle, but has a → b → a"),
        ({"required": [("a", "a")]}, "no cycle"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "'a' → 'b', which is forbidden"),
        ({"required": [("a", "b")], "tiers": [["b"], "rest"]}, "'a' → 'b', which leads to an earlier tier"),
        ({"required": [("a", "c"), ("b", "c")], "max_parents": 1}, "gives 'c' more than max_parents=1"),
        ({"forbidden": [("a", "z")]}, "unknown column in forbidden: 'z'"),
        ({"tiers": [["z"]]}, "unknown column in tiers: 'z'"),
        ({"tiers": [["a"], ["b", "a"]]}, "'a' is in two tiers"),
        ({"tiers": ["rest", "rest"]}, "twice"),
        ({"tiers": ["a", "b"]}, "must be a list of columns"),
        ({"required": ("a", "b")}, "pairs, but holds 'a'"),
        ({"start": nx.DiGraph(["ab"]), "forbidden": [("a", "b")]}, "start has the edge"),
        ({"start": nx.DiGraph(["ab"]), "required": [("b", "a")]}, "with the required edges, must have no"),
    ],
)
def test_a_contradiction_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pgm.hill_climb(pd.DataFrame(dict.fromkeys("abc", (0, 1))), **options)


def test_holes_at_random_cost_less_than_dropping_their_rows():
    truth, kept, dropped = nx.DiGraph(["ac", "bc", "cd", "de", "df", "fg", "hg", "hi", "ij"]), 0, 0
    for rng in np.random.default_rng(0).spawn(3):
        table = planted(truth, 1000, rng)
        table = table.mask(rng.random(table.shape) < 0.25)
        kept += len(links(pgm.hill_climb(table)) ^ links(truth))
        dropped += len(links(pgm.hill_climb(table.dropna())) ^ links(truth))
    assert kept <= 3 and dropped >= kept + 6


def test_holes_that_depend_on_what_was_seen_make_no_edge():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(2, size=(1500, 3)), columns=list("abc"))
    table["c"] = table.c.mask((table.a == table.b) & (rng.random(1500) < 0.8))
    assert links(pgm.hill_climb(table.dropna())) == {frozenset("ab")}
    assert not pgm.hill_climb(table).edges


def test_a_block_that_is_mostly_holes_gets_its_edges_and_no_others():
    truth, rng = nx.DiGraph(["ab", "cd"]), np.random.default_rng(0)
    table = planted(truth, 1000, rng).astype(float)
    table.loc[100:, ["b", "c", "d"]] = np.nan
    assert links(pgm.hill_climb(table)) == links(truth)


def test_the_expected_score_is_that_of_exact_em():
    rng = np.random.default_rng(0)
    table = planted(nx.DiGraph(["ac", "bc", "cd"]), 1500, rng)
    table = table.mask(rng.random(table.shape) < 0.3)
    *_, last = pgm.hill_climb_steps(table)
    assert set(last.graph.edges) == set(pgm.hill_climb(table).edges)
    net = pgm.fit_em(last.graph, table, 0.1, random_state=0).network
    counts = pgm.expected_counts(net, table)
    Q = sum((counts[v].values * np.log(net.tables[v].values)).sum() for v in net.variables)
    assert last.objective == pytest.approx(Q - net.n_parameters / 2 * np.log(1500), rel=0.01)


def test_the_search_is_not_stopped_by_tree_width():
    grid = nx.DiGraph(sorted(edge) for edge in nx.grid_2d_graph(6, 6).edges)
    grid, rng = nx.convert_node_labels_to_integers(grid), np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(16, size=(2, 36))).astype(float)
    table.loc[0], states = np.nan, dict.fromkeys(grid, range(16))
    with pytest.raises(pgm.TooLarge):
        pgm.fit_em(grid, table, 1, states=states)
    assert set(pgm.hill_climb(table, required=grid.edges, max_parents=2, states=states).edges) == set(
        grid.edges
    )


def test_bins_are_quantiles_in_any_unit():
    x = np.random.default_rng(0).lognormal(size=(120, 1))
    edges = np.quantile(x, [0.25, 0.5, 0.75])
    for values in x, x * 1e-12, x * 1e3 + 1.7e12:
        codes = pgm.cut_bins(pd.DataFrame(values), 4)[0].cat.codes
        assert codes.tolist() == np.digitize(x[:, 0], edges).tolist()


def test_ties_leave_no_bin_empty_and_other_columns_stay():
    few = [*range(10), *[0] * 90]
    table = pd.DataFrame({"low": few, "high": np.negative(few), "code": few, "stage": [1, 2, 3, None] * 25})
    table = table.assign(
        read=table.low.astype("category").mask(table.index == 99), word=table.low.astype(str)
    )
    before, cut = table.copy(), pgm.cut_bins(table, keep="code")
    counts = {name: cut[name].value_counts(sort=False).tolist() for name in ("low", "high", "read")}
    assert counts == {"low": [91, 9], "high": [9, 91], "read": [90, 9]}
    pd.testing.assert_frame_equal(cut[["code", "stage", "word"]], table[["code", "stage", "word"]])
    pd.testing.assert_frame_equal(table, before)


@pytest.fixture(scope="module")
def clinic():
    binned = pgm.cut_bins(PBC[["age", "bili", "chol", "status"]], edges={"bili": [1.2, 3]})
    graph = nx.DiGraph([("age", "status"), ("bili", "status"), ("bili", "chol")])
    return pgm.fit_em(graph, binned, 1, random_state=0).network, binned


QUERIES = [
    lambda net, e: net.posterior("status", e).tolist(),
    lambda net, e: net.marginals(e)["bili"].tolist(),
    lambda net, e: net.most_probable(e),
    lambda net, e: net.to_markov().log_probability(e),
    lambda net, e: net.do(e).posterior("chol").tolist(),
    lambda net, e: net.tables["bili"][e],
    lambda net, e: pgm.enumerate_joint(net, e),
    lambda net, e: pgm.mean_field(net, e).marginals()["chol"].tolist(),
    lambda net, e: pgm.belief_propagation(net, e).marginals()["chol"].tolist(),
    lambda net, e: pgm.rejection_sampling(net, e, size=200, random_state=0).posterior("chol").tolist(),
    lambda net, e: pgm.likelihood_weighting(net, e, size=200, random_state=0).posterior("chol").tolist(),
    lambda net, e: net.predict_proba(pd.DataFrame([e]), "status").to_numpy().tolist(),
]


@pytest.mark.parametrize("query", QUERIES)
def test_a_number_stands_for_its_bin(clinic, query):
    net, _ = clinic
    for value, k in (-7, 0), (1.2, 0), (np.int64(3), 1), (3.2, 2), (1e9, 2):
        assert query(net, {"bili": value}) == query(net, {"bili": net.states["bili"][k]})


@pytest.mark.parametrize("suffix", ["bif", "xml", "bifxml", "uai", "bif.gz"])
def test_a_saved_network_scores_raw_rows_as_it_did_the_cut_ones(clinic, suffix, tmp_path):
    net, binned = clinic
    io.write_network(net, tmp_path / f"net.{suffix}")
    again = io.read_network(tmp_path / f"net.{suffix}")
    assert again.states == net.states
    pd.testing.assert_series_equal(again.log_probabilities(PBC), net.log_probabilities(binned))


def test_what_lies_in_no_single_bin_is_refused(clinic):
    net, _ = clinic
    for value in np.nan, np.inf, True, "3.2", [3.2]:
        with pytest.raises(ValueError, match="unknown state of 'bili'"):
            net.probability({"bili": value})
    own = pgm.BayesianNetwork({"x": [pd.Interval(0, 2), pd.Interval(1, 3)]}, {}, {"x": [0.5, 0.5]})
    for value, message in (0, "unknown state"), (1.5, "more than one"):
        with pytest.raises(ValueError, match=message):
            own.probability({"x": value})
    for edges in [3, 1], [1, 1], [], [1, np.nan], 3:
        with pytest.raises(ValueError, match="edges of 'bili' must be a list of rising numbers"):
            pgm.cut_bins(PBC, edges={"bili": edges})


@pytest.mark.parametrize("net", [ASIA, ASIA.to_markov()], ids=["Bayesian", "Markov"])
def test_predictions_agree_with_enumeration(net):
    table = ASIA.sample(25, random_state=0).set_axis([7, 7, *range(23)]).drop(columns="asia")
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.5)
    seen = [row.dropna().to_dict() for _, row in table.drop(columns="lung").iterrows()]
    expected = np.array([pgm.enumerate_joint(net, e).marginal("lung").values for e in seen])
    table = table.assign(lung="not even a state", Lung=range(25))
    found = net.predict_proba(table, "lung")
    assert found.index.equals(table.index) and tuple(found.columns) == net.states["lung"]
    assert found.to_numpy() == pytest.approx(expected)
    assert net.predict(table, "lung").tolist() == [net.states["lung"][k] for k in expected.argmax(axis=1)]
    assert net.predict(table[:0], "lung").empty


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"tub": "yes", "either": "no"}, "row 'Ann' has probability 0"),
        ({"smoke": "often"}, "unknown state of 'smoke'"),
        ({"xray": "yes", "Smoke ": "yes"}, "the variable is 'smoke'"),
        ({0: "yes"}, "unknown variable in table: 0"),
    ],
)
def test_a_row_that_cannot_be_predicted(row, message):
    with pytest.raises(ValueError, match=message):
        ASIA.predict(pd.DataFrame(row, ["Ann"]), "lung")


def test_a_fold_learns_from_its_own_rows_alone():
    X, y = PBC[["bili", "chol", "sex", "edema"]], PBC.status
    folds, model = KFold(2), pgm.NetworkClassifier(target="status", required=[("edema", "status")])
    found = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    train = X[209:].assign(status=y[209:])
    binned = pgm.cut_bins(train)
    graph = pgm.hill_climb(binned, required=model.required, random_state=0)
    net = pgm.fit_em(graph, binned, 1, random_state=0).network
    assert found[:209] == pytest.approx(net.predict_proba(X[:209], "status").to_numpy())


def test_a_grid_search_on_raw_rows_beats_the_commonest_class():
    credit = datasets.load_credit()[:1500]
    X, y = credit[["seniority", "records", "job", "income"]], credit.status
    search = GridSearchCV(
        pgm.NetworkClassifier(), {"n_bins": [2, 3]}, cv=2, scoring="roc_auc", error_score="raise"
    )
    assert search.fit(X, y).best_score_ > 0.7


def test_an_unseen_category_is_a_hole():
    X = pd.DataFrame({"ward": pd.Categorical(["a", "b"] * 20, ["a", "b", "c"]), "floor": [1, 2] * 20})
    model = pgm.NetworkClassifier().fit(X.assign(blank=np.nan), ["x", "y"] * 19 + ["x", "x"])
    new = pd.DataFrame({"blank": [3.0, None, None], "ward": ["c", None, "a"], "floor": [9, None, 1]})
    unseen, hole, known = model.predict_proba(new)
    assert unseen == pytest.approx(hole) and known[0] > 0.9 > hole[0]
    with pytest.raises(ValueError, match="same type"):
        model.predict(new.assign(floor="1"))
    with pytest.raises(ValueError, match="the name of y"):
        model.fit(PBC, PBC.status)
    with pytest.raises(ValueError, match="y came with no name"):
        model.set_params(tiers=["rest", ["status"]]).fit(X, [0, 1] * 20)


def test_an_edge_is_directed_just_when_all_equivalent_legal_graphs_agree():
    classes, rng = {}, np.random.default_rng(0)
    for graph in DAGS:
        classes.setdefault((frozenset(links(graph)), frozenset(graphs.v_structures(graph))), []).append(graph)
    for members in classes.values():
        for graph in members:
            known = knowledge_of(graph, rng)
            expected = {edge for other in members if obeys(other, **known) for edge in other.edges}
            assert set(Constraints("abcd", None, **known).pattern(graph).edges) == expected


def test_confidence_follows_what_the_rows_can_tell():
    truth, rng = nx.DiGraph(["ab", "bc", "de"]), np.random.default_rng(0)
    table = planted(truth, 600, rng)
    options = {"n_resamples": 8, "random_state": 0}
    sure = pgm.edge_confidence(table, **options)
    assert sure[sure > 0].to_dict() == dict.fromkeys(truth.to_undirected().to_directed().edges, 0.5)
    pd.testing.assert_series_equal(pgm.edge_confidence(table, directed=False, **options), 2 * sure)
    holed = table.mask(rng.random(table.shape) < 0.05)
    sure = pgm.edge_confidence(holed, required=[("a", "b")], tiers=[["e"], "rest"], **options)
    assert [sure["a", "b"], sure["e", "d"], sure["d", "e"]] == [1, 1, 0]
    assert sure["b", "c"] + sure["c", "b"] == 1


def test_a_borderline_link_comes_and_goes():
    table = pd.DataFrame([(0, 0), (1, 1)] * 58 + [(0, 1), (1, 0)] * 42)
    assert 0.2 < pgm.edge_confidence(table, n_resamples=40, directed=False, random_state=0)[0, 1] < 0.8


@pytest.mark.parametrize("hole", [np.nan, None, pd.NA])
def test_a_hole_in_the_evidence_is_refused_with_the_remedy(hole):
    with pytest.raises(ValueError, match=r"'smoke'.* is a hole.*dropna"):
        ASIA.posterior("lung", {"smoke": hole})


@pytest.mark.parametrize("edges", [None, {"x": [0.3, 0.6]}, {"x": np.float32([0.3, 0.6])}])
def test_a_float32_value_on_an_edge_belongs_to_the_bin_below(edges):
    wide = pd.DataFrame({"x": np.arange(1, 10) / 10, "y": list("aaabbbccc")})
    narrow = wide.astype({"x": np.float32})
    binned = pgm.cut_bins(narrow, edges=edges)
    assert [own.right for own in binned.x] == [0.3] * 3 + [0.6] * 3 + [np.inf] * 3
    net = pgm.fit_parameters([("x", "y")], binned)
    assert net.predict(narrow, "y").tolist() == net.predict(wide, "y").tolist() == wide.y.tolist()
    assert net.posterior("y", {"x": np.float32(0.3)})["a"] == 1
    assert net.posterior("y", {"x": 0.30000001})["b"] == 1
    model = pgm.NetworkClassifier(edges=edges, required=[("x", "y")]).fit(wide[["x"]], wide.y)
    assert model.score(narrow[["x"]], wide.y) == 1


@pytest.mark.parametrize("typed", ["Yes", " yes"])
def test_a_category_in_another_spelling_is_not_taken_for_a_hole(typed):
    model = pgm.NetworkClassifier().fit(pd.DataFrame({"records": ["yes", "no"] * 10}), [1, 0] * 10)
    with pytest.raises(ValueError, match=f"'records' has '{typed}' where the model was fitted to 'yes'"):
        model.predict(pd.DataFrame({"records": [typed]}))


def test_a_list_of_edges_is_fitted_as_its_graph_is():
    edges, rows = [("sex", "status"), ("edema", "status")], PBC[["sex", "edema", "status"]]
    expected = pgm.fit_parameters(nx.DiGraph(edges), rows, 1).table("status")
    pd.testing.assert_frame_equal(pgm.fit_parameters(edges, rows, 1).table("status"), expected)
    pd.testing.assert_frame_equal(pgm.fit_em(edges, rows, 1).network.table("status"), expected)
    with pytest.raises(TypeError, match="pairs, but holds 'sex'"):
        pgm.fit_em(("sex", "status"), rows)
    with pytest.raises(ValueError, match="no cycle"):
        pgm.fit_parameters([*edges, ("status", "sex")], rows)
