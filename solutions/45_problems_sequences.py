"""Tasks of set 45: problems on sequences, search and forensics."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, task, written

notebook = notebook_beside(__file__)


def _geyser_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"rate": 0.25, "lengths": np.array([0.0, 1.0]), "error": 0.0}
    yield {"rate": 0.4, "lengths": np.array([0.2, 0.0, 0.8]), "error": 0.1}
    for longest in (1, 4, 5):
        lengths = (1 + rng.multinomial(20 - longest, np.full(longest, 1 / longest))) / 20
        rate, error = rng.uniform([0.1, 0.02], [0.45, 0.2]).round(2).tolist()
        yield {"rate": rate, "lengths": lengths, "error": error}


def _every_recording(pi: np.ndarray, A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The probability of each sequence of 12 reports, which is room for two of the longest eruptions."""
    predicted = pi[None]
    for _ in range(12):
        predicted = (predicted[:, None] * B.T).reshape(-1, len(pi)) @ A
    return predicted.sum(axis=1)


def _sounds_like_the_geyser(got: Any, expected: Any, **_: Any) -> bool:
    try:
        pi, A, B = tables = [np.array(table, float) for table in got]
    except (TypeError, ValueError):
        return False
    K = pi.size
    if K > 50 or (pi.shape, A.shape, B.shape) != ((K,), (K, K), (K, 2)):
        return False
    if not all((table >= -1e-12).all() and np.allclose(table.sum(axis=-1), 1) for table in tables):
        return False
    return np.allclose(_every_recording(*tables), _every_recording(*map(np.array, expected)), atol=1e-12)


def _two_states(rate: float, lengths: np.ndarray, error: float) -> Any:
    stop = 1 / (lengths @ np.arange(1, len(lengths) + 1))
    return [1.0, 0.0], [[1 - rate, rate], [stop, 1 - stop]], [[1 - error, error], [error, 1 - error]]


geyser_hmm = task(
    cases=_geyser_cases,
    accept=_sounds_like_the_geyser,
    withhold=True,
    hints=[
        "What would you need to know about this minute, so that the past told you nothing more "
        "about the next?",
        "Several states may have the same emissions. Let an erupting state hold a number of minutes.",
    ],
    mistakes=[
        "Two states can match the mean length of an eruption, but not the distribution of lengths.",
        _two_states,
        "Your eruptions have the right probabilities for the wrong lengths: long and short are swapped.",
        edit("rate * lengths", "rate * lengths[::-1]"),
        "Your chain may start in an eruption. The first minute is quiet.",
        edit("np.eye(len(A))[0]", "A[0]"),
        edit("np.eye(len(A))[0]", "np.full(len(A), 1 / len(A))"),
    ],
)

monitor_fault = choice(
    list("abcdef"),
    hints=[
        "An exact posterior expects about as much seizure as there is. Which input is not what it should be?",
        "Try a recording of one second. What should the monitor return, and what does it return?",
    ],
    mistakes={
        "a": "Label bias comes from normalising each step. This program normalises over whole paths.",
        "b": "Viterbi would use the same model, and the model expects far too little seizure.",
        "d": "The library rescales its messages. The fault is there in a recording of one second.",
        "e": "Given the states, these signals are independent, just as an HMM assumes.",
        "f": "An exact posterior may be unsure of a short event, but it expects the right total on average.",
    },
)


def _monitor_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"chances": np.array([[0.4, 0.6]]), "labels": np.array([0, 0, 0, 0, 1, 1, 0, 0])}
    for seconds, states in [(3, 2), (5, 3), (7, 4)]:
        every_step = np.ravel(list(product(range(states), repeat=2)))
        labels = np.concatenate([every_step, np.zeros(12, int), rng.integers(states, size=5).repeat(2)])
        yield {"chances": rng.dirichlet(np.full(states, 3), seconds), "labels": labels}


monitor = task(
    cases=_monitor_cases,
    hints=[
        "Write down what lecture 20 means by the evidence, and what the classifier gives. Bayes' "
        "rule links them.",
        "A factor that is the same for all the states of one second changes no posterior.",
    ],
    mistakes=[
        "These are the draft's posteriors.",
        edit("chances / pi", "chances"),
        "You have used the shares of the states once more, and not once less.",
        edit("chances / pi", "chances * pi"),
        "A uniform start mends the first second alone. The transitions also know which states are rare.",
        edit("chances / pi", "chances") + edit("np.log(pi)", "0 * pi"),
        "You divided by this recording's mean chances. Which prior did the classifier learn?",
        edit("chances / pi", "chances / chances.mean(axis=0)"),
    ],
)

