"""Tasks of set 41: problems on probability and estimation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, task, then, written


def _close(got: Any, wanted: Any) -> bool:
    return bool(np.allclose(got, wanted, rtol=1e-6, atol=1e-12))


def _is_joint(table: np.ndarray) -> bool:
    return table.shape == (2, 2, 2) and table.min() >= -1e-12 and _close(table.sum(), 1)


def _host_cases(rng: np.random.Generator) -> Iterator[Case]:
    for forgets in (0.0, 1.0):
        yield {"prior": np.full(3, 1 / 3), "liking": np.ones(3), "picked": 0, "forgets": forgets}
    for doors in (3, 4, 6):
        yield {
            "prior": rng.dirichlet(np.full(doors, 3)),
            "liking": rng.permutation(doors) + 1,
            "picked": int(rng.integers(1, doors)),
            "forgets": rng.uniform(0.1, 0.4),
        }


host_joint = task(
    cases=_host_cases,
    hints=[
        "The joint is p(car) times p(opened | car). Fix the car's door, and list the doors that he may open.",
        "Make one table p(opened | car) for a night when he remembers, and one for a night when he forgets. "
        "Every row of each sums to 1. Then sum out his memory.",
    ],
    mistakes=[
        "You struck out what he would not do, and rescaled the whole table. That changes the chances of "
        "the car's place, which the crew settled before he chose.",
        edit("careful.sum(axis=1, keepdims=True)", "(prior @ careful.sum(axis=1))"),
        "Your host never shows the car. On a night when he forgets, he cannot avoid it.",
        edit("forgets * guessing + (1 - forgets) * careful", "careful"),
        "Your host sometimes opens the door that you picked.",
        edit("liking * (doors != picked)", "liking"),
        "Your host has no favourites. Use `liking`.",
        edit("liking * (doors != picked)", "1.0 * (doors != picked)"),
        "Each of your rows sums to 1, so this is p(opened | car), and not yet the joint.",
        edit("prior[:, None] * ", ""),
    ],
)


def _surgeon_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"rates": np.array([[0.95, 0.7], [0.9, 0.5]]), "overall": np.array([0.75, 0.86])}
    for _ in range(4):
        rates = np.array([[0.94, 0.62], [0.88, 0.45]]) + rng.uniform(-0.02, 0.02, (2, 2))
        yield {"rates": rates.round(3), "overall": rng.uniform([0.66, 0.78], [0.74, 0.84]).round(3)}


def _fits_the_letter(got: Any, expected: Any, rates: np.ndarray, overall: np.ndarray) -> bool:
    joint = np.array(got, float)
    if not _is_joint(joint):
        return False
    shares = joint.sum(axis=(1, 2))
    return (
        0.1 - 1e-9 <= shares[1] <= 1 / 3 + 1e-9
        and _close(joint[:, :, 1] / joint.sum(axis=2), rates)
        and _close(joint[:, :, 1].sum(axis=1) / shares, overall)
    )


two_surgeons = task(
    cases=_surgeon_cases,
    accept=_fits_the_letter,
    withhold=True,
    hints=[
        "Write the joint as p(s) p(c | s) p(survived | s, c). Which of the three does the letter give you?",
        "A surgeon's overall rate is a weighted average of her two rates. Solve for the weight.",
    ],
    mistakes=[
        "Your surgeons see the same mix of patients. Then the one who is better at both kinds is "
        "better overall.",
        edit("    mix =", "    grave = np.full(2, grave.mean())\n    mix ="),
        edit("    mix =", "    grave = np.full(2, 0.5)\n    mix ="),
        "The rates fit, but your surgeons do equally many operations. Read the last fact again.",
        edit("[[0.75], [0.25]]", "[[0.5], [0.5]]"),
        "Each surgeon's half of your table sums to 1. A joint table sums to 1 as a whole.",
        edit("[[0.75], [0.25]]", "[[1], [1]]"),
        "Your last axis has the survivors first. They belong at index 1.",
        then(lambda joint: joint[:, :, ::-1]),
    ],
)


def _taxi_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"sizes": np.array([10]), "prior": np.array([1.0]), "seen": np.array([3, 7, 3])}
    yield {"sizes": np.array([2, 4, 8]), "prior": np.array([0.5, 0.3, 0.2]), "seen": np.array([4, 1, 1])}
    for count in (1, 4, 7):
        sizes = rng.permutation(np.arange(5, 45, 5))
        yield {"sizes": sizes, "prior": rng.dirichlet(np.full(8, 3)), "seen": rng.integers(6, 24, count)}
    for fleet in (700, 80):
        yield {
            "sizes": np.arange(1, 1001),
            "prior": np.full(1000, 0.001),
            "seen": rng.integers(1, fleet, 300),
        }


taxi_record = task(
    cases=_taxi_cases,
    hints=[
        "If the fleet has n taxis, what is the probability of your whole list? Mind the case of a small n.",
        "Find the posterior over the sizes. For each size, find the chance of a record, and average.",
        "1 / 700 to the power 300 underflows. Only the ratios of the likelihoods matter.",
    ],
    mistakes=[
        "You ruled out the fleets that are too small, and kept the prior's proportions for the rest. "
        "Do a small fleet and a huge one make your list equally probable?",
        edit(" * (fleets.min() / fleets) ** len(seen)", ""),
        "You predicted from the single most probable size. The others still have some probability.",
        edit("weights @ (1 - highest / fleets) / weights.sum()", "1 - highest / fleets[weights.argmax()]"),
        "You counted each taxi once. A second sighting of the same taxi is a draw like any other.",
        edit("len(seen)", "len(set(seen))"),
        "Your likelihood is that of one sighting. The lower numbers are evidence too.",
        edit(" ** len(seen)", ""),
        "You put the posterior's mean size into the formula. Average the probabilities, and not the sizes.",
        edit(
            "weights @ (1 - highest / fleets) / weights.sum()",
            "1 - highest * weights.sum() / (weights @ fleets)",
        ),
    ],
)

forecast_fault = choice(
    list("abcdef"),
    hints=[
        "The forecasts are right on average. So look at their width: how does it grow with `future`?",
        "Suppose that `future` is a billion. What range does the program give for the clicks per view? "
        "Could you know that much after the trial?",
    ],
    mistakes={
        "a": "The simulated rates are drawn from that very prior, so it is exactly as strong as "
        "it should be.",
        "b": "The mode would move each range a little. Would it explain why large contracts fare worse?",
        "c": "Add up `forecast_draft(2, 8, 4, 20, 1000)`. No probability has been lost.",
        "e": "With no trial at all, the prior would still give an honest range. Little data is no excuse.",
        "f": "A number of clicks can come about in many orders, and its probability must count them all.",
    },
)


def _forecast_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"a": 1.0, "b": 1.0, "clicks": 1, "views": 1, "future": 2}
    yield {"a": 2.0, "b": 8.0, "clicks": 0, "views": 0, "future": 3}
    for future in (1, 5, 12, 2000):
        a, b = rng.uniform([1.2, 4], [3, 9]).round(2).tolist()
        clicks, views = rng.integers([1, 15], [7, 30]).tolist()
        yield {"a": a, "b": b, "clicks": clicks, "views": views, "future": future}


_EXACT_FORECAST = "np.exp(orders + one_sequence)"

click_forecast = task(
    cases=_forecast_cases,
    hints=[
        "You know the forecast for any given rate, and you know the posterior of the rate.",
        "The probability of one particular sequence of future views is a ratio of two values of B, as in "
        "lecture 04's marginal likelihood. Work in logarithms until the last step.",
    ],
    mistakes=[
        "This is the forecast of the draft, which the audit has already failed.",
        edit(_EXACT_FORECAST, "binom.pmf(k, future, a_new / (a_new + b_new))"),
        "You moved the draft's forecast to the posterior's mode. It fails the audit in the same way.",
        edit(_EXACT_FORECAST, "binom.pmf(k, future, (a_new - 1) / (a_new + b_new - 2))"),
        "Your entries do not sum to 1. Each is the probability of one sequence, and not of a "
        "number of clicks.",
        edit(_EXACT_FORECAST, "np.exp(one_sequence)"),
        "This forecast is honest, but it has learned nothing from the trial.",
        edit("a + clicks, b + views - clicks", "a, b"),
        "You added all the trial's views to b. It counts only those without a click.",
        edit("b + views - clicks", "b + views"),
    ],
)

clock_fault = choice(
    list("abcdef"),
    hints=[
        "Subtract the result in minutes from that in seconds. Do you recognise the number? "
        "Which of the two scores moved?",
        "Lecture 03 says why densities may stand in for probabilities. Does its reason hold here?",
    ],
    mistakes={
        "a": "A density may be above 1, and still be a valid score. And why do minutes and seconds disagree?",
        "c": "That bias is a factor of 135/136 in every unit, which is far too little to give whole nats.",
        "d": "Both models are wrong, but each makes the same predictions in every unit. So why do the "
        "scores move?",
        "e": "A Gaussian is content with negative numbers. Besides, minutes and seconds disagree too.",
        "f": "A Gaussian for the logarithms should be centred on their mean, and this one is.",
    },
)


def _wait_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"train": np.array([1.0, 2.0, 4.0]), "test": np.array([2.0, 3.0])}
    for unit in (0.01, 1, 60, 5):
        yield {"train": unit * rng.lognormal(1, 0.5, 9), "test": unit * rng.lognormal(1, 0.5, 5)}


fair_lead = task(
    cases=_wait_cases,
    hints=[
        "Ask both models for the probability of one event: that a wait lies between x and x + δ, "
        "for a tiny δ.",
        "If the wait lies between x and x + δ, how wide is the interval in which its logarithm lies?",
    ],
    mistakes=[
        "This is the draft's result, which changes with the unit.",
        edit(" - np.log(test)", ""),
        "Your result changes with the unit twice as fast as the draft's. Check the sign of your correction.",
        edit(" - np.log(test)", " + np.log(test)"),
        "Your result no longer depends on the unit, but one correction cannot serve for short and long "
        "waits alike.",
        edit(" - np.log(test)", " - np.log(train.mean())"),
        edit(" - np.log(test)", " - logs.mean()"),
        edit(" - np.log(test)", " - np.log(test.mean())"),
        edit(" - np.log(test)", " + np.log(logs.std() / train.std())"),
        "The contest is fair, but the fits are not those of maximum likelihood, which divides by N.",
        edit("train.std()", "train.std(ddof=1)") + edit("logs.std()", "logs.std(ddof=1)"),
    ],
)

true_of_probability = choice(
    list("abcdefgh"),
    several=True,
    hints=[
        "Keep three tables at hand: independent coins, copies of one coin, and two coins with their "
        "exclusive or.",
        "For (b), simplify p(x | y, z) twice. For (d), ask how many cells of a 2 × 2 table are free once its "
        "margins are fixed.",
        "For (f) and (g), lecture 04 has both variances. Try an observation that the prior finds surprising.",
    ],
    mistakes={
        tuple("abdgh"): "Try to pass independence along a chain whose two ends are closely related.",
        tuple("dgh"): "Simplify p(x | y, z) with two assumptions, one after the other. What is left?",
        tuple("bcdgh"): "A table may hold zeros. What is left to learn about a variable, once "
        "you see a copy?",
        tuple("bgh"): "Fix the margins of a 2 × 2 table, and then its covariance. How many cells are free?",
        tuple("bdegh"): "How much can two clues say together, if each is useless alone?",
        tuple("bdfgh"): "Take a Beta that expects very few clicks. Find its variance before "
        "and after a click.",
        tuple("bdh"): "Where does the measured value enter the variance of a Gaussian posterior?",
        tuple("bdg"): "Label each link by the square of its rate. What does that do to its likelihood?",
    },
)


def _clue_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"prior": 0.2, "alone": 0.6}
    yield {"prior": 0.01, "alone": 0.99}
    yield {"prior": 0.9, "alone": 0.92}
    for _ in range(3):
        prior, alone = rng.uniform([0.05, 0.55], [0.45, 0.95]).round(3).tolist()
        yield {"prior": prior, "alone": alone}


def _refutes_the_prosecutor(got: Any, expected: Any, prior: float, alone: float) -> bool:
    joint = np.array(got, float)
    return (
        _is_joint(joint)
        and _close(joint[1].sum(), prior)
        and all(_close(clue[1].sum() / clue.sum(), alone) for clue in (joint[:, 1], joint[:, :, 1]))
        and _close(joint[1, 1, 1], 0)
        and joint[0, 1, 1] >= 0.999e-6
    )


def _independent_clues(prior: float, alone: float) -> np.ndarray:
    if_innocent = prior * (1 - alone) / (alone * (1 - prior)) / 2
    clue = np.array([[1 - if_innocent, if_innocent], [0.5, 0.5]])
    return np.einsum("g,gm,gt->gmt", [1 - prior, prior], clue, clue)


two_clues = task(
    cases=_clue_cases,
    accept=_refutes_the_prosecutor,
    withhold=True,
    hints=[
        "Invent the story first. Why might a guilty man have either clue, but never both?",
        "Most cells can be 0. Share `prior` between the cells of a guilty man with one clue. Then find how "
        "many innocent men must have that clue, for its posterior to be `alone`.",
    ],
    mistakes=[
        "Your clues are independent given guilt, and given innocence. In such a table the "
        "prosecutor is right.",
        _independent_clues,
        "In your table the two clues never occur together, so they cannot acquit anybody.",
        edit("joint[0, 1, 1] = both", "joint[0, 1, 0] = joint[0, 0, 1] = both")
        + edit("1 - prior - both", "1 - prior - 2 * both"),
        "Given one clue, your probability of guilt is 1 − alone. The odds are upside down.",
        edit("(1 - alone) / alone", "alone / (1 - alone)"),
    ],
)

report_argument = written(
    rubric={
        "Says that both claims are true": 0.5,
        "Uses X ⊥ Z | Y to get I(X; Z | Y) = 0, or H(X | Y, Z) = H(X | Y), or p(x | y, z) = p(x | y)": 1,
        "Derives I(X; Y) = I(X; Z) + I(X; Y | Z), or writes both sides of each claim as differences "
        "of entropies": 1.5,
        "Gets claim 1 from I(X; Y | Z) ≥ 0, or from H(X | Y, Z) ≤ H(X | Z)": 0.5,
        "Gets claim 2 from I(X; Z) ≥ 0, or from H(X | Z) ≤ H(X)": 0.5,
    },
    hints=[
        "Write each mutual information as a difference of two entropies of X.",
        "H(X) − H(X | Y, Z) can be reached in two steps: learn Y and then Z, or Z and then Y. Is any step 0?",
    ],
)

stopping_argument = written(
    rubric={
        "Says that the claim is false, with a bound of 1/10 or less that holds for every M": 0.5,
        "Writes the chance of adoption as a sum over the sequences at which the trial stops with a ratio "
        "of 20 or more": 1,
        "Uses p(s | ordinary) ≤ p(s | good) / 20 for each of those sequences": 1,
        "Says why their probabilities under “good” add up to at most 1: they are disjoint outcomes": 0.5,
    },
    hints=[
        "Do not follow the ratio as it wanders. List the sequences of views that end in adoption.",
        "What do you know about the two probabilities of each such sequence? Add over the list.",
    ],
)

optimism_argument = written(
    rubric={
        "Refutes claim 1 with a stated p, family and sample, and computes both scores, with "
        "own below fresh": 1,
        "For claim 2, says that own is at least the score of q* on the same sample, by "
        "maximum likelihood": 0.5,
        "Says that the score of q* on the sample has its fresh score as its mean, as q* does not depend "
        "on the sample": 1,
        "Says that the fit's fresh score is at most that of q*, and concludes that claim 2 is true": 0.5,
    },
    hints=[
        "For claim 1, try a very lopsided coin and three tosses. Which samples are untypical?",
        "For claim 2, compare each of the two scores with the same score for q*.",
    ],
)
