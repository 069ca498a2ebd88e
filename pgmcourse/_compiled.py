"""A decorator for the loops that NumPy cannot vectorise."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Compiled:
    """numba is slow to import, so it is left until the function is first used."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.py_func, self.targetoptions = function, options  # numba reads these to inline a call

    @functools.cached_property
    def _dispatcher(self) -> Any:
        import numba

        return numba.njit(cache=True, error_model="numpy", **self.targetoptions)(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled function call another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def compiled(*, inline: bool = False, any_order: bool = False) -> Callable[[Function], Function]:
    """Have numba turn a function into machine code. `any_order` lets it add up a sum in any order."""
    options: dict[str, Any] = {"inline": "always" if inline else "never"}
    if any_order:
        options["fastmath"] = {"reassoc", "contract"}

    def decorate(function: Function) -> Function:
        return cast(Function, _Compiled(function, options))

    return decorate
