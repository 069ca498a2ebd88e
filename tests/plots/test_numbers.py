"""A rounded number is 0 or 1 only if the number is."""

import pytest
from matplotlib.figure import Figure

from pgmcourse.plots import format_amount, format_percent, format_probability, joint_table


@pytest.mark.parametrize(
    ("p", "decimal", "percent"),
    [
        (0, "0.000", "0%"),
        (-1e-17, "0.000", "0%"),
        (1e-300, "<0.001", "<1%"),
        (0.0006, "0.001", "<1%"),
        (0.256, "0.256", "26%"),
        (0.9994, "0.999", ">99%"),
        (1 - 1e-9, ">0.999", ">99%"),
        (sum([0.1] * 10), "1.000", "100%"),
        (1, "1.000", "100%"),
    ],
)
def test_probabilities(p, decimal, percent):
    assert (format_probability(p, 3), format_percent(p)) == (decimal, percent)


def test_an_amount_is_zero_only_within_rounding_error():
    assert [format_amount(x, 3) for x in (0, 3e-15, 1e-9, 0.0006)] == ["0.000", "0.000", "<0.001", "0.001"]


def test_a_table_tells_a_rare_cell_from_an_impossible_one():
    ax = Figure().subplots()
    joint_table(ax, [[1e-9, 0], [1 - 1e-9, 0]], {"X": [0, 1], "Y": [0, 1]})
    assert [text.get_text() for text in ax.texts][:5] == ["<0.01", "0.00", "<0.01", ">0.99", "0.00"]
