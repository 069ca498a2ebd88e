"""Runs in the kernel: turn a live widget into outputs that need no kernel."""

import base64
from collections.abc import Iterator
from typing import Any

import ipywidgets
from IPython.display import display

from ...plots.display import picture_bundle
from ...widgets import Explorer
from .pictures import FRAMES, packed_frames

# The type of the kernel's reply, which tells it from whatever else is displayed while frames are drawn.
STAND_IN = "application/vnd.pgmcourse.stand-in+json"
_DISPLAYS = ipywidgets.Output | ipywidgets.Image | ipywidgets.HTML | ipywidgets.HTMLMath | ipywidgets.Label


def display_stand_in(model_id: str) -> None:
    """The reply has `outputs`, and says whether the widget had controls that are `lost`."""
    parts = list(_parts(ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)))
    outputs = [output for part in parts for output in _outputs(part)]
    display({STAND_IN: {"outputs": outputs, "lost": any(map(_is_foreign, parts))}}, raw=True)


def _parts(widget: Any) -> Iterator[Any]:
    """The widgets inside any boxes, without progress bars. One that was closed arrives as its id."""
    if not isinstance(widget, ipywidgets.Widget) or _is_progress(widget):
        return
    if isinstance(widget, ipywidgets.Box) and not isinstance(widget, Explorer):
        for child in widget.children:
            yield from _parts(child)
    else:
        yield widget


def _is_progress(widget: Any) -> bool:
    """A bar, or a box with only a bar and its labels, as tqdm makes."""
    parts = [part for part in getattr(widget, "children", [widget]) if not isinstance(part, ipywidgets.HTML)]
    return len(parts) == 1 and isinstance(parts[0], ipywidgets.IntProgress | ipywidgets.FloatProgress)


def _is_foreign(widget: Any) -> bool:
    return not isinstance(widget, Explorer | _DISPLAYS)


def _outputs(widget: Any) -> list[dict[str, Any]]:
    if isinstance(widget, Explorer):
        data, metadata = picture_bundle(still := widget.still(), widget.alt)
        frames = packed_frames(widget.frames(), still)
        return [_shown(data | ({FRAMES: frames} if frames else {}), metadata)]
    if isinstance(widget, ipywidgets.Output):  # where `interact` draws
        return list(widget.outputs)
    if isinstance(widget, ipywidgets.Image) and widget.value:
        encoded = base64.b64encode(widget.value).decode("ascii")
        return [
            _shown({f"image/{widget.format.replace('jpg', 'jpeg')}": encoded, "text/plain": "A picture."})
        ]
    if isinstance(widget, ipywidgets.HTML | ipywidgets.HTMLMath):
        return [_shown({"text/html": widget.value})]
    if isinstance(widget, ipywidgets.Password) or not type(widget).__module__.startswith("ipywidgets."):
        return []
    if isinstance(value := getattr(widget, "label", getattr(widget, "value", None)), str | int | float):
        return [_shown({"text/plain": f"{widget.description}: {value}".removeprefix(": ")})]
    return []


def _shown(data: dict[str, Any], metadata: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": metadata or {}}
