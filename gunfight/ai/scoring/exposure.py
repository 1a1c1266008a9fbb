"""How exposed each cell is to a shooter, who may move first."""

from math import ceil
from typing import TypeVar

import numpy as np

from gunfight.ai.scoring.gunnery import UNSEEN, Numbers
from gunfight.data.record import Record
from gunfight.grid.board import Board, Mask, per_board
from gunfight.grid.field_of_view import feet_from, field_of_view
from gunfight.grid.paths import routes
from gunfight.grid.rooms import Room
from gunfight.grid.terrain import Cell

T = TypeVar("T")


def evenly_spaced(things: list[T], most: int) -> list[T]:
    """Every second, every third and so on, starting with the first, so that there are no more than `most`."""
    return things[:: ceil(len(things) / most)]


class Roamer(Record):
    """An enemy who may walk before firing."""

    cell: Cell
    inches: int
    vantages: int
    """At most this many of the cells within that walk are tried as places to fire from."""


@per_board
def cover_from(board: Board, shooter: Cell) -> Numbers:
    """The cover of someone up, and of someone down, in every cell: indexed [down, y, x]."""
    around = field_of_view(board, shooter)
    seen = np.stack([around.clear, around.seen(down_there=True)])
    return np.where(seen, around.cover_there, np.int8(UNSEEN))


@per_board
def least_cover_from(board: Board, shooter: Roamer) -> Numbers:
    """Like `cover_from`, but each cell has the least cover that it has from anywhere the shooter could walk to."""
    cells = list(routes(board.in_clear_air, shooter.cell, shooter.inches, ()).stops)
    vantages = evenly_spaced(cells, shooter.vantages)
    least: Numbers = np.min([cover_from(board, cell) for cell in vantages], axis=0)
    return least


@per_board
def cover_on_coming_out(board: Board, hider: Roamer) -> Numbers:
    """The cover that someone would have against each cell, on getting up or on walking into its sight."""
    around = field_of_view(board, hider.cell)
    steps_out = least_cover_from(board, hider)[0] < UNSEEN
    return np.where(around.clear, around.cover_here, np.where(steps_out, np.int8(0), np.int8(UNSEEN)))


@per_board
def can_fire_into(board: Board, shooter: Roamer, room: Room, within_feet: int) -> bool:
    """With `within_feet`, they must also be able to get that near it."""
    least, feet = least_cover_from(board, shooter)[0], feet_from(board, shooter.cell)
    near = not within_feet or any(feet[y, x] <= within_feet + shooter.inches // 12 for x, y in room.cells)
    return near and any(least[y, x] < UNSEEN for x, y in room.cells)


@per_board
def overlooking(board: Board, room: Room) -> Mask:
    """The cells outside a room from which some of its floor can be fired at."""
    floor = [cell for cell in room.cells if not board[cell].opaque]
    outside: Mask = np.any([field_of_view(board, cell).clear for cell in floor], axis=0)
    for x, y in room.cells:
        outside[y, x] = False
    return outside
