"""Answers that are numbers, choices, graphs and networks."""

import itertools
import json
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from random_networks import random_bayesian

from pgmcourse.checks import choice, model, number, written
from pgmcourse.checks.attempt import Outcome, hand_over
from pgmcourse.checks.feedback import feedback
from pgmcourse.checks.notebook import BrokenSet
from pgmcourse.checks.packing import unpack
from pgmcourse.checks.verdict import judge_value, require_working
from pgmcourse.graphs import d_separated
from pgmcourse.networks import BayesianNetwork


def made(task, solution, points=2):
    task.id, task.points, task.solution = "x.answer", points, solution
    return task


def verdict(task, answer, **options):
    return judge_value(task, hand_over(answer), **options)


@pytest.mark.parametrize(
    ("solution", "within", "right", "wrong"),
    [
        (1 / 3, None, [0.333, Fraction(1, 3), np.float32(1 / 3), np.array([0.3333])], [0.33, 33.3, -1 / 3]),
        (2e-30, 1e-32, [2.004e-30], [0, 2.1e-30]),
        (1024, None, [1024, 1024.0, np.int64(1024), 2**10 * (0.1 + 0.2) / 0.3], [1023, 1024.5, 10**400]),
        (2**70, None, [2**70, 2.0**70], [2**70 - 1]),
        (0.0, None, [0, 1e-17], [0.001]),
        (-np.inf, None, [-np.inf], [-1e300, np.inf]),
        (0.3, 0.01, [0.29, 0.31], [0.311, np.inf]),
    ],
)
def test_a_number_is_right_within_its_tolerance(solution, within, right, wrong):
    task = made(number(within=within), solution)
    assert [verdict(task, each).status for each in right] == ["right"] * len(right)
    assert [verdict(task, each).status for each in wrong] == ["wrong"] * len(wrong)


def test_three_significant_digits_always_do():
    for solution in 10 ** np.random.default_rng(0).uniform(-9, 9, 300):
        assert verdict(made(number(), solution), float(f"{solution:.3g}")).status == "right"


@pytest.mark.parametrize("answer", ["0.25", (0, 25), True, None, np.nan, len, nx.Graph(), [0.25, 0.75]])
def test_what_is_no_number_is_refused_by_its_form(answer):
    found = verdict(made(number(), 0.25), answer, only_form=True)
    assert (found.status, found.remark[:20]) == ("wrong", "It cannot be marked:")


def test_the_form_check_tells_a_right_value_from_no_other():
    task = made(number(mistakes={0.5: "The prior."}), 0.25)
    words = {feedback(verdict(task, x, only_form=True)).replace(str(x), "") for x in (0.25, 0.5, 0.125)}
    assert len(words) == 1
    assert verdict(task, 0.5).remark == "The prior." and verdict(task, ...).status == "untried"


def test_a_number_that_is_rounded_too_far_is_told_so():
    assert "three significant digits" in verdict(made(number(), -0.2376), -0.24).remark


def test_choices_are_read_as_people_type_them():
    one, several = made(choice(["a", "b", "c"]), "b"), made(choice(["a", "b", "c"], several=True), {"a", "c"})
    assert {verdict(one, each).status for each in ("b", " B", "(b)", "b.", ["b"])} == {"right"}
    assert {verdict(one, each).score for each in ("a", ["a", "b"], "abc", "")} == {0}
    assert {verdict(several, each).score for each in (["c", "a"], "a, C", "a c", {"a", "c"})} == {2}
    assert {verdict(several, each).score for each in ("a", ["a", "b", "c"], [])} == {0}
    assert "one of 'a', 'b', 'c'" in verdict(one, "d").remark
    assert verdict(made(choice([True, False]), False), "false").status == "right"


def test_exactly_the_graphs_that_meet_the_requirements_pass():
    needs = {"a tells nothing of c, given b.": lambda g: d_separated(g, "a", "c", "b")}
    needs["a tells of c."] = lambda g: not d_separated(g, "a", "c")
    task = made(model(requirements=needs), nx.DiGraph(["ab", "bc"]))
    arrows = list(itertools.permutations("abc", 2))
    graphs = [edges for size in range(7) for edges in itertools.combinations(arrows, size)]
    passed = {frozenset(map("".join, edges)) for edges in graphs if verdict(task, list(edges)).score}
    assert passed == {frozenset(edges) for edges in [("ab", "bc"), ("cb", "ba"), ("ba", "bc")]}
    assert verdict(task, []).remark == "It does not fit this: a tells of c."
    assert "the cycle a → b, b → a" in verdict(task, [("a", "b"), ("b", "a")]).remark
    assert "it has 'A', but the variables are 'a', 'b', 'c'" in verdict(task, [("A", "b")]).remark
    assert "must be an nx.DiGraph" in verdict(task, nx.Graph(["ab"])).remark


