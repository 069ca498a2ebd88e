"""Finds every public estimator and scoring function, and makes inputs for it from its parameters' names.

Data are pandas objects with named axes. Two arguments whose axes have the same name speak of the same things.
"""

import copy
import dataclasses
import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import get_tags

from pgmcourse import (
    alignment,
    classify,
    forensics,
    gaussian,
    mixtures,
    networks,
    probability,
    search,
    sequences,
    text,
    topics,
    variational,
)

PACKAGES = [classify, mixtures, topics, sequences, search, alignment, text, probability, forensics, networks]
PACKAGES += [gaussian, variational]
LEARNS_FROM = {"table", "information", "learned"}  # in networks, the rest is inference
OPTIONAL_DATA = {"queries", "times", "q", "possible"}
UNUSED = {("RidgeRanker", "queries"), ("GaussianProcessRanker", "queries")}
SETTINGS = {"n_components": 2, "random_state": 0, "hidden": ()}
UNCHECKED = {"softmax_objective"}  # a formula that a fit calls at every step, on arrays that it has checked

rng = np.random.default_rng(0)


def axis(name, labels):
    return pd.Index([f"{name} {n}" for n in range(labels)] if isinstance(labels, int) else labels, name=name)


def shares(*axes):
    values = rng.dirichlet(np.full(len(axes[-1]), 3), [len(each) for each in axes[:-1]])
    return pd.Series(values, *axes) if len(axes) == 1 else pd.DataFrame(values, *axes)


