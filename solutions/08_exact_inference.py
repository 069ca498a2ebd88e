"""Tasks of exercise set 08: elimination and messages, turned to questions that the lecture left open."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import networkx as nx
import numpy as np

from pgmcourse.checks import Case, task
from pgmcourse.networks import Factor

Pair = tuple[tuple[str, ...], np.ndarray]  # a factor as plain data: its variables, and its table
Neighbours = dict[str, list[str]]
Edge = tuple[str, str]

_INFERENCE = [
    "pgmcourse.networks.Network",
    "pgmcourse.networks.belief_propagation",
    "pgmcourse.networks.enumerate_joint",
    "pgmcourse.networks.junction_tree",
]


def _as_factors(pairs: Iterable[Pair]) -> list[Factor]:
    return [
        Factor(dict(zip(names, map(range, np.shape(table)), strict=True)), table) for names, table in pairs
    ]


def _multiply(factors: Iterable[Factor]) -> Factor:
    return math.prod(factors, start=Factor({}, 1))


def _split(factors: Sequence[Factor], variable: str) -> tuple[Factor, list[Factor]]:
    """The product of the variable's bucket, and the other factors."""
    bucket = [factor for factor in factors if variable in factor.variables]
    return _multiply(bucket), [factor for factor in factors if variable not in factor.variables]


def _eliminate(
    factors: list[Factor], order: Iterable[str], collapse: Callable[[Factor, str], Factor] = Factor.sum_out
) -> tuple[list[Factor], dict[str, Factor]]:
    """The factors that are left, and the product of each bucket."""
    products = {}
    for variable in order:
        products[variable], rest = _split(factors, variable)
        factors = [*rest, collapse(products[variable], variable)]
    return factors, products


def _random_pairs(rng: np.random.Generator, scopes: Sequence[Sequence[str]]) -> list[Pair]:
    """Positive tables whose variables have 2, 3 or 4 states."""
    sizes = {name: 2 + k % 3 for k, name in enumerate(sorted({name for scope in scopes for name in scope}))}
    return [(tuple(scope), rng.uniform(0.1, 2, [sizes[name] for name in scope]).round(4)) for scope in scopes]


def _names(letter: str, count: int) -> list[str]:
    return [f"{letter}{k:02}" for k in range(count)]


def _bucket_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "factors": [
            (("b",), np.array([1.0, 2.0])),
            (("b", "a"), np.array([[1.0, 0.0, 3.0], [2.0, 5.0, 1.0]])),
            (("a",), np.array([7.0, 8.0, 9.0])),
        ],
        "variable": "b",
    }
    yield {"factors": _random_pairs(rng, ["cb", "ba", "ac"]), "variable": "b"}
    yield {"factors": _random_pairs(rng, ["eac", "d", "cb", "de", "c"]), "variable": "c"}
    yield {"factors": _random_pairs(rng, ["a", "bc", "a"]), "variable": "a"}


def _sorted_table(factor: Factor) -> np.ndarray:
    return factor.marginal(sorted(factor.variables)).values


def _bucket_sum_0(factors: list[Pair], variable: str) -> np.ndarray:
    table = bucket_sum.solution(factors, variable)
    return table / table.sum()


bucket_sum = task(
    cases=_bucket_cases,
    hints=[
        "Only the factors that mention the variable belong to its bucket. Multiply those, and then sum.",
        "`as_factors` gives objects with `*` and `sum_out`. Their `marginal` puts the axes in any order.",
    ],
    giveaways=_INFERENCE,
    mistakes=[
        "You multiplied all the factors. Those that do not mention the variable stay outside.",
        lambda factors, variable: _sorted_table(_multiply(_as_factors(factors)).sum_out(variable)),
        "You summed each factor before multiplying. A sum of products is not a product of sums.",
        lambda factors, variable: _sorted_table(
            _multiply(f.sum_out(variable) for f in _as_factors(factors) if variable in f.variables)
        ),
        "The numbers are right, but the axes are in order of first mention, not of the alphabet.",
        lambda factors, variable: _split(_as_factors(factors), variable)[0].sum_out(variable).values,
        "You normalised τ. It need not sum to 1, and its scale is part of p(e).",
        _bucket_sum_0,
    ],
)


