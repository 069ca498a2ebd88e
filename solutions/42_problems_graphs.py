"""Tasks of set 42: problems on graphs and inference."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, task, written

notebook = notebook_beside(__file__)

_NIGHT = [
    ("storm", "ferry"),
    ("storm", "cut"),
    ("digger", "cut"),
    ("cut", "freezer"),
    ("cut", "clock"),
    ("freezer", "samples"),
]


def _claims_nothing_false(graph: Any, *pairs: Sequence[str]) -> bool:
    """Whatever d-separates one of these pairs in the graph does so in the story too."""
    import networkx as nx

    from pgmcourse.graphs import d_separated

    story = nx.DiGraph(_NIGHT)
    return all(
        d_separated(story, x, y, given) or not d_separated(graph, x, y, given)
        for x, y in pairs
        for size in range(5)
        for given in map(set, combinations(set(graph) - {x, y}, size))
    )


night_log = model(
    requirements={
        "A storm may stop the ferry.": lambda graph: _claims_nothing_false(graph, ("storm", "ferry")),
        "The storm and the digger can each cut the power. So each says something about the freezer and about "
        "the clock, whatever else is in the log.": lambda graph: _claims_nothing_false(
            graph, *product(["storm", "digger"], ["freezer", "clock"])
        ),
        "A cut may thaw the freezer, and may reset the wall clock. Nobody records whether the power was "
        "cut.": lambda graph: _claims_nothing_false(graph, ("freezer", "clock")),
        "Whether the samples spoil depends on the freezer.": lambda graph: _claims_nothing_false(
            graph, ("freezer", "samples")
        ),
        "It must claim no independence that this story fails to guarantee.": lambda graph: (
            _claims_nothing_false(graph, *combinations(graph, 2))
        ),
        "It must have as few arrows as possible.": lambda graph: len(graph.edges) <= 7,
    },
    hints=[
        "First draw the story with a node for the cut. Use that graph to answer questions of d-separation.",
        "Put the six variables in an order, causes first. For each, which of the earlier ones can you drop "
        "from its factor in the chain rule? Remember that you can never condition on the cut.",
    ],
    mistakes=[
        edit('("freezer", "clock"),', ""),
        edit('("storm", "clock"),', "") + edit('("digger", "clock"),', ""),
        edit('("storm", "ferry"),', '("storm", "ferry"), ("storm", "digger"),'),
        edit('("freezer", "samples")', '("samples", "freezer")'),
    ],
)


def _joint(net: Any, **states: Sequence[str]) -> np.ndarray:
    """The joint table, with its axes and states in this order."""
    from pgmcourse.networks import enumerate_joint

    joint = enumerate_joint(net)
    cells = [joint[dict(zip(states, each, strict=True))] for each in product(*states.values())]
    return np.reshape(cells, [2] * len(states)) / sum(cells)


def _runs(net: Any, n_variables: int) -> np.ndarray:
    """The chance of "yes" or "fail" for the last of the story's first few variables, given the others."""
    cause, run = ["yes", "no"], ["fail", "pass"]
    joint = _joint(net, bug=cause, busy=cause, first=run, retry=run, night=run)
    joint = joint.sum(axis=tuple(range(n_variables, 5)))
    with np.errstate(invalid="ignore"):
        return joint[..., 0] / joint.sum(axis=-1)


def _near(got: Any, wanted: Any, within: float = 0.00101) -> bool:
    return bool(np.all(abs(got - wanted) <= within))


# The later runs are held to the learner's own first run, so that one wrong number breaks one sentence.
flaky_tests = model(
    requirements={
        "One change in ten has a bug. Independently of that, "
        "the server is busy one time in five.": lambda net: (
            _near(_runs(net, 1), 0.1) and _near(_runs(net, 2), 0.2)
        ),
        "With no bug and a quiet server, 10% of runs fail. With a bug and a quiet server, 82% fail. With no "
        "bug and a busy server, 55% fail.": lambda net: _near(
            _runs(net, 3).flat[1:], np.array([0.82, 0.55, 0.1])
        ),
        "The bug, a busy server and bad luck each strike independently of the others, and the run fails if "
        "any of them strikes.": lambda net: _near(_runs(net, 3)[0, 0], 0.91),
        "In the retry, the bug and the state of the server are as before, but whether each cause strikes is "
        "decided afresh.": lambda net: _near(_runs(net, 4), _runs(net, 3)[..., None], 0.00201),
        "The run at night is on the same code and by the same rules. By then the server is busy one time in "
        "five, whatever it was earlier.": lambda net: _near(
            _runs(net, 5).T, _runs(net, 3) @ [0.2, 0.8], 0.00201
        ),
    },
    hints=[
        "Work with the chance that a run passes: every cause that is present must spare it.",
        "The 82% includes runs that the bug spared and bad luck brought down. How often does the bug itself "
        "spare a run?",
        "For the night, imagine a sixth variable for the server's later state, and sum it out.",
    ],
    mistakes=[
        edit(
            "0.9 * np.outer([0.18 / 0.9, 1], [0.45 / 0.9, 1])", "np.array([[0.18 * 0.45, 0.18], [0.45, 0.9]])"
        ),
        edit("[0.18 / 0.9, 1], [0.45 / 0.9, 1]", "[0.18, 1], [0.45, 1]"),
        edit('"first": ["bug", "busy"]', '"first": ["busy", "bug"]'),
        edit('"retry": ["bug", "busy"]', '"retry": ["bug"]') + edit('"retry": one_run', '"retry": night_run'),
        edit('"night": ["bug"]', '"night": ["bug", "busy"]') + edit('"night": night_run', '"night": one_run'),
        edit("0.2 * one_run[:, 0] + 0.8 * one_run[:, 1]", "one_run[:, 1]"),
    ],
)

