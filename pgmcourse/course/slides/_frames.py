"""Pack a widget's frames for a deck."""

import base64
import io
from typing import Any

import numpy as np
import PIL.Image

from ...widgets import Frame


def packed_frames(frames: list[Frame], still: bytes) -> dict[str, Any] | None:
    """The frames' `labels`, their `pictures` in one size, and `start`, the place of `still` among them."""
    if len(frames) < 2:
        return None
    labels, pngs = [frame.label for frame in frames], [frame.png for frame in frames]
    if still not in pngs:  # as when a cell clicks on a graph before showing it
        labels, pngs = ["at first", *labels], [still, *pngs]
    pictures = [np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGB")) for png in pngs]
    height, width, _ = np.max([picture.shape for picture in pictures], axis=0)
    packed = [_webp(_extended(picture, height, width)) for picture in pictures]
    return {"labels": labels, "pictures": packed, "start": pngs.index(still)}


def _extended(picture: np.ndarray, height: int, width: int) -> np.ndarray:
    """A short footer grows downwards in its own colour, so that the figure above it stays where it is."""
    whole = np.full((height, width, 3), picture[-1, -1])
    whole[: picture.shape[0], : picture.shape[1]] = picture
    return whole


def _webp(picture: np.ndarray) -> str:
    # On plots, lossless WebP is smaller than lossy at quality 90. Greater effort gains nothing.
    file = io.BytesIO()
    PIL.Image.fromarray(picture).save(file, format="webp", lossless=True, method=1, quality=25)
    return base64.b64encode(file.getvalue()).decode("ascii")
