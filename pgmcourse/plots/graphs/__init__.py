"""Pictures of graphs: a scene is laid out, composed into plain shapes, and then painted."""

from ._factor_graph import draw_factor_graph
from ._layout import graph_layout
from .paint import draw_graph
from .scene import GraphScene, Plate

__all__ = ["GraphScene", "Plate", "draw_factor_graph", "draw_graph", "graph_layout"]