_HOUSES = ["ada", "ben", "cy", "dee"]


def _odds(net: Any, house: str) -> np.ndarray:
    """A house's odds of being lit. The axes are the next house, the one opposite and the one before."""
    at = _HOUSES.index(house)
    dark, lit = _joint(net, **dict.fromkeys(_HOUSES[at:] + _HOUSES[:at], ("dark", "lit")))
    if not (dark.all() and lit.all()):
        raise ValueError("a pattern is impossible")
    return lit / dark


def _in_ratio(got: Any, wanted: Any) -> bool:
    return bool(np.allclose(got, wanted, rtol=0.0101, atol=0))


pond = model(
    requirements={
        "Every pattern is possible. Given its two neighbours, a house is independent of the one across the "
        "pond.": lambda net: all(_in_ratio(*_odds(net, house).swapaxes(0, 1)) for house in _HOUSES),
        "Ada's odds are 1 to 4 if both her neighbours are dark. Ben's lights multiply them by 6, and Dee's "
        "by 2.": lambda net: _in_ratio(_odds(net, "ada")[:, 0], np.outer([1, 6], [1, 2]) / 4),
        "Ben's odds are 3 to 1 if both his neighbours are lit. If Cy alone goes dark, they fall to "
        "1 to 1.": lambda net: _in_ratio(_odds(net, "ben")[:, 0, 1], [1, 3]),
        "Cy's odds are 2 to 1 if both his neighbours are dark, and Dee's lights always divide them "
        "by 4.": lambda net: (
            _in_ratio((odds := _odds(net, "cy"))[0, 0, 0], 2) and _in_ratio(odds[1], odds[0] / 4)
        ),
        "Dee's odds are 1 to 1 if Ada is lit and Cy is dark.": lambda net: _in_ratio(
            _odds(net, "dee")[1, 0, 0], 1
        ),
    },
    hints=[
        "A house's odds, given the others, are a product of ratios: one from each factor that mentions it.",
        "Give each house a factor [1, r], and each pair of neighbours a factor [[1, 1], [1, s]]. "
        "Which sentences give an s? Each s appears in the odds of two houses.",
    ],
    mistakes=[
        edit('"ben": 1 / 6', '"ben": 1'),
        edit('"dee": 1 / 2', '"dee": 1'),
        edit("[[1, 1], [1, score]]", "[[score, 1], [1, score]]"),
        edit("[[1, 1], [1, score]]", "[[1, 1], [1, score**2]]"),
    ],
)

tree_fault = choice(
    list("abcdef"),
    hints=[
        "Draw the tree, and run the program by hand with node 3 seen. Then do the same for the other column.",
        "Compute `table @ np.ones(2)` for a table of each kind. What do the first two kinds have in common?",
    ],
    mistakes={
        "a": "A constant factor cancels when the posterior is normalised. And the Ising edges do "
        "not have Z = 1.",
        "b": "The outward pass serves the other nodes. The root has heard from every side after the first.",
        "c": "The tables of inheritance are not symmetric, and the program gets them right.",
        "d": "The highest number goes first, and a child's number is above its parent's.",
        "e": "Sum-product is elimination, which is exact for any factors. See the second column, too.",
    },
)


