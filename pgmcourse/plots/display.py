"""Put figures and library source into a notebook's output."""

import ast
import base64
import importlib
import inspect
import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import PIL.Image
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL.PngImagePlugin import PngInfo
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# Pictures hold this many pixels for each one shown, so that they stay sharp on a projector.
SHARPNESS = 1.5


class ShapesWithText(PathCollection):
    """Some of its paths are the outlines of text, whose sizes are in the paths' own units."""

    text_sizes: Sequence[float] = ()


def show(alt: str, figure: Figure | None = None) -> None:
    """Display a figure (the current one by default) with its alt text, and close it.

    `alt` says what a reader who cannot see the figure should learn from it.

    >>> import matplotlib.pyplot as plt
    >>> _ = plt.plot([0, 1], [0, 1])
    >>> show("A straight line rises from left to right.")  # doctest: +ELLIPSIS
    {...}
    """
    figure = figure or plt.gcf()
    png = as_png(sharp_pixels(figure), {"Smallest text": smallest_text(figure)})
    plt.close(figure)
    data, metadata = picture_bundle(png, alt)
    display(data, metadata=metadata, raw=True)


def sharp_pixels(figure: Figure) -> PIL.Image.Image:
    """`savefig` would draw the figure twice."""
    dpi = figure.dpi
    try:
        figure.dpi = dpi * SHARPNESS
        renderer = RendererAgg(*figure.canvas.get_width_height(physical=True), figure.dpi)
        figure.draw(renderer)
    finally:
        figure.dpi = dpi
    return PIL.Image.fromarray(np.asarray(renderer.buffer_rgba()))


def smallest_text(figure: Figure) -> float:
    """Its size in the pixels of `sharp_pixels`, or 0 if there is none. A deck's tests ask for it."""

    def sizes(artist: Artist) -> Iterator[float]:
        if artist.get_visible() and not (
            isinstance(artist, Axis) and not getattr(artist.axes, "axison", True)
        ):
            if isinstance(artist, Text) and artist.get_text().strip():
                yield float(artist.get_fontsize())
            elif isinstance(artist, ShapesWithText):
                points_per_unit = abs(artist.get_transform().get_matrix()[0, 0]) * 72 / figure.dpi
                yield from (size * points_per_unit for size in artist.text_sizes)
            for child in artist.get_children():
                yield from sizes(child)

    return round(min(sizes(figure), default=0) * figure.dpi * SHARPNESS / 72, 2)


def as_png(image: PIL.Image.Image, notes: Mapping[str, object]) -> bytes:
    png, chunks = io.BytesIO(), PngInfo()
    for name, value in notes.items():
        chunks.add_text(name, str(value).encode(errors="replace").decode())
    image.save(png, format="png", pnginfo=chunks)
    return png.getvalue()


def picture_bundle(png: bytes, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of a notebook output that shows `png`."""
    if not alt.strip():
        raise ValueError("alt is empty: say what the picture shows")
    width = round(PIL.Image.open(io.BytesIO(png)).width / SHARPNESS)
    data = {"image/png": base64.b64encode(png).decode("ascii"), "text/plain": alt}
    return data, {"image/png": {"alt": alt, "width": width}}


def show_source(*definitions: Any, docstrings: bool = False) -> None:
    """Display the source of library functions, methods or classes: the very code that runs.

    A dotted name, such as "networks.inference.gibbs", shows that whole module, with its docstrings.

    >>> from pgmcourse.probability import entropy
    >>> show_source(entropy)  # doctest: +ELLIPSIS
    {...def entropy(...}
    """
    source = "\n\n".join(_source(definition, docstrings) for definition in definitions)
    # Inline styles, because an untrusted notebook loses its style sheets.
    formatter = HtmlFormatter(noclasses=True, cssclass="pgm-source", prestyles="color: #000; padding: 0.5em")
    display({"text/html": highlight(source, PythonLexer(), formatter), "text/plain": source}, raw=True)


def _source(definition: Any, docstrings: bool) -> str:
    if isinstance(definition, str):
        definition, docstrings = (
            importlib.import_module(f"pgmcourse.{definition.removeprefix('pgmcourse.')}"),
            True,
        )
    source = textwrap.dedent(inspect.getsource(definition))
    hidden: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if not docstrings and isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            first = node.body[0]
            hidden.update(range(first.lineno, (first.end_lineno or first.lineno) + 1))
    return "".join(line for number, line in enumerate(source.splitlines(True), 1) if number not in hidden)
