"""The keys and model answers of set 43 against the library and scikit-learn, and other models that fit."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit
from scipy.stats import binom
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from support import rejected, tasks_in

from pgmcourse.checks import check
from pgmcourse.networks import BayesianNetwork, bic_score, enumerate_joint, likelihood_score

tasks = tasks_in("43_problems_learning")
given = tasks.survey.notebook.load


def test_em_with_a_model_of_the_holes_finds_the_surveys_network():
    told, blank = np.array([[120, 270], [20, 315]]), np.array([[210], [65]])
    copying, answering = np.full((2, 2), 0.5), np.full(2, 0.5)
    for _ in range(2000):
        silent = copying * (1 - answering)
        students = told + blank * silent / silent.sum(axis=1, keepdims=True)
        copying, answering = students / [[600], [400]], told.sum(axis=0) / students.sum(axis=0)
    turned = BayesianNetwork(
        {"answered": ["no", "yes"], "copied": ["yes", "no"], "course": ["law", "maths"]},
        {"answered": ["copied"], "course": ["copied"]},
        {
            "copied": students.sum(axis=0) / 1000,
            "course": (students / students.sum(axis=0)).T.round(3),
            "answered": np.column_stack([1 - answering, answering]),
        },
    )
    check("43.survey", turned)
    at_random = [0.6, 0.4] @ (told[:, 0] / told.sum(axis=1))
    shares = [told[:, 0].sum() / told.sum(), at_random, tasks.survey.solution.probability({"copied": "yes"})]
    assert shares == pytest.approx([0.19, 0.21, 0.35], abs=0.005)


def test_holes_that_depend_on_the_course_fit_the_counts_but_not_the_story():
    [fault] = tasks.survey.faults(tasks.survey.wrong_values[1][1])
    assert "does not depend on the course" in fault


def test_the_right_graphs_for_the_files_are_the_chains_without_a_collider():
    chain, prize = [("tutor", "technique"), ("technique", "ear"), ("ear", "family")], ["technique", "essay"]
    for ways in product([1, -1], repeat=3):
        graph = nx.DiGraph(edge[::way] for edge, way in zip(chain, ways, strict=True))
        has_collider = max(degree for _, degree in graph.in_degree) > 1
        graph.add_edges_from((parent, "prize") for parent in prize)
        assert bool(tasks.school_files.faults(graph)) == has_collider
        assert has_collider or not (graph.has_edge("tutor", "technique") and graph.has_edge("family", "ear"))
    assert "files lack" in rejected("43.school_files", [])
    assert "BIC charges" in rejected("43.school_files", list(combinations(tasks.school_files.right, 2)))


def test_the_admitted_childrens_distribution_factorises_along_the_answer():
    rng = np.random.default_rng(0)
    parents = {"technique": ["tutor"], "ear": ["family"], "prize": ["technique", "essay"]}
    parents |= {"admitted": ["technique", "ear"], "tutor": [], "family": [], "essay": []}
    tables = {node: rng.dirichlet([1, 1], [2] * len(own)) for node, own in parents.items()}
    story = BayesianNetwork(dict.fromkeys(parents, (0, 1)), parents, tables)
    files, graph = enumerate_joint(story).reduce({"admitted": 1}).normalize(), tasks.school_files.solution
    families = {node: files.marginal([*graph.pred[node], node]) for node in graph}
    for states in product([0, 1], repeat=6):
        x = dict(zip(graph, states, strict=True))
        rows = [
            family[x] / (family[x | {node: 0}] + family[x | {node: 1}]) for node, family in families.items()
        ]
        assert files[x] == pytest.approx(np.prod(rows))


def test_rounds_of_the_button_climb_to_the_maximum():
    scores, reported, diligence = tasks.button_round.cases()[-1].values()

    def log_likelihood(rate):
        return binom.logpmf(reported.astype(int), 1, rate * expit(scores)).sum()

    for _ in range(100):
        found, new = tasks.button_round.solution(scores, reported, diligence)
        assert found == pytest.approx(log_likelihood(diligence))
        diligence = new
    assert diligence == pytest.approx(
        minimize_scalar(lambda rate: -log_likelihood(rate), bounds=(0, 1)).x, abs=1e-4
    )


def test_the_honest_trial_is_a_pipeline_and_learns_nothing_from_noise():
    X, y, folds, k = tasks.honest_trial.cases()[-1].values()
    recipe = make_pipeline(
        SelectKBest(lambda X, y: abs(X[y == 1].mean(0) - X[y == 0].mean(0)), k=k), NearestCentroid()
    )
    verdicts = cross_val_predict(recipe, X, y, cv=PredefinedSplit(folds))
    assert ((tasks.honest_trial.solution(X, y, folds, k) > 0) == verdicts).all()
    assert given("accuracy_on_noise")(given("trial_draft"), 500) > 0.8
    assert given("accuracy_on_noise")(tasks.honest_trial.solution, 500) == pytest.approx(0.5, abs=0.05)


def test_the_chains_round_counts_the_librarys_posteriors_and_never_falls():
    p_a, p_b, p_c, rows = tasks.chain_round.cases()[2].values()
    states = {"a": range(3), "b": range(2), "c": range(4)}
    net = BayesianNetwork(states, {"b": ["a"], "c": ["b"]}, {"a": p_a, "b": p_b, "c": p_c})
    counts = np.zeros((3, 2, 4))
    for row, cell in product(rows.tolist(), np.ndindex(3, 2, 4)):
        shown, x = (
            {v: s for v, s in zip("abc", row, strict=True) if s >= 0},
            dict(zip("abc", cell, strict=True)),
        )
        if shown.items() <= x.items():
            counts[cell] += net.probability(x) / net.probability(shown)
    families = [counts.sum(axis=axes) for axes in [(1, 2), 2, 0]]
    for table, family in zip(tasks.chain_round.solution(p_a, p_b, p_c, rows), families, strict=True):
        assert table == pytest.approx(family / family.sum(axis=-1, keepdims=True))
    assert np.diff(given("em_history")(tasks.chain_round.solution, 2)).min() > 0
    assert np.diff(given("em_history")(given("round_draft"), 2))[1:].max() < 0


def logistic_scores(X, counts, l2=0.0):
    """By Newton's method. counts[n, y] is how often row n of X has the class y."""
    X, penalty = np.column_stack([X, np.ones(len(X))]), np.diag([l2] * X.shape[1] + [0])
    w, totals = np.zeros(X.shape[1]), counts.sum(axis=1)
    for _ in range(10):
        p = expit(X @ w)
        curvature = X.T * (totals * p * (1 - p)) @ X + penalty
        w = w + np.linalg.pinv(curvature) @ (X.T @ (counts[:, 1] - totals * p) - penalty @ w)
    return X @ w


