"""Widgets of lecture 11: two ways to place a straight boundary, the climb to it, and the penalty on it."""

from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, ndtr

from ..._validation import Floats
from ...classify import GaussianNaiveBayes, LogisticRegression, softmax_objective
from ...plots import colors, format_amount, format_probability
from .. import FigureExplorer, choice, log_slider, slider, subplots, toggle

_MEAN = np.array([0.9, 0.2])  # of class 1; class 0 has the opposite mean
_SIZES = (6, 10, 20, 50, 100, 400)
_SAMPLES = 8
_REACH = 4.2
_STEP_SIZES = (0.3, 1, 3, 6, 12)
_STEPS = (0, 1, 2, 3, 5, 10, 20, 50, 100)


def two_boundaries() -> FigureExplorer:
    """The boundaries that naive Bayes and logistic regression draw for eight simulated samples."""
    noise = np.random.default_rng(0).standard_normal((_SAMPLES, _SIZES[-1], 2))

    figure, axes = subplots(1, 2, sharey=True)
    for ax, title in zip(axes, ("Gaussian naive Bayes", "logistic regression"), strict=True):
        _frame_plane(ax)
        ax.set_title(title)
    axes[1].set_ylabel("")

    @cache
    def fits(rho: float, size: int) -> tuple[list[Floats], list[Floats]]:
        generative, discriminative = [], []
        for draws in noise:
            X, y = _two_classes(draws[:size], rho)
            bayes = GaussianNaiveBayes(shared_variance=True).fit(X, y)
            w = (bayes.mu_[1] - bayes.mu_[0]) / bayes.sigma2_[0]
            generative.append(np.append(w, -w @ bayes.mu_.mean(axis=0)))  # the classes are equally common
            logistic = LogisticRegression(l2=0.01, tol=1e-4).fit(X, y)
            discriminative.append(np.append(logistic.coef_, logistic.intercept_))
        return generative, discriminative

    def draw(rho: float, size: int) -> str:
        best = np.append(np.linalg.solve(_covariance(rho), _MEAN), 0)
        errors = []
        for ax, lines, color in zip(axes, fits(rho, size), (colors.CYCLE[4], colors.MODEL), strict=True):
            _draw_classes(ax, *_two_classes(noise[0, :size], rho))
            _draw_boundaries(ax, lines, color=color, linewidth=1.3)
            _draw_boundaries(ax, [best], color=colors.TRUTH, linewidth=1.5, linestyle="--")
            errors.append(np.mean([_error(line, rho) for line in lines]))
        return (
            f"Mean error on new points: naive Bayes {errors[0]:.1%}, logistic {errors[1]:.1%}, "
            f"best (dashed) {_error(best, rho):.1%}."
        )

    controls = {
        "rho": slider("correlation ρ", 0, 0.9, value=0, step=0.3),
        "size": choice("sample size N", _SIZES, value=100, ordered=True),
    }
    alt = "Two classes of points, with the boundaries of naive Bayes and of logistic regression."
    stops = [(0, 100), (0.3, 100), (0.6, 100), (0.9, 100), (0.9, 400), (0, 10)]
    tour = [{"rho": rho, "size": size} for rho, size in stops]
    return FigureExplorer(figure, draw, controls, main="rho", tour=tour, alt=alt)


def gradient_steps() -> FigureExplorer:
    """Gradient ascent on two weights: the path over the log-likelihood, and the boundary that it gives."""
    # With each point mirrored into the other class, the intercept stays 0 and two axes show everything.
    half = np.random.default_rng(0).multivariate_normal([0.5, 0.1], _covariance(0.7), 40, method="cholesky")
    X, y = np.vstack([-half, half]), np.repeat([0, 1], len(half))
    model = LogisticRegression(l2=0).fit(X, y)
    climbs = {eta: list(islice(model.steps(X, y, eta), _STEPS[-1] + 1)) for eta in _STEP_SIZES}
    top = model.history_[-1]

    figure, (hill, plane) = subplots(1, 2, width_ratios=(3, 2))
    w1, w2 = np.linspace(-2, 5.5, 38), np.linspace(-4.5, 2.5, 36)
    heights = [[_log_likelihood(np.array([a, b]), X, y) for a in w1] for b in w2]
    levels = top - np.array([128, 64, 32, 16, 8, 4, 2])
    hill.contour(w1, w2, heights, levels, colors=colors.LIKELIHOOD, linewidths=0.8, linestyles="solid")
    hill.plot(*model.coef_[0], "*", color=colors.TRUTH, markersize=11)
    hill.set(xlabel="weight w₁", ylabel="weight w₂", title="contours of ℓ, with a star at the top")
    _frame_plane(plane)
    _draw_classes(plane, X, y)
    plane.set_title("the boundary")

    def draw(step: int, eta: float) -> str:
        climb = climbs[eta][: step + 1]
        path = np.array([weights.coef[0] for weights in climb])
        hill.plot(*path.T, "o-", color=colors.MODEL, linewidth=1, markersize=3)
        hill.plot(*path[-1], "o", color=colors.MODEL, markersize=8, markeredgecolor="white")
        if step:  # zero weights have no boundary
            _draw_boundaries(plane, [np.append(path[-1], 0)], color=colors.MODEL)
        # The maximum was found only to a tolerance, so a long run may exceed it slightly.
        gap = format_amount(abs(top - climb[-1].objective))
        return f"ℓ is {climb[-1].objective:.2f}, which is {gap} below the top."

    controls = {
        "step": choice("steps taken", _STEPS, value=10, ordered=True),
        "eta": choice("step size η", _STEP_SIZES, value=1, ordered=True),
    }
    alt = "A path climbs the contours of a log-likelihood, beside the boundary that its last point gives."
    stops = [(1, 1), (1, 3), (1, 10), (1, 100), (0.3, 100), (3, 10), (3, 50), (12, 3), (12, 10), (12, 100)]
    tour = [{"eta": eta, "step": step} for eta, step in stops]
    return FigureExplorer(figure, draw, controls, main="step", tour=tour, alt=alt)


