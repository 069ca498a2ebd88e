"""Widgets of lecture 21: label bias, and what a misplaced boundary costs."""

import functools
import itertools

import numpy as np
import traitlets
from matplotlib.axes import Axes

from .._validation import Floats
from ..plots import colors, format_probability
from ..sequences import CRF, MEMM, span_scores, token_accuracy
from ._controls import choice, slider, toggle
from ._figure import FigureExplorer, subplots

_WORDS = ("rib", "rob")
_CORPUS_SIZE = 200
_MISREAD = 0.05
_PERCENTS = range(10, 91, 10)

_SENTENCE = "Mice that lack the interleukin 2 receptor make less insulin than others"
_TOKENS = _SENTENCE.split()
_NAMES = ((5, 7), (10, 10))  # the first and last token of each, counted from 1


def label_bias() -> FigureExplorer:
    """A MEMM and a CRF, fitted to the same made-up words, label each letter with the word that it is in."""
    for setting in itertools.product(_PERCENTS, (False, True)):
        _fitted(*setting)  # now, so that no move of the slider waits for a fit

    figure, axes = subplots(1, 2, figsize=(8, 2.9), sharey=True)
    for ax, title in zip(axes, ["MEMM: normalised at each step", "CRF: normalised once"], strict=True):
        ax.set(xlim=(-0.5, 2.5), ylim=(1.45, -0.85), xticks=[])
        ax.set_title(title, loc="center")
        ax.set_yticks([0, 1], [f"label {word}" for word in _WORDS], fontsize=11)
        ax.tick_params(left=False)
        ax.spines[:].set_visible(False)
        for labels in ([0, 0, 0], [1, 1, 1], [0, 1, 0], [1, 0, 1]):  # between them, these take every step
            ax.plot(labels, color=colors.BASELINE, linewidth=0.7)

    def draw(seen: str, percent: int, look_ahead: bool) -> str:
        x, said = _letter_features(seen, look_ahead), []
        for ax, model in zip(axes, _fitted(percent, look_ahead), strict=True):
            marginals = model.marginals(x).to_numpy()
            _trellis(ax, seen, marginals, [_WORDS.index(word) for word in model.predict([x])[0]])
            said.append(format_probability(marginals[1, 1]))
        rib, rob = (_chances(percent)[word, seen] for word in _WORDS)
        return (
            f"p(rob) at the middle letter: MEMM {said[0]}, CRF {said[1]}. "
            f"By Bayes' rule it is {format_probability(rob / (rib + rob))}. The line is the best path."
        )

    controls = {
        "seen": choice("letters seen", [("-".join(word), word) for word in _WORDS], value="rib"),
        "percent": slider("% that are rib", _PERCENTS[0], _PERCENTS[-1], value=70, step=_PERCENTS.step),
        "look_ahead": toggle("see the next letter"),
    }
    alt = "Two trellises over three letters, with each label's probability under a MEMM and under a CRF."
    return FigureExplorer(figure, draw, controls, main="seen", alt=alt)


@functools.cache
def _fitted(percent: int, look_ahead: bool) -> list[MEMM | CRF]:
    X, y = [], []
    for (word, seen), chance in _chances(percent).items():
        copies = round(_CORPUS_SIZE * chance)
        X += [_letter_features(seen, look_ahead)] * copies
        y += [[word] * len(word)] * copies
    return [MEMM(l2=0.1).fit(X, y), CRF(l2=0.1).fit(X, y)]


def _chances(percent: int) -> dict[tuple[str, str], float]:
    """p(word written, letters seen)."""
    shares = {"rib": percent / 100, "rob": 1 - percent / 100}
    return {
        (word, seen): shares[word] * (1 - _MISREAD if seen == word else _MISREAD)
        for word in _WORDS
        for seen in _WORDS
    }


def _letter_features(letters: str, look_ahead: bool) -> list[dict[str, str | None]]:
    following = [*letters[1:], None]
    return [
        {"letter": letter, "next": after if look_ahead else None}
        for letter, after in zip(letters, following, strict=True)
    ]


