"""save_model and load_model."""

import datetime as dt
import io
import json
import os
import pickle
import zipfile
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from every_model import answer, examples, model_classes
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from pgmcourse import classify, networks, text, topics
from pgmcourse.io import load_model, save_model
from pgmcourse.io.models import model_files

BAG = text.BagOfWords().fit(["to be or not"])
TFIDF = text.TfIdf().fit([[1, 0], [2, 3]])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.zip"


def again(value, path):
    save_model(value, path)
    return load_model(path)


def assert_same(new, old):
    assert type(new) is type(old)
    if isinstance(old, pd.Index):
        pd.testing.assert_index_equal(new, old, exact=True)
    elif isinstance(old, pd.Series):
        pd.testing.assert_series_equal(new, old, check_exact=True, check_index_type=True)
    elif isinstance(old, pd.DataFrame):
        pd.testing.assert_frame_equal(
            new, old, check_exact=True, check_index_type=True, check_column_type=True
        )
    elif isinstance(old, np.ndarray):
        np.testing.assert_array_equal(new, old, strict=True)
    elif sparse.issparse(old):
        assert_same(new.toarray(), old.toarray())
    elif isinstance(old, nx.Graph):
        assert nx.utils.graphs_equal(new, old)
    elif isinstance(old, dict):
        assert_same(list(new.items()), list(old.items()))
    elif isinstance(old, list | tuple):
        for pair in zip(new, old, strict=True):
            assert_same(*pair)
    elif isinstance(old, networks.Network):
        assert_same((dict(new.states), new.factors), (dict(old.states), old.factors))
    elif isinstance(old, networks.Factor):
        assert_same(new.to_series(), old.to_series())
    elif type(old).__module__.startswith(("pgmcourse", "sklearn")):
        assert_same(dict(sorted(vars(new).items())), dict(sorted(vars(old).items())))
    else:
        assert new is old or new == old or (new != new and old != old)


@pytest.mark.parametrize("name", [*(kind.__name__ for kind in model_classes()), "Pipeline"])
def test_every_model_comes_back_whole_and_answers_alike(name, path):
    model, questions = examples()[name]
    loaded = again(model, path)
    assert_same(loaded, model)
    for question in questions:
        assert_same(answer(loaded, question), answer(model, question))


INDEXES = [
    pd.Index(["b", None, "é\udc80"], dtype=object),
    pd.Index(["b", None, "a"], name=("a", 1)),
    pd.Index([(0, 1), "1", 1], tupleize_cols=False),
    pd.Index([3, None, 2**60 + 1], dtype="Int64"),
    pd.Index([3, 1, 2], dtype="uint8"),
    pd.Index([True, False, True]),
    pd.RangeIndex(9, 0, -3, name="rank"),
    pd.CategoricalIndex(["low", None, "high"], ["low", "middle", "high"], ordered=True),
    pd.CategoricalIndex(pd.cut([1, 5, 9], [-np.inf, 2.5, np.inf])),
    pd.IntervalIndex.from_breaks([0, 1, 2, 3], "left"),
    pd.to_datetime(["2020-03-29", None, "2021-01-01"]).as_unit("s"),
    pd.to_datetime(["2020-03-29", None, "2021-07-01"]).tz_localize("Europe/Oslo"),
    pd.to_timedelta([1, 5, 2], "D"),
    pd.period_range("2020Q1", periods=3, freq="Q"),
    pd.MultiIndex.from_tuples([("q", 2), ("q", 1), (None, 1)], names=["query", "url"]),
]


@pytest.mark.parametrize("index", INDEXES, ids=lambda index: str(index.dtype))
def test_labels_and_dtypes_are_kept(index, path):
    column = index.get_level_values(0).to_series(index=index)
    values = [
        index,
        index[:0],
        column,
        pd.DataFrame({"x": column, 2: 0.5}),
        pd.DataFrame(np.eye(3), index, index),
    ]
    assert_same(again(values, path), values)


def test_plain_values_keep_their_types(path):
    values = [np.float32(0.1), np.int64(3), np.str_("a"), np.True_, np.datetime64("2020-01"), 10**30, -np.inf]
    values += [dt.date(2020, 1, 2), Decimal("1.10"), pd.NA, pd.NaT, {(1, "a"): {2}, "array": frozenset("ab")}]
    values += [np.array([["ab", "c"]]), np.empty((0, 2)), np.eye(3)[:, :2].T, sparse.csr_matrix(np.eye(2))]
    assert_same(again(values, path), values)


def test_a_loaded_model_matches_columns_by_name_and_can_be_fitted_again(path):
    X = pd.DataFrame({"a": [0.0, 1, 2, 3], "b": [1.0, 0, 1, 1]})
    model = classify.LogisticRegression(l2=0.3).fit(X, y := ["no", "no", "yes", "yes"])
    loaded = again(model, path)
    assert loaded.predict(X[["b", "a"]]).tolist() == y
    assert_same(loaded.fit(X * 2, y), model.fit(X * 2, y))


