"""Widgets of lecture 30: the noise of two gradients, a walk in the latent plane, and the KL term's weight."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from ..._validation import Floats, Integers
from ...plots import colors
from ...variational import VAE
from .. import FigureExplorer, choice, slider, subplots

_SIZES = (1, 2, 5, 10, 20)
_IN_USE = 0.05  # nats


def _score_deviation(sigma: float, K: int) -> float:
    """The standard deviation of f(z) ε₁ / σ. Its square is a polynomial in ε, so quadrature is exact."""
    epsilon, masses = hermegauss(5)
    f, masses = -((2 - sigma * epsilon) ** 2) / 2, masses / masses.sum()
    rest_mean, rest_variance = (K - 1) * (masses @ f), (K - 1) * (masses @ f**2 - (masses @ f) ** 2)
    return float(np.sqrt(masses @ (((f + rest_mean) ** 2 + rest_variance) * (epsilon / sigma) ** 2) - 4))


def gradient_noise() -> FigureExplorer:
    """Two estimates of the slope in μ₁ of E[−½ Σ (2 − z_k)²] at μ = 0, as their draws add up."""
    epsilon, draws = np.random.default_rng(0).normal(size=(1000, 8, _SIZES[-1])), np.arange(1, 1001)
    figure, axes = subplots(1, 2, figsize=(8, 3.2), sharey=True)
    for ax, title in zip(axes, ["score function", "reparameterised"], strict=True):
        ax.set(title=title, xscale="log", xlim=(1, 1000), ylim=(-6, 10), xlabel="draws averaged")
        ax.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
        ax.minorticks_off()
        ax.axhline(2, color=colors.TRUTH, linestyle="--", label="true slope")
    axes[0].set_ylabel("estimate of the slope")
    axes[1].legend(loc="upper right")

    def draw(sigma: float, K: int) -> str:
        z = sigma * epsilon[..., :K]
        by_score, by_path = -((2 - z) ** 2).sum(axis=2) / 2 * z[..., 0] / sigma**2, 2 - z[..., 0]
        for ax, each, hue in zip(axes, [by_score, by_path], [colors.BASELINE, colors.MODEL], strict=True):
            ax.plot(draws, each.cumsum(axis=0) / draws[:, None], color=hue, linewidth=1)
        return (
            f"Standard deviation of one draw: {_score_deviation(sigma, K):.1f} by the score function, "
            f"and {sigma:.1f} reparameterised."
        )

    controls = {
        "sigma": choice("width σ of q", (0.1, 0.2, 0.5, 1, 2), value=1, ordered=True),
        "K": choice("hidden variables K", _SIZES, ordered=True),
    }
    alt = "Eight running means for each of two estimators close in on the true slope of 2."
    tour = [{"sigma": sigma, "K": 1} for sigma in (2, 1, 0.5, 0.2, 0.1)]
    tour += [{"sigma": 1, "K": K} for K in _SIZES[1:]]
    return FigureExplorer(figure, draw, controls, main="sigma", alt=alt, tour=tour)


def latent_walk(decode: Callable[[Floats], Floats], codes: Floats, labels: Integers) -> FigureExplorer:
    """A straight walk from one digit's median code to another's. `decode` gives 64 probabilities of ink."""
    centres = np.array([np.median(codes[labels == digit], axis=0) for digit in range(10)])
    figure, (plane, *pictures) = subplots(1, 3, figsize=(8, 3.7), width_ratios=(2.1, 1, 1))
    reach = 1.05 * abs(codes).max()
    plane.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="z₁", ylabel="z₂", aspect="equal")
    for digit in range(10):
        hue = colors.CYCLE[digit % 3] if digit < 9 else colors.DATA
        plane.plot(
            *codes[labels == digit][:20].T, linestyle="", marker=f"${digit}$", ms=8, mew=0.2, color=hue
        )
    for ax, title in zip(pictures, ["decoded\nat the dot", "blend of\nthe two ends"], strict=True):
        ax.set(title=title, xlim=(-0.5, 7.5), ylim=(7.5, -0.5), xticks=[], yticks=[], aspect="equal")
        ax.spines[:].set_visible(True)

    def draw(share: float, start: int, end: int) -> str:
        ends, mix = centres[[start, end]], np.array([1 - share, share])
        decoded, blend = decode(mix @ ends), mix @ decode(ends)
        plane.plot(*ends.T, color=colors.TRUTH, linewidth=1.5)
        plane.plot(*mix @ ends, "o", color=colors.READER, markersize=11, markeredgecolor=colors.TRUTH)
        for ax, picture in zip(pictures, [decoded, blend], strict=True):
            ax.imshow(picture.reshape(8, 8), colors.INK, vmin=0, vmax=1)
        nearest = labels[np.linalg.norm(codes - mix @ ends, axis=1).argsort()[:15]]
        return (
            f"The commonest digit nearby is {np.bincount(nearest).argmax()}. "
            f"The two pictures differ by up to {abs(decoded - blend).max():.2f} in a pixel."
        )

    controls = {
        "share": slider("share of the way", 0, 1, value=0, step=0.1),
        "start": choice("from digit", range(10), value=6),
        "end": choice("to digit", range(10), value=7),
    }
    alt = "A dot walks among the digits' codes, beside the picture that it decodes to and a blend of two."
    return FigureExplorer(figure, draw, controls, main="share", alt=alt)


def kl_weight(fits: Mapping[float, VAE], ink: Floats) -> FigureExplorer:
    """Models trained with each weight β on the KL term, tried on the rows of `ink`, of 8 × 8 pixels."""
    K = next(iter(fits.values())).n_components
    z = np.random.default_rng(0).normal(size=(7, K))
    rebuilt = {beta: model.inverse_transform(model.transform(ink)) for beta, model in fits.items()}
    scores = {beta: model.score(ink) for beta, model in fits.items()}

    figure, (sheet, bars) = subplots(1, 2, figsize=(8, 2.9), width_ratios=(7, 3))
    sheet.set(xlim=(-0.5, 62.5), ylim=(26.5, -0.5), xticks=[], aspect="equal")
    sheet.set_yticks([3.5, 12.5, 21.5], ["held out", "rebuilt", "z from\nthe prior"])
    sheet.tick_params(length=0)
    sheet.spines[:].set_visible(False)
    top = 1.1 * max(model.kl_.max() for model in fits.values())
    bars.set(xlim=(0.3, K + 0.7), ylim=(0, top), xticks=[1, K], xlabel="hidden variable", ylabel="KL (nats)")

    def draw(beta: float) -> str:
        model = fits[beta]
        tiles = np.reshape([ink[:7], rebuilt[beta][:7], model.inverse_transform(z)], (3, 7, 8, 8))
        tiles = np.pad(tiles, [(0, 0), (0, 0), (0, 1), (0, 1)])
        sheet.imshow(tiles.swapaxes(1, 2).reshape(27, 63), colors.INK, vmin=0, vmax=1)
        bars.vlines(np.arange(K) + 1, 0, np.sort(model.kl_)[::-1], color=colors.MODEL, linewidth=6)
        wrong = ((rebuilt[beta] > 0.5) != ink).sum(axis=1).mean()
        return (
            f"{np.sum(model.kl_ > _IN_USE)} variables in use. "
            f"A rebuilt picture has {wrong:.1f} wrong pixels. Held-out score: about {scores[beta]:.1f}."
        )

    controls = {"beta": choice("weight β", sorted(fits), value=1, ordered=True)}
    alt = "Digits, their reconstructions and new pictures, beside the KL of each hidden variable."
    return FigureExplorer(figure, draw, controls, main="beta", alt=alt)
