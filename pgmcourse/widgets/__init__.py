"""Interactive figures: the framework for making them, and each lecture's widgets."""

import importlib as _importlib
import typing as _typing

from . import _registry
from ._click_controls import edge_clicks, node_clicks, state_clicks
from ._controls import choice, drawable, log_slider, slider, text_box, toggle
from ._explorer import Explorer, Frame
from ._figure_explorer import FigureExplorer, subplots
from ._graph_explorer import GraphExplorer, Scene

_MODULE_OF = _registry.find_widgets()

__all__ = [
    "Explorer",
    "FigureExplorer",
    "Frame",
    "GraphExplorer",
    "Scene",
    "choice",
    "drawable",
    "edge_clicks",
    "log_slider",
    "node_clicks",
    "slider",
    "state_clicks",
    "subplots",
    "text_box",
    "toggle",
]
__all__ += sorted(_MODULE_OF)


def __getattr__(name: str) -> _typing.Any:
    """Import a widget's module on first use, so that a lecture loads only what its own widgets need."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_importlib.import_module(_MODULE_OF[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
