"""A map as it stands at one moment, with a cache for results that are worked out from it."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import wraps
from math import isqrt
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from gunfight.grid.memo import Memo
from gunfight.grid.terrain import TERRAIN, Cell, Terrain

Mask = NDArray[np.bool_]
Field = NDArray[np.signedinteger[Any]]

# Only the most recently used boards keep their caches: many versions of a small map, or one of the largest.
_KEPT_BOARDS, _KEPT_CELLS = 48, 25_000
_KEPT_BYTES, _MORE_BYTES_A_CELL = 5_000_000, 1300

_boards = WeakValueDictionary[tuple[tuple[str, ...], int, tuple[Cell, ...]], "Board"]()
_cached_boards: OrderedDict["Board", None] = OrderedDict()


class Board:
    """A grid of terrain. It never changes: opening a door gives another board.

    Make one with `board_of`, which returns the same object for the same map, so boards compare by identity.
    """

    def __init__(self, rows: tuple[str, ...], cell_inches: int, smoke: tuple[Cell, ...]) -> None:
        self.rows = rows
        self.smoke = smoke
        """The cells that stop sight as a wall does, but stop nothing else."""
        self._without_smoke = board_of(rows, cell_inches) if smoke else None
        self.cell_inches = cell_inches
        self.width, self.height = len(rows[0]), len(rows)
        self.memo = Memo(_KEPT_BYTES + _MORE_BYTES_A_CELL * self.width * self.height)

    def __reduce__(self) -> tuple[Callable[..., "Board"], tuple[Any, ...]]:
        return board_of, (self.rows, self.cell_inches, self.smoke)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __getitem__(self, cell: Cell) -> Terrain:
        return TERRAIN[self.rows[cell[1]][cell[0]]]

    @property
    def in_clear_air(self) -> "Board":
        return self._without_smoke or self

    def layer(self, trait: str) -> NDArray[Any]:
        """One attribute of `Terrain` for every cell, indexed [y, x]."""
        return _layer(self, trait)

    def marked(self, glyph: str) -> tuple[Cell, ...]:
        return _marked(self, glyph)

    def changed(self, cell: Cell, glyph: str) -> "Board":
        x, y = cell
        row = self.rows[y][:x] + glyph + self.rows[y][x + 1 :]
        return board_of((*self.rows[:y], row, *self.rows[y + 1 :]), self.cell_inches, self.smoke)

    def feet(self, start: Cell, end: Cell) -> int:
        """The range between two centers, rounded up to the foot."""
        square_inches = ((start[0] - end[0]) ** 2 + (start[1] - end[1]) ** 2) * self.cell_inches**2
        return isqrt(square_inches - 1) // 12 + 1 if square_inches else 0

    def nearest(self, cell: Cell) -> Cell:
        """Return the cell itself if it is on the map, and otherwise the nearest cell that is."""
        return min(max(cell[0], 0), self.width - 1), min(max(cell[1], 0), self.height - 1)

    def cell_at(self, index: int) -> Cell:
        """Turn an index into a flattened layer, such as `argmin` gives, into a cell."""
        return index % self.width, index // self.width

    def offsets(self, origin: Cell) -> tuple[Field, Field]:
        """Each cell's x and y distance from `origin`, shaped to broadcast over the board."""
        return np.arange(self.width)[None, :] - origin[0], np.arange(self.height)[:, None] - origin[1]


def board_of(rows: tuple[str, ...], cell_inches: int = 60, smoke: tuple[Cell, ...] = ()) -> Board:
    key = rows, cell_inches, smoke
    return _boards.get(key) or _boards.setdefault(key, Board(*key))


def cells_of(mask: Mask) -> tuple[Cell, ...]:
    ys, xs = np.nonzero(mask)
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def mask_of(board: Board, cells: Iterable[Cell]) -> Mask:
    mask = np.zeros((board.height, board.width), np.bool_)
    for x, y in cells:
        mask[y, x] = True
    return mask


P = ParamSpec("P")
R = TypeVar("R")


def per_board(work: Callable[Concatenate[Board, P], R]) -> Callable[Concatenate[Board, P], R]:
    """Remember a function's results, by its positional arguments, on the board that they are about."""
    return _remembering(work, in_clear_air=False)


def per_ground(work: Callable[Concatenate[Board, P], R]) -> Callable[Concatenate[Board, P], R]:
    """Like `per_board`, for what smoke makes no difference to."""
    return _remembering(work, in_clear_air=True)


def _remembering(work: Callable[Concatenate[Board, P], R], *, in_clear_air: bool) -> Callable[Concatenate[Board, P], R]:
    @wraps(work)
    def remembered(board: Board, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if in_clear_air and board.smoke:
            board = board.in_clear_air
        try:
            result: R = board.memo[work, args]
        except KeyError:
            _make_room_for(board)
            result = work(board, *args, **kwargs)
            # Results that depend on the board alone are few and always wanted, so they are never evicted.
            board.memo.keep((work, args), result, for_good=not args)
        return result

    return remembered


def _make_room_for(board: Board) -> None:
    """Mark the board as the most recently used, and empty the caches of the oldest if there are too many."""
    # Not `move_to_end`, which would raise if the AI's thread had just evicted the board.
    _cached_boards.pop(board, None)
    _cached_boards[board] = None
    most_boards = min(max(1, _KEPT_CELLS // (board.width * board.height)), _KEPT_BOARDS)
    while len(_cached_boards) > most_boards:
        oldest, _ = _cached_boards.popitem(last=False)
        oldest.memo.forget()


@per_ground
def _layer(board: Board, trait: str) -> NDArray[Any]:
    codes = np.frombuffer("".join(board.rows).encode("ascii"), np.uint8).reshape(board.height, board.width)
    by_code = [getattr(TERRAIN.get(chr(code), TERRAIN["."]), trait) for code in range(128)]
    return np.array(by_code)[codes]


@per_board
def _marked(board: Board, glyph: str) -> tuple[Cell, ...]:
    return cells_of(board.layer("glyph") == glyph)
