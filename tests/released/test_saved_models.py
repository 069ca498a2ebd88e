"""Models that earlier releases saved still open and answer alike. scripts/pin_models.py adds to them."""

import json
from functools import cache
from pathlib import Path

import pytest
from every_model import answer, examples, model_classes

from pgmcourse.io import load_model

PINNED = [
    pytest.param(path.with_suffix(".zip"), name, rows, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).parent.glob("models-*.json"))
    for name, rows in json.loads(path.read_bytes()).items()
]
opened = cache(load_model)


def nearly(value):
    return pytest.approx(value, rel=1e-6, abs=1e-9, nan_ok=True) if isinstance(value, float) else value


def test_every_class_has_a_saved_model():
    lacking = {kind.__name__ for kind in model_classes()} - {case.values[1] for case in PINNED}
    assert not lacking, "list them in pgmcourse/io/models/_classes.py, and run scripts/pin_models.py"


@pytest.mark.parametrize(("path", "name", "rows"), PINNED)
def test_a_saved_model_gives_the_answers_that_it_gave(path, name, rows):
    saved = opened(path)
    assert rows
    for method, places, expected in rows:
        found = answer(saved["models"][name], (method, {key: saved["data"][k] for key, k in places.items()}))
        assert found[: len(expected)] == [*map(nearly, expected)], method


@pytest.mark.parametrize(("path", "name", "rows"), PINNED)
def test_a_saved_model_has_the_attributes_of_a_new_one(path, name, rows):
    def attributes(model):  # a cached property is there only once it has been used
        return {key for key in getattr(model, "__dict__", ()) if not hasattr(type(model), key)}

    old, (new, _) = opened(path)["models"][name], examples()[name]
    assert attributes(old) == attributes(new), (
        "build it from the old parts in pgmcourse/io/models/_classes.py"
    )
