"""The flight of a bullet, cell by cell. It is the same line that sight runs along."""

from collections.abc import Iterator

from gunfight.data.record import Record
from gunfight.grid.board import Board, per_board
from gunfight.grid.sight_recipe import SIGHT_CELLS
from gunfight.grid.terrain import Cell


class Flight(Record):
    cells: tuple[Cell, ...]
    """Every cell that it crosses, past the cell aimed at and up to and including whatever stops it."""
    reaches: bool
    pierced: tuple[Cell, ...]
    """The opaque cells that it goes through on the way to the cell aimed at."""
    pierces_left: int
    """Inches of wood that it could still go through on arriving there."""


def ray(board: Board, start: Cell, through: Cell, *, skip_to: Cell | None = None) -> Iterator[Cell]:
    """Yield the cells on the line from `start` through `through`, to the edge of the map, leaving out `start`.

    If `skip_to` is given, it must be on the line, and only the cells after it are yielded.

    Where the line passes exactly between two opaque cells, the weaker of them counts as crossed.
    """
    x, y = start
    run, rise = abs(through[0] - x), abs(through[1] - y)
    step_x, step_y = (1 if through[0] > x else -1), (1 if through[1] > y else -1)
    to_side, to_top = rise, run
    while True:
        corner = (x + step_x, y), (x, y + step_y)
        side_first, top_first = to_side <= to_top, to_top <= to_side
        if side_first:
            x, to_side = x + step_x, to_side + 2 * rise
        if top_first:
            y, to_top = y + step_y, to_top + 2 * run
        if skip_to:
            if (x, y) == skip_to:
                skip_to = None
            continue
        if (x, y) not in board:
            return
        if side_first and top_first and all(board[cell].opaque for cell in corner):
            yield min(corner, key=lambda cell: board[cell].stops)
        yield x, y


@per_board
def fly(board: Board, start: Cell, aim: Cell, pierces: int) -> Flight:
    """Follow a bullet that can pierce so many inches of wood. Each opaque cell uses some up; low ones use none."""
    cells: list[Cell] = []
    pierced: list[Cell] = []
    on_arrival = None
    for cell in ray(board, start, aim):
        if not in_sight_limit(start, cell):
            break
        cells.append(cell)
        if cell == aim:
            on_arrival = pierces
        if (terrain := board[cell]).opaque:
            pierces -= terrain.stops
            if pierces < 0:
                break
            if on_arrival is None:
                pierced.append(cell)
    return Flight(tuple(cells), on_arrival is not None, tuple(pierced), on_arrival or 0)


def in_sight_limit(start: Cell, cell: Cell) -> bool:
    return (cell[0] - start[0]) ** 2 + (cell[1] - start[1]) ** 2 <= SIGHT_CELLS**2


@per_board
def low_screen(board: Board, hider: Cell, shooter: Cell) -> Cell | None:
    """The stoutest low obstacle that the line crosses in the cells next to `hider`."""
    screens = []
    for cell in ray(board, hider, shooter):
        if cell == shooter or steps_apart(cell, hider) > 1:
            break
        if board[cell].low:
            screens.append(cell)
    return max(screens, key=lambda cell: board[cell].stops, default=None)


def steps_apart(first: Cell, second: Cell) -> int:
    across, down = abs(first[0] - second[0]), abs(first[1] - second[1])
    return across if across > down else down
