"""Factors (lecture 07): tables of non-negative numbers whose axes and positions have names."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, chain
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._validation import Floats, Integers, as_counts, one_or_many, unknown
from .errors import require_room

Variable: TypeAlias = Any  # anything hashable
States: TypeAlias = Mapping[Variable, tuple[Any, ...]]
Evidence: TypeAlias = Mapping[Variable, Any]

_NUMBERS = (float, int, np.floating, np.integer, Decimal, Fraction)

NOT_MATH = "tex2jax_ignore mathjax_ignore"  # the HTML classes that MathJax 2 and 3 leave alone


class Factor:
    """A function φ(x) ≥ 0 of some discrete variables, stored as a table. It never changes.

    `states` maps each variable to its states, and `values` has one axis for each, in that order.
    Every operation matches variables and states by name, never by position.

    >>> rain = Factor({"rain": ["yes", "no"]}, [1, 4])
    >>> agree = Factor({"wet": ["yes", "no"], "rain": ["no", "yes"]}, [[1, 9], [9, 1]])
    >>> (rain * agree).sum_out("rain").normalize().to_series().to_dict()
    {'yes': 0.26, 'no': 0.74}
    """

    __slots__ = ("_states", "_values", "_variables")
    _states: States  # may hold more variables than this factor has: a network's factors share one
    _values: Floats
    _variables: tuple[Variable, ...]

    def __init__(self, states: Mapping[Variable, Iterable[Any]], values: ArrayLike) -> None:
        self._states = checked_states(states)
        self._variables = tuple(self._states)
        self._values = as_counts(values, "values").copy()
        if self._values.shape != (shape := tuple(map(len, self._states.values()))):
            raise ValueError(f"values has shape {self._values.shape}, but {list(states)} need shape {shape}")

    @classmethod
    def _of(cls, variables: Sequence[Variable], values: ArrayLike, states: States) -> "Factor":
        """A factor from parts that are already known to fit, without a copy."""
        factor = cls.__new__(cls)
        factor._variables, factor._values, factor._states = tuple(variables), np.asarray(values), states
        return factor

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The scope, in the order of the axes."""
        return self._variables

    @property
    def states(self) -> States:
        """The states of each variable, in the order of its axis."""
        return MappingProxyType({variable: self._states[variable] for variable in self._variables})

    @property
    def values(self) -> Floats:
        """The table, read-only."""
        view = self._values.view()
        view.setflags(write=False)
        return view

    def __getitem__(self, assignment: Evidence) -> float:
        """The value at a state of every variable in the scope. Other variables are ignored."""
        if missing := [variable for variable in self._variables if variable not in assignment]:
            raise ValueError(f"assignment has no state for {missing[0]!r}")
        return float(self.reduce(assignment).values)

    def __mul__(self, other: "Factor") -> "Factor":
        """(φ · ψ)(x) = φ(x) ψ(x), over the variables of both."""
        if not isinstance(other, Factor):
            return NotImplemented
        states = merged_states([self, other])
        require_room(math.prod(map(len, states.values())), "this product")
        return Factor._of(tuple(states), self._spread_over(states) * other._spread_over(states), states)

    def sum_out(self, variables: Any) -> "Factor":
        """Σ φ over one variable or a list of them."""
        return self._collapse(variables, np.sum)

    def max_out(self, variables: Any) -> "Factor":
        """max φ over one variable or a list of them."""
        return self._collapse(variables, np.max)

    def marginal(self, variables: Any) -> "Factor":
        """Σ φ over all the other variables. The axes come in the order asked for."""
        kept = distinct(variables, self.states)
        rest = self.sum_out([variable for variable in self._variables if variable not in kept])
        return rest._arranged({variable: self._states[variable] for variable in kept})

    def reduce(self, evidence: Evidence) -> "Factor":
        """The slice that agrees with `evidence`. Observed variables leave the scope; others are ignored."""
        seen = [variable for variable in self._variables if variable in evidence]
        positions = {v: position_of_value(evidence[v], v, self._states) for v in seen}
        return Factor._of(*self._slice(positions), self._states)

    def normalize(self) -> "Factor":
        """φ / Σ φ."""
        if not self._values.any():
            raise ValueError("the factor is zero everywhere, so it cannot be rescaled to sum to 1")
        return Factor._of(self._variables, self._values / self._values.sum(), self._states)

    def to_series(self) -> pd.Series:
        """The values by state; with several variables, under a MultiIndex."""
        return pd.Series(self._values.ravel(), index_of(self._variables, self._states), copy=True)

    def to_frame(self) -> pd.DataFrame:
        """The last variable across, and the others down."""
        down, across = (index_of(part, self._states) for part in (self._variables[:-1], self._variables[-1:]))
        return pd.DataFrame(self._values.reshape(len(down), len(across)), down, across, copy=True)

    def __eq__(self, other: object) -> bool:
        """Whether both give exactly the same value to every assignment."""
        if not isinstance(other, Factor):
            return NotImplemented
        ours, theirs = ({v: set(states) for v, states in each.states.items()} for each in (self, other))
        return ours == theirs and np.array_equal(self._values, other._spread_over(self.states))

    def __hash__(self) -> int:
        return hash(frozenset(self._variables))

    def __repr__(self) -> str:
        return self.to_frame().to_string(max_rows=60, float_format=plain_number)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=60, float_format=plain_number, border=0, classes=NOT_MATH)

    def _collapse(self, variables: Any, operation: Any) -> "Factor":
        gone = distinct(variables, self.states)
        kept = [variable for variable in self._variables if variable not in gone]
        return Factor._of(
            kept, operation(self._values, tuple(map(self._variables.index, gone))), self._states
        )

    def _slice(self, positions: Mapping[Variable, int]) -> tuple[tuple[Variable, ...], Floats]:
        """The variables that are not at a given position, and the table over them."""
        scope, values = self._variables, self._values
        if positions.keys().isdisjoint(scope):
            return scope, values
        index = tuple([positions.get(variable, slice(None)) for variable in scope])
        return tuple([variable for variable in scope if variable not in positions]), values[index]

    def _arranged(self, states: States) -> "Factor":
        """The same function, with its axes and states in the order of `states`."""
        return Factor._of(tuple(states), self._spread_over(states), states)

    def _following(self, states: States) -> "Factor":
        """The same function and axes, with the states in the order that a whole network uses."""
        if all(self._states[variable] == states[variable] for variable in self._variables):
            return self
        return self._arranged({variable: states[variable] for variable in self._variables})

    def _spread_over(self, states: States) -> Floats:
        """The table laid out as `states` says, with an axis of length 1 for each variable that it lacks."""
        values = self._values
        for axis, variable in enumerate(self._variables):
            if (ours := self._states[variable]) != states[variable]:
                values = values.take([ours.index(state) for state in states[variable]], axis)
        values = values.transpose([self._variables.index(v) for v in states if v in self._variables])
        return values.reshape([len(states[v]) if v in self._variables else 1 for v in states])


