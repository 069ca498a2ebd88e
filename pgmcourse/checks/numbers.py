"""A task whose answer is one number."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ._compare import as_numbers
from ._display import shown
from .notebook import BrokenSet
from .tasks import Task
from .values import BadForm, ValueTask, as_pairs

_THREE_DIGITS = 0.005  # rounding to three significant digits is never further off
_ROUNDING = 1e-12


@dataclass(eq=False)
class Number(ValueTask):
    kind: ClassVar[str] = "number"
    within: float | None = None

    @cached_property
    def form(self) -> dict[str, Any]:
        return {"within": self.within}

    @cached_property
    def right(self) -> Any:
        right = self._own(self.solution, "solution")
        if self.within is None and 0 < abs(right) < _ROUNDING:
            raise BrokenSet(
                f"the solution of {self.id} is {right:g}. If that is not meant to be 0, give within"
            )
        if 0 < abs(right) <= (self.within or 0):
            raise BrokenSet(f"{self.id}: within is as large as the solution, so that 0 would be right")
        return right

    @property
    def advice(self) -> str:  # type: ignore[override]
        within = self.form["within"]
        rule = (
            "If you round, keep three significant digits."
            if within is None
            else f"It may be off by {within:g}."
        )
        return f"{ValueTask.advice} {rule}"

    def in_form(self, value: Any) -> float:
        if (array := as_numbers(value)) is None or array.size != 1 or array.dtype.kind == "b":
            if type(value) is int:  # too long for NumPy, as a count of joint states can be
                return value
            raise BadForm(f"it must be one number, such as 0.25 or 1 / 4, but is {shown(value, 4, 8)}")
        if math.isnan(found := array.item()):
            raise BadForm("it is NaN")
        return found

    def faults(self, got: Any) -> list[str] | None:
        faults = super().faults(got)
        low, high = sorted([0.9 * self.right, 1.1 * self.right]) if isinstance(self.right, float) else (0, 0)
        if faults == [] and low < got < high:
            allowed = "0.5%, so keep three significant digits" if self.within is None else f"{self.within:g}"
            return [f"It is near, but may be off by only {allowed}."]
        return faults

    def agree(self, expected: Any, got: Any) -> bool:
        is_count = isinstance(self.right, int)
        if self.within is None and is_count and isinstance(expected, int) and isinstance(got, int):
            return expected == got
        try:
            usual = (1e-12 if is_count else _THREE_DIGITS) * abs(expected) or 1e-9
            allowed = usual if self.within is None else self.within
            return bool(expected == got or abs(expected - got) <= allowed * (1 + 1e-9) < math.inf)
        except OverflowError:
            return False


def number(
    *, within: float | None = None, hints: Sequence[str] = (), mistakes: Mapping[Any, str] | None = None
) -> Task:
    """A task whose answer is one number. The self-check of a private set tests only that it is one.

    An answer may be off by `within`. By default it needs three significant digits, or must be exact if the
    solution is an int. `mistakes` has a message for each wrong value, `edit` or `then`.

    >>> p_ill = number(mistakes={0.99: "That is the chance of a positive test, given the illness."})
    """
    if within is not None and not 0 <= within < math.inf:
        raise ValueError(f"within must be a number, 0 or more, but is {within!r}")
    return Number(hints=hints, wrong_solutions=as_pairs(mistakes), within=within)
