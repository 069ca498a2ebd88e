"""Widgets of lecture 04: a belief about one rate, about three probabilities, and about a vocabulary."""

import itertools
from collections.abc import Iterable

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter
from numpy.typing import ArrayLike

from ..._validation import aligned, as_binary, as_counts, as_distribution, as_positive
from ...plots import colors, draw_simplex, format_amount, format_percent, format_probability, simplex_xy
from ...probability import Beta, Dirichlet, multinomial_mle, perplexity
from .. import FigureExplorer, choice, log_slider, slider, subplots
from ._shared import dirichlet_from_uniforms

_MOST_PSEUDO_COUNTS = 10
_VIEWS_ON_A_SLIDE = (0, 1, 2, 3, 4, 5, 10, 20, 30, 60, 90, 120)

_WORDS = ("peace", "tax", "war")
_MADE_UP_TEXT = np.array([0, 0, 1, 0] * 7)  # three times "peace" to each "tax", and never "war"
_PRIOR_MEANS = {"even": np.ones(3) / 3, "leans to war": np.array([0.2, 0.2, 0.6])}


def beta_updating(clicks: ArrayLike) -> FigureExplorer:
    """The posterior of a click rate as the views arrive. `clicks` has a 1 or a 0 for each view."""
    outcomes = as_binary(clicks, "clicks")
    seen = np.arange(len(outcomes) + 1)
    clicked = np.concatenate([[0], outcomes.cumsum()]).astype(int)
    theta = np.linspace(0, 1, 401)

    def after(views: int, prior: Beta) -> Beta:
        return prior.update(clicked[views], views - clicked[views])

    extremes = [Beta(a, b) for a, b in itertools.product((1, _MOST_PSEUDO_COUNTS), repeat=2)]
    tallest = max(after(views, prior).pdf(theta).max() for views in seen.tolist() for prior in extremes)

    figure, (belief, record) = subplots(2, 1, figsize=(8, 3.6), height_ratios=(5, 1))
    belief.set(xlim=(0, 1), ylim=(0, 1.05 * tallest), xlabel="click rate θ", ylabel="density")
    record.set(xlim=(0, len(outcomes) + 1), ylim=(-0.6, 1.6), xlabel="view")
    record.set_yticks([0, 1], ["no click", "click"])
    key = [
        Line2D([], [], color=colors.PRIOR, label="prior"),
        Line2D([], [], color=colors.POSTERIOR, alpha=0.5, linewidth=1, label="one view earlier"),
        Line2D([], [], color=colors.POSTERIOR, label="posterior"),
        Line2D([], [], color=colors.POSTERIOR, alpha=0.2, linewidth=8, label="middle 95%"),
    ]
    figure.legend(handles=key, loc="outside upper center", ncols=4)

    def draw(views: int, a: int, b: int) -> str:
        prior = Beta(a, b)
        posterior = after(views, prior)
        low, high = posterior.interval(0.95)
        middle = np.linspace(low, high, 101)
        earlier = after(max(views - 1, 0), prior)
        belief.fill_between(middle, posterior.pdf(middle), color=colors.POSTERIOR, alpha=0.2, linewidth=0)
        belief.plot(theta, prior.pdf(theta), color=colors.PRIOR)
        belief.plot(theta, earlier.pdf(theta), color=colors.POSTERIOR, alpha=0.5, linewidth=1)
        belief.plot(theta, posterior.pdf(theta), color=colors.POSTERIOR)
        record.plot(seen[1 : views + 1], outcomes[:views], "|", color=colors.DATA, markeredgewidth=2)
        return (
            f"Clicked {clicked[views]} of {views}: Beta({posterior.a:g}, {posterior.b:g}), "
            f"with mean {format_probability(posterior.mean())}. "
            f"Middle 95%: from {format_probability(low)} to {format_probability(high)} "
            f"(width {format_amount(high - low)})."
        )

    controls = {
        "views": slider("views N", 0, len(outcomes), value=min(30, len(outcomes))),
        "a": slider("prior a", 1, _MOST_PSEUDO_COUNTS, value=1),
        "b": slider("prior b", 1, _MOST_PSEUDO_COUNTS, value=1),
    }
    alt = "The prior and posterior densities of a click rate, above the record of the views so far."
    tour = [{"views": views} for views in _VIEWS_ON_A_SLIDE if views <= len(outcomes)]
    return FigureExplorer(figure, draw, controls, main="views", tour=tour, alt=alt)


