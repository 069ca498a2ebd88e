"""Exercises 07: factors, undirected graphs, and the ways between them and a distribution."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logsumexp

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

Graph = dict[str, list[str]]
Scope = tuple[str, ...]
Tables = list[tuple[tuple[int, ...], np.ndarray]]  # each with its scope


def _dag_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"parents": {"a": [], "b": [], "c": ["a", "b"], "d": ["c"]}}
    yield {"parents": {"d": ["a", "b", "c"], "a": [], "b": [], "c": [], "e": []}}
    for size in (6, 9):
        order = rng.permutation(list("abcdefghi")[:size]).tolist()
        parents = {node: [p for p in order[:k] if rng.random() < 0.35] for k, node in enumerate(order)}
        yield {"parents": dict(sorted(parents.items()))}


def _joined(nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    neighbours: dict[str, set[str]] = {node: set() for node in nodes}
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def _arrows(parents: Graph) -> list[tuple[str, str]]:
    return [(parent, child) for child, own in parents.items() for parent in own]


def _marries_only_the_next_parent(parents: Graph) -> dict[str, set[str]]:
    return _joined(
        parents, [*_arrows(parents), *(pair for own in parents.values() for pair in pairwise(own))]
    )


moral_neighbours = task(
    cases=_dag_cases,
    hints=[
        "Each table p(child | parents) becomes a potential, so its variables must form a clique.",
        "Start every node with an empty set. Then, in each family, record every pair at both of its ends.",
    ],
    giveaways=[
        "pgmcourse.graphs.moralize",
        "pgmcourse.graphs.markov_blanket",
        "pgmcourse.networks.BayesianNetwork.to_markov",
        "networkx.moral_graph",
    ],
    mistakes=[
        "You only dropped the arrowheads. Two parents of one child share a table too.",
        lambda parents: _joined(parents, _arrows(parents)),
        "You joined each parent only to the next in the list. What of the first and third?",
        _marries_only_the_next_parent,
        "A child lists its parents, but they do not list it. An edge has two ends.",
        edit(".add(b)", ".update({b} - {child})"),
        "A node without any edges has gone missing. It still needs its key.",
        then(lambda graph: {node: others for node, others in graph.items() if others}),
        "You paired a node with itself. It is not its own neighbour.",
        edit("node: set()", "node: {node}"),
    ],
)


def _wall_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(nodes: str, edges: Iterable[Any], sources: Iterable[str], given: Iterable[str]) -> Case:
        neighbours = {node: sorted(others) for node, others in _joined(nodes, edges).items()}
        return {"neighbours": neighbours, "sources": list(sources), "given": list(given)}

    yield case("abcde", ["ab", "bc", "cd", "de"], "a", "c")
    yield case("abcde", ["ab", "bc", "cd", "da", "de"], "a", "b")
    yield case("abcdef", ["ab", "bc", "cd", "de"], "ae", "c")
    yield case("abcd", ["ab", "cd"], "b", "")
    # No step leads back to this source.
    yield case("abc", ["ab", "bc"], "a", "b")
    for n_sources in (1, 2, 1):
        order = rng.permutation(list("abcdefghijk")).tolist()
        edges = [(node, order[rng.integers(max(0, k - 3), k)]) for k, node in enumerate(order) if k]
        yield case("abcdefghijk", [*edges, (order[1], order[6])], order[:n_sources], order[3:5])


cut_off = task(
    cases=_wall_cases,
    hints=[
        "It is easier to find the nodes that are not separated: those that a walk from a source can reach.",
        "Keep a list of nodes to visit and a set of those already seen. Never step onto a given node.",
        "The answer is what remains after taking away the reached nodes and the given ones.",
    ],
    giveaways=[
        "pgmcourse.graphs.separated",
        "networkx.has_path",
        "networkx.node_connected_component",
        "networkx.connected_components",
        "networkx.descendants",
    ],
    mistakes=[
        "Your set includes the given nodes. They are the wall, and lie on neither side of it.",
        edit("return remaining", "return remaining | set(given)"),
        "Your set includes a source that is walled in. Take the sources out before you search.",
        edit(" - set(sources)", ""),
        "You stopped at the sources' own neighbours. An open path may be of any length.",
        edit("waiting.append(other)", ""),
        "You searched from the first source only. A node must be cut off from all of them.",
        lambda neighbours, sources, given: notebook.cut_off(neighbours, sources[:1], given) - set(sources),
        "Your search walks through the given nodes. A path ends when it meets one.",
        edit(" - set(given)", "") + edit("return remaining", "return remaining - set(given)"),
    ],
)


def _product_cases(rng: np.random.Generator) -> Iterator[Case]:
    f, g = np.array([[1.0, 2], [3, 4]]), np.array([10.0, 100])
    yield {"f_scope": ("b", "a"), "f": f, "g_scope": ("b",), "g": g}
    sizes = {"a": 2, "b": 3, "c": 4, "d": 5}
    for first, second in [("ab", "bc"), ("c", "a"), ("ba", "ab"), ("bca", "db"), ("da", "cab")]:
        f, g = (rng.integers(1, 10, [sizes[v] for v in scope]).astype(float) for scope in (first, second))
        yield {"f_scope": tuple(first), "f": f, "g_scope": tuple(second), "g": g}


def _reshapes_without_transposing(f_scope: Scope, f: np.ndarray, g_scope: Scope, g: np.ndarray) -> np.ndarray:
    def spread(scope: Scope, table: np.ndarray) -> np.ndarray:
        return table.reshape([table.shape[scope.index(v)] if v in scope else 1 for v in variables])

    variables = sorted({*f_scope, *g_scope})
    return spread(f_scope, f) * spread(g_scope, g)


multiply = task(
    cases=_product_cases,
    hints=[
        "Find the result's variables first, and the number of states of each from the two shapes.",
        "np.ndindex(shape) visits every entry of the result. Turn its index into a dict by variable.",
        "From that dict, build an index for each table, in the order of that table's own scope.",
    ],
    giveaways=["pgmcourse.networks.Factor"],
    mistakes=[
        "The numbers are right, but the axes are in order of first mention, not alphabetical.",
        edit("sorted(sizes)", "list(sizes)"),
        "You reshaped the tables without reordering their axes. A scope need not be alphabetical.",
        _reshapes_without_transposing,
        "You summed over the shared variables, as a matrix product does. They keep their axes.",
        lambda f_scope, f, g_scope, g: np.einsum(f"{''.join(f_scope)},{''.join(g_scope)}", f, g),
        "That is an outer product, which gives a shared variable two axes. It should have one.",
        lambda f_scope, f, g_scope, g: np.multiply.outer(f, g),
    ],
)


def _energy_cases(rng: np.random.Generator) -> Iterator[Case]:
    def drawn(sizes: list[int], scopes: list[tuple[int, ...]], centre: float = 0) -> Case:
        tables = [rng.normal(centre, 1, [sizes[i] for i in scope]).round(1) for scope in scopes]
        return {"sizes": sizes, "energies": list(zip(scopes, tables, strict=True))}

    yield {"sizes": [2, 2], "energies": [((0, 1), np.array([[0.0, 1], [2, 0]])), ((0,), np.array([0.0, 1]))]}
    yield drawn([2, 3, 4], [(0, 1), (2, 1), (2, 0), (1,)])
    yield drawn([2, 3, 4], [(2, 0)])
    yield drawn([3, 2, 4, 2], [(1, 2, 0), (3, 2), (3, 2)])
    for centre in (-500, 500):
        yield drawn([2, 3, 2], [(0, 1), (1, 2)], centre)
    yield {"sizes": [3, 3], "energies": [((0, 1), np.where(np.eye(3), np.inf, 0))]}


def _skips_unmentioned_variables(sizes: list[int], energies: Tables) -> float:
    mentioned = {i for scope, _ in energies for i in scope}
    return log_z.solution([K if i in mentioned else 1 for i, K in enumerate(sizes)], energies)


log_z = task(
    cases=_energy_cases,
    hints=[
        "List the joint states from `sizes`, not from the scopes, and add up the energy of each.",
        "exp(1000) overflows and exp(−1000) is 0. Take the largest term out of the sum first.",
        "If m is the lowest energy, log Z = −m + log Σ exp(m − E). scipy.special.logsumexp does this too.",
    ],
    giveaways=["pgmcourse.networks.Network.log_partition", "pgmcourse.networks.enumerate_joint"],
    rtol=1e-8,
    mistakes=[
        "You have the sign of the energy wrong. A state of high energy is improbable.",
        edit("-totals", "totals"),
        "Your Z overflows, or falls to 0, before you take its logarithm. Avoid forming Z itself.",
        edit("special.logsumexp(-totals)", "np.log(np.exp(-totals).sum())"),
        "You shifted by the highest energy, which may be infinite. The largest term has the lowest.",
        edit("special.logsumexp(-totals)", "np.log(np.exp(totals.max() - totals).sum()) - totals.max()"),
        "You left out a variable that is in no table. Z sums over its states as well.",
        _skips_unmentioned_variables,
        "You totalled each table on its own. Tables that share a variable must agree on its state.",
        lambda sizes, energies: sum(logsumexp(-table) for _, table in energies),
    ],
)


def _joint_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(sizes: list[int], scopes: list[tuple[int, ...]]) -> Case:
        energies = [(scope, rng.uniform(0, 0.4, [sizes[i] for i in scope])) for scope in scopes]
        for _, table in energies:
            table[(-1,) * table.ndim] += 1.5  # so that no edge is faint by chance
        x = np.indices(sizes)
        scores = np.exp(-sum(table[tuple(x[i] for i in scope)] for scope, table in energies))
        return {"joint": scores / scores.sum()}

    yield {"joint": np.array([[[4, 2], [1, 2]], [[2, 1], [2, 4]]]) / 18}
    yield case([2, 3], [(0,), (1,)])
    yield {"joint": np.array([[[3, 1], [1, 3]], [[1, 3], [3, 1]]]) / 16}
    # In the next two, the variables interact only in their last states.
    yield {"joint": np.array([[1, 1, 1], [1, 1, 5]]) / 10}
    corner = np.ones((2, 3, 4))
    corner[-1, -1, -1] = rng.integers(4, 9)
    yield {"joint": corner / corner.sum()}
    a, b, c, d, e = rng.permutation(5).tolist()
    yield case([2, 3, 2, 4, 2], [(a, b), (b, c), (c, d), (d, a), (e,)])
    yield case([3, 2, 2, 3, 2], [(a, c, e), (e, b), (b, d)])


fewest_edges = task(
    cases=_joint_cases,
    hints=[
        "If i and j are not joined, which set of nodes is sure to separate them, whatever else is joined?",
        "An edge can be left out just when its two ends are independent given all the other variables.",
        "Move axes i and j to the front, and reshape the rest into one axis. Then test for conditional "
        "independence, as in lecture 02.",
    ],
    mistakes=[
        "You tested each pair with the other variables summed out. The ends of a chain are dependent too, "
        "and need no edge. What should be held fixed?",
        edit("(table)", "(table.sum(axis=2, keepdims=True))"),
        "You held the other variables at their first states only. Any setting may show a link.",
        edit("(table)", "(prob.normalize(table[:, :, :1]))"),
        "You compared only the first two states of each pair. Some variables have more.",
        edit("(table)", "(prob.normalize(table[:2, :2]))"),
        "Those are the pairs that need no edge. Independence is what removes one.",
        edit("> 1e-9", "<= 1e-9"),
    ],
)


def _pairwise_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"size": 2, "potentials": [((0, 1), np.array([[4.0, 1], [2, 8]]))]}
    shapes: list[tuple[int, list[tuple[int, ...]]]] = [
        (2, [(1,)]),
        (3, [(0, 1), (2, 1), (0,)]),
        (3, [(0, 2), (0, 2)]),
        (5, [(0, 1), (1, 3), (3, 0), (1, 0), (4, 3), (3,), (3,)]),
    ]
    for size, scopes in shapes:
        tables = [rng.uniform(0.2, 5, (2,) * len(scope)).round(2) for scope in scopes]
        yield {"size": size, "potentials": list(zip(scopes, tables, strict=True))}


ising_form = task(
    cases=_pairwise_cases,
    hints=[
        "For one edge, write log φ(a, b) = c + s·a + t·b + w·a·b: four equations in four unknowns.",
        "Multiply each equation by a·b and add all four. Everything cancels but w. Do likewise for s and t.",
        "Logarithms add, so each table adds its share to J and h. The constants c end up in Z.",
    ],
    mistakes=[
        "J is right, but your fields ignore the edges. A lopsided table also pulls on each end.",
        edit("spin @ logs.sum(axis=1)", "0") + edit("spin @ logs.sum(axis=0)", "0"),
        "Your couplings are four times too large. With states ±1, how often does J enter your sum?",
        edit("@ spin / 4", "@ spin"),
        "Each edge adds double its share to J and h. How many entries did you add up?",
        edit("np.log(table)", "len(scope) * np.log(table)"),
        "Your fields have the wrong sign. Index 0 of a table is the state −1.",
        edit("[-1, 1]", "[1, -1]"),
        "An edge's two ends have each other's fields. Rows belong to the scope's first variable.",
        edit("i, j = scope", "j, i = scope"),
    ],
)
