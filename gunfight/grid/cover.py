"""Which of a target's neighbors can cover or hide it. That depends on the shooter's direction alone."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gunfight.grid.board import Board, Mask, per_ground
from gunfight.grid.terrain import NEIGHBORS, Cell, Cover

Neighbors = NDArray[np.uint8]
"""A bit for each of the eight `NEIGHBORS`."""


@lru_cache(maxsize=4)
def screening_neighbors(width: int, height: int) -> tuple[Neighbors, Neighbors]:
    """The neighbors that a line passes close enough to give cover, and those that it crosses.

    Both are indexed [dy + height - 1, dx + width - 1], for a shooter at (dx, dy) from the target.
    """
    dy, dx = np.ogrid[1 - height : height, 1 - width : width]
    passed, crossed = np.zeros((2, 2 * height - 1, 2 * width - 1), np.uint8)
    for bit, (x, y) in enumerate(NEIGHBORS):
        between = (2 * (dx * x + dy * y) > x * x + y * y) & ((dx != x) | (dy != y))
        # The line misses the neighbor's square by `gap / (2 * length)` cells; below zero, it crosses it.
        gap = 2 * abs(dx * y - dy * x) - abs(dx) - abs(dy)
        within_a_third = (gap <= 0) | (9 * gap * gap <= 4 * (dx * dx + dy * dy))
        passed |= (between & within_a_third).astype(np.uint8) << bit
        crossed |= (between & (gap < 0)).astype(np.uint8) << bit
    return passed, crossed


def covering_cell(board: Board, target: Cell, shooter: Cell) -> Cell | None:
    """The neighbor that gives a target the best cover against a shooter, if any gives some."""
    (x, y), (passed, _) = target, screening_neighbors(board.width, board.height)
    bits = passed.item(shooter[1] - y + board.height - 1, shooter[0] - x + board.width - 1)
    beside = [(x + dx, y + dy) for bit, (dx, dy) in enumerate(NEIGHBORS) if bits >> bit & 1]
    covering = [cell for cell in beside if cell in board and board[cell].cover]
    return max(covering, key=lambda cell: board[cell].cover, default=None)


@per_ground
def covering_neighbors(board: Board) -> Neighbors:
    """Return three layers, for soft, half and slit cover, of each cell's neighbors that give at least that much."""
    return np.stack([_neighbor_bits(board.layer("cover") >= cover) for cover in Cover if cover])


@per_ground
def low_neighbors(board: Board) -> Neighbors:
    return _neighbor_bits(board.layer("low"))


def _neighbor_bits(mask: Mask) -> Neighbors:
    """For each cell, set a bit for each of its neighbors that is in the mask."""
    height, width = mask.shape
    padded = np.pad(mask, 1).astype(np.uint8)
    bits = np.zeros(mask.shape, np.uint8)
    for bit, (x, y) in enumerate(NEIGHBORS):
        bits |= padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] << bit
    return bits