def dirichlet_draws() -> FigureExplorer:
    """Draws from a Dirichlet over three words, before and after a made-up text."""
    # The same quantiles at every setting, so that each dot moves smoothly.
    quantiles = np.random.default_rng(0).uniform(size=(400, 3))

    figure, (before, after) = subplots(1, 2, figsize=(8, 3.6))
    for ax, title in ((before, "prior"), (after, "posterior")):
        draw_simplex(ax, _WORDS)
        ax.set_title(title, loc="center")
    mean_looks: dict = {"marker": "o", "markersize": 9, "color": "white", "markeredgecolor": "black"}
    data_looks: dict = {"marker": "X", "markersize": 11, "color": colors.DATA, "markeredgecolor": "white"}
    key = [
        Line2D([], [], linestyle="", label="mean", **mean_looks),
        Line2D([], [], linestyle="", label="maximum likelihood", **data_looks),
    ]
    figure.legend(handles=key, loc="upper center", bbox_to_anchor=(0.5, 0.85))

    def draw(strength: float, mean: str, words: int) -> str:
        counts = np.bincount(_MADE_UP_TEXT[:words], minlength=3)
        prior = Dirichlet(strength * _PRIOR_MEANS[mean])
        posterior = prior.update(counts)
        for ax, belief, color in ((before, prior, colors.PRIOR), (after, posterior, colors.POSTERIOR)):
            dots = simplex_xy(dirichlet_from_uniforms(belief.alpha, quantiles))
            ax.plot(*dots, ".", color=color, alpha=0.5, markersize=7, markeredgewidth=0)
            ax.plot(*simplex_xy(belief.mean()), zorder=4, **mean_looks)
        if words:
            after.plot(*simplex_xy(multinomial_mle(counts)), **data_looks)
        return (
            f"Peace, tax, war: α = {_listed(f'{a:.3g}' for a in prior.alpha)}, counts {_listed(counts)}, "
            f"posterior mean {_listed(map(format_probability, posterior.mean()))}."
        )

    controls = {
        "strength": log_slider("strength α₀", 0.3, 100, value=10),
        "mean": choice("prior mean m", _PRIOR_MEANS),
        "words": slider("words seen N", 0, len(_MADE_UP_TEXT), value=12),
    }
    alt = "Two triangles of dots: draws from a Dirichlet prior over three words, and from its posterior."
    return FigureExplorer(figure, draw, controls, main="strength", alt=alt)


def _listed(numbers: Iterable[object]) -> str:
    return f"({', '.join(map(str, numbers))})"


def smoothing_strength(train: ArrayLike, held_out: ArrayLike, background: ArrayLike) -> FigureExplorer:
    """Held-out perplexity against the strength of a Dirichlet prior, and where the probability goes.

    `train` and `held_out` count the words of one vocabulary. The prior's mean is either uniform or
    `background`, a distribution over the same words that has no zeros.
    """
    counts = as_counts(train, "train", ndim=1)
    target = multinomial_mle(as_counts(aligned(held_out, "held_out", train, "train"), "held_out"))
    usual = as_distribution(aligned(background, "background", train, "train"), "background")
    means = {"uniform": np.full(len(counts), 1 / len(counts)), "background": as_positive(usual, "background")}

    def predictive(strength: float, mean: str) -> np.ndarray:
        return Dirichlet(strength * means[mean]).update(counts).mean()

    strengths = np.geomspace(1, 1e6, 49)
    curves = {mean: [perplexity(target, predictive(s, mean)) for s in strengths] for mean in means}
    heights = np.concatenate(list(curves.values()))
    group = np.digitize(counts, [1, 2, 10])
    places = np.arange(4)

    figure, (curve, shares) = subplots(1, 2, figsize=(8, 3.5))
    curve.set(xscale="log", yscale="log", xlabel="strength α₀", ylabel="held-out perplexity")
    rounds = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
    curve.set_yticks(rounds, [f"{tick:,}" for tick in rounds])
    curve.yaxis.set_minor_formatter(NullFormatter())
    curve.set(xlim=(0.6, 1.7e6), ylim=(0.8 * heights.min(), 1.2 * heights.max()))
    shares.bar(places - 0.2, np.bincount(group, target, minlength=4), 0.38, color=colors.DATA)
    shares.set(xlim=(-0.6, 3.6), ylim=(0, 1), xlabel="words by their training count", ylabel="probability")
    shares.set_xticks(places, ["0", "1", "2 to 9", "10 or more"])
    key = [
        Line2D([], [], color=colors.DATA, linewidth=8, label="held-out text"),
        Line2D([], [], color=colors.MODEL, linewidth=8, label="model"),
    ]
    shares.legend(handles=key, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    def draw(strength: float, mean: str) -> str:
        model = predictive(strength, mean)
        score, given = perplexity(target, model), np.bincount(group, model, minlength=4)
        curve.plot(strengths, curves[mean], color=colors.MODEL)
        curve.plot(strength, score, "o", color=colors.READER, markersize=10)
        shares.bar(places + 0.2, given, 0.38, color=colors.MODEL)
        return (
            f"Perplexity {score:,.0f}. Unseen words get {format_percent(given[0], 2)} of the probability, "
            f"and are {format_percent(target[group == 0].sum(), 1)} of the text."
        )

    controls = {
        "strength": log_slider("strength α₀", 1, 1_000_000, value=10),
        "mean": choice("prior mean m", means),
    }
    alt = "Held-out perplexity against the prior's strength, beside the probability of rare and common words."
    tour = [{"mean": mean, "strength": s} for mean in means for s in (10, 100, 1000, 3000, 20_000, 300_000)]
    return FigureExplorer(figure, draw, controls, main="strength", tour=tour, alt=alt)
