"""Widgets of lecture 02: conditioning, the two directions of KL, and mutual information."""

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...plots import colors, format_amount
from ...plots.tables import fill_table, label_table
from ...probability import entropy, kl_divergence, mutual_information, normalize
from .. import FigureExplorer, Frame, choice, slider, subplots
from .._controls import Control, number_box

_UNKNOWN = "not known"
_CARRIER_TILE, _OTHER_TILE = to_rgba(colors.CYCLE[4], 0.6), to_rgba(colors.BASELINE, 0.3)
_TYPED_ROWS = (
    ((80, 0, 0), (5, 10, 5)),
    ((50, 20, 10), (5, 10, 5)),
    ((20, 40, 20), (5, 10, 5)),
    ((80, 0, 0), (0, 10, 10)),
    ((20, 0, 0), (0, 10, 10)),
)


def two_brothers() -> FigureExplorer:
    """Conditioning as counting: evidence strikes families out, and the risk is a share of the rest."""
    figure, (families, risks) = subplots(2, 1, figsize=(8, 3.5), height_ratios=[3.3, 1])
    families.set(xlim=(-0.5, 24.5), ylim=(3.5, -0.5))
    families.set_axis_off()
    key = [
        Patch(color=_CARRIER_TILE, label="mother is a carrier"),
        Patch(color=_OTHER_TILE, label="she is not"),
        Line2D([], [], ls="", marker="o", color="black", label="affected son"),
        Line2D([], [], ls="", marker="o", color="black", mfc="white", label="healthy son (elder on top)"),
    ]
    figure.legend(handles=key, loc="outside upper center", ncols=4, handletextpad=0.4)
    risks.set(xlim=(0, 0.6), ylim=(1.6, -0.6), xlabel="probability that the younger brother is affected")
    risks.set_yticks([0, 1], ["all families", "those left"])
    row, column = np.indices((4, 25))

    def draw(carriers: int, elder: str, mother: str) -> str:
        # A column of four carriers holds each outcome for the two sons once, so the counts are exact.
        m = column < carriers // 4
        b1, b2 = m & (row < 2), m & (row % 2 == 0)
        left = _agrees(b1, elder, "affected") & _agrees(m, mother, "a carrier")
        _draw_families(families, m, b1, b2, left)
        risks.barh(0, b2.mean(), color=colors.PRIOR)
        if not left.any():
            return "No family is left. In this model only a carrier has an affected son: change the evidence."
        risks.barh(1, b2[left].mean(), color=colors.POSTERIOR)
        return (
            f"{left.sum()} families are left, and the younger brother is affected in {b2[left].sum()}. "
            f"His risk is {b2[left].mean():.3f}."
        )

    controls = {
        "elder": choice("elder brother", [_UNKNOWN, "healthy", "affected"]),
        "mother": choice("mother", [_UNKNOWN, "a carrier", "not a carrier"]),
        "carriers": slider("carriers in 100", 4, 96, value=20, step=4),
    }
    alt = "A hundred families with two sons each. Those that disagree with the evidence fade away."
    tour: list[dict[str, str | int]] = [
        {"elder": _UNKNOWN, "carriers": 20},
        {"elder": "affected", "carriers": 20},
        {"elder": "affected", "carriers": 4},
        {"mother": "a carrier", "carriers": 20},
        {"mother": "a carrier", "elder": "healthy"},
        {"mother": "a carrier", "elder": _UNKNOWN},
    ]
    return FigureExplorer(figure, draw, controls, main="elder", tour=tour, alt=alt)


def _agrees(holds: np.ndarray, evidence: str, meaning_true: str) -> np.ndarray:
    return np.ones_like(holds) if evidence == _UNKNOWN else holds == (evidence == meaning_true)


def _draw_families(ax: Axes, m: np.ndarray, b1: np.ndarray, b2: np.ndarray, left: np.ndarray) -> None:
    row, column = np.indices(m.shape)
    tiles = _faded(np.where(m[..., None], _CARRIER_TILE, _OTHER_TILE), left)
    outline = _faded(np.array(to_rgba("black")), left).reshape(-1, 4).tolist()
    ax.pcolormesh(column, row, tiles, edgecolors="white", linewidth=3)
    for affected, offset in ((b1, -0.19), (b2, 0.19)):
        fill = _faded(np.where(affected[..., None], to_rgba("black"), to_rgba("white")), left)
        ax.scatter(column, row + offset, s=55, c=fill.reshape(-1, 4), edgecolors=outline, linewidths=0.8)


def _faded(rgba: np.ndarray, left: np.ndarray) -> np.ndarray:
    return np.where(left[..., None], rgba, rgba * [1, 1, 1, 0.12])