def _trellis(ax: Axes, letters: str, marginals: Floats, path: list[int]) -> None:
    ax.plot(path, color=colors.MODEL, linewidth=5)
    t, k = np.indices(marginals.shape).reshape(2, -1)
    looks = {"cmap": colors.SEQUENTIAL, "vmin": 0, "vmax": 1, "edgecolors": colors.DATA, "zorder": 2.5}
    ax.scatter(t, k, s=1500, c=marginals.ravel(), **looks)  # type: ignore[arg-type]
    for column, row, p in zip(t, k, marginals.ravel(), strict=True):
        ink = "white" if p > 0.55 else "black"
        ax.text(column, row, format_probability(p), ha="center", va="center", color=ink)
    for column, letter in enumerate(letters):
        ax.text(column, -0.55, letter, ha="center", size=18, weight="bold", color=colors.DATA)


def span_by_hand() -> FigureExplorer:
    """Token accuracy and span scores for a made-up sentence, as one predicted name moves or is dropped."""
    edges = np.cumsum([0, *(max(len(token), 3) + 2 for token in _TOKENS)])
    middles, truth = (edges[:-1] + edges[1:]) / 2, _marked(*_NAMES)
    figure, (words, bars) = subplots(2, 1, figsize=(8, 3.3), height_ratios=(1, 1))
    words.set(xlim=(0, edges[-1]), ylim=(2.5, -0.5), xticks=[])
    words.set_yticks([1, 2], ["true", "predicted"])
    words.tick_params(left=False)
    words.spines[:].set_visible(False)
    for middle, token in zip(middles, _TOKENS, strict=True):
        words.text(middle, 0, token, ha="center", va="center")
    bars.set(xlim=(0, 1.1), ylim=(3.6, -0.6), xticks=[0, 0.5, 1])
    bars.set_yticks(range(4), ["token accuracy", "span precision", "span recall", "span F1"])
    bars.spines["bottom"].set_bounds(0, 1)

    def show(row: int, names: list[tuple[int, int]], color: str) -> None:
        for first, last in names:
            words.fill_between(
                [edges[first - 1] + 0.3, edges[last] - 0.3], row - 0.4, row + 0.4, color=color, alpha=0.4
            )
        for middle, tag in zip(middles, _marked(*names), strict=True):
            words.text(middle, row, tag, ha="center", va="center")

    show(1, list(_NAMES), colors.BASELINE)

    def draw(last: int, first: int, dropped: bool) -> str:
        missed = dropped or last < first  # a slide has only the slider
        names = [_NAMES[1]] if missed else [(first, last), _NAMES[1]]
        show(2, names, colors.READER)
        predicted = _marked(*names)
        accuracy, spans = token_accuracy([truth], [predicted]), span_scores([truth], [predicted])
        bars.hlines(range(4), 0, [accuracy, *spans], [colors.BASELINE] + [colors.MODEL] * 3, linewidth=12)
        for row, value in enumerate([accuracy, *spans]):
            bars.text(value + 0.01, row, f"{value:.2f}", va="center", size=10)
        why = " The name ends before it starts, so it is missed." if missed and not dropped else ""
        return f"Token accuracy {accuracy:.2f}, span F1 {spans.f1:.2f}.{why}"

    controls = {
        "last": slider("last token", 4, 9, value=7),
        "first": slider("first token", 1, 5, value=5),
        "dropped": toggle("miss it altogether"),
    }
    for end in ("last", "first"):
        traitlets.dlink((controls["dropped"], "value"), (controls[end], "disabled"))
    alt = "A sentence with its true and predicted names marked, above bars for token accuracy and span F1."
    return FigureExplorer(figure, draw, controls, main="last", alt=alt)


def _marked(*names: tuple[int, int]) -> list[str]:
    tags = ["O"] * len(_TOKENS)
    for first, last in names:
        tags[first - 1 : last] = ["B"] + ["I"] * (last - first)
    return tags
