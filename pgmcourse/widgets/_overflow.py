"""Find dots and bars that lie outside their axes, which a reader would not notice."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle, StepPatch

from .._validation import Floats

OVERFLOW = "Some of the values lie beyond the axes."
_SLACK = 1.5  # pixels


def overflows(artists: Iterable[Artist]) -> bool:
    """Whether a dot or the end of a bar is cut off. Curves do not count, since their cut is visible."""
    for artist in artists:
        if artist.axes is not None and artist.get_clip_on() and len(points := _marks(artist)):
            pixels, box = artist.axes.transData.transform(points), artist.axes.bbox.padded(_SLACK)
            if ((pixels < box.min) | (pixels > box.max)).any():
                return True
    return False


def _marks(artist: Artist) -> Floats:
    """The centres of an artist's dots, or the ends of its bars, in data coordinates."""
    data = artist.axes.transData if artist.axes else None
    match artist:
        case Line2D() if artist.get_marker() not in ("None", "none", "") and artist.get_transform() is data:
            return np.asarray(artist.get_xydata())
        case PathCollection() if artist.get_offset_transform() is data:
            return np.asarray(artist.get_offsets())
        case LineCollection() if artist.get_transform() is data:
            return np.reshape([line[-1] for line in artist.get_segments() if len(line)], (-1, 2))
        case Rectangle() if artist.get_data_transform() is data:
            return artist.get_corners()[2:3]
        case StepPatch() if artist.orientation == "vertical":
            heights, edges, _ = artist.get_data()
            return np.column_stack([(edges[1:] + edges[:-1]) / 2, heights])
    return np.empty((0, 2))
