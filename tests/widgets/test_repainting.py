import io

import pytest
from matplotlib.backends.backend_agg import RendererAgg
from widgets.reading import pixels

from pgmcourse.widgets import FigureExplorer, slider, subplots

PLAIN = {"x": 0.3, "y": 0.5, "s": "Wavy fjord"}
CHANGES = [
    {"s": "two\nlines"},
    {"s": " "},
    {"s": r"$\frac{\alpha}{x_2}$"},
    {"x": 0.3013},
    {"y": 0.5021},
    {"x": -0.1},
    {"y": 1.05},
    {"x": 7},
    {"x": 0.9, "clip_on": True},
    {"color": "#D55E00"},
    {"color": "white", "backgroundcolor": "navy"},
    {"alpha": 0.4},
    {"color": (0, 0.5, 0, 0.5)},
    {"size": 18},
    {"weight": "bold"},
    {"rotation": 40},
    {"antialiased": False},
]


def writer(change):
    figure, ax = subplots(figsize=(3.333, 1.507))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    ax.fill_between([0, 0.5], 0, 1, color="gold")

    def draw(step):
        ax.text(**PLAIN | (change if step else {}), in_layout=False)

    return FigureExplorer(figure, draw, {"step": slider("step", 0, 1, 0)}, alt="Some text.")


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_remembered_text_looks_like_text_set_afresh(change):
    explorer = writer(change)
    for step in (1, 0, 1):
        explorer.set(step=step)
        assert explorer.error is None
        whole = io.BytesIO()
        explorer.figure.savefig(whole, format="png")
        # Where two letters share a pixel, it is rounded in another order.
        assert abs(pixels(explorer.children[1].value) - pixels(whole.getvalue())).max() <= 2


def test_text_that_stays_is_set_only_once(monkeypatch):
    explorer, lines, draw_text = writer({"s": "new"}), [], RendererAgg.draw_text

    def spy(renderer, gc, x, y, s, *rest):
        lines.append(s)
        draw_text(renderer, gc, x, y, s, *rest)

    monkeypatch.setattr(RendererAgg, "draw_text", spy)
    for step in (1, 0, 1, 0):
        explorer.set(step=step)
    assert lines == ["new"]
