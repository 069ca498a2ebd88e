"""Widgets of lecture 22: what NDCG rewards, what a kernel believes, and how a better fit ranks worse."""

import numpy as np

from ...plots import colors
from ...search import GaussianProcessRanker, RidgeRanker, ndcg, ndcg_by_query
from .. import FigureExplorer, choice, slider, subplots

_PAGE_GRADES = {"A": 0, "B": 3, "C": 1, "D": 0, "E": 2}
_LENGTHS = np.array([0.5, 1.2, 2.0, 2.6, 3.3, 4.0, 4.6, 8.2, 9.2])
_LENGTH_GRADES = np.array([0, 0, 1, 3, 2, 3, 2, 1, 0])
_GAP = 6.4
_EASY_GRADES, _HARD_GRADES = [1, 2, 2, 3], [0, 0, 1, 1]
_RISING_SLOPE = 0.5


def reorder_results() -> FigureExplorer:
    """Five made-up results, sorted by scores that the reader sets, with what each adds to the DCG."""
    names, grades = list(_PAGE_GRADES), np.array(list(_PAGE_GRADES.values()))
    gains, ranks = 2.0**grades - 1, np.arange(1, len(grades) + 1)
    ideal = np.sort(gains)[::-1] / np.log2(ranks + 1)

    figure, ax = subplots(figsize=(8, 2.8))
    ax.set(xlim=(-3.8, 7.2), ylim=(5.6, 0.4), xticks=range(8), yticks=ranks)
    ax.set(xlabel="gain × discount", ylabel="rank")
    ax.grid(False)
    ax.barh(ranks, ideal, height=0.8, color=colors.BASELINE, label="ideal order")
    ax.plot([], [], color=colors.READER, linewidth=8, label="your order")
    ax.legend(loc="lower right")

    def draw(**scores: int) -> str:
        values = np.array([scores[name] for name in names])
        order = np.argsort(-values, kind="stable")
        # A result's discount, averaged over ties, is the NDCG if it is the only relevant one.
        earned = gains * [ndcg(alone, values) for alone in np.eye(len(names))]
        ax.hlines(ranks, 0, earned[order], color=colors.READER, linewidth=10, capstyle="butt")
        for rank, page in zip(ranks, order, strict=True):
            tied = " (tied)" if np.sum(values == values[page]) > 1 else ""
            label = f"{names[page]}: grade {grades[page]}, score {values[page]}{tied}"
            ax.text(-3.65, rank, label, va="center")
        return f"DCG {earned.sum():.2f} of an ideal {ideal.sum():.2f}: NDCG = {ndcg(grades, values):.3f}."

    starts = dict(zip(names, (9, 7, 5, 3, 1), strict=True))
    controls = {name: slider(f"score of {name}", 0, 10, value=starts[name]) for name in names}
    alt = "Five results in order of score, each with a bar for its share of the DCG, beside the ideal bars."
    tour = [{"B": B, "E": E} for B, E in [(7, 1), (10, 1), (7, 1), (7, 4), (7, 6), (7, 8)]]
    return FigureExplorer(figure, draw, controls, main="B", alt=alt, tour=tour)


def kernel_settings() -> FigureExplorer:
    """A Gaussian process through nine made-up grades, as its length scale and its noise change."""
    grid = np.linspace(0, 10, 161)[:, None]
    figure, ax = subplots()
    ax.set(xlim=(0, 10), ylim=(-1.5, 5), yticks=range(4), xlabel="length of the page x", ylabel="grade")
    ax.plot([], [], "o", color=colors.DATA, label="judged pages")
    ax.plot([], [], color=colors.POSTERIOR, label="mean of f")
    ax.fill_between([], [], color=colors.POSTERIOR, alpha=0.2, linewidth=0, label="± 2 standard deviations")
    ax.legend(loc="upper center", ncols=3, borderaxespad=0)

    def draw(length_scale: float, noise: float) -> str:
        model = GaussianProcessRanker(length_scale, noise=noise).fit(_LENGTHS[:, None], _LENGTH_GRADES)
        mean, std = model.predict(grid, return_std=True)
        ax.fill_between(grid[:, 0], mean - 2 * std, mean + 2 * std, color=colors.POSTERIOR, alpha=0.2, lw=0)
        ax.plot(grid, mean, color=colors.POSTERIOR)
        ax.plot(_LENGTHS, _LENGTH_GRADES, "o", color=colors.DATA)
        (centre,), (spread,) = model.predict([[_GAP]], return_std=True)
        return (
            f"At x = {_GAP}, f has mean {centre:.2f} and standard deviation {spread:.2f}. "
            f"Log marginal likelihood: {model.log_marginal_likelihood_:.1f}."
        )

    controls = {
        "length_scale": choice("length scale h", (0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5, 10), 1.5, ordered=True),
        "noise": slider("noise σ", 0.2, 1.5, value=0.5, step=0.1),
    }
    alt = "A curve rises and falls through nine grades, in a band that widens where there are none."
    return FigureExplorer(figure, draw, controls, main="length_scale", alt=alt)


def error_against_order() -> FigureExplorer:
    """Least squares on two made-up queries, as the feature of one of them is shifted."""
    grades, queries = np.array(_EASY_GRADES + _HARD_GRADES), np.repeat([0, 1], 4)
    figure, ax = subplots()
    ax.set(xlim=(-0.3, 7.3), ylim=(-0.7, 4), yticks=range(4), xlabel="feature x", ylabel="grade")
    easy = {"marker": "o", "linestyle": "", "color": colors.DATA, "markersize": 8}
    hard = easy | {"marker": "s", "fillstyle": "none"}
    ax.plot(range(4), _EASY_GRADES, label="easy query", **easy)
    ax.plot([], [], label="hard query", **hard)
    ax.plot([], [], color=colors.MODEL, label="least squares")
    ax.plot([], [], color=colors.BASELINE, linewidth=4, label=f"slope {_RISING_SLOPE}")
    ax.legend(loc="upper center", ncols=4, borderaxespad=0, columnspacing=1)

    def draw(shift: float) -> str:
        x = np.tile(np.arange(4), 2) + shift * queries
        fitted = RidgeRanker(l2=0).fit(x[:, None], grades).predict(x[:, None])
        rising = grades.mean() + _RISING_SLOPE * (x - x.mean())
        ends = [0, -1]
        ax.plot(x[ends], rising[ends], color=colors.BASELINE, linewidth=4)
        ax.plot(x[ends], fitted[ends], color=colors.MODEL)
        ax.plot(x[4:], _HARD_GRADES, **hard)
        return " ".join(
            f"{name}: squared error {np.mean((scores - grades) ** 2):.2f}, "
            f"NDCG {ndcg_by_query(grades, scores, queries).mean():.2f}."
            for name, scores in [("Least squares", fitted), (f"Slope {_RISING_SLOPE}", rising)]
        )

    controls = {"shift": slider("hard query's shift", 0, 4, value=0.5, step=0.5)}
    alt = "The results of two queries, with the least-squares line and a line that always rises."
    return FigureExplorer(figure, draw, controls, main="shift", alt=alt)
