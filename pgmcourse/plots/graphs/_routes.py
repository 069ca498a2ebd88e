"""Curves from the border of one node to the border of another, around the nodes in between."""

from functools import lru_cache

import numpy as np

from .shapes import Box, Points, bounds, distance

MARGIN = 0.3  # around the nodes, so that a curve can pass outside them without moving the picture's frame
_CLEARANCE = 0.13
_SWERVES = np.array([0, 0.2, -0.2, 0.45, -0.45, 0.75, -0.75, 1.1, -1.1, 1.6, -1.6, 2.3, -2.3, 3.2, -3.2])
_NUDGES = np.linspace(-0.3, 0.3, 7)


@lru_cache(maxsize=4096)
def route(boxes: tuple[Box, ...], start: int, end: int, bend: float | None) -> Points:
    """Points along the edge between two of `boxes`. Without a `bend` it is as straight as it can be."""
    if bend is None and start > end:  # so that an edge stays in place when it is reversed
        return route(boxes, end, start, None)[::-1]
    a, b = boxes[start].centre, boxes[end].centre
    if bend is None:
        first, second = _swerve(a, b, [box for k, box in enumerate(boxes) if k not in (start, end)], boxes)
    else:
        first = second = bend * abs(b - a) ** 0.5 / 0.75
    return between(_curve(a, b, np.array(first), np.array(second), 48), boxes[start], boxes[end])


def between(points: Points, start: Box, end: Box) -> Points:
    """The part of a curve from centre to centre that lies between the two borders."""
    return _leave(_leave(points, start)[::-1], end)[::-1]


def _curve(a: complex, b: complex, first: np.ndarray, second: np.ndarray, size: int) -> Points:
    """Cubic Bézier curves whose two control points lie `first` and `second` to the right of the line."""
    t = np.linspace(0, 1, size)
    aside = 3 * t * (1 - t) * (first[..., None] * (1 - t) + second[..., None] * t)
    return a + (b - a) * (t - 1j * aside / abs(b - a))


def _swerve(a: complex, b: complex, others: list[Box], boxes: tuple[Box, ...]) -> tuple[float, float]:
    size = int(np.clip(6 * abs(b - a), 16, 80))
    line = np.linspace(a, b, size)
    if not others or (gaps := _gaps(line, others).min(axis=0)).min() > _CLEARANCE / 2:
        return 0, 0
    near = [box for box, gap in zip(others, gaps, strict=True) if gap < _SWERVES.max()]
    frame, jumped = bounds(boxes), (gaps < 0).sum()

    def best(firsts: np.ndarray, seconds: np.ndarray) -> tuple[float, float]:
        first, second = (grid.ravel() for grid in np.meshgrid(firsts, seconds))
        curves = _curve(a, b, first, second, size)
        passing = _gaps(curves, near).min(axis=1)
        cost = abs(first) + abs(second) + 0.6 * abs(first - second)
        cost += (40 * np.maximum(_CLEARANCE - passing, 0) + 100 * (passing < 0)).sum(axis=1)
        # The more nodes an edge jumps, the wider it goes if it can, so that arcs along a row stay apart.
        cost += 8 * np.maximum(0.25 * jumped - passing.min(axis=1), 0)
        cost += np.maximum(frame.distance(curves).max(axis=1) - MARGIN, 0)
        least = cost.round(6).argmin()  # rounded, so that a tie is broken the same way on every machine
        return first[least], second[least]

    first, second = best(_SWERVES, _SWERVES)
    return best(first + _NUDGES, second + _NUDGES)


def _gaps(points: Points, boxes: list[Box]) -> np.ndarray:
    """The distance from each point to each box, with the boxes on a new last axis."""
    centres, halves, corners = (np.array(column) for column in list(zip(*boxes, strict=True))[:3])
    return distance(points[..., None] - centres, halves, corners)


def _leave(points: Points, box: Box) -> Points:
    """The part of a curve from where it crosses the border of the box in which it starts."""
    outside = int(np.argmax(box.distance(points) > 0))
    step = np.linspace(points[outside - 1], points[outside], 64)
    return np.concatenate([[step[abs(box.distance(step)).argmin()]], points[outside:]])
