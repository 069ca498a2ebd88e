"""Widgets of lecture 07: what potentials do to marginals, separation, and the Ising model."""

from itertools import pairwise

import networkx as nx
import numpy as np

from ...networks import Factor, MarkovNetwork, enumerate_joint, grid_network
from ...plots import colors, format_amount, format_probability
from ...probability import conditional_mutual_information
from .. import FigureExplorer, GraphExplorer, Scene, choice, node_clicks, slider, subplots

_SPINS = np.array([-1, 1])
_RATIOS = (0.1, 0.2, 0.5, 1, 2, 5, 10)
_CORNERS = {1: (0, 1), 2: (1, 1), 3: (1, 0), 4: (0, 0)}
_SIDE = 4
_GALLERY = (3, 4)  # rows and columns of sampled pictures


def _agreement(i: int, j: int, ratio: float) -> Factor:
    return Factor({i: _SPINS, j: _SPINS}, [[ratio, 1], [1, ratio]])


def potential_and_marginal() -> FigureExplorer:
    """One edge's potential beside that edge's marginal, as the potentials of a four-cycle change."""
    figure, (cycle, bars) = subplots(1, 2, figsize=(8, 3.1), width_ratios=(2, 3))
    cycle.set(xlim=(-0.45, 1.45), ylim=(-0.35, 1.35), aspect="equal")
    cycle.set_title("score for agreeing, against 1", loc="center", size=11)
    cycle.set_axis_off()
    for node, corner in _CORNERS.items():
        cycle.plot(*corner, "o", markersize=30, color="white", markeredgecolor=colors.DATA)
        cycle.text(*corner, f"$x_{node}$", ha="center", va="center", size=13)
    places = np.arange(4)
    bars.set(xlim=(-0.6, 3.6), ylim=(0, 0.6), xlabel="pixels 1 and 2", ylabel="share of the total")
    bars.set_xticks(places, ["□ □", "□ ■", "■ □", "■ ■"], size=15)
    bars.plot([], [], color=colors.READER, linewidth=8, label="potential, normalised")
    bars.plot([], [], color=colors.MODEL, linewidth=8, label="marginal")
    bars.legend(loc="upper center", ncols=2, borderaxespad=0)

    def draw(top: float, sides: float, bottom: float) -> str:
        ratios = {(1, 2): top, (2, 3): sides, (3, 4): bottom, (4, 1): sides}
        factors = [_agreement(i, j, ratio) for (i, j), ratio in ratios.items()]
        potential = factors[0].normalize().values
        marginal = enumerate_joint(MarkovNetwork(factors)).marginal([1, 2]).values
        for edge, ratio in ratios.items():
            ends = np.array([_CORNERS[node] for node in edge])
            middle = ends.mean(axis=0)
            cycle.plot(
                *(middle + 0.62 * (ends - middle)).T,  # stops short of the circles
                color=colors.READER if edge == (1, 2) else colors.DATA,
                linewidth=1 + 2 * abs(np.log(ratio)),
                linestyle="-" if ratio >= 1 else (0, (1, 0.6)),
                solid_capstyle="butt",
            )
            cycle.text(*(0.5 + 1.4 * (middle - 0.5)), f"{ratio:g}", ha="center", va="center", size=12)
        bars.vlines(places - 0.17, 0, potential.ravel(), color=colors.READER, linewidth=21)
        bars.vlines(places + 0.17, 0, marginal.ravel(), color=colors.MODEL, linewidth=21)
        return (
            f"The top edge gives agreement {potential.trace():.3f} of its total. "
            f"The two pixels agree with probability {format_probability(marginal.trace(), 3)}."
        )

    controls = {
        name: choice(label, _RATIOS, value=2, ordered=True)
        for name, label in {"top": "top edge", "sides": "both side edges", "bottom": "bottom edge"}.items()
    }
    alt = "A cycle of four pixels, and bars that compare the top edge's potential with its marginal."
    stops = [(2, 2), (2, 1), (2, 0.1), (5, 0.1), (10, 0.1), (10, 1), (10, 10)]
    tour = [{"sides": sides, "bottom": bottom} for sides, bottom in stops]
    return FigureExplorer(figure, draw, controls, main="bottom", tour=tour, alt=alt)


