import os
import subprocess
import sys
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

from pgmcourse import datasets, graphs, networks, plots, widgets
from pgmcourse.plots import GraphScene, Plate
from pgmcourse.plots.graphs import _factor_graph
from pgmcourse.plots.graphs.compose import compose
from pgmcourse.plots.graphs.shapes import FONT, Arrowhead, Box, Text, bounds

ASIA, ALARM = datasets.load_network("asia"), datasets.load_network("alarm")
SCENES = {
    "alarm": GraphScene(ALARM),
    "moral alarm": GraphScene(graphs.moralize(ALARM.graph)),
    "asia with bars": GraphScene(ASIA, bars=ASIA.marginals()),
    "grid with fill-in": GraphScene(nx.grid_2d_graph(4, 4), dashed=[((1, 0), (1, 3)), ((0, 0), (2, 2))]),
    "complete, in a row": GraphScene(list(combinations(range(5), 2)), {k: (k, 0) for k in range(5)}),
    "long names, too close": GraphScene([("a" * 30, "b")], {"a" * 30: (0, 0), "b": (0.1, 0), "c": (1, 1)}),
    "springs": GraphScene(nx.petersen_graph()),
    "no edges": GraphScene(nx.empty_graph(5)),
}
each_scene = pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)


def corners(shape):
    box = bounds([shape])
    return box.centre + np.array([box.half, -box.half, box.half.conjugate(), -box.half.conjugate()])


def holds(outer, inner):
    return outer.distance(corners(inner)).max() < 0


@each_scene
def test_every_node_is_drawn_holds_its_text_and_touches_no_other(scene):
    nodes = compose(scene).nodes
    assert list(nodes) == list(scene.graph)
    assert all(holds(border, shape) for border, *inside in nodes.values() for shape in inside)
    for (first, *_), (second, *_) in combinations(nodes.values(), 2):
        assert first.distance(np.linspace(first.centre, second.centre)).max() > 0
        assert first.distance(np.array([second.centre])) > min(second.half.real, second.half.imag)


@each_scene
def test_edges_run_from_border_to_border_and_through_no_node(scene):
    drawing = compose(scene)
    for link, (line, *head) in drawing.edges.items():
        tip = head[0].points[0] if head else line.points[-1]
        for node, end in zip(link.edge, (line.points[0], tip), strict=True):
            assert abs(drawing.nodes[node][0].distance(np.array(end))) < 0.01
        assert min(shapes[0].distance(line.points).min() for shapes in drawing.nodes.values()) > -0.01


def test_alarm_can_be_read_on_one_slide():
    ax = Figure(figsize=(10, 5), layout="constrained").subplots()
    plots.draw_graph(ax, ALARM)
    ax.figure.draw_without_rendering()
    assert FONT * ax.bbox.height / np.ptp(ax.get_ylim()) * 72 / ax.figure.dpi > 9


def test_only_the_compelled_edges_of_a_cpdag_have_arrowheads():
    edges = compose(GraphScene(graphs.cpdag(nx.DiGraph(["ab", "bd", "cd"])))).edges
    assert len(edges) == 3
    assert {link.edge for link in edges if isinstance(edges[link][-1], Arrowhead)} == {("b", "d"), ("c", "d")}


def test_marks_restyle_without_moving_anything():
    plain = compose(GraphScene(ASIA))
    marked = compose(GraphScene(ASIA, observed="xray", path=["either", "tub"], dashed=[("tub", "lung")]))
    assert [s[0].centre for s in plain.nodes.values()] == [s[0].centre for s in marked.nodes.values()]
    assert [node for node, shapes in marked.nodes.items() if shapes[0].fill != "#FFFFFF"] == ["xray"]
    [dashed, bold] = [link for link in marked.edges if link not in plain.edges]
    assert (dashed.edge, dashed.arrow, bool(dashed.dashes)) == (("tub", "lung"), False, True)
    assert (bold.edge, bold.arrow) == (("tub", "either"), True)


def test_an_edge_bends_to_its_right():
    [[line, _]] = compose(GraphScene([(0, 1)], {0: (0, 0), 1: (4, 0)}, bend=0.5)).edges.values()
    assert line.points.imag.min() == pytest.approx(-1, abs=0.01)


