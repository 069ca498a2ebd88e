"""The course's one plot style, and ways to show figures and source code in a notebook."""

from . import colors
from ._alignment import alignment_grid, link_grid
from ._digits import digit_row
from ._gaussians import gaussian_contours
from ._handwriting import draw_word
from ._numbers import format_amount, format_percent, format_probability
from ._side_by_side import show_tables
from ._style import use_style
from ._th import draw_th
from .display import show, show_source
from .graphs import GraphScene, Plate, draw_factor_graph, draw_graph, graph_layout
from .simplex import draw_simplex, shade_simplex, simplex_xy
from .tables import joint_table

__all__ = [
    "GraphScene",
    "Plate",
    "alignment_grid",
    "colors",
    "digit_row",
    "draw_factor_graph",
    "draw_graph",
    "draw_simplex",
    "draw_th",
    "draw_word",
    "format_amount",
    "format_percent",
    "format_probability",
    "gaussian_contours",
    "graph_layout",
    "joint_table",
    "link_grid",
    "shade_simplex",
    "show",
    "show_source",
    "show_tables",
    "simplex_xy",
    "use_style",
]