def separation_on_a_grid() -> GraphExplorer:
    """An open path between two pixels of a grid, and the information that they share, as others are seen."""
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 4), first_label=1)
    positions = {node: (1.7 * ((node - 1) % 4), -1.2 * ((node - 1) // 4)) for node in graph}
    joint = enumerate_joint(MarkovNetwork(_agreement(i, j, 3) for i, j in graph.edges))
    ends = (5, 8)

    def draw(observed: tuple[int, ...]) -> Scene:
        given = [node for node in observed if node not in ends]
        nats = conditional_mutual_information(joint.marginal([*ends, *given]).values.reshape(2, 2, -1))
        unobserved = nx.restricted_view(graph, given, [])
        path = nx.shortest_path(unobserved, *ends) if nx.has_path(unobserved, *ends) else None
        verdict, shared = "joined by a path" if path else "separated", format_amount(nats, 5)
        return Scene(
            graph,
            positions,
            observed=given,
            highlight=ends,
            highlight_edges=list(pairwise(path or [])),
            locked=ends,
            caption=f"Pixels 5 and 8 are {verdict}. Given the shaded pixels, they share {shared} nats.",
        )

    alt = "A grid of twelve pixels, with a path between two of them that avoids the observed ones."
    controls = {"observed": node_clicks("observed")}
    return GraphExplorer(draw, controls, alt=alt, figsize=(8, 3), main="observed", tour=[6, 7, 2, 11])


def ising_grid() -> FigureExplorer:
    """Exact draws from a small Ising model, and the distribution of its number of black pixels."""
    rng = np.random.default_rng(0)
    n_pixels = _SIDE**2
    pictures = np.indices((2,) * n_pixels, dtype=np.int8).reshape(n_pixels, -1).T
    n_black = pictures.sum(axis=1)
    # With the pictures in order of darkness, a draw changes gradually as a slider moves.
    order = np.lexsort((rng.random(len(pictures)), n_black))
    # Stratified sampling: one draw from each twelfth of the probability, so that twelve are typical.
    chances = (rng.permutation(12) + rng.random(12)).reshape(_GALLERY) / 12

    figure, (gallery, counts) = subplots(1, 2, figsize=(8, 3.1), width_ratios=(4, 5))
    height, width = (np.array(_GALLERY) * (_SIDE + 1)).tolist()
    gallery.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
    gallery.set_title("twelve simulated pictures", loc="center", size=11)
    gallery.set_axis_off()
    corners = [(column, row) for row in range(0, height, _SIDE + 1) for column in range(0, width, _SIDE + 1)]
    outlines = np.array(corners)[:, None] + _SIDE * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    frames = np.pad(outlines.astype(float), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    counts.set(xlim=(-0.7, n_pixels + 0.7), ylim=(0, 1), xticks=range(0, n_pixels + 1, 4))
    counts.set(xlabel="number of black pixels", ylabel="probability")

    def draw(coupling: float, field: float) -> str:
        own = np.broadcast_to(np.exp(field * _SPINS), (_SIDE, _SIDE, 2))
        network = grid_network(own, np.exp(coupling * np.outer(_SPINS, _SPINS)), _SPINS.tolist())
        p = enumerate_joint(network).values.ravel()
        drawn = pictures[order[np.searchsorted(p[order].cumsum(), chances)]]
        tiles = np.pad(drawn.reshape(*_GALLERY, _SIDE, _SIDE), ((0, 0), (0, 0), (0, 1), (0, 1)))
        sheet = tiles.transpose(0, 2, 1, 3).reshape(height, width)
        gallery.imshow(sheet, cmap=colors.INK, vmin=0, vmax=1.15, extent=(0, width, height, 0))
        gallery.plot(*frames.T, color=colors.BASELINE, linewidth=1)
        by_count = np.bincount(n_black, p)
        counts.vlines(range(n_pixels + 1), 0, by_count, color=colors.MODEL, linewidth=11)
        return (
            f"On average a pixel is black with probability {format_probability(p @ n_black / n_pixels)}. "
            f"All white: {format_probability(by_count[0])}. All black: {format_probability(by_count[-1])}."
        )

    controls = {
        "coupling": slider("coupling J", -1, 1, value=0.2, step=0.1),
        "field": slider("field h", -0.3, 0.3, value=0, step=0.05),
    }
    alt = "Twelve pictures drawn from a 4 by 4 Ising model, and the distribution of its black pixels."
    stops = [(J, 0) for J in (0, 0.2, 0.4, 0.6, 0.8, 1)] + [(1, 0.1), (0, 0.1), (-1, 0)]
    tour = [{"coupling": J, "field": h} for J, h in stops]
    return FigureExplorer(figure, draw, controls, main="coupling", tour=tour, alt=alt)
