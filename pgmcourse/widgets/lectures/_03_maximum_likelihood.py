"""Widgets of lecture 03: the likelihood, its maximum, and how that maximum varies between samples."""

import numpy as np
from matplotlib.axes import Axes

from ..._validation import Floats
from ...datasets import load_old_faithful
from ...plots import colors, format_amount, format_probability
from ...probability import Beta, Gaussian, bernoulli_mle, gaussian_mle
from .. import FigureExplorer, choice, log_slider, slider, subplots, toggle
from ._shared import TRUTH_LINE

_VIEWS = (1, 2, 3, 5, 10, 20, 40, 80, 160, 320, 640, 1280)
_REPEATS = 20_000
_LARGEST_SAMPLE = 100


def likelihood_of_clicks() -> FigureExplorer:
    """The likelihood of a click rate, and its maximum, as simulated views arrive."""
    # A view is a click if its number is below the rate, so moving the rate does not reshuffle the views.
    chance = np.random.default_rng(0).random(_VIEWS[-1])
    theta = np.linspace(0, 1, 2001)

    figure, (curve, history) = subplots(1, 2, width_ratios=(3, 2))
    curve.set(xlim=(-0.02, 1.02), ylim=(0, 1.22), yticks=[0, 0.1, 0.5, 1])
    curve.set(xlabel="click rate θ", ylabel="likelihood ÷ its maximum")
    history.set(xscale="log", xlim=(0.85, 1600), ylim=(-0.04, 1.22), yticks=[0, 0.5, 1])
    history.set(xlabel="views N", ylabel="estimate")
    history.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    history.minorticks_off()
    curve.plot([], [], color=colors.LIKELIHOOD, label="likelihood")
    curve.plot([], [], "o", color=colors.MODEL, label="estimate")
    curve.plot([], [], label="true rate", **TRUTH_LINE)
    curve.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=1)

    def draw(views: int, theta_true: float) -> str:
        sample = chance[:views] < theta_true
        clicks, theta_hat = int(sample.sum()), bernoulli_mle(sample)
        # This density is the likelihood times a constant.
        shape = Beta(clicks + 1, views - clicks + 1)
        relative = shape.pdf(theta) / shape.pdf(theta_hat)
        near = relative >= 0.1
        low, high = theta[near][[0, -1]]
        curve.fill_between(theta[near], relative[near], color=colors.LIKELIHOOD, alpha=0.2, linewidth=0)
        curve.plot(theta, relative, color=colors.LIKELIHOOD)
        curve.plot([theta_true] * 2, [0, 1.05], **TRUTH_LINE)
        curve.plot(theta_hat, 1, "o", color=colors.MODEL)
        seen = np.arange(1, views + 1)
        history.axhline(theta_true, **TRUTH_LINE)
        history.plot(seen, sample.cumsum() / seen, "o-", color=colors.MODEL, markevery=[-1])
        return (
            f"Clicked {clicks:,} of {views:,}, so the estimate is {format_probability(theta_hat, 3)}. "
            f"The shading is {high - low:.2f} wide."
        )

    controls = {
        "views": choice("views N", _VIEWS, value=20, ordered=True),
        "theta_true": slider("true rate θ*", 0.05, 0.95, value=0.15, step=0.05),
    }
    alt = "The likelihood of a click rate narrows, and its peak settles near the true rate, as views arrive."
    return FigureExplorer(figure, draw, controls, main="views", alt=alt)


