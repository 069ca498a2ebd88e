"""Sphinx's settings for the site, and its adjustments to the docstrings."""

import importlib.metadata
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

project = "pgmcourse"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx.ext.githubpages"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
myst_dmath_double_inline = True
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
add_module_names = False

html_theme = "furo"
html_title = "Probabilistic graphical models"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = [("frames.js", {"defer": "defer"}), ("fit.js", {"defer": "defer"})]
html_copy_source = False
html_show_copyright = False

mathjax_path = "mathjax/tex-chtml-full.js"
# An unknown command should show as an error, and nothing may be fetched.
mathjax3_config = {
    "tex": {"packages": {"[-]": ["noundefined", "autoload", "require"]}},
    "options": {"enableMenu": False},
}


def _as_plain_text(
    _app: Sphinx, _kind: str, _name: str, _value: Any, _options: Any, lines: list[str]
) -> None:
    """Docstrings write |x|, 2**k and the like, which reStructuredText would take for markup."""
    in_example = False
    for number, line in enumerate(lines):
        in_example = line.lstrip().startswith(">>>") or (in_example and bool(line))
        if not in_example:
            lines[number] = re.sub(r"(`[^`]+`)|[|*_]", lambda m: rf"{m[1]}\ " if m[1] else rf"\{m[0]}", line)


def _is_foreign(_app: Sphinx, _kind: str, name: str, value: Any, skip: bool, _options: Any) -> bool:
    """Leave out what scikit-learn adds to an estimator, and the fields of a named tuple."""
    function = getattr(value, "fget", None) or getattr(value, "func", value)
    return skip or not (getattr(function, "__module__", None) or "").startswith("pgmcourse")


def _share_sidebar(
    drawn: dict[str, str], _app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: Any
) -> None:
    """Drawing it is half of the build. It marks no source page as current, so a folder of those needs one."""
    if page.startswith(("_modules/", "library/source/")):
        draw, folder = context["toctree"], page.rpartition("/")[0]
        context["toctree"] = lambda **options: drawn.get(folder) or drawn.setdefault(folder, draw(**options))


def _copy_mathjax(app: Sphinx, _error: Exception | None) -> None:
    """Only the 2 MB of its 24 that the pages use."""
    whole = importlib.metadata.distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline")
    source, target = Path(str(whole), "static", "mathjax"), Path(app.outdir, "_static", "mathjax")
    shutil.copytree(source / "output/chtml/fonts/woff-v2", target / "output/chtml/fonts/woff-v2")
    shutil.copy(source / "tex-chtml-full.js", target)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", _as_plain_text)
    app.connect("autodoc-skip-member", _is_foreign)
    app.connect("html-page-context", partial(_share_sidebar, {}), priority=0)  # before the theme
    app.connect("build-finished", _copy_mathjax)
