"""Tasks of exercise set 22: measuring an order, and models that attend to order alone."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task, then

notebook = notebook_beside(__file__)

_TIES = "The order of the rows settled your ties. Tied results should share the discounts of their ranks."


def _queries(rng: np.random.Generator, sizes: list[int]) -> np.ndarray:
    """Ids with gaps between them, and with the rows of each query scattered."""
    ids = rng.choice(np.arange(2, 40), len(sizes), replace=False)
    return rng.permutation(ids.repeat(sizes))


def _groups(queries: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(queries == query) for query in np.unique(queries)]


def _rescale_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[2.0, 5.0], [10.0, 1.0], [4.0, 5.0], [30.0, 0.0], [10.0, 5.0]])
    yield {"X": X, "queries": np.array([7, 3, 7, 3, 7])}
    for sizes, D in [([4, 3], 3), ([5, 1, 3], 4)]:
        X = rng.uniform(-9, 9, (sum(sizes), D)).round(1) * 10.0 ** -np.arange(D)
        yield {"X": X, "queries": _queries(rng, sizes)}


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
        lambda X, queries: notebook.rescale_by_query(X, np.zeros(len(X))),
        "All of a query's features shared one range. Each column needs its own.",
        edit("min(axis=0)", "min()") + edit("max(axis=0)", "max()"),
        "A feature that is constant within a query gave 0 / 0. It should become 0.",
        edit("np.where(spread > 0, spread, 1)", "spread"),
        "Your rows came back grouped by query. Leave each row where it was.",
        edit("return rescaled", "return rescaled[np.argsort(queries, kind='stable')]"),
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
        edit("2.0 ** grades[queries == query] - 1", "grades[queries == query]"),
        "You counted a query with nothing relevant as 0. Here it is left out of the mean.",
        edit("np.mean(values)", "sum(values) / len(np.unique(queries))"),
        _TIES,
        edit("scores[queries == query]", "(scores - 1e-9 * np.arange(len(scores)))[queries == query]"),
        edit("scores[queries == query]", "(scores + 1e-9 * np.arange(len(scores)))[queries == query]"),
        "You gave a tie the discount of its mean rank. Average the discounts, not the ranks.",
        edit(
            "discounts[above : above + tied].mean()",
            "((rank := above + (tied + 1) / 2) <= cutoff) / np.log2(rank + 1)",
        ),
        "Your ideal DCG ran past the cut-off, so that even the best order may score below 1.",
        edit("@ discounts", "@ (1 / np.log2(np.arange(len(s)) + 2))"),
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


def _penalises_the_intercepts(X: np.ndarray, y: np.ndarray, queries: np.ndarray, l2: float) -> np.ndarray:
    design = np.hstack([X, queries[:, None] == np.unique(queries)])
    weights = np.linalg.solve(design.T @ design + l2 * np.eye(design.shape[1]), design.T @ y)
    return weights[: X.shape[1]]


ridge_within_queries = task(
    cases=_ridge_cases,
    hints=[
        "Hold w still, and set the slope in one query's intercept to zero. Only that query's rows take part.",
        "The best intercept is the query's mean of y − w · x. Put that back into the residuals.",
        "What is left is ridge with no intercept, on rows from which something has been subtracted.",
    ],
    mistakes=[
        "That is ridge with one intercept for all. Each query has its own.",
        lambda X, y, queries, l2: notebook.ridge_within_queries(X, y, np.zeros(len(X)), l2),
        "You took each query's mean from the grades alone. Its best intercept depends on its features too.",
        edit("X[rows] -= X[rows].mean(axis=0)", ""),
        "You penalised the intercepts as well. The penalty is on w alone.",
        _penalises_the_intercepts,
        "Your penalty is half as strong as it should be. Both terms carry a ½.",
        edit("l2 *", "l2 / 2 *"),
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
        edit("noise**2", "noise"),
        "A grade moves the mean only as far as it surprises. What did the prior expect?",
        edit(" - prior_mean[pages]", ""),
        "You centred on the mean grade, as the lecture did. Here each page has its own mean.",
        edit("prior_mean +", "grades.mean() +") + edit("prior_mean[pages]", "grades.mean()"),
        "You added noise to whole rows or columns. Independent errors have no covariance.",
        edit("np.diag(noise**2)", "noise**2")
        + edit("np.linalg.solve(among_grades, K[pages]).T", "K[:, pages] @ np.linalg.inv(among_grades)"),
    ],
)


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"mean": np.array([2.0, 1.0]), "covariance": np.array([[3.0, 0.5], [0.5, 2.0]])}
    for n in (3, 5):
        yield {
            "mean": rng.permutation(n) / 2 + rng.uniform(0, 0.3, n).round(1),
            "covariance": _covariance(rng, n),
        }


chance_of_order = task(
    cases=_order_cases,
    hints=[
        "The difference of two scores is a linear function of a Gaussian vector, so it is Gaussian.",
        "Expand the square in E[(u − v)²], for u and v with mean 0, to find the variance of a difference.",
    ],
    mistakes=[
        "You treated the scores as independent. An error that both share cannot swap them.",
        edit(" - 2 * covariance[i, j]", ""),
        "You used the variance of the sum of two scores. You need that of their difference.",
        edit("- 2 *", "+ 2 *"),
        "You divided by a variance. The Gaussian's scale is a standard deviation.",
        edit("np.sqrt(variance)", "variance"),
        "That is the chance that page i scores lower than page j.",
        then(np.transpose),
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


swap_weighted_gradient = task(
    cases=_pull_cases,
    hints=[
        "Find each row's rank first. np.argsort(-scores) lists the rows by rank, which is the reverse map.",
        "A swap changes only two terms of the DCG, and the change is a product of two differences.",
        "The margin is s_i − s_j, so one pair adds an amount to i's slope and takes the same from j's.",
    ],
    mistakes=[
        "That is the plain pairwise gradient. Weight each pair by its swap.",
        edit("delta * ", ""),
        "Your weights are changes in DCG. They should be changes in NDCG.",
        edit(" / ideal", ""),
        "You took argsort for the ranks. It gives the row at each rank instead.",
        edit("np.array([1 + np.sum(scores > score) for score in scores])", "np.argsort(-scores) + 1"),
        "You only pulled the better result up. The margin depends on both scores.",
        edit("gradient[j] -= pull", ""),
    ],
)
