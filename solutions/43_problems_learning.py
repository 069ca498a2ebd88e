"""Tasks of set 43: problems on learning."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, task, written

notebook = notebook_beside(__file__)


def _students(net: Any) -> np.ndarray:
    """The joint table [course, copied, answered], with law and yes first."""
    from pgmcourse.networks import enumerate_joint

    joint, states = enumerate_joint(net), product(["law", "maths"], ["yes", "no"], ["yes", "no"])
    cells = [joint[dict(zip(["course", "copied", "answered"], each, strict=True))] for each in states]
    return np.reshape(cells, (2, 2, 2))


def _near(got: Any, wanted: Any) -> bool:
    """With room for two probabilities that are each off by 0.001."""
    return bool(np.allclose(got, wanted, rtol=0, atol=0.00201))


def _answering_ignores_the_course(net: Any) -> bool:
    joint = _students(net)
    return bool(joint.sum(axis=2).all()) and _near(*(joint[:, :, 0] / joint.sum(axis=2)))


def _fits_the_forms(net: Any, course: int, told: Sequence[int], enrolled: int) -> bool:
    joint = _students(net)[course]
    return _near(joint.sum(), enrolled / 1000) and _near(joint[:, 0] / joint.sum(), np.divide(told, enrolled))


_STANDS_FOR = "np.linalg.solve(told, enrolled)"

survey = model(
    requirements={
        "Whether a student answers may depend on whether they have copied. Given that, it does not depend on "
        "the course.": _answering_ignores_the_course,
        "Of the 1,000 students, 600 take law. Of those, 120 have copied and say so, and 270 have not and "
        "say so.": lambda net: _fits_the_forms(net, 0, [120, 270], 600),
        "Of the 1,000 students, 400 take maths. Of those, 20 have copied and say so, and 315 have not and "
        "say so.": lambda net: _fits_the_forms(net, 1, [20, 315], 400),
    },
    hints=[
        "Draw the graph first. Then write the probability of a form that says yes, in each course, "
        "from its tables.",
        "If copiers answer with probability r, then 120 forms that say yes stand for 120 / r students. "
        "The students of each course must add up, which gives two equations.",
    ],
    mistakes=[
        edit(_STANDS_FOR, "np.full(2, 1000 / told.sum())")
        + edit("told * stands_for / enrolled[:, None]", "told / told.sum(axis=1, keepdims=True)"),
        edit(_STANDS_FOR, "enrolled / told.sum(axis=1)")
        + edit("told * stands_for", "told * stands_for[:, None]")
        + edit('"answered": ["copied"]', '"answered": ["course"]'),
        edit("enrolled / 1000", "[0.5, 0.5]"),
    ],
)

_APPLICANTS = [
    ("tutor", "technique"),
    ("family", "ear"),
    ("technique", "prize"),
    ("essay", "prize"),
    ("technique", "admitted"),
    ("ear", "admitted"),
]


def _verdicts(graph: Any, *pairs: Sequence[str]) -> set[tuple[bool, bool]]:
    """For every question about these pairs: independent in the files? And d-separated in the graph?"""
    import networkx as nx

    from pgmcourse.graphs import d_separated

    story = nx.DiGraph(_APPLICANTS)
    return {
        (d_separated(story, x, y, given | {"admitted"}), d_separated(graph, x, y, given))
        for x, y in pairs
        for size in range(5)
        for given in map(set, combinations(set(graph) - {x, y}, size))
    }


def _agrees(graph: Any, *pairs: Sequence[str]) -> bool:
    return all(in_files == in_graph for in_files, in_graph in _verdicts(graph, *pairs))


school_files = model(
    requirements={
        "A tutor improves a child's technique, and a musical family improves the ear.": lambda graph: _agrees(
            graph, ("tutor", "technique"), ("family", "ear")
        ),
        "The prize depends on technique and on the essay, which are independent.": lambda graph: _agrees(
            graph, *combinations(["prize", "technique", "essay"], 2)
        ),
        "The school admits children on technique and ear, and shreds the files of those whom it "
        "rejects.": lambda graph: _agrees(graph, ("technique", "ear")),
        "With unlimited rows, the best graph claims no independence that the files lack.": lambda graph: (
            (False, True) not in _verdicts(graph, *combinations(graph, 2))
        ),
        "BIC charges for parameters, so the best graph shows every independence that the files "
        "have.": lambda graph: (True, False) not in _verdicts(graph, *combinations(graph, 2)),
    },
    hints=[
        "Draw the story with a seventh node, for admission. In the files, that node is always observed.",
        "First find the pairs that nothing can separate: they are the skeleton. Then, for each "
        "path x – w – y, "
        "ask whether separating x from y needs w observed, or unobserved.",
    ],
    mistakes=[
        edit('("technique", "ear"),', "") + edit('("ear", "family")', '("family", "ear")'),
        edit('("ear", "family")', '("family", "ear")'),
        edit('("essay", "prize")', '("prize", "essay")'),
        edit('("ear", "family"),', '("family", "ear"), ("technique", "family"),'),
    ],
)


def _button_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"scores": np.array([0.0]), "reported": np.array([True]), "diligence": 0.6}
    yield {"scores": np.array([0.0, 0.0]), "reported": np.array([True, False]), "diligence": 0.6}
    for size in (5, 9, 30):
        reported = rng.permutation(np.arange(size) < size // 3)
        scores = rng.normal(reported, 2).round(1)
        yield {"scores": scores, "reported": reported, "diligence": round(rng.uniform(0.2, 0.45), 2)}


_IF_SILENT = "spam * (1 - diligence) / silence"

button_round = task(
    cases=_button_cases,
    hints=[
        "A message can go unreported in two ways. Add their probabilities.",
        "If you saw every class, the estimate would be reports divided by spams. What is the expected number "
        "of spams, given what the readers did?",
    ],
    mistakes=[
        "Your E step gives an unreported message its prior chance of being spam. Silence is evidence too.",
        edit(_IF_SILENT, "spam"),
        "Your E step takes every unreported message for wanted mail.",
        edit(_IF_SILENT, "0"),
        "For an unreported message, you counted p(spam, silence). The E step needs p(spam | silence).",
        edit(_IF_SILENT, "spam * (1 - diligence)"),
        "Your count of spams ignores the reports. Once a message is reported, how likely is it to be spam?",
        edit("responsibility.sum()", "spam.sum()"),
        "You divided the reports by all the messages. Diligence is a share of the spam.",
        edit("responsibility.sum()", "len(scores)"),
    ],
)

trial_fault = choice(
    list("abcdef"),
    hints=[
        "With 20 genes measured, the program is honest. Which of its lines does nothing useful in that case?",
        "Flip one patient's outcome. Can that patient's own score change?",
    ],
    mistakes={
        "a": "These genes really are independent. And overconfidence cannot make a verdict right.",
        "b": "Overfitting raises the score on training rows. Could it raise the score on rows that are new?",
        "c": "That affects the error bar of the accuracy, and not its mean. They overlap in the "
        "first line too.",
        "d": "Each figure averages 1,800 verdicts, and luck would push it down as often as up.",
        "f": "A boundary that separates the training rows of noise is still a coin toss on a new row.",
    },
)


def _trial_cases(rng: np.random.Generator) -> Iterator[Case]:
    for patients, genes, n_folds, k in [(6, 5, 3, 1), (12, 9, 3, 2), (23, 30, 5, 4)]:
        order = rng.permutation(patients)
        X = rng.normal(size=(patients, genes))
        yield {"X": X, "y": order % 2, "folds": order % n_folds, "k": k}


_CHOICE_OF_GENES = "telling_genes(X[~held], y[~held], k)"

honest_trial = task(
    cases=_trial_cases,
    hints=[
        "Imagine that each fold's patients arrive only after the laboratory has finished all its work.",
        "Which steps of the recipe look at `y`? Every one of them belongs inside the loop.",
    ],
    mistakes=[
        "These are the draft's scores, which do well on noise.",
        edit(_CHOICE_OF_GENES, "telling_genes(X, y, k)"),
        "You chose the genes on the held-out patients, which flatters them even more.",
        edit(_CHOICE_OF_GENES, "telling_genes(X[held], y[held], k)"),
        "You chose the genes once, without the first fold. That is honest for the first fold alone.",
        edit(_CHOICE_OF_GENES, "telling_genes(X[folds != 0], y[folds != 0], k)"),
        "You used every gene. That is an honest test, but of a different recipe.",
        edit(_CHOICE_OF_GENES, "slice(None)"),
    ],
)

downhill_fault = choice(
    list("abcdef"),
    hints=[
        "Lecture 14 proves that the likelihood never falls. Did the proof assume anything about the data?",
        "Work out by hand what the row (−1, −1, 0) should add to `n_ab`, if B nearly always copies A. "
        "What does the program add?",
    ],
    mistakes={
        "a": "EM may stop on a low hill, but it gets there by climbing.",
        "b": "These holes were punched without a look at the values. And the proof never asks why a "
        "cell is hidden.",
        "d": "That is just what an E step should do: θ stays fixed until the M step.",
        "e": "Raising Q raises a bound that touched the likelihood. Read lecture 14's three lines again.",
        "f": "Add up what one row contributes to `n_ab`. It is 1, however many holes the row has.",
    },
)


def _chain_cases(rng: np.random.Generator) -> Iterator[Case]:
    p_a, p_b, p_c = (
        np.array([0.5, 0.5]),
        np.array([[0.9, 0.1], [0.2, 0.8]]),
        np.array([[0.7, 0.3], [0.4, 0.6]]),
    )
    yield {"p_a": p_a, "p_b": p_b, "p_c": p_c, "rows": np.array([[0, 0, 0], [1, 1, 1], [-1, -1, 0]])}
    for sizes in [(2, 3, 2), (3, 2, 4), (4, 3, 3)]:
        whole = np.arange(4)[:, None] % sizes
        shown = np.array(list(product([False, True], repeat=3)))
        holed = np.where(shown, rng.integers(sizes, size=(8, 3)), -1)
        yield {
            "p_a": rng.dirichlet(np.full(sizes[0], 2)),
            "p_b": rng.dirichlet(np.full(sizes[1], 2), sizes[0]),
            "p_c": rng.dirichlet(np.full(sizes[2], 2), sizes[1]),
            "rows": rng.permutation(np.vstack([whole, holed])),
        }


chain_round = task(
    cases=_chain_cases,
    giveaways=[f"pgmcourse.networks.{name}" for name in ("fit_em", "em_steps", "expected_counts")],
    hints=[
        "Write out lecture 14's formula for an expected count, with B as the variable and A as its parent.",
        "`q` already holds all that you need. Which of its axes should be summed for each table?",
    ],
    mistakes=[
        "These are the draft's tables, which can lower the likelihood.",
        lambda *arguments: notebook.round_draft(*arguments),
        "You left out the rows with two holes or more. They show something too, and EM can use it.",
        edit("in rows:", "in rows[(rows == -1).sum(axis=1) < 2]:"),
        "You left out the rows that show nothing. That has the same fixed points, but use all the rows here.",
        edit("in rows:", "in rows[(rows != -1).any(axis=1)]:"),
        "You filled each row with its likeliest states. EM shares a row among all that it might be.",
        edit("q / q.sum()", "(q == q.max())"),
        "Each of your rows counts as much as its probability. Every row should count once.",
        edit("q / q.sum()", "q"),
    ],
)

true_of_learning = choice(
    list("abcdefgh"),
    several=True,
    hints=[
        "For (a), (b) and (e), compare the scores that each model can produce, and what it pays for them.",
        "For (c), write down the gradient for the intercept. For (d), try two copies of one feature.",
        "For (g), count each graph's parameters. For (h), recall the starts of lecture 14.",
    ],
    mistakes={
        tuple("ceg"): "Which scores can two weights on equal columns produce, and which can one weight?",
        tuple("abceg"): "What is the penalty on one weight of 2, and on two weights of 1?",
        tuple("aeg"): "Set the slope in the intercept to zero. What does it say, and is the penalty in it?",
        tuple("acdeg"): "Give naive Bayes many copies of one feature. What becomes of its mean posterior?",
        tuple("acg"): "Write naive Bayes's log odds as a function of the features. Who else could choose it?",
        tuple("acefg"): "What does logistic regression maximise? Compare the costs of a near "
        "miss and a bad one.",
        tuple("ace"): "With 2, 3 and 4 states, how many parameters has each graph? Compare the fits too.",
        tuple("acegh"): "Start a mixture with identical components. What does a round of EM do?",
    },
)


def _is_binary(net: Any) -> bool:
    return all(len(states) == 2 for states in net.states.values())


def _strongest_pair_has_no_arrow(net: Any) -> bool:
    from pgmcourse.networks import enumerate_joint
    from pgmcourse.probability import mutual_information

    if not _is_binary(net):  # the joint table could be too large
        return False
    joint, skeleton = enumerate_joint(net), net.graph.to_undirected()
    most = {True: 0.0, False: 0.0}
    for pair in combinations(net.variables, 2):
        joined = skeleton.has_edge(*pair)
        most[joined] = max(most[joined], mutual_information(joint.marginal(list(pair)).values))
    return most[False] >= most[True] + 0.001


false_friend = model(
    any_variables=True,
    requirements={
        "Each variable has two states.": _is_binary,
        "Some pair with no arrow between them has more mutual information than every pair with an arrow, by "
        "at least 0.001 nats.": _strongest_pair_has_no_arrow,
    },
    hints=[
        "One path can carry no more information than its weakest edge. So join your pair by more than one.",
        "Can several unreliable messengers make one reliable message?",
    ],
    mistakes=[edit(">= 2)", ">= 3)"), edit("[[0.8, 0.2], [0.2, 0.8]]", "[[1, 0], [0, 1]]")],
)

coins_argument = written(
    rubric={
        "Says that the likelihood depends on the parameters only through m = π₁θ₁ + π₂θ₂": 1,
        "Says that it is greatest when m is the share of heads": 0.5,
        "Puts the M step's formulas into m, and gets the share of heads, so that claim 1 is true": 1.5,
        "Refutes claim 2 with two bags that have the same m, and differ by more than the order "
        "of the kinds": 1,
    },
    hints=[
        "Sum out the kind of coin. How many numbers does the distribution of one toss have?",
        "Write down the M step for any responsibilities, and work out the new model's probability of heads.",
    ],
)

pasting_argument = written(
    rubric={
        "For claim 1, says that the frequencies stay the same, so that every graph's score is "
        "multiplied by m": 1,
        "For claim 2, gives a table and two DAGs, and shows with numbers which BIC prefers "
        "before the pasting": 1,
        "Shows that it prefers the other for some m, with numbers or because m outgrows log m": 1,
    },
    hints=[
        "What happens to the counts, to the frequencies and to log N?",
        "Two binary columns and ten rows are enough. Make them very slightly dependent.",
    ],
)

edge_argument = written(
    rubric={
        "Gives a table in which A and B are exactly independent, and a graph with no edge between them": 1,
        "Finds the best fit without that edge, and shows that its marginal of A and B differs "
        "from the table's": 1,
        "Concludes that the new potential raises the likelihood, from a gradient that is not zero or from a "
        "better fit that is written out": 1,
    },
    hints=[
        "The gradient of a new weight is observed minus expected. Expected under what?",
        "Let A and B be two coins, with a third variable that depends on both. Fit the chain with it "
        "in the middle.",
    ],
)