def _tree_cases(rng: np.random.Generator) -> Iterator[Case]:
    pair = np.array([[1.0, 2.0], [3.0, 4.0]])
    yield {"parent": {1: 0}, "tables": {1: pair}, "seen": {1: 0}}
    yield {"parent": {1: 0, 2: 0}, "tables": {1: pair, 2: pair.T}, "seen": {1: 1}}
    for size, K, n_seen, scale in [(4, 2, 0, 1), (7, 3, 2, 1), (9, 3, 4, 1), (400, 2, 3, 20)]:
        nodes = rng.permutation(np.arange(1, size)).tolist()
        yield {
            "parent": {node: int(rng.integers(max(0, node - 3), node)) for node in nodes},
            "tables": {node: scale * rng.uniform(0.1, 5, (K, K)).round(1) for node in nodes},
            "seen": {node: int(rng.integers(K)) for node in nodes[:n_seen]},
        }


root_posterior = task(
    cases=_tree_cases,
    hints=[
        "Write down the sum that defines the posterior for the tree 1 – 0 – 2, with node 1 seen. Push the "
        "sums inside.",
        "Each node's bucket holds its table and a message from each child. Which order has every message "
        "ready in time? Rescale as you go, or a large tree will overflow.",
    ],
    mistakes=[
        "These are the draft's results. Compare them with `root_by_enumeration` on a small tree.",
        lambda *arguments: notebook.root_draft(*arguments),
        "You rescaled each row of each table to sum to 1. That is a different model: a row's total favours "
        "that state of the parent.",
        edit("tables[node] @", "tables[node] / tables[node].sum(axis=1, keepdims=True) @"),
        "Your nodes send before they have heard from their children.",
        edit(", reverse=True", ""),
        "Your messages sum over the parent's state. The first axis of a table is the parent's.",
        edit("tables[node] @", "tables[node].T @"),
    ],
)

sampler_fault = choice(
    list("abcdef"),
    hints=[
        "Spins 0 and 1 are neighbours, and 0 and 2 are not. Which pair should agree more often, and "
        "which does?",
        "Take just two spins that strongly agree, start them at (+1, −1), and run three sweeps by hand.",
    ],
    mistakes={
        "a": "Chains from opposite starts agree, in every column. Try a larger `n_sweeps`.",
        "b": "That would make neighbours agree too often, and would spoil the other two columns.",
        "d": "No state has probability 0, and the chains from the two starts end up alike.",
        "e": "Lecture 09 proves that a Gibbs step keeps the whole joint distribution.",
        "f": "That is a fault of belief propagation. The proof for Gibbs sampling holds on any graph.",
    },
)


def _spin_cases(rng: np.random.Generator) -> Iterator[Case]:
    x, u = np.array([[1, -1], [-1, 1]]), np.array([[0.5, 0.5], [0.4, 0.6]])
    yield {"J": np.array([[0.0, 2.0], [2.0, 0.0]]), "h": np.zeros(2), "x": x, "u": u}
    for spins, chains in [(3, 12), (4, 40), (5, 60)]:
        upper = np.triu(rng.normal(0, 0.7, (spins, spins)), 1).round(2)
        x, u = rng.choice([-1, 1], (chains, spins)), rng.random((chains, spins))
        yield {"J": upper + upper.T, "h": rng.normal(0, 0.7, spins).round(2), "x": x, "u": u}


def _in_some_order(
    got: Any, expected: Any, J: np.ndarray, h: np.ndarray, x: np.ndarray, u: np.ndarray
) -> bool:
    """Each chain may have an order of its own."""
    new = np.array(got, float)
    if new.shape != x.shape:
        return False
    ranks = np.array(list(permutations(range(len(h)))))
    went_earlier = ranks[:, None, :] < ranks[:, :, None]
    fields = new @ (J * went_earlier).swapaxes(1, 2) + x @ (J * ~went_earlier).swapaxes(1, 2) + h
    drawn = np.where(u < 1 / (1 + np.exp(-2 * fields)), 1, -1)
    return bool((drawn == new).all(axis=2).any(axis=0).all())


spin_sweep = task(
    cases=_spin_cases,
    accept=_in_some_order,
    hints=[
        "Read lecture 09's proof that one Gibbs step keeps the posterior. What must stay fixed "
        "during a step?",
        "Loop over the spins, and not over the chains: `x[:, i]` is spin i of every chain.",
    ],
    mistakes=[
        "These are the draft's results: a loop alone changes nothing. Which values does each spin look at?",
        edit("x = x.copy()", "old, x = x, x.copy()") + edit("x @ J[i]", "old @ J[i]"),
        "You halved the coupling. The conditional in task 6 is right as it stands.",
        edit("x @ J[i]", "x @ J[i] / 2"),
        "Your spins take their likelier state. That climbs to a mode, and does not sample.",
        edit("u[:, i] <", "0.5 <"),
    ],
)

