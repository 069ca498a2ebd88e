import ast
import importlib
import importlib.util
import inspect

import pytest
from support import LECTURES, ROOT, sources

from scripts.pin_programs import subpackages


@pytest.mark.parametrize("name", subpackages())
def test_every_public_name_is_listed_and_documented(name):
    module = importlib.import_module(name)
    public = {name for name in dir(module) if not name.startswith("_")}
    assert (
        {name for name in public if not inspect.ismodule(getattr(module, name))}
        <= set(module.__all__)
        <= public
    )
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []


def is_ours(thing):
    return callable(thing) and thing.__module__.startswith("pgmcourse")


@pytest.mark.parametrize("name", sorted(set(subpackages()) - {"pgmcourse.course"}))
def test_every_function_and_class_has_an_example(name):
    module = importlib.import_module(name)
    things = [getattr(module, each) for each in module.__all__]
    lacking = [thing.__name__ for thing in filter(is_ours, things) if ">>>" not in thing.__doc__]
    if name == "pgmcourse.widgets":  # a lecture's own widget has the lecture as its example
        code = "\n".join(source for path in LECTURES for source in sources(path, "code"))
        lacking = [widget for widget in lacking if f"widgets.{widget}(" not in code]
    assert lacking == []


def imported_by(path):
    """The dotted name of everything that a file imports with `from`."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_only_its_own_subpackage_uses_a_name_with_an_underscore():
    for path in [*ROOT.glob("pgmcourse/**/*.py"), *ROOT.glob("solutions/*.py")]:
        home = ".".join(path.relative_to(ROOT).parts)
        for name in imported_by(path):
            owner, private, _ = name.rpartition("._")
            assert not private or home.startswith(f"{owner}."), f"{home} imports {name}"
