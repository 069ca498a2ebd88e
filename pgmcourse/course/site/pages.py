"""The site's sources, by name: the notebooks, the manual, the library, and their table of contents."""

import importlib.metadata
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .._content import content_root, lectures, notebooks_in
from .library import reference_page, source_page, subpackages, taught_modules
from .links import for_sphinx
from .notebook import notebook_page
from .offer import Offer, offered_name
from .pictures import Pictures
from .start import running_page, start_page


def pages(fresh: dict[Path, NotebookNode], pictures: Pictures, offer: Offer | None) -> dict[str, bytes]:
    """`fresh` has the lectures that were run. The others show their stored outputs."""
    root = content_root()
    texts = {f"docs/{path.name}": path.read_text(encoding="utf-8") for path in root.glob("docs/*.md")}
    texts |= {name: _top_file(name) for name in ("README.md", "CHANGELOG.md", "LICENSE")}
    texts["running.md"] = running_page(offer)
    for path in lectures() + notebooks_in(root / "exercises"):
        banner = _banner(path, has_deck=path in fresh, is_offered=offer is not None)
        page = notebook_page(fresh.get(path) or nbformat.read(path, as_version=4), banner, pictures)
        texts[f"{path.parent.name}/{path.stem}.md"] = _with_links_to_source(page)
    texts["index.md"] = start_page() + _contents(texts)
    texts = {name: for_sphinx(text) for name, text in texts.items()}
    texts |= {f"library/{name}.rst": reference_page(name) for name in subpackages()}
    texts |= {f"library/source/{name}.rst": source_page(name) for name in taught_modules()}
    linked = [*root.glob("docs/*.png"), *root.glob("hub/*.py")]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in linked}
    return files | {name: text.encode() for name, text in texts.items()}


def _top_file(name: str) -> str:
    """A checkout has these at its top, and a wheel among its metadata."""
    if (path := content_root() / name).is_file():
        return path.read_text(encoding="utf-8")
    installed = importlib.metadata.distribution("pgmcourse")
    return installed.read_text(f"extra_metadata/{name}") or installed.read_text(f"licenses/{name}") or ""


def _banner(path: Path, *, has_deck: bool, is_offered: bool) -> str:
    links = [f'<a href="../slides/{path.stem}.html">Slides</a>'] if has_deck else []
    if path.parent.name == "lectures":
        links += [
            f'<a href="../exercises/{path.stem}.html">Exercises</a>',
            '<a href="#in-the-library">Code</a>',
        ]
        how = "How to run it"
    else:
        has_lecture = (content_root() / "lectures" / path.name).exists()
        links += [f'<a href="../lectures/{path.stem}.html">Lecture</a>'] * has_lecture
        how = "How to have your answers checked"
    if is_offered:
        links.append(f'<a href="../{offered_name(path)}" download>Download the notebook</a>')
    links.append(f'<a href="../running.html">{how}</a>')
    return f'<nav class="companions" aria-label="With this page">{" ".join(links)}</nav>'


def _with_links_to_source(page: str) -> str:
    for module in taught_modules():
        page = page.replace(f"- `{module}`", f"- [`{module}`](../library/source/{module}.rst)")
    return page


def _contents(texts: dict[str, str]) -> str:
    def under(folder: str) -> list[str]:
        return sorted(name for name in texts if name.startswith(folder))

    def numbered(name: str) -> str:
        title = texts[name].partition("\n")[0].removeprefix("# ")
        return f"{re.sub('^(Exercises|Set) ', '', title)} <{name}>"

    listed = re.findall(r"^\| \[([^]]+)\]\((docs/[\w-]+\.md)\)", texts["README.md"], flags=re.MULTILINE)
    manual = {name: f"{title} <{name}>" for title, name in listed}
    unlisted = [name for name in under("docs/") if name not in manual]
    sections = {
        "Start": ["Contents <self>", "running"],
        "Lectures": list(map(numbered, under("lectures/"))),
        "Exercises": list(map(numbered, under("exercises/"))),
        "Manual": ["About the course <README>", *manual.values(), *unlisted, "CHANGELOG"],
        "Library": [f"{name.partition('.')[2]} <library/{name}>" for name in subpackages()],
    }
    return "".join(
        "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```", ""])
        for caption, entries in sections.items()
    )
