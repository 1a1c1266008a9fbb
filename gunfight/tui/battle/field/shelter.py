"""Which of the things round a cell are cover for whoever is in it, and from which side."""

from gunfight.grid.board import Board
from gunfight.grid.cover import screening_neighbors
from gunfight.grid.terrain import NEIGHBORS, Cell, Cover

Shelter = dict[Cell, Cover]
"""By the step from the cell to the thing that covers it."""

_COMPASS = dict(zip(NEIGHBORS, ("E", "S", "W", "N", "SE", "SW", "NW", "NE"), strict=True))


def shelter_at(board: Board, cell: Cell) -> Shelter:
    """From any side. A corner is left out where it only carries on the cover of a side."""
    around = _around(board, cell)
    return {
        (dx, dy): cover
        for (dx, dy), cover in around.items()
        if not (dx and dy) or cover > max(around.get((dx, 0), Cover.NONE), around.get((0, dy), Cover.NONE))
    }


def shelter_from(board: Board, cell: Cell, shooter: Cell) -> Shelter:
    """Only what counts against a shot from there."""
    passed, _ = screening_neighbors(board.width, board.height)
    bits = passed.item(shooter[1] - cell[1] + board.height - 1, shooter[0] - cell[0] + board.width - 1)
    return {step: cover for step, cover in _around(board, cell).items() if bits >> NEIGHBORS.index(step) & 1}


def in_words(shelter: Shelter) -> str:
    """Such as "half cover from N, E"."""
    kinds = sorted(set(shelter.values()), reverse=True)
    sides = (", ".join(_COMPASS[step] for step, cover in shelter.items() if cover is kind) for kind in kinds)
    return "; ".join(f"{kind.word} cover from {side}" for kind, side in zip(kinds, sides, strict=True))


def _around(board: Board, cell: Cell) -> Shelter:
    beside = {(dx, dy): (cell[0] + dx, cell[1] + dy) for dx, dy in NEIGHBORS}
    return {step: board[near].cover for step, near in beside.items() if near in board and board[near].cover}