def kl_directions() -> FigureExplorer:
    """A model with one hump, fitted by hand to a distribution with two, and scored in both directions."""
    states, edges = np.arange(21), np.arange(22) - 0.5

    def hump(centre: float, width: float) -> np.ndarray:
        return normalize(np.exp(-0.5 * ((states - centre) / width) ** 2))

    p = 0.6 * hump(5, 1.5) + 0.4 * hump(15, 1.5)
    figure, (shapes, scores) = subplots(1, 2, figsize=(8, 3), width_ratios=[2.4, 1])
    shapes.bar(states, p, color=colors.BASELINE, label="p, the truth")
    shapes.plot([], [], color=colors.READER, label="q, your model")
    shapes.set(xlim=(-0.5, 20.5), ylim=(0, 0.34), xticks=states[::5], xlabel="state x", ylabel="probability")
    shapes.legend(loc="upper center", ncols=2)
    scores.set(xlim=(-0.6, 1.6), ylim=(0.1, 50), yscale="log", ylabel="nats (log scale)")
    scores.set_xticks([0, 1], ["KL(p ‖ q)", "KL(q ‖ p)"])
    scores.set_yticks([0.1, 0.3, 1, 3, 10, 30], ["0.1", "0.3", "1", "3", "10", "30"])
    scores.minorticks_off()
    scores.grid(axis="y")

    def draw(centre: int, width: float) -> str:
        q = hump(centre, width)
        forward, reverse = kl_divergence(p, q), kl_divergence(q, p)
        shapes.stairs(q, edges, color=colors.READER, linewidth=2.5)
        scores.bar([0, 1], [forward, reverse], width=0.6, color=colors.DATA)
        return f"KL(p ‖ q) = {forward:.2f} nats and KL(q ‖ p) = {reverse:.2f} nats."

    controls = {
        "centre": slider("centre of q", 3, 17, value=10),
        "width": slider("width of q", 1.5, 8, value=2.5, step=0.5),
    }
    alt = "A model with one hump over a distribution with two, and the KL divergence in each direction."
    stops = [(10, 2.5), (10, 4), (8, 7), (6, 4), (5, 2.5), (5, 1.5), (15, 1.5)]
    tour = [{"centre": centre, "width": width} for centre, width in stops]
    return FigureExplorer(figure, draw, controls, main="centre", tour=tour, alt=alt)


class _TypedTable(FigureExplorer):
    def frames(self) -> list[Frame]:
        """Nobody can type on a slide, so it shows preset tables, from independent to fully dependent."""
        frames = []
        with self._restoring():
            for top, bottom in _TYPED_ROWS:
                self.set(**dict(zip(self.controls, top + bottom, strict=True)))
                frames.append(Frame(f"weights {top} above {bottom}", self.still()))
        return frames


def editable_joint() -> FigureExplorer:
    """A table of weights to type in, beside the independent table that has the same marginals."""
    states = {"carrier M": [0, 1], "affected sons S": [0, 1, 2]}
    start = np.array(_TYPED_ROWS[0])
    figure, (actual, independent) = subplots(1, 2, figsize=(8, 2.7), gridspec_kw={"wspace": 0.1})
    label_table(actual, states, title="p(m, s)")
    label_table(independent, states, title="p(m) p(s)")

    def draw(**typed: float | str) -> str:
        numbers = [np.nan if isinstance(weight, str) else float(weight) for weight in typed.values()]
        weights = np.reshape(numbers, start.shape)
        if len(unreadable := np.argwhere(~(weights >= 0))):
            m, s = unreadable[0]
            return f"The weight of M = {m}, S = {s} must be a number that is 0 or more: 20, 0.25 or 1/3, say."
        if not weights.any():
            return "All the weights are 0, so there is no distribution yet. Raise at least one of them."
        joint = normalize(weights / weights.max())  # the sum of huge weights would overflow
        p_m, p_s = joint.sum(axis=1), joint.sum(axis=0)
        fill_table(actual, joint)
        fill_table(independent, np.outer(p_m, p_s))
        return (
            f"I(M; S) = {format_amount(mutual_information(joint), 3)} nats, "
            f"with H(M) = {format_amount(entropy(p_m), 3)} and H(S) = {format_amount(entropy(p_s), 3)}."
        )

    controls = {
        f"m{m}_s{s}": number_box(f"weight of M = {m}, S = {s}", weight)
        for (m, s), weight in np.ndenumerate(start)
    }
    panel = _grid(list(controls.values()), ["M = 0", "M = 1"], ["S = 0", "S = 1", "S = 2"])
    alt = "A joint table with its marginals, beside the product of those marginals."
    return _TypedTable(figure, draw, controls, panel=panel, alt=alt)


def _grid(boxes: list[Control], rows: list[str], columns: list[str]) -> ipywidgets.GridBox:
    """`boxes`, row by row, under a line of column headings and beside the row headings."""
    cells = [ipywidgets.Label(heading) for heading in ["weights", *columns]]
    for number, heading in enumerate(rows):
        cells += [ipywidgets.Label(heading), *boxes[number * len(columns) : (number + 1) * len(columns)]]
    return ipywidgets.GridBox(cells, layout={"grid_template_columns": f"repeat({len(columns) + 1}, 90px)"})
