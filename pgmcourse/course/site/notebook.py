"""A notebook as a page of MyST Markdown."""

import html
import re

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from .pictures import Pictures

_ATTACHED = re.compile(r"!\[(.*?)\]\(attachment:([^)]+)\)")


def notebook_page(notebook: NotebookNode, banner: str, pictures: Pictures) -> str:
    """`banner` is HTML, and goes below the title."""
    parts = [
        _prose(cell, pictures) if cell.cell_type == "markdown" else _code(cell, pictures)
        for cell in notebook.cells
        if cell.cell_type != "raw" and cell.source.strip()
    ]
    title, _, rest = "\n\n".join(parts).lstrip().partition("\n")
    return f"{title}\n\n{_raw(banner)}\n\n{rest}\n"


def _prose(cell: NotebookNode, pictures: Pictures) -> str:
    def attached(found: re.Match[str]) -> str:
        png = "".join(cell.get("attachments", {}).get(found[2], {}).get("image/png", ""))
        # A new answer has only its alt text until its lecture is run.
        return f"\n\n{_raw(pictures.of_png(png, found[1]))}\n\n" if png else found[1]

    source = re.sub(r"To read (one|it) here, add a cell such as `.+?`\.", "Each name is a link.", cell.source)
    return _ATTACHED.sub(attached, re.sub(r"<!--.*?-->", "", source, flags=re.DOTALL))


def _code(cell: NotebookNode, pictures: Pictures) -> str:
    parts = [_fenced("python", cell.source)]
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        first, _, rest = cell.source.partition("\n")
        comment, code = (first.lstrip("# "), rest) if first.startswith("#") else ("Code", cell.source)
        label = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(comment))
        opening = f'<details class="folded"><summary>{label}</summary>'
        parts = [_raw(opening), _fenced("python", code), _raw("</details>")]
    return "\n\n".join([*parts, *(_raw(_output(output, pictures)) for output in cell.outputs)])


def _output(output: NotebookNode, pictures: Pictures) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        return pictures.of_output(output)
    if "text/html" in data:
        unstyled = re.sub(r"<style scoped>.*?</style>", "", data["text/html"], flags=re.DOTALL)
        return f'<div class="output">{unstyled}</div>'
    error = f"{output.ename}: {output.evalue}" if output.output_type == "error" else ""
    text = output.get("text") or data.get("text/plain") or error
    return f'<pre class="printed">{html.escape(strip_ansi(text).rstrip())}</pre>'


def _raw(markup: str) -> str:
    return _fenced("{raw} html", markup)


def _fenced(language: str, text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{language}\n{text}\n{fence}"
