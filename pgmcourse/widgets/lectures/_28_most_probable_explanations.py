"""Widgets of lecture 28: a junction tree built by hand, a cut as smoothness grows, and a closing gap."""

from collections.abc import Callable
from functools import cache
from itertools import combinations, islice, pairwise

import networkx as nx
import numpy as np

from ..._validation import Floats, Integers
from ...networks import Factor, MarkovNetwork, dual_decomposition_steps, graph_cut
from ...plots import colors, format_amount
from .. import FigureExplorer, GraphExplorer, Scene, choice, edge_clicks, subplots

# In the order of the chain that the reader starts from.
_CLIQUES = {
    "asia, tub": (-4.4, 1.9),
    "tub, lung, either": (-4.4, -0.7),
    "smoke, lung, bronc": (0, 1.9),
    "lung, bronc, either": (0, 0.25),
    "bronc, either, dysp": (4.4, -0.7),
    "either, xray": (0, -1.9),
}
_SMOOTHNESS = (0.2, 0.5, 0.8, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0)
_ROUNDS = (1, 2, 3, 5, 10, 30, 100, 500)
_PERCENTS = (0, 1, 2, 3, 5)
_SIDE = 20


def build_junction_tree() -> GraphExplorer:
    """Click the links between the six cliques of Asia, until they form a junction tree."""
    members = {clique: set(clique.split(", ")) for clique in _CLIQUES}
    shared = {
        (a, b): members[a] & members[b] for a, b in combinations(_CLIQUES, 2) if members[a] & members[b]
    }
    holders = {v: [c for c in _CLIQUES if v in members[c]] for v in sorted(set().union(*members.values()))}

    def draw(links: tuple[tuple[str, str], ...]) -> Scene:
        graph = nx.empty_graph(_CLIQUES)
        graph.add_edges_from(links)
        broken = [v for v, own in holders.items() if not nx.is_connected(graph.subgraph(own))]
        if not nx.is_forest(graph):
            verdict = "The links form a loop, so this is no tree."
        elif not nx.is_connected(graph):
            verdict = "Some cliques are not yet joined to the rest."
        elif broken:
            verdict = f"The cliques that hold “{broken[0]}” (red) are not connected."
        else:
            verdict = "This is a junction tree."
        return Scene(
            graph,
            _CLIQUES,
            highlight=dict.fromkeys(holders[broken[0]], colors.FAILURE)
            if broken and nx.is_tree(graph)
            else {},
            caption=f"{verdict} The separators' sizes add up to {sum(len(shared[link]) for link in links)}.",
        )

    names = list(_CLIQUES)
    return GraphExplorer(
        draw,
        {"links": edge_clicks("links", shared, pairwise(names))},
        alt="Six cliques of Asia, with links that clicks add and remove.",
        main="links",
        tour=[(names[1], names[2]), (names[1], names[3])],
    )


def smoothness_cut(clean: Integers, model: Callable[[float], MarkovNetwork]) -> FigureExplorer:
    """The most probable state of `model(w)`, a grid that should recover `clean`, a picture of 0 and 1."""

    @cache
    def best(w: float) -> Integers:
        return np.reshape(list(graph_cut(model(w)).values()), clean.shape)

    height, width = clean.shape
    figure, axes = subplots(1, 2, figsize=(8, 3.2))
    for ax, title in zip(axes, ("the original", "the most probable picture"), strict=True):
        ax.set(title=title, xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(True)  # or a picture that is all white would look like no picture
    axes[0].imshow(clean, cmap=colors.INK, vmin=0, vmax=1)

    def draw(w: float) -> str:
        x = best(w)
        axes[1].imshow(x, cmap=colors.INK, vmin=0, vmax=1)
        outline = np.count_nonzero(np.diff(x, axis=0)) + np.count_nonzero(np.diff(x, axis=1))
        return (
            f"Black pixels: {x.sum():,}. Wrong: {np.sum(x != clean):,}. Neighbours that differ: {outline:,}."
        )

    controls = {"w": choice("smoothness w", _SMOOTHNESS, value=0.5, ordered=True)}
    alt = "A picture beside the most probable cleaning of its noisy copy."
    return FigureExplorer(figure, draw, controls, main="w", alt=alt)


def closing_gap() -> FigureExplorer:
    """Dual decomposition on a simulated binary grid, in which a few of the edges may be repulsive."""

    @cache
    def run(percent: int) -> Floats:
        steps = islice(dual_decomposition_steps(_mixed_grid(percent)), _ROUNDS[-1])
        brackets = np.array([(step.bound, step.energy, step.certified) for step in steps])
        brackets[:, :2] -= brackets[-1, 0]
        return brackets

    figure, ax = subplots(figsize=(8, 3.2))
    ax.set(xscale="log", xlim=(0.9, 1.1 * _ROUNDS[-1]), ylim=(-28, 48), xlabel="round")
    ax.set_ylabel("energy − last bound")
    ax.set_xticks(_ROUNDS, list(map(str, _ROUNDS)))
    ax.minorticks_off()
    ax.plot([], [], color=colors.DATA, label="best state so far")
    ax.plot([], [], color=colors.MODEL, label="lower bound")
    ax.legend(loc="lower right", ncols=2)

    def draw(rounds: int, percent: int) -> str:
        bounds, energies, certified = run(percent)[:rounds].T
        done = np.arange(1, rounds + 1)
        ax.fill_between(done, bounds, energies, color=colors.MODEL, alpha=0.12, linewidth=0)
        for line, colour in [(energies, colors.DATA), (bounds, colors.MODEL)]:
            ax.plot(done, line, "o-", color=colour, markevery=[-1])
        if certified[-1]:
            return (
                f"The gap closed in round {certified.argmax() + 1}, which proves that the state is the best."
            )
        return f"The gap is {format_amount(energies[-1] - bounds[-1], 1)}, so a better state may exist."

    controls = {
        "rounds": choice("rounds", _ROUNDS, value=3, ordered=True),
        "percent": choice("repulsive edges, %", _PERCENTS, value=0, ordered=True),
    }
    stops = [(rounds, 0) for rounds in (1, 3, 10)] + [(500, percent) for percent in _PERCENTS[1:]]
    tour = [{"rounds": rounds, "percent": percent} for rounds, percent in stops]
    alt = "A lower bound rises towards the best state's energy, round by round."
    return FigureExplorer(figure, draw, controls, main="rounds", tour=tour, alt=alt)


def _mixed_grid(percent: int) -> MarkovNetwork:
    rng, grid = np.random.default_rng(0), nx.grid_2d_graph(_SIDE, _SIDE)
    own, w = rng.normal(size=(len(grid), 2)), rng.uniform(0.5, 2.5, len(grid.edges))
    w[rng.permutation(len(w))[: len(w) * percent // 100]] *= -1
    factors = [Factor({i: (0, 1)}, np.exp(-E_i)) for i, E_i in zip(grid, own, strict=True)]
    for (i, j), w_ij in zip(grid.edges, w, strict=True):
        factors.append(Factor({i: (0, 1), j: (0, 1)}, np.exp(-w_ij * (1 - np.eye(2)))))
    return MarkovNetwork(factors)
