"""Numbers, tables and graphs as a question's text shows them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np

_STEP_X, _STEP_Y, _RADIUS, _MARGIN = 96, 72, 15, 18


def shown(value: Any) -> str:
    """A short decimal in full, any other to three or four figures, and a list with commas."""
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(shown, value))
    if not isinstance(value, float):
        return str(value)
    number = round(float(value), 10) + 0.0  # the same on every machine, and never -0
    if number != round(number, 5):
        return f"{number:.{max(3, 2 - math.floor(math.log10(abs(number))))}f}"
    return f"{number:.5f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    """A number as a factor or after a sign."""
    return f"({shown(value)})" if round(value, 10) < 0 else shown(value)


def joined(values: Iterable[Any], sign: str) -> str:
    return f" {sign} ".join(map(shown, values))


def braces(names: Iterable[str]) -> str:
    return rf"\{{{listed}\}}" if (listed := ", ".join(sorted(names))) else r"\varnothing"


def conditional(node: str, given: Iterable[str]) -> str:
    return rf"p({node} \mid {listed})" if (listed := ", ".join(sorted(given))) else f"p({node})"


def route(dag: nx.DiGraph, path: Sequence[str]) -> str:
    steps = (rf"\to {b}" if dag.has_edge(a, b) else rf"\leftarrow {b}" for a, b in nx.utils.pairwise(path))
    return " ".join([path[0], *steps])


def matrix(rows: Iterable[Iterable[float]]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(joined(row, "&amp;") for row in rows) + r"\end{pmatrix}"


def table(corner: str, columns: Iterable[Any], labels: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    head = "".join(f"<th>{shown(column)}</th>" for column in [corner, *columns])
    body = "".join(
        f"<tr><th>{shown(label)}</th>"
        + "".join(f"<td>{shown(cell).replace('-', '−')}</td>" for cell in row)
        + "</tr>"
        for label, row in zip(labels, rows, strict=True)
    )
    return f"<table><tr>{head}</tr>{body}</table>"


def picture(graph: nx.Graph, shaded: Iterable[str] = ()) -> str:
    """Black on white. An edge that runs both ways has no arrowhead, and one with a `cost` shows it."""
    at = {v: complex(_MARGIN + x * _STEP_X, _MARGIN + y * _STEP_Y) for v, (x, y) in graph.nodes(data="at")}
    marks, words = [], []
    for a, b, cost in sorted(graph.edges(data="cost")):
        arrow = not graph.has_edge(b, a)
        if not arrow and a > b and graph.is_directed():
            continue  # drawn already, from its other end
        along = (at[b] - at[a]) / abs(at[b] - at[a])
        marks.append(f'<polyline points="{_points(at[a], at[b])}"/>')
        if arrow:
            tip = at[b] - _RADIUS * along
            corners = _points(tip, tip - (11 + 4j) * along, tip - (11 - 4j) * along)
            marks.append(f'<polygon points="{corners}"/>')
        if cost is not None:
            marks.append(_disc((at[a] + at[b]) / 2, str(cost), "cost", 9))
        words.append(f"{a} {'to' if arrow else 'with'} {b}" + ("" if cost is None else f" at cost {cost}"))
    marks += [_disc(place, v, "seen" if v in shaded else "node", _RADIUS) for v, place in at.items()]
    width = max(place.real for place in at.values()) + _MARGIN
    height = max(place.imag for place in at.values()) + _MARGIN
    return (
        f'<svg class="graph" role="img" aria-label="A graph: {", ".join(words)}" width="{width:.0f}" '
        f'height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}">{"".join(marks)}</svg>'
    )


def _points(*places: complex) -> str:
    return " ".join(f"{place.real:.1f},{place.imag:.1f}" for place in places)


def _disc(place: complex, label: str, kind: str, radius: int) -> str:
    x, y = f"{place.real:.0f}", f"{place.imag:.0f}"
    return (
        f'<g class="{kind}"><circle cx="{x}" cy="{y}" r="{radius}"/><text x="{x}" y="{y}">{label}</text></g>'
    )
