"""A small picture of a map, for the menus."""

from collections.abc import Mapping

from gunfight.engine.lineup import Lineup
from gunfight.grid.board import Board
from gunfight.grid.terrain import TERRAIN, Cell
from gunfight.tui.parts.terrain import terrain_look
from gunfight.tui.parts.text import Row, Span


def picture(board: Board, width: int, height: int, marks: Mapping[Cell, Span] | None = None) -> list[Row]:
    """A map that does not fit is shown by the most solid cell of each block. Marks are never left out."""
    stride = max(-(-board.width // max(1, width // 2)), -(-board.height // max(1, height)))

    def look(left: int, top: int) -> Span:
        block = (TERRAIN[glyph] for row in board.rows[top : top + stride] for glyph in row[left : left + stride])
        return terrain_look(max(block, key=lambda terrain: (terrain.wall, terrain.cover)).name)

    looks = ([look(x, y) for x in range(0, board.width, stride)] for y in range(0, board.height, stride))
    rows = [[Span(look.text, f"{look.ink} on lit") for look in row] for row in looks]
    for (x, y), mark in (marks or {}).items():
        rows[y // stride][x // stride] = mark
    margin = Span(" " * ((width - 2 * len(rows[0])) // 2))
    return [*[[]] * ((height - len(rows)) // 2), *([margin, *row] for row in rows)]


def starting_marks(lineup: Lineup) -> dict[Cell, Span]:
    marks = {}
    for side, squad in enumerate(lineup.squads):
        civilian = not squad.side.fights
        role = "civilian" if civilian else "enemy" if side else "friend"
        for recruit in squad.recruits:
            label = "c" if civilian else str(side + 1)
            marks[recruit.position.cell] = Span(label + "▴▾"[recruit.position.down], f"bold token on {role}-paper")
    return marks
