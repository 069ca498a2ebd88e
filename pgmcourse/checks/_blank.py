"""Tell an answer that is still blank from one that has code beside its `raise NotImplementedError()`."""

import ast
import dis
import inspect
import linecache
from types import CodeType


def is_blank(code: CodeType) -> bool:
    """Whether a function that raised NotImplementedError holds nothing else that does anything."""
    # The compiler drops what follows a `raise`, so only the source is sure to show it.
    if definition := _definition_of(code):
        return all(map(_is_filler, definition.body))
    # It does keep the names that the dropped code used.
    flags = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    n_arguments = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & flags).bit_count()
    steps = [step.opname for step in dis.get_instructions(code)]
    return (
        code.co_names == ("NotImplementedError",)
        and code.co_nlocals == n_arguments
        and not any("_FAST" in step for step in steps)
    )


def _definition_of(code: CodeType) -> ast.FunctionDef | None:
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == code.co_firstlineno:
                return node
    return None


def _is_filler(statement: ast.stmt) -> bool:
    """A docstring, `...`, `pass`, or the `raise` itself."""
    return isinstance(statement, ast.Pass | ast.Raise) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )
