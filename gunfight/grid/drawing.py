"""The cells that the editor's tools cover."""

from gunfight.grid.board import Board
from gunfight.grid.terrain import NEIGHBORS, Cell


def line(start: Cell, end: Cell) -> list[Cell]:
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
    return [
        (start[0] + round((end[0] - start[0]) * n / steps), start[1] + round((end[1] - start[1]) * n / steps))
        for n in range(steps + 1)
    ]


def rectangle(start: Cell, end: Cell) -> list[Cell]:
    """Return the outline of the rectangle with these opposite corners, as for the walls of a room."""
    corners = [start, (end[0], start[1]), end, (start[0], end[1])]
    return [cell for side in range(4) for cell in line(corners[side - 1], corners[side])]


def flood(board: Board, start: Cell) -> list[Cell]:
    """Return every cell of the same terrain as `start` that is joined to it side by side."""
    cells, met = [start], {start}
    for x, y in cells:
        for dx, dy in NEIGHBORS[:4]:
            if (cell := (x + dx, y + dy)) not in met and cell in board and board[cell] is board[start]:
                met.add(cell)
                cells.append(cell)
    return cells
