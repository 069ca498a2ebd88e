"""Tasks of exercise set 23: the click DBN with doubts, gaps and skimmers, and a model with another graph."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import beta

from pgmcourse.checks import Case, edit, notebook_beside, same, task, then

notebook = notebook_beside(__file__)

Pair = tuple[float, float]


def _rates(rng: np.random.Generator, size: int) -> np.ndarray:
    """Different rates in whole hundredths."""
    return rng.choice(np.arange(10, 91), size, replace=False) / 100


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"readings": 8, "clicks": 3, "satisfied": 1, "prior": (1, 1)}
    yield {"readings": 0, "clicks": 0, "satisfied": 0, "prior": (1, 3)}
    for prior in [(1, 3), (2, 5)]:
        satisfied, disappointed, skips = rng.integers(2, 40, 3).tolist()
        clicks = satisfied + disappointed
        yield {"readings": clicks + skips, "clicks": clicks, "satisfied": satisfied, "prior": prior}


def _beta_moments(heads: int, tosses: int, prior: Pair) -> Pair:
    return beta.stats(heads + prior[0], tosses - heads + prior[1])


def _first_order_spread(readings: int, clicks: int, satisfied: int, prior: Pair) -> Pair:
    (a, var_a), (s, var_s) = _beta_moments(clicks, readings, prior), _beta_moments(satisfied, clicks, prior)
    return a * s, np.sqrt(var_a * s**2 + var_s * a**2)


relevance_with_doubt = task(
    cases=_count_cases,
    hints=[
        "There are two coins. For each, what counts as a toss, and what as a head?",
        "Var[r] = E[r²] − E[r]², and the expectation of a product of independent variables is a product.",
        "E[r²] = E[a²] E[s²], where E[a²] is the variance of a plus the square of its mean.",
    ],
    mistakes=[
        "You gave satisfaction a toss for each reading. Who can be satisfied?",
        edit("(satisfied, clicks)", "(satisfied, readings)"),
        "You multiplied the two spreads. If s were known exactly, would that leave no doubt about a · s?",
        edit("mu**2 + ", "") + edit(" - mean**2", ""),
        "That spread is the first-order approximation. The exact one has one more term.",
        _first_order_spread,
        "Your second number is the variance. Return the standard deviation.",
        edit("np.sqrt(square - mean**2)", "square - mean**2"),
    ],
)


def _gap_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"clicks": np.array([1, -1, 0]), "a": np.full(3, 0.5), "s": np.full(3, 0.5), "gamma": 0.8}
    long = np.append(rng.permutation([-1] * 40 + [0] * 6 + [1] * 2), [-1, 0])
    for clicks in ([0, 1, 0, 0], [-1, 0, 1, -1, 0], [0, -1, 0], [-1, -1], [1, -1, -1, 1], long):
        a, s, gamma = _rates(rng, len(clicks)), _rates(rng, len(clicks)), rng.integers(70, 96) / 100
        yield {"clicks": np.array(clicks), "a": a, "s": s, "gamma": gamma}


patchy_session = task(
    cases=_gap_cases,
    hints=[
        "A lost entry may hide the last click, so the lecture's split at m is gone. Walk down the page as "
        "lecture 20's forward pass does, with E as the hidden state.",
        "Carry two numbers: the probability of the record so far with the user about to read this rank, "
        "and that with the user gone.",
        "A reader clicks or skips: keep the branches that the entry allows, and share each between reading "
        "on and leaving. A user who has gone fits a 0 or a −1, but not a 1. Add both numbers at the end.",
    ],
    giveaways=["pgmcourse.networks.BayesianNetwork"],
    atol=0,
    mistakes=[
        "You read a lost entry as no click. It may be either, so add up both.",
        edit("enumerate(clicks)", "enumerate(clicks == 1)"),
        "You read a lost entry as a click. In Python, −1 counts as true.",
        edit("enumerate(clicks)", "enumerate(clicks != 0)"),
        "You took the lost ranks off the page. The user still met them, and may have stopped at one.",
        edit("enumerate(clicks)", "[(i, c) for i, c in enumerate(clicks) if c >= 0]"),
        "You counted only users who are still reading at the end. Those who left fit too.",
        edit("reading + gone", "reading"),
        "You kept users who had left above a click. Someone who has gone cannot click.",
        edit("if c == 1", "if False"),
    ],
)


def _skimmer_cases(rng: np.random.Generator) -> Iterator[Case]:
    half = np.full(3, 0.5)
    yield {"clicks": np.array([0, 1, 0]), "a": half, "s": half, "gamma": 0.8, "attention": half}
    for clicks in ([1, 0, 0, 0], [0, 0, 0], [0, 1, 0, 1, 0, 0], [0, 0, 1], rng.integers(0, 2, 30)):
        a, s, attention = (_rates(rng, len(clicks)) for _ in range(3))
        gamma = rng.integers(70, 96) / 100
        yield {"clicks": np.array(clicks), "a": a, "s": s, "gamma": gamma, "attention": attention}


skimmer_examined = task(
    cases=_skimmer_cases,
    hints=[
        "Split the question. Did the user reach this rank? If so, did they examine its title?",
        "As far as reaching goes, the skimmer is the lecture's user with another chance of a click at each "
        "rank. Which?",
        "At a rank that was reached and not clicked, two stories remain: overlooked, or examined and not "
        "attractive. Weigh them by Bayes' rule, and multiply by the posterior of reaching.",
    ],
    giveaways=[
        "pgmcourse.networks.BayesianNetwork",
        "pgmcourse.search.page_posteriors",
        "pgmcourse.search.ClickDBN",
    ],
    mistakes=[
        "That is the lecture's reader, who overlooks nothing. Use `attention`.",
        lambda clicks, a, s, gamma, attention: notebook.skimmer_examined(clicks, a, s, gamma, 1),
        "That is the chance of reaching each rank. A skimmer can pass a title unread.",
        edit(" * attention * (1 - a) / (1 - b)", ""),
        "You multiplied by the prior chance of noticing. The lack of a click is evidence about that too.",
        edit(" * (1 - a) / (1 - b)", ""),
        "Your chance of reaching a rank is a full reader's. A skimmer passes results in silence more easily.",
        edit("attention * a", "a") + edit("/ (1 - b)", "/ (1 - attention * a)"),
    ],
)


def _pages(rng: np.random.Generator, N: int, T: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pages, their clicks, and an attractiveness for T + 2 results, of which the last is never shown."""
    shown = np.array([rng.permutation(T + 1)[:T] for _ in range(N)])
    clicks = (rng.permutation(N * T) % 3 == 0).astype(int).reshape(N, T)
    return shown, clicks, _rates(rng, T + 2)


