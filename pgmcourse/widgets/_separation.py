"""Widgets of lecture 06: explaining away, and reading independence from a DAG."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._validation import one_or_many
from ..graphs import d_separated
from ..graphs.structure import Node
from ..networks import BayesianNetwork, TooLarge
from ..plots import colors, graph_layout
from ..plots.graphs.scene import Positions
from ..probability import mutual_information, normalize
from ._clicks import node_clicks
from ._controls import choice, slider
from ._figure import FigureExplorer, subplots
from ._graph import GraphExplorer, Scene
from ._paths import CONNECTED, SEPARATED, answer_scene, question_scene

_MOST_ENTRIES = 200_000  # of a joint table that is worked out at each click
_ROUNDING_ERROR = 1e-13  # nats


def explaining_away() -> FigureExplorer:
    """Made-up search results whose relevance and title are independent, until only some are kept."""
    figure, (dots, bars) = subplots(1, 2, figsize=(8, 3.3), width_ratios=(6, 5))
    dots.set(xlim=(-1, 21), ylim=(-1, 21), aspect="equal")
    dots.set_xticks([4.5, 15.5], ["plain title", "catchy title"])
    dots.set_yticks([4.5, 15.5], ["irrelevant", "relevant"])
    dots.tick_params(length=0)
    dots.spines[:].set_visible(False)
    dots.grid(False)
    looks = {
        True: {"color": colors.DATA, "markersize": 5},
        False: {"color": colors.BASELINE, "markersize": 5, "markerfacecolor": "white"},
    }
    dots.plot([], [], "o", label="clicked", **looks[True])
    dots.plot([], [], "o", label="not clicked", **looks[False])
    dots.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, borderaxespad=0, handletextpad=0)
    bars.set(xlim=(-0.6, 1.6), ylim=(0, 1.02), ylabel="share that is relevant")
    bars.set_xticks([0, 1], ["plain title", "catchy title"])
    place = np.arange(100)

    def draw(keep: str, neither: int) -> str:
        clicks = np.array([[neither, 40], [60, 80]])  # of 100, by [relevant, catchy]
        kinds = {"all results": (True, False), "clicked": (True,), "not clicked": (False,)}[keep]
        for (relevant, catchy), count in np.ndenumerate(clicks):
            for clicked in kinds:
                shown = place[:count] if clicked else place[count:]
                dots.plot(11 * catchy + shown % 10, 11 * relevant + shown // 10, "o", **looks[clicked])
        kept = np.sum([clicks if clicked else 100 - clicks for clicked in kinds], axis=0)
        totals = kept.sum(axis=0)
        shares = kept[1] / totals
        bars.bar([0, 1], shares, width=0.6, color=colors.POSTERIOR)
        plain, catchy_ones = (f"{kept[1, y]} of {totals[y]} ({shares[y]:.2f})" for y in (0, 1))
        return (
            f"Relevant: {plain} with a plain title, {catchy_ones} with a catchy one. "
            f"Mutual information of relevance and title: {_nats(mutual_information(normalize(kept)))}."
        )

    controls = {
        "keep": choice("keep", ["all results", "clicked", "not clicked"]),
        "neither": slider("clicks if neither", 0, 40, value=10, step=5),
    }
    alt = "Four hundred search results by relevance, title and click, beside the shares that are relevant."
    stops = [("all results", 10), ("clicked", 10), ("not clicked", 10), ("clicked", 30), ("clicked", 40)]
    tour = [{"keep": keep, "neither": neither} for keep, neither in stops]
    return FigureExplorer(figure, draw, controls, main="keep", tour=tour, alt=alt)


def d_separation_explorer(
    network: BayesianNetwork,
    x: Node = None,
    y: Node = None,
    given: Any = (),
    *,
    positions: Positions | None = None,
    tour: Iterable[Node] = (),
    figsize: tuple[float, float] = (8, 3.2),
) -> GraphExplorer:
    """Click nodes to observe them, and see the paths between two ends, the verdict and I(x; y | observed).

    The ends start at `x` and `y`, or else at the first and last variable, with `given` observed. A slide
    steps through the clicks of `tour`.

    >>> from pgmcourse.datasets import load_network
    >>> explorer = d_separation_explorer(load_network("asia"), "tub", "lung")
    >>> explorer.click("xray")
    >>> explorer.scene.path
    ('tub', 'either', 'lung')
    """
    if not isinstance(network, BayesianNetwork):
        raise TypeError(f"network must be a BayesianNetwork, but got {type(network).__name__}")
    graph, nodes, clicks = network.graph, network.variables, list(tour)
    if len(nodes) < 2:
        raise ValueError("network must have two variables or more")
    start = [end for end in (x, y) if end is not None]
    others = [node for node in nodes if node not in one_or_many(start, graph, "end")]
    x, y = others[0] if x is None else x, others[-1] if y is None else y
    places = positions or graph_layout(graph)

    def draw(x: Node, y: Node, observed: tuple[Node, ...]) -> Scene:
        seen = [node for node in observed if node not in (x, y)]
        if x == y:
            return question_scene(graph, places, x, y, seen, "Choose two different ends.")
        verdict = SEPARATED if d_separated(graph, x, y, seen) else CONNECTED
        condition = f" | {', '.join(map(str, seen))}" if seen else ""
        nats = _information(network, x, y, seen)
        measured = "needs too large a table" if nats is None else f"= {_nats(nats)}"
        if verdict == CONNECTED and nats is not None and nats < _ROUNDING_ERROR:
            measured += " all the same: the tables hold an independence that the graph does not show"
        return answer_scene(
            graph, places, x, y, seen, f"They are {verdict}. I({x}; {y}{condition}) {measured}."
        )

    options = [(str(node), node) for node in nodes]
    controls = {
        "x": choice("one end", options, x),
        "y": choice("other end", options, y),
        "observed": node_clicks("observed", one_or_many(given, graph, "node in given")),
    }

    def unobserve(change: Any) -> None:
        clicked = controls["observed"]
        clicked.value = tuple(node for node in clicked.value if node != change.new)

    # Otherwise a node would stay clicked while it is an end, and be shaded again when the end moves on.
    for end in ("x", "y"):
        controls[end].observe(unobserve, "value")
    alt = "A network whose nodes can be observed, with the active and blocked paths between two ends."
    main = "observed" if clicks else None
    return GraphExplorer(draw, controls, alt=alt, figsize=figsize, main=main, tour=clicks)


def _information(network: BayesianNetwork, x: Node, y: Node, given: Sequence[Node]) -> float | None:
    """I(x; y | given), or None if it would take too long."""
    sizes = [len(network.states[node]) for node in (x, y, *given)]
    if math.prod(sizes) > _MOST_ENTRIES:
        return None
    try:
        joint = network.posterior([x, y, *given], max_entries=20 * _MOST_ENTRIES).to_numpy()
    except TooLarge:
        return None
    # I(X; Y, Z) − I(X; Z) needs no loop over the states of Z, of which there may be thousands.
    without_y = joint.reshape(*sizes[:2], -1).sum(axis=1)
    return mutual_information(joint.reshape(sizes[0], -1)) - mutual_information(without_y)


def _nats(value: float) -> str:
    if value < _ROUNDING_ERROR:
        return "0"
    return f"{np.format_float_positional(value, precision=2, fractional=False, trim='-')} nats"
