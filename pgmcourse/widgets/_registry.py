"""Find the module that defines each widget, by reading the source, so that none has to be imported."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent
_PUBLIC_FUNCTION = re.compile(r"^def ([a-zA-Z]\w*)", re.MULTILINE)


def find_widgets() -> dict[str, str]:
    """The name of each widget, and that of its module relative to this package."""
    modules: dict[str, str] = {}
    for path in [_FOLDER / "_topic_browser" / "_browser.py", *sorted(_FOLDER.glob("lectures/_[0-9]*.py"))]:
        for name in _PUBLIC_FUNCTION.findall(path.read_text(encoding="utf-8")):
            modules.setdefault(name, f".{path.parent.name}.{path.stem}")
    return modules