def _fill(graph: nx.Graph, node: str) -> int:
    return sum(not graph.has_edge(a, b) for a, b in combinations(graph[node], 2))


def _greedy(neighbours: Neighbours, cost: Callable[[nx.Graph, str], Any], join: bool = True) -> list[str]:
    graph, order = nx.Graph(neighbours), []
    while graph:
        order.append(node := min(sorted(graph), key=lambda node: cost(graph, node)))
        if join:
            graph.add_edges_from(combinations(graph[node], 2))
        graph.remove_node(node)
    return order


def _graph_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(edges: Iterable[Sequence[str]], alone: str = "") -> Case:
        graph = nx.Graph([tuple(edge) for edge in edges])
        graph.add_nodes_from(alone)
        return {"neighbours": {node: sorted(graph[node]) for node in graph}}

    yield case(["ab", "ac", "bc", "ad"])
    yield case(["ac", "cb", "be", "ed", "da"])
    yield case(["ec", "cd", "db", "be"], alone="a")
    for size in (8, 10, 13):
        names = rng.permutation(list("abcdefghijklm"[:size])).tolist()
        yield case(pair for pair in combinations(names, 2) if rng.random() < 0.4)


min_fill_order = task(
    cases=_graph_cases,
    hints=[
        "A node's score is the number of pairs of its neighbours that are not joined to each other.",
        "Copy the graph into a dict of sets. After each choice, join the node's neighbours and remove it.",
        "Score the remaining nodes afresh in each round. `min` returns the first of several equal items.",
    ],
    giveaways=[
        "pgmcourse.graphs.elimination_order",
        "pgmcourse.networks.elimination_plan",
        "networkx.algorithms.approximation.treewidth.min_fill_in_heuristic",
    ],
    mistakes=[
        "That takes the node with the fewest neighbours. Count the edges missing among them.",
        lambda neighbours: _greedy(neighbours, lambda graph, node: len(graph[node])),
        "You count the fill edges but never add them. Later scores depend on them.",
        lambda neighbours: _greedy(neighbours, _fill, join=False),
        "You scored the nodes once and sorted them. Each removal changes the scores.",
        lambda neighbours: sorted(sorted(neighbours), key=lambda node: _fill(nx.Graph(neighbours), node)),
        "Your ties go to the first node in the dict. They should go by the alphabet.",
        lambda neighbours: _greedy(
            neighbours, lambda graph, node: (_fill(graph, node), list(neighbours).index(node))
        ),
    ],
)


def _record_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = [(("a",), np.array([0.2, 0.8])), (("a", "b"), np.array([[0.5, 0.5, 0.0], [0.25, 0.75, 0.0]]))]
    yield {"factors": small, "evidence": {"b": 0}, "order": ["a"]}
    yield {"factors": small, "evidence": {"a": 0, "b": 1}, "order": []}
    yield {"factors": small, "evidence": {"b": 2}, "order": ["a"]}
    yield {"factors": small, "evidence": {"a": 1, "b": 2}, "order": []}
    # The first τ holds a zero, but the evidence is possible.
    sign = (("a", "c"), np.array([[0.9, 0.1], [0.4, 0.6]]))
    yield {"factors": [*small, sign], "evidence": {"c": 1}, "order": ["a", "b"]}
    weights = _random_pairs(rng, ["a", "ab", "ac", "cbd", "de"])
    tables = [(names, table / table.sum(axis=-1, keepdims=True)) for names, table in weights]
    yield {"factors": tables, "evidence": {"a": 1, "e": 2}, "order": ["b", "d", "c"]}
    # Each reading has a probability near 1e-12, so forty of them underflow.
    hidden, seen = _names("x", 40), _names("y", 40)
    rare = rng.uniform(0.5, 2, 3) * 1e-12
    step, reading = rng.dirichlet(np.ones(3), 3), np.column_stack([1 - rare, rare])
    chain: list[Pair] = [((hidden[0],), rng.dirichlet(np.ones(3)))]
    chain += [(link, step) for link in pairwise(hidden)]
    chain += [(link, reading) for link in zip(hidden, seen, strict=True)]
    yield {"factors": chain, "evidence": dict.fromkeys(seen, 1), "order": hidden}
    # With nothing to eliminate, it is the product of the leftover numbers that underflows.
    yield {"factors": chain, "evidence": dict.fromkeys(hidden + seen, 1), "order": []}