def gaussian_by_hand() -> FigureExplorer:
    """A Gaussian set by hand on Old Faithful's waiting times, scored against the maximum."""
    waiting = load_old_faithful()["waiting"].to_numpy()
    best = gaussian_mle(waiting)
    best_score = best.log_pdf(waiting).sum()
    x = np.linspace(25, 115, 361)

    figure, ax = subplots()
    ax.set(xlim=(25, 115), ylim=(0, 0.085), xlabel="wait for the next eruption (minutes)", ylabel="density")
    density, edges = np.histogram(waiting, np.arange(39.5, 100, 3), density=True)
    ax.stairs(density, edges, fill=True, color=colors.DATA, alpha=0.35, label=f"{len(waiting)} waits")
    ax.plot([], [], color=colors.READER, label="yours")
    ax.plot([], [], color=colors.MODEL, label="the formula's")
    ax.legend(loc="upper right")

    def draw(mu: float, sigma: float, reveal: bool) -> str:
        yours = Gaussian(mu, sigma**2)
        score = yours.log_pdf(waiting).sum()
        ax.plot(x, yours.pdf(x), color=colors.READER, linewidth=3)
        caption = f"Your ℓ is {score:,.2f}, which is {format_amount(best_score - score)} below the formula's."
        if not reveal:
            return caption
        ax.plot(x, best.pdf(x), color=colors.MODEL)
        return f"{caption} That has μ = {best.mu:.1f} and σ = {best.sigma2**0.5:.1f}."

    controls = {
        "mu": slider("mean μ", 50, 90, value=62, step=0.5),
        "sigma": slider("standard deviation σ", 5, 25, value=9, step=0.5),
        "reveal": toggle("show the formula"),
    }
    alt = "A Gaussian set by hand over a histogram of waiting times that has two humps."
    stops = [(62, 9), (80, 9), (80, 6), (80, 13.5), (71, 20), (71, 13.5)]
    tour = [{"mu": mu, "sigma": sigma} for mu, sigma in stops]
    return FigureExplorer(figure, draw, controls, main="mu", tour=[*tour, {"reveal": True}], alt=alt)


def bias_and_spread() -> FigureExplorer:
    """The estimates of a Gaussian's mean and variance over many simulated samples of one size."""
    draws = Gaussian(0, 1).sample(_LARGEST_SAMPLE * _REPEATS, random_state=0).reshape(-1, _REPEATS)
    # Row N − 1 holds the moments of each sample's first N draws.
    sizes = np.arange(1, _LARGEST_SAMPLE + 1)[:, None]
    means = draws.cumsum(axis=0) / sizes
    variances = (draws**2).cumsum(axis=0) / sizes - means**2

    figure, (left, right) = subplots(1, 2, sharey=True)
    left.set(xlim=(-2.1, 2.1), ylim=(0, 4.2), xlabel="estimate of the mean μ", ylabel="density")
    left.set_xticks([-2, -1, 0, 1, 2], ["≤ −2", "−1", "0", "1", "≥ 2"])
    right.set(xlim=(-0.1, 4.1), xlabel="estimate of the variance σ²")
    right.set_xticks(range(5), ["0", "1", "2", "3", "≥ 4"])
    right.plot([], [], label="true value", **TRUTH_LINE)
    right.plot([], [], color=colors.MODEL, label="average estimate")
    right.legend(loc="upper right")

    def draw(size: int, corrected: bool) -> str:
        mu_hat = means[size - 1]
        sigma2_hat = variances[size - 1] * (size / (size - 1) if corrected else 1)
        _draw_estimates(left, mu_hat, truth=0, low=-2, high=2)
        _draw_estimates(right, sigma2_hat, truth=1, low=0, high=4)
        return (
            f"Mean: bias {mu_hat.mean():z.2f}, spread {mu_hat.std():.2f}. "
            f"Variance: bias {sigma2_hat.mean() - 1:z.2f}, spread {sigma2_hat.std():.2f}."
        )

    controls = {
        "size": log_slider("sample size N", 2, _LARGEST_SAMPLE, value=10),
        "corrected": toggle("divide by N − 1"),
    }
    alt = "Histograms of the estimated mean and variance over many simulated samples, beside the true values."
    stops = [(10, False), (5, False), (2, False), (2, True), (10, True), (100, True), (100, False)]
    tour = [{"size": size, "corrected": corrected} for size, corrected in stops]
    return FigureExplorer(figure, draw, controls, main="size", tour=tour, alt=alt)


def _draw_estimates(ax: Axes, estimates: Floats, truth: float, low: float, high: float) -> None:
    """A histogram whose end bins collect whatever lies beyond them."""
    density, edges = np.histogram(estimates.clip(low, high), 40, (low, high), density=True)
    ax.stairs(density, edges, fill=True, color=colors.MODEL, alpha=0.35)
    ax.axvline(estimates.mean(), color=colors.MODEL)
    ax.axvline(truth, **TRUTH_LINE)
