"""The whole map as it looks from one cell: sight, hiding, cover and range."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.grid.board import Board, Mask, per_board
from gunfight.grid.cover import covering_neighbors, low_neighbors, screening_neighbors
from gunfight.grid.sight import SightTable
from gunfight.grid.terrain import Cell, Cover

_BLOCKED, _HIDES_THERE, _HIDES_HERE = 1, 2, 4
_COVERS = tuple(Cover)


class Outlook:
    """Arrays are indexed [y, x]. "Here" is the origin, and "there" is the cell indexed."""

    def __init__(self, board: Board, origin: Cell) -> None:
        x, y = origin
        width, height = board.width, board.height
        outward = np.s_[height - 1 - y : 2 * height - 1 - y, width - 1 - x : 2 * width - 1 - x]
        passed, crossed = screening_neighbors(width, height)
        covering, low = covering_neighbors(board), low_neighbors(board)

        self.clear: Mask = sight_table(board).visible_from(origin)
        self.feet: NDArray[np.int32] = _feet(width, height, board.cell_inches)[outward]
        self.cover_there = _best_cover(passed[::-1, ::-1][outward] & covering)
        self.cover_here = _best_cover(passed[outward] & covering[:, y, x, None, None])
        hides_there = (crossed[::-1, ::-1][outward] & low) != 0
        hides_here = (crossed[outward] & low[y, x]) != 0
        hindrance = ~self.clear * _BLOCKED + hides_there * _HIDES_THERE + hides_here * _HIDES_HERE
        self._hindrance = hindrance.astype(np.uint8)

    def sees(self, cell: Cell, *, down_here: bool = False, down_there: bool = False) -> bool:
        hindrance = self._hindrance.item(cell[1], cell[0])
        return not hindrance & (_BLOCKED | down_there * _HIDES_THERE | down_here * _HIDES_HERE)

    def seen(self, *, down_here: bool = False, down_there: bool = False) -> Mask:
        hindrance = _BLOCKED | down_there * _HIDES_THERE | down_here * _HIDES_HERE
        seen: Mask = (self._hindrance & hindrance) == 0
        return seen

    def hides_there(self, cell: Cell) -> bool:
        """Whether someone down there is behind a low obstacle, whatever else is in the way."""
        return bool(self._hindrance.item(cell[1], cell[0]) & _HIDES_THERE)

    def hides_here(self, cell: Cell) -> bool:
        return bool(self._hindrance.item(cell[1], cell[0]) & _HIDES_HERE)

    def feet_to(self, cell: Cell) -> int:
        return self.feet.item(cell[1], cell[0])

    def cover(self, cell: Cell) -> Cover:
        return _COVERS[self.cover_there.item(cell[1], cell[0])]


@per_board
def outlook(board: Board, origin: Cell) -> Outlook:
    return Outlook(board, origin)


@per_board
def sight_table(board: Board) -> SightTable:
    return SightTable(board.layer("opaque"))


def _best_cover(neighbors_by_cover: NDArray[Any]) -> NDArray[np.int8]:
    best: NDArray[np.int8] = (neighbors_by_cover != 0).sum(axis=0, dtype=np.int8)
    return best


@lru_cache(maxsize=4)
def _feet(width: int, height: int, cell_inches: int) -> NDArray[np.int32]:
    """`Board.feet` for every offset. A square root is exact wherever rounding up could go wrong."""
    dy, dx = np.ogrid[1 - height : height, 1 - width : width]
    feet: NDArray[np.int32] = np.ceil(np.sqrt((dx * dx + dy * dy) * cell_inches**2) / 12).astype(np.int32)
    return feet
