"""Move a widget's controls, and read its caption or its picture."""

import io
import re

import numpy as np
import PIL.Image


def caption(explorer, **values):
    explorer.set(**values)
    assert explorer.error is None, explorer.caption
    return explorer.caption


def numbers(explorer, **values):
    return _found(r"-?\d+(?:\.\d+)?", caption(explorer, **values))


def decimals(explorer, **values):
    """Only the numbers that have a decimal point."""
    return _found(r"-?\d+\.\d+", caption(explorer, **values))


def pixels(png):
    return np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def _found(pattern, text):
    return [float(number) for number in re.findall(pattern, text.replace(",", "").replace("−", "-"))]
