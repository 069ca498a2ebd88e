"""The library's pages: each subpackage's names, and the source of each module that a lecture teaches."""

import importlib
import pkgutil
import re
from functools import cache
from pathlib import Path

from .._content import lectures

_PACKAGE = Path(__file__).parents[2]
_OPENING = re.compile(r'"""[^\n]*\(lectures? (\d\d(?:(?:, | and )\d\d)*)\)')


def subpackages() -> list[str]:
    found = pkgutil.iter_modules([str(_PACKAGE)], "pgmcourse.")
    return [module.name for module in found if module.ispkg] + ["pgmcourse.plots.colors"]


@cache
def taught_modules() -> dict[str, list[str]]:
    """The lectures that each public module names in its first line, by its dotted name below `pgmcourse`."""
    found = {}
    for path in _PACKAGE.rglob("[a-z]*.py"):
        is_a_command = _PACKAGE / "course" in path.parents  # an exam's questions name lectures too
        if not is_a_command and (opening := _OPENING.match(path.read_text(encoding="utf-8"))):
            found[".".join(path.relative_to(_PACKAGE).with_suffix("").parts)] = re.findall(
                r"\d\d", opening[1]
            )
    return dict(sorted(found.items()))


def source_page(module: str) -> str:
    source = _PACKAGE.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    lines = [":orphan:", "", module, "=" * len(module), "", _derived_in(module), ""]
    return "\n".join(
        [*lines, ".. code-block:: python", "", *(f"   {line}" for line in source.splitlines()), ""]
    )


def reference_page(subpackage: str) -> str:
    lines = [subpackage, "=" * len(subpackage), "", f".. automodule:: {subpackage}", "   :no-members:", ""]
    for name in (module := importlib.import_module(subpackage)).__all__:
        value = getattr(module, name)
        if isinstance(value, type):
            lines += [f".. autoclass:: {name}", "   :members:", "   :inherited-members:", ""]
        elif callable(value) and value.__module__.startswith("pgmcourse"):
            lines += [f".. autofunction:: {name}", ""]
        elif isinstance(value, str | tuple | list):
            lines += [f".. py:data:: {name}", f"   :value: {value!r}", ""]
        if (home := getattr(value, "__module__", "").removeprefix("pgmcourse.")) in taught_modules():
            lines += [f"   {_derived_in(home)} The code is in :doc:`source/{home}`.", ""]
    return "\n".join(lines)


def _derived_in(module: str) -> str:
    paths = [path for path in lectures() if path.name[:2] in taught_modules()[module]]
    return f"Taught in {' and '.join(f':doc:`lecture {p.name[:2]} </lectures/{p.stem}>`' for p in paths)}."
