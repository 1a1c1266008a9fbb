"""What a person, the AI or a test can tell a fighter to do."""

from enum import StrEnum
from typing import TypeAlias

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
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
    SPLIT = "split"
    """Declares a number of shots, which can then be shared out among targets."""
    OTHER = "other"


@saved_as("move", "actor to")
class Move(Record, tag=True):
    actor: Id
    to: Cell


@saved_as("set stance", "actor down")
class SetStance(Record, tag=True):
    actor: Id
    down: bool


class WorkDoor(Record):
    actor: Id
    door: Cell


@saved_as("attack", "actor mode at shots")
class Attack(Record, tag=True):
    """Fire, suppress, throw or strike, as the mode has it, at whatever is in a cell."""

    actor: Id
    mode: str
    at: Cell
    shots: int | None = None
    """Left out, as many as the mode usually fires."""


@saved_as("act", "actor action target")
class Act(Record, tag=True):
    """One of the actions that the ruleset offers, such as aiming or reloading."""

    actor: Id
    action: str
    target: Id | None = None


@saved_as("watch", "actor mode risk_limit")
class Watch(Record, tag=True):
    """Go on overwatch. The shot is held when its known risk to friends is over `risk_limit` percent."""

    actor: Id
    mode: str
    risk_limit: int = REAL_RISK


@saved_as("throw smoke", "actor at")
class ThrowSmoke(Record, tag=True):
    actor: Id
    at: Cell


@saved_as("patch up", "actor friend")
class PatchUp(Record, tag=True):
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
PLAIN = "draw"
"""All that a duelist can do under rules that have no picks."""


class Draw(Record):
    """A duelist is ready, with a secret pick if the rules have them."""

    actor: Id
    pick: str = PLAIN


@saved_as("end turn", "actor")
class EndTurn(Record, tag=True):
    actor: Id


Command: TypeAlias = Move | SetStance | WorkDoor | Attack | Act | Watch | ThrowSmoke | PatchUp | Place | Draw | EndTurn
Order: TypeAlias = Move | SetStance | Attack | Act | Watch | ThrowSmoke | PatchUp | EndTurn
"""The commands that the AI plans ahead, and so has to save."""
