"""One small model of every class, and questions to ask it."""

import inspect
import re
import warnings
from functools import cache
from typing import Any

import pandas as pd
from public_calls import COUNTS, DAG, INPUTS, NETWORK, PACKAGES, READINGS, RECORDS, Call, calls_of, flat
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

from pgmcourse import networks, text, topics

Question = tuple[str, dict[str, Any]]  # a method and its arguments, or an attribute and none

# They hold the result of one query or run. Any other public class is a model, and must be saved.
NOT_MODELS = {"ChainSamples", "ImportanceSamples", "Network"}
_DRAWS_OR_REFITS = re.compile(r"fit|steps|sampl|simulate")


def model_classes() -> list[type]:
    public = {getattr(package, name) for package in PACKAGES for name in package.__all__}
    classes = [each for each in public if inspect.isclass(each) and each.__name__ not in NOT_MODELS]
    results = [
        each
        for each in classes
        if issubclass(each, tuple | Exception) or hasattr(each, "__dataclass_fields__")
    ]
    return sorted(set(classes) - set(results) | {networks.Learned}, key=lambda each: each.__name__)


@cache
def examples() -> dict[str, tuple[Any, list[Question]]]:
    """Each model with its questions, by the name of its class."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # three iterations are too few to converge
        found = _by_hand()
        for kind in model_classes():
            if kind.__name__ not in found:
                first, *methods = calls_of(kind)
                asked = [
                    (call.method, call.inputs) for call in methods if not _DRAWS_OR_REFITS.search(call.method)
                ]
                found[kind.__name__] = _fitted(first), asked
    return found


def answer(model: Any, question: Question) -> list[Any]:
    name, inputs = question
    if callable(found := getattr(model, name)):
        arguments = list(inputs.items())  # scikit-learn's wrappers rename the first parameter
        found = found(*[value for _, value in arguments[:1]], **dict(arguments[1:]))
    return [each if isinstance(each, int | float) else str(each) for each in flat(found)]


def _fitted(call: Call) -> Any:
    quick = {"max_iter": 3, "n_init": 1} if issubclass(call.subject, BaseEstimator) else {}
    return call.make(call.inputs, **quick)


def _by_hand() -> dict[str, tuple[Any, list[Question]]]:
    binned = networks.fit_parameters(DAG, networks.cut_bins(READINGS), 1)
    markov = networks.MarkovNetwork(NETWORK.factors[1:], {"alone": [(0, 1), pd.Timestamp("2020-02-29")]})
    classifier = networks.NetworkClassifier(2).fit(READINGS, COUNTS.sea.gt(1).to_numpy())
    pipeline = make_pipeline(text.BagOfWords(), text.TfIdf(), topics.LSI(2, random_state=0)).fit(
        INPUTS["texts"]
    )
    return {
        "BayesianNetwork": (binned, [("marginals", {"evidence": {"w": 0.3}}), ("table", {"variable": "v"})]),
        "MarkovNetwork": (markov, [("marginals", {"evidence": {"u": "a"}}), ("partition_function", {})]),
        "Factor": (NETWORK.factors[1], [("to_series", {})]),
        "Learned": (networks.fit_em(DAG, RECORDS.mask(RECORDS == "c")), [("network", {}), ("history_", {})]),
        "NetworkClassifier": (classifier, [("predict_proba", {"X": READINGS}), ("predict", {"X": READINGS})]),
        "Pipeline": (pipeline, [("transform", {"X": INPUTS["texts"]})]),
    }
