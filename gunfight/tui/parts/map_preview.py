"""A whole map for a preview, as large as there is room for."""

from collections.abc import Mapping

from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.tui.parts.map_view import zoom_to_fit
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.sprites import drawn, lettered
from gunfight.tui.parts.terrain import terrain_tile
from gunfight.tui.parts.text import Row, Span


def map_preview(board: Board, width: int, height: int, marks: Mapping[Cell, Span] | None = None) -> list[Row]:
    """One that is a little too wide gets one column to a cell. One that is still too large is drawn by blocks."""
    if board.width > width or board.height > height:
        return picture(board, width, height, marks)
    zoom, is_squeezed = zoom_to_fit((board.width, board.height), width, height), 2 * board.width > width

    def look(cell: Cell) -> tuple[tuple[Span, ...], ...]:
        tile = terrain_tile(board, cell)
        if mark := (marks or {}).get(cell):
            ink, _, paper = mark.ink.partition(" on ")
            tile = lettered(mark.text, ink, paper)
        lines = drawn(tile, zoom)
        return ((Span(lines[0][0].text[0], lines[0][0].ink),),) if is_squeezed else lines

    margin = Span(" " * ((width - board.width * (1 if is_squeezed else zoom.columns)) // 2))
    rows: list[Row] = [[]] * ((height - board.height * zoom.lines) // 2)
    for y in range(board.height):
        cells = [look((x, y)) for x in range(board.width)]
        rows += [[margin, *(span for cell in cells for span in cell[line])] for line in range(zoom.lines)]
    return rows
