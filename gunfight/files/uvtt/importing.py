"""A Universal VTT file as a map that can be played at once."""

from pathlib import Path

import numpy as np

from gunfight.data.errors import FileMistake
from gunfight.data.record import Record
from gunfight.files.content.maps import Map
from gunfight.files.disk.kinds import title_of
from gunfight.files.uvtt.passages import Widened, widen
from gunfight.files.uvtt.reading import read_drawing
from gunfight.files.uvtt.tracing import DOOR, FLOOR, WALL, WINDOW, Glyphs, fill_corners, furnish, trace
from gunfight.grid.board import Board, Mask, board_of, cells_of
from gunfight.grid.paths import regions, walking_inches
from gunfight.grid.rooms import rooms_at
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE, TERRAIN, Cell

MATERIALS = {
    terrain.name.removesuffix(" wall"): glyph
    for glyph, terrain in TERRAIN.items()
    if terrain.wall and terrain.opaque and terrain.walk == "no"
}

_CELL_INCHES = 30
_SQUAD = 4
_FEWEST_SQUARES = 2 * _SQUAD + 1


class Imported(Record):
    map: Map
    notes: list[str]


def import_map(path: Path, material: str = "stone") -> Imported:
    drawing = read_drawing(path)
    traced, openings = trace(drawing)
    widened = widen(traced, drawing) if drawing.walls else Widened(traced, 0, leaks=False)
    glyphs = traced if widened.leaks else widened.glyphs
    fill_corners(glyphs, openings)
    furnished = sum(furnish(glyphs, outline) for outline in drawing.objects)
    cut_off = _deploy(glyphs, path)
    fate_of_passages = "left shut lest they breach a wall" if widened.leaks else "widened"
    counts = {
        "Doors": len(drawing.doors),
        "Windows, or open doors, which the format cannot tell apart": len(drawing.windows),
        "Objects, made crates": furnished,
        "Thin objects, made walls": len(drawing.thick_walls),
        f"Narrow passages, {fate_of_passages}": widened.passages,
        "Squares that the sides cannot walk to": cut_off,
        "Left out, objects too small for a cell or off the map": len(drawing.objects) - furnished,
        "Left out, walls and portals beyond the map's edge": drawing.cropped,
        "Left out, lights": drawing.lights,
    }
    notes = ["It has no walls, so it is open ground."] if not drawing.walls else []
    notes += [*(f"{what}: {count}." for what, count in counts.items() if count), "Left out, the picture."]
    return Imported(Map(title_of(path), _board(np.where(glyphs == WALL, MATERIALS[material], glyphs))), notes)


def _board(glyphs: Glyphs) -> Board:
    return board_of(tuple(map("".join, glyphs)), _CELL_INCHES)


def _deploy(glyphs: Glyphs, path: Path) -> int:
    """Mark two squads far apart, and an objective between them. Returns how many squares they cannot reach."""
    board = _board(glyphs)
    squares = np.zeros(glyphs.shape, bool)
    squares[1::2, 1::2] = glyphs[1::2, 1::2] == FLOOR
    indoors = np.zeros_like(squares)
    for x, y in cells_of(squares):
        indoors[y, x] = bool(rooms_at(board, (x, y)))

    def promise(region: Mask) -> tuple[int, ...]:
        """Rank a region by its doors and rooms before its size, since the rock round a dungeon is often largest."""
        beside = np.roll(region, 1, 0) | np.roll(region, 1, 1)
        portals = (np.isin(glyphs, (DOOR, WINDOW)) & beside).sum()
        return int(portals), int((region & indoors).sum() >= 2 * _FEWEST_SQUARES), int(region.sum())

    roomy = [region for region in regions(board) if (region & squares).sum() >= _FEWEST_SQUARES]
    if not roomy:
        raise FileMistake(str(path), [("", f"has no {_FEWEST_SQUARES} squares that can be walked between")])
    field = max(roomy, key=promise) & squares
    places = list(cells_of(field & indoors if (field & indoors).sum() >= 2 * _FEWEST_SQUARES else field))

    def by_walk(*starts: Cell) -> list[Cell]:
        """Sort the places by their longest walk to any of `starts`, shortest first."""
        fields = [walking_inches(board, (start,)) for start in starts]
        return sorted(places, key=lambda cell: max(inches[cell[1], cell[0]] for inches in fields))

    first = by_walk(places[0])[-1]
    second = by_walk(first)[-1]
    for glyph, starts, count in (
        (DEPLOYMENT[0], [first], _SQUAD),
        (DEPLOYMENT[1], [second], _SQUAD),
        (OBJECTIVE, [first, second], 1),
    ):
        for x, y in by_walk(*starts)[:count]:
            glyphs[y, x] = glyph
            places.remove((x, y))
    return int((squares & ~field).sum())
