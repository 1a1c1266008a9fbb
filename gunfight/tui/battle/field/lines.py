"""Straight lines across the map: of fire, of aim, and of shots that have been fired."""

from collections.abc import Iterable
from functools import lru_cache
from math import floor

from gunfight.data.record import Record
from gunfight.grid.terrain import Cell
from gunfight.tui.parts.map_view import Marks
from gunfight.tui.parts.sprites import Sprite, Tile, Zoom

_HEAVY = {"─": "━", "│": "┃"}


class Stroke(Record):
    ink: str
    glyph: str = ""
    """Left out, the glyph follows the line's slope."""
    broken: bool = False
    """It leaves gaps, so the marks under it still show."""


def line_marks(start: Cell, end: Cell, cells: Iterable[Cell], stroke: Stroke) -> Marks:
    """The line from the middle of `start` through the middle of `end`, where it crosses these cells."""
    run, rise = end[0] - start[0], end[1] - start[1]
    if not run and not rise:
        return {}
    return {(x, y): _piece(run, rise, (x - start[0], y - start[1]), stroke) for x, y in cells}


def short_of(end: Cell, path: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return path[: path.index(end)] if end in path else path


@lru_cache(maxsize=2048)
def _piece(run: int, rise: int, cell: Cell, stroke: Stroke) -> Tile:
    """`cell` is counted from the line's start."""
    is_level = abs(run) >= 2 * abs(rise)
    glyph = stroke.glyph or ("─" if is_level else "│" if abs(rise) >= 2 * abs(run) else "╲" if run * rise > 0 else "╱")

    def drawing(zoom: Zoom) -> list[str]:
        if zoom.lines == 1:
            if stroke.broken:
                return [" " + glyph]
            return [glyph * zoom.columns if glyph == "─" else glyph.center(zoom.columns)]
        mark = glyph if stroke.broken else _HEAVY.get(glyph, glyph)
        crossed = _crossed(run, rise, cell, zoom, by_column=is_level)
        if stroke.broken and is_level:
            crossed = {(x, y) for x, y in crossed if (cell[0] * zoom.columns + x) % 2}
        return ["".join(mark if (x, y) in crossed else " " for x in range(zoom.columns)) for y in range(zoom.lines)]

    return (Sprite(drawing, stroke.ink),)


def _crossed(run: int, rise: int, cell: Cell, zoom: Zoom, *, by_column: bool) -> set[tuple[int, int]]:
    """The line's place in each column of the cell, or in each of its lines. Some may be outside the cell."""
    if by_column:
        return set(enumerate(_across(rise / run, cell[0], cell[1], zoom.columns, zoom.lines)))
    return {(x, y) for y, x in enumerate(_across(run / rise, cell[1], cell[0], zoom.lines, zoom.columns))}


def _across(slope: float, along: int, aside: int, length: int, breadth: int) -> list[int]:
    """For each of a cell's `length` places along the line, which of its `breadth` places the line is in."""
    # A line along the very middle of a cell keeps to the upper or left half, as the floor's dots do.
    middles = (along + (place + 0.5) / length - 0.5 for place in range(length))
    return [floor((middle * slope - aside + 0.499) * breadth) for middle in middles]
