"""The base of every view that is drawn by a script of our own."""

from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets


class _State(ipywidgets.Widget):
    shown = traitlets.Dict().tag(sync=True)


class ScriptView(anywidget.AnyWidget):
    """Runs `mount` from `name`.js, styled by `name`.css. `name` is a path from this folder.

    `_script_view.js` says what `mount` is given.

    If a busy browser takes over two seconds to import the script, anywidget 0.11 drops every later
    update of that model. So this model never changes, and what is shown is kept in a plain one.
    """

    _state_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, name: str, **options: Any) -> None:
        self._state = _State()
        self._esm, self._css = _source(f"{name}.js") + _source("_script_view.js"), _source(f"{name}.css")
        super().__init__(_state_id=self._state.model_id, **options)

    @property
    def shown(self) -> dict[str, Any]:
        """What the script is given to draw."""
        return self._state.shown

    def update(self, **changes: Any) -> None:
        self._state.shown = self.shown | changes

    def close(self) -> None:
        self._state.close()
        super().close()


def _source(file_name: str) -> str:
    return files(__package__).joinpath(file_name).read_text(encoding="utf-8")
