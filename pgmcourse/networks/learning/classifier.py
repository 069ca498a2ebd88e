"""A Bayesian network as a scikit-learn classifier, so that all of its learning can be cross-validated."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..._validation import (
    Floats,
    as_features,
    as_positive,
    labels_in,
    labels_of,
    one_or_many,
    require_same_types,
)
from ..bins import cut_bins
from ..factor import Variable
from ..records import Records
from .constraints import Constraints, Pairs, Tiers
from .em import fit_em
from .hill_climbing import best_graph
from .scores import Score

_UNNAMED = "target"


class NetworkClassifier(ClassifierMixin, BaseEstimator):
    """`cut_bins`, `hill_climb` and `fit_em` in one `fit`, for a table of text, numbers and holes.

    The class is one more variable of `network_`, named by `target`, or else after `y`, or else "target".
    Set `target` if the constraints name the class, since `cross_val_predict` can strip the name from `y`.
    `criterion` is the score of `hill_climb`. A category that the training rows lack is treated as a hole.

    >>> X = pd.DataFrame({"dose": range(40), "ward": ["east", "west", None, "west"] * 10})
    >>> model = NetworkClassifier(n_bins=2).fit(X, X.dose.ge(20).rename("cured"))
    >>> model.predict(pd.DataFrame({"dose": [3.5, 99], "ward": ["north", None]})).tolist()
    [False, True]
    >>> list(model.network_.graph.edges)
    [('dose', 'cured')]
    """

    def __init__(
        self,
        n_bins: int = 3,
        *,
        target: Variable = None,
        edges: Mapping[Variable, ArrayLike] | None = None,
        keep: Any = (),
        criterion: Score = "bic",
        strength: float = 1.0,
        max_parents: int | None = None,
        required: Pairs = (),
        forbidden: Pairs = (),
        tiers: Tiers = (),
        restarts: int = 0,
        pseudocount: float = 1.0,
        random_state: int | np.random.Generator | None = 0,
    ) -> None:
        self.n_bins, self.target, self.edges, self.keep = n_bins, target, edges, keep
        self.criterion, self.strength, self.max_parents = criterion, strength, max_parents
        self.required, self.forbidden, self.tiers = required, forbidden, tiers
        self.restarts, self.pseudocount, self.random_state = restarts, pseudocount, random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the bins, the graph and the tables from these rows alone."""
        pseudocount = float(as_positive(self.pseudocount, "pseudocount", ndim=0))
        columns, target = labels_of(X), self._name_of_class(y)
        if columns is not None and target in columns:
            raise ValueError(f"X has a column {target!r}, which is the name of y. Drop it, or set target=")
        values, y = as_features(self, X, y, dtype=object, ensure_all_finite=False)
        check_classification_targets(y)
        classes = np.unique(y)
        table = cut_bins(pd.DataFrame(values, columns=columns), self.n_bins, self.edges, self.keep)
        states = {name: labels_in(table[name]) for name in one_or_many(self.keep, table.columns, "column")}
        # A fold may leave a column with no values. With one state it says nothing, and keeps its name.
        states |= {
            name: ["(blank)"] for name, own in table.items() if own.dtype == object and not own.count()
        }
        table[target], states[target] = y, classes.tolist()
        try:
            known = Constraints(
                list(table.columns), self.max_parents, self.required, self.forbidden, self.tiers
            )
        except ValueError as error:
            if target == _UNNAMED:
                error.add_note("y came with no name. To call the class something else, set target=")
            raise
        records = Records(table, None, states, holes=True)
        graph = best_graph(
            records, self.criterion, self.strength, known, known.required, self.restarts, self.random_state
        )
        learned = fit_em(graph, table, pseudocount, states=states, random_state=self.random_state)
        self.classes_, self.network_, self.converged_ = classes, learned.network, learned.converged_
        return self

    def predict_proba(self, X: Any) -> Floats:
        """p(class | what each row shows), with a column for each of `classes_`."""
        check_is_fitted(self)
        values = as_features(self, X, reset=False, dtype=object, ensure_all_finite=False)
        *features, target = self.network_.variables
        table = pd.DataFrame(values, columns=pd.Index(features, tupleize_cols=False), dtype=object)
        for name in features:
            table[name] = _unseen_as_holes(table[name], self.network_.states[name])
        return self.network_.predict_proba(table, target).to_numpy(copy=True)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _name_of_class(self, y: Any) -> Variable:
        if self.target is not None:
            return self.target
        return y.name if isinstance(getattr(y, "name", None), str) else _UNNAMED

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _unseen_as_holes(column: pd.Series, states: tuple[Any, ...]) -> pd.Series:
    strange = set(column.dropna()).difference(states)
    if isinstance(states[0], pd.Interval):  # a number finds its bin, and text is refused there
        strange = {value for value in strange if isinstance(value, pd.Interval)}
    require_same_types(strange, pd.Index(states, tupleize_cols=False))
    spelt = {state.strip().casefold(): state for state in states if isinstance(state, str)}
    for value in sorted(value for value in strange if isinstance(value, str)):
        if (state := spelt.get(value.strip().casefold())) is not None:
            raise ValueError(
                f"column {column.name!r} has {value!r} where the model was fitted to {state!r}. "
                "Spell both in the same way"
            )
    return column.mask(column.isin(strange))
