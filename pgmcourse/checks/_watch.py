"""Notice when an answer has a library, or the course's own solution, do its task."""

import contextlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from types import CodeType, FrameType
from typing import Any

from .notebook import SET_MODULES

_MONITORING: Any = getattr(sys, "monitoring", None)
_SPARE_TOOLS = (3, 4)  # the ids that are not set aside for debuggers, coverage and the like

_Look = Callable[[FrameType], bool]  # given a call; says whether later calls of that code need a look too

# These answer another question than any task's, though they use a giveaway on the way. What they call is
# their own affair. A task can still name one of them as a giveaway.
BYSTANDERS = frozenset(
    {
        "networkx.algorithms.bridges.bridges",
        "networkx.algorithms.components.connected.is_connected",
        "networkx.algorithms.components.connected.number_connected_components",
        "networkx.algorithms.components.semiconnected.is_semiconnected",
        "networkx.algorithms.dag.antichains",
        "networkx.algorithms.dag.dag_longest_path",
        "networkx.algorithms.dag.has_cycle",
        "networkx.algorithms.dag.is_directed_acyclic_graph",
        "networkx.algorithms.dag.transitive_closure_dag",
        "networkx.algorithms.tree.recognition.is_forest",
    }
)


def watching(giveaways: Sequence[str], borrowed: list[str]) -> contextlib.AbstractContextManager[None]:
    """Add to `borrowed` the giveaways that are called, under whatever name, and any use of the solutions."""
    # By id, since the hash of a code object is worked out afresh from all its contents.
    watched = {id(code): name for name in giveaways for code in _code_of(name)}

    def look_at(frame: FrameType) -> bool:
        if name := watched.get(id(frame.f_code)):
            if _is_for_a_bystander(frame):
                return True
        elif str(frame.f_globals.get("__name__")).startswith(SET_MODULES):
            name = "the course's own solution"
        if name:
            borrowed.append(name)
        return False

    free = [tool for tool in _SPARE_TOOLS if _MONITORING and _MONITORING.get_tool(tool) is None]
    return _monitoring(look_at, free[0]) if free else _tracing(look_at)


@contextlib.contextmanager
def _monitoring(look_at: _Look, tool: int) -> Iterator[None]:
    """From Python 3.12, code that has been looked at runs at full speed."""
    start = _MONITORING.events.PY_START

    def on_start(_code: CodeType, _offset: int) -> Any:
        return None if look_at(sys._getframe(1)) else _MONITORING.DISABLE

    _MONITORING.use_tool_id(tool, "pgmcourse")
    try:
        _MONITORING.register_callback(tool, start, on_start)
        _MONITORING.restart_events()  # what one task allowed, the next may not
        _MONITORING.set_events(tool, start)
        yield
    finally:
        _MONITORING.set_events(tool, 0)
        _MONITORING.register_callback(tool, start, None)
        _MONITORING.free_tool_id(tool)


@contextlib.contextmanager
def _tracing(look_at: _Look) -> Iterator[None]:
    settled: dict[int, CodeType] = {}  # holding the code keeps its id from being used again

    def on_call(frame: FrameType, _event: str, _argument: Any) -> None:
        frame.f_trace_lines = False
        if id(frame.f_code) not in settled and not look_at(frame):
            settled[id(frame.f_code)] = frame.f_code

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)


@cache
def _code_of(dotted_name: str) -> list[CodeType]:
    found = pkgutil.resolve_name(dotted_name)
    functions = filter(inspect.isfunction, vars(found).values()) if inspect.isclass(found) else [found]
    return [inspect.unwrap(function).__code__ for function in functions]


def _is_for_a_bystander(frame: FrameType) -> bool:
    caller = frame.f_back
    while caller and f"{caller.f_globals.get('__name__')}.{caller.f_code.co_qualname}" not in BYSTANDERS:
        caller = caller.f_back
    return caller is not None
