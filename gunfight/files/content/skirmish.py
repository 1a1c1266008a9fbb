"""Scenarios made on the spot: squads on any map, and duels."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.data.tables import Table, packaged_table
from gunfight.files.content.maps import Map
from gunfight.files.content.scenarios import Scenario, scenario_from
from gunfight.files.disk.folders import BUNDLED
from gunfight.grid.board import Board
from gunfight.grid.paths import UNREACHABLE, largest_region, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, Cell
from gunfight.rules.registry import RulesSpec

SIDE_NAMES = "Blue", "Red", "Green", "Gold"
USUAL_LEVEL, USUAL_SQUAD = 3, 4

_NAMES = (
    "Ada Bram Cleo Dov Esme Finn Gus Hana",
    "Ivo Jet Kit Lupe Moss Nico Opal Pike",
    "Quin Rosa Sol Tam Una Vik Wes Xan",
    "Yara Zeke Arlo Bess Cyd Dot Eli Fay",
)


@cache
def eras() -> dict[str, list[Table]]:
    return {slug(era): table["kits"] for era, table in packaged_table("gunfight.files.content", "eras.toml").items()}


def squad(side: int, size: int, era: str = "modern") -> list[Table]:
    """Make a side's fighters. Once its names run out, they are used again with a number, as in "Ada 2"."""
    names = _NAMES[side].split()
    kits = eras()[era]
    fighters: list[Table] = []
    for number in range(size):
        lap, place = divmod(number, len(names))
        name = f"{names[place]} {lap + 1}" if lap else names[place]
        fighters.append({"name": name, "level": USUAL_LEVEL} | kits[number % len(kits)])
    return fighters


def skirmish(
    field: Map, squads: Sequence[list[Table]] = (), opening: str = "normal", rules: RulesSpec | None = None
) -> Scenario:
    """Make a scenario of these squads on a map. If none are given, it has two modern squads of four.

    `rules` are those that the squads were equipped for, if not the usual ones.
    """
    squads = squads or [squad(side, USUAL_SQUAD) for side in range(2)]
    places = starting_cells(field.board, [len(fighters) for fighters in squads])
    sides = [
        {
            "name": name,
            "placing": opening == "normal",
            "fighter": [fighter | {"at": list(cell)} for fighter, cell in zip(fighters, cells, strict=True)],
        }
        for name, fighters, cells in zip(SIDE_NAMES, squads, places, strict=False)
    ]
    table = {"name": field.name, "map": field.table, "side": sides}
    return scenario_from(table if opening == "normal" else table | {"opening": opening}, Path("skirmish"), rules)


def duel(duelists: Sequence[Table]) -> Scenario:
    sides = [{"name": fighter["name"], "fighter": [fighter]} for fighter in duelists]
    table = {"name": "Duel", "opening": "duel", "map": BUNDLED + "main-street", "side": sides, "round_limit": 20}
    return scenario_from(table, Path("duel"))


def starting_cells(board: Board, sizes: Sequence[int]) -> list[list[Cell]]:
    """Choose each side's cells: its own marks, then the nearest to them. With no marks, it starts far from the rest."""
    free = largest_region(board) & ~board.layer("opaque")
    if free.sum() < sum(sizes):
        raise Mistake(f"the map has room for {free.sum()} fighters who can reach each other, not {sum(sizes)}")
    anchors = [tuple((x, y) for x, y in board.marked(glyph) if free[y, x]) for glyph in DEPLOYMENT[: len(sizes)]]
    for side, marks in enumerate(anchors):
        if not marks:
            others = tuple(cell for cells in anchors for cell in cells) or (board.cell_at(int(free.argmax())),)
            farthest = np.where(free, walking_inches(board, others), -1).argmax()
            anchors[side] = (board.cell_at(int(farthest)),)
    places = []
    for marks, size in zip(anchors, sizes, strict=True):
        inches = np.where(free, walking_inches(board, marks), UNREACHABLE + 1)
        places.append([board.cell_at(index) for index in np.argsort(inches, axis=None, kind="stable")[:size].tolist()])
        for x, y in places[-1]:
            free[y, x] = False
    return places
