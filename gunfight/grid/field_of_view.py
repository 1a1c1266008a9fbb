"""The whole map as it looks from one cell: sight, hiding, cover and range."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.grid.board import Board, Mask, mask_of, per_board
from gunfight.grid.cover import covering_neighbors, low_neighbors, screening_neighbors
from gunfight.grid.sight import SightTable
from gunfight.grid.terrain import Cell, Cover

_BLOCKED, _HIDES_THERE, _HIDES_HERE = 1, 2, 4
_COVERS = tuple(Cover)
_FEW_PAIRS = 50

Stance = tuple[Cell, bool]
"""Where someone is, and whether they are down."""


class FieldOfView:
    """Arrays are indexed [y, x]. "Here" is the origin, and "there" is the cell indexed."""

    def __init__(self, board: Board, origin: Cell) -> None:
        x, y = self._origin = origin
        width, height = board.width, board.height
        self._outward = _outward(board, origin)
        self._passed, crossed = screening_neighbors(width, height)
        self._covering, low = covering_neighbors(board), low_neighbors(board)

        self.clear: Mask = sight_table(board).visible_from(origin)
        self.feet = feet_from(board, origin)
        # Reversing both axes of a table of offsets gives the same lines as seen from their far ends.
        hides_there = (crossed[::-1, ::-1][self._outward] & low) != 0
        hides_here = (crossed[self._outward] & low[y, x]) != 0
        blocked_bit, there_bit, here_bit = np.array([_BLOCKED, _HIDES_THERE, _HIDES_HERE], np.uint8)
        self.hindrances = (~self.clear * blocked_bit | hides_there * there_bit | hides_here * here_bit).tobytes()
        """A byte for each cell, row after row. One is read much quicker from bytes than from an array."""
        self._width = width
        self.nbytes = 4 * self.clear.nbytes

    @cached_property
    def cover_there(self) -> NDArray[np.int8]:
        return _best_cover(self._passed[::-1, ::-1][self._outward] & self._covering)

    @cached_property
    def cover_here(self) -> NDArray[np.int8]:
        x, y = self._origin
        return _best_cover(self._passed[self._outward] & self._covering[:, y, x, None, None])

    def sees(self, cell: Cell, *, down_here: bool = False, down_there: bool = False) -> bool:
        hindrance = self.hindrances[cell[1] * self._width + cell[0]]
        return not hindrance & (_BLOCKED | (_HIDES_THERE if down_there else 0) | (_HIDES_HERE if down_here else 0))

    def seen(self, *, down_here: bool = False, down_there: bool = False) -> Mask:
        hindrance = _BLOCKED | (_HIDES_THERE if down_there else 0) | (_HIDES_HERE if down_here else 0)
        seen: Mask = (np.frombuffer(self.hindrances, np.uint8).reshape(self.clear.shape) & hindrance) == 0
        return seen

    def hides_there(self, cell: Cell) -> bool:
        """Whether someone down there is behind a low obstacle, whatever else is in the way."""
        return bool(self.hindrances[cell[1] * self._width + cell[0]] & _HIDES_THERE)

    def hides_here(self, cell: Cell) -> bool:
        return bool(self.hindrances[cell[1] * self._width + cell[0]] & _HIDES_HERE)

    def feet_to(self, cell: Cell) -> int:
        return self.feet.item(cell[1], cell[0])

    def cover(self, cell: Cell) -> Cover:
        return _COVERS[self.cover_there.item(cell[1], cell[0])]


@per_board
def field_of_view(board: Board, origin: Cell) -> FieldOfView:
    return FieldOfView(board, origin)


def feet_from(board: Board, origin: Cell) -> NDArray[np.int32]:
    return feet_by_offset(board.width, board.height, board.cell_inches)[_outward(board, origin)]


def seen_by_any(board: Board, eyes: Sequence[Stance], others: Sequence[Stance]) -> list[bool]:
    """Say, for each of `others`, whether any of `eyes` sees them, as `FieldOfView.sees` would."""
    if len(eyes) * len(others) > _FEW_PAIRS:
        return _seen_along_lines(board, eyes, others)
    views = [(field_of_view(board, cell).hindrances, _BLOCKED | _HIDES_HERE * down) for cell, down in eyes]
    seen = [False] * len(others)
    for index, ((x, y), down) in enumerate(others):
        there, hides_there = y * board.width + x, _HIDES_THERE * down
        for hindrances, hides_here in views:
            if not hindrances[there] & (hides_here | hides_there):
                seen[index] = True
                break
    return seen


def _seen_along_lines(board: Board, eyes: Sequence[Stance], others: Sequence[Stance]) -> list[bool]:
    """It looks only at these lines, and not at the whole map from each eye."""
    x, y, down = np.array([(*cell, down) for cell, down in eyes], np.intp).reshape(-1, 3).T[:, :, None]
    to_x, to_y, to_down = np.array([(*cell, down) for cell, down in others], np.intp).reshape(-1, 3).T
    _, crossed = screening_neighbors(board.width, board.height)
    low = low_neighbors(board)
    rise, run = to_y - y, to_x - x
    hidden_here = crossed[board.height - 1 + rise, board.width - 1 + run] & low[y, x] * down
    hidden_there = crossed[board.height - 1 - rise, board.width - 1 - run] & low[to_y, to_x] * to_down
    clear = sight_table(board).between(y * board.width + x, to_y * board.width + to_x)
    seen: Mask = clear & ((hidden_here | hidden_there) == 0)
    return [count > 0 for count in seen.sum(axis=0).tolist()]


@per_board
def sight_table(board: Board) -> SightTable:
    return SightTable(board.layer("opaque") | mask_of(board, board.smoke))


def _outward(board: Board, origin: Cell) -> tuple[slice, slice]:
    """Return the slices that cut a board-sized piece, as seen from `origin`, out of a table of all offsets."""
    x, y = origin
    width, height = board.width, board.height
    return slice(height - 1 - y, 2 * height - 1 - y), slice(width - 1 - x, 2 * width - 1 - x)


def _best_cover(neighbors_by_cover: NDArray[Any]) -> NDArray[np.int8]:
    best: NDArray[np.int8] = (neighbors_by_cover != 0).sum(axis=0, dtype=np.int8)
    return best


@lru_cache(maxsize=4)
def feet_by_offset(width: int, height: int, cell_inches: int) -> NDArray[np.int32]:
    """`Board.feet` for every offset. A square root is exact wherever rounding up could go wrong."""
    dy, dx = np.ogrid[1 - height : height, 1 - width : width]
    feet: NDArray[np.int32] = np.ceil(np.sqrt((dx * dx + dy * dy) * cell_inches**2) / 12).astype(np.int32)
    return feet