true_of_graphs = choice(
    list("abcdefgh"),
    several=True,
    hints=[
        "Try each claim on a chain, a collider, a star and a grid.",
        "For (a), which two things do equivalent DAGs share, and where do the moral graph's extra "
        "edges come from?",
        "For (f) and (g), ask what the operation does to the factors that mention the variable.",
    ],
    mistakes={
        tuple("efh"): "Can you draw a moral graph from the skeleton and the v-structures alone?",
        tuple("abefh"): "Moralise a collider. Which other DAGs on its three nodes give the same result?",
        tuple("acefh"): "Moralise a star whose arrows point outwards, and then one whose "
        "arrows point inwards.",
        tuple("adefh"): "Small families mean small tables. What did elimination cost on lecture 08's grid?",
        tuple("afh"): "Take a path that is active, and add an arrow elsewhere. What could block it now?",
        tuple("aeh"): "Fix one variable's state in every factor that mentions it. What "
        "happens to each scope?",
        tuple("aefgh"): "Sum out the middle of a chain of three. Which variables does the new "
        "factor mention?",
        tuple("aef"): "Hang a tree from one of its nodes. Which arrows suggest themselves, "
        "and do any collide?",
    },
)


def _is_binary(net: Any) -> bool:
    return all(len(states) == 2 for states in net.states.values())


def _table_and_marginals(net: Any) -> tuple[np.ndarray, np.ndarray]:
    from pgmcourse.networks import enumerate_joint

    if not _is_binary(net):
        raise ValueError("the joint table could be too large")
    joint = enumerate_joint(net).values
    return joint, np.array([joint.swapaxes(0, i).reshape(2, -1).sum(axis=1) for i in range(joint.ndim)])


def _best_state_has_no_favourite(net: Any) -> bool:
    joint, marginals = _table_and_marginals(net)
    return bool(joint[tuple(marginals.argmin(axis=1))] > np.sort(joint, axis=None)[-2] * (1 + 1e-9))


contrary = model(
    any_variables=True,
    requirements={
        "Each variable has two states.": _is_binary,
        "Every variable has a favourite state, whose marginal probability is at least 0.6.": lambda net: (
            _table_and_marginals(net)[1].max(axis=1).min() >= 0.6 - 1e-9
        ),
        "One joint state is more probable than any other, and in it no variable is in its favourite "
        "state.": _best_state_has_no_favourite,
    },
    hints=[
        "The best joint state need not be very probable. It has only to beat each rival, one at a time.",
        "Let one root decide between two worlds. The rarer world always gives the same joint state. "
        "The commoner one spreads its probability over many.",
    ],
    mistakes=[edit("range(6)", "range(3)"), edit("[0.18, 0.82]", "[0.3, 0.7]")],
)

thumb_argument = written(
    rubric={
        "Refutes claim 1 with a stated DAG, two nodes, and sets A and B": 1,
        "For that example, names what blocks each path given A, and given B, and a path that is "
        "active given both": 1,
        "For claim 2, says that any two parents of a node are already joined, since there is "
        "no v-structure": 0.5,
        "Eliminates children before their parents": 0.5,
        "Says that a node's remaining neighbours are then its parents, so that no step adds a fill edge": 1,
    },
    hints=[
        "For claim 1, observing more can only hurt at a collider. How many colliders does your path need?",
        "For claim 2, which node of a DAG has no neighbours but its parents?",
    ],
)

product_argument = written(
    rubric={
        "For claim 1, splits KL(p ‖ q) into a constant and one term for each qᵢ, which involves "
        "only pᵢ and qᵢ": 1,
        "Uses Gibbs' inequality, or a Lagrange multiplier, to show that each term is least at qᵢ = pᵢ": 1,
        "For claim 2, gives a p whose variables are independent in pairs, but not all together": 1,
        "Gives a product whose KL(q ‖ p) is lower than that of the product of the marginals, "
        "with both values": 1,
    },
    hints=[
        "For claim 1, the logarithm of q is a sum. Which variables does each term involve?",
        "For claim 2, lecture 02 has three variables that are independent in pairs. What does KL(q ‖ p) "
        "charge for a state that p rules out?",
    ],
)

weighting_argument = written(
    rubric={
        "Gives the variance of rejection as p(e)(1 − p(e)) for one draw, or that divided by N": 0.5,
        "Says that a weight has the mean p(e)": 0.5,
        "Says that a weight lies between 0 and 1, because it is a product of probabilities": 1,
        "Gets E[w²] ≤ p(e) from that, and concludes that the claim is true": 1,
    },
    hints=[
        "Compare one draw of each. Both have the same mean, so compare the means of their squares.",
        "How large can a weight be?",
    ],
)
