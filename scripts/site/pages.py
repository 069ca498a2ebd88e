"""Lay out the site's sources: the repository's own pages, their contents, and a page for each subpackage."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from myst_parser.mdit_to_docutils.base import default_slugify

from pgmcourse.course._content import checkout
from scripts.pin_programs import subpackages

from .library import reference_page, source_page, taught_modules

_COPIED = ("lectures/*.ipynb", "exercises/*.ipynb", "docs/*.*", "hub/*.py", "LICENSE", "CHANGELOG.md")


def write_pages(folder: Path) -> None:
    root = checkout()
    for source in (path for pattern in _COPIED for path in root.glob(pattern)):
        (copy := folder / source.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
        if copy.suffix == ".md" or copy.name.startswith("00_"):
            _write(copy, _for_sphinx(copy.read_text(encoding="utf-8")))
        elif source.parent.name == "lectures":
            _write(copy, _with_links_to_source(copy.read_text(encoding="utf-8")))
    for module in subpackages():
        _write(folder / "library" / f"{module}.rst", reference_page(module, root))
    for module in taught_modules():
        _write(folder / "library" / "source" / f"{module}.rst", source_page(module, root))
    readme = (root / "README.md").read_text(encoding="utf-8")
    _write(folder / "index.md", _for_sphinx(readme) + _contents(root, readme))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _for_sphinx(markdown: str) -> str:
    """JupyterLab keeps a heading's capitals and punctuation in its anchor, and MyST does not."""
    return re.sub(
        r"(?:(?<=\.ipynb#)|(?<=\]\(#))[^)]+", lambda anchor: default_slugify(unquote(anchor[0])), markdown
    )


def _with_links_to_source(notebook: str) -> str:
    for module in taught_modules():
        notebook = notebook.replace(f"- `{module}`", f"- [`{module}`](../library/source/{module}.rst)")
    return notebook


def _contents(root: Path, readme: str) -> str:
    def numbered(kind: str) -> list[str]:
        notebooks = sorted((root / kind).glob("*.ipynb"))
        return [f"{p.stem[:2]} {titles.get(p.name, 'Start here')} <{kind}/{p.stem}>" for p in notebooks]

    titles = {name: title for title, name in re.findall(r"\[\d\d ([^]]+)\]\(lectures/([^)]+)\)", readme)}
    manual = re.findall(r"^\| \[([^]]+)\]\((docs/[\w-]+)\.md\)", readme, flags=re.M)
    sections = {
        "Lectures": numbered("lectures"),
        "Exercises": numbered("exercises"),
        "Manual": [f"{title} <{page}>" for title, page in [*manual, ("Changes", "CHANGELOG")]],
        "Library": [f"{name.partition('.')[2]} <library/{name}>" for name in subpackages()],
    }
    return "".join(
        "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```", ""])
        for caption, pages in sections.items()
    )
