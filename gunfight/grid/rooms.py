"""Rooms: floor enclosed by walls, doors, windows and slits."""

from functools import lru_cache
from math import ceil

from gunfight.data.record import Record
from gunfight.grid.board import Board, per_ground
from gunfight.grid.terrain import NEIGHBORS, Cell, Terrain


class Room(Record, eq=False):
    cells: tuple[Cell, ...]
    """Its floor and its doorways."""
    walls: tuple[Terrain, ...]
    square_feet: int

    def hard_walls(self, pierces: int) -> int:
        return _hard_walls(self, pierces)

    def is_hard(self, pierces: int) -> bool:
        return 2 * self.hard_walls(pierces) > len(self.walls)


@lru_cache(maxsize=1024)
def _hard_walls(room: Room, pierces: int) -> int:
    return sum(wall.bounces(pierces) for wall in room.walls)


def rooms_at(board: Board, cell: Cell) -> list[Room]:
    """Return the rooms that a cell is in: none in the open, one on a room's floor, and up to two in a doorway."""
    return rooms_by_cell(board).get(cell, [])


@per_ground
def rooms_by_cell(board: Board) -> dict[Cell, list[Room]]:
    rooms: dict[Cell, list[Room]] = {}
    met: set[Cell] = set()
    for y in range(board.height):
        for x in range(board.width):
            if (x, y) not in met and not board[x, y].wall and (room := _flood(board, (x, y), met)):
                for cell in room.cells:
                    rooms.setdefault(cell, []).append(room)
    return rooms


def _flood(board: Board, start: Cell, met: set[Cell]) -> Room | None:
    """Return the room around `start`, or None if its floor runs to the edge of the map. Adds the floor to `met`."""
    floor = [start]
    enclosed = True
    walls: dict[Cell, Terrain] = {}
    met.add(start)
    for x, y in floor:
        for dx, dy in NEIGHBORS[:4]:
            cell = x + dx, y + dy
            if cell not in board:
                enclosed = False
            elif board[cell].wall:
                walls[cell] = board[cell]
            elif cell not in met:
                met.add(cell)
                floor.append(cell)
    if not enclosed:
        return None
    doorways = [cell for cell, wall in walls.items() if wall.standable]
    square_feet = ceil(len(floor) * board.cell_inches**2 / 144)
    return Room((*floor, *doorways), tuple(walls.values()), square_feet)
