"""Tasks of set 46: problems on continuous variables, best states and causes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, task, written

notebook = notebook_beside(__file__)


def _yes(net: Any, variable: str, **seen: str) -> float:
    return float(net.posterior(variable, seen)["yes"])


def _seen(net: Any, cause: str, outcome: str) -> list[float]:
    return [_yes(net, outcome, **{cause: state}) for state in ("no", "yes")]


def _done(net: Any, cause: str, outcome: str) -> list[float]:
    return [_yes(net.do({cause: state}), outcome) for state in ("no", "yes")]


def _near(got: Any, wanted: Any) -> bool:
    """With room for two probabilities that are each off by 0.001."""
    return bool(np.allclose(got, wanted, rtol=0, atol=0.00201))


saturday_class = model(
    requirements={
        "Before the class begins, 40% of the students are keen. Neither the class nor the exam can "
        "change that.": lambda net: net.graph.in_degree("keen") == 0 and _near(_yes(net, "keen"), 0.4),
        "The exam comes after the class.": lambda net: not net.graph.has_edge("passes", "attends"),
        "Every keen student attends, and nobody else does.": lambda net: _near(
            _seen(net, "keen", "attends"), [0, 1]
        ),
        "In an ordinary year, 80% of those who attend pass, and 40% of the others do.": lambda net: _near(
            _seen(net, "attends", "passes"), [0.4, 0.8]
        ),
        "Of those whom the coin sent to the class, 74% passed.": lambda net: _near(
            _done(net, "attends", "passes")[1], 0.74
        ),
        "Of those whom the coin kept away, 60% passed.": lambda net: _near(
            _done(net, "attends", "passes")[0], 0.6
        ),
    },
    hints=[
        "The table of `passes` has four rows. Which two does an ordinary year show?",
        "What share of those whom the coin sent were keen? Write 74% as an average of two rows.",
    ],
    mistakes=[
        edit("[[0.4, dragged], [barred, 0.8]]", "[[0.4, 0.74], [0.6, 0.8]]"),
        edit("[[0.4, dragged], [barred, 0.8]]", "[[0.4, barred], [dragged, 0.8]]"),
        edit("np.eye(2)", "np.full((2, 2), 0.5)"),
    ],
)


def _town_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"a": 1.0, "b": 1.0, "c": 1.0, "effect": 0.0, "psi": 1.0}
    for sign in (1, -1, 1):
        a, b, c, effect, psi = rng.uniform(1.2, 3, 5).round(1).tolist()
        yield {"a": a, "b": b, "c": sign * c, "effect": effect, "psi": psi}


reported_slopes = task(
    cases=_town_cases,
    hints=[
        "Least squares with unlimited rows finds the conditional mean. The weight of exercise is its "
        "covariance with fitness over its variance, both given the analyst's other column.",
        "Or build the covariance of all five variables as in lecture 26, and read each weight from a gain.",
    ],
    mistakes=[
        "Your second analyst gets the true effect. But the rating is noisy: given it, vigour still varies.",
        edit("psi / (1 + psi)", "0"),
        "Your third analyst agrees with the first. How much does exercise vary, once nearness is fixed?",
        edit("[1, 1, 0]", "[1, 1, 1]"),
        "`psi` is a variance, and you took it for a standard deviation.",
        edit("psi / (1 + psi)", "psi**2 / (1 + psi**2)"),
        "Those are the biases. Each weight holds the true effect too.",
        edit("effect + b", "b"),
    ],
)

_DAYS = 22  # over twice the entries that a state may have


def _river_cases(rng: np.random.Generator) -> Iterator[Case]:
    names = ["start", "step", "glance", "offset", "card"]
    yield dict(zip(names, [4.0, 1.0, 2.0, 9.0, 3.0], strict=True))
    for _ in range(3):
        yield dict(zip(names, rng.uniform(0.5, 6, 5).round(1).tolist(), strict=True))


def _is_covariance(matrix: np.ndarray) -> bool:
    return np.allclose(matrix, matrix.T) and bool(np.linalg.eigvalsh(matrix).min() > -1e-8)


def _covariance_of_readings(A: Any, Q: Any, C: Any, R: Any, P: Any) -> np.ndarray:
    """Indexed by [day, sensor, day, sensor]."""
    joint = np.zeros((_DAYS, 2, _DAYS, 2))
    for day in range(_DAYS):
        across = P
        for later in range(day, _DAYS):
            joint[later, :, day] = C @ across @ C.T + R * (later == day)
            joint[day, :, later] = joint[later, :, day].T
            across = A @ across
        P = A @ P @ A.T + Q
    return joint


def _tells_the_story(got: Any, expected: Any, **_: float) -> bool:
    try:
        A, Q, C, R, P = matrices = [np.array(each, dtype=float) for each in got]
        D = len(A)
    except (TypeError, ValueError):
        return False
    if not 0 < D <= 10 or [each.shape for each in matrices] != [(D, D), (D, D), (2, D), (2, 2), (D, D)]:
        return False
    if not all(np.isfinite(each).all() for each in matrices) or not all(map(_is_covariance, (Q, R, P))):
        return False
    story = _covariance_of_readings(*map(np.array, expected))
    return np.allclose(_covariance_of_readings(A, Q, C, R, P), story)


def _level_alone(start: float, step: float, glance: float, offset: float, card: float) -> tuple[Any, ...]:
    return [[1]], [[step]], [[1], [1]], np.diag([glance + offset, card + step]), [[start + step]]


lock_keeper = task(
    cases=_river_cases,
    accept=_tells_the_story,
    withhold=True,
    hints=[
        "List all that you would need to know today to simulate today's pair of readings, and every later "
        "one, from fresh noise alone. That list is the state.",
        "A row of A can copy an entry to another place, or keep it as it is. How much noise does a copy get?",
        "For P, write each entry of day 1's state as a sum of independent amounts. Do two of them share one?",
    ],
    mistakes=[
        "Your post gets a new offset every day, so averaging would remove it. The story has only one.",
        edit("[glance, card]", "[glance + offset, card]") + edit("[0, 0, offset]", "[0, 0, 0]"),
        "Your state is the level alone, and all else is fresh noise. Are the post's errors on two days "
        "independent?",
        _level_alone,
        "Your post's offset drifts from day to day. In the story it is unknown, but constant.",
        edit("[step, 0, 0]", "[step, 0, offset]"),
        "Your postcard gives the level of the day on which it arrives.",
        edit("[0, 1, 0]])", "[1, 0, 0]])"),
        "In your P, the levels of days 0 and 1 are independent. One is the other plus a step.",
        edit("[start + step, start, 0], [start, start, 0]", "[start + step, 0, 0], [0, start, 0]"),
    ],
)

vineyard_fault = choice(
    list("abcdef"),
    hints=[
        "Compare the program, line by line, with `metropolis` in lecture 25. What does each carry from one "
        "step to the next?",
        "Suppose that the noise in the logarithm were enormous. What share of the proposals "
        "would be accepted?",
    ],
    mistakes={
        "a": "It is too low. But for M = 1 its mean is a constant less 2 Σ (y − θ)², which is more sharply "
        "peaked than the true log-likelihood. These chains are too wide.",
        "b": "Chains from far apart agree, and their spread does not shrink with time. They have converged.",
        "c": "The step from θ to the proposal is a symmetric Gaussian, whatever is drawn afterwards.",
        "e": "A right Metropolis chain records its old state again after every rejection.",
        "f": "A larger M does help. But can you prove that nothing else would? Read the program again.",
    },
)

noisy_argument = written(
    rubric={
        "Says that the claim is true, and keeps the current state's estimate until a proposal is accepted": 1,
        "Takes the pair (θ, u) as the state, with a target proportional to g(u) times the estimate": 1,
        "Writes the Metropolis-Hastings ratio for the pair, and shows that g cancels": 1,
        "Integrates out u, and uses unbiasedness to get the posterior of θ": 0.5,
        "Says that a larger M improves mixing, since a chain sticks at an estimate that is too high": 0.5,
    },
    hints=[
        "Hamiltonian Monte Carlo samples a pair, and throws half of it away. What could the pair be here?",
        "Find a density of θ and u whose marginal is the posterior. Propose both, and write down the ratio.",
    ],
)

raft_fault = choice(
    list("abcdef"),
    hints=[
        "Suppose that fog makes every reading worthless. What does each lighthouse report, and what does "
        "the coastguard conclude?",
        "Write each report as a product by Bayes' rule. What does adding precisions do to densities?",
    ],
    mistakes={
        "a": "That would give the most weight to the report that is least sure.",
        "b": "With one lighthouse, the program is an exact filter. So where does its prediction come in?",
        "c": "One filter could stack the readings in a vector, and update once, exactly.",
        "d": "That term belongs to a mixture. A Kalman filter's covariance never depends on the readings.",
        "f": "The program makes as many rounds with one lighthouse, and these matrices are 1 by 1.",
    },
)


def _report_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "m_predicted": np.array([2.0]),
        "P_predicted": np.array([[4.0]]),
        "means": np.array([[3.0], [5.0]]),
        "covariances": np.array([[[2.0]], [[1.0]]]),
    }
    for K, D in [(3, 2), (1, 2), (4, 3)]:
        root, sensors = rng.normal(size=(D, D)), rng.normal(size=(K, D, D))
        P = root @ root.T + np.eye(D)
        yield {
            "m_predicted": rng.normal(size=D),
            "P_predicted": P,
            "means": rng.normal(size=(K, D)),
            "covariances": np.linalg.inv(np.linalg.inv(P) + sensors @ sensors.transpose(0, 2, 1)),
        }


combine_reports = task(
    cases=_report_cases,
    hints=[
        "A report is the prediction times a likelihood. How can you get that likelihood back?",
        "In lecture 26's information form, multiplying Gaussians adds their Λ and their h. "
        "Dividing subtracts.",
    ],
    mistakes=[
        "This is the draft's result, which is too sure of itself.",
        lambda *arguments: notebook.combine_draft(*arguments),
        "You took the prediction out of every report. The result needs it once.",
        edit("(len(means) - 1)", "len(means)"),
        "You took out one copy of the prediction, which is right only for two lighthouses.",
        edit("(len(means) - 1)", "1"),
        "You multiplied by the prediction once more. What do the reports already hold?",
        edit("(len(means) - 1)", "-1"),
        "You averaged the precisions, so each reading counts for only a share of what it is worth.",
        edit("(len(means) - 1)", "0") + edit("inv(covariances)", "inv(covariances) / len(means)"),
        "You mended the precision, but h needs the same care.",
        edit(" - spare @ m_predicted", ""),
    ],
)

true_beyond_tables = choice(
    list("abcdefgh"),
    several=True,
    hints=[
        "For (a) to (c), try two or three equally likely states, and matrices that swap a "
        "pair or do nothing.",
        "For (e), expand the exponent of a triangle. For (f), where is the peak of a Gaussian?",
        "For (g) and (h), recall just what was proved to be a bound on what.",
    ],
    mistakes={
        tuple("dfg"): "Write down the flow between two states, for an average of two matrices.",
        tuple("abdfg"): "Play a film of two different steps backwards. Which of them comes first?",
        tuple("acdfg"): "One safe move swaps two states, and another stays put. Give each state its own.",
        tuple("afg"): "Where do the observed values appear in a Gaussian's conditional covariance?",
        tuple("adefg"): "Give two joined nodes a common child. Which densities add to their entry of Λ?",
        tuple("adg"): "A path is one long Gaussian vector. How do its mode and its marginals' means relate?",
        tuple("adf"): "A relaxation's optimum is a lower bound. What follows if a real state attains it?",
        tuple("adfgh"): "If importance weights are right on average, can their mean always be too low?",
    },
)


def _effect(net: Any, cause: str, outcome: str) -> float:
    without, with_it = _done(net, cause, outcome)
    return round(with_it - without, 9)


bad_drug = model(
    requirements={
        "Neither gene nor drug has a parent, and survives has no child.": lambda net: (
            net.graph.in_degree("gene")
            == net.graph.in_degree("drug")
            == net.graph.out_degree("survives")
            == 0
        ),
        "The drug acts on survival only through the marker, with no arrow of its own.": lambda net: (
            not net.graph.has_edge("drug", "survives")
        ),
        "Setting drug to yes raises the probability of a healthy marker by at least 0.05.": lambda net: (
            _effect(net, "drug", "marker") >= 0.05
        ),
        "Setting marker to yes raises the probability of survival by at least 0.05.": lambda net: (
            _effect(net, "marker", "survives") >= 0.05
        ),
        "Setting drug to yes lowers the probability of survival by at least 0.05.": lambda net: (
            _effect(net, "drug", "survives") <= -0.05
        ),
    },
    hints=[
        "Without the gene, the drug's effect on survival is the product of the two trials' effects. Show "
        "that, and then write the effect with the gene.",
        "Each trial reports an average over two kinds of patient. Must the same kind respond in both?",
    ],
    mistakes=[
        edit("[[0.5, 0.5], [0.1, 0.9]]", "[[0.1, 0.9], [0.1, 0.9]]"),
        edit("[[0.1, 0.9], [0.6, 0.4]]", "[[0.6, 0.4], [0.6, 0.4]]"),
        edit('["gene", "marker"]', '["drug", "marker"]'),
    ],
)

knobs_argument = written(
    rubric={
        "For claim 1, shows that the pixelwise minimum and maximum of two pictures together "
        "cost no more than "
        "the two do, or an equivalent inequality for changing the pixels that went from 1 to 0": 1,
        "Uses that each picture is best for its own energy, and uniqueness, to conclude "
        "that claim 1 is true": 1,
        "Refutes claim 2 with energies and values of w at which a pixel leaves its "
        "preferred state and returns": 1,
    },
    hints=[
        "From the old and the new best pictures, make two more: 1 where both have a 1, and "
        "1 where either has. "
        "Compare the total costs, edge by edge.",
        "For the second claim, try a chain of three pixels: one weak, one firm and one very firm.",
    ],
)

perfect_argument = written(
    rubric={
        "Shows that the mean ELBO is −H less a KL divergence between the two joints, or "
        "less two KL divergences": 1,
        "Concludes that p*(x) q(z | x) = p(z) p(x | z), and sums over x to prove claim 1": 1,
        "Refutes claim 2 with two autoencoders that share a prior, and gives the ELBO and I(X; Z) of each": 1,
    },
    hints=[
        "There are two joint distributions of x and z: one runs through the encoder, and "
        "one through the decoder.",
        "One fair pixel and one binary code are enough. Must a decoder look at its code?",
    ],
)
