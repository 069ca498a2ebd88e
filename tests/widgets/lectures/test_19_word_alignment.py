"""The widgets of lecture 19 on three pairs that can be worked by hand, and the grids that they draw."""

import numpy as np
import pytest

from pgmcourse import datasets, plots, widgets
from pgmcourse.alignment import IBMModel1, IBMModel2

ENGLISH = [["the", "house"], ["the", "door"], ["white", "house"]]
SPANISH = [["la", "casa"], ["la", "puerta"], ["casa", "blanca"]]


def shades(ax):
    return np.asarray(ax.collections[0].get_array())


def test_links_start_even_and_then_follow_the_first_counts():
    widget = widgets.links_by_round(ENGLISH, SPANISH, {"door": (ENGLISH[1], SPANISH[1])})
    # After one round, the null word, "the" and "door" give "puerta" 1/6, 1/4 and 1/2.
    assert shades(widget.figure.axes[0])[:, 1] == pytest.approx(np.array([2, 3, 6]) / 11)
    widget.set(rounds=0)
    assert "holds 0.33" in widget.caption


def test_lookup_counts_verses_and_ranks_translations():
    widget = widgets.word_lookup(IBMModel1().fit(ENGLISH, SPANISH), ENGLISH, SPANISH)
    assert "in 2 of the 3 verses" in widget.caption
    widget.set(typed=" Door!")
    counted, learned = ([text.get_text() for text in ax.texts] for ax in widget.figure.axes)
    assert (counted, learned) == (["e = door", "la", "puerta"], ["puerta", "la"])
    widget.set(typed="window")
    assert widget.caption.startswith("No verse")


def test_only_a_pull_tells_repeated_words_apart():
    model = IBMModel2().fit([["a", "b"], ["b", "c"], ["c", "a"]], [["A", "B"], ["B", "C"], ["C", "A"]])
    pair = ["a", "a"], ["A", "A"]
    widget = widgets.diagonal_pull(model, {"twice": pair})
    assert shades(widget.figure.axes[1]) == pytest.approx(model.posteriors(*pair).to_numpy())
    assert widget.caption.endswith("0 of 2.")
    widget.set(pull=0)
    assert shades(widget.figure.axes[0]) == pytest.approx(np.full((3, 2), 1 / 3))
    assert widget.caption.endswith("2 of 2.")


@pytest.mark.parametrize(("reference", "crosses"), [({}, 0), ({"sure": {(0, 0)}, "possible": {(1, 1)}}, 1)])
def test_only_links_outside_a_reference_are_crossed(reference, crosses):
    _, ax = widgets.subplots()
    plots.link_grid(ax, ["a", "b"], ["x", "y", "z"], {(0, 0), (1, 1), (0, 2)}, **reference)
    dots, wrong = (line.get_xydata() for line in ax.lines)
    assert len(dots) == 3 - crosses
    assert wrong == pytest.approx(np.array([[5 / 6, 3 / 4]])[:crosses])


def test_a_grid_needs_words():
    with pytest.raises(ValueError, match="at least one word"):
        plots.link_grid(widgets.subplots()[1], [], ["x"], [])


def test_what_the_lecture_reads_from_its_widgets():
    verses, labelled = datasets.load_verses(), datasets.load_verse_links().index
    short = verses[(verses.english.map(len) <= 25) & (verses.spanish.map(len) <= 25)]
    train = short[(short.index % 10 != 0) | short.index.isin(labelled)]
    corpus = train.english, train.spanish
    model = IBMModel1().fit(*corpus)
    lookup = widgets.word_lookup(model, *corpus)
    left, right = lookup.figure.axes
    assert left.texts[1].get_text() == right.texts[0].get_text() == "casa"
    lookup.set(typed="ship")
    assert (left.texts[1].get_text(), right.texts[0].get_text()) == ("y", "barco")
    assert {"sabéis", "sabemos", "sé", "conozco"} < set(model.translations("know").index[:6])
    assert model.translations("know").index[1] == "que"
    assert model.translations("coppersmith")["muchos"] == pytest.approx(1 / 7, abs=0.01)

    door = {"the door": (verses.english[1103], verses.spanish[1103])}
    rounds = widgets.links_by_round(*corpus, door)
    for done, settled in [(1, {3: 4, 8: 10}), (5, {1: 2, 5: 6})]:
        rounds.set(rounds=done)
        grid = shades(rounds.figure.axes[0])
        assert all(grid[i, j] > 0.5 for j, i in settled.items())
        assert grid[3] == pytest.approx(grid[9])

    model2 = IBMModel2().fit(*corpus)
    best = shades(widgets.diagonal_pull(model2, door).figure.axes[1]).argmax(axis=0)
    assert (best[2], best[7]) == (3, 9)

    english, spanish = verses.english[3106], verses.spanish[3106]
    widget = widgets.diagonal_pull(model2, {"honour": (english, spanish)})
    for pull, partner in [(1, "honour"), (4, "receive")]:
        widget.set(pull=pull)
        best = [english[i - 1] for i in shades(widget.figure.axes[1]).argmax(axis=0)]
        assert [best[0], *best[3:]] == [partner, "men", "not", "honour"]
