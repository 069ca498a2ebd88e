"""Exercises 08: elimination and messages, turned to questions that the lecture left open."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import networkx as nx
import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then
from pgmcourse.probability import normalize

notebook = notebook_beside(__file__)

Pair = tuple[tuple[str, ...], np.ndarray]  # a factor as plain data: its variables, and its table
EdgeTables = dict[tuple[str, str], np.ndarray]

_INFERENCE = [
    "pgmcourse.networks.Network",
    "pgmcourse.networks.belief_propagation",
    "pgmcourse.networks.enumerate_joint",
    "pgmcourse.networks.junction_tree",
]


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


bucket_sum = task(
    cases=_bucket_cases,
    hints=[
        "Only the factors that mention the variable belong to its bucket. Multiply those, and then sum.",
        "`as_factors` gives objects with `*` and `sum_out`. Their `marginal` puts the axes in any order.",
    ],
    giveaways=_INFERENCE,
    mistakes=[
        "You multiplied all the factors. Those that do not mention the variable stay outside.",
        edit(" if variable in f.variables", ""),
        "You summed each factor before multiplying. A sum of products is not a product of sums.",
        edit("multiply(f for", "multiply(f.sum_out(variable) for"),
        "The numbers are right, but the axes are in order of first mention, not of the alphabet.",
        edit("marginal(sorted(set(product.variables) - {variable}))", "sum_out(variable)"),
        "You normalised τ. It need not sum to 1, and its scale is part of p(e).",
        then(lambda tau: tau / tau.sum()),
    ],
)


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
        edit("key=fill", "key=lambda node: len(left[node])"),
        "You count the fill edges but never add them. Later scores depend on them.",
        edit(" | around", ""),
        "You scored the nodes once and sorted them. Each removal changes the scores.",
        edit("order = []", "return sorted(sorted(left), key=fill)"),
        "Your ties go to the first node in the dict. They should go by the alphabet.",
        edit("sorted(left)", "left"),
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
        then(np.exp) + then(np.log),
        "The numbers left at the end can underflow too, if multiplied. Add their logarithms.",
        edit("sum(np.log(f.values) for f in left)", "np.log(math.prod(f.values for f in left))"),
        "A factor whose variables are all observed is in no bucket, and you left it out.",
        edit(" + sum(np.log(f.values) for f in left)", ""),
        "That is p(e) itself. The task asks for its logarithm.",
        then(np.exp),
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


def _as_independent(joints: EdgeTables) -> EdgeTables:
    return {edge: np.outer(joint.sum(axis=1), joint.sum(axis=0)) for edge, joint in joints.items()}


def _uses_full_beliefs(nodes: dict[str, np.ndarray], edges: EdgeTables) -> EdgeTables:
    beliefs = _as_independent(edge_marginals.solution(nodes, edges))
    return {edge: normalize(table * beliefs[edge]) for edge, table in edges.items()}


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
        then(_as_independent),
        "You multiplied the edge's factor by both full beliefs. "
        "Each of those has already heard from the other end, so something is counted twice.",
        _uses_full_beliefs,
        "The proportions are right, but each table must be divided by its total.",
        edit("values / values.sum()", "values"),
        "You used only the factors of the edge and its ends. The rest of the tree has a say.",
        edit("side[i, j], side[j, i]", "nodes[i], nodes[j]"),
    ],
)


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


def _as_good(
    got: Any, expected: dict[str, int], factors: list[Pair], summed: list[str], chosen: list[str]
) -> bool:
    if not isinstance(got, dict) or got.keys() != set(chosen):
        return False
    states = {name: own for f in notebook.as_factors(factors) for name, own in f.states.items()}
    if any(got[name] not in states[name] for name in chosen):
        return False
    theirs, best = (log_evidence.solution(factors, diagnosis, summed) for diagnosis in (got, expected))
    return abs(theirs - best) < 1e-9


def _takes_each_best_marginal(factors: list[Pair], summed: list[str], chosen: list[str]) -> dict[str, int]:
    others = {v: [*summed, *(u for u in chosen if u != v)] for v in chosen}
    return {v: best_diagnosis.solution(factors, others[v], [v])[v] for v in chosen}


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
        edit("product.sum_out", "product.max_out"),
        "You took each variable's best marginal. The states must be best together.",
        _takes_each_best_marginal,
        "You summed out the chosen variables too. Their buckets need a maximum.",
        edit("product.max_out", "product.sum_out"),
        "You fixed each state on the way forward, before the later variables were known.",
        edit("reduce(best)", "max_out([v for v in products[variable].variables if v != variable])"),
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


def _changes_one_variable(factors: list[Pair], order: list[str]) -> float:
    tables, best = notebook.as_factors(factors), best_diagnosis.solution(factors, [], order)
    changes = {(v, s) for f in tables for v, states in f.states.items() for s in states if s != best[v]}
    return max(math.prod(f[best | {v: s}] for f in tables) for v, s in changes)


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
        edit("[-2]", "[-1]"),
        "You changed one variable and held the others still. The runner-up may differ in many.",
        _changes_one_variable,
        "You took the second entry of the last bucket. The runner-up may agree with the winner on that "
        "variable, and have been dropped by an earlier maximum.",
        edit("for kept in order", "for kept in order[-1:]"),
    ],
)