def _log(value: Any) -> float:
    return math.log(value) if value > 0 else -math.inf


def _rescaled(
    factors: list[Pair], evidence: dict[str, int], order: list[str]
) -> tuple[list[float], list[float]]:
    """The logarithms of what was divided out of each τ, and of the numbers that are left at the end."""
    left, scales = [factor.reduce(evidence) for factor in _as_factors(factors)], []
    for variable in order:
        product, rest = _split(left, variable)
        tau = product.sum_out(variable)
        scales.append(_log(tau.values.sum()))
        left = [*rest, tau.normalize() if tau.values.any() else tau]
    return scales, [_log(factor.values) for factor in left]


def _log_evidence_0(factors: list[Pair], evidence: dict[str, int], order: list[str]) -> float:
    scales, numbers = _rescaled(factors, evidence, order)
    return math.fsum(scales) + _log(math.exp(math.fsum(numbers)))


log_evidence = task(
    cases=_record_cases,
    hints=[
        "Dividing one factor by a number c divides the final answer by c. So you may, if you remember log c.",
        "Rescale each new τ to sum to 1, and keep a running total of the logarithms of what you divided by.",
        "A τ that is all zeros settles the matter. And factors with no variables are still there at the end.",
    ],
    giveaways=_INFERENCE,
    mistakes=[
        "p(e) underflowed to 0 before you took its logarithm. Rescale as you go.",
        lambda factors, evidence, order: _log(math.exp(log_evidence.solution(factors, evidence, order))),
        "The numbers left at the end can underflow too, if multiplied. Add their logarithms.",
        _log_evidence_0,
        "A factor whose variables are all observed is in no bucket, and you left it out.",
        lambda factors, evidence, order: math.fsum(_rescaled(factors, evidence, order)[0]),
        "That is p(e) itself. The task asks for its logarithm.",
        lambda factors, evidence, order: math.exp(log_evidence.solution(factors, evidence, order)),
    ],
)


def _tree_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "nodes": {"a": np.array([1.0, 1.0]), "b": np.array([1.0, 2.0]), "c": np.array([1.0, 0.0])},
        "edges": {
            ("a", "b"): np.array([[2.0, 1.0], [1.0, 1.0]]),
            ("c", "b"): np.array([[2.0, 1.0], [5.0, 7.0]]),
        },
    }
    for names in (list("abcde"), _names("n", 30)):
        links = [(names[rng.integers(max(k - 3, 0), k)], names[k]) for k in range(1, len(names))]
        scopes = [*[(name,) for name in names], *[link[:: (-1) ** k] for k, link in enumerate(links)]]
        pairs = _random_pairs(rng, scopes)
        yield {
            "nodes": {scope[0]: table for scope, table in pairs[: len(names)]},
            "edges": dict(pairs[len(names) :]),
        }


def _sides(nodes: dict[str, np.ndarray], edges: dict[Edge, np.ndarray]) -> dict[Edge, np.ndarray]:
    """For each direction (i, j): the factor of i, times its messages from all neighbours but j."""
    tree = nx.Graph(list(edges))
    tables = edges | {(j, i): table.T for (i, j), table in edges.items()}
    outwards = list(nx.bfs_edges(tree, next(iter(tree))))
    sides: dict[Edge, np.ndarray] = {}
    for i, j in [edge[::-1] for edge in reversed(outwards)] + outwards:
        sides[i, j] = math.prod((sides[k, i] @ tables[k, i] for k in tree[i] if k != j), start=nodes[i])
    return sides


def _normalised(tables: dict[Edge, np.ndarray]) -> dict[Edge, np.ndarray]:
    return {edge: table / table.sum() for edge, table in tables.items()}