ROWS, COLUMNS, STATES, TOPICS = axis("row", 60), axis("column", 3), axis("state", 3), axis("topic", 2)
WORDS, SENTENCES = axis("word", ["sea", "ship", "tax", "debt"]), axis("sentence", 12)
group = np.arange(60) % 2
MEASUREMENTS = pd.DataFrame(rng.normal(size=(60, 3)) + np.outer(group, [1, 1.5, 0]), ROWS, COLUMNS)
COUNTS = pd.DataFrame(rng.poisson(np.array([[4, 3, 0.5, 0.3], [0.3, 0.5, 2, 5]])[group]), ROWS, WORDS)
SYMBOLS = pd.DataFrame(rng.choice(list("aaabbc"), (60, 3)), ROWS, COLUMNS)
SCORES, GRADES = MEASUREMENTS.iloc[:, 0], pd.Series(group + rng.integers(2, size=60), ROWS)
CLASSES, QUERY_NAMES = pd.Series(np.array(["x", "y"])[group], ROWS), pd.Series(np.arange(60) // 7, ROWS)
QUERIES = COUNTS[:3].set_axis(axis("query", 3))
TOKENS, TRANSLATIONS, TAGS, OTHER_TAGS = (
    pd.Series(rng.choice(list(symbols), (12, 5)).tolist(), SENTENCES)
    for symbols in ["aaabbc", "AAABBC", ["O", "B-X"], ["O", "B-X"]]
)
FEATURES = pd.Series(
    [[{"size": rng.normal() + (tag == "O"), "bias": 1} for tag in tags] for tags in TAGS], SENTENCES
)
LINKS = [pd.Series([{(0, 0), (1, int(j))} for j in rng.integers(3, size=12)], SENTENCES) for _ in range(3)]
RECORDS = SYMBOLS.set_axis(axis("variable", list("uvw")), axis=1).reset_index(drop=True)
READINGS = MEASUREMENTS.set_axis(RECORDS.columns, axis=1).reset_index(drop=True)
TRIAL = RECORDS.assign(u=group, w=SCORES.to_numpy())
DAG = nx.DiGraph(["uv", "vw"])
NETWORK = networks.fit_parameters(DAG, RECORDS, 1)
RANKINGS = {"q": ["a", "b", "c"]}
LOG = search.simulate_clicks(search.result_pages(RANKINGS, 20), 0.5, 1.0, random_state=0)
LOG = LOG[["click", "session", "query", "rank", "url"]].rename_axis(columns="field")
JOINT = pd.DataFrame(rng.dirichlet(np.ones(6)).reshape(2, 3), TOPICS, STATES)
STATE_COUNTS = pd.Series([3, 1, 6], STATES)
SERIES = FEATURES.map(lambda items: [[item["size"], item["size"] ** 2] for item in items])

# By a parameter's name. The name of a function, class or package in front of it makes an exception.
INPUTS = {
    "networks.x": "u", "networks.y": "w", "through": "v",
    "back_door.table": TRIAL, "front_door.table": TRIAL, "causal_effect.table": TRIAL,
    "X": COUNTS, "documents": COUNTS, "hidden": COUNTS, "y": GRADES, "queries": QUERIES,
    "texts": TOKENS.str.join(" "), "text": "a b", "words": WORDS.to_series(), "tags": TAGS.iloc[0],
    "word_features.words": TOKENS.iloc[0], "times": QUERY_NAMES, "time": 2.0, "step_size": 0.1, "size": 2,
    "topics": shares(TOPICS, WORDS), "shares": shares(ROWS, TOPICS), "codes": [[1.0, 2.0]],
    "kmeans_steps.X": MEASUREMENTS, "means": MEASUREMENTS[:2].set_axis(TOPICS),
    "topics.y": SCORES, "noise": GRADES + 1, "drift": 0.5,
    "sequences.X": TOKENS, "sequences.y": TAGS, "X_new": TOKENS.rename_axis("new sentence"),
    "training": TOKENS.rename_axis("old sentence"), "truth": TAGS, "predicted": OTHER_TAGS,
    "position": 0, "length": 3, "log_start": np.log(shares(STATES)),
    "log_transitions": np.log(shares(STATES, STATES)), "log_evidence": np.log(shares(ROWS, STATES)),
    "HMM.start": shares(TOPICS), "transitions": shares(TOPICS, TOPICS), "emissions": shares(TOPICS, WORDS),
    "log": LOG, "pages": LOG.drop(columns="click"), "rankings": RANKINGS, "n_pages": 2, "gamma": 0.9,
    "clicks": pd.Series([1, 0, 0], STATES), "attractiveness": shares(STATES), "satisfaction": shares(STATES),
    "simulate_clicks.attractiveness": 0.5, "strength": 2.0, "relevant": GRADES // 2, "grades": GRADES,
    "scores": SCORES, "ndcg_by_query.queries": QUERY_NAMES, "fit.queries": QUERY_NAMES,
    "signals": {"BM25": MEASUREMENTS.T, "age": MEASUREMENTS.T**2},
    "sources": TOKENS, "targets": TRANSLATIONS, "source": TOKENS.iloc[0], "target": TRANSLATIONS.iloc[0],
    "alignment.queries": TRANSLATIONS.rename_axis("query"), "word": "a", "source_length": 2,
    "target_length": 2, "alignment.predicted": LINKS[0], "sure": LINKS[1], "possible": LINKS[2],
    "forward": {(0, 0), (1, 2)}, "backward": {(0, 0), (1, 1)},
    "p": shares(STATES), "q": shares(STATES), "theta": shares(STATES), "counts": STATE_COUNTS,
    "weights": STATE_COUNTS, "joint": JOINT, "keep": 0, "evidence": {0: 1}, "n_states": 2,
    "conditional_mutual_information.joint": JOINT.to_numpy()[..., None].tolist(),
    "successes": STATE_COUNTS, "trials": STATE_COUNTS + 2, "sample": SCORES,
    "bernoulli_mle.sample": GRADES // 2,
    "multivariate_gaussian_mle.sample": MEASUREMENTS, "Beta.a": 2.0, "Beta.b": 3.0, "Beta.successes": 2.0,
    "failures": 1.0, "Beta.theta": 0.3, "alpha": STATE_COUNTS + 1, "mu": 0.0, "sigma2": 1.0, "x": SCORES,
    "noise_variance": 1.0, "MultivariateGaussian.mu": MEASUREMENTS.mean(), "covariance": MEASUREMENTS.cov(),
    "MultivariateGaussian.x": MEASUREMENTS, "rho": shares(STATES), "n": STATE_COUNTS, "net": NETWORK,
    "style": {"u": "a", "v": "b"}, "statistic": forensics.prc, "networks": (NETWORK,),
    "table": RECORDS, "graph": DAG, "structure": DAG.to_undirected(), "network": NETWORK, "start": NETWORK,
    "pseudo_log_likelihood.network": networks.MarkovNetwork(NETWORK.factors), "variable": "u",
    "variables": "u", "a": "u", "b": "v", "information": networks.pairwise_information(RECORDS),
    "threshold": 0.01, "learned": DAG, "networks.truth": nx.DiGraph(["uv", "wv"]),
    "GaussianNetwork.weights": {("u", "v"): 0.5, ("v", "w"): -2.0}, "variances": READINGS.var(),
    "GaussianNetwork.table": READINGS,
    "A": shares(TOPICS, TOPICS), "Q": JOINT @ JOINT.T, "C": shares(COLUMNS, TOPICS), "R": MEASUREMENTS.cov(),
    "StateSpace.mean": shares(TOPICS), "StateSpace.covariance": 9 * JOINT @ JOINT.T,
    "StateSpace.y": MEASUREMENTS,
    "particle_filter.y": SCORES[:5], "particle_steps.y": SCORES[:5], "move": lambda z, rng: rng.normal(z),
    **{f"particle_{name}.start": lambda N, rng: rng.normal(size=N) for name in ("filter", "steps")},
    **{f"particle_{name}.log_evidence": lambda x, z: -((x - z) ** 2) for name in ("filter", "steps")},
}  # fmt: skip


@dataclasses.dataclass
class Call:
    """A function, a class's `fit` or constructor, or one `method` of what those have made."""

    subject: Any
    method: str | None = None

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.subject.__name__, self.method]))

    @property
    def is_estimator(self) -> bool:
        return inspect.isclass(self.subject) and issubclass(self.subject, BaseEstimator)

    @cached_property
    def inputs(self) -> dict[str, Any]:
        first = self.subject.fit if self.is_estimator else self.subject
        function = getattr(self.subject, self.method) if self.method else first
        return {
            name: self._input(name, function.__name__)
            for name, parameter in inspect.signature(function).parameters.items()
            if name != "self"
            and (self.subject.__name__, name) not in UNUSED
            and parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            and (parameter.default is parameter.empty or name in OPTIONAL_DATA or self._learns_labels(name))
        }

    @cached_property
    def maker(self) -> "Call":
        return Call(self.subject)

    @cached_property
    def made(self) -> Any:
        return self.make(self.inputs)

    def make(self, inputs: dict[str, Any], **settings: Any) -> Any:
        if not self.is_estimator:
            return _seeded(self.subject, inputs)
        known = inspect.signature(self.subject).parameters
        return self.subject(**{k: v for k, v in (SETTINGS | settings).items() if k in known}).fit(**inputs)

    def __call__(self, **changes: Any) -> list[Any]:
        inputs = self.inputs | changes
        if not self.method:
            return flat(self.make(inputs))
        return flat(
            _seeded(getattr(copy.copy(self.maker.made), self.method), inputs)
        )  # a method may fit anew

    def _learns_labels(self, name: str) -> bool:
        return name == "y" and hasattr(self.subject, "sample_labels")

    def _input(self, name: str, function: str) -> Any:
        package = self.subject.__module__.split(".")[1:2]
        if self.is_estimator and (own := self._estimators_input(name, *package)) is not None:
            return own
        for owner in [self.subject.__name__, function, *package]:
            if f"{owner}.{name}" in INPUTS:
                return INPUTS[f"{owner}.{name}"]
        if name not in INPUTS:
            raise LookupError(
                f"{self.name} needs an example: add {name!r} to INPUTS in tests/public_calls.py"
            )
        return INPUTS[name]

    def _estimators_input(self, name: str, package: str = "") -> Any:
        model = self.subject()
        if package == "sequences":
            X = FEATURES if hasattr(model, "l2") else TOKENS
            X = SERIES if isinstance(model, sequences.GaussianHMM) else X
            return {
                "X": X,
                "x": X.iloc[0],
                "y": TAGS.iloc[0] if self.method == "log_probability" else TAGS,
            }.get(name)
        tags = get_tags(model).input_tags
        counts = tags.positive_only or hasattr(model, "threshold")
        X = SYMBOLS if tags.categorical else COUNTS if counts else MEASUREMENTS
        return {"X": X, "row": X.iloc[0], "y": CLASSES if is_classifier(model) else GRADES}.get(name)


