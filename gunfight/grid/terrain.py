"""The kinds of ground and obstacle, read from terrain.toml."""

from enum import IntEnum
from typing import Literal

from gunfight.data.record import Record
from gunfight.data.tables import packaged_table

Cell = tuple[int, int]

NEIGHBORS: tuple[Cell, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
STOPS_EVERYTHING = 1_000_000
OBJECTIVE = "*"
DEPLOYMENT = "1234"


class Cover(IntEnum):
    NONE = 0
    SOFT = 1
    HALF = 2
    SLIT = 3

    @property
    def word(self) -> str:
        return self.name.lower()


class Terrain(Record):
    glyph: str
    name: str
    cover: Cover
    walk: Literal["yes", "slow", "climb", "no"] = "yes"
    opaque: bool = False
    low: bool = False
    wall: bool = False
    hard: bool = False
    stops: int = STOPS_EVERYTHING
    worked: str = ""
    bursts: str = ""
    breaks: str = ""

    @property
    def standable(self) -> bool:
        """Whether a move can end here. A closed door opens as one walks in."""
        return self.walk in ("yes", "slow")

    def bounces(self, pierces: int) -> bool:
        return self.hard and self.stops > pierces


TERRAIN = {
    row["glyph"]: Terrain(**row | {"cover": Cover[row.get("cover", "none").upper()]})
    for row in packaged_table("gunfight.grid", "terrain.toml")["terrain"]
}
