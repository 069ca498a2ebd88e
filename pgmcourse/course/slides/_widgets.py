"""What stands in a deck for a live widget. It is asked of the kernel in which the widget lives."""

from typing import Any

import nbformat
from nbformat import NotebookNode

from .._answer_pictures import WIDGET_VIEW


def shown_widgets(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs of a cell that put a live widget before the audience."""
    kind = cell.metadata.get("slideshow", {}).get("slide_type")
    if kind in ("skip", "notes") or "hide-output" in cell.metadata.get("tags", []):
        return []
    return [output for output in cell.get("outputs", []) if WIDGET_VIEW in output.get("data", {})]


def request(output: NotebookNode) -> str:
    """Code that makes a kernel display the stand-in for this output, and leaves no name behind."""
    model_id = output.data[WIDGET_VIEW]["model_id"]
    return f"__import__('importlib').import_module('{__package__}._stand_in').display_stand_in({model_id!r})"


def replace(cell: NotebookNode, output: NotebookNode, stand_in: dict[str, Any]) -> None:
    place = next(k for k, other in enumerate(cell.outputs) if other is output)
    cell.outputs[place : place + 1] = map(nbformat.from_dict, stand_in["outputs"])
