"""The widgets of lecture 06 against counts by hand, networkx and enumeration."""

import re
from itertools import combinations

import networkx as nx
import pytest

from pgmcourse import datasets, networks, widgets
from pgmcourse.probability import conditional_mutual_information


@pytest.fixture(scope="module")
def asia():
    return datasets.load_network("asia")


def test_a_click_makes_relevance_depend_on_the_title():
    explorer = widgets.explaining_away()
    assert explorer.caption.count("100 of 200 (0.50)") == 2
    assert explorer.caption.endswith(": 0.")
    explorer.set(keep="clicked")
    assert "60 of 70 (0.86) with a plain title, 80 of 120 (0.67)" in explorer.caption
    explorer.set(neither=30)
    assert "60 of 90 (0.67) with a plain title, 80 of 120 (0.67)" in explorer.caption
    assert explorer.caption.endswith(": 0.")
    explorer.set(keep="not clicked")
    assert "40 of 110 (0.36) with a plain title, 20 of 80 (0.25)" in explorer.caption
    explorer.set(keep="clicked", neither=40)
    assert "60 of 100 (0.60) with a plain title, 80 of 120 (0.67)" in explorer.caption


def test_the_tour_of_the_lecture(asia):
    explorer = widgets.d_separation_explorer(asia, "tub", "smoke")
    assert "d-separated. I(tub; smoke) = 0." in explorer.caption
    assert set(explorer.scene.notes) == {"either", "dysp"}
    explorer.click("dysp")
    assert "d-connected. I(tub; smoke | dysp) = 0.00024 nats" in explorer.caption
    assert "tub → either ← lung ← smoke is active: the collider either is opened by dysp" in explorer.caption
    assert explorer.caption.count("is active") == 2
    explorer.click("lung")
    assert "= 0.00018 nats" in explorer.caption
    assert explorer.scene.path == ("tub", "either", "dysp", "bronc", "smoke")
    explorer.click("bronc")
    assert "d-separated. I(tub; smoke | dysp, lung, bronc) = 0." in explorer.caption
    assert set(explorer.scene.notes) == {"lung", "bronc"}


def test_verdict_and_information_agree_with_networkx_and_enumeration(asia):
    explorer, joint = widgets.d_separation_explorer(asia), networks.enumerate_joint(asia)
    for x, y in combinations(asia.variables, 2):
        for observed in [(), ("xray", "smoke"), ("either", "dysp", "asia")]:
            explorer.set(x=x, y=y, observed=observed)
            given = [node for node in observed if node not in (x, y)]
            assert ("d-separated" in explorer.caption) == nx.is_d_separator(asia.graph, x, y, set(given))
            nats = conditional_mutual_information(joint.marginal([x, y, *given]).values.reshape(2, 2, -1))
            shown = float(re.search(r"\) = (\d+(\.\d+)?)", explorer.caption)[1])
            assert shown == pytest.approx(nats, rel=0.05, abs=1e-12)


def test_an_independence_that_the_graph_misses_is_pointed_out(asia):
    explorer = widgets.d_separation_explorer(asia, "xray", "dysp", ["tub", "lung"])
    assert "d-connected. I(xray; dysp | tub, lung) = 0 all the same" in explorer.caption


def test_a_node_that_has_been_an_end_is_no_longer_observed(asia):
    explorer = widgets.d_separation_explorer(asia, "tub", "lung", given=["xray"])
    for end in ("xray", "lung"):
        explorer.controls["y"].value = end
    assert explorer.caption.startswith("They are d-separated. I(tub; lung) = 0")


def test_other_networks_and_odd_settings(asia):
    coins = networks.BayesianNetwork({0: [0, 1], 1: [0, 1]}, {}, {0: [0.5, 0.5], 1: [0.2, 0.8]})
    explorer = widgets.d_separation_explorer(coins, y=0)
    assert explorer.caption == "They are d-separated. I(1; 0) = 0. No path joins them."
    explorer.set(x=0)
    assert explorer.caption == "Choose two different ends."

    alarm = datasets.load_network("alarm")
    explorer = widgets.d_separation_explorer(alarm, "LVFAILURE", "DISCONNECT")
    assert explorer.caption.endswith("Every other path is blocked too.")
    explorer.set(observed=alarm.variables)
    assert "needs too large a table" in explorer.caption

    with pytest.raises(TypeError, match="must be a BayesianNetwork"):
        widgets.d_separation_explorer(asia.graph)
    with pytest.raises(ValueError, match="cough"):
        widgets.d_separation_explorer(asia, "cough")


@pytest.mark.parametrize("seed", [0, 1])
def test_the_quiz_is_balanced_and_marks_as_networkx_does(seed):
    quiz, verdicts = widgets.d_separation_quiz(seed), []
    for number in range(1, 31):
        quiz.controls["number"].value = number
        assert quiz.caption.endswith("?") and not quiz.scene.path and not quiz.scene.notes
        verdicts.append(nx.is_d_separator(quiz.scene.graph, *quiz.scene.locked, set(quiz.scene.observed)))
        for answer in ("d-separated", "d-connected"):
            quiz.set(answer=answer)
            assert quiz.caption.startswith("Right") == (verdicts[-1] == (answer == "d-separated"))
            assert ("is active" in quiz.caption) != verdicts[-1]
    assert sum(verdicts) == 15


def test_a_click_in_the_quiz_asks_again():
    quiz = widgets.d_separation_quiz()
    quiz.set(answer="d-separated")
    quiz.click(node := quiz.scene.observed[0])
    assert node not in quiz.scene.observed
    assert quiz.caption.endswith("?")


def test_the_slides_of_the_quiz_alternate_questions_and_answers():
    quiz = widgets.d_separation_quiz()
    before = quiz.values
    assert [frame.label for frame in quiz.frames()][:3] == ["question 1", "answer 1", "question 2"]
    assert quiz.values == before
