import io

import pytest
from widgets.reading import pixels

from pgmcourse.widgets import FigureExplorer, choice, log_slider, slider, subplots, toggle
from pgmcourse.widgets._controls import sweep, sweep_through_value


def line_explorer(main="slope"):
    figure, ax = subplots(figsize=(4, 2))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.axhline(0.9)

    def draw(slope, scale, shape, broken):
        ax.plot([0, 5], [0, 5 * slope], shape)
        if broken:
            raise ValueError("<b>no such line</b>")
        ax.bar([0.5], [slope / 2], width=0.1)
        return f"slope {slope} costs $1 or $2"

    controls = {
        "slope": slider("slope", 0, 1, 0.5, step=0.01),
        "scale": log_slider("scale", 0.01, 1000, 1),
        "shape": choice("shape", ["-", ":"]),
        "broken": toggle("broken"),
    }
    return FigureExplorer(figure, draw, controls, main=main, alt="A line through the origin.")


def live(explorer):
    return pixels(explorer.children[1].value)


def test_repainting_gives_the_picture_that_a_full_draw_gives():
    explorer = line_explorer()
    start = live(explorer)
    for slope in (0.9, 0.1, 0.3):
        explorer.controls["slope"].value = slope
    whole = io.BytesIO()
    explorer.figure.savefig(whole, format="png")
    # They differ only where moving artists cross the axes' frame.
    assert (live(explorer) != pixels(whole.getvalue())).any(axis=2).mean() < 0.002
    assert (live(explorer) != start).any(axis=2).mean() > 0.01


def test_axes_stay_still_and_nothing_piles_up():
    explorer = line_explorer()
    [ax] = explorer.figure.axes
    count, start = len(ax.get_children()), live(explorer)
    explorer.frames()
    assert (ax.get_xlim(), len(ax.get_children()), len(ax.containers)) == ((0, 1), count, 1)
    assert (live(explorer) == start).all()


def test_an_error_shows_in_place_as_text_and_then_clears():
    explorer = line_explorer()
    explorer.controls["broken"].value = True
    assert isinstance(explorer.error, ValueError)
    assert "ValueError: &lt;b&gt;no such line" in explorer.children[2].value
    explorer.controls["broken"].value = False
    assert explorer.error is None
    assert "slope 0.5" in explorer.children[2].value


def test_frames_span_the_main_control_and_leave_it_where_it_was():
    explorer = line_explorer()
    frames = explorer.frames()
    assert (frames[0].label, frames[-1].label) == ("slope: 0", "slope: 1")
    assert len({frame.png for frame in frames}) == 15
    assert len({pixels(frame.png).shape for frame in frames}) == 1
    assert explorer.values["slope"] == 0.5
    assert line_explorer(main=None).frames() == []


@pytest.mark.parametrize(
    ("main", "value"), [("slope", 0.01), ("slope", 0.53), ("scale", 0.02), ("scale", 700)]
)
def test_the_present_setting_is_a_frame_in_its_place(main, value):
    control = line_explorer().controls[main]
    control.value = value
    values = sweep_through_value(control, 15)
    assert value in values and values == sorted(set(values)) and len(values) == 15
    assert [values[0], values[-1]] == sweep(control, 2)


def test_the_caption_says_when_a_bar_is_cut_off_but_not_when_a_curve_runs_off():
    figure, ax = subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1))

    def draw(height):
        ax.plot([0, 1], [0, 5])
        ax.bar([0.5], [height], width=0.1)

    explorer = FigureExplorer(figure, draw, {"height": slider("height", 0, 2, 1)}, alt="A bar.")
    assert explorer.caption == ""
    explorer.set(height=2)
    assert explorer.caption == "Some of the values lie beyond the axes."


def test_a_slider_gives_the_value_that_it_shows():
    explorer = line_explorer()
    explorer.controls["slope"].value = 0.1 + 0.2  # as a browser sends it
    assert explorer.caption.startswith("slope 0.3 costs")
    assert slider("rate", 0.25, 2.25, 1.25, step=0.5).readout_format == ".2f"
    assert log_slider("rate", 1e-12, 1e-11, 1e-12).options[0][0] == "0.000000000001"


def test_settings_reach_every_corner():
    visited = {tuple(setting.values()) for setting in line_explorer().settings()}
    corners = {(a, b, c, d) for a in (0, 1) for b in (0.01, 1000) for c in "-:" for d in (False, True)}
    assert corners <= visited


def test_the_output_holds_both_the_live_widget_and_a_picture():
    data, metadata = line_explorer()._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert metadata["image/png"]["alt"] == data["text/plain"] == "A line through the origin."


def test_unknown_controls_are_named():
    with pytest.raises(ValueError, match=r"no control is called 'slop'.*'slope'"):
        line_explorer().set(slop=1)
    with pytest.raises(ValueError, match=r"scale must be one of \[0.01, 0.02"):
        line_explorer().set(scale=4)
    with pytest.raises(ValueError, match="main must be one of"):
        line_explorer(main="x")