def _seeded(function: Callable[..., Any], inputs: dict[str, Any]) -> Any:
    known = inspect.signature(function).parameters
    seed = {name: value for name, value in [("random_state", 0), ("n_resamples", 2)] if name in known}
    names = list(inputs)[1:]  # scikit-learn's wrappers rename the first parameter
    return function(*list(inputs.values())[:1], **{name: inputs[name] for name in names}, **seed)


def calls_of(subject: Any) -> list[Call]:
    first = Call(subject)
    methods = inspect.getmembers(subject, inspect.isroutine) if inspect.isclass(subject) else []
    names = [name for name, method in methods if name[0] != "_" and name != "fit"]
    calls = [Call(subject, name) for name in names if "sklearn" not in getattr(subject, name).__module__]
    for call in calls:
        call.maker = first  # so that one fit serves all the methods
    return [first, *calls]


def public_calls() -> Iterator[Call]:
    for package in PACKAGES:
        for name in set(package.__all__) - UNCHECKED:
            subject = getattr(package, name)
            if subject is networks.NetworkClassifier:
                yield from calls_of(subject)
            if inspect.isclass(subject) and (package is networks or _only_holds_results(subject)):
                continue
            if package is not networks or inspect.signature(subject).parameters.keys() & LEARNS_FROM:
                yield from calls_of(subject)


