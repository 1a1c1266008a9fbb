"""Sight between all cells of an 80x40 map, against libtcod's symmetric shadowcasting from every floor cell.

Run with `python benchmarks/sight.py`, after `pip install -e ".[bench]"`.
"""

from statistics import median
from time import perf_counter

import numpy as np
import tcod.constants
import tcod.map

from gunfight.grid.sight import SightTable
from gunfight.grid.sight_recipe import SIGHT_CELLS, recipe_for

WIDTH, HEIGHT = 80, 40
RUNS = 21


def open_ground():
    return np.random.default_rng(1).random((HEIGHT, WIDTH)) < 0.03


def indoors():
    """Rooms of 9x7 cells, with a doorway in each wall."""
    opaque = np.zeros((HEIGHT, WIDTH), bool)
    opaque[::8, :] = opaque[:, ::10] = True
    opaque[::8, 5::10] = opaque[4::8, ::10] = False
    return opaque


def shadowcast_all(opaque):
    clear = ~opaque
    for origin in np.argwhere(clear).tolist():
        tcod.map.compute_fov(clear, origin, SIGHT_CELLS, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST)


def milliseconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return 1000 * (perf_counter() - start)


def main():
    print(f"recipe for this size of map, made once: {milliseconds(recipe_for, WIDTH, HEIGHT):.1f} ms")
    for name, opaque in (("open", open_ground()), ("indoor", indoors())):
        runs = [(milliseconds(SightTable, opaque), milliseconds(shadowcast_all, opaque)) for _ in range(RUNS)]
        ours, theirs = map(median, zip(*runs, strict=True))
        print(f"{name:>6}: gunfight {ours:.1f} ms, libtcod {theirs:.1f} ms, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
