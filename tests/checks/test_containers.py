"""A right answer is right in any container that suits it, and data that could harm the judge is refused."""

import array
import json
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque, namedtuple
from collections.abc import Sized
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import each_task

from pgmcourse.checks.attempt import Outcome, attempt
from pgmcourse.checks.catalogue import find_task
from pgmcourse.checks.plain import NotPlain, decode, encode
from pgmcourse.checks.verdict import Key, judge_by


def is_row(value):
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def is_group(value):
    return is_row(value) or isinstance(value, frozenset)


def is_flat(value):
    return is_group(value) and all(np.isscalar(item) for item in value)


def is_numerical(value):
    return is_flat(value) and not any(isinstance(item, str) for item in value)


def is_distinct(value):
    return (is_flat(value) or isinstance(value, frozenset)) and len(set(value)) == len(value)


def is_run(value):
    return is_numerical(value) and sorted(value) == list(value) == list(range(len(value)))


def are_pairs(value):
    return isinstance(value, frozenset) and all(isinstance(item, tuple) and len(item) == 2 for item in value)


def is_table(value):
    return isinstance(value, np.ndarray) and value.ndim == 2


def is_dict(value):
    return isinstance(value, dict)


def is_finite(value):
    return isinstance(value, int | float) and abs(value) < np.inf


def dict_of(fits):
    return lambda value: is_dict(value) and all(map(fits, value.values()))


def is_adjacency(value):
    return dict_of(lambda own: isinstance(own, frozenset) and own <= value.keys())(value)


def objects(value):
    return np.fromiter(value, object, len(value))


def star(leaves):
    return nx.DiGraph({"the centre": list(leaves)})["the centre"]


# For each container: the values that it suits, and how to put one into it.
CONTAINERS = {
    "list": (is_group, list),
    "tuple": (is_group, tuple),
    "deque": (is_group, deque),
    "UserList": (is_group, lambda value: UserList(list(value))),
    "iterator": (is_group, iter),
    "dict.values": (is_group, lambda value: dict(enumerate(value)).values()),
    "dict.keys": (is_distinct, lambda value: dict.fromkeys(value).keys()),
    "range": (is_run, lambda value: range(len(value))),
    "array.array": (is_numerical, lambda value: array.array(np.array(list(value)).dtype.char, value)),
    "namedtuple": (
        lambda value: isinstance(value, tuple),
        lambda value: namedtuple("Parts", [f"part{i}" for i in range(len(value))])(*value),
    ),
    "array": (is_flat, lambda value: np.array(list(value))),
    "object array": (is_group, objects),
    "masked array": (is_table, np.ma.array),
    "complex array": (is_table, lambda value: value.astype(complex)),
    "matrix": (is_table, lambda value: value.view(np.matrix)),
    "csr_array": (is_table, sparse.csr_array),
    "dok_matrix": (is_table, sparse.dok_matrix),
    "DataFrame": (is_table, pd.DataFrame),
    "DataFrame of columns": (dict_of(lambda own: is_row(own) and is_numerical(own)), pd.DataFrame),
    "Series": (is_group, lambda value: pd.Series(objects(value))),
    "Series by key": (is_dict, lambda value: pd.Series(objects(value.values()), list(value))),
    "Index": (is_flat, lambda value: pd.Index(list(value))),
    "MultiIndex": (are_pairs, lambda value: pd.MultiIndex.from_tuples(list(value), names=["i", "j"])),
    "Categorical": (is_flat, lambda value: pd.Categorical(list(value))),
    "extension array": (is_flat, lambda value: pd.array(list(value))),
    "Counter": (is_dict, Counter),
    "defaultdict": (is_dict, lambda value: defaultdict(set, value)),
    "OrderedDict": (is_dict, lambda value: OrderedDict(reversed(value.items()))),
    "ChainMap": (is_dict, ChainMap),
    "MappingProxyType": (is_dict, MappingProxyType),
    "graph.nodes": (is_distinct, lambda value: nx.empty_graph(list(value)).nodes),
    "graph[node]": (is_distinct, star),
    "graph.edges": (are_pairs, lambda value: nx.DiGraph(list(value)).edges),
    "graph.edges()": (are_pairs, lambda value: nx.DiGraph(list(value)).edges(data=False, default=0)),
    "graph.adj": (is_adjacency, lambda value: nx.DiGraph(value).adj),
    "0-d array": (np.isscalar, np.array),
    "NumPy scalar": (np.isscalar, lambda value: np.array(value)[()]),
    "float": (lambda value: type(value) is int and abs(value) < 2**53, float),
    "float array": (lambda value: isinstance(value, np.ndarray), lambda value: value.astype(float)),
    "Fraction": (is_finite, Fraction),
    "Decimal": (is_finite, Decimal),
}