def test_a_generator_carries_on_where_it_was(path):
    rng = np.random.default_rng(5)
    rng.random(), rng.spawn(2)
    loaded = again(topics.LDA(random_state=rng), path).random_state
    assert (loaded.random(), loaded.spawn(1)[0].random()) == (rng.random(), rng.spawn(1)[0].random())


def test_a_function_is_left_out_and_asked_for(path):
    def backwards(texts):
        return [each[::-1] for each in texts]

    model = make_pipeline(FunctionTransformer(backwards), FunctionTransformer(sorted), text.BagOfWords())
    advice = r"functions=\{'func': backwards, 'func_2': sorted\}"
    with pytest.warns(UserWarning, match=advice):
        save_model(model.fit(["ab cd"]), path)
    with pytest.raises(ValueError, match=advice):
        load_model(path)
    given = {"func": backwards, "func_2": sorted}
    with pytest.raises(ValueError, match="no function for 'other'"):
        load_model(path, functions=given | {"other": len})
    assert load_model(path, functions=given).transform(["cd cd"]).toarray().tolist() == [[0, 2]]


class Own(text.BagOfWords):
    pass


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Own(), "Own, which cannot be saved"),
        (make_pipeline(StandardScaler()), r"Pipeline.steps holds a sklearn.*StandardScaler"),
        (text.BagOfWords(stop_words=iter("ab")), "BagOfWords.stop_words holds"),
        (np.broadcast_to(0.0, 10**10), "over the limit of 1,000 MB"),
        ("model.zip", "the model comes first"),
    ],
    ids=["subclass", "foreign step", "iterator", "too large", "swapped"],
)
def test_a_refused_model_leaves_the_older_file(model, message, path):
    save_model(BAG, path)
    with pytest.raises((TypeError, ValueError), match=message):
        save_model(model, path)
    assert_same(load_model(path), BAG)


def test_a_full_disk_leaves_the_older_file(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save_model(BAG, path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save_model(TFIDF, path)
    assert_same(load_model(path), BAG)
    assert list(path.parent.iterdir()) == [path]


def written(path, model=None, array=b"", **heading):
    contents = {"format": "pgmcourse model", "version": 1, "functions": {}, "model": model} | heading
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(contents))
        archive.writestr("0.npy", array)
    return path


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"version": 2}, "format 2.*Upgrade"),
        ({"format": "keras"}, "not a file from save_model"),
        ({"model": {"model": ["collections.Counter", {}]}}, "not a model of this release"),
        ({"model": {"model": ["tokenize", {}]}}, "not a model of this release"),
        ({"model": {"model": ["LDA", {"transform": 1}]}}, "not an attribute of LDA"),
        ({"model": {"model": ["Beta", {"a": -1, "b": 1}]}}, "damaged"),
        ({"model": {"print": ["hello"]}}, "unknown kind 'print'"),
        ({"model": {"function": "print"}}, "lacks 'print'"),
        ({"model": {"array": 1}}, "lacks '1.npy'"),
        ({"model": [{"array": 0}] * 2, "array": npy(np.ones(2))}, "lacks '0.npy'"),
        ({"model": {"array": 0}, "array": npy(np.array([{}]))}, "not numbers or text"),
        ({"model": {"array": 0}, "array": npy(np.ones(9))[:-8]}, "damaged"),
        ({"model": {"sparse": ["csr_array", [1.0], [7], [0, 1], {"tuple": [1, 2]}]}}, "damaged"),
    ],
)
def test_a_file_can_name_only_what_is_listed(contents, message, path):
    with pytest.raises(ValueError, match=rf"model\.zip: .*{message}"):
        load_model(written(path, **contents))


def test_a_file_cannot_give_a_pipeline_a_cache_of_pickles(path):
    assert load_model(written(path, {"model": ["Pipeline", {"steps": [], "memory": "."}]})).memory is None


def test_other_files_are_named_as_such(path):
    np.savez(arrays := io.BytesIO(), x=[1])
    for content in (pickle.dumps(BAG), b"network asia {}", arrays.getvalue()):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a file from save_model"):
            load_model(path)


def test_any_damaged_byte_is_reported_or_harmless(path):
    save_model(TFIDF, path)
    whole, refused = path.read_bytes(), 0
    for k in range(len(whole)):
        for content in (whole[:k], whole[:k] + bytes([whole[k] ^ 0x55]) + whole[k + 1 :]):
            path.write_bytes(content)
            try:
                assert_same(load_model(path), TFIDF)
            except ValueError as error:
                assert str(error).startswith(str(path))
                refused += 1
    assert refused > 1.5 * len(whole)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_JSON_BYTES"])
def test_the_limits_are_on_the_unpacked_size(limit, path, monkeypatch):
    assert written(path, " " * 10**5).stat().st_size < 1000
    monkeypatch.setattr(model_files, limit, 10**4)
    with pytest.raises(ValueError, match="over the limit"):
        load_model(path)