def plain_number(value: float) -> str:
    return f"{value:.4g}" if value < 1000 else f"{value:,.0f}" if value < 1e12 else f"{value:.3e}"


def checked_states(states: Mapping[Variable, Iterable[Any]]) -> dict[Variable, tuple[Any, ...]]:
    if not isinstance(states, Mapping):
        raise TypeError("states must be a dict from each variable to the list of its states")
    checked = {}
    for variable, labels in states.items():
        if isinstance(labels, str | Set) or not isinstance(labels, Iterable):
            raise TypeError(f"the states of {variable!r} must be a list, but got {labels!r}")
        checked[variable] = listed = tuple(labels.tolist() if isinstance(labels, np.ndarray) else labels)
        if not all(isinstance(label, Hashable) and pd.isna(label) is not True for label in listed):
            raise ValueError(f"the states of {variable!r} must be labels, and not missing values: {listed}")
        if not listed or len(set(listed)) < len(listed):
            raise ValueError(f"the states of {variable!r} must be one or more different labels: {listed}")
    return checked


def merged_states(factors: Iterable[Factor], start: States | None = None) -> dict[Variable, tuple[Any, ...]]:
    """The states of every variable, in the order of their first mention."""
    merged = dict(start or {})
    for factor in factors:
        for variable in factor._variables:
            ours = factor._states[variable]
            if merged.setdefault(variable, ours) != ours and set(merged[variable]) != set(ours):
                raise ValueError(
                    f"{variable!r} has the states {merged[variable]} in one place, {ours} in another"
                )
    return merged


