"""Widgets of lecture 13: a threshold on mutual information, three scores, and the climb among DAGs."""

from functools import cache
from itertools import chain, combinations

import networkx as nx
import numpy as np
from matplotlib.collections import PolyCollection

from ..._validation import Floats
from ...datasets import load_network, load_th_information
from ...networks import (
    BayesianNetwork,
    Climb,
    bic_score,
    cpdag_differences,
    hill_climb_steps,
    threshold_graph,
)
from ...networks.learning.scores import FamilyScores, Score
from ...networks.records import Records
from ...plots import colors, draw_graph, format_amount
from .. import FigureExplorer, choice, log_slider, slider, subplots, toggle
from .._controls import slider_up_to
from ._shared import TRUTH_LINE

_TH_PLACES = {"A": (0, 1.3), "L": (1, 2.6), "T": (2.6, 2.6), "C": (3.6, 1.3), "R": (2.6, 0), "B": (1, 0)}

# One DAG from each equivalence class on three nodes, under the name of its CPDAG.
_CLASSES = {
    "no edges": "",
    "X – Y": "XY",
    "Y – Z": "YZ",
    "X – Z": "XZ",
    "X – Y – Z": "XY YZ",
    "Y – X – Z": "XY XZ",
    "X – Z – Y": "XZ ZY",
    "X → Y ← Z": "XY ZY",
    "Y → X ← Z": "YX ZX",
    "X → Z ← Y": "XZ YZ",
    "complete": "XY XZ YZ",
}
_TRUTHS = {"chain": "X – Y – Z", "collider": "X → Y ← Z", "independent": "no edges"}
_SCORES: dict[str, Score] = {"likelihood": "likelihood", "BIC": "bic", "BDeu": "bdeu"}
_BITS = dict.fromkeys("XYZ", (0, 1))
_MOST_ROWS = 5000

_ASIA_PLACES = {
    "asia": (0, 3),
    "smoke": (2.9, 3),
    "tub": (0, 2),
    "lung": (1.9, 2),
    "bronc": (3.9, 2),
    "either": (0.95, 1),
    "xray": (0, 0),
    "dysp": (2.9, 0),
}


def information_threshold() -> FigureExplorer:
    """The printed mutual information of the "th" features, and the graph that a threshold makes of it."""
    information = load_th_information().information
    names = list(information)
    figure, (table, picture) = subplots(1, 2, figsize=(8, 2.8), width_ratios=(4, 5))
    table.set(xlim=(-0.55, 4.55), ylim=(5.55, 0.45), title="mutual information (nats)")
    table.set_xticks(range(5), names[:-1], size=12)
    table.set_yticks(range(1, 6), names[1:], size=12)
    table.tick_params(length=0)
    table.spines[:].set_visible(False)
    for (column, a), (row, b) in combinations(enumerate(names), 2):
        table.text(column, row, f"{information.loc[a, b]:g}", ha="center", va="center", size=12)
    picture.set_axis_off()
    square = 0.46 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])

    def draw(threshold: float) -> str:
        graph = threshold_graph(information, round(threshold, 2))
        kept = [square + sorted(map(names.index, edge)) for edge in graph.edges]
        table.add_collection(PolyCollection(kept, color=colors.MODEL, alpha=0.25, linewidth=0))
        draw_graph(picture, graph, _TH_PLACES, edge_colors=dict.fromkeys(graph.edges, colors.MODEL))
        pieces = nx.number_connected_components(graph)
        shape = "all six features are connected" if pieces == 1 else f"the graph is in {pieces} pieces"
        loops = "is no loop" if nx.is_forest(graph) else "are loops"
        return f"With {len(kept)} of the 15 edges, {shape}. There {loops}."

    controls = {"threshold": slider("threshold", 0.01, 0.09, value=0.05, step=0.01)}
    alt = "A table of mutual information between six features, and a graph of the pairs above a threshold."
    return FigureExplorer(figure, draw, controls, main="threshold", alt=alt)


