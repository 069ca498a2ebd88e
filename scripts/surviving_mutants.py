"""List the mutants of the solutions that pass the self-check. Needs Linux.

uv run python -m scripts.surviving_mutants 07 08

A solution is mutated with the functions that it uses. A survivor is either right as well, or shows that the
task's inputs are too weak.
"""

import ast
import contextlib
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

import psutil

from pgmcourse.checks.catalogue import set_names, tasks_of
from pgmcourse.checks.plain import decode, encode
from pgmcourse.checks.tasks import Task
from pgmcourse.checks.verdict import Key, is_right
from scripts.mutations import mutants_of

SPARE_BYTES = 300_000_000


class Mutant(NamedTuple):
    change: str
    function: Any
    code: CodeType  # to put in place of the function's own


def mutants_in(task: Task, namespace: dict[str, Any]) -> Iterator[Mutant]:
    for function in ast.parse(task.notebook.source(task.name)).body:
        if isinstance(function, ast.FunctionDef):
            function.decorator_list = []
            for change, mutant in mutants_of(function):
                with contextlib.suppress(SyntaxError):
                    constants = compile(ast.Module([mutant], []), "<mutant>", "exec").co_consts
                    [code] = [each for each in constants if getattr(each, "co_name", "") == function.name]
                    yield Mutant(f"{function.name}: {change}", namespace[function.name], code)


class _Looping(BaseException):
    """A mutant has run far more lines than the solution does."""


class Trial:
    """One solution and its task's inputs, ready to have mutants tried on them."""

    def __init__(self, key: Key, solution: FunctionType) -> None:
        self._key, self._solution = key, solution
        self._expected = [decode(outcome.detail) for outcome in key.solved]
        self._lines = []
        for i, case in enumerate(key.cases):
            got, lines = self._run(i, sys.maxsize)
            assert is_right(key.task, case, self._expected[i], got), f"{key.task.id} fails unmutated"
            self._lines.append(lines)

    def is_passed_by(self, mutant: Mutant) -> bool:
        original = mutant.function.__code__
        for i, case in enumerate(self._key.cases):
            mutant.function.__code__ = mutant.code
            try:
                got, _ = self._run(i, 20 * self._lines[i] + 5000)
            except (Exception, _Looping):
                return False
            finally:
                mutant.function.__code__ = original
            if not is_right(self._key.task, case, self._expected[i], got):
                return False
        return True

    def _run(self, i: int, limit: int) -> tuple[Any, int]:
        """The result for one input, and the lines that it took. Unlike seconds, lines ignore the load."""
        arguments, home, lines = decode(self._key.encoded[i]), self._solution.__globals__, 0

        def count(frame: FrameType, _event: str, _argument: Any) -> Any:
            nonlocal lines
            if frame.f_globals is not home:
                return None
            lines += 1
            if lines > limit:
                raise _Looping
            return count

        previous = sys.gettrace()
        sys.settrace(count)
        try:
            result = self._solution(*arguments)
        finally:
            sys.settrace(previous)
        return decode(encode(result)), lines


@contextlib.contextmanager
def _memory_limit() -> Iterator[None]:
    import resource  # Windows has none

    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_BYTES, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def try_mutants(set_name: str) -> dict[str, bool]:
    """For each mutant of a set, whether the self-check calls it right."""
    passed = {}
    with warnings.catch_warnings(action="ignore"):
        for task in (each for each in tasks_of(set_name) if each.kind == "function"):
            solution = task.notebook.load(task.name)  # a copy of its own, so that the judge's stays right
            trial = Trial(Key(task, task.cases()), solution)
            with _memory_limit():
                for mutant in mutants_in(task, solution.__globals__):
                    passed[f"{task.id} {mutant.change}"] = trial.is_passed_by(mutant)
    return passed


def main(numbers: list[str]) -> None:
    for name in set_names():
        if name[:2] in numbers or not numbers:
            passed = try_mutants(name)
            survivors = [mutant for mutant in passed if passed[mutant]]
            print(f"# {name}: {len(survivors)} of {len(passed)} survive", *survivors, sep="\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
