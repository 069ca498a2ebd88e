"""What a picture of a graph shows, before anything is measured or placed."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from types import MappingProxyType
from typing import Any, NamedTuple

import networkx as nx
import regex

from ..._validation import as_integer, as_probabilities, one_or_many
from .. import colors

Node = Hashable
Edge = tuple[Node, Node]
Positions = Mapping[Any, tuple[float, float]]

# After a separator, before a capital in camelCase, and in a word too long to be one.
_PIECE = regex.compile(r".{1,20}?(?:[-_/\s]+|(?<=\p{L}[.,])|(?<=\p{Ll})(?=\p{Lu})|\Z)|\X{1,12}")


class Plate(NamedTuple):
    """A labelled frame around nodes that repeat. A plate whose nodes are all in another lies inside it.

    >>> from pgmcourse.plots import draw_graph
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = draw_graph(ax, [("θ", "x")], plates=[Plate("x", "N")])
    """

    nodes: Any
    label: str = ""


@dataclass(frozen=True, eq=False)
class GraphScene:
    """A graph and the marks on it. Wherever several nodes are wanted, a single node will do.

    - graph: a networkx graph, a network, or a list of (parent, child) pairs. An edge that is there in both
      directions has no arrowheads.
    - positions: (x, y) by node. Nodes are 0.72 across, and all shrink if any would touch.
    - labels: text by node, in place of its name. With `math`, `$...$` is typeset in every label.
    - wrap: labels are broken between words into lines of about this many characters.
    - notes: short text beside a node.
    - observed, faded: nodes that are shaded, and nodes that are pale, as are their edges.
    - highlight, highlight_edges: nodes and edges in blue, or dicts that give each a colour.
    - edge_colors: a colour by edge, without the bold line of a highlight.
    - confidence: a number from 0 to 1 by (parent, child), in a dict or a Series, for every edge of the
      graph. It sets the edge's width and shade, and is written where there is room. An edge without
      arrowheads takes the larger of its two directions. Pairs that are not drawn are ignored.
    - path: nodes in a row. They and the edges between them are highlighted.
    - dashed, faint: edges drawn so. Those that the graph lacks are added, and do not affect the layout.
    - bend: how far edges bulge to their right, in units of √length: one number, or a dict by edge.
      Any other edge bends only to miss a node.
    - bars: probabilities by state (a Series or a dict) by node, as `marginals` gives them. NaN is a blank.
    - dots, squares: nodes drawn as fixed parameters and as factors, with their labels beside them.
    - plates: a list of `Plate`s.

    >>> scene = GraphScene([("rain", "grass")], observed="grass")
    >>> scene.label("rain")
    'rain'
    """

    graph: Any
    positions: Positions | None = None
    _: KW_ONLY
    labels: Mapping[Any, str] = field(default_factory=dict)
    math: bool = False
    wrap: int | None = None
    notes: Mapping[Any, Any] = field(default_factory=dict)
    observed: Any = ()
    faded: Any = ()
    highlight: Any = ()
    highlight_edges: Any = ()
    edge_colors: Mapping[Any, str] = field(default_factory=dict)
    confidence: Any = None
    path: Sequence[Any] | None = None
    dashed: Iterable[Any] = ()
    faint: Iterable[Any] = ()
    bend: float | Mapping[Any, float] = field(default_factory=dict)
    bars: Mapping[Any, Any] = field(default_factory=dict)
    dots: Any = ()
    squares: Any = ()
    plates: Sequence[Plate] = ()

    def __post_init__(self) -> None:
        self._keep(graph=_as_graph(self.graph, self.positions))
        for name in ("observed", "faded", "dots", "squares"):
            self._keep(**{name: self._nodes(getattr(self, name), name)})
        self._keep(
            positions=None if self.positions is None else self._placed(self.positions),
            labels=MappingProxyType(dict(self.labels)),
            notes=self._by_node(self.notes, "notes"),
            bars=self._by_node({node: _shares(node, bar) for node, bar in self.bars.items()}, "bars"),
            highlight=self._by_node(self._node_colors(), "highlight"),
            highlight_edges=MappingProxyType(_colored(self.highlight_edges)),
            edge_colors=MappingProxyType(dict(self.edge_colors)),
            confidence=None if self.confidence is None else _confidence(self.confidence),
            wrap=None if self.wrap is None else as_integer(self.wrap, "wrap", minimum=1),
            path=self._nodes(list(self.path or ()), "path"),
            dashed=self._pairs(self.dashed, "dashed"),
            faint=self._pairs(self.faint, "faint"),
            plates=tuple(Plate(self._nodes(nodes, "a plate"), label) for nodes, label in self.plates),
        )
        self._check_edges()

    def label(self, node: Node) -> str:
        """The text that stands for `node`."""
        name = ",".join(map(str, node)) if isinstance(node, tuple) else node
        return str(self.labels.get(node, name))

    def lines(self, node: Node) -> list[str]:
        """The label, wrapped. Mathematics stays whole."""
        label = self.label(node)
        if self.wrap is None or (self.math and "$" in label):
            return [label]
        lines = [""]
        for piece in _PIECE.findall(" ".join(label.split())):
            if len(lines[-1]) > 2 and len(piece) > 2 and len(lines[-1] + piece.rstrip()) > self.wrap:
                lines.append("")
            lines[-1] += piece
        return lines

    def confidence_in(self, edge: Edge, arrow: bool) -> float | None:
        """The number for an arrow, or for a line between the same two nodes, if there is one."""
        given = self.confidence or {}
        return max(
            (given[way] for way in ([edge] if arrow else [edge, edge[::-1]]) if way in given), default=None
        )

    def _keep(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _nodes(self, nodes: Any, name: str) -> tuple[Node, ...]:
        return tuple(one_or_many(nodes, self.graph, f"node in {name}"))

    def _by_node(self, values: Mapping[Node, Any], name: str) -> Mapping[Node, Any]:
        self._nodes(list(values), name)
        return MappingProxyType(dict(values))

    def _node_colors(self) -> dict[Node, str]:
        given = self.highlight
        return _colored(given if isinstance(given, Mapping) else self._nodes(given, "highlight"))

    def _pairs(self, edges: Iterable[Any], name: str) -> tuple[Edge, ...]:
        pairs = tuple((a, b) for a, b in edges)
        self._nodes([end for pair in pairs for end in pair], name)
        return pairs

    def _placed(self, positions: Positions) -> Positions:
        if missing := [node for node in self.graph if node not in positions]:
            raise ValueError(f"positions has no place for {missing[0]!r}")
        return MappingProxyType({node: (positions[node][0], positions[node][1]) for node in self.graph})

    def _check_edges(self) -> None:
        drawn = [*self.graph.edges, *self.dashed, *self.faint]
        if loops := [a for a, b in drawn if a == b]:
            raise ValueError(f"the edge from {loops[0]!r} to itself cannot be drawn")
        joined = {frozenset(edge) for edge in drawn}
        for a, b in (*self.highlight_edges, *self.edge_colors, *pairwise(self.path or ())):
            if frozenset((a, b)) not in joined:
                raise ValueError(f"there is no edge between {a!r} and {b!r} to mark")
        for a, b in () if self.confidence is None else self.graph.edges:
            if self.confidence_in((a, b), arrow=not self.graph.has_edge(b, a)) is None:
                raise ValueError(f"confidence has no number for the edge {(a, b)!r}")


def _as_graph(source: Any, positions: Positions | None) -> nx.Graph:
    if not isinstance(source, nx.Graph) and hasattr(source, "graph"):
        source = source.graph
    if isinstance(source, nx.Graph):
        return nx.freeze(nx.DiGraph(source) if source.is_directed() else nx.Graph(source))
    if isinstance(source, str | Mapping) or not isinstance(source, Iterable):
        raise TypeError(f"graph must be a networkx graph, a network or a list of edges, but got {source!r}")
    graph = nx.DiGraph()
    graph.add_nodes_from(positions or ())
    graph.add_edges_from(source)
    return nx.freeze(graph)


def _colored(items: Any) -> dict[Any, str]:
    return dict(items) if isinstance(items, Mapping) else dict.fromkeys(items, colors.MODEL)


def _confidence(given: Any) -> Mapping[Edge, float]:
    numbers = dict(given.items()) if hasattr(given, "items") else None
    if numbers is None or not all(isinstance(edge, tuple) and len(edge) == 2 for edge in numbers):
        raise TypeError("confidence must be a dict or a Series from (parent, child) to a number")
    values = as_probabilities(list(numbers.values()), "confidence", ndim=1).tolist() if numbers else []
    return MappingProxyType(dict(zip(numbers, values, strict=True)))


def _shares(node: Node, bar: Any) -> Mapping[Any, float]:
    pairs = bar.items() if hasattr(bar, "items") else enumerate(bar)
    shares = {state: float(share) for state, share in pairs}
    if not shares or any(share < 0 or share > 1 + 1e-9 for share in shares.values()):
        raise ValueError(f"the bars of {node!r} must be probabilities, but got {list(shares.values())}")
    return MappingProxyType(shares)