def distinct(variables: Any, states: States) -> list[Variable]:
    listed = one_or_many(variables, states, "variable")
    if len(set(listed)) < len(listed):
        raise ValueError(f"variables names one of them twice: {listed}")
    return listed


def position_of(state: Any, variable: Variable, states: States) -> int:
    try:
        return states[variable].index(state)
    except (TypeError, ValueError):
        raise unknown(f"state of {variable!r}", state, states[variable]) from None


def position_of_value(value: Any, variable: Variable, states: States) -> int:
    """The position of what was observed: a state, or a number that lies in one."""
    try:
        return states[variable].index(value)
    except (TypeError, ValueError):
        if pd.isna(value) is True:
            raise ValueError(
                f"unknown state of {variable!r}: {value!r} is a hole. Leave it out, as row.dropna() does"
            ) from None
        return int(bins_holding([value], variable, states[variable])[0])


def bins_holding(values: Sequence[Any], variable: Variable, labels: Sequence[Any]) -> Integers:
    """For each value, the position of the one state that is an interval around it."""
    x = as_written([value if is_number(value) else np.nan for value in values])
    inside = np.zeros((len(labels), len(x)), bool)
    for k, label in enumerate(labels):
        if isinstance(label, pd.Interval) and is_number(label.left):
            left, right = as_written([label.left, label.right])
            above = x >= left if label.closed_left else x > left
            below = x <= right if label.closed_right else x < right
            inside[k] = above & below & np.isfinite(x)
    for n in np.flatnonzero(inside.sum(axis=0) != 1).tolist():
        if inside[:, n].any():
            raise ValueError(f"{values[n]!r} lies in more than one state of {variable!r}. Give the interval")
        raise unknown(f"state of {variable!r}", values[n], labels)
    return inside.argmax(axis=0)


def as_written(values: ArrayLike) -> Floats:
    """1.2 for each 1.2000000477, which is what float32 makes of it, so that it stays on an edge at 1.2."""
    x = np.array(values, float)
    narrow = (np.abs(x) < 1e6) & (x != np.floor(x))
    narrow[narrow] = x[narrow].astype(np.float32) == x[narrow]
    short = np.array([float(f"{value:.6g}") for value in x[narrow].tolist()])  # float32 keeps six digits
    x[narrow] = np.where(short.astype(np.float32) == x[narrow], short, x[narrow])
    return x


def is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, bool | np.timedelta64)


def index_of(variables: Sequence[Variable], states: States) -> pd.Index:
    """Labels for the joint states of some variables, the last changing fastest."""
    levels = [pd.Index(states[variable], name=variable, tupleize_cols=False) for variable in variables]
    if len(levels) < 2:
        return levels[0] if levels else pd.Index([""])
    # Explicit codes, because `from_product` would sort the levels and so `unstack` would reorder the states.
    codes = np.indices([len(level) for level in levels]).reshape(len(levels), -1)
    return pd.MultiIndex(levels, codes, names=variables)


def state_indexes(states: States) -> dict[Variable, pd.Index]:
    """An unnamed Index of each variable's states. Making one is slow, so they are cut from one long one."""
    if set(map(type, chain.from_iterable(states.values()))) not in ({str}, {int}):
        return {variable: pd.Index(labels, tupleize_cols=False) for variable, labels in states.items()}
    different = list(dict.fromkeys(states.values()))
    joined, ends = pd.Index(list(chain.from_iterable(different))), accumulate(map(len, different))
    cut = {labels: joined[end - len(labels) : end] for labels, end in zip(different, ends, strict=True)}
    return {variable: cut[labels] for variable, labels in states.items()}
