"""Map files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from gunfight.data.errors import FileMistake
from gunfight.data.model import Model, Title, check
from gunfight.data.record import Record
from gunfight.data.tables import Table, read_table
from gunfight.files.disk.folders import locate
from gunfight.files.disk.kinds import expect_kind, title_of
from gunfight.grid.board import Board, board_of
from gunfight.grid.terrain import TERRAIN

MOST_CELLS_A_SIDE = 250
_MOST_GLYPHS_NAMED = 10


class MapFile(Model):
    name: Title | None = None
    cell_feet: Annotated[float, Field(ge=1, le=15)] = 5
    grid: str


class Map(Record):
    name: str
    board: Board

    @property
    def table(self) -> Table:
        """The map as a TOML table, in the form in which a scenario holds one."""
        return {"name": self.name, "cell_feet": self.board.cell_inches / 12, "grid": "\n".join(self.board.rows) + "\n"}


def load_map(name: str, near: Path = Path()) -> Map:
    path = locate("maps", name, near)
    return map_from(expect_kind("map", read_table(path), path), path)


def map_from(table: Table, path: Path, within: str = "") -> Map:
    written = check(MapFile, table, str(path), within)
    rows = tuple(row for line in written.grid.lower().splitlines() if (row := line.strip()))
    if problems := list(_problems(rows)):
        raise FileMistake(str(path), [(f"{within}.grid".removeprefix("."), problem) for problem in problems])
    return Map(written.name or title_of(path), board_of(rows, round(12 * written.cell_feet)))


def _problems(rows: tuple[str, ...]) -> Iterator[str]:
    if not rows:
        yield "should have at least one row of terrain"
        return
    lengths = [len(row) for row in rows]
    if max(len(rows), *lengths) > MOST_CELLS_A_SIDE:
        limit = f"{MOST_CELLS_A_SIDE}x{MOST_CELLS_A_SIDE}"
        yield f"is {max(lengths)}x{len(rows)} cells, which is over the limit of {limit}"
        return
    width = max(lengths, key=lengths.count)
    for y, length in enumerate(lengths):
        if length != width:
            yield f"row {y} (counting from 0) has {length} cells; expected {width}, like the others"
    unknown_glyphs: dict[str, tuple[int, int]] = {}
    for y, row in enumerate(rows):
        for x, glyph in enumerate(row):
            if glyph not in TERRAIN:
                unknown_glyphs.setdefault(glyph, (x, y))
    for glyph, (x, y) in list(unknown_glyphs.items())[:_MOST_GLYPHS_NAMED]:
        yield f"unknown glyph {glyph!r} at [{x}, {y}]; expected one of: {' '.join(TERRAIN)}"