def wrapped(value, fits, wrap):
    """`value` with its outermost parts that suit a container put into it."""
    if fits(value):
        return wrap(value)
    if isinstance(value, dict):
        return {key: wrapped(item, fits, wrap) for key, item in value.items()}
    if isinstance(value, list | tuple | frozenset):
        return [wrapped(item, fits, wrap) for item in value]
    return value


def is_empty(value):
    return isinstance(value, Sized) and len(value) == 0


def outcomes_of(values):
    outcomes = [attempt(lambda value=value: value, [[]])[0] for value in values]
    return [Outcome(*sent) for sent in json.loads(json.dumps(outcomes))]


@each_task()
def test_a_right_answer_is_right_in_every_container(task, monkeypatch):
    key = Key(task, task.cases()[:4])
    right = [decode(outcome.detail) for outcome in key.solved]
    sent = {name: outcomes_of(wrapped(value, *how) for value in right) for name, how in CONTAINERS.items()}
    assert [name for name in sent if judge_by(key, sent[name]).status != "right"] == []
    if task.accept:  # which alone judges the other answers of a tie
        monkeypatch.setattr("pgmcourse.checks.verdict.same", lambda expected, *_: is_empty(expected))
        assert [name for name in sent if judge_by(key, sent[name]).status != "right"] == []


@pytest.mark.parametrize(
    "task_id", ["05.parents_first", "08.min_fill_order", "17.match_topics", "23.best_order"]
)
def test_a_set_is_wrong_where_an_order_is_asked(task_id):
    task = find_task(task_id)
    key = Key(task, task.cases()[:1])
    assert judge_by(key, outcomes_of([set(decode(key.solved[0].detail))])).status == "wrong"


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.empty((10**12, 0)),
        lambda: np.empty((10**12, 0), object),
        lambda: np.broadcast_to(0, (10**6, 10**6)),
        lambda: sparse.coo_array((10**6, 10**6)),
        lambda: range(10**30),
        lambda: [np.zeros(10**5)] * 10**5,
        lambda: nested(10**4),
        lambda: nx.path_graph(3),
        lambda: 1j,
    ],
)
def test_a_result_that_cannot_be_marked_is_not_sent(make):
    with pytest.raises(NotPlain):
        encode(make())


def sent_array(shape, entries=(), dtype="float64"):
    return {"array": list(entries), "dtype": dtype, "shape": shape}


@pytest.mark.parametrize(
    "data",
    [
        sent_array([10**12, 0]),
        sent_array([0, 10**12]),
        sent_array([10**4, 10**4, 0]),
        sent_array([-1, 10**12, 0]),
        sent_array([10**5] + [1] * 30, [0] * 10**5),
        [sent_array([10**5, 0])] * 10**3,
        sent_array([1], ["a"], "U1000000000"),
        sent_array([1], [[1, 2]]),
        sent_array([1], [10**400], "int64"),
        sent_array("ab"),
        {"set": [[1]]},
        {"series": [{"tuple": [[1], 2]}]},
        {"dict": [1]},
        {"pickle": []},
        {},
        nested(10**4),
    ],
    ids=lambda _: "",
)
def test_forged_data_is_refused_and_earns_nothing(data):
    with pytest.raises(NotPlain):
        decode(data)
    task = find_task("03.bernoulli_mle")
    verdict = judge_by(Key(task, task.cases()[:1]), [Outcome("value", data)])
    assert (verdict.status, verdict.remark[:27]) == ("crashed", "The result cannot be marked")
