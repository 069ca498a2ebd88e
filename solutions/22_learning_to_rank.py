"""Tasks of exercise set 22: measuring an order, and models that attend to order alone."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import expit, ndtr

from pgmcourse.checks import Case, task

Arrays = tuple[np.ndarray, ...]
_TIES = "The order of the rows settled your ties. Tied results should share the discounts of their ranks."


def _queries(rng: np.random.Generator, sizes: list[int]) -> np.ndarray:
    """Ids with gaps between them, and with the rows of each query scattered."""
    ids = rng.choice(np.arange(2, 40), len(sizes), replace=False)
    return rng.permutation(ids.repeat(sizes))


def _groups(queries: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(queries == query) for query in np.unique(queries)]


def _by_query(change: Callable[[np.ndarray], np.ndarray], X: np.ndarray, queries: np.ndarray) -> np.ndarray:
    changed = np.zeros(X.shape)
    for rows in _groups(queries):
        changed[rows] = change(X[rows])
    return changed


def _rescale_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[2.0, 5.0], [10.0, 1.0], [4.0, 5.0], [30.0, 0.0], [10.0, 5.0]])
    yield {"X": X, "queries": np.array([7, 3, 7, 3, 7])}
    for sizes, D in [([4, 3], 3), ([5, 1, 3], 4)]:
        X = rng.uniform(-9, 9, (sum(sizes), D)).round(1) * 10.0 ** -np.arange(D)
        yield {"X": X, "queries": _queries(rng, sizes)}


def _stretched(X: np.ndarray, axis: int | None = 0) -> np.ndarray:
    spread = np.ptp(X, axis=axis)
    return (X - X.min(axis=axis)) / np.where(spread > 0, spread, 1)


rescale_by_query = task(
    cases=_rescale_cases,
    hints=[
        "Loop over np.unique(queries). The mask queries == query picks rows to read, and rows to write.",
        "Within a query, each column has its own minimum and range. Replace a range of 0 before you divide.",
    ],
    giveaways=[
        "pgmcourse.search.candidate_table",
        "sklearn.preprocessing.MinMaxScaler",
        "sklearn.preprocessing.minmax_scale",
    ],
    mistakes=[
        "You rescaled the whole table at once. Each query needs its own minimum and range.",
        lambda X, queries: _stretched(X),
        "All of a query's features shared one range. Each column needs its own.",
        lambda X, queries: _by_query(lambda rows: _stretched(rows, None), X, queries),
        "A feature that is constant within a query gave 0 / 0. It should become 0.",
        lambda X, queries: _by_query(
            lambda rows: (rows - rows.min(axis=0)) / np.ptp(rows, axis=0), X, queries
        ),
        "Your rows came back grouped by query. Leave each row where it was.",
        lambda X, queries: np.vstack([_stretched(X[rows]) for rows in _groups(queries)]),
    ],
)


def _ndcg_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(grades: list[int], scores: list[float], queries: list[int], cutoff: int) -> Case:
        arrays = {"grades": grades, "scores": scores, "queries": queries}
        return {name: np.array(values) for name, values in arrays.items()} | {"cutoff": cutoff}

    yield case([0, 2, 1], [0.9, 0.5, 0.1], [4, 4, 4], 10)
    yield case([1, 0, 2, 0, 0], [0.9, 0.5, 0.5, 0.3, 0.1], [4, 4, 4, 8, 8], 2)
    for sizes, cutoff in [([6, 3, 4], 3), ([30, 2, 7, 1], 5)]:
        queries = _queries(rng, sizes)
        grades = rng.integers(0, 4, len(queries))
        first, second, *_ = _groups(queries)
        grades[first], grades[second[0]] = 0, 3
        scores = rng.integers(-1, 2, len(queries)) / 2
        yield {"grades": grades, "scores": scores, "queries": queries, "cutoff": cutoff}
    yield case([0, 0, 0], [0.2, 0.7, 0.7], [1, 5, 5], 2)


def _discounts(n: int, cutoff: int) -> np.ndarray:
    ranks = np.arange(1, n + 1)
    return (ranks <= cutoff) / np.log2(ranks + 1)


def _shared(scores: np.ndarray, discounts: np.ndarray) -> np.ndarray:
    ranked = np.sort(scores)[::-1]
    return np.array([discounts[ranked == score].mean() for score in scores])


def _mean_ndcg(
    gains: np.ndarray,
    scores: np.ndarray,
    queries: np.ndarray,
    cutoff: int,
    *,
    share: Callable[[np.ndarray, np.ndarray], np.ndarray] = _shared,
    ideal_cutoff: int | None = None,
) -> float:
    values = []
    for rows in _groups(queries):
        if ideal := np.sort(gains[rows])[::-1] @ _discounts(len(rows), ideal_cutoff or cutoff):
            values.append(gains[rows] @ share(scores[rows], _discounts(len(rows), cutoff)) / ideal)
    return float(np.mean(values)) if values else 0.0


def _mean_ndcg_0(grades: np.ndarray, scores: np.ndarray, queries: np.ndarray, cutoff: int) -> float:
    answerable = np.mean([grades[rows].any() for rows in _groups(queries)])
    return _mean_ndcg(2.0**grades - 1, scores, queries, cutoff) * float(answerable)


def _mean_ndcg_1(grades: np.ndarray, scores: np.ndarray, queries: np.ndarray, cutoff: int) -> float:
    def at_mean_rank(values: np.ndarray, _: np.ndarray) -> np.ndarray:
        ranks = _shared(values, np.arange(1, len(values) + 1))
        return (ranks <= cutoff) / np.log2(ranks + 1)

    return _mean_ndcg(2.0**grades - 1, scores, queries, cutoff, share=at_mean_rank)


mean_ndcg = task(
    cases=_ndcg_cases,
    hints=[
        "Write it for one query first. List the discount of every rank, with 0 beyond the cut-off.",
        "Over all the orders of a tie, each of its results is equally often at each of the tie's ranks.",
        "A result with a scores above it, and t equal to it (itself included), gets the mean discount of "
        "ranks a + 1 to a + t.",
    ],
    giveaways=[
        "pgmcourse.search.ndcg",
        "pgmcourse.search.ndcg_by_query",
        "sklearn.metrics.ndcg_score",
        "sklearn.metrics.dcg_score",
    ],
    mistakes=[
        "You used the grade itself as the gain. A grade of 2 is worth 3, and a grade of 3 is 7.",
        lambda grades, scores, queries, cutoff: _mean_ndcg(grades, scores, queries, cutoff),
        "You counted a query with nothing relevant as 0. Here it is left out of the mean.",
        _mean_ndcg_0,
        _TIES,
        lambda grades, scores, queries, cutoff: _mean_ndcg(
            2.0**grades - 1, scores - 1e-9 * np.arange(len(scores)), queries, cutoff
        ),
        lambda grades, scores, queries, cutoff: _mean_ndcg(
            2.0**grades - 1, scores + 1e-9 * np.arange(len(scores)), queries, cutoff
        ),
        "You gave a tie the discount of its mean rank. Average the discounts, not the ranks.",
        _mean_ndcg_1,
        "Your ideal DCG ran past the cut-off, so that even the best order may score below 1.",
        lambda grades, scores, queries, cutoff: _mean_ndcg(
            2.0**grades - 1, scores, queries, cutoff, ideal_cutoff=len(grades)
        ),
    ],
)


def _ridge_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[0.0], [2.0], [5.0], [7.0]])
    yield {"X": X, "y": np.array([2.0, 3.0, 0.0, 1.0]), "queries": np.array([1, 1, 6, 6]), "l2": 1.0}
    for sizes, D in [([5, 3], 2), ([6, 1, 4, 3], 3)]:
        queries = _queries(rng, sizes)
        X = rng.normal(size=(len(queries), D)).round(1) + queries[:, None] % 7
        y = rng.permutation(np.arange(len(queries)) % 4).astype(float)
        yield {"X": X, "y": y, "queries": queries, "l2": float(rng.choice([0.5, 2, 3]))}


def _centred(X: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return _by_query(lambda rows: rows - rows.mean(axis=0), X, queries)


def _ridge(X: np.ndarray, y: np.ndarray, l2: float) -> np.ndarray:
    return np.linalg.solve(X.T @ X + l2 * np.eye(X.shape[1]), X.T @ y)


ridge_within_queries = task(
    cases=_ridge_cases,
    hints=[
        "Hold w still, and set the slope in one query's intercept to zero. Only that query's rows take part.",
        "The best intercept is the query's mean of y − w · x. Put that back into the residuals.",
        "What is left is ridge with no intercept, on rows from which something has been subtracted.",
    ],
    mistakes=[
        "That is ridge with one intercept for all. Each query has its own.",
        lambda X, y, queries, l2: _ridge(X - X.mean(axis=0), y - y.mean(), l2),
        "You took each query's mean from the grades alone. Its best intercept depends on its features too.",
        lambda X, y, queries, l2: _ridge(X, _centred(y, queries), l2),
        "You penalised the intercepts as well. The penalty is on w alone.",
        lambda X, y, queries, l2: _ridge(np.hstack([X, queries[:, None] == np.unique(queries)]), y, l2)[
            : X.shape[1]
        ],
        "Your penalty is half as strong as it should be. Both terms carry a ½.",
        lambda X, y, queries, l2: _ridge(_centred(X, queries), _centred(y, queries), l2 / 2),
    ],
)


def _covariance(rng: np.random.Generator, n: int) -> np.ndarray:
    root = rng.integers(-2, 3, (n, n + 1)) / 2
    return root @ root.T + 0.25 + np.diag(rng.integers(1, 4, n) / 4)


def _judged_cases(rng: np.random.Generator) -> Iterator[Case]:
    prior = {"prior_mean": np.array([1.0, 2.0]), "K": np.array([[1.0, 0.5], [0.5, 1.0]])}
    yield prior | {"pages": np.array([0]), "grades": np.array([3.0]), "noise": np.array([1.0])}
    for n, pages in [(4, [2, 0]), (5, [3, 1, 3]), (3, [1, 0, 1, 2, 1])]:
        yield {
            "prior_mean": rng.permutation(np.arange(n) / 2 + 0.25),
            "K": _covariance(rng, n),
            "pages": np.array(pages),
            "grades": rng.integers(0, 4, len(pages)).astype(float),
            "noise": rng.choice([0.3, 0.5, 1.5, 2.0], len(pages)),
        }


def _updated(K: np.ndarray, pages: np.ndarray, surprise: np.ndarray, added: np.ndarray) -> Arrays:
    """The change in the mean, and the new covariance, if `added` is the covariance of the noise."""
    M = np.linalg.solve(K[np.ix_(pages, pages)] + added, K[pages]).T
    return M @ surprise, K - M @ K[pages]


def _judged_posterior_0(
    prior_mean: np.ndarray, K: np.ndarray, pages: np.ndarray, grades: np.ndarray, noise: np.ndarray
) -> Arrays:
    change, covariance = _updated(K, pages, grades - prior_mean[pages], np.diag(noise))
    return prior_mean + change, covariance


def _judged_posterior_1(
    prior_mean: np.ndarray, K: np.ndarray, pages: np.ndarray, grades: np.ndarray, noise: np.ndarray
) -> Arrays:
    change, covariance = _updated(K, pages, grades, np.diag(noise**2))
    return prior_mean + change, covariance


def _judged_posterior_2(
    prior_mean: np.ndarray, K: np.ndarray, pages: np.ndarray, grades: np.ndarray, noise: np.ndarray
) -> Arrays:
    change, covariance = _updated(K, pages, grades - grades.mean(), np.diag(noise**2))
    return grades.mean() + change, covariance


def _judged_posterior_3(
    prior_mean: np.ndarray, K: np.ndarray, pages: np.ndarray, grades: np.ndarray, noise: np.ndarray
) -> Arrays:
    M = K[:, pages] @ np.linalg.inv(K[np.ix_(pages, pages)] + noise**2)
    return prior_mean + M @ (grades - prior_mean[pages]), K - M @ K[pages]


judged_posterior = task(
    cases=_judged_cases,
    hints=[
        "Use the rule for conditioning. Let a be all the scores and b the grades, each less its prior mean.",
        "Two grades covary as their pages' scores do, even if the page is the same. Noise adds only to the "
        "variance of a grade with itself.",
        "K[:, pages] is the covariance of scores with grades. K[np.ix_(pages, pages)] is a start on Σ_bb.",
    ],
    giveaways=["sklearn.gaussian_process.GaussianProcessRegressor"],
    mistakes=[
        "You added standard deviations to a covariance matrix. It holds variances.",
        _judged_posterior_0,
        "A grade moves the mean only as far as it surprises. What did the prior expect?",
        _judged_posterior_1,
        "You centred on the mean grade, as the lecture did. Here each page has its own mean.",
        _judged_posterior_2,
        "You added noise to whole rows or columns. Independent errors have no covariance.",
        _judged_posterior_3,
    ],
)


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"mean": np.array([2.0, 1.0]), "covariance": np.array([[3.0, 0.5], [0.5, 2.0]])}
    for n in (3, 5):
        yield {
            "mean": rng.permutation(n) / 2 + rng.uniform(0, 0.3, n).round(1),
            "covariance": _covariance(rng, n),
        }


def _chances(mean: np.ndarray, covariance: np.ndarray, cross: float = -2, power: float = 0.5) -> np.ndarray:
    variances = covariance.diagonal()
    of_difference = variances[:, None] + variances + cross * covariance + np.eye(len(mean))
    return ndtr((mean[:, None] - mean) / of_difference**power)


chance_of_order = task(
    cases=_order_cases,
    hints=[
        "The difference of two scores is a linear function of a Gaussian vector, so it is Gaussian.",
        "Expand the square in E[(u − v)²], for u and v with mean 0, to find the variance of a difference.",
    ],
    mistakes=[
        "You treated the scores as independent. An error that both share cannot swap them.",
        lambda mean, covariance: _chances(mean, covariance, cross=0),
        "You used the variance of the sum of two scores. You need that of their difference.",
        lambda mean, covariance: _chances(mean, covariance, cross=2),
        "You divided by a variance. The Gaussian's scale is a standard deviation.",
        lambda mean, covariance: _chances(mean, covariance, power=1),
        "That is the chance that page i scores lower than page j.",
        lambda mean, covariance: _chances(mean, covariance).T,
    ],
)


def _pull_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"grades": np.array([1, 0]), "scores": np.array([0.0, 1.0])}
    yield {"grades": np.array([2, 0, 1]), "scores": np.array([0.0, -1.0, 1.0])}
    yield {"grades": np.array([1, 3, 2]), "scores": np.array([0.5, 0.0, 1.0])}
    for n in (5, 13):
        scores = rng.permutation(n) / 4 - rng.uniform(0.8, 1, n).round(2)
        yield {"grades": rng.permutation(np.arange(n) % 4), "scores": scores}
    yield {"grades": np.array([0, 0, 0]), "scores": np.array([0.5, -0.5, 2.0])}


def _ranks(scores: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-scores)) + 1


def _swap_costs(grades: np.ndarray, ranks: np.ndarray, normalised: bool = True) -> np.ndarray:
    gains, discounts = 2.0**grades - 1, 1 / np.log2(ranks + 1)
    ideal = np.sort(gains)[::-1] @ _discounts(len(gains), len(gains)) if normalised and gains.any() else 1
    return abs(np.subtract.outer(gains, gains) * np.subtract.outer(discounts, discounts)) / ideal


def _pulls(grades: np.ndarray, scores: np.ndarray, costs: np.ndarray | float) -> np.ndarray:
    """Entry [i, j] is how hard the pair pulls i up and j down."""
    return costs * (grades[:, None] > grades) * expit(scores - scores[:, None])


def _net(pulls: np.ndarray) -> np.ndarray:
    return pulls.sum(axis=1) - pulls.sum(axis=0)


swap_weighted_gradient = task(
    cases=_pull_cases,
    hints=[
        "Find each row's rank first. np.argsort(-scores) lists the rows by rank, which is the reverse map.",
        "A swap changes only two terms of the DCG, and the change is a product of two differences.",
        "The margin is s_i − s_j, so one pair adds an amount to i's slope and takes the same from j's.",
    ],
    mistakes=[
        "That is the plain pairwise gradient. Weight each pair by its swap.",
        lambda grades, scores: _net(_pulls(grades, scores, 1)),
        "Your weights are changes in DCG. They should be changes in NDCG.",
        lambda grades, scores: _net(
            _pulls(grades, scores, _swap_costs(grades, _ranks(scores), normalised=False))
        ),
        "You took argsort for the ranks. It gives the row at each rank instead.",
        lambda grades, scores: _net(_pulls(grades, scores, _swap_costs(grades, np.argsort(-scores) + 1))),
        "You only pulled the better result up. The margin depends on both scores.",
        lambda grades, scores: _pulls(grades, scores, _swap_costs(grades, _ranks(scores))).sum(axis=1),
    ],
)