def _filling_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "shown": np.array([[0, 1], [1, 0], [0, 1]]),
        "clicks": np.array([[1, 0], [1, 0], [0, 0]]),
        "examined": np.array([[1, 0.25], [1, 0.5], [1, 0.5]]),
        "a": np.array([0.4, 0.8]),
    }
    # Result 2 is shown once, and is read but not clicked.
    yield {
        "shown": np.array([[0, 1], [2, 0]]),
        "clicks": np.array([[1, 0], [0, 0]]),
        "examined": np.array([[1, 0.25], [1, 0.5]]),
        "a": np.array([0.4, 0.8, 0.5]),
    }
    for N, T in [(4, 3), (7, 5)]:
        shown, clicks, a = _pages(rng, N, T)
        pages = zip(clicks, a[shown], strict=True)
        examined = np.array([notebook.skimmer_examined(c, own, own / 2, 0.8, 1) for c, own in pages])
        yield {"shown": shown, "clicks": clicks, "examined": examined.round(2), "a": a}


filled_in_m_step = task(
    cases=_filling_cases,
    hints=[
        "If every A were seen, read or not, how many times would the coin of result u have been tossed?",
        "Each showing adds the posterior of A to the heads. A click settles it. Without one, the result "
        "can have been attractive only if it was not examined.",
    ],
    mistakes=[
        "That is the lecture's M step, which sums A out. Here every showing has an A.",
        edit("attracted[shown == u].mean()", "clicks[shown == u].sum() / examined[shown == u].sum()"),
        "That is the click rate. An unread result might have been attractive.",
        edit("a[shown] * (1 - examined)", "0"),
        "You gave every unclicked result its prior chance of attracting. "
        "What if it was read and passed over?",
        edit(" * (1 - examined)", ""),
        "You divided 0 by 0 for a result that was never shown. It keeps its old value.",
        edit("np.unique(shown)", "range(len(a))"),
    ],
)


