"""Sight between all cells at once.

The table has a row for each offset (dx, dy) and, in it, a bit for each origin cell: "nothing opaque lies
between here and here + offset". A line crosses the same cells as two shorter lines laid end to end, so a
row is one earlier row AND another, shifted. `sight_recipe` says which two.

Bit b of word w stands for cell `b * words + w`. Shifting a row by any number of cells is then a window
into the row written twice, and one shift of each word, which numpy does for many rows in one call.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gunfight.grid.board import Mask
from gunfight.grid.sight_recipe import SIGHT_CELLS, Join, recipe_for
from gunfight.grid.terrain import Cell

Indexes = NDArray[np.intp]
"""Cells, each as `y * width + x`."""

_ONE = np.uint64(1)


class SightTable:
    def __init__(self, opaque: Mask) -> None:
        self._height, self._width = opaque.shape
        self._recipe = recipe = recipe_for(self._width, self._height)
        words = recipe.words
        self._rows = rows = np.empty((recipe.rows, words), np.uint64)
        starts = self._starting_rows()
        clear = self._pack(~opaque)
        rows[: len(starts)] = starts
        twice = np.empty((max(len(batch.first) for batch in recipe.batches), 1 + 2 * words), np.uint64)
        windows = sliding_window_view(twice, words, axis=1)
        places = np.arange(len(twice))
        for batch in recipe.batches:
            first, second = rows.take(batch.first, axis=0), rows.take(batch.second, axis=0)
            if isinstance(batch, Join):
                count = len(second)
                second &= clear  # The second part of a line starts from a cell that must itself be clear.
                twice[:count, 0] = second[:, -1] << _ONE  # For the one backward shift: a step west.
                twice[:count, 1 : words + 1] = second
                np.right_shift(second, _ONE, out=twice[:count, words + 1 :])
                shifted = windows[places[:count], batch.word_shift]
                shifted >>= batch.bit_shift
                np.bitwise_and(first, shifted, out=rows[batch.made])
            else:
                np.bitwise_or(first, second, out=rows[batch.made])

    def visible_from(self, origin: Cell) -> Mask:
        """Every cell that a line from `origin` reaches, the first opaque one included, indexed [y, x]."""
        x, y = origin
        near = slice(max(0, y - SIGHT_CELLS), y + SIGHT_CELLS + 1), slice(max(0, x - SIGHT_CELLS), x + SIGHT_CELLS + 1)
        cells = _every_cell(self._width, self._height)
        visible = np.zeros((self._height, self._width), np.bool_)
        visible[near] = self.between(cells[y, x], cells[near])
        return visible

    def between(self, starts: Indexes, ends: Indexes) -> Mask:
        """Say whether each line is clear. The two arrays are broadcast together."""
        return self.clear(starts, ends, offsets_between(self._width, self._height, starts, ends))

    def clear(self, starts: Indexes, ends: Indexes, offsets: Indexes) -> Mask:
        """Like `between`, for a caller who has the offsets already."""
        row_starts, words, bits = _places_in_the_table(self._width, self._height)
        # Sight is symmetric, so each line is kept once, under whichever end comes first.
        first = np.minimum(starts, ends)
        clear: Mask = self._rows.take(row_starts.take(offsets) + words.take(first)) & bits.take(first) != 0
        return clear

    def _starting_rows(self) -> NDArray[np.uint64]:
        """Return the five rows that all others are built from: never clear, always clear, and a step each way.

        A step east, south or west is not clear where it would leave the map, which keeps longer lines on it.
        """
        starts = np.ones((5, self._height, self._width), np.bool_)
        never, _, east, south, west = starts
        never[:] = east[:, -1] = south[-1] = west[:, 0] = False
        return np.stack([self._pack(start) for start in starts])

    def _pack(self, mask: Mask) -> NDArray[np.uint64]:
        bits = np.zeros(64 * self._recipe.words, np.bool_)
        bits[: mask.size] = mask.ravel()
        packed = np.packbits(np.ascontiguousarray(bits.reshape(64, -1).T), axis=1, bitorder="little")
        return packed.view("<u8").ravel()


def offsets_between(width: int, height: int, starts: Indexes, ends: Indexes) -> Indexes:
    """Where each line is in a flattened table of all offsets, which is indexed [dy + height - 1, dx + width - 1]."""
    places = _places_among_offsets(width, height)
    offsets: Indexes = places.take(ends) - (places.take(starts) - places[-1])
    return offsets


@lru_cache(maxsize=4)
def _places_among_offsets(width: int, height: int) -> Indexes:
    places: Indexes = (np.arange(height)[:, None] * (2 * width - 1) + np.arange(width)).ravel()
    return places


@lru_cache(maxsize=4)
def _every_cell(width: int, height: int) -> Indexes:
    return np.arange(width * height).reshape(height, width)


@lru_cache(maxsize=4)
def _places_in_the_table(width: int, height: int) -> tuple[Indexes, Indexes, NDArray[np.uint64]]:
    """Where each offset's row starts, and each cell's word and bit in a row."""
    recipe = recipe_for(width, height)
    bit, word = np.divmod(np.arange(width * height), recipe.words)
    return recipe.row_of * recipe.words, word, _ONE << bit.astype(np.uint64)
