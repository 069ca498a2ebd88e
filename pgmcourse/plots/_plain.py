"""Tables whose text is shown as it was written."""

import pandas as pd
from IPython.core.getipython import get_ipython

from ..networks.factor import NOT_MATH


def show_frames_plainly() -> None:
    """Keep Jupyter from typesetting what stands between two dollar signs in any later DataFrame."""
    # pandas has `display.html.use_mathjax`, but before version 3 it sets no class that JupyterLab knows.
    if (shell := get_ipython()) and shell.display_formatter:
        shell.display_formatter.formatters["text/html"].for_type(pd.DataFrame, _html)


def _html(frame: pd.DataFrame) -> str | None:
    html = frame._repr_html_()
    return html and f'<div class="{NOT_MATH}">{html}</div>'
