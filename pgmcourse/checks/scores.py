"""A task whose answer has a prediction for each held-out row. Each baseline that it beats earns points."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from ._compare import as_lists
from ._display import shown
from .notebook import BrokenSet
from .plain import decode, encode
from .tasks import Task
from .values import BadForm, ValueTask

_ENTRIES = {"float": "a finite number", "str": "a string", "list": "a list"}


@dataclass(eq=False)
class Scored(ValueTask):
    kind: ClassVar[str] = "scored"
    partly_words: ClassVar[str] = "beats only some baselines"
    advice: ClassVar[str] = "Its score shows only when it is graded."
    load_truth: Callable[[], pd.Series] = pd.Series
    scorer: Callable[[list[Any], list[Any]], float] = field(default=lambda predictions, truth: math.nan)
    measure: str = ""
    each: str | list[Any] = "float"
    baselines: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    lower_is_better: bool = False

    @cached_property
    def truth(self) -> pd.Series:
        with self.beside_its_data():
            truth = pd.Series(self.load_truth())
        if truth.empty or not truth.index.is_unique:
            raise BrokenSet(f"the truth of {self.id} needs an entry for each row, each with its own label")
        return truth

    @cached_property
    def form(self) -> dict[str, Any]:
        return {"rows": encode(self.truth.index.tolist()), "each": encode(self.each)}

    def in_form(self, value: Any) -> list[Any]:
        each = decode(self.form["each"])
        predictions = _in_order(value, decode(self.form["rows"]))
        for position, entry in enumerate(predictions):
            if not _fits(entry, each):
                wanted = _ENTRIES[each] if isinstance(each, str) else f"one of {shown(each, 4)}"
                raise BadForm(f"each entry must be {wanted}, but entry {position} is {shown(entry, 4, 8)}")
        return predictions

    def in_words(self, value: Any) -> str:
        return shown(value, 4, 4)

    def standing(self, predictions: list[Any]) -> tuple[float, str]:
        """The points that they earn, and their score beside each baseline's."""
        try:
            with self.beside_its_data():
                score = float(self.scorer(predictions, self.truth.tolist()))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise BadForm(f"{error!s:.200}") from None
        direction, earned = "lower" if self.lower_is_better else "higher", 0.0
        lines = [f"Your {self.measure} is {score:.4g}; {direction} is better."]
        for name, (bar, points) in self.baselines.items():
            beaten = score < bar if self.lower_is_better else score > bar
            earned += points * beaten
            lines.append(f"{'✓' if beaten else '✗'} {name}: {bar:g} ({points * beaten:g} of {points:g})")
        return round(earned, 9), "\n".join(lines)

    def faults(self, got: Any) -> list[str] | None:
        try:
            earned, words = self.standing(got)
        except BadForm as error:
            return [f"It cannot be scored: {error}."]
        return None if earned == self.points else [words]


def scored(
    *,
    truth: Callable[[], Any],
    score: Callable[[list[Any], list[Any]], float],
    measure: str,
    baselines: Mapping[str, tuple[float, float]],
    each: type | Sequence[Any] = float,
    lower_is_better: bool = False,
    hints: Sequence[str] = (),
) -> Task:
    """A task whose answer has a prediction for each held-out row. Students never get the truth.

    `truth()` gives a Series, whose index names the rows. `score(predictions, truth)` takes two lists in that
    order. `baselines` has the score to beat, and the points for beating it, under each name.
    A prediction is a `float`, a `str` or a `list`, as `each` says, or else one of the values that it lists.

    >>> labels = scored(
    ...     truth=lambda: pd.read_csv("held_out.csv", index_col="id")["outcome"],
    ...     score=lambda predictions, truth: sum(p == t for p, t in zip(predictions, truth)) / len(truth),
    ...     measure="accuracy",
    ...     each=["good", "bad"],
    ...     baselines={"The commonest outcome": (0.72, 2), "Naive Bayes": (0.77, 3)},
    ... )
    """
    if not isinstance(baselines, Mapping) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 and math.isfinite(pair[0]) and pair[1] > 0
        for pair in baselines.values()
    ):
        raise ValueError('baselines must give each a score and points, as in {"Guessing": (0.5, 3)}')
    if each not in (float, str, list) and not isinstance(each, list | tuple):
        raise ValueError(f"each must be float, str, list, or a list of the allowed values, but is {each!r}")
    return Scored(
        hints=hints,
        load_truth=truth,
        scorer=score,
        measure=measure,
        each=each.__name__ if isinstance(each, type) else list(each),
        baselines=dict(baselines),
        lower_is_better=lower_is_better,
    )


def _in_order(value: Any, rows: list[Any]) -> list[Any]:
    """A Series or a dict is matched by its labels. A Series that is merely numbered from 0 has none."""
    if isinstance(value, pd.Series | dict):
        labels, by_label = list(value.keys()), dict(value.items())
        if len(labels) == len(rows) and by_label.keys() == set(rows):
            return [as_lists(by_label[row]) for row in rows]
        if isinstance(value, dict) or labels != list(range(len(labels))):
            raise BadForm(f"its labels must be those of the held-out rows, {shown(rows, 4, 4)}, once each")
        value = list(by_label.values())
    if not isinstance(entries := as_lists(value), list) or len(entries) != len(rows):
        found = f"has {len(entries):,}" if isinstance(entries, list) else f"is {shown(value, 4, 8)}"
        raise BadForm(f"it needs one entry for each of the {len(rows):,} held-out rows, but {found}")
    return [as_lists(entry) for entry in entries]


def _fits(entry: Any, each: str | list[Any]) -> bool:
    if isinstance(each, list):
        return isinstance(entry, str | int | float) and entry in each
    if each == "float":
        return isinstance(entry, int | float) and -math.inf < entry < math.inf
    return type(entry).__name__ == each