def test_the_eight_claims_on_random_tables():
    rng, X = np.random.default_rng(0), np.array(list(product([0, 1], repeat=3)))
    holds = dict.fromkeys("abcdef", True)
    for counts in rng.integers(1, 20, (25, 8, 2)):
        totals = counts.sum(axis=0)
        theta = X.T @ counts / totals
        naive = (np.log(totals) + X @ np.log(theta) + (1 - X) @ np.log(1 - theta)) @ [-1, 1]
        free, penalised = logistic_scores(X, counts), logistic_scores(X, counts, 3.0)
        holds["a"] &= np.allclose(free, logistic_scores(X[:, [0, 0, 1, 2]], counts))
        holds["b"] &= np.allclose(penalised, logistic_scores(X[:, [0, 0, 1, 2]], counts, 3.0))
        holds["c"] &= np.allclose(expit([free, penalised]) @ counts.sum(axis=1), totals[1])
        holds["d"] &= np.isclose(expit(naive) @ counts.sum(axis=1), totals[1])
        ours, theirs = (np.outer(scores, [-1, 1]) for scores in (free, naive))
        holds["e"] &= (counts * log_expit(ours)).sum() >= (counts * log_expit(theirs)).sum()
        holds["f"] &= counts[ours < 0].sum() <= counts[theirs < 0].sum()
    table = pd.DataFrame(rng.integers([2, 3, 4], size=(50, 3)), columns=list("XYZ"))
    holds["g"] = np.isclose(*(bic_score(nx.DiGraph(edges), table) for edges in (["XY", "YZ"], ["YX", "YZ"])))
    # Two identical components at the mean are a fixed point, and parting them slightly does better.
    heads = np.array([1, 9])
    holds["h"] = (
        binom.pmf(heads, 10, [[0.499], [0.501]]).mean(axis=0).prod() <= binom.pmf(heads, 10, 0.5).prod()
    )
    assert [claim for claim in holds if holds[claim]] == tasks.true_of_learning.solution


def test_another_false_friend_passes_and_a_chain_does_not():
    coin, copy, differ = [0.5, 0.5], np.eye(2), np.eye(2)[[[0, 1], [1, 0]]]
    cipher = BayesianNetwork(
        dict.fromkeys(["message", "key", "sent", "read"], (0, 1)),
        {"sent": ["message", "key"], "read": ["sent", "key"]},
        {"message": coin, "key": coin, "sent": differ, "read": differ},
    )
    check("43.false_friend", cipher)
    chain = cipher.with_table("sent", copy, ["message"]).with_table("read", copy, ["sent"])
    assert "no arrow between them" in rejected("43.false_friend", chain)
    assert "no arrow between them" in rejected(
        "43.false_friend", BayesianNetwork({"a": [0, 1]}, {}, {"a": coin})
    )


def test_one_round_gives_the_coins_the_share_of_heads():
    x = np.array([1, 0, 0, 1, 1, 1, 1])
    r = [0.3, 0.7] * binom.pmf(x[:, None], 1, [0.2, 0.6])
    r /= r.sum(axis=1, keepdims=True)
    assert r.mean(axis=0) @ (x @ r / r.sum(axis=0)) == pytest.approx(x.mean())


def test_pasting_buys_an_edge():
    table = pd.DataFrame([(0, 0), (1, 1)] * 3 + [(0, 1), (1, 0)] * 2, columns=["x", "y"])

    def gain(score, copies):
        pasted = pd.concat([table] * copies, ignore_index=True)
        return score(nx.DiGraph(["xy"]), pasted) - score(nx.empty_graph("xy", nx.DiGraph), pasted)

    assert gain(likelihood_score, 100) == pytest.approx(100 * gain(likelihood_score, 1))
    assert gain(bic_score, 1) == pytest.approx(0.20 - 1.15, abs=0.01)
    assert gain(bic_score, 100) == pytest.approx(20 - 3.45, abs=0.2)


def test_an_edge_between_independent_columns_raises_the_likelihood():
    a, b, c = np.indices([2, 2, 2])
    data = (c == a * b) / 4
    fit = data.sum(axis=1, keepdims=True) * data.sum(axis=0) / data.sum(axis=(0, 1))
    assert fit[1, 1].sum() == pytest.approx(1 / 3)
    tilted = fit * np.exp(-0.2 * a * b)
    assert np.log(tilted[data > 0] / tilted.sum()).sum() > np.log(fit[data > 0]).sum()
