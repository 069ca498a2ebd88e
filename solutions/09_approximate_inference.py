"""Exercises 09: samplers and updates that go a step past the lecture's."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy.special import softmax

from pgmcourse.checks import Case, edit, task, then

State = dict[str, int]
Factors = list[tuple[list[str], np.ndarray]]


def _budget_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"theta": 0.2, "r": 0.1, "p_evidence": 0.01}
    for scale in (1, 0.1, 0.001):
        theta, r, p_evidence = rng.uniform([0.05, 0.02, 0.05], [0.4, 0.3, 0.9]).round(2).tolist()
        yield {"theta": theta * scale, "r": r, "p_evidence": p_evidence * scale}


rejection_budget = task(
    cases=_budget_cases,
    hints=[
        "Of N draws, about N p(e) are kept. Only those enter the standard error.",
        "Set √(θ (1 − θ) / kept) equal to r θ, square both sides, and solve for N.",
    ],
    mistakes=[
        "That is how many draws must be kept. How many must be made, to keep so many?",
        edit(" * p_evidence", ""),
        "That makes the standard error equal to r. It should be the share r of θ.",
        edit("(1 - theta) / (theta * ", "theta * (1 - theta) / ("),
        "You multiplied by p(e). Should rarer evidence need fewer draws, or more?",
        edit("* p_evidence", "/ p_evidence"),
        "That puts two standard errors within r θ. The task asks for one.",
        then(lambda draws: 4 * draws),
    ],
)


def _summary_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"log_w": np.log([1.0, 1, 2, 4]), "f": np.array([1, 0, 1, 0])}
    for size, centre in [(5, -3), (7, -2000), (6, 900)]:
        log_w = rng.normal(centre, 1, size).round(2)
        yield {"log_w": log_w, "f": rng.permutation(np.arange(size) < 2).astype(int)}
    yield {"log_w": np.array([-np.inf, -1500, -1501, -np.inf]), "f": np.array([1, 0, 1, 1])}


weighted_summary = task(
    cases=_summary_cases,
    hints=[
        "What happens to the estimate, and to N_eff, if every weight is multiplied by the same number?",
        "Multiplying the weights is adding to their logarithms. Add what makes the largest weight 1.",
        "The mean weight does change with that factor, so put its logarithm back at the end.",
    ],
    giveaways=["pgmcourse.networks.ImportanceSamples"],
    mistakes=[
        "The formulas are right, but exp underflows or overflows on these logarithms. "
        "Which results would survive a rescaling of all the weights?",
        edit("np.max(log_w)", "0"),
        "The third number is for your rescaled weights. Undo the rescaling there.",
        edit("peak + ", ""),
        "The third number is the log of the total weight. p(e) is estimated by the mean.",
        edit("w.mean()", "w.sum()"),
        "You dropped the draws of weight 0. They still count in the mean weight.",
        edit("w.mean()", "w[w > 0].mean()"),
    ],
)


def _weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = {
        "parents": {"ill": [], "test": ["ill"]},
        "tables": {"ill": np.array([0.99, 0.01]), "test": np.array([[0.9, 0.1], [0.2, 0.8]])},
        "x": {"ill": 1, "test": 1},
        "observed": ["test"],
    }
    yield small | {"proposals": {}}
    yield small | {"proposals": {"ill": np.array([0.5, 0.5])}}
    parents = {"d": ["c", "a"], "a": [], "b": [], "c": ["b", "a"], "e": ["d"]}
    sizes = {"a": 2, "b": 3, "c": 2, "d": 3, "e": 2}

    def table(i: str) -> np.ndarray:
        return rng.dirichlet(np.full(sizes[i], 3), [sizes[j] for j in parents[i]])

    for observed, changed in [("be", "c"), ("d", "ac"), ("", "d"), ("ace", "")]:
        yield {
            "parents": parents,
            "tables": {i: table(i) for i in parents},
            "x": {i: int(rng.integers(size)) for i, size in sizes.items()} | {"a": 0, "c": 1},
            "observed": list(observed),
            "proposals": {i: table(i) for i in changed},
        }


proposal_weight = task(
    cases=_weight_cases,
    hints=[
        "The weight is p(x, e) / q(x). Write each as a product of table entries, one for each variable.",
        "There are three kinds of variable: observed, drawn from a proposal, and drawn from its own table. "
        "Which of them appear in q, and which cancel?",
        "The entry for variable i is table[index], with a tuple of the parents' states, then its own.",
    ],
    atol=1e-15,
    mistakes=[
        "That is the plain likelihood weight. A state that a proposal makes too common must count for less.",
        edit("tables[i][entry] / proposals[i][entry]", "1"),
        "The correction is upside down: a state that the proposal favours gains weight.",
        edit("tables[i][entry] / proposals[i][entry]", "proposals[i][entry] / tables[i][entry]"),
        "You divided the joint by the proposals alone. A variable drawn from its own table is part of q too.",
        edit("if i in observed", "if i not in proposals"),
        "You divided by the proposal's entry, but left out the network's own. It no longer cancels.",
        edit("tables[i][entry] / ", "1 / "),
    ],
)


def _block_cases(rng: np.random.Generator) -> Iterator[Case]:
    chain = [(["a", "b"], np.array([[1.0, 2], [3, 4]])), (["c", "b"], np.array([[1.0, 1], [5, 1]]))]
    for block in ("b", "ab", "ba"):
        yield {"factors": chain, "x": {"a": 0, "b": 0, "c": 1}, "block": list(block)}
    sizes = {"a": 2, "b": 3, "c": 4, "d": 2, "e": 3}
    for block in ("c", "db", "cae"):
        factors = [
            (list(scope), rng.integers(1, 10, [sizes[i] for i in scope]).astype(float))
            for scope in ("b", "ba", "adc", "cb", "ed")
        ]
        yield {"factors": factors, "x": {i: int(rng.integers(sizes[i])) for i in sizes}, "block": list(block)}
    tied = [(["a", "b"], np.eye(2)), (["b"], np.array([1.0, 3]))]
    yield {"factors": tied, "x": {"a": 0, "b": 0}, "block": ["a", "b"]}


def _multiplies_separate_conditionals(factors: Factors, x: State, block: list[str]) -> np.ndarray:
    return reduce(np.multiply.outer, [block_conditional.solution(factors, x, [i]) for i in block])


block_conditional = task(
    cases=_block_cases,
    hints=[
        "As for one variable, the conditional is proportional to the product of the factors, "
        "with everything outside the block held at its state in x.",
        "Read each variable's number of states from the shape of a table that holds it. "
        "np.ndindex(shape) then visits every joint state of the block.",
        "For each joint state, write it into a copy of x, and look up one entry of each factor.",
    ],
    giveaways=["pgmcourse.networks.Network.posterior", "pgmcourse.networks.enumerate_joint"],
    mistakes=[
        "Those are the products of the factors. A distribution must sum to 1.",
        edit("scores / scores.sum()", "scores") + edit("any(i in block for i in variables)", "True"),
        edit("scores / scores.sum()", "scores"),
        "Each row sums to 1. The block is drawn as one, so the whole table should.",
        edit("scores.sum()", "scores.sum(axis=-1, keepdims=True)"),
        "You used only the factors that hold the whole block. One that holds a part of it does not cancel.",
        edit("any(i in block for i in variables)", "all(i in variables for i in block)"),
        "You multiplied the variables' separate conditionals, each given the old states of the rest of the "
        "block. Tied variables would stay stuck. Score each joint state.",
        _multiplies_separate_conditionals,
    ],
)


def _ising_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"edges": [(0, 1, 1.0)], "h": np.array([0.5, 0]), "m": np.array([0, 0.5])}
    for pairs in ([(0, 1), (2, 1), (0, 2)], [(3, 0), (1, 3), (1, 2), (4, 2), (0, 4), (3, 4)]):
        size = int(np.max(pairs)) + 2  # the last variable has no neighbour
        couplings = rng.uniform(0.2, 1, len(pairs)) * rng.choice([-1, 1], len(pairs))
        yield {
            "edges": [(i, j, J) for (i, j), J in zip(pairs, couplings.round(2).tolist(), strict=True)],
            "h": rng.uniform(-1, 1, size).round(2),
            "m": rng.uniform(-0.9, 0.9, size).round(2),
        }


ising_sweep = task(
    cases=_ising_cases,
    hints=[
        "The log-factors that hold xᵢ are hᵢ xᵢ and Jᵢⱼ xᵢ xⱼ. Averaging over a neighbour turns xⱼ into mⱼ.",
        "So the score is sᵢ(xᵢ) = b xᵢ for one number b, and qᵢ(±1) is proportional to exp(±b).",
        "The new mean is qᵢ(+1) − qᵢ(−1). Write it in terms of b, and store it before you go on to i + 1.",
    ],
    giveaways=["pgmcourse.networks.mean_field", "pgmcourse.networks.mean_field_steps"],
    mistakes=[
        "You updated every variable from the old means. That can lower the bound: use each new mean at once.",
        edit("m = np.array(m, dtype=float)", "old, m = m, np.zeros(len(m))") + edit("m[j]", "old[j]"),
        "Each edge acts on its first variable only. It is listed once, but pulls on both ends.",
        edit("neighbours[j].append((i, J))", ""),
        "You stored qᵢ(+1), which lies between 0 and 1. The mean also counts the state −1.",
        edit("np.tanh(", "0.5 + 0.5 * np.tanh("),
        "The pull is half as strong as it should be, as if the states were 0 and 1. What is the score of −1?",
        edit("h[i] + sum(J", "h[i] / 2 + sum(J / 2"),
    ],
)


def _chain_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"scores": np.array([1.0, 4]), "proposal": np.array([[0.5, 0.5], [0.25, 0.75]])}
    for size in (3, 5):
        scores = rng.permutation(rng.uniform(0.8, 1.2, size) * 3.0 ** np.arange(size)).round(1)
        yield {"scores": scores, "proposal": softmax(rng.uniform(-1, 1, (size, size)), axis=1)}
    one_way = np.array([[0, 0.5, 0.5, 0], [1, 0, 0, 0], [0, 0.2, 0, 0.8], [0, 0, 0.6, 0.4]])
    yield {"scores": np.array([2.0, 5, 1, 3]), "proposal": one_way}


balanced_chain = task(
    cases=_chain_cases,
    hints=[
        "If every proposal were accepted, the flow from k to l would be p(k) Q[k, l]. "
        "Compare it with the flow from l to k. Does Z matter?",
        "Refusing can only reduce a flow. To balance the two with the fewest refusals, "
        "leave the smaller one alone and cut the larger down to it.",
        "Fill in the moves to other states first. Whatever a row then lacks is the chance of staying.",
    ],
    mistakes=[
        "You compared the scores alone. That works only if each move is proposed as often as its reverse.",
        edit("np.minimum(flow, flow.T)", "proposal * np.minimum(scores[:, None], scores)"),
        "Some rows sum to less than 1. Where is the chain after a refused move?",
        edit(" + np.diag(1 - moves.sum(axis=1))", ""),
        "You rescaled each row, as if the chain tried again until a move was accepted. "
        "That upsets the balance.",
        edit("+ np.diag(1 - moves.sum(axis=1))", "/ moves.sum(axis=1, keepdims=True)"),
        "This chain favours the states with low scores. Is your ratio upside down?",
        edit("scores[:, None] * proposal", "proposal / scores[:, None]") + edit(") / scores", ") * scores"),
    ],
)
