"""Sight between all cells of an 80x40 map, against libtcod's symmetric shadowcasting from every floor cell."""

from functools import partial

import numpy as np
import tcod.constants
import tcod.map
from measuring import side_by_side

from gunfight.grid.sight import SightTable
from gunfight.grid.sight_recipe import SIGHT_CELLS

WIDTH, HEIGHT = 80, 40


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


def rows():
    for name, opaque in (("open", open_ground()), ("indoor", indoors())):
        ours, theirs = side_by_side(21, partial(SightTable, opaque), partial(shadowcast_all, opaque))
        work = f"Sight between all cells, {name} 80x40"
        yield work, f"{ours:.1f} ms", f"libtcod, {theirs:.0f} ms", f"{theirs / ours:.0f} times as fast"
