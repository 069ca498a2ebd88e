"""Every state of every feature of "th" looks different, and in the way that its name says."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pgmcourse.datasets import load_th_network
from pgmcourse.plots import draw_th

STATES = load_th_network().states
PLAIN = {"R": "even", "L": "retraced", "A": "rounded", "C": "upper", "B": "even", "T": "single stroke"}
ORNATE = {"R": "shorter", "L": "both curved", "A": "pointed", "C": "lower", "B": "downward", "T": "looped"}


def drawn(style):
    ax = Figure(figsize=(1.5, 1.5), dpi=100, layout="none").add_axes((0, 0, 1, 1))
    draw_th(ax, style)
    return ax


def darkness(style):
    canvas = FigureCanvasAgg(drawn(style).figure)
    canvas.draw()
    return 1 - np.asarray(canvas.buffer_rgba())[..., 0] / 255


def ink(style):
    return np.vstack([path.vertices for layer in drawn(style).collections for path in layer.get_paths()])


@pytest.mark.parametrize("base", [PLAIN, ORNATE])
@pytest.mark.parametrize("feature", STATES)
def test_any_two_states_differ_visibly(base, feature):
    pictures = [darkness(base | {feature: state}) for state in STATES[feature]]
    for first, second in combinations(pictures, 2):
        assert np.sum(abs(first - second) > 0.25) > 60


@pytest.mark.parametrize(("state", "height"), [("shorter", 1.35), ("even", 2), ("taller", 2.6)])
def test_the_t_has_its_height_beside_an_h_of_2(state, height):
    x, y = ink(PLAIN | {"R": state}).T
    assert y[x < 0.8].max() == pytest.approx(height, abs=0.08)
    assert y[x > 1.2].max() == pytest.approx(2, abs=0.08)


def test_the_last_foot_of_the_h_follows_the_baseline():
    feet = [ink(PLAIN | {"B": state}) for state in ("downward", "even", "upward")]
    assert [y[x > 1.9].min() for x, y in map(np.transpose, feet)] == pytest.approx([-0.3, 0, 0.3], abs=0.08)


@pytest.mark.parametrize("feature", STATES)
def test_only_an_unsettled_state_has_faint_strokes(feature):
    for state in STATES[feature]:
        *faint, firm = (len(layer.get_paths()) for layer in drawn(PLAIN | {feature: state}).collections)
        assert firm
        assert all(faint) if state in ("no pattern", "mixture") else not any(faint)


def test_the_ink_stays_in_the_frame():
    rng, frame = np.random.default_rng(0), drawn(PLAIN).viewLim
    for _ in range(20):
        points = ink({v: rng.choice(states) for v, states in STATES.items()})
        assert frame.count_contains(points) == len(points)


def test_a_wrong_style_is_explained():
    with pytest.raises(ValueError, match="unknown state of T: 'tent'; the known ones are 'tented'"):
        drawn(PLAIN | {"T": "tent"})
    with pytest.raises(ValueError, match="exactly the features"):
        drawn({"T": "tented"})
