"""Confidence on edges, and graphs of many long names."""

from itertools import combinations, product

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pgmcourse import datasets, graphs, plots
from pgmcourse.plots import GraphScene
from pgmcourse.plots.display import SHARPNESS, smallest_text
from pgmcourse.plots.graphs import paint
from pgmcourse.plots.graphs._readable import readable
from pgmcourse.plots.graphs.compose import compose
from pgmcourse.plots.graphs.shapes import Text, bounds

STARTS = ["days_since_last", "amount_of_largest", "number_of_late", "share_of_disputed", "monthly_average"]
ENDS = ["payment", "withdrawal", "application", "transfer", "purchase", "overdraft"]
NAMES = [f"{start}_{end}" for start, end in product(STARTS, ENDS)]


def random_dag(n_edges, seed):
    graph, pairs = nx.empty_graph(NAMES, nx.DiGraph), list(combinations(NAMES, 2))
    graph.add_edges_from(pairs[k] for k in np.random.default_rng(seed).choice(len(pairs), n_edges, False))
    return graph


GRAPHS = {
    "sparse": random_dag(18, 0),
    "dense": random_dag(50, 1),
    "star": nx.DiGraph((NAMES[0], name) for name in NAMES[1:]),
    "CPDAG": graphs.cpdag(random_dag(30, 2)),
    "undirected": random_dag(35, 3).to_undirected(),
}


def apart(first, second):
    offset, reach = first.centre - second.centre, first.half + second.half
    return abs(offset.real) >= reach.real or abs(offset.imag) >= reach.imag


def drawn(monkeypatch, graph, style=True, **marks):
    """A figure of the default size, and the shapes that were painted on it."""
    painted, original = [], paint.paint
    monkeypatch.setattr(paint, "paint", lambda ax, *rest: (painted.append(rest[0]), original(ax, *rest)))
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        if style:
            plots.use_style()
        figure = Figure()
        plots.draw_graph(ax := figure.subplots(), graph, **marks)
        ax.set_title("A title")
    figure.draw_without_rendering()
    return figure, painted[0]


@pytest.mark.parametrize(("name", "style"), [(name, name != "sparse") for name in GRAPHS])
def test_thirty_long_names_can_be_read(monkeypatch, name, style):
    graph = GRAPHS[name]
    confidence = dict(zip(graph.edges, np.linspace(0, 1, len(graph.edges)), strict=True))
    figure, drawing = drawn(monkeypatch, graph, style, confidence=confidence)
    assert figure.bbox.width <= 800  # so a notebook shows it at its own size
    assert smallest_text(figure) / SHARPNESS >= 11
    assert ["".join(line.text for line in lines) for _, *lines in drawing.nodes.values()] == list(graph)
    borders = [shapes[0] for shapes in drawing.nodes.values()]
    numbers = [bounds([shapes[-1]]) for shapes in drawing.edges.values() if isinstance(shapes[-1], Text)]
    assert len(numbers) > len(drawing.edges) / 2
    assert all(apart(*pair) for pair in combinations(borders + numbers, 2))
    for border, *lines in drawing.nodes.values():
        ink = np.concatenate([line.outline().to_polygons()[k] for line in lines for k in (0, -1)])
        assert border.distance(ink @ [1, 1j]).max() < 0
    for link, (line, *_) in drawing.edges.items():
        assert min(border.distance(line.points).min() for border in borders) > -0.02
        assert abs(drawing.nodes[link.edge[0]][0].distance(line.points[0])) < 0.02


def test_a_graph_that_fits_is_left_as_it_is(monkeypatch):
    asia = datasets.load_network("asia")
    figure, drawing = drawn(monkeypatch, asia)
    assert figure.get_size_inches().tolist() == [8, 3.4]
    assert drawing.nodes == compose(GraphScene(asia)).nodes


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("days_since_last_payment", ["days_since_", "last_payment"]),
        ("DaysSinceLastPayment", ["DaysSince", "LastPayment"]),
        ("Income per head (1.5 k)", ["Income per ", "head (1.5 k)"]),
        ("x" * 30, ["x" * 12, "x" * 18]),
        ("", [""]),
    ],
)
def test_names_are_wrapped_between_words(name, lines):
    assert GraphScene([(name, "b")], wrap=12).lines(name) == lines


def test_confidence_sets_the_width_the_shade_and_the_number():
    given = pd.Series({("a", "b"): 0.9, ("b", "a"): 0.1, ("a", "c"): 0.25, ("c", "d"): 0.3, ("d", "c"): 0.6})
    edges = compose(GraphScene(nx.DiGraph(["ab", "ac", "cd", "dc"]), confidence=given)).edges
    shapes = {"".join(sorted(link.edge)): shapes for link, shapes in edges.items()}
    assert {edge: own[-1].text for edge, own in shapes.items()} == {"ab": "0.90", "ac": "0.25", "cd": "0.60"}
    weak, middle, strong = (shapes[edge][0] for edge in ("ac", "cd", "ab"))
    assert weak.width < middle.width < strong.width
    assert weak.color > middle.color > strong.color


@pytest.mark.parametrize(
    ("confidence", "message"),
    [
        ({("a", "b"): 87}, "confidence must"),
        ({("a", "b"): np.nan}, "confidence must"),
        ({("b", "a"): 0.5}, r"no number for the edge \('a', 'b'\)"),
        ({"a": 0.5}, r"from \(parent, child\)"),
        ([0.5], "a dict or a Series"),
    ],
)
def test_bad_confidence_is_refused(confidence, message):
    with pytest.raises((ValueError, TypeError), match=message):
        GraphScene([("a", "b")], confidence=confidence)


def test_no_edge_runs_behind_a_node_in_a_wide_figure():
    drawing, _ = readable(GraphScene(GRAPHS["dense"]), 2000 + 800j)
    for link, (line, *_) in drawing.edges.items():
        others = [shapes[0] for node, shapes in drawing.nodes.items() if node not in link.edge]
        assert min(border.distance(line.points).min() for border in others) >= 0
