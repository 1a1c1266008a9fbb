"""Which two shorter lines make up each line of sight. This depends on a map's size alone.

An offset whose dx and dy share no factor is the sum of its two Farey parents, and the triangle that the
three span holds no grid corner, save for one at the middle of the edge whose dx and dy are both odd. So
the line crosses the same cells as its parents do, given the right way round that corner. A line that runs
through a corner is kept both ways round, and is clear if either is. Any other offset is a multiple.
"""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record

SIGHT_CELLS = 80

_NEVER, _ALWAYS, _EAST, _SOUTH, _WEST = range(5)

Rows = NDArray[np.intp]


class Join(Record, eq=False):
    """The rows `made` are the rows `first`, each followed by its row in `second`."""

    made: slice
    first: Rows
    second: Rows
    word_shift: Rows
    bit_shift: NDArray[np.uint64]


class Either(Record, eq=False):
    """The rows `made` are clear where a line is clear either way round its corner."""

    made: slice
    first: Rows
    second: Rows


class Recipe(Record, eq=False):
    words: int
    rows: int
    batches: list[Join | Either]
    row_of: Rows
    """Indexed [dy + height - 1, dx + width - 1]."""


class _Line(NamedTuple):
    dx: int
    dy: int
    flat_side: int
    """Its row when it passes its corner on the side of the x axis."""
    steep_side: int


@lru_cache(maxsize=4)
def recipe_for(width: int, height: int) -> Recipe:
    return _Planner(width, height).plan()


class _Planner:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.words = ceil(width * height / 64)
        self.rows = _WEST + 1
        self.batches: list[Join | Either] = []
        self.pending: list[tuple[int, int, int]] = []

    def plan(self) -> Recipe:
        row_by_offset = self.multiples(self.settle_corners(self.primitives()))
        row_of = np.full((2 * self.height - 1, 2 * self.width - 1), _NEVER)
        dx, dy = np.array([(0, 0), *row_by_offset]).T
        for sign in (1, -1):
            row_of[sign * dy + self.height - 1, sign * dx + self.width - 1] = [_ALWAYS, *row_by_offset.values()]
        return Recipe(self.words, self.rows, self.batches, row_of)

    def fits(self, dx: int, dy: int) -> bool:
        return abs(dx) < self.width and dy < self.height and dx * dx + dy * dy <= SIGHT_CELLS**2

    def primitives(self) -> list[_Line]:
        """Walk down the Stern-Brocot tree of each lower quadrant, a level to a batch."""
        east, south = _Line(1, 0, _EAST, _EAST), _Line(0, 1, _SOUTH, _SOUTH)
        lines = [line for line in (east, south) if self.fits(line.dx, line.dy)]
        level = [(east, south), (_Line(-1, 0, _WEST, _WEST), south)]
        while level:
            below = []
            for flat, steep in level:
                dx, dy = flat.dx + steep.dx, flat.dy + steep.dy
                if not self.fits(dx, dy):
                    continue
                one_way = other_way = self.join(flat.steep_side, flat.dx, flat.dy, steep.steep_side)
                if dx % 2 and dy % 2:
                    other_way = self.join(steep.flat_side, steep.dx, steep.dy, flat.flat_side)
                line = _Line(dx, dy, one_way, other_way)
                lines.append(line)
                below += [(flat, line), (line, steep)]
            self.close_batch()
            level = below
        return lines

    def settle_corners(self, lines: list[_Line]) -> dict[tuple[int, int], int]:
        cornered = [line for line in lines if line.flat_side != line.steep_side]
        made = range(self.rows, self.rows + len(cornered))
        first, second = np.array([(line.flat_side, line.steep_side) for line in cornered], np.intp).reshape(-1, 2).T
        self.batches.append(Either(slice(made.start, made.stop), first, second))
        self.rows = made.stop
        straight = {(line.dx, line.dy): line.flat_side for line in lines}
        return straight | {(line.dx, line.dy): row for line, row in zip(cornered, made, strict=True)}

    def multiples(self, rows: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
        """Add a row for each multiple of a primitive line. Each batch doubles the longest multiple made so far."""
        growing, done = list(rows), 1
        while growing := [(dx, dy) for dx, dy in growing if self.fits(dx * (done + 1), dy * (done + 1))]:
            for dx, dy in growing:
                far_x, far_y = dx * done, dy * done
                for more in range(1, done + 1):
                    offset = far_x + dx * more, far_y + dy * more
                    if self.fits(*offset):
                        rows[offset] = self.join(rows[far_x, far_y], far_x, far_y, rows[dx * more, dy * more])
            self.close_batch()
            done *= 2
        return rows

    def join(self, first: int, dx: int, dy: int, second: int) -> int:
        self.pending.append((first, second, dy * self.width + dx))
        return self.rows + len(self.pending) - 1

    def close_batch(self) -> None:
        if not self.pending:
            return
        first, second, cells = np.array(self.pending).T.copy()
        bits = np.maximum(cells, 0) // self.words
        words = cells - bits * self.words + 1
        made = slice(self.rows, self.rows + len(first))
        self.batches.append(Join(made, first, second, words, bits.astype(np.uint64)[:, None]))
        self.rows = made.stop
        self.pending = []
