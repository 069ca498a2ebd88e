"""Labelled controls, and the values that each can take."""

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import ipywidgets
import numpy as np
import traitlets
from matplotlib import font_manager

from ..plots.lettering import text_width

Control: TypeAlias = ipywidgets.ValueWidget

# Awkward input that the tests type into every text box and number box.
_AWKWARD_TEXTS = (
    "",
    "?!",
    "qzxv",
    r"$\frac{ <b>&amp; $5",
    "你好 नमस्ते مرحبا 🙂",
    "w" * 500,
    "and so on\n" * 2000,
)
_AWKWARD_NUMBERS = ("", "0.25", "1/3", "1/0", "-1", "0,5", "1e308", "1e-320", "1e999", "nan", "<b>$x$")
_LONGEST_DESCRIPTION = 150
_ORDINARY_LETTER = 0.68  # its width, as a share of the font's size
# In pixels. A longer label first takes room from its control, and then makes the whole wider.
_LABEL_FONT, _LABEL, _LEAST_CONTROL, _WHOLE = 13, 130, 220, 390


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Control:
    """A slider. It gives integers if `low`, `high`, `value` and `step` are all integers.

    >>> slider("rate θ", 0, 1, value=0.3, step=0.1).value
    0.3
    """
    if all(isinstance(number, int | np.integer) for number in (low, high, value, step)):
        return ipywidgets.IntSlider(value, min=low, max=high, step=step, **_labelled(label))
    decimals = max(len(_number(number).partition(".")[2]) for number in (low, high, value, step))
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f".{decimals}f", **_labelled(label)
    )


def slider_up_to(label: str, low: int, top: Callable[[Any], int], source: Control, value: int) -> Control:
    """A slider that ends at `top(source.value)`. It is disabled while that leaves nothing to choose."""
    control = ipywidgets.IntSlider(value, min=low, max=max(low, value), **_labelled(label))

    def follow(_change: object = None) -> None:
        control.max = max(low, top(source.value))
        control.disabled = control.max == low

    follow()
    source.observe(follow, "value")
    return control


def log_slider(label: str, low: float, high: float, value: float) -> Control:
    """A slider through round numbers (1, 2, 3, 5, 7, 10, 20, ...), which are integers from 1 upwards.

    >>> list(log_slider("views", 1, 20, value=5).options)  # doctest: +ELLIPSIS
    [...7...10...20...]
    """
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    rounds = {float(f"{digit}e{power}") for power in decades for digit in (1, 2, 3, 5, 7)}
    stops = sorted({stop for stop in rounds if low < stop < high} | {low, high, value})
    options = [(_number(stop), int(stop) if stop == int(stop) else stop) for stop in stops]
    return ipywidgets.SelectionSlider(options=options, value=value, **_labelled(label))


def choice(label: str, options: Iterable[Any], value: Any = None, *, ordered: bool = False) -> Control:
    """A drop-down list or, if the options are `ordered`, a slider that steps through them.

    >>> choice("sample size N", [10, 100, 1000], value=100, ordered=True).value
    100
    """
    listed = list(options)
    kind = ipywidgets.SelectionSlider if ordered else ipywidgets.Dropdown
    return kind(options=listed, value=listed[0] if value is None else value, **_labelled(label))


def toggle(label: str, value: bool = False) -> Control:
    """A check box.

    >>> toggle("show the prior").value
    False
    """
    return ipywidgets.Checkbox(value, **_labelled(label))


class _TextBox(ipywidgets.Textarea):
    examples: tuple[str, ...] = ()


def text_box(label: str, value: str, examples: Iterable[str] = ()) -> Control:
    """A box to type in. Slides and tests show its first `value`, and then the `examples`.

    >>> text_box("your message", "Free money", examples=["Lunch?"]).value
    'Free money'
    """
    box = _TextBox(value, rows=2, **_labelled(label) | {"layout": {"width": "780px", "max_width": "98%"}})
    box.examples = tuple(dict.fromkeys([value, *examples]))
    return box


class _NumberBox(ipywidgets.Text):
    value = traitlets.CUnicode().tag(sync=True)


def number_box(name: str, value: float) -> Control:
    """A box for a decimal or a fraction, which gives any other text as it is.

    ipywidgets' own boxes drop keys and clamp values, so that 0.5 can become 5.
    """
    return _NumberBox(value, tooltip=name, layout={"width": "80px"})