def penalty_strength() -> FigureExplorer:
    """Six made-up points on a line, whose weight is held finite only by the penalty."""
    X = np.array([[-3.0], [-2], [-1], [1], [2], [3]])
    labels = {False: np.array([0, 0, 0, 1, 1, 1]), True: np.array([0, 0, 1, 0, 1, 1])}
    x, w = np.linspace(-4, 4, 201), np.linspace(-0.5, 9, 96)
    curves = {
        swapped: np.array([_log_likelihood(np.array([weight]), X, y) for weight in w])
        for swapped, y in labels.items()
    }

    figure, (curve, hill) = subplots(1, 2)
    curve.set(xlim=(-4, 4), ylim=(-0.07, 1.07), xlabel="feature x", ylabel="p(Y = 1 | x)")
    hill.set(xlim=(-0.5, 9), ylim=(-6, 1.5), yticks=[-6, -4, -2, 0], xlabel="weight w", ylabel="nats")
    hill.plot([], [], color=colors.LIKELIHOOD, label="ℓ")
    hill.plot([], [], color=colors.PRIOR, label="−λw² / 2")
    hill.plot([], [], color=colors.POSTERIOR, label="sum")
    hill.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=1)

    def draw(l2: float, swapped: bool) -> str:
        model = LogisticRegression(l2).fit(X, labels[swapped])
        best = model.coef_[0, 0]
        curve.plot(x, expit(best * x), color=colors.MODEL)
        curve.plot(X, labels[swapped], "o", color=colors.DATA)
        hill.plot(w, curves[swapped], color=colors.LIKELIHOOD, linewidth=4, alpha=0.6)
        hill.plot(w, -l2 / 2 * w**2, color=colors.PRIOR)
        hill.plot(w, curves[swapped] - l2 / 2 * w**2, color=colors.POSTERIOR)
        hill.plot(best, model.history_[-1], "o", color=colors.POSTERIOR, markersize=8)
        chance = format_probability(expit(best), 3)
        return f"The best weight is {best:.1f}, which gives class 1 probability {chance} at x = 1."

    controls = {"l2": log_slider("penalty λ", 0.001, 10, value=0.1), "swapped": toggle("swap two labels")}
    alt = "A logistic curve through six points, and the penalised log-likelihood whose peak sets its slope."
    stops = [(l2, False) for l2 in (10, 1, 0.1, 0.01, 0.001)] + [(0.001, True), (0.1, True)]
    tour = [{"l2": l2, "swapped": swapped} for l2, swapped in stops]
    return FigureExplorer(figure, draw, controls, main="l2", tour=tour, alt=alt)


def _covariance(rho: float) -> Floats:
    return np.array([[1, rho], [rho, 1]])


def _two_classes(noise: Floats, rho: float) -> tuple[Floats, np.ndarray]:
    y = np.arange(len(noise)) % 2
    return np.outer(2 * y - 1, _MEAN) + noise @ np.linalg.cholesky(_covariance(rho)).T, y


def _error(line: Floats, rho: float) -> float:
    """The exact error of the boundary (w₁, w₂, b): within a class, w · x + b is Gaussian."""
    w, b = line[:2], line[2]
    return float(ndtr((np.array([b, -b]) - w @ _MEAN) / np.sqrt(w @ _covariance(rho) @ w)).mean())


def _log_likelihood(w: Floats, X: Floats, y: np.ndarray) -> float:
    return softmax_objective(np.array([0 * w, w]), np.zeros(2), X, np.eye(2)[y], l2=0)[0]


def _frame_plane(ax: Axes) -> None:
    ax.set(xlim=(-_REACH, _REACH), ylim=(-_REACH, _REACH), xlabel="feature x₁", ylabel="feature x₂")


def _draw_classes(ax: Axes, X: Floats, y: np.ndarray) -> None:
    for c, fill in enumerate(("white", colors.DATA)):
        ax.plot(*X[y == c].T, "o", color=colors.DATA, markerfacecolor=fill, markersize=4, alpha=0.6)


def _draw_boundaries(ax: Axes, lines: list[Floats], **style: Any) -> None:
    """Each line w · x + b = 0, from edge to edge. NaN separates the lines."""
    along = np.array([-2 * _REACH, 2 * _REACH, np.nan])
    points = []
    for w1, w2, b in lines:
        length = np.hypot(w1, w2)
        points.append(-b * np.array([w1, w2]) / length**2 + np.outer(along, [-w2, w1]) / length)
    ax.plot(*np.vstack(points).T, **style)
