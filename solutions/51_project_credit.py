"""Tasks of set 51, the project on credit."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, scored, task, then, written

notebook = notebook_beside(__file__)


def _loan_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "risk": np.array([0.2, 0.2, 0.4]),
        "went_bad": np.array([False, True, False]),
        "gain": np.full(3, 240.0),
        "loss": np.full(3, 600.0),
    }
    yield {  # the first loan has an expected profit of exactly 0
        "risk": np.array([0.25, 0.125, 0.625, 0.75]),
        "went_bad": np.array([False, True, False, True]),
        "gain": np.array([100.0, 50.0, 900.0, 100.0]),
        "loss": np.array([300.0, 200.0, 300.0, 400.0]),
    }
    for size in (7, 30):
        yield {
            "risk": rng.uniform(0.02, 0.6, size).round(3),
            "went_bad": rng.random(size) < 0.4,
            "gain": rng.uniform(20, 500, size).round(2),
            "loss": rng.uniform(200, 900, size).round(2),
        }


_RULE = "(1 - risk) * gain > risk * loss"

loan_profits = task(
    cases=_loan_cases,
    hints=[
        "There are two steps. Decide from the risk and the stakes alone, and only then look at the outcome.",
        "An approved loan pays its whole gain or costs its whole loss. `np.where` chooses for each loan.",
    ],
    mistakes=[
        "You approve whenever a good loan is the likelier outcome. That ignores the stakes.",
        edit(_RULE, "risk < 0.5"),
        "Your rule counts the whole gain, but the lender gets it only if the loan is good.",
        edit(_RULE, "gain > risk * loss"),
        "A loan whose expected profit is exactly 0 is refused.",
        edit(_RULE, "(1 - risk) * gain >= risk * loss"),
        "Those are expected profits. The task asks what each loan earned, given how it ended.",
        edit("np.where(went_bad, -loss, gain)", "(1 - risk) * gain - risk * loss"),
        "A bad loan that was approved costs money, so its profit is negative.",
        edit("-loss", "loss"),
    ],
)

hole_claims = choice(
    list("abcdefg"),
    several=True,
    hints=[
        'Read "Missing at random" in lecture 14. Which of its three cases can a table tell apart?',
        "For each kind of hole, ask what it says about the outcome, and whether the training rows have any.",
    ],
    mistakes={
        ("c", "d", "e", "f"): "Nobody has seen the blank incomes. What could the table show of their size?",
        ("c", "e", "f", "g"): "Look at the count of holes by column. Which rows would teach the new state?",
        ("e", "f"): "Write out the sum over a blank income. Where in it does the blankness itself appear?",
        ("c", "f"): "How was it decided which checks are late? Could that depend on the applicant?",
        ("c", "e"): "Compare the share of bad loans in the rows that would go with that in the rest.",
        ("a", "c", "e", "f"): "Were blanks pure chance, would their share differ so much from job to job?",
        ("b", "c", "e", "f"): "Compare the two shares of bad loans within one kind of job.",
    },
)

_TELLING = ["records", "job", "seniority", "income", "expenses", "home", "assets", "amount", "financed"]
_PAIRS = [
    ("job", "seniority"),
    ("job", "income"),
    ("home", "assets"),
    ("home", "expenses"),
    ("amount", "financed"),
]


def _separated(graph: Any, xs: Any, ys: Any, given: Any) -> bool:
    from pgmcourse.graphs import d_separated

    return d_separated(graph, xs, ys, given)


def _tells(name: str) -> Callable[[Any], bool]:
    return lambda graph: not _separated(graph, name, "status", [v for v in _TELLING if v != name])


def _go_together(one: str, other: str) -> Callable[[Any], bool]:
    """Some set separates any two variables that have no edge."""
    return lambda graph: graph.has_edge(one, other) or graph.has_edge(other, one)


def _never_count(graph: Any) -> bool:
    """Some evidence opens a shortest path, so there must be no path at all."""
    import networkx as nx

    return not {"age", "marital"} & nx.node_connected_component(graph.to_undirected(), "status")


officer_graph = model(
    requirements={
        **{
            f"{name} tells me something about status, even when I know all the others.": _tells(name)
            for name in _TELLING
        },
        **{f"{a} goes together with {b}, whatever else I know.": _go_together(a, b) for a, b in _PAIRS},
        "Once I know how a loan ended, records tells me nothing about the rest of the file.": lambda graph: (
            _separated(graph, "records", set(graph) - {"records", "status"}, "status")
        ),
        "age and marital must never move the risk, whichever other entries are known or missing.": (
            _never_count
        ),
        "Give no variable more than two parents.": lambda graph: all(n <= 2 for _, n in graph.in_degree),
    },
    hints=[
        "Her first sentence is about a Markov blanket. An arrow need not point from cause to effect.",
        "A path that a known entry blocks is open again when that entry is missing.",
    ],
    mistakes=[
        edit('("status", name) for name in ["records",', '(name, "status") for name in ["records",')
        + edit('("status", name) for name in ["home",', '(name, "status") for name in ["home",'),
        edit('("financed", "amount"),', '("financed", "amount"), ("seniority", "age"),'),
        edit('("financed", "amount"),', '("financed", "amount"), ("job", "records"),'),
        edit('("financed", "amount"),', '("financed", "amount"), ("income", "expenses"),'),
        edit('("financed", "amount"),', ""),
    ],
)


def _file_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "states": {"status": ["bad", "good"], "records": ["no", "yes"]},
        "parents": {"records": ["status"]},
        "tables": {"status": np.array([0.2, 0.8]), "records": np.array([[0.6, 0.4], [0.9, 0.1]])},
        "known": {"records": "yes"},
    }
    entries = {"job": ["fixed", "freelance", "partime"], "income": ["low", "high"], "records": ["no", "yes"]}
    parents = {"status": ["records"], "job": ["status"], "income": ["status", "job"]}
    for outcomes, names in [
        (["bad", "good"], ["job", "income"]),
        (["good", "bad"], ["income", "records"]),
        (["good", "bad"], ["records", "job", "income"]),
    ]:
        states = {"status": outcomes, **entries}
        shapes = {v: [len(states[u]) for u in [*parents.get(v, []), v]] for v in states}
        counts = {v: rng.uniform(1, 9, shape) for v, shape in shapes.items()}
        yield {
            "states": states,
            "parents": parents,
            "tables": {v: own / own.sum(axis=-1, keepdims=True) for v, own in counts.items()},
            "known": {name: str(rng.choice(entries[name])) for name in names},
        }


_WEIGHT = "whole - log_odds({v: known[v] for v in known if v != name})"
_ODDS = 'np.log(p["bad"] / p["good"])'

refusal_weights = task(
    cases=_file_cases,
    hints=[
        'Write a small function from evidence to log odds. `net.posterior("status", evidence)` is a Series.',
        "For each entry, make a new dict without it. Whatever is not in the evidence is summed out.",
    ],
    mistakes=[
        "You weigh each entry alone, against the prior. The other entries must stay known.",
        edit(_WEIGHT, "log_odds({name: known[name]}) - log_odds({})"),
        "That is the change in the risk itself. A weight is a change in the log odds.",
        edit(_ODDS, 'p["bad"]'),
        "That is the change in log p(bad). The odds also have a denominator.",
        edit(_ODDS, 'np.log(p["bad"])'),
        "The signs are reversed. An entry that raises the risk has a positive weight.",
        then(lambda weights: {name: -weight for name, weight in weights.items()}),
        'The states of "status" come in either order, so pick them by name.',
        edit(_ODDS, "np.log(p.iloc[0] / p.iloc[1])"),
        edit(_ODDS, "np.log(p.iloc[1] / p.iloc[0])"),
    ],
)


def _question_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"joint": np.array([[0.1, 0.7], [0.1, 0.1]]), "gain": 240.0, "loss": 600.0}
    yield {"joint": np.array([[0.1, 0.4], [0.0, 0.0], [0.3, 0.2]]), "gain": 300.0, "loss": 500.0}
    yield {"joint": np.array([[0.02, 0.58], [0.08, 0.32]]), "gain": 200.0, "loss": 400.0}
    yield {"joint": np.array([[0.1, 0.4], [0.3, 0.2]]), "gain": 0.3, "loss": 0.6}
    for size in (3, 4, 6):
        risk, chance = rng.permutation(np.linspace(0.05, 0.7, size)), rng.dirichlet(np.full(size, 4.0))
        yield {
            "joint": chance[:, None] * np.column_stack([risk, 1 - risk]),
            "gain": float(rng.integers(150, 400)),
            "loss": float(rng.integers(400, 900)),
        }


_NOW = " - max(by_answer.sum(), 0)"

question_value = task(
    cases=_question_cases,
    hints=[
        "For each answer, find the better action and its expected profit. Weigh it by the answer's chance.",
        "Multiply out: the answer's probability cancels, so a row of zeros needs no special care.",
    ],
    mistakes=[
        "That is her expected profit if she asks. What could she have had without asking?",
        edit(_NOW, ""),
        "You assume that she approves if she does not ask. She may also refuse.",
        edit(_NOW, " - by_answer.sum()"),
        "That is the value of learning the outcome itself. She hears only the answer.",
        edit("np.maximum(by_answer, 0).sum()", "joint[:, 1].sum() * gain"),
        "The first column is for a bad loan, and the second for a good one.",
        edit("joint[:, 1] * gain - joint[:, 0] * loss", "joint[:, 0] * gain - joint[:, 1] * loss"),
    ],
)


def _went_bad() -> pd.Series:
    from pgmcourse.datasets import load_credit

    return load_credit()["status"].loc[notebook.held_out.index] == "bad"


def _log_loss(risks: Sequence[float], went_bad: Sequence[bool]) -> float:
    p = np.array(risks, float)
    if ((p < 0) | (p > 1)).any():
        raise ValueError("each risk must be a probability, from 0 to 1")
    with np.errstate(divide="ignore"):  # to be certain and wrong costs infinitely much
        return float(-np.log(np.where(went_bad, p, 1 - p)).mean())


held_out_risks = scored(
    truth=_went_bad,
    score=_log_loss,
    measure="log loss",
    lower_is_better=True,
    baselines={
        "The base rate": (0.583, 2),
        "The default network": (0.503, 3),
        "A careful naive Bayes": (0.487, 5),
    },
    hints=[
        "Draw the default network. How many columns are in the Markov blanket of status? BIC pays for a "
        "good fit to every column, and you need just one of them predicted.",
        "Naive Bayes uses every column, but counts twice what two columns share. Look for a graph between "
        "the two: require some edges, and let the search or the officer supply the rest.",
        "Plot the share of bad loans against each number before you cut it. Does a blank need a state?",
    ],
)


def _profit_if_approved() -> pd.Series:
    gain, loss = notebook.stakes(notebook.held_out)
    return gain.mask(_went_bad(), -loss)


def _mean_profit(decisions: Sequence[str], profits: Sequence[float]) -> float:
    return float(np.where(np.array(decisions) == "approve", profits, 0).mean())


held_out_decisions = scored(
    truth=_profit_if_approved,
    score=_mean_profit,
    measure="mean profit",
    each=["approve", "refuse"],
    baselines={
        "Refusing everyone": (0, 1),
        "A rule of thumb": (38.7, 2),
        "The default network": (65.2, 2),
    },
    hints=[
        "`predict` gives the likelier outcome, which is not the more profitable action. Use task 1's rule.",
        "`stakes(held_out)` gives each loan its own gain and loss, and so its own highest acceptable risk.",
    ],
)

report_model = written(
    rubric={
        "States the network's variables, bins, edges and prior, with a reason for two of these or more": 1,
        "Says what is done with a blank income and with a late check, and why": 1,
        "Validates on training rows only, with late checks, and learns bins and graph inside each fold": 1,
        "Gives validation log loss and profit for three networks or more and the logistic regression": 1,
        "Gives standard errors of row-by-row gaps, and calls no gap under two of them a clear win": 1,
        "Compares mean risk with the share of bad loans in three groups or more, and draws a conclusion": 1,
        "Gives both held-out scores, and says how often they were looked at": 1,
        "Says whether the network beats the logistic regression, in line with the gaps and their errors": 1,
    },
    hints=[
        "Keep each design's out-of-fold risks as a column of one table. All the comparisons come from it.",
        "For calibration, group the rows by risk, as in lecture 10. A tie or a defeat is a sound result.",
    ],
)

report_applicant = written(
    rubric={
        "Gives the applicant's risk, and this loan's limit gain / (gain + loss)": 1,
        "Gives the weight of each known entry": 1,
        "The letter names the entries with the largest positive weights, and has no technical words": 1,
        "Gives the value of each late check, and advice that compares it with the cost of 10": 1,
        "Explains a value by whether some answer would change the decision": 1,
        "Names a limit of the weights, such as overlapping entries, coarse bins, or not being causes": 1,
        "Says that the logistic regression can also decide with holes filled in, and can give reasons": 1,
        "Says that valuing a question needs the probabilities of its answers, which the regression lacks": 1,
    },
    hints=[
        "`row.dropna().to_dict()` is evidence, once you keep only the variables that your network has.",
        "Print the risk after each possible answer, beside the limit. Which answers cross it?",
    ],
)

report_limits = written(
    rubric={
        "Says that only granted loans have outcomes, so neither training nor held-out rows test the rest": 1,
        "Names a way to learn about the others, such as granting a random sample of them": 1,
        "Gives edge confidences from resampling, and says which links are stable and which are not": 1,
        "Gives a reason why an arrow is no cause: equivalent graphs, a hidden cause, or an imposed edge": 1,
        "Applies that to one piece of advice that an applicant might wrongly draw from the model": 1,
        "Gives a validation score with and without age and marital status": 1,
        "Gives the share of good loans refused in two age groups, and says how other columns carry age": 1,
        "Takes a position on using those two columns, with a reason other than accuracy": 1,
    },
    hints=[
        "Who had to say yes before a row could enter this table, and what might that person have known?",
        "A model that never sees age still sees columns that grow with it. Use your out-of-fold risks.",
    ],
)
