"""A widget of lecture 21: a CRF labels typed text, and gives its reasons for one word."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import regex
from matplotlib.axes import Axes

from ..plots import colors, format_amount, format_probability
from ..sequences import CRF, forward_backward, word_features
from ._controls import drawable, slider_up_to, text_box
from ._figure import FigureExplorer, subplots

_MOST_TOKENS = 200
_COLUMNS = 11
_LONGEST_BAR = 6.0
_ROWS = 10  # eight features and two messages

# As in the tagged sentences, "can't" is "ca" and "n't", and "dog's" is "dog" and "'s".
_TOKEN = regex.compile(
    r"\$?\d+(?:[.,:]\d+)+|\$\d+|\w{1,30}(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+(?:-\w+)*|\.{2,}|-{2,}|\S",
    regex.IGNORECASE,
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def tag_a_sentence(model: CRF, examples: Sequence[str], position: int = 1) -> FigureExplorer:
    """Marginals for typed text under a `model` fitted to `word_features`, and the log odds at one word."""
    labels = model.classes_
    figure, (grid, bars) = subplots(1, 2, figsize=(9, 3.5))
    # The words come and go, so the layout cannot measure them.
    grid.set(position=(0.08, 0.27, 0.44, 0.65), title="p(label | text)", xticks=[])
    grid.set(xlim=(-0.5, _COLUMNS - 0.5), ylim=(len(labels) - 0.5, -0.5))
    grid.set_yticks(range(len(labels)), [drawable(str(label), 8) for label in labels], parse_math=False)
    bars.set(position=(0.76, 0.15, 0.22, 0.77), xlabel="log odds (nats)", yticks=[])
    bars.set(xlim=(-_LONGEST_BAR, _LONGEST_BAR), ylim=(_ROWS - 0.5, -0.5))
    bars.set_xticks([-_LONGEST_BAR, 0, _LONGEST_BAR], [f"≤ −{_LONGEST_BAR:g}", "0", f"≥ {_LONGEST_BAR:g}"])
    bars.axvline(0, color=colors.BASELINE, linewidth=1)
    for ax in (grid, bars):
        ax.spines["left"].set_visible(False)
    grid.spines["bottom"].set_visible(False)

    def draw(typed: str, position: int) -> str:
        tokens = _tokens(typed)
        if not tokens:
            return "Type a sentence."
        words, t = tokens[:_MOST_TOKENS], min(position, len(tokens)) - 1
        x = word_features(words)
        marginals = model.marginals(x)
        _grid(grid, words, marginals, labels.get_indexer(model.predict([x])[0]), t)
        best, second = marginals.iloc[t].nlargest(2).index
        terms = _reasons(model, x, t, best, second)
        _bars(bars, terms, f"{drawable(words[t], 12)}: {best} against {second}")
        cut = f" Only the first {_MOST_TOKENS} tokens are read." if len(tokens) > _MOST_TOKENS else ""
        return (
            f"Token {t + 1} of {len(words)}: {best} {format_probability(marginals[best][t])}, "
            f"{second} {format_probability(marginals[second][t])}. "
            f"The bars add up to {format_amount(terms.sum(), 1)}. Dots mark the best path.{cut}"
        )

    box = text_box("text", examples[0], examples)
    chosen = slider_up_to("token", 1, lambda typed: min(len(_tokens(typed)), _MOST_TOKENS), box, position)
    alt = "A grid of label probabilities for each typed word, beside the weights behind one word's label."
    return FigureExplorer(figure, draw, {"typed": box, "position": chosen}, main="typed", alt=alt)


def _tokens(text: str) -> list[str]:
    """At most one token more than can be read, so that a cut can be reported."""
    found = _TOKEN.finditer(text.translate(_STRAIGHT_QUOTES))
    return [match[0] for match in islice(found, _MOST_TOKENS + 1)]


def _reasons(model: CRF, x: list[dict[str, Any]], t: int, best: str, second: str) -> pd.Series:
    """Terms that add up to log p(y_t = best | x) − log p(y_t = second | x)."""
    chain = model.chain(x)
    posterior = forward_backward(*chain)
    filtered, smoothed = np.log(posterior.filtered[t]), np.log(posterior.smoothed[t])
    messages = pd.DataFrame(
        [filtered - chain.log_evidence[t], smoothed - filtered], ["from the left", "from the right"]
    ).set_axis(model.classes_, axis=1)
    terms = pd.concat([messages, model.explain(x, t)])
    return terms[best] - terms[second]


def _grid(ax: Axes, words: list[str], marginals: pd.DataFrame, path: Any, t: int) -> None:
    """A window of the text that holds position t."""
    first = max(0, min(t - _COLUMNS // 2, len(words) - _COLUMNS))
    window = slice(first, first + _COLUMNS)
    shown, K = words[window], marginals.shape[1]
    columns, rows = np.arange(len(shown) + 1) - 0.5, np.arange(K + 1) - 0.5
    ax.pcolormesh(columns, rows, marginals.to_numpy()[window].T, vmin=0, vmax=1, cmap=colors.SEQUENTIAL)
    ax.plot(path[window], "o", color="white", markeredgecolor=colors.DATA, markersize=5)
    sides = t - first + np.array([-0.5, 0.5, 0.5, -0.5, -0.5])
    ax.plot(sides, rows[[0, 0, -1, -1, 0]], color=colors.READER, clip_on=False)
    for column, word in enumerate(shown):
        ax.text(
            column,
            K - 0.2,
            drawable(word, 10),
            ha="right",
            va="center",
            rotation=50,
            rotation_mode="anchor",
            parse_math=False,
        )


def _bars(ax: Axes, terms: pd.Series, title: str) -> None:
    shades = [colors.LIKELIHOOD] * 2 + [colors.MODEL] * (len(terms) - 2)
    ax.hlines(range(len(terms)), 0, terms.clip(-_LONGEST_BAR, _LONGEST_BAR), shades, linewidth=13)
    for row, name in enumerate(terms.index):
        ax.text(-_LONGEST_BAR - 0.3, row, drawable(name, 20), ha="right", va="center", parse_math=False)
    ax.text(_LONGEST_BAR, -0.8, title, ha="right", size=12, parse_math=False)
