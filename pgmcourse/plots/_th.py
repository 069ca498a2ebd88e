"""A pen drawing of "th" from its six features. The shapes are our reading of the names of the states."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from .._validation import Floats, unknown

Point = tuple[float, float]
Stroke = tuple[Point, ...]  # the pen passes smoothly through these; at a corner, a new stroke begins

# The line of writing is y = 0. The t stands at x = 0, and the h, which is 2 high, at x = 1.15.
_T_HEIGHTS = {"shorter": 1.35, "even": 2.0, "taller": 2.6}
_FOOT_HEIGHTS = {"upward": 0.3, "downward": -0.3, "even": 0.0}
_STEM, _FOOT = 1.15, 2.0
_JOIN, _TOP, _BASE = (0.62, 0.2), (_STEM, 2.0), (_STEM, 0.0)
_HOOK = ((0.0, 0.42), (0.07, 0.12), (0.3, 0.01), _JOIN)

# The heights of the t's points are shares of its own height, and each shape ends where _HOOK begins.
_T_SHAPES: dict[str, tuple[Stroke, ...]] = {
    "tented": (((-0.85, 0.0), (-0.55, 0.42), (-0.24, 1.0)), ((-0.24, 1.0), (-0.11, 0.62))),
    "single stroke": (((0.03, 1.0), (0.0, 0.65)),),
    "looped": (((-0.7, 0.02), (-0.1, 0.3), (0.26, 0.7), (0.22, 0.97), (0.02, 0.95), (-0.05, 0.65)),),
    "closed": (((-0.75, 0.02), (-0.3, 0.14), (-0.05, 0.45), (0.02, 1.0)), ((0.02, 1.0), (0.0, 0.65))),
}
_LOOPS: dict[str, tuple[Stroke, ...]] = {
    "retraced": ((_JOIN, (0.98, 0.62), (1.12, 1.2), _TOP), (_TOP, (_STEM, 1.0), _BASE)),
    "curved right": (
        (_JOIN, (1.15, 0.75), (1.5, 1.35), (1.45, 1.85), _TOP),
        (_TOP, (_STEM, 1.0), _BASE),
    ),
    "curved left": (
        (_JOIN, (0.98, 0.52), (1.16, 1.0), (1.19, 2.0)),
        ((1.19, 2.0), (0.9, 1.85), (0.81, 1.4), (1.05, 0.7), _BASE),
    ),
    "both curved": (
        (_JOIN, (1.12, 0.7), (1.45, 1.35), (1.41, 1.85), (1.17, 2.0),
         (0.94, 1.8), (0.92, 1.3), (1.08, 0.6), _BASE),
    ),
}  # fmt: skip

# A feature without a settled state is drawn in these two.
_VARIANTS = {
    "R": {"no pattern": ("shorter", "taller")},
    "L": {"no pattern": ("retraced", "both curved")},
    "A": {"no pattern": ("rounded", "pointed")},
    "C": {"no pattern": ("lower", "above")},
    "B": {"no pattern": ("upward", "downward")},
    "T": {"mixture": ("tented", "looped")},
}
_SETTLED = {
    "R": list(_T_HEIGHTS),
    "L": list(_LOOPS),
    "A": ["rounded", "pointed"],
    "C": ["upper", "lower", "above"],
    "B": list(_FOOT_HEIGHTS),
    "T": list(_T_SHAPES),
}
_SLANT, _NIB = 0.2, 0.05
_PALENESS = (0.5, 0.7)


def draw_th(ax: Axes, style: Mapping[str, str], *, color: str = "#1B2A49") -> None:
    """Write "th" in a `style`, which gives a state of `load_th_network` to each of R, L, A, C, B and T.

    "no pattern" and "mixture" describe a writer who varies, and no one letter can show that. The strokes that
    they affect are drawn twice, faintly, in two of the other states. A dotted line joins the feet of the h.
    The picture illustrates the features; it is nobody's handwriting.

    >>> from matplotlib.figure import Figure
    >>> style = dict(R="taller", L="retraced", A="pointed", C="lower", B="even", T="single stroke")
    >>> draw_th(Figure().subplots(), style)
    """
    variants = _variants(style)
    first, second = (_strokes(variant) for variant in variants)
    ink = np.array(to_rgb(color))
    ax.plot([-0.95, 2.75], [0, 0], color="#DDDDDD", linewidth=1, zorder=0.5)
    for foot in dict.fromkeys(_FOOT_HEIGHTS[variant["B"]] for variant in variants):
        along = np.array([-0.35, 1.8])
        x, y = _STEM + along * (_FOOT - _STEM + _SLANT * foot), along * foot
        ax.plot(x, y, ":", color="#999999", linewidth=1, zorder=0.6)
    layers = [
        ([stroke for stroke in second if stroke not in first], _PALENESS[1]),
        ([stroke for stroke in first if stroke not in second], _PALENESS[0]),
        ([stroke for stroke in first if stroke in second], 0.0),
    ]
    for strokes, paleness in layers:
        outlines = [_outline(stroke) for stroke in strokes]
        ax.add_collection(PolyCollection(outlines, facecolors=[ink + paleness * (1 - ink)], linewidths=0))
    ax.set(xlim=(-1, 2.8), ylim=(-0.6, 3.1), aspect="equal")
    ax.set_axis_off()


def _variants(style: Mapping[str, str]) -> list[dict[str, str]]:
    """Two styles with only settled states. They are equal if `style` has no others."""
    given = dict(style)
    if given.keys() != _SETTLED.keys():
        raise ValueError(f"a style needs exactly the features {list(_SETTLED)}, but got {list(given)}")
    for name, state in given.items():
        if state not in (states := [*_SETTLED[name], *_VARIANTS[name]]):
            raise unknown(f"state of {name}", state, states)
    return [{name: _VARIANTS[name].get(s, (s, s))[i] for name, s in given.items()} for i in (0, 1)]


def _strokes(style: dict[str, str]) -> list[Stroke]:
    height = _T_HEIGHTS[style["R"]]
    t = [tuple((x, y * height) for x, y in stroke) for stroke in _T_SHAPES[style["T"]]]
    t[-1] += _HOOK
    y = {"upper": 0.76 * height, "lower": 0.33 * height, "above": height + 0.24}[style["C"]]
    cross = ((-0.62, y - 0.05), (-0.1, y + 0.01), (0.5, y + 0.04))
    return [*t, cross, *_LOOPS[style["L"]], *_arch(style["A"], _FOOT_HEIGHTS[style["B"]])]


def _arch(shape: str, foot: float) -> list[Stroke]:
    top = 0.9 + foot / 2
    tail = ((_FOOT - 0.07, foot + 0.25), (_FOOT + 0.07, foot), (_FOOT + 0.45, foot + 0.2))
    if shape == "rounded":
        return [(_BASE, (1.28, 0.6 * top), (1.6, top), (1.9, top - 0.16), *tail)]
    peak = (1.7, top + 0.1)
    return [(_BASE, (1.4, 0.52 * top), peak), (peak, *tail)]


def _spline(stroke: Stroke) -> Floats:
    """Points along a smooth curve through those of the stroke: a cubic from each one to the next."""
    points = np.array(stroke)
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    slopes = np.gradient(points, np.append(0, lengths.cumsum()), axis=0)
    s = np.linspace(0, 1, 12, endpoint=False)[:, None, None]
    curve = (1 + 2 * s) * (1 - s) ** 2 * points[:-1] + s**2 * (3 - 2 * s) * points[1:]
    curve += lengths[:, None] * s * (1 - s) * ((1 - s) * slopes[:-1] - s * slopes[1:])
    return np.vstack([*curve.swapaxes(0, 1), points[-1]])


def _outline(stroke: Stroke) -> Floats:
    """The edge of a stroke's ink, as a polygon, so that the line's width scales with the picture."""
    path = _spline(stroke) @ np.array([1, _SLANT + 1j])  # slanted, as complex numbers
    heading = np.gradient(path)
    heading /= np.abs(heading)
    # Downstrokes are thick and upstrokes thin, as with a pen.
    side = 1j * heading * _NIB * (0.85 - 0.35 * heading.imag)
    cap = np.exp(-1j * np.linspace(0, np.pi, 8))
    edge = np.concatenate(
        [path + side, path[-1] + side[-1] * cap, (path - side)[::-1], path[0] - side[0] * cap]
    )
    return np.column_stack([edge.real, edge.imag])
