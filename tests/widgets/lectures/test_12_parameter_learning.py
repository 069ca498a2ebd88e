"""The captions of lecture 12's widgets give values that are known by other means."""

import numpy as np
import pytest
from widgets.reading import numbers

from pgmcourse.datasets import load_proteins, load_votes
from pgmcourse.widgets import matching_moments, parents_against_data, table_filling_up


@pytest.fixture(scope="module")
def cells():
    return load_proteins(levels=3).sample(frac=1, random_state=0)


def smoothed_score(cells, size, child, parents):
    """The mean held-out log-probability under add-one smoothing, by counting in plain Python."""
    family = list(cells[[*parents, child]].itertuples(index=False, name=None))
    own, settings = family[:size], [row[:-1] for row in family[:size]]
    return np.mean([np.log((own.count(x) + 1) / (settings.count(x[:-1]) + 3)) for x in family[5000:]])


def test_the_table_fills_as_the_lecture_says(cells):
    explorer = table_filling_up()
    assert numbers(explorer, size=1)[:2] == [8, 2]
    assert numbers(explorer, size=30) == [0, 9, 34]
    assert numbers(explorer, size=100) == [0, 4, 10]
    assert numbers(explorer, size=200)[:2] == [0, 1]
    assert len(numbers(explorer, size=500)) == 1
    assert numbers(explorer, size=5000) == numbers(explorer, alpha=1) == [-1.039]
    expected = smoothed_score(cells, 30, "Erk", ["Mek", "PKA"])
    assert numbers(explorer, size=30) == [-1.202] == [round(expected, 3)]


def test_more_cells_pay_for_more_parents(cells):
    explorer = parents_against_data()
    assert numbers(explorer)[:2] == [1, round(smoothed_score(cells, 100, "Mek", ["Raf"]), 2)]
    assert numbers(explorer, size=5000) == [5, -0.70, 8, -0.84, 21]


def test_ascent_starts_from_the_uniform_distribution():
    votes = load_votes().dropna()
    share = ((votes.crime == "no") & (votes.el_salvador == "no")).mean()
    observed, expected, _, score = numbers(matching_moments(), step=0)
    assert [observed, expected, score] == pytest.approx([share, 0.25, -np.log(8)], abs=5e-4)


def test_moments_move_as_the_lecture_says():
    explorer = matching_moments()
    assert numbers(explorer, step=3)[:2] == [0.328, 0.236]
    assert numbers(explorer, step=100)[2] == 0.003
    assert numbers(explorer, eta=2)[2] > 0.1
