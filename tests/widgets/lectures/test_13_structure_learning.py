"""The widgets of lecture 13 report what the lecture says they do, and what can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from widgets.reading import caption

from pgmcourse import datasets, graphs, widgets
from pgmcourse.widgets.lectures._13_structure_learning import _CLASSES, _dag


def test_no_threshold_connects_the_features_without_a_loop():
    widget = widgets.information_threshold()
    assert caption(widget, threshold=0.04) == (
        "With 3 of the 15 edges, the graph is in 3 pieces. There is no loop."
    )
    assert caption(widget, threshold=0.03) == (
        "With 8 of the 15 edges, all six features are connected. There are loops."
    )
    assert caption(widget, threshold=0.02).startswith("With 13 of")
    assert caption(widget, threshold=0.09).startswith("With 0 of")


def test_the_eleven_graphs_are_from_eleven_classes():
    assert len({frozenset(graphs.cpdag(_dag(name)).edges) for name in _CLASSES}) == 11


def test_penalised_scores_find_the_truth_and_the_likelihood_does_not():
    widget = widgets.three_scores()
    for size, best in [(10, "no edges"), (100, "X – Z – Y"), (200, "X – Y – Z"), (5000, "X – Y – Z")]:
        assert caption(widget, size=size) == f"Best by likelihood: complete; BIC: {best}; BDeu: {best}."
    for truth, best in [("collider", "X → Y ← Z"), ("independent", "no edges")]:
        assert caption(widget, truth=truth) == f"Best by likelihood: complete; BIC: {best}; BDeu: {best}."


@pytest.fixture(scope="module")
def climb():
    return widgets.climb_move_by_move()


def test_the_first_gain_is_half_of_g_less_the_price_of_one_parameter(climb):
    rows = datasets.load_network("asia").sample(5000, random_state=0)
    test = stats.chi2_contingency(pd.crosstab(rows.bronc, rows.dysp), False, "log-likelihood")
    gain = (test.statistic - np.log(5000)) / 2
    assert caption(climb, moves=1, backwards=False).endswith(f"add bronc → dysp, which gains {gain:,.1f}.")
    assert caption(climb, backwards=True).endswith(f"add dysp → bronc, which gains {gain:,.1f}.")


def test_the_order_of_the_columns_decides_where_the_climb_ends(climb):
    assert caption(climb, moves=9, backwards=False) == (
        "No move gains after move 7. Edges: 1 missing, 0 extra. BIC is 3.2 above the true graph's."
    )
    assert climb.controls["moves"].max == 7
    assert caption(climb, moves=9, backwards=True) == (
        "No move gains after move 9. Edges: 1 missing, 2 extra. BIC is 10.8 below the true graph's."
    )
