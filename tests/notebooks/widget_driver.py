"""Runs inside a lecture's kernel, after its last cell."""

import itertools
import json
import random
import re
import warnings

import ipywidgets
import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from pgmcourse.widgets._overflow import OVERFLOW
from pgmcourse.widgets._script_view import ScriptView

REVISITS = 6
SLACK = 1.5  # pixels


def look(explorer):
    view = explorer.children[1]
    return explorer.caption, view.shown if isinstance(view, ScriptView) else view.get_state()


def lettering(figure):
    """The words and the box of each piece of text in a figure, and whether it is upright."""
    shown = [tick for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis) for tick in ticks(axis)]
    shown += [axis.label for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis)]
    shown += [child for ax in figure.axes for child in ax.get_children()]
    for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
        shown += legend.get_texts()
    for artist in shown:
        if isinstance(artist, Text) and artist.get_visible() and artist.get_text().strip():
            yield artist.get_text(), artist.get_window_extent(), artist.get_rotation() % 90 == 0
        elif isinstance(artist, PathPatch) and artist.get_label():  # a line spelt out in outlines
            yield artist.get_label(), box_around(artist.get_transform(), artist.get_path()), True
        elif isinstance(artist, PathCollection) and artist.get_sizes().tolist() == [1]:  # stamped outlines
            for path, place in zip(artist.get_paths(), artist.get_offsets(), strict=True):
                box = box_around(figure.dpi_scale_trans, path, 1 / 72)
                yield f"outline at {place}", box.translated(*artist.axes.transData.transform(place)), True


def box_around(transform, path, scale=1):
    points = transform.transform(path.vertices[path.codes != path.CLOSEPOLY] * scale)
    return Bbox([points.min(axis=0), points.max(axis=0)])


def ticks(axis):
    low, high = sorted(axis.get_view_interval())
    for minor in (False, True):
        for place, label in zip(axis.get_ticklocs(minor=minor), axis.get_ticklabels(minor), strict=False):
            if low <= place <= high:
                yield label


def text_faults(figure):
    pieces = list(lettering(figure))
    for text, box, _ in pieces:
        if (box.min < -SLACK).any() or (box.max > figure.bbox.max + SLACK).any():
            yield f"{text!r} leaves the figure"
    # The box of slanted text is mostly empty.
    for (a, one, _), (b, other, _) in itertools.combinations([piece for piece in pieces if piece[2]], 2):
        if (np.minimum(one.max, other.max) - np.maximum(one.min, other.min) > 2 * SLACK).all():
            yield f"{a!r} overlaps {b!r}"


def dead_ends(explorer):
    """Sliders whose last step does nothing, as the other controls stand."""
    before = explorer.values
    for name, control in explorer.controls.items():
        if isinstance(control, ipywidgets.IntSlider) and not control.disabled:
            looks = []
            for value in (control.max - control.step, control.max):
                explorer.set(**before | {name: value})
                looks.append(look(explorer))
            if looks[0] == looks[1]:
                yield f"the last step of {name} changes nothing"
    explorer.set(**before)


def faults(explorer):
    start, first_look, moved, visited = explorer.values, look(explorer), set(), []
    if figure := getattr(explorer, "figure", None):
        figure.draw_without_rendering()  # the still picture left titles and legends placed for its resolution
    yield from dead_ends(explorer)
    for setting in explorer.settings():
        explorer.set(**setting)
        visited.append((explorer.values, look(explorer)))
        if explorer.error or re.search(r"\bnan\b", explorer.caption, re.I) or OVERFLOW in explorer.caption:
            yield f"{setting}: {explorer.caption}"
        if figure:
            yield from text_faults(figure)
        changed = [name for name in start if setting[name] != start[name]]
        if len(changed) == 1 and look(explorer) != first_look:
            moved.update(changed)
            if isinstance(setting[changed[0]], str | bool):
                yield from dead_ends(explorer)
    yield from (f"{name} changes nothing" for name in start.keys() - moved)
    for setting, then in [*random.Random(0).choices(visited, k=REVISITS), (start, first_look)]:
        explorer.set(**setting)
        if look(explorer) != then:
            yield "the same setting gave another picture"


def report(model_ids):
    find = ipywidgets.widget_serialization["from_json"]
    explorers = [find(f"IPY_MODEL_{model_id}", None) for model_id in model_ids]
    with warnings.catch_warnings(action="error"):
        found = [f"{each.alt} | {fault}" for each in explorers for fault in faults(each)]
    print(json.dumps(list(dict.fromkeys(found))))