def _edge_marginals_0(nodes: dict[str, np.ndarray], edges: dict[Edge, np.ndarray]) -> dict[Edge, np.ndarray]:
    sides = _sides(nodes, edges)
    return {(i, j): table * np.outer(sides[i, j], sides[j, i]) for (i, j), table in edges.items()}


edge_marginals = task(
    cases=_tree_cases,
    hints=[
        "Eliminate every variable but i and j. Which factors and messages are left?",
        "Left are the edge's factor, both node factors, and the messages that reach i and j from elsewhere.",
        "The messages between i and j already hold the edge's factor, so neither of them belongs here.",
    ],
    giveaways=_INFERENCE,
    mistakes=[
        "That is the product of the two marginals, but neighbours are not independent.",
        lambda nodes, edges: _independent(nodes, edges),
        "You multiplied the edge's factor by both full beliefs. Each of those has already heard from the other "
        "end, so something is counted twice.",
        lambda nodes, edges: _normalised(
            {edge: edges[edge] * table for edge, table in _independent(nodes, edges).items()}
        ),
        "The proportions are right, but each table must be divided by its total.",
        _edge_marginals_0,
        "You used only the factors of the edge and its ends. The rest of the tree has a say.",
        lambda nodes, edges: _normalised(
            {(i, j): table * np.outer(nodes[i], nodes[j]) for (i, j), table in edges.items()}
        ),
    ],
)


def _independent(nodes: dict[str, np.ndarray], edges: dict[Edge, np.ndarray]) -> dict[Edge, np.ndarray]:
    joints = edge_marginals.solution(nodes, edges)
    return {edge: np.outer(joint.sum(axis=1), joint.sum(axis=0)) for edge, joint in joints.items()}


def _diagnosis_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(table: list[list[float]], summed: str, chosen: str) -> Case:
        return {"factors": [(("a", "b"), np.array(table))], "summed": list(summed), "chosen": list(chosen)}

    yield case([[4.0, 0.0, 1.0], [2.0, 3.0, 2.0]], "b", "a")
    yield case([[4.0, 0.0, 1.0], [2.0, 3.0, 2.0]], "", "ab")
    yield case([[1.0, 0.0, 5.0], [2.0, 3.0, 1.0]], "", "ba")
    # The column with the largest sum does not hold the largest entry.
    yield case([[3.0, 0.0, 5.0], [4.0, 1.0, 0.0]], "", "ab")
    # Either of the two best states will do, but not a mixture of them.
    yield case([[1.0, 3.0, 0.0], [3.0, 1.0, 2.0]], "", "ab")
    yield {
        "factors": _random_pairs(rng, ["ad", "db", "bec", "ca", ""]),
        "summed": ["e", "d"],
        "chosen": list("cab"),
    }
    chosen, summed = _names("q", 25), _names("u", 24)
    scopes = [scope for k, u in enumerate(summed) for scope in ((chosen[k], u), (chosen[k + 1], u))]
    yield {"factors": _random_pairs(rng, scopes), "summed": summed, "chosen": chosen}


def _trace_back(
    factors: list[Factor], order: list[str], collapse: Callable[[Factor, str], Factor] = Factor.max_out
) -> dict[str, int]:
    best: dict[str, int] = {}
    for variable, product in reversed(_eliminate(factors, order, collapse)[1].items()):
        best[variable] = int(product.reduce(best).values.argmax())
    return {variable: best[variable] for variable in order}


def _as_good(
    got: Any, expected: dict[str, int], factors: list[Pair], summed: list[str], chosen: list[str]
) -> bool:
    if not isinstance(got, dict) or got.keys() != set(chosen):
        return False
    left = _eliminate(_as_factors(factors), summed)[0]
    if any(got[name] not in states for factor in left for name, states in factor.states.items()):
        return False
    return math.isclose(*(math.prod(factor[state] for factor in left) for state in (got, expected)))


