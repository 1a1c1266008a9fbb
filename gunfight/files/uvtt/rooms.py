"""What a drawing joins and what it keeps apart, found on a picture of it that is finer than the squares."""

import numpy as np
from numpy.typing import NDArray

from gunfight.files.uvtt.links import lengthened
from gunfight.files.uvtt.outlines import covered
from gunfight.files.uvtt.reading import Drawing
from gunfight.files.uvtt.tracing import DOOR, FLOOR, WALL, WINDOW, Glyphs
from gunfight.grid.board import Mask

Numbers = NDArray[np.int64]
"""Places with the same number are joined, and 0 is a barrier. Indexed [y, x]."""

DOTS = 5
"""How many dots of the picture there are along the side of a square, which makes one for each foot."""
CENTERS = np.s_[DOTS // 2 :: DOTS, DOTS // 2 :: DOTS]

WALLS = (WALL,)
WALLS_AND_PORTALS = WALL, DOOR, WINDOW


def picture_of(drawing: Drawing) -> Glyphs:
    picture = np.full((DOTS * drawing.height, DOTS * drawing.width), FLOOR)
    # Walls come last, or the end of a door that abuts one would make a way through it.
    for glyph, segments in (WINDOW, drawing.windows), (DOOR, drawing.doors), (WALL, drawing.walls):
        for start, end in map(lengthened, segments):
            points = DOTS * np.linspace(start, end, 2 + int(3 * DOTS * abs(end - start)))
            xs, ys = np.floor(points.real).astype(int), np.floor(points.imag).astype(int)
            on = (xs >= 0) & (xs < picture.shape[1]) & (ys >= 0) & (ys < picture.shape[0])
            picture[ys[on], xs[on]] = glyph
    for outline in drawing.thick_walls:
        picture[covered(outline, picture.shape, DOTS, (0.5 + 0.5j) / DOTS)] = WALL
    return picture


def joined_squares(glyphs: Glyphs, barriers: tuple[str, ...]) -> Numbers:
    """Number the squares so that joined ones match. Corner cells are ignored, since only links join squares."""
    passable = ~np.isin(glyphs, barriers)
    passable[::2, ::2] = False
    return _numbered(passable)[1::2, 1::2]


def joined_in_drawing(traced: Glyphs, picture: Glyphs, barriers: tuple[str, ...]) -> tuple[Numbers, Numbers]:
    """Number the squares and the dots, as joined if either the tracing or the picture finds a way between them."""
    dots = _numbered(~np.isin(picture, barriers))
    squares = joined_squares(traced, barriers) + dots.max()
    merged = np.arange(squares.max() + 1)
    for of_square, of_dot in sorted(set(zip(squares.flat, dots[CENTERS].flat, strict=True))):
        if of_dot:
            merged[merged == merged[of_square]] = merged[of_dot]
    return merged[squares], merged[dots]


def leaks(widened: Glyphs, traced: Glyphs, picture: Glyphs, taken: Mask) -> bool:
    """Whether it joins what the drawing keeps apart, with the doors and windows either shut or open.

    The `taken` squares have been given to a passage, so where their centers lie no longer matters.
    """
    for barriers in WALLS_AND_PORTALS, WALLS:
        now = joined_squares(widened, barriers)[~taken]
        drawn = joined_in_drawing(traced, picture, barriers)[0][~taken]
        if len(set(zip(now.tolist(), drawn.tolist(), strict=True))) > len(set(now.tolist())):
            return True
    return False


def _numbered(passable: Mask) -> Numbers:
    """A flood fill from each place in turn, on a flat list with a border of barriers."""
    padded = np.pad(passable, 1)
    width = padded.shape[1]
    unmet = padded.ravel().tolist()
    numbers = np.zeros(padded.size, np.int64)
    count = 0
    for first in np.flatnonzero(padded).tolist():
        if unmet[first]:
            unmet[first] = False
            found = [first]
            for place in found:
                for step in place - 1, place + 1, place - width, place + width:
                    if unmet[step]:
                        unmet[step] = False
                        found.append(step)
            count += 1
            numbers[found] = count
    return numbers.reshape(padded.shape)[1:-1, 1:-1]