batch_fault = choice(
    list("abcdef"),
    hints=[
        "Work out the backward message to the last word, when one empty position follows it.",
        "Do the same for an HMM whose last observation is missing. Why is that message harmless?",
    ],
    mistakes={
        "a": "Each sentence has its own call, and its own Z. Change the other one's points, and see.",
        "b": "A score is a logarithm. What factor does a score of 0 give?",
        "c": "A forward message depends only on the positions up to its own.",
        "e": "A real word's row is multiplied by 1, so it still sums to 1.",
        "f": "The library's passes are right for any U. An HMM's transitions are not symmetric either.",
    },
)


def _batch_cases(rng: np.random.Generator) -> Iterator[Case]:
    for sizes, labels in [([1, 2], 2), ([4, 2, 1], 2), ([3, 5, 5, 2], 3)]:
        lengths = np.array(sizes)
        is_word = np.arange(lengths.max()) < lengths[:, None]
        S = rng.normal(size=(*is_word.shape, labels)).round(1)
        S[-1, 0] = 0  # a real word may earn no points
        U = rng.normal(size=(labels, labels)).round(1)
        yield {"S": np.where(is_word[:, :, None], S, 0), "lengths": lengths, "U": U}


batch_marginals = task(
    cases=_batch_cases,
    hints=[
        "A sentence must get the marginals that it would get in a batch of its own.",
        "Where should the backward pass begin?",
    ],
    mistakes=[
        "These are the draft's marginals, which depend on the longest sentence of the batch.",
        lambda S, lengths, U: notebook.batch_draft(S, lengths, U),
        "You normalised the rows of exp(U). The batch no longer matters, but this is a different CRF.",
        edit("U, S[n", "U - np.log(np.exp(U).sum(axis=1, keepdims=True)), S[n"),
        "These are the filtered beliefs. A word's marginal should use the later words of its own sentence.",
        edit(".smoothed", ".filtered"),
    ],
)

majority_argument = written(
    rubric={
        "Refutes claim 1 with a distribution in which each label of an impossible path has more than ½": 1.5,
        "For claim 2, shows that each pair of neighbouring labels of y* has a positive posterior": 1.5,
        "Deduces that every factor of y* is positive, or that the posterior is a Markov chain whose steps "
        "along y* are all positive": 1,
        "Concludes that claim 2 is true, because the probability of y* is the product of those terms": 1,
    },
    hints=[
        "Can two events, each with a probability above ½, exclude each other? Can three have "
        "nothing in common?",
        "If an HMM gives a path the probability 0, one of its factors is 0. How many labels does "
        "that involve?",
    ],
)


def _log_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"pages": np.array([[0, 1]]), "clicked": np.array([0]), "a": np.array([0.5, 0.5])}
    for sessions, shown, results in [(4, 2, 3), (7, 3, 5), (12, 4, 6)]:
        pages = rng.permuted((np.arange(sessions)[:, None] + np.arange(shown)) % results, axis=1)
        clicked = rng.permutation(np.arange(sessions) % shown)
        yield {"pages": pages, "clicked": clicked, "a": rng.uniform(0.1, 0.6, results).round(2)}


_LOST = "silence / (1 - silence)"

thrifty_round = task(
    cases=_log_cases,
    hints=[
        "If you had the lost sessions, the estimate would be clicks over readings. What would each "
        "of them add?",
        "If a page meets silence with probability q, how many silences do you expect before its first click?",
    ],
    mistakes=[
        "You counted only the readings that were logged.",
        edit(_LOST, "0"),
        "You allowed at most one lost session for each that was logged. There may have been many.",
        edit(_LOST, "silence"),
        "You counted the logged session among the silent ones too.",
        edit(_LOST, "1 / (1 - silence)"),
        "Your lost users stop where the logged one did. How far does a user read who never clicks?",
        edit("readings[page] +=", "readings[page[: position + 1]] +="),
    ],
)

_CASE_FILE = {
    "teacher": ["ornate", "plain"],
    "ann": ["loop", "none"],
    "ben": ["loop", "none"],
    "writer": ["ann", "ben", "stranger"],
    "letter": ["loop", "none"],
}


def _has_table(net: Any, variables: str, wanted: Any, rows: Any = ...) -> bool:
    """Whether the last of these variables has this distribution, given the others."""
    from pgmcourse.networks import enumerate_joint

    names = variables.split()
    joint, states = enumerate_joint(net).marginal(names), [_CASE_FILE[name] for name in names]
    cells = [joint[dict(zip(names, each, strict=True))] for each in product(*states)]
    table = np.reshape(cells, [len(each) for each in states])[rows]
    totals = table.sum(axis=-1, keepdims=True)
    return bool(totals.all()) and np.allclose(table / totals, wanted, rtol=0, atol=0.000201)