def test_without_requirements_a_graph_needs_the_same_edges():
    task = made(model(), nx.Graph(["ab", "bc"]))
    assert verdict(task, nx.Graph(["cb", "ba"])).status == "right"
    assert verdict(task, [("a", "c")]).remark == "Edges that are missing: 2. Edges that do not belong: 1."


def test_the_form_of_a_graph_gives_no_arrow_away():
    forms = [made(model(), nx.DiGraph(edges)).form for edges in (["ab", "bc"], ["cb", "ca"])]
    assert json.dumps(forms[0]) == json.dumps(forms[1])


@pytest.mark.parametrize("seed", range(5))
def test_a_network_reaches_the_judge_whole(seed):
    net = random_bayesian(np.random.default_rng(seed))
    for sent in (net, net.to_markov()):
        got = unpack(hand_over(sent).detail)
        assert (type(got), dict(got.states), got.factors) == (type(sent), dict(sent.states), sent.factors)
    assert unpack(hand_over(net).detail).parents == net.parents


def coin(heads, states=("h", "t")):
    return BayesianNetwork({"a": states, "b": [0, 1]}, {}, {"a": [heads, 1 - heads], "b": [0.5, 0.5]})


def test_a_network_is_judged_by_its_answers():
    needs = {"Heads can happen, and says nothing of b.": lambda n: n.posterior("b", {"a": "h"})[0] == 0.5}
    task = made(model(requirements=needs), coin(0.5))
    assert verdict(task, coin(0.2, ["t", "h"])).status == "right"
    assert "Heads can happen" in verdict(task, coin(0)).remark
    assert "with the states 'h', 't'" in verdict(task, coin(0.5, ["H", "T"])).remark


def test_a_model_that_breaks_the_sets_own_test_is_left_to_a_person():
    task = made(model(requirements={"a leads to b.": lambda g: g["a"]["b"] == {}}), nx.DiGraph(["ab"]))
    assert verdict(task, [("b", "a")]).status == "pending"


def test_true_is_not_the_state_1():
    task = made(model(requirements={"Anything.": lambda net: True}), coin(0.5, [0, 1]))
    assert "with the states 0, 1" in verdict(task, coin(0.5, [False, True]), only_form=True).remark


@pytest.mark.parametrize("forged", [5, [], ["DiGraph", 3], [7, [[], []]], ["BayesianNetwork", [[], [[]]]]])
def test_a_forged_reply_is_only_wrong(forged):
    assert judge_value(made(model(), nx.DiGraph(["ab"])), Outcome("value", forged)).status == "wrong"


@pytest.mark.parametrize(
    ("task", "solution", "words"),
    [
        (written(rubric={"All of it": 3}), None, "worth 2 points, but its rubric adds up to 3"),
        (choice(["a", "b"]), "c", "must be one of 'a', 'b'"),
        (number(), "many", "must be one number"),
        (number(), 0.1 + 0.2 - 0.3, "If that is not meant to be 0"),
        (number(within=0.01), 0.004, "0 would be right"),
        (model(requirements={"One edge.": lambda g: (len(g.edges), 1)}), nx.Graph(["ab"]), "True or False"),
        (model(), coin(0.5), "needs requirements"),
        (model(requirements={"No edge.": lambda g: not g.edges}), nx.Graph(["ab"]), "fit this: No edge"),
        (model(requirements={"Oops.": lambda g: g.nothing}), nx.Graph(["ab"]), "fails on the solution"),
    ],
)
def test_a_faulty_task_is_the_sets_fault(task, solution, words):
    with pytest.raises(BrokenSet, match=words):
        require_working(made(task, solution))


def test_a_list_with_several_errors_gets_the_message_for_one_of_them():
    mistakes = {("a", "b", "c"): "Not b.", ("c", "d"): "Both a and d are wrong."}
    task = made(choice(["a", "b", "c", "d"], several=True, mistakes=mistakes), ["a", "c"])
    assert [verdict(task, each).remark for each in (["b"], ["a", "c", "d"])] == ["Not b.", ""]
