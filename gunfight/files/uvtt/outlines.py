"""Closed outlines. Most are furniture, but some programs draw the walls themselves as thin ones."""

from itertools import pairwise
from math import sqrt

import numpy as np
from numpy.typing import NDArray

Point = complex
Outline = list[Point]

THICKEST_WALL = 0.5
"""In squares."""
_SHORTEST_WALL = 2


def walls_and_furniture(outlines: list[Outline]) -> tuple[list[Outline], list[Outline]]:
    """Sort outlines into walls and furniture.

    The ring between two outlines that run side by side is a wall. Thin outlines are walls too, provided that there
    is such a ring or that one of them is as long as a wall.
    """
    thin = [outline for outline in outlines if _thickness(outline) <= THICKEST_WALL + 1e-6]
    rings, furniture = _paired([outline for outline in outlines if _thickness(outline) > THICKEST_WALL + 1e-6])
    if rings or any(_perimeter(outline) >= 2 * _SHORTEST_WALL for outline in thin):
        return thin + rings, furniture
    return [], outlines


def edges_of(outline: Outline) -> list[tuple[Point, Point]]:
    return list(pairwise([*outline, outline[0]]))


def within(outline: Outline, points: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """A point is inside when a line from it, to the right, crosses an odd number of edges."""
    inside = np.zeros(points.shape, bool)
    for start, end in edges_of(outline):
        if start.imag != end.imag:
            is_level = (start.imag > points.imag) != (end.imag > points.imag)
            crossing = start.real + (points.imag - start.imag) * (end.real - start.real) / (end.imag - start.imag)
            inside ^= is_level & (points.real < crossing)
    return inside


def may_hold(outline: Outline, points: NDArray[np.complex128], margin: float) -> NDArray[np.bool_]:
    """Say which points are within `margin` of the outline's bounding box, as a quick test before `within`."""
    left, top, right, bottom = _box(outline)
    xs, ys = points.real, points.imag
    return (xs >= left - margin) & (xs <= right + margin) & (ys >= top - margin) & (ys <= bottom + margin)


def covered(outline: Outline, shape: tuple[int, ...], scale: int, offset: Point = 0) -> NDArray[np.bool_]:
    """Return a mask, indexed [y, x], of the grid points inside. It has `scale` points a square, from `offset`."""
    left, top, right, bottom = (max(0, int(scale * side)) for side in _box(outline))
    inside = np.zeros(shape, bool)
    part = inside[top : bottom + 1, left : right + 1]
    y, x = np.indices(part.shape)
    part[:] = within(outline, np.asarray((x + left + 1j * (y + top)) / scale + offset))
    return inside


def _paired(outlines: list[Outline]) -> tuple[list[Outline], list[Outline]]:
    """Join each outline to one that runs just inside it. Returns those rings, and the outlines left over."""
    rings, left_over = [], []
    unpaired = sorted(outlines, key=_area)
    boxes = np.array([_box(outline) for outline in unpaired]).reshape(-1, 4)
    is_used = np.zeros(len(unpaired), bool)
    for index in reversed(range(len(unpaired))):
        if is_used[index]:
            continue
        outer = unpaired[index]
        margins = (boxes[:index] - boxes[index]) * (1, 1, -1, -1)
        is_lining = ((margins > 0) & (margins <= THICKEST_WALL + 1e-6)).all(axis=1) & ~is_used[:index]
        if is_lining.any() and _area(unpaired[lining := int(is_lining.argmax())]) >= _SHORTEST_WALL**2:
            is_used[lining] = True
            # Going over to the inner one and back again adds nothing to what is enclosed.
            inner = unpaired[lining]
            distances = [abs(point - outer[0]) for point in inner]
            nearest = distances.index(min(distances))
            rings.append([*outer, outer[0], *inner[nearest:], *inner[: nearest + 1]])
        else:
            left_over.append(outer)
    return rings, left_over


def _box(outline: Outline) -> tuple[float, float, float, float]:
    xs, ys = [point.real for point in outline], [point.imag for point in outline]
    return min(xs), min(ys), max(xs), max(ys)


def _perimeter(outline: Outline) -> float:
    return sum(abs(end - start) for start, end in edges_of(outline))


def _area(outline: Outline) -> float:
    return abs(sum(start.real * end.imag - end.real * start.imag for start, end in edges_of(outline))) / 2


def _thickness(outline: Outline) -> float:
    """The short side of a rectangle with the same area and perimeter, which holds for a wall that bends too."""
    mean_side = _perimeter(outline) / 4
    return mean_side - sqrt(max(0, mean_side**2 - _area(outline)))
