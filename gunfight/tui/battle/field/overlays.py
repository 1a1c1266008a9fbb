"""Overlays on the open ground. Each has glyphs as well as colors, so it reads without color too."""

from collections.abc import Callable

import numpy as np

from gunfight.data.record import Record
from gunfight.engine.components import Position
from gunfight.engine.fighters import figure_of
from gunfight.engine.offers import ANY_RANGE, Shape
from gunfight.grid.board import Field
from gunfight.grid.outlook import outlook
from gunfight.grid.terrain import Cover
from gunfight.tui.battle.desk import Desk
from gunfight.tui.parts.text import Span

NOTHING = -1
_BAND_LOOKS = (
    Span("• ", "good on safe-paper"),
    Span("∷ ", "warn on fire-paper"),
    Span("× ", "bad on zone-paper"),
)


class Overlay(Record):
    title: str
    keys: list[tuple[Span, str]]
    cells: Field
    """An index into `keys` for every cell, or `NOTHING`."""


def range_bands(desk: Desk) -> Overlay:
    board = desk.view.world.board
    if desk.fighter is None:
        return Overlay("Range: no fighter is chosen", [], np.full((board.height, board.width), NOTHING))
    around, bands = outlook(board, desk.here.cell), desk.mode.bands
    band = np.searchsorted([band.feet for band in bands], around.feet)
    cells = np.where(around.seen(down_here=desk.here.down) & (band < len(bands)), band, NOTHING)
    keys = [
        (_BAND_LOOKS[index % len(_BAND_LOOKS)], band.name + (f" to {band.feet} ft" if band.feet < ANY_RANGE else ""))
        for index, band in enumerate(bands)
    ]
    return Overlay("Range", keys, cells)


def cover(desk: Desk) -> Overlay:
    """The least cover that someone up would have against any enemy in view."""
    world = desk.view.world
    least = np.full((world.board.height, world.board.width), len(Cover) if desk.view.enemies else NOTHING)
    for enemy in desk.view.enemies:
        around = outlook(world.board, world.get(enemy, Position).cell)
        least = np.where(around.clear, np.minimum(least, around.cover_there), least)
    keys = [
        (Span("○ ", "bad on zone-paper"), "none"),
        (Span("◔ ", "warn on fire-paper"), "soft"),
        (Span("◑ ", "good on safe-paper"), "half"),
        (Span("◕ ", "good on safe-paper"), "slit"),
        (Span("● ", "faint on unlit"), "out of sight"),
    ]
    return Overlay("Cover" if desk.view.enemies else "Cover: no enemy is in view", keys, least)


def danger(desk: Desk) -> Overlay:
    """Where the enemies in view can shoot from where they are."""
    view, world = desk.view, desk.view.world
    guns = np.zeros((world.board.height, world.board.width), np.int64)
    for enemy in view.enemies:
        modes = view.rules.modes(figure_of(view.rules, world, enemy))
        reach = max((mode.reach for mode in modes if mode.shape is Shape.SHOT and not mode.refusal), default=0)
        around = outlook(world.board, world.get(enemy, Position).cell)
        guns += around.clear & (around.feet <= reach)
    keys = [
        (Span("× ", "warn on fire-paper"), "one enemy can fire here"),
        (Span("××", "bad on zone-paper"), "several"),
    ]
    return Overlay("Danger" if view.enemies else "Danger: no enemy is in view", keys, np.minimum(guns, 2) - 1)


OVERLAYS: tuple[Callable[[Desk], Overlay] | None, ...] = None, range_bands, cover, danger
