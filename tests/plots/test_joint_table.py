"""A joint table's numbers, as text in a figure and as outlines in a widget."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath

from pgmcourse.plots import joint_table
from pgmcourse.plots.tables import fill_table

JOINT = [[0.05, 0.1, 0.15], [0.2, 0.5, 0.0]]
STATES = {"X": [0, 1], "Y": [0, 1, 2]}


def test_each_number_is_in_its_row_and_column():
    ax = Figure().subplots()
    joint_table(ax, JOINT, STATES)
    shown = {text.get_position(): float(text.get_text()) for text in ax.texts}
    grid = [[shown.get((x, y)) for x in ax.get_xticks()] for y in ax.get_yticks()]
    assert grid == [[0.05, 0.1, 0.15, 0.3], [0.2, 0.5, 0.0, 0.7], [0.25, 0.6, 0.15, None]]


def test_a_widget_outlines_the_numbers_that_a_figure_writes():
    written, outlined = Figure().subplots(1, 2)
    joint_table(written, JOINT, STATES)
    fill_table(outlined, JOINT)
    outlines = outlined.collections[-1]
    for text, centre, path in zip(written.texts, outlines.get_offsets(), outlines.get_paths(), strict=True):
        assert tuple(centre) == text.get_position()
        shift = path.vertices - TextPath((0, 0), text.get_text(), size=text.get_size()).vertices
        assert np.allclose(shift, shift[0])