def test_bars_are_as_long_as_their_probabilities():
    _, *inside = compose(GraphScene(nx.empty_graph(1), bars={0: {"a": 0.25, "b": np.nan}})).nodes[0]
    track, bar, _ = (shape.half.real for shape in inside if isinstance(shape, Box))
    assert bar / track == pytest.approx(0.25)
    assert [shape.text for shape in inside if isinstance(shape, Text)] == ["0", "a", "0.250", "b", "–"]


def test_labels_are_text_unless_maths_is_asked_for():
    plots.draw_graph(Figure().subplots(), [(r"$\nosuch$", "")])
    assert Text(0, "$X_1$", math=True).width < Text(0, "$X_1$").width / 2


def test_plates_nest_and_hold_only_their_own_nodes():
    plates = [Plate(["θ", "z", "w"], "D"), Plate(["z", "w"], "N"), Plate("φ", "K")]
    drawing = compose(GraphScene(["αθ", "θz", "zw", "φw", "βφ"], plates=plates, dots=["α", "β"]))
    topics, words, documents = frames = drawing.plates[:3]
    held = [{node for node, shapes in drawing.nodes.items() if holds(frame, shapes[0])} for frame in frames]
    assert held == [{"φ"}, {"z", "w"}, {"θ", "z", "w"}]
    assert holds(documents, words)
    assert documents.distance(corners(topics)).min() > 0


def test_a_factor_graph_joins_each_square_to_its_scope(monkeypatch):
    pair = ASIA.tables["tub"]
    net, drawn = networks.MarkovNetwork([pair, pair, ASIA.tables["either"]]), []
    plots.draw_factor_graph(Figure().subplots(), net, factor_labels="fgh", observed="tub")
    monkeypatch.setattr(_factor_graph, "draw_graph", lambda _, *a, **k: drawn.append(GraphScene(*a, **k)))
    plots.draw_factor_graph(None, net)
    [scene] = drawn
    assert [set(scene.graph[square]) for square in scene.squares] == [set(f.variables) for f in net.factors]


def test_a_cycle_is_not_twisted():
    places = np.array(list(plots.graph_layout(nx.cycle_graph(4)).values()))
    assert np.linalg.norm(places[0] - places[2]) > 1.3 * np.linalg.norm(places[0] - places[1])


def test_layout_is_silent_and_the_same_in_every_process():
    script = "from pgmcourse import datasets, graphs, plots; g = datasets.load_network('asia').graph\n"
    script += "print(plots.graph_layout(g), plots.graph_layout(graphs.moralize(g)))"
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True
        )
        for seed in "12"
    )
    assert (first.stdout, first.stderr) == (second.stdout, b"")


def test_it_draws_inside_a_figure_explorer():
    figure, ax = widgets.subplots()
    ax.set_axis_off()
    controls = {"n": widgets.slider("n", 0, 6, 3)}
    explorer = widgets.FigureExplorer(
        figure, lambda n: plots.draw_graph(ax, nx.path_graph(n)), controls, alt="A chain."
    )
    pictures = []
    for n in (3, 0, 6, 3):
        explorer.set(n=n)
        assert explorer.error is None
        pictures.append(bytes(explorer.children[1].value))
    assert pictures[0] == pictures[3]
    assert len(set(pictures)) == 3


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"observed": "z"}, "unknown node in observed: 'z'"),
        ({"path": ["a", "c"]}, "no edge between 'a' and 'c'"),
        ({"dashed": [("a", "a")]}, "to itself"),
        ({"bars": {"a": [2, 3]}}, "must be probabilities"),
        ({"positions": {"a": (0, 0)}}, "no place for 'b'"),
        ({"positions": dict.fromkeys("abc", (0, 0))}, "the same position"),
    ],
)
def test_mistakes_are_named(marks, message):
    with pytest.raises(ValueError, match=message):
        plots.draw_graph(Figure().subplots(), nx.path_graph("abc"), **marks)


@pytest.mark.parametrize("n_nodes", [1, 2, 3, 4])
def test_a_few_nodes_with_no_edges_are_drawn(n_nodes):
    ax = Figure().subplots()
    plots.draw_graph(ax, nx.empty_graph(n_nodes, nx.DiGraph))
    ax.figure.draw_without_rendering()
    assert len(ax.collections[0].get_paths()) == 2 * n_nodes  # an outline and a label
