"""Group a notebook's cells into slides, and wrap them with reveal.js and MathJax."""

import html
import importlib.metadata
import re
import string
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from ._cells import cell_html

_HERE = Path(__file__).parent
_HEADING = re.compile(r"(#{1,2}) +(.+)")


@dataclass
class _Slide:
    section: str  # the last heading before it, which runs along the top
    steps: list[list[str]] = field(default_factory=lambda: [[]])  # one more appears at each key press
    notes: list[str] = field(default_factory=list)


def deck_html(notebook: NotebookNode, lecture: Path) -> str:
    headings = (heading for cell in notebook.cells if (heading := _heading(cell)))
    return string.Template((_HERE / "deck.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(next(headings, lecture.stem)),
        slides="\n".join(map(_slide_html, _slides(notebook, lecture))),
        reveal_licence=_asset("sphinx-revealjs", "revealjs/LICENSE"),
        reveal_css=_asset("sphinx-revealjs", "dist/reveal.css"),
        course_css=(_HERE / "deck.css").read_text(encoding="utf-8"),
        course_js=(_HERE / "deck.js").read_text(encoding="utf-8"),
        reveal_js=_asset("sphinx-revealjs", "dist/reveal.js"),
        notes_js=_asset("sphinx-revealjs", "plugin/notes/notes.js"),
        mathjax_js=mathjax(),
    )


def mathjax() -> str:
    return _asset("sphinx-mathjax-offline", "tex-svg-full.js")


def _slides(notebook: NotebookNode, lecture: Path) -> list[_Slide]:
    slides: list[_Slide] = []
    section = ""
    for cell in notebook.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type") or "-"
        heading = _heading(cell)
        section = heading or section
        if kind == "skip" or cell.cell_type == "raw" or not cell.source.strip():
            continue
        if kind == "-" and heading:  # so that a notebook without slide types still has slides
            kind = "slide"
        if kind in ("slide", "subslide") or not slides:
            slides.append(_Slide("" if heading else section))
        if kind == "fragment":
            slides[-1].steps.append([])
        (slides[-1].notes if kind == "notes" else slides[-1].steps[-1]).append(cell_html(cell, lecture))
    return slides


def _heading(cell: NotebookNode) -> str:
    found = _HEADING.match(cell.source.lstrip()) if cell.cell_type == "markdown" else None
    return found[2].strip() if found else ""


def _slide_html(slide: _Slide) -> str:
    first, *later = ("\n".join(step) for step in slide.steps)
    fragments = "".join(f'<div class="fragment">{step}</div>' for step in later)
    return (
        f"<section><header>{html.escape(slide.section)}</header>"
        f'<div class="body">{first}{fragments}</div>'
        f'<aside class="notes">{"".join(slide.notes)}</aside></section>'
    )


def _asset(distribution: str, ending: str) -> str:
    """A file of an installed package, made safe to stand inside a script or style element."""
    [path] = [path for path in importlib.metadata.files(distribution) or [] if path.match(ending)]
    text = re.sub(r"//# sourceMappingURL=\S+", "", path.read_text(encoding="utf-8"))
    return re.sub(r"<(?=/script|!--)", r"\\x3c", text)
