"""The captions of lecture 07's widgets give values that are known by other means."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from widgets.reading import decimals

from pgmcourse.graphs import separated
from pgmcourse.widgets import ising_grid, potential_and_marginal, separation_on_a_grid


def test_agreement_on_a_cycle_follows_the_closed_form():
    explorer = potential_and_marginal()
    for top, sides, bottom in product([0.2, 5], [0.5, 1, 10], [0.1, 2]):
        detour = np.prod([(ratio - 1) / (ratio + 1) for ratio in (sides, bottom, sides)])
        odds = top * (1 + detour) / (1 - detour)
        expected = [top / (top + 1), odds / (odds + 1)]
        assert decimals(explorer, top=top, sides=sides, bottom=bottom) == pytest.approx(expected, abs=6e-4)


def test_agreements_that_the_lecture_quotes():
    explorer = potential_and_marginal()
    assert decimals(explorer) == [0.667, 0.683]
    assert decimals(explorer, sides=10, bottom=0.1) == [0.667, 0.369]
    assert decimals(explorer, bottom=1) == [0.667, 0.667]


def test_information_is_zero_just_when_the_pixels_are_separated():
    explorer = separation_on_a_grid()
    graph = nx.Graph(explorer.scene.graph)
    cuts = []
    for observed in [*combinations(explorer.targets, 2), (2, 6, 10), (2, 6, 11), (1, 6, 7), (4, 6, 9)]:
        [nats] = decimals(explorer, observed=observed)
        assert (nats == 0) == separated(graph, 5, 8, list(observed)) == ("separated" in explorer.caption)
        cuts += [len(observed)] if nats == 0 else []
    assert min(cuts) == 3


def test_information_that_the_lecture_quotes():
    explorer = separation_on_a_grid()
    assert [decimals(explorer, observed=seen) for seen in [(), (6, 7), (2, 6, 10)]] == [
        [0.08441],
        [0.00015],
        [0],
    ]


def test_uncoupled_pixels_are_independent_coins():
    black, _, _ = decimals(ising_grid(), coupling=0, field=0.3)
    assert black == round(1 / (1 + np.exp(-0.6)), 2)


def test_ising_figures_that_the_lecture_quotes():
    explorer = ising_grid()
    assert {decimals(explorer, coupling=coupling)[0] for coupling in (-1, 0, 0.5, 1)} == {0.5}
    assert decimals(explorer, coupling=1) == [0.5, 0.44, 0.44]
    assert decimals(explorer, coupling=0, field=0.1)[0] == 0.55
    assert decimals(explorer, coupling=1, field=0.1)[0] == 0.95