def three_scores() -> FigureExplorer:
    """Every equivalence class on three simulated variables, under the likelihood, BIC and BDeu scores."""
    samples = {
        truth: _made_up_network(name).sample(_MOST_ROWS, random_state=0) for truth, name in _TRUTHS.items()
    }
    names, places = list(_CLASSES), np.arange(len(_CLASSES))

    families = [[(node, tuple(sorted(own))) for node, own in _dag(name).pred.items()] for name in names]

    @cache
    def gaps(truth: str, size: int, score: Score) -> Floats:
        scores = FamilyScores(Records(samples[truth][:size], states=_BITS), score, strength=1)
        terms = {family: scores.of(*family) for family in set(chain(*families))}
        totals = np.array([sum(terms[family] for family in own) for own in families])
        return (totals.max() - totals).round(9)

    figure, axes = subplots(1, 3, sharey=True, figsize=(8, 3.6))
    axes[0].set_yticks(places, names)
    for ax, title in zip(axes, _SCORES, strict=True):
        ax.set_xscale("symlog", linthresh=1, linscale=0.7)
        ax.set(xlim=(-0.4, 2500), ylim=(len(names) - 0.4, -0.6), title=title)
        ax.set_xticks([0, 1, 10, 100, 1000], ["0", "1", "10", "100", "1,000"])
        ax.minorticks_off()
    axes[1].set_xlabel("nats below the best graph (the truth is shaded)")

    def draw(size: int, truth: str) -> str:
        true_place, verdicts = names.index(_TRUTHS[truth]), []
        for ax, (title, score) in zip(axes, _SCORES.items(), strict=True):
            gap = gaps(truth, size, score)
            best = int(gap.argmin())
            ax.axhspan(true_place - 0.5, true_place + 0.5, color=colors.BASELINE, alpha=0.25, linewidth=0)
            ax.hlines(places, 0, gap, color=colors.DATA, linewidth=5)
            ax.plot(0, best, "o", color=colors.MODEL if best == true_place else colors.FAILURE, markersize=9)
            verdicts.append(f"{title}: {names[best]}")
        return f"Best by {'; '.join(verdicts)}."

    controls = {"size": log_slider("rows N", 10, _MOST_ROWS, value=1000), "truth": choice("truth", _TRUTHS)}
    alt = "Bars show how far each of eleven classes of graphs falls below the best, under three scores."
    return FigureExplorer(figure, draw, controls, main="size", alt=alt)


def _dag(name: str) -> nx.DiGraph:
    graph = nx.empty_graph("XYZ", nx.DiGraph)
    graph.add_edges_from(map(tuple, _CLASSES[name].split()))
    return graph


def _made_up_network(name: str) -> BayesianNetwork:
    """Binary variables, each more likely to be 1 the more of its parents are."""
    parents = {node: list(own) for node, own in _dag(name).pred.items()}
    ones = [np.array(0.5), np.array([0.35, 0.65]), np.array([[0.2, 0.5], [0.5, 0.8]])]
    tables = {node: np.stack([1 - ones[len(own)], ones[len(own)]], axis=-1) for node, own in parents.items()}
    return BayesianNetwork(_BITS, parents, tables)


def climb_move_by_move() -> FigureExplorer:
    """Hill climbing by BIC on 5,000 patients simulated from Asia, beside the true graph's score."""
    asia = load_network("asia")
    rows = asia.sample(5000, random_state=0)
    climbs = {False: list(hill_climb_steps(rows)), True: list(hill_climb_steps(rows.iloc[:, ::-1]))}
    true_score, most = bic_score(asia, rows), max(map(len, climbs.values())) - 1

    figure, (picture, curve) = subplots(1, 2, width_ratios=(5, 4), figsize=(8, 3.1))
    picture.set_axis_off()
    curve.set_yscale("symlog", linthresh=10)
    curve.set(xlim=(-0.4, most + 0.4), ylim=(-6000, 12), xticks=range(most + 1))
    curve.set(xlabel="moves", ylabel="BIC − the true graph's BIC")
    curve.set_yticks([-1000, -100, -10, 0], ["−1,000", "−100", "−10", "0"])
    curve.minorticks_off()
    curve.axhline(0, **TRUTH_LINE)

    def draw(moves: int, backwards: bool) -> str:
        steps = climbs[backwards][: moves + 1]
        graph, heights = steps[-1].graph, [step.objective - true_score for step in steps]
        absent = [edge for edge in asia.graph.edges if not graph.to_undirected().has_edge(*edge)]
        wrong = {edge: colors.FAILURE for edge in graph.edges if not asia.graph.has_edge(*edge)}
        newest = {e: wrong.get(e, colors.MODEL) for e in graph.edges if set(e) == set(steps[-1].edge or ())}
        draw_graph(picture, graph, _ASIA_PLACES, faint=absent, edge_colors=wrong, highlight_edges=newest)
        curve.plot(heights, "o-", color=colors.MODEL, markersize=4)
        if len(steps) < len(climbs[backwards]):
            return _describe(steps[-1])
        missing, extra, _ = cpdag_differences(graph, asia)
        side = "above" if heights[-1] > 0 else "below"
        return (
            f"No move gains after move {len(steps) - 1}. Edges: {len(missing)} missing, {len(extra)} extra. "
            f"BIC is {format_amount(abs(heights[-1]), 1)} {side} the true graph's."
        )

    reverse = toggle("columns reversed")
    controls = {
        "moves": slider_up_to("moves", 0, lambda backwards: len(climbs[backwards]) - 1, reverse, value=4),
        "backwards": reverse,
    }
    alt = "A graph grows one move at a time, while its score climbs towards that of the true graph."
    early = {False: (0, 1, 2, 4, 6), True: (1, 2, 4, 6, 7, 8)}
    tour = [{"backwards": b, "moves": m} for b in climbs for m in (*early[b], len(climbs[b]) - 1)]
    return FigureExplorer(figure, draw, controls, main="moves", alt=alt, tour=tour)


def _describe(step: Climb) -> str:
    if step.edge is None:
        return "The climb starts with no edges. The true ones are faint."
    gain = format_amount(step.gain, 1)
    return f"The best move is to {step.move} {step.edge[0]} → {step.edge[1]}, which gains {gain}."