_HABITS = np.array([[0.6, 0.4], [0.005, 0.995]])
_SLIPS = np.array([[0.95, 0.05], [0.05, 0.95]])
_LETTER = "writer teacher ann ben letter"

poison_pen = model(
    requirements={
        "One teacher in 50 is ornate.": lambda net: _has_table(net, "teacher", [0.02, 0.98]),
        "A pupil of an ornate teacher loops with probability 0.6, and any other with probability 0.005. "
        "Given the teacher, pupils are independent.": lambda net: (
            _has_table(net, "teacher ann", _HABITS) and _has_table(net, "teacher ann ben", _HABITS[:, None])
        ),
        "Before anyone looks at handwriting, the writer is Ann with probability 0.1, and Ben with "
        "probability 0.1.": lambda net: _has_table(net, "teacher ann ben writer", [0.1, 0.1, 0.8]),
        "A letter by Ann or Ben shows its writer's habit, except one time in 20.": lambda net: (
            _has_table(net, _LETTER, _SLIPS[:, None], 0) and _has_table(net, _LETTER, _SLIPS, 1)
        ),
        "The stranger's teacher was drawn independently of theirs, and the stranger too slips one time "
        "in 20.": lambda net: _has_table(net, _LETTER, [0.02, 0.98] @ _HABITS @ _SLIPS, 2),
    },
    hints=[
        "The letter has three parents. One of them says which of the other two matters.",
        "For the stranger's rows, sum over a teacher, then over a habit. Does a stranger ever slip?",
    ],
    mistakes=[
        edit("teachers @ habits @ slips", "teachers @ habits"),
        edit("teachers @ habits @ slips", "habits[1] @ slips"),
        edit("slips[None, :]", "slips[:, None]"),
        edit('"ben": ["teacher"], ', "") + edit('"ben": habits', '"ben": teachers @ habits'),
    ],
)

true_of_evidence = choice(
    list("abcdefg"),
    several=True,
    hints=[
        "For (a), when is a Gaussian probably positive? For (d) and (e), write down the chance of "
        "satisfaction.",
        "For (f), look for a variance. For (g), add up the probabilities of those pairs under "
        "each hypothesis.",
    ],
    mistakes={
        tuple(
            "dfg"
        ): "A Gaussian is symmetric about its mean. What decides which of two scores is probably higher?",
        tuple("abdfg"): "Three voters can prefer 1 to 2, 2 to 3 and 3 to 1, each by two votes to one.",
        tuple("acdfg"): "Where do the grades enter the formula for the posterior covariance?",
        tuple("afg"): "A user who never gives up fails only if every result fails.",
        tuple("adefg"): "A click is not yet satisfaction. Remember the clickbait.",
        tuple("adg"): "With x = y, the ratio is the mean of a square over the square of a mean.",
        tuple(
            "adf"
        ): "If a set of pairs is 100 times as probable under one hand, how probable can it be under two?",
    },
)


def _is_binary(net: Any) -> bool:
    return all(len(states) == 2 for states in net.states.values())


def _matches_less_often(net: Any) -> bool:
    from pgmcourse.networks import enumerate_joint

    if not _is_binary(net):  # the joint table could be too large
        return False
    joint = enumerate_joint(net)
    independent = np.prod([(joint.marginal([name]).values ** 2).sum() for name in net.variables])
    return bool((joint.values**2).sum() <= independent - 0.01 + 1e-12)


spread_out = model(
    any_variables=True,
    requirements={
        "Each variable has two states.": _is_binary,
        "The PRC is lower than that of the independent model with the same marginals, by at least "
        "0.01.": _matches_less_often,
    },
    hints=[
        "Two features are enough, but their marginals cannot be uniform. Why not?",
        "Which cell of the joint table adds most to the PRC? Shrink it, and keep the marginals as they are.",
    ],
    mistakes=[
        edit("[[0, 1], [1 / 3, 2 / 3]]", "[[1, 0], [0, 1]]"),
        edit("[[0, 1], [1 / 3, 2 / 3]]", "[[1 / 4, 3 / 4], [1 / 4, 3 / 4]]"),
    ],
)

ranking_argument = written(
    rubric={
        "Refutes claim 1 with pages whose expected grades and expected gains are in opposite orders": 1,
        "For claim 2, writes the expected DCG as the sum of discounts times expected gains": 1,
        "Shows by a swap, or by the rearrangement inequality, that sorting maximises that sum": 1,
        "For claim 3, gives a joint distribution of the grades, and the order of its expected gains": 1,
        "Computes the expected NDCG of that order and of another, and the other is larger": 1,
    },
    hints=[
        "DCG is linear in the gains. Is it linear in the grades? Is NDCG linear in the gains?",
        "Two pages are enough. For claim 3, let exactly one of them be useful, with a grade of its own.",
    ],
)
