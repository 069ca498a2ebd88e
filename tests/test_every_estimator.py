"""Units, labels and holes mean the same to every public estimator and scoring function."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from public_calls import FEATURES, MEASUREMENTS, SCORES, Call, calls_of, flat, public_calls
from sklearn.base import BaseEstimator

CALLS = sorted(public_calls(), key=lambda call: call.name)
REFUSED = "refused"
UNITS = [(1e-9, 0), (1e15, 0), (1e3, 1.7e12)]
# The answer of these is in the data's unit, so it is not expected to stay.
IN_THE_DATAS_UNIT = re.compile(r"kalman_|kmeans_|.*gaussian_mle|Gaussian$|MultivariateGaussian")
LIKELIHOODS = re.compile(r"log_likelihood|log_probability|joint_log_proba|search|match_probability")
ANY_SHAPE = {"entropy", "normalize", "marginal", "condition", "nprc", "conditional_nprc", "Gaussian.pdf"}
ANY_SHAPE |= {"Gaussian.log_pdf"}


def outcome(call, **changes):
    try:
        return call(**changes)
    except (ValueError, TypeError):
        return REFUSED


def same(first, second, tolerance=1e-9):
    if REFUSED in (first, second):
        return first == second

    def close(a, b):
        if pd.isna(a) or pd.isna(b):
            return pd.isna(a) and pd.isna(b)
        return math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance) if isinstance(a, float) else a == b

    return len(first) == len(second) and all(map(close, first, second))


def is_pandas(value):
    return isinstance(value, pd.Series | pd.DataFrame)


def with_first(value, new):
    """The data in plain containers, with `new` in the place of the first number or symbol."""
    if isinstance(value, pd.DataFrame) and value.columns.name in ("variable", "field"):
        column = with_first(value.iloc[:, 0], new)
        return value.assign(**{value.columns[0]: pd.Series(column)})
    if isinstance(value, dict):
        first = next(iter(value))
        return value | {first: with_first(value[first], new)}
    if not is_pandas(value) and not isinstance(value, list | set | tuple):
        return new
    items = value.to_numpy().tolist() if is_pandas(value) else list(value)
    if new is np.ma.masked and np.isscalar(np.array(items, object).flat[0]):
        masked = np.ma.array(items)  # the value stays under the mask, for whoever forgets to look
        masked[(0,) * masked.ndim] = np.ma.masked
        return masked
    return [with_first(items[0], new), *items[1:]]


def data_of(call):
    kinds = pd.Series | pd.DataFrame | list | set | float
    return {
        name: value for name, value in call.inputs.items() if isinstance(value, kinds) or name == "signals"
    }


def shared_axes(call):
    """Each axis of an argument that another argument, the fit or the library gives a meaning."""
    earlier = call.maker.inputs.values() if call.method and not re.match("steps|fit_", call.method) else []
    known = {each.name for value in earlier if is_pandas(value) for each in value.axes} - {
        "row",
        "sentence",
        None,
    }
    if call.inputs.keys() & {"log", "graph", "network", "structure", "variable", "variables", "a"}:
        known |= {"field", "variable"}
    for name, value in call.inputs.items():
        for number, labels in enumerate(value.axes if is_pandas(value) else []):
            if labels.name in known:
                yield name, value, number
            known |= {labels.name} - {None}


def check_labels(call):
    expected = call()
    for name, value, axis in shared_axes(call):
        found = outcome(call, **{name: value.take(np.roll(range(value.shape[axis]), 1), axis=axis)})
        assert found == REFUSED or same(found, expected), f"{name} is matched by position along axis {axis}"


def check_holes(call):
    for name, value in data_of(call).items():
        holes = [np.nan, None, pd.NA, np.ma.masked]
        first, *others = (outcome(call, **{name: with_first(value, hole)}) for hole in holes)
        for hole, other in zip(holes[1:], others, strict=True):
            assert same(first, other), f"{hole!r} and NaN differ in {name}: {other!r:.60}, {first!r:.60}"
        if first != REFUSED and call.name not in ("with_stand_ins", "cut_bins"):  # which hand their holes on
            assert not any(map(pd.isna, set(first) - set(call()))), f"a hole in {name} spreads to the result"


def check_kinds(call):
    for name, value in data_of(call).items():
        wrong = {"a dict": {"some": "words"}, "text": "some words"}
        if call.name == "count_words":  # which takes one text too
            del wrong["text"]
        if is_pandas(value) and call.name not in ANY_SHAPE:
            wrong["an array with two more axes"] = np.tile(value.to_numpy()[..., None, None], (2, 2))
        for what, given in wrong.items():
            assert outcome(call, **{name: given}) == REFUSED, f"{name} may be {what}"
    for name, value, axis in shared_axes(call):
        shorter = value.to_numpy().take(range(1, value.shape[axis]), axis=axis)
        assert outcome(call, **{name: shorter}) == REFUSED, f"{name} may be too short along axis {axis}"


def in_unit(value, unit, offset):
    if value is MEASUREMENTS:
        return value * [unit, 1, 1] + [offset, 0, 0]
    if value is FEATURES:
        return value.map(lambda items: [item | {"size": item["size"] * unit + offset} for item in items])
    return value * unit + offset if value is SCORES else value


def check_units(call):
    measured = any(
        value is each for value in call.inputs.values() for each in (MEASUREMENTS, FEATURES, SCORES)
    )
    if call.method or not measured or IN_THE_DATAS_UNIT.match(call.name):
        return

    def answer(unit, offset):
        inputs = {name: in_unit(value, unit, offset) for name, value in call.inputs.items()}
        made = call.make(inputs, l2=0)  # a penalty on the weights is meant to depend on their unit
        if not call.is_estimator:
            return flat(made)
        for each in (made, call.make(inputs)):
            assert getattr(each, "converged_", True), f"the unit {unit} with the offset {offset} stalls it"
        if hasattr(made, "marginals"):
            return flat([made.marginals(x) for x in inputs["X"]])
        method = next(name for name in ("predict_proba", "predict", "transform") if hasattr(made, name))
        found = getattr(made, method)(inputs["X"])
        return flat(found - found[0])  # a ranker's scores have no zero

    expected = answer(1, 0)
    for unit, offset in UNITS:
        assert same(answer(unit, offset), expected, 1e-4), f"the unit {unit} with the offset {offset} matters"


def check_unknown_symbols(call):
    symbolic = [name for name, value in call.inputs.items() if isinstance(flat(value)[0], str)]
    if not symbolic or not LIKELIHOODS.search(call.name):
        return
    name, value = symbolic[-1], call.inputs[symbolic[-1]]  # what is predicted comes after what is given
    if (unknown := outcome(call, **{name: with_first(value, "never seen")})) != REFUSED:
        for symbol in set(flat(value)):
            known = call(**{name: with_first(value, symbol)})
            assert np.all(np.array(unknown) <= np.array(known) + 1e-9), f"an unknown symbol beats {symbol!r}"


CHECKS = [check_labels, check_holes, check_kinds, check_units, check_unknown_symbols]


@pytest.mark.filterwarnings("ignore:X .* feature names")  # where one side has no labels, position is all
@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
@pytest.mark.parametrize("check", CHECKS)
def test_every_public_call(check, call):
    check(call)


class Careless(BaseEstimator):
    """One step of least squares, with nothing checked."""

    def fit(self, X, y):
        self.coef_ = np.asarray(X, float).T @ np.asarray(y, float)
        return self

    def predict(self, X):
        return np.asarray(X, float) @ self.coef_

    def log_likelihood(self, target):
        return -sum(symbol in ("A", "B", "C") for symbol in target)


@pytest.mark.parametrize(
    ("check", "method", "message"),
    [
        (check_labels, None, "y is matched by position"),
        (check_labels, "predict", "X is matched by position"),
        (check_holes, None, "and NaN differ"),
        (check_kinds, "log_likelihood", "target may be a dict"),
        (check_units, None, "matters"),
        (check_unknown_symbols, "log_likelihood", "an unknown symbol beats"),
    ],
)
def test_each_check_catches_a_careless_estimator(check, method, message):
    [call] = [call for call in calls_of(Careless) if call.method == method]
    with pytest.raises(AssertionError, match=message):
        check(call)


def test_a_new_kind_of_input_is_asked_for():
    with pytest.raises(LookupError, match="add 'spectra' to INPUTS"):
        check_labels(Call(lambda spectra: 0))
