"""A line under a widget's caption, which says so when a number typed beside a slider is not the one used."""

from ._script_view import ScriptView


class ReadoutNote(ScriptView):
    """It works in the browser alone, since the kernel is never sent what was typed."""

    def __init__(self) -> None:
        super().__init__("_readout_note")
