"""Tasks of exercise set 06: reading independence from a DAG, and what follows from it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

import networkx as nx
import numpy as np

from pgmcourse import graphs
from pgmcourse.checks import Case, task

Parents = dict[str, list[str]]

_SEPARATION_TESTS = [
    "pgmcourse.graphs.d_separated",
    "pgmcourse.graphs.active_path",
    "pgmcourse.graphs.blockers",
    "networkx.is_d_separator",
    "networkx.is_minimal_d_separator",
    "networkx.find_minimal_d_separator",
]


def _dag(arrows: str) -> Parents:
    """The graph of arrows such as "ac bc", for a → c ← b."""
    edges = [(arrow[0], arrow[1]) for arrow in arrows.split()]
    return {node: [a for a, b in edges if b == node] for node in sorted(set(arrows) - {" "})}


def _random_dag(rng: np.random.Generator, size: int) -> Parents:
    """Neither the alphabet nor the keys are in topological order. Two parents at most fit the feedback."""
    order = rng.permutation(list("abcdefghij"[:size])).tolist()
    counts = rng.choice(3, size, p=[0.15, 0.35, 0.5])
    parents = {node: rng.permutation(order[:k])[: counts[k]].tolist() for k, node in enumerate(order)}
    return dict(sorted(parents.items()))


def _graph(parents: Parents) -> nx.DiGraph:
    return nx.DiGraph(parents).reverse()


def _above(parents: Parents, nodes: Iterable[str]) -> set[str]:
    """The nodes and their ancestors."""
    graph = _graph(parents)
    return {found for node in nodes for found in (node, *nx.ancestors(graph, node))}


def _path_cases(rng: np.random.Generator) -> Iterator[Case]:
    for arrows, path, given in [
        ("ac bc cd de", "acb", ""),
        ("ac bc cd de", "acb", "c"),
        ("ac bc cd de", "acb", "d"),
        ("ac bc cd de", "acb", "e"),
        ("ac bc cd de", "acd", ""),
        ("ac bc cd de", "dcb", "c"),
        ("ac bc cd de", "ac", "e"),
        ("da ac bc", "acb", "d"),
        ("ab cb cd", "abcd", "bc"),
        ("ba bc", "abc", ""),
    ]:
        yield {"parents": _dag(arrows), "path": list(path), "given": list(given)}
    for _ in range(20):
        parents = _random_dag(rng, 8)
        skeleton = _graph(parents).to_undirected()
        x, y, *rest = rng.permutation(list(parents)).tolist()
        if paths := sorted(nx.all_simple_paths(skeleton, x, y, cutoff=4)):
            yield {"parents": parents, "path": paths[rng.integers(len(paths))], "given": rest[:2]}


def _path_is_active_0(parents: Parents, path: list[str], given: list[str]) -> bool:
    opened = [node for node in path if _above(parents, [node]) & set(given)]
    return all(_passes(parents, path, given, opened))


def _path_is_active_1(parents: Parents, path: list[str], given: list[str]) -> bool:
    opened = _above(parents, given)
    return all(node in opened if len(parents[node]) > 1 else node not in given for node in path[1:-1])


path_is_active = task(
    cases=_path_cases,
    hints=[
        "Look at each inner node with its two neighbours on the path. It is a collider if both of those are "
        "among its parents.",
        "A collider is open if it is observed or is an ancestor of an observed node. Collect that set once, "
        "by climbing from `given` through `parents` until nothing new turns up.",
    ],
    giveaways=_SEPARATION_TESTS,
    mistakes=[
        "You open a collider only if it is observed itself. What about the nodes below it?",
        lambda parents, path, given: all(_passes(parents, path, given, given)),
        "You looked at a collider's children, but a descendant may be many arrows below it.",
        lambda parents, path, given: all(
            _passes(parents, path, given, {*given, *(p for node in given for p in parents[node])})
        ),
        "You looked only below a collider. It also opens when it is observed itself.",
        lambda parents, path, given: all(
            _passes(parents, path, given, _above(parents, (p for node in given for p in parents[node])))
        ),
        "You looked above a collider, not below it. Are your arrows reversed? `parents[v]` lists those into v.",
        _path_is_active_0,
        "You take every node with two parents for a collider. It is one only if this path enters and leaves it "
        "by its parents.",
        _path_is_active_1,
        "You treat a collider like a chain or a fork. Observing it has the opposite effect.",
        lambda parents, path, given: not set(path) & set(given),
    ],
)


def _passes(parents: Parents, path: list[str], given: list[str], opened: Iterable[str]) -> list[bool]:
    """For each inner node, whether it lets news through if the open colliders are `opened`."""
    return [
        node in opened if {a, b} <= set(parents[node]) else node not in given
        for a, node, b in zip(path, path[1:], path[2:], strict=False)
    ]


def _group_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"parents": _dag("ab bc cd ed df ag"), "group": ["b", "c"]}
    yield {"parents": _dag("ac bc ad"), "group": ["c"]}
    yield {"parents": _dag("ac bc"), "group": ["a", "b", "c"]}
    yield {"parents": _dag("ac bc"), "group": ["a"]}
    for size, members in [(7, 1), (8, 2), (9, 2), (10, 3), (10, 3)]:
        parents = _random_dag(rng, size)
        yield {"parents": parents, "group": rng.permutation(list(parents))[:members].tolist()}


def _group_blanket_0(parents: Parents, group: list[str]) -> set[str]:
    graph = _graph(parents)
    return {other for node in group for other in nx.all_neighbors(graph, node)} - set(group)


group_blanket = task(
    cases=_group_cases,
    hints=[
        "Write p(group | all the rest) as a ratio, as the lecture did for one node. Which tables cancel?",
        "The table of a node mentions that node and its parents. It stays if any of them is in the group.",
        "Collect every node that those tables mention, and then take out the group itself.",
    ],
    giveaways=["pgmcourse.graphs.markov_blanket", "pgmcourse.graphs.moralize", "networkx.moral_graph"],
    mistakes=[
        "Those are only the neighbours. Observing a child opens a collider: which nodes does that let in?",
        _group_blanket_0,
        "One member can lie in another's blanket, but the shield must be outside the group.",
        lambda parents, group: _blankets(parents, group),
        "You kept the group itself. The blanket holds only nodes outside it.",
        lambda parents, group: _blankets(parents, group) | set(group),
        "You took the parents' other children. Observing a parent already blocks that fork; the danger is on the "
        "far side of a child.",
        lambda parents, group: group_blanket.solution(nx.to_dict_of_lists(_graph(parents)), group),
    ],
)


def _blankets(parents: Parents, group: list[str]) -> set[str]:
    graph = _graph(parents)
    return {other for node in group for other in graphs.markov_blanket(graph, node)}


def _pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    for first, second in [
        ("ab bc", "ba bc"),
        ("ab bc", "ab cb"),
        ("ab bc", "ab bc ac"),
        ("ab bc ac", "ab cb ac"),
        ("ab cb cd", "ab cb dc"),
        ("ab cb cd", "ab bc dc"),
        ("ad bd cd ab bc", "ad bd cd ba bc"),
        ("ad bd cd ab bc", "ad bd dc ab bc"),
        ("ad bd cd ab bc", "ad bd cd ab cb"),
    ]:
        yield {"first": _dag(first), "second": _dag(second)}
    yield {"first": {"a": [], "b": [], "c": ["a", "b"]}, "second": {"c": ["b", "a"], "b": [], "a": []}}
    for wanted in rng.permutation(12) % 2 == 0:
        yield _rewired_pair(rng, wanted)


def _rewired_pair(rng: np.random.Generator, equivalent: bool) -> Case:
    """Two different DAGs with one skeleton."""
    while True:
        first = _random_dag(rng, 6)
        graph, rank = _graph(first), rng.permutation(list(first)).tolist()
        second = {v: [u for u in rank[: rank.index(v)] if u in nx.all_neighbors(graph, v)] for v in first}
        other = _graph(second)
        if set(graph.edges) != set(other.edges) and graphs.equivalent(graph, other) == equivalent:
            return {"first": first, "second": second}


def _same_independences_0(first: Parents, second: Parents) -> bool:
    def colliders(parents: Parents) -> set[tuple[frozenset[str], str]]:
        return {(frozenset(pair), node) for node in parents for pair in combinations(parents[node], 2)}

    return _same_skeleton_and(colliders, first, second)


def _same_independences_1(first: Parents, second: Parents) -> bool:
    def listed(parents: Parents) -> set[tuple[tuple[str, str], str]]:
        pairs = {(pair, node) for node in parents for pair in combinations(parents[node], 2)}
        return {(pair, node) for pair, node in pairs if frozenset(pair) not in _skeleton(parents)}

    return _same_skeleton_and(listed, first, second)


same_independences = task(
    cases=_pair_cases,
    hints=[
        "Compare two things: the skeletons, and the v-structures.",
        "Store an edge as a frozenset of its ends, so that its direction does not count. Store a v-structure "
        "as such a pair of parents together with their child.",
        "Try every pair of a node's parents, and keep the pair only if it is not an edge of the skeleton.",
    ],
    giveaways=[
        "pgmcourse.graphs.equivalent",
        "pgmcourse.graphs.v_structures",
        "pgmcourse.graphs.cpdag",
        "networkx.dag.v_structures",
    ],
    mistakes=[
        "You compared only the skeletons. A chain and a collider have the same one.",
        lambda first, second: _skeleton(first) == _skeleton(second),
        "You compared the edges with their directions. A skeleton has no arrowheads.",
        lambda first, second: set(_graph(first).edges) == set(_graph(second).edges),
        "You compared only the v-structures. An extra edge also removes an independence.",
        lambda first, second: graphs.v_structures(_graph(first)) == graphs.v_structures(_graph(second)),
        "You count every collider. If an edge joins its two parents, they are never separated, whichever way the "
        "arrows point.",
        _same_independences_0,
        "Your answer depends on the order in which a node's parents are listed. a → c ← b is also b → c ← a.",
        _same_independences_1,
    ],
)


def _skeleton(parents: Parents) -> set[frozenset[str]]:
    return {frozenset((parent, node)) for node in parents for parent in parents[node]}


def _same_skeleton_and(feature: Callable[[Parents], object], first: Parents, second: Parents) -> bool:
    return _skeleton(first) == _skeleton(second) and feature(first) == feature(second)


def _cycling_cases(rng: np.random.Generator) -> Iterator[Case]:
    speeds = {"usual": np.array([0.2, 0.3, 0.5]), "careful": np.array([0.7, 0.3, 0.0])}
    for wet in ([0.1, 0.3, 0.35], [0.3, 0.4, 0.5], [0.05, 0.1, 0.25]):
        yield speeds | {"risk": np.array([[0.1, 0.2, 0.3], wet])}
    for size, share in [(3, rng.uniform(0.1, 0.4)), (4, rng.uniform(0.6, 0.9)), (5, rng.uniform(0.1, 0.9))]:
        careful = np.sort(rng.dirichlet(np.ones(size)))[::-1]
        usual = np.sort(rng.dirichlet(np.ones(size)))
        rainy = np.sort(rng.uniform(0.05, 0.5, size))
        dry = np.sort(rng.uniform(0.25, 0.45, size))
        dry *= ((1 - share) * usual + share * careful) @ rainy / (usual @ dry)
        yield {"usual": usual, "careful": careful, "risk": np.array([dry, rainy]).round(4)}


def _cancelling_share_0(usual: np.ndarray, careful: np.ndarray, risk: np.ndarray) -> float | None:
    share = _crossing(usual, careful, risk)
    return share if share <= 1 else None


def _cancelling_share_1(usual: np.ndarray, careful: np.ndarray, risk: np.ndarray) -> float | None:
    share = _crossing(usual, careful, risk)
    return share if share >= 0 else None


cancelling_share = task(
    cases=_cycling_cases,
    hints=[
        "A binary Y is independent of X exactly when p(Y = 1 | X = 0) equals p(Y = 1 | X = 1).",
        "Sum out the speed: p(Y = 1 | x) = Σ p(z | x) · risk[x, z]. In the rain, this is linear in s.",
        "Work out the risk in the rain at s = 0 and at s = 1. How far from the one to the other does the dry "
        "risk lie?",
    ],
    atol=1e-6,
    mistakes=[
        "That solves the equation, but it is not a share. When can the paths not cancel?",
        lambda usual, careful, risk: _crossing(usual, careful, risk),
        "You rule out a share above 1, but a share cannot be negative either.",
        _cancelling_share_0,
        "You rule out a negative share, but a share cannot be above 1 either.",
        _cancelling_share_1,
        "That is the share who ride as usual. s is the share who take care.",
        lambda usual, careful, risk: _if_a_share(1 - _crossing(usual, careful, risk)),
        "You measured what care saves with the dry risks. But the careful riders are out in the rain.",
        lambda usual, careful, risk: _if_a_share((risk[1] - risk[0]) @ usual / (risk[0] @ (usual - careful))),
        "You moved an impossible share to the nearest end, where the risks still differ.",
        lambda usual, careful, risk: np.clip(_crossing(usual, careful, risk), 0, 1),
    ],
)


def _crossing(usual: np.ndarray, careful: np.ndarray, risk: np.ndarray) -> float:
    return (risk[1] - risk[0]) @ usual / (risk[1] @ (usual - careful))


def _if_a_share(share: float) -> float | None:
    return share if 0 <= share <= 1 else None


def _function_cases(rng: np.random.Generator) -> Iterator[Case]:
    for arrows, xs, ys, given, functions in [
        ("ac bc cd ce", "d", "e", "ab", "c"),
        ("ac bc cd ce", "d", "e", "ab", ""),
        ("ac bc cd ce", "d", "e", "a", "c"),
        ("ac bc cd ce", "c", "e", "ab", "c"),
        ("ac bc cd ce", "e", "c", "ab", "c"),
        ("ac bc cd de", "a", "b", "", ""),
        ("ac bc cd de", "a", "b", "e", ""),
        ("cb ba ad ae", "d", "e", "c", "ab"),
        ("ac bc cd", "ad", "b", "", ""),
        ("ac bc cd", "b", "ad", "", ""),
        ("ab bd cd", "bc", "d", "a", "b"),
        ("ba bc", "b", "a", "", ""),
        # A search from c comes to f twice, and must still go on from a.
        ("ab cd ce df ef", "ac", "b", "", ""),
    ]:
        nodes = {"xs": xs, "ys": ys, "given": given, "functions": functions}
        yield {"parents": _dag(arrows)} | {name: list(letters) for name, letters in nodes.items()}
    for wanted in rng.permutation(16) % 2 == 0:
        while surely_independent.solution(**(case := _random_question(rng))) != wanted:
            pass
        yield case


def _random_question(rng: np.random.Generator) -> Case:
    parents = _random_dag(rng, 9)
    order, n_xs = rng.permutation(list(parents)).tolist(), rng.integers(1, 3)
    functions = [node for node in parents if parents[node] and rng.random() < 0.4]
    given = order[3 : rng.integers(4, 7)]
    return {
        "parents": parents,
        "xs": order[:n_xs],
        "ys": order[n_xs:3],
        "given": given,
        "functions": functions,
    }


def _surely_independent_0(
    parents: Parents, xs: list[str], ys: list[str], given: list[str], functions: list[str]
) -> bool:
    known = set(given)
    for node in functions:
        if known.issuperset(parents[node]):
            known.add(node)
    return _separated(parents, xs, ys, known)


def _surely_independent_1(
    parents: Parents, xs: list[str], ys: list[str], given: list[str], functions: list[str]
) -> bool:
    known = _known(parents, given, functions)
    return _separated(parents, xs, [y for y in ys if y not in known], known - set(xs))


def _surely_independent_2(
    parents: Parents, xs: list[str], ys: list[str], given: list[str], functions: list[str]
) -> bool:
    known = _known(parents, given, functions)
    return all(_separated(parents, xs, [y], known - {y}) for y in ys)


surely_independent = task(
    cases=_function_cases,
    hints=[
        "There are two stages: find all the known nodes, and then test d-separation with those as observed.",
        "A node that has just become known can make its child known. Sweep through `functions` again and "
        "again, until a sweep adds nothing.",
        "Build a dict of children. Start the lecture's ball from all of `xs` that are not known, and see "
        "whether it reaches a node of `ys` that is not known.",
    ],
    giveaways=_SEPARATION_TESTS,
    mistakes=[
        "That is plain d-separation. A function of known nodes blocks paths as they do.",
        lambda parents, xs, ys, given, functions: _separated(parents, xs, ys, set(given)),
        "One known parent is not enough to fix a function's value. It needs all of them.",
        lambda parents, xs, ys, given, functions: _separated(
            parents, xs, ys, _known(parents, given, functions, any)
        ),
        "You went through the functions once. A function of a function is known too, whichever is listed first.",
        _surely_independent_0,
        "You let a path start at a node of xs that is already known. A known value has nothing left to tell.",
        _surely_independent_1,
        "You let a path end at a node of ys that is already known. Nothing can be news about a known value.",
        _surely_independent_2,
    ],
)


def _known(
    parents: Parents, given: list[str], functions: list[str], enough: Callable[..., bool] = all
) -> set[str]:
    known = set(given)
    for _ in functions:
        known |= {node for node in functions if enough(parent in known for parent in parents[node])}
    return known


def _separated(parents: Parents, xs: list[str], ys: list[str], known: set[str]) -> bool:
    return graphs.d_separated(_graph(parents), set(xs) - known, set(ys) - known, known)


def _query_cases(rng: np.random.Generator) -> Iterator[Case]:
    for arrows, x, given in [
        ("ab bc cd de", "c", "bd"),
        ("ab bc cd de", "c", ""),
        ("ac bc cd", "a", ""),
        ("ac bc cd", "a", "d"),
        ("ac bc cd", "a", "bc"),
    ]:
        yield {"parents": _dag(arrows), "x": x, "given": list(given)}
    for size, n_given in [(7, 2), (8, 2), (9, 3), (10, 3), (10, 4), (10, 5)]:
        parents = _random_dag(rng, size)
        x, *rest = rng.permutation(list(parents)).tolist()
        yield {"parents": parents, "x": x, "given": rest[:n_given]}


def _tables_that_matter_0(parents: Parents, x: str, given: list[str]) -> set[str]:
    graph, others = _graph(parents), set(parents) - {x, *given}
    return {x} | {node for node in others if not graphs.d_separated(graph, node, x, given)}


tables_that_matter = task(
    cases=_query_cases,
    hints=[
        "Treat the choice of a table as one more random variable. Where would it sit in the graph?",
        "Give the node a new parent, a switch that chooses between two versions of its table. The table "
        "matters if learning the switch could change your belief about x.",
        "For each node in turn, add the switch, and ask whether `given` d-separates it from x. This works "
        "for observed nodes and for x too.",
    ],
    mistakes=[
        "Those are the nodes that are d-connected to x. Whether a node's value would matter is another question "
        "than whether its table does: try an unobserved child of x.",
        _tables_that_matter_0,
        "You kept x, the observed nodes and all their ancestors. The other tables do sum to 1, but some of these "
        "cancel too when you divide by p(given).",
        lambda parents, x, given: _above(parents, [x, *given]),
        "You left out every observed node. The table of an observed child of x is the likelihood in Bayes' rule.",
        lambda parents, x, given: tables_that_matter.solution(parents, x, given) - set(given),
        "You left out x. Its own table always has a say in its posterior.",
        lambda parents, x, given: tables_that_matter.solution(parents, x, given) - {x},
    ],
)
