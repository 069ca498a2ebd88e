import math

import networkx as nx
import numpy as np
import pytest

from pgmcourse import datasets, widgets
from pgmcourse.graphs import elimination_steps
from pgmcourse.networks import grid_network

FAMILY = nx.Graph(
    [
        ("gran", "mother"),
        ("gran", "aunt"),
        ("aunt", "cousin"),
        ("mother", "brother"),
        ("mother", "sister"),
        ("sister", "nephew"),
    ]
)


def clicked(explorer, *nodes):
    for node in nodes:
        explorer.click(node)
    assert explorer.error is None
    return explorer


def test_tuberculosis_sends_lung_cancer_back_to_its_prior():
    explorer = widgets.click_evidence(datasets.load_network("asia"), {"xray": "yes"})
    assert explorer.caption == "This evidence has probability 0.11."
    assert explorer.scene.bars["lung"]["yes"] == pytest.approx(0.49, abs=0.005)
    assert clicked(explorer, "tub").scene.bars["lung"]["yes"] == pytest.approx(0.5 * 0.1 + 0.5 * 0.01)


def test_impossible_evidence_blanks_the_posteriors_until_it_is_taken_back():
    explorer = clicked(widgets.click_evidence(datasets.load_network("asia")), "tub", "either", "either")
    assert "probability 0," in explorer.caption
    assert math.isnan(explorer.scene.bars["lung"]["yes"])
    assert explorer.scene.bars["either"] == {"yes": 0, "no": 1}
    assert clicked(explorer, "either").caption == "This evidence has probability 0.0104."


@pytest.mark.parametrize(
    "network",
    [
        datasets.load_th_network(),
        datasets.load_th_markov_network(),
        datasets.load_network("sachs"),
        grid_network(np.ones((2, 3, 2)), [[2, 1], [1, 2]]),
    ],
    ids=repr,
)
def test_evidence_can_be_clicked_into_any_small_network(network):
    explorer = clicked(widgets.click_evidence(network), *network.variables[:2])
    assert len(explorer.scene.observed) == 2
    assert all(sum(bar.values()) == pytest.approx(1) for bar in explorer.scene.bars.values())


def test_asia_from_the_outside_in_needs_one_fill_edge():
    explorer = clicked(widgets.eliminate_by_hand(), "asia", "xray", "tub", "dysp")
    assert explorer.caption.endswith("fill edges 0.")
    assert explorer.scene.notes == dict.fromkeys(["smoke", "lung", "bronc", "either"], 8)
    assert clicked(explorer, "smoke", "lung", "bronc", "either").caption == (
        "Tables: 4 + 4 + 8 + 8 + 8 + 8 + 4 + 2. Entries in all: 46. Width 2, fill edges 1."
    )


def test_starting_asia_with_either_costs_more_than_the_whole_good_order():
    explorer = clicked(widgets.eliminate_by_hand(), "either")
    assert explorer.caption == "Tables: 64. Entries in all: 64. Width 5, fill edges 8."


def test_the_best_width_on_the_grid_is_three():
    explorer = widgets.eliminate_by_hand()
    explorer.set(name="grid")
    grid = nx.Graph(explorer.scene.graph)
    assert "Width 3," in clicked(explorer, *"afkbglchmdinejo").caption

    # Every set of nodes that can go without exceeding width 2. The order within a set leaves no trace.
    gone = {frozenset(): []}
    for _ in grid:
        orders = [[*order, node] for order in gone.values() for node in grid if node not in order]
        gone = {
            frozenset(order): order for order in orders if len(elimination_steps(grid, order)[-1][1]) <= 2
        }
    assert not gone


def test_the_hub_joins_every_pair_of_leaves_and_th_counts_its_states():
    explorer = widgets.eliminate_by_hand()
    explorer.set(name="star")
    assert clicked(explorer, "hub").caption.endswith(f"{2**9}. Width 8, fill edges {math.comb(8, 2)}.")
    explorer.set(name="th")
    assert explorer.scene.notes["A"] == 3 * 5 * 4


def test_all_queries_together_need_two_messages_for_each_edge():
    explorer = widgets.messages_on_a_tree(FAMILY, "mother")
    assert explorer.caption.endswith("6 new (blue), 0 reused (grey). Computed in all: 6.")
    assert "1 new (blue), 5 reused" in clicked(explorer, "sister").caption
    assert list(explorer.scene.highlight_edges) == [("mother", "sister")]
    assert clicked(explorer, "cousin", "gran", "aunt", "brother", "nephew").caption.endswith("in all: 12.")


def test_a_query_asked_again_reuses_every_message_and_forgets_none():
    explorer = widgets.messages_on_a_tree(FAMILY, "mother")
    clicked(explorer, "gran", "cousin")
    for again in ("mother", "mother", "gran"):
        assert clicked(explorer, again).caption == (
            f"Messages for {again}: 0 new (blue), 6 reused (grey). Computed in all: 9."
        )


def test_messages_need_a_tree_and_one_of_its_nodes():
    with pytest.raises(ValueError, match="no loops"):
        widgets.messages_on_a_tree(nx.cycle_graph(4), 0)
    with pytest.raises(ValueError, match="uncle"):
        widgets.messages_on_a_tree(FAMILY, "uncle")
