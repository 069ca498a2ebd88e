"""Exercises 06: reading independence from a DAG, and what follows from it."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from pgmcourse import graphs
from pgmcourse.checks import Case, edit, notebook_beside, task

notebook = notebook_beside(__file__)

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
        edit("climbing += parents[node]", ""),
        "You looked at a collider's children, but a descendant may be many arrows below it.",
        edit("+= parents[node]", "+= parents[node] if node in given else []"),
        "You looked only below a collider. It also opens when it is observed itself.",
        edit("list(given)", "[parent for node in given for parent in parents[node]]"),
        "You looked above a collider, not below it. Are your arrows reversed? "
        "`parents[v]` lists those into v.",
        edit("+= parents[node]", "+= [child for child in parents if node in parents[child]]"),
        "You take every node with two parents for a collider. "
        "It is one only if this path enters and leaves it by its parents.",
        edit("before in parents[node] and after in parents[node]", "len(parents[node]) > 1"),
        "You treat a collider like a chain or a fork. Observing it has the opposite effect.",
        lambda parents, path, given: not set(path) & set(given),
    ],
)


def _group_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"parents": _dag("ab bc cd ed df ag"), "group": ["b", "c"]}
    yield {"parents": _dag("ac bc ad"), "group": ["c"]}
    yield {"parents": _dag("ac bc"), "group": ["a", "b", "c"]}
    yield {"parents": _dag("ac bc"), "group": ["a"]}
    for size, members in [(7, 1), (8, 2), (9, 2), (10, 3), (10, 3)]:
        parents = _random_dag(rng, size)
        yield {"parents": parents, "group": rng.permutation(list(parents))[:members].tolist()}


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
        edit("|= family", "|= family if node in group else {node}"),
        "One member can lie in another's blanket, but the shield must be outside the group.",
        lambda parents, group: {v for node in group for v in notebook.group_blanket(parents, [node])},
        "You kept the group itself. The blanket holds only nodes outside it.",
        edit("mentioned - set(group)", "mentioned"),
        "You took the parents' other children. "
        "Observing a parent already blocks that fork; the danger is on the far side of a child.",
        lambda parents, group: notebook.group_blanket(nx.to_dict_of_lists(_graph(parents)), group),
    ],
)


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
        edit("return skeleton, colliders", "return skeleton"),
        "You compared the edges with their directions. A skeleton has no arrowheads.",
        edit("frozenset((p, node))", "(p, node)"),
        "You compared only the v-structures. An extra edge also removes an independence.",
        edit("return skeleton, colliders", "return colliders"),
        "You count every collider. "
        "If an edge joins its two parents, they are never separated, whichever way the arrows point.",
        edit("frozenset(pair) not in skeleton", "True"),
        "Your answer depends on the order in which a node's parents are listed. a → c ← b is also b → c ← a.",
        edit("(frozenset(pair), node)", "(pair, node)"),
    ],
)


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
        edit(" if 0 <= s <= 1 else None", ""),
        "You rule out a share above 1, but a share cannot be negative either.",
        edit("0 <= s <= 1", "s <= 1"),
        "You rule out a negative share, but a share cannot be above 1 either.",
        edit("0 <= s <= 1", "0 <= s"),
        "That is the share who ride as usual. s is the share who take care.",
        edit("return s", "return 1 - s"),
        "You measured what care saves with the dry risks. But the careful riders are out in the rain.",
        edit("(nobody - everybody)", "(risk[0] @ (usual - careful))"),
        "You moved an impossible share to the nearest end, where the risks still differ.",
        edit("else None", "else np.clip(s, 0, 1)"),
    ],
)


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
        edit("for _ in functions", "for _ in []"),
        "One known parent is not enough to fix a function's value. It needs all of them.",
        edit("issuperset", "intersection"),
        "You went through the functions once. "
        "A function of a function is known too, whichever is listed first.",
        edit("for _ in functions", "for each in functions") + edit("node in functions", "node in [each]"),
        "You let a path start at a node of xs that is already known. A known value has nothing left to tell.",
        edit("children = {", "known -= set(xs); children = {"),
        "You let a path end at a node of ys that is already known. Nothing can be news about a known value.",
        edit("if node not in known", "if node not in known or node in ys"),
    ],
)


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
        "Those are the nodes that are d-connected to x. Whether a node's value would matter is another "
        "question than whether its table does: try an unobserved child of x.",
        edit('f"{v}?"', "v") + edit("if not", "if v == x or v not in given and not"),
        "You kept x, the observed nodes and all their ancestors. "
        "The other tables do sum to 1, but some of these cancel too when you divide by p(given).",
        lambda parents, x, given: {x, *given}.union(*(nx.ancestors(_graph(parents), v) for v in [x, *given])),
        "You left out every observed node. "
        "The table of an observed child of x is the likelihood in Bayes' rule.",
        edit("if not", "if v not in given and not"),
        "You left out x. Its own table always has a say in its posterior.",
        edit("if not", "if v != x and not"),
    ],
)
