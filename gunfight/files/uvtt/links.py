"""Links: the lines between the centers of neighboring squares, and where the drawing crosses them.

Square (x, y) is cell (2x + 1, 2y + 1), and a link is known by the cell between its two squares.
"""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np

from gunfight.files.uvtt.outlines import Point, covered, may_hold, within
from gunfight.files.uvtt.reading import Drawing, Segment
from gunfight.grid.board import cells_of
from gunfight.grid.terrain import NEIGHBORS, Cell

_CENTER = 0.50013 + 0.50007j
"""A square's center, set a little off so that a wall drawn through the true center falls on one side of it."""
_STEPS_ASIDE = np.outer(np.arange(0.025, 0.4, 0.02), [1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j]).ravel()
"""The moves that are tried to get a center out of a thick wall, the shortest first."""
_CLEARANCE = 0.1
_OVERLAP = 0.04
"""Segments are lengthened by this much, to close the cracks between them."""


class Links:
    def __init__(self, drawing: Drawing) -> None:
        self._width, self._height = 2 * drawing.width + 1, 2 * drawing.height + 1
        moved = _moved_centers(drawing)
        ends = {}  # A link is "bent" when one of its two centers has been moved.
        for (x, y), center in moved.items():
            for dx, dy in NEIGHBORS[:4]:
                other = moved.get((x + dx, y + dy), complex(x + dx, y + dy) + _CENTER)
                ends[2 * x + 1 + dx, 2 * y + 1 + dy] = center, other
        self._bent = ends
        self._bent_cells = list(ends)
        self._bent_ends = np.array(list(ends.values()), complex).reshape(-1, 2)

    def crossed_by(self, segment: Segment) -> Iterator[tuple[Cell, Point]]:
        """Yield each link that the segment crosses, with the point at which it does."""
        start, end = lengthened(segment)
        for (x, y), at in _straight_crossings(start - _CENTER, end - _CENTER):
            if 0 <= x < self._width and 0 <= y < self._height and (x, y) not in self._bent:
                yield (x, y), at + _CENTER
        if self._bent:
            yield from self._bent_crossings(start, end)

    def _bent_crossings(self, start: Point, end: Point) -> Iterator[tuple[Cell, Point]]:
        # Measured so that the segment runs from 0 to 1 along the real axis.
        one, other = ((self._bent_ends - start) / (end - start)).T
        for index in np.flatnonzero((one.imag > 0) != (other.imag > 0)):
            a, b = complex(one[index]), complex(other[index])
            along = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
            if 0 <= along <= 1:
                yield self._bent_cells[index], start + along * (end - start)


def lengthened(segment: Segment) -> Segment:
    start, end = segment
    overlap = _OVERLAP * (end - start) / abs(end - start)
    return start - overlap, end + overlap


def _straight_crossings(start: Point, end: Point) -> Iterator[tuple[Cell, Point]]:
    """Yield the links crossed along rows of centers, then along columns. Here the centers are at whole numbers."""
    for turned in False, True:
        a, b = (complex(point.imag, point.real) if turned else point for point in (start, end))
        for line in range(ceil(min(a.imag, b.imag)), ceil(max(a.imag, b.imag))):
            along = a.real + (line - a.imag) * (b.real - a.real) / (b.imag - a.imag)
            x, y = 2 * floor(along) + 2, 2 * line + 1
            yield ((y, x), complex(line, along)) if turned else ((x, y), complex(along, line))


def _moved_centers(drawing: Drawing) -> dict[Cell, Point]:
    """Move each center that is inside a thick wall out by the nearer face, so its square is floor on that side."""
    buried = np.zeros((drawing.height, drawing.width), bool)
    for outline in drawing.thick_walls:
        buried |= covered(outline, buried.shape, 1, _CENTER)
    squares = list(cells_of(buried))
    centers = np.array([complex(*square) + _CENTER for square in squares], complex)
    places = centers[:, None] + _STEPS_ASIDE
    is_free = np.ones(places.shape, bool)
    for outline in drawing.thick_walls:
        near = may_hold(outline, centers, 0.5)
        is_free[near] &= ~within(outline, places[near])
    steps = _STEPS_ASIDE[is_free.argmax(axis=1)]
    moved = centers + steps + _CLEARANCE * steps / abs(steps)
    return {square: complex(moved[n]) for n, square in enumerate(squares) if is_free[n].any()}
