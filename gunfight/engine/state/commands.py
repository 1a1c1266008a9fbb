"""What a person, the AI or a test can tell a fighter to do."""

from enum import StrEnum
from typing import TypeAlias

from gunfight.data.record import Record
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell

REAL_RISK = 5
"""The percent chance of hitting a friend or a civilian that is worth a second thought."""


class Illegal(Exception):
    """A command that cannot be carried out. It says why, and has changed nothing."""


class Shape(StrEnum):
    """The kinds of attack."""

    SHOT = "shot"
    CONE = "cone"
    THROW = "throw"
    MELEE = "melee"


class ActionKind(StrEnum):
    AIM = "aim"
    RELOAD = "reload"
    CLEAR = "clear"
    """Gets a gun with a fault working again."""
    SWITCH = "switch"
    RUN = "run"
    DEFEND = "defend"
    OTHER = "other"


class Move(Record):
    actor: Id
    to: Cell


class SetStance(Record):
    actor: Id
    down: bool


class WorkDoor(Record):
    actor: Id
    door: Cell


class Attack(Record):
    """Fire, suppress, throw or strike, as the mode has it, at whatever is in a cell."""

    actor: Id
    mode: str
    at: Cell
    shots: int | None = None
    """Left out, as many as the mode usually fires."""


class Act(Record):
    """One of the actions that the ruleset offers, such as aiming or reloading."""

    actor: Id
    action: str
    target: Id | None = None


class Watch(Record):
    """Go on overwatch. The shot is held when its known risk to friends is over `risk_limit` percent."""

    actor: Id
    mode: str
    risk_limit: int = REAL_RISK


class ThrowSmoke(Record):
    actor: Id
    at: Cell


class PatchUp(Record):
    """Get a friend who is bleeding, and within arm's length, back into the fight."""

    actor: Id
    friend: Id


class Place(Record):
    """Choose a fighter's starting cell. A friend who is on it changes places with them."""

    actor: Id
    to: Cell


QUICK, STEADY, DIVE = "quick draw", "steady shot", "dive for cover"
BEATS = {QUICK: STEADY, STEADY: DIVE, DIVE: QUICK}
"""A duelist's picks, each with the one that it beats."""


class Draw(Record):
    """A duelist's secret pick."""

    actor: Id
    pick: str


class EndTurn(Record):
    actor: Id


Command: TypeAlias = Move | SetStance | WorkDoor | Attack | Act | Watch | ThrowSmoke | PatchUp | Place | Draw | EndTurn
