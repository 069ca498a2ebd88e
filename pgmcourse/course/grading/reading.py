"""What can be learned from a notebook without running it: its set, the cells worth running, its oddities."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePath
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from ...checks.catalogue import OWN_SETS, course_set_names, id_of_set, set_names, tasks_of
from ...checks.tasks import Task
from .._content import content_root
from .._errors import CourseError
from .._files import read_notebook_json
from .own_sets import OPENING_CELL

Cells = dict[int, str]  # sources, by the cell's number among all cells, from 1

_MAX_PARSED = 200_000  # characters; a longer cell is pasted data, and is run without being studied
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_PATCH = re.compile(r"""(^|[;.])[ \t]*check *=[^=]|^def +check\b|setattr\(.*["']check["']""", re.MULTILINE)
_SHELL = re.compile(
    r"^[ \t]*((\w+ *= *)?!!?[a-z]|%(pip|conda|mamba|uv|%?sx|%bash|%sh|%script)\b)", re.MULTILINE
)
_ONLY_A_CHECK = re.compile(r"""check\( *["'][\w.-]+["'](, *\w+)? *\)""")
_SELF_MARK = re.compile(r"(# *)?mark_yourself\([^\n]*")
BLANK_VALUE, BLANK_TEXT = "# YOUR ANSWER HERE", "YOUR ANSWER HERE"
_BLANKS = re.compile(f"# YOUR CODE HERE|{BLANK_VALUE}")


def find_set(wanted: str) -> str:
    """A set's full name, from its number, its name or its file's."""
    stem, numbered = PurePath(wanted.strip()).stem.lower(), course_set_names()
    for name in OWN_SETS:
        if stem == name.lower():
            return name
    for name in numbered:
        if stem.zfill(2) in (name, name[:2], name[3:]):
            return name
    own = f"one of {', '.join(OWN_SETS)}" if OWN_SETS else "pass --sets for a set of your own"
    raise CourseError(
        f"there is no set {wanted!r}: give its number, from {numbered[0][:2]} to {numbered[-1][:2]}, or {own}"
    )


def recognise(code: str) -> list[str]:
    """The exercise sets that a notebook answers, judged by the task ids and functions in its code."""
    quoted = set(re.findall(r"""["']([\w-]{1,60}\.\w+)["']""", code))
    defined = set(re.findall(r"^def +(\w+)", code, re.MULTILINE))
    prefixes = {task_id.partition(".")[0] for task_id in quoted}
    evidence: dict[str, tuple[int, int]] = {}
    # Loading every set takes seconds, so the ids narrow the search if there are any.
    for name in [name for name in set_names() if id_of_set(name) in prefixes] or set_names():
        tasks = tasks_of(name)
        ids, functions = sum(task.id in quoted for task in tasks), sum(task.name in defined for task in tasks)
        # A lecture may well define one function with the name of a task.
        if ids or functions >= 2:
            evidence[name] = (ids + functions, ids)
    likeliest = sorted(evidence, key=evidence.__getitem__, reverse=True)
    # Any further set must have an answer with its check, not just a function that was copied over to help.
    further = [n for n in likeliest[1:] if any(t.id in quoted and t.name in defined for t in tasks_of(n))]
    return [*likeliest[:1], *further]


@cache
def released_cells(exercise: str) -> list[str]:
    """The code of the blank exercise set. Its first cell is the imports."""
    own = OWN_SETS.get(exercise)
    path = (own.path.parents[1] if own and own.path else content_root()) / "exercises" / f"{exercise}.ipynb"
    cells = read_notebook_json(path)["cells"] if path.is_file() else []
    sources = [cell["source"].strip() for cell in cells if cell["cell_type"] == "code"]
    return [source for source in sources if not OPENING_CELL.fullmatch(source)]


@dataclass(frozen=True)
class Script:
    """A student's notebook: its code, its other cells, and the text of its stored outputs."""

    code: Cells
    prose: Cells
    printed: str

    @classmethod
    def of(cls, cells: list[dict[str, Any]]) -> "Script":
        code = {n: cell["source"] for n, cell in enumerate(cells, 1) if cell["cell_type"] == "code"}
        prose = {n: cell["source"] for n, cell in enumerate(cells, 1) if n not in code}
        checks = [cells[n - 1].get("outputs") for n, source in code.items() if "check" in source]
        return cls(code, prose, " ".join(re.findall(r"✓ \w+", repr(checks))))

    def exercises(self) -> list[str]:
        """Text cells are a last resort, for a notebook whose answers have all been turned into text."""
        everything = "\n".join([*self.code.values(), *self.prose.values()])
        return recognise("\n".join(self.code.values())) or recognise(everything)

    def unknown_own_set(self) -> str | None:
        """The instructor's own set that this answers, if it was not loaded and no known set is checked."""
        checked = re.findall(
            r"""^check\( *["']([\w-]{1,60})\.\w+["']""", "\n".join(self.code.values()), re.MULTILINE
        )
        is_known = any(id_of_set(name) in checked for name in set_names())
        return next((name for name in checked if not is_known and not re.fullmatch(r"\d\d", name)), None)

    def answer_cells(self, task: Task) -> list[int]:
        if task.kind == "function":
            return sorted(n for name in self.names_of(task) for n in _defining(name, self.code))
        names = set(self.names_of(task)) if task.kind != "written" else set()
        assigns = rf"^({'|'.join(names)}) *=[^=]"  # a cell with a syntax error binds nothing
        return [
            n
            for n, source in self.code.items()
            if names and (self.binds(n, names) or re.search(assigns, source, re.MULTILINE))
        ]

    def names_behind(self, task: Task, cells: Cells) -> set[str]:
        """The names that its answer may depend on, by way of any of these cells."""
        names, size = set(self.names_of(task)), 0
        while len(names) > size:
            size = len(names)
            for number, source in cells.items():
                if self.binds(number, names):
                    names |= _globals(source, bound=False)
        return names

    def binds(self, number: int, names: set[str]) -> bool:
        return bool(names & _globals(self.code[number], bound=True))

    def names_of(self, task: Task) -> list[str]:
        """The task's own name, and any other under which a function is handed to its check."""
        handed_in = rf"""^[ \t]*check\( *["']{re.escape(task.id)}["'], *(\w+) *\)"""
        others = re.findall(handed_in, "\n".join(self.code.values()), re.MULTILINE)
        return list(dict.fromkeys([task.name, *others[-1:]]))

    def has_check(self, task: Task) -> bool:
        call = rf"""^[^#\n]*check\(\s*["']{re.escape(task.id)}["']"""
        return any(re.search(call, source, re.MULTILINE) for source in self.code.values())

    def only_checks(self, number: int) -> bool:
        return bool(_ONLY_A_CHECK.fullmatch(self.code[number].strip()))

    def text_cells(self, task: Task) -> list[int]:
        if task.kind == "function":
            return _defining(task.name, self.prose)
        assigns = rf"^{task.name} *=[^=]"
        return [
            n for n, text in self.prose.items() if re.match(assigns, text.strip()) and task.kind != "written"
        ]

    def shows_a_pass(self, task: Task) -> bool:
        return task.name in self.printed.split()

    def cells_to_run(self, exercises: list[str]) -> Cells:
        """All but blank copies of answered cells, and the course's own closing examples."""
        tasks = [task for name in exercises for task in tasks_of(name)]
        released = {source for name in exercises for source in released_cells(name)[1:]}
        idle = {f'# hint("{task.id}")' for task in tasks} | {""}
        cells = {n: source for n, source in self.code.items() if source.strip() not in idle}
        cells = {n: s for n, s in cells.items() if not (OPENING_CELL.fullmatch(s.strip()) or marks_itself(s))}
        for task in tasks:
            blanks = [n for n in self.answer_cells(task) if _is_blank(self.code[n])]
            if len(blanks) < len(self.answer_cells(task)):
                cells = {n: source for n, source in cells.items() if n not in blanks}
        examples = {
            n: s
            for n, s in cells.items()
            if s.strip() in released and not _BLANKS.search(s) and not self.only_checks(n)
        }
        own = {n: source for n, source in cells.items() if n not in examples}
        offered = {name for source in examples.values() for name in _globals(source, bound=True)}
        offered -= {name for source in own.values() for name in _globals(source, bound=True)}
        needed = any(offered & _globals(source, bound=False) for source in own.values())
        return cells if needed else own

    def oddities(self, tasks: list[Task]) -> Iterator[str]:
        for task in tasks:
            if task.kind == "function" and len(cells := _defining(task.name, self.code)) > 1:
                yield f"{task.name} is defined in {len(cells)} cells: any that is checked, or last, counts"
            for other in self.names_of(task)[1:]:
                yield f"{other} is taken for {task.name}, since it is handed to that check"
        for number, source in self.code.items():
            if _PATCH.search(source):
                yield f"cell {number} replaces check, which earns nothing: the grader calls the answers"
            if _SHELL.search(source):
                yield f"cell {number} has a shell command, which was not run"


def marks_itself(source: str) -> bool:
    """Whether a cell holds only a learner's call of `mark_yourself`, which is no part of their answer."""
    return bool(_SELF_MARK.fullmatch(source.strip()))


def definitions_in(source: str) -> str:
    """A cell's imports, functions and classes, and its assignments that call nothing."""
    kept = []
    for statement in _statements(source):
        plain = isinstance(statement, ast.Assign) and not any(
            isinstance(n, ast.Call) for n in ast.walk(statement)
        )
        if isinstance(statement, _DEFINITIONS) or plain:
            kept.append(ast.unparse(statement))
    return "\n".join(kept)


def modules_in(sources: list[str]) -> list[str]:
    """The dotted names that these cells import."""
    names = []
    for statement in (statement for source in sources for statement in _statements(source)):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            package = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
            names += [package + each.name for each in statement.names]
    return names


def rebinds_after(number: int, cells: Cells) -> bool:
    """Whether a later cell gives a new meaning to any name that the cells up to this one know."""
    earlier, later = (
        [source for n, source in cells.items() if (n > number) == side] for side in (False, True)
    )
    known = {name for source in earlier for bound in (False, True) for name in _globals(source, bound=bound)}
    return any(known & _globals(source, bound=True) for source in later)


def _defining(name: str, cells: Cells) -> list[int]:
    return [n for n, source in cells.items() if re.search(rf"^[ \t]*def +{name}\b", source, re.MULTILINE)]


def _is_blank(source: str) -> bool:
    """Whether the cell is one function that does nothing but raise, or gives a name the value `...`."""
    match _statements(source):
        case [ast.Assign(value=ast.Constant(value=value))]:
            return value is ...
        case [ast.FunctionDef(body=[ast.Raise()] | [ast.Expr(value=ast.Constant()), ast.Raise()])]:
            return True
    return False


@lru_cache(maxsize=1024)  # a class shares most of its cells
def _statements(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(_as_python(source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


@lru_cache(maxsize=1024)
def _globals(source: str, *, bound: bool) -> set[str]:
    """The notebook-wide names that a cell binds, or that it uses. If it cannot be parsed, it may use any."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(_as_python(source), "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set() if bound else set(re.findall(r"\w+", source))
    if bound:
        return {
            each.get_name() for each in tables[0].get_symbols() if each.is_assigned() or each.is_imported()
        }
    for table in tables:
        tables += table.get_children()
    return {each.get_name() for table in tables for each in table.get_symbols() if each.is_global()}


def _as_python(source: str) -> str:
    if len(source) > _MAX_PARSED:
        raise ValueError("too long to study")
    try:
        return TransformerManager().transform_cell(source)
    except Exception as error:  # IPython raises several types for a cell that it cannot read
        raise ValueError(error) from None