def _typed_number(text: str) -> float | str:
    above, slash, below = text.replace("−", "-").partition("/")
    try:
        number = float(above) / float(below if slash else 1)
    except (ValueError, ZeroDivisionError):
        return text
    if not math.isfinite(number):
        return text
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def drawable(text: str, limit: int) -> str:
    """Typed text as one line of at most `limit` characters, with □ for any that the figures' font lacks.

    Wide letters are cut sooner, so that the line needs no more room than ordinary text.

    >>> drawable("two\\nlines of text", 10), drawable("W" * 10, 10)
    ('two lines…', 'WWWWW…')
    """
    line = " ".join(text.split())
    line = line if len(line) <= limit else line[: limit - 1] + "…"
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    line = "".join(letter if font.get_char_index(ord(letter)) else "□" for letter in line)
    while len(line) > 2 and text_width(line, 1) > limit * _ORDINARY_LETTER:
        line = line[:-2] + "…"
    return line


def _labelled(label: str) -> dict[str, Any]:
    # Measured in the figures' font, which is as wide as any that a browser picks for a label.
    room = max(_LABEL, math.ceil(text_width(drawable(label, _LONGEST_DESCRIPTION), _LABEL_FONT)) + 4)
    layout = {"width": f"{max(_WHOLE, room + _LEAST_CONTROL)}px"}
    return {"description": label, "style": {"description_width": f"{room}px"}, "layout": layout}


def sweep(control: Control, limit: int) -> list[Any]:
    """Up to `limit` values that `control` can take, evenly spread and with both ends among them."""
    if isinstance(control.value, bool):
        return [False, True]
    if isinstance(control, _TextBox):
        return [control.examples[position] for position in _spread(len(control.examples), limit)]
    if hasattr(control, "options"):
        values = _option_values(control)
        return [values[position] for position in _spread(len(values), limit)]
    if isinstance(control, _NumberBox):
        return [0, 100]
    if not hasattr(control, "max"):
        return [control.value]
    last = round((control.max - control.min) / control.step)
    return [min(round(control.min + k * control.step, 12), control.max) for k in _spread(last + 1, limit)]


def sweep_through_value(control: Control, limit: int) -> list[Any]:
    """Like `sweep`, with the present value among them: in place of its nearest, if there is no room."""
    values, present = sweep(control, limit), control.value
    if present in values:
        return values
    if isinstance(control, _TextBox):
        return [present, *values][:limit]
    place = _option_values(control).index if hasattr(control, "options") else float
    if len(values) == limit:
        values.remove(min(values[1:-1], key=lambda value: abs(place(value) - place(present))))
    return sorted([*values, present], key=place)


def trials(control: Control, limit: int) -> list[Any]:
    """The values that a test gives `control`: a few along a range, or up to `limit` from a list."""
    if isinstance(control, _TextBox):
        return [*sweep(control, limit), *_AWKWARD_TEXTS]
    if isinstance(control, _NumberBox):
        return list(_AWKWARD_NUMBERS)
    return sweep(control, limit if hasattr(control, "options") else 4)


def allowed(control: Control, value: Any, name: str) -> Any:
    if hasattr(control, "options") and value not in (values := _option_values(control)):
        raise ValueError(f"{name} must be one of {values}, but got {value!r}")
    return value


def reading(control: Control) -> Any:
    """A control's value as `draw` gets it: typed numbers are parsed, and a slider's value is rounded."""
    if isinstance(control, _NumberBox):
        return _typed_number(control.value)
    if isinstance(control, ipywidgets.FloatSlider) and control.step:
        # A browser adds up a slider's steps, and sends 0.30000000000000004 for 0.3.
        return round(control.value, 10 - math.floor(math.log10(control.step))) + 0.0
    return control.value


def _option_values(control: Control) -> list[Any]:
    return [option[1] if isinstance(option, tuple) else option for option in control.options]


def _spread(count: int, limit: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, limit)).round().astype(int).tolist()


def describe(control: Control) -> str:
    """A control's label and value, for a picture that has no controls."""
    value = reading(control)
    if hasattr(control, "options") and isinstance(option := control.options[control.index], tuple):
        value = option[0]
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, float):
        value = _number(value)
    elif isinstance(control, _TextBox):
        value = drawable(value, _LONGEST_DESCRIPTION)
    return f"{control.description}: {value}"


def _number(value: float) -> str:
    """Without an exponent, and to 12 significant digits, so that a tiny value is not shown as 0."""
    decimals = max(11 - math.floor(math.log10(abs(value))), 1) if value and math.isfinite(value) else 1
    return f"{value:z,.{decimals}f}".rstrip("0").rstrip(".")
