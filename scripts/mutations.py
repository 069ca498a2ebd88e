"""The small slips that can be made in a function: each mutant differs from it in one place."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPPOSITES = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("any", "all"),
    ("sum", "mean"),
    ("cumsum", "cumprod"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("floor", "ceil"),
    ("log", "log2"),
    ("triu", "tril"),
    ("union", "intersection"),
    ("combinations", "permutations"),
]
_NAMES = {a: b for pair in _OPPOSITES for a, b in (pair, pair[::-1])} | {"prod": "sum", "log1p": "log"}
# Calls that are easily forgotten, and calls whose first two arguments can change places.
_FORGETTABLE = {"abs", "clip", "exp", "log", "log2", "maximum", "minimum", "reversed", "sorted", "sqrt"}
_SYMMETRIC = {"allclose", "betaln", "isclose", "logaddexp", "max", "maximum", "min", "minimum"}


def mutants_of(function: ast.FunctionDef) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each mutant, with a description that does not depend on line numbers. It is valid until the next."""
    function = copy.deepcopy(function)
    neighbours, seen = _neighbours(function), {ast.dump(function)}
    times: Counter[str] = Counter()
    for parents, field, index, node in list(_places(function, ())):
        for variant in _variants(node, neighbours):
            shown = _context(node, parents)
            before = _first_line(shown)
            _put(parents[-1], field, index, ast.fix_missing_locations(ast.copy_location(variant, node)))
            if (dump := ast.dump(function)) not in seen:
                seen.add(dump)
                change = f"{before}  ->  {_first_line(variant if shown is node else shown)}"
                times[change] += 1
                yield change + f"  ({times[change]})" * (times[change] > 1), function
            _put(parents[-1], field, index, node)


def _neighbours(function: ast.FunctionDef) -> dict[str, list[str]]:
    """Names that are bound side by side, as in `for i, j in ...`, are easily taken for each other."""
    neighbours: dict[str, list[str]] = {}
    for node in ast.walk(function):
        match node:
            case ast.arguments():
                names = [argument.arg for argument in node.args]
            case ast.Tuple(elts, ast.Store()):
                names = [each.id for each in elts if isinstance(each, ast.Name) and each.id != "_"]
            case _:
                continue
        for a, b in pairwise(names):
            neighbours.setdefault(a, []).append(b)
            neighbours.setdefault(b, []).append(a)
    return neighbours


def _places(node: Any, above: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], str, int | None, Any]]:
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns") or isinstance(value, ast.arguments):
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST) and not _is_aside(child, node):
                yield (*above, node), field, index, child
                yield from _places(child, (*above, node))


def _is_aside(node: ast.AST, parent: ast.AST) -> bool:
    """Docstrings, what only controls warnings and errors, and a −1 for which any negative number would do."""
    if isinstance(node, ast.UnaryOp) and isinstance(parent, ast.Call):
        return getattr(parent.func, "attr", "") == "reshape"
    return (
        isinstance(node, ast.withitem | ast.Raise | ast.Assert)
        or (isinstance(node, ast.keyword) and node.arg == "strict")
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    )


def _put(parent: Any, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _context(node: ast.AST, parents: tuple[Any, ...]) -> ast.AST:
    """A name or a constant says little alone, so it is shown within what holds it."""
    small = ast.Constant | ast.Name | ast.UnaryOp | ast.keyword | ast.Slice | ast.Tuple
    return next(each for each in (node, *reversed(parents)) if not isinstance(each, small))


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).strip().splitlines()[0]


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without(items: list[Any], index: int) -> list[Any]:
    return items[:index] + items[index + 1 :]


def _variants(node: Any, neighbours: dict[str, list[str]]) -> Iterator[Any]:
    match node:
        case ast.Name(name, ast.Load()):
            yield from (_with(node, id=other) for other in neighbours.get(name, []))
        case ast.BinOp(left, op, right):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield _with(node, left=right, right=left)
        case ast.BoolOp(op, values):
            yield _with(node, op=_OPERATORS[type(op)][0]())
            for rest in (_without(values, i) for i in range(len(values))):
                yield _with(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.Compare(_, ops):
            for i, comparison in enumerate(ops):
                for other in _OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.Subscript(_, ast.Tuple([first, second, *rest]) as index):
            yield _with(node, slice=_with(index, elts=[second, first, *rest]))
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (1, -1) if value + step >= 0)
        case ast.Constant(float(value)) if value == 0 or value > 1e-4:  # a tolerance has no one right value
            yield ast.Constant(2 * value or 1.0)
        case ast.Slice():
            yield from (_with(node, **{end: None}) for end in ("lower", "upper", "step"))
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.comprehension(ifs=ifs):
            yield from (_with(node, ifs=_without(ifs, i)) for i in range(len(ifs)))
        case ast.List(elts, ast.Load()) | ast.Set(elts) if len(elts) > 1:
            yield from (_with(node, elts=_without(elts, i)) for i in range(len(elts)))
        case ast.Call():
            yield from _calls(node)
        case ast.stmt():
            yield from _statements(node)


def _calls(call: ast.Call) -> Iterator[ast.expr]:
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    name, arguments = getattr(call.func, field, ""), call.args
    if name in _NAMES:
        yield _with(call, func=_with(call.func, **{field: _NAMES[name]}))
    if name in _FORGETTABLE and arguments:
        yield arguments[0]
    if name not in _SYMMETRIC:
        for i in range(len(arguments) - 1):
            yield _with(call, args=[*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]])
    for i, keyword in enumerate(call.keywords):
        if keyword.arg in ("axis", "key", "reverse"):
            yield _with(call, keywords=_without(call.keywords, i))


def _statements(statement: ast.stmt) -> Iterator[ast.stmt]:
    match statement:
        case ast.AugAssign(target, op, value):
            yield from (_with(statement, op=other()) for other in _OPERATORS.get(type(op), []))
            yield from (ast.Assign([target], value), ast.Pass())
        case ast.Assign() | ast.Expr() | ast.Delete():
            yield ast.Pass()
        case ast.For():
            for part in ("[1:]", "[:-1]"):  # a loop that misses its first or its last round
                shorter = ast.parse(f"[*({ast.unparse(statement.iter)})]{part}", mode="eval").body
                yield _with(statement, iter=shorter)
        case ast.If():
            yield from (_with(statement, test=ast.Constant(always)) for always in (True, False))
        case ast.While(test, body, orelse):
            if not any(isinstance(each, ast.Break | ast.Continue) for each in ast.walk(statement)):
                yield ast.If(test, body, orelse)
        case ast.Continue():
            yield ast.Break()
        case ast.Break():
            yield ast.Continue()
