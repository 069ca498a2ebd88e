"""Scenes that ask whether two nodes are d-separated, and that answer path by path."""

from collections.abc import Sequence
from itertools import islice, pairwise

import networkx as nx

from ..graphs import active_path, blockers
from ..graphs.structure import Node
from ..plots import colors
from ..plots.graphs.scene import Positions
from ._graph import Scene

MOST_PATHS = 3  # that a caption spells out
SEPARATED, CONNECTED = "d-separated", "d-connected"


def question_scene(
    graph: nx.DiGraph, places: Positions, x: Node, y: Node, given: Sequence[Node], caption: str
) -> Scene:
    ends = dict.fromkeys((x, y), colors.READER)
    return Scene(graph, places, observed=given, highlight=ends, locked=list(ends), caption=caption)


def answer_scene(
    graph: nx.DiGraph, places: Positions, x: Node, y: Node, given: Sequence[Node], verdict: str
) -> Scene:
    """Active paths in blue, the nodes that block the others in red, and a sentence for each path."""
    shortest = active_path(graph, x, y, given)
    skeleton = graph.to_undirected()
    paths = [shortest] if shortest else []
    if nx.has_path(skeleton, x, y):
        # There may be exponentially many, so only the shortest few are ever listed.
        others = (path for path in nx.shortest_simple_paths(skeleton, x, y) if path != shortest)
        paths += islice(others, MOST_PATHS + 1 - len(paths))
    listed = [(path, blockers(graph, path, given)) for path in paths[:MOST_PATHS]]
    active = [path for path, blocking in listed if not blocking]
    passed = {node for path in active for node in path}
    blocking = [node for _, nodes in listed for node in nodes if node not in passed]

    accounts = [_account(graph, path, nodes, given) for path, nodes in listed]
    sentences = [verdict, *(f"({number})\xa0{account}" for number, account in enumerate(accounts, 1))]
    if not paths:
        sentences.append("No path joins them.")
    elif len(paths) > MOST_PATHS:
        sentences.append("There are more paths." if shortest else "Every other path is blocked too.")
    return Scene(
        graph,
        places,
        observed=given,
        path=shortest,
        highlight=dict.fromkeys((node for path in active for node in path), colors.MODEL)
        | dict.fromkeys(blocking, colors.FAILURE)
        | dict.fromkeys((x, y), colors.READER),
        highlight_edges=[edge for path in active for edge in pairwise(path)],
        notes=dict.fromkeys(blocking, "blocks"),
        locked=[x, y],
        caption=" ".join(sentences),
    )


def _account(graph: nx.DiGraph, path: list[Node], blocking: list[Node], given: Sequence[Node]) -> str:
    """A path with its arrows, and why it is blocked or active."""
    route = str(path[0]) + "".join(f" {'→' if graph.has_edge(a, b) else '←'} {b}" for a, b in pairwise(path))
    colliders = colliders_on(graph, path)
    if blocking:
        reasons = [f"{node} ({'closed collider' if node in colliders else 'observed'})" for node in blocking]
        return f"{route} is blocked at {' and '.join(reasons)}."
    openings = []
    for node in colliders:
        below = nx.descendants(graph, node)
        opener = next((f"opened by {seen}" for seen in given if seen in below), "")
        openings.append(f"the collider {node} is {'observed' if node in given else opener}")
    return f"{route} is active: {' and '.join(openings) or 'nothing blocks it'}."


def colliders_on(graph: nx.DiGraph, path: list[Node]) -> list[Node]:
    triples = zip(path, path[1:], path[2:], strict=False)
    return [node for a, node, b in triples if graph.has_edge(a, node) and graph.has_edge(b, node)]
