"""The captions of lecture 05's widgets give values that are known by other means."""

from itertools import combinations

import networkx as nx
import pytest

from pgmcourse.datasets import load_network
from pgmcourse.widgets import ancestral_steps, arrows_and_factors, editable_tables


def test_five_binary_variables_start_with_thirteen_parameters():
    assert arrows_and_factors().caption == (
        "p(x₁) p(x₂|x₁) p(x₃|x₁,x₂) p(x₄|x₂,x₃) p(x₅|x₃) has 13 free parameters. The full table has 31."
    )


@pytest.mark.parametrize(("edge", "total"), [((1, 5), 15), ((1, 4), 17)])
def test_an_arrow_doubles_the_table_that_it_enters(edge, total):
    explorer = arrows_and_factors()
    explorer.click(edge)
    assert f"has {total} free" in explorer.caption


@pytest.mark.parametrize("K", [2, 10])
def test_all_ten_arrows_cost_as_much_as_the_full_table(K):
    explorer = arrows_and_factors()
    explorer.set(K=K, edges=tuple(combinations([3, 1, 5, 2, 4], 2)))
    assert explorer.caption.count(f"has {K**5 - 1:,}") == 2


def test_a_cycle_is_marked_and_has_no_count():
    explorer = arrows_and_factors()
    explorer.set(edges=((1, 2), (2, 4), (4, 1), (4, 5)))
    assert set(explorer.scene.highlight_edges) == {(1, 2), (2, 4), (4, 1)}
    assert "cycle" in explorer.caption
    assert not explorer.scene.notes


def changes(**chances):
    explorer = editable_tables()
    explorer.set(**chances)
    pairs = explorer.caption.partition(": ")[2].rstrip(".").split(", ")
    return {name: float(change) for name, change in map(str.split, pairs)}


@pytest.mark.parametrize("name", ["asia", "smoke", "lung", "xray"])
def test_a_table_moves_its_own_variable_and_the_descendants(name):
    assert changes(**{name: 0.6}).keys() == {name} | nx.descendants(load_network("asia").graph, name)


def test_half_of_the_patients_feel_the_smokers_row():
    assert changes(lung=0.6)["lung"] == pytest.approx(0.5 * (0.6 - 0.1))


def row_and_style(step, sample):
    explorer = ancestral_steps()
    explorer.set(step=step, sample=sample)
    row, _, style = explorer.caption.rstrip(".").partition(". So far: ")
    return row, dict(part.split(" = ") for part in style.split(", "))


def test_samples_two_and_seven_share_only_their_last_row():
    (row, second), (_, seventh) = row_and_style(6, 2), row_and_style(6, 7)
    assert [name for name in "LATBC" if second[name] != seventh[name]] == ["A", "T"]
    assert [step for step in (4, 5, 6) if row_and_style(step, 2)[0] == row_and_style(step, 7)[0]] == [6]
    assert row == "R is drawn from the row for B = even and C = upper of its made-up table"
