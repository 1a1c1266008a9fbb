"""Areas of effect, as masks over the board. Walls are left to the caller's `FieldOfView`."""

from math import cos, radians

from gunfight.grid.board import Board, Mask, per_board
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import Cell

_SCALE = 1_000_000


@per_board
def arc(board: Board, origin: Cell, toward: Cell, degrees: int) -> Mask:
    """Cells whose centers lie in an arc of at most 180 degrees, edges included."""
    dx, dy = board.offsets(origin)
    aim_x, aim_y = toward[0] - origin[0], toward[1] - origin[1]
    along = dx * aim_x + dy * aim_y
    # Rounding the cosine leaves integers alone in the comparison, so every machine agrees on the edge.
    cosine_squared = round(cos(radians(degrees / 2)) ** 2 * _SCALE)
    lengths = (dx * dx + dy * dy) * (aim_x * aim_x + aim_y * aim_y)
    inside: Mask = (along > 0) & (along * along * _SCALE >= cosine_squared * lengths)
    return inside


def cone(board: Board, origin: Cell, toward: Cell, degrees: int, feet: int) -> Mask:
    """The part of an arc that is within `feet` and not behind a wall."""
    return arc(board, origin, toward, degrees) & blast(board, origin, feet)


def lane(board: Board, origin: Cell, toward: Cell, width: int) -> Mask:
    """Cells whose centers lie in a strip `width` feet wide along the line, edges included."""
    dx, dy = board.offsets(origin)
    aim_x, aim_y = toward[0] - origin[0], toward[1] - origin[1]
    across = (dx * aim_y - dy * aim_x) * board.cell_inches
    inside: Mask = (2 * across) ** 2 <= (12 * width) ** 2 * (aim_x**2 + aim_y**2)
    return inside


def blast(board: Board, center: Cell, feet: int) -> Mask:
    around = field_of_view(board.in_clear_air, center)
    return around.clear & (around.feet <= feet)


def near_line(board: Board, origin: Cell, toward: Cell, cell: Cell, feet: int) -> bool:
    """Whether a cell's center is within `feet` of the line, and over half a cell ahead of `origin`."""
    aim_x, aim_y = toward[0] - origin[0], toward[1] - origin[1]
    dx, dy = cell[0] - origin[0], cell[1] - origin[1]
    across = (dx * aim_y - dy * aim_x) * board.cell_inches
    along, length_squared = dx * aim_x + dy * aim_y, aim_x**2 + aim_y**2
    return along > 0 and 4 * along**2 > length_squared and across**2 <= (12 * feet) ** 2 * length_squared