def _only_holds_results(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or issubclass(kind, tuple)


def flat(result: Any) -> list[Any]:
    """The numbers and labels in any result, in a fixed order."""
    if isinstance(result, Iterator):
        result = list(islice(result, 2))
    elif isinstance(result, networks.Network):
        result = [factor.values for factor in result.factors]
    elif isinstance(result, gaussian.GaussianNetwork):
        result = [result.mean(), result.covariance()]
    elif isinstance(result, sequences.StateSpace):  # whose states are in the order of its first argument
        result = result.log_likelihood(MEASUREMENTS)
    elif isinstance(result, sequences.ParticleEstimate):
        result = [result.means, result.variances, result.log_likelihood]
    elif isinstance(result, nx.Graph):
        result = {edge if result.is_directed() else tuple(sorted(edge)) for edge in result.edges}
    elif isinstance(result, pd.Index):
        result = sorted(result, key=str)
    elif isinstance(result, pd.Series | pd.DataFrame):
        for number, labels in enumerate(result.axes):
            result = result.take(np.argsort(list(map(str, labels)), kind="stable"), axis=number)
    elif isinstance(result, networks.Factor):
        result = result.values
    elif issparse(result):
        result = result.toarray()
    elif isinstance(result, BaseEstimator):
        result = {name: value for name, value in vars(result).items() if name.endswith("_")}
        result.pop("feature_names_in_", None)
    elif dataclasses.is_dataclass(result):
        result = {name: value for name, value in vars(result).items() if name[0] != "_"}
    elif type(result).__module__.startswith("pgmcourse.probability"):
        result = [value for name, value in vars(result).items() if name != "_labels"]
    if isinstance(result, dict):
        result = list(result.values())
    elif isinstance(result, set | frozenset):
        result = sorted(result)
    elif hasattr(result, "__array__"):
        result = np.asarray(result).ravel().tolist()
    return [leaf for each in result for leaf in flat(each)] if isinstance(result, list | tuple) else [result]
