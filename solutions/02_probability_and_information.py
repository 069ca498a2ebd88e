"""Exercises 02: probability and information."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then
from pgmcourse.probability import condition, normalize

notebook = notebook_beside(__file__)


def _entropy_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[1, 1, 2], [6, 3, 3]])}
    yield {"counts": np.array([[5, 0, 5], [0, 7, 0]])}
    for shape in ((3, 5), (6, 4)):
        counts = rng.integers(1, 30, shape)
        counts[:, 1:] *= rng.random(counts[:, 1:].shape) < 0.6
        yield {"counts": counts}


row_entropies = task(
    cases=_entropy_cases,
    hints=[
        "First divide each row by its own total. `keepdims=True` keeps the totals as a column.",
        "NumPy makes 0 * log(0) NaN. Leave the zeros out, or take the logarithm of 1 in their place.",
    ],
    giveaways=["pgmcourse.probability.entropy", "pgmcourse.probability.cross_entropy", "scipy.stats.entropy"],
    mistakes=[
        "Those are bits. The course measures in nats: which logarithm gives them?",
        edit("np.log", "np.log2"),
        "A count of 0 gave 0 · log 0, which NumPy makes NaN. What should that term add?",
        edit("np.where(p > 0, p, 1)", "p"),
        "You divided by the total of the whole table. Does each of your rows sum to 1?",
        edit("counts.sum(axis=1, keepdims=True)", "counts.sum()"),
        "The sign is wrong. A probability's logarithm is never positive; a surprise is.",
        then(np.negative),
    ],
)


def _carrier_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"prior": 0.2, "healthy_sons": 0, "sensitivity": 0.8, "false_alarm": 0.1}
    for sons in (1, 3, 4):
        prior, sensitivity, false_alarm = rng.uniform([0.01, 0.7, 0.02], [0.4, 0.95, 0.2]).round(3).tolist()
        yield {"prior": prior, "healthy_sons": sons, "sensitivity": sensitivity, "false_alarm": false_alarm}


carrier_risk = task(
    cases=_carrier_cases,
    hints=[
        "Work out two numbers: the probability that she is a carrier and all of this is seen, and the "
        "probability that she is not and all of this is seen.",
        "Given the mother, the test and the sons are independent, so their likelihoods multiply. How likely "
        "is a healthy son for each kind of mother?",
    ],
    mistakes=[
        "You left out the base rate, as if half of all mothers were carriers. Use `prior`.",
        edit("prior * ", "") + edit("(1 - prior) * ", ""),
        "The sons have made no difference. Is a healthy son equally likely for both kinds of mother?",
        edit(" * 0.5**healthy_sons", ""),
        "That is the probability of being a carrier and seeing this evidence. What must it be divided by?",
        edit("carrier / (carrier + other)", "carrier"),
        "The sons are in your numerator only. The denominator is the probability of all the evidence.",
        edit("(carrier + other)", "(prior * sensitivity + other)"),
        "The false alarms have no prior. What share of women are not carriers?",
        edit("(1 - prior) * ", ""),
        "You multiplied 1/2 by the number of sons. How likely are two healthy sons in a row?",
        edit("0.5**healthy_sons", "0.5 * healthy_sons"),
    ],
)


def _query_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = np.array([[0.1, 0.2, 0.1], [0.3, 0.1, 0.2]])
    yield {"joint": small, "query": 0, "evidence": {1: 2}}
    yield {"joint": small, "query": 1, "evidence": {}}
    for shape, query, observed in (((2, 3, 4), 1, [0]), ((3, 2, 4, 5), 2, [3, 0]), ((2, 4, 3, 2), 3, [0, 1])):
        evidence = {axis: int(rng.integers(shape[axis])) for axis in observed}
        counts = 1 + rng.multinomial(500 - np.prod(shape), rng.dirichlet(np.ones(np.prod(shape))))
        yield {"joint": counts.reshape(shape) / 500, "query": query, "evidence": evidence}


answer_query = task(
    cases=_query_cases,
    hints=[
        "There are three steps: keep what agrees with the evidence, sum out every other variable, rescale.",
        "`table.take([state], axis=axis)`, with the list, picks one state but keeps the axis, so no axis "
        "changes its number. `sum` accepts a tuple of axes.",
    ],
    giveaways=["pgmcourse.probability.marginal", "pgmcourse.probability.condition"],
    mistakes=[
        "Your result sums to the probability of the evidence. What should it sum to?",
        edit("p / p.sum()", "p"),
        "That is the marginal: the observed variables were summed out, not fixed.",
        edit("evidence.items()", "[]"),
        "You kept the wrong axis. Indexing with a state removes an axis: "
        "what happens to the later ones' numbers?",
        lambda joint, query, evidence: notebook.answer_query(condition(joint, evidence), query, {}),
        "The variables that are neither observed nor asked about are still there. Which rule?",
        lambda joint, query, evidence: condition(joint, evidence),
    ],
)


def _independence_cases(rng: np.random.Generator) -> Iterator[Case]:
    def given(*shape: int) -> np.ndarray:
        """A table in tenths for the last axis, whose likeliest state moves with each of the other axes."""
        K = shape[-1]
        peaks = np.indices(shape).sum(axis=0) % K == 0
        return (1 + rng.multinomial(2, np.ones(K) / K, shape[:-1]) + (8 - K) * peaks) / 10

    def case(joint: np.ndarray, i: int, j: int, *observed: int) -> Case:
        return {"joint": normalize(joint), "i": i, "j": j, "given": list(observed)}

    yield case(np.array([[1, 2, 2], [3, 6, 6]]), 0, 1)
    yield case(np.array([[1, 2, 2], [3, 2, 10]]), 0, 1)
    common_cause = np.einsum("z,zx,zy->zxy", [2, 3], given(2, 3), given(2, 4))
    yield case(common_cause, 1, 2, 0)
    yield case(common_cause, 1, 2)
    common_effect = np.einsum("x,y,xyz->xzy", [1, 4], [2, 3, 5], given(2, 3, 4))
    yield case(common_effect, 2, 0)
    yield case(common_effect, 2, 0, 1)
    for odd_one in (0, 3):
        nearly = np.einsum("zx,zy->xyz", given(4, 2), given(4, 3))
        nearly[:, :, odd_one] = given(2, 3) / 2
        yield case(nearly, 0, 1, 2)
    yield case(np.einsum("z,zx,zy->xzy", [1, 0, 4], given(3, 2), given(3, 4)), 0, 2, 1)
    two_causes = np.einsum("uvx,uvy,xw->uyvxw", given(2, 3, 4), given(2, 3, 3), given(4, 2))
    yield case(two_causes, 3, 1, 2, 0)
    yield case(two_causes, 3, 1, 0)


def _tries_the_first_value_only(joint: np.ndarray, i: int, j: int, given: list[int]) -> bool:
    for axis in given:
        joint = joint.take([0], axis=axis)
    return is_independent.solution(joint, i, j, given)


is_independent = task(
    cases=_independence_cases,
    hints=[
        "First sum out every variable that is not i, j or given. Call the rest x, y and z.",
        "Multiply both sides of p(x, y | z) = p(x | z) p(y | z) by p(z) twice. The equation that you get has "
        "no division, and is true of its own accord where p(z) = 0.",
        "Each factor of that equation is a sum of p(x, y, z). With `keepdims=True` they all broadcast "
        "against each other, wherever the axes are.",
    ],
    giveaways=[
        "pgmcourse.probability.mutual_information",
        "pgmcourse.probability.conditional_mutual_information",
    ],
    mistakes=[
        "You tested plain independence. The variables in `given` must be fixed, not summed.",
        edit("{i, j, *given}", "{i, j}"),
        "You conditioned on all the other variables. What should happen to one that is not in `given`?",
        edit("axis=unnamed", "axis=()"),
        "You decided after the first value of the given variables. Every value must pass.",
        _tries_the_first_value_only,
        "A given value with probability 0 made you divide 0 by 0, and NaN equals nothing. Should it count?",
        edit("p_xyz * p_z, p_xz * p_yz", "p_xyz / p_z, (p_xz / p_z) * (p_yz / p_z)"),
        "A slice of the joint is p(x, y, z), not p(x, y | z). Does yours sum to 1?",
        edit("p_xyz * p_z", "p_xyz"),
    ],
)


def _compromise_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"ps": np.array([[0.8, 0.2, 0.0], [0.2, 0.2, 0.6]]), "weights": np.array([0.5, 0.5])}
    for R, K, zeros in ((2, 4, 0), (4, 3, 0), (3, 5, 2)):
        counts = rng.integers(1, 20, (R, K))
        counts[range(zeros), range(zeros)] = 0
        yield {
            "ps": counts / counts.sum(axis=1, keepdims=True),
            "weights": normalize(rng.choice(np.arange(1, 10), R, replace=False)),
        }


compromises = task(
    cases=_compromise_cases,
    hints=[
        "For the first, drop the terms without q and swap the two sums. What is left is a cross-entropy "
        "H(m, q) for some distribution m. Which q makes a cross-entropy smallest?",
        "For the second, the weights sum to 1, so the total is Σ q(x) [log q(x) − Σ w_r log p_r(x)]. Write "
        "the inner sum as the logarithm of a single function g(x).",
        "That looks like KL(q ‖ g), except that g does not sum to 1. Dividing g by a constant changes the "
        "total only by a constant.",
    ],
    mistakes=[
        "Both distributions are right, but in the wrong order. Which one averages over p_r?",
        then(lambda pair: pair[::-1]),
        "Your second result has the right proportions, but is it a distribution?",
        edit("g / g.sum()", "g"),
        "The first is right, but KL is not symmetric. Can the second q allow a state that one p_r rules out?",
        edit("g / g.sum()", "weights @ ps"),
        "The weights have dropped out of your second result. What is w · log p the logarithm of?",
        edit("ps ** weights[:, None]", "ps"),
    ],
)


def _merge_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"counts": np.array([[5, 9, 1], [2, 7, 8], [0, 4, 1]])}
    yield {"counts": np.array([[0, 9, 1, 3], [4, 0, 8, 1], [1, 7, 0, 9], [9, 1, 2, 0]])}
    for K in (4, 5, 7):
        yield {"counts": rng.integers(1, 90, (K, K)) * (1 - np.eye(K, k=1, dtype=int))}


merge_cheapest = task(
    cases=_merge_cases,
    hints=[
        "Write a helper that merges one given pair, on a copy, and check that the table's total is the same "
        "afterwards. Then try every pair: `itertools.combinations` lists them.",
        "Add row j to row i. Then, in that new table, add column j to column i. Only then remove row j and "
        "column j, with `np.delete`.",
    ],
    mistakes=[
        "That merge leaves the least information. The cheapest is the one that loses least.",
        edit("max(", "min("),
        "You merged only the rows. A symbol is also the second of a pair: where is that?",
        edit("table[:, i] += table[:, j]", "") + edit("j, axis=1", "[], axis=1"),
        "Your table has lost some pairs. Where should the count of j followed by j go?",
        edit("+= table[:, j]", "+= counts[:, j]"),
        "Each trial merge changes `counts` for the next one. Are you working on a copy?",
        edit("counts.copy()", "counts"),
        "The pair is right, but return the merged counts, not probabilities.",
        then(lambda merge: (*merge[:2], normalize(merge[2]))),
    ],
)