def _best_diagnosis_0(factors: list[Pair], summed: list[str], chosen: list[str]) -> dict[str, int]:
    left = _eliminate(_as_factors(factors), summed)[0]
    marginals = {v: _multiply(_eliminate(left, [u for u in chosen if u != v])[0]) for v in chosen}
    return {variable: int(marginal.values.argmax()) for variable, marginal in marginals.items()}


def _best_diagnosis_1(factors: list[Pair], summed: list[str], chosen: list[str]) -> dict[str, int]:
    products = _eliminate(_eliminate(_as_factors(factors), summed)[0], chosen, Factor.max_out)[1]
    return {
        v: int(p.max_out([u for u in p.variables if u != v]).values.argmax()) for v, p in products.items()
    }


best_diagnosis = task(
    cases=_diagnosis_cases,
    hints=[
        "The inner sum is itself a product of factors over the chosen variables. Find those factors first.",
        "Eliminate `summed` with sums, and keep what is left as a list. Multiplied out, it may be huge.",
        "Run max-product on that list in the order of `chosen`, and trace back through those buckets only.",
    ],
    giveaways=_INFERENCE,
    accept=_as_good,
    mistakes=[
        "That is part of the best state of all the variables. A diagnosis should get credit for every way in "
        "which it can happen, not only the best one.",
        lambda factors, summed, chosen: _trace_back(
            _eliminate(_as_factors(factors), summed, Factor.max_out)[0], chosen
        ),
        "You took each variable's best marginal. The states must be best together.",
        _best_diagnosis_0,
        "You summed out the chosen variables too. Their buckets need a maximum.",
        lambda factors, summed, chosen: _trace_back(
            _eliminate(_as_factors(factors), summed)[0], chosen, Factor.sum_out
        ),
        "You fixed each state on the way forward, before the later variables were known.",
        _best_diagnosis_1,
    ],
)


def _ranking_cases(rng: np.random.Generator) -> Iterator[Case]:
    for table in (
        [[9.0, 1.0, 2.0], [3.0, 7.0, 4.0]],
        [[9.0, 1.0, 2.0], [8.0, 3.0, 4.0]],
        [[9.0, 8.0, 2.0], [3.0, 7.0, 4.0]],
        [[5.0, 1.0], [2.0, 5.0]],
    ):
        yield {"factors": [(("a", "b"), np.array(table))], "order": ["a", "b"]}
    yield {"factors": _random_pairs(rng, ["ab", "cb", "cd", "da", "e", ""]), "order": list("bdace")}
    names = _names("x", 30)
    yield {"factors": _random_pairs(rng, list(pairwise(names))), "order": names}


def _max_marginals(factors: list[Pair], order: list[str]) -> Iterator[np.ndarray]:
    """For each variable, the weight of the best joint state that gives it each of its states."""
    tables = _as_factors(factors)
    for variable in order:
        others = [other for other in order if other != variable]
        yield _multiply(_eliminate(tables, others, Factor.max_out)[0]).values


def _runner_up_0(factors: list[Pair], order: list[str]) -> float:
    tables = _as_factors(factors)
    best = _trace_back(tables, order)
    changes = {
        (v, s) for table in tables for v, states in table.states.items() for s in states if s != best[v]
    }
    return max(math.prod(table[best | {v: s}] for table in tables) for v, s in changes)


runner_up = task(
    cases=_ranking_cases,
    hints=[
        "The runner-up differs from the winner in at least one variable, though you do not know in which.",
        "What is the best joint state in which one given variable does not have the winner's state?",
        "A factor of ones with a single zero forbids a state. Run max-product once for each variable.",
    ],
    giveaways=_INFERENCE,
    mistakes=[
        "That is the weight of the best state. The task asks for the next one.",
        lambda factors, order: float(next(_max_marginals(factors, order)).max()),
        "You changed one variable and held the others still. The runner-up may differ in many.",
        _runner_up_0,
        "You took the second entry of the last bucket. The runner-up may agree with the winner on that variable, "
        "and have been dropped by an earlier maximum.",
        lambda factors, order: float(
            np.sort(_multiply(_eliminate(_as_factors(factors), order[:-1], Factor.max_out)[0]).values)[-2]
        ),
    ],
)
