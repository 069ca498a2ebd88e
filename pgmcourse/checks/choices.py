"""A task whose answer is one of some options, or several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ._compare import as_lists
from ._display import shown
from .tasks import Task
from .values import BadForm, ValueTask, as_pairs


@dataclass(eq=False)
class Choice(ValueTask):
    kind: ClassVar[str] = "choice"
    options: Sequence[str] = ()
    several: bool = False

    @cached_property
    def form(self) -> dict[str, Any]:
        return {"options": list(self.options), "several": self.several}

    def in_form(self, value: Any) -> Any:
        options, several = {_bare(each): each for each in self.form["options"]}, self.form["several"]
        if isinstance(value, str) and several and _bare(value) not in options:
            value = [
                part for part in re.split("[,;]" if re.search("[,;]", value) else " ", value) if part.strip()
            ]
        items = as_lists(value) if isinstance(as_lists(value), list | frozenset) else [value]
        picked = {options.get(_bare(item)) for item in items}
        if None in picked or not (several or len(picked) == 1):
            wanted = f"{'a list of any' if several else 'one'} of {', '.join(map(repr, options.values()))}"
            raise BadForm(f"it must be {wanted}, but is {shown(value, 4, 8)}")
        return [each for each in options.values() if each in picked] if several else picked.pop()

    def faults(self, got: Any) -> list[str] | None:
        """A list with several errors gets the message of a known mistake that makes only some of them."""
        if (faults := super().faults(got)) != [] or not self.several:
            return faults
        errors = set(got) ^ set(self.right)
        return [message for message, wrong in self.wrong_values if set(wrong) ^ set(self.right) < errors][:1]


def choice(
    options: Sequence[str],
    *,
    several: bool = False,
    hints: Sequence[str] = (),
    mistakes: Mapping[Any, str] | None = None,
) -> Task:
    """A task whose answer is one of `options` or, with `several`, a list of all that apply.

    `mistakes` has a message for a wrong option, or a tuple of them.
    The self-check of a private set tests only the form.

    >>> kind = choice(["chain", "fork", "collider"], mistakes={"fork": "Which way do the arrows point?"})
    """
    if isinstance(options, str) or len(set(map(_bare, options))) < max(2, len(options)):
        raise ValueError(f"options must be a list of two or more that differ by more than case: {options!r}")
    return Choice(
        hints=hints, wrong_solutions=as_pairs(mistakes), options=list(map(str, options)), several=several
    )


def _bare(option: Any) -> str:
    """`B`, `(b)` and `b.` are one option, and so are 2 and "2"."""
    return " ".join(str(option)[:1000].casefold().split()).strip("(). ")
