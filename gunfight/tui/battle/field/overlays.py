"""Overlays on the open ground. Each has glyphs as well as colors, so it reads without color too."""

from collections.abc import Callable

import numpy as np

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.ruleset.offers import ANY_RANGE
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Position
from gunfight.grid.board import Field
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import Cover
from gunfight.tui.battle.field.symbols import COVER_GLYPHS, spot
from gunfight.tui.battle.selection import Selection
from gunfight.tui.parts.sprites import Tile

NOTHING = -1
_BAND_LOOKS = (
    spot("•", "good", "safe-paper"),
    spot("∷", "warn", "fire-paper"),
    spot("×", "bad", "zone-paper"),
)


class Overlay(Record):
    title: str
    keys: list[tuple[Tile, str]]
    cells: Field
    """An index into `keys` for every cell, or `NOTHING`."""


def range_bands(selection: Selection) -> Overlay:
    board = selection.view.world.board
    if selection.fighter is None:
        return Overlay("Range: no fighter is chosen", [], np.full((board.height, board.width), NOTHING))
    around, bands = field_of_view(board, selection.here.cell), selection.mode.bands
    band = np.searchsorted([band.feet for band in bands], around.feet)
    cells = np.where(around.seen(down_here=selection.here.down) & (band < len(bands)), band, NOTHING)
    keys = [
        (_BAND_LOOKS[index % len(_BAND_LOOKS)], band.name + (f" to {band.feet} ft" if band.feet < ANY_RANGE else ""))
        for index, band in enumerate(bands)
    ]
    return Overlay("Range", keys, cells)


def cover(selection: Selection) -> Overlay:
    """The least cover that someone up would have against any enemy in view."""
    world = selection.view.world
    least = np.full((world.board.height, world.board.width), len(Cover) if selection.view.enemies else NOTHING)
    for enemy in selection.view.enemies:
        around = field_of_view(world.board, world.get(enemy, Position).cell)
        least = np.where(around.clear, np.minimum(least, around.cover_there), least)
    keys = [
        (spot(COVER_GLYPHS[Cover.NONE], "bad", "zone-paper"), "none"),
        (spot(COVER_GLYPHS[Cover.SOFT], "warn", "fire-paper"), "soft"),
        (spot(COVER_GLYPHS[Cover.HALF], "good", "safe-paper"), "half"),
        (spot(COVER_GLYPHS[Cover.SLIT], "good", "safe-paper"), "slit"),
        (spot("●", "faint", "unlit"), "out of sight"),
    ]
    return Overlay("Cover" if selection.view.enemies else "Cover: no enemy is in view", keys, least)


def danger(selection: Selection) -> Overlay:
    """Where the enemies in view can shoot from where they are."""
    view, world = selection.view, selection.view.world
    guns = np.zeros((world.board.height, world.board.width), np.int64)
    for enemy in view.enemies:
        modes = view.rules.modes(combatant_of(view.rules, world, enemy))
        reach = max((mode.reach for mode in modes if mode.shape is Shape.SHOT and not mode.refusal), default=0)
        around = field_of_view(world.board, world.get(enemy, Position).cell)
        guns += around.clear & (around.feet <= reach)
    keys = [
        (spot("×", "warn", "fire-paper"), "one enemy can fire here"),
        (spot("××", "bad", "zone-paper"), "several"),
    ]
    return Overlay("Danger" if view.enemies else "Danger: no enemy is in view", keys, np.minimum(guns, 2) - 1)


OVERLAYS: tuple[Callable[[Selection], Overlay] | None, ...] = None, range_bands, cover, danger
