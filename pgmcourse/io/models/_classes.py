"""The only classes that a saved file can name, and the parts that each is saved as.

Names and parts are the stored format. A class that is renamed keeps its old name here, and one whose
attributes change must still be built from the parts in tests/released/models-*.zip.
"""

import math
from importlib import import_module
from typing import Any

import numpy as np

from ..files import FormatError, brief

_BY_MODULE = {
    "pgmcourse.alignment": "IBMModel1 IBMModel2",
    "pgmcourse.classify": """BernoulliNaiveBayes CategoricalNaiveBayes GaussianNaiveBayes LogisticRegression
        MultinomialNaiveBayes RidgeRegression""",
    "pgmcourse.gaussian": "FactorAnalysis GaussianNetwork GraphicalLasso",
    "pgmcourse.gaussian.kalman": "Spread",
    "pgmcourse.mixtures": "BernoulliMixture GaussianMixture UnigramMixture",
    "pgmcourse.networks": "BayesianNetwork Factor Learned MarkovNetwork NetworkClassifier",
    "pgmcourse.probability": "Beta Dirichlet Gaussian MultivariateGaussian",
    "pgmcourse.search": """BM25 CascadeModel ClickDBN ClickRate GaussianProcessRanker PairwiseRanker
        RankClickRate RidgeRanker SimplifiedDBN""",
    "pgmcourse.sequences": "CRF GaussianHMM HMM MEMM StateSpace",
    "pgmcourse.text": "BagOfWords TfIdf",
    "pgmcourse.topics": "DictionaryLearning DynamicTopics LDA LSI PLSI",
    "pgmcourse.variational._columns": "Columns",
    "pgmcourse.variational.vae": "VAE Weights",
    "sklearn.pipeline": "Pipeline",
    "sklearn.preprocessing": "FunctionTransformer",
}
MODULE_OF = {name: module for module, names in _BY_MODULE.items() for name in names.split()}

# These are saved as their constructors' arguments, and so are checked again as they are loaded.
_ARGUMENTS = {
    "Beta": "a b",
    "Columns": "binary origin unit",
    "Dirichlet": "alpha",
    "Factor": "states values",
    "Gaussian": "mu sigma2",
    "GaussianNetwork": "weights variances intercepts",
    "Learned": "network history_ converged_",
    "Pipeline": "steps",  # never `memory`, with which scikit-learn would unpickle from a folder
    "Spread": "L psi",
    "Weights": "encoder decoder noise",
}
Parts = dict[str, Any]


def class_named(name: str) -> Any:
    if name not in MODULE_OF:
        cause = f"it holds a {brief(name)}, which is not a model of this release"
        raise FormatError(None, f"{cause}. If a later one saved it, upgrade pgmcourse")
    return getattr(import_module(MODULE_OF[name]), name)


def is_listed(kind: type) -> bool:
    """A subclass is not, since it would come back without its own methods."""
    return kind.__name__ in MODULE_OF and class_named(kind.__name__) is kind


def parts_of(model: Any) -> Parts:
    name = type(model).__name__
    if name in _ARGUMENTS:
        return {argument: getattr(model, argument) for argument in _ARGUMENTS[name].split()}
    if name == "BayesianNetwork":
        tables = {variable: factor.values for variable, factor in model.tables.items()}
        return {"states": model.states, "parents": model.parents, "tables": tables}
    if name == "MarkovNetwork":  # an image has thousands of small factors, so they share one array
        values = np.concatenate([[], *(factor.values.ravel() for factor in model.factors)])
        return {
            "states": model.states,
            "scopes": [each.variables for each in model.factors],
            "values": values,
        }
    return vars(model)


def built(name: str, parts: Parts) -> Any:
    kind = class_named(name)
    if name in _ARGUMENTS:
        return kind(**{argument: parts[argument] for argument in _ARGUMENTS[name].split()})
    if name == "BayesianNetwork":
        return kind(parts["states"], parts["parents"], parts["tables"])
    if name == "MarkovNetwork":
        return kind(_factors(**parts), parts["states"])
    if taken := [part for part in parts if not part.isidentifier() or hasattr(kind, part)]:
        raise ValueError(f"{brief(taken[0])} is not an attribute of {name}")
    # An estimator starts from its defaults, so a setting that is newer than the file has a value.
    model = kind() if hasattr(kind, "get_params") else object.__new__(kind)
    vars(model).update(parts)
    return model


def _factors(states: Any, scopes: Any, values: np.ndarray) -> list[Any]:
    factor = class_named("Factor")
    shapes = [[len(states[variable]) for variable in scope] for scope in scopes]
    tables = np.split(values, np.cumsum([math.prod(shape) for shape in shapes], dtype=int))[:-1]
    return [
        factor({variable: states[variable] for variable in scope}, table.reshape(shape))
        for scope, shape, table in zip(scopes, shapes, tables, strict=True)
    ]
