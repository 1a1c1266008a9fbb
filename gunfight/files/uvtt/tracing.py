"""Turns thin walls into cells half a square wide. A cell is a square, a link between two, or a corner."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gunfight.files.uvtt.links import Links
from gunfight.files.uvtt.outlines import THICKEST_WALL, Outline, Point, covered
from gunfight.files.uvtt.reading import Drawing, Segment
from gunfight.grid.terrain import NEIGHBORS, Cell

Glyphs = NDArray[np.str_]
"""Indexed [y, x]."""

FLOOR, WALL, DOOR, WINDOW, CRATE = '.#+"o'

_SAME_PLACE = 0.15


def trace(drawing: Drawing) -> tuple[Glyphs, dict[Cell, Segment]]:
    """A link is a wall, door or window when one crosses it. Also returns the portal that each opening came from."""
    glyphs = np.full((2 * drawing.height + 1, 2 * drawing.width + 1), FLOOR)
    links = Links(drawing)
    walled: dict[Cell, list[Point]] = {}
    for wall in drawing.walls:
        for (x, y), at in links.crossed_by(wall):
            walled.setdefault((x, y), []).append(at)
            glyphs[y, x] = WALL
    openings = {}
    near = _SAME_PLACE + (THICKEST_WALL if drawing.thick_walls else 0)
    for glyph, portals in (WINDOW, drawing.windows), (DOOR, drawing.doors):
        for portal in portals:
            # A portal replaces a wall that it lies on, but not another one behind it.
            opened = [
                link
                for link, at in links.crossed_by(portal)
                if all(abs(at - wall) < near for wall in walled.get(link, ()))
            ]
            for x, y in opened or _nearest_wall(portal, walled):
                glyphs[y, x] = glyph
                openings[x, y] = portal
    return glyphs, openings


def fill_corners(glyphs: Glyphs, openings: dict[Cell, Segment]) -> None:
    """A corner is a wall when anything is beside it, unless it is in the middle of a wide door or window."""
    solid = np.pad(glyphs != FLOOR, 1)
    beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    glyphs[::2, ::2] = np.where(beside[::2, ::2], WALL, FLOOR)
    height, width = glyphs.shape
    for link_x, link_y in openings:
        for x, y in _neighbors(link_x, link_y):
            if x % 2 == y % 2 == 0 and 0 <= x < width and 0 <= y < height:
                links = [(a, b) for a, b in _neighbors(x, y) if solid[b + 1, a + 1]]
                kinds = {str(glyphs[b, a]) for a, b in links}
                if kinds in ({DOOR}, {WINDOW}) and _are_one_opening([openings.get(link) for link in links]):
                    glyphs[y, x] = kinds.pop()


def furnish(glyphs: Glyphs, outline: Outline) -> bool:
    """Fill an outline with crates, which can be climbed and so seal nothing. Returns whether any fitted."""
    inside = covered(outline, glyphs.shape, 2)
    inside[inside] = glyphs[inside] == FLOOR
    glyphs[inside] = CRATE
    return bool(inside.any())


def _neighbors(x: int, y: int) -> list[Cell]:
    return [(x + dx, y + dy) for dx, dy in NEIGHBORS[:4]]


def _are_one_opening(portals: list[Segment | None]) -> bool:
    """Say whether these are all one portal, or portals that touch, as the leaves of a double door often do."""
    return len(portals) > 1 and all(
        one and other and min(abs(a - b) for a in one for b in other) < _SAME_PLACE
        for one, other in combinations(portals, 2)
    )


def _nearest_wall(portal: Segment, walled: dict[Cell, list[Point]]) -> list[Cell]:
    """Find a link for a portal too narrow to cross one: the nearest that a single wall crosses, running its way."""
    start, end = portal
    middle = start + end  # In cells, which are half squares.
    run = end - start
    upright = abs(run.imag) > abs(run.real)
    x, y = round(middle.real), round(middle.imag)
    near = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    links = [link for link in near if link[1] % 2 == upright and len(walled.get(link, ())) == 1]
    return sorted(links, key=lambda link: abs(complex(*link) - middle))[:1]
