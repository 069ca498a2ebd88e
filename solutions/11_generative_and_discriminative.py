"""Exercises 11: weights, gradients and priors in cases that the lecture did not solve."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgmcourse.checks import Case, edit, same, task, then


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"scores": np.array([[0.0, 0, 0], [1, 2, 3]])}
    yield {"scores": rng.normal(0, 2, (3, 4)).round(1)}
    yield {"scores": rng.normal(0, 2, (2, 3)).round(1) + 1000}
    yield {"scores": rng.normal(0, 2, (2, 3)).round(1) + np.array([[1000], [-1000]])}
    yield {"scores": rng.normal(0, 2, (1, 3)).round(1) + np.array([0, -900, 0])}
    yield {"scores": np.array([[0.5, -np.inf, rng.normal()]]).round(1)}


log_probabilities = task(
    cases=_score_cases,
    hints=[
        "log p(c | x) = a_c − log Z, and adding one number to all of a row's scores changes nothing.",
        "Shift each row so that its largest score is 0. Then its Z lies between 1 and C.",
        "Subtract log Z from the shifted scores. Never take the logarithm of a single probability.",
    ],
    giveaways=[
        "scipy.special.log_softmax",
        "scipy.special.softmax",
        "scipy.special.logsumexp",
        "sklearn.utils.extmath.softmax",
    ],
    mistakes=[
        "The exponential of a large score overflows. "
        "Which change to a row leaves its probabilities as they are?",
        edit("scores - scores.max(axis=1, keepdims=True)", "scores"),
        "You shifted every row by the same number, so a row far below the rest underflows. "
        "Each needs its own.",
        edit("max(axis=1, keepdims=True)", "max()"),
        "A tiny probability rounded to 0 before you took its logarithm. "
        "Do the division as a subtraction of logs.",
        then(np.exp) + then(np.log),
        "You normalised each column. Z(x) sums over the classes of one example.",
        edit("max(axis=1", "max(axis=0") + edit("sum(axis=1", "sum(axis=0"),
    ],
)


def _poisson_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"prior": np.array([0.8, 0.2]), "means": np.array([[1.0, 2, 0.5], [4, 1, 0.5]])}
    for size in (1, 4, 7):
        share = rng.integers(5, 45) / 100
        yield {"prior": np.array([1 - share, share]), "means": rng.uniform(0.1, 5, (2, size)).round(2)}


poisson_weights = task(
    cases=_poisson_cases,
    hints=[
        "Write log π_c + Σ log p(x_i | c) for each class, and subtract class 0's from class 1's.",
        "log p(x_i | c) = x_i log m_ci − m_ci − log x_i!. Which term is the same in both classes?",
        "What multiplies x_i is its weight. Everything that is left, with no x in it, is the intercept.",
    ],
    mistakes=[
        "Your intercept holds only the prior. A row of zeros is evidence too: "
        "how likely is it in each class?",
        edit(" - np.sum(means[1] - means[0])", ""),
        "Your intercept leaves out the prior, as if the classes were equally common.",
        edit("np.log(prior[1] / prior[0])", "0"),
        "The means enter your intercept with the wrong sign. "
        "Silence favours the class that expects fewer words.",
        edit("- np.sum", "+ np.sum"),
        "Those are the log odds of class 0. A positive score should favour class 1.",
        then(lambda line: (-line[0], -line[1])),
    ],
)


def _prior_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"b": np.array([0.0, 1]), "old": np.array([0.5, 0.5]), "new": np.array([0.9, 0.1])}
    for size in (2, 3, 5):
        old = np.sort(rng.dirichlet(np.full(size, 3)))
        yield {"b": rng.normal(0, 2, size).round(1), "old": old, "new": rng.dirichlet(np.full(size, 3))}


def _same_but_for_a_constant(got: Any, expected: np.ndarray, **case: np.ndarray) -> bool:
    return same(expected + (got[0] - expected[0]), got, rtol=0, atol=1e-6) and bool(np.isfinite(got[0]))


moved_intercepts = task(
    cases=_prior_cases,
    hints=[
        "The model never learned p(x | c), but Bayes' rule still holds: p(c | x) ∝ p(x | c) p(c).",
        "So p(x | c) is proportional to the old posterior divided by the old prior. Now use the new prior.",
        "Multiplying exp(a_c) by a number adds the logarithm of that number to the score.",
    ],
    accept=_same_but_for_a_constant,
    mistakes=[
        "You put the new prior in, but the old one is still there, hidden in b.",
        edit(" - np.log(old)", ""),
        "You moved the wrong way. A class that has become rarer should lose score.",
        edit("np.log(new) - np.log(old)", "np.log(old) - np.log(new)"),
        "You scaled the intercepts. The priors scale the probabilities, and b is a logarithm.",
        lambda b, old, new: b * new / old,
        "You threw b away. It holds more than the prior: look at naive Bayes's intercept.",
        lambda b, old, new: np.log(new),
    ],
)


def _shortlist_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "W": np.zeros((3, 2)),
        "X": np.array([[6.0, 12]]),
        "allowed": np.array([[True, True, False]]),
        "l2": 0.0,
    }
    for rows, classes, features, l2 in ((2, 3, 1, 0.0), (5, 4, 2, 0.5), (9, 3, 4, 2.0)):
        lengths = np.append(2, rng.integers(1, classes + 1, rows - 1))
        yield {
            "W": rng.normal(size=(classes, features)).round(2),
            "X": rng.normal(size=(rows, features)).round(2),
            "allowed": np.array([rng.permutation(classes) < length for length in lengths]),
            "l2": l2,
        }


shortlist_gradient = task(
    cases=_shortlist_cases,
    hints=[
        "One example's term is log Σ exp(a_c) over its shortlist, minus the same over all the classes.",
        "Each of the two is a log Z, and the lecture found the gradient of a log Z: a mean of the features.",
        "In place of 1[y = c], use the probability of c given both x and that the label is on the shortlist.",
    ],
    mistakes=[
        "You counted each class of a shortlist as observed in full. Only one is the label.",
        edit("(q - p)", "(allowed - p)"),
        "You shared the label equally among its shortlist. That is the gradient of a mean of logarithms, "
        "but ℓ has the logarithm of a sum. Which of the allowed classes does the model itself favour?",
        edit("everything * allowed", "allowed"),
        "You kept the allowed classes' probabilities, but they no longer sum to 1. "
        "What is the slope of log u?",
        edit("(q - p)", "(allowed * p - p)"),
        "That is the gradient of ℓ alone. The penalty has a gradient too.",
        edit(" - l2 * W", ""),
        "Your penalty pulls twice too hard. The objective has λ / 2, not λ.",
        edit("l2 * W", "2 * l2 * W"),
    ],
)


def _newton_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"theta": np.zeros(2), "X": np.array([[-1.0], [0], [1]]), "y": np.array([0, 1, 1]), "l2": 0.5}
    for rows, features, l2 in ((5, 1, 1.0), (8, 3, 0.3), (12, 2, 0.0)):
        yield {
            "theta": rng.normal(0, 0.5, features + 1).round(2),
            "X": rng.normal(0.5, 1, (rows, features)).round(1),
            "y": rng.permutation(np.arange(rows) % 3 == 0).astype(int),
            "l2": l2,
        }


newton_step = task(
    cases=_newton_cases,
    hints=[
        "Append a 1 to each row of X. Then b is one more weight, which differs only in having no penalty.",
        "Differentiate Σ (yₙ − pₙ) xₙ once more. The derivative of σ(a) is σ(a) (1 − σ(a)).",
        "Each example adds −pₙ (1 − pₙ) xₙ xₙᵀ to H. The penalty adds −λ to the weights' diagonal entries.",
    ],
    mistakes=[
        "You stepped downhill. On a concave hill the diagonal of H is negative: check its sign.",
        edit("theta - np.linalg", "theta + np.linalg"),
        "You penalised the intercept as well. The last entry of theta is free.",
        edit("l2), 0)", "l2), l2)"),
        "The penalty is missing from your Hessian. It bends the hill as well as tilting it.",
        edit(" - np.diag(penalties)", ""),
        "The penalty is in your Hessian, but missing from your gradient.",
        edit(" - penalties * theta", ""),
    ],
)


def _update_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "X": np.array([[1.0], [2]]),
        "y": np.array([3.0, 8]),
        "noise": np.array([1.0, 4]),
        "m": np.array([1.0]),
        "tau2": 0.5,
    }
    for rows, features in ((5, 2), (2, 4), (9, 3)):
        yield {
            "X": rng.normal(1, 1, (rows, features)).round(1),
            "y": rng.normal(2, 3, rows).round(1),
            "noise": rng.uniform(0.2, 5, rows).round(1),
            "m": rng.normal(0, 2, features).round(1),
            "tau2": rng.integers(2, 9) / 10,
        }


updated_weights = task(
    cases=_update_cases,
    hints=[
        "The log posterior is −Σ (yₙ − w · xₙ)² / (2 sₙ²) − ‖w − m‖² / (2 τ²), up to a constant.",
        "Its gradient is Σ xₙ (yₙ − w · xₙ) / sₙ² − (w − m) / τ². Set that to zero.",
        "Move the terms that hold w to one side, as a D × D matrix times w, and use np.linalg.solve.",
    ],
    giveaways=[
        "pgmcourse.classify.RidgeRegression",
        "sklearn.linear_model.Ridge",
        "sklearn.linear_model.ridge_regression",
    ],
    mistakes=[
        "Your prior pulls the weights towards 0. With no data, the answer should be m.",
        edit(" + m / tau2", ""),
        "The prior's pull is (m − w) / τ². You divided w by τ², but not m.",
        edit("m / tau2", "m"),
        "You gave the noisiest rows the most say. Where does a Gaussian's variance go?",
        edit("X.T / noise", "X.T * noise") + edit("y / noise", "y * noise"),
        "You used τ² as the penalty. A wider prior should pull less, not more.",
        edit(") / tau2", ") * tau2") + edit("m / tau2", "m * tau2"),
        "You divided each squared residual by the square of `noise`, which is a variance already.",
        edit("X.T / noise", "X.T / noise**2") + edit("y / noise", "y / noise**2"),
    ],
)
