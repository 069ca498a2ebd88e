"""A public function in a lecture's module is a widget, and nothing else has to name it."""

import importlib
import inspect
import pkgutil
import subprocess
import sys

import pytest
from IPython.core.completer import IPCompleter, provisionalcompleter
from support import LECTURES, ROOT

from pgmcourse import widgets
from pgmcourse.widgets import lectures

MODULES = sorted({module.name for module in pkgutil.iter_modules(lectures.__path__)} - {"_shared"})


def test_each_module_has_the_name_of_a_lecture():
    assert set(MODULES) <= {f"_{path.stem}" for path in LECTURES}


@pytest.mark.parametrize("name", MODULES)
def test_each_public_function_is_exported_under_a_name_of_its_own(name):
    module = importlib.import_module(f"{lectures.__name__}.{name}")
    for widget, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__ and not widget.startswith("_"):
            exported = getattr(widgets, widget)
            assert exported is function, f"{widget} is also defined in {exported.__module__}"
            assert widgets.__all__.count(widget) == 1


def test_a_widget_imports_only_its_own_lecture():
    program = "import sys; from pgmcourse.widgets import beta_updating; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert [name for name in MODULES if f"{lectures.__name__}.{name}" in loaded] == [
        "_04_bayesian_estimation"
    ]
    assert "sklearn" not in loaded


def test_the_tab_key_offers_widgets():
    with provisionalcompleter():
        offered = IPCompleter(namespace={"widgets": widgets}).completions("widgets.beta_u", 14)
        assert "beta_updating" in [completion.text for completion in offered]


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'beta_update'"):
        _ = widgets.beta_update