def _position_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "shown": np.array([[0, 1], [1, 0], [0, 1]]),
        "clicks": np.array([[1, 0], [1, 1], [0, 0]]),
        "a": np.array([0.5, 0.5]),
        "attention": np.array([0.8, 0.5]),
    }
    # Result 2 is shown once, and is surely read but not clicked.
    yield {
        "shown": np.array([[0, 1], [2, 0]]),
        "clicks": np.array([[1, 0], [0, 0]]),
        "a": np.array([0.4, 0.8, 0.5]),
        "attention": np.array([1.0, 0.5]),
    }
    for N, T in [(4, 3), (8, 5)]:
        shown, clicks, a = _pages(rng, N, T)
        yield {"shown": shown, "clicks": clicks, "a": a, "attention": np.sort(_rates(rng, T))[::-1]}


def _updates_in_turn(
    shown: np.ndarray, clicks: np.ndarray, a: np.ndarray, attention: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    new_a, _ = notebook.position_em_round(shown, clicks, a, attention)
    return new_a, notebook.position_em_round(shown, clicks, new_a, attention)[1]


position_em_round = task(
    cases=_position_cases,
    hints=[
        "There is no chain: each showing is a collider E → C ← A of its own. Which of the four settings "
        "of (E, A) give no click?",
        "A click makes both posteriors 1. Without one, divide the probability of the one setting with E = 1 "
        "(or with A = 1) by the probability of no click.",
        "Average the posterior of A over each result's showings, and that of E over each rank's.",
    ],
    mistakes=[
        "You used the priors where there was no click. No click is evidence against both.",
        edit(" * (1 - attention) / silence", "") + edit(" * (1 - here) / silence", ""),
        "Those are joint probabilities with no click. A posterior needs dividing by p(C = 0).",
        edit("1 - here * attention", "1"),
        "You updated the attention with the new a. One E step serves both updates.",
        _updates_in_turn,
        "You summed A out, as the lecture does. That is a valid EM, but this one fills A in.",
        edit("attracted[shown == u].mean()", "clicks[shown == u].sum() / examined[shown == u].sum()"),
    ],
)


def _tilted_order(a: np.ndarray, s: np.ndarray, gamma: np.ndarray, tilt: float) -> np.ndarray:
    """The best order, with ties won by the earlier result, or by the later if the tiny `tilt` is negative."""
    return notebook.best_order(a * (1 - tilt * np.arange(len(a))), s, gamma)


def _untied_results(rng: np.random.Generator, size: int) -> Case:
    """A mistake is recognised by its exact order, which a tie would leave to the learner's way of sorting."""
    while True:
        a, s, gamma = (_rates(rng, size) for _ in range(3))
        keys = np.sort([a * s, a * s * gamma, a * s / (1 - gamma)])
        one_best = same(_tilted_order(a, s, gamma, 1e-11), _tilted_order(a, s, gamma, -1e-11))
        if one_best and np.diff(keys).min() > 1e-9:
            return {"a": a, "s": s, "gamma": gamma}


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"a": np.array([0.8, 0.5]), "s": np.array([0.5, 0.6]), "gamma": np.array([0.5, 0.9])}
    for size in (4, 7, 12, 30):
        yield _untied_results(rng, size)


def _is_best_order(
    got: object, expected: np.ndarray, a: np.ndarray, s: np.ndarray, gamma: np.ndarray
) -> bool:
    """Results that tie may come in either order."""
    order = np.asarray(got)
    if order.shape != a.shape or set(order) != set(expected):
        return False
    order = order.astype(int)
    return same(np.arange(len(a)), _tilted_order(a[order], s[order], gamma[order], 1e-11))


best_order = task(
    cases=_order_cases,
    accept=_is_best_order,
    hints=[
        "Swap two neighbours u and v. What changes for the results above them, and for those below?",
        "Let r be a result's relevance, and k the chance that its reader goes on to the next. With u first, "
        "the pair satisfies r_u + k_u r_v of those who reach it.",
        "Write down when u first beats v first, and move everything about u to one side. Sort by that.",
    ],
    mistakes=[
        "You sorted by relevance, which is best when γ is shared. Here a result can cost readers.",
        edit(" / (1 - gamma * (1 - r))", ""),
        "Relevance times γ is a guess. Compare two neighbours in both orders to find the rule.",
        edit("/ (1 - gamma * (1 - r))", "* gamma"),
        "You let every reader go on with chance γ. One who is satisfied does not.",
        edit("gamma * (1 - r)", "gamma"),
        "That is the worst order. `np.argsort` puts the smallest first.",
        edit("-r /", "r /"),
        "You gave each result's rank. Give the result that stands at each rank.",
        then(np.argsort),
    ],
)
