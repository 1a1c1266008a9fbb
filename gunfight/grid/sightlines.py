"""Range and cover along many lines at once, at a cost that does not grow with the map.

A cell is given here by its index into a flattened layer, `y * width + x`.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record
from gunfight.grid.board import Board, Field, per_ground
from gunfight.grid.cover import covering_neighbors, low_neighbors, screening_neighbors
from gunfight.grid.field_of_view import feet_by_offset, sight_table
from gunfight.grid.sight import Indexes, offsets_between
from gunfight.grid.terrain import Cell, Cover

UNSEEN = len(Cover)
"""Stands for the cover of someone whom no direct shot can reach."""


class Sightlines(Record, eq=False):
    feet: Field
    cover: Field
    """The target's cover, or `UNSEEN`. It has one more axis in front: first for a target who is up, and then down."""


def indexes_of(board: Board, cells: Iterable[Cell]) -> Indexes:
    return np.array([y * board.width + x for x, y in cells], np.intp)


def sightlines(board: Board, shooters: Indexes, targets: Indexes) -> Sightlines:
    """The lines from shooters who are up. The two arrays are broadcast together."""
    offsets = offsets_between(board.width, board.height, targets, shooters)
    bearings, _, _ = _bearings(board.width, board.height)
    cover = _shelter(board).take(bearings.take(offsets) + targets, axis=1)
    blocked = ~sight_table(board).clear(shooters, targets, offsets)
    feet = feet_by_offset(board.width, board.height, board.cell_inches).take(offsets)
    return Sightlines(feet, np.maximum(cover, blocked * np.int8(UNSEEN)))


def feet_between(board: Board, starts: Indexes, ends: Indexes) -> Field:
    offsets = offsets_between(board.width, board.height, starts, ends)
    return feet_by_offset(board.width, board.height, board.cell_inches).take(offsets)


@lru_cache(maxsize=4)
def _bearings(width: int, height: int) -> tuple[Indexes, NDArray[np.uint8], NDArray[np.uint8]]:
    """Sort all offsets into the few dozen bearings that pass and cross the same neighbors of the target.

    Returns where each offset's bearing starts in `_shelter`, and the neighbors that each bearing passes and crosses.
    """
    passed, crossed = screening_neighbors(width, height)
    kinds, kind_of = np.unique(passed.astype(np.uint16) << 8 | crossed, return_inverse=True)
    return kind_of.ravel() * width * height, (kinds >> 8).astype(np.uint8), kinds.astype(np.uint8)


@per_ground
def _shelter(board: Board) -> Field:
    """Each cell's cover from each bearing, indexed [down, bearing * cells + cell]."""
    _, passed, crossed = _bearings(board.width, board.height)
    covering = covering_neighbors(board).reshape(len(Cover) - 1, 1, -1)
    up = (covering & passed[:, None] != 0).sum(axis=0, dtype=np.int8)
    hidden = low_neighbors(board).ravel() & crossed[:, None] != 0
    return np.stack([up, np.where(hidden, np.int8(UNSEEN), up)]).reshape(2, -1)
