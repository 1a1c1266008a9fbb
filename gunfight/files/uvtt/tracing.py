"""Thin walls into cells of half a square. Square (x, y) is cell (2x + 1, 2y + 1), and a link lies between two."""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from gunfight.files.uvtt.reading import Drawing, Point, Segment
from gunfight.grid.terrain import Cell

Glyphs = NDArray[np.str_]
"""Indexed [y, x]."""

FLOOR, WALL, DOOR, WINDOW, CRATE = '.#+"o'

_OFF_CENTER = 0.50013 + 0.50007j
"""Walls are often drawn through the very centers of squares, and must count as on one side or the other."""
_OVERLAP = 0.04
"""Segments are lengthened by this much, to close the cracks between them."""
_SAME_PLACE = 0.15


def trace(drawing: Drawing) -> Glyphs:
    """A link is a wall, door or window when one crosses the line between the centers of its squares."""
    glyphs = np.full((2 * drawing.height + 1, 2 * drawing.width + 1), FLOOR)
    walled: dict[Cell, list[Point]] = {}
    for wall in drawing.walls:
        for link, at in _crossed(wall, glyphs):
            walled.setdefault(link, []).append(at)
            glyphs[link[::-1]] = WALL
    for glyph, portals in (WINDOW, drawing.windows), (DOOR, drawing.doors):
        for portal in portals:
            # A portal replaces a wall that it lies on, but not another one behind it.
            links = [
                link
                for link, at in _crossed(portal, glyphs)
                if all(abs(at - wall) < _SAME_PLACE for wall in walled.get(link, ()))
            ]
            for x, y in links or _nearest_wall(portal, walled):
                glyphs[y, x] = glyph
    return glyphs


def fill_corners(glyphs: Glyphs) -> None:
    solid = np.pad(glyphs != FLOOR, 1)
    beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    glyphs[::2, ::2] = np.where(beside[::2, ::2], WALL, FLOOR)


def furnish(glyphs: Glyphs, outline: list[Point]) -> bool:
    """Crates, which can be climbed, and so seal nothing. Returns whether the outline was large enough for any."""
    xs, ys = [2 * point.real for point in outline], [2 * point.imag for point in outline]
    left, top = max(0, floor(min(xs))), max(0, floor(min(ys)))
    part = glyphs[top : max(0, ceil(max(ys)) + 1), left : max(0, ceil(max(xs)) + 1)]
    y, x = np.indices(part.shape)
    inside = np.zeros(part.shape, bool)
    for x1, y1, x2, y2 in zip(xs, ys, xs[1:] + xs[:1], ys[1:] + ys[:1], strict=True):
        if y1 != y2:
            inside ^= ((y1 > y + top) != (y2 > y + top)) & (x + left < x1 + (y + top - y1) * (x2 - x1) / (y2 - y1))
    inside &= part == FLOOR
    part[inside] = CRATE
    return bool(inside.any())


def lengthened(segment: Segment) -> Segment:
    start, end = segment
    overlap = _OVERLAP * (end - start) / abs(end - start)
    return start - overlap, end + overlap


def _crossed(segment: Segment, glyphs: Glyphs) -> Iterator[tuple[Cell, Point]]:
    """Where it crosses each row of centers, and then each column."""
    start, end = (point - _OFF_CENTER for point in lengthened(segment))
    for turned in False, True:
        a, b = (complex(point.imag, point.real) if turned else point for point in (start, end))
        for line in range(ceil(min(a.imag, b.imag)), ceil(max(a.imag, b.imag))):
            along = a.real + (line - a.imag) * (b.real - a.real) / (b.imag - a.imag)
            link, at = (2 * floor(along) + 2, 2 * line + 1), complex(along, line)
            x, y = link[::-1] if turned else link
            if 0 <= x < glyphs.shape[1] and 0 <= y < glyphs.shape[0]:
                yield (x, y), at


def _nearest_wall(portal: Segment, walled: dict[Cell, list[Point]]) -> list[Cell]:
    """For a portal too narrow to cross any link: one that a single wall, running its way, crosses near it."""
    middle, run = portal[0] + portal[1], portal[1] - portal[0]
    upright = abs(run.imag) > abs(run.real)
    x, y = round(middle.real), round(middle.imag)
    near = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    links = [link for link in near if link[1] % 2 == upright and len(walled.get(link, ())) == 1]
    return sorted(links, key=lambda link: abs(complex(*link) - middle))[:1]
