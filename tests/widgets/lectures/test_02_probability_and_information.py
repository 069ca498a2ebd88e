"""The captions of lecture 02's widgets, against values worked out by hand."""

import re

import numpy as np
import pytest

from pgmcourse import widgets


@pytest.mark.parametrize(
    ("setting", "left", "risk"),
    [
        ({}, 100, 1 / 10),
        ({"elder": "affected"}, 10, 1 / 2),
        ({"elder": "affected", "carriers": 4}, 2, 1 / 2),
        ({"elder": "healthy"}, 90, 1 / 18),
        ({"elder": "healthy", "mother": "a carrier"}, 10, 1 / 2),
        ({"elder": "affected", "mother": "a carrier"}, 10, 1 / 2),
        ({"mother": "not a carrier"}, 80, 0),
    ],
)
def test_two_brothers_count_the_families_that_are_left(setting, left, risk):
    explorer = widgets.two_brothers()
    explorer.set(**setting)
    assert explorer.caption.startswith(f"{left} families")
    assert explorer.caption.endswith(f"{risk:.3f}.")


def test_two_brothers_explain_impossible_evidence():
    explorer = widgets.two_brothers()
    explorer.set(elder="affected", mother="not a carrier")
    assert explorer.error is None
    assert explorer.caption.startswith("No family is left")


def test_one_direction_of_kl_covers_both_humps_and_the_other_picks_one():
    explorer = widgets.kl_directions()

    def divergences(centre, width):
        explorer.set(centre=centre, width=width)
        return [float(number) for number in re.findall(r"\d+\.\d+", explorer.caption)]

    wide, narrow = divergences(8, 7), divergences(5, 1.5)
    assert (wide[0], narrow[0]) == (0.49, 8.22)  # as the lecture quotes them
    # On the taller hump p is 0.6 q, and q has next to nothing anywhere else.
    assert narrow[1] == round(-np.log(0.6), 2) < wide[1]


@pytest.mark.parametrize(
    ("weights", "start"),
    [
        ([20, 40, 20, 5, 10, 5], "I(M; S) = 0.000"),
        ([20, 0, 0, 0, 10, 10], "I(M; S) = 0.693 nats, with H(M) = 0.693 and H(S) = 1.040"),
        (["0.5", 0, 0, 0, "1/4", ".25"], "I(M; S) = 0.693 nats, with H(M) = 0.693 and H(S) = 1.040"),
        ([1e308, 0, 0, 0, 1e308, 0], "I(M; S) = 0.693"),
        ([20, 40, 20, 5, 10, 5.1], "I(M; S) = <0.001"),
        ([0, 0, 7, 0, 0, 0], "I(M; S) = 0.000 nats, with H(M) = 0.000"),
        ([0, 0, 0, 0, 0, 0], "All the weights are 0"),
    ],
)
def test_editable_joint(weights, start):
    explorer = widgets.editable_joint()
    explorer.set(**dict(zip(explorer.controls, weights, strict=True)))
    assert explorer.error is None
    assert explorer.caption.startswith(start)


def test_each_weight_sits_under_its_headings():
    explorer = widgets.editable_joint()
    shown = [cell.value for cell in explorer.children[0].children]
    assert shown == ["weights", "S = 0", "S = 1", "S = 2", "M = 0", "80", "0", "0", "M = 1", "5", "10", "5"]
    assert list(explorer.values.values()) == [80, 0, 0, 5, 10, 5]


@pytest.mark.parametrize("typed", ["", "-1", "0,5", "1/0", "1e999", "nan"])
def test_a_weight_that_cannot_be_used_is_named(typed):
    explorer = widgets.editable_joint()
    explorer.controls["m1_s2"].value = typed
    assert explorer.caption.startswith("The weight of M = 1, S = 2 must be a number that is 0 or more")
